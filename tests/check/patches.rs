//! What ModuleManager keeps quiet about.

use crate::{finds, passes};

const PARTS: &str = "--- mods/base/parts.cfg
PART {
name = kettle
mass = 1
volume = 2
RESOURCE { name = Oxidizer }
}
PART { name = cup1 }
--- mods/tweak/p.cfg";

fn with(patch: &str) -> String {
    format!("{PARTS}\n{patch}")
}

fn in_body(line: &str) -> String {
    with(&format!("@PART[kettle] {{\n{line}\n}}"))
}

#[test]
fn a_selector_or_key_one_letter_off_gets_the_nearest_name() {
    let headers = [
        ("@PART[kettel]", "kettle"),
        ("@PART[cup1|Kettle]", "kettle"),
        ("@PRAT[kettle]", "PART"),
        ("@PART:HAS[#volme]", "volume"),
        ("@PART[*]:HAS[@RESOURCE[Oxidiser]]", "Oxidizer"),
        ("@PART:NEEDS[bsae]", "base"),
        ("@PART:AFTER[tweek]", "tweak"),
        ("@PART:FINEL", "FINAL"),
    ];
    for (header, meant) in headers {
        finds(
            &with(&format!("{header} {{ k = 1 }}")),
            &["tweak/p.cfg:1: warning", &format!("did you mean `{meant}`?")],
        );
    }
    let lines = [
        ("@volme *= 2", "volume"),
        ("!Volume = 0", "volume"),
        ("%volum = 3", "volume"),
        ("@mas = 3", "mass"),
        ("volune = 3", "volume"),
        ("@RESORCE {}", "RESOURCE"),
        ("!RESOURCE[Oxidiser] {}", "Oxidizer"),
        ("k:NEEDS[bas] = 1", "base"),
    ];
    for (line, meant) in lines {
        finds(&in_body(line), &["tweak/p.cfg:2: warning", &format!("did you mean `{meant}`?")]);
    }
}

#[test]
fn patches_for_what_is_not_installed_are_no_fault() {
    passes(&with(
        "@PART[otherEngine] { @thrust = 1 }\n@PART[cup2] {}\n@PART[kettel]:NEEDS[Other] { @volme = 1 }",
    ));
    passes(&with("@PART:AFTER[Other] {}\n@SETTINGS { @k = 1 }\n@PART:HAS[@MODULE[Foreign]] {}"));
    passes(&in_body("@crew = 1\n@MODULE[Foreign] {}\n!RESOURCE[Ore] {}"));
    let theirs = ["kettles", "pan", "wok", "ladle", "sieve", "whisk"]
        .map(|name| format!("@PART[{name}] {{}}\n"));
    passes(&with(&theirs.concat()));
    passes(&with(&format!("{}@PART[Kettle|cupp1] {{}}", theirs.concat())));
    passes(&with("@PART[Kettles] {}"));
}

#[test]
fn a_value_that_is_replaced_or_repeated_on_purpose_is_no_fault() {
    passes(&in_body("!mass = old\nmass = 2\nname = alias\nstep = 1\nstep = 2"));
}

#[test]
fn a_line_that_matches_on_some_target_is_no_fault() {
    passes(&with("PART {\nname = urn\nvolumes = 1\n}\n@PART { @volume = 1 }"));
}

#[test]
fn a_for_that_feigns_a_mod_is_named() {
    let files = with(
        "@PART[kettle]:FOR[RealFuels] {}\n--- mods/other/p.cfg\n@PART[kettle]:NEEDS[RealFuels] { @mass = 2 }",
    );
    finds(&files, &["tweak/p.cfg:1: warning", ":FOR[RealFuels]", "mods/other/p.cfg:1"]);
    finds(&with("@PART[kettle]:FOR[RealFuels] {}"), &["tweak/p.cfg:1", ":NEEDS[RealFuels]"]);
    passes(&with("@PART:FOR[tweak] {}\n@PART:FOR[zzz_Tweak] {}\n@PART:FOR[TweakLate] {}"));
}

#[test]
fn unbalanced_braces_are_named() {
    finds(&with("@PART {\nC {\n}"), &["p.cfg:1: warning", "before this @PART is closed"]);
    finds(
        &with("@PART {}\n}\n@PART {}"),
        &["p.cfg:2: warning", "the rest of the file is not read"],
    );
    finds(&with("@PART {}\n}"), &["p.cfg:2: warning", "closes nothing"]);
    finds(&with("@PART {}\n@mass = 1"), &["p.cfg:2: warning", "outside any node"]);
}

#[test]
fn what_is_silently_ignored_is_named() {
    let lines = [
        ("mass = 2", "write `@mass` or `%mass`"),
        ("%volume *= 2", "operator is ignored"),
        ("@volume*= 2", "part of the key"),
        ("%volume[0] = 2", "`[element]` is ignored"),
        ("@volume:x = 2", "only `volume` is read"),
        ("@vol*e = 2", "wildcards"),
        ("@volume,-1 = 2", "cannot be negative"),
        ("@volume = $mass$", "start the value with `#`"),
        ("*../volume ^= :2:3:", "does nothing"),
        ("!volume", "deletes nothing"),
        ("volume 3", "text is ignored"),
        ("C { k = }", "is lost"),
        ("*RESOURCE {}", "does nothing on a node"),
        ("@RESOURCE:FINAL {}", "pass on an inner node"),
        ("RESOURCE[Ore] {}", "brackets and all"),
        ("@RESOURCE[Ore|Oxidizer] {}", "one name"),
        ("%C,* {}", "always adds"),
        ("@C:HAS[k] {}", "never holds"),
        ("@C:HAS[#a[1]|#b[1]] {}", "\"or\""),
        ("@C:HAS[!#k] {}", "write `~key`"),
        ("@C :HAS[#k] {}", "remove the space"),
    ];
    for (line, text) in lines {
        finds(&in_body(line), &["tweak/p.cfg:2: warning", text]);
    }
    finds(
        &with("PART {\nname = urn\n@volume = 2\n}"),
        &["p.cfg:3: warning", "no effect in a plain node"],
    );
}

#[test]
fn a_bad_patched_value_is_blamed_on_the_patch() {
    finds(&in_body("@mass = heavy"), &["tweak/p.cfg:2: error", "`heavy`"]);
    finds(
        &in_body("@RESOURCE { @name ^= :z:s: }"),
        &["tweak/p.cfg:2: error", "did you mean `Oxidizer`?"],
    );
    finds(
        &in_body("%MODULE[ModuleLihgt] {}"),
        &["tweak/p.cfg:2: warning", "did you mean `ModuleLight`?"],
    );
}
