//! What a module can ask of the host.

use crate::kit::*;
use crate::plan::*;

#[test]
fn a_module_reads_its_config_in_order_and_the_whole_database() {
    let config = "MODULE {; name = A; x = 1; y = a; x = 2; B { n = 1 }; C { key = 0 0; key = 2 4; }; B { n = 2 }; }";
    let files = part_file("rig", config)
        + &module_file(
            "test",
            "A",
            "",
            "function M:on_load() self.bodies = #world:configs('BODY') end",
        )
        + "--- mods/kit/bodies.cfg\nBODY { name = Mun }\nBODY { name = Eve }\n@BODY[Eve] { air = 5 }";
    let plan = "local a = ship.root:module('A') local node = a.config_node
        is(names(node.keys), 'name x y x') is(names(node:values('x')), '1 2') is(node:number('x'), 1)
        is(names(node:nodes(), 'kind'), 'B C B') is(node:nodes('B')[2]:number('n'), 2)
        is(node:node('C'):curve():evaluate(1), 2) is(node:value('z'), nil) is(node:node('D'), nil)
        refused('must be a finite number', node.number, node, 'y')
        refused('only the node that on_save', node.set, node, 'x', 3)
        is(a.bodies, 2) is(world:config('BODY', 'Eve'):number('air'), 5) is(world:config('BODY', 'Ike'), nil)
        is(ship.root.config:value('name'), 'rig') is(world:curve { { 0, 1 }, { 1, 3 } }:evaluate(9), 3)";
    passes(&hangar("a rig", &files), plan);
}

