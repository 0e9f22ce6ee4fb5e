//! Runs a patch's body against one target.

mod children;
mod errors;
mod paths;
mod values;

use rustc_hash::FxHashSet;

pub use errors::{Errors, Failure, Reach};

use super::limits::{Budget, check_depth};
use super::lint::Misses;
use super::regex::Regexes;
use super::store::{Id, Store};
use super::syntax::{Body, LineAction};
use super::{Change, Effect};
use crate::{Diagnostic, Node, Span};

pub struct Editor {
    pub store: Store,
    pub budget: Budget,
    pub errors: Errors,
    /// The nodes whose changes are wanted.
    pub watched: FxHashSet<Id>,
    /// The database nodes that assignments have written to, with the change if they are watched.
    pub writes: Vec<(Id, Option<Change>)>,
    /// Kept only for the lints.
    pub misses: Option<Misses>,
    regexes: Regexes,
    target: Id,
    /// Working copies of the node being edited and its ancestors, the top-level node first.
    /// Each one's parent still holds it as it was.
    frames: Vec<Node>,
    /// The changes so far, while they are wanted.
    journal: Option<Vec<Change>>,
}

pub struct Edited {
    pub node: Node,
    /// In bytes, at most.
    pub growth: usize,
    pub changes: Vec<Change>,
}

impl Editor {
    pub fn new(store: Store, budget: Budget) -> Editor {
        Editor {
            store,
            budget,
            errors: Errors::default(),
            watched: FxHashSet::default(),
            writes: vec![],
            misses: None,
            regexes: Regexes::default(),
            target: 0,
            frames: vec![],
            journal: None,
        }
    }

    pub fn start_target(&mut self, id: Id) {
        self.target = id;
        self.budget.start_target();
    }

    pub fn edit_target(
        &mut self,
        node: Node,
        body: &Body,
        watched: bool,
    ) -> Result<Edited, Failure> {
        self.journal = watched.then(Vec::new);
        let node = self.edit(node, body);
        let (growth, changes) =
            (self.budget.take_growth(), self.journal.take().unwrap_or_default());
        Ok(Edited { node: node?, growth, changes })
    }

    pub fn report(&mut self, error: Diagnostic) {
        self.errors.add(error, self.store.node(self.target));
    }

    fn edit(&mut self, node: Node, body: &Body) -> Result<Node, Failure> {
        check_depth(self.frames.len() + 1)?;
        self.budget.spend(8 + node.entries.len() + node.children.len())?;
        let depth = self.frames.len();
        self.frames.push(node);
        let result = self.run_body(body);
        let node = self.frames.swap_remove(depth);
        result.map(|()| node)
    }

    fn run_body(&mut self, body: &Body) -> Result<(), Failure> {
        for (at, written) in body.node.entries.iter().enumerate() {
            let lines = body.lines.borrow();
            let result = match &lines[at].action {
                LineAction::Assign(assignment) => {
                    let assignment = assignment.clone();
                    drop(lines);
                    self.assign(&assignment, body)
                }
                _ => self.run_line(&lines[at]),
            };
            result.or_else(|failure| self.recover(failure, written.span()))?;
        }
        for child in &body.children {
            self.run_child(child).or_else(|failure| self.recover(failure, child.node.span()))?;
        }
        Ok(())
    }

    /// Reports a failure that costs only its line, and passes on any other.
    fn recover(&mut self, failure: Failure, span: Option<Span>) -> Result<(), Failure> {
        let error = failure.error.at(span.clone());
        if failure.reach != Reach::Line {
            return Err(Failure { reach: failure.reach, error: Box::new(error) });
        }
        self.note(|| (Effect::Skipped(error.message.clone()), span));
        self.report(error);
        Ok(self.budget.spend(50)?)
    }

    fn current(&self) -> &Node {
        &self.frames[self.frames.len() - 1]
    }

    fn current_mut(&mut self) -> &mut Node {
        let last = self.frames.len() - 1;
        &mut self.frames[last]
    }

    /// Records a change to the current node, if anyone is asking.
    #[inline]
    fn note(&mut self, change: impl FnOnce() -> (Effect, Option<Span>)) {
        if let Some(journal) = &mut self.journal {
            let (effect, span) = change();
            journal.push(Change { path: path_through(&self.frames[1..]), effect, span });
        }
    }
}

fn path_through<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> String {
    nodes.into_iter().map(|node| node.label() + "/").collect()
}

/// Moves the members of a group to the end, with the new one among them. Past their count, only appends.
fn insert_among<T>(
    items: &mut Vec<T>,
    new: T,
    position: Option<i64>,
    is_member: impl Fn(&T) -> bool,
) {
    match position {
        Some(position) if position < items.iter().filter(|item| is_member(item)).count() as i64 => {
            let mut group: Vec<T> = items.extract_if(.., |item| is_member(item)).collect();
            group.insert(position.max(0) as usize, new);
            items.extend(group);
        }
        _ => items.push(new),
    }
}
