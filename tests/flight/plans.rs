//! Flight plans: `run --script`.

use crate::kit::*;
use crate::support::assert_near;

const ROCKET: &str = "tank tank400\nengine engine200 tank; stage = 0";

#[test]
fn a_plan_throttles_stages_and_waits_in_place_of_the_pilot() {
    let plan = "wait(5) print(world.time, ship.thrust, ship.next_stage)
        ship.throttle = 0.5 ship:stage()
        wait(10.005) print(world.time, ship.thrust, ship.next_stage)
        ship.throttle = 0";
    let output = fly(&hangar(ROCKET, ""), plan).clean();
    assert_eq!(output.printed(), ["5.0 0.0 0", "15.005 107.5 nil"]);
    assert_near(amount(&output.json(), "tank", "LiquidFuel"), 180.0 - 6.16610 * 5.0025, 1e-6);
}

#[test]
fn the_pilot_can_fly_beside_a_plan() {
    let folder = hangar(ROCKET, "--- plan.lua\nwait(1) print(ship.thrust)");
    let output = folder.run("run v.toml --script plan.lua --pilot auto").clean();
    assert_eq!(output.printed(), ["215.0"]);
}

#[test]
fn wait_until_says_whether_its_condition_came_in_time() {
    let plan = "ship.throttle = 1 ship:stage()
        local function out() return ship.thrust == 0 end
        print(wait_until(out, 1), world.time)
        print(wait_until(out), ('%.2f'):format(world.time))";
    assert_eq!(fly(&hangar(ROCKET, ""), plan).clean().printed(), ["false 1.0", "true 29.20"]);
}

#[test]
fn a_plan_launches_a_file_beside_it_or_a_table() {
    let files = "--- plans/other.toml\npart = [{ name = 'core' }]
--- plans/plan.lua
        launch('other.toml')
        local made = launch { name = 'Made', part = { { name = 'can', resources = { LiquidFuel = 3 } } } }
        print(made == world.active_vessel, made:amount('LiquidFuel'), #world.vessels)";
    let output = hangar(ROCKET, files).run("run v.toml --script plans/plan.lua --json").clean();
    assert_eq!(output.printed(), ["true 3.0 3"]);
    assert_eq!(pieces(&output.json()), ["can", "tank engine", "core"]);
}

#[test]
fn a_plan_in_a_mod_has_its_libraries_and_starts_paths_from_its_folder() {
    let files = "--- mods/kit/lib/names.lua\nreturn 'vessels/own.toml'
--- mods/kit/vessels/own.toml\npart = [{ name = 'core' }]
--- mods/kit/plans/plan.lua\nprint(launch(require('names')).name)";
    let output = hangar(ROCKET, files).run("run v.toml --script mods/kit/plans/plan.lua");
    assert_eq!(output.clean().printed(), ["own"]);
}

#[test]
fn a_plan_that_fails_is_placed_and_the_flight_is_still_reported() {
    let slips = [
        ("assert(ship.mass < 1, 'too heavy')", "too heavy"),
        ("ship:part('tnak')", "did you mean `tank`?"),
        ("ship.throttle = 100", "from 0 to 1"),
        ("ship.throtle = 1", "did you mean `throttle`?"),
        ("ship.stage()", "with a colon"),
        ("wait(-1)", "0 or more"),
        ("wait(0 / 0)", "finite"),
        ("wait_until(ship.thrust == 0)", "write wait_until(function()"),
        ("wait('5s')", "number of seconds"),
        ("coroutine.wrap(function() wait(1) end)()", "only the script itself can wait"),
        ("launch('w.toml')", "no vessel file"),
        ("launch { part = { { name = 'cann' } } }", "did you mean `can`?"),
    ];
    for (slip, message) in slips {
        let output = fly(&hangar(ROCKET, ""), &format!("wait(1)\n{slip}")).exits(1);
        assert_eq!(pieces(&output.says(&["plan.lua:2", message]).json()), ["tank engine"]);
    }
}

#[test]
fn a_plan_that_does_not_compile_flies_nothing() {
    let output = fly(&hangar(ROCKET, ""), "wait(1)\nif then").exits(1).says(&["plan.lua:2"]);
    assert_eq!(output.stdout, "");
}

#[test]
fn a_plan_that_outlasts_the_flight_gets_a_warning() {
    let folder = hangar(ROCKET, "--- plan.lua\nwait(1e9)");
    folder.run("run v.toml --script plan.lua --for 5").exits(0).says(&["before its script did"]);
    folder.run("run v.toml --script plan.lua").exits(0).says(&["stopped after 30 days"]);
}

#[test]
fn a_plan_that_never_lets_time_pass_is_stopped() {
    fly(&hangar(ROCKET, ""), "while true do wait(0) end").exits(1).says(&["100000 times"]);
}
