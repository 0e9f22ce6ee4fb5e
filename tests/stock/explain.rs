use fastrand::Rng;
use serde_json::json;

use crate::rig::{fly, hangar};
use crate::support::Folder;

const PLATE: &str = "PART { name = plate; NoCrossFeedNodeKey = bottom
    node_stack_top = 0, 1, 0, 0, 1, 0; node_stack_bottom = 0, -1, 0, 0, -1, 0; }";

fn rocket() -> Folder {
    let lines = r#"top tank100
        plate plate top
        core tank400 plate; priority = 3
        engine engine200 core; stage = 2
        sealed tank100 core surface; resources.LiquidFuel = { locked = true }
        mount sideDecoupler core surface; stage = 1
        side tank200 mount surface
        duct fuelDuct side surface; target = "core"
        booster engine60 side; stage = 2"#;
    hangar(PLATE, lines)
}

#[test]
fn it_gives_the_order_the_priorities_the_paths_and_the_blame() {
    let report = rocket().run("explain flow ship.toml engine LiquidFuel --json").clean().json();
    let side = json!({
        "part": "side", "amount": 90.0, "capacity": 90.0, "turn": 1,
        "priority": 10, "decoupler": "mount", "stage": 1, "offset": 0,
        "path": [{ "part": "side" }, { "part": "core", "duct": "duct" }, { "part": "engine" }],
    });
    assert_eq!(report["tanks"][0], side);
    assert_eq!([&report["tanks"][1]["priority"], &report["tanks"][1]["offset"]], [-7, 3]);
    assert_eq!(report["out_of_reach"][0]["blocked_by"], json!([{ "cause": "locked" }]));
    let node = json!([{ "cause": "node", "part": "plate", "node": "bottom" }]);
    assert_eq!(report["out_of_reach"][1]["blocked_by"], node);

    let text = rocket().run("explain flow ship.toml engine60 LiquidFuel").clean().stdout;
    assert!(
        text.contains("duct runs the other way, from side to core; mount has no crossfeed"),
        "{text}"
    );
}

#[test]
fn a_long_path_keeps_its_ends_and_a_long_list_its_nearest_obstacles() {
    let name = |index| if index > 100 && index % 2 == 1 { "decoupler" } else { "tank100" };
    let stack = (1..=140).map(|index| format!("\np{index} {} p{}", name(index), index - 1));
    let folder = hangar("", &format!("p0 tank100{}", stack.collect::<String>()));
    let report = folder.run("explain flow ship.toml p0 LiquidFuel --json").clean().json();
    for (distance, tank) in report["tanks"].as_array().unwrap().iter().enumerate() {
        let mut place = distance as u64 + 1;
        for step in tank["path"].as_array().unwrap() {
            place -= 1 + step["skipped"].as_u64().unwrap_or(0);
            assert_eq!(step["part"], format!("p{place}"));
        }
        assert!(place == 0 && tank["path"].as_array().unwrap().len() <= 49);
    }
    let blamed = report["out_of_reach"][19]["blocked_by"].as_array().unwrap().iter();
    assert_eq!(blamed.map(|it| &it["part"]).collect::<Vec<_>>(), ["p101", "p103", "p105", "p107"]);
}

#[test]
fn wrong_names_get_the_right_ones() {
    let ask = |words: &str| rocket().run(&format!("explain flow ship.toml {words}")).exits(2);
    ask("engin LiquidFuel").says(&["did you mean `engine`"]);
    ask("engine Liquidfuel").says(&["did you mean `LiquidFuel`"]);
    ask("tank100 LiquidFuel").says(&["2 parts are called", "top, sealed"]);
}

#[test]
fn a_flame_out_gives_the_reason_in_one_line() {
    let story = |lines: &str| hangar("", lines).run("run ship.toml").clean().stdout;
    let cases = [
        (
            "t tank400\n d decoupler t\n e engine60 d; stage = 0",
            "t is out of reach, as d has no crossfeed",
        ),
        (
            "t tank400; resources.Oxidizer = { locked = true }\n e engine60 t; stage = 0",
            "no Oxidizer; t is out of reach, as it is locked",
        ),
        ("t fuelTank400\n e engine60 t; stage = 0", "the vessel has no tank of Oxidizer"),
    ];
    for (lines, reason) in cases {
        assert!(story(lines).contains(reason), "{}", story(lines));
    }
    assert!(
        !Folder::new("").run("run").stdout.contains("out of reach"),
        "spent stages need no excuse"
    );
}

#[test]
fn the_turns_are_those_in_which_a_request_really_drains_random_vessels() {
    for seed in 0..15 {
        let rng = &mut Rng::with_seed(seed);
        let mut lines = "p0 tank100".to_owned();
        for index in 1..20 {
            let [parent, other] = [0; 2].map(|_| rng.usize(..index));
            let (name, more) = match rng.u8(..6) {
                0 => ("sideDecoupler", format!("stage = {}", rng.u8(..3))),
                1 if other != parent => ("fuelDuct", format!("target = \"p{other}\"")),
                _ => (
                    "tank100",
                    format!("resources.LiquidFuel = {{ locked = {} }}", rng.u8(..8) == 0),
                ),
            };
            lines += &format!("\np{index} {name} p{parent} surface; {more}");
        }
        let (folder, asker) = (hangar("", &lines), rng.usize(..20));
        let report = folder
            .run(&format!("explain flow ship.toml p{asker} LiquidFuel --json"))
            .clean()
            .json();
        let mut script = String::new();
        for turn in report["tanks"].as_array().unwrap().chunk_by(|a, b| a["turn"] == b["turn"]) {
            script +=
                &format!("ship:part('p{asker}'):request('LiquidFuel', {})\n", 45 * turn.len());
            for tank in turn {
                script +=
                    &format!("near(ship:part({}):tank('LiquidFuel').amount, 0)\n", tank["part"]);
            }
        }
        let left = 45 * report["out_of_reach"].as_array().unwrap().len();
        script += &format!(
            "near(ship:part('p{asker}'):reachable('LiquidFuel'), 0) near(ship:amount('LiquidFuel'), {left})"
        );
        fly(&folder, "", &script);
    }
}
