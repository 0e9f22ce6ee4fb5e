//! Standing recipes, as modules and plans declare them.

use crate::kit::*;
use crate::support::assert_near;

const PLANT: &str = "plant can; resources.Ore = { amount = 0, capacity = 30 }";

fn printed(plan: &str) -> Vec<String> {
    let output = fly(&hangar(PLANT, ""), &format!("local plant = ship.root\n{plan}")).clean();
    output.printed().into_iter().map(String::from).collect()
}

#[test]
fn a_process_stops_when_its_output_is_full_unless_it_dumps() {
    for (dump, left) in [(false, 85.0), (true, 0.0)] {
        let plan = format!(
            "ship.root:process {{ inputs = {{ LiquidFuel = 1 }},
                outputs = {{ Ore = {{ rate = 2, dump = {dump} }} }} }}
            wait(1000)"
        );
        let report = flown(PLANT, "", &plan);
        assert_eq!(fuel(&report, ["plant"]), [left]);
        assert_eq!(amount(&report, "plant", "Ore"), 30.0);
    }
}

#[test]
fn the_level_and_the_rates_can_be_changed_as_it_runs() {
    let plan = "local p = plant:process { inputs = { LiquidFuel = 1 }, level = 2 }
        local function after(seconds) wait(seconds) print(ship:amount('LiquidFuel')) end
        after(5) p.inputs.LiquidFuel = 4
        after(5) p.level = 0.5
        after(5) p.running = false
        after(5) p.running = true p:remove()
        after(5)";
    assert_eq!(printed(plan), ["90.0", "50.0", "40.0", "40.0", "40.0"]);
}

#[test]
fn rivals_for_a_short_supply_get_the_same_fraction_and_a_follower_its_leaders() {
    let plan = "plant:process { outputs = { Ore = 2 } }
        local small = plant:process { inputs = { Ore = 1 } }
        local large = plant:process { inputs = { Ore = 7 } }
        plant:process { inputs = { LiquidFuel = 4 }, follows = large }
        wait(10) print(small.achieved, large.achieved, ship:amount('LiquidFuel'))";
    assert_eq!(printed(plan), ["0.25 0.25 90.0"]);
}

#[test]
fn a_module_hears_of_a_shortage_at_its_instant_whatever_the_warp() {
    let body = "function M:on_start() self.part:process { inputs = { LiquidFuel = 32 } } end
        function M:on_process(p) print(world.time, p.achieved) end";
    for warp in [1, 1000] {
        let output = with_module("", body).run(&format!("run v.toml --for 60 --warp {warp}"));
        assert_eq!(output.clean().printed(), ["0.0 1.0", "3.125 0.0"]);
    }
}

#[test]
fn any_process_with_thrust_is_an_engine() {
    let body = "function M:on_start()
        self.part:process { inputs = { LiquidFuel = 2 }, thrust = 10, throttle = true, staged = true }
    end";
    let files = rig_file(&["Jet"]) + &module_file("test", "Jet", "", body);
    let folder = hangar("root core\ncan can root\njet rig can; stage = 0", &files);
    let report = folder.run("run v.toml --json").clean().json();
    assert_near(&report["time"], 50.0, 1e-9);
    assert_near(&report["vessels"][0]["delta_v_spent"], 1000.0 * 1.5_f64.ln(), 1e-9);
}
