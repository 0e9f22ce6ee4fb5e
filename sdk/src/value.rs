//! The data and the handles that pass between the host and modules.

use std::fmt;
use std::rc::Rc;

use crate::Curve;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum HandleKind {
    World,
    Vessel,
    Part,
    Tank,
    Module,
    Process,
    Link,
    Node,
    Timer,
    Subscription,
}

impl HandleKind {
    pub const ALL: [HandleKind; 10] = {
        use HandleKind::*;
        [World, Vessel, Part, Tank, Module, Process, Link, Node, Timer, Subscription]
    };

    pub fn name(self) -> &'static str {
        [
            "world",
            "vessel",
            "part",
            "tank",
            "module",
            "process",
            "link",
            "node",
            "timer",
            "subscription",
        ][self as usize]
    }
}

/// Names something that the host owns. The host checks it on every use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    pub kind: HandleKind,
    pub id: u64,
}

impl Handle {
    pub const WORLD: Handle = Handle { kind: HandleKind::World, id: 0 };
}

/// Plain data: all that can cross between the host and a module, or between two modules.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Nil,
    Bool(bool),
    Integer(i64),
    Number(f64),
    Text(Rc<str>),
    /// A string that is not UTF-8.
    Bytes(Rc<[u8]>),
    List(Rc<[Value]>),
    Map(Rc<[(Value, Value)]>),
    Curve(Rc<Curve>),
    Handle(Handle),
}

impl Value {
    /// A map with text keys.
    pub fn record<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
        Value::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
        Value::List(items.into_iter().map(Into::into).collect())
    }

    #[inline]
    pub fn is_nil(&self) -> bool {
        matches!(self, Value::Nil)
    }

    #[inline]
    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(value) = self { Some(*value) } else { None }
    }

    /// An integer, or a float that is neither NaN nor infinite.
    #[inline]
    pub fn as_finite(&self) -> Option<f64> {
        match *self {
            Value::Number(value) if value.is_finite() => Some(value),
            Value::Integer(value) => Some(value as f64),
            _ => None,
        }
    }

    /// An integer, or a float with a whole value.
    #[inline]
    pub fn as_integer(&self) -> Option<i64> {
        match *self {
            Value::Integer(value) => Some(value),
            Value::Number(value) if value.fract() == 0.0 && value.abs() < i64::MAX as f64 => {
                Some(value as i64)
            }
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        if let Value::List(items) = self { Some(items) } else { None }
    }

    /// Lua cannot tell an empty map from an empty list, so that counts as a map too.
    pub fn as_map(&self) -> Option<&[(Value, Value)]> {
        match self {
            Value::Map(entries) => Some(entries),
            Value::List(items) if items.is_empty() => Some(&[]),
            _ => None,
        }
    }

    /// The entry of a map, if it has one under that key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let entry = self.as_map()?.iter().find(|(name, _)| name.as_text() == Some(key))?;
        Some(&entry.1)
    }
}

/// The value as an error message should name it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Nil => write!(f, "nil"),
            Value::Bool(value) => write!(f, "{value}"),
            Value::Integer(value) => write!(f, "{value}"),
            Value::Number(value) if value.is_infinite() => write!(f, "infinity"),
            Value::Number(value) => write!(f, "{value:?}"),
            Value::Text(text) => write!(f, "{text:?}"),
            Value::Bytes(_) => write!(f, "text that is not UTF-8"),
            Value::List(_) | Value::Map(_) => write!(f, "a table"),
            Value::Curve(_) => write!(f, "a curve"),
            Value::Handle(handle) => write!(f, "a {}", handle.kind.name()),
        }
    }
}

macro_rules! value_from {
    ($($type:ty => $variant:ident,)*) => {$(
        impl From<$type> for Value {
            #[inline]
            fn from(value: $type) -> Value {
                Value::$variant(value.into())
            }
        }
    )*};
}

value_from! {
    bool => Bool,
    i32 => Integer,
    i64 => Integer,
    f64 => Number,
    &str => Text,
    String => Text,
    Rc<str> => Text,
    Curve => Curve,
    Handle => Handle,
}

impl From<()> for Value {
    #[inline]
    fn from((): ()) -> Value {
        Value::Nil
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::Nil, Into::into)
    }
}
