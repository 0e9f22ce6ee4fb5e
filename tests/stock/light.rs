//! ModuleLight. The first three are the user stories of its specification.

use crate::rig::{check, fly, hangar};

const LANDER: &str = "pod probeCore
    lamp searchlight pod surface
    beacon beacon pod surface";

#[test]
fn a_pilot_lights_the_ground_when_landing_in_the_dark() {
    let script = r#"
        local lamp = mod("lamp", "ModuleLight")
        assert(lamp.brightness == 0 and used("ElectricCharge", 5) == 0)
        lamp:tweak("pitchAngle", -30)
        ship:set_group("Light", true)
        near(used("ElectricCharge", 10), 10 * (0.05 + 0.01))
        assert(lamp.brightness == 1 and lamp.pitchAngle == -30)
        near(lamp.powerUsage, 0.05)
        wait(900)
        assert(lamp.isOn and lamp.brightness == 0 and lamp.powerUsage == 0, "dark without power")
        ship:part("pod"):tank("ElectricCharge").amount = 5
        assert(lamp.brightness == 1)"#;
    fly(&hangar("", LANDER), "--sunlight 0", script);
}

#[test]
fn both_vessels_are_lit_while_docking_in_shadow() {
    let folder = hangar(
        "",
        &format!("port dockingPort\n{}", LANDER.replacen("probeCore", "probeCore port", 1)),
    );
    let script = r#"
        local other = launch("ship.toml")
        local ours, theirs = mod("lamp", "ModuleLight"), other:part("lamp"):module("ModuleLight")
        ours:tweak("rotationAngle", 180)
        ours:press("LightsOn")
        theirs:press("LightsOn")
        other:part("pod"):tank("ElectricCharge").amount = 0.25
        wait(4)
        assert(ours.brightness == 1 and theirs.brightness == 1)
        wait(2)
        assert(ours.brightness == 1 and theirs.brightness == 0)
        assert(mod("port", "ModuleDockingNode"):Dock(other:part("port")))
        assert(theirs.brightness == 1, "it lives on our battery now")"#;
    fly(&folder, "--sunlight 0", script);
}

#[test]
fn a_player_makes_patterns_of_colour_and_blinking() {
    let lines = "pod probeCore
        port beacon pod surface; modules.ModuleLight = { lightG = 0, lightB = 0, isBlinking = true, blinkRate = 0.5 }
        star beacon pod surface; modules.ModuleLight = { lightR = 0, lightB = 0, isBlinking = true, blinkRate = 1 }";
    check(
        lines,
        r#"
        local lights = { mod("port", "ModuleLight"), mod("star", "ModuleLight") }
        ship:set_group("Light", true)
        wait(0.25)
        local seen = { "", "" }
        for _ = 1, 8 do
          for i, light in ipairs(lights) do seen[i] = seen[i] .. (light.brightness == 1 and "*" or ".") end
          wait(0.5)
        end
        assert(seen[1] == "*.*.*.*." and seen[2] == "**..**..", seen[1] .. seen[2])
        assert(lights[1].lightR == 1 and lights[1].lightG == 0 and lights[2].lightG == 1)"#,
    );
}

#[test]
fn the_designers_limits_bind_the_player() {
    let lines = "pod probeCore
        lamp searchlight pod surface; modules.ModuleLight = { pitchAngle = 80, isBlinking = true }
        beacon beacon pod surface; modules.ModuleLight = { pitchAngle = 10, blinkRate = 9 }";
    check(
        lines,
        r#"
        local lamp, beacon = mod("lamp", "ModuleLight"), mod("beacon", "ModuleLight")
        assert(lamp.pitchAngle == 60 and not lamp.isBlinking)
        assert(beacon.pitchAngle == 0 and beacon.blinkRate == 3)
        assert(not pcall(lamp.tweak, lamp, "pitchAngle", -31))
        assert(not pcall(beacon.tweak, beacon, "rotationAngle", 0), "it cannot rotate")
        assert(not pcall(lamp.tweak, lamp, "pitchMax", 90), "that is the designer's")"#,
    );
}

#[test]
fn it_fades_in_and_out_from_where_it_is() {
    check(
        LANDER,
        r#"
        local lamp = mod("lamp", "ModuleLight")
        lamp.isOn = true
        wait(0.5)
        near(lamp.brightness, 1 - math.exp(-1))
        lamp:LightOffAction()
        wait(0.25)
        near(lamp.brightness, (1 - math.exp(-1)) * math.exp(-1))
        wait(5)
        assert(lamp.brightness == 0)"#,
    );
}
