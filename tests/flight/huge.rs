//! Inputs far past real use, which must cost no time or memory out of proportion.

use crate::kit::{hangar, module_file, part_file, rig_file, tick, with_module};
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
    let files = [
        ("v.toml", "#".repeat((12 << 20) + 1), "at most 12 MB"),
        ("v.toml", format!("a = [{}]", "1,".repeat(999_999)), "at most 1000000 of the marks"),
        ("v.toml", format!("a = {}", "[".repeat(100_000)), "80 deep"),
        ("mods/m/mod.toml", "#".repeat((12 << 20) + 1), "at most 12 MB"),
        ("mods/m/a.cfg", "{}".repeat(666_668), "over 2000000 lines"),
        ("mods/m/a.cfg", "a=1\n".repeat(2_000_001), "over 2000000 lines"),
        ("mods/m/a.cfg", "a\r".repeat(2_000_001), "over 2000000 lines"),
        ("v.craft", "\n".repeat(8_000_001), "over 8000000 lines"),
    ];
    for (path, text, limit) in files {
        let folder = Folder::new("");
        folder.write(path, text);
        let words = if path.starts_with("mods") { "list mods" } else { &format!("run {path}") };
        folder.run(words).exits(1).says(&[path, limit]);
    }
    let folder = Folder::new("");
    std::fs::File::create(folder.path("s.sfs")).unwrap().set_len((128 << 20) + 1).unwrap();
    folder.run("run s.sfs").exits(1).says(&["s.sfs", "over 128 MB"]);
}

#[test]
fn a_file_whose_tags_stand_for_too_much_is_refused() {
    for (length, uses, status) in [(1 << 20, 64, 0), (1 << 20, 65, 1), (1000, 68_000, 1)] {
        let folder = Folder::new("");
        let text = format!("Localization {{ en-us {{ #LOC_a = {} }} }}", "x".repeat(length));
        folder.write("mods/m/text.cfg", text);
        folder.write("mods/m/a.cfg", "NOTE { text = #LOC_a }\n".repeat(uses));
        let output = folder.run("list mods").exits(status);
        assert_eq!(output.stderr.contains("tags stand for over 64 MB"), status == 1);
    }
}

#[test]
fn a_flood_of_mistakes_is_reported_only_so_far() {
    let folder = Folder::new("");
    folder.write("mods/m/a.cfg", "words\n".repeat(20_000));
    folder.run("check").exits(0).says(&["9,999 more like it"]);
    folder.write("mods/m/a.cfg", "a = / // why\n".repeat(20_000));
    folder.run("check").exits(1).says(&["9,999 more like it"]);
    let rows: String = (0..600).map(|n| format!("p{n} nothing{n}\n")).collect();
    let output = hangar(&rows, "").run("run v.toml").exits(1);
    assert_eq!(output.stderr.matches("unknown part").count(), 500);
    let output = tick("error(('x'):rep(9000))").exits(1);
    assert_eq!(output.json()["faults"][0]["message"], "x".repeat(4000) + "…");
}

#[test]
fn a_number_is_taken_at_its_limit_and_refused_past_it() {
    for (key, most, more, limit) in [
        ("stage", "1000000", "1000001", "±1000000"),
        ("priority", "-1000000", "-1000001", "±1000000"),
        ("resources.Ore.capacity", "1e100", "1.1e100", "1e100"),
    ] {
        let run = |value| hangar(&format!("a can; {key} = {value}"), "").run("run v.toml");
        run(most).exits(0);
        run(more).exits(1).says(&[limit]);
    }
    let folder = hangar("a can", "");
    for (option, most, more) in [
        ("for", "1e15", "1.1e15"),
        ("for", "30000000y", "40000000y"),
        ("pressure", "1e15", "1.1e15"),
        ("sunlight", "1e15", "1.1e15"),
        ("warp", "1e15", "1.1e15"),
        ("warp", "0.001", "0.0009"),
    ] {
        folder.run(&format!("run v.toml --{option} {most}")).clean();
        folder.run(&format!("run v.toml --{option} {more}")).exits(2).says(&["1e15"]);
    }
}

#[test]
fn a_long_table_in_the_summary_loses_its_middle() {
    let summary = |count| with_copies(count, "", "").run("run v.toml").clean().stdout;
    assert!(!summary(60).contains("more …") && summary(70).contains("… 10 more …"));
}

