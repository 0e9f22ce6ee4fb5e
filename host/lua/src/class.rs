//! A Lua file as a module's class, and its instances.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crossfeed_config::{Diagnostic, Diagnostics, Span};
use crossfeed_sdk::{Handle, Hook, Value};
use crossfeed_sim::ops::is_module_member;
use crossfeed_sim::{Class, CustomData, Dice, Instance, Member, Outcome, Schema, Snapshot};
use mlua::{Function, MultiValue, RegistryKey, Table, Value as LuaValue};

use crate::convert::{Copier, from_lua};
use crate::errors::out_of_memory;
use crate::watchdog::TIMED_OUT;
use crate::{Code, Vm, raw};

/// At this many strikes, a class's other instances are not waited for. Running out of memory is one,
/// since each time costs a collection of the whole heap.
const MAX_STRIKES: u32 = 10;
const STRIKES_FOR_A_TIME_OUT: u32 = 5;

struct Shared {
    schema: Rc<Schema>,
    metatable: Table,
    change_hooks: Table,
    /// For each of [`Hook::EACH_TICK`].
    ticks: [Option<RegistryKey>; 4],
    strikes: Cell<u32>,
    /// What the last strike was for, and where.
    last_strike: RefCell<(&'static str, Option<Span>)>,
    vm: Rc<Vm>,
}

struct LuaClass(Rc<Shared>);

struct LuaInstance {
    table: RegistryKey,
    class: Rc<Shared>,
}

impl Vm {
    /// Runs the file of one of this mod's modules. Misspelt hooks are added to `warnings`.
    pub fn load_class(
        self: &Rc<Vm>,
        name: &str,
        code: &Code,
        warnings: &mut Diagnostics,
    ) -> Outcome<Rc<dyn Class>> {
        let (chunk, _) = self.compile(code)?;
        let describe: Function = self.outcome(self.prelude.get("describe_class"))?;
        let at_end = |error: Box<Diagnostic>| {
            error.at(code.source.line_span(code.source.text().trim_end().lines().count()))
        };
        let described: Table = self
            .call(&describe, (name, chunk))
            .map_err(at_end)
            .inspect_err(|_| _ = self.lua.gc_collect())?;
        let declared = from_lua(&self.outcome(described.get("description"))?)
            .map_err(|reason| ("fields".into(), reason.into()));
        let span = Some(line_with(code, "part_module"));
        let schema = declared
            .and_then(|it| Schema::declare(name, self.owner.clone(), span, &it, is_module_member));
        let mut schema = schema.map_err(|(key, error)| error.at(line_that_sets(code, &key)))?;
        self.rank_fields(&mut schema, code);

        let build = || {
            let class: Table = described.get("class")?;
            let mut own: Vec<(String, Function)> = class.pairs().filter_map(Result::ok).collect();
            own.sort_by(|a, b| a.0.cmp(&b.0));
            for (method, function) in &own {
                let place = || self.chunks.definition_of(function);
                warnings.extend(schema.misspelt_hook(method).map(|warning| warning.at(place())));
            }
            let hook = |hook: Hook| class.get::<Function>(hook.name()).ok();
            Ok(Shared {
                schema: Rc::new(schema),
                metatable: described.get("metatable")?,
                change_hooks: described.get("change_hooks")?,
                ticks: Hook::EACH_TICK.map(|each| self.lua.create_registry_value(hook(each)?).ok()),
                strikes: Cell::new(0),
                last_strike: RefCell::default(),
                vm: self.clone(),
            })
        };
        Ok(Rc::new(LuaClass(Rc::new(self.outcome(build())?))))
    }

