//! One module, written in Lua, Rust and C, does the same in each.

use std::collections::BTreeSet;

use crossfeed_sdk::Hook;

use crate::compile::{add_c, add_c_with_header, add_rust};
use crate::support::{Folder, module, repository};

const PROBE_C: &str = include_str!("fixtures/probe.c");
/// The header as it was when version 1 of the ABI was fixed. It must never change.
const FROZEN: &str = "tests/native/fixtures/v1";

/// The trace and log, the report, and the final save.
fn fly(add_probe: impl FnOnce(&Folder)) -> [String; 3] {
    let folder = Folder::new(include_str!("fixtures/probe.txt"));
    add_probe(&folder);
    let words = "run v.toml --script plan.lua --for 6 --trace --json --save end.sfs";
    let output = folder.run(words).clean();
    assert_eq!(module(&output.json(), "a", "Probe")["status"], "running");
    [output.stderr, output.stdout, folder.read("end.sfs")]
}

fn in_lua() -> [String; 3] {
    fly(|folder| folder.write("mods/probe/modules/Probe.lua", include_str!("fixtures/Probe.lua")))
}

#[track_caller]
fn assert_as_in_lua(add_probe: impl FnOnce(&Folder)) {
    for (native, lua) in fly(add_probe).iter().zip(in_lua()) {
        native.lines().zip(lua.lines()).for_each(|(native, lua)| assert_eq!(native, lua));
        assert_eq!(native.len(), lua.len());
    }
}

#[test]
fn the_plan_reaches_every_hook_and_its_end() {
    let [log, ..] = in_lua();
    let traces = log.lines().filter_map(|line| Some(line.split_once(" Probe ")?.1));
    let called: BTreeSet<&str> = traces.collect();
    let others = ["Toggle", "Light", "ring", "hear", "echo", "on_change of `rate`"];
    for name in Hook::ALL.iter().map(|hook| hook.name()).chain(others) {
        assert!(called.contains(name), "`{name}` is not among {called:?}");
    }
    assert!(log.contains("the plan is done"));
}

#[test]
fn rust_does_as_lua_does() {
    assert_as_in_lua(|folder| {
        add_rust(folder, "probe", &[("lib.rs", include_str!("fixtures/probe.rs"))])
    });
}

#[test]
fn c_does_as_lua_does() {
    assert_as_in_lua(|folder| add_c(folder, "probe", PROBE_C, "-O2"));
}

#[test]
fn a_plugin_built_from_the_frozen_header_does_too() {
    assert_as_in_lua(|folder| add_c_with_header(folder, "probe", PROBE_C, "", FROZEN));
}

#[test]
fn every_constant_and_operation_of_the_frozen_header_is_still_there() {
    let read = |folder| std::fs::read_to_string(repository(folder).join("crossfeed.h")).unwrap();
    let (frozen, current) = (read(FROZEN), read("sdk/include"));
    let is_constant =
        |line: &&str| line.starts_with("#define CF_KIND") || line.starts_with("#define CF_HANDLE");
    let operations =
        frozen.split("cf_perform(&known, ").skip(1).filter_map(|rest| rest.split(' ').next());
    let promised: Vec<&str> = frozen.lines().filter(is_constant).chain(operations).collect();
    assert!(promised.len() > 100);
    for promise in promised {
        assert!(current.contains(promise), "version 1 of the ABI had {promise}");
    }
}
