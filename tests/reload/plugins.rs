//! Plugins that change, break and crash under a run.

use crate::compile::{add_c, build_command, manifest, plugin_path, shared_target};
use crate::support::{Folder, Output, module};
use crate::watched::*;

const METER_C: &str = r#"#include "crossfeed.h"
typedef struct { double rate, ticks, total; } Meter;
static int ticked;
static void on_start(void *self, cf_value part, cf_value arguments) { cf_world_log("info", WORD); }
static void fixed_update(void *instance, cf_value part, double dt) {
  Meter *self = instance;
  self->ticks += 1, self->total += self->rate;
  if (!ticked++) cf_world_log("info", "ticked");
#ifdef CRASH
  if (ticked == 60) abort();
#endif
}
static const cf_definition METER = {
  .name = NAME,
  .size = sizeof(Meter),
  .members = (const cf_member[]){CF_MEMBER(Meter, rate), CF_MEMBER(Meter, ticks), CF_MEMBER(Meter, total), {0}},
  .methods = (const cf_method[]){{"on_start", on_start}, {0}},
  .fixed_update = fixed_update,
};
CF_PLUGIN {
  cf_value ticks = CF_MAP(CF_ENTRY("default", 0.0), CF_ENTRY("persistent", cf_boolean(true)));
  cf_define(&METER, CF_MAP(CF_ENTRY("fields", CF_MAP(CF_ENTRY("rate", 1.0), CF_ENTRY("ticks", ticks), CF_ENTRY("total", 0.0)))));
}"#;

/// A library with a meter of this name, which says a word when it starts.
pub fn library(name: &str, word: &str, flags: &str) -> Vec<u8> {
    let folder = Folder::new("");
    add_c(&folder, "m", METER_C, &format!("-DNAME=\"{name}\" -DWORD=\"{word}\" {flags}"));
    std::fs::read(folder.path(&plugin_path("m"))).unwrap()
}

pub fn native_rig() -> Folder {
    let folder = rig();
    std::fs::remove_file(folder.path(METER)).unwrap();
    folder.write(&plugin_path("m"), library("Meter", "first", ""));
    folder
}

#[test]
fn a_new_library_takes_over_and_half_of_one_does_not() {
    let (mut run, second) = (Watched::start(native_rig()), library("Meter", "second", ""));
    let said = run.put(&plugin_path("m"), &second[..second.len() / 2]);
    assert_says(said, &["truncated", "not reloaded"]);
    assert_says(run.put(&plugin_path("m"), &second), &["second", "1 module started"]);
    // Writing over a library that is loaded would crash a host that had not loaded a copy.
    run.folder.write(&plugin_path("m"), library("Meter", "third", ""));
    run.until("third");
    run.until("ticked");
    let report = run.finish().json();
    assert_counted_every_tick(&report);
    assert_eq!(meter(&report)["total"], meter(&report)["ticks"]);
}

#[test]
fn a_module_moves_from_lua_to_native_and_back() {
    let mut run = Watched::start(rig());
    let lua = edited(&run.folder, METER, &[("v1", "again")]);
    save(&run.folder, &plugin_path("m"), library("Meter", "native", ""));
    run.until("defined twice");
    std::fs::remove_file(run.folder.path(METER)).unwrap();
    run.until("a: native");
    run.until("ticked");
    save(&run.folder, METER, lua);
    run.until("defined twice");
    std::fs::remove_file(run.folder.path(&plugin_path("m"))).unwrap();
    assert_says(run.until("mods/m/plugins/"), &["again reloaded"]);
    let report = run.finish().json();
    assert_counted_every_tick(&report);
    assert_eq!(meter(&report)["total"], meter(&report)["ticks"]);
}

#[test]
fn after_a_crash_the_run_goes_on_and_a_mended_plugin_comes_back() {
    let folder = rig();
    folder.write(
        METER,
        edited(&folder, METER, &[("-- tick", "self.kept = self.kept or { self.ticks }")]),
    );
    folder.write(CONFIG, edited(&folder, CONFIG, &[("// more", "MODULE { name = Wild }")]));
    folder.write(&plugin_path("wild"), library("Wild", "unsound", "-DCRASH"));
    let mut run = Watched::start(folder);
    run.until("aborted");
    run.until("watching");
    let said = run.edit(METER, &[("'v1'", "'kept', self.kept[1]")]);
    assert_says(said, &["kept 1.0 reloaded"]);
    assert_says(run.put(&plugin_path("wild"), library("Wild", "mended", "")), &["mended"]);
    run.until("Wild on a: ticked");
    let report = run.finish().exits(1).json();
    assert_counted_every_tick(&report);
    assert_eq!(meter(&report)["total"], meter(&report)["ticks"]);
    assert_eq!(module(&report, "a", "Wild")["status"], "running");
}

#[test]
fn a_table_and_a_chart_keep_what_was_recorded_before_a_crash() {
    let folder = rig();
    folder.write(CONFIG, edited(&folder, CONFIG, &[("// more", "MODULE { name = Wild }")]));
    folder.write(&plugin_path("wild"), library("Wild", "unsound", "-DCRASH"));
    let options = "--csv t.csv --plot t.svg --field Meter.ticks --every 0.1";
    folder.run(&format!("run v.toml --watch --for 2 {options}")).exits(1);
    let table = folder.read("t.csv");
    let mut rows = table.lines().map(|line| line.split(',').collect::<Vec<_>>());
    assert_eq!(rows.next().unwrap()[4..], ["a.Meter.ticks", "Ore", "event"]);
    let rows: Vec<[f64; 3]> =
        rows.map(|row| [0, 4, 5].map(|it| row[it].parse().unwrap())).collect();
    assert!(rows.is_sorted_by(|a, b| a[0] < b[0]), "{table}");
    for tenth in (0..=20).map(f64::from) {
        assert!(rows.contains(&[tenth / 10.0, 5.0 * tenth, 40.0]), "{tenth} of {table}");
    }
    assert!(folder.read("t.svg").contains("2.00 s of flight"));
}

#[test]
fn a_change_to_a_plugins_source_rebuilds_it_while_the_run_goes_on() {
    const SOURCE: &str = "mods/rebuilt/native/src/lib.rs";
    let folder = rig();
    std::fs::remove_file(folder.path(METER)).unwrap();
    folder.write("mods/rebuilt/native/Cargo.toml", manifest("rebuilt"));
    folder.write(
        SOURCE,
        r#"use crossfeed_sdk::prelude::*;
#[derive(Default, Fields)]
struct Meter { #[field] rate: f64, #[field] ticks: f64 }
impl PartModule for Meter {
    fn start(&mut self, _: &mut Part) -> Result<()> { world().log("info", "first") }
    fn fixed_update(&mut self, _: &mut Part, _: f64) -> Result<()> { self.ticks += 1.0; Ok(()) }
}
export_modules!(Meter);"#,
    );
    Output::of(&mut build_command(&folder, "")).clean();
    let mut command = folder.command(WATCH);
    command.env("CARGO_TARGET_DIR", shared_target());
    let mut run = Watched::spawn(command, folder);
    run.until("watching");
    save(&run.folder, SOURCE, edited(&run.folder, SOURCE, &[("+= 1.0", "+= \"one\"")]));
    assert_says(run.until("lib.rs:6"), &["building the plugin of mod `rebuilt`", "cannot add"]);
    let said = run.edit(SOURCE, &[("+= \"one\"", "+= 1.0"), ("first", "second")]);
    assert_says(said, &["second", "1 module started"]);
    assert_counted_every_tick(&run.finish().json());
}
