//! The reactor, the C example and the manual's module do what they say.

use std::env::consts::DLL_SUFFIX;
use std::f64::consts::PI;
use std::process::Command;

use serde_json::Value;

use crate::compile::add_rust;
use crate::support::{Folder, Output, assert_near, module, part, repository};

fn copy(folder: &Folder, from: &str, to: &str, files: &[&str]) {
    for file in files {
        folder.write(&format!("{to}/{file}"), std::fs::read(repository(from).join(file)).unwrap());
    }
}

fn unbuilt_reactor() -> Folder {
    let folder =
        Folder::new("--- v.toml\npart = [{ id = 'reactor', name = 'reactor200', stage = 0 }]");
    copy(&folder, "mods/reactor", "mods/reactor", &["mod.toml", "reactor.cfg", "vessels/tug.toml"]);
    folder
}

fn reactor() -> Folder {
    let folder = unbuilt_reactor();
    let sources = [
        ("lib.rs", include_str!("../../mods/reactor/native/src/lib.rs")),
        ("heat.rs", include_str!("../../mods/reactor/native/src/heat.rs")),
    ];
    add_rust(&folder, "reactor", &sources);
    folder
}

fn fields(folder: &Folder, words: &str) -> Value {
    let report = folder.run(&format!("run {words} --json")).clean().json();
    module(&report, "reactor", "Reactor")["fields"].clone()
}

#[test]
fn an_unbuilt_reactor_troubles_only_a_vessel_that_has_one() {
    let folder = unbuilt_reactor();
    assert_eq!(folder.run("run").clean().stderr, "");
    assert!(folder.run("run v.toml").clean().stdout.contains("Inert"));
}

#[test]
fn the_reactor_settles_where_the_textbook_says() {
    let folder = reactor();
    let even = "@PART[reactor200] { @MODULE { !conductivity {} \n conductivity { key = 0 0.1 } } }";
    folder.write("mods/even/even.cfg", even);
    for warp in ["1e4", "1e7"] {
        let fields = fields(&folder, &format!("v.toml --for 20d --warp {warp}"));
        let (radiator, output) =
            (fields["radiator_temperature"].as_f64().unwrap(), &fields["output"]);
        let radiated = 0.85 * 5.670_374_419e-11 * 20.0 * (radiator.powi(4) - 250f64.powi(4));
        assert_near(output, 200.0 - radiated, 1e-6);
        // The axis of an evenly heated cylinder is P / 4πkL above its surface.
        let centre = radiator + 200.0 / 0.4 + 200.0 / (4.0 * PI * 0.1 * 0.5);
        assert_near(&fields["core_temperature"], centre, 0.01);
    }
}

#[test]
fn the_reactor_warms_alike_at_any_warp_and_through_a_save() {
    let folder = reactor();
    let core = |words| fields(&folder, words)["core_temperature"].clone();
    let straight = core("v.toml --for 100").as_f64().unwrap();
    assert!((700.0..1300.0).contains(&straight), "{straight}");
    assert_near(&core("v.toml --for 100 --warp 1000"), straight, 0.01);
    core("v.toml --for 60 --save half.sfs");
    assert_near(&core("half.sfs --for 40"), straight, 1e-9);
}

#[test]
fn the_reactor_shuts_down_when_it_overheats_and_decay_keeps_it_warm() {
    let folder = reactor();
    folder.write("mods/hot/hot.cfg", "@PART[reactor200] { @MODULE { @power = 400 } }");
    let output = folder.run("run v.toml --for 1h --warp 50 --json").exits(0).says(&["overheated"]);
    let report = output.json();
    let fields = &module(&report, "reactor", "Reactor")["fields"];
    assert_eq!(fields["running"], false);
    assert!((250.01..300.0).contains(&fields["core_temperature"].as_f64().unwrap()), "{fields}");
}

#[test]
fn the_tug_burns_all_its_xenon_on_the_reactors_power() {
    let report = reactor().run("run mods/reactor/vessels/tug.toml --warp 10 --json").clean().json();
    assert_near(&part(&report, "xenon")["resources"]["XenonGas"]["amount"], 0.0, 1e-9);
    assert_near(&report["time"], 700.0 / 0.48558, 1e-3);
}

#[test]
fn the_c_example_builds_as_it_says_and_stores_charge() {
    let folder = Folder::new("");
    let files = ["flywheel.c", "flywheel.cfg", "mod.toml", "vessels/buoy.toml"];
    copy(&folder, "examples/c-plugin", ".", &files);
    std::fs::create_dir(folder.path("plugins")).unwrap();
    let source = folder.read("flywheel.c").replace(".so ", &format!("{DLL_SUFFIX} "));
    let words = source.lines().find_map(|line| line.strip_prefix(" *   cc ")).unwrap().split(' ');
    let mut cc = Command::new("cc");
    cc.current_dir(folder.path("")).args(words).arg("-Werror").arg("-I");
    Output::of(cc.arg(repository("sdk/include"))).exits(0);
    let report = folder.run("run vessels/buoy.toml --for 60 --json").clean().json();
    let decay = 2f64.ln() / 3600.0;
    let stored = 10.0 / decay * (1.0 - (-decay * 60.0).exp());
    assert_near(&module(&report, "wheel", "Flywheel")["fields"]["energy"], stored, 1e-5);
}

#[test]
fn the_manuals_module_builds_and_runs() {
    let manual = include_str!("../../docs/plugins.md").replace("\r\n", "\n");
    let source = manual.split("```rust\n").nth(1).unwrap().split("```").next().unwrap();
    let folder = Folder::new(
        "--- mods/heater/part.cfg\nPART { name = heater\n MODULE { name = Heater } }
--- v.toml\npart = [{ id = 'a', name = 'battery1000' }, { id = 'b', name = 'heater', parent = 'a' }]
--- plan.lua\nwait(5) ship:part('b'):module('Heater'):press('Toggle') wait(5)",
    );
    add_rust(&folder, "heater", &[("lib.rs", source)]);
    let report = folder.run("run v.toml --script plan.lua --json").clean().json();
    assert_near(&module(&report, "b", "Heater")["fields"]["temperature"], 290.0 + 2.0, 1e-9);
}
