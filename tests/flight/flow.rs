//! What the game's flow modes say of stages, decouplers and config keys, one statement to a test.
//! The statements that need none of those are tested in `host/flow`.

use serde_json::Value;

use crate::kit::*;
use crate::support::{assert_near, part};

/// Three tanks in a stack, of which stage 1 drops the lowest and stage 0 the next.
const THREE_STAGES: &str = "
    top can
    upper decoupler top; stage = 0
    middle can upper
    lower decoupler middle; stage = 1
    low can lower";

/// A side tank that a decoupler seals off, and a duct from it to the core.
const DUCTED: &str = "
    core can
    mount sideDecoupler core; stage = 0
    side can mount; attach = 'surface'
    duct fuelDuct side; target = 'core'";

fn priorities<const N: usize>(report: &Value, ids: [&str; N]) -> [i64; N] {
    ids.map(|id| part(report, id)["priority"].as_i64().unwrap())
}

fn request(id: &str, amount: f64, mode: &str) -> String {
    format!("ship:part('{id}'):request('LiquidFuel', {amount}, '{mode}')\n")
}

#[test]
fn all_parts_of_a_stage_have_the_same_priority() {
    let rows = format!("{THREE_STAGES}\nside can middle; attach = 'surface'\nlowest can low");
    let report = flown(&rows, "", "");
    assert_eq!(priorities(&report, ["middle", "side", "low", "lowest"]), [0, 0, 10, 10]);
}

#[test]
fn the_first_stages_get_the_highest_priorities() {
    let report = flown(THREE_STAGES, "", &request("top", 130.0, "STAGE_PRIORITY_FLOW"));
    assert_eq!(priorities(&report, ["top", "middle", "low"]), [-10, 0, 10]);
    assert_eq!(fuel(&report, ["top", "middle", "low"]), [100.0, 70.0, 0.0]);
}

#[test]
fn a_decoupler_that_is_not_staged_is_ignored() {
    let unstaged = ["", "; stage = 1, modules.ModuleDecouple.stagingEnabled = false"];
    for keys in unstaged {
        let rows = THREE_STAGES.replace("; stage = 1", keys);
        let report = flown(&rows, "", &request("top", 60.0, "STAGE_PRIORITY_FLOW"));
        assert_eq!(fuel(&report, ["top", "middle", "low"]), [100.0, 70.0, 70.0], "{keys}");
    }
}

#[test]
fn a_decouplers_crossfeed_setting_has_no_bearing_on_priorities() {
    let open = "modules.ModuleToggleCrossfeed.crossfeedStatus = true, stage";
    let report = flown(&THREE_STAGES.replace("stage", open), "", "");
    assert_eq!(part(&report, "lower")["crossfeed"], true);
    assert_eq!(priorities(&report, ["top", "middle", "low"]), [-10, 0, 10]);
}

#[test]
fn priorities_follow_the_order_of_the_staging_list_as_it_changes() {
    let restage = "ship:part('upper').stage = 4\n";
    let pull = request("top", 30.0, "STAGE_PRIORITY_FLOW");
    let report = flown(THREE_STAGES, "", &format!("{pull}{restage}{pull}{pull}"));
    assert_eq!(priorities(&report, ["top", "middle", "low"]), [-10, 40, 10]);
    assert_eq!(fuel(&report, ["top", "middle", "low"]), [100.0, 40.0, 70.0]);
}

#[test]
fn a_decoupler_counts_for_itself_only_if_it_leaves_with_the_dropped_side() {
    let rows = "
        top can
        leaves decoupler top; stage = 0
        middle can leaves
        stays decoupler middle; stage = 1, modules.ModuleDecouple.explosiveNodeID = 'bottom'
        low can stays";
    assert_eq!(priorities(&flown(rows, "", ""), ["leaves", "stays", "low"]), [0, 0, 10]);
}

#[test]
fn the_players_offset_applies_to_every_resource_of_a_part() {
    let rows = "first tank100; priority = 1\nsecond tank100 first";
    let plan = "for _, name in ipairs { 'LiquidFuel', 'Oxidizer' } do
        ship:part('second'):request(name, 40)
    end";
    let report = flown(rows, "", plan);
    assert_eq!(fuel(&report, ["first", "second"]), [5.0, 45.0]);
    assert_eq!(amount(&report, "first", "Oxidizer"), 15.0);
}

