//! Checks against MechJeb's tables for real and generated craft.
//!
//! Run them with `CROSSFEED_CORPUS=DIR cargo test --test stock -- --ignored`.

use std::path::Path;

use serde_json::Value;

use crate::support::{Folder, Output, corpus};

pub fn expected(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(corpus("expected").join(name)).unwrap()).unwrap()
}

fn assert_tables(rows: &str, crafts: &Path, mods: &Path) {
    let (rows, folder) = (expected(rows), Folder::new(""));
    assert!(!rows.as_array().unwrap().is_empty());
    for row in rows.as_array().unwrap() {
        let mut command = folder.command("stages --json");
        command.arg(crafts.join(row["craft"].as_str().unwrap())).arg("--mods").arg(mods);
        let table = Output::of(&mut command).exits(0).json();
        let stages = table["stages"].as_array().unwrap().iter();
        let stages: Vec<_> = stages.filter(|it| it["delta_v"].as_f64().unwrap() >= 1.0).collect();
        assert_eq!(stages.len(), row["stages"].as_array().unwrap().len(), "{row}\n{table}");
        for (ours, theirs) in stages.iter().zip(row["stages"].as_array().unwrap()) {
            for (key, value) in theirs.as_object().unwrap() {
                let (actual, value) = (ours[key].as_f64().unwrap(), value.as_f64().unwrap());
                assert!(
                    (actual - value).abs() <= 1e-4 * value,
                    "{}: {ours} {theirs}",
                    row["craft"]
                );
            }
        }
    }
}

#[test]
#[ignore = "needs CROSSFEED_CORPUS"]
fn every_stage_of_the_real_craft_is_mechjebs() {
    assert_tables("stages.json", &corpus("craft"), &corpus("mods/stock"));
}

#[test]
#[ignore = "needs CROSSFEED_CORPUS"]
fn every_stage_of_the_generated_rockets_is_mechjebs() {
    let out = Folder::new("");
    let mut python = std::process::Command::new("python3");
    Output::of(python.arg("-B").arg(corpus("rockets.py")).arg(out.path(""))).exits(0);
    assert_tables("stages-generated.json", &out.path(""), &out.path("mods"));
}

#[test]
#[ignore = "needs CROSSFEED_CORPUS"]
fn every_module_of_the_games_parts_is_known_and_only_its_own_slip_warns() {
    let folder = Folder::new("");
    let output =
        Output::of(folder.command("run --for 0 --mods").arg(corpus("mods/stock"))).exits(0);
    let mut warnings = output.stderr.lines().filter(|line| line.starts_with("warning"));
    assert!(warnings.all(|line| line.contains("blinkhMin")), "{}", output.stderr);
}
