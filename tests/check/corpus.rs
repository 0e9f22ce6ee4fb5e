//! The game's own files and real mods, which are not in the repository.

use crate::support::{Folder, Output, corpus};

fn check(words: &str, mods: &[&str]) -> Output {
    let here = Folder::new("");
    let mut command = here.command(words);
    mods.iter().for_each(|name| _ = command.arg("--mods").arg(corpus("mods").join(name)));
    Output::of(&mut command)
}

#[test]
#[ignore = "needs CROSSFEED_CORPUS"]
fn the_games_files_have_no_error() {
    let output = check("check --json", &["stock"]).exits(0);
    let report = output.says(&["warning: nothing reads `blinkhMin`", "`blinkMin`?"]).json();
    assert_eq!(report["inert_modules"], serde_json::json!([]));
}

#[test]
#[ignore = "needs CROSSFEED_CORPUS"]
fn real_mods_get_a_few_lines_on_their_inert_modules() {
    let output = check("check", &["stock", "community"]).exits(0);
    assert!(
        output.stdout.contains("CryoTanks: ModuleB9PartSwitch, ModuleCryoTank\n"),
        "{output:?}"
    );
    assert!(output.stdout.lines().count() + output.stderr.lines().count() < 50, "{output:?}");
}

#[test]
#[ignore = "needs CROSSFEED_CORPUS"]
fn no_part_of_an_absent_mod_is_taken_for_a_slip() {
    let output = check("check --json", &["stock", "overhaul"]).says(&["count as installed"]);
    assert!(!output.stdout.contains("so this matches nothing"), "{}", output.stderr);
}