#[test]
fn the_players_offset_can_outrank_a_stage() {
    let plan = "ship:part('top').priority_offset = 21\n".to_owned();
    let report = flown(THREE_STAGES, "", &(plan + &request("low", 30.0, "STAGE_PRIORITY_FLOW")));
    assert_eq!(fuel(&report, ["top", "middle", "low"]), [70.0, 100.0, 100.0]);
}

#[test]
fn each_of_the_eight_names_has_its_reach_and_order() {
    let rows = format!("{THREE_STAGES}\nside can top; attach = 'surface'");
    let modes: [(&[&str], _); 4] = [
        (&["NO_FLOW"], [60.0, 100.0, 100.0, 100.0]),
        (&["ALL_VESSEL", "ALL_VESSEL_BALANCE"], [90.0; 4]),
        (&["STAGE_PRIORITY_FLOW", "STAGE_PRIORITY_FLOW_BALANCE"], [100.0, 100.0, 100.0, 60.0]),
        (
            &["STACK_PRIORITY_SEARCH", "STAGE_STACK_FLOW", "STAGE_STACK_FLOW_BALANCE"],
            [80.0, 80.0, 100.0, 100.0],
        ),
    ];
    for (names, left) in modes {
        for name in names {
            let report = flown(&rows, "", &request("top", 40.0, name));
            assert_eq!(fuel(&report, ["top", "side", "middle", "low"]), left, "{name}");
        }
    }
}

#[test]
fn an_even_split_is_equal_units_and_not_equal_fractions() {
    let rows = "
        a can; resources.LiquidFuel = { amount = 10, capacity = 10 }
        b can a
        c can b; resources.LiquidFuel = { amount = 300, capacity = 300 }";
    let report = flown(rows, "", &request("a", 70.0, "ALL_VESSEL"));
    assert_eq!(fuel(&report, ["a", "b", "c"]), [0.0, 70.0, 270.0]);
}

#[test]
fn a_tank_serves_only_the_directions_that_it_is_marked_for() {
    let tank = |name| {
        let marks = format!("{{ amount = 50, direction = '{name}' }}");
        format!("{name} can root; attach = 'surface', resources.LiquidFuel = {marks}\n")
    };
    let names = ["Both", "In", "Out", "None"];
    let rows = format!("root core\n{}", names.map(tank).concat());
    let plan = request("root", 20.0, "ALL_VESSEL") + &request("root", -6.0, "ALL_VESSEL");
    assert_eq!(fuel(&flown(&rows, "", &plan), names), [43.0, 53.0, 40.0, 50.0]);
}

#[test]
fn decouplers_and_structural_parts_disable_crossfeed() {
    for name in ["decoupler", "separator", "girder"] {
        let rows = format!("near can\nblock {name} near\nfar can block");
        let report = flown(&rows, "", &request("near", 150.0, "STACK_PRIORITY_SEARCH"));
        assert_eq!(fuel(&report, ["near", "far"]), [0.0, 100.0], "{name}");
    }
}

#[test]
fn a_decoupler_that_is_opened_lets_fuel_through_at_once() {
    let toggle = "ship:part('upper'):module('ModuleToggleCrossfeed'):ToggleEvent()\n";
    let pull = request("top", 10.0, "STACK_PRIORITY_SEARCH");
    let report = flown(THREE_STAGES, "", &format!("{toggle}{pull}{toggle}{pull}{pull}"));
    assert_eq!(fuel(&report, ["top", "middle", "low"]), [80.0, 90.0, 100.0]);
}

#[test]
fn a_stack_node_can_disable_crossfeed_both_ways() {
    let nodes = "node_stack_top = 0,0,0; node_stack_bottom01 = 0,0,0";
    let plate = part_file("plate", &format!("{nodes}; NoCrossFeedNodeKey = bottom"));
    let rows = "above can\nplate plate above\nbelow can plate";
    let plan =
        request("plate", 30.0, "STAGE_STACK_FLOW") + &request("below", 8.0, "STAGE_STACK_FLOW");
    assert_eq!(fuel(&flown(rows, &plate, &plan), ["above", "below"]), [70.0, 92.0]);
}

