//! The showcase mods in Lua.

use crate::kit::*;
use crate::plan::*;

#[track_caller]
fn shown(rows: &str, words: &str, plan: &str) {
    follow(&with_showcase(hangar(rows, "")), &format!("v.toml {words}"), plan).clean();
}

#[test]
fn a_locked_tank_boils_off_and_feeds_no_engine() {
    let rows = "tank cryoTank; resources.LiquidFuel.locked = true, modules.Boiloff.cooling = false
        engine nuclearEngine tank; stage = 0";
    for away in ["", "ship:unload()"] {
        let plan = format!(
            "ship.throttle = 1 ship:stage() {away} wait(360000) ship:load()
            local tank = ship.root:tank('LiquidFuel')
            is(('%.3f'):format(tank.amount), '951.229') assert(tank.locked) is(ship.delta_v_spent, 0)"
        );
        shown(rows, "--warp 100000", &plan);
    }
}

#[test]
fn cooling_holds_for_as_long_as_the_charge_does() {
    let plan = "wait(1000) is(ship:amount('LiquidFuel'), 1000)
        wait(3600) is(ship:amount('LiquidFuel'), 1000 * (1 - 0.05 / 360000) ^ 3600)";
    shown("tank cryoTank\ncell battery100 tank", "--warp 7000", plan);
}

#[test]
fn a_capacitor_loses_nothing_when_the_battery_is_full() {
    let plan = "local capacitor = ship:part('c'):module('DischargeCapacitor')
        capacitor:press('Discharge') wait(10)
        is(ship:amount('StoredCharge'), 300) is(ship:amount('ElectricCharge'), 500) assert(capacitor.discharging)
        ship.root:tank('ElectricCharge').amount = 0 wait(10)
        is(ship:amount('ElectricCharge'), 300) is(capacitor.discharging, false)
        capacitor:tweak('recharging', true) wait(10) is(ship:amount('StoredCharge'), 40)";
    shown(
        "b battery1000; resources.ElectricCharge = { capacity = 500, amount = 0 }\nc capacitor800 b",
        "",
        plan,
    );
}

#[test]
fn a_switched_tank_has_only_its_new_contents_after_a_save() {
    let plan = "ship = edit('v.toml')
        ship:part('tank'):module('FuelSwitch'):tweak('selected', 'Ore')
        ship:part('tank'):tank('Ore').amount = 12
        local mass, cost = ship.mass, ship.cost
        local function check(vessel)
          is(names(vessel:part('tank#2').tanks, 'resource'), 'Ore') is(vessel:amount('Ore'), 24)
          is(vessel.mass, mass) is(vessel.cost, cost)
        end
        is(mass, 1 + 2 * (0.25 + 0.15 + 12 * world:density_of('Ore')))
        is(cost, 2 * (400 + 12 * world:cost_of('Ore')))
        ship:save('s.craft') ship:save('s.toml') check(ship:launch()) world:save('s.sfs')
        check(launch('s.craft')) check(launch('s.toml')) check(world:load('s.sfs'))";
    shown("root core\ntank switchTank root; symmetry = 2, attach = 'surface'", "", plan);
}

#[test]
fn the_crew_hold_out_for_their_grace_and_air_saves_them() {
    let plan = "local function status() return ship.root:module('LifeSupport').status end
        wait(999) is(status(), 'Fine') wait(500) is(status(), 'Suffocating')
        ship.root:tank('Oxygen').amount = 0.004 wait(0.5) is(status(), 'Fine')
        wait(300.5) world:save('s.sfs') ship = world:load('s.sfs')
        wait(299) is(ship.crew, 2) wait(2) is(ship.crew, 0) is(status(), 'Empty')";
    shown("home habitat; resources.Oxygen = 4", "", plan);
}
