//! The order of a module's hooks, and what a copy of a prefab carries.

use serde_json::json;

use crate::kit::*;
use crate::support::{Output, module};

const EVERY_HOOK: &str = "for hook in ([[on_awake on_load get_info on_start start on_start_finished
    on_active fixed_update on_fixed_update on_update update on_destroy]]):gmatch('%S+') do
    M[hook] = function() end
end";

/// Each traced call of the module A or B, as `part.module.hook`.
fn calls(output: &Output) -> Vec<String> {
    let lines = output.stderr.lines().filter_map(|line| line.strip_prefix("trace"));
    let calls = lines.map(|line| line.split_whitespace().skip(1).collect::<Vec<_>>());
    calls.filter(|words| ["A", "B"].contains(&words[1])).map(|words| words.join(".")).collect()
}

#[test]
fn hooks_are_called_in_the_games_order() {
    let modules = ["A", "B"].map(|name| module_file("test", name, "x = 0", EVERY_HOOK)).concat();
    let rows = "p rig; modules.B.x = 1\nq rig p; stage = 0";
    let folder = hangar(rows, &(rig_file(&["B", "A"]) + &modules));
    let output = folder.run("run v.toml --for 0.02 --trace").clean();

    let phase = |parts: &[&str], hook: &str| -> Vec<String> {
        parts
            .iter()
            .flat_map(|part| ["B", "A"].map(|name| format!("{part}.{name}.{hook}")))
            .collect()
    };
    let listed = |text: &str| text.split_whitespace().map(String::from).collect::<Vec<_>>();
    let (both, staged) = (&["p", "q"], &["q"]);
    let expected = [
        listed("rig.B.on_awake rig.B.on_load rig.B.get_info"),
        listed("rig.A.on_awake rig.A.on_load rig.A.get_info"),
        listed("p.B.on_awake p.B.on_load p.A.on_awake q.B.on_awake q.A.on_awake"),
        phase(both, "on_start"),
        phase(both, "start"),
        phase(both, "on_start_finished"),
        phase(staged, "on_active"),
        phase(both, "fixed_update"),
        phase(staged, "on_fixed_update"),
        phase(both, "on_update"),
        phase(both, "update"),
        phase(both, "on_destroy"),
    ];
    assert_eq!(calls(&output), expected.concat());
}

#[test]
fn fields_are_filled_between_on_awake_and_on_load() {
    let body = "function M:on_awake() print('awake', self.x) end
        function M:on_load(node, source) print(source, self.x, node:value('note')) end";
    let files = part_file("rig", "MODULE {; name = A; x = 2; note = hello; }")
        + &module_file("test", "A", "x = 1", body);
    let output = hangar("p rig; modules.A.x = 3", &files).run("run v.toml --for 0").clean();
    assert_eq!(output.printed(), ["awake 1.0", "config 2.0 hello", "awake 2.0", "save 3.0 nil"]);
}

#[test]
fn every_type_of_field_is_read_from_a_config() {
    let fields = "n = 0, whole = { type = 'integer' }, on = false, text = '', \
        pick = { choices = { 'a', 'b' }, default = 'a' }, at = { type = 'vector' }, \
        tint = { type = 'colour' }, shape = { type = 'curve' }, \
        items = { nodes = 'ITEM', fields = { size = 1 } }, \
        twice = { get = function(self) return 2 * self.n end }";
    let config = "MODULE {; name = A; n = 2f; whole = 3; on = TRUE; text = x = y; pick = b
        at = 1, 2, .25; tint = 1, 0, 0; shape {; key = 0 0; key = 2 8; }
        ITEM { size = 5 }; ITEM { }; }";
    let body = "function M:on_start()
        print(self.n, self.whole, self.on, self.text, self.pick, self.at.z, self.tint.a)
        print(self.shape:evaluate(1), self.shape:evaluate(9), self.items[1].size, self.items[2].size)
        print(self.twice)
    end";
    let files = part_file("rig", config) + &module_file("test", "A", fields, body);
    let output = hangar("p rig", &files).run("run v.toml --for 0").clean();
    assert_eq!(output.printed(), ["2.0 3 true x = y b 0.25 1.0", "4.0 8.0 5.0 1.0", "4.0"]);
}