#[test]
fn tanks_are_added_resized_directed_and_removed_and_a_save_has_it_all() {
    let plan = "local a, b = ship:part('a'), ship:part('b')
        local ore = a:add_tank('Ore', 50, 40)
        is(ship.mass, 1 + 40 * world:density_of('Ore'))
        ore.capacity = 30 is(ore.amount, 30)
        a:tank('LiquidFuel').direction, b:tank('LiquidFuel').amount = 'In', 60
        is(a:reachable('LiquidFuel'), 60) is(a:room('LiquidFuel'), 40) is(a:reachable('LiquidFuel', 'NO_FLOW'), 0)
        ore.locked = true is(a:reachable('Ore'), 0)
        local gone = b:tank('LiquidFuel') gone:remove() is(a:request('LiquidFuel', 1), 0)
        refused('has been removed', function() return gone.amount end)
        world:save('s.sfs') ship = world:load('s.sfs') a = ship:part('a')
        is(names(a.tanks, 'capacity'), '100.0 30.0') is(#ship:part('b').tanks, 0)
        is(a:tank('LiquidFuel').direction, 'In') is(a:tank('Ore').locked, true)";
    passes(&hangar("a can\nb can a", ""), plan);
}

#[test]
fn a_one_off_recipe_is_all_or_nothing() {
    let plan = "local a = ship.root a:add_tank('Ore', 10, 4) a:add_tank('Oxidizer', 5)
        local function state() return names(a.tanks, 'amount') end
        is(a:convert { inputs = { LiquidFuel = 1, Ore = 5 }, outputs = { Oxidizer = 1 } }, false)
        is(a:convert { inputs = { LiquidFuel = 1, Ore = 4 }, outputs = { Oxidizer = 6 } }, false)
        refused('unknown resource', a.convert, a, { inputs = { LiquidFuel = 1, Oer = 1 } })
        is(state(), '100.0 4.0 0.0')
        is(a:convert { inputs = { LiquidFuel = 1, Ore = 4 }, outputs = { Oxidizer = { amount = 6, dump = true } } }, true)
        is(state(), '99.0 0.0 5.0')";
    passes(&hangar("a can", ""), plan);
}

#[test]
fn modifiers_add_up_by_module_and_last_while_a_vessel_is_away() {
    let body =
        "function M:on_start() self.part:set_mass_modifier(2) self.part:set_cost_modifier(30) end";
    let files = rig_file(&["Test", "Test"]) + &module_file("test", "Test", "", body);
    let plan = "for _ = 1, 2 do
          is(ship.mass, 4) is(ship.cost, 60)
          ship:unload() is(ship.mass, 4) world:save('s.sfs') ship = world:load('s.sfs') ship:load()
        end";
    passes(&hangar("a rig", &files), plan);
}

#[test]
fn a_link_round_a_block_counts_from_the_next_request_until_it_is_removed() {
    let body = "function M:open() self.pipe = self.vessel.root:link(self.part) end";
    let plan = "local a = ship:part('a') local test = a:module('Test')
        is(a:request('LiquidFuel', 1), 0) test:open() is(a:request('LiquidFuel', 1), 1)
        test.pipe:remove() is(a:request('LiquidFuel', 1), 0)
        ship:part('wall').crossfeed = true is(a:request('LiquidFuel', 1), 1)
        world:save('s.sfs') is(world:load('s.sfs'):part('a'):request('LiquidFuel', 1), 1)";
    passes(&rigged("can can\nwall core can; crossfeed = false\na rig wall", "", body), plan);
}

#[test]
fn siblings_are_found_by_name_or_id_and_share_only_data() {
    let config =
        "MODULE {; name = A; moduleID = left; }; MODULE {; name = A; moduleID = right; x = 2; }
        MODULE { name = ModuleGimbal }";
    let body = "function M:get_info() return 'x is ' .. self.x end
        function M:sum(...) local list = table.pack(...) return { total = self.x + list[list.n] } end
        function M:ask() return self.part:module('right'):sum(nil, 10).total end";
    let plan = "local a = ship.root local left, right = a:module('A'), a:module('right')
        is(left, a:module('left')) is(#a:modules('A'), 2) is(#a:modules(), 2) is(a:module('ModuleGimbal'), nil)
        is(left:ask(), 12) right.x = 5 is(left:ask(), 15) is(right.info_text, 'x is 2.0')
        refused('finite number', set, right, 'x', 'five')
        right.list = { 1 } right.list[1] = 2 is(right.list[1], 1)";
    passes(
        &hangar("a rig", &(part_file("rig", config) + &module_file("test", "A", "x = 1", body))),
        plan,
    );
}

#[test]
fn controls_crew_and_the_environment_are_saved() {
    let plan =
        "ship.throttle, ship.controls.pitch, ship.situation, ship.root.crew = 0.5, -1, 'LANDED', 0
        world.pressure, world.density, world.mach, world.sunlight = 0.5, 0.25, 2, 0.1
        refused('from -1 to 1', set, ship.controls, 'yaw', 2)
        refused('seats from 0', set, ship.root, 'crew', 9)
        wait(3) world:save('s.sfs')";
    let folder = hangar("pod capsule", "");
    passes(&folder, plan);
    let plan = "is(names { ship.throttle, ship.controls.pitch, ship.situation, ship.crew }, '0.5 -1.0 LANDED 0')
        is(names { world.time, world.pressure, world.density, world.mach, world.sunlight }, '3.0 0.5 0.25 2.0 0.1')";
    follow(&folder, "s.sfs", plan).clean();
    follow(&folder, "s.sfs --sunlight 1", "is(world.sunlight, 1) is(world.pressure, 0.5)").clean();
}

#[test]
fn a_module_logs_with_its_name_and_has_no_scripts_rights() {
    let body = "function M:on_start()
        log.debug('quiet') log.warn('low', 3)
        print(select(2, pcall(world.save, world, 's.sfs')))
        print(select(2, pcall(world.launch, world, 'v.toml')))
    end";
    let output = rigged("a rig", "", body).run("run v.toml").exits(0);
    assert_eq!(output.stderr.matches("only a script can do this").count(), 2);
    assert!(!output.says(&["warn: [0.00 s] Test on a: low 3"]).stderr.contains("quiet"));
}
