//! Tweakables, events and action groups.

use crate::plan::*;

const FIELDS: &str = "
    level = { default = 1, min = 0.1, max = 2, step = 0.1, tweakable = true, persistent = true, label = 'Level',
      on_change = function(self, old) print(self.part.id, old, self.level) end },
    count = { type = 'integer', default = 2, min = 0, max = 10, step = 2, tweakable = true },
    on = { default = false, tweakable = true, persistent = true, scene = 'editor' },
    mode = { choices = { 'slow', 'fast', 'wild' }, default = 'slow', tweakable = true, persistent = true },
    tint = { type = 'colour', default = { 1, 1, 1 }, tweakable = true, persistent = true },
    plain = 0";
const BODY: &str =
    "M:event('Go', { label = 'Go now', scene = 'flight' }, function(self) print('go') end)
    M:action('Lamp', { group = 'Light' }, function(self, on) print(self.part.id, 'lamp', on) end)
    M:action('Horn', function(self, on) print(self.part.id, 'horn', on) end)";

#[track_caller]
fn played(rows: &str, plan: &str) -> Vec<String> {
    let plan = format!("local test = ship:part('a'):module('Test') {plan}");
    said(&passes(&rigged(rows, FIELDS, BODY), &plan)).into_iter().map(String::from).collect()
}

#[test]
fn a_tweak_lands_on_a_step_and_reaches_each_counterparts_change_hook() {
    let plan = "test:tweak('level', 0.33) test:tweak('level', 0.3) test:tweak('level', 0.68)
        test:tweak('count', 5) is(test.count, 6) is(math.type(test.count), 'integer')
        test.level = 1.25";
    let lines = played("root core\na rig root; symmetry = 2", plan);
    assert_eq!(lines, ["a 1.0 0.3", "a#2 1.0 0.3", "a 0.3 0.7", "a#2 0.3 0.7", "a 0.7 1.25"]);
}

#[test]
fn a_player_can_set_only_what_is_shown_and_only_to_what_it_allows() {
    let plan = "refused('from 0.1 to 2', test.tweak, test, 'level', 3)
        refused('finite number', test.tweak, test, 'level', 0 / 0)
        refused('did you mean `fast`', test.tweak, test, 'mode', 'fats')
        refused('three or four numbers', test.tweak, test, 'tint', 'red')
        refused('not tweakable', test.tweak, test, 'plain', 1)
        refused('did you mean `level`', test.tweak, test, 'levle', 1)
        refused('hidden now', test.tweak, test, 'on', true)
        refused('did you mean `Go`', test.press, test, 'go')
        test:press('Go')
        test = edit('v.toml').root:module('Test')
        test:tweak('on', true) test:tweak('mode', 'FAST') test:tweak('tint', { 1, 0, 0.5 })
        refused('hidden now', test.press, test, 'Go')
        test = test.vessel:launch().root:module('Test')
        is(test.on, true) is(test.mode, 'fast') is(test.tint.b, 0.5) is(test.tint.a, 1)";
    assert_eq!(played("a rig", plan), ["go"]);
}

#[test]
fn limits_labels_choices_and_visibility_change_at_run_time() {
    let plan = "is(test:get_ui().level.label, 'Level') is(test:get_ui().plain.visible, false)
        test:set_ui('level', { max = 5, step = 0.5, min = 0, label = 'Boost' })
        test:tweak('level', 4.4) is(test.level, 4.5) is(test:get_ui().level.label, 'Boost')
        refused('cannot run from 6 to 5', test.set_ui, test, 'level', { min = 6 })
        refused('did you mean `label`', test.set_ui, test, 'level', { lable = '' })
        test:set_ui('mode', { choices = { 'slow', 'fast' } })
        refused('unknown mode', test.tweak, test, 'mode', 'wild')
        refused('cannot hold `new`', test.set_ui, test, 'mode', { choices = { 'new' } })
        test:set_ui('Go', { visible = false, label = 'Gone' })
        refused('hidden now', test.press, test, 'Go')
        world:save('s.sfs') test = world:load('s.sfs').root:module('Test')
        is(test.level, 4.5) is(test:get_ui().Go.label, 'Gone') is(test:get_ui().Go.visible, false)
        test.isEnabled = false
        refused('hidden now', test.tweak, test, 'level', 1)";
    assert_eq!(played("a rig", plan), ["a 1.0 4.5"]);
}

#[test]
fn each_action_group_calls_its_actions_and_is_saved() {
    let plan =
        "for _, group in ipairs { 'Gear', 'RCS', 'SAS', 'Brakes', 'Abort', 1, 'Custom10' } do
          test:set_groups('Horn', group)
          world:save('s.sfs') ship = world:load('s.sfs') test = ship.root:module('Test')
          is(ship:group(group), false) ship:toggle_group(group)
          world:save('s.sfs') ship = world:load('s.sfs') test = ship.root:module('Test')
          is(ship:group(group), true)
        end
        refused('did you mean `Brakes`', ship.set_group, ship, 'Breaks', true)
        refused('unknown action group', ship.set_group, ship, 11, true)
        refused('only when the vessel stages', ship.set_group, ship, 'Stage', true)
        refused('did you mean `Horn`', test.set_groups, test, 'Hron', 1)";
    assert_eq!(played("a rig", plan), ["a horn true"; 7]);
}

#[test]
fn an_action_starts_in_its_declared_group_and_may_be_in_several_or_none() {
    let rows = "a rig\nb rig a; stage = 0, modules.Test.actions = { Horn = 'Stage, Light', Lamp = 'None' }";
    let plan = "ship:toggle_group('Light') ship:stage()
        test.isEnabled = false ship:toggle_group('Light')
        test:set_groups('Lamp', {}) world:save('s.sfs')
        is(#world:load('s.sfs').root:module('Test'):get_groups('Lamp'), 0)";
    assert_eq!(played(rows, plan), ["a lamp true", "b horn true", "b horn true", "b horn false"]);
}
