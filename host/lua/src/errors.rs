//! Finds the file and line of a Lua error.

use std::cell::RefCell;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Source, Span};
use mlua::{Function, Lua, Table, Value as LuaValue};
use rustc_hash::FxHashMap;

/// The bytes that each mod's state may hold.
pub(crate) const MEMORY_LIMIT: usize = 256 << 20;

/// The name of the host's own chunks, whose lines mean nothing to a modder.
pub(crate) const PRELUDE: &str = "crossfeed";
/// Lua cuts longer chunk names short in its messages.
const MAX_CHUNK_NAME: usize = 56;
/// The bytes of an error's message that are kept.
const MAX_MESSAGE: usize = 4000;

/// For what Lua says was nil: the variables, and what their writer needs to know.
const NIL_HINTS: [(&[&str], &str); 6] = [
    (
        &["io", "os", "debug", "package", "dofile", "loadfile", "collectgarbage"],
        "the sandbox leaves it out; there are `world.time`, `print` and `require`",
    ),
    (
        &["wait", "wait_until", "launch", "edit", "ship"],
        "only a script has it; a module has `self.vessel`",
    ),
    (&["self"], "define and call a method with a colon: `function Class:name()`, `self:name()`"),
    (&["part", "vessel"], "a module finds these on `self`"),
    (&["unpack"], "this is Lua 5.4, which has `table.unpack`"),
    (&["loadstring", "setfenv", "getfenv"], "this is Lua 5.4, which has `load` and `_ENV`"),
];

/// The files that a state has loaded, by chunk name.
#[derive(Default)]
pub(crate) struct Chunks(RefCell<FxHashMap<String, Arc<Source>>>);

impl Chunks {
    /// Returns the name under which to load the file: as much of its path's end as Lua will show.
    pub fn register(&self, source: &Arc<Source>) -> String {
        let path = source.name();
        let start =
            (path.len().saturating_sub(MAX_CHUNK_NAME)..).find(|&at| path.is_char_boundary(at));
        let mut name = path[start.unwrap_or(0)..].to_owned();
        let mut chunks = self.0.borrow_mut();
        if chunks.get(&name).is_some_and(|other| other.name() != path) {
            name = format!("file {}", chunks.len());
        }
        chunks.insert(name.clone(), source.clone());
        format!("={name}")
    }

    fn line(&self, chunk: &str, line: usize) -> Option<Span> {
        Some(self.0.borrow().get(chunk)?.line_span(line))
    }

    pub fn definition_of(&self, function: &Function) -> Option<Span> {
        let info = function.info();
        self.line(&info.short_src?, info.line_defined?)
    }

    /// The chunk and line of the innermost call that a user's file is making.
    pub fn running_line(&self, lua: &Lua) -> Option<(String, usize)> {
        self.open_calls(lua).next()
    }

    /// Adds the lines that led to an error, while the stack that raised it still stands.
    pub fn with_callers(&self, lua: &Lua, mut error: Diagnostic) -> Diagnostic {
        let lines = self.open_calls(lua).filter_map(|(chunk, line)| self.line(&chunk, line));
        let mut said: Vec<String> = error.span.iter().map(Span::to_string).collect();
        for line in lines.map(|line| line.to_string()) {
            if !said.contains(&line) {
                error.hints.push(format!("by way of {line}"));
                said.push(line);
            }
        }
        error
    }

    /// Those of users' files, innermost first.
    fn open_calls(&self, lua: &Lua) -> impl Iterator<Item = (String, usize)> {
        let frames = (0..200).map_while(|level| {
            lua.inspect_stack(level, |frame| {
                Some((frame.source().short_src?.into_owned(), frame.current_line()?))
            })
        });
        frames.flatten().filter(|(chunk, _)| self.0.borrow().contains_key(chunk))
    }

    /// Describes a raised value, while the stack that raised it still stands.
    pub fn describe(&self, lua: &Lua, raised: &LuaValue) -> Diagnostic {
        let diagnostic = match raised {
            LuaValue::String(message) => self.parse(&message.to_string_lossy()),
            LuaValue::Error(error) => self.of_mlua(error),
            LuaValue::Integer(_) | LuaValue::Number(_) => {
                raised.to_string().unwrap_or_default().into()
            }
            LuaValue::Table(table) if let Some(said) = message_of(table) => {
                said.map_or_else(|error| self.of_mlua(&error), |message| self.parse(&message))
            }
            other => {
                format!("it raised an error with a {} for a message", other.type_name()).into()
            }
        };
        diagnostic.at(self.running_line(lua).and_then(|(chunk, line)| self.line(&chunk, line)))
    }

    pub fn of_mlua(&self, error: &mlua::Error) -> Diagnostic {
        match error {
            mlua::Error::CallbackError { cause, .. } => self.of_mlua(cause),
            mlua::Error::MemoryError(_) => out_of_memory(),
            mlua::Error::SyntaxError { message, .. } | mlua::Error::RuntimeError(message) => {
                self.parse(message.split("\nstack traceback:").next().unwrap_or_default())
            }
            other => other.to_string().into(),
        }
    }

    /// An error as Lua code sees it, in a form that `describe` can place again.
    pub fn as_message(&self, error: &Diagnostic) -> String {
        let chunks = self.0.borrow();
        let in_chunk = error.span.as_ref().and_then(|span| {
            let (chunk, _) = chunks.iter().find(|(_, source)| Arc::ptr_eq(source, &span.source))?;
            Some(format!("{chunk}:{}: {}", span.line(), Diagnostic { span: None, ..error.clone() }))
        });
        in_chunk.unwrap_or_else(|| error.to_string())
    }

    /// Takes the `chunk:line: ` off a message. Where there are several, the last is the origin.
    fn parse(&self, message: &str) -> Diagnostic {
        let (mut rest, mut span) = (message, None);
        while let Some((place, after)) = rest.split_once(": ") {
            let Some((chunk, Ok(line))) =
                place.rsplit_once(':').map(|(chunk, line)| (chunk, line.parse()))
            else {
                break;
            };
            let here = self.line(chunk, line);
            if here.is_none() && chunk != PRELUDE {
                break;
            }
            (rest, span) = (after, here.or(span));
        }
        let error = match rest {
            "not enough memory" => out_of_memory(),
            _ if rest.len() > MAX_MESSAGE => {
                format!("{}…", &rest[..rest.floor_char_boundary(MAX_MESSAGE)]).into()
            }
            _ => Diagnostic::error(rest).hint(hint_for(rest).map(String::from)),
        };
        error.at(span)
    }
}

/// What an error object says of itself.
fn message_of(table: &Table) -> Option<mlua::Result<String>> {
    let show = table.metatable().and_then(|metatable| metatable.raw_get("__tostring").ok());
    let shown = show.map(|show: Function| show.call(table));
    shown.or_else(|| table.raw_get("message").ok().map(Ok))
}

fn hint_for(message: &str) -> Option<&'static str> {
    if message.ends_with("stack overflow") {
        return Some("does a function call itself without end?");
    }
    let (scope, name) =
        message.split_once(" a nil value (")?.1.strip_suffix("')")?.split_once(" '")?;
    hint_for_nil(name).filter(|_| scope == "global" || name == "self")
}

pub(crate) fn hint_for_nil(global: &str) -> Option<&'static str> {
    NIL_HINTS.iter().find(|(names, _)| names.contains(&global)).map(|row| row.1)
}

pub(crate) fn out_of_memory() -> Diagnostic {
    format!("its mod ran out of memory: the limit is {} MB", MEMORY_LIMIT >> 20).into()
}
