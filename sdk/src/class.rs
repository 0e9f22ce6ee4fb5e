//! What a module declares besides its stored fields.

use crate::fields::{Member, declared};
use crate::{Data, Field, Fields, Part, Result, Value};

/// The attributes of a module, a field, an event or an action, under the names that Lua has.
#[derive(Clone, Debug, Default)]
pub struct Attributes(Vec<(String, Value)>);

impl Attributes {
    /// Sets one, in place of any that it had.
    pub fn with(&mut self, name: &str, value: impl Into<Value>) -> &mut Attributes {
        self.0.retain(|(known, _)| known != name);
        self.0.push((name.into(), value.into()));
        self
    }

    pub(crate) fn and(mut self, name: &str, value: impl Into<Value>) -> Attributes {
        self.with(name, value);
        self
    }

    /// Takes `doc` from a doc comment, unless it is set.
    pub(crate) fn documented(self, comment: &str) -> Attributes {
        let doc = comment.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_set = self.0.iter().any(|(name, _)| name == "doc");
        if doc.is_empty() || is_set { self } else { self.and("doc", doc) }
    }
}

impl From<Attributes> for Value {
    fn from(attributes: Attributes) -> Value {
        Value::Map(attributes.0.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}

/// A function `(&mut T, &mut Part, ...) -> Result<R>`, with up to five more arguments that are
/// [`Data`], as `R` is.
pub trait Method<T, Arguments>: 'static {
    type Output: Data;

    #[doc(hidden)]
    fn invoke(&self, own: &mut T, part: &mut Part, arguments: &[Value]) -> Result<Self::Output>;
}

macro_rules! methods {
    ($(($($argument:ident $place:literal),*))*) => {$(
        impl<T, F, R: Data, $($argument: Data),*> Method<T, ($($argument,)*)> for F
        where
            F: Fn(&mut T, &mut Part, $($argument),*) -> Result<R> + 'static,
        {
            type Output = R;

            fn invoke(&self, own: &mut T, part: &mut Part, _given: &[Value]) -> Result<R> {
                self(own, part, $(argument::<$argument>(_given, $place)?),*)
            }
        }
    )*};
}

methods!(() (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));

pub(crate) fn argument<A: Data>(given: &[Value], place: usize) -> Result<A> {
    let read = A::from_value(given.get(place).unwrap_or(&Value::Nil));
    Ok(read.map_err(|error| format!("argument {}: {error}", place + 1))?)
}

type Body<T> = Box<dyn Fn(&mut T, &mut Part, &[Value]) -> Result<Value>>;
type Named = Vec<(&'static str, Attributes)>;

/// A module's declaration, to which [`PartModule::describe`](crate::PartModule::describe) adds.
pub struct Class<T> {
    pub(crate) name: &'static str,
    pub(crate) members: Vec<Member<T>>,
    pub(crate) methods: Vec<(String, Body<T>)>,
    attributes: Attributes,
    fields: Named,
    events: Named,
    actions: Named,
}

impl<T: Fields> Class<T> {
    pub(crate) fn new() -> Class<T> {
        Class {
            name: T::DECLARATION.name,
            members: T::members(),
            methods: Vec::new(),
            attributes: Attributes::default().documented(T::DECLARATION.doc),
            fields: declared::<T>().collect(),
            events: Vec::new(),
            actions: Vec::new(),
        }
    }

    /// Gives it another name in configs than its struct's.
    pub fn named(&mut self, name: &'static str) -> &mut Self {
        self.name = name;
        self
    }

    /// Sets an attribute of the module, such as `version` or `aliases`.
    pub fn with(&mut self, name: &str, value: impl Into<Value>) -> &mut Self {
        self.attributes.with(name, value);
        self
    }

    /// Adds a method, which siblings and scripts can call, and timers and subscriptions can name.
    #[track_caller]
    pub fn method<A>(&mut self, name: &str, body: impl Method<T, A>) -> &mut Self {
        let body = move |own: &mut T, part: &mut Part, arguments: &[Value]| {
            Ok(body.invoke(own, part, arguments)?.to_value())
        };
        self.add_method(name, Box::new(body));
        self
    }

    #[track_caller]
    pub(crate) fn add_method(&mut self, name: &str, body: Body<T>) {
        assert!(self.methods.iter().all(|(known, _)| known != name), "`{name}` is declared twice");
        self.methods.push((name.into(), body));
    }

    /// Adds a button.
    #[track_caller]
    pub fn event(&mut self, name: &'static str, body: impl Method<T, ()>) -> &mut Attributes {
        add(&mut self.method(name, body).events, name, Attributes::default())
    }

    /// Adds what an action group can trigger. It is told whether the group went on.
    #[track_caller]
    pub fn action(&mut self, name: &'static str, body: impl Method<T, (bool,)>) -> &mut Attributes {
        add(&mut self.method(name, body).actions, name, Attributes::default())
    }

    /// Adds a field that is worked out when it is read.
    #[track_caller]
    pub fn computed<M: Method<T, (), Output: Field>>(
        &mut self,
        name: &'static str,
        body: M,
    ) -> &mut Attributes {
        assert!(self.members.iter().all(|known| known.name != name), "`{name}` is declared twice");
        let getter = format!("get {name}");
        add(
            &mut self.method(&getter, body).fields,
            name,
            M::Output::attributes().and("get", getter),
        )
    }

    /// Has `body` called with a field's old value, whenever something else than the module changes it.
    #[track_caller]
    pub fn on_change<A>(&mut self, field: &str, body: impl Method<T, A>) -> &mut Self {
        let hook = format!("on_change {field}");
        let Some((_, attributes)) = self.fields.iter_mut().find(|(name, _)| *name == field) else {
            panic!("there is no field `{field}`");
        };
        attributes.with("on_change", &*hook);
        self.method(&hook, body)
    }

    pub(crate) fn description(&self) -> Value {
        let groups =
            [("fields", &self.fields), ("events", &self.events), ("actions", &self.actions)];
        let mut all = self.attributes.clone();
        for (key, named) in groups {
            all.with(
                key,
                Value::record(named.iter().map(|(name, own)| (*name, own.clone().into()))),
            );
        }
        all.into()
    }
}

fn add<'a>(named: &'a mut Named, name: &'static str, attributes: Attributes) -> &'a mut Attributes {
    &mut named.push_mut((name, attributes)).1
}
