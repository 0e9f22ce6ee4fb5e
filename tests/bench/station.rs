//! A year of a 1,000-part station, with a day and a night in each hour, through the whole binary.

use std::process::Command;
use std::time::Instant;

const CONVERTS: &str = "modules.ModuleResourceConverter = { IsActivated = true }";
const KINDS: [(&str, &str); 10] = [
    ("battery100", ""),
    ("battery1000", ""),
    ("solarWing", "modules.ModuleDeployableSolarPanel = { deployState = 'EXTENDED' }"),
    ("solarTile", ""),
    ("searchlight", "modules.ModuleLight = { isOn = true }"),
    ("probeBrain", ""),
    ("tank400", ""),
    ("fuelCell", CONVERTS),
    ("radiator", "modules.ModuleDeployableRadiator = { deployState = 'EXTENDED' }"),
    ("roverWheel", "modules.ModuleWheelMotor = { idleDrain = 1 }"),
];

/// Its batteries run flat each night and fill each day, at so many different priorities.
fn station(priorities: i32) -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let part = |index| {
        let (name, more) = KINDS[index % KINDS.len()];
        let (parent, priority) = (rng.usize(..index), rng.i32(0..priorities));
        format!(
            "[[part]]\nid = 'p{index}'\nname = '{name}'\nparent = 'p{parent}'\nattach = 'surface'\npriority = {priority}\n{more}\n"
        )
    };
    format!("[[part]]\nid = 'p0'\nname = 'capsule'\n{}", (1..1000).map(part).collect::<String>())
}

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let plan = "for half = 1, 365 * 48 do world.sunlight = half % 2 wait(1800) end";
    std::fs::write(folder.path().join("year.lua"), plan).unwrap();
    println!("{:<32}{:>8}", "A year of a 1,000-part station", "s");
    for priorities in [1, 10] {
        std::fs::write(folder.path().join("station.toml"), station(priorities)).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_crossfeed"));
        command.current_dir(folder.path()).args([
            "run",
            "station.toml",
            "--script",
            "year.lua",
            "--for",
            "365d",
        ]);
        let time = |_| {
            let start = Instant::now();
            assert!(command.output().unwrap().status.success());
            start.elapsed().as_secs_f64()
        };
        let best = (0..5).map(time).fold(f64::INFINITY, f64::min);
        println!("{:<32}{:>8.2}", format!("priorities: {priorities}"), best);
    }
}
