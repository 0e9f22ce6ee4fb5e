//! Turns a back end's description of fields into a schema's.

use std::rc::Rc;

use crossfeed_config::{Diagnostic, near_miss, unknown};
use crossfeed_sdk::{Curve, Hook, Value};

use super::{Field, Kind, Schema};

const ATTRIBUTES: [&str; 14] = [
    "choices",
    "default",
    "doc",
    "fields",
    "get",
    "max",
    "min",
    "nodes",
    "on_change",
    "persistent",
    "required",
    "tweakable",
    "type",
    "units",
];

/// Keys that the host reads from a MODULE node, or sets on an instance.
const RESERVED: [&str; 5] = ["name", "isEnabled", "stagingEnabled", "part", "vessel"];

impl Schema {
    /// Reads a map from field names to their attributes, or to a default alone.
    ///
    /// An error comes with the name of the field at fault, for the back end to find its line.
    pub fn declare_fields(declared: &Value) -> Result<Vec<Field>, (Rc<str>, Diagnostic)> {
        let fields = declare_all(declared)?;
        match fields.iter().find(|field| RESERVED.contains(&&*field.name)) {
            Some(Field { name, .. }) => Err((
                name.clone(),
                format!("the name `{name}` is the host's, so no field can have it").into(),
            )),
            None => Ok(fields),
        }
    }

    /// The hook that a method's name narrowly misses.
    pub fn misspelt_hook(method: &str) -> Option<&'static str> {
        near_miss(method, Hook::ALL.iter().map(|hook| hook.name())).filter(|&hook| hook != method)
    }
}

fn declare_all(declared: &Value) -> Result<Vec<Field>, (Rc<str>, Diagnostic)> {
    let misshapen = || ("fields".into(), "`fields` must be a table of names".into());
    let mut fields = Vec::new();
    for (name, attributes) in declared.as_map().ok_or_else(misshapen)? {
        let Value::Text(name) = name else { return Err(misshapen()) };
        let field = declare(name, attributes).map_err(|mut error| {
            error.message = format!("field `{name}`: {}", error.message);
            (name.clone(), error)
        });
        fields.push(field?);
    }
    fields.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(fields)
}

fn declare(name: &Rc<str>, declared: &Value) -> Result<Field, Diagnostic> {
    let Some(attributes) = declared.as_map() else {
        return declare(name, &Value::record([("default", declared.clone())]));
    };
    let mut keys = attributes.iter().map(|(key, _)| key.as_text().unwrap_or("a list item"));
    if let Some(stray) = keys.find(|key| !ATTRIBUTES.contains(key)) {
        return Err(unknown("attribute", stray, ATTRIBUTES));
    }
    let flag =
        |key| attribute(declared, key, "true or false", Value::as_bool).map(|on| on == Some(true));
    let number = |key| attribute(declared, key, "a number", Value::as_finite);
    let text = |key| attribute(declared, key, "a string", |value| value.as_text().map(Rc::from));
    let mut field = Field {
        name: name.clone(),
        kind: kind_of(declared)?,
        default: Value::Nil,
        min: number("min")?,
        max: number("max")?,
        units: text("units")?,
        doc: text("doc")?,
        persistent: flag("persistent")?,
        tweakable: flag("tweakable")?,
        required: flag("required")?,
        computed: declared.get("get").is_some(),
        has_change_hook: declared.get("on_change").is_some(),
    };
    if field.min.zip(field.max).is_some_and(|(min, max)| min > max) {
        return Err("`min` is more than `max`".into());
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
    let texts =
        |value: &Value| value.as_list()?.iter().map(|v| v.as_text().map(Rc::from)).collect();
    if let Some(choices) = attribute(declared, "choices", "a list of strings", texts)? {
        return Ok(Kind::Choice(choices));
    }
    if let Some(kind) =
        attribute(declared, "nodes", "a node's type", |v| v.as_text().map(Rc::from))?
    {
        let fields = declared.get("fields").ok_or("a list of nodes needs `fields`")?;
        return Ok(Kind::Nodes(kind, declare_all(fields).map_err(|(_, error)| error)?));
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
