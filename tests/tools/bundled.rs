//! The tests that the bundled and showcase mods ship.

use crate::kit::checkout;

#[test]
fn every_mod_has_tests_that_pass_in_any_order() {
    let folder = checkout();
    let output = folder.run("test --deny-warnings").clean().shows(&[" 0 failed"]);
    for entry in std::fs::read_dir(folder.path("mods")).unwrap().map(Result::unwrap) {
        let tests = format!("mods/{}/tests/", entry.file_name().display());
        assert!(entry.path().is_file() || output.stdout.contains(&tests), "no {tests}");
    }
    for seed in 1..=2 {
        folder.run(&format!("test --deny-warnings --shuffle {seed}")).clean();
    }
}
