//! Saved modules, when the mods have changed since.

use crate::kit::*;
use crate::plan::*;
use crate::support::{Folder, module};

const X: &str = "x = { default = 0, persistent = true }";

/// Saves the vessel as a plan leaves it, in each format.
#[track_caller]
fn save(folder: &Folder, plan: &str) -> [&'static str; 3] {
    passes(folder, &format!("{plan} world:save('s.sfs') ship:save('s.craft') ship:save('s.toml')"));
    ["s.sfs", "s.craft", "s.toml"]
}

#[test]
fn saved_modules_match_by_id_and_then_in_order() {
    let modules = ["A", "B"].map(|name| module_file("test", name, X, "")).concat();
    let numbered = "for x, a in ipairs(ship.root:modules('A')) do a.x = x end";
    let with_ids = |ids: [&str; 2]| {
        part_file(
            "rig",
            &ids.map(|id| format!("MODULE {{; name = A; moduleID = {id}; }};")).concat(),
        )
    };
    let cases = [
        (rig_file(&["A", "A"]), rig_file(&["B", "A", "A"]), "0.0 1.0 2.0"),
        (with_ids(["l", "r"]), with_ids(["r", "l"]), "2.0 1.0"),
    ];
    for (before, after, expected) in cases {
        let folder = hangar("a rig", &(before + &modules));
        let files = save(&folder, numbered);
        folder.add(&after);
        for file in files {
            follow(&folder, file, &format!("is(names(ship.root:modules(), 'x'), '{expected}')"))
                .clean();
        }
    }
}

#[test]
fn the_data_of_a_mod_that_is_taken_away_is_whole_when_it_comes_back() {
    let body = "function M:on_save(node) node:add_node('LOG'):set('line', self.line) end
        function M:on_load(node) self.line = node:node('LOG') and node:node('LOG'):value('line') end";
    let q = module_file("q", "Q", X, body).replace("mods/q/", "extra/q/")
        + "--- extra/q/patch.cfg\nRESOURCE_DEFINITION\n{\nname = Snacks\ndensity = 1\n}
@PART[rig]\n{\nMODULE { name = Q }\nRESOURCE\n{\nname = Snacks\namount = 4\n}\n}";
    let folder = hangar("a rig", &(rig_file(&["P"]) + &module_file("p", "P", X, "") + &q));
    let both = "--mods mods --mods extra";
    for file in ["s.sfs", "s.craft", "s.toml"] {
        let plan = "local q = ship.root:module('Q') q.x, q.line = 7, 'dear log' ship.root:request('Snacks', 1)";
        follow(&folder, &format!("v.toml {both} --save {file}"), plan).clean();
        let away = follow(&folder, &format!("{file} --save {file}"), "ship.root:module('P').x = 2");
        away.exits(0).says(&["saved `Q`", "kept as massless"]);
        let plan = "local q = ship.root:module('Q')
            is(q.x, 7) is(q.line, 'dear log') is(ship.root:module('P').x, 2) is(ship.mass, 3)";
        follow(&folder, &format!("{file} {both}"), plan).clean();
    }
}

#[test]
fn a_module_that_is_inert_or_fails_to_load_keeps_its_data() {
    let good = module_file("test", "Test", X, "");
    let broken = [
        ("--- mods/test/modules/Test.lua\nsyntax error".into(), "cannot load"),
        (
            module_file(
                "test",
                "Test",
                X,
                "function M:on_awake() assert(not self.vessel.in_flight) end",
            ),
            "on_awake",
        ),
        (
            module_file(
                "test",
                "Test",
                X,
                "function M:on_load(_, from) self.x = 0 assert(from == 'config') end",
            ),
            "on_load",
        ),
        (
            module_file(
                "test",
                "Test",
                X,
                "function M:on_save(node) node:set('x', 0) error('no') end",
            ),
            "on_save",
        ),
        (module_file("test", "Test", X, "function M:start() self.x = {} end"), "finite number"),
    ];
    for (code, message) in broken {
        let folder = hangar("a rig; modules.Test.x = 7", &(rig_file(&["Test"]) + &good));
        folder.run("run v.toml --save s.sfs").clean();
        folder.add(&code);
        folder.run("run s.sfs --save s.sfs").exits(1).says(&[message]);
        folder.add(&good);
        follow(&folder, "s.sfs", "is(ship.root:module('Test').x, 7)").clean();
    }
}

#[test]
fn an_engine_keeps_its_settings_when_it_becomes_its_own_subclass_and_back() {
    let folder = hangar("a engine200", "");
    let engine = "local engine = ship.root:module('ModuleEngines')";
    let files = save(
        &folder,
        &format!("{engine} engine.thrustPercentage = 40 engine:set_groups('OnAction', 1)"),
    );
    let kept = format!(
        "{engine} is(engine.thrustPercentage, 40) is(names(engine:get_groups('OnAction')), 'Custom01')"
    );
    for file in files {
        folder.write(
            "mods/kit/fx.cfg",
            "@PART[engine200] { @MODULE[ModuleEngines] { @name = ModuleEnginesFX } }",
        );
        follow(
            &folder,
            &format!("{file} --save {file}"),
            &format!("{kept} is(engine.name, 'ModuleEnginesFX')"),
        )
        .clean();
        folder.write("mods/kit/fx.cfg", "");
        follow(&folder, file, &kept).clean();
    }
}

