//! What a module declares about itself, and how its fields are read and checked.

mod declare;
mod values;

use std::rc::Rc;

use crossfeed_config::Span;
use crossfeed_sdk::{Hook, Value};

pub(crate) use values::{Origin, Reading, curve_from};

#[derive(Debug)]
pub struct Schema {
    pub name: Rc<str>,
    /// The mod that defines it.
    pub owner: Rc<str>,
    pub span: Option<Span>,
    /// The modules that it extends, nearest first.
    pub ancestors: Vec<Rc<str>>,
    /// Sorted by name.
    pub fields: Vec<Field>,
    pub hooks: Vec<Hook>,
    pub events: Vec<Rc<str>>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Rc<str>,
    pub(crate) kind: Kind,
    pub default: Value,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub units: Option<Rc<str>>,
    pub doc: Option<Rc<str>>,
    pub persistent: bool,
    pub tweakable: bool,
    /// Whether a config must give it.
    pub required: bool,
    /// Whether it is worked out when read, and never stored.
    pub computed: bool,
    pub has_change_hook: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Number,
    Integer,
    Boolean,
    Text,
    Choice(Vec<Rc<str>>),
    Resource,
    FlowMode,
    Vector,
    Colour,
    Curve,
    /// A list with one record for each child node of a type.
    Nodes(Rc<str>, Vec<Field>),
}

impl Schema {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| &*field.name == name)
    }

    pub fn has(&self, hook: Hook) -> bool {
        self.hooks.contains(&hook)
    }

    /// Whether it has this name, or extends a module that has.
    pub fn is_a(&self, name: &str) -> bool {
        &*self.name == name || self.ancestors.iter().any(|ancestor| &**ancestor == name)
    }
}

impl Field {
    /// Whether it holds what a person would call a value, and not a curve or a list of nodes.
    pub fn is_plain(&self) -> bool {
        !matches!(self.kind, Kind::Curve | Kind::Nodes(..))
    }
}
