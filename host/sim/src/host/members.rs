//! Reads, writes and calls a module from outside: for a sibling, a script, a report or a copy.

use std::collections::BTreeMap;
use std::rc::Rc;

use crossfeed_config::{Diagnostic, near_miss, unknown};
use crossfeed_sdk::Value;

use super::{Host, MAX_CALL_DEPTH};
use crate::{Field, Member, ModuleId, Schema, Snapshot};

/// As in a Lua table.
const BYTES_FOR_A_VALUE: usize = 16;

impl Host {
    /// A field's value, checked against its type. `None` if it cannot be had.
    pub fn read_field(&self, module: ModuleId, field: &Field) -> Option<Value> {
        // The stored fields of a stopped module can still be read.
        let live = self.live(module).filter(|live| live.running.get() || !field.computed)?;
        self.enter(&live, &format!("field `{}`", field.name), |instance| {
            match instance.get(&field.name)? {
                Member::Data(Value::Number(number)) if field.computed && !number.is_finite() => {
                    Ok(field.typed(&number.into(), None)?)
                }
                Member::Data(value) if field.computed => Ok(value),
                Member::Data(value) => Ok(field.typed(&value, None).map_err(|error| {
                    error.hint(
                        "it was set so earlier; a field is checked when it is read".to_owned(),
                    )
                })?),
                Member::Method => {
                    Err(Box::new(format!("`{}` holds a function", field.name).into()))
                }
            }
        })
    }

    /// A field, a piece of custom data or a method.
    pub(crate) fn member(&self, module: ModuleId, name: &str) -> Result<Member, Diagnostic> {
        self.check_depth()?;
        self.check_loaded(module)?;
        let schema = self.world().module(module).schema.clone();
        if let Some(field) = schema.as_ref().and_then(|schema| schema.field(name)) {
            return Ok(Member::Data(self.read_field(module, field).unwrap_or_default()));
        }
        // Custom data that cannot be handed over is the asker's problem, so it stops nobody here.
        self.live(module)
            .map_or(Ok(Member::Data(Value::Nil)), |live| live.instance.get(name).map_err(|e| *e))
    }

    pub(crate) fn set_member(
        &self,
        module: ModuleId,
        name: &str,
        value: &Value,
    ) -> Result<(), Diagnostic> {
        self.check_depth()?;
        self.check_loaded(module)?;
        let schema = self.world().module(module).schema.clone();
        let (Some(schema), Some(live)) = (schema, self.live(module)) else { return Ok(()) };
        let Some(field) = schema.field(name) else {
            let fields = || schema.fields.iter().map(|field| &*field.name);
            let is_new = matches!(live.instance.get(name), Ok(Member::Data(Value::Nil)));
            if is_new && near_miss(name, fields()).is_some() {
                return Err(unknown("field", name, fields()));
            }
            return live.instance.set(name, value).map_err(|error| *error);
        };
        if field.computed {
            return Err(format!("`{name}` is computed, and cannot be set").into());
        }
        let value =
            self.world().field_now(module, field).accept(value, Some(&self.world().catalog))?;
        let old = field.has_change_hook.then(|| self.read_field(module, field)).flatten();
        live.instance.set(name, &value).map_err(|error| *error)?;
        if let Some(old) = old.filter(|old| *old != value && live.running.get()) {
            let what = format!("on_change of `{name}`");
            self.trace(module, &what);
            self.enter(&live, &what, |instance| instance.changed(name, &old));
        }
        Ok(())
    }

    /// Calls a method or an event. If the module has stopped, or stops now, the result is nil.
    pub(crate) fn call_member(
        &self,
        module: ModuleId,
        name: &str,
        args: &[Value],
    ) -> Result<Value, Diagnostic> {
        self.check_loaded(module)?;
        if self.live(module).is_some() && !matches!(self.member(module, name)?, Member::Method) {
            return Err(
                format!("{} has no method `{name}`", self.world().module(module).name).into()
            );
        }
        Ok(self.call(module, name, args, true).unwrap_or_default())
    }

    /// All of a running module's state. `None` if it has stopped, or stops now.
    pub(super) fn snapshot(&self, module: ModuleId) -> Option<Snapshot> {
        let live = self.live(module).filter(|live| live.running.get())?;
        let schema = self.world().module(module).schema.clone()?;
        let read = |field: &Field| {
            if field.computed { Some(Value::Nil) } else { self.read_field(module, field) }
        };
        let fields = schema.fields.iter().map(read).collect::<Option<_>>()?;
        let (custom, dropped) = self.enter(&live, "a copy", |instance| instance.custom_data())?;
        self.warn_of_losses(&schema, dropped);
        Some(Snapshot { fields, custom })
    }

    /// By module: how many instances there are on vessels, and about how many bytes of state they hold.
    pub fn holdings(&self) -> BTreeMap<Rc<str>, (usize, usize)> {
        let (mut holdings, vessels) = (BTreeMap::new(), Vec::from_iter(self.world().present()));
        for id in vessels.into_iter().flat_map(|vessel| self.modules_on(vessel)) {
            let Some((live, schema)) = self.live(id).zip(self.world().module(id).schema.clone())
            else {
                continue;
            };
            // What cannot be read is passed over, so that measuring stops no module.
            let stored = schema.fields.iter().filter(|field| !field.computed);
            let fields = stored.filter_map(|field| match live.instance.get(&field.name) {
                Ok(Member::Data(value)) => Some((field.name.clone().into(), value)),
                _ => None,
            });
            let state = Value::Map(
                fields.chain(live.instance.custom_data().unwrap_or_default().0).collect(),
            );
            let (count, bytes) = holdings.entry(schema.name.clone()).or_insert((0, 0));
            let (values, text) = size(&state);
            (*count, *bytes) = (*count + 1, *bytes + values * BYTES_FOR_A_VALUE + text);
        }
        holdings
    }

    pub(super) fn warn_of_losses(&self, schema: &Schema, reasons: Vec<String>) {
        self.diagnose(reasons.into_iter().map(|reason| {
            let message =
                format!("copies and reloads of {} lose some custom data: {reason}", schema.name);
            Diagnostic::warning(message).at(schema.span.clone())
        }));
    }

    fn check_loaded(&self, module: ModuleId) -> Result<(), Diagnostic> {
        let world = self.world();
        match world.home(world.module(module).part).unloaded_at {
            Some(_) => Err(format!(
                "{} is on an unloaded vessel, and has no instance",
                world.module(module).name
            )
            .into()),
            None => Ok(()),
        }
    }

    pub(super) fn check_depth(&self) -> Result<(), Diagnostic> {
        if self.depth.get() < MAX_CALL_DEPTH {
            return Ok(());
        }
        Err(format!("calls between modules nest more than {MAX_CALL_DEPTH} deep").into())
    }
}

/// How many values it is made of, and the bytes of its strings. Keys are left out, since most are shared.
pub(super) fn size(data: &Value) -> (usize, usize) {
    let add = |sum: (usize, usize), item| {
        let (values, text) = size(item);
        (sum.0 + values, sum.1 + text)
    };
    match data {
        Value::Text(text) => (1, text.len()),
        Value::Bytes(bytes) => (1, bytes.len()),
        Value::List(items) => items.iter().fold((1, 0), add),
        Value::Map(entries) => entries.iter().map(|(_, value)| value).fold((1, 0), add),
        _ => (1, 0),
    }
}
