//! Any plain data as nodes, for a snapshot that must hold more than modules save.

use std::sync::Arc;

use crossfeed_config::{Entry, Node};
use crossfeed_sdk::Value;

use super::module::curve_node;
use crate::format::Edit;
use crate::schema::read_curve;

/// `None` if it holds a handle, which would mean nothing to another process.
pub(crate) fn value_node(value: &Value) -> Option<Arc<Node>> {
    let (kind, text, items): (_, _, Vec<&Value>) = match value {
        Value::Nil => ("NIL", None, vec![]),
        Value::Bool(value) => ("BOOLEAN", Some(value.to_string()), vec![]),
        Value::Integer(value) => ("INTEGER", Some(value.to_string()), vec![]),
        Value::Number(value) => ("NUMBER", Some(format!("{value:?}")), vec![]),
        Value::Text(text) => ("STRING", Some(text.to_string()), vec![]),
        Value::Bytes(bytes) => {
            ("BYTES", Some(bytes.iter().copied().map(char::from).collect()), vec![])
        }
        Value::List(items) => ("LIST", None, items.iter().collect()),
        Value::Map(entries) => {
            ("MAP", None, entries.iter().flat_map(|(key, value)| [key, value]).collect())
        }
        Value::Curve(curve) => return Some(curve_node("CURVE", curve)),
        Value::Handle(_) => return None,
    };
    let mut node = Node::new(kind, None);
    node.set_all("is", text);
    node.children = items.into_iter().map(value_node).collect::<Option<_>>()?;
    Some(Arc::new(node))
}

pub(crate) fn node_value(node: &Node) -> Option<Value> {
    let text = node.entry("is").map(Entry::value);
    let items = || node.children.iter().map(|child| node_value(child)).collect::<Option<Vec<_>>>();
    Some(match node.kind() {
        "BOOLEAN" => Value::Bool(text?.parse().ok()?),
        "INTEGER" => Value::Integer(text?.parse().ok()?),
        "NUMBER" => Value::Number(text?.parse().ok()?),
        "STRING" => text?.into(),
        "BYTES" => Value::Bytes(text?.chars().map(|byte| byte as u8).collect()),
        "LIST" => Value::list(items()?),
        "MAP" => Value::Map(
            items()?
                .as_chunks()
                .0
                .iter()
                .map(|[key, value]| (key.clone(), value.clone()))
                .collect(),
        ),
        "CURVE" => read_curve(node).ok()?,
        _ => Value::Nil,
    })
}
