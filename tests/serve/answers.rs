use serde_json::{Value, json};

use crate::kit::Served;
use crate::support::Folder;

fn step(served: &Served) {
    served.ask(json!({ "do": "step" })).unwrap();
}

/// Each joint and duct that LiquidFuel runs through, as `from>to`.
fn fuel_paths(served: &Served) -> Vec<String> {
    served.look();
    step(served);
    let frame = served.look();
    let (parts, links) = (&frame["shape"]["parts"], &frame["shape"]["links"]);
    let at = |list: &Value, place: &Value| list[place.as_u64().unwrap() as usize].clone();
    let id = |place: &Value| at(parts, place)["id"].as_str().unwrap().to_owned();
    let currents = frame["currents"].as_array().unwrap();
    let Some(fuel) = currents.iter().find(|it| it["resource"] == "LiquidFuel") else {
        return vec![];
    };
    let each = |key: &str| fuel[key].as_array().unwrap().iter();
    let down = each("down").map(|it| [id(&at(parts, it)["parent"]), id(it)]);
    let up = each("up").map(|it| [id(it), id(&at(parts, it)["parent"])]);
    let ducts = each("links").map(|it| ["from", "to"].map(|end| id(&at(links, it)[end])));
    let mut paths: Vec<_> = down.chain(up).chain(ducts).map(|ends| ends.join(">")).collect();
    paths.sort();
    paths
}

#[test]
fn fuel_is_shown_on_the_paths_that_it_takes() {
    let folder = Folder::new(
        "--- v.toml
part = [
    { id = 'top', name = 'tank100' },
    { id = 'core', name = 'tank100', parent = 'top' },
    { id = 'engine', name = 'engine60', parent = 'core', stage = 1 },
    { id = 'spare', name = 'tank100', parent = 'core', attach = 'surface', priority = -1 },
    { id = 'mount', name = 'sideDecoupler', parent = 'core', stage = 0 },
    { id = 'drop', name = 'tank100', parent = 'mount', attach = 'surface' },
    { id = 'duct', name = 'fuelDuct', parent = 'drop', target = 'core' },
]",
    );
    let served = Served::start(&folder, "v.toml").hold();
    assert_eq!(fuel_paths(&served), [""; 0]);
    served.lua("ship:stage()");
    assert_eq!(fuel_paths(&served), ["core>engine", "drop>core"]);
    served.lua("ship:part('drop'):tank('LiquidFuel').locked = true");
    assert_eq!(fuel_paths(&served), ["core>engine", "top>core"]);
    served.lua("ship:part('spare').priority_offset = 1");
    assert_eq!(fuel_paths(&served), ["core>engine", "spare>core"]);
}

#[test]
fn a_modules_own_requests_have_paths_too() {
    let folder = Folder::new(
        "--- mods/m/modules/Sip.lua
local M = part_module { fields = { rate = 1 } }
function M:fixed_update(dt) self.part:request('LiquidFuel', self.rate * dt) end
return M
--- mods/m/straw.cfg\nPART { name = straw\n MODULE { name = Sip } }
--- v.toml
part = [{ id = 'tank', name = 'tank100', resources.LiquidFuel = 9 }, { name = 'straw', parent = 'tank' }]",
    );
    let served = Served::start(&folder, "v.toml").hold();
    for (rate, paths) in [(1, &["tank>straw"][..]), (-1, &["straw>tank"]), (0, &[])] {
        served.lua(&format!("ship:part('straw'):module('Sip').rate = {rate}"));
        assert_eq!(fuel_paths(&served), paths);
    }
}

