//! Edits to configs and manifests, and mods that come and go.

use serde_json::json;

use crate::support::{module, part};
use crate::watched::*;

#[test]
fn a_new_rate_counts_from_the_next_tick_and_a_broken_edit_changes_nothing() {
    let mut run = Watched::start(rig());
    let said = run.edit(CONFIG, &[("rate = 1", "rate = 1000")]);
    assert_says(said.clone(), &["v1 reloaded rate 1000.0"]);
    let good = run.folder.read(CONFIG);
    assert_says(run.edit(CONFIG, &[("1000", "fast")]), &["rig.cfg:8", "not reloaded"]);
    assert_says(run.put(CONFIG, &good[..good.find("RESOURCE").unwrap()]), &["not reloaded"]);
    let report = run.finish().exits(1).json();
    assert_counted_every_tick(&report);

    let time: f64 =
        said.split(['[', ']']).nth(1).unwrap().trim_end_matches('s').trim().parse().unwrap();
    let (before, all) = ((time / 0.02).round(), meter(&report)["ticks"].as_f64().unwrap());
    assert_eq!(meter(&report)["total"], before + (all - before) * 1000.0);
}

#[test]
fn a_value_that_the_run_has_changed_outlasts_the_config() {
    let folder = rig();
    folder.write(METER, edited(&folder, METER, &[("-- tick", "self.rate = 5")]));
    let mut run = Watched::start(folder);
    assert_says(run.edit(CONFIG, &[("rate = 1", "rate = 2")]), &["reloaded rate 5.0"]);
}

#[test]
fn a_part_follows_its_config_and_no_amount_changes() {
    let mut run = Watched::start(rig());
    let more = "RESOURCE { name = XenonGas\n amount = 0\n maxAmount = 7 }";
    let changes =
        [("mass = 1", "mass = 2"), ("= 10\n", "= 20\n"), ("100", "200"), ("// more", more)];
    run.edit(CONFIG, &changes);
    let report = run.finish().exits(0).json();
    let tanks = json!({
        "Ore": { "amount": 40.0, "capacity": 200.0 },
        "XenonGas": { "amount": 0.0, "capacity": 7.0 },
    });
    assert_eq!(part(&report, "a")["resources"], tanks);
    assert_eq!(report["vessels"][0]["mass"], 2.4);
}

#[test]
fn a_patch_applies_when_it_comes_and_no_longer_when_it_goes() {
    let mut run = Watched::start(rig());
    let said = run.put("mods/m/deep/er/faster.cfg", "@PART[rig] { @MODULE[Meter] { @rate *= 3 } }");
    assert_says(said, &["reloaded rate 3.0"]);
    assert_says(run.edit(CONFIG, &[("rate = 1", "rate = 2")]), &["reloaded rate 6.0"]);
    std::fs::remove_file(run.folder.path("mods/m/deep/er/faster.cfg")).unwrap();
    assert_says(run.verdict(), &["reloaded rate 2.0"]);
    assert_counted_every_tick(&run.finish().exits(0).json());
}

#[test]
fn a_mod_that_goes_and_comes_back_finds_its_data() {
    let mut run = Watched::start(rig());
    run.folder.add(
        "--- away/modules/Guest.lua
local G = part_module { fields = { visits = { default = 0, persistent = true } } }
function G:on_start() self.visits = self.visits + 1 print('visit', self.visits) end
return G
--- away/guest.cfg\n@PART[rig] { MODULE { name = Guest } }",
    );
    let (away, home) = (run.folder.path("away"), run.folder.path("mods/guest"));
    std::fs::rename(&away, &home).unwrap();
    assert_says(run.verdict(), &["visit 1.0"]);
    assert_says(run.edit("mods/guest/modules/Guest.lua", &[("'visit'", "'call'")]), &["call 2.0"]);
    std::fs::rename(&home, &away).unwrap();
    run.verdict();
    std::fs::rename(&away, &home).unwrap();
    assert_says(run.verdict(), &["call 3.0"]);
    assert_counted_every_tick(&run.finish().exits(0).json());
}

#[test]
fn a_module_whose_file_goes_is_inert_until_it_is_back() {
    let mut run = Watched::start(rig());
    let text = edited(&run.folder, METER, &[("'v1'", "'back', self.ticks > 0")]);
    std::fs::remove_file(run.folder.path(METER)).unwrap();
    assert_says(run.verdict(), &["Meter", "rig.cfg:7"]);
    assert_says(run.put(METER, text), &["back true"]);
    assert_eq!(module(&run.finish().exits(0).json(), "a", "Meter")["status"], "running");
}

#[test]
fn a_part_in_use_outlasts_its_config() {
    let mut run = Watched::start(rig());
    let text = edited(&run.folder, CONFIG, &[("rate = 1", "rate = 4")]);
    std::fs::remove_file(run.folder.path(CONFIG)).unwrap();
    run.verdict();
    assert_says(run.put(CONFIG, text), &["reloaded rate 4.0"]);
    assert_counted_every_tick(&run.finish().json());
}

#[test]
fn a_manifest_is_taken_in_unless_it_would_stop_its_mod() {
    let folder = rig();
    folder.write("mods/base/lib/word.lua", "return 'borrowed'");
    folder.write("mods/m/mod.toml", "version = '1.0.0'");
    let mut run = Watched::start(folder);
    assert_says(run.put("mods/m/mod.toml", "version = "), &["mod.toml:1", "not reloaded"]);
    assert_says(run.put("mods/m/mod.toml", "dependencies.bass = '*'"), &["`bass`", "not reloaded"]);
    assert_says(run.put("mods/m/mod.toml", "version = '1.0.1'"), &["info: reloaded"]);
    let said = run.edit(
        METER,
        &[("local ticked", "local word = require('base.word')\nlocal ticked"), ("'v1'", "word")],
    );
    assert_says(said, &["list `base` under [dependencies]", "not reloaded"]);
    assert_says(run.put("mods/m/mod.toml", "dependencies.base = '*'"), &["borrowed reloaded"]);
    assert_counted_every_tick(&run.finish().json());
}

#[test]
fn a_linked_mod_is_watched_where_it_really_is() {
    let folder = rig();
    std::fs::rename(folder.path("mods/m"), folder.path("checkout")).unwrap();
    std::os::unix::fs::symlink("../checkout", folder.path("mods/m")).unwrap();
    std::os::unix::fs::symlink("..", folder.path("checkout/modules/loop")).unwrap();
    let mut run = Watched::start(folder);
    assert_says(run.edit("checkout/modules/Meter.lua", &[("v1", "v2")]), &["v2 reloaded"]);
}
