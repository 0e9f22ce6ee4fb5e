//! The game's `.craft` files.

use serde_json::json;

use crate::kit::*;
use crate::support::{Output, assert_near, part};

const CRAFT: &str = include_str!("drop_tank.craft");

/// Runs the craft with the first `old` in it changed to `new`.
fn run_edited(old: &str, new: &str, options: &str) -> Output {
    assert!(CRAFT.contains(old));
    let tank = part_file("side_tank", "RESOURCE {; name = Ore; amount = 5; maxAmount = 5; }");
    let folder = hangar("", &tank);
    folder.write("ship.craft", CRAFT.replacen(old, new, 1));
    folder.run(&format!("run ship.craft --json {options}"))
}

#[test]
fn a_craft_gives_its_tree_stages_priorities_and_modifiers() {
    let report = run_edited("", "", "--for 0").clean().json();
    let (vessel, side) = (&report["vessels"][0], part(&report, "side.tank_104"));
    assert_eq!(vessel["name"], "Drop Tank");
    let facts = ["name", "parent", "stage", "priority"].map(|key| &side[key]);
    assert_eq!(json!(facts), json!(["side_tank", "sideDecoupler_103", null, 3]));
    assert_eq!(part(&report, "engine200_102")["stage"], 1);
    assert_near(&part(&report, "tank400_101")["mass"], 0.25 + 0.5 + 1.0, 1e-12);
    assert!(vessel["resources"]["Ore"].is_null(), "saved tanks replace the config's");
}

#[test]
fn a_craft_flies_with_its_saved_fields_and_its_duct() {
    let report = run_edited("", "", "--for 10").clean().json();
    assert_near(&report["vessels"][0]["thrust"], 86.0, 1e-12);
    assert_near(amount(&report, "side.tank_104", "LiquidFuel"), 45.0 - 4.0 * 6.16610, 1e-5);
    let dropped = "sideDecoupler_103 side.tank_104 fuelDuct_105";
    assert_eq!(pieces(&run_edited("", "", "").json()), ["tank400_101 engine200_102", dropped]);
}

#[test]
fn a_saved_tank_may_be_locked_or_closed_to_pulls() {
    for (old, new) in [("flowState = True", "flowState = False"), ("Mode = Both", "Mode = In")] {
        assert_eq!(fuel(&run_edited(old, new, "").clean().json(), ["tank400_101"]), [90.0]);
    }
}

#[test]
fn what_no_mod_defines_any_more_gets_a_warning() {
    let output = run_edited("name = LiquidFuel", "name = Kethane", "--for 0").exits(0);
    let report = output.says(&["ship.craft:18", "kept as massless"]).json();
    assert_eq!(amount(&report, "tank400_101", "Kethane"), 90.0);
    run_edited("name = ModuleEngines", "name = Gone", "").exits(0).says(&["warning", "`Gone`"]);
}

#[test]
fn a_damaged_craft_is_refused_with_its_line() {
    let damage = [
        ("part = tank400_101", "part = tank40_101", 6, "did you mean `tank400`?"),
        ("link = engine200_102", "link = engine200_9", 12, "unknown part id"),
        ("amount = 90", "amount = NaN", 19, "a finite number"),
        ("part = engine200_102", "part = tank400_101", 35, "two parts have the id"),
        ("thrustPercentage = 40", "thrustPercentage = most", 44, "a finite number"),
        ("\t\ttgt = 101\n\t}\n}", "", 89, "cut short"),
    ];
    for (old, new, line, message) in damage {
        run_edited(old, new, "").exits(1).says(&[&format!("ship.craft:{line}"), message]);
    }
}
