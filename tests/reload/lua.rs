//! Edits to modules and libraries.

use serde_json::json;

use crate::support::{module, part};
use crate::watched::*;

#[test]
fn new_code_runs_on_the_state_that_the_old_had_come_to() {
    let folder = rig();
    let keeps = "self.notes = self.notes or { first = { self.ticks }, part = self.part }";
    folder.write(METER, edited(&folder, METER, &[("-- tick", keeps)]));
    let mut run = Watched::start(folder);
    let tells = "'v2', self.notes.first[1], self.notes.part == self.part";
    let said = run.edit(METER, &[("'v1'", tells)]);
    assert_says(said, &["v2 1.0 true reloaded", "reloaded mods/m/modules/Meter.lua: 1 module"]);
    run.until("ticked");
    let report = run.finish().exits(0).json();
    assert_counted_every_tick(&report);
    assert_eq!(meter(&report)["total"], meter(&report)["ticks"]);
    assert_eq!(part(&report, "a")["resources"]["Ore"]["amount"], 40.0);
}

#[test]
fn each_way_that_editors_save_is_heard() {
    let mut run = Watched::start(rig());
    let (file, backup) = (run.folder.path(METER), run.folder.path(&format!("{METER}~")));
    run.folder.write(METER, edited(&run.folder, METER, &[("v1", "v2")]));
    run.until("v2 reloaded");

    let text = edited(&run.folder, METER, &[("v2", "v3")]);
    run.folder.write("mods/m/modules/.Meter.lua.swp", "not Lua");
    std::fs::rename(&file, &backup).unwrap();
    run.folder.write(METER, text);
    run.until("v3 ");

    // A file put back from an archive has its old date, and here its old length too.
    let date = file.metadata().unwrap().modified().unwrap();
    run.folder.write("draft", edited(&run.folder, METER, &[("v3", "v4")]));
    std::fs::File::open(run.folder.path("draft")).unwrap().set_modified(date).unwrap();
    std::fs::rename(run.folder.path("draft"), &file).unwrap();
    run.until("v4 reloaded");
    assert!(meter(&run.finish().json())["ticks"].as_f64() >= Some(1.0));
}

#[test]
fn a_broken_edit_leaves_the_last_good_version_running() {
    let mut run = Watched::start(rig());
    let good = run.folder.read(METER);
    for (broken, problem) in [
        ("function M:oops(", "Meter.lua:15"),
        ("error('at load')", "at load"),
        ("function M:on_awake() error('in the prefab') end", "in the prefab"),
        ("function M:start() self.part:tank('Ore').amount = 0 error('late') end", "late"),
        ("while true do end", "Meter.lua:14"),
    ] {
        let said = run.put(METER, good.replace("-- methods", broken));
        assert_says(said, &[problem, "not reloaded", "the last good version"]);
    }
    assert_says(run.put(METER, good.replace("v1", "v2")), &["v2 reloaded", "1 module started"]);
    let report = run.finish().exits(1).json();
    assert_counted_every_tick(&report);
    assert_eq!(part(&report, "a")["resources"]["Ore"]["amount"], 40.0);
    assert_eq!(report["faults"], json!([]));
}

#[test]
fn mending_a_faulted_module_revives_it_with_its_state() {
    let mut run = Watched::start(rig());
    run.edit(METER, &[("-- tick", "self.total = 1000 error('bang')")]);
    assert_says(run.until("Meter.lua:12"), &["failed in fixed_update"]);
    assert_says(run.edit(METER, &[("self.total = 1000 error('bang')", "")]), &["v1 reloaded"]);
    run.until("ticked");
    let report = run.finish().json();
    assert!(meter(&report)["total"].as_f64() > Some(1000.0));
    assert_eq!(report["faults"], json!([]));
}

#[test]
fn a_module_that_was_broken_from_the_start_comes_to_life() {
    let folder = rig();
    folder.write(METER, edited(&folder, METER, &[("-- methods", "oops(")]));
    let mut run = Watched::spawn(folder.command(WATCH), folder);
    run.until("watching");
    run.edit(METER, &[("oops(", "")]);
    run.until("ticked");
    assert!(meter(&run.finish().json())["ticks"].as_f64() >= Some(1.0));
}

#[test]
fn fields_may_come_go_and_change_their_type() {
    let folder = rig();
    let fields = "count = 0, word = '', spare = { default = 0, persistent = true }, still = 1,";
    let sets = "self.count, self.word, self.spare = 7, 'seven', 9";
    folder.write(METER, edited(&folder, METER, &[("-- fields", fields), ("-- tick", sets)]));
    let mut run = Watched::start(folder);
    let retyped = "count = '', word = 3, fresh = 5, still = 2,";
    let said = run.edit(METER, &[(fields, retyped), (sets, "")]);
    assert_says(said, &["`word` of Meter is now a number"]);
    run.edit(METER, &[("fresh", "spare = { default = 0, persistent = true }, fresh")]);
    let report = run.finish().exits(0).json();
    let found = ["count", "word", "fresh", "still", "spare"].map(|name| &meter(&report)[name]);
    assert_eq!(json!(found), json!(["7", 3.0, 5.0, 2.0, 9.0]));
    assert_counted_every_tick(&report);
}

