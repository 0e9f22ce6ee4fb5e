//! An error in Lua stops one instance, and names the culprit.

use serde_json::json;

use crate::kit::*;
use crate::support::module;

#[test]
fn a_module_that_throws_in_any_hook_stops_alone_and_keeps_its_fields() {
    let hooks = "on_awake on_load on_start start on_start_finished on_active on_process \
        fixed_update on_fixed_update on_update update on_destroy";
    for hook in hooks.split_whitespace() {
        let body = format!(
            "local function trip(self) if self.part.id == 'bad' then error('boom') end end
            function M:on_start() self.part:process {{ inputs = {{ LiquidFuel = 1 }} }} end
            function M:update() self.frames = self.frames + 1 end
            local usual = M.{hook} or function() end
            function M:{hook}(...) usual(self, ...) trip(self) end"
        );
        let files = rig_file(&["Test"])
            + &module_file(
                "test",
                "Test",
                "frames = 0, kept = { default = 0, persistent = true }",
                &body,
            );
        let rows =
            "can can\nbad rig can; stage = 0, modules.Test.kept = 7\ngood rig bad; stage = 0";
        let output = hangar(rows, &files).run("run v.toml --for 1 --json");
        let report = output.json();
        assert_eq!(module(&report, "good", "Test")["fields"]["frames"], 50.0, "{hook}");
        assert_eq!(module(&report, "bad", "Test")["fields"]["kept"], 7.0, "{hook}");
        if hook != "on_destroy" {
            assert_eq!(module(&report, "bad", "Test")["status"], "faulted", "{hook}");
            let [left] = fuel(&report, ["can"]);
            assert!(left >= 98.98, "its process ran on after {hook}: {left}");
        }
        let heading = format!("Test of mod `test` failed in {hook}, on part `bad`: boom");
        let fault = only_fault(output.says(&[&heading, "Test.lua:2"]));
        let named = ["mod", "module", "part", "hook", "line", "message"].map(|key| &fault[key]);
        assert_eq!(json!(named), json!(["test", "Test", "bad", hook, 2, "boom"]));
        assert!(fault["file"].as_str().unwrap().ends_with("Test.lua"));
    }
}

#[test]
fn a_fault_in_a_prefab_names_the_part_and_the_vessel_still_flies() {
    for hook in ["on_awake", "on_load", "get_info"] {
        let folder = with_module("", &format!("function M:{hook}() error('boom') end"));
        let output = folder.run("run v.toml --for 1 --json");
        assert_eq!(module(&output.json(), "a", "Test")["status"], "faulted");
        let fault = only_fault(output);
        assert_eq!([&fault["part"], &fault["hook"]], ["rig", hook]);
    }
}

#[test]
fn a_number_that_is_not_finite_is_an_error_and_moves_nothing() {
    let slips = [
        "self.part:request('LiquidFuel', 0 / 0)",
        "self.part:request('LiquidFuel', math.huge)",
        "self.part:request('LiquidFuel', -math.huge, 'ALL_VESSEL')",
        "tank.amount = math.huge",
        "tank.amount = 0 / 0",
        "tank.capacity = 0 / 0",
        "self.part:process { inputs = { LiquidFuel = 0 / 0 } }",
        "self.part:process { inputs = { LiquidFuel = 1 } }.level = math.huge",
        "self.vessel.throttle = 0 / 0",
        "self.part:set_mass_modifier(0 / 0)",
    ];
    for slip in slips {
        // The first request teaches the fast path the names.
        let output = tick(&format!(
            "local tank = self.part.parent:tank('LiquidFuel') self.part:request('LiquidFuel', 0)\n{slip}"
        ));
        assert_eq!(fuel(&output.json(), ["can"]), [100.0], "{slip}");
        let fault = only_fault(output.says(&["mod `test`", "Test.lua:4"]));
        assert_message(&fault, "finite");
    }
}

