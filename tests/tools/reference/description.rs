//! The whole Lua API, once: the table of operations, and what Lua has beside it.

use crossfeed_sdk::HandleKind;
use crossfeed_sim::ops::{self, Form, Operation, Phase};

/// A name, its type as the Lua language server writes one, and what it means.
pub type Row = (&'static str, &'static str, &'static str);

pub struct Group {
    pub title: &'static str,
    /// The name of its class, or for globals nothing.
    pub class: &'static str,
    pub about: &'static str,
    pub rows: &'static [Row],
}

pub const MODULE_GLOBALS: Group = Group {
    title: "Globals",
    class: "",
    about: "All Lua code has these, beside [most of Lua's own](sandbox.md).",
    rows: &[
        (
            "part_module",
            "fun(declaration?: declaration): class",
            "Makes a module's class, which its file must return.",
        ),
        ("world", "world", "The time, the environment, the vessels and the configs."),
        ("log", "logger", "Writes to standard error, with the time, the module and the part."),
    ],
};

pub const SCRIPT_GLOBALS: Group = Group {
    title: "Scripts",
    class: "",
    about: "[Flight plans](scripts.md), the prompt and tests have these too.",
    rows: &[
        ("ship", "vessel", "The vessel that `run` launched. A test has none."),
        (
            "launch",
            "fun(vessel: string|table): vessel",
            "Launches a file, or a table in the shape of a vessel file.",
        ),
        (
            "edit",
            "fun(vessel?: string|table): vessel",
            "Opens the same in the editor, or with no argument an empty one.",
        ),
        ("wait", "fun(seconds?: number)", "Lets time pass. With no argument, one tick."),
        (
            "wait_until",
            "fun(condition: function, timeout?: number): boolean",
            "Calls `condition` after each tick. It returns false if the seconds of `timeout` pass first.",
        ),
    ],
};

pub const TEST_GLOBALS: Group = Group {
    title: "Tests",
    class: "",
    about: "Only [tests](testing.md) have these.",
    rows: &[
        (
            "test",
            "fun(name: string, options: { warp: number }|function, body?: function)",
            "Declares a test. The options may be left out.",
        ),
        (
            "assert_equal",
            "fun(actual: any, expected: any, about?: string)",
            "Fails, with both values, unless they are equal. Tables are compared all through.",
        ),
        (
            "assert_near",
            "fun(actual: any, expected: number|table, tolerance?: number|string, about?: string)",
            "The same, but numbers may differ by the tolerance. By default that is 1e-9, times the expected number if that is over 1.",
        ),
        (
            "assert_error",
            "fun(text: string, body: function): string",
            "Fails unless `body` raises an error whose message has the text. Returns the message.",
        ),
        (
            "expect_fault",
            "fun(text: string, body: function): string",
            "Fails unless a module stops while `body` runs, with a message that has the text. Such faults then do not fail the test. Returns the first message.",
        ),
        ("reload", "fun()", "Loads all mods' code anew, as `--watch` does after an edit."),
    ],
};

pub const GLOBALS: [Group; 3] = [MODULE_GLOBALS, SCRIPT_GLOBALS, TEST_GLOBALS];

pub const HOOKS: Group = Group {
    title: "Hooks",
    class: "hooks",
    about: "Methods that a module may define. [The lifecycle](lifecycle.md) has their order.",
    rows: &[
        ("on_awake", "fun(self: module)", "When it has been made, before its fields are read."),
        (
            "on_load",
            "fun(self: module, node: node, source: \"config\"|\"save\")",
            "When its fields have been read from the node.",
        ),
        (
            "on_migrate",
            "fun(self: module, node: node, version: integer)",
            "Before its fields are read from a node that an earlier `version` saved.",
        ),
        ("get_info", "fun(self: module): string?", "Returns what a parts list says about it."),
        (
            "on_copy",
            "fun(self: module, original: module)",
            "When it has been copied from a live part.",
        ),
        ("on_start", "fun(self: module, state: state)", "The first of the start phases."),
        ("start", "fun(self: module)", "The second."),
        ("on_start_finished", "fun(self: module)", "The last."),
        ("on_active", "fun(self: module)", "When its stage fires."),
        ("fixed_update", "fun(self: module, dt: number)", "On every tick."),
        (
            "on_fixed_update",
            "fun(self: module, dt: number)",
            "On every tick in the editor, and in flight once its part is activated.",
        ),
        ("on_update", "fun(self: module, dt: number)", "On every frame. One follows each tick."),
        ("update", "fun(self: module, dt: number)", "On every frame, after `on_update`."),
        (
            "on_process",
            "fun(self: module, process: process)",
            "When what one of its processes achieves has changed.",
        ),
        (
            "on_save",
            "fun(self: module, node: node)",
            "When its persistent fields have been written to the node.",
        ),
        ("on_destroy", "fun(self: module)", "When it is removed or unloaded, or its scene ends."),
    ],
};

pub const CLASS: Group = Group {
    title: "Classes",
    class: "class",
    about: "What `part_module` returns.",
    rows: &[
        (
            "event",
            "fun(self: class, name: string, attributes: event|(fun(self: module)), body?: fun(self: module))",
            "Declares a button, which is a method too. The attributes may be left out.",
        ),
        (
            "action",
            "fun(self: class, name: string, attributes: action|(fun(self: module, on: boolean)), body?: fun(self: module, on: boolean))",
            "Declares what an action group can call. The attributes may be left out.",
        ),
        ("super", "class", "The class that it extends: `Class.super.on_start(self, state)`."),
    ],
};

pub const DECLARATION: Group = Group {
    title: "Declarations",
    class: "declaration",
    about: "What `part_module` takes. See [Modules](modules.md).",
    rows: &[
        (
            "fields",
            "table<string, field|number|boolean|string>?",
            "By name: attributes, or a default alone.",
        ),
        ("extends", "string?", "The Lua module, of any mod, that it builds on."),
        ("doc", "string?", "What it does, for `info`."),
        ("version", "integer?", "That of its saved data, at first 1. See `on_migrate`."),
        ("aliases", "string[]?", "Other names that configs and saves may know it by."),
    ],
};

pub const FIELD: Group = Group {
    title: "Fields",
    class: "field",
    about: "The attributes of a field.",
    rows: &[
        (
            "default",
            "any",
            "Its value until a config or a save gives one. A number, a boolean or a string sets its type too.",
        ),
        (
            "type",
            "\"number\"|\"integer\"|\"boolean\"|\"string\"|\"resource\"|\"flow_mode\"|\"vector\"|\"colour\"|\"color\"|\"curve\"?",
            "Its type.",
        ),
        ("choices", "string[]?", "The strings that it may be."),
        ("nodes", "string?", "Makes it a list, read from the sub-nodes of this type."),
        (
            "fields",
            "table<string, field|number|boolean|string>?",
            "The fields of each of those sub-nodes.",
        ),
        ("required", "boolean?", "The config must give it."),
        ("min", "number?", "The least that a config or a player may give."),
        ("max", "number?", "The most."),
        ("step", "number?", "What a player's tweak is rounded to."),
        ("persistent", "boolean?", "A save keeps it."),
        ("tweakable", "boolean?", "A player can set it."),
        ("get", "(fun(self: module): any)?", "Works it out whenever it is read."),
        (
            "on_change",
            "(fun(self: module, old: any))?",
            "Called when a player, a script or another module has changed it.",
        ),
        ("label", "string?", "What a player sees for its name."),
        ("visible", "boolean?", "By default, whether it is tweakable, computed or labelled."),
        ("scene", "\"editor\"|\"flight\"?", "The one scene in which it is shown."),
        ("units", "string?", "Shown after its value."),
        ("doc", "string?", "What it means."),
    ],
};

pub const EVENT: Group = Group {
    title: "Events",
    class: "event",
    about: "The attributes of an event.",
    rows: &[
        ("label", "string?", "What its button says."),
        ("visible", "boolean?", "Whether its button is shown, as it is by default."),
        ("scene", "\"editor\"|\"flight\"?", "The one scene in which it is shown."),
    ],
};

pub const ACTION: Group = Group {
    title: "Actions",
    class: "action",
    about: "The attributes of an action.",
    rows: &[
        ("label", "string?", "What a player sees for its name."),
        (
            "group",
            "string|integer|(string|integer)[]?",
            "The action groups that it is in at first.",
        ),
    ],
};

pub const STATE: Group = Group {
    title: "Start states",
    class: "state",
    about: "What `on_start` is given.",
    rows: &[
        ("scene", "\"editor\"|\"flight\"", "Where it starts."),
        ("reloaded", "boolean", "Whether it starts anew because its code or config has changed."),
        ("away", "number", "The seconds for which its vessel was unloaded."),
    ],
};

pub const RECIPE: Group = Group {
    title: "Recipes",
    class: "recipe",
    about: "What `part:process` takes. See [Processes](flow.md#processes).",
    rows: &[
        (
            "inputs",
            "table<string, number|table>?",
            "By resource: units a second, or a table of `rate`, `mode` and `reserve`.",
        ),
        ("outputs", "table<string, number|table>?", "The same, and `dump`."),
        ("level", "number?", "Scales all rates and the thrust. By default, 1."),
        ("running", "boolean?", "Whether it is switched on."),
        ("staged", "boolean?", "It starts switched off, and its part's stage switches it on."),
        (
            "throttle",
            "boolean|table?",
            "The throttle scales its level: from 0 to 1, or from `min` to `max`.",
        ),
        (
            "lag",
            "table?",
            "How fast it follows the throttle `up` and `down`, and the response that it starts `from`.",
        ),
        ("thrust", "number?", "Kilonewtons in vacuum, at level 1."),
        ("isp", "curve|table|number?", "Seconds, by pressure."),
        ("by_density", "curve|table|number|true?", "Scales the level. `true` is plain proportion."),
        ("by_mach", "curve|table|number|true?", "The same, by Mach number."),
        ("by_sunlight", "curve|table|number|true?", "The same, by sunlight."),
        (
            "by_remaining",
            "curve|table|number|true?",
            "The same, by how full the first input's tanks are.",
        ),
        ("min_achieved", "number?", "Below this fraction it stalls."),
        ("follows", "process?", "A process whose pace scales this one."),
    ],
};

pub const CURVE: Group = Group {
    title: "Curves",
    class: "curve",
    about: "The value of a curve field. `#curve` is the number of its keys.",
    rows: &[("evaluate", "fun(self: curve, x: number): number", "Its value at `x`.")],
};

pub const LOGGER: Group = Group {
    title: "Logs",
    class: "logger",
    about: "The global `log`. Each takes what `print` does.",
    rows: &[
        ("debug", "fun(...: any)", "Shown only with `CROSSFEED_LOG=debug`."),
        ("info", "fun(...: any)", "The same as `print`."),
        ("warn", "fun(...: any)", "Marked as a warning."),
        ("error", "fun(...: any)", "Marked as an error. It stops nothing."),
    ],
};

pub const SHAPES: [Group; 10] =
    [DECLARATION, FIELD, CLASS, EVENT, ACTION, HOOKS, STATE, RECIPE, CURVE, LOGGER];

/// Where Lua knows more than the table does: an operation, a parameter or nothing for the result, and its type.
pub const REFINED: &[(&str, &str, &str)] = &[
    ("part:process", "recipe", "recipe"),
    ("module:after", "method", "string|(fun(self: module, timer: timer))"),
    ("module:every", "method", "string|(fun(self: module, timer: timer))"),
    (
        "module:subscribe",
        "method",
        "string|(fun(self: module, data: any, subscription: subscription))",
    ),
    ("world:curve", "", "curve"),
    ("node:curve", "", "curve"),
];

/// Each member of a handle: its name, its type and its meaning.
pub fn members(kind: HandleKind) -> Vec<(&'static str, String, String)> {
    let ops = ops::all().iter().filter(|op| op.subject == kind && op.form != Form::Set);
    ops.map(|op| (op.name, type_of(op), format!("{}{}", op.doc.trim(), permission(op)))).collect()
}

fn type_of(op: &Operation) -> String {
    let refined = |param: &str, plain: &dyn ToString| {
        let row = REFINED.iter().find(|row| row.0 == op.title() && row.1 == param);
        row.map_or(plain.to_string(), |row| row.2.into())
    };
    let result = refined("", &op.returns);
    if op.form == Form::Get {
        return result;
    }
    let params = op.params.iter().map(|(name, kind)| {
        let mark = if kind.optional { "?" } else { "" };
        format!(", {name}{mark}: {}", refined(name, &ops::Type { optional: false, ..*kind }))
    });
    let result = if result == "nil" { String::new() } else { format!(": {result}") };
    format!("fun(self: {}{}){result}", op.subject.name(), params.collect::<String>())
}

fn permission(op: &Operation) -> &'static str {
    let is_setter = |other: &&Operation| {
        (other.subject, other.name, other.form) == (op.subject, op.name, Form::Set)
    };
    match (ops::all().iter().find(is_setter).map(|setter| setter.phase), op.phase) {
        (Some(Phase::Script), _) => " A script can set it.",
        (Some(Phase::Flight), _) => " It can be set in flight.",
        (Some(Phase::Editor), _) => " A script can set it in the editor.",
        (Some(_), _) => " It can be set.",
        (None, Phase::Always) => "",
        (None, Phase::Module) => " Modules only.",
        (None, Phase::Flight) => " In flight only.",
        (None, Phase::Scene) => " Not while parts are loading.",
        (None, Phase::Editor) => " Scripts only, in the editor.",
        (None, Phase::Script) => " Scripts only.",
    }
}
