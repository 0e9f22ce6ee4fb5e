//! Finds undeclared globals and misspelt members in Lua files, without running them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Diagnostics, Source, Span, did_you_mean, near_miss};
use crossfeed_sim::{Schema, ops};
use mlua::{Function, Table, Value as LuaValue};

use crate::bytecode::{Access, GLOBALS, accesses};
use crate::errors::hint_for_nil;
use crate::{Code, Vm};

/// The keys of an instance beside its fields and the members of a module's handle.
const INSTANCE_KEYS: [&str; 3] = ["part", "vessel", "super"];

/// The names that one file uses.
pub struct Usage {
    source: Arc<Source>,
    accesses: Vec<Access>,
}

/// The globals that the sandbox offers, and the members of those that are plain tables.
pub struct Globals(BTreeMap<String, Option<BTreeSet<String>>>);

impl Vm {
    /// The error is a syntax error.
    pub fn usage_of(&self, code: &Code) -> Result<Usage, Diagnostic> {
        let accesses = accesses(&self.compile(code)?.0.dump(false));
        Ok(Usage { source: code.source.clone(), accesses: accesses.unwrap_or_default() })
    }

    /// As they are now: a script that has been loaded has added its own.
    pub fn globals(&self) -> Globals {
        let environment = self.prelude.get::<Function>("environment_of");
        let environment = environment.and_then(|find| find.call::<Table>(&*self.owner));
        let pairs = environment.iter().flat_map(Table::pairs::<String, LuaValue>).flatten();
        let members = |name: &str, value: LuaValue| {
            let table =
                value.as_table().filter(|table| table.metatable().is_none() && name != "_G")?;
            Some(table.pairs::<String, LuaValue>().flatten().map(|(key, _)| key).collect())
        };
        Globals(pairs.map(|(name, value)| (name.clone(), members(&name, value))).collect())
    }
}

/// What some files do with names, taken together.
#[derive(Default)]
pub struct Context<'a> {
    /// The globals that are set outside any function, which declares them.
    declared: BTreeSet<&'a str>,
    set_globals: BTreeSet<&'a str>,
    /// Keys of any table. `self.a = self.a + 1` vouches for `a` only if another line reads it.
    read: BTreeSet<&'a str>,
    set: BTreeSet<&'a str>,
}

impl<'a> Context<'a> {
    pub fn of(files: impl IntoIterator<Item = &'a Usage>) -> Context<'a> {
        let (mut context, mut updated) = (Context::default(), BTreeSet::new());
        for line in
            files.into_iter().flat_map(|file| file.accesses.chunk_by(|a, b| a.line == b.line))
        {
            let (mut read, mut set) = (BTreeSet::new(), BTreeSet::new());
            for access in line {
                let key = &*access.key;
                match (access.is_write, &access.path()[..]) {
                    (false, _) => _ = read.insert(key),
                    (true, [GLOBALS] | [GLOBALS, "_G"]) => {
                        let declares = !access.is_in_function || access.table.len() > 1;
                        context.set_globals.insert(key);
                        context.declared.extend(declares.then_some(key));
                    }
                    (true, ["self"]) if !set.contains(key) && read.remove(key) => {
                        _ = updated.insert(key)
                    }
                    (true, _) => _ = set.insert(key),
                }
            }
            context.read.extend(read);
            context.set.extend(set);
        }
        context.set.extend(updated.intersection(&context.read));
        context
    }
}

impl Access {
    fn path(&self) -> Vec<&str> {
        self.table.iter().map(Rc::as_ref).collect()
    }
}

impl Usage {
    /// Each name is warned of once. `schema` is that of the module which the file defines.
    pub fn lint(
        &self,
        globals: &Globals,
        context: &Context,
        schema: Option<&Schema>,
    ) -> Diagnostics {
        let own =
            self.accesses.iter().filter(|each| each.is_write && context.set.contains(&*each.key));
        let judge = Judge { globals, context, schema, own: own.map(|each| &*each.key).collect() };
        let mut seen = BTreeSet::new();
        let first = self
            .accesses
            .iter()
            .filter(|each| seen.insert((&each.table, &each.key, each.is_write)));
        let mut warned = BTreeSet::new();
        let warn = |access: &'_ Access| {
            let warning = judge
                .judge(access)
                .filter(|_| warned.insert((access.table.clone(), access.key.clone())))?;
            Some(warning.at(self.span_of(access)))
        };
        first.filter_map(warn).collect()
    }

