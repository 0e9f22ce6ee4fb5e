//! What would kill the process costs its module, and the run finishes without it.

use std::process::Stdio;
use std::time::Duration;

use crate::compile::{add_c, plugin_path};
use crate::kit::*;
use crate::support::{Folder, Output, module};

const ENDLESS: &str = "ran for over 6 seconds without returning";

#[track_caller]
fn assert_crash_in_a_tick(folder: &Folder, message: &str) {
    let output = folder.run(FLY);
    assert!(output.stderr.matches("the plugin's own line").count() <= 1, "{}", output.stderr);
    let report = assert_pinned(output, "fixed_update", message);
    assert_eq!(report["faults"][0]["time"], 0.58);
    // The other instance is stopped at its next call, and both keep their state.
    for (part, ticks) in [("a", 30), ("b", 29)] {
        assert_eq!(module(&report, part, "Wild")["status"], "faulted");
        assert_eq!(module(&report, part, "Wild")["fields"]["ticks"], ticks);
    }
}

#[test]
fn each_kind_of_crash_is_pinned_on_its_module() {
    for (deed, message) in [
        ("segfault", "crashed on a bad address"),
        ("abort", "aborted"),
        ("exit", "called exit(0)"),
        ("overflow", "overflowed its stack"),
    ] {
        assert_crash_in_a_tick(&in_rust(deed, "fixed_update"), message);
    }
    for (deed, message) in [
        ("segfault", "crashed on a bad address"),
        ("overflow", "overflowed its stack"),
        ("exit", "called exit(3)"),
    ] {
        assert_crash_in_a_tick(&in_c(deed, ""), message);
    }
}

#[test]
fn a_crash_in_any_hook_is_pinned_on_it() {
    for hook in ["on_load", "on_start", "on_active", "update", "on_save", "on_destroy"] {
        let output = in_rust("segfault", hook).run(&format!("{FLY} --save out.sfs"));
        assert_pinned(output, hook, "bad address");
    }
    assert_pinned(in_rust("segfault", "gauge").run(FLY), "field `gauge`", "bad address");
}

#[test]
fn a_crash_shows_all_that_an_error_in_its_place_would_up_to_there_and_no_line_twice() {
    let traced = |deed| in_rust(deed, "fixed_update").run(&format!("{FLY} --trace")).exits(1);
    let sound_lines = |output: &Output| -> Vec<String> {
        let is_sound = |line: &&str| line.contains("Sound") || line.contains("own line");
        output.stderr.lines().filter(is_sound).map(String::from).collect()
    };
    let (crashed, failed) = (traced("segfault"), traced("error"));
    assert_eq!(sound_lines(&crashed), sound_lines(&failed));
    let fatal_call = "0.58 b Wild fixed_update";
    let before = |output: &Output| output.stderr.split_once(fatal_call).unwrap().0.to_owned();
    assert_eq!(before(&crashed), before(&failed));
}

#[test]
fn the_caller_of_what_crashes_goes_on() {
    let folder = in_rust("segfault", "poke");
    let calls = "function M:update() assert(self.part:module('Sound')) local wild = self.part:module('Wild')
        if wild then wild:poke() end end\nreturn M";
    let file = "mods/sound/modules/Sound.lua";
    folder.write(file, folder.read(file).replace("return M", calls));
    assert_pinned(folder.run(FLY).says(&["it was called by Sound"]), "poke", "bad address");
}

#[test]
fn two_modules_that_crash_are_both_named() {
    let folder = in_rust("abort", "update");
    add_c(&folder, "other", WILD_C, "-DNAME=\"Other\"");
    folder.write("mods/other/more.cfg", "@PART[rig] { MODULE { name = Other\n deed = segfault } }");
    let report = assert_finished(folder.run(FLY));
    let faults = report["faults"].as_array().unwrap().iter();
    let named: Vec<_> = faults.map(|fault| [&fault["module"], &fault["part"]]).collect();
    assert_eq!(named, [["Wild", "b"], ["Wild", "a"], ["Other", "a"], ["Other", "b"]]);
}

#[test]
fn a_crash_while_a_plugin_loads_costs_that_plugin() {
    for flag in ["-DIN_CONSTRUCTOR=abort()", "-DIN_ENTRY=abort()"] {
        let output = in_c("", flag).run(FLY);
        let output = output.says(&[&plugin_path("wild"), "cannot load: it aborted"]);
        assert_eq!(module(&assert_finished(output), "a", "Wild")["status"], "inert");
    }
}

