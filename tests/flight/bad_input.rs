//! Bad input gets its file and line and, for a name, the nearest match.

use crate::kit::*;
use crate::support::Folder;

#[test]
fn a_missing_path_is_wrong_usage() {
    let folder = hangar("root core", "");
    folder.run("run v.toml --mods mod").exits(2).says(&["no mods folder `mod`", "`mods`?"]);
    folder.run("run w.toml").exits(2).says(&["no vessel file `w.toml`", "`v.toml`?"]);
    folder.run("run v.toml --script plan.lua").exits(2).says(&["no script `plan.lua`"]);
}

#[test]
fn a_bad_option_is_wrong_usage() {
    let folder = Folder::new("");
    for option in
        ["--for -1", "--for soon", "--for NaN", "--warp 0", "--pressure inf", "--pilot me"]
    {
        folder.run(&format!("run {option}")).exits(2).says(&[option.split(' ').next().unwrap()]);
    }
}

#[test]
fn a_mistake_in_a_vessel_file_is_placed_and_explained() {
    let mistakes = [
        ("b tank40 a", "did you mean `tank400`?"),
        ("b can aa", "unknown part id `aa`"),
        ("a can a", "two parts have the id `a`"),
        ("b can", "`b` has no parent, but `a` is the root"),
        ("b can b", "in a cycle: b → b"),
        ("b can a; stge = 1", "did you mean `stage`?"),
        ("b can a; stage = -1", "0 or more"),
        ("b can a; stage = 1.5", "a whole number"),
        ("b can a; stage = 'first'", "`stage` must be"),
        ("b can a; priority = 1e10", "beyond"),
        ("b can a; attach = 'botom'", "did you mean `bottom`?"),
        ("b can a; symmetry = 0", "1 or more"),
        ("b can a; symmetry = 2", "no free bottom node"),
        ("b can a; symmetry = 999999", "at most 100000 parts"),
        ("b fuelDuct a; target = 'c'", "unknown part id `c`"),
        ("b can a; resources.LiquidFeul = 1", "did you mean `LiquidFuel`?"),
        ("b can a; resources.Ore = 1", "has no tank of Ore"),
        ("b can a; resources.LiquidFuel = 101", "at most the capacity, 100"),
        ("b can a; resources.LiquidFuel = nan", "a finite number"),
        ("b can a; resources.LiquidFuel.lockd = true", "did you mean `locked`?"),
        ("b engine200 a; modules.ModuleEngine.x = 1", "did you mean `ModuleEngines`?"),
        ("b engine200 a; modules.ModuleEngines.thrustPercentage = 101", "from 0 to 100"),
        ("b can a; stage = ", ""),
    ];
    for (row, message) in mistakes {
        let output = hangar(&format!("a can\n{row}"), "").run("run v.toml --json");
        assert_eq!(output.exits(1).says(&["v.toml:2", message]).stdout, "", "{row}");
    }
}

#[test]
fn a_cycle_of_parents_is_named() {
    let output = hangar("root core\na can c\nb can a\nc can b", "").run("run v.toml");
    output.exits(1).says(&["v.toml:", "in a cycle", "a → c", "c → b"]);
}

#[test]
fn what_is_no_vessel_is_refused() {
    let folder =
        Folder::new("--- empty.toml\n--- empty.craft\n--- notes.txt\n--- folder.toml/file");
    folder.write("noise.craft", (0..=255).collect::<Vec<u8>>());
    folder.write("noise.toml", (0..=255).collect::<Vec<u8>>());
    for name in
        ["empty.toml", "empty.craft", "notes.txt", "folder.toml", "noise.craft", "noise.toml"]
    {
        folder.run(&format!("run {name}")).exits(1).says(&["error", name]);
    }
}

