//! `repl`, with its input from a file.

use crate::compile::add_c;
use crate::kit::*;
use crate::support::{Folder, Output};

fn typed(folder: &Folder, words: &str, input: &str) -> Output {
    folder.write("input", input);
    let file = std::fs::File::open(folder.path("input")).unwrap();
    Output::of(folder.command(&format!("repl {words}")).stdin(file))
}

fn at_a_tank(input: &str) -> Output {
    typed(&hangar("tank tank400\nengine engine200 tank; stage = 0", ""), "v.toml", input)
}

#[test]
fn entries_share_their_variables_and_time_passes_only_in_waits() {
    let input = "local fuel = ship.root:tank('LiquidFuel')
        ship.throttle = 1 ship:stage()
        fuel.amount, world.time
        wait(2.5) return world.time
        _ * 2
        wait_until(function() return fuel.amount == 0 end)
        wait()
        ('%.2f'):format(world.time)";
    assert_eq!(at_a_tank(input).clean().stdout, "180.0, 0.0\n2.5\n5.0\ntrue\n\"29.22\"\n");
}

#[test]
fn an_entry_goes_on_over_lines_until_it_is_whole() {
    let input = "\u{feff}function twice(x)\r\n\r\n  return 2 * x -- double\r\nend\r\n\n-- a note\ntwice(1) +\n3
        local function thrice(x)\nreturn 3 * x end\nthrice(2)\n[[a\nb]]";
    assert_eq!(at_a_tank(input).clean().stdout, "5\n6\n\"a\\nb\"\n");
    at_a_tank("if true then").exits(1).says(&["'end' expected"]);
}

#[test]
fn tables_handles_and_nodes_are_laid_out() {
    let input = "t = { 1, 'two', x = { y = ship.root }, ['a b'] = '\\27[2J' } t.me = t\nt
        ship.root:tank('Oxidizer')
        ship:part('engine'):module('ModuleEngines')
        world:config('RESOURCE_DEFINITION', 'Ore')
        big = {} for i = 1, 1e6 do big[i] = i end\nbig";
    let stdout = at_a_tank(input).clean().stdout;
    let first = "{ 1, \"two\", [\"a b\"] = \"\\27[2J\", me = {…}, x = { y = part tank } }\ntank Oxidizer {\n  amount = 220.0,\n";
    assert!(stdout.starts_with(first), "{stdout}");
    assert!(
        ["maxThrust = 215.0", "name = \"Ore\""].iter().all(|line| stdout.contains(line)),
        "{stdout}"
    );
    assert!(stdout.lines().count() < 600);
}

#[test]
fn a_slip_is_shown_each_time_and_the_rest_still_runs() {
    let output = at_a_tank("ship.throtle = 1\nship.throtle = 1\n1 +* 2\nship.name").exits(1);
    assert_eq!(output.stderr.matches("did you mean `throttle`?").count(), 2);
    assert_eq!(output.says(&["1 +* 2"]).stdout, "\"v\"\n");
}

#[test]
fn it_opens_the_demo_a_save_and_the_editor() {
    let folder = Folder::new("");
    let input = "wait(3) world:save('s.sfs')\n_ = edit()\nship:add('probeCore').id\n#ship.parts";
    assert_eq!(typed(&folder, "", input).clean().stdout, "\"probeCore\"\n1\n");
    assert_eq!(
        typed(&folder, "s.sfs", "world.time, #ship.parts > 5").clean().stdout,
        "3.0, true\n"
    );
    typed(&folder, "t.sfs", "").exits(2).says(&["did you mean `s.sfs`?"]);
}

#[test]
fn after_a_plugins_crash_it_goes_on_from_before_that_entry() {
    let folder = hangar("can can\na rig can; modules.Wild.deed = 'segfault'", &rig_file(&["Wild"]));
    add_c(&folder, "wild", include_str!("../native/fixtures/wild.c"), "");
    let input = "wait(0.2) return ship.root:request('LiquidFuel', 7)\nwait(5) return 'never'
        world.time, ship:amount('LiquidFuel')\nwait(5) return ship:part('a'):module('Wild').run_status";
    let output =
        typed(&folder, "v.toml", input).exits(1).says(&["Wild crashed", "goes on from 0.20 s"]);
    assert_eq!(output.stdout, "7.0\n0.2, 93.0\n\"faulted\"\n");
}
