//! Every vessel and flight plan under `examples`.

use std::path::PathBuf;

use crate::support::{Folder, Output, repository};

fn files(folder: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(repository(folder)).unwrap();
    let paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() >= 3);
    paths
}

#[test]
fn every_vessel_flies_on_the_bundled_parts() {
    for path in files("examples/vessels") {
        let report = Output::of(Folder::new("").command("run --json").arg(&path)).clean().json();
        assert!(report["vessels"][0]["delta_v_spent"].as_f64().unwrap() > 1000.0, "{path:?}");
    }
}

#[test]
fn every_plan_runs_by_the_command_in_its_comment() {
    let folder = Folder::new("");
    for path in files("examples/plans") {
        let text = std::fs::read_to_string(&path).unwrap();
        let line = text.lines().find_map(|line| line.strip_prefix("--   crossfeed ")).unwrap();
        assert!(line.contains(path.file_name().unwrap().to_str().unwrap()));
        let in_place = |word: &str| match word.starts_with("examples/") {
            true => repository(word),
            false => word.into(),
        };
        let output = Output::of(folder.command("").args(line.split(' ').map(in_place))).clean();
        assert!(!output.printed().is_empty(), "{path:?}");
    }
}