#[test]
fn a_field_that_holds_what_its_type_cannot_is_a_fault() {
    for value in ["0 / 0", "'text'", "nil"] {
        let folder =
            with_module("heat = 0", &format!("function M:update() self.heat = {value} end"));
        let output = folder.run("run v.toml --for 1 --json");
        let fault = only_fault(output.says(&["Test of mod `test`", "on part `a`", "so earlier"]));
        assert_message(&fault, "`heat` must be a finite number");
    }
}

#[test]
fn each_slip_is_explained_at_its_line() {
    let slips = [
        ("self.part:request('LiquidFeul', 1)", "did you mean `LiquidFuel`?"),
        ("self.part:request('Ore', 1, 'ALL_VESEL')", "did you mean `ALL_VESSEL`?"),
        ("self.part:request('Ore')", "`amount` must be a finite number, not nil"),
        ("self.part:reqest('Ore', 1)", "did you mean `request`?"),
        ("self.part.request('Ore', 1)", "with a colon"),
        ("self.vessel:part('cna')", "did you mean `can`?"),
        ("self.part.mass = 1", "cannot be set"),
        ("self.part:process { input = {} }", "did you mean `inputs`?"),
        ("local p = self.part:process {} p:remove() p.level = 1", "has been removed"),
        ("world.pressure = 1", "only a script"),
        ("wait(1)", "only a script"),
        ("part:request('Ore', 1)", "on `self`"),
        ("local function f(self) return self.x end f()", "with a colon"),
        ("unpack {}", "table.unpack"),
        ("for _ in pairs(nil) do end", "table expected, got nil"),
        ("print(('%d'):format(1.5))", "no integer representation"),
        ("table.sort({ 2, 1 }, true)", "bad argument #2 to 'sort'"),
        ("coroutine.wrap(function() error('inside') end)()", "inside"),
        ("error('placeless', 0)", "placeless"),
        ("error { message = 'a table' }", "a table"),
        (
            "error(setmetatable({}, { __tostring = function() return 'an object' end }))",
            "an object",
        ),
        ("error()", "raised an error"),
    ];
    for (slip, message) in slips {
        let fault = only_fault(tick(slip));
        assert_eq!(fault["line"], 3, "{slip}");
        assert_message(&fault, message);
    }
}

#[test]
fn an_error_in_a_library_is_placed_there_however_long_its_path() {
    let folder = with_module("", "");
    let name = "long".repeat(20);
    folder.add(&module_file("test", "Test", "", &format!("M.update = require('{name}')")));
    folder.write(&format!("mods/test/lib/{name}.lua"), "\n\n\nreturn function() error('deep') end");
    let fault = only_fault(folder.run("run v.toml --for 1 --json"));
    assert!(fault["file"].as_str().unwrap().ends_with(&format!("{name}.lua")));
    assert_eq!((&fault["line"], &fault["message"]), (&json!(4), &json!("deep")));
}

#[test]
fn a_caught_error_is_a_string_and_no_fault() {
    let output =
        tick("print(select(2, pcall(self.part.request, self.part, 'Or', 1)):match('unknown.*'))");
    assert_eq!(output.clean().printed(), ["unknown resource `Or`; did you mean `Ore`?"]);
}

#[test]
fn copies_that_fail_alike_are_all_listed_under_one_message() {
    let files =
        rig_file(&["A"]) + &module_file("test", "A", "", "function M:update() error('x') end");
    let output = hangar("root core\np rig root; symmetry = 30", &files).run("run v.toml --json");
    assert_eq!(output.stderr.matches("error:").count(), 1);
    assert_eq!(output.exits(1).json()["faults"].as_array().unwrap().len(), 30);
}

#[test]
fn a_mods_text_can_neither_steer_nor_flood_the_terminal() {
    let body = "function M:update() print('\\27[2J', '\\xff') error('\\27[2J' .. ('x'):rep(1e7)) end \
        -- \u{1b}[2J \u{9b}2J";
    let output = with_module("", body).run("run v.toml --for 1").exits(1);
    assert_eq!(output.printed(), ["\\u{1b}[2J \\xFF"]);
    let shown = output.stdout + &output.stderr;
    assert!(!shown.contains(['\u{1b}', '\u{9b}']) && shown.len() < 20_000, "{shown}");
}
