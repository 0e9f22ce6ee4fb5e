//! An error or a panic in a plugin stops one instance, and needs no supervisor.

use crate::kit::*;
use crate::support::{Folder, Output, module};

fn unsupervised(folder: &Folder) -> Output {
    Output::of(folder.command(FLY).env("CROSSFEED_UNSUPERVISED", "1"))
}

#[test]
fn an_error_in_rust_names_its_line_and_stops_one_instance() {
    for (deed, message) in [
        ("panic", "it panicked: on purpose"),
        ("index", "index out of bounds"),
        ("error", "on purpose"),
        ("parse", "invalid float literal"),
        ("typo", "did you mean `LiquidFuel`?"),
        ("nan", "`amount` must be a finite number, not NaN"),
    ] {
        let output = unsupervised(&in_rust(deed, "fixed_update"));
        assert!(!output.stderr.contains("RUST_BACKTRACE"), "{}", output.stderr);
        let report = assert_pinned(output, "fixed_update", message);
        let fault = &report["faults"][0];
        assert!(fault["file"].as_str().unwrap().ends_with("lib.rs"), "{fault:#}");
        assert_eq!(fault["line"], line_of(WILD_RS, &format!("\"{deed}\" =>")));
        assert_eq!(module(&report, "a", "Wild")["fields"]["ticks"], 50);
        assert_eq!(module(&report, "b", "Wild")["fields"]["ticks"], 30);
        assert_eq!(module(&report, "b", "Wild")["status"], "faulted");
    }
}

#[test]
fn a_panic_in_any_hook_is_pinned_on_it_and_what_was_saved_is_kept() {
    let hooks = "on_load on_start start on_start_finished on_active on_fixed_update on_update \
                 update on_save on_destroy";
    for hook in hooks.split_whitespace() {
        let folder = in_rust("panic", hook);
        folder.write("v.toml", folder.read("v.toml").replace("deed =", "ticks = 700, deed ="));
        assert_pinned(folder.run(&format!("{FLY} --save out.sfs")), hook, "it panicked");
        let save = folder.read("out.sfs");
        assert!(save.contains("ticks = 7"), "{hook}: {save}");
    }
}

#[test]
fn a_busy_instance_is_not_entered_again() {
    let output = unsupervised(&in_rust("reenter", "fixed_update"));
    assert_pinned(output, "poke", "entered again while one of its own methods was running");
}

#[test]
fn a_plugins_own_thread_cannot_reach_the_host() {
    let output = unsupervised(&in_rust("thread", "fixed_update"));
    assert_pinned(output, "fixed_update", "only from its own thread");
}

#[test]
fn an_argument_of_the_wrong_type_is_named() {
    let folder = in_rust("", "");
    folder.write("plan.lua", "ship:part('b'):module('Wild'):halve('x')");
    let output = folder.run(&format!("{FLY} --script plan.lua"));
    assert_pinned(output, "halve", "argument 1: expected a number, not \"x\"");
}

#[test]
fn what_c_passes_is_checked_and_no_error_goes_unseen() {
    let folder = in_c("", "");
    let vessel = folder.read("v.toml");
    for (deed, message) in [
        ("fail", "on purpose"),
        ("unchecked", "did you mean `LiquidFuel`?"),
        ("future", "this host has no operation `part:teleport`"),
        ("number", "an operation that `lookup` never gave"),
        ("cycle", "a malformed value"),
        ("null", "a malformed value"),
        ("kind", "not on a part"),
        ("forged", "this part has been removed"),
    ] {
        folder.write("v.toml", vessel.replace("deed = ''", &format!("deed = '{deed}'")));
        let report = assert_pinned(unsupervised(&folder), "fixed_update", message);
        let place = if deed == "fail" { "CF_FAIL" } else { "cf_define" };
        assert_eq!(report["faults"][0]["line"], line_of(WILD_C, place));
    }
}

#[test]
fn without_its_source_a_fault_names_the_plugin_and_the_line() {
    let folder = in_rust("panic", "fixed_update");
    std::fs::remove_dir_all(folder.path("mods/wild/native")).unwrap();
    let place = format!("lib.rs:{}", line_of(WILD_RS, "\"panic\" =>"));
    let report = assert_pinned(folder.run(FLY), "fixed_update", &place);
    assert!(report["faults"][0]["file"].as_str().unwrap().contains("plugins"));
}

#[test]
fn a_lua_module_cannot_extend_a_native_one() {
    let folder = in_rust("", "");
    folder.write("mods/sound/modules/Sound.lua", "return part_module { extends = 'Wild' }");
    folder.run("run v.toml --for 0").exits(1).says(&["Sound.lua:1", "`Wild`", "only a Lua module"]);
}
