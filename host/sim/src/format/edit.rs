//! Changes a node in place, so that its lines keep their order.

use std::fmt::Display;
use std::sync::Arc;

use crossfeed_config::{Entry, Node};
use crossfeed_sdk::Value;

pub(crate) trait Edit {
    /// Makes these the values of a key.
    fn set_all<T: Display>(&mut self, key: &str, values: impl IntoIterator<Item = T>);

    /// Makes these the children of a type.
    fn set_children(&mut self, kind: &str, children: impl IntoIterator<Item = Arc<Node>>);

    /// The first child of a type, which is made if need be.
    fn child_mut(&mut self, kind: &str) -> &mut Node;

    fn set(&mut self, key: &str, value: impl Display) {
        self.set_all(key, [value]);
    }

    fn remove(&mut self, key: &str) {
        self.set_all::<&str>(key, []);
    }

    fn set_flag(&mut self, key: &str, value: bool);

    fn set_number(&mut self, key: &str, value: f64);

    /// As `set_number`, but adds no line for the value that its absence means.
    fn set_unless(&mut self, key: &str, value: f64, usual: f64);
}

impl Edit for Node {
    fn set_all<T: Display>(&mut self, key: &str, values: impl IntoIterator<Item = T>) {
        let values = values.into_iter().map(|value| Entry::new(key, &value.to_string(), None));
        replace(&mut self.entries, |entry| entry.key() == key, values);
    }

    fn set_children(&mut self, kind: &str, children: impl IntoIterator<Item = Arc<Node>>) {
        replace(&mut self.children, |child| child.kind() == kind, children.into_iter());
    }

    fn child_mut(&mut self, kind: &str) -> &mut Node {
        let place =
            self.children.iter().position(|child| child.kind() == kind).unwrap_or_else(|| {
                self.children.push(Arc::new(Node::new(kind, None)));
                self.children.len() - 1
            });
        Arc::make_mut(&mut self.children[place])
    }

    fn set_flag(&mut self, key: &str, value: bool) {
        if self.read(key, Entry::boolean).ok().flatten() != Some(value) {
            self.set(key, flag(value));
        }
    }

    fn set_number(&mut self, key: &str, value: f64) {
        if self.read(key, Entry::number).ok().flatten() != Some(value) {
            self.set(key, number(value));
        }
    }

    fn set_unless(&mut self, key: &str, value: f64, usual: f64) {
        if value != usual || self.entry(key).is_some() {
            self.set_number(key, value);
        }
    }
}

/// Puts the new items in the places of the chosen ones, and any that are left at the end.
fn replace<T>(items: &mut Vec<T>, is_chosen: impl Fn(&T) -> bool, new: impl Iterator<Item = T>) {
    let mut new = new.fuse();
    items.retain_mut(|item| !is_chosen(item) || new.next().map(|next| *item = next).is_some());
    items.extend(new);
}

pub(crate) fn flag(value: bool) -> &'static str {
    if value { "True" } else { "False" }
}

/// The shortest text that reads back as the same number.
pub(crate) fn number(value: f64) -> String {
    let text = format!("{value:?}");
    text.strip_suffix(".0").map(String::from).unwrap_or(text)
}

/// A string, a finite number, a boolean, or a list of numbers, as a config spells it.
pub(crate) fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::Text(text) => Some(text.to_string()),
        Value::Bool(value) => Some(flag(*value).into()),
        Value::Integer(value) => Some(value.to_string()),
        Value::List(items) => {
            let numbers = items.iter().map(|item| item.as_finite().map(number));
            Some(numbers.collect::<Option<Vec<_>>>()?.join(", "))
        }
        other => other.as_finite().map(number),
    }
}
