//! What runs away is stopped at a stated limit, and stops nothing else.

use crate::kit::*;
use crate::plan::*;
use crate::support::module;

#[test]
fn a_storm_stops_the_module_that_raises_it() {
    let storms = [
        (
            "self:subscribe('x', function() world:publish('x') end) world:publish('x')",
            "in chains of 1000",
        ),
        (
            "self:subscribe('x', function() world:publish('x') world:publish('x') end) world:publish('x')",
            "200000 at one instant",
        ),
        (
            "self:subscribe('controls', function() self.vessel.throttle = 1 - self.vessel.throttle end)",
            "without end",
        ),
        (
            "local text = ('x'):rep(1 << 24) for _ = 1, 40 do world:publish('x', text) end",
            "4000000 values",
        ),
        (
            "for _ = 1, 5000 do self:subscribe('x', 'again') end world:publish('x', { ('x'):rep(1 << 17) })",
            "each subscriber",
        ),
        ("self.delay = 0 self:again()", "1000 in a chain"),
        ("self.delay = 1e-9 self:again()", "20000 timers in 0.02 s"),
        ("for _ = 1, 10001 do self:subscribe('x', 'again') end", "10000 timers and subscriptions"),
        ("for _ = 1, 1001 do self.part:process {} end", "may hold 1000 processes"),
        ("for _ = 1, 1001 do self.part:link(self.part.parent) end", "may hold 1000 links"),
    ];
    for (storm, message) in storms {
        let body = format!(
            "function M:on_start() {storm} end function M:again() self:after(self.delay, 'again') end"
        );
        let folder = rigged(
            "tank tank400\na rig tank; attach = 'top'\nengine engine200 tank; stage = 0",
            "",
            &body,
        );
        let output = folder.run("run v.toml --for 1 --json");
        assert_eq!(
            module(&output.json(), "engine", "ModuleEngines")["fields"]["finalThrust"],
            215.0
        );
        assert_message(&only_fault(output), message);
    }
}

#[test]
fn a_process_that_never_settles_stops_its_module() {
    let body = "function M:start() self.part:process { inputs = { LiquidFuel = 1 } } end
        function M:on_process()
          local tank = self.part.parent:tank('LiquidFuel')
          tank.locked = not tank.locked
        end";
    let folder = rigged("can can; resources.LiquidFuel.locked = true\na rig can", "", body);
    assert_message(&only_fault(folder.run("run v.toml --json")), "1000 times in one instant");
}

#[test]
fn a_module_may_save_only_so_much() {
    for (write, most, more) in
        [("node:add('k', ('x'):rep(1 << 20))", 2, 64), ("node = node:add_node('N')", 100, 101)]
    {
        let run = |count| {
            let body = format!("function M:on_save(node) for _ = 1, {count} do {write} end end");
            rigged("a rig", "", &body).run("run v.toml --save s.sfs --json")
        };
        run(most).clean();
        assert_message(&only_fault(run(more)), "64 MB, in nodes 100 deep");
    }
}

#[test]
#[ignore = "goes through a million events"]
fn a_burn_of_too_many_events_is_taken_to_have_no_end() {
    let body = "function M:start()
          self.part:add_tank('Ore', 100, 0)
          self.part:process { inputs = { LiquidFuel = 100 / self.seconds }, outputs = { Ore = 5 }, thrust = 1, staged = true }
          self.part:process { inputs = { Ore = 10 }, min_achieved = 0.9, thrust = 1, staged = true }
        end";
    let burn_time = |seconds| {
        let folder = rigged("can can\na rig can; stage = 0", &format!("seconds = {seconds}"), body);
        folder.run("stages v.toml --json").exits(0).json()["stages"][0]["burn_time"].take()
    };
    crate::support::assert_near(&burn_time(1e4), 1e4, 1e-3);
    assert_eq!(burn_time(1e7), serde_json::Value::Null);
}

#[test]
#[ignore = "makes 120,000 moments"]
fn the_timeline_keeps_only_its_first_moments() {
    let plan = "ship.throttle = 1e-4 ship:stage()
        local tank = ship.root:tank('LiquidFuel')
        for _ = 1, 120000 do tank.locked = not tank.locked wait(0.02) end
        ship:part('engine'):explode()";
    let folder = hangar("tank tank400\nengine engine200 tank; stage = 0", "");
    for (rounds, is_told) in [("99000", true), ("120000", false)] {
        folder.write("plan.lua", plan.replace("120000", rounds));
        let summary = folder.run("run v.toml --script plan.lua").clean().stdout;
        assert_eq!(summary.contains("explodes"), is_told, "{summary}");
    }
}

#[test]
fn what_a_module_has_let_go_does_not_count_against_it() {
    let body = "function M:fixed_update()
        for _ = 1, 100 do
          self.part:process {}:remove() self.part:link(self.part.parent):remove() self:after(1, print):cancel()
        end
    end";
    rigged("can can\na rig can", "", body).run("run v.toml --for 5").clean();
}

#[test]
fn symmetry_that_would_make_too_many_parts_is_refused_before_it_makes_any() {
    let plan = "ship = edit('v.toml')
        local a = ship:add('can', ship.root, 'surface') local b = ship:add('can', a, 'surface')
        refused('at most 100000 parts', set, a, 'symmetry', 50001)
        refused('at most 100000 parts', set, a, 'symmetry', math.maxinteger)
        a.symmetry = 400
        refused('at most 100000 parts', set, b, 'symmetry', 250)
        refused('at most 100000 parts', a.copy, ship.root, b)
        is(#ship.parts, 801)";
    passes(&hangar("root core", ""), plan);
}

#[test]
fn a_script_that_launches_without_end_is_refused() {
    let plan = "local one = { part = { { name = 'core' } } }
        for count = 2, 10000 do
          launch(one)
          if count % 1000 == 0 then wait(0) end
        end
        refused('10000 vessels are in flight', launch, one)
        ship:remove() launch(one)";
    follow(&hangar("root core", ""), "v.toml --for 0", plan).clean();
}

#[test]
#[ignore = "makes a million parts"]
fn a_run_makes_a_million_parts_and_docks_no_vessel_that_is_too_large() {
    let plan = "local function big() wait(0) return launch('big.toml') end
        local a, b = big(), big()
        refused('at most 100000 parts', a.root.dock, a.root, b.root)
        a:remove() b:remove()
        for _ = 3, 16 do big():remove() end
        refused('1000000 parts', launch, 'big.toml')";
    let big = "--- big.toml\npart = [{ name = 'core' }, { id = 'a', name = 'core', parent = 'core', symmetry = 60000 }]";
    follow(&hangar("root core", big), "v.toml --for 0", plan).clean();
}
