//! Mistakes in Lua that has not run.

use crate::{finds, passes};

/// `body` is in a hook that nothing calls, from line 3 on.
fn module(body: &str) -> String {
    format!(
        "--- mods/m/modules/Pump.lua
local M = part_module {{ fields = {{ rate = 1, total = 0 }} }}
function M:fixed_update(dt)
{body}
end
function M:drain() end
return M"
    )
}

#[test]
fn undeclared_globals_are_found() {
    let rows = [
        ("self.total = rate * dt", "did you mean `self.rate`?"),
        ("if dt < 0 then pirnt(dt) end", "did you mean `print`?"),
        ("return function() return os.time() end", "the sandbox leaves it out"),
        ("wait(1)", "only a script has it"),
        ("count = (count or 0) + 1", "sets the undeclared global `count`"),
        ("do local near = 1 end print(near)", "undeclared global `near`"),
        ("print(nowhere,\n1,\n2)", "undeclared global `nowhere`"),
    ];
    for (body, text) in rows {
        finds(&module(body), &["modules/Pump.lua:3: warning", text]);
    }
}

#[test]
fn they_are_found_in_a_long_function_too() {
    let lines: String = (0..400).map(|n| format!("print('text {n}', {n}.5)\n")).collect();
    finds(
        &module(&format!("{lines}{}print(lost)", "\n".repeat(200))),
        &["Pump.lua:603:", "`lost`"],
    );
    finds(&module(&format!("{lines}lost = self.rate + 1")), &["Pump.lua:403:", "`lost`"]);
    finds(&module(&format!("{lines}self:drian()")), &["Pump.lua:403:", "`drain`"]);
}

#[test]
fn misspelt_fields_and_members_are_found() {
    let rows = [
        ("print(self.rtae)", "rate"),
        ("self.totl = 1", "total"),
        ("self.totl = self.totl + dt", "total"),
        ("return function() return self.Rate end", "rate"),
        ("self:drian()", "drain"),
        ("print(self.vesel)", "vessel"),
        ("self.part:reqeust('Ore', 1)", "request"),
        ("print(self.vessel.in_edtor)", "in_editor"),
        ("print(world.tmie)", "time"),
        ("print(math.flor(dt))", "floor"),
    ];
    for (body, meant) in rows {
        finds(&module(body), &["modules/Pump.lua:3: warning", &format!("did you mean `{meant}`?")]);
    }
}

#[test]
fn a_misspelt_hook_is_found() {
    finds(
        &module("end function M:OnStart()"),
        &["Pump.lua:3: warning", "did you mean `on_start`?"],
    );
}

#[test]
fn ordinary_code_passes() {
    passes(&module("self.rates = self.rates or {}\nprint(#self.rates)"));
    passes(&module(
        "local os, rates = 1, {}\nself.rates = rates\nprint(os, self.rates, self._rate, self.other, self.part.mass)",
    ));
    passes(&module(
        "end LIMIT = 3 function math.clamp() end function M:update() LIMIT = math.clamp(LIMIT)",
    ));
    passes(
        &(module("print(SHARED, self.totals)")
            + "\n--- mods/m/lib/a.lua\nSHARED = 1\nreturn function(m) m.totals = wait end"),
    );
    passes(&module(
        "local _ENV_free = { self = self }\nlocal function other(self) return self.width end\nreturn other, _ENV_free",
    ));
}

#[test]
fn a_syntax_error_is_told_once_wherever_it_is() {
    finds("--- mods/m/lib/unused.lua\n\nreturn = 1", &["lib/unused.lua:2: error"]);
    finds("--- mods/m/tests/a.lua\nif then", &["tests/a.lua:1: error"]);
    finds(&module("if then"), &["Pump.lua:3: error"]);
    finds(
        &(module("end require('a') function M:update()") + "\n--- mods/m/lib/a.lua\nif then"),
        &["lib/a.lua:1: error"],
    );
}
