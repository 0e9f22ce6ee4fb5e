//! Many vessels: docking, transfers, explosions, and time away.

use crate::kit::*;
use crate::plan::*;
use crate::support::{Folder, assert_alike};

const STATION: &str = "pod probeCore\ntank tank400 pod\nport dockingPort tank";
const MEET: &str = "local tug = launch { name = 'Tug', part = {
      { id = 'pod', name = 'probeCore' },
      { id = 'can', name = 'tank100', parent = 'pod', resources = { LiquidFuel = 5 } },
      { id = 'nose', name = 'dockingPort', parent = 'can' },
    } }
    world.active_vessel = ship
    local port, nose, can = ship:part('port'), tug:part('nose'), tug:part('can')
    local apart = ship.mass + tug.mass
    assert(nose:module('ModuleDockingNode'):Dock(port))\n";

#[track_caller]
fn docked(plan: &str) -> Folder {
    let folder = hangar(STATION, "");
    passes(&folder, &format!("{MEET}{plan}"));
    folder
}

#[test]
fn docking_makes_one_vessel_and_undocking_gives_back_both() {
    docked(
        "is(#world.vessels, 1) is(ship.mass, apart) is(ids(ship.parts), 'pod tank port pod#2 can nose')
        is(port.docked_to, nose) is(nose.docked_to, port) is(can.parent, nose)
        is(can:reachable('LiquidFuel'), 185) is(nose:module('ModuleDockingNode').vessel, ship)
        refused('has been removed', function() return tug.mass end)
        refused('another vessel', port.dock, port, can)
        local third = launch('v.toml')
        refused('docked already', port.dock, port, third.root) third:remove() world.active_vessel = ship
        refused('not docked', can.undock, can)
        port:module('ModuleDockingNode'):press('Undock')
        tug = world:vessel('Tug')
        is(tug.root.name, 'probeCore') is(nose.parent, can) is(ship.mass + tug.mass, apart)
        is(can:reachable('LiquidFuel'), 5) is(port.docked_to, nil) is(world.active_vessel, ship)",
    );
}

#[test]
fn docked_vessels_come_apart_as_they_were_after_a_save() {
    let folder = docked("world:save('s.sfs')");
    let plan =
        "ship:part('nose'):undock() is(world:vessel('Tug').root.id, 'pod#2') is(#ship.parts, 3)";
    follow(&folder, "s.sfs", plan).clean();
}

#[test]
fn a_port_whose_crossfeed_was_closed_is_closed_on_the_first_tick_after_a_load() {
    let body = "function M:fixed_update() print(self.part:reachable('LiquidFuel')) end";
    let folder =
        rigged(&format!("a rig\n{}", STATION.replacen("probeCore", "probeCore a", 1)), "", body);
    let plan = format!("{MEET} port:module('ModuleDockingNode'):press('DisableXFeed')");
    follow(&folder, "v.toml --for 0 --save s.sfs", &plan).clean();
    assert_eq!(folder.run("run s.sfs --for 0.02").clean().printed(), ["180.0"]);
    let plan = "ship:part('port'):module('ModuleDockingNode'):press('EnableXFeed')";
    assert_eq!(said(&follow(&folder, "s.sfs --for 0.02", plan).clean()), ["185.0"]);
}

#[test]
fn a_transfer_moves_what_fits_whatever_the_crossfeed() {
    docked(
        "port.crossfeed = false
        local from, to = ship:part('tank'):tank('LiquidFuel'), can:tank('LiquidFuel')
        is(from:transfer(to, 10), 10) is(to.amount, 15)
        to.locked = true is(from:transfer(to), 0) to.locked = false
        is(from:transfer(to), 30) is(from.amount, 140) is(ship:amount('LiquidFuel'), 185)
        refused('same resource', from.transfer, from, can:tank('Oxidizer'))
        refused('amount', from.transfer, from, to, -1)
        nose:undock() refused('same vessel', to.transfer, to, from)
        local boosters = launch { part = { { name = 'booster400' }, { id = 'b', name = 'booster400', parent = 'booster400' } } }
        from = boosters.root:tank('SolidFuel')
        refused('cannot be pumped', from.transfer, from, boosters:part('b'):tank('SolidFuel'))",
    );
}

