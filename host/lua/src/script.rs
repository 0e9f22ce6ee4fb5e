//! A Lua file as a flight plan.

use std::rc::Rc;

use crossfeed_sim::{Outcome, Pause, Script};
use mlua::{Function, Value as LuaValue};

use crate::{Code, Vm};

struct LuaScript {
    chunk: Function,
    resume: Function,
    vm: Rc<Vm>,
}

impl Vm {
    /// Compiles a flight plan. Give it a state of its own: it adds globals that modules lack.
    pub fn load_script(self: &Rc<Vm>, code: &Code) -> Outcome<Box<dyn Script>> {
        let (chunk, _) = self.compile(code)?;
        let resume =
            self.call(&self.outcome(self.prelude.get("make_script"))?, (&*code.owner, &chunk))?;
        Ok(Box::new(LuaScript { chunk, resume, vm: self.clone() }))
    }
}

impl Script for LuaScript {
    fn resume(&mut self) -> Outcome<Pause> {
        match self.vm.call(&self.resume, ())? {
            LuaValue::Number(seconds) => Ok(Pause::Seconds(seconds)),
            LuaValue::Boolean(true) => Ok(Pause::Finished),
            LuaValue::Boolean(false) => {
                let mut error = self.vm.take_error(&self.chunk);
                error.message = format!("the script failed: {}", error.message);
                Err(error)
            }
            _ => Ok(Pause::Tick),
        }
    }
}
