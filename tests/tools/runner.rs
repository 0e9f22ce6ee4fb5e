//! `crossfeed test`.

use std::collections::BTreeSet;

use quick_xml::events::Event;

use crate::compile::add_c;
use crate::kit::files_in;
use crate::support::Folder;
use crate::support::running::Running;

/// The mod `m`, whose tests are these. Its part `p` counts ticks, and fails once `bad` is set.
fn with_tests(tests: &str) -> Folder {
    Folder::new(&format!(
        "--- mods/m/modules/Counter.lua
local M, starts = part_module {{ fields = {{ ticks = {{ default = 0, persistent = true }}, bad = false }} }}, 0
function M:on_start(state) starts = starts + 1 self.starts, self.reloaded = starts, state.reloaded end
function M:fixed_update() self.ticks = self.ticks + 1
  if self.bad then error('it is bad') end end
function M:on_destroy() if self.last_words then error(self.last_words) end end
return M
--- mods/m/p.cfg
PART {{ name = p\n MODULE {{ name = Counter }} }}
--- mods/m/v.toml
part = [{{ name = 'p' }}]
--- mods/m/tests/t.lua
local function counter() return launch('v.toml').root:module('Counter') end
{tests}"
    ))
}

/// The verdict on each test, in order: `.` for a pass and `F` for a failure.
fn verdicts(stdout: &str) -> String {
    let mark = |line: &str| {
        [("  ok ", '.'), ("  FAIL ", 'F')].into_iter().find(|it| line.starts_with(it.0))
    };
    stdout.lines().filter_map(mark).map(|mark| mark.1).collect()
}

#[test]
fn a_test_drives_the_objects_of_a_flight_plan() {
    let folder = Folder::new(
        r#"--- mods/m/tests/flow.lua
test("a locked tank feeds nothing", function()
  local ship = launch("vessels/hopper.toml")      -- relative to the mod; or a table of the same shape
  ship:part("tank"):tank("LiquidFuel").locked = true
  ship.throttle = 1
  ship:stage()
  wait(5)
  assert(ship:part("engine"):module("ModuleEngines").flameout)
end)"#,
    );
    folder.write("mods/m/vessels/hopper.toml", include_str!("../../examples/vessels/hopper.toml"));
    folder.run("test").clean().shows(&["mods/m/tests/flow.lua", "1 test: 1 passed, 0 failed"]);
}

