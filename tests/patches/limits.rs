//! Runaway patches get an error, and the rest of the install loads.

use crate::kit::{dump, folder, nodes};

/// Returns the nodes, without a last one that shows that patching went on.
#[track_caller]
fn is_stopped(text: &str, message: &str) -> String {
    let output = dump(&format!("{text};--- mods/m/b.cfg;OK{{}};@OK:FINAL{{ k = 1 }}"));
    let all = nodes(&output.exits(1).says(&[message, "mods/m/a.cfg:"]));
    all.strip_suffix("OK{k=1}").expect("later patches run").to_owned()
}

#[test]
fn an_endless_loop_is_undone() {
    let parts = "P{ n = 1 };".repeat(300);
    assert_eq!(
        is_stopped(&format!("{parts}@P{{;@n += 1;MM_PATCH_LOOP{{}};}}"), "still loops"),
        "P{n=1}".repeat(300)
    );
    assert_eq!(is_stopped("P{};@P{;k = 1;MM_PATCH_LOOP{};}", "million steps"), "P{}");
}

#[test]
fn a_long_loop_that_ends_is_let_be() {
    let output = dump("P{ n = 0 };@P:HAS[#n[<20000]]{;@n += 1;MM_PATCH_LOOP{};}").clean();
    assert_eq!(nodes(&output), "P{n=20000}");
}

#[test]
fn doubling_is_stopped() {
    is_stopped(&format!("P{{ name = a }};{}", "+P{ @name ^= :$:b: };".repeat(60)), "copied nodes");
    is_stopped(&format!("P{{ C{{}} }};@P{{;{}}}", "+C,*{};".repeat(60)), "node of over 16 MB");
    is_stopped(
        &format!("P{{ k = ab }};@P{{;{}}}", "@k = #$k$$k$;".repeat(60)),
        "value of over 1 MB",
    );
    is_stopped(
        &format!("P{{ k = ab }};@P{{;{}}}", "@k ^= :.+:$0$0:;".repeat(60)),
        "value of over 1 MB",
    );
}

#[test]
fn many_large_copies_end_all_patching() {
    let part = format!("P{{ name = a;C{{ k = {} }} }};", "x".repeat(900_000));
    let folder = folder(&format!("--- mods/m/a.cfg;{part}{}", "+P{ @name ^= :$:b: };".repeat(12)));
    folder.run("check --no-starter").exits(1).says(&["no more are applied"]);
}

#[test]
fn a_catastrophic_regex_is_stopped() {
    let part = format!("P{{ k = {} }};", "a".repeat(60));
    is_stopped(
        &format!(r"{}@P{{ @k ^= :(a+)+\1(?=b):x: }}", part.repeat(100)),
        "backtracks too much",
    );
    // Without a backreference or lookaround there is nothing to backtrack.
    dump(&format!("{part}@P{{ @k ^= :(a+)+b:x: }}")).clean();
}

#[test]
fn absurd_nesting_is_stopped() {
    is_stopped(&"A{".repeat(100_000), "nest more than 200");
    is_stopped(
        &format!("@P:HAS[{}#k{}]{{}}", "@C:HAS[".repeat(5_000), "]".repeat(5_000)),
        "nests more than 200",
    );
    is_stopped("T{ C{ #@T/C{} } };P{};@P{ #@T/C{} }", "more than 200 deep");
    is_stopped(
        &format!("P{{ k = a }};@P{{ @k ^= :{}a{}:x: }}", "(".repeat(50_000), ")".repeat(50_000)),
        "not a valid regex",
    );
}

#[test]
fn a_line_that_fails_on_many_targets_is_shown_three_times() {
    let output = dump(&format!("{}@P{{ @k += 1 }}", "P{ k = a };".repeat(50))).exits(1);
    let output = output.says(&["fails 50 times in all"]);
    assert_eq!(output.stderr.matches("cannot do arithmetic").count(), 3);
}

#[test]
fn a_value_of_only_slashes_before_a_comment_is_an_error() {
    is_stopped("A{;k = / // why;}", "only slashes");
}
