//! `explain part`.

use serde_json::json;

use crate::kit::folder;
use crate::support::Folder;

fn install() -> Folder {
    folder(
        "--- mods/base/parts.cfg;PART{;name = big_tank;mass = 5;RESOURCE{ name = Ore;amount = 10 };}
--- mods/early/p.cfg;@PART[big_tank]:FINAL{;@mass = 2;}
--- mods/late/p.cfg;@PART[big*]{;@mass = 1;@RESOURCE[Ore]{ @amount *= 2 };cost:NEEDS[Shop] = 1;}
@PART[big_tank]:NEEDS[Absent]{ @mass = 3 }
@PART[big_tank]:HAS[#crew]{ @mass = 4 }
@PART[big_tank]:AFTER[Gone]{ @cost = 4 }
+PART[big_tank]{ @name = twin }
@PART[other]{ @mass = 9 }",
    )
}

#[track_caller]
fn has_in_order(text: &str, pieces: &[&str]) {
    pieces.iter().fold(text, |rest, piece| {
        rest.split_once(piece).unwrap_or_else(|| panic!("no `{piece}` in its place in:\n{text}")).1
    });
}

#[test]
fn it_lists_each_patch_in_order_and_then_those_that_were_dropped() {
    let text = install().run("explain part big.tank").clean().stdout;
    has_in_order(
        &text,
        &[
            "defined by base at mods/base/parts.cfg:1",
            "(no pass, mods/late/p.cfg:1)",
            "mass: 5 → 1  (p.cfg:2)",
            "RESOURCE[Ore]/amount: 10 → 20",
            "`:NEEDS[Shop]` is unmet",
            "(pass :FINAL, mods/early/p.cfg:1)",
            "mass: 1 → 2  (p.cfg:2)",
            "not applied",
            "mods/late/p.cfg:7",
            "`:HAS[#crew]` is unmet",
            "mods/late/p.cfg:6",
            "`:NEEDS[Absent]` is unmet",
            "`:AFTER[Gone]`",
        ],
    );
    assert!(!text.contains("other") && !text.contains("twin"), "{text}");
}

#[test]
fn a_key_narrows_it() {
    let report = install().run("explain part big_tank mass --json").clean().json();
    let part = &report["definitions"][0];
    let change = |old, new, file| json!([{ "key": "mass", "old": old, "new": new, "file": file, "line": 2 }]);
    assert_eq!(part["original"][0]["value"], "5");
    assert_eq!(part["patches"][0]["changes"], change("5", "1", "mods/late/p.cfg"));
    assert_eq!(part["patches"][1]["changes"], change("1", "2", "mods/early/p.cfg"));
    assert_eq!(part["patches"][1]["pass"], ":FINAL");
    assert_eq!(part["not_applied"].as_array().unwrap().len(), 2);
    assert_eq!(
        part["result"],
        json!([{ "key": "mass", "value": "2", "file": "mods/early/p.cfg", "line": 2 }])
    );
    has_in_order(
        &install().run("explain part big_tank Ore/amount").clean().stdout,
        &["= 10", "10 → 20", "= 20"],
    );
}

#[test]
fn a_copy_has_its_originals_past_but_not_its_future() {
    let text = install().run("explain part twin").clean().stdout;
    has_in_order(
        &text,
        &[
            "mods/base/parts.cfg:1",
            "mass: 5 → 1",
            "makes a copy of big_tank",
            "name: big_tank → twin",
        ],
    );
    assert!(!text.contains(":FINAL"), "{text}");
}

#[test]
fn it_tells_why_a_part_is_missing() {
    let folder = folder(
        "--- mods/m/a.cfg;PART{ name = gone };!PART[gone]{};PART:NEEDS[Absent]{ name = never }",
    );
    has_in_order(
        &folder.run("explain part gone").stdout,
        &["a.cfg:2", "deletes the part", "no such part"],
    );
    has_in_order(
        &folder.run("explain part never").stdout,
        &["a.cfg:3", "`:NEEDS[Absent]` is unmet", "no such part"],
    );
}

#[test]
fn an_unknown_part_or_key_gets_the_nearest_name() {
    install().run("explain part big_tnak").exits(1).says(&["did you mean `big_tank`?"]);
    install().run("explain part big_tank mas").exits(1).says(&["did you mean `mass`?"]);
}
