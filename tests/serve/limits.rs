//! What the workbench keeps is bounded.

use serde_json::json;

use crate::kit::Served;
use crate::support::Folder;

#[test]
fn the_warp_is_taken_at_its_limits_and_refused_past_them() {
    let folder = Folder::new("");
    let served = Served::start(&folder, "").hold();
    for (warp, is_taken) in [(0.0009, false), (0.001, true), (1e6, true), (1.1e6, false)] {
        assert_eq!(served.ask(json!({ "do": "warp", "warp": warp })).is_ok(), is_taken, "{warp}");
    }
}

#[test]
fn the_log_keeps_its_last_lines_and_cuts_long_ones() {
    let folder = Folder::new("");
    let served = Served::start(&folder, "").hold();
    let last = served.lua("for n = 1, 600 do print(n) end print(('x'):rep(9000))");
    assert!(last.len() == 8000 + '…'.len_utf8() && last.ends_with("x…"), "{last}");
    assert_eq!(served.look()["log"].as_array().unwrap().len(), 500);
}

#[test]
fn only_so_many_charts_and_files_are_given() {
    let folder = Folder::new("--- 1/2/3/4/near.craft\n--- 1/2/3/4/5/far.craft");
    let served = Served::start(&folder, "").hold();
    let files = || served.ask(json!({ "do": "files" })).unwrap();
    assert_eq!(files().as_array().unwrap().len(), 1);
    (0..600).for_each(|n| folder.write(&format!("{n}.craft"), ""));
    assert_eq!(files().as_array().unwrap().len(), 500);
    let frame = served.ask(json!({ "do": "look", "full": true, "charts": vec!["mass"; 40] }));
    assert_eq!(frame.unwrap()["full"]["charts"]["series"].as_array().unwrap().len(), 32);
}

#[test]
fn only_the_last_changes_can_be_undone() {
    let folder = Folder::new("--- v.toml\npart = [{ name = 'tank100' }]");
    let served = Served::start(&folder, "v.toml").hold();
    served.ask(json!({ "do": "edit" })).unwrap();
    let change =
        json!({ "do": "perform", "run": served.look()["run"], "calls": [], "undoable": true });
    (0..60).for_each(|_| _ = served.ask(change.clone()).unwrap());
    assert_eq!((0..60).filter(|_| served.ask(json!({ "do": "undo" })).is_ok()).count(), 50);
}

#[test]
#[ignore = "makes over half a million parts"]
fn a_fresh_process_takes_over_before_reverts_use_up_the_parts_of_a_run() {
    let folder = Folder::new(
        "--- mods/m/a.cfg\nPART { name = bit }
--- v.toml\npart = [{ name = 'bit' }, { id = 'a', name = 'bit', parent = 'bit', symmetry = 9999 }]",
    );
    let served = Served::start(&folder, "v.toml").hold();
    let first = served.look()["run"].take();
    (2..50).for_each(|_| _ = served.ask(json!({ "do": "revert" })).unwrap());
    let pause = |_: &_| std::thread::sleep(std::time::Duration::from_millis(50));
    let mut looks =
        std::iter::repeat_with(|| served.try_look()).inspect(pause).take(1000).flatten();
    let frame = looks.find(|frame| frame["run"] != first).expect("another takes over");
    assert!(frame["vessel"]["parts"] == 10_000 && frame["paused"] == true);
    served.ask(json!({ "do": "revert" })).unwrap();
    assert_eq!(served.look()["vessel"]["parts"], 10_000);
}
