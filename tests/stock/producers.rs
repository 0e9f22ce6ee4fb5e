use crate::rig::{check, fly, hangar};

const FLAT: &str = "pod battery1000; resources.ElectricCharge = { amount = 0 }";

#[test]
fn a_panel_works_only_while_it_is_fully_out_and_follows_the_sun() {
    check(
        &format!("{FLAT}\n wing solarWing pod surface\n tile solarTile pod surface"),
        r#"
        local wing = mod("wing", "ModuleDeployableSolarPanel")
        near(used("ElectricCharge", 10), -4)
        wing:ExtendPanelsAction()
        assert(wing.deployState == "EXTENDING" and wing.flowRate == 0)
        near(used("ElectricCharge", 10), -4 - 60)
        world.sunlight = 0.25
        near(wing.flowRate, 2.5)
        wing:Retract()
        mod("tile", "ModuleDeployableSolarPanel"):Retract()
        near(used("ElectricCharge", 10), -1)
        assert(wing.deployState == "RETRACTED")"#,
    );
}

#[test]
fn a_fuel_cell_stops_short_of_full_and_leaves_the_rest_to_the_sun() {
    let lines = "tank tank400
        cell fuelCell tank surface; resources.ElectricCharge = { amount = 0 }; modules.ModuleResourceConverter = { IsActivated = true }
        tile solarTile tank surface
        lamp searchlight tank surface; modules.ModuleLight = { isOn = true }";
    let script = r#"
        wait(100)
        near(ship:amount("ElectricCharge"), 38)
        near(used("LiquidFuel", 1000), 1000 * 0.0018 * 0.05 / 2)
        world.sunlight = 1
        assert(used("LiquidFuel", 1000) == 0 and ship:amount("ElectricCharge") == 40)"#;
    fly(&hangar("", lines), "--sunlight 0", script);
}

#[test]
fn a_drill_feeds_a_refinery_only_on_the_ground() {
    let lines = "pod battery1000
        ore oreTank300 pod
        tank tank400 ore; resources.LiquidFuel = { amount = 0 }; resources.Oxidizer = { amount = 0 }
        refinery refinery tank
        drill drill ore surface";
    check(
        lines,
        r#"
        local drill, refinery = mod("drill", "ModuleResourceHarvester"), mod("refinery", "ModuleResourceConverter")
        drill:StartResourceConverter()
        refinery:ToggleResourceConverterAction()
        assert(drill.status == "Needs the ground" and refinery.status == "Short of Ore")
        ship.situation = "LANDED"
        near(used("LiquidFuel", 10), -0.9)
        near(ship:amount("ElectricCharge"), 1000 - 50 - 75)
        drill.abundance = 0.1
        assert(refinery.status == "Running")
        drill.abundance = 0.01
        assert(drill.status == "Too little Ore" and drill.load == 0)"#,
    );
}

#[test]
fn a_converter_needs_what_it_requires_and_a_generator_its_input() {
    let parts = "PART { name = plant; RESOURCE { name = Ore; amount = 4; maxAmount = 4; }
        MODULE { name = ModuleGenerator; INPUT_RESOURCE { name = Ore; rate = 1; } OUTPUT_RESOURCE { name = ElectricCharge; rate = 10; } }
        MODULE { name = ModuleResourceConverter; AlwaysActive = true; REQUIRED_RESOURCE { ResourceName = Ore; Ratio = 1; }
                 OUTPUT_RESOURCE { ResourceName = ElectricCharge; Ratio = 1; } } }";
    let script = r#"
        near(used("ElectricCharge", 10), -10)
        near(ship:amount("Ore"), 4)
        mod("plant", "ModuleGenerator"):Activate()
        near(used("ElectricCharge", 10), -44)"#;
    fly(&hangar(parts, &format!("{FLAT}\n plant plant pod")), "", script);
}

#[test]
fn a_generators_negative_output_is_a_draw() {
    let parts = "PART { name = cabin; MODULE { name = ModuleGenerator; isAlwaysActive = true;
        OUTPUT_RESOURCE { name = ElectricCharge; rate = -0.2; } } }";
    fly(
        &hangar(parts, "pod battery100\n cabin cabin pod"),
        "",
        "near(used('ElectricCharge', 10), 2)",
    );
}

#[test]
fn a_drain_vents_its_parent_or_the_whole_vessel() {
    check(
        "pod capsule\n a tank400 pod\n b tank400 a\n valve drainValve a surface",
        r#"
        local valve = mod("valve", "ModuleResourceDrain")
        valve.drainOnly = "Oxidizer"
        valve:StartResourceDrainAction()
        near(used("Oxidizer", 10), 110)
        near(used("Oxidizer", 100), 110)
        assert(ship:amount("LiquidFuel") == 360)
        valve.drainOnly, valve.flowMode = "", true
        wait(21)
        assert(ship:amount("LiquidFuel") + ship:amount("MonoPropellant") == 0 and ship:amount("ElectricCharge") == 100)"#,
    );
}

#[test]
fn ports_dock_close_their_crossfeed_through_a_save_and_undock() {
    let folder = hangar("", "port dockingPort\n tank tank400 port");
    let script = r#"
        local other = launch("ship.toml")
        world.active_vessel = ship
        local port = mod("port", "ModuleDockingNode")
        assert(not port:Dock(other:part("tank")) and port:Dock(other:part("port")))
        assert(port.state == "Docked (dockee)" and ship:part("tank"):reachable("LiquidFuel") == 360)
        port:ToggleXFeedAction()
        world:save("docked.sfs")
        local loaded = world:load("docked.sfs")
        assert(#loaded.parts == 4 and loaded:part("tank"):reachable("LiquidFuel") == 180)
        port = loaded:part("port"):module("ModuleDockingNode")
        port:UndockAction()
        assert(#loaded.parts == 2 and port.state == "Ready" and #world.vessels == 2)"#;
    fly(&folder, "", script);
}

#[test]
fn a_port_lets_go_of_what_was_attached_to_its_face() {
    let lines = "tank tank400\n port dockingPort tank; stage = 0; modules.ModuleDockingNode = { stagingEnabled = true }";
    check(lines, "assert(ship:part('port').priority == 0) ship:stage() assert(#ship.parts == 1)");
    check(
        "tank tank400\n port dockingPort tank",
        "mod('port', 'ModuleDockingNode'):Decouple() assert(#ship.parts == 1)",
    );
}
