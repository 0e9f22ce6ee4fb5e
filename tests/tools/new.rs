//! `crossfeed new`.

use crate::kit::files_in;
use crate::support::{Folder, Output, module};

#[test]
fn a_new_mod_passes_its_check_and_its_tests_and_flies() {
    let folder = Folder::new("");
    for name in ["cosy", "my-mod", "Big_Tanks2", "3d", "end", "a__Name__"] {
        let vessel = format!("mods/{name}/vessels/heater.toml");
        folder
            .run(&format!("new {name}"))
            .clean()
            .shows(&[&format!("crossfeed run {vessel} --watch")]);
        folder.run(&format!("run {vessel} --for 1")).clean();
    }
    folder.run("check --deny-warnings").clean();
    folder.run("test --shuffle 1").clean().shows(&["12 passed"]);
    let files = files_in(&folder.path("mods/cosy"));
    for path in [".gitignore", ".luarc.json", ".github/workflows/test.yml", "types/crossfeed.lua"] {
        assert!(!files[path].is_empty(), "{path}");
    }
    // As its workflow does, in a clone of the mod alone.
    Output::of(folder.command("test").current_dir(folder.path("mods/cosy")))
        .clean()
        .shows(&["2 passed"]);
}

#[test]
fn a_plugin_builds_on_its_own_copy_of_the_sdk_in_a_new_mod_or_an_old() {
    let folder = Folder::new("");
    folder.run("new std --native").clean();
    let report = folder.run("run mods/std/vessels/dynamo.toml --for 1 --json").clean().json();
    assert_eq!(module(&report, "dynamo", "StdDynamo")["status"], "running");

    folder.run("new type").clean();
    let before = files_in(&folder.path("mods/type"));
    folder.run("new type --native --no-native").clean().shows(&["Added a plugin"]);
    assert!(!folder.path("mods/type/plugins").exists());
    let after = files_in(&folder.path("mods/type"));
    assert!(before.iter().all(|(path, bytes)| after[path] == *bytes));
    folder.run("test").clean().shows(&["4 passed"]);
    folder.run("check --deny-warnings").clean();

    let source = "mods/type/native/src/lib.rs";
    folder.write(source, folder.read(source).replace("-self.power", "-2.0 * self.power"));
    folder.run("test --mod type").exits(1).says(&["expected 20 ± 2e-08, got 40"]);
}

#[test]
fn nothing_is_overwritten_or_left_half_made() {
    let folder = Folder::new(
        "--- mods/old/tests/dynamo.lua\nmine\n--- mods/file\nmine\n--- mods/empty/.keep\n",
    );
    folder.run("new my-mod").clean();
    let before = files_in(&folder.path(""));
    for words in [
        "my-mod",
        "MY-MOD",
        "my_mod",
        "old",
        "old --native",
        "file",
        "empty",
        "x --mods mods/my-mod",
    ] {
        folder.run(&format!("new {words}")).exits(1);
    }
    for name in ["../up", "a/b", ".hidden", "naïve", "stock", "Squad", &"x".repeat(65)] {
        folder.run(&format!("new {name}")).exits(2).says(&["cannot be named"]);
    }
    assert!(files_in(&folder.path("")) == before);
    assert!(!folder.path("mods/old/native").exists());
}

#[test]
fn it_writes_where_mods_are_looked_for() {
    let folder = Folder::new("--- game/GameData/Other/x.cfg\n");
    folder.run("new a --mods game").clean().shows(&["crossfeed test --mod a --mods game"]);
    folder.run("new b --mods not/yet").clean();
    folder
        .run("test --mods game --mods not/yet")
        .clean()
        .shows(&["game/GameData/a/", "not/yet/b/"]);
}
