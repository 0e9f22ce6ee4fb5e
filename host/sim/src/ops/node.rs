use std::sync::Arc;

use crossfeed_config::{Entry, Node};

use super::operations;
use super::types::{Handled, NodeId};
use crate::World;

operations! {
    /// Its type, such as `MODULE`.
    Always Get kind(world: World, node: NodeId) -> &str { world.nodes[node.0].kind() }

    /// The keys of its values, in order, with repeats.
    Always Get keys(world: World, node: NodeId) -> Vec<&str> {
        world.nodes[node.0].entries.iter().map(Entry::key).collect()
    }

    /// The first value of a key, or nil.
    Always Method value(world: World, node: NodeId, key: &str) -> Option<&str> { world.nodes[node.0].value(key) }

    /// The first value of a key as a number, or nil. Any other text is an error.
    Always Method number(world: World, node: NodeId, key: &str) -> Option<f64> {
        world.nodes[node.0].read(key, Entry::number)?
    }

    /// The first value of a key as a boolean, or nil. Any other text is an error.
    Always Method boolean(world: World, node: NodeId, key: &str) -> Option<bool> {
        world.nodes[node.0].read(key, Entry::boolean)?
    }

    /// Every value of a key, in order.
    Always Method values(world: World, node: NodeId, key: &str) -> Vec<&str> {
        world.nodes[node.0].entries_of(key).map(Entry::value).collect()
    }

    /// The first child of a type, or nil.
    Always Method node(world: World, node: NodeId, kind: &str) -> Option<NodeId> {
        world.nodes[node.0].child(kind).cloned().map(|child| hand_out(world, &child))
    }

    /// Every child of a type, or with no type all children, in order.
    Always Method nodes(world: World, node: NodeId, kind: Option<&str>) -> Vec<NodeId> {
        let node = world.nodes[node.0].clone();
        let chosen = node.children.iter().filter(|child| kind.is_none_or(|kind| child.kind() == kind));
        chosen.map(|child| hand_out(world, child)).collect()
    }
}

fn hand_out(world: &mut World, node: &Arc<Node>) -> NodeId {
    NodeId::from_id(world.node_handle(node).id)
}