#[test]
fn a_part_of_many_misspelt_keys_or_many_modules_is_read_in_one_pass() {
    with_rig(&"Cost = 1\n".repeat(50_000)).run("check").exits(0).says(&["49,999 more like it"]);
    let folder = with_rig(&"MODULE { name = ModuleSAS }\n".repeat(10_000));
    folder.run("run v.toml --for 0 --save s.sfs").clean();
    folder.run("run s.sfs --for 0").clean();
}

#[test]
fn a_module_of_too_many_fields_events_or_actions_is_refused() {
    let fields = |count| (0..count).map(|n| format!("f{n} = 1,")).collect::<String>();
    with_module(&fields(1000), "").run("run v.toml").clean();
    with_module(&fields(1001), "").run("run v.toml").exits(1).says(&["at most 1000 fields"]);
    for kind in ["event", "action"] {
        let body = |count| format!("for n = 1, {count} do M:{kind}('Do' .. n, print) end");
        with_module("", &body(1000)).run("run v.toml").clean();
        let output = with_module("", &body(1001)).run("run v.toml").exits(1);
        output.says(&[&format!("at most 1000 {kind}s")]);
    }
}

#[test]
fn too_many_rows_are_refused_before_the_flight() {
    let folder = Folder::new("");
    folder.run("run --for 30d --every 0.01 --csv a.csv").exits(1).says(&["over 10000000 rows"]);
    assert!(!folder.path("a.csv").exists());
}

/// So many parts with the module `Test`.
fn with_copies(count: usize, fields: &str, body: &str) -> Folder {
    let files = rig_file(&["Test"]) + &module_file("test", "Test", fields, body);
    hangar(&format!("can can\na rig can; attach = 'surface', symmetry = {count}"), &files)
}

#[test]
fn too_many_columns_are_refused_before_the_flight() {
    let folder = with_copies(1001, "level = 1", "");
    let words = "run v.toml --for 0 --field Test.level";
    folder.run(&format!("{words} --plot a.svg")).exits(1).says(&["a chart takes 1000"]);
    let tenfold = " --field Test.level".repeat(9);
    folder.run(&format!("{words} {tenfold} --csv a.csv")).exits(1).says(&["a table takes 10000"]);
    assert!(!folder.path("a.csv").exists() && !folder.path("a.svg").exists());
    folder.run(&format!("{words} --csv a.csv")).clean();
}

#[test]
fn a_long_text_is_cut_to_fit_a_cell() {
    for (count, cut) in [(16_000, ""), (1 << 20, "…")] {
        let folder = with_module(&format!("note = ('é'):rep({count})"), "");
        let output = folder.run("run v.toml --for 0 --csv a.csv --field Test.note").exits(0);
        assert_eq!(output.stderr.contains("`a.Test.note` is cut at 32000"), !cut.is_empty());
        assert!(folder.read("a.csv").contains(&format!(",{}{cut},", "é".repeat(16_000))));
    }
}

#[test]
#[ignore = "writes a gigabyte"]
fn a_table_ends_at_its_size_limit_and_the_flight_goes_on() {
    let folder = with_copies(100, "note = ('x'):rep(32000)", "");
    let output = folder.run("run v.toml --for 1000 --csv a.csv --field Test.note --json").exits(1);
    assert_eq!(output.says(&["a.csv ends at 327 s", "1000 MB"]).json()["time"], 1000.0);
    // A row has 3 MB.
    assert!((1000..1004).contains(&(folder.path("a.csv").metadata().unwrap().len() >> 20)));
}

#[test]
fn the_instances_of_a_module_that_keeps_running_out_of_memory_are_not_all_tried() {
    let folder = with_copies(30, "", "function M:start() self.text = ('x'):rep(1 << 29) end");
    let report = folder.run("run v.toml --json").exits(1).json();
    let faults = report["faults"].as_array().unwrap();
    let is_tried = |fault: &&serde_json::Value| !fault.to_string().contains("was not tried");
    assert_eq!((faults.len(), faults.iter().filter(is_tried).count()), (30, 10));
}

#[test]
fn a_file_that_could_not_be_read_again_is_not_written() {
    let text = "note = { default = ('.'):rep(1000001), persistent = true }";
    let folder = with_module(text, "");
    let before = folder.read("v.toml");
    folder.run("run v.toml --save v.toml").exits(1).says(&["could not be read again"]);
    assert_eq!(folder.read("v.toml"), before);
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
