//! The workbench, with engines burning: the host's answer for a frame, and the page in Chromium.

use std::process::Command;
use std::time::Instant;

use serde_json::json;

use crate::scaling::station;
use crate::served::{OWN, Served};
use crate::support::{Output, repository};

/// The page asks for a frame this often, in milliseconds.
const PACE: f64 = 50.0;

/// The median, for a page that has the vessel's shape already.
fn answer_ms(served: &Served) -> f64 {
    let first = served.look();
    let (run, shape) = (&first["run"], &first["shape"]["version"]);
    let lamp = ["lightR", "lightG", "lightB", "brightness", "pitchAngle"];
    let look = json!({ "do": "look", "run": run, "shape": shape, "lamp": lamp });
    let mut times: [f64; 51] = std::array::from_fn(|_| {
        let start = Instant::now();
        assert_eq!(served.post(OWN, &look.to_string()).0, 200);
        start.elapsed().as_secs_f64() * 1e3
    });
    times.sort_by(f64::total_cmp);
    times[25]
}

fn in_browser(served: &Served) -> String {
    let address = format!("http://127.0.0.1:{}/#token={}", served.port, served.token);
    let mut node = Command::new("node");
    let output = Output::of(node.arg(repository("tests/browser/frames.js")).arg(address));
    let figures: Vec<f64> =
        output.exits(0).stdout.split_whitespace().map(|it| it.parse().unwrap()).collect();
    format!("{:>10.1} {:>10.0} {:>12.0}", figures[0], figures[1], figures[2])
}

pub fn run() {
    let has_browser = repository("tests/browser/node_modules").is_dir();
    let more = match has_browser {
        true => "opening, s  still fps  panning fps",
        false => "(for the browser's figures, run .ci/browser first)",
    };
    println!("The workbench  a frame, ms  of its {PACE} ms  {more}");
    for parts in [100, 1000, 5000] {
        let folder = station(parts);
        let served = Served::start(&folder, "v.toml");
        served.lua("ship.throttle = 0.2 ship:stage()");
        let time = answer_ms(&served);
        let more = if has_browser { in_browser(&served) } else { String::new() };
        assert!(served.look()["vessel"]["thrust"].as_f64() > Some(0.0));
        println!("{parts:>7} parts {time:>12.1} {:>13.2}  {more}", time / PACE);
    }
}
