//! A vessel with a module that misbehaves, beside one that does not.

use serde_json::Value;

use crate::compile::{add_c, add_rust};
use crate::support::{Folder, Output, module};

pub const WILD_RS: &str = include_str!("fixtures/wild.rs");
pub const WILD_C: &str = include_str!("fixtures/wild.c");

const SOUND: &str = "--- mods/sound/modules/Sound.lua
local M = part_module { fields = { ticks = 0 } }
function M:on_start() print('started') end
function M:fixed_update() self.ticks = self.ticks + 1 if self.ticks % 20 == 0 then print(self.ticks) end end
return M";

/// The vessel `v.toml`, of two parts `a` and `b`, each with `Wild` and then `Sound`.
///
/// `settings` is for the `Wild` of `b`, in TOML. The code of `Wild` is yet to be added.
pub fn rig(settings: &str) -> Folder {
    Folder::new(&format!(
        "{SOUND}
--- mods/sound/rig.cfg
PART
{{
    name = rig
    MODULE {{ name = Wild }}
    MODULE {{ name = Sound }}
}}
--- v.toml
part = [
    {{ id = 'a', name = 'rig' }},
    {{ id = 'b', name = 'rig', parent = 'a', stage = 0, modules.Wild = {{ {settings} }} }},
]"
    ))
}

/// A rig whose `Wild` on `b` does a deed in a hook: if that is a tick, the 30th.
pub fn in_rust(deed: &str, hook: &str) -> Folder {
    let folder = rig(&format!("deed = '{deed}', hook = '{hook}'"));
    add_rust(&folder, "wild", &[("lib.rs", WILD_RS)]);
    folder
}

/// A rig whose `Wild` on `b` does a deed in its 30th `fixed_update`.
pub fn in_c(deed: &str, flags: &str) -> Folder {
    let folder = rig(&format!("deed = '{deed}'"));
    add_c(&folder, "wild", WILD_C, flags);
    folder
}

pub const FLY: &str = "run v.toml --for 1 --json";

/// The run went on to its end, and told of each thing once. Returns its report.
#[track_caller]
pub fn assert_finished(output: Output) -> Value {
    let output = output.exits(1);
    let report = output.json();
    for part in ["a", "b"] {
        assert_eq!(module(&report, part, "Sound")["fields"]["ticks"], 50.0, "{}", output.stderr);
    }
    let said = ["started", "started", "20.0", "20.0", "40.0", "40.0"];
    assert_eq!(output.printed(), said, "{}", output.stderr);
    report
}

/// The run finished, and its first fault is of `Wild` on `b`, in this hook.
#[track_caller]
pub fn assert_pinned(output: Output, hook: &str, message: &str) -> Value {
    let heading = format!("Wild of mod `wild` failed in {hook}, on part `b`");
    let report = assert_finished(output.says(&[&heading, message]));
    let fault = &report["faults"][0];
    assert_eq!([&fault["module"], &fault["part"], &fault["hook"]], ["Wild", "b", hook]);
    assert!(fault["message"].as_str().unwrap().contains(message), "{fault:#}");
    let faults = report["faults"].as_array().unwrap();
    assert!(faults.iter().all(|fault| fault["module"] == "Wild"), "{faults:#?}");
    report
}

/// The number of the line that has this text.
pub fn line_of(source: &str, text: &str) -> usize {
    source.lines().position(|line| line.contains(text)).unwrap() + 1
}
