//! `run --profile`.

use serde_json::Value;

use crate::compile::add_c;
use crate::kit::*;
use crate::support::Folder;

fn folder() -> Folder {
    let caller = "function M:fixed_update() self.part:module('Hoarder'):hoard() end";
    let hoarder = "function M:on_awake() self.pile = {} end
        function M:hoard() self.pile[#self.pile + 1] = ('x'):rep(10000) .. #self.pile end";
    let modules =
        module_file("lean", "Caller", "", caller) + &module_file("fat", "Hoarder", "", hoarder);
    hangar("a rig\nb rig a", &(rig_file(&["Caller", "Hoarder"]) + &modules))
}

#[track_caller]
fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    let found = list.as_array().unwrap().iter().find(|row| row["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {list:#}"))
}

#[test]
fn calls_and_memory_go_to_the_module_that_made_them_and_not_to_its_caller() {
    let profile = &folder().run("run v.toml --for 1 --profile --json").clean().json()["profile"];
    let [caller, hoarder] = ["Caller", "Hoarder"].map(|name| named(&profile["modules"], name));
    let number = |value: &Value| value.as_f64().unwrap();
    assert_eq!(profile["modules"].as_array().unwrap().len(), 2);
    assert_eq!([&hoarder["instances"], &named(&hoarder["hooks"], "hoard")["calls"]], [2, 100]);
    assert_eq!(named(&caller["hooks"], "fixed_update")["calls"], 100);
    assert!((1e6..1.1e6).contains(&number(&hoarder["held"])) && number(&caller["held"]) < 100.0);
    assert!(
        (2e6..4e6).contains(&number(&hoarder["allocated"])) && number(&caller["allocated"]) < 2e5
    );
    assert!(number(&profile["lua_memory"]["fat"]) - number(&profile["lua_memory"]["lean"]) > 0.9e6);
    assert!(
        number(&caller["seconds"]) + number(&hoarder["seconds"]) <= number(&profile["seconds"])
    );
}

#[test]
fn it_changes_nothing_of_the_run_and_follows_the_summary() {
    let folder = folder();
    let mut report = folder.run("run v.toml --for 1 --profile --json").clean().json();
    report.as_object_mut().unwrap().remove("profile");
    assert_eq!(report, folder.run("run v.toml --for 1 --json").clean().json());
    let [plain, profiled] = ["", "--profile"]
        .map(|more| folder.run(&format!("run v.toml --for 1 {more}")).clean().stdout);
    let table = profiled.strip_prefix(&plain).unwrap();
    assert!(
        ["Hoarder", "Allocated", "MiB", "by mod: fat"].iter().all(|word| table.contains(word)),
        "{table}"
    );
}

#[test]
fn a_plugins_modules_are_measured_too() {
    let folder = hangar("a rig", &rig_file(&["Wild"]));
    add_c(&folder, "wild", include_str!("../native/fixtures/wild.c"), "");
    let profile = &folder.run("run v.toml --for 1 --profile --json").clean().json()["profile"];
    let wild = named(&profile["modules"], "Wild");
    assert_eq!([&named(&wild["hooks"], "fixed_update")["calls"], &wild["allocated"]], [50, 0]);
    assert!(wild["held"].as_u64() > Some(0));
}
