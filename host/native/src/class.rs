//! A plugin's module as a class, and its instances.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::rc::Rc;

use crossfeed_config::{Diagnostic, Diagnostics, unknown};
use crossfeed_sdk::abi::{cf_class, cf_value};
use crossfeed_sdk::marshal::Store;
use crossfeed_sdk::{Handle, Hook, Value};
use crossfeed_sim::ops::is_module_member;
use crossfeed_sim::{Class, CustomData, Instance, Member, Outcome, Schema, Snapshot};

use crate::call::{Call, Context, Said};
use crate::definition::Definition;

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
    held: RefCell<CustomData>,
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
        let schema = Schema::declare(
            &definition.name,
            owner.clone(),
            Some(span.clone()),
            &description,
            is_module_member,
        )
        .map_err(|(_, error)| at_span(error))?;
        definition.check(&schema).map_err(at_span)?;
        let misspelt = definition.methods.iter().filter_map(|name| schema.misspelt_hook(name));
        warnings.extend(misspelt.map(at_span));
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

    fn custom_data(&self) -> Outcome<(CustomData, Vec<String>)> {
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
