//! Copies data between Lua and plain values.

use std::cmp::Ordering;
use std::ffi::c_void;
use std::rc::Rc;

use crossfeed_sdk::Value;
use mlua::{Lua, MetaMethod, Table, UserData, UserDataMethods, Value as LuaValue};

use crate::raw;

const MAX_DEPTH: usize = 100;
/// A table that is reached twice is copied twice, so a few tables can stand for any number.
const MAX_ITEMS: usize = 2_000_000;

/// Lua's own errors call it by this name.
struct Curve(Rc<crossfeed_sdk::Curve>);

impl UserData for Curve {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method("evaluate", |_, curve, x: f64| Ok(curve.0.evaluate(x)));
        methods.add_meta_method(MetaMethod::Len, |_, curve, ()| Ok(curve.0.keys().len()));
        methods.add_meta_method(MetaMethod::ToString, |_, _, ()| Ok("curve"));
    }
}

/// `handles` makes the table for a packed handle when it is indexed.
pub(crate) fn to_lua(lua: &Lua, handles: &Table, value: &Value) -> mlua::Result<LuaValue> {
    Ok(match value {
        Value::Nil => LuaValue::Nil,
        Value::Bool(value) => LuaValue::Boolean(*value),
        Value::Integer(value) => LuaValue::Integer(*value),
        Value::Number(value) => LuaValue::Number(*value),
        Value::Text(text) => LuaValue::String(lua.create_string(&**text)?),
        Value::Bytes(bytes) => LuaValue::String(lua.create_string(bytes)?),
        Value::Curve(curve) => LuaValue::UserData(lua.create_userdata(Curve(curve.clone()))?),
        Value::Handle(handle) => handles.get(raw::pack(*handle))?,
        Value::List(items) => {
            let table = lua.create_table_with_capacity(items.len(), 0)?;
            for (index, item) in items.iter().enumerate() {
                table.raw_set(index + 1, to_lua(lua, handles, item)?)?;
            }
            LuaValue::Table(table)
        }
        Value::Map(entries) => {
            let table = lua.create_table_with_capacity(0, entries.len())?;
            for (key, value) in entries.iter() {
                table.raw_set(to_lua(lua, handles, key)?, to_lua(lua, handles, value)?)?;
            }
            LuaValue::Table(table)
        }
    })
}

/// A copy of a value that must be plain data all through.
pub(crate) fn from_lua(value: &LuaValue) -> Result<Value, String> {
    let mut copier = Copier::default();
    let copy = copier.copy(value)?;
    let refusal = |loss| format!("{loss} cannot be handed over; only data and handles can");
    // They were met in the order of a hash, which differs between runs.
    copier.losses.iter().min().map_or(Ok(copy), |loss| Err(refusal(loss)))
}

/// Copies what it can, and lists the rest.
#[derive(Default)]
pub(crate) struct Copier {
    /// The tables being copied, outermost first.
    path: Vec<*const c_void>,
    items: usize,
    /// What became nil.
    pub losses: Vec<&'static str>,
    pub lost_metatable: bool,
}

impl Copier {
    pub fn copy(&mut self, value: &LuaValue) -> Result<Value, String> {
        self.items += 1;
        if self.items > MAX_ITEMS || self.path.len() > MAX_DEPTH {
            return Err(format!(
                "data may hold {MAX_ITEMS} values, in tables {MAX_DEPTH} deep, and no more"
            ));
        }
        Ok(match value {
            LuaValue::Nil => Value::Nil,
            LuaValue::Boolean(value) => Value::Bool(*value),
            LuaValue::Integer(value) => Value::Integer(*value),
            LuaValue::Number(value) => Value::Number(*value),
            LuaValue::String(string) => {
                let bytes = string.as_bytes();
                self.items += bytes.len() / 128;
                str::from_utf8(&bytes).map_or_else(|_| Value::Bytes((*bytes).into()), Value::from)
            }
            LuaValue::Table(table) => self.table(table)?,
            LuaValue::UserData(data) => data
                .borrow::<Curve>()
                .map_or_else(|_| self.lose("an error object"), |c| Value::Curve(c.0.clone())),
            LuaValue::Thread(_) => self.lose("a coroutine"),
            _ => self.lose("a function"),
        })
    }

    fn lose(&mut self, what: &'static str) -> Value {
        self.losses.push(what);
        Value::Nil
    }

    fn table(&mut self, table: &Table) -> Result<Value, String> {
        if let Ok(packed) = table.raw_get(raw::handle_key()) {
            return Ok(raw::unpack(packed).into());
        }
        if self.path.contains(&table.to_pointer()) {
            return Ok(self.lose("a table that contains itself"));
        }
        // `next` gives a large table a metatable that is no part of it.
        let metatable = table.metatable().filter(|it| !it.raw_get("__hidden").unwrap_or(false));
        // A view, such as a process's `inputs`, stands for the table behind it.
        let behind = metatable.map(|metatable| metatable.raw_get::<Table>("__view"));
        self.lost_metatable |= matches!(behind, Some(Err(_)));
        self.path.push(table.to_pointer());
        let entries = self.entries(
            behind.as_ref().and_then(|view| view.as_ref().ok()).unwrap_or(table),
            |_| true,
        )?;
        self.path.pop();
        let in_sequence =
            entries.iter().zip(1..).all(|((key, _), place)| *key == Value::Integer(place));
        Ok(if in_sequence {
            Value::list(entries.into_iter().map(|entry| entry.1))
        } else {
            Value::Map(entries.into())
        })
    }

    /// The chosen entries of a table, sorted by key.
    pub fn entries(
        &mut self,
        table: &Table,
        chosen: impl Fn(&Value) -> bool,
    ) -> Result<Vec<(Value, Value)>, String> {
        let mut entries = Vec::new();
        for pair in table.pairs::<LuaValue, LuaValue>() {
            let (key, value) = pair.map_err(|error| error.to_string())?;
            let key = match if key.is_light_userdata() { Value::Nil } else { self.copy(&key)? } {
                Value::List(_) | Value::Map(_) | Value::Curve(_) => {
                    self.lose("a table used as a key")
                }
                key => key,
            };
            if !key.is_nil() && chosen(&key) {
                entries
                    .extend(Some((key, self.copy(&value)?)).filter(|(_, value)| !value.is_nil()));
            }
        }
        entries.sort_by(|a, b| key_order(&a.0, &b.0));
        Ok(entries)
    }
}

fn key_order(a: &Value, b: &Value) -> Ordering {
    let rank = |key: &Value| match key {
        Value::Integer(_) => 0,
        Value::Number(_) => 1,
        Value::Text(_) => 2,
        Value::Bytes(_) => 3,
        Value::Bool(_) => 4,
        _ => 5,
    };
    match (a, b) {
        (Value::Integer(a), Value::Integer(b)) => a.cmp(b),
        (Value::Number(a), Value::Number(b)) => a.total_cmp(b),
        (Value::Text(a), Value::Text(b)) => a.cmp(b),
        (Value::Bytes(a), Value::Bytes(b)) => a.cmp(b),
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
        (Value::Handle(a), Value::Handle(b)) => a.cmp(b),
        _ => rank(a).cmp(&rank(b)),
    }
}
