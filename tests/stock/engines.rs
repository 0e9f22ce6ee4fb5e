use crate::rig::{check, fly, hangar};

/// 98.0665 kN at 200 s burns 10 LiquidFuel a second.
fn engine_with(keys: &str) -> String {
    format!(
        "PART {{ name = motor; mass = 1; RESOURCE {{ name = LiquidFuel; amount = 1000; maxAmount = 1000; }}
        MODULE {{ name = ModuleEngines; maxThrust = 98.0665; {keys};
        PROPELLANT {{ name = LiquidFuel; }} atmosphereCurve {{ key = 0 200; }} }} }}"
    )
}

#[track_caller]
fn burn(keys: &str, script: &str) {
    let start = "local engine = mod('e', 'ModuleEngines') ship.throttle = 1 ship:stage()";
    fly(&hangar(&engine_with(keys), "e motor; stage = 0"), "", &format!("{start}\n{script}"));
}

const JET: &str = "pod probeCore; resources.ElectricCharge = { amount = 0 }
    tank fuelTank400 pod
    jet jetEngine tank; stage = 0
    intake airIntake tank surface";

#[test]
fn the_flow_runs_from_minimum_to_limited_thrust() {
    burn(
        "minThrust = 19.6133",
        r#"
        engine.thrustPercentage = 50
        near(used("LiquidFuel", 1), 6)
        ship.throttle = 0
        near(used("LiquidFuel", 1), 2)
        engine.independentThrottle, engine.independentThrottlePercentage = true, 25
        near(used("LiquidFuel", 1), 3)"#,
    );
}

#[test]
fn shutdown_and_restart_follow_the_configs_rules() {
    let cycle = "engine:OnAction() local stopped = ship.thrust == 0 engine:ActivateAction()";
    burn("", &format!("{cycle} assert(stopped and ship.thrust > 0)"));
    burn("allowRestart = false", &format!("{cycle} assert(stopped and ship.thrust == 0)"));
    burn("allowShutdown = false", &format!("{cycle} assert(not stopped)"));
}

#[test]
fn a_thrust_curve_follows_the_propellant_that_is_left() {
    // The flow is 5 + amount / 200, so the amount falls as 2000 e^(-t/200) - 1000.
    burn(
        "useThrustCurve = true; thrustCurve { key = 0 0.5; key = 1 1; }",
        r#"
        near(ship:stages()[1].burn_time, 200 * math.log(2), 1e-5)
        wait(100)
        near(ship:amount("LiquidFuel"), 2000 * math.exp(-0.5) - 1000, 1e-4)"#,
    );
}

#[test]
fn it_spools_up_and_down_but_shuts_down_at_once() {
    burn(
        "useEngineResponseTime = true; engineAccelerationSpeed = 0.5; engineDecelerationSpeed = 2",
        r#"
        near(ship:stages()[1].burn_time, 100)
        wait(1.98)
        near(engine.currentThrottle, 1 - math.exp(-1))
        wait(20)
        near(ship.thrust, 98.0665)
        ship.throttle = 0
        wait(1)
        near(engine.currentThrottle, math.exp(-2))
        engine:Shutdown()
        assert(ship.thrust == 0)"#,
    );
}

#[test]
fn a_jet_lives_on_its_intake_and_turns_its_alternator() {
    let script = r#"
        local jet, intake = mod("jet", "ModuleEngines"), mod("intake", "ModuleResourceIntake")
        world.density = 0.5
        near(intake.airFlow, 0.005 * 12 * 1.225 * 0.5 / 0.005)
        ship.throttle = 1
        ship:stage()
        wait(15)
        near(ship.thrust, 50)
        near(used("ElectricCharge", 2), -3)
        world.mach = 1.5
        near(ship.thrust, 70)
        assert(intake.airFlow > 200)
        intake:ToggleAction()
        wait(2)
        assert(jet.flameout and used("ElectricCharge", 1) == 0)
        intake:ToggleAction()
        wait(15)
        near(ship.thrust, 70)"#;
    fly(&hangar("", JET), "--pressure 1", script);
    assert!(hangar("", JET).run("run ship.toml").clean().stdout.contains("flames out: no air"));
}

#[test]
fn a_starved_jet_relights_in_better_air_though_its_intake_stores_little() {
    let parts = "@PART[airIntake] { @MODULE[ModuleResourceIntake] { @area *= 0.01; }
        @RESOURCE[IntakeAir] { @amount = 0.1; @maxAmount = 0.1; } }";
    let script = r#"
        local jet = mod("jet", "ModuleEngines")
        ship.throttle = 1
        ship:stage()
        wait(30)
        assert(jet.flameout)
        world.mach = 1.5
        wait(30)
        assert(not jet.flameout and ship.thrust > 10)"#;
    fly(&hangar(parts, JET), "--pressure 1", script);
    let output = hangar("", JET).run("run ship.toml --pressure 1").clean();
    assert!(output.stdout.contains("flames out: no LiquidFuel\n"), "{}", output.stdout);
}

#[test]
fn a_two_mode_engine_switches_by_action_and_on_flame_out() {
    let lines = "tank tank400; resources.Oxidizer = { amount = 20 }\n e dualEngine tank; stage = 0";
    check(
        lines,
        r#"
        local modes = mod("e", "MultiModeEngine")
        local first = modes.mode
        modes:set_groups("OnAction", "Abort")
        ship.throttle = 1
        ship:set_group("Abort", true)
        assert(ship.thrust > 0)
        modes:ModeAction()
        assert(modes.mode ~= first and ship.thrust > 0)
        modes:ModeAction()
        wait(10)
        assert(modes.mode ~= first and ship.thrust > 0 and ship:amount("Oxidizer") == 0)"#,
    );
}

#[test]
fn a_thruster_answers_the_controls_only_while_its_group_is_on() {
    check(
        "pod capsule\n rcs rcsBlock pod surface",
        r#"
        local rcs, full = mod("rcs", "ModuleRCS"), 1 / (250 * 9.80665 * 0.004)
        ship.controls = { pitch = -0.5, x = 0.25 }
        assert(used("MonoPropellant", 1) == 0)
        ship:set_group("RCS", true)
        near(used("MonoPropellant", 1), full / 2)
        rcs.enablePitch = false
        near(rcs.finalThrust, 0.25)
        rcs.fullThrust, rcs.thrustPercentage = true, 80
        near(used("MonoPropellant", 1), 0.8 * full)
        assert(ship.thrust == 0 and #ship:stages() == 0)
        ship.controls, rcs.useThrottle, ship.throttle = { x = 0 }, true, 0.5
        near(ship.thrust, 0.4)"#,
    );
}

#[test]
fn a_staged_fairing_sheds_its_panels() {
    check(
        "pod probeCore\n shell fairing pod; stage = 0",
        "near(ship.mass, 0.38) ship:stage() near(ship.mass, 0.18)",
    );
}
