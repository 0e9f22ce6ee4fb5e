//! A run that is saved and taken up again ends as one that went straight on.

use std::path::PathBuf;

use crate::compile::{add_c, add_rust};
use crate::kit::*;
use crate::plan::*;
use crate::support::{Folder, assert_alike, repository};

const CUTS: usize = 4;

/// `cut` and `length` are in seconds.
#[track_caller]
fn assert_seamless(
    folder: &Folder,
    words: &str,
    warp: u32,
    length: f64,
    cuts: impl Iterator<Item = f64>,
) {
    let fly = |words: &str| folder.run(&format!("run {words} --warp {warp} --json")).clean().json();
    let straight = fly(&format!("{words} --for {length}"));
    for cut in cuts {
        fly(&format!("{words} --for {cut} --save cut.sfs"));
        let resumed = fly(&format!("cut.sfs --for {}", length - cut));
        assert_alike(&straight, &resumed, &format!("{words}, cut at {cut} s"));
    }
}

/// The start, the middle, and seeded points that are mostly in mid-tick.
fn cuts(length: f64, random: &mut fastrand::Rng) -> impl Iterator<Item = f64> {
    [0.0, length / 2.0].into_iter().chain((0..CUTS).map(move |_| length * random.f64().powi(2)))
}

fn vessels_in(folder: PathBuf) -> impl Iterator<Item = String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten();
    entries.map(|entry| {
        entry.unwrap().path().strip_prefix(repository("")).unwrap().display().to_string()
    })
}

#[test]
fn every_example_and_showcase_vessel_goes_on_from_any_cut() {
    let folder = with_showcase(Folder::new(""));
    let mods = std::fs::read_dir(repository("mods")).unwrap().map(|entry| entry.unwrap().path());
    // A plugin's vessel is flown where plugins are built.
    let in_lua = mods.filter(|each| !each.join("native").exists()).map(|each| each.join("vessels"));
    let mut vessels: Vec<String> =
        in_lua.chain([repository("examples/vessels")]).flat_map(vessels_in).collect();
    vessels.sort();
    assert!(vessels.len() >= 9, "{vessels:?}");
    let mut random = fastrand::Rng::with_seed(4);
    for vessel in vessels {
        let name = vessel.replace(['/', '\\'], "-");
        folder.write(&name, std::fs::read(repository(&vessel)).unwrap());
        let is_slow = ["cryo", "lifesupport"].iter().any(|name| vessel.contains(name));
        let (warp, length) = if is_slow { (10_000, 400_000.0) } else { (1, 300.0) };
        assert_seamless(&folder, &name, warp, length, cuts(length, &mut random));
    }
}

#[test]
fn a_cut_may_fall_while_things_are_half_done() {
    let rows = "core probeBrain; resources.ElectricCharge = 2
        tank fuelTank400 core; resources.LiquidFuel = 3
        jet jetEngine tank; stage = 0\nintake airIntake tank
        wing solarWing tank; modules.ModuleDeployableSolarPanel.actions.ExtendAction = 'Stage'
        xenon xenonTank700 core; attach = 'top'\ndrive ionDrive xenon; attach = 'surface', stage = 0";
    let mut random = fastrand::Rng::with_seed(5);
    assert_seamless(
        &hangar(rows, ""),
        "v.toml --pressure 0.9",
        1,
        40.0,
        cuts(40.0, &mut random).chain([0.51, 2.0]),
    );
}

#[test]
fn timers_that_on_start_sets_again_keep_their_beat() {
    let body = "function M:on_start()
        self:every(3, function() self.sum = self.sum + world.time end)
        self:every(0.7, 'add')
        if not self.rung then self:after(11, function() self.rung = world.time end) end
    end
    function M:add() self.sum = self.sum + self.part:request('LiquidFuel', world.time / 100) end";
    let fields =
        "sum = { default = 0, persistent = true }, rung = { type = 'number', persistent = true }";
    let folder = rigged("can can\na rig can", fields, body);
    assert_seamless(
        &folder,
        "v.toml",
        1,
        20.0,
        cuts(20.0, &mut fastrand::Rng::with_seed(6)).chain([3.0, 7.0, 11.0]),
    );
}

#[test]
fn a_save_keeps_its_pilot_unless_told_otherwise() {
    let folder = hangar("tank tank400\nengine engine200 tank; stage = 0", "");
    let spent = |words: &str| {
        fuel(&folder.run(&format!("run {words} --json")).clean().json(), ["tank"])[0] < 1.0
    };
    assert!(
        !spent("v.toml --pilot none --save idle.sfs") && !spent("v.toml --for 0 --save ready.sfs")
    );
    assert!(!spent("idle.sfs") && spent("idle.sfs --pilot auto"));
    assert!(spent("ready.sfs") && !spent("ready.sfs --pilot none"));
}

#[test]
fn random_numbers_go_on_where_they_left_off() {
    let body = "function M:on_start() self.sum = self.sum or math.random() end
        function M:fixed_update() self.sum = self.sum + math.random(1000) end";
    let folder = rigged("a rig\nb rig a", "sum = { type = 'number', persistent = true }", body);
    assert_seamless(&folder, "v.toml", 1, 2.0, [0.0, 0.5, 1.0].into_iter());
}

#[test]
fn the_vessels_of_the_example_plugins_go_on_from_any_tick() {
    let folder = Folder::new("");
    let read = |path: &str| std::fs::read_to_string(repository(path)).unwrap();
    let sources =
        ["lib.rs", "heat.rs"].map(|file| (file, read(&format!("mods/reactor/native/src/{file}"))));
    add_rust(&folder, "reactor", &sources.each_ref().map(|(file, text)| (*file, text.as_str())));
    add_c(&folder, "flywheel", &read("examples/c-plugin/flywheel.c"), "-lm");
    folder.write("mods/reactor/reactor.cfg", read("mods/reactor/reactor.cfg"));
    folder.write("mods/flywheel/flywheel.cfg", read("examples/c-plugin/flywheel.cfg"));
    let mut random = fastrand::Rng::with_seed(10);
    for vessel in ["mods/reactor/vessels/tug.toml", "examples/c-plugin/vessels/buoy.toml"] {
        folder.write("v.toml", read(vessel));
        // These two integrate by steps, so a tick that is cut in two would change their figures.
        let on_ticks = cuts(60.0, &mut random).map(|cut| (cut * 50.0).round() / 50.0);
        assert_seamless(&folder, "v.toml", 1, 60.0, on_ticks);
    }
}