#[test]
fn a_mistake_in_a_parts_config_stops_only_the_vessels_that_use_it() {
    let engine = |propellant| {
        format!(
            "MODULE {{ name = ModuleEngines;atmosphereCurve {{ key = 0 1 }} PROPELLANT {{ {propellant} }} }}"
        )
    };
    let mistakes = [
        (";mass = heavy".to_owned(), "`mass` must be a finite number, not `heavy`"),
        (";mass = NaN".into(), "a finite number"),
        (";mass = 1,5".into(), "write decimals with a point"),
        (";fuelCrossFeed = maybe".into(), "true or false"),
        (";RESOURCE { name = Oxidiser }".into(), "did you mean `Oxidizer`?"),
        ("RESOURCE { name = Ore;maxAmount = -1 }".into(), "0 or more"),
        ("MODULE { name = Test;rate = fast }".into(), "`rate` must be a finite number, not `fast`"),
        ("MODULE { name = Test;rate = Infinity }".into(), "a finite number"),
        (";MODULE { name = ModuleEngines }".into(), "has no `atmosphereCurve`"),
        (engine("name = Xenon Gas"), "did you mean `XenonGas`?"),
        (engine("resourceFlowMode = NOFLOW;name = Ore"), "did you mean `NO_FLOW`?"),
    ];
    for (config, message) in mistakes {
        let files = part_file("rig", &config) + &module_file("test", "Test", "rate = 1", "");
        let run = |rows| hangar(rows, &files).run("run v.toml --for 0 --json").exits(1);
        assert_eq!(run("a rig").says(&["rig.cfg:4", message, "cannot fly"]).stdout, "", "{config}");
        assert_eq!(pieces(&run("a can").json()), ["a"]);
    }
}

#[test]
fn an_unknown_flow_mode_in_a_resource_is_placed() {
    let water =
        "--- mods/kit/water.cfg\nRESOURCE_DEFINITION {\nname = Water\nflowMode = ALL_VESEL\n}";
    let output = hangar("a can", water).run("run v.toml");
    output.exits(1).says(&["water.cfg:3", "did you mean `ALL_VESSEL`?"]);
}

#[test]
fn a_key_warns_only_when_it_narrowly_misses() {
    let run = |config| {
        let files = part_file("rig", config) + &module_file("test", "Test", "rate = 1", "");
        hangar("a rig", &files).run("run v.toml --for 0")
    };
    run("texture = 5,5,x; MODULE { name = Test; sound = loud }").clean();
    run("MODULE { name = Test; Rate = 2 }").exits(0).says(&["rig.cfg:4", "did you mean `rate`?"]);
    run("Mass = 2").exits(0).says(&["rig.cfg:3", "did you mean `mass`?"]);
}

#[test]
fn a_module_that_cannot_load_is_inert_and_the_vessel_flies() {
    let mistakes = [
        ("\nlocal x = = 1", "unexpected symbol"),
        ("\nlocal text = 'open", "unfinished string"),
        ("\nerror('at load')", "at load"),
        ("\nlocal M = part_module {}", "must end by returning"),
        ("\nreturn part_module { feilds = {} }", "did you mean `fields`?"),
        ("\nreturn part_module { extends = 'ModuleEngine' }", "did you mean `ModuleEngines`?"),
        ("\nreturn part_module { extends = 'Test' }", "extends itself"),
        ("\nreturn require('nothing')", "no library `nothing`"),
        ("return part_module { fields = {\nx = { defualt = 1 } } }", "did you mean `default`?"),
        ("return part_module { fields = {\nx = { type = 'nubmer' } } }", "did you mean `number`?"),
        ("return part_module { fields = {\nx = 0 / 0 } }", "a finite number"),
        ("return part_module { fields = {\npart = 1 } }", "is the host's"),
    ];
    for (text, message) in mistakes {
        let folder = with_module("", "");
        folder.write("mods/test/modules/Test.lua", text);
        let output = folder.run("run v.toml --for 0 --json").exits(1);
        let report = output.says(&["Test of mod `test` cannot load", "Test.lua:2", message]).json();
        assert_eq!(crate::support::module(&report, "a", "Test")["status"], "inert");
    }
}

#[test]
fn a_pasted_character_that_looks_like_a_plain_one_is_named() {
    let run = |folder: Folder| folder.run("run v.toml").exits(1);
    run(hangar("a can; stage\u{a0}= 1", "")).says(&["v.toml:1", "a no-break space"]);
    run(with_module("", "print(“hello”)")).says(&["Test.lua:2", "a curly quote"]);
    run(hangar("a rig", &part_file("rig", "cost = −5"))).says(&["rig.cfg:3", "no minus sign"]);
}