#[test]
fn each_test_has_a_fresh_world_and_leaves_no_file() {
    let folder = with_tests(
        "for round = 1, 3 do test('round ' .. round, function()
  assert_equal({ world.time, #world.vessels, world.pressure, seen }, { 0, 0, 0 })
  assert_equal(counter().starts, 1)
  assert_error('x.sfs', function() world:load('saves/x.sfs') end)
  seen, world.pressure = true, 1
  wait(1)
  world:save('saves/x.sfs')
  world.active_vessel:save('v.toml')
  assert_equal(counter().ticks, 50)
  assert_equal(world:load('./saves/x.sfs').root:module('Counter').ticks, 50)
end) end",
    );
    let before = files_in(&folder.path(""));
    assert_eq!(verdicts(&folder.run("test").clean().stdout), "...");
    assert!(files_in(&folder.path("")) == before);
}

#[test]
fn a_test_loads_only_the_mods_that_it_uses_and_they_see_the_world_as_it_began() {
    let folder = with_tests(
        "local function tally(part) return part:module('Tally') end
local EXPECTED = 'a 0 0 0 flight;b 0 0 0 flight;c 0 0 0 flight;'
test('none', counter)
test('launched', function()
  counter() wait(1) world.pressure = 1
  assert_equal(tally(launch { part = {{ name = 'b' }} }.root).seen, EXPECTED)
  assert_equal({ world.time, world.pressure, #world.vessels }, { 1, 1, 2 })
  reload()
  assert_equal(tally(launch { part = {{ name = 'c' }} }.root).seen, (EXPECTED:gsub('0 0 0', '1 1 2')))
end)
test('added', function() assert_equal(tally(edit():add('c')).seen, EXPECTED) end)
test('by way of a part that they share', function()
  assert_equal(launch { part = {{ name = 'd' }} }.root:module('Twin').loads, 2)
end)",
    );
    folder.add(
        "--- mods/tally/modules/Tally.lua
print('tally loads')
local M, seen = part_module {}, ''
function M:on_load(_, source)
  if source ~= 'config' then return end
  seen = seen .. ('%s %d %d %d %s;'):format(self.part.name, world.time, world.pressure, #world.vessels, world.scene)
end
function M:on_start() self.seen = seen end
return M
--- mods/tally/parts.cfg
PART { name = a\n MODULE { name = Tally } }
PART { name = b\n MODULE { name = Tally } }
PART { name = c\n MODULE { name = Tally }\n MODULE { name = Twin } }
--- mods/twin/modules/Twin.lua
local M, loads = part_module {}, 0
function M:on_load() loads = loads + 1 end
function M:on_start() self.loads = loads end
return M
--- mods/twin/parts.cfg
PART { name = d\n MODULE { name = Twin } }
--- mods/idle/modules/Idle.lua
print('idle loads') return part_module {}
--- mods/idle/parts.cfg
PART { name = e\n MODULE { name = Idle } }",
    );
    let output = folder.run("test").clean();
    assert_eq!(verdicts(&output.stdout), "....");
    let loads = ["idle loads", "tally loads"].map(|text| output.stderr.matches(text).count());
    assert_eq!(loads, [1, 5]);
}

#[test]
fn a_problem_of_loading_is_told_once_and_fails_no_test() {
    let folder = with_tests(
        "for _, name in ipairs { 'a', 'b', 'rig' } do test(name, function() launch { part = {{ name = name }} } end) end",
    );
    folder.add(
        "--- mods/m/tests/rig.cfg\nPART { name = rig\n MODULE { name = Absent } }
PART { name = unused\n MODULE { name = ModuleLight\n resourceAmount = much } }
--- mods/n/modules/Shy.lua
local M = part_module {} function M:get_info() error('no comment') end return M
--- mods/n/parts.cfg
PART { name = a\n MODULE { name = Nowhere } }
PART { name = b\n MODULE { name = Nowhere }\n MODULE { name = Shy } }",
    );
    let output = folder.run("test").exits(1).shows(&["2 errors while loading"]);
    assert_eq!(verdicts(&output.stdout), "...");
    for problem in ["unknown module `Nowhere`", "unknown module `Absent`", "failed in get_info"] {
        assert_eq!(output.stderr.matches(problem).count(), 1, "{}", output.stderr);
    }
}

#[test]
fn a_failure_has_its_file_its_line_and_both_values() {
    let cases = [
        ("assert_equal(1 + 1, 3)", "expected 3, got 2"),
        ("assert_equal(0.1 + 0.2, 0.3)", "expected 0.3, got 0.30000000000000004"),
        ("assert_equal('1', 1, 'the count')", "the count: expected 1, got \"1\""),
        ("assert_equal({ a = { 1, 2 } }, { a = { 1 } })", "at .a[2]: expected nil, got 2"),
        (
            "assert_equal(('x'):rep(9999) .. 'a', ('x'):rep(9999))",
            "at :sub(10000): expected \"\", got \"a\"",
        ),
        ("assert_equal(1, ('x'):rep(9999))", "x\"…, got 1"),
        ("assert_equal(counter().part, {})", "expected a table, got part p"),
        ("assert_equal(counter(), counter())", "expected module Counter, got module Counter"),
        ("assert_near(1.5, 1, 0.25)", "expected 1 ± 0.25, got 1.5"),
        ("assert_near(0 / 0, 1, math.huge)", "got nan"),
        ("assert_near(5, math.huge)", "expected inf, got 5"),
        ("assert_near(nil, 1)", "expected 1, got nil"),
        ("assert_near(nil, nil)", "write assert_near"),
        ("assert_error('x', function() end)", "expected an error with \"x\", got none"),
        ("assert_error('t.lua', function() error('y') end)", "got: y"),
        ("expect_fault('bad', counter)", "expected a fault with \"bad\", got none"),
        ("assert(false)", "assertion failed!"),
        ("launch('w.toml')", "did you mean `v.toml`?"),
        ("test('inner', print)", "cannot declare another"),
    ];
    let tests = cases
        .iter()
        .enumerate()
        .map(|(n, case)| format!("test('{n}', function()\n{}\nend)\n", case.0));
    let output =
        with_tests(&(tests.collect::<String>() + "test('last', print)")).run("test").exits(1);
    assert_eq!(verdicts(&output.stdout), "F".repeat(cases.len()) + ".");
    for (n, (_, message)) in cases.iter().enumerate() {
        let place = format!("  mods/m/tests/t.lua:{}: ", 3 + 3 * n);
        let line = output.stdout.lines().find(|line| line.starts_with(&place));
        assert!(line.is_some_and(|line| line.contains(message)), "{message}\n{}", output.stdout);
    }
}

#[test]
fn a_failure_in_a_helper_names_its_caller() {
    let tests = "local function is_one(x) assert_equal(x, 1) end\ntest('t', function()\nis_one(1)\nis_one(2)\nend)";
    with_tests(tests).run("test").exits(1).says(&["t.lua:2:", "by way of mods/m/tests/t.lua:5"]);
}

#[test]
fn a_fault_fails_the_test_unless_it_is_expected() {
    let folder = with_tests(
        "local function spoil() counter().bad = true wait() end
test('unexpected', function() spoil() wait_until(function() return false end) end)
test('expected', function() assert(expect_fault('it is bad', spoil):find('fixed_update')) wait(1) end)
test('expected twice', function() expect_fault('bad', spoil) expect_fault('Counter', spoil) end)
test('another', function() expect_fault('good', spoil) end)
test('once more', function() expect_fault('bad', spoil) spoil() end)
test('before', function() pcall(spoil) expect_fault('bad', spoil) end)
test('at the end', function() counter().last_words = 'farewell' end)
test('hidden by a reload', function() spoil() reload() end)",
    );
    let output = folder.run("test").exits(1).says(&["modules/Counter.lua:4", "farewell"]);
    assert_eq!(verdicts(&output.stdout), "F..FFFFF");
}

#[test]
fn reload_makes_new_code_and_keeps_the_state() {
    let folder = with_tests(
        "test('reload', { warp = 5 }, function()
  local first, second = counter(), counter()
  wait(1)
  reload()
  assert_equal({ first.starts, second.starts, second.ticks, second.reloaded }, { 1, 2, 10, true })
end)",
    );
    folder.run("test").clean();
}

#[test]
fn a_broken_file_or_mod_fails_the_run_and_stops_no_other_test() {
    let folder = with_tests("test('sound', counter)");
    folder.add(
        "--- mods/m/tests/a.lua\ntest('x', function(
--- mods/m/tests/b.lua\ntest('x', print) test('x', print)
--- mods/m/tests/c.lua\nwait(1)
--- mods/m/tests/d.lua\ntest('x', { wrap = 5 }, print)
--- mods/m/tests/deep/e.lua\nlocal unused = 1
--- mods/other/modules/Broken.lua\nreturn 1",
    );
    let said = [
        "a.lua:",
        "two tests",
        "only inside test",
        "did you mean `warp`",
        "e.lua has no tests",
        "Broken",
    ];
    let output =
        folder.run("test").exits(1).says(&said).shows(&["1 passed", "5 errors while loading"]);
    assert_eq!(output.stderr.matches("Broken of mod").count(), 1);
    assert!(!folder.run("test --mod m").exits(1).stderr.contains("Broken"));
    folder.run("test --mod othr").exits(1).says(&["did you mean `other`?"]);
}

#[test]
fn a_filter_and_a_mod_choose_tests() {
    let folder = with_tests("test('One', print) test('two', error) test('one more', print)");
    folder.add("--- mods/n/tests/extra.lua\ntest('three', print)");
    for (words, expected) in
        [("", ".F.."), ("one", ".."), ("two", "F"), ("extra", "."), ("--mod n", ".")]
    {
        assert_eq!(verdicts(&folder.run(&format!("test {words}")).stdout), expected, "{words}");
    }
    folder.run("test four").exits(1).says(&["no test has `four`"]);
    Folder::new("").run("test").clean().shows(&["there are no tests"]);
}

#[test]
fn test_configs_load_only_for_their_own_mod() {
    let folder = with_tests(
        "test('own', function() assert_equal(launch({ part = {{ name = 'rig' }} }).mass, 3) end)",
    );
    folder.add(
        "--- mods/m/tests/rig.cfg\nPART { name = rig\n mass = 3 }
--- mods/n/tests/t.lua\ntest('other', function() assert_equal(world:config('PART', 'rig'), nil) end)",
    );
    assert_eq!(verdicts(&folder.run("test").clean().stdout), "..");
    assert!(!folder.run("dump").stdout.contains("name = rig"));
}

#[test]
fn shuffle_reorders_parts_and_mods_alike_for_one_seed() {
    let folder = with_tests(
        "test('order', function()
  local ship, ids = launch { part = {
    { id = 'a', name = 'tank100' }, { id = 'b', name = 'tank100', parent = 'a', attach = 'surface', symmetry = 2 },
    { id = 'c', name = 'fuelDuct', parent = 'b', target = 'a' },
  } }, {}
  for _, part in ipairs(ship.parts) do ids[#ids + 1] = part.id end
  print(table.concat(ids, ' '))
  print(world:configs('MARK')[1]:value('name'))
  local duct = ship:part('c#2')
  assert_equal({ ship.root.id, duct.parent.id, duct.target.id }, { 'a', 'b#2', 'a' })
  assert_equal(duct.counterparts, { ship:part('c') })
  world:save('x.sfs')
  assert_equal(world:load('x.sfs'):part('c#2').parent.id, 'b#2')
end)",
    );
    folder.add("--- mods/a/x.cfg\nMARK { name = a }\n--- mods/b/x.cfg\nMARK { name = b }");
    let run = |seed| {
        folder.run(&format!("test --shuffle {seed}")).clean().shows(&[&format!("--shuffle {seed}")])
    };
    let runs: Vec<_> = (0..10).map(run).collect();
    let kinds =
        |line: usize| runs.iter().map(|run| run.printed()[line]).collect::<BTreeSet<_>>().len();
    assert!(kinds(0) > 5 && kinds(1) == 2);
    assert_eq!(run(3).printed(), runs[3].printed());
    folder.run("test --shuffle").clean().shows(&["with --shuffle "]);
}

#[test]
fn names_stay_text_in_junit_and_on_the_terminal() {
    let folder = with_tests(
        r#"test('<a & "b">]]>\n\tc', print) test('\27[2J\0\u{ffff}', function() error('</failure>&\1') end)"#,
    );
    assert!(!folder.run("test --junit out.xml").exits(1).stdout.contains('\x1b'));
    let xml = folder.read("out.xml");
    assert!(xml.chars().all(|c| (c == '\n' || !c.is_control()) && c != '\u{ffff}'), "{xml}");
    let (mut reader, mut seen) = (quick_xml::Reader::from_str(&xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => {
                for key in ["name", "failures", "message"] {
                    let value = tag.try_get_attribute(key).unwrap();
                    seen.extend(
                        value.map(|it| {
                            it.normalized_value(Default::default()).unwrap().into_owned()
                        }),
                    );
                }
            }
            Event::Eof => break,
            _ => {}
        }
    }
    let names = [
        "<a & \"b\">]]>\n\tc",
        "\\u{1b}[2J\\u{0}\u{fffd}",
        "mods/m/tests/t.lua:2: </failure>&\\u{1}",
    ];
    assert_eq!(seen, [&["crossfeed", "1", "mods/m/tests/t.lua", "1"][..], &names].concat());
    folder.run("test --junit nowhere/out.xml").exits(2);
}

#[test]
fn a_test_is_contained_and_ends() {
    let folder = with_tests(
        "test('sandbox', function() assert(not io and not os and not debug) end)
test('never', function() wait_until(function() return false end) end)
test('long', function() counter() wait(1e12) end)
test('greedy', function() local t = {} while true do t[#t + 1] = ('x'):rep(1e7) .. #t end end)
test('after', print)",
    );
    let output = folder.run("test --timeout 1").exits(1).says(&[
        "stopped after 1 s",
        "t.lua:3",
        "out of memory",
    ]);
    assert_eq!(verdicts(&output.stdout), ".FFF.");
}

#[test]
fn a_crash_fails_one_test_and_the_module_runs_again_in_the_next() {
    let folder = with_tests(
        "local function fly(deed) launch { part = {{ name = 'rig', modules = { Wild = { deed = deed } } }} } wait(1) end
for round = 1, 4 do
  test('calm ' .. round, function() fly('nothing') end)
  test('wild ' .. round, function() fly('segfault') end)
end",
    );
    folder.add("--- mods/m/rig.cfg\nPART { name = rig\n MODULE { name = Wild } }");
    add_c(&folder, "wild", include_str!("../native/fixtures/wild.c"), "");
    let output =
        folder.run("test --junit out.xml").exits(1).shows(&["8 tests: 4 passed, 4 failed"]);
    assert_eq!(verdicts(&output.stdout), ".F".repeat(4));
    assert_eq!(
        output.stderr.matches(" in fixed_update on part `rig`").count(),
        4,
        "{}",
        output.stderr
    );
    assert!(output.stderr.contains("the test is at mods/m/tests/t.lua:5"));
    assert!(folder.read("out.xml").contains("tests=\"8\" failures=\"4\""));
}

#[test]
fn watch_runs_again_after_each_edit() {
    let folder =
        with_tests("test('one part', function() assert_equal(#launch('v.toml').parts, 1) end)");
    let mut watching = Running::start(folder.command("test --watch --junit mods/m/out.xml"));
    assert!(watching.until("watching").contains("1 passed"));
    folder
        .write("mods/m/v.toml", "part = [{ name = 'p' }, { id = 'q', name = 'p', parent = 'p' }]");
    watching.until("expected 1, got 2");
    folder.write("mods/m/tests/new.lua", "test('fresh', print)");
    watching.until("2 tests: 1 passed, 1 failed");
    watching.until("watching");
}
