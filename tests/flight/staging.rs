//! Stages, decouplers, clamps and the automatic pilot.

use serde_json::Value;

use crate::kit::*;
use crate::support::{Folder, assert_near, module};

/// The seconds in which `engine200` burns a tonne.
const TONNE: f64 = 320.0 * 9.80665 / 215.0;

/// A core of 2 t of propellant, and a booster of 0.5 t that stage 0 drops.
const BOOSTED: &str = "
    tank tank400
    engine engine200 tank; stage = 1
    mount sideDecoupler tank; stage = 0
    side tank100 mount; attach = 'surface'
    booster engine200 side; stage = 1";

fn piloted(rows: &str, seconds: f64) -> Value {
    hangar(rows, "").run(&format!("run v.toml --json --for {seconds}")).clean().json()
}

#[track_caller]
fn assert_drops_at(rows: &str, seconds: f64) {
    assert_eq!(pieces(&piloted(rows, seconds - 1e-4)).len(), 1, "too early");
    assert_eq!(pieces(&piloted(rows, seconds + 1e-4)).len(), 2, "too late");
}

#[test]
fn stages_fire_from_the_highest_number_and_empty_ones_are_passed_over() {
    let rows = "root core\na decoupler root; stage = 0\nb decoupler a; stage = 7\nc decoupler b; stage = 3";
    let plan = "for _ = 1, 3 do print(ship.next_stage, #ship.parts) ship:stage() end";
    let output = fly(&hangar(rows, ""), plan).clean();
    assert_eq!(output.printed(), ["7 4", "0 2", "nil 1"]);
    assert_eq!(pieces(&output.json()), ["root", "b c", "a"]);
}

#[test]
fn a_decoupler_cuts_the_joint_at_its_node_and_a_separator_all() {
    let cutters: [(_, &[&str]); 4] = [
        ("decoupler top; stage = 0", &["top", "cut low"]),
        ("separator top; stage = 0", &["top", "cut", "low"]),
        ("sideDecoupler top; stage = 0", &["top", "cut low"]),
        (
            "decoupler top; stage = 0, modules.ModuleDecouple.explosiveNodeID = 'bottom'",
            &["top cut", "low"],
        ),
    ];
    for (cutter, expected) in cutters {
        let report = flown(&format!("top can\ncut {cutter}\nlow can cut"), "", "ship:stage()");
        assert_eq!(pieces(&report), expected, "{cutter}");
    }
}

#[test]
fn the_roots_side_stays_the_active_vessel() {
    let rows =
        "low can\ncut decoupler low; attach = 'top', stage = 0\nhigh can cut; attach = 'top'";
    assert_eq!(pieces(&flown(rows, "", "ship:stage()")), ["low cut", "high"]);
}

#[test]
fn a_decoupler_without_a_stage_answers_its_event() {
    let plan = "ship:stage() assert(#ship.parts == 2) ship:part('cut'):module('ModuleDecouple'):Decouple()";
    let report = flown("top can\ncut decoupler top", "", plan);
    assert_eq!(pieces(&report), ["top", "cut"]);
    assert_eq!(module(&report, "cut", "ModuleDecouple")["fields"]["isDecoupled"], true);
}

#[test]
fn what_a_stage_drops_lives_on_with_its_throttle() {
    let report =
        flown(BOOSTED, "", "ship.throttle = 1 ship:stage() ship:stage() ship.throttle = 0");
    assert_eq!(fuel(&report, ["tank", "side"]), [180.0, 0.0]);
    assert_eq!(report["vessels"][1]["name"], "v Debris");
}

#[test]
fn clamps_cost_but_weigh_nothing_and_stay_behind() {
    let rows = "root core\nclamp launchClamp root; symmetry = 2, stage = 0";
    let held = &piloted(rows, 0.0)["vessels"][0];
    assert_eq!([&held["mass"], &held["cost"]], [1.0, 360.0]);
    assert_eq!(pieces(&piloted(rows, 1.0)), ["root", "clamp", "clamp#2"]);
}

