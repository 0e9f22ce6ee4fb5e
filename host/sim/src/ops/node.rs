//! Operations that read and write config nodes.

use std::sync::Arc;

use crossfeed_config::{Diagnostic, Entry, Node};
use crossfeed_sdk::Value;

use super::operations;
use crate::format::{Edit, text_of};
use crate::schema::read_curve;
use crate::world::NodeId;

operations! {
    /// Its type, such as `MODULE`.
    Always Get kind(world: World, node: NodeId) -> &str { world.nodes.kind(node) }

    /// The keys of its values, in order, with repeats.
    Always Get keys(world: World, node: NodeId) -> Vec<&str> {
        world.nodes.values(node, None).entries.iter().map(Entry::key).collect()
    }

    /// The first value of a key, or nil.
    Always Method value(world: World, node: NodeId, key: &str) -> Option<&str> {
        world.nodes.values(node, Some(key)).value(key)
    }

    /// The first value of a key as a number, or nil. Any other text is an error.
    Always Method number(world: World, node: NodeId, key: &str) -> Option<f64> {
        world.nodes.values(node, Some(key)).read(key, Entry::number)?
    }

    /// The first value of a key as numbers divided by commas or spaces, or nil.
    Always Method numbers(world: World, node: NodeId, key: &str) -> Option<Vec<f64>> {
        world.nodes.values(node, Some(key)).read(key, Entry::numbers)?
    }

    /// The first value of a key as a boolean, or nil. Any other text is an error.
    Always Method boolean(world: World, node: NodeId, key: &str) -> Option<bool> {
        world.nodes.values(node, Some(key)).read(key, Entry::boolean)?
    }

    /// Every value of a key, or with no key all its values, in order.
    Always Method values(world: World, node: NodeId, key: Option<&str>) -> Vec<&str> {
        let entries = world.nodes.values(node, key).entries.iter();
        entries.filter(|entry| key.is_none_or(|key| entry.key() == key)).map(Entry::value).collect()
    }

    /// The curve that its `key` lines make.
    Always Method curve(world: World, node: NodeId) -> Value { read_curve(world.nodes.values(node, Some("key")))? }

    /// The first child of a type, or nil.
    Always Method node(world: World, node: NodeId, kind: &str) -> Option<NodeId> {
        world.nodes.children(node, Some(kind)).first().copied()
    }

    /// Every child of a type, or with no type all children, in order.
    Always Method nodes(world: World, node: NodeId, kind: Option<&str>) -> Vec<NodeId> {
        world.nodes.children(node, kind)
    }

    /// Makes this the only value of a key: a string, a number, a boolean or a list of numbers.
    /// Nil removes the key. This and what follows are for `on_save` and `on_migrate`.
    Always Method set(world: World, node: NodeId, key: &str, value: Value) -> () {
        let text = (!value.is_nil()).then(|| spelt(&value)).transpose()?;
        world.nodes.change(node, key.len() + text.as_ref().map_or(0, String::len))?.set_all(key, text)
    }

    /// Adds a value after any that the key has.
    Always Method add(world: World, node: NodeId, key: &str, value: Value) -> () {
        let text = spelt(&value)?;
        world.nodes.change(node, key.len() + text.len())?.entries.push(Entry::new(key, &text, None))
    }

    /// Adds a child of a type, and returns it. It begins as a copy of `original`, if that is given.
    Always Method add_node(world: World, node: NodeId, kind: &str, original: Option<NodeId>) -> NodeId {
        let mut child = Node::new(Some(kind).filter(|kind| !kind.is_empty()).ok_or(Diagnostic::from("a node needs a type"))?, None);
        if let Some(original) = original.map(|original| world.nodes.whole(original)) {
            (child.entries, child.children) = (original.entries.clone(), original.children.clone());
        }
        world.nodes.add_child(node, Arc::new(child))?
    }

    /// Removes every child of a type.
    Always Method remove_nodes(world: World, node: NodeId, kind: &str) -> () { world.nodes.remove_children(node, kind)? }
}

fn spelt(value: &Value) -> Result<String, Diagnostic> {
    let wanted = "a string, a finite number, a boolean or a list of numbers";
    text_of(value).ok_or_else(|| format!("a value must be {wanted}, not {value}").into())
}
