//! What a plugin says of one of its modules, and the checks that it is whole.
#![allow(unsafe_code)]

use std::rc::Rc;

use crossfeed_config::{Diagnostic, unknown};
use crossfeed_sdk::abi::cf_class;
use crossfeed_sdk::{Hook, Value};
use crossfeed_sim::{Outcome, Schema};

use crate::values::{read, read_text};

/// A copy of what a plugin gave to `define`. Of `table`, only the context and functions are used.
pub(crate) struct Definition {
    pub name: String,
    pub file: Option<String>,
    description: Value,
    pub members: Vec<Rc<str>>,
    pub methods: Vec<Rc<str>>,
    pub table: cf_class,
}

impl Definition {
    /// # Safety
    /// The pointer must be null, or point to a table of the size that it states, with sound values.
    pub unsafe fn read(table: *const cf_class) -> Outcome<Definition> {
        // SAFETY: the caller's promise. The table is read whole only once its size is known.
        unsafe {
            if table.is_null() || ((*table).size as usize) < size_of::<cf_class>() {
                return Err(Box::new("a module's table is smaller than the ABI's".into()));
            }
            let table = *table;
            let name = read_text(table.name).ok_or(Diagnostic::error("a module has no name"))?;
            let names = |list| -> Outcome<Vec<Rc<str>>> {
                let list = read(list)?;
                let names = list.as_list().unwrap_or_default().iter();
                Ok(names.filter_map(Value::as_text).map(Rc::from).collect())
            };
            Ok(Definition {
                name,
                file: read_text(table.file),
                description: read(table.description)?,
                members: names(table.members)?,
                methods: names(table.methods)?,
                table,
            })
        }
    }

    pub fn has_method(&self, name: &str) -> bool {
        self.methods.iter().any(|method| &**method == name)
    }

    pub fn holds(&self, name: &str) -> bool {
        self.members.iter().any(|member| &**member == name)
    }

    pub fn tick_named(&self, name: &str) -> Option<Hook> {
        let mut ticks = Hook::EACH_TICK.into_iter();
        ticks.find(|&hook| hook.name() == name && self.table.ticks[hook as usize].is_some())
    }

    /// The method that a field's attribute `get` or `on_change` names.
    pub fn method_of(&self, field: &str, attribute: &str) -> Option<&str> {
        self.description.get("fields")?.get(field)?.get(attribute)?.as_text()
    }

    /// Its description, with the hooks that it has.
    pub fn full_description(&self) -> Outcome<Value> {
        let given =
            if self.description.is_nil() { Some(&[][..]) } else { self.description.as_map() };
        let given = given.ok_or(Diagnostic::error("its description must be a map"))?;
        let hooks = Hook::ALL.iter().map(|hook| hook.name());
        let hooks = hooks.filter(|hook| self.has_method(hook) || self.tick_named(hook).is_some());
        let hooks = ("hooks".into(), Value::list(hooks));
        Ok(Value::Map([hooks].into_iter().chain(given.iter().cloned()).collect()))
    }

    /// Whether it has all that its schema promises.
    pub fn check(&self, schema: &Schema) -> Result<(), Diagnostic> {
        let cf_class { create, destroy, get, set, call, .. } = self.table;
        if [create.is_none(), destroy.is_none(), get.is_none(), set.is_none(), call.is_none()]
            .contains(&true)
        {
            return Err("its table lacks one of create, destroy, get, set and call".into());
        }
        let mut promised: Vec<&str> = schema.events.iter().map(|event| &*event.name).collect();
        promised.extend(schema.actions.iter().map(|action| &*action.name));
        for field in &schema.fields {
            for (attribute, is_set) in
                [("get", field.computed), ("on_change", field.has_change_hook)]
            {
                let method = self.method_of(&field.name, attribute);
                if is_set && method.is_none() {
                    let name = &field.name;
                    return Err(format!("field `{name}`: `{attribute}` must name a method").into());
                }
                promised.extend(method);
            }
        }
        let is_data = |name: &&Rc<str>| self.holds(name) || schema.field(name).is_some();
        if let Some(name) = self.methods.iter().find(is_data) {
            return Err(format!("`{name}` is both a field and a method").into());
        }
        let missing = promised.into_iter().find(|name| !self.has_method(name));
        let known = self.methods.iter().map(|method| &**method);
        missing.map_or(Ok(()), |name| Err(unknown("method", name, known)))
    }
}
