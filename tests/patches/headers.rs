//! The headers of top-level patches, and `:HAS`.

use crate::kit::{dump, gives, nodes, tally};

/// Those of three parts that a header picks.
#[track_caller]
fn picks(header: &str, expected: &str) {
    let parts = "P{;name = ant;m = 1;tag =;M{ name = Leg;n = 6 }};P{;name = bee;m = 5;m = x;M{ name = Wing };M{ name = Leg;n = 2 }};P{ name = cat }";
    let output = dump(&format!("{parts};@{header}{{ @name ^= :^:+: }}")).clean();
    let text = nodes(&output);
    let picked: Vec<_> = text.split("name=+").skip(1).map(|rest| &rest[..3]).collect();
    assert_eq!(picked.join(" "), expected, "{header}");
}

#[test]
fn names_are_whole_patterns() {
    let rows = [
        ("P", "ant bee cat"),
        ("P[an]", ""),
        ("P[*t]", "ant cat"),
        ("P[?ee]", "bee"),
        ("P[cat|a*,dog]", "ant cat"),
        ("P[*a*t]", "ant cat"),
        ("P[*e,*nt]", "ant bee"),
        ("P[Ant]", ""),
        ("*", ""),
    ];
    rows.into_iter().for_each(|(header, expected)| picks(header, expected));
    gives("P{};@P[*]{ k = 1 }", "P{}", 0);
}

#[test]
fn has_tests_children_and_values() {
    let rows = [
        ("@M", "ant bee"),
        ("!M", "cat"),
        ("@?[W*]", "bee"),
        ("!M[Wing]", "ant cat"),
        ("#m", "ant bee"),
        ("#m[x]", "bee"),
        ("#tag[]", "ant"),
        ("#m[>1]", "bee"),
        ("#m[<5]", "ant"),
        ("#m[>x]", ""),
        ("~m", "cat"),
        ("~tag[]", "bee cat"),
        ("~m[5]", "ant cat"),
        ("@M,#m[1]", "ant"),
        ("@M&,!M[Wing]", "ant"),
        ("m", ""),
        ("#m[1]|#m[5]", "ant"),
        ("@M[Leg|Wing]", ""),
        ("@M[Leg]:HAS[#n[<3]]", "bee"),
        ("!M:HAS[#n[6]]", "bee cat"),
        ("#m:HAS[@M[Wing]]", "bee"),
    ];
    rows.into_iter().for_each(|(terms, expected)| picks(&format!("P:has[{terms}]"), expected));
}

#[test]
fn a_header_sees_what_earlier_patches_did() {
    gives(
        "P{ name = a };@P:HAS[@M]{ early = 1 };@P[a]{;@name = b;M{};};@P[a]{ old = 1 };@P[*b]:HAS[@M]{ new = 1 }",
        "P{name=b;new=1;M{}}",
        0,
    );
}

#[test]
fn a_copy_stands_after_its_original_and_needs_a_name() {
    let parts = "P{ name = a };P{ name = b }";
    gives(
        &format!("{parts};+P{{ @name ^= :$:2: }};$P[a]{{ @name = c }}"),
        "P{name=a}P{name=c}P{name=a2}P{name=b}P{name=b2}",
        0,
    );
    gives(&format!("{parts};+P{{ k = 1 }}"), "P{name=a}P{name=b}", 2);
    gives(&format!("{parts};!P[a]{{ k = 1 }};-P[z]{{}}"), "P{name=b}", 0);
}

#[test]
fn a_loop_runs_while_its_header_matches() {
    let output = dump("P{ n = 1 };@P:HAS[#n[<100]]{;@n *= 3;MM_PATCH_LOOP{};}").clean();
    assert_eq!(nodes(&output), "P{n=243}");
    assert!(output.stdout.starts_with("patchedNodeCount = 5\n"));
    gives("P{};@P{ C{ MM_PATCH_LOOP{} } }", "P{C{MM_PATCH_LOOP{}}}", 0);
}

#[test]
fn a_plain_node_enters_as_it_is_written() {
    gives("P{;@k *= 2;v = #$k$;!M[x]{};}", "P{@k *=2;v=#$k$;!M[x]{}}", 0);
}

#[test]
fn an_error_in_a_header_drops_the_node() {
    let once = [
        "@P[a",
        "@P]",
        "%P",
        "&P",
        "|P",
        "#P",
        "*P",
        "@[a]",
        "@P:[a]",
        "@P:NEEDS[]",
        "@P:HAS",
        "@P:FOR[]",
        "@P:LAST",
        "Q[a]",
        "Q:HAS[#k]",
        "Q:FINAL",
        "!P:HAS[[x]]",
    ];
    let twice = ["@P:FOR[m", "Q[a]:FIRST"];
    for (header, errors) in once.map(|it| (it, 1)).into_iter().chain(twice.map(|it| (it, 2))) {
        gives(&format!("P{{}};{header}{{ k = 1 }}"), "P{}", errors);
    }
}

#[test]
fn a_stray_part_of_a_header_is_ignored_with_a_warning() {
    for header in [
        "@P[]",
        "@P[a],*",
        "@P:",
        "@P::FINAL",
        "@P:FINALE",
        "@P:NEEDS[m]:NEEDS[no]",
        "@P:HAS[#name]:HAS[#no]",
        "@P:FIRST:AFTER[no]",
        "@P:FINAL[x]",
    ] {
        let output =
            dump(&format!("P{{ name = a }};{header}{{ k = 1 }}")).exits(0).says(&["a.cfg:2"]);
        assert_eq!((&*nodes(&output), tally(&output)), ("P{name=a;k=1}", (0, 1)), "{header}");
    }
}
