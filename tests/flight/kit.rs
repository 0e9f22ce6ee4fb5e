//! Short ways to write the vessels, modules and flight plans of a test.

use serde_json::Value;

use crate::support::{Folder, Output, part};

/// Plain parts, whose figures are easy to reckon with.
const PARTS: &str = "--- mods/kit/parts.cfg
PART
{
    name = core
    mass = 1
}
PART
{
    name = can
    node_stack_top = 0, 1, 0, 0, 1, 0
    node_stack_bottom = 0, -1, 0, 0, -1, 0
    node_attach = 1, 0, 0, 1, 0, 0
    RESOURCE
    {
        name = LiquidFuel
        amount = 100
        maxAmount = 100
    }
}";

/// A folder with the kit's parts, the vessel `v.toml` and more files.
///
/// Each line of `rows` is a part: `id name [parent] [; more keys, in TOML]`.
pub fn hangar(rows: &str, files: &str) -> Folder {
    let row = |row: &str| {
        let (words, more) = row.split_once(';').unwrap_or((row, ""));
        let named = ["id", "name", "parent"].iter().zip(words.split_whitespace());
        let mut keys: Vec<_> = named.map(|(key, word)| format!("{key} = '{word}'")).collect();
        keys.extend((!more.is_empty()).then(|| more.trim().to_owned()));
        format!("{{ {} }}", keys.join(", "))
    };
    let rows: Vec<_> = rows.trim().lines().map(row).collect();
    Folder::new(&format!("{PARTS}\n--- v.toml\npart = [{}]\n{files}", rows.join(",\n")))
}

/// The config of a part. Keys and nodes are divided by `;`, and `body` begins on line 3.
pub fn part_file(name: &str, body: &str) -> String {
    format!("--- mods/kit/{name}.cfg\nPART {{\nname = {name}\n{}\n}}\n", body.replace(';', "\n"))
}

/// A module of the mod `owner`. Its class is `M`, and `body` begins on line 2.
pub fn module_file(owner: &str, name: &str, fields: &str, body: &str) -> String {
    let head = format!("local M = part_module {{ fields = {{ {fields} }} }}");
    format!("--- mods/{owner}/modules/{name}.lua\n{head}\n{body}\nreturn M\n")
}

/// A part `rig` with these modules.
pub fn rig_file(modules: &[&str]) -> String {
    let nodes: Vec<_> = modules.iter().map(|name| format!("MODULE {{ name = {name} }}")).collect();
    part_file("rig", &nodes.join(";"))
}

/// A vessel of a tank `can` and a part `a`, which has the module `Test` of the mod `test`.
pub fn with_module(fields: &str, body: &str) -> Folder {
    let files = rig_file(&["Test"]) + &module_file("test", "Test", fields, body);
    hangar("can can\na rig can", &files)
}

/// Runs one tick of a module whose `fixed_update` is `body`, from line 3 on.
pub fn tick(body: &str) -> Output {
    let folder = with_module("", &format!("function M:fixed_update(dt)\n{body}\nend"));
    folder.run("run v.toml --for 0.02 --json")
}

/// Flies `v.toml` by a plan.
pub fn fly(folder: &Folder, plan: &str) -> Output {
    folder.write("plan.lua", plan);
    folder.run("run v.toml --script plan.lua --json")
}

/// The report of a flight by a plan that must go well.
#[track_caller]
pub fn flown(rows: &str, files: &str, plan: &str) -> Value {
    fly(&hangar(rows, files), plan).clean().json()
}

pub fn amount<'a>(report: &'a Value, id: &str, resource: &str) -> &'a Value {
    &part(report, id)["resources"][resource]["amount"]
}

/// The LiquidFuel in each of these parts, to a millionth.
pub fn fuel<const N: usize>(report: &Value, ids: [&str; N]) -> [f64; N] {
    ids.map(|id| (amount(report, id, "LiquidFuel").as_f64().unwrap() * 1e6).round() / 1e6)
}

/// The ids of each vessel's parts, joined by spaces.
pub fn pieces(report: &Value) -> Vec<String> {
    let ids = |vessel: &Value| {
        let parts = vessel["parts"].as_array().unwrap().iter();
        parts.map(|part| part["id"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    report["vessels"].as_array().unwrap().iter().map(ids).collect()
}

/// The one fault of a run, which must exit with 1.
#[track_caller]
pub fn only_fault(output: Output) -> Value {
    let mut report = output.exits(1).json();
    assert_eq!(report["faults"].as_array().unwrap().len(), 1, "{:#}", report["faults"]);
    report["faults"][0].take()
}

#[track_caller]
pub fn assert_message(fault: &Value, text: &str) {
    assert!(fault["message"].as_str().unwrap().contains(text), "no `{text}` in {fault:#}");
}
