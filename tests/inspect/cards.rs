//! `list` and `info`.

use serde_json::{Value, json};

use crate::support::Folder;

fn folder() -> Folder {
    Folder::new(
        "--- mods/leaks/mod.toml
version = '1.2'
description = 'Holes for tanks'
dependencies = { stock = '*' }
--- mods/leaks/modules/Leak.lua
local Leak = part_module {
  doc = 'Drips.', aliases = { 'ModuleLeak' },
  fields = {
    rate = { default = 1, min = 0, max = 5, units = '/s', persistent = true, tweakable = true, doc = 'How fast.' },
    holes = { nodes = 'HOLE', fields = { size = { choices = { 'pin', 'fist' }, required = true } } },
  },
}
function Leak:get_info() return 'Loses ' .. self.rate .. ' a second.' end
Leak:event('Seal', { label = 'Seal it', scene = 'flight' }, print)
Leak:action('Burst', { group = 'Abort' }, print)
return Leak
--- mods/leaks/parts.cfg
RESOURCE_DEFINITION
{
name = Soup
density = 0.002
flowMode = ALL_VESSEL
}
PART
{
name = old_pot
title = Rusty \u{1b}[31mPot
category = Galley
mass = 1
node_attach = 0, 0, 0, 0, 0, 1
RESOURCE
{
name = Soup
amount = 250
maxAmount = 500
}
MODULE
{
name = Leak
rate = 2
}
MODULE { name = ModuleGimbal }
}
PART { name = leaks }",
    )
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|card| card["name"].as_str().unwrap()).collect()
}

/// What a command prints, with each run of spaces made one.
fn shown(folder: &Folder, words: &str) -> String {
    let lines = folder.run(words).clean().stdout;
    lines.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}

#[track_caller]
fn assert_lines(text: &str, lines: &[&str]) {
    for line in lines {
        assert!(text.lines().any(|own| own == *line), "no `{line}` in:\n{text}");
    }
}

#[test]
fn each_list_has_what_is_loaded_in_order_and_takes_a_filter() {
    let folder = folder();
    let list = |words: &str| folder.run(&format!("list {words} --json")).clean().json();
    assert_eq!(names(&list("mods")), ["leaks", "starter", "stock"]);
    assert_eq!(names(&list("parts --no-starter")), ["leaks", "old_pot"]);
    assert_eq!(names(&list("resources leaks")), ["Soup"]);
    assert_eq!(names(&list("modules enginesf")), ["ModuleEnginesFX"]);
    for filter in ["RUSTY", "galley", "_pot"] {
        assert_eq!(names(&list(&format!("parts {filter}"))), ["old_pot"]);
    }
    assert_eq!(list("modules gimbal"), json!([]));

    assert_lines(&shown(&folder, "list mods"), &["leaks 1.2.0 1 2 1 Holes for tanks"]);
    assert_lines(&shown(&folder, "list modules"), &["Leak leaks 1 Drips."]);
    assert_lines(
        &shown(&folder, "list parts"),
        &["old_pot leaks Galley 1.50 t 0 Rusty \\u{1b}[31mPot"],
    );
    assert_lines(&shown(&folder, "list resources"), &["Soup leaks 2 0 ALL_VESSEL"]);
    assert_eq!(shown(&folder, "list parts zzz"), "No part matches.\n");
    folder.run("list vessels").exits(2).says(&["mods, modules, parts, resources"]);
}

#[test]
fn a_modules_card_has_its_fields_events_actions_and_parts() {
    let folder = folder();
    let lines = [
        "Leak, a module of leaks",
        "Drips.",
        "Hooks get_info",
        "On parts old_pot",
        "File mods/leaks/modules/Leak.lua:1",
        "HOLE nodes",
        "size pin | fist required",
        "rate number, 0 to 5 1 /s saved, tweakable How fast.",
        "Seal Seal it flight",
        "Burst Burst Abort",
    ];
    for name in ["Leak", "leak", "ModuleLeak"] {
        assert_lines(&shown(&folder, &format!("info {name}")), &lines);
    }
    let card = folder.run("info ModuleEnginesFX --json").clean().json();
    assert_eq!(
        [&card["kind"], &card["mod"], &card["extends"][0]],
        ["module", "stock", "ModuleEngines"]
    );
    assert!(names(&card["fields"]).contains(&"maxThrust"));
    assert_lines(
        &shown(&folder, "info ModuleGimbal"),
        &["No mod defines it, so it is inert.", "On parts old_pot"],
    );
}

#[test]
fn a_parts_card_has_its_patched_values_and_what_its_modules_say() {
    let folder = folder();
    folder.write("mods/worse/worse.cfg", "@PART[old_pot] { @MODULE[Leak] { @rate = 3 } }");
    let lines = [
        "old_pot, a part of leaks",
        "Mass 1.50 t, or 1.00 t dry",
        "Attaches by surface",
        "Soup 250 of 500",
        "Leak Loses 3.0 a second.",
        "rate = 3",
        "ModuleGimbal (inert)",
    ];
    assert_lines(&shown(&folder, "info old.pot"), &lines);
    let card = folder.run("info old_pot --json").clean().json();
    assert_eq!(card["modules"][0]["fields"], json!({ "rate": 3.0 }));
    assert_eq!(card["resources"]["Soup"], json!({ "amount": 250.0, "capacity": 500.0 }));
}

#[test]
fn resources_and_mods_have_cards_and_a_shared_name_is_pointed_out() {
    let folder = folder();
    assert_lines(&shown(&folder, "info Soup"), &["Mass 2 kg a unit", "Held by old_pot"]);
    assert_eq!(
        folder.run("info leaks --json").says(&["info leaks --kind mod"]).json()["kind"],
        "part"
    );
    assert_lines(
        &shown(&folder, "info leaks --kind mod"),
        &["Holes for tanks", "Needs stock *", "Modules Leak"],
    );
    assert_eq!(folder.run("info Sopu").exits(1).says(&["did you mean `Soup`?"]).stdout, "");
}

#[test]
fn what_is_broken_is_listed_as_such_beside_its_error() {
    let folder = folder();
    folder.add("--- mods/needy/mod.toml\ndependencies = { absent = '1' }\n--- mods/leaks/bad.cfg\nPART\n{\nname = bad\nmass = x\n}");
    assert!(folder.run("list mods").exits(1).says(&["absent"]).stdout.contains("(left out)"));
    assert_eq!(folder.run("info bad --json").exits(1).says(&["bad.cfg:4"]).json()["broken"], true);
}
