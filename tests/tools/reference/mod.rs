//! Generates the API reference and the editor's types from one description, and holds that against
//! what Lua code really sees. `UPDATE_DOCS=1` writes the files anew.

mod annotations;
mod description;
mod markdown;

use std::collections::BTreeSet;

use crossfeed_sdk::Hook;
use crossfeed_sim::ops;
use fancy_regex::Regex;

use crate::support::{Folder, repository};
use description::*;

fn assert_fresh(path: &str, generated: String) {
    let current = std::fs::read_to_string(repository(path)).unwrap_or_default();
    if current.replace("\r\n", "\n") != generated {
        let fix = "UPDATE_DOCS=1 cargo test --test tools reference";
        assert!(std::env::var_os("UPDATE_DOCS").is_some(), "{path} is stale: run `{fix}`");
        std::fs::write(repository(path), generated).unwrap();
    }
}

fn names(groups: &[Group]) -> BTreeSet<&'static str> {
    groups.iter().flat_map(|group| group.rows).map(|row| row.0).collect()
}

#[test]
fn the_page_is_fresh() {
    assert_fresh("docs/api.md", markdown::page());
}

#[test]
fn the_annotations_are_fresh() {
    assert_fresh("host/cli/new/templates/crossfeed.lua", annotations::file());
}

#[test]
fn the_hooks_and_recipes_are_the_hosts() {
    assert_eq!(names(&[HOOKS]), Hook::ALL.iter().map(|hook| hook.name()).collect());
    assert_eq!(names(&[RECIPE]), ops::RECIPE_KEYS.into());
    for &(title, param, _) in REFINED {
        let op = ops::all().iter().find(|op| op.title() == title).expect(title);
        assert!(param.is_empty() || op.params.iter().any(|own| own.0 == param), "{title} {param}");
    }
}

#[test]
fn the_globals_are_those_that_lua_sees() {
    let folder = Folder::new(
        "--- mods/m/lib/keys.lua
return function(t) local keys = {} for key in pairs(t) do keys[#keys + 1] = key end print(table.concat(keys, ' ')) end
--- mods/m/modules/M.lua
local M, keys = part_module { extends = 'ModuleDecouple' }, require('keys')
keys(_G) keys(log) keys(M)
function M:on_start(state) keys(state) end
return M
--- mods/m/m.cfg
PART { name = p\n MODULE { name = M } }
--- mods/m/v.toml
part = [{ name = 'p' }]
--- mods/m/plan.lua
require('keys')(_G)
--- mods/m/tests/t.lua
test('t', function() require('keys')(_G) end)",
    );
    let seen = |command: &str| -> Vec<BTreeSet<String>> {
        let output = folder.run(command).clean();
        output.printed().iter().map(|line| line.split(' ').map(String::from).collect()).collect()
    };
    let lua = mlua::Lua::new();
    let added = |seen: &BTreeSet<String>| -> Vec<String> {
        seen.iter().filter(|name| !lua.globals().contains_key(&***name).unwrap()).cloned().collect()
    };
    let described = |groups: &[Group]| Vec::from_iter(names(groups));
    let [module, log, class, state, plan] =
        &seen("run mods/m/v.toml --script mods/m/plan.lua --for 1")[..]
    else {
        panic!("each list of keys is printed once")
    };
    assert_eq!(added(module), described(&GLOBALS[..1]));
    assert_eq!(added(plan), described(&GLOBALS[..2]));
    let mut in_test = described(&GLOBALS);
    in_test.retain(|&name| name != "ship");
    assert_eq!(added(seen("test").last().unwrap()), in_test);
    for (keys, group) in [(log, LOGGER), (class, CLASS), (state, STATE)] {
        assert_eq!(Vec::from_iter(keys), described(&[group]));
    }
}

/// The host lists the keys that it knows when it meets one that it does not.
#[test]
fn the_attributes_are_those_that_the_host_knows() {
    let cases = [
        (DECLARATION, "local M = part_module { zzzzzzzz = 1 }"),
        (EVENT, "local M = part_module() M:event('E', { zzzzzzzz = 1 }, print)"),
        (ACTION, "local M = part_module() M:action('A', { zzzzzzzz = 1 }, print)"),
    ];
    for (group, code) in cases {
        let output = Folder::new(&format!("--- mods/m/modules/M.lua\n{code} return M"))
            .run("check")
            .exits(1);
        output.says(&[&format!("known: {}\n", Vec::from_iter(names(&[group])).join(", "))]);
    }
    // A field has too many for that.
    let source = std::fs::read_to_string(repository("host/sim/src/schema/declare.rs")).unwrap();
    let list = Regex::new(r"(?s)const ATTRIBUTES.*?= \[(.*?)\]")
        .unwrap()
        .captures(source.as_str())
        .unwrap()
        .unwrap();
    assert_eq!(
        names(&[FIELD]),
        list.get(1).unwrap().as_str().split('"').skip(1).step_by(2).collect()
    );
}
