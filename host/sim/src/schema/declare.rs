//! Turns a back end's description of a module into its schema.

use std::rc::Rc;

use crossfeed_config::{Diagnostic, Span, near_miss, unknown};
use crossfeed_sdk::{Curve, Hook, Value};

use super::{Action, Event, Field, Groups, Kind, Scene, Schema, Showing};
use crate::names;

const KEYS: [&str; 8] =
    ["actions", "aliases", "ancestors", "doc", "events", "fields", "hooks", "version"];

const ATTRIBUTES: [&str; 18] = [
    "choices",
    "default",
    "doc",
    "fields",
    "get",
    "label",
    "max",
    "min",
    "nodes",
    "on_change",
    "persistent",
    "required",
    "scene",
    "step",
    "tweakable",
    "type",
    "units",
    "visible",
];

/// An error, with the name of what is at fault, for the back end to find its line.
type Named<T> = Result<T, (Rc<str>, Diagnostic)>;

impl Schema {
    /// Reads a module's description: a map with any of these keys.
    ///
    /// - `doc`, `version`, and the lists of names `aliases`, `ancestors` and `hooks`
    /// - `fields`: by name, attributes or a default alone. `get` and `on_change` are `true` if there.
    /// - `events` and `actions`: by name, attributes
    ///
    /// No field may have a name that `is_hosts`.
    pub fn declare(
        name: &str,
        owner: Rc<str>,
        span: Option<Span>,
        described: &Value,
        is_hosts: fn(&str) -> bool,
    ) -> Named<Schema> {
        let blame = |key: &'static str| move |error| (Rc::from(key), error);
        allow_only(described, &KEYS).map_err(blame("part_module"))?;
        let names = |key| {
            let names = attribute(described, key, "a list of strings", texts);
            names.map(Option::unwrap_or_default).map_err(blame(key))
        };
        let hook = |name: &Rc<str>| {
            let found = Hook::ALL.iter().copied().find(|hook| hook.name() == &**name);
            found.ok_or_else(|| {
                (name.clone(), unknown("hook", name, Hook::ALL.iter().map(|h| h.name())))
            })
        };
        let counting = |value: &Value| value.as_integer().filter(|&version| version >= 1);
        let version = attribute(described, "version", "a whole number, 1 or more", counting);
        let listed = described.get("fields").and_then(Value::as_map).unwrap_or_default();
        let rank = |name: &str| listed.iter().take_while(|it| it.0.as_text() != Some(name)).count();
        Ok(Schema {
            name: name.into(),
            owner,
            span,
            doc: text(described, "doc").map_err(blame("doc"))?,
            version: version.map_err(blame("version"))?.unwrap_or(1),
            aliases: names("aliases")?,
            ancestors: names("ancestors")?,
            hooks: names("hooks")?.iter().map(hook).collect::<Named<_>>()?,
            fields: declare_all(described, "field", |name, declared| match is_hosts(name) {
                true => Err("this name is the host's, so no field can have it".into()),
                false => Ok(Field { rank: rank(name), ..declare(name, declared)? }),
            })?,
            events: declare_all(described, "event", |name, declared| {
                allow_only(declared, &["label", "scene", "visible"])?;
                Ok(Event { name: name.clone(), showing: showing(name, declared, true)? })
            })?,
            actions: declare_all(described, "action", |name, declared| {
                allow_only(declared, &["label", "group"])?;
                let groups = declared.get("group").map(Groups::from_value).transpose()?;
                let label = text(declared, "label")?.unwrap_or(name.clone());
                Ok(Action { name: name.clone(), label, groups: groups.unwrap_or_default() })
            })?,
        })
    }

    /// The warning for a method whose name narrowly misses a hook's, unless a player calls it.
    pub fn misspelt_hook(&self, method: &str) -> Option<Diagnostic> {
        let is_button = self.event(method).is_some() || self.action(method).is_some();
        let hook = near_miss(method, Hook::ALL.iter().map(|hook| hook.name()))?;
        let warning =
            Diagnostic::warning(format!("`{method}` is no hook, so the host never calls it"));
        (hook != method && !is_button).then(|| warning.hint(format!("did you mean `{hook}`?")))
    }
}

/// Of each kind. They are found by searching a list.
const MAX_MEMBERS: usize = 1000;

/// Reads each of a description's fields, events or actions, in the order of their names.
fn declare_all<T>(
    described: &Value,
    what: &str,
    declare: impl Fn(&Rc<str>, &Value) -> Result<T, Diagnostic>,
) -> Named<Vec<T>> {
    let key = format!("{what}s");
    let misshapen = || (Rc::from(&*key), format!("`{key}` must be a table of names").into());
    let entries = described.get(&key).map_or(Some(&[][..]), Value::as_map).ok_or_else(misshapen)?;
    if entries.len() > MAX_MEMBERS {
        return Err((
            Rc::from(&*key),
            format!("a module may have at most {MAX_MEMBERS} {key}").into(),
        ));
    }
    let mut entries: Vec<_> = entries.iter().collect();
    entries.sort_by_key(|entry| entry.0.as_text());
    let read = |(name, attributes): &(Value, Value)| {
        let Value::Text(name) = name else { return Err(misshapen()) };
        declare(name, attributes).map_err(|mut error| {
            error.message = format!("{what} `{name}`: {}", error.message);
            (name.clone(), error)
        })
    };
    entries.into_iter().map(read).collect()
}

