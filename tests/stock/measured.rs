//! Checks against values that tests of the running game have recorded. `measured.lua` takes each measurement.

use serde_json::{Value, json};

use crate::corpus::expected;
use crate::support::corpus;
use crate::support::{Folder, Output};

fn lua(value: &Value) -> String {
    let table = |items: Vec<String>| format!("{{ {} }}", items.join(", "));
    match value {
        Value::Null => "nil".into(),
        Value::Array(items) => table(items.iter().map(lua).collect()),
        Value::Object(map) => table(map.iter().map(|(k, v)| format!("{k} = {}", lua(v))).collect()),
        plain => plain.to_string(),
    }
}

/// The converters' titles are left out: they are text, which the corpus's configs do not have.
fn without_titles(mut fact: Value) -> Value {
    if fact["quantity"] == "converter.recipes" {
        for recipe in fact["expected"].as_array_mut().unwrap() {
            recipe.as_object_mut().unwrap().remove("name");
        }
    }
    fact
}

/// The values that the recording tool defines otherwise than Crossfeed does.
fn is_defined_otherwise(fact: &Value) -> bool {
    let others = [
        // It gives a docking port a stage even while its staging is switched off.
        json!({ "quantity": "part.stage", "part": "dockingPort2" }),
        json!({ "quantity": "parts_in_stage", "stage": -1 }),
        json!({ "quantity": "parts_in_stage", "stage": 3 }),
        // It gives the config's cost, without the panels that the game charges for.
        json!({ "quantity": "part.cost", "part": "fairingSize1" }),
    ];
    others.iter().any(|other| other.as_object().unwrap().iter().all(|(key, it)| fact[key] == *it))
}

#[test]
#[ignore = "needs CROSSFEED_CORPUS"]
fn every_value_measured_in_the_game_is_ours() {
    let all = expected("measured-in-game.json");
    let facts: Vec<_> =
        all["facts"].as_array().unwrap().iter().cloned().map(without_titles).collect();
    let folder = Folder::new("");
    let mut script = format!("local check = (function() {} end)()\n", include_str!("measured.lua"));
    for fact in &facts {
        if let Some(craft) = fact["craft"].as_str().filter(|it| !folder.path(it).exists()) {
            std::fs::copy(corpus("craft").join(craft), folder.path(craft)).unwrap();
        }
        script += &format!("check {} wait()\n", lua(fact));
    }
    folder.write("plan.lua", script);
    let mut command = folder.command("run Vessel.craft --script plan.lua --mods");
    let output = Output::of(command.arg(corpus("mods/stock"))).exits(0);
    let verdicts = output.printed();
    assert!(!facts.is_empty() && verdicts.len() == facts.len(), "{}", output.stderr);
    let wrong = facts
        .iter()
        .zip(verdicts)
        .filter(|(fact, verdict)| (*verdict == "agrees") == is_defined_otherwise(fact));
    let wrong: Vec<_> = wrong.map(|(fact, ours)| format!("{fact}\n    ours: {ours}")).collect();
    assert!(wrong.is_empty(), "{} of {} differ:\n{}", wrong.len(), facts.len(), wrong.join("\n"));
}
