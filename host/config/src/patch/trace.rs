//! What patches did to a node, for those who ask.

use std::sync::Arc;

use crate::{Node, Span};

/// One patch's dealings with one node.
#[derive(Clone)]
pub struct Event {
    /// The patch as it is written. Its type is its header.
    pub patch: Arc<Node>,
    /// Such as `:FOR[Cryo]`, unless it has none.
    pub pass: Option<String>,
    pub outcome: Outcome,
    pub changes: Vec<Change>,
}

#[derive(Clone)]
pub enum Outcome {
    Edited,
    /// The node began here, as a copy of the one with this name.
    Copied(String),
    Deleted,
    /// The patch names the node and, for this reason, left it as it was.
    Skipped(String),
}

#[derive(Clone)]
pub struct Change {
    /// The nodes that lead to it from the top-level node, each with a `/` after it.
    pub path: String,
    pub effect: Effect,
    /// The line of the patch.
    pub span: Option<Span>,
}

#[derive(Clone)]
pub enum Effect {
    /// With no old value it is added, and with no new one deleted.
    Value {
        key: String,
        old: Option<String>,
        new: Option<String>,
    },
    Added(Arc<Node>),
    Removed(Arc<Node>),
    Renamed(String),
    /// The line did nothing, for this reason.
    Skipped(String),
}
