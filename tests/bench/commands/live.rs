//! What can be measured only while the host runs: the time to a reload, and its memory.

use std::time::{Duration, Instant};

use crate::inputs::{self, CONFIG, MODULE};
use crate::scaling::station;
use crate::support::running::Running;

/// The most that its worker has held so far.
fn peak_megabytes(run: &Running) -> f64 {
    let read = |path: String| std::fs::read_to_string(path).unwrap();
    let worker = read(format!("/proc/{0}/task/{0}/children", run.child.id()));
    let status = read(format!("/proc/{}/status", worker.trim()));
    let peak = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
    peak.parse::<f64>().unwrap() / 1024.0
}

pub fn reload() {
    println!("{:<36} {:>9} {:>9}", "From a save to its reload, median ms", "Lua", "cfg");
    let with_mods = |count| {
        let folder = inputs::mods(count);
        folder.write("v.toml", inputs::vessel(50, &["cell0".into()]));
        folder
    };
    for (title, folder) in [
        ("One mod, 50 parts", with_mods(1)),
        ("200 mods, 50 parts", with_mods(200)),
        ("One mod, 2,000 parts", station(2000)),
        ("One mod, 20,000 parts", station(20_000)),
    ] {
        let mut run = Running::start(folder.command("run v.toml --watch --pilot none"));
        run.until("watching");
        let [lua, cfg] = [(MODULE, "rate = 1"), (CONFIG, "mass = 0.01")].map(|(file, text)| {
            let mut times: [f64; 9] = std::array::from_fn(|_| {
                std::thread::sleep(Duration::from_millis(70));
                let start = Instant::now();
                folder.write(file, folder.read(file).replace(text, &format!("{text}1")));
                run.until("info: reloaded");
                start.elapsed().as_secs_f64() * 1e3
            });
            times.sort_by(f64::total_cmp);
            times[4]
        });
        println!("{title:<36} {lua:>9.1} {cfg:>9.1}");
    }
}

/// 5,000 parts with 10,000 modules of 20 classes, which each make a request on every tick.
pub fn crowd(seconds: usize) {
    let folder = inputs::mods(20);
    let names: Vec<String> = (0..20).map(|n| format!("cell{n}")).collect();
    folder.write("v.toml", inputs::vessel(5018, &names));
    let plan = format!("wait(5) print('mark') wait({seconds}) print('mark') wait(1e6)");
    folder.write("plan.lua", plan);
    let mut run = Running::start(folder.command("run v.toml --script plan.lua"));
    run.until("mark");
    let (start, before) = (Instant::now(), peak_megabytes(&run));
    run.until("mark");
    let (pace, after) = (seconds as f64 / start.elapsed().as_secs_f64(), peak_megabytes(&run));
    println!(
        "10,000 ticking modules for {seconds} s: {pace:.1}× real time, {before:.0} MB, then {after:.0} MB"
    );
}
