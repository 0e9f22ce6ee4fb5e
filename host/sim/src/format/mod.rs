//! What the readers and the writers of saves share: Crossfeed's additions to the game's format, its
//! escapes, and edits to a node.

mod edit;
mod escape;

use std::sync::Arc;

use crossfeed_config::{Diagnostic, Entry, Node};

pub(crate) use edit::{Edit, flag, number, text_of};
pub(crate) use escape::escaped;
pub use escape::unescape;

/// The type of the child in which a saved node holds what the game's format has no key for.
pub(crate) const EXTRAS: &str = "CROSSFEED";

/// The version of what Crossfeed adds to the game's formats, and of saved `.toml` vessels.
pub(crate) const FORMAT: i64 = 1;

/// What a saved node holds that the game's format has no key for.
pub(crate) struct Extras;

impl Extras {
    /// A node's extras, which are empty if it has none.
    pub fn of(node: &Node) -> Arc<Node> {
        node.child(EXTRAS).cloned().unwrap_or_else(|| Arc::new(Extras::none()))
    }

    pub fn none() -> Node {
        Node::new(EXTRAS, None)
    }

    pub fn put(node: &mut Node, extras: Node) {
        let is_empty = extras.entries.is_empty() && extras.children.is_empty();
        node.set_children(EXTRAS, (!is_empty).then(|| Arc::new(extras)));
    }
}

/// Refuses a file whose `format` is newer than this version's.
pub fn check_format(node: &Node) -> Result<(), Diagnostic> {
    let check = |entry: &Entry| match entry.integer()? {
        ..=FORMAT => Ok(()),
        newer => Err(entry
            .error(format!(
                "this file is in format {newer}, and this Crossfeed reads up to format {FORMAT}"
            ))
            .hint("a newer Crossfeed wrote it; upgrade to open it".to_owned())),
    };
    node.read("format", check).map(drop)
}

/// As [`check_format`], for a craft.
pub fn check_craft_format(craft: &Node) -> Result<(), Diagnostic> {
    check_format(&Extras::of(craft))
}
