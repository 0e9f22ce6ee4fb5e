//! Calls between modules, within a mod and across mods.

use crate::kit::*;
use crate::support::{Output, module};

/// Runs a tick of the modules A, of the mod `one`, and B, of the mod `b_owner`. `a` is the body of
/// A's `fixed_update`, where `b` is its sibling.
fn pair(b_owner: &str, a: &str, b_methods: &str) -> Output {
    let a = format!(
        "function M:fixed_update() local b = self.part:module('B')\n{a}\nend
        function M:add(n) self.total = self.total + n return self.total end"
    );
    let files = rig_file(&["A", "B"])
        + &module_file("one", "A", "total = 0", &a)
        + &module_file(b_owner, "B", "level = { default = 1, min = 0, max = 9 }", b_methods);
    hangar("p rig", &files).run("run v.toml --for 0.02 --json")
}

#[test]
fn a_calls_b_which_calls_a() {
    let b = "function M:relay(n) return self.part:module('A'):add(n) * 10 end";
    for owner in ["one", "two"] {
        let output = pair(owner, "self.total = 1.0 print(b:relay(2), self.total)", b).clean();
        assert_eq!(output.printed(), ["30.0 3.0"]);
    }
}

#[test]
fn tables_cross_by_copy_and_handles_as_they_are() {
    let b = "function M:change(t, gap, part) t.list[1] = 'new' return { t, gap == nil, part } end";
    let a = "local sent = { list = { 'old' } }
        local got = b:change(sent, nil, self.part)
        print(sent.list[1], got[1].list[1], got[2], got[3] == self.part)";
    for owner in ["one", "two"] {
        assert_eq!(pair(owner, a, b).clean().printed(), ["old new true true"]);
    }
}

#[test]
fn what_is_not_data_is_refused_at_the_callers_line() {
    let cases = [
        ("b:take(print)", "a function"),
        ("local t = {} t.t = t b:take(t)", "contains itself"),
        ("local t = {} for _ = 1, 200 do t = { t } end b:take(t)", "100 deep"),
        ("local t = {} for _ = 1, 60 do t = { t, t } end b:take(t)", "2000000 values"),
        ("b.take()", "colon"),
        ("b.level = 10", "from 0 to 9"),
        ("b.level = 'high'", "a finite number"),
        ("b.levle = 2", "did you mean `level`?"),
    ];
    for (call, message) in cases {
        let fault = only_fault(pair("two", call, "function M:take() end"));
        assert_eq!((&fault["module"], &fault["line"]), (&"A".into(), &3.into()), "{call}");
        assert_message(&fault, message);
    }
}

#[test]
fn an_error_in_the_callee_stops_it_alone_and_the_call_gives_nil() {
    let output = pair("two", "print(b:fail(), b.run_status)", "function M:fail() error('no') end");
    assert_eq!(output.printed(), ["nil faulted"]);
    assert_eq!(module(&output.json(), "p", "A")["status"], "running");
    let fault = only_fault(output.says(&["it was called by A"]));
    assert_eq!([&fault["mod"], &fault["module"], &fault["hook"]], ["two", "B", "fail"]);
}

#[test]
fn calls_that_never_stop_nesting_are_cut_off() {
    let b = "function M:again() self.part:module('A'):fixed_update() end";
    pair("two", "b:again()", b).exits(1).says(&["nest more than 32 deep"]);
}

#[test]
fn a_module_may_extend_another_mods_and_is_found_under_that_name() {
    let files = part_file(
        "motor",
        "MODULE {; name = Noisy; maxThrust = 7; atmosphereCurve { key = 0 100 }
        PROPELLANT { name = LiquidFuel }; }",
    ) + "--- mods/test/modules/Noisy.lua
        local Noisy = part_module { extends = 'ModuleEngines', fields = { roars = 0 } }
        function Noisy:on_active() Noisy.super.on_active(self) self.roars = self.roars + 1 end
        return Noisy";
    let plan = "ship.throttle = 1 ship:stage()
        local engine = ship:part('motor'):module('ModuleEngines')
        print(engine.name, engine.roars, engine.finalThrust)";
    let output = fly(&hangar("can can\nmotor motor can; stage = 0", &files), plan).clean();
    assert_eq!(output.printed(), ["Noisy 1.0 7.0"]);
}

#[test]
fn a_sibling_that_has_stopped_is_still_found_so_its_fault_does_not_spread() {
    let a = "b:fail() print(self.part:module('B'):fail(), self.part:module('B').level)";
    let output = pair("two", a, "function M:fail() error('no') end");
    assert_eq!(output.printed(), ["nil 1.0"]);
    assert_eq!(only_fault(output)["module"], "B");
}
