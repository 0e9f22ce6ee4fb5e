//! The mods folder, `mod.toml`, `require` and localisation.

use crate::kit::*;
use crate::support::{Folder, Output, module, part};

/// A mod with a manifest, which says its name as it loads.
fn talker(name: &str, manifest: &str) -> String {
    let module = module_file(name, &name.to_uppercase(), "", &format!("print('{name}')"));
    format!("--- mods/{name}/mod.toml\n{manifest}\n{module}")
}

fn load(mods: &[String]) -> Output {
    hangar("root core", &mods.concat()).run("run v.toml --for 0 --json")
}

#[test]
fn mods_load_after_their_dependencies_and_otherwise_by_name() {
    let mods = [
        talker("a", "[dependencies]\nc = '^1.2'\nabsent = { optional = true }"),
        talker("b", ""),
        talker("c", "version = '1.3'\ndependencies.d = { version = '*', optional = true }"),
        talker("d", "dependencies.stock = '*'"),
    ];
    assert_eq!(load(&mods).clean().printed(), ["d", "c", "a", "b"]);
}

#[test]
fn a_mod_whose_manifest_is_not_met_is_named_and_the_others_load() {
    let manifests = [
        ("dependencies.basse = '1'", "needs `basse`, which is not installed"),
        ("dependencies.basse = '1'", "did you mean `base`?"),
        ("dependencies.base = '2'", "needs `base` ^2, but 1.0.0 is installed"),
        ("dependencies.base = { version = '2', optional = true }", "1.0.0 is installed"),
        ("dependencies.base = 'newest'", "dependency `base`"),
        ("dependencies.bad = '*'", "cycle: bad → bad"),
        ("crossfeed = '>=99'", "needs Crossfeed >=99"),
        ("version = 'one'", "not a version"),
        ("name = ", ""),
    ];
    for (manifest, message) in manifests {
        let mods = [talker("base", "version = '1.0.0'"), talker("bad", &format!("\n{manifest}"))];
        let output = load(&mods).exits(1).says(&["mod.toml:2", message]);
        assert_eq!(output.printed(), ["base"], "{manifest}");
        assert_eq!(pieces(&output.json()), ["root"]);
    }
}

#[test]
fn a_cycle_of_dependencies_is_named_and_so_are_the_mods_that_it_holds_up() {
    let needs = |name, other| talker(name, &format!("dependencies.{other} = '*'"));
    let output = load(&[needs("a", "b"), needs("b", "c"), needs("c", "a"), needs("d", "a")]);
    let output = output.exits(1).says(&["a → b → c → a", "`d` cannot load: it needs `a`"]);
    assert!(output.printed().is_empty());
}

#[test]
fn two_mods_that_define_one_module_are_both_named() {
    let twins = ["one", "two"].map(|owner| module_file(owner, "Twin", "", ""));
    let output = load(&twins).exits(1);
    let said = output.stderr.replace('\\', "/");
    assert!(said.contains("mods/one/modules/Twin.lua and in mods/two/modules/Twin.lua"), "{said}");
}

#[test]
fn a_users_module_part_or_resource_replaces_a_bundled_one_in_silence() {
    let files = module_file("mine", "LaunchClamp", "", "")
        + &part_file("tank400", "mass = 7; RESOURCE { name = Ore; amount = 2; maxAmount = 2 }")
        + "--- mods/mine/ore.cfg\nRESOURCE_DEFINITION {\nname = Ore\ndensity = 1\n}";
    let folder = hangar("tank tank400\nclamp launchClamp tank", &files);
    let report = folder.run("run v.toml --for 0 --json").clean().json();
    assert_eq!(module(&report, "clamp", "LaunchClamp")["mod"], "mine");
    assert_eq!(part(&report, "tank")["mass"], 9.0);
}

#[test]
fn of_two_parts_of_one_name_the_first_wins() {
    let files =
        "--- mods/a/x.cfg\nPART { name = twin\nmass = 1 }\n--- mods/B/x.cfg\nPART { name = twin }";
    let output = hangar("a twin", files).run("run v.toml --for 0 --json").exits(0);
    assert_eq!(output.says(&["defined again"]).json()["vessels"][0]["mass"], 1.0);
}

#[test]
fn a_mods_folder_may_be_several_folders_a_game_or_one_mod() {
    let folder = Folder::new(
        "--- v.toml\npart = [{ name = 'one' }, { name = 'two', parent = 'one' }]
--- game/GameData/a/one.cfg\nPART { name = one }
--- repository/mod.toml
--- repository/two.cfg\nPART { name = two }",
    );
    folder.run("run v.toml --mods game --mods repository").clean();
    folder.run("run v.toml --mods game/GameData").exits(1).says(&["unknown part `two`"]);
    let mut inside = folder.command("run ../v.toml");
    let output = Output::of(inside.current_dir(folder.path("repository")));
    assert!(!output.exits(1).says(&["unknown part `one`"]).stderr.contains("part `two`"));
}

