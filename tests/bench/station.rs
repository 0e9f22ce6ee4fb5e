//! Stations with a day and a night in each hour, through the whole binary.

use std::path::Path;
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

/// Walled-off converters, no two alike, that hover at their reserves and share too little power.
/// Returns the configs and the vessel.
fn outposts(count: usize) -> (String, String) {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut converter = |from: &str, to: &str, scale: f64| {
        let [taken, made] = [0; 2].map(|_| scale * (1.0 + rng.f64()));
        format!(
            "MODULE {{;name = ModuleResourceConverter;AlwaysActive = true;FillAmount = 0.95
            INPUT_RESOURCE {{;ResourceName = {from};Ratio = {taken};}}
            OUTPUT_RESOURCE {{;ResourceName = {to};Ratio = {made};DumpExcess = false;}};}};"
        )
    };
    let mut configs = "PART {;name = wall;fuelCrossFeed = False;};".to_owned();
    let mut vessel = "[[part]]\nid = 'hub'\nname = 'capsule'\n".to_owned();
    for n in 0..count {
        let modules = converter("ElectricCharge", "LiquidFuel", 1.0)
            + &converter("LiquidFuel", "ElectricCharge", 0.05);
        let tank = "RESOURCE {;name = LiquidFuel;amount = 90;maxAmount = 100;}";
        configs += &format!("PART {{;name = outpost{n};{tank};{modules}}};");
        let mut add = |id: &str, name: &str, parent: &str, more: &str| {
            vessel += &format!(
                "[[part]]\nid = '{id}{n}'\nname = '{name}'\nparent = '{parent}'\nattach = 'surface'\n{more}\n"
            );
        };
        add("wall", "wall", "hub", "");
        add("outpost", &format!("outpost{n}"), &format!("wall{n}"), "");
        add("tank", "tank100", &format!("outpost{n}"), "priority = 5");
        if n % 25 == 0 {
            add("wing", KINDS[2].0, "hub", KINDS[2].1);
        }
    }
    (configs.replace(';', "\n"), vessel)
}

/// The best of five runs, in seconds.
fn fly(folder: &Path, vessel: &str, hours: u32) -> f64 {
    let plan = format!("for half = 1, 2 * {hours} do world.sunlight = half % 2 wait(1800) end");
    std::fs::write(folder.join("days.lua"), plan).unwrap();
    std::fs::write(folder.join("v.toml"), vessel).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_crossfeed"));
    command.current_dir(folder).args(["run", "v.toml", "--script", "days.lua", "--for"]);
    command.arg(format!("{hours}h"));
    let time = |_| {
        let start = Instant::now();
        assert!(command.output().unwrap().status.success());
        start.elapsed().as_secs_f64()
    };
    (0..5).map(time).fold(f64::INFINITY, f64::min)
}

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    println!("{:<32}{:>8}", "A year of a 1,000-part station", "s");
    for priorities in [1, 10] {
        let seconds = fly(folder, &station(priorities), 365 * 24);
        println!("{:<32}{seconds:>8.2}", format!("priorities: {priorities}"));
    }
    println!("{:<32}{:>8}", "Four hours of unlike outposts", "s");
    std::fs::create_dir_all(folder.join("mods/m")).unwrap();
    for count in [30, 300] {
        let (configs, vessel) = outposts(count);
        std::fs::write(folder.join("mods/m/parts.cfg"), configs).unwrap();
        println!("{count:<32}{:>8.2}", fly(folder, &vessel, 4));
    }
}