    /// A table keeps no order, so fields are ranked by their place in the text, an ancestor's first.
    fn rank_fields(&self, schema: &mut Schema, code: &Code) {
        let ancestors = schema.ancestors.iter().rev().filter_map(|it| self.library.module(it).ok());
        let ancestors: Vec<Code> = ancestors.collect();
        for field in &mut schema.fields {
            field.rank = 0;
            for text in ancestors.iter().chain([code]).map(|code| code.source.text()) {
                let place = place_that_sets(text, &field.name);
                field.rank += place.unwrap_or(text.len());
                if place.is_some() {
                    break;
                }
            }
        }
    }
}

/// Lua keeps no lines for a table's keys, so the text is searched.
fn place_that_sets(text: &str, key: &str) -> Option<usize> {
    let is_key = |&at: &usize| {
        let starts_word = !text[..at].ends_with(|c: char| c.is_alphanumeric() || "_.".contains(c));
        starts_word && text[at + key.len()..].trim_start().starts_with(['=', '"', '\''])
    };
    let start = text.find("part_module").unwrap_or(0);
    let places = |from: usize| text[from..].match_indices(key).map(move |(at, _)| from + at);
    places(start).chain(places(0)).find(is_key)
}

fn line_that_sets(code: &Code, key: &str) -> Span {
    place_that_sets(code.source.text(), key)
        .map_or_else(|| line_with(code, "part_module"), |at| code.source.span(at..at + key.len()))
}

fn line_with(code: &Code, word: &str) -> Span {
    let at = code.source.text().find(word).unwrap_or(0);
    code.source.line_span(code.source.span(at..at).line())
}

impl Class for LuaClass {
    fn schema(&self) -> &Rc<Schema> {
        &self.0.schema
    }

    fn dice(&self) -> Option<Dice> {
        self.0.vm.random.state()
    }

    fn set_dice(&self, dice: Dice) {
        self.0.vm.random.set_state(dice);
    }

    fn instantiate(
        &self,
        module: Handle,
        part: Handle,
        state: &Snapshot,
    ) -> Outcome<Box<dyn Instance>> {
        let Shared { vm, schema, metatable, .. } = &*self.0;
        let make = || {
            // Room for what hooks usually add, so that the table seldom grows.
            let table = vm
                .lua
                .create_table_with_capacity(0, state.fields.len() + state.custom.len() + 4)?;
            table.raw_set("part", vm.to_lua(&part.into())?)?;
            for (field, value) in
                schema.fields.iter().zip(&state.fields).filter(|(_, value)| !value.is_nil())
            {
                table.raw_set(&*field.name, vm.to_lua(value)?)?;
            }
            for (key, value) in &state.custom {
                table.raw_set(vm.to_lua(key)?, vm.to_lua(value)?)?;
            }
            table.raw_set(raw::handle_key(), raw::pack(module))?;
            table.set_metatable(Some(metatable.clone()))?;
            vm.lua.create_registry_value(table)
        };
        self.0.check_strikes()?;
        let table = vm.outcome(make()).inspect_err(|error| self.0.note_strike(error))?;
        Ok(Box::new(LuaInstance { table, class: self.0.clone() }))
    }
}

impl Shared {
    #[inline]
    fn check_strikes(&self) -> Outcome<()> {
        if self.strikes.get() < MAX_STRIKES {
            return Ok(());
        }
        let (offence, span) = self.last_strike.borrow().clone();
        let message = format!("other instances of it {offence}, so it was not tried");
        Err(Box::new(Diagnostic::error(message).at(span)))
    }

    fn note_strike(&self, error: &Diagnostic) {
        let (strikes, offence) = match &error.message {
            message if message == TIMED_OUT => (STRIKES_FOR_A_TIME_OUT, "ran without end"),
            message if *message == out_of_memory().message => (1, "ran out of memory"),
            _ => return,
        };
        self.strikes.set(self.strikes.get() + strikes);
        self.last_strike.replace((offence, error.span.clone()));
    }
}

impl LuaInstance {
    /// Sees to it that the error with which this instance stops does not stop others.
    #[cold]
    fn note(&self, error: Box<Diagnostic>) -> Box<Diagnostic> {
        let class = &self.class;
        class.note_strike(&error);
        if error.message == out_of_memory().message {
            _ = self.with_table(|table| {
                let is_custom = |key: &LuaValue| {
                    !key.is_light_userdata()
                        && key
                            .as_string()
                            .is_none_or(|name| !self.is_hosts(&name.to_string_lossy()))
                };
                let keys: Vec<LuaValue> =
                    table.pairs::<LuaValue, LuaValue>().flatten().map(|pair| pair.0).collect();
                keys.into_iter()
                    .filter(is_custom)
                    .try_for_each(|key| table.raw_set(key, LuaValue::Nil))
            });
            _ = class.vm.lua.gc_collect();
        }
        error
    }

