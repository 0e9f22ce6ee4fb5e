//! Rust's types as plain data, and back.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::hash::{BuildHasher, Hash};

use crate::{Curve, Error, Result, Value};

/// A type that can cross to the host: as a member of a module, an argument or a result.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not plain data, so the host cannot copy it or keep it through a reload",
    note = "derive `Fields` or implement `Data` for it, or mark the member `#[field(skip)]`"
)]
pub trait Data: Sized {
    fn to_value(&self) -> Value;

    #[track_caller]
    fn from_value(value: &Value) -> Result<Self>;
}

#[cold]
#[track_caller]
pub(crate) fn not_a(wanted: &str, value: &Value) -> Error {
    format!("expected a {wanted}, not {value}").into()
}

impl Value {
    /// The entry of a map, as a type. One that is missing is nil, which an `Option` takes.
    #[track_caller]
    pub fn entry<T: Data>(&self, key: &str) -> Result<T> {
        match T::from_value(self.get(key).unwrap_or(&Value::Nil)) {
            Ok(entry) => Ok(entry),
            Err(error) => Err(format!("`{key}`: {error}").into()),
        }
    }
}

/// A map with text keys: `record! { inputs: record! { Ore: 0.5 }, level: 2.0 }`.
#[macro_export]
macro_rules! record {
    ($($key:ident: $value:expr),* $(,)?) => {
        $crate::Value::record([$((stringify!($key), $crate::Value::from($value))),*])
    };
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Value {
        Value::list(items)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Value {
        Value::list(items)
    }
}

macro_rules! single {
    ($($($type:ty),+: $wanted:literal, |$own:ident| $to:expr, |$value:ident| $from:expr;)*) => {$($(
        impl Data for $type {
            fn to_value(&self) -> Value {
                let $own = self;
                $to.into()
            }

            #[inline]
            fn from_value($value: &Value) -> Result<$type> {
                match $from {
                    Some(own) => Ok(own),
                    None => Err(not_a($wanted, $value)),
                }
            }
        }
    )+)*};
}

single! {
    Value: "value", |own| own.clone(), |value| Some(value.clone());
    (): "value", |_own| Value::Nil, |_value| Some(());
    bool: "boolean", |own| *own, |value| value.as_bool();
    f64: "number", |own| *own, |value| number(value);
    f32: "number", |own| f64::from(*own), |value| number(value).map(|number| number as f32);
    i64: "whole number", |own| *own, |value| value.as_integer();
    i8, i16, i32, u8, u16, u32: "whole number in range", |own| i64::from(*own),
        |value| value.as_integer().and_then(|integer| integer.try_into().ok());
    // As in Lua, the upper half wraps round, so that a seed or a hash survives.
    u64, usize: "whole number", |own| *own as i64,
        |value| value.as_integer().map(|integer| integer as _);
    String: "string", |own| own.as_str(), |value| value.as_text().map(String::from);
    Curve: "curve", |own| own.clone(),
        |value| if let Value::Curve(curve) = value { Some(Curve::clone(curve)) } else { None };
}

#[inline]
fn number(value: &Value) -> Option<f64> {
    if let Value::Number(number) = value { Some(*number) } else { value.as_finite() }
}

macro_rules! components {
    ($(#[$doc:meta])* $name:ident: $($component:ident),*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $name {
            $(pub $component: f64,)*
        }

        impl Data for $name {
            fn to_value(&self) -> Value {
                record! { $($component: self.$component),* }
            }

            fn from_value(value: &Value) -> Result<$name> {
                Ok($name { $($component: value.entry(stringify!($component))?),* })
            }
        }
    };
}

components! {
    /// What a config writes as `x, y, z`.
    Vector: x, y, z
}

components! {
    /// What a config writes as `r, g, b` or `r, g, b, a`.
    Colour: r, g, b, a
}

impl<T: Data> Data for Option<T> {
    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Nil, T::to_value)
    }

    #[inline]
    fn from_value(value: &Value) -> Result<Option<T>> {
        if value.is_nil() { Ok(None) } else { T::from_value(value).map(Some) }
    }
}

impl<T: Data> Data for Vec<T> {
    fn to_value(&self) -> Value {
        Value::list(self.iter().map(T::to_value))
    }

    fn from_value(value: &Value) -> Result<Vec<T>> {
        match value {
            Value::List(items) => items.iter().map(T::from_value).collect(),
            Value::Map(entries) if entries.is_empty() => Ok(Vec::new()),
            _ => Err(not_a("list", value)),
        }
    }
}

impl<T: Data> Data for VecDeque<T> {
    fn to_value(&self) -> Value {
        Value::list(self.iter().map(T::to_value))
    }

    fn from_value(value: &Value) -> Result<VecDeque<T>> {
        Vec::from_value(value).map(VecDeque::from)
    }
}

impl<T: Data, const N: usize> Data for [T; N] {
    fn to_value(&self) -> Value {
        Value::list(self.iter().map(T::to_value))
    }

    fn from_value(value: &Value) -> Result<[T; N]> {
        let wrong_length = |items: Vec<T>| format!("expected {N} items, not {}", items.len());
        Ok(Vec::from_value(value)?.try_into().map_err(wrong_length)?)
    }
}

fn map_of<'a, K: Data + 'a, V: Data + 'a>(
    entries: impl IntoIterator<Item = (&'a K, &'a V)>,
) -> Value {
    Value::Map(entries.into_iter().map(|(key, value)| (key.to_value(), value.to_value())).collect())
}

impl<K: Data + Ord, V: Data> Data for BTreeMap<K, V> {
    fn to_value(&self) -> Value {
        map_of(self)
    }

    fn from_value(value: &Value) -> Result<Self> {
        let entry = |key: &Value, value| Ok((K::from_value(key)?, V::from_value(value)?));
        match value {
            Value::Map(entries) => entries.iter().map(|(key, value)| entry(key, value)).collect(),
            // Lua cannot tell a list from a map with the keys 1, 2, 3.
            Value::List(items) => (1..)
                .zip(items.iter())
                .map(|(key, value)| entry(&Value::Integer(key), value))
                .collect(),
            _ => Err(not_a("table", value)),
        }
    }
}

impl<K: Data + Ord + Hash, V: Data, S: BuildHasher + Default> Data for HashMap<K, V, S> {
    /// In the order of its keys, so that equal runs give equal output.
    fn to_value(&self) -> Value {
        map_of(self.iter().collect::<BTreeMap<_, _>>())
    }

    fn from_value(value: &Value) -> Result<Self> {
        Ok(BTreeMap::from_value(value)?.into_iter().collect())
    }
}
