//! Saves as files: what is refused, what is never overwritten, and what must always open.

use crate::kit::*;
use crate::plan::*;
use crate::support::{Folder, Output};

const ROCKET: &str = "tank tank400\nengine engine200 tank; stage = 0";

/// Neither opened nor overwritten, by a command or by a script.
#[track_caller]
fn assert_refused(folder: &Folder, name: &str, text: &str, reason: &str) {
    folder.write(name, text);
    assert_eq!(folder.run(&format!("run {name}")).exits(1).says(&[reason, name]).stdout, "");
    folder
        .run(&format!("run v.toml --save {name}"))
        .exits(1)
        .says(&["will not be overwritten", reason]);
    let saver = if name.ends_with("sfs") { "world" } else { "ship" };
    passes(folder, &format!("refused('will not be overwritten', {saver}.save, {saver}, '{name}')"));
    assert_eq!(folder.read(name), text);
}

fn saved(name: &str) -> (Folder, String) {
    let folder = hangar(ROCKET, "");
    folder.run(&format!("run v.toml --for 5 --save {name}")).clean();
    let text = folder.read(name);
    (folder, text)
}

#[test]
fn a_truncated_save_is_refused_and_never_overwritten() {
    let (folder, text) = saved("s.sfs");
    let mut random = fastrand::Rng::with_seed(7);
    let last_brace = text.rfind('}').unwrap();
    for length in (0..6).map(|_| random.usize(7..last_brace)).chain([last_brace]) {
        assert_refused(&folder, "s.sfs", &text[..length], "cut short");
    }
    assert_refused(&folder, "s.sfs", "GAME\n", "not a whole save");
    let (folder, text) = saved("s.craft");
    assert_refused(&folder, "s.craft", &text[..text.len() - 9], "cut short");
}

#[test]
fn a_file_in_a_newer_format_is_refused_and_never_overwritten() {
    for name in ["s.sfs", "s.craft", "s.toml"] {
        let (folder, text) = saved(name);
        assert_refused(&folder, name, &text.replace("format = 1", "format = 2"), "in format 2");
    }
}

#[test]
fn a_load_that_is_refused_leaves_the_flight_as_it_was() {
    let plan = "wait(1) refused('cut short', world.load, world, 'bad.sfs') is(#ship.parts, 2) is(world.time, 1)";
    passes(&hangar(ROCKET, "--- bad.sfs\nGAME {"), plan);
}

#[test]
fn a_file_of_another_kind_is_never_overwritten() {
    let folder = hangar(ROCKET, "--- notes.txt\nmine\n--- Cargo.toml\n[package]");
    for name in ["notes.txt", "Cargo.toml", "mods", "mods/kit/parts.cfg"] {
        folder
            .run(&format!("run v.toml --save {name}"))
            .exits(1)
            .says(&["will not be overwritten"]);
    }
    assert_eq!(folder.read("notes.txt"), "mine\n");
    folder.run("run v.toml --save mod/s.sfs").exits(1).says(&["did you mean `mods`?"]);
}

#[test]
fn a_script_writes_only_vessels_and_saves_in_its_own_folder() {
    let plan = "refused('outside', world.save, world, '../s.sfs')
        refused('must end in .sfs', world.save, world, 'plan.lua')
        refused('must end in .craft or .toml', ship.save, ship, 's.sfs')";
    let folder = hangar(ROCKET, "");
    passes(
        &folder,
        &format!(
            "{plan} refused('outside', world.save, world, [[{}]])",
            folder.path("s.sfs").display()
        ),
    );
}

/// The system kills a process at the very write that would take a file over its size limit.
#[cfg(unix)]
#[test]
fn a_kill_in_mid_save_leaves_the_old_file_whole() {
    let (folder, old) = saved("s.sfs");
    assert!(old.len() > 1024);
    let mut command = std::process::Command::new("sh");
    command.args(["-c", "ulimit -c 0; ulimit -f 1; exec \"$0\" run s.sfs --save s.sfs"]);
    command.arg(env!("CARGO_BIN_EXE_crossfeed")).env("CROSSFEED_UNSUPERVISED", "1");
    assert_eq!(Output::of(command.current_dir(folder.path(""))).status, None);
    assert_eq!(folder.read("s.sfs"), old);
    folder.run("run s.sfs --save s.sfs").clean();
    assert_ne!(folder.read("s.sfs"), old);
}

#[test]
fn a_save_as_windows_or_an_editor_leaves_it_is_the_same_save() {
    let (folder, text) = saved("s.sfs");
    let expected = folder.run("run s.sfs --json").clean().stdout;
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spaced = format!("\u{feff}// mine\n{}", text.replace('\t', "  ").replace('\n', " \r\n"));
    for bytes in [utf16, spaced.into_bytes()] {
        folder.write("s.sfs", bytes);
        assert_eq!(folder.run("run s.sfs --json").clean().stdout, expected);
    }
}

/// The fixture must never change, and must open in every later version.
#[test]
fn a_save_in_format_1_opens() {
    let folder = with_showcase(Folder::new(""));
    folder.write("old.sfs", include_str!("fixtures/format-1.sfs"));
    follow(&folder, "old.sfs --for 1", include_str!("fixtures/format-1.txt")).clean();
}
