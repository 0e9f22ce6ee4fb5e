//! The child nodes of a patch.

use crate::kit::edits;

const BEFORE: &str = "M{ name = a };R{};M{ name = b };M{ name = ab }";

/// `a`, `b` and `ab` are as they were, `A`, `B` and `AB` have gained `k = 1`, and other words stand as they are.
#[track_caller]
fn leaves(body: &str, after: &str) {
    let spell = |word: &str| match word {
        "a" | "b" | "ab" => format!("M{{name={word}}}"),
        "A" | "B" | "AB" => format!("M{{name={};k=1}}", word.to_lowercase()),
        other => other.to_owned(),
    };
    edits(BEFORE, &[(body, &after.split(' ').map(spell).collect::<String>(), 0)]);
}

#[test]
fn a_selector_picks_the_first_match_unless_told_otherwise() {
    let rows = [
        ("M", "A R{} b ab"),
        ("M[*b]", "a R{} B ab"),
        ("M,1", "a R{} B ab"),
        ("M,-1", "a R{} b AB"),
        ("M,9", "a R{} b AB"),
        ("M,-9", "A R{} b ab"),
        ("M[b,a]", "a R{} B ab"),
        ("M[a*],*", "A R{} b AB"),
        ("?:HAS[#name[*b]]", "a R{} B AB"),
        ("M,1:HAS[#name[a*]]", "a R{} b AB"),
        ("M:HAS[#name],2", "A R{} B AB"),
        ("M[a|b]", "a R{} b ab"),
        ("M[a]:FINAL", "a R{} b ab"),
        ("Z", "a R{} b ab"),
    ];
    rows.into_iter()
        .for_each(|(selector, after)| leaves(&format!("@{selector}{{ k = 1 }}"), after));
    edits("M{}", &[("@M[a{ k = 1 };R{}", "M{}R{}", 1)]);
}

#[test]
fn each_prefix_does_its_work() {
    let rows = [
        ("X[y]{;k = 2;@k *= 2;}", "a R{} b ab X[y]{k=4}"),
        ("M,1{}", "R{} a M{} b ab"),
        ("M,-1{}", "R{} M{} a b ab"),
        ("M,3{}", "a R{} b ab M{}"),
        ("+M[b]{ k = 1 }", "a R{} b ab B"),
        ("$M[a*],*{ k = 1 }", "a R{} b ab A AB"),
        ("!M{}", "R{} b ab"),
        ("-M,*{}", "R{}"),
        ("!M", "a R{} b ab"),
        ("%M[b]{ k = 1 }", "a R{} B ab"),
        ("%M[c*]{ k = 1 }", "a R{} b ab M{name=c*;k=1}"),
        ("%M[b],*{ k = 1 }", "a R{} b ab B"),
        ("&M[b]{ k = 1 };&S{ k = 1 }", "a R{} b ab S{k=1}"),
        ("|M{};*M{}", "a R{} b ab"),
    ];
    rows.into_iter().for_each(|(body, after)| leaves(body, after));
}

#[test]
fn lines_run_before_children() {
    edits("k = 1", &[("C{ seen = #$../k$ };@k = 2", "k=2;C{seen=2}", 0)]);
}
