//! The types of operations' arguments and results, and their passage to and from values.

use std::rc::Rc;

use crossfeed_config::Diagnostic;
use crossfeed_flow::{LinkId, PartId, ProcessId, ResourceId, TankId, VesselId};
use crossfeed_sdk::{Handle, HandleKind, Value};

use super::Single;
use crate::world::{AnyProcess, NodeId, Subscription, TheWorld, Timer};
use crate::{Handled, Host, ModuleId, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    /// `nil`, `boolean`, `integer`, `number`, `string`, `any`, or a kind of handle.
    pub name: &'static str,
    pub optional: bool,
    pub list: bool,
}

impl Type {
    const fn of(name: &'static str) -> Type {
        Type { name, optional: false, list: false }
    }

    pub(super) fn is_single(self) -> bool {
        !self.list && self.name != "any"
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            f,
            "{}{}{}",
            self.name,
            if self.list { "[]" } else { "" },
            if self.optional { "?" } else { "" }
        )
    }
}

pub(super) trait Typed {
    const TYPE: Type;
}

pub(super) trait Argument<'a>: Typed + Sized {
    fn read(value: &'a Value) -> Option<Self>;

    fn read_single(single: Single<'a>) -> Option<Self>;

    /// The handle that must still name something, if it is one.
    fn must_exist(&self) -> Option<Handle> {
        None
    }
}

pub(super) trait Returnable: Typed {
    fn into_value(self) -> Value;
}

macro_rules! handles {
    ($($type:ty: $name:literal, $checked:literal;)*) => {$(
        impl Typed for $type {
            const TYPE: Type = Type::of($name);
        }

        impl Argument<'_> for $type {
            #[inline]
            fn read(value: &Value) -> Option<$type> {
                match *value {
                    Value::Handle(Handle { kind, id }) if kind == Self::KIND => Some(Self::from_id(id)),
                    _ => None,
                }
            }

            #[inline(always)]
            fn read_single(single: Single) -> Option<$type> {
                single.as_value(|value| Self::read(value))
            }

            #[inline]
            fn must_exist(&self) -> Option<Handle> {
                $checked.then(|| self.handle())
            }
        }

        impl Returnable for $type {
            #[inline]
            fn into_value(self) -> Value {
                self.handle().into()
            }
        }
    )*};
}

// The flag says whether an operation refuses a handle to something that is gone.
handles! {
    TheWorld: "world", false;
    VesselId: "vessel", true;
    PartId: "part", true;
    TankId: "tank", true;
    ModuleId: "module", true;
    NodeId: "node", true;
    Timer: "timer", false;
    Subscription: "subscription", false;
    ProcessId: "process", true;
    AnyProcess: "process", false;
    LinkId: "link", false;
}

macro_rules! plain {
    ($($type:ty: $name:literal $(, $read:expr)?;)*) => {$(
        impl<'a> Typed for $type {
            const TYPE: Type = Type::of($name);
        }

        impl<'a> Returnable for $type {
            #[inline]
            fn into_value(self) -> Value {
                self.into()
            }
        }

        $(impl<'a> Argument<'a> for $type {
            #[inline]
            fn read(value: &'a Value) -> Option<$type> {
                $read(value)
            }

            #[inline(always)]
            fn read_single(single: Single) -> Option<$type> {
                single.as_value($read)
            }
        })?
    )*};
}

plain! {
    (): "nil";
    bool: "boolean", Value::as_bool;
    i64: "integer", Value::as_integer;
    f64: "number", Value::as_finite;
    &'a str: "string";
    Rc<str>: "string";
    Value: "any", |value: &Value| Some(value.clone());
}

impl<'a> Argument<'a> for &'a str {
    fn read(value: &'a Value) -> Option<&'a str> {
        value.as_text()
    }

    #[inline(always)]
    fn read_single(single: Single<'a>) -> Option<&'a str> {
        if let Single::Name(name) = single { Some(&name.text) } else { None }
    }
}

/// A resource's name, and its id if that is known already.
#[derive(Clone, Copy)]
pub(super) struct Resource<'a>(&'a str, Option<ResourceId>);

