//! The config nodes that modules hold handles to.

use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Node};
use rustc_hash::{FxHashMap, FxHashSet};
use slotmap::SlotMap;

/// What a module may write into one node, with its children.
const MAX_DEPTH: usize = 100;
const MAX_BYTES: usize = 64 << 20;
/// What a line or a child counts for, beside its text.
const OVERHEAD: usize = 64;

slotmap::new_key_type! { pub(crate) struct NodeId; }

/// Something in a saved node that its module has read or written, and so answers for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Claim {
    Key(Rc<str>),
    EveryKey,
    Kind(Rc<str>),
    EveryKind,
}

pub(crate) type Claims = FxHashSet<Claim>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    /// Reads are noted as claims.
    Load,
    Write,
}

#[derive(Clone)]
struct Open {
    node: Arc<Node>,
    /// Once they have handles, these stand for the node's own children.
    children: Option<Vec<NodeId>>,
    access: Access,
    depth: usize,
    claims: Claims,
}

#[derive(Clone, Default)]
pub(crate) struct Nodes {
    open: SlotMap<NodeId, Open>,
    /// The nodes of configs keep their handles, and are found by address.
    configs: FxHashMap<*const Node, NodeId>,
    written: usize,
}

impl Nodes {
    pub fn holds(&self, id: NodeId) -> bool {
        self.open.contains_key(id)
    }

    pub fn config(&mut self, node: &Arc<Node>) -> NodeId {
        let known = self.configs.get(&Arc::as_ptr(node)).copied();
        let id = known.unwrap_or_else(|| self.open(node.clone(), Access::Read));
        self.configs.insert(Arc::as_ptr(node), id);
        id
    }

    /// Ends the handles of the configs that a reload has left to nobody else.
    pub fn close_unused_configs(&mut self) {
        loop {
            let is_unused = |_: &_, id: &mut NodeId| Arc::strong_count(&self.open[*id].node) == 1;
            let unused: Vec<_> = self.configs.extract_if(is_unused).collect();
            if unused.is_empty() {
                return;
            }
            unused.into_iter().for_each(|(_, id)| self.close(id));
        }
    }

    pub fn open(&mut self, node: Arc<Node>, access: Access) -> NodeId {
        self.written = 0;
        self.insert(node, access, 0)
    }

    fn insert(&mut self, node: Arc<Node>, access: Access, depth: usize) -> NodeId {
        self.open.insert(Open { node, children: None, access, depth, claims: Claims::default() })
    }

    /// Ends the handles of a node and its children.
    pub fn close(&mut self, id: NodeId) {
        let children = self.open.remove(id).and_then(|open| open.children);
        children.into_iter().flatten().for_each(|child| self.close(child));
    }

    /// The node as it is now.
    pub fn whole(&self, id: NodeId) -> Arc<Node> {
        let Open { node, children: Some(children), .. } = &self.open[id] else {
            return self.open[id].node.clone();
        };
        let mut node = Node::clone(node);
        node.children = children.iter().map(|&child| self.whole(child)).collect();
        Arc::new(node)
    }

    pub fn claims(&self, id: NodeId) -> &Claims {
        &self.open[id].claims
    }

    pub fn kind(&self, id: NodeId) -> &str {
        self.open[id].node.kind()
    }

    /// The node, to read one key of it or all.
    pub fn values(&mut self, id: NodeId, key: Option<&str>) -> &Node {
        let open = &mut self.open[id];
        let is_claimed =
            open.access == Access::Load && key.is_none_or(|key| open.node.entry(key).is_some());
        open.claims
            .extend(is_claimed.then(|| key.map_or(Claim::EveryKey, |key| Claim::Key(key.into()))));
        &open.node
    }

    pub fn children(&mut self, id: NodeId, kind: Option<&str>) -> Vec<NodeId> {
        let mut children = self.opened_children(id).clone();
        children.retain(|&child| kind.is_none_or(|kind| self.kind(child) == kind));
        if self.open[id].access == Access::Load && !children.is_empty() {
            self.open[id]
                .claims
                .insert(kind.map_or(Claim::EveryKind, |kind| Claim::Kind(kind.into())));
        }
        children
    }

    fn opened_children(&mut self, id: NodeId) -> &mut Vec<NodeId> {
        let open = &self.open[id];
        if open.children.is_none() {
            let access = if open.access == Access::Write { Access::Write } else { Access::Read };
            let (children, depth) = (open.node.children.clone(), open.depth + 1);
            let opened = children.into_iter().map(|child| self.insert(child, access, depth));
            self.open[id].children = Some(opened.collect());
        }
        self.open[id].children.get_or_insert_default()
    }

    /// The node, to write `bytes` of text among its values.
    pub fn change(&mut self, id: NodeId, bytes: usize) -> Result<&mut Node, Diagnostic> {
        self.allow_writing(id, bytes, 0)?;
        Ok(Arc::make_mut(&mut self.open[id].node))
    }

    pub fn add_child(&mut self, id: NodeId, child: Arc<Node>) -> Result<NodeId, Diagnostic> {
        let (bytes, depth) = measure(&child);
        self.allow_writing(id, bytes, depth)?;
        let child = self.insert(child, Access::Write, self.open[id].depth + 1);
        self.opened_children(id).push(child);
        Ok(child)
    }

    pub fn remove_children(&mut self, id: NodeId, kind: &str) -> Result<(), Diagnostic> {
        self.allow_writing(id, 0, 0)?;
        let children = std::mem::take(self.opened_children(id));
        let (gone, kept): (Vec<_>, _) =
            children.into_iter().partition(|&child| self.kind(child) == kind);
        gone.into_iter().for_each(|child| self.close(child));
        self.open[id].children = Some(kept);
        Ok(())
    }

    fn allow_writing(&mut self, id: NodeId, bytes: usize, depth: usize) -> Result<(), Diagnostic> {
        if self.open[id].access != Access::Write {
            return Err("only the node that on_save or on_migrate is given can be changed".into());
        }
        self.written += bytes + OVERHEAD;
        if self.written > MAX_BYTES || self.open[id].depth + depth > MAX_DEPTH {
            let megabytes = MAX_BYTES >> 20;
            return Err(format!(
                "a module may save {megabytes} MB, in nodes {MAX_DEPTH} deep, and no more"
            )
            .into());
        }
        Ok(())
    }
}

/// A node's bytes and depth.
fn measure(node: &Node) -> (usize, usize) {
    let lines = node.entries.iter().map(|entry| entry.key().len() + entry.value().len() + OVERHEAD);
    let own = (node.kind().len() + OVERHEAD + lines.sum::<usize>(), 1);
    let children = node.children.iter().map(|child| measure(child));
    children.fold(own, |(bytes, depth), child| (bytes + child.0, depth.max(child.1 + 1)))
}
