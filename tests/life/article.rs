//! The calls that `--trace` shows at each step of a module's life.

use crate::kit::*;
use crate::plan::*;
use crate::support::{Folder, Output};

const EVERY_HOOK: &str =
    "for hook in ([[on_awake on_load get_info on_copy on_start start on_start_finished
    on_active fixed_update on_fixed_update on_update update on_save on_destroy]]):gmatch('%S+') do
    M[hook] = function() end
end
function M:on_save(node) node:set('note', self.note) end
function M:on_load(node) self.note = node:value('note') end
M:event('Press', function() end)
M:action('Act', function() end)";
const FIELDS: &str = "kept = { default = 1, persistent = true }, passing = 1";
const ROWS: &str = "p rig\nq rig p; stage = 0, attach = 'surface'";

/// Each hook on each part, phase by phase.
fn phases(parts: &str, hooks: &str) -> String {
    let phase = |hook| parts.split(' ').map(move |part| format!("{part}.{hook} "));
    hooks.split(' ').flat_map(phase).collect()
}

fn starts(parts: &str) -> String {
    phases(parts, "on_start start on_start_finished")
}

fn calls<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let calls = lines.filter_map(|line| line.strip_prefix("trace"));
    let words = calls.map(|line| line.split_whitespace().collect::<Vec<_>>());
    words.map(|words| format!("{}.{} ", words[1], words[3])).collect()
}

fn traced(plan: &str) -> (Folder, Output) {
    let folder = rigged(ROWS, FIELDS, EVERY_HOOK);
    let output = follow(&folder, "v.toml --trace --for 0.1", plan).clean();
    (folder, output)
}

/// The calls that `act` makes, after `before` and ahead of `after`.
#[track_caller]
fn calls_of(before: &str, act: &str, after: &str) -> String {
    let (_, output) = traced(&format!("{before}\nprint('<<')\n{act}\nprint('>>')\n{after}"));
    let from_mark = output.stderr.lines().skip_while(|line| !line.ends_with("<<"));
    calls(from_mark.take_while(|line| !line.ends_with(">>")))
}

const EDIT: &str = "ship:remove() ship = edit('v.toml')
    local q = ship:part('q') local test = q:module('Test')";
const CHANGE: &str = "test.kept, test.passing, test.note, test.scratch = 2, 2, 'saved', 'unsaved'";
const WHAT_WAS_SAVED: &str = "test = ship:part('q'):module('Test')
    is(test.kept, 2) is(test.note, 'saved') is(test.passing, 1) is(test.scratch, nil)";

#[test]
fn birth_makes_a_prefab_that_is_loaded_and_never_started() {
    let (_, output) = traced("");
    let prefabs = output.stderr.lines().filter(|line| line.contains(" prefab rig "));
    assert_eq!(calls(prefabs), phases("rig", "on_awake on_load get_info"));
}

#[test]
fn a_new_part_in_the_editor_is_a_copy_of_the_prefab() {
    let before = format!("{EDIT} {CHANGE}");
    let after = "is(new.kept, 1) is(new.note, nil) assert(new.vessel.in_editor)";
    let calls = calls_of(&before, "local new = ship:add('rig', q):module('Test')", after);
    assert_eq!(calls, phases("rig", "on_awake") + &starts("rig"));
}

#[test]
fn in_the_editor_every_part_gets_all_four_updates() {
    let tick = phases("p q", "fixed_update on_fixed_update on_update update");
    assert_eq!(calls_of(EDIT, "wait(0.04)", ""), tick.repeat(2));
}

#[test]
fn a_copy_in_the_editor_is_of_the_live_part() {
    let after =
        "test = ship:part('q#2'):module('Test') is(test.passing, 2) is(test.scratch, 'unsaved')";
    for act in ["q:copy()", "q.symmetry = 2"] {
        let calls = calls_of(&format!("{EDIT} {CHANGE}"), act, after);
        assert_eq!(calls, phases("q#2", "on_awake on_copy") + &starts("q#2"));
    }
}

#[test]
fn a_save_in_the_editor_has_fields_events_action_groups_and_custom_data() {
    let before = format!(
        "{EDIT} {CHANGE} test:set_groups('Act', 'Gear') test:set_ui('Press', {{ visible = false }})"
    );
    for name in ["out.craft", "out.toml"] {
        let after = format!(
            "ship = edit('{name}') {WHAT_WAS_SAVED}
            is(names(test:get_groups('Act')), 'Gear') is(test:get_ui().Press.visible, false)"
        );
        let calls = calls_of(&before, &format!("ship:save('{name}')"), &after);
        assert_eq!(calls, phases("p q", "on_save"));
    }
}

#[test]
fn death_in_the_editor_comes_with_deleting_or_with_another_craft() {
    let after = "refused('has been removed', function() return test.kept end)";
    assert_eq!(calls_of(EDIT, "q:delete()", after), phases("q", "on_destroy"));
    assert_eq!(calls_of(EDIT, "edit()", after), phases("p q", "on_destroy"));
}

#[test]
fn creation_in_flight_loads_what_the_editor_saved() {
    let calls = calls_of(&format!("{EDIT} {CHANGE}"), "ship = ship:launch()", WHAT_WAS_SAVED);
    let births = ["p", "q"].map(|part| phases(part, "on_awake on_load")).concat();
    assert_eq!(calls, phases("p q", "on_save on_destroy") + &births + &starts("p q"));
}

#[test]
fn the_root_of_a_vessel_already_in_flight_is_made_like_any_other_part() {
    let calls = calls_of("world:save('s.sfs') ship:remove()", "world:load('s.sfs')", "");
    let births = ["p", "q"].map(|part| phases(part, "on_awake on_load")).concat();
    assert_eq!(calls, births + &starts("p q"));
}

#[test]
fn in_flight_on_fixed_update_waits_for_the_parts_stage() {
    let (fixed, frame) = (phases("p q", "fixed_update"), phases("p q", "on_update update"));
    assert_eq!(
        calls_of("", "wait(0.02) ship:stage() wait(0.02)", ""),
        format!("{fixed}{frame}q.on_active {fixed}q.on_fixed_update {frame}")
    );
}

#[test]
fn a_save_in_flight_is_like_one_in_the_editor() {
    let before = format!("local test = ship:part('q'):module('Test') {CHANGE}");
    let after = format!("ship = world:load('s.sfs') {WHAT_WAS_SAVED}");
    assert_eq!(calls_of(&before, "world:save('s.sfs')", &after), phases("p q", "on_save"));
}

#[test]
fn death_in_flight_comes_with_leaving_the_scene_or_the_range_or_with_an_explosion() {
    let before = format!("local test = ship:part('q'):module('Test') {CHANGE}");
    for act in ["world:leave_scene()", "ship:unload()"] {
        let calls = calls_of(
            &before,
            &format!("{act} wait(0.04)"),
            &format!("ship:load() {WHAT_WAS_SAVED}"),
        );
        assert_eq!(calls, phases("p q", "on_save on_destroy"));
    }
    assert_eq!(calls_of("", "ship:part('q'):explode()", ""), phases("q", "on_destroy"));
}

#[test]
fn on_start_is_told_the_scene_and_how_long_it_was_away() {
    let body = "function M:on_start(state) print(state.scene, state.away, state.reloaded) end";
    let plan = "edit('v.toml') wait(3) world.active_vessel:remove() ship:load()";
    let output =
        passes(&hangar("a rig", &(rig_file(&["A"]) + &module_file("t", "A", "", body))), plan);
    assert_eq!(said(&output), ["flight 0.0 false", "editor 0.0 false", "flight 3.0 false"]);
}
