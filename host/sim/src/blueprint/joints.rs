//! The nodes by which parts are joined, and the choice of them where a user names none.

use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Node, unknown};

use crate::catalog::PartDef;

/// The id of a part's own node at a surface joint.
pub(crate) const SURFACE_NODE: &str = "srfAttach";

/// The nodes by which a part is joined to its parent. A part's bare surface is no node.
#[derive(Clone, Default)]
pub(crate) struct Joint {
    pub own_node: Option<Rc<str>>,
    pub parent_node: Option<Rc<str>>,
    /// If docking made it: the vessel that the part was on, and the one that its parent was on.
    pub docking: Option<Rc<[Berth; 2]>>,
}

/// A vessel as it was before it docked.
#[derive(Clone)]
pub(crate) struct Berth {
    pub name: Rc<str>,
    /// The id of its root.
    pub root: Option<Rc<str>>,
}

impl Berth {
    /// The two sides of a docked joint, as a file gives them.
    pub(super) fn pair<'a>(nodes: impl Iterator<Item = &'a Arc<Node>>) -> Option<Rc<[Berth; 2]>> {
        let read = |side: &Arc<Node>| Berth {
            name: side.value("name").unwrap_or_default().into(),
            root: side.value("root").map(Into::into),
        };
        <[Berth; 2]>::try_from(nodes.map(read).collect::<Vec<_>>()).ok().map(Rc::new)
    }
}

/// One side of a joint that is to be made.
pub(crate) struct Mate<'a> {
    pub id: &'a str,
    pub def: &'a PartDef,
    pub is_free: &'a dyn Fn(&str) -> bool,
}

impl Joint {
    /// `attach` is `surface` or a node of the parent. Without it, the parent's free bottom node.
    pub fn choose(part: Mate, parent: Mate, attach: Option<&str>) -> Result<Joint, Diagnostic> {
        let surface_only = part.def.has_surface_node() && part.def.stack_nodes().next().is_none();
        let parent_node = match attach {
            Some(name) if name.eq_ignore_ascii_case("surface") => None,
            None if surface_only => None,
            // Nothing says how such a parent takes children, so it takes any number.
            _ if parent.def.stack_nodes().next().is_none() => Some(attach.unwrap_or("bottom")),
            Some(name) if parent.def.stack_nodes().all(|node| node != name) => {
                return Err(unknown(
                    "attach node",
                    name,
                    parent.def.stack_nodes().chain(["surface"]),
                ));
            }
            Some(name) if (parent.is_free)(name) => Some(name),
            Some(name) => return Err(format!("node `{name}` of `{}` is taken", parent.id).into()),
            None => {
                let bottoms = parent.def.stack_nodes().filter(|node| node.starts_with("bottom"));
                let free = bottoms.filter(|node| (parent.is_free)(node));
                Some(free.min_by_key(|&node| node != "bottom").ok_or_else(|| {
                    Diagnostic::error(format!("part `{}` has no free bottom node", parent.id))
                        .hint("add `attach = \"surface\"`, or `attach` with a node's id".to_owned())
                })?)
            }
        };
        let own_node = parent_node.map_or(Some(SURFACE_NODE), |node| {
            let facing = if node.starts_with("top") { "bottom" } else { "top" };
            let free = part.def.stack_nodes().filter(|node| (part.is_free)(node));
            free.min_by_key(|&node| (node != facing, !node.starts_with(facing)))
        });
        Ok(Joint {
            own_node: own_node.map(Rc::from),
            parent_node: parent_node.map(Rc::from),
            docking: None,
        })
    }

    pub fn is_on_surface(&self) -> bool {
        self.own_node.as_deref() == Some(SURFACE_NODE)
    }

    /// The same joint, with the parent hanging on the part.
    pub fn reversed(self) -> Joint {
        let docking = self.docking.map(|sides| Rc::new([sides[1].clone(), sides[0].clone()]));
        Joint { own_node: self.parent_node, parent_node: self.own_node, docking }
    }
}