#[test]
fn each_copy_of_a_prefab_has_its_own_custom_data() {
    let body = "function M:on_load(node)
        self.table = { rows = {}, own = self.part }
        for index, row in ipairs(node:nodes('ROW')) do self.table.rows[index] = { row:number('x') } end
    end
    function M:on_start()
        if self.part.id == 'p#2' then self.table.rows[3][1] = 0 end
    end
    function M:start() print(self.table.own.id, #self.table.rows, self.table.rows[3][1]) end";
    let config = "MODULE {; name = A; ROW { x = 1 }; ROW { x = 2 }; ROW { x = 3 }; }";
    let files = part_file("rig", config) + &module_file("test", "A", "", body);
    let output = hangar("root core\np rig root; symmetry = 4", &files).run("run v.toml --for 0");
    assert_eq!(output.clean().printed(), ["p 3 3.0", "p#2 3 0", "p#3 3 3.0", "p#4 3 3.0"]);
}

#[test]
fn a_copy_drops_functions_with_a_warning_and_keeps_the_rest() {
    let body = "function M:on_load() self.kept, self.lost = 1, print end
        function M:on_start() print(self.kept, self.lost) end";
    let output = with_module("", body).run("run v.toml --for 0").exits(0);
    assert_eq!(output.says(&["warning", "a function", "Test.lua"]).printed(), ["1 nil"]);
}

#[test]
fn warp_lengthens_a_tick_and_the_last_is_cut_short() {
    let folder = with_module("", "function M:fixed_update(dt) print(world.time, dt) end");
    let output = folder.run("run v.toml --warp 100 --for 5").clean();
    assert_eq!(output.printed(), ["0.0 2.0", "2.0 2.0", "4.0 1.0"]);
}

#[test]
fn a_disabled_module_gets_no_ticks() {
    let folder = with_module("ticks = 0", "function M:update() self.ticks = self.ticks + 1 end");
    let plan = "local test = ship:part('a'):module('Test')
        wait(0.1) test.isEnabled = false
        wait(1) test.isEnabled = true
        wait(0.1) test.isEnabled = false";
    assert_eq!(module(&fly(&folder, plan).clean().json(), "a", "Test")["fields"]["ticks"], 10.0);
}

#[test]
fn a_change_to_the_tree_waits_for_the_outermost_hook() {
    let body = "function M:fixed_update() self.part:separate() print(self.part.parent) end
        function M:update() print(self.part.parent, self.vessel.name) end";
    let output = with_module("", body).run("run v.toml --for 0.02").clean();
    assert_eq!(output.printed(), ["part can", "nil v Debris"]);
}

#[test]
fn an_unknown_module_is_inert_and_named_beside_the_result() {
    let folder = hangar("p rig\nq rig p", &rig_file(&["ModuleEngine", "ModuleGimbal"]));
    let output = folder.run("run v.toml --for 0 --json").exits(0);
    assert_eq!(output.stderr.matches("warning").count(), 1, "{}", output.stderr);
    let report = output.says(&["rig.cfg:3", "did you mean `ModuleEngines`?"]).json();
    assert_eq!(module(&report, "q", "ModuleEngine")["status"], "inert");
    assert_eq!(report["vessels"][0]["inert_modules"], json!(["ModuleEngine"]));
    assert!(folder.run("run v.toml --for 0").stdout.contains("ModuleEngine"));
    folder.run("run v.toml --for 0 --deny-warnings").exits(1);
}

#[test]
fn a_misspelt_hook_is_reported_with_the_right_name() {
    for (given, meant) in [("OnStart", "on_start"), ("on_fixedupdate", "on_fixed_update")] {
        let output =
            with_module("", &format!("function M:{given}() end")).run("run v.toml --for 0");
        output.exits(0).says(&["Test.lua:2", &format!("did you mean `{meant}`?")]);
    }
}
