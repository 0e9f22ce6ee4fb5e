//! The table of operations: each thing that a module or a script can ask of the host, declared once.
//!
//! Every back end dispatches through [`all`], and the API reference is generated from it.

mod callbacks;
mod editor;
mod fleet;
mod module;
mod node;
mod part;
mod permission;
mod player;
mod process;
mod recipe;
mod resources;
mod single;
mod tank;
mod types;
mod vessel;
mod world;

use std::sync::LazyLock;

use crossfeed_config::{Diagnostic, unknown};
use crossfeed_sdk::abi::cf_value;
use crossfeed_sdk::{Handle, HandleKind, Value};
use rustc_hash::FxHashMap;

pub use recipe::KEYS as RECIPE_KEYS;
pub use single::{Name, Single};
pub use types::Type;

use crate::{Host, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Reads a property.
    Get,
    /// Writes a property.
    Set,
    Method,
}

/// Who may ask for an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Always,
    /// A module, on a prefab too.
    Module,
    /// A script, or a module that is not on a prefab.
    Scene,
    /// The same, of a vessel that is in flight and loaded.
    Flight,
    /// A script, of the vessel in the editor.
    Editor,
    Script,
}

type Returned = Result<Value, Box<Diagnostic>>;

/// An operation on a subject and single values. With [`cf_value::FAILED`], it has done nothing.
///
/// C's convention returns the result in registers, where Rust's would stall on reading it from memory.
#[allow(improper_ctypes_definitions, reason = "only Rust calls it")]
type Quick = extern "C-unwind" fn(&mut World, Handle, &[Single]) -> cf_value;

#[derive(Clone, Copy)]
enum Run {
    World(fn(&mut World, &[Value]) -> Returned),
    /// May call into modules.
    Host(fn(&Host, &[Value]) -> Returned),
}

#[derive(Clone, Copy)]
pub struct Operation {
    /// The kind of its first argument.
    pub subject: HandleKind,
    pub name: &'static str,
    pub form: Form,
    pub phase: Phase,
    /// The arguments after the first.
    pub params: &'static [(&'static str, Type)],
    pub returns: Type,
    pub doc: &'static str,
    run: Run,
    quick: Option<Quick>,
}

pub fn all() -> &'static [Operation] {
    static ALL: LazyLock<Vec<Operation>> = LazyLock::new(|| {
        let by_subject =
            [world::OPS, vessel::OPS, part::OPS, tank::OPS, module::OPS, process::OPS, node::OPS];
        let by_topic = [resources::OPS, player::OPS, callbacks::OPS, fleet::OPS, editor::OPS];
        let mut all = [by_subject.concat(), by_topic.concat()].concat();
        for op in &mut all {
            let mut types = op.params.iter().map(|param| param.1).chain([op.returns]);
            let fits = types.all(Type::is_single) && op.returns.name != "string";
            op.quick = op.quick.filter(|_| fits);
        }
        all
    });
    &ALL
}

/// Whether every module has a property or a method of this name.
pub fn is_module_member(name: &str) -> bool {
    all().iter().any(|op| op.subject == HandleKind::Module && op.name == name)
}

impl Operation {
    /// Whether it calls no module, takes and returns single values, and has no effect if it fails.
    pub fn is_quick(&self) -> bool {
        self.quick.is_some()
    }

    /// Its title, with `=` after that of a setter. No other has the same.
    pub fn full_name(&self) -> String {
        self.title() + if self.form == Form::Set { "=" } else { "" }
    }

    /// As a user writes it.
    pub fn title(&self) -> String {
        format!(
            "{}{}{}",
            self.subject.name(),
            if self.form == Form::Method { ':' } else { '.' },
            self.name
        )
    }
}

impl Host {
    /// Performs an operation with a script's rights, between ticks. `args[0]` is its subject, and
    /// `name` is like `part:tank`, `tank.amount` or, to set that, `tank.amount=`.
    pub fn operate(&self, name: &str, args: &[Value]) -> Result<Value, Diagnostic> {
        static BY_NAME: LazyLock<FxHashMap<String, &Operation>> =
            LazyLock::new(|| all().iter().map(|op| (op.full_name(), op)).collect());
        let missing = || unknown("operation", name, BY_NAME.keys().map(String::as_str));
        let op = BY_NAME.get(name).ok_or_else(missing)?;
        self.as_script(|| self.perform(op, args)).map_err(|error| *error)
    }

