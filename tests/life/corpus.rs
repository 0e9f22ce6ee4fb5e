//! The game's own craft and saves, which are other people's and so not in the repository.

use std::collections::BTreeMap;
use std::path::Path;

use crossfeed_config::{Diagnostics, Node, Source, parse};

use crate::support::{Folder, Output, assert_alike, corpus};

fn run(folder: &Folder, file: &Path, words: &str) -> Output {
    let mut command = folder.command(&format!("run --json {words} --mods"));
    Output::of(command.arg(corpus("mods/stock")).arg(file))
}

fn nodes(path: &Path) -> Node {
    parse(&Source::decode("", &std::fs::read(path).unwrap()), &mut Diagnostics::new())
}

/// Adds each line and node of `old` that `new` lacks to `lost`, by its key or its type.
fn losses(old: &Node, new: &Node, lost: &mut BTreeMap<String, String>) {
    // Running modules decide these.
    for entry in old.entries.iter().filter(|entry| !["modMass", "active"].contains(&entry.key())) {
        if !new.entries_of(entry.key()).any(|kept| kept.value() == entry.value()) {
            lost.insert(
                format!("{} {}", old.kind(), entry.key()),
                format!("{entry:?} in {}", old.label()),
            );
        }
    }
    let mut left: Vec<_> = new.children.iter().collect();
    for child in &old.children {
        let by_kind = || {
            left.iter().position(|other| other.kind() == child.kind() && child.kind() != "MODULE")
        };
        match left
            .iter()
            .position(|other| other.label() == child.label())
            .filter(|_| child.kind() != "VESSEL")
            .or_else(by_kind)
        {
            Some(place) => losses(child, left.remove(place), lost),
            None => _ = lost.insert(child.label(), format!("in {}", old.label())),
        }
    }
}

/// Loads, saves, and does both again. Returns the first report, or `None` if parts are missing.
fn round_trip(file: &Path, lost: &mut BTreeMap<String, String>) -> Option<serde_json::Value> {
    let (folder, ending) = (Folder::new(""), file.extension().unwrap().display());
    let [a, b] = ["a", "b"].map(|name| format!("{name}.{ending}"));
    let first = run(&folder, file, &format!("--for 0 --save {a}"));
    if first.stdout.is_empty() {
        first.says(&["unknown part"]);
        return None;
    }
    let (first, second) =
        (first.exits(0).json(), run(&folder, a.as_ref(), &format!("--for 0 --save {b}")));
    assert_eq!(first, second.exits(0).json(), "{file:?}");
    assert!(folder.read(&a) == folder.read(&b), "{file:?} changes with each save");
    losses(&nodes(file), &nodes(&folder.path(&a)), lost);
    Some(first)
}

#[test]
#[ignore = "needs CROSSFEED_CORPUS"]
fn every_craft_survives_a_round_trip_with_all_that_is_not_understood() {
    let mut lost = BTreeMap::new();
    let files = std::fs::read_dir(corpus("craft")).unwrap().map(|entry| entry.unwrap().path());
    assert_eq!(files.filter_map(|file| round_trip(&file, &mut lost)).count(), 48);
    assert!(lost.is_empty(), "{lost:#?}");
}

#[test]
#[ignore = "needs CROSSFEED_CORPUS"]
fn both_saves_run_and_go_on_from_a_cut() {
    let mut lost = BTreeMap::new();
    for name in ["krpctest.sfs", "stations.sfs"] {
        let (file, folder) = (corpus("saves").join(name), Folder::new(""));
        let report = round_trip(&file, &mut lost).unwrap();
        let count = |key: &str| report[key].as_array().map_or(0, Vec::len);
        let saved =
            nodes(&file).children[0].child("FLIGHTSTATE").unwrap().children_of("VESSEL").count();
        assert_eq!(count("vessels") + count("kept_vessels"), saved);
        assert!(count("vessels") > count("kept_vessels"));

        let fly = |file: &Path, words| run(&folder, file, words).exits(0).json();
        fly(&file, "--for 30 --save cut.sfs");
        assert_alike(&fly(&file, "--for 60"), &fly("cut.sfs".as_ref(), "--for 30"), name);
    }
    assert!(lost.is_empty(), "{lost:#?}");
}
