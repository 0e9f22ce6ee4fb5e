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
        ("self.delay = 0 self:again()", "timers came without end"),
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
