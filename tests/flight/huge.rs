//! Inputs far past real use, which must cost no time or memory out of proportion.

use crate::kit::{hangar, part_file, with_module};
use crate::support::{Folder, Output};

fn with_rig(body: &str) -> Folder {
    hangar("it rig", &part_file("rig", body))
}

#[test]
fn a_huge_value_or_name_makes_a_short_message_and_widens_no_other_row() {
    let long = |letter: &str| letter.repeat(1 << 20);
    let output = with_rig(&format!("cost = {}", long("é"))).run("run v.toml").exits(1);
    assert!(output.says(&["cost", "éé…éé"]).stderr.len() < 5000);

    let folder = hangar(
        &format!("it {}", long("a")),
        &format!("--- mods/m/a.cfg\nPART {{ name = {} }}", long("b")),
    );
    assert!(folder.run("run v.toml").exits(1).says(&["unknown part"]).stderr.len() < 5000);
    assert!(folder.run("list parts").stdout.len() < 3 << 20);
}

#[test]
fn a_file_with_too_much_in_it_is_refused() {
    let folder = Folder::new("");
    folder.write("v.toml", "#".repeat((32 << 20) + 1));
    folder.run("run v.toml").exits(1).says(&["at most 32 MB"]);
    folder.write("v.toml", format!("a = {}", "[".repeat(100_000)));
    folder.run("run v.toml").exits(1).says(&["v.toml:1", "recursion"]);
    folder.write("mods/m/a.cfg", "{}".repeat(5_400_000));
    folder.run("list mods").exits(1).says(&["a.cfg:1", "over 16000000 lines"]);
    folder.write("mods/m/a.cfg", "a=1\n".repeat(16_000_001));
    folder.run("list mods").exits(1).says(&["a.cfg:1:1", "over 16000000 lines"]);
    let text = format!("Localization {{ en-us {{ #LOC_a = {} }} }}", "x".repeat(1 << 20));
    folder.write("mods/m/text.cfg", text);
    for (uses, status) in [(60, 0), (5000, 1)] {
        folder.write("mods/m/a.cfg", "NOTE { text = #LOC_a }\n".repeat(uses));
        let output = folder.run("list mods").exits(status);
        assert_eq!(output.stderr.contains("tags stand for over 64 MB"), status == 1);
    }
}

#[test]
fn a_part_of_many_misspelt_keys_or_many_modules_is_read_in_one_pass() {
    with_rig(&"Cost = 1\n".repeat(50_000)).run("check").exits(0).says(&["49,999 more like it"]);
    let folder = with_rig(&"MODULE { name = ModuleSAS }\n".repeat(10_000));
    folder.run("run v.toml --for 0 --save s.sfs").clean();
    folder.run("run s.sfs --for 0").clean();
}

#[test]
fn a_module_of_too_many_fields_is_refused() {
    let fields = |count| (0..count).map(|n| format!("f{n} = 1,")).collect::<String>();
    with_module(&fields(1000), "").run("run v.toml").clean();
    with_module(&fields(1001), "").run("run v.toml").exits(1).says(&["at most 1000 fields"]);
}

#[test]
fn too_many_rows_are_refused_before_the_flight() {
    let folder = Folder::new("");
    folder.run("run --for 30d --every 0.01 --csv a.csv").exits(1).says(&["over 10000000 rows"]);
    assert!(!folder.path("a.csv").exists());
}

#[test]
fn a_name_breaks_no_row_and_steers_no_terminal_through_json() {
    let folder = Folder::new(
        r#"--- v.toml
        part = [{ name = "tank100", id = "a\nb\u009b" }]"#,
    );
    let output = folder.run("run v.toml --json").clean();
    assert!(!output.stdout.contains('\u{9b}'));
    assert_eq!(output.json()["vessels"][0]["parts"][0]["id"], "a\nb\u{9b}");
    let mut explain = folder.command("explain flow v.toml");
    let output = Output::of(explain.args(["a\nb\u{9b}", "LiquidFuel"])).clean();
    assert!(output.stdout.contains(r"  a\nb\u{9b} "), "{}", output.stdout);
}

#[test]
fn an_events_name_takes_no_memory_past_a_mods_limit() {
    for call in ["self:subscribe(name, print)", "world:publish(name)"] {
        let body = format!("function M:start() local name = ('x'):rep(1001) {call} end");
        with_module("", &body).run("run v.toml").exits(1).says(&["may have 1000 bytes"]);
    }
}

#[test]
#[ignore = "launches 250,000 vessels"]
fn a_script_that_launches_and_removes_without_end_is_refused() {
    let plan = "--- plan.lua\nwhile true do launch('v.toml'):remove() wait(0.02) end";
    hangar("it core", plan).run("run v.toml --script plan.lua").exits(1).says(&["250000 vessels"]);
}

#[cfg(target_os = "linux")]
#[test]
fn many_cores_fit_under_a_cap_on_memory() {
    let folder = Folder::new("");
    let mut shell = folder.limited("-v 1000000", "run");
    Output::of(shell.env("RAYON_NUM_THREADS", "64")).clean();
}

#[test]
fn only_the_first_thousand_unknown_resources_cost_a_search() {
    let tanks: String = (0..1500).map(|n| format!("RESOURCE {{ name = fuel{n} }}\n")).collect();
    let folder = hangar("", &format!("--- a.craft\nship = a\nPART {{ part = core_1\n{tanks}}}"));
    let output = folder.run("run a.craft --for 0").exits(0).says(&["`fuel1499`, kept as massless"]);
    assert!((900..=1000).contains(&output.stderr.matches("did you mean").count()));
}
