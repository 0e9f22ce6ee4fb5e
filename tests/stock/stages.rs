use fastrand::Rng;
use serde_json::Value;

use crate::rig::{fly, hangar};
use crate::support::{Folder, assert_near};

const TWO_STAGES: &str = "pod capsule
    upper tank400 pod
    e2 engine60 upper; stage = 0
    ring decoupler e2; stage = 0
    lower tank800 ring
    e1 engine200 lower; stage = 3";

fn table(folder: &Folder, options: &str) -> Value {
    folder.run(&format!("stages ship.toml --json {options}")).clean().json()
}

#[test]
fn a_stage_follows_the_rocket_equation_at_any_pressure() {
    let folder = hangar("", TWO_STAGES);
    let [vacuum, sea] =
        ["", "--pressure 1"].map(|options| table(&folder, options)["stages"].take());
    let (first, start) = (&vacuum[0], vacuum[0]["start_mass"].as_f64().unwrap());
    assert_eq!([&first["stage"], &vacuum[1]["stage"]], [3, 0]);
    assert_near(&first["end_mass"], start - 4.0, 1e-12);
    assert_near(&first["delta_v"], 320.0 * 9.80665 * (start / (start - 4.0)).ln(), 1e-12);
    assert_near(&first["burn_time"], 4.0 * 320.0 * 9.80665 / 215.0, 1e-12);
    assert_near(&first["twr"], 215.0 / 9.80665 / start, 1e-12);
    let isp = sea[0]["isp"].as_f64().unwrap();
    assert!(isp < 300.0);
    assert_near(&sea[0]["thrust"], 215.0 * isp / 320.0, 1e-12);
    assert!(folder.run("stages ship.toml").stdout.contains("215.0 kN  320.0 s"));
}

/// Tanks, engines, decouplers and ducts in any tree, staged in any order.
fn tangle(rng: &mut Rng) -> String {
    let mut lines = vec!["p0 tank400".to_owned()];
    for index in 1..rng.usize(4..24) {
        let [parent, other] = [0; 2].map(|_| rng.usize(..index));
        let stage = format!("stage = {}", rng.u8(..6));
        let (name, more) = match rng.u8(..12) {
            0..3 => (
                ["tank100", "tank400", "fuelTank400"][rng.usize(..3)],
                format!("priority = {}", rng.i8(-1..2)),
            ),
            3..6 => (
                ["engine20", "engine200", "nuclearEngine", "booster400", "dualEngine"]
                    [rng.usize(..5)],
                stage,
            ),
            6..9 => (
                "sideDecoupler",
                format!(
                    "{stage}; modules.ModuleToggleCrossfeed = {{ crossfeedStatus = {} }}",
                    rng.bool()
                ),
            ),
            9 => ("fairing", stage),
            _ if other != parent => ("fuelDuct", format!("target = \"p{other}\"")),
            _ => ("girder", String::new()),
        };
        lines.push(format!("p{index} {name} p{parent} surface; {more}"));
    }
    lines.join("\n")
}

#[test]
fn the_table_is_what_a_flight_spends_on_random_vessels() {
    let mut burnt = 0;
    for seed in 0..60 {
        let folder = hangar("", &tangle(&mut Rng::with_seed(seed)));
        let total = table(&folder, "--pressure 0.3")["total_delta_v"].as_f64().unwrap();
        let flown = folder.run("run ship.toml --json --pressure 0.3").clean().json();
        println!("seed {seed}");
        assert_near(&flown["vessels"][0]["delta_v_spent"], total, 1e-9);
        burnt += usize::from(total > 0.0);
    }
    assert!(burnt > 30);
}

#[test]
fn a_script_gets_what_is_left_in_mid_flight_and_the_vessel_is_untouched() {
    let script = r#"
        local whole = ship:stages()
        ship.throttle = 1
        ship:stage()
        wait(20)
        local mass, left = ship.mass, ship:stages()
        assert(left[1].stage == 3 and ship.mass == mass)
        near(left[1].burn_time, whole[1].burn_time - 20)
        near(left[1].delta_v + ship.delta_v_spent, whole[1].delta_v)
        near(left[2].delta_v, whole[2].delta_v)
        near(edit("ship.toml"):stages()[1].delta_v, whole[1].delta_v)"#;
    fly(&hangar("", TWO_STAGES), "", script);
}

#[test]
fn any_mods_process_is_an_engine_and_what_is_left_out_is_named() {
    let parts = "PART { name = sail; mass = 1; MODULE { name = Sail; } MODULE { name = ModuleFuelJettison; } }";
    let folder = hangar(parts, "s sail");
    folder.add(
        "--- mods/test/modules/Sail.lua
local Sail = part_module {}
function Sail:on_start() self.part:process { thrust = 2, inputs = { ElectricCharge = 1 } } end
function Sail:fixed_update() error('called') end
return Sail",
    );
    assert_eq!(table(&folder, "")["stages"][0]["thrust"], 2.0);
    let text = folder.run("stages ship.toml").clean().stdout;
    for words in ["no end", "each tick: Sail.", "inert: ModuleFuelJettison."] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn charge_is_unlimited_and_a_jet_needs_air_and_an_intake() {
    let ion = table(&hangar("", "t xenonTank700\n e ionDrive t; stage = 0"), "");
    assert!(ion["total_delta_v"].as_f64().unwrap() > 1000.0);
    let jet = "t fuelTank400\n e jetEngine t; stage = 0\n i airIntake t surface";
    assert_eq!(table(&hangar("", jet), "")["total_delta_v"], 0.0);
    assert_near(&table(&hangar("", jet), "--pressure 1")["stages"][0]["isp"], 8000.0, 1e-9);
    let closed = format!("{jet}; modules.ModuleResourceIntake = {{ intakeEnabled = false }}");
    assert!(table(&hangar("", &closed), "--pressure 1")["total_delta_v"].as_f64().unwrap() < 10.0);
}
