//! A vessel of processes gives the same totals at any warp, in any order, loaded or not, and through a save.

use serde_json::Value;

use crate::rig::{hangar, plan, vessel};
use crate::support::{Folder, assert_alike, assert_near};

/// Something that needs ticks, so that `--warp` really divides the time.
const CLOCK: &str = "--- mods/test/modules/Clock.lua
local Clock = part_module {}
function Clock:fixed_update() end
return Clock";

const BUSY: &str = "ore oreTank300 pod; resources.Ore = { amount = 30 }
    tank tank400 ore; resources.LiquidFuel = { amount = 20 }
    refinery refinery tank; modules.ModuleResourceConverter = { IsActivated = true }
    cell fuelCell tank surface; modules.ModuleResourceConverter = { IsActivated = true }
    wing solarWing tank surface; modules.ModuleDeployableSolarPanel = { deployState = \"EXTENDED\" }
    lamp searchlight tank surface; modules.ModuleLight = { isOn = true }
    jet jetEngine tank surface; stage = 0
    intake airIntake tank surface
    shell fairing tank surface; stage = 0
    shield heatShield tank surface; modules.ModuleAblator = { skinTemperature = 2500 }
    xenon xenonTank700 tank surface
    ion ionDrive xenon surface; stage = 0";

fn totals(folder: &Folder, options: &str) -> Value {
    folder.run(&format!("run ship.toml --json {options}")).clean().json()["vessels"][0]["resources"]
        .take()
}

/// The totals of a tank part and two converters, at two warps and in both orders.
fn each_way(tanks: [(&str, f64, f64); 3], recipes: [&str; 2], seconds: u32) -> Vec<Value> {
    let mut parts = "PART { name = tanks; MODULE { name = Clock; }".to_owned();
    let mut resources = String::new();
    for (name, amount, capacity) in tanks {
        parts +=
            &format!("RESOURCE {{ name = {name}; amount = {amount}; maxAmount = {capacity}; }}");
        resources += &format!("RESOURCE_DEFINITION {{ name = {name}; flowMode = ALL_VESSEL; }}\n");
    }
    parts += "}\n";
    for (name, recipe) in ["one", "two"].iter().zip(recipes) {
        parts += &format!(
            "PART {{ name = {name}; MODULE {{ name = ModuleResourceConverter; AlwaysActive = true; {recipe} }} }}\n"
        );
    }
    let mut results = Vec::new();
    for lines in ["t tanks\n a one t\n b two t", "t tanks\n b two t\n a one t"] {
        let folder = hangar(&(resources.clone() + &parts), lines);
        folder.add(CLOCK);
        results.extend(
            [1, 100_000].map(|warp| totals(&folder, &format!("--for {seconds} --warp {warp}"))),
        );
    }
    results
}

fn stream(side: &str, name: &str, rate: u8) -> String {
    format!("{side}PUT_RESOURCE {{ ResourceName = {name}; Ratio = {rate}; }}")
}

#[test]
fn a_small_battery_passes_on_all_that_is_drawn() {
    let recipes = [stream("OUT", "A", 10), stream("IN", "A", 9) + &stream("OUT", "B", 9)];
    let tanks = [("A", 0.0, 100.0), ("B", 0.0, 1e6), ("C", 0.0, 0.0)];
    for result in each_way(tanks, [&recipes[0], &recipes[1]], 3600) {
        assert_near(&result["B"]["amount"], 32_400.0, 1e-9);
    }
}

#[test]
fn a_chain_runs_through_a_small_empty_tank() {
    let recipes =
        [("A", "B"), ("B", "C")].map(|(from, to)| stream("IN", from, 1) + &stream("OUT", to, 1));
    let tanks = [("A", 1e4, 1e4), ("B", 0.0, 10.0), ("C", 0.0, 1e4)];
    for result in each_way(tanks, [&recipes[0], &recipes[1]], 1000) {
        assert_near(&result["C"]["amount"], 1000.0, 1e-9);
    }
}

#[test]
fn the_stock_modules_give_the_same_totals_however_the_time_is_divided() {
    let lines = format!("pod battery100\n clock clock pod surface\n{BUSY}");
    let folder = hangar("PART { name = clock; MODULE { name = Clock; } }", &lines);
    folder.add(CLOCK);
    let days = "for i = 1, 6 do world.sunlight = i % 2 wait(100) end";
    let flown = |between: &str, options: &str| {
        plan(&folder, &format!("ship.throttle = 0.3 ship:stage() {between} {days}"));
        totals(&folder, &format!("--script plan.lua --pressure 0.5 --for 620 {options}"))
    };
    let first = flown("", "");
    assert!(
        first["Ore"]["amount"].as_f64() < Some(30.0)
            && first["XenonGas"]["amount"].as_f64() < Some(700.0)
    );
    for warp in ["0.7", "37", "1000000"] {
        assert_alike(&first, &flown("", &format!("--warp {warp}")), warp);
    }
    assert_alike(&first, &flown("ship:unload()", ""), "unloaded");
    let mut shuffled: Vec<&str> = lines.lines().collect();
    shuffled[5..].reverse();
    folder.write("ship.toml", vessel(&shuffled.join("\n")));
    assert_alike(&first, &flown("", "--warp 50"), "in another order");
}

#[test]
fn the_stock_modules_go_on_from_a_save_as_if_nothing_had_happened() {
    let more = "fold solarWing tank surface\n radiator radiator tank surface\n antenna antenna tank surface
        beacon beacon tank surface; modules.ModuleLight = { isBlinking = true }
        rcs rcsBlock tank surface\n wheel reactionWheel tank surface\n brain probeBrain tank surface
        mono monoTank120 tank surface\n valve drainValve mono surface";
    let folder = hangar("", &format!("pod battery1000\n{BUSY}\n{more}"));
    plan(
        &folder,
        r#"ship.throttle = 0.8 ship:stage()
        ship.controls = { yaw = 0.5 }
        for _, group in ipairs { "RCS", "SAS", "Light" } do ship:set_group(group, true) end
        mod("lamp", "ModuleLight"):LightsOff()
        mod("fold", "ModuleDeployablePart"):Extend()
        mod("radiator", "ModuleDeployablePart"):Extend()
        mod("antenna", "ModuleDataTransmitter"):Transmit(30)
        mod("valve", "ModuleResourceDrain").isDraining = true"#,
    );
    for half in [0.51, 2.0, 40.0] {
        let start = "run ship.toml --script plan.lua --pressure 0.5 --json";
        let whole = folder.run(&format!("{start} --for {}", 2.0 * half)).clean().json();
        folder.run(&format!("{start} --for {half} --save half.sfs")).clean();
        let resumed = folder.run(&format!("run half.sfs --json --for {half}")).clean().json();
        assert_alike(&whole, &resumed, "resumed");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_long_run_which_then_reports_and_saves() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let folder = hangar("PART { name = clock; MODULE { name = Clock; } }", "clock clock");
    folder.add(CLOCK);
    folder.write("plan.lua", "wait(1) print('under way') wait(1e9)");
    let mut command = folder
        .command("run ship.toml --script plan.lua --for 1e9 --json --save end.sfs --csv out.csv");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(log.next().unwrap().contains("under way"));
    assert!(
        Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success()
    );
    assert!(log.any(|line| line.contains("interrupted at")));
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    let time = serde_json::from_slice::<Value>(&output.stdout).unwrap()["time"].as_f64().unwrap();
    assert!((1.0..1e9).contains(&time));
    assert!(
        folder.read("end.sfs").contains("FLIGHTSTATE")
            && folder.read("out.csv").lines().count() > 2
    );
}

#[cfg(unix)]
#[test]
fn a_long_run_shows_a_progress_bar_on_a_terminal() {
    use std::io::Read;

    let folder = hangar("PART { name = clock; MODULE { name = Clock; } }", "clock clock");
    folder.add(CLOCK);
    let size = nix::pty::Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
    let terminal = nix::pty::openpty(&size, None).unwrap();
    // Far longer than it takes the bar to show, and yet a run with no bar would end.
    let mut command = folder.command("run ship.toml --for 100d");
    let mut child = command.env("TERM", "xterm").stderr(terminal.slave).spawn().unwrap();
    drop(command);
    let (mut screen, mut shown, mut chunk) =
        (std::fs::File::from(terminal.master), String::new(), [0; 1024]);
    while !shown.contains("to go")
        && let Ok(length @ 1..) = screen.read(&mut chunk)
    {
        shown += &String::from_utf8_lossy(&chunk[..length]);
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(["%", "flown", "to go"].iter().all(|word| shown.contains(word)), "{shown}");
}