    /// Performs an operation for the module or script that is running. `args[0]` is its subject.
    pub fn perform(&self, op: &Operation, args: &[Value]) -> Returned {
        let subject =
            if let Some(&Value::Handle(handle)) = args.first() { Some(handle) } else { None };
        let has_extra = args.iter().skip(op.params.len() + 1).any(|extra| !extra.is_nil());
        let result = match has_extra.then_some("too many arguments").or(self.refusal(op, subject)) {
            Some(refusal) => Err(Box::new(refusal.into())),
            None if self.in_script() && self.world().editing.is_some() => {
                self.run_mirrored(op, args)
            }
            None => self.run(op, args),
        };
        result.map_err(|error| blame(op, error))
    }

    /// Does as `perform` does, in a fraction of the time. With [`cf_value::FAILED`], nothing has been
    /// done, and `perform` will do it or say why not.
    #[inline(always)]
    pub fn perform_quickly(&self, op: &Operation, subject: Handle, args: &[Single]) -> cf_value {
        let is_allowed = op.phase == Phase::Always || self.refusal(op, Some(subject)).is_none();
        let world = &mut *self.world_mut();
        let is_mirrored = world.editing.is_some() && self.in_script();
        match op.quick {
            Some(quick) if is_allowed && !is_mirrored && args.len() <= op.params.len() => {
                world.caller = self.caller();
                quick(world, subject, args)
            }
            _ => cf_value::FAILED,
        }
    }

    fn run_mirrored(&self, op: &Operation, args: &[Value]) -> Returned {
        let mirrors = self.mirrors_of(op, args);
        let result = self.run(op, args)?;
        for mirror in mirrors {
            self.run(op, &[&[mirror], &args[1..]].concat())?;
        }
        Ok(result)
    }

    #[inline]
    fn run(&self, op: &Operation, args: &[Value]) -> Returned {
        match op.run {
            Run::World(run) => {
                let world = &mut *self.world_mut();
                world.caller = self.caller();
                run(world, args)
            }
            Run::Host(run) => run(self, args),
        }
    }
}

#[cold]
fn blame(op: &Operation, mut error: Box<Diagnostic>) -> Box<Diagnostic> {
    // Members of a module are written as its own, so the operations behind them go unnamed.
    if op.subject != HandleKind::Module
        || !["get_field", "set_field", "has_method", "call_method"].contains(&op.name)
    {
        error.message = format!("{}: {}", op.title(), error.message);
    }
    error
}

/// Declares the operations of one topic, as a constant `OPS`.
///
/// Each is `Phase Form name(context: World or Host, subject: Type, more: Type) -> Type { body }`.
macro_rules! operations {
    (@quick Host, $($rest:tt)*) => { None };
    (@quick World, $world:ident, $Returns:ty, $body:block, $($param:ident: $Param:ty),*) => {{
        #[allow(improper_ctypes_definitions, reason = "only Rust calls it")]
        extern "C-unwind" fn quick(
            $world: &mut crate::World,
            subject: crossfeed_sdk::Handle,
            args: &[super::Single],
        ) -> super::cf_value {
            let mut args = [super::Single::Handle(subject)].into_iter().chain(args.iter().copied());
            let mut attempt = || {
                $(let $param: $Param = super::types::single_argument($world, args.next())?;)*
                let run = |$world: &mut crate::World| -> super::Returned {
                    let result: $Returns = $body;
                    Ok(super::types::Returnable::into_value(result))
                };
                // It has nothing to drop, which the compiler would otherwise go and check.
                super::cf_value::single(&std::mem::ManuallyDrop::new(run($world).ok()?))
            };
            attempt().unwrap_or(super::cf_value::FAILED)
        }
        Some(quick)
    }};
    ($(
        $(#[doc = $doc:literal])*
        $phase:ident $form:ident $name:ident(
            $context:ident: $Context:ident, $subject:ident: $Subject:ty $(, $param:ident: $Param:ty)*
        ) -> $Returns:ty $body:block
    )*) => {
        pub(super) const OPS: &[super::Operation] = &[$(super::Operation {
            subject: <$Subject as crate::Handled>::KIND,
            name: stringify!($name),
            form: super::Form::$form,
            phase: super::Phase::$phase,
            params: &[$((stringify!($param), <$Param as super::types::Typed>::TYPE)),*],
            returns: <$Returns as super::types::Typed>::TYPE,
            doc: concat!($($doc),*),
            run: super::Run::$Context(|$context, args| {
                let mut args = args.iter();
                let $subject: $Subject = super::types::argument(&*$context, None, args.next())?;
                $(let $param: $Param =
                    super::types::argument(&*$context, Some(stringify!($param)), args.next())?;)*
                let result: $Returns = $body;
                Ok(super::types::Returnable::into_value(result))
            }),
            quick: operations!(@quick $Context, $context, $Returns, $body, $subject: $Subject $(, $param: $Param)*),
        }),*];
    };
}
use operations;
