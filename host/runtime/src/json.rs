//! Values as they cross to another process or to a page.

use crossfeed_sdk::{Handle, HandleKind, Value};
use serde_json::{Value as Json, json};

/// What JSON can hold a handle to, as `{"$part": 7}`.
const KINDS: [HandleKind; 5] =
    [HandleKind::World, HandleKind::Vessel, HandleKind::Part, HandleKind::Tank, HandleKind::Module];

pub fn from_json(json: &Json) -> Value {
    match json {
        Json::Null => Value::Nil,
        Json::Bool(value) => (*value).into(),
        Json::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into(), Value::from),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => Value::list(items.iter().map(from_json)),
        Json::Object(entries) => {
            let handle = |kind: HandleKind| {
                let id =
                    u32::try_from(entries.get(&format!("${}", kind.name()))?.as_u64()?).ok()?;
                Some(Handle { kind, id: id.into() }.into())
            };
            let record =
                || Value::record(entries.iter().map(|(key, value)| (&**key, from_json(value))));
            KINDS.into_iter().find_map(handle).unwrap_or_else(record)
        }
    }
}

pub fn to_json(value: &Value) -> Json {
    match value {
        Value::Handle(handle) => json!({ format!("${}", handle.kind.name()): handle.id }),
        Value::List(items) => items.iter().map(to_json).collect(),
        other => json!(crossfeed_sim::Plain(other.clone())),
    }
}