#[test]
fn a_surface_node_can_disable_crossfeed() {
    let pylon = part_file("pylon", "node_attach = 0,0,0; NoCrossFeedNodeKey = srf");
    let rows = "core can\npylon pylon core\npod can pylon; attach = 'surface'";
    let report = flown(rows, &pylon, &request("pylon", 30.0, "STAGE_STACK_FLOW"));
    assert_eq!(fuel(&report, ["core", "pod"]), [100.0, 70.0]);
}

#[test]
fn the_default_mode_is_set_in_the_resources_definition() {
    for (key, moved) in [("flowMode = ALL_VESSEL", "5.0"), ("", "0.0")] {
        let water =
            format!("--- mods/kit/water.cfg\nRESOURCE_DEFINITION {{\nname = Water\n{key}\n}}");
        let folder = hangar("tap core\ntank core tap; resources.Water.capacity = 9", &water);
        let output = fly(&folder, "print(ship:part('tap'):request('Water', 5))").clean();
        assert_eq!(output.printed(), [moved]);
    }
}

#[test]
fn a_propellant_node_may_name_another_mode() {
    let rows = "far can\nblock girder far\nnear can block\nmotor motor near; stage = 0";
    let modes = [
        ("", [100.0, 90.0]),
        ("resourceFlowMode = ALL_VESSEL", [95.0, 95.0]),
        ("resourceFlowMode = NO_FLOW", [100.0, 100.0]),
    ];
    for (key, left) in modes {
        // One unit a second.
        let motor = format!(
            "MODULE {{; name = ModuleEngines; maxThrust = 4.903325; atmosphereCurve {{ key = 0 100 }}
            PROPELLANT {{; name = LiquidFuel; {key}; }}; }}"
        );
        let folder = hangar(rows, &part_file("motor", &motor));
        let report = folder.run("run v.toml --for 10 --json").clean().json();
        assert_eq!(fuel(&report, ["far", "near"]), left, "{key}");
    }
}

#[test]
fn a_duct_across_a_decoupler_lets_one_stage_draw_from_the_other() {
    let report = flown(DUCTED, "", &request("core", 130.0, "STACK_PRIORITY_SEARCH"));
    assert_eq!(fuel(&report, ["core", "side"]), [70.0, 0.0]);
}

#[test]
fn the_other_stage_cannot_draw_back_through_a_duct() {
    let report = flown(DUCTED, "", &request("side", 130.0, "STACK_PRIORITY_SEARCH"));
    assert_eq!(fuel(&report, ["core", "side"]), [100.0, 0.0]);
}

#[test]
fn a_duct_drains_its_source_first_only_if_the_priorities_say_so() {
    let rows = DUCTED.replace("core can", "core can; priority = 10");
    let report = flown(&rows, "", &request("core", 40.0, "STACK_PRIORITY_SEARCH"));
    assert_eq!(fuel(&report, ["core", "side"]), [80.0, 80.0]);
}

#[test]
fn a_duct_ends_when_its_ends_separate() {
    let plan = "ship:stage()\n".to_owned() + &request("core", 130.0, "STACK_PRIORITY_SEARCH");
    assert_eq!(fuel(&flown(DUCTED, "", &plan), ["core", "side"]), [0.0, 100.0]);
}

#[test]
fn ducts_may_form_a_cycle() {
    let rows = format!("{DUCTED}\nback fuelDuct core; target = 'side'");
    let report = flown(&rows, "", &request("side", 130.0, "STACK_PRIORITY_SEARCH"));
    assert_eq!(fuel(&report, ["core", "side"]), [70.0, 0.0]);
}

#[test]
fn a_modules_link_around_a_block_counts_from_the_next_request_until_it_is_removed() {
    let bypass = "function M:fixed_update()
        local function sip() return self.part:request('LiquidFuel', 1) end
        local before, link = sip(), self.vessel:part('far'):link(self.part)
        local during = sip()
        link:remove()
        print(before, during, sip(), link.exists)
    end";
    let files = rig_file(&["Bypass"]) + &module_file("test", "Bypass", "", bypass);
    let folder = hangar("far can\nblock girder far\nnear rig block", &files);
    let output = folder.run("run v.toml --for 0.02 --json").clean();
    assert_eq!(output.printed(), ["0.0 1.0 0.0 false"]);
    assert_near(amount(&output.json(), "far", "LiquidFuel"), 99.0, 0.0);
}
