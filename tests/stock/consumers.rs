use crate::rig::check;

#[track_caller]
fn with(part: &str, module: &str, script: &str) {
    let start = format!(
        "local it = mod('it', '{module}') local function draw() return used('ElectricCharge', 1) end"
    );
    check(&format!("pod battery1000\n it {part}"), &format!("{start}\n{script}"));
}

#[test]
fn a_probe_draws_less_asleep_more_with_sas_and_has_no_control_without_power() {
    with(
        "probeBrain pod",
        "ModuleCommand",
        r#"
        near(draw(), 0.05)
        it:HibernateToggle()
        near(draw(), 0.005)
        ship:set_group("SAS", true)
        near(draw(), 0.025)
        assert(it.hasControl)
        wait(50000)
        assert(not it.hasControl)"#,
    );
}

#[test]
fn a_reaction_wheel_draws_for_each_axis() {
    with(
        "reactionWheel pod",
        "ModuleReactionWheel",
        r#"
        assert(draw() == 0)
        ship.controls = { pitch = 1, roll = -0.5, x = 1 }
        near(draw(), 0.6)
        it.authorityLimiter = 50
        near(draw(), 0.3)
        it:Toggle()
        assert(draw() == 0)"#,
    );
}

#[test]
fn an_antenna_pays_for_each_packet_and_slows_down_on_little_power() {
    check(
        "pod probeCore\n it antenna pod surface\n rtg isotopeGenerator pod surface",
        r#"
        local it = mod("it", "ModuleDataTransmitter")
        it:Transmit(4)
        near(used("ElectricCharge", 1), 20 - 0.8)
        assert(it.dataLeft == 0 and not it.isSending)
        it:Transmit(100)
        wait(100)
        near(it.dataLeft, 100 - (30.8 + 80) / 5)
        ship:unload()
        wait(1000)
        ship:load()
        it = mod("it", "ModuleDataTransmitter")
        near(it.dataLeft, 100 - (30.8 + 80) / 5)
        wait(1000)
        assert(not it.isSending and ship:amount("ElectricCharge") == 50)"#,
    );
}

#[test]
fn a_folding_radiator_draws_while_it_is_out() {
    with(
        "radiator pod surface",
        "ModuleDeployableRadiator",
        r#"
        assert(draw() == 0)
        it:Extend()
        near(used("ElectricCharge", 13), 1)"#,
    );
}

#[test]
fn a_wheel_motor_draws_while_it_drives() {
    with(
        "roverWheel pod surface",
        "ModuleWheelMotor",
        r#"
        assert(draw() == 0)
        ship.controls = { z = -0.5 }
        near(draw(), 1)
        it:MotorDisable()
        assert(draw() == 0)"#,
    );
}

#[test]
fn an_ablator_wears_away_while_it_is_hot() {
    with(
        "heatShield pod",
        "ModuleAblator",
        r#"
        assert(used("Ablator", 100) == 0)
        it.skinTemperature = 2000
        wait(100)
        near(ship:amount("Ablator"), 180 * math.exp(-100 * 0.1 * math.exp(-3.5)), 1e-4)"#,
    );
}