#[test]
fn an_explosion_takes_one_part_and_leaves_the_rest_as_debris() {
    let rows = "top can\nmid can top\nlow can mid\nend can low\nside can mid; attach = 'surface'";
    let cases = [
        ("mid", vec!["top", "low end", "side"]),
        ("end", vec!["top mid low side"]),
        ("top", vec!["mid low end side"]),
    ];
    for (id, left) in cases {
        let plan = format!(
            "local part = ship:part('{id}') part:explode()
            refused('has been removed', function() return part.mass end)
            local fuel = 0
            for _, vessel in ipairs(world.vessels) do fuel = fuel + vessel:amount('LiquidFuel') end
            is(fuel, 400) world:save('s.sfs') world:load('s.sfs')"
        );
        assert_eq!(pieces(&passes(&hangar(rows, ""), &plan).json()), left);
    }
}

#[test]
fn a_module_can_explode_its_own_part_and_the_last_vessel() {
    let body =
        "function M:fixed_update() self.part:explode() self.part:explode() print(self.part.id) end";
    let folder = rigged("a rig", "", body);
    let output = folder.run("run v.toml --json --save s.sfs").clean();
    assert_eq!((output.printed(), pieces(&output.json()).len()), (vec!["a"], 0));
    folder.run("run s.sfs").clean();
    folder.run("run v.toml --save s.craft").exits(1).says(&["no active vessel"]);
}

#[test]
fn a_panel_a_recycler_and_a_consumer_come_to_the_same_in_30_days_loaded_or_not() {
    let rows = "home habitat; resources.Oxygen = { capacity = 20000, amount = 20000 }
        cell battery1000 home\nscrubber scrubber home\npanel solarTile home";
    let folder = with_showcase(hangar(rows, ""));
    let days =
        "for _ = 1, 30 do world.sunlight = 0 wait(43200) world.sunlight = 0.001 wait(43200) end";
    let fly = |words: &str, plan: &str| follow(&folder, words, plan).clean().json();
    let loaded = fly("v.toml --for 30d", days);
    let oxygen = amount(&loaded, "home", "Oxygen").as_f64().unwrap();
    assert!((100.0..19_000.0).contains(&oxygen), "{oxygen}");
    assert_alike(
        &loaded,
        &fly("v.toml --for 30d", &format!("ship:unload() {days} ship:load()")),
        "unloaded",
    );
    fly("v.toml --for 0 --save s.sfs", "ship:unload()");
    assert_alike(&loaded, &fly("s.sfs --for 30d", &format!("{days} ship:load()")), "saved");
}

#[test]
fn an_unloaded_module_has_no_instance_but_keeps_what_the_host_is_told_of_it() {
    let body = "function M:on_start() self.part:process { inputs = { LiquidFuel = 1 } } end
        M:action('Act', function() end)";
    let plan = "local test = ship:part('a'):module('Test')
        ship:unload() wait(10) is(ship:amount('LiquidFuel'), 90)
        refused('unloaded', function() return test.x end)
        refused('unloaded', set, test, 'x', 2)
        refused('unloaded', ship.stage, ship)
        test.isEnabled = false test:set_groups('Act', 'Gear') wait(10)
        world.active_vessel = ship assert(ship.loaded) wait(10)
        is(ship:amount('LiquidFuel'), 90) is(test.x, 1) is(names(test:get_groups('Act')), 'Gear')";
    passes(&rigged("can can\na rig can", "x = 1", body), plan);
}

#[test]
fn many_vessels_each_burn_by_their_own_throttle() {
    let plan = "for tenth = 1, 10 do
          local vessel = launch('v.toml') vessel.name, vessel.throttle = 'No. ' .. tenth, tenth / 10 vessel:stage()
          if tenth % 2 == 0 then vessel:unload() end
        end
        wait(5) world:save('s.sfs') world:load('s.sfs') wait(5)
        local full = 180 - world:vessel('No. 10'):amount('LiquidFuel')
        assert(math.abs(full - 61.6610) < 1e-3)
        for tenth = 1, 10 do is(world:vessel('No. ' .. tenth):amount('LiquidFuel'), 180 - full * tenth / 10) end
        world:vessel('No. 3'):remove() is(#world.vessels, 10)
        refused('unknown vessel', world.vessel, world, 'No. 3')";
    follow(&hangar("tank tank400\nengine engine200 tank; stage = 0", ""), "v.toml --for 10", plan)
        .clean();
}

#[test]
fn a_spent_decoupler_that_is_docked_again_sets_no_priority() {
    let plan = "local cut = ship:part('cut') is(cut.priority, 20)
        ship:stage() cut:dock(ship.root) is(cut.priority, -10)
        world:save('s.sfs') is(world:load('s.sfs'):part('cut').priority, -10)";
    passes(&hangar("can can\ncut decoupler can; stage = 2", ""), plan);
}