impl Resource<'_> {
    #[inline(always)]
    pub fn id(self, world: &World) -> Result<ResourceId, Diagnostic> {
        self.1.map_or_else(|| world.catalog.resource(self.0), Ok)
    }
}

impl Typed for Resource<'_> {
    const TYPE: Type = Type::of("string");
}

impl<'a> Argument<'a> for Resource<'a> {
    fn read(value: &'a Value) -> Option<Resource<'a>> {
        Some(Resource(value.as_text()?, None))
    }

    #[inline(always)]
    fn read_single(single: Single<'a>) -> Option<Resource<'a>> {
        if let Single::Name(name) = single {
            Some(Resource(&name.text, name.resource))
        } else {
            None
        }
    }
}

impl<T: Typed> Typed for Option<T> {
    const TYPE: Type = Type { optional: true, ..T::TYPE };
}

impl<'a, T: Argument<'a>> Argument<'a> for Option<T> {
    fn read(value: &'a Value) -> Option<Option<T>> {
        if value.is_nil() { Some(None) } else { T::read(value).map(Some) }
    }

    #[inline(always)]
    fn read_single(single: Single<'a>) -> Option<Option<T>> {
        if let Single::Nil = single { Some(None) } else { T::read_single(single).map(Some) }
    }

    fn must_exist(&self) -> Option<Handle> {
        self.as_ref()?.must_exist()
    }
}

impl<T: Returnable> Returnable for Option<T> {
    #[inline]
    fn into_value(self) -> Value {
        self.map_or(Value::Nil, T::into_value)
    }
}

impl<T: Typed> Typed for Vec<T> {
    const TYPE: Type = Type { list: true, ..T::TYPE };
}

impl<T: Returnable> Returnable for Vec<T> {
    fn into_value(self) -> Value {
        Value::list(self.into_iter().map(T::into_value))
    }
}

/// What an operation runs on.
pub(super) trait Context {
    fn holds(&self, handle: Handle) -> bool;
}

impl Context for World {
    #[inline]
    fn holds(&self, handle: Handle) -> bool {
        World::holds(self, handle)
    }
}

impl Context for Host {
    fn holds(&self, handle: Handle) -> bool {
        self.world().holds(handle)
    }
}

/// Reads one argument. The subject has no name.
#[inline]
pub(super) fn argument<'a, T: Argument<'a>>(
    context: &impl Context,
    name: Option<&str>,
    value: Option<&'a Value>,
) -> Result<T, Box<Diagnostic>> {
    let value = value.unwrap_or(&Value::Nil);
    let read = T::read(value).ok_or_else(|| mismatch(name, T::TYPE, value))?;
    match read.must_exist() {
        Some(handle) if !context.holds(handle) => Err(gone(handle)),
        _ => Ok(read),
    }
}

/// As `argument`, but it does not say what is wrong.
#[inline(always)]
pub(super) fn single_argument<'a, T: Argument<'a>>(
    world: &World,
    given: Option<Single<'a>>,
) -> Option<T> {
    let read = T::read_single(given.unwrap_or(Single::Nil))?;
    read.must_exist().is_none_or(|handle| world.holds(handle)).then_some(read)
}

#[cold]
fn mismatch(name: Option<&str>, wanted: Type, value: &Value) -> Box<Diagnostic> {
    let wanted = match wanted.name {
        "number" => "finite number",
        "integer" => "whole number",
        other => other,
    };
    Box::new(match name {
        Some(name) => format!("`{name}` must be a {wanted}, not {value}").into(),
        None => Diagnostic::error(format!("it was called on {value}, not on a {wanted}"))
            .hint("call methods with a colon, not a dot".to_owned()),
    })
}

#[cold]
fn gone(handle: Handle) -> Box<Diagnostic> {
    let hint = "a vessel ends when it docks to another, and those of the editor when it closes";
    let error = Diagnostic::error(format!("this {} has been removed", handle.kind.name()));
    Box::new(error.hint((handle.kind == HandleKind::Vessel).then(|| hint.to_owned())))
}

/// Turns an error of any kind into an operation's.
pub(super) fn refuse(error: impl ToString) -> Box<Diagnostic> {
    Box::new(error.to_string().into())
}