fn allow_only(declared: &Value, known: &[&str]) -> Result<(), Diagnostic> {
    let entries = declared.as_map().ok_or("its attributes must be a table of names")?;
    let mut keys = entries.iter().map(|(key, _)| key.as_text().unwrap_or("a list item"));
    let stray = keys.find(|key| !known.contains(key));
    stray.map_or(Ok(()), |stray| Err(unknown("attribute", stray, known.iter().copied())))
}

fn showing(name: &Rc<str>, declared: &Value, visible: bool) -> Result<Showing, Diagnostic> {
    let scene = text(declared, "scene")?.map(|name| names::find("scene", &name, &Scene::NAMES));
    Ok(Showing {
        label: text(declared, "label")?.unwrap_or(name.clone()),
        visible: attribute(declared, "visible", "true or false", Value::as_bool)?
            .unwrap_or(visible),
        scene: scene.transpose()?,
    })
}

fn text(declared: &Value, key: &str) -> Result<Option<Rc<str>>, Diagnostic> {
    attribute(declared, key, "a string", |value| value.as_text().map(Rc::from))
}

pub(crate) fn texts(value: &Value) -> Option<Vec<Rc<str>>> {
    value.as_list()?.iter().map(|item| item.as_text().map(Rc::from)).collect()
}

fn declare(name: &Rc<str>, declared: &Value) -> Result<Field, Diagnostic> {
    if declared.as_map().is_none() {
        return declare(name, &Value::record([("default", declared.clone())]));
    }
    allow_only(declared, &ATTRIBUTES)?;
    let flag =
        |key| attribute(declared, key, "true or false", Value::as_bool).map(|on| on == Some(true));
    let number = |key| attribute(declared, key, "a number", Value::as_finite);
    let positive = |value: &Value| value.as_finite().filter(|&step| step > 0.0);
    let is_for_players =
        flag("tweakable")? || ["get", "label"].iter().any(|key| declared.get(key).is_some());
    let mut field = Field {
        name: name.clone(),
        rank: 0,
        kind: kind_of(declared)?,
        default: Value::Nil,
        min: number("min")?,
        max: number("max")?,
        step: attribute(declared, "step", "more than 0", positive)?,
        showing: showing(name, declared, is_for_players)?,
        units: text(declared, "units")?,
        doc: text(declared, "doc")?,
        persistent: flag("persistent")?,
        tweakable: flag("tweakable")?,
        required: flag("required")?,
        computed: declared.get("get").is_some(),
        has_change_hook: declared.get("on_change").is_some(),
    };
    if field.min.zip(field.max).is_some_and(|(min, max)| min > max) {
        return Err("`min` is more than `max`".into());
    }
    if field.computed && (field.persistent || field.tweakable) {
        return Err(
            "a field with `get` is never stored, so it cannot be persistent or tweakable".into()
        );
    }
    field.default = match (declared.get("default"), &field.kind) {
        (Some(default), _) => field.accept(default, None)?,
        (None, Kind::Nodes(..)) => Value::List([].into()),
        (None, Kind::Curve) => Curve::default().into(),
        (None, _) => Value::Nil,
    };
    Ok(field)
}

fn attribute<T>(
    declared: &Value,
    key: &str,
    wanted: &str,
    read: impl Fn(&Value) -> Option<T>,
) -> Result<Option<T>, Diagnostic> {
    let read =
        |value| read(value).ok_or_else(|| format!("`{key}` must be {wanted}, not {value}").into());
    declared.get(key).map(read).transpose()
}

fn kind_of(declared: &Value) -> Result<Kind, Diagnostic> {
    if let Some(choices) = attribute(declared, "choices", "a list of strings", texts)? {
        return Ok(Kind::Choice(choices));
    }
    if let Some(kind) =
        attribute(declared, "nodes", "a node's type", |v| v.as_text().map(Rc::from))?
    {
        declared.get("fields").ok_or("a list of nodes needs `fields`")?;
        let fields = declare_all(declared, "field", declare).map_err(|(_, error)| error)?;
        return Ok(Kind::Nodes(kind, fields));
    }
    let types = [
        ("number", Kind::Number),
        ("integer", Kind::Integer),
        ("boolean", Kind::Boolean),
        ("string", Kind::Text),
        ("resource", Kind::Resource),
        ("flow_mode", Kind::FlowMode),
        ("vector", Kind::Vector),
        ("colour", Kind::Colour),
        ("color", Kind::Colour),
        ("curve", Kind::Curve),
    ];
    if let Some(name) = attribute(declared, "type", "a string", |v| v.as_text().map(String::from))?
    {
        let found = types.iter().find(|row| row.0 == name).map(|row| row.1.clone());
        return found.ok_or_else(|| unknown("type", &name, types.iter().map(|row| row.0)));
    }
    match declared.get("default") {
        Some(Value::Number(_) | Value::Integer(_)) => Ok(Kind::Number),
        Some(Value::Bool(_)) => Ok(Kind::Boolean),
        Some(Value::Text(_)) => Ok(Kind::Text),
        None if declared.get("get").is_some() => Ok(Kind::Number),
        _ => Err("give it a `type`, or a `default` that is a number, a boolean or a string".into()),
    }
}
