use crate::rig::hangar;
use crate::support::Folder;

fn columns(text: &str) -> Vec<(String, Vec<String>)> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let names = reader.headers().unwrap().clone();
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    let column = |(index, name): (usize, &str)| {
        (name.into(), rows.iter().map(|row| row[index].into()).collect())
    };
    names.iter().enumerate().map(column).collect()
}

fn numbers(table: &[(String, Vec<String>)], name: &str) -> Vec<f64> {
    let (_, cells) =
        table.iter().find(|column| column.0 == name).unwrap_or_else(|| panic!("no {name}"));
    cells.iter().map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn the_table_and_the_chart_follow_the_demo_and_mark_its_stages() {
    let folder = Folder::new("");
    let words =
        "run --json --csv out.csv --plot out.svg --field upperEngine.ModuleEngines.finalThrust";
    let report = folder.run(words).clean().json();
    let table = columns(&folder.read("out.csv"));
    let times = numbers(&table, "time");
    assert!(times.len() > 1000 && times.is_sorted_by(|a, b| a < b));
    let last = |name| *numbers(&table, name).last().unwrap();
    assert_eq!(last("delta_v_spent"), report["vessels"][0]["delta_v_spent"]);
    assert_eq!((numbers(&table, "LiquidFuel")[0], last("LiquidFuel")), (1980.0, 0.0));
    assert!(numbers(&table, "upperEngine.ModuleEngines.finalThrust").contains(&60.0));
    let events: Vec<_> = table.last().unwrap().1.iter().filter(|event| !event.is_empty()).collect();
    assert_eq!(events, ["stage 3", "stage 2", "stage 1", "stage 0"]);
    let svg = folder.read("out.svg");
    for words in [
        "<svg",
        "Asparagus",
        "Mass (t)",
        "LiquidFuel",
        "ModuleEngines.finalThrust (kN)",
        "mark stages",
    ] {
        assert!(svg.contains(words), "no {words}");
    }
}

#[test]
fn a_field_is_followed_into_a_save_that_a_plan_loads() {
    let folder = Folder::new(
        "--- plan.lua
ship.throttle = 1 ship:stage() wait(1)
world:save('then.sfs') wait(1)
ship = world:load('then.sfs') ship.throttle = 0.5",
    );
    folder
        .run("run --script plan.lua --for 3 --csv out.csv --field ModuleEngines.finalThrust")
        .clean();
    let table = columns(&folder.read("out.csv"));
    let engines = table.iter().filter(|column| column.0.ends_with("finalThrust"));
    let thrust: f64 = engines.map(|column| numbers(&table, &column.0).pop().unwrap()).sum();
    assert!(thrust > 0.0);
    assert!((thrust - numbers(&table, "thrust").pop().unwrap()).abs() < 1e-9);
}

#[test]
fn names_and_text_stay_text() {
    let parts = "RESOURCE_DEFINITION { name = @SUM(1)<b>; density = 1; }
        PART { name = odd; MODULE { name = Odd; } RESOURCE { name = @SUM(1)<b>; amount = 9; maxAmount = 9; } }";
    let folder = hangar(parts, "odd odd; stage = 0");
    folder.add(
        r#"--- mods/test/modules/Odd.lua
local Odd = part_module { fields = { note = "=1+1,\"x\"", level = -1 } }
function Odd:fixed_update(dt)
  self.vessel.name = "<script>\1"
  self.part:request("@SUM(1)<b>", dt)
  if world.time > 1 and not self.part:tank("Ore") then self.part:add_tank("Ore", 5, 5) end
end
return Odd"#,
    );
    folder
        .run(
            "run ship.toml --for 2 --csv out.csv --plot out.svg --field Odd.note --field Odd.level",
        )
        .clean();
    let table = columns(&folder.read("out.csv"));
    assert_eq!(numbers(&table, "'@SUM(1)<b>")[0], 9.0);
    assert_eq!(table[4].1[0], "'=1+1,\"x\"");
    assert_eq!(numbers(&table, "odd.Odd.level")[0], -1.0);
    let ore = numbers(&table, "Ore");
    assert_eq!([ore[0], ore[ore.len() - 1]], [0.0, 5.0]);
    let svg = folder.read("out.svg");
    assert!(svg.contains("@SUM(1)&lt;b&gt;") && !svg.contains("<b>") && !svg.contains('\u{1}'));
}

#[test]
fn a_long_run_makes_small_files_and_a_run_of_no_length_one_row() {
    let folder = hangar("", "pod battery100\n tile solarTile pod surface\n brain probeBrain pod");
    folder.write("plan.lua", "for i = 1, 20000 do world.sunlight = i % 2 wait(1800) end");
    folder.run("run ship.toml --script plan.lua --for 36000000 --plot out.svg").exits(0);
    assert!(folder.read("out.svg").len() < 200_000);
    folder.run("run ship.toml --for 0 --csv out.csv --plot out.svg").clean();
    assert_eq!(folder.read("out.csv").lines().count(), 2);
    folder.run("run ship.toml --for 1h --every 60 --sunlight 0.2 --csv out.csv").clean();
    assert_eq!(folder.read("out.csv").lines().count(), 62);
}

#[test]
fn what_cannot_be_recorded_is_refused_before_the_flight() {
    let folder = Folder::new("");
    folder.run("run --csv none/out.csv").exits(2).says(&["there is no folder `none`"]);
    folder.run("run --plot out.png").exits(2).says(&["must end in .svg"]);
    folder
        .run("run --csv out.csv --field ModuleEngines.finalthrust")
        .exits(1)
        .says(&["`finalThrust`"]);
    assert!(!folder.path("out.csv").exists());
}

#[test]
fn a_table_overwrites_only_a_table() {
    let folder = Folder::new("--- v.toml\npart = [{ name = 'tank100' }]");
    folder.run("run v.toml --csv v.toml").exits(2).says(&["would be overwritten"]);
    for _ in 0..2 {
        folder.run("run v.toml --csv out.txt").clean();
    }
}

#[test]
fn rows_go_on_after_a_save_has_set_the_clock_back() {
    let folder =
        Folder::new("--- p.lua\nwait(2) world:save('s.sfs') wait(4) world:load('s.sfs') wait(4)");
    folder.run("run --script p.lua --csv t.csv --every 2").clean();
    assert_eq!(
        numbers(&columns(&folder.read("t.csv")), "time")[..7],
        [0.0, 2.0, 4.0, 6.0, 2.0, 4.0, 6.0]
    );
}
