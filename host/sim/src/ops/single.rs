//! Arguments that own nothing, for the operations that modules perform on every tick.

use std::rc::Rc;

use crossfeed_flow::{FlowMode, ResourceId};
use crossfeed_sdk::{Handle, Value};

use crate::{Catalog, names};

/// A text that a back end has seen before, with what it was found to name.
pub struct Name {
    pub text: Rc<str>,
    pub resource: Option<ResourceId>,
    pub mode: Option<FlowMode>,
}

#[derive(Clone, Copy)]
pub enum Single<'a> {
    Nil,
    Bool(bool),
    Integer(i64),
    Number(f64),
    Handle(Handle),
    Name(&'a Name),
}

impl Name {
    pub fn look_up(text: &str, catalog: &Catalog) -> Name {
        let (resource, mode) = (catalog.find_resource(text), names::find_flow_mode(text));
        Name { text: text.into(), resource, mode }
    }
}

impl Single<'_> {
    #[inline(always)]
    pub fn of(value: Value) -> Option<Single<'static>> {
        Some(match value {
            Value::Nil => Single::Nil,
            Value::Bool(value) => Single::Bool(value),
            Value::Integer(value) => Single::Integer(value),
            Value::Number(value) => Single::Number(value),
            Value::Handle(handle) => Single::Handle(handle),
            _ => return None,
        })
    }

    /// Looks at it as a value, unless it is a name.
    #[inline(always)]
    pub fn as_value<T>(self, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        // None of these has anything to drop, which the compiler would otherwise go and check.
        look(&std::mem::ManuallyDrop::new(match self {
            Single::Nil => Value::Nil,
            Single::Bool(value) => Value::Bool(value),
            Single::Integer(value) => Value::Integer(value),
            Single::Number(value) => Value::Number(value),
            Single::Handle(handle) => Value::Handle(handle),
            Single::Name(_) => return None,
        }))
    }
}
