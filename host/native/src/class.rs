//! A plugin's module as a class, and its instances.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::rc::Rc;

use crossfeed_config::{Diagnostic, Diagnostics, unknown};
use crossfeed_sdk::abi::{cf_class, cf_value};
use crossfeed_sdk::marshal::Store;
use crossfeed_sdk::{Handle, Hook, Value};
use crossfeed_sim::{Class, Instance, Member, Outcome, Schema, Snapshot};

use crate::call::{Call, Context, Said};
use crate::table::{read, read_text};

/// A copy of what a plugin gave to `define`. Of `table`, only the context and functions are used.
pub(crate) struct Definition {
    pub name: String,
    file: Option<String>,
    description: Value,
    members: Vec<Rc<str>>,
    methods: Vec<Rc<str>>,
    table: cf_class,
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

    fn has_method(&self, name: &str) -> bool {
        self.methods.iter().any(|method| &**method == name)
    }

    fn holds(&self, name: &str) -> bool {
        self.members.iter().any(|member| &**member == name)
    }

    fn tick_named(&self, name: &str) -> Option<Hook> {
        let mut ticks = Hook::EACH_TICK.into_iter();
        ticks.find(|&hook| hook.name() == name && self.table.ticks[hook as usize].is_some())
    }

    /// The method that a field's attribute `get` or `on_change` names.
    fn method_of(&self, field: &str, attribute: &str) -> Option<&str> {
        self.description.get("fields")?.get(field)?.get(attribute)?.as_text()
    }

    /// Its description, with the hooks that it has.
    fn full_description(&self) -> Outcome<Value> {
        let given =
            if self.description.is_nil() { Some(&[][..]) } else { self.description.as_map() };
        let given = given.ok_or(Diagnostic::error("its description must be a map"))?;
        let hooks = Hook::ALL.iter().map(|hook| hook.name());
        let hooks = hooks.filter(|hook| self.has_method(hook) || self.tick_named(hook).is_some());
        let hooks = ("hooks".into(), Value::list(hooks));
        Ok(Value::Map([hooks].into_iter().chain(given.iter().cloned()).collect()))
    }

