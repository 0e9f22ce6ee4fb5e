//! The host as a library.

use std::process::Command;

use crate::support::{Folder, Output, repository};

#[test]
fn the_example_is_short_and_gains_the_speed_that_stages_foretells() {
    assert!(include_str!("../../examples/embed.rs").lines().count() < 50);
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--offline", "--example", "embed"]).current_dir(repository(""));
    let said = Output::of(&mut cargo).clean().stdout;
    let figures: Vec<f64> = said.split(' ').filter_map(|word| word.parse().ok()).collect();

    let mut stages = Folder::new("").command("stages --json --mods");
    stages
        .args(["mods/fuelswitch", "mods/fuelswitch/vessels/hauler.toml"])
        .current_dir(repository(""));
    let stage = &Output::of(&mut stages).clean().json()["stages"][0];
    assert_eq!(figures.len(), 2, "{said}");
    for (figure, key) in figures.iter().zip(["burn_time", "delta_v"]) {
        assert!((figure - stage[key].as_f64().unwrap()).abs() < 2.0, "{said} but {stage}");
    }
}
