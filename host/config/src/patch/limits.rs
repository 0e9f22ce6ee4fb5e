//! What keeps a runaway patch from taking all time or memory.
//!
//! All are counts, so that the outcome does not depend on the machine.

use crate::{Diagnostic, Entry, MAX_DEPTH, Node};

/// Rounds of `MM_PATCH_LOOP` on one target.
pub const MAX_ROUNDS: usize = 100_000;
/// Lines and nodes visited or copied by one patch on one target, loop rounds included.
const MAX_STEPS: usize = 40_000_000;
const MAX_VALUE_BYTES: usize = 1 << 20;
const MAX_NODE_BYTES: usize = 16 << 20;

/// Top-level copies in all, beside so many for each node that the files hold.
const SPARE_COPIES: usize = 50_000;
const COPIES_PER_NODE: usize = 10;
/// Growth of the whole database, beside so many times the size of the files.
const SPARE_BYTES: usize = 128 << 20;
const BYTES_PER_BYTE: usize = 32;
const MAX_GROWTH: usize = 1 << 30;

/// About what a node would take in memory if it shared nothing, and how deep it goes.
#[derive(Clone, Copy)]
pub struct Size {
    pub bytes: usize,
    pub depth: usize,
}

impl Size {
    pub const EMPTY_NODE: Size = Size { bytes: 100, depth: 1 };

    pub fn of(node: &Node) -> Size {
        let own = node.kind().len() + node.entries.iter().map(entry_bytes).sum::<usize>();
        let own = Size { bytes: Size::EMPTY_NODE.bytes + own, depth: 1 };
        node.children.iter().map(|child| Size::of(child)).fold(own, |all, child| Size {
            bytes: all.bytes + child.bytes,
            depth: all.depth.max(child.depth + 1),
        })
    }
}

pub fn entry_bytes(entry: &Entry) -> usize {
    32 + entry.key().len() + entry.value().len()
}

/// A limit that a patch has passed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Excess {
    Rounds,
    Steps,
    Backtracking,
    Depth,
    ValueSize,
    NodeSize,
    Copies(usize),
    DatabaseSize(usize),
}

impl From<Excess> for Diagnostic {
    fn from(excess: Excess) -> Diagnostic {
        let loop_hint =
            "a loop runs while its header matches, so its body must change what `:HAS` tests";
        let (message, hint) = match excess {
            Excess::Rounds => {
                (format!("this patch still loops after {MAX_ROUNDS} rounds"), Some(loop_hint))
            }
            Excess::Steps => (
                format!(
                    "this patch takes over {} million steps on one node",
                    MAX_STEPS / 1_000_000
                ),
                Some(loop_hint),
            ),
            Excess::Backtracking => (
                "this regex backtracks too much".into(),
                Some("avoid a repetition within a repetition, as in `(a+)+`"),
            ),
            Excess::Depth => (format!("this patch nests nodes more than {MAX_DEPTH} deep"), None),
            Excess::ValueSize => {
                (format!("this patch makes a value of over {} MB", MAX_VALUE_BYTES >> 20), None)
            }
            Excess::NodeSize => {
                (format!("this patch makes a node of over {} MB", MAX_NODE_BYTES >> 20), None)
            }
            Excess::Copies(most) => (
                format!("this patch would take the number of copied nodes past {most}"),
                Some("a `+` patch also copies the copies that earlier patches made"),
            ),
            Excess::DatabaseSize(most) => {
                (format!("patches have added over {} MB, so no more are applied", most >> 20), None)
            }
        };
        Diagnostic::error(message).hint(hint.map(String::from))
    }
}

pub fn check_value(length: usize) -> Result<(), Excess> {
    if length > MAX_VALUE_BYTES { Err(Excess::ValueSize) } else { Ok(()) }
}

pub fn check_depth(depth: usize) -> Result<(), Excess> {
    if depth > MAX_DEPTH { Err(Excess::Depth) } else { Ok(()) }
}

/// Adds to what a node is thought to have grown by. Deletions are not counted, so past the
/// limit the node is measured.
pub fn check_node(node: &Node, estimate: usize) -> Result<usize, Excess> {
    let bytes = if estimate > MAX_NODE_BYTES { Size::of(node).bytes } else { estimate };
    if bytes > MAX_NODE_BYTES { Err(Excess::NodeSize) } else { Ok(bytes) }
}

pub struct Budget {
    steps: usize,
    /// By the edit in hand.
    growth: usize,
    total_growth: usize,
    max_growth: usize,
    copies: usize,
    max_copies: usize,
}

impl Budget {
    pub fn new(nodes: usize, bytes: usize) -> Budget {
        Budget {
            steps: 0,
            growth: 0,
            total_growth: 0,
            max_growth: MAX_GROWTH.min(SPARE_BYTES + BYTES_PER_BYTE * bytes),
            copies: 0,
            max_copies: SPARE_COPIES + COPIES_PER_NODE * nodes,
        }
    }

    pub fn start_target(&mut self) {
        self.steps = 0;
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Excess> {
        self.steps += steps;
        if self.steps > MAX_STEPS { Err(Excess::Steps) } else { Ok(()) }
    }

    pub fn grow(&mut self, bytes: usize) -> Result<(), Excess> {
        self.growth += bytes;
        self.spend(bytes / 16)?;
        if self.growth > MAX_NODE_BYTES { Err(Excess::NodeSize) } else { Ok(()) }
    }

    /// Ends an edit, and returns what it added.
    pub fn take_growth(&mut self) -> usize {
        std::mem::take(&mut self.growth)
    }

    /// Counts what has entered the database.
    pub fn keep(&mut self, bytes: usize) -> Result<(), Excess> {
        self.total_growth += bytes;
        if self.is_spent() { Err(Excess::DatabaseSize(self.max_growth)) } else { Ok(()) }
    }

    pub fn is_spent(&self) -> bool {
        self.total_growth > self.max_growth
    }

    pub fn copy(&mut self, copies: usize) -> Result<(), Excess> {
        if self.copies + copies > self.max_copies {
            return Err(Excess::Copies(self.max_copies));
        }
        self.copies += copies;
        Ok(())
    }
}
