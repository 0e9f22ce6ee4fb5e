//! Lua that runs away costs its own module, and never the run.

use std::process::Stdio;
use std::time::Duration;

use crate::kit::*;
use crate::support::{Folder, Output, module};

/// Longer than a call may take.
const PAUSE: Duration = Duration::from_secs(6);

/// A part with the module `Wild` and then `Sound`, which counts its frames, both of one mod.
fn beside_a_sound_module(wild: &str) -> Folder {
    let sound = "function M:update() self.frames = self.frames + #(' '):rep(1e5) // 1e5 end";
    let files = rig_file(&["Wild", "Sound"])
        + &module_file("test", "Wild", "", wild)
        + &module_file("test", "Sound", "frames = 0", sound);
    hangar("a rig; stage = 0", &files)
}

#[track_caller]
fn assert_contained(wild: &str, message: &str) {
    let output = beside_a_sound_module(wild).run("run v.toml --for 1 --json");
    let report = output.exits(1).says(&["Wild of mod `test`", "Wild.lua:", message]).json();
    assert_ne!(module(&report, "a", "Wild")["status"], "running", "{wild}");
    assert_eq!(module(&report, "a", "Sound")["fields"]["frames"], 50.0, "{wild}");
}

fn in_a_tick(body: &str) -> String {
    format!("function M:fixed_update() {body} end")
}

/// Each of these takes as long as the time limit, so they all run at once.
#[test]
fn only_endless_loops_run_out_of_time() {
    let spin = "local function spin() while true do end end\n";
    let in_ticks = [
        "spin()",
        "local function again() return again() end again()",
        "while true do pcall(spin) end",
        "while true do xpcall(spin, spin) end",
        "xpcall(error, spin) spin()",
        "while true do coroutine.resume(coroutine.create(function() coroutine.wrap(spin)() end)) end",
        "local _ <close> = setmetatable({}, { __close = spin }) spin()",
        "coroutine.wrap(function() local _ <close> = setmetatable({}, { __close = spin }) spin() end)()",
        "error(setmetatable({}, { __tostring = spin })) ",
        "table.sort({ 1, 2 }, function() return setmetatable({}, { __index = spin }).x end)",
        "while true do self.part:module('Sound').frames = 0 end",
    ];
    let elsewhere = ["spin()", "M.on_load = spin", "M.on_start = spin", "M.on_active = spin"];
    let loops = in_ticks.map(in_a_tick).into_iter().chain(elsewhere.map(String::from));
    std::thread::scope(|scope| {
        for wild in loops {
            scope.spawn(move || assert_contained(&format!("{spin}{wild}"), "endless loop"));
        }
        scope.spawn(a_runaway_plan_is_stopped);
        scope.spawn(no_caller_is_blamed_for_a_runaway_callee);
        scope.spawn(no_module_is_blamed_while_its_output_waits_for_a_reader);
        #[cfg(unix)]
        scope.spawn(no_module_is_blamed_while_the_process_is_paused);
        #[cfg(unix)]
        scope.spawn(no_module_is_blamed_while_the_machine_is_busy);
    });
}

fn a_runaway_plan_is_stopped() {
    let output = fly(&hangar("a can", ""), "wait(1)\nwhile true do end");
    assert_eq!(pieces(&output.exits(1).says(&["plan.lua:2", "endless loop"]).json()), ["a"]);
}

fn no_caller_is_blamed_for_a_runaway_callee() {
    let relay = |next| {
        format!(
            "function M:start() self.next = self.part:module('{next}') end
        function M:update() self.next:update() end"
        )
    };
    let files = rig_file(&["A", "B", "C"])
        + &module_file("one", "A", "", &relay("B"))
        + &module_file("two", "B", "", &relay("C"))
        + &module_file("one", "C", "", "function M:update() while true do end end");
    let fault = only_fault(hangar("a rig", &files).run("run v.toml --for 0.02 --json"));
    assert_eq!(fault["module"], "C");
}

/// Starts a run that is held in mid-hook by more output than a pipe takes, and ends it after `pause`.
fn assert_sound_after(pause: impl FnOnce(u32)) {
    let folder = with_module("", &in_a_tick("for _ = 1, 300 do print(('x'):rep(1000)) end"));
    let mut command = folder.command("run v.toml --for 0.02");
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(child.stderr.as_mut().unwrap(), &mut [0]).unwrap();
    pause(child.id());
    assert!(child.wait_with_output().unwrap().status.success());
}

fn no_module_is_blamed_while_its_output_waits_for_a_reader() {
    assert_sound_after(|_| std::thread::sleep(PAUSE));
}

#[cfg(unix)]
fn no_module_is_blamed_while_the_process_is_paused() {
    let signal = |name: &str, group: u32| {
        let line = format!("kill -s {name} -- -{group}");
        Output::of(std::process::Command::new("sh").args(["-c", &line])).exits(0);
    };
    assert_sound_after(|group| {
        signal("STOP", group);
        std::thread::sleep(PAUSE);
        signal("CONT", group);
    });
}

/// The run gets under a third of a processor, in turns too short for it to notice.
#[cfg(unix)]
fn no_module_is_blamed_while_the_machine_is_busy() {
    use nix::sys::signal::{Signal, killpg};
    let folder = with_module("", &in_a_tick("print('begun') while true do end"));
    let mut command = folder.command("run v.toml --for 0.02");
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(child.stderr.as_mut().unwrap(), &mut [0]).unwrap();
    let group = nix::unistd::Pid::from_raw(child.id().cast_signed());
    let start = std::time::Instant::now();
    while start.elapsed() < Duration::from_secs(8) {
        for (signal, milliseconds) in [(Signal::SIGSTOP, 35), (Signal::SIGCONT, 15)] {
            _ = killpg(group, signal);
            std::thread::sleep(Duration::from_millis(milliseconds));
        }
    }
    assert!(child.try_wait().unwrap().is_none(), "it had under three seconds of work");
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_memory_bomb_stops_its_module() {
    let bombs = [
        "local s = 'x' while true do s = s .. s end",
        "local t, s = {}, ('x'):rep(1e6) for i = 1, 1e9 do t[i] = s .. i end",
        "local s = ('x'):rep(2e4) for i = 1, 1e9 do self[i] = s .. i end",
        "coroutine.wrap(function() return ('x'):rep(1e9) end)()",
    ];
    let at_load = bombs[0].to_owned();
    for wild in bombs.map(in_a_tick).into_iter().chain([at_load]) {
        assert_contained(&wild, "ran out of memory");
    }
}

#[test]
fn endless_recursion_stops_its_module() {
    let recursions = [
        "local function f() return 1 + f() end f()",
        "local function f() string.gsub('a', 'a', f) end f()",
        "local function f() coroutine.wrap(f)() end f()",
        "local function f() assert(pcall(f)) end f()",
        "return setmetatable({}, { __index = function(t, key) return t[key] + 1 end }).x",
        "print(setmetatable({}, { __tostring = tostring }))",
        "assert(load('return ' .. ('('):rep(1e5) .. '1'))",
    ];
    for recursion in recursions {
        assert_contained(&in_a_tick(recursion), "overflow");
    }
}