    /// Lua knows only the line, and of a long statement only the last, so the text is searched.
    fn span_of(&self, access: &Access) -> Span {
        const MAX_STATEMENT_LINES: usize = 500;
        let (text, line) = (self.source.text(), self.source.line_span(access.line));
        let is_name = |character: char| character.is_alphanumeric() || character == '_';
        let is_whole = |&at: &usize| {
            !text[..at].ends_with(is_name) && !text[at + access.key.len()..].starts_with(is_name)
        };
        let from =
            self.source.line_span(access.line.saturating_sub(MAX_STATEMENT_LINES)).range.start;
        let places =
            text[from..line.range.end].rmatch_indices(&*access.key).map(|(at, _)| from + at);
        let mut places = places.filter(is_whole).peekable();
        let nearest = places.peek().copied();
        let at = places.take_while(|&at| at >= line.range.start).last().or(nearest);
        at.map_or(line, |at| self.source.span(at..at + access.key.len()))
    }
}

struct Judge<'a> {
    globals: &'a Globals,
    context: &'a Context<'a>,
    schema: Option<&'a Schema>,
    /// The keys that this file sets.
    own: BTreeSet<&'a str>,
}

impl Judge<'_> {
    fn judge(&self, access: &Access) -> Option<Diagnostic> {
        let key = &*access.key;
        match access.path()[..] {
            [GLOBALS] => self.global(key, access.is_write),
            [GLOBALS, "world"] => member("world", key, members_of("world")),
            [GLOBALS, library] if !access.is_write && !self.context.set.contains(key) => member(
                library,
                key,
                self.globals.0.get(library)?.as_ref()?.iter().map(String::as_str),
            ),
            ["self"] => self.field(self.schema?, key, access.is_write),
            ["self", kind @ ("part" | "vessel")]
                if self.schema.is_some() && !self.own.contains(kind) =>
            {
                member(kind, key, members_of(kind))
            }
            _ => None,
        }
    }

    fn global(&self, name: &str, is_write: bool) -> Option<Diagnostic> {
        let known = || {
            self.globals.0.keys().map(String::as_str).chain(self.context.declared.iter().copied())
        };
        if self.globals.0.contains_key(name) || self.context.declared.contains(name) {
            return None;
        }
        if is_write {
            let warning = Diagnostic::warning(format!("this sets the undeclared global `{name}`"));
            let hint = format!(
                "all parts would share it, and a reload lose it: write `local {name}` or `self.{name}`"
            );
            return Some(warning.hint(hint));
        }
        let as_field = || Some(format!("did you mean `self.{}`?", self.schema?.field(name)?.name));
        let hint = hint_for_nil(name)
            .map(String::from)
            .or_else(as_field)
            .or_else(|| did_you_mean(name, known()));
        let warning = Diagnostic::warning(format!("undeclared global `{name}`, which is nil"));
        // Where it is set, that line has the warning.
        (!self.context.set_globals.contains(name)).then(|| warning.hint(hint))
    }

    /// Any key of `self` is allowed, so only a near miss is suspect, and only if nothing else uses it.
    fn field(&self, schema: &Schema, key: &str, is_write: bool) -> Option<Diagnostic> {
        let fields = || schema.fields.iter().map(|field| &*field.name);
        let actions = schema.actions.iter().map(|action| &*action.name);
        let methods = schema.events.iter().map(|event| &*event.name).chain(actions);
        let known: Vec<&str> =
            fields().chain(methods).chain(members_of("module")).chain(INSTANCE_KEYS).collect();
        let counterparts = if is_write { &self.context.read } else { &self.context.set };
        if known.contains(&key) || counterparts.contains(key) || key.starts_with('_') {
            return None;
        }
        let (meant, effect) = match is_write {
            true => (near_miss(key, fields())?, "nothing reads"),
            false => {
                (near_miss(key, known.into_iter().chain(self.own.iter().copied()))?, "nothing sets")
            }
        };
        let message = format!("{} has no field `{key}`, and {effect} it", schema.name);
        Some(Diagnostic::warning(message).hint(format!("did you mean `{meant}`?")))
    }
}

fn members_of<'a>(kind: &str) -> impl Iterator<Item = &'a str> + Clone {
    ops::all().iter().filter(move |op| op.subject.name() == kind).map(|op| op.name)
}

fn member<'a>(
    table: &str,
    key: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Option<Diagnostic> {
    let warning = || Diagnostic::warning(format!("`{table}` has no member `{key}`"));
    known.clone().all(|name| name != key).then(|| warning().hint(did_you_mean(key, known)))
}
