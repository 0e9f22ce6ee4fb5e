//! A struct's members as a module's fields and custom data.

use crate::{Attributes, Colour, Curve, Data, Result, Value, Vector};

/// A struct whose members the host can read and write. Derive it, along with `Default`.
///
/// | On a member | Meaning |
/// |---|---|
/// | `#[field]`, `#[field(min = 0.0, persistent, ...)]` | A field, with the attributes that it could have in Lua. Its doc comment is its `doc`, and unless it is given, `default` is what `Default` makes. |
/// | nothing | Custom data, which copies and reloads keep. |
/// | `#[field(skip)]` | Unknown to the host: a copy or a reload has what `Default` makes. |
pub trait Fields: Default + 'static {
    #[doc(hidden)]
    const DECLARATION: Declaration;

    #[doc(hidden)]
    fn members() -> Vec<Member<Self>>;
}

pub struct Declaration {
    pub name: &'static str,
    pub doc: &'static str,
    pub file: &'static str,
    pub line: u32,
}

pub struct Member<T> {
    pub name: &'static str,
    pub doc: &'static str,
    /// For a field: its attributes.
    pub declare: Option<fn(&T) -> Attributes>,
    pub get: fn(&T) -> Value,
    pub set: fn(&mut T, &Value) -> Result<()>,
}

/// A type that a config can give a value of.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field",
    note = "a field is a number, `bool`, `String`, `Vector`, `Colour`, `Curve`, an `Option` of one, or a `Vec` of a struct with `Fields`",
    note = "without `#[field]`, the member is custom data"
)]
pub trait Field: Data {
    /// The attributes that the type implies.
    fn attributes() -> Attributes;
}

macro_rules! fields {
    ($($name:literal: $($type:ty),+;)*) => {$($(
        impl Field for $type {
            fn attributes() -> Attributes {
                Attributes::default().and("type", $name)
            }
        }
    )+)*};
}

fields! {
    "number": f64, f32;
    "integer": i64, i32;
    "boolean": bool;
    "string": String;
    "vector": Vector;
    "colour": Colour;
    "curve": Curve;
}

macro_rules! unsigned_fields {
    ($($type:ty),*) => {$(
        impl Field for $type {
            fn attributes() -> Attributes {
                i64::attributes().and("min", 0)
            }
        }
    )*};
}

unsigned_fields!(u32, u64, usize);

impl<T: Field> Field for Option<T> {
    fn attributes() -> Attributes {
        T::attributes()
    }
}

/// A list of sub-nodes. It needs the attribute `nodes`.
impl<T: Fields + Data> Field for Vec<T> {
    fn attributes() -> Attributes {
        Attributes::default().and("fields", declare_all::<T>())
    }
}

/// A field's attributes: those that are written, over those that its type and initial value imply.
pub fn declare<F: Field>(initial: &F, written: &[(&str, Value)]) -> Attributes {
    let is_set = |key| written.iter().any(|(name, value)| *name == key && *value != false.into());
    let choices = written.iter().find(|(name, _)| *name == "choices");
    let default = match (initial.to_value(), choices.and_then(|(_, choices)| choices.as_list())) {
        _ if is_set("required") => Value::Nil,
        (Value::Text(text), Some([first, ..])) if text.is_empty() => first.clone(),
        (initial, _) => initial,
    };
    let implied = F::attributes().and("default", default);
    written.iter().fold(implied, |all, (name, value)| all.and(name, value.clone()))
}

/// The attributes of each field, by name.
pub(crate) fn declared<T: Fields>() -> impl Iterator<Item = (&'static str, Attributes)> {
    let initial = T::default();
    T::members().into_iter().filter_map(move |member| {
        Some((member.name, member.declare?(&initial).documented(member.doc)))
    })
}

fn declare_all<T: Fields>() -> Value {
    Value::record(declared::<T>().map(|(name, attributes)| (name, attributes.into())))
}

pub fn to_record<T: Fields>(own: &T) -> Value {
    Value::record(T::members().iter().map(|member| (member.name, (member.get)(own))))
}

pub fn from_record<T: Fields>(record: &Value) -> Result<T> {
    record.as_map().ok_or_else(|| crate::data::not_a("table", record))?;
    let mut own = T::default();
    for member in T::members() {
        record.get(member.name).map_or(Ok(()), |value| (member.set)(&mut own, value))?;
    }
    Ok(own)
}

/// What `#[derive(Fields)]` expands to.
#[doc(hidden)]
#[macro_export]
macro_rules! __fields {
    (
        $(#[$($outer:tt)*])* $_visible:vis struct $name:ident {
            $($(#[$($inner:tt)*])* $_member_visible:vis $member:ident: $_type:ty),* $(,)?
        }
    ) => {
        impl $crate::Fields for $name {
            const DECLARATION: $crate::fields::Declaration = $crate::fields::Declaration {
                name: stringify!($name),
                doc: concat!($($crate::__fields!(@doc $($outer)*)),*),
                file: file!(),
                line: line!(),
            };

            fn members() -> ::std::vec::Vec<$crate::fields::Member<Self>> {
                let members: [Option<_>; _] = [$($crate::__fields!(
                    @member $member concat!($($crate::__fields!(@doc $($inner)*)),*), $([$($inner)*])*
                )),*];
                members.into_iter().flatten().collect()
            }
        }

        impl $crate::Data for $name {
            fn to_value(&self) -> $crate::Value {
                $crate::fields::to_record(self)
            }

            fn from_value(value: &$crate::Value) -> $crate::Result<Self> {
                $crate::fields::from_record(value)
            }
        }
    };
    ($(#[$($outer:tt)*])* $visible:vis struct $name:ident;) => {
        $crate::__fields! { $(#[$($outer)*])* $visible struct $name {} }
    };

    (@doc doc = $text:expr) => { concat!($text, "\n") };
    (@doc $($other:tt)*) => { "" };

    // Looks through a member's attributes for `field`.
    (@member $member:ident $doc:expr, [field(skip)] $($rest:tt)*) => { None };
    (@member $member:ident $doc:expr, [field $(($($key:ident $(= $value:expr)?),* $(,)?))?] $($rest:tt)*) => {
        $crate::__fields!(@entry $member $doc, Some(|own: &Self| $crate::fields::declare(
            &own.$member,
            &[$($((stringify!($key), $crate::__fields!(@value $($value)?))),*)?],
        )))
    };
    (@member $member:ident $doc:expr, [field $($wrong:tt)*] $($rest:tt)*) => {
        compile_error!("write `#[field]`, `#[field(skip)]` or `#[field(key = value, flag, ...)]`")
    };
    (@member $member:ident $doc:expr, $other:tt $($rest:tt)*) => {
        $crate::__fields!(@member $member $doc, $($rest)*)
    };
    (@member $member:ident $doc:expr,) => { $crate::__fields!(@entry $member $doc, None) };

    (@entry $member:ident $doc:expr, $declare:expr) => {
        Some($crate::fields::Member::<Self> {
            name: stringify!($member).trim_start_matches("r#"),
            doc: $doc,
            declare: $declare,
            get: |own| $crate::Data::to_value(&own.$member),
            set: |own, value| $crate::Data::from_value(value).map(|value| own.$member = value),
        })
    };

    (@value) => { $crate::Value::Bool(true) };
    (@value $value:expr) => { $crate::Value::from($value) };

    ($($other:tt)*) => {
        compile_error!("`Fields` is for a struct with named members and no generics");
    };
}