const VERSION_2: &str = "--- mods/test/modules/Test.lua
local M = part_module { version = 2, fields = { fraction = { default = 1, max = 1, persistent = true } } }
function M:on_migrate(node, from)
  print('from', from, self.fraction)
  node:set('fraction', node:number('percent') / 100)
  node:set('percent', nil)
end
function M:on_load(_, source) if source == 'save' then print(self.fraction) end end
return M";

#[test]
fn a_migration_runs_once_before_the_fields_are_filled() {
    let folder = rigged(
        "a rig; modules.Test.percent = 50",
        "percent = { default = 0, persistent = true }",
        "",
    );
    let files = save(&folder, "");
    folder.add(VERSION_2);
    for file in files {
        let run = || folder.run(&format!("run {file} --save {file}")).clean();
        assert_eq!(run().printed(), ["from 1 1.0", "0.5"]);
        assert_eq!(run().printed(), ["0.5"]);
        assert!(!folder.read(file).contains("percent"));
    }
}

#[test]
fn data_from_a_newer_version_stops_the_module_and_is_kept() {
    let folder = hangar("a rig; modules.Test.fraction = 0.25", &(rig_file(&["Test"]) + VERSION_2));
    folder.run("run v.toml --save s.sfs").clean();
    folder.add(&module_file("test", "Test", "fraction = { default = 9, persistent = true }", ""));
    let output = folder.run("run s.sfs --save s.sfs --json").exits(1).says(&["saved by version 2"]);
    assert_eq!(module(&output.json(), "a", "Test")["status"], "faulted");
    folder.add(VERSION_2);
    assert_eq!(folder.run("run s.sfs").clean().printed(), ["0.25"]);
}

#[test]
fn a_renamed_module_answers_to_its_old_name_in_saves_configs_and_lookups() {
    let folder = rigged("a rig; modules.Test.x = 7", X, "");
    let files = save(&folder, "");
    std::fs::remove_file(folder.path("mods/test/modules/Test.lua")).unwrap();
    folder.write(
        "mods/test/modules/New.lua",
        format!("return part_module {{ aliases = {{ 'Test' }}, fields = {{ {X} }} }}"),
    );
    for name in ["Test", "New"] {
        folder.add(&rig_file(&[name]));
        for file in files.into_iter().chain(["v.toml"]) {
            follow(
                &folder,
                file,
                "local new = ship.root:module('Test') is(new.name, 'New') is(new.x, 7)",
            )
            .clean();
        }
    }
}

#[test]
fn keys_that_a_module_no_longer_knows_are_kept_and_its_own_do_not_pile_up() {
    let body = "function M:on_load(node) self.rows = #node:nodes('ROW') end
        function M:on_save(node) for _ = 1, self.rows - 1 do node:add_node('ROW'):add('n', 1) end end";
    let folder =
        rigged("a rig; modules.Test = { old = 'mine', OLD = { a = 1 }, ROW = [{}, {}] }", "", body);
    folder.run("run v.toml --save s.sfs").clean();
    for rows in [1, 0] {
        let text = folder.read("s.sfs");
        assert_eq!((text.matches("ROW").count(), text.matches("old = mine").count()), (rows, 1));
        assert_eq!(text.matches("OLD").count(), 1);
        folder.run("run s.sfs --save s.sfs").clean();
    }
}

