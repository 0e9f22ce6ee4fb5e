//! `extends`.

use crate::kit::*;
use crate::plan::*;

const AFTERBURNER: &str = "--- mods/burner/modules/Afterburner.lua
local Afterburner = part_module { extends = 'ModuleEngines', fields = { boost = 2, maxThrust = 50 } }
function Afterburner:on_start(state)
  Afterburner.super.on_start(self, state)
  self.burn.level = self.boost
end
return Afterburner
--- mods/burner/patch.cfg
@PART[engine200] { @MODULE[ModuleEngines] { @name = Afterburner } }";

#[test]
fn a_few_lines_stand_in_for_a_subclass_of_a_stock_module() {
    let folder = hangar("tank tank400\nengine engine200 tank; stage = 0", AFTERBURNER);
    let plan = "local engine = ship:part('engine'):module('ModuleEngines')
        is(engine.name, 'Afterburner') assert(engine.info_text:find('215 kN'))
        engine:tweak('thrustPercentage', 50) engine:set_groups('ShutdownAction', 'Abort')
        ship.throttle = 1 ship:stage() is(ship.thrust, 215)
        world:save('s.sfs') ship = world:load('s.sfs') is(ship.thrust, 215)
        ship:set_group('Abort', true) is(ship.thrust, 0)";
    passes(&folder, plan);
}

#[test]
fn hooks_fields_and_events_come_down_through_three_mods() {
    let files = rig_file(&["C"])
        + "--- mods/a/lib/word.lua\nreturn 'from a'
--- mods/a/modules/A.lua
local A = part_module { fields = { x = { default = 1, max = 5, persistent = true, tweakable = true } } }
function A:on_start() print('A', require('word'), self:size()) end
function A:size() return self.x end
A:event('Go', function() print('A goes') end)
return A
--- mods/b/modules/B.lua
local B = part_module { extends = 'A', fields = { x = 3 } }
function B:on_start(state) B.super.on_start(self, state) print('B') end
function B:start() B.super.start(self) end
return B
--- mods/c/modules/C.lua
local C = part_module { extends = 'B' }
function C:on_start(state) C.super.on_start(self, state) print('C') end
function C:size() return 10 * C.super.size(self) end
function C:Go() C.super.Go(self) print('C goes') end
return C";
    let plan = "local c = ship.root:module('A') is(c, ship.root:module('B'))
        refused('5 or less', c.tweak, c, 'x', 6) c:press('Go')";
    let output = passes(&hangar("a rig", &files), plan);
    assert_eq!(said(&output), ["A from a 30.0", "B", "C", "A goes", "C goes"]);
}

#[test]
fn a_missing_or_circular_parent_is_named() {
    let class = |name: &str, parent: &str| {
        format!("--- mods/test/modules/{name}.lua\nreturn part_module {{ extends = '{parent}' }}\n")
    };
    let run =
        |files: String| hangar("a rig", &(rig_file(&["A"]) + &files)).run("run v.toml").exits(1);
    run(class("A", "ModuleEngine")).says(&["A.lua:1", "did you mean `ModuleEngines`?"]);
    run(class("A", "B") + &class("B", "A")).says(&["in a cycle"]);
}
