//! Variables, assignments and pastes.

use crate::kit::{edits, gives};

#[test]
fn a_variable_reads_the_value_at_a_path() {
    let rows = [
        ("#<$k$ and $k,1$>", "<1 and 2>"),
        ("#$k,7$", "2"),
        ("#$v[1]$", " b/c"),
        ("#$v[2]$|", "|"),
        ("#$v[1,/]$", "c,"),
        ("#$C,1/k$", "4"),
        ("#$C:HAS[#k[4]]/../k$", "1"),
        ("#$/k$", "1"),
        ("#$@N/C/k$", "3"),
        ("#$k!$", "1"),
        ("$k$", "$k$"),
        ("#5$", "#5$"),
    ];
    let before = "k = 1;k = 2;v = a, b/c,;C{ k = 3 };C{ k = 4 }";
    for (value, result) in rows {
        edits(
            before,
            &[(
                &format!("r = {value}"),
                &format!("k=1;k=2;v=a, b/c,;r={result};C{{k=3}}C{{k=4}}"),
                0,
            )],
        );
    }
}

#[test]
fn a_failed_lookup_costs_its_line_and_an_empty_end_the_whole_edit() {
    for path in ["#$z$", "#$../k$", "#$Z/k$", "#$@Z/k$", "#$k$$"] {
        edits("k = 1", &[(&format!("r = {path};j = 2"), "k=1;j=2", 1)]);
    }
    edits("k = 1", &[("j = 2;r = #$$", "k=1", 1), ("j = 2;r = #$/$", "k=1", 1)]);
    gives("P{ k = 1 };P{};@P{;j = 2;@k = #$$;}", "P{k=1}P{j=2}", 1);
}

#[test]
fn only_the_way_up_shows_unfinished_edits() {
    edits(
        "k = 1;C{ k = 1 }",
        &[("@k = 2;@C{;@k = 3;r = #$k$ $/k$ $../C/k$ $@N/k$;}", "k=2;C{k=3;r=3 2 1 1}", 0)],
    );
}

#[test]
fn an_assignment_writes_through_a_path() {
    edits(
        "k = 2",
        &[
            ("*../k *= 4", "k=8", 0),
            ("*../z = 1", "k=2", 1),
            ("*../k += x;*../k ^= :2:3:", "k=2", 0),
            ("*@N/k = 5", "k=2", 0),
            ("*../k = #$k$", "k=#$k$", 0),
        ],
    );
    gives("SUM{ n = 0 };P{};P{};@P{;*@SUM/n += 1;id = #$@SUM/n$;}", "SUM{n=2}P{id=1}P{id=2}", 0);
    gives("SUM{ n = 0 };P{};@P{;*@SUM/n += 1;id = #$$;}", "SUM{n=1}P{}", 1);
}

#[test]
fn a_paste_runs_its_source_as_a_patch() {
    gives(
        "T{ name = t;C{;k = #$../m$;@k *= 2;} };P{ m = 4 };@P{ #@T[t]/C{ ignored = 1 } };!T{}",
        "P{m=4;C{k=8}}",
        0,
    );
    edits(
        "C{ k = 1 };C{ k = 2 }",
        &[
            ("#C,1{}", "C{k=1}C{k=2}C{k=2}", 0),
            ("#@Z/C,0{}", "C{k=1}C{k=1}C{k=2}", 0),
            ("j = 1;#Z{};#../C{}", "j=1;C{k=1}C{k=2}", 2),
            ("j = 1;#Z/C{}", "C{k=1}C{k=2}", 1),
            ("j = 1;#C:HAS[#z]{}", "C{k=1}C{k=2}", 1),
        ],
    );
}