#[test]
fn a_crash_after_the_result_is_reported_without_a_second_result() {
    let output = in_rust("", "drop").run(FLY);
    assert_finished(output.says(&["Wild crashed on a bad address", "destruction on part `b`"]));
}

#[test]
fn a_crash_that_would_not_come_again_still_counts() {
    assert_crash_in_a_tick(&in_rust("once", "fixed_update"), "bad address");
}

#[test]
fn a_run_that_takes_another_course_still_reports() {
    // The second worker has no `Sound`, and so too few calls to come to the one that crashed.
    let crash = "-DIN_ENTRY=remove(\"mods/sound/modules/Sound.lua\") -include stdio.h";
    let folder = in_c("segfault", crash);
    let output = folder.run("run v.toml --for 0.6 --json").exits(1).says(&["bad address"]);
    assert_eq!(module(&output.json(), "b", "Wild")["status"], "faulted");
}

#[test]
fn every_command_that_runs_mods_is_supervised() {
    let folder = in_rust("segfault", "on_start");
    for command in ["stages v.toml", "check v.toml", "explain flow v.toml a Ore"] {
        folder.run(command).exits(1).says(&["Wild of mod `wild` failed in on_start"]);
    }
}

fn in_lua(body: &str) -> Folder {
    let folder = rig("deed = true");
    let head = "local M = part_module { fields = { deed = false } }";
    folder.add(&format!("--- mods/wild/modules/Wild.lua\n{head}\n{body}\nreturn M"));
    folder
}

const PATTERN: &str = "(('a'):rep(100)):find(('a*'):rep(20) .. 'b')";

/// Each of these takes as long as the time limit, so they all run at once.
#[test]
fn only_endless_calls_run_out_of_time() {
    std::thread::scope(|scope| {
        for deed in ["loop", "sleep", "ask"] {
            scope.spawn(move || assert_crash_in_a_tick(&in_rust(deed, "fixed_update"), ENDLESS));
        }
        for runaway in [PATTERN, "table.move({}, 1, 1 << 62, 2)"] {
            let body = format!("function M:update() if self.deed then _ = {runaway} end end");
            scope.spawn(move || assert_pinned(in_lua(&body).run(FLY), "update", ENDLESS));
        }
        scope.spawn(|| {
            let output = in_lua(&format!("local _ = {PATTERN}")).run(FLY);
            assert_finished(output.says(&["Wild of mod `wild` cannot load", ENDLESS]));
        });
        scope.spawn(|| {
            let output = in_c("", "-DIN_CONSTRUCTOR=while(forever)").run(FLY);
            assert_finished(output.says(&["cannot load", ENDLESS]));
        });
        scope.spawn(|| {
            let folder = in_lua("");
            folder.write("plan.lua", format!("wait(0.5) local _ = {PATTERN}"));
            let output = folder.run(&format!("{FLY} --script plan.lua"));
            assert_finished(output.says(&["the script plan.lua failed", ENDLESS]));
        });
        scope.spawn(a_caller_does_not_pay_for_slow_callees);
        scope.spawn(no_plugin_is_blamed_while_its_output_waits_for_a_reader);
    });
}

fn a_caller_does_not_pay_for_slow_callees() {
    // One tick makes four calls of two seconds each.
    let ask = "if (cf_is_text(self->deed, \"ask\")) for (int i = 0; i < 4; i++)
        cf_module_call_method(cf_part_module(part, \"Wild\"), \"poke\", cf_nil());\n  uint32_t";
    let folder = in_rust("slow", "poke");
    add_c(&folder, "other", &WILD_C.replacen("uint32_t", ask, 1), "-DNAME=\"Other\"");
    folder.write("mods/other/more.cfg", "@PART[rig] { MODULE { name = Other\n deed = ask } }");
    folder.run(FLY).clean();
}

fn no_plugin_is_blamed_while_its_output_waits_for_a_reader() {
    let folder = in_rust("chatter", "fixed_update");
    let child = folder.command(FLY).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    std::thread::sleep(Duration::from_secs(8));
    assert!(child.wait_with_output().unwrap().status.success());
}