#[test]
fn the_prompt_keeps_globals_shows_values_waits_and_outlives_errors() {
    let folder = Folder::new("");
    let served = Served::start(&folder, "").hold();
    served.lua("t = { 1, 'two', key = { ship.root } } t.self = t");
    assert_eq!(served.lua("t"), r#"{ 1, "two", key = { part capsule }, self = {…} }"#);
    for _ in 0..2 {
        assert!(served.lua("ship:part('capsul')").contains("did you mean `capsule`"));
    }
    assert!(served.lua("1 +").contains("prompt:1"));
    served.lua("wait() return world.time");
    assert_eq!(served.look()["waiting"], true);
    (0..2).for_each(|_| step(&served));
    assert_eq!(served.last_logged(), "0.02");
    served.ask(json!({ "do": "revert" })).unwrap();
    assert_eq!(served.lua("ship == world.active_vessel, #t"), "true, 2");
}

#[test]
fn a_file_that_cannot_be_opened_leaves_the_flight_as_it_was() {
    let folder = Folder::new(
        "--- bad.toml\n[[part]]\nid = 'a'\nname = 'nothing'\n--- Cargo.toml\n[package]",
    );
    let served = Served::start(&folder, "").hold();
    assert_eq!(served.ask(json!({ "do": "files" })).unwrap(), json!(["bad.toml"]));
    served.lua("ship:stage()");
    step(&served);
    let before = served.look();
    assert!(served.ask(json!({ "do": "open", "path": "bad.toml" })).is_err());
    let after = served.look();
    assert_eq!(
        [&after["time"], &after["vessel"]["resources"]],
        [&before["time"], &before["vessel"]["resources"]]
    );
    served.ask(json!({ "do": "revert" })).unwrap();
    assert_eq!(served.look()["vessel"]["parts"], 28);
}

#[test]
fn a_long_flight_is_charted_whole_in_a_bounded_number_of_samples() {
    let folder = Folder::new("");
    let served = Served::start(&folder, "").hold();
    served.ask(json!({ "do": "warp", "warp": 10 })).unwrap();
    (0..1000).for_each(|_| step(&served));
    let frame = served
        .ask(json!({ "do": "look", "full": true, "charts": [{ "resource": "Oxidizer" }] }))
        .unwrap();
    let charts = &frame["full"]["charts"];
    let (times, values) =
        (charts["times"].as_array().unwrap(), charts["series"][0].as_array().unwrap());
    assert!(times.len() < 800 && times[0] == 0.0 && times.last().unwrap().as_f64() > Some(199.0));
    assert!(values.len() == times.len() && values.iter().all(|value| value == 2420.0));
}

#[test]
fn a_configs_error_stays_shown_through_other_edits_in_any_letter_case() {
    let folder = Folder::new(
        "--- mods/m/lower.cfg
PART { name = lower
  mass = heavy }
--- mods/m/UPPER.CFG
PART { name = upper
  mass = light }
--- mods/m/modules/Idle.lua
return part_module {}",
    );
    let served = Served::start(&folder, "");
    let before = served.look();
    assert_eq!(before["problems"].as_array().unwrap().len(), 2);
    folder.write("mods/m/modules/Idle.lua", "return part_module { doc = 'Edited.' }");
    let pause = |_: &Value| std::thread::sleep(std::time::Duration::from_millis(20));
    let mut frames = std::iter::repeat_with(|| served.look()).inspect(pause).take(1000);
    let after = frames.find(|frame| frame["loads"] != before["loads"]).expect("it reloads");
    assert_eq!(after["problems"], before["problems"]);
}

#[test]
fn a_panel_has_the_fields_as_they_were_declared() {
    let folder = Folder::new(
        "--- mods/m/modules/Base.lua
return part_module { fields = { zeta = 1, alpha = 2 } }
--- mods/m/modules/Heir.lua
local middle = 3
return part_module { extends = 'Base', fields = { omega = 1, alpha = 5, middle = middle } }
--- mods/m/p.cfg
PART { name = p\n MODULE { name = Heir } }
--- v.toml
part = [{ name = 'p' }]",
    );
    let frame = Served::start(&folder, "v.toml").ask(json!({ "do": "look", "part": "p" })).unwrap();
    let fields = frame["panel"]["modules"][0]["fields"].as_array().unwrap();
    let names: Vec<_> = fields.iter().map(|field| &field["name"]).collect();
    assert_eq!(names, ["zeta", "alpha", "omega", "middle"]);
}