#[test]
fn the_starter_parts_give_way_to_the_games_own() {
    let folder = Folder::new("--- v.toml\npart = [{ name = 'tank400' }]");
    folder.run("run v.toml").clean();
    folder.run("run v.toml --no-starter").exits(1).says(&["unknown part `tank400`"]);
    folder.add("--- mods/Squad/parts.cfg");
    folder.run("run v.toml").exits(1).says(&["unknown part `tank400`"]);
    folder.run("run").clean();
}

#[test]
fn some_folders_hold_no_configs() {
    for skipped in [".git", "PluginData", "tests", "native/target", "zDeprecated"] {
        let files = format!("--- mods/a/{skipped}/bad.cfg\nPART {{ name = x\nmass = heavy }}");
        hangar("root core", &files).run("run v.toml").clean();
    }
}

#[test]
fn a_retired_part_is_found_when_a_vessel_names_it() {
    let files = "--- mods/a/zDeprecated/old.cfg
        PART { name = old_tank\nmass = 3\nMODULE { name = ModuleDecouple } }
        PART { name = core\nmass = 50 }";
    let folder = hangar("root core\nold old_tank root; stage = 0", files);
    let report = folder.run("run v.toml --json").clean().json();
    assert_eq!([&part(&report, "root")["mass"], &part(&report, "old")["mass"]], [1.0, 3.0]);
    assert_eq!(pieces(&report), ["root", "old"]);
}

#[test]
fn a_module_in_the_wrong_folder_gets_a_hint() {
    let files = rig_file(&["Stray"]) + "--- mods/a/Stray.lua\nreturn part_module {}";
    hangar("a rig", &files).run("run v.toml").says(&["Stray.lua is not loaded", "modules/"]);
}

#[test]
fn require_finds_a_mods_own_libraries_and_those_of_its_dependencies() {
    let body = "print(require('a.b'), require('a/b'), require('c'), require('base.sums'))";
    let folder = with_module("", body);
    folder.add(
        "--- mods/test/lib/a/b.lua\nloads = (loads or 0) + 1 return loads
--- mods/test/lib/c/init.lua\nreturn 'init'
--- mods/base/lib/sums.lua\nreturn require('c')
--- mods/base/lib/c.lua\nreturn 'its own'",
    );
    folder.run("run v.toml").exits(1).says(&["Test.lua:2", "list `base` under [dependencies]"]);
    folder.write("mods/test/mod.toml", "dependencies.base = '*'");
    assert_eq!(folder.run("run v.toml").clean().printed(), ["1 1 init its own"]);
}

#[test]
fn libraries_that_require_each_other_are_an_error() {
    let folder = with_module("", "require('a')");
    folder.add("--- mods/test/lib/a.lua\nrequire('b')\n--- mods/test/lib/b.lua\n\nrequire('a')");
    folder.run("run v.toml").exits(1).says(&["b.lua:2", "in a cycle"]);
}

#[test]
fn localisation_tags_become_english_and_unknown_ones_stay() {
    let files = part_file("known", "title = #LOC_title")
        + &part_file("unknown", "title = #LOC_absent")
        + "--- mods/z/words.cfg\nLocalization {
            de-de { #LOC_title = Kessel }
            en-us { #LOC_title = Caf\\u00e9 Boiler }
        }";
    let plan = "for _, part in ipairs(ship.parts) do print(part.title) end";
    let output = fly(&hangar("a known\nb unknown a", &files), plan).clean();
    assert_eq!(output.printed(), ["Café Boiler", "#LOC_absent"]);
}

#[test]
fn files_as_windows_saves_them_give_the_same_result() {
    let folder = with_module("n = 0", "function M:update() self.n = self.n + 1 end -- é");
    folder.write("mods/test/mod.toml", "name = 'test'\nversion = '1.0.0'\n");
    let expected = folder.run("run v.toml --json").clean().stdout;
    let paths =
        ["v.toml", "mods/kit/parts.cfg", "mods/test/mod.toml", "mods/test/modules/Test.lua"];
    let texts = paths.map(|path| format!("\u{feff}{}", folder.read(path).replace('\n', "\r\n")));
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for encode in [|text: &str| text.as_bytes().to_vec(), utf16] {
        paths.iter().zip(&texts).for_each(|(path, text)| folder.write(path, encode(text)));
        assert_eq!(folder.run("run v.toml --json").clean().stdout, expected);
    }
}

#[test]
fn a_command_in_a_subfolder_of_a_mod_finds_that_mod() {
    let folder = Folder::new("--- cosy/mod.toml\n--- cosy/modules/deep/Broken.lua\nreturn (");
    let mut command = folder.command("check");
    let output = Output::of(command.current_dir(folder.path("cosy/modules/deep")));
    output.exits(1).says(&["Broken of mod `cosy`"]);
}

#[test]
fn a_craft_of_the_games_parts_asks_for_the_game() {
    let folder = Folder::new("--- v.craft\nship = V\nPART\n{\npart = mk1pod_1\n}");
    folder.run("run v.craft").exits(1).says(&["unknown part `mk1pod`", "add `--mods`"]);
}
