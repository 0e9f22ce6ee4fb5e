//! A Lua file of tests.

use std::rc::Rc;

use crossfeed_config::{Diagnostic, Span};
use crossfeed_sim::{Outcome, Script};
use mlua::{Function, LuaString, Table, Value as LuaValue};

use crate::errors::PRELUDE;
use crate::script::LuaScript;
use crate::vm::function;
use crate::{Code, Vm};

/// What a test asks of its runner.
pub trait Bench {
    /// Loads all code anew, under the vessels that there are.
    fn reload(&self) -> Result<(), Diagnostic>;

    /// Opens a stretch in which a fault does not end the test. Stretches nest.
    fn start_expecting(&self);

    /// Forgives the stretch's faults that have this text. Returns the message of the first.
    fn excuse(&self, text: &str) -> Result<String, Diagnostic>;

    fn stop_expecting(&self);
}

/// One call of `test`.
#[derive(Clone)]
pub struct TestCase {
    pub name: String,
    pub warp: f64,
    pub span: Option<Span>,
}

/// A file whose top level has run. One of its tests can follow.
pub struct TestScript {
    pub cases: Vec<TestCase>,
    choose: Function,
    script: LuaScript,
}

impl Vm {
    /// Runs a file's top level. As for a flight plan, give it a state of its own.
    pub fn load_tests(self: &Rc<Vm>, code: &Code, bench: Rc<dyn Bench>) -> Outcome<TestScript> {
        self.names_callers.set(true);
        let (chunk, _) = self.compile(code)?;
        let (tests, choose, resume) = self.outcome(self.add_test_globals(&code.owner, bench))?;
        self.call::<()>(&chunk, ())?;
        let read = |test: mlua::Result<Table>| {
            let test = test?;
            Ok(TestCase {
                name: test.raw_get::<LuaString>("name")?.to_string_lossy(),
                warp: test.raw_get("warp")?,
                span: self.chunks.definition_of(&test.raw_get("body")?),
            })
        };
        let cases = self.outcome(tests.sequence_values().map(read).collect())?;
        let script = LuaScript { chunk, resume, vm: self.clone(), heading: "" };
        Ok(TestScript { cases, choose, script })
    }

    fn add_test_globals(
        self: &Rc<Vm>,
        owner: &str,
        bench: Rc<dyn Bench>,
    ) -> mlua::Result<(Table, Function, Function)> {
        let (lua, vm, table) = (&self.lua, &Rc::downgrade(self), self.lua.create_table()?);
        let [reloads, starts, excuses, stops] = [(); 4].map(|()| bench.clone());
        table.set("owner", owner)?;
        table.set("reload", function(lua, vm, move |vm, ()| vm.answer(reloads.reload()))?)?;
        let start = move |_: &Vm, ()| {
            starts.start_expecting();
            Ok(())
        };
        table.set("start_expecting", function(lua, vm, start)?)?;
        let excuse = move |vm: &Vm, text: String| vm.answer(excuses.excuse(&text));
        table.set("excuse", function(lua, vm, excuse)?)?;
        let stop = move |_: &Vm, ()| {
            stops.stop_expecting();
            Ok(())
        };
        table.set("stop_expecting", function(lua, vm, stop)?)?;
        let message_of = |vm: &Vm, raised: LuaValue| {
            Ok(Diagnostic { span: None, ..vm.chunks.describe(&vm.lua, &raised) }.to_string())
        };
        table.set("message_of", function(lua, vm, message_of)?)?;
        let prelude = lua.load(include_str!("prelude/test.lua"));
        prelude.set_name(format!("={PRELUDE}")).call((&self.prelude, table))
    }
}

impl TestScript {
    /// The test at this place among `cases`.
    pub fn choose(self, place: usize) -> Outcome<Box<dyn Script>> {
        self.script.vm.call::<()>(&self.choose, place + 1)?;
        Ok(Box::new(self.script))
    }
}