#[test]
fn every_type_of_field_survives_a_save() {
    let fields = "n = { type = 'number' }, i = { type = 'integer' }, b = { type = 'boolean' }, \
        at = { type = 'vector' }, tint = { type = 'colour' }, shape = { type = 'curve' }, cleared = { type = 'string' }, \
        rows = { nodes = 'ROW', fields = { x = 0, inner = { nodes = 'IN', fields = { s = '' } } } }, \
        none = { nodes = 'NONE', fields = { x = 0 } }";
    let class = format!(
        "--- mods/test/modules/A.lua\nlocal fields = {{ {fields} }}
        for _, field in pairs(fields) do field.persistent = true end return part_module {{ fields = fields }}"
    );
    let config = part_file("rig", "MODULE {; name = A; cleared = x; NONE { x = 1 }; }");
    let folder = hangar("a rig", &(config + &class));
    let plan = "local a = ship.root:module('A')
        a.n, a.i, a.b, a.at, a.tint = 0.1 + 0.2, math.maxinteger, false, { 1e-300, -2, 3e300 }, { 0, 0.5, 1, 0.25 }
        a.shape, a.cleared, a.none = { { 0, 1, 2, 3 }, { 1, 5 } }, nil, {}
        a.rows = { { x = 1, inner = { { s = 'a' }, { s = '' } } }, { x = 2 } }
        print(a.shape:evaluate(0.3))";
    let shape = said(&passes(&folder, plan))[0].to_owned();
    let check = format!(
        "local a = ship.root:module('A')
        assert(a.n == 0.1 + 0.2 and a.i == math.maxinteger and a.b == false and math.abs(a.shape:evaluate(0.3) - {shape}) < 1e-12)
        assert(a.at.x == 1e-300 and a.at.z == 3e300 and a.tint.a == 0.25)
        is(a.cleared, nil) is(#a.none, 0) is(names(a.rows, 'x'), '1.0 2.0') is(names(a.rows[1].inner, 's'), 'a ')"
    );
    for file in save(&folder, plan) {
        follow(&folder, file, &check).clean();
    }
}

#[test]
fn a_vessel_with_missing_parts_is_named_and_kept_while_the_others_run() {
    let folder =
        hangar("tank tank400\nengine engine200 tank; stage = 0", &part_file("rare", "mass = 3"));
    let plan = "ship.throttle = 1 ship:stage()
        launch { name = 'Relic', part = { { name = 'rare' } } }
        edit { name = 'Sketch', part = { { name = 'rare' } } }";
    follow(&folder, "v.toml --for 0 --save s.sfs", plan).clean();
    folder.write("mods/kit/rare.cfg", "");
    let away = folder.run("run s.sfs --for 10 --save s.sfs --json").exits(0);
    let report = away.says(&["`Relic` is kept", "`Sketch` is kept", "`rare`", "s.sfs:"]).json();
    assert_eq!(report["kept_vessels"][0], "Relic");
    assert!(fuel(&report, ["tank"])[0] < 120.0);
    folder.add(&part_file("rare", "mass = 3"));
    follow(
        &folder,
        "s.sfs",
        "is(world:vessel('Relic').mass, 3) is(ship.name, 'Sketch') assert(ship.in_editor)",
    )
    .clean();
}

#[test]
fn data_saved_under_one_id_outlasts_a_module_of_another() {
    let with_ids = |ids: &[&str]| {
        let nodes = ids.iter().map(|id| format!("MODULE {{; name = A; moduleID = {id}; }};"));
        part_file("rig", &nodes.collect::<String>())
    };
    let folder = hangar("a rig", &(with_ids(&["q"]) + &module_file("test", "A", X, "")));
    passes(&folder, "ship.root:module('q').x = 7 world:save('1.sfs')");
    folder.add(&with_ids(&["p"]));
    follow(
        &folder,
        "1.sfs",
        "is(ship.root:module('p').x, 7) ship.root:module('p').x = 1 world:save('2.sfs')",
    )
    .says(&["`A` with the id `q`"]);
    folder.add(&with_ids(&["p", "q"]));
    follow(&folder, "2.sfs", "is(names(ship.root:modules(), 'x'), '1.0 7.0')").clean();
}

#[test]
fn crossfeed_that_a_file_or_a_script_gave_outlasts_what_modules_set_as_they_start() {
    let rows = "a can\nopen sideDecoupler a; crossfeed = true\nshut dockingPort a\nown rig a; attach = 'surface'";
    let opens =
        module_file("test", "Test", "", "function M:start() self.part.crossfeed = true end");
    let folder = hangar(
        rows,
        &(part_file("rig", "node_attach = 1, 0, 0, 1, 0, 0; MODULE { name = Test }") + &opens),
    );
    let check = "is(names({ ship:part('open'), ship:part('shut'), ship:part('own') }, 'crossfeed'), 'true false false')";
    let plan = format!(
        "ship:part('shut').crossfeed, ship:part('own').crossfeed = false, false ship:unload() ship:load() {check}"
    );
    for file in save(&folder, &plan) {
        let then_a_player = "ship:part('shut'):module('ModuleDockingNode'):EnableXFeed() is(ship:part('shut').crossfeed, true)";
        follow(&folder, file, &format!("{check} {then_a_player}")).clean();
    }
}

#[test]
fn a_docked_joint_is_one_in_every_format() {
    let folder = hangar("a can\nport dockingPort a", "");
    let plan =
        "local guest = launch { name = 'Guest', part = { { id = 'other', name = 'dockingPort' } } }
        world.active_vessel = ship ship:part('port'):dock(guest.root)";
    for file in save(&folder, plan) {
        follow(
            &folder,
            file,
            "ship:part('port'):undock() is(ids(world:vessel('Guest').parts), 'other')",
        )
        .clean();
    }
}

#[test]
fn a_process_made_where_only_a_save_would_make_it_again_gets_a_warning() {
    let body = "function M:on_load() self.part:process { outputs = { Ore = 1 } } end";
    let folder = crate::plan::rigged("a rig", "", body);
    folder.run("run v.toml").exits(0).says(&["Test makes a process in on_load", "on_start"]);
}