#[test]
fn the_pilot_drops_a_booster_at_the_instant_that_it_burns_out() {
    assert_drops_at(BOOSTED, 0.5 * TONNE);
}

#[test]
fn the_pilot_keeps_a_tank_for_as_long_as_a_burning_engine_can_draw_on_it() {
    let rows =
        BOOSTED.replace("booster engine200 side; stage = 1", "duct fuelDuct side; target = 'tank'");
    assert_drops_at(&rows, 0.5 * TONNE);
    assert_eq!(fuel(&piloted(&rows, 0.5 * TONNE), ["tank"]), [180.0]);
}

#[test]
fn motors_that_light_as_they_are_dropped_do_not_hold_a_stage_back() {
    assert_drops_at(&format!("{BOOSTED}\nkick separationMotor side; stage = 0"), 0.5 * TONNE);
}

#[test]
fn a_stage_that_drops_nothing_waits_until_no_engine_burns() {
    let rows = "tank tank100\nfirst engine200 tank; stage = 1\nsolid booster400 first; stage = 0";
    let unburnt = |seconds| amount(&piloted(rows, seconds), "solid", "SolidFuel") == 400.0;
    assert!(unburnt(0.5 * TONNE - 1e-4) && !unburnt(0.5 * TONNE + 1e-4));
}

#[test]
fn with_no_pilot_or_no_time_nothing_is_staged() {
    for (option, time) in [("--pilot none", 10.0), ("--for 0", 0.0)] {
        let report = hangar(BOOSTED, "").run(&format!("run v.toml --json {option}")).clean().json();
        assert_eq!(fuel(&report, ["tank", "side"]), [180.0, 45.0]);
        assert_eq!(report["time"], time);
    }
}

#[test]
fn ticks_and_warp_do_not_change_a_staged_flight() {
    let ticker = rig_file(&["A"]) + &module_file("test", "A", "", "function M:update() end");
    let spent = |rows: &str, warp: u32| {
        let output = hangar(rows, &ticker).run(&format!("run v.toml --json --warp {warp}"));
        output.clean().json()["vessels"][0]["delta_v_spent"].clone()
    };
    let exhaust = 320.0 * 9.80665;
    let expected = exhaust * ((5.8375_f64 / 4.8375).ln() + (3.25_f64 / 1.75).ln());
    let ticking = format!("{BOOSTED}\nticker rig tank; attach = 'surface'");
    for (rows, warp) in [(BOOSTED, 1), (&ticking, 1), (&ticking, 1000)] {
        assert_near(&spent(rows, warp), expected, 1e-9);
    }
}

#[test]
fn the_bundled_rocket_flies_to_burn_out_and_tells_the_story() {
    let folder = Folder::new("");
    let report = folder.run("run --json").clean().json();
    for vessel in report["vessels"].as_array().unwrap() {
        assert!(vessel["resources"]["LiquidFuel"]["amount"].as_f64().unwrap_or(0.0) < 1e-6);
    }
    let summary = folder.run("run").clean().stdout;
    let mut rest = summary.as_str();
    for next in
        ["Stage 3", "flame out", "Stage 2", "Stage 1", "Stage 0", "flames out", "LiquidFuel"]
    {
        rest = rest.split_once(next).unwrap_or_else(|| panic!("no `{next}` in {summary}")).1;
    }
}

#[test]
fn an_engine_that_the_pilot_can_never_light_gets_a_warning() {
    let output = hangar("tank tank400\nengine engine200 tank", "").run("run v.toml");
    output.exits(0).says(&["warning", "`engine`", "stage = 0"]);
}

#[test]
fn a_decoupler_for_a_node_that_its_part_lacks_is_reported() {
    let rows =
        "top can\ncut decoupler top; stage = 0, modules.ModuleDecouple.explosiveNodeID = 'tpo'";
    hangar(rows, "").run("run v.toml").says(&["`tpo`", "did you mean `top`?"]);
}
