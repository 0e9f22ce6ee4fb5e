//! A Lua file as a flight plan, and a line of a prompt as a short one.

use std::rc::Rc;

use crossfeed_config::Source;
use crossfeed_sim::{Outcome, Pause, Script};
use mlua::{Function, Value as LuaValue};

use crate::errors::PRELUDE;
use crate::{Code, Vm};

pub(crate) struct LuaScript {
    pub chunk: Function,
    pub resume: Function,
    /// What its errors begin with.
    pub heading: &'static str,
    pub vm: Rc<Vm>,
}

impl Vm {
    /// Compiles a flight plan. Give it a state of its own: it adds globals that modules lack.
    pub fn load_script(self: &Rc<Vm>, code: &Code) -> Outcome<Box<dyn Script>> {
        self.script(code, self.compile(code)?.0, "make_script", "the script failed: ")
    }

    /// Compiles what was typed at a prompt: an expression, or else statements.
    pub fn load_line(self: &Rc<Vm>, code: &Code) -> Outcome<Box<dyn Script>> {
        let compile_as = |text: String| {
            self.compile(&Code {
                owner: code.owner.clone(),
                source: Source::new(code.source.name(), text),
            })
        };
        let text = code.source.text();
        // A `local` at its start would not outlast the line, so it makes a global.
        let expression = match text.trim_start_matches([' ', '\t']).strip_prefix("local ") {
            Some(assignment) => compile_as(assignment.into()).or_else(|_| self.compile(code)),
            None => compile_as(format!("return {text}")),
        };
        let (chunk, _) = expression.or_else(|as_expression| {
            // `1 +` is no statement, but it is the start of an expression.
            let is_unfinished = as_expression.message.ends_with("<eof>");
            self.compile(code).map_err(|error| if is_unfinished { as_expression } else { error })
        })?;
        // Errors quote the line as it was typed.
        self.chunks.register(&code.source);
        self.script(code, chunk, "make_line", "")
    }

    /// The results of the line that ended last, as text.
    pub fn line_results(&self) -> String {
        let text = self.prelude.get::<mlua::LuaString>("line_results");
        text.map(|text| text.to_string_lossy()).unwrap_or_default()
    }

    /// Where the word at the end of a line starts, and its completions.
    pub fn complete(&self, text: &str) -> Outcome<(usize, Vec<String>)> {
        let chunk =
            self.lua.load(include_str!("prelude/complete.lua")).set_name(format!("={PRELUDE}"));
        let chunk = self.outcome(chunk.into_function())?;
        let (length, names): (usize, _) = self.call(&chunk, (&self.prelude, &*self.owner, text))?;
        Ok((text.len() - length, names))
    }

    fn script(
        self: &Rc<Vm>,
        code: &Code,
        chunk: Function,
        maker: &str,
        heading: &'static str,
    ) -> Outcome<Box<dyn Script>> {
        let resume = self.call(&self.outcome(self.prelude.get(maker))?, (&*code.owner, &chunk))?;
        Ok(Box::new(LuaScript { chunk, resume, heading, vm: self.clone() }))
    }
}

impl Script for LuaScript {
    fn resume(&mut self) -> Outcome<Pause> {
        match self.vm.call(&self.resume, ())? {
            LuaValue::Number(seconds) => Ok(Pause::Seconds(seconds)),
            LuaValue::Boolean(true) => Ok(Pause::Finished),
            LuaValue::Boolean(false) => {
                let mut error = self.vm.take_error(&self.chunk);
                error.message.insert_str(0, self.heading);
                Err(error)
            }
            _ => Ok(Pause::Tick),
        }
    }
}