    /// Whether a key of the instance is no custom data.
    fn is_hosts(&self, name: &str) -> bool {
        name == "part" || name == "vessel" || self.class.schema.field(name).is_some()
    }

    fn with_table<T>(&self, act: impl FnOnce(Table) -> mlua::Result<T>) -> Outcome<T> {
        let vm = &self.class.vm;
        let outcome = vm.outcome(vm.lua.registry_value(&self.table).and_then(act));
        outcome.inspect_err(|error| self.class.note_strike(error))
    }

    fn invoke(&self, function: &Function, args: &[Value]) -> Outcome<LuaValue> {
        let vm = &self.class.vm;
        self.class.check_strikes()?;
        let args = self.with_table(|table| {
            Ok((
                table,
                args.iter().map(|arg| vm.to_lua(arg)).collect::<mlua::Result<MultiValue>>()?,
            ))
        })?;
        vm.call(function, args).map_err(|error| self.note(error))
    }

    /// `self[name]`. Only a value that is stored on the instance is had without running code.
    fn lookup(&self, name: &str) -> Outcome<LuaValue> {
        let stored: LuaValue = self.with_table(|table| table.raw_get(name))?;
        if !stored.is_nil() {
            return Ok(stored);
        }
        let vm = &self.class.vm;
        vm.call(&vm.outcome(vm.prelude.get("lookup"))?, (self.with_table(Ok)?, name))
    }
}

impl Instance for LuaInstance {
    #[inline]
    fn tick(&self, hook: Hook, dt: f64) -> Outcome<()> {
        let class = &*self.class;
        let Some(function) = &class.ticks[hook as usize] else { return Ok(()) };
        class.check_strikes()?;
        if class.vm.fast.tick(function, &self.table, dt) {
            return Ok(());
        }
        let function = class.vm.outcome(class.vm.lua.registry_value(function))?;
        Err(self.note(class.vm.take_error(&function)))
    }

    fn call(&self, name: &str, args: &[Value], wants_result: bool) -> Outcome<Value> {
        let LuaValue::Function(function) = self.lookup(name)? else {
            return Err(Box::new(format!("`self.{name}` is no longer a function").into()));
        };
        let result = self.invoke(&function, args)?;
        let blame = |reason: String| {
            Diagnostic::error(reason).at(self.class.vm.chunks.definition_of(&function))
        };
        Ok(if wants_result { from_lua(&result).map_err(blame)? } else { Value::Nil })
    }

    fn get(&self, name: &str) -> Outcome<Member> {
        match self.lookup(name)? {
            LuaValue::Function(_) => Ok(Member::Method),
            value => Ok(Member::Data(
                from_lua(&value)
                    .map_err(|reason| Diagnostic::error(format!("`{name}`: {reason}")))?,
            )),
        }
    }

    fn set(&self, name: &str, value: &Value) -> Outcome<()> {
        self.with_table(|table| table.raw_set(name, self.class.vm.to_lua(value)?))
    }

    fn changed(&self, field: &str, old: &Value) -> Outcome<()> {
        let hook = self.class.vm.outcome(self.class.change_hooks.raw_get(field))?;
        self.invoke(&hook, std::slice::from_ref(old)).map(drop)
    }

    fn custom_data(&self) -> Outcome<(CustomData, Vec<String>)> {
        let mut copier = Copier::default();
        let entries = copier.entries(&self.with_table(Ok)?, |key| {
            !key.as_text().is_some_and(|name| self.is_hosts(name))
        });
        copier.losses.extend(copier.lost_metatable.then_some("a table's metatable"));
        copier.losses.sort_unstable();
        let dropped =
            copier.losses.iter().map(|loss| format!("{loss} is not data; make it in on_start"));
        Ok((entries.map_err(Diagnostic::error)?, dropped.collect()))
    }

    fn set_vessel(&self, vessel: Handle) -> Outcome<()> {
        self.set("vessel", &vessel.into())
    }
}