#[test]
fn a_new_version_migrates_what_the_old_one_held() {
    let mut run = Watched::start(rig());
    let migrates = "function M:on_migrate(node) node:set('ticks', node:number('ticks') + 1e6) end";
    run.edit(METER, &[("{ fields", "{ version = 2, fields"), ("-- methods", migrates)]);
    run.edit(METER, &[("v1", "v2")]);
    let report = run.finish().exits(0).json();
    let ticks = (report["time"].as_f64().unwrap() / 0.02).round();
    assert_eq!(meter(&report)["ticks"], ticks + 1e6);
}

#[test]
fn a_library_or_a_parent_reloads_those_who_use_it() {
    let folder = rig();
    folder.add(
        "--- mods/base/lib/word.lua\nreturn 'one'
--- mods/base/modules/Base.lua
local B = part_module {}
function B:start() print('base says', 'hello') end
return B
--- mods/m/mod.toml\ndependencies.base = '*'",
    );
    let uses = [("{ fields", "{ extends = 'Base', fields"), ("'v1'", "require('base.word')")];
    folder.write(METER, edited(&folder, METER, &uses));
    let mut run = Watched::start(folder);
    assert_says(run.put("mods/base/lib/word.lua", "return 'two'"), &["two reloaded"]);
    assert_says(run.edit("mods/base/modules/Base.lua", &[("hello", "bye")]), &["base says bye"]);
    assert_says(
        run.put("mods/base/lib/word.lua", "return 'three"),
        &["word.lua:1", "not reloaded"],
    );
    assert_says(run.put("mods/base/lib/word.lua", "return 'four'"), &["four reloaded"]);
    assert_counted_every_tick(&run.finish().json());
}

#[test]
fn only_the_edited_mod_starts_anew_and_its_siblings_follow() {
    let folder = rig();
    folder.add(
        "--- mods/other/modules/Reader.lua
local R = part_module { fields = { starts = 0, seen = 0 } }
function R:on_start() self.starts, self.meter = self.starts + 1, self.part:module('Meter') end
function R:update() self.seen = self.meter.ticks end
return R",
    );
    folder.write(CONFIG, edited(&folder, CONFIG, &[("// more", "MODULE { name = Reader }")]));
    let mut run = Watched::start(folder);
    run.edit(METER, &[("v1", "v2")]);
    run.until("ticked");
    let report = run.finish().exits(0).json();
    let expected = json!({ "starts": 1.0, "seen": meter(&report)["ticks"] });
    assert_eq!(module(&report, "a", "Reader")["fields"], expected);
}

#[test]
fn a_broken_mod_holds_up_no_other() {
    let folder = rig();
    folder.write("mods/other/modules/Idle.lua", "return part_module {}");
    let mut run = Watched::start(folder);
    assert_says(run.put("mods/other/modules/Idle.lua", "return part_module {"), &["not reloaded"]);
    assert_says(run.edit(METER, &[("v1", "v2")]), &["v2 reloaded", "1 module started"]);
}

#[test]
fn after_a_hundred_reloads_an_event_makes_one_call_and_after_the_part_none() {
    let folder = rig();
    let listens = "function M:start()
  self:subscribe('ping', function() print('heard') end)
  self:every(1000, function() print('rang') end)
  self.part:process { outputs = { Ore = 1e-3 } }
end";
    folder.write(METER, edited(&folder, METER, &[("-- methods", listens)]));
    folder.add(
        "--- v.toml
part = [{ id = 'root', name = 'girder' }, { id = 'a', name = 'rig', parent = 'root' }]
--- plan.lua
local a = ship:part('a')
wait_until(function() return a:module('Meter').rate == 2 end)
assert(math.abs(a:tank('Ore').amount - 10 - world.time * 1e-3) < 1e-9, 'a process was doubled')
world:publish('ping') wait(0.1) a:explode() world:publish('ping') wait(0.1) print('over') wait(1e6)",
    );
    let mut run = Watched::spawn(folder.command(&format!("{WATCH} --script plan.lua")), folder);
    run.until("ticked");
    for _ in 0..100 {
        run.edit(METER, &[("return M", "return M ")]);
    }
    run.edit(CONFIG, &[("rate = 1", "rate = 2")]);
    run.until("over");
    assert_eq!(run.finish().exits(0).stderr.matches("heard").count(), 1);
}

#[test]
fn an_engine_burns_on_through_a_reload_as_if_there_had_been_none() {
    let folder = rig();
    folder.add(
        "--- v.toml
part = [
    { id = 'a', name = 'rig' },
    { id = 'tank', name = 'tank400', parent = 'a' },
    { id = 'engine', name = 'engine200', parent = 'tank', stage = 0 },
]",
    );
    let mut run = Watched::start(folder);
    run.put("mods/m/title.cfg", "@PART[engine200] { %title = Renamed }");
    run.edit(METER, &[("v1", "v2")]);
    run.until("ticked");
    let undisturbed = rig();
    undisturbed.write("v.toml", run.folder.read("v.toml"));
    let report = run.finish().exits(0).json();
    let expected = undisturbed.run(&format!("run v.toml --for {} --json", report["time"])).json();
    for figure in ["mass", "thrust", "delta_v_spent"] {
        let expected = expected["vessels"][0][figure].as_f64().unwrap();
        assert!(expected > 0.0);
        crate::support::assert_near(&report["vessels"][0][figure], expected, 1e-9);
    }
}

#[test]
fn a_watched_run_ends_by_itself_after_its_time() {
    let report = rig().run(&format!("{WATCH} --for 0.3")).clean().json();
    assert_eq!(meter(&report)["ticks"], 15.0);
}