    /// Whether it has all that its schema promises.
    fn check(&self, schema: &Schema) -> Result<(), Diagnostic> {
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

struct Shared {
    schema: Rc<Schema>,
    definition: Definition,
    context: Rc<Context>,
}

pub(crate) struct NativeClass(Rc<Shared>);

struct NativeInstance {
    class: Rc<Shared>,
    /// What the plugin's `create` made.
    own: *mut c_void,
    module: Handle,
    part: cf_value,
    /// Whether the plugin's code has it now. Rust's may hold a `&mut` to it.
    busy: Cell<bool>,
    /// The fields and custom data that the plugin has no member for.
    held: RefCell<Vec<(Value, Value)>>,
}

impl NativeClass {
    /// Misspelt hooks are added to `warnings`.
    pub fn declare(
        definition: Definition,
        context: &Rc<Context>,
        owner: &Rc<str>,
        warnings: &mut Diagnostics,
    ) -> Outcome<Rc<dyn Class>> {
        let span = definition.file.as_ref().and_then(|f| context.line(f, definition.table.line));
        let span = span.unwrap_or(context.file.clone());
        let at_span = |error: Diagnostic| error.at(span.clone());
        let description = definition.full_description().map_err(|error| at_span(*error))?;
        let schema =
            Schema::declare(&definition.name, owner.clone(), Some(span.clone()), &description)
                .map_err(|(_, error)| at_span(error))?;
        definition.check(&schema).map_err(at_span)?;
        for method in &definition.methods {
            let is_button = schema.event(method).is_some() || schema.action(method).is_some();
            warnings.extend(Schema::misspelt_hook(method).filter(|_| !is_button).map(|hook| {
                let message = format!("`{method}` is no hook, so the host never calls it");
                at_span(Diagnostic::warning(message)).hint(format!("did you mean `{hook}`?"))
            }));
        }
        let shared = Shared { schema: Rc::new(schema), definition, context: context.clone() };
        Ok(Rc::new(NativeClass(Rc::new(shared))))
    }
}

impl Class for NativeClass {
    fn schema(&self) -> &Rc<Schema> {
        &self.0.schema
    }

    fn instantiate(
        &self,
        module: Handle,
        part: Handle,
        state: &Snapshot,
    ) -> Outcome<Box<dyn Instance>> {
        let Shared { schema, definition: Definition { table, .. }, context } = &*self.0;
        let mut own = std::ptr::null_mut();
        // SAFETY: the plugin is trusted, and gets its own context.
        Call::run(context, Some(&module), || unsafe {
            own = table.create.map_or(own, |create| create(table.context));
        })?;
        let instance = NativeInstance {
            class: self.0.clone(),
            own,
            module,
            part: cf_value::handle(part),
            busy: Cell::new(false),
            held: RefCell::default(),
        };
        let fields = schema.fields.iter().zip(&state.fields);
        for (field, value) in fields.filter(|(field, _)| !field.computed) {
            // Only some types of member can hold the nil of a field that has no default.
            instance.set(&field.name, value).or_else(|e| value.is_nil().then_some(()).ok_or(e))?;
        }
        for (key, value) in &state.custom {
            let Some(name) = key.as_text() else {
                instance.held.borrow_mut().push((key.clone(), value.clone()));
                continue;
            };
            // After a reload the member may have another type, which is no reason to stop.
            if let (Err(error), Some(host)) = (instance.set(name, value), context.host.upgrade()) {
                let message = format!("{} loses some custom data: {}", schema.name, error.message);
                host.diagnose([Diagnostic::warning(message).at(schema.span.clone())]);
            }
        }
        Ok(Box::new(instance))
    }
}

impl NativeInstance {
    /// Runs the plugin's code on this instance.
    #[inline(always)]
    fn enter(&self, code: impl FnOnce(&cf_class)) -> Outcome<Option<Box<Said>>> {
        if self.busy.replace(true) {
            return Err(busy());
        }
        let class = &*self.class;
        let said = Call::run(&class.context, Some(&self.module), || code(&class.definition.table));
        self.busy.set(false);
        said
    }

    /// As `enter`, for code that is told a name. Returns its reply.
    fn ask(
        &self,
        name: &str,
        code: impl FnOnce(&cf_class, cf_value, &mut Store) -> Option<()>,
    ) -> Outcome<Value> {
        let mut store = Store::default();
        let name = store.text(name.as_bytes());
        let said = self.enter(|table| _ = code(table, name, &mut store))?;
        Ok(said.map(|said| said.reply).unwrap_or_default())
    }

    fn member(&self, name: &str) -> Outcome<Value> {
        // SAFETY: the plugin is trusted, and gets its own context and instance.
        self.ask(name, |table, name, _| unsafe {
            table.get.map(|get| get(table.context, self.own, name))
        })
    }
}

#[cold]
fn busy() -> Box<Diagnostic> {
    let error = Diagnostic::error("it was entered again while one of its own methods was running");
    Box::new(
        error.hint(
            "a native module cannot be read or called by what it calls; pass values as arguments"
                .to_owned(),
        ),
    )
}

impl Instance for NativeInstance {
    #[inline]
    fn tick(&self, hook: Hook, dt: f64) -> Outcome<()> {
        // SAFETY: the plugin is trusted, and gets its own instance.
        let said = self.enter(|table| unsafe {
            table.ticks[hook as usize].inspect(|tick| tick(self.own, self.part, dt));
        });
        said.map(drop)
    }

    fn call(&self, name: &str, args: &[Value], _wants_result: bool) -> Outcome<Value> {
        let definition = &self.class.definition;
        if let Some(hook) = definition.tick_named(name) {
            let dt = args.first().and_then(Value::as_finite);
            let dt = dt.ok_or_else(|| Diagnostic::error(format!("`{name}` takes a number")))?;
            return self.tick(hook, dt).map(Value::from);
        }
        if !definition.has_method(name) {
            return Err(unknown("method", name, definition.methods.iter().map(|m| &**m)).into());
        }
        // SAFETY: the plugin is trusted, and gets its own context and instance.
        self.ask(name, |table, name, store| unsafe {
            table.call.map(|call| call(table.context, self.own, self.part, name, store.list(args)))
        })
    }

    fn get(&self, name: &str) -> Outcome<Member> {
        let definition = &self.class.definition;
        Ok(Member::Data(match definition.method_of(name, "get") {
            Some(getter) => self.call(getter, &[], true)?,
            None if definition.holds(name) => self.member(name)?,
            None if definition.has_method(name) || definition.tick_named(name).is_some() => {
                return Ok(Member::Method);
            }
            None => {
                let held = self.held.borrow();
                let entry = held.iter().find(|(key, _)| key.as_text() == Some(name));
                entry.map(|(_, value)| value.clone()).unwrap_or_default()
            }
        }))
    }

    fn set(&self, name: &str, value: &Value) -> Outcome<()> {
        if !self.class.definition.holds(name) {
            let mut held = self.held.borrow_mut();
            held.retain(|(key, _)| key.as_text() != Some(name));
            held.extend((!value.is_nil()).then(|| (name.into(), value.clone())));
            return Ok(());
        }
        // SAFETY: the plugin is trusted, and gets its own context and instance.
        let outcome = self.ask(name, |table, name, store| unsafe {
            table.set.map(|set| set(table.context, self.own, name, store.pack(value)))
        });
        outcome.map(drop).map_err(|error| {
            Box::new(Diagnostic { message: format!("`{name}`: {}", error.message), ..*error })
        })
    }

    fn changed(&self, field: &str, old: &Value) -> Outcome<()> {
        let hook = self.class.definition.method_of(field, "on_change");
        hook.map_or(Ok(()), |hook| self.call(hook, std::slice::from_ref(old), false).map(drop))
    }

    fn custom_data(&self) -> Outcome<(Vec<(Value, Value)>, Vec<String>)> {
        let is_custom = |name: &str| self.class.schema.field(name).is_none();
        let mut entries = self.held.borrow().clone();
        entries.retain(|(key, _)| key.as_text().is_none_or(is_custom));
        for name in self.class.definition.members.iter().filter(|name| is_custom(name)) {
            let value = self.member(name)?;
            entries.extend((!value.is_nil()).then(|| (name.clone().into(), value)));
        }
        Ok((entries, Vec::new()))
    }

    /// A plugin asks its part for the vessel.
    fn set_vessel(&self, _vessel: Handle) -> Outcome<()> {
        Ok(())
    }
}

impl Drop for NativeInstance {
    fn drop(&mut self) {
        // The host may be in the midst of a change, so `destroy` runs with its table closed.
        let table = &self.class.definition.table;
        // SAFETY: the plugin is trusted, and gets its own context and instance, for the last time.
        Call::closed(|| unsafe {
            table.destroy.inspect(|destroy| destroy(table.context, self.own));
        });
    }
}
