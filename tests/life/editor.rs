//! Building a vessel part by part.

use crate::kit::*;
use crate::plan::*;
use crate::support::{Folder, assert_alike, assert_near};

const START: &str = "ship:remove() ship = edit() local core = ship:add('probeCore')
    local tank = ship:add('tank400', core)\n";

#[track_caller]
fn edited(plan: &str) -> Folder {
    let folder = with_showcase(hangar("core core", ""));
    passes(&folder, &format!("{START}{plan}"));
    folder
}

const ASPARAGUS: &str = "
    ship.name = 'Built'
    ship:add('engine200', tank).stage = 1
    local mount = ship:add('sideDecoupler', tank)
    mount.stage, mount.symmetry = 0, 3
    local side = ship:add('tank200', mount, 'surface')
    local motor = ship:add('engine60', side)
    motor.stage = 1
    motor:module('ModuleEngines'):tweak('thrustPercentage', 80)
    ship:add('fuelDuct', side).target = tank
    side:tank('Oxidizer').amount, side.priority_offset = 100, 3
    is(#ship.parts, 15)";

#[test]
fn a_built_vessel_flies_the_same_from_the_editor_a_craft_and_a_toml() {
    let folder = hangar("core core", "");
    let plan = format!(
        "{START}{ASPARAGUS} ship:save('b.craft') ship:save('b.toml') ship = ship:launch()
        ship.throttle = 1 ship:stage()"
    );
    let direct = follow(&folder, "v.toml --pilot auto --for 60", &plan).clean().json();
    assert_eq!(direct["vessels"].as_array().unwrap().len(), 4);
    assert!(direct["vessels"][0]["delta_v_spent"].as_f64().unwrap() > 1500.0);
    for name in ["b.craft", "b.toml"] {
        assert_alike(
            &direct,
            &folder.run(&format!("run {name} --for 60 --json")).clean().json(),
            name,
        );
    }
}

#[test]
fn a_saved_vessel_opens_with_its_symmetry_and_saves_to_the_same_text() {
    for ending in ["craft", "toml"] {
        let folder = edited(&format!(
            "{ASPARAGUS} ship:save('a.{ending}') ship = edit('a.{ending}') ship:save('b.{ending}')
            is(ship:part('sideDecoupler').symmetry, 3) is(#ship:part('engine60').counterparts, 2)
            is(ship:part('fuelDuct#3').target.id, 'tank400')
            ship:part('engine60#2'):delete() is(#ship.parts, 12)"
        ));
        assert_eq!(folder.read(&format!("a.{ending}")), folder.read(&format!("b.{ending}")));
    }
}

#[test]
fn symmetry_grows_and_shrinks_with_all_that_hangs_on_the_part() {
    edited(
        "local side = ship:add('tank100', tank, 'surface')
        local cell = ship:add('battery100', side)
        cell.symmetry = 2
        side.symmetry = 3
        is(#ship.parts, 11) is(#cell.counterparts, 5) is(cell.symmetry, 2)
        cell.symmetry = 3 is(#ship.parts, 14)
        ship:part('tank100#3').symmetry = 2
        is(ids(tank.children), 'tank100 tank100#3') is(#cell.counterparts, 5)
        side.symmetry = 1 is(#ship.parts, 6) is(#side.counterparts, 0)
        is(ship:capacity('ElectricCharge'), core:tank('ElectricCharge').capacity + 300)
        refused('only a part on a surface', set, tank, 'symmetry', 2)
        refused('1 or more', set, side, 'symmetry', 0)",
    );
}

#[test]
fn what_is_set_on_a_part_reaches_its_counterparts_and_not_its_copies() {
    edited(
        "local one = ship:add('engine20', tank, 'surface') one.symmetry = 2
        local two, copy = one.counterparts[1], one:copy()
        local engine = one:module('ModuleEngines')
        one.stage, one.priority_offset, one.crossfeed, engine.thrustPercentage = 4, 2, false, 30
        engine.stagingEnabled = false
        engine:set_groups('OnAction', { 'Abort', 3 })
        is(one:add_tank('Ore', 10), one:tank('Ore'))
        one:tank('Ore').amount, one:tank('Ore').locked = 4, true
        local function state(part)
          local own, ore = part:module('ModuleEngines'), part:tank('Ore')
          return names { tostring(part.stage), part.priority_offset, tostring(part.crossfeed), own.thrustPercentage,
            tostring(own.stagingEnabled), names(own:get_groups('OnAction')), ore and ore.locked and ore.amount or '-' }
        end
        is(state(two), '4 2 false 30.0 false Abort Custom03 4.0')
        is(state(copy), 'nil 0 true 100.0 true  -')
        two:tank('Ore'):remove() is(one:tank('Ore'), nil)
        is(engine.counterparts[1], two:module('ModuleEngines'))",
    );
}

#[test]
fn a_copied_subtree_has_its_own_symmetry_and_ducts() {
    edited(
        "local side = ship:add('tank100', tank, 'surface')
        local low = ship:add('tank200', side)
        ship:add('battery100', low).symmetry = 2
        ship:add('fuelDuct', low).target = side
        low:tank('LiquidFuel').amount = 7
        local copy = side:copy(core, 'surface')
        is(copy.parent, core) is(#copy.counterparts, 0) is(#ship.parts, 12)
        local below = copy.children[1]
        is(below:tank('LiquidFuel').amount, 7)
        is(ids(below.children[1].counterparts), below.children[2].id)
        is(below.children[3].target, copy)
        is(#side:copy(low).children, 1)",
    );
}

#[test]
fn a_moved_subtree_keeps_its_state_and_takes_its_new_parents_symmetry() {
    edited(
        "local side = ship:add('tank100', tank, 'surface') side.symmetry = 3
        local motor = ship:add('engine20', tank)
        motor:module('ModuleEngines').thrustPercentage = 40
        motor:attach(side)
        is(motor.parent, side) is(#motor.counterparts, 2)
        is(motor.counterparts[2]:module('ModuleEngines').thrustPercentage, 40)
        motor:attach(tank)
        is(#ship.parts, 6) is(#motor.counterparts, 0)
        side:attach(core) is(ids(core.children), 'tank400 tank100 tank100#2 tank100#3')
        refused('cannot hang on itself', tank.attach, tank, motor)
        refused('cannot hang on itself', core.attach, core, tank)
        refused('no free bottom node', motor.attach, motor, core)
        motor:attach(tank, 'bottom') is(motor.parent, tank)
        is(#ship.parts, 6)",
    );
}

#[test]
fn ducts_in_symmetry_pair_off_with_their_targets() {
    edited(
        "local inner = ship:add('tank100', tank, 'surface') inner.symmetry = 2
        local outer = ship:add('tank200', inner, 'surface')
        local duct = ship:add('fuelDuct', outer)
        duct.target = inner
        is(duct.counterparts[1].target, inner.counterparts[1])
        inner.symmetry = 3
        is(duct.counterparts[2].target, inner.counterparts[2])
        duct.target = nil is(duct.counterparts[1].target, nil)",
    );
}

#[test]
fn deleting_a_ducts_target_or_the_root_leaves_nothing_behind() {
    edited(
        "local side = ship:add('tank100', tank, 'surface')
        local duct = ship:add('fuelDuct', tank) duct.target = side
        side:delete() is(duct.target, nil) is(ship:amount('LiquidFuel'), 180)
        core:delete() is(#ship.parts, 0) is(ship.root, nil) is(ship.mass, 0) is(ship.next_stage, nil)
        refused('no parts', ship.launch, ship)
        refused('no parts', ship.save, ship, 'x.craft')
        wait(1)
        is(ship:add('probeCore').id, 'probeCore') is(#ship:launch().parts, 1) is(#world.vessels, 1)",
    );
}

#[test]
fn restaging_changes_priorities_and_the_stage_table_at_once() {
    edited(
        "ship:add('engine60', tank, 'surface').stage = 2
        local cut = ship:add('decoupler', tank)
        local low = ship:add('tank100', cut)
        is(low.priority, -10)
        cut.stage = 1 is(low.priority, 10)
        cut.stage = 3 low.priority_offset = -1 is(low.priority, 29)
        local full = ship:stages()[1].delta_v
        assert(full > 1000)
        tank:tank('Oxidizer').amount = 22
        assert(ship:stages()[1].delta_v < full / 5)",
    );
}

#[test]
fn nothing_flows_or_flies_in_the_editor() {
    edited(
        "is(world.scene, 'editor')
        ship:add('isotopeGenerator', tank)
        core:tank('ElectricCharge').amount = 1
        wait(5)
        is(core:request('ElectricCharge', 1), 0) is(ship:amount('ElectricCharge'), 1)
        is(core:convert { inputs = { ElectricCharge = 1 } }, false)
        refused('only in flight', ship.stage, ship)
        refused('only in flight', tank.explode, tank)
        refused('only a vessel in flight', ship.unload, ship)
        ship = ship:launch() is(world.scene, 'flight')
        refused('only in the editor', ship.add, ship, 'tank100', ship.root)
        refused('only in the editor', ship.root.delete, ship.root)",
    );
}

#[test]
fn a_slip_in_the_editor_changes_nothing() {
    edited(
        "refused('did you mean `tank400`', ship.add, ship, 'tank4000', tank)
        refused('has a root already', ship.add, ship, 'tank100')
        refused('no free bottom node', ship.add, ship, 'tank100', core)
        refused('did you mean `bottom`', ship.add, ship, 'tank100', tank, 'botom')
        refused('is taken', ship.add, ship, 'tank100', tank, 'top')
        refused('needs a parent', core.copy, core)
        refused('another part has it', set, tank, 'id', 'probeCore')
        refused('no vessel file', edit, 'missing.craft')
        tank.id = 'main' is(ship:part('main'), tank) is(ids(ship.parts), 'probeCore main')",
    );
}

#[test]
fn the_flight_goes_on_unloaded_while_the_editor_is_open() {
    let folder =
        hangar("cell battery1000; resources.ElectricCharge = 0\nrtg isotopeGenerator cell", "");
    let plan = "wait(10) local rate = ship:amount('ElectricCharge') / 10 assert(rate > 0)
        local design = edit('v.toml') is(ship.loaded, false)
        refused('while the editor is open', ship.load, ship)
        refused('not in the editor', design.add, design, 'battery100', ship.root)
        wait(10) world:save('s.sfs')
        design = world:load('s.sfs') assert(design.in_editor)
        design:launch() wait(10)
        is(world.vessels[1]:amount('ElectricCharge'), 30 * rate)
        is(world.vessels[2]:amount('ElectricCharge'), 10 * rate)";
    assert_near(&passes(&folder, plan).json()["time"], 30.0, 1e-9);
}

#[test]
fn copies_have_all_of_a_modules_sub_nodes_and_tables_to_themselves() {
    let body = "function M:on_load(node)
          self.data = { rows = {}, own = self.part }
          for index, row in ipairs(node:nodes('ROW')) do self.data.rows[index] = { x = row:number('x') } end
        end
        function M:on_copy(original) self.from = original.part.id end
        function M:on_start() self.pump = self.pump or self.part:process {} end
        function M:change() self.data.rows[2].x, self.rows[3].x = 0, 0 end";
    let files =
        part_file("rig", "MODULE {; name = A; ROW { x = 1 }; ROW { x = 2 }; ROW { x = 3 }; }")
            + &module_file("test", "A", "rows = { nodes = 'ROW', fields = { x = 0 } }", body);
    let plan = "local a = edit('v.toml'):part('a')
        a.symmetry = 4
        local all = { a, a:copy(), table.unpack(a.counterparts) }
        all[3]:module('A'):change()
        for index, part in ipairs(all) do
          local own = part:module('A')
          is(names(own.data.rows, 'x'), index == 3 and '1.0 0 3.0' or '1.0 2.0 3.0')
          is(names(own.rows, 'x'), index == 3 and '1.0 2.0 0.0' or '1.0 2.0 3.0')
          is(own.data.own, part) is(own.pump.part, part) is(own.from, index > 1 and 'a' or nil)
        end";
    passes(&hangar("root core\na rig root; attach = 'surface'", &files), plan);
}
