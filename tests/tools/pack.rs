//! `crossfeed pack`.

use std::fs::File;

use zip::ZipArchive;

use crate::support::{Folder, Output};

fn cosy() -> Folder {
    let folder = Folder::new("");
    folder.run("new cosy").clean();
    folder
}

fn names_in(folder: &Folder, zip: &str) -> Vec<String> {
    let mut zip = ZipArchive::new(File::open(folder.path(zip)).unwrap()).unwrap();
    (0..zip.len()).map(|place| zip.by_index(place).unwrap().name().unwrap().into()).collect()
}

#[test]
fn a_pack_holds_the_mod_and_works_where_it_is_unzipped() {
    let folder = cosy();
    for path in
        ["PluginData/settings.cfg", ".env", "native/target/x", "mod.toml~", "cosy-0.0.1.zip"]
    {
        folder.write(&format!("mods/cosy/{path}"), "");
    }
    folder.run("pack cosy").clean().shows(&["2 passed", "cosy-0.1.0.zip: 7 files"]);
    assert!(names_in(&folder, "cosy-0.1.0.zip").contains(&"cosy/PluginData/settings.cfg".into()));
    let zip = File::open(folder.path("cosy-0.1.0.zip")).unwrap();
    ZipArchive::new(zip).unwrap().extract(folder.path("elsewhere")).unwrap();
    folder.run("test --mods elsewhere").clean().shows(&["2 passed"]);

    std::fs::rename(folder.path("mods/cosy"), folder.path("a clone")).unwrap();
    Output::of(folder.command("pack cosy").current_dir(folder.path("a clone"))).clean();
    let read = |path| std::fs::read(folder.path(path)).unwrap();
    assert!(read("cosy-0.1.0.zip") == read("a clone/cosy-0.1.0.zip"));
}

#[test]
fn only_a_sound_mod_is_packed_and_no_file_is_replaced() {
    for (path, text, reason) in [
        ("modules/Broken.lua", "return 1", "does not pass its check"),
        ("tests/bad.lua", "test('x', error)", "does not pass its tests"),
    ] {
        let folder = cosy();
        folder.write(&format!("mods/cosy/{path}"), text);
        folder.run("pack cosy").exits(1).says(&[reason]);
        assert!(!folder.path("cosy-0.1.0.zip").exists());
    }
    let folder = cosy();
    folder.add("--- mine.zip\nmine\n--- mods/other/modules/Broken.lua\nreturn 1");
    folder.run("pack cosy -o mine.zip").exits(1).says(&["is there already"]);
    assert_eq!(folder.read("mine.zip"), "mine\n");
    folder.run("pack cozy").exits(1).says(&["did you mean `cosy`?"]);
    folder.run("pack cosy").exits(0);
}

#[cfg(unix)]
#[test]
fn a_link_takes_nothing_from_outside_the_mod() {
    let folder = cosy();
    folder.write("private.txt", "private");
    std::os::unix::fs::symlink(folder.path("private.txt"), folder.path("mods/cosy/notes.txt"))
        .unwrap();
    folder.run("pack cosy").exits(1).says(&["notes.txt is a link that leads outside"]);
    assert!(!folder.path("cosy-0.1.0.zip").exists());
}

#[cfg(unix)]
#[test]
fn a_name_that_would_unpack_elsewhere_or_not_at_all_is_refused() {
    for name in ["a\\..\\..\\b", "a\nb"] {
        let folder = cosy();
        folder.write(&format!("mods/cosy/{name}"), "");
        folder.run("pack cosy").exits(1).says(&["not every system can unpack"]);
        assert!(!folder.path("cosy-0.1.0.zip").exists());
    }
}
