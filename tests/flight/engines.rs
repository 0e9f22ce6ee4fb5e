//! The stock engine's figures.

use serde_json::Value;

use crate::kit::*;
use crate::support::{assert_near, module};

const G0: f64 = 9.80665;
const ROCKET: &str = "tank tank400\nengine engine200 tank; stage = 0";
const LIGHT: &str =
    "ship.throttle = 1 ship:stage() local engine = ship:part('engine'):module('ModuleEngines')\n";

fn run(rows: &str, options: &str) -> Value {
    hangar(rows, "").run(&format!("run v.toml --json {options}")).clean().json()
}

/// What a plan prints that has lit an engine of 100 kN and 100 s, with more keys.
fn with_keys(keys: &str, plan: &str) -> Vec<String> {
    let config = format!(
        "MODULE {{; name = ModuleEngines; maxThrust = 100; atmosphereCurve {{ key = 0 100 }}
        PROPELLANT {{ name = LiquidFuel }}; {keys}; }}"
    );
    let rows = "can can; resources.Ore.capacity = 100\nengine motor can; stage = 0";
    let output = fly(&hangar(rows, &part_file("motor", &config)), &format!("{LIGHT}{plan}"));
    output.clean().printed().into_iter().map(String::from).collect()
}

#[test]
fn propellants_are_drawn_in_their_ratio_by_units() {
    let report = run(ROCKET, "--for 1");
    assert_near(amount(&report, "tank", "LiquidFuel"), 180.0 - 6.16610, 1e-7);
    assert_near(amount(&report, "tank", "Oxidizer"), 220.0 - 7.53634, 1e-7);
}

#[test]
fn a_massless_propellant_is_drawn_in_its_ratio_too() {
    let rows = "gas xenonTank700\ncell battery1000 gas\nion ionDrive cell; stage = 0";
    let report = run(rows, "--for 1");
    assert_near(amount(&report, "gas", "XenonGas"), 700.0 - 0.48558, 1e-8);
    assert_near(amount(&report, "cell", "ElectricCharge"), 1000.0 - 8.7404, 1e-7);
}

#[test]
fn a_whole_burn_follows_the_rocket_equation_at_any_warp() {
    for warp in ["1", "777"] {
        let report = run(ROCKET, &format!("--warp {warp}"));
        assert_near(&report["time"], 2.0 * 320.0 * G0 / 215.0, 1e-9);
        let expected = 320.0 * G0 * (3.75_f64 / 1.75).ln();
        assert_near(&report["vessels"][0]["delta_v_spent"], expected, 1e-9);
        assert_eq!(module(&report, "engine", "ModuleEngines")["fields"]["flameout"], true);
    }
}

#[test]
fn pressure_lowers_the_thrust_and_not_the_flow() {
    let report = run(ROCKET, "--for 1 --pressure 1");
    assert_near(&report["vessels"][0]["thrust"], 215.0 * 250.0 / 320.0, 1e-12);
    assert_near(amount(&report, "tank", "LiquidFuel"), 180.0 - 6.16610, 1e-7);
}

#[test]
fn flow_runs_from_the_least_to_the_most_with_throttle_and_limiter() {
    let plan = "print(ship.thrust) engine.thrustPercentage = 50 print(ship.thrust)
        ship.throttle = 0.5 print(ship.thrust)";
    assert_eq!(with_keys("minThrust = 25", plan), ["100.0", "62.5", "43.75"]);
    assert_eq!(with_keys("throttleLocked = True", plan), ["100.0", "50.0", "50.0"]);
}

#[test]
fn a_propellant_that_is_ignored_for_isp_is_drawn_on_top() {
    let plan = "wait(1) print(('%.4f %.4f'):format(100 - ship:amount('LiquidFuel'), 100 - ship:amount('Ore')))";
    let ore = "PROPELLANT {; name = Ore; ratio = 0.5; ignoreForIsp = True; }";
    assert_eq!(with_keys(ore, plan), ["20.3943 10.1972"]);
}

#[test]
fn density_and_mach_scale_the_flow() {
    let keys = "atmChangeFlow = True; useAtmCurve = True; atmCurve {; key = 0 0; key = 1 0.5; }
        useVelCurve = True; velCurve {; key = 0 1 0 0; key = 2 3 0 0; }";
    let plan = "print(ship.thrust, engine.flameout) world.density = 1 print(ship.thrust)
        world.mach = 0.5 print(ship.thrust)";
    assert_eq!(with_keys(keys, plan), ["0.0 true", "50.0", "65.625"]);
}

#[test]
fn an_engine_below_its_threshold_draws_nothing_until_a_second_is_in_stock() {
    let plan = "ship.root:tank('LiquidFuel').amount = 0
        ship.root:process { outputs = { LiquidFuel = 1 } }
        wait(20) print(engine.flameout, ship:amount('LiquidFuel'))
        wait(0.5) print(engine.flameout, ship.thrust)";
    assert_eq!(with_keys("ignitionThreshold = 0.1", plan), ["true 20.0", "false 100.0"]);
}

#[test]
fn an_engine_can_be_shut_down_unless_its_config_forbids_it() {
    let plan = "engine:Shutdown() print(ship.thrust) engine:Activate() print(ship.thrust)";
    assert_eq!(with_keys("", plan), ["0.0", "100.0"]);
    assert_eq!(with_keys("allowShutdown = False", plan), ["100.0", "100.0"]);
}

#[test]
fn a_locked_tank_feeds_nothing() {
    let plan = "ship.root:tank('LiquidFuel').locked = true
        wait(5) print(engine.flameout, ship:amount('LiquidFuel'))";
    assert_eq!(with_keys("", plan), ["true 100.0"]);
}

#[test]
fn a_two_mode_engine_burns_one_way_at_a_time() {
    let plan = "ship.throttle = 1 ship:stage()
        local switch = ship:part('engine'):module('MultiModeEngine')
        for _ = 1, 3 do print(switch.mode, ship.thrust) switch:ModeEvent() end";
    let output = fly(&hangar(&ROCKET.replace("engine200", "dualEngine"), ""), plan).clean();
    assert_eq!(output.printed(), ["Lift 240.0", "Cruise 40.0", "Lift 240.0"]);
}

#[test]
fn a_two_mode_engine_switches_by_itself_when_it_flames_out() {
    let rows = "tank tank400; resources.Oxidizer = 110\nengine dualEngine tank; stage = 0";
    for (automatic, left) in [(true, 0.0), (false, 90.0)] {
        let report = run(&format!("{rows}, modules.MultiModeEngine.autoSwitch = {automatic}"), "");
        assert_eq!(fuel(&report, ["tank"]), [left]);
    }
}
