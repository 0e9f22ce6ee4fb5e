//! What a module declares about itself, and how its fields are read and checked.

mod declare;
mod groups;
mod values;

use std::rc::Rc;

use crossfeed_config::Span;
use crossfeed_sdk::{Hook, Value};

pub(crate) use declare::texts;
pub use groups::Groups;
pub(crate) use values::{Origin, Reading, curve_from, read_curve};

#[derive(Debug)]
pub struct Schema {
    pub name: Rc<str>,
    /// The mod that defines it.
    pub owner: Rc<str>,
    pub span: Option<Span>,
    pub doc: Option<Rc<str>>,
    /// Of what it saves. Older data goes through `on_migrate`.
    pub version: i64,
    /// The names that it had before.
    pub aliases: Vec<Rc<str>>,
    /// The modules that it extends, nearest first.
    pub ancestors: Vec<Rc<str>>,
    /// Sorted by name.
    pub fields: Vec<Field>,
    pub hooks: Vec<Hook>,
    pub events: Vec<Event>,
    pub actions: Vec<Action>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scene {
    Editor,
    Flight,
}

/// How a field or an event is shown to a player, until its module says otherwise.
#[derive(Clone, Debug)]
pub struct Showing {
    pub label: Rc<str>,
    pub visible: bool,
    /// The only scene that shows it.
    pub scene: Option<Scene>,
}

/// A method that a player can call.
#[derive(Debug)]
pub struct Event {
    pub name: Rc<str>,
    pub showing: Showing,
}

/// A method that action groups can call.
#[derive(Debug)]
pub struct Action {
    pub name: Rc<str>,
    pub label: Rc<str>,
    pub groups: Groups,
}

impl Scene {
    pub(crate) const NAMES: [(&str, Scene); 2] =
        [("editor", Scene::Editor), ("flight", Scene::Flight)];

    pub fn name(self) -> &'static str {
        Scene::NAMES[self as usize].0
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Rc<str>,
    /// Sorts the fields as they were declared, which is how a player sees them.
    pub rank: usize,
    pub(crate) kind: Kind,
    pub default: Value,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// A tweak lands on a multiple of this, counted from `min`.
    pub step: Option<f64>,
    pub showing: Showing,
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

    pub fn event(&self, name: &str) -> Option<&Event> {
        self.events.iter().find(|event| &*event.name == name)
    }

    pub fn action(&self, name: &str) -> Option<&Action> {
        self.actions.iter().find(|action| &*action.name == name)
    }

    /// Whether it has this name, had it once, or extends a module that has.
    pub fn is_a(&self, name: &str) -> bool {
        &*self.name == name || self.ancestors.iter().chain(&self.aliases).any(|own| &**own == name)
    }
}

impl Field {
    /// As `type` declares it, or `choice` or `nodes`.
    pub fn type_name(&self) -> &'static str {
        match self.kind {
            Kind::Number => "number",
            Kind::Integer => "integer",
            Kind::Boolean => "boolean",
            Kind::Text => "string",
            Kind::Choice(_) => "choice",
            Kind::Resource => "resource",
            Kind::FlowMode => "flow_mode",
            Kind::Vector => "vector",
            Kind::Colour => "colour",
            Kind::Curve => "curve",
            Kind::Nodes(..) => "nodes",
        }
    }

    pub fn choices(&self) -> Option<&[Rc<str>]> {
        if let Kind::Choice(choices) = &self.kind { Some(choices) } else { None }
    }

    /// For a list of nodes: their type, and the fields of each.
    pub fn sub_nodes(&self) -> Option<(&str, &[Field])> {
        if let Kind::Nodes(kind, fields) = &self.kind { Some((kind, fields)) } else { None }
    }

    /// Whether it holds what a person would call a value, and not a curve or a list of nodes.
    pub fn is_plain(&self) -> bool {
        !matches!(self.kind, Kind::Curve | Kind::Nodes(..))
    }
}
