//! Checks on real craft and configs, which are other people's and so not in the repository.
//!
//! Run them with `CROSSFEED_CORPUS=DIR cargo test --test corpus -- --ignored`.

#[path = "../support/mod.rs"]
mod support;

use std::path::Path;
use std::process::Command;

use crossfeed_config::{Diagnostics, Source, parse};
use serde_json::Value;

use support::corpus;

fn expected(name: &str) -> Vec<Value> {
    let rows: Vec<Value> =
        serde_json::from_slice(&std::fs::read(corpus("expected").join(name)).unwrap()).unwrap();
    assert!(!rows.is_empty());
    rows
}

/// The active vessel at the end of a run, or what the run said if it failed.
fn fly(craft: &Path, mods: &Path, extra: &[&str]) -> Result<Value, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_crossfeed"));
    let output = command
        .arg("run")
        .arg(craft)
        .arg("--mods")
        .arg(mods)
        .arg("--json")
        .args(extra)
        .output()
        .unwrap();
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(serde_json::from_slice::<Value>(&output.stdout).unwrap()["vessels"][0].take())
}

fn number(value: &Value, key: &str) -> f64 {
    value[key].as_f64().unwrap()
}

fn assert_delta_v(rows: &str, crafts: &Path, mods: &Path) {
    for row in expected(rows) {
        let craft = crafts.join(row["craft"].as_str().unwrap());
        let spent = number(&fly(&craft, mods, &[]).unwrap(), "delta_v_spent");
        let error = (spent / number(&row, "total_delta_v") - 1.0).abs();
        println!("{}: off by {error:.1e}", row["craft"]);
        assert!(error < 1e-3, "{}: {spent} m/s", row["craft"]);
    }
}

#[test]
#[ignore = "needs CROSSFEED_CORPUS"]
fn every_craft_whose_parts_exist_flies() {
    let mut refused = Vec::new();
    let mut flown = 0;
    for entry in std::fs::read_dir(corpus("craft")).unwrap() {
        let path = entry.unwrap().path();
        match fly(&path, &corpus("mods/stock"), &[]) {
            Ok(_) => flown += 1,
            Err(said) => {
                assert!(said.contains("unknown part"), "{said}");
                refused.push(path.file_name().unwrap().to_owned());
            }
        }
    }
    refused.sort();
    assert_eq!(refused, ["PartsExperimentDMagic.craft", "PartsRealChute.craft"]);
    assert_eq!(flown, 48);
}

#[test]
#[ignore = "needs CROSSFEED_CORPUS"]
fn mass_and_cost_are_the_games() {
    for row in expected("mass-and-cost.json") {
        let craft = corpus("craft").join(row["craft"].as_str().unwrap());
        let vessel = fly(&craft, &corpus("mods/stock"), &["--for", "0"]).unwrap();
        assert_eq!(vessel["parts"].as_array().unwrap().len() as f64, number(&row, "parts"));
        for (key, tolerance) in [("mass", 0.002), ("cost", 1.0)] {
            assert!(
                (number(&vessel, key) - number(&row, key)).abs() <= tolerance,
                "{key} {}: {row}",
                vessel[key]
            );
        }
    }
}

#[test]
#[ignore = "needs CROSSFEED_CORPUS"]
fn real_craft_spend_mechjebs_delta_v() {
    assert_delta_v("stages.json", &corpus("craft"), &corpus("mods/stock"));
}

#[test]
#[ignore = "needs CROSSFEED_CORPUS"]
fn generated_rockets_spend_mechjebs_delta_v() {
    let out = tempfile::tempdir().unwrap();
    let made = Command::new("python3")
        .arg("-B")
        .arg(corpus("rockets.py"))
        .arg(out.path())
        .output()
        .unwrap();
    assert!(made.status.success());
    assert_delta_v("stages-generated.json", out.path(), &out.path().join("mods"));
}

#[test]
#[ignore = "needs CROSSFEED_CORPUS"]
fn odd_text_is_read_and_written_as_the_game_does() {
    let mut checked = 0;
    for entry in std::fs::read_dir(corpus("patch-cases")).unwrap() {
        let case = entry.unwrap().path();
        let is_text_case = case.file_name().unwrap().to_string_lossy().starts_with("text-");
        if !is_text_case || case.join("mods/Tweak").exists() {
            continue;
        }
        let mut files: Vec<_> =
            std::fs::read_dir(case.join("mods/Base")).unwrap().map(|e| e.unwrap().path()).collect();
        files.sort();
        let mut cache = "patchedNodeCount = 0\n".to_owned();
        for path in files {
            let mut file =
                parse(&Source::decode("", &std::fs::read(&path).unwrap()), &mut Diagnostics::new());
            file.entries.clear();
            for node in std::mem::take(&mut file.children) {
                file.children = vec![node];
                let body: String =
                    file.to_string().lines().map(|line| format!("\t{line}\n")).collect();
                let name = path.file_name().unwrap().display();
                cache += &format!("UrlConfig\n{{\n\tparentUrl = Base/{name}\n{body}}}\n");
            }
        }
        assert_eq!(
            cache,
            std::fs::read_to_string(case.join("expected.cache")).unwrap(),
            "{case:?}"
        );
        checked += 1;
    }
    assert!(checked >= 10);
}
