//! Runs the child nodes of a patch.

use std::sync::Arc;

use super::{Editor, Failure, insert_among};
use crate::patch::Effect;
use crate::patch::limits::{Size, check_depth, entry_bytes};
use crate::patch::syntax::{Body, Child, ChildAction, Selector};
use crate::{Entry, Node};

impl Editor {
    pub(super) fn run_child(&mut self, child: &Child) -> Result<(), Failure> {
        if let Some(size) = child.literal_size.get() {
            check_depth(self.frames.len() + size.depth)?;
            self.budget.grow(size.bytes)?;
            self.add_child(child.node.clone(), None, child);
            return Ok(());
        }
        let matches = match child.action.selector() {
            Some(selector) => self.select(selector)?,
            None => vec![],
        };
        if let Some((misses, parent)) = self.misses.as_mut().zip(self.frames.last()) {
            misses.note_child(child, parent, !matches.is_empty());
        }
        match &child.action {
            ChildAction::Insert { type_length, position } => {
                let mut empty = child.node.emptied();
                empty.set_kind(&child.node.kind()[..*type_length]);
                self.build(empty, child.body(), *position, child)
            }
            ChildAction::EditOrCreate(selector) if selector.takes_all || matches.is_empty() => {
                self.create(selector, child)
            }
            ChildAction::Create(selector) if matches.is_empty() => self.create(selector, child),
            ChildAction::Edit(_) | ChildAction::EditOrCreate(_) => {
                matches.into_iter().try_for_each(|at| {
                    let edited =
                        self.edit(Node::clone(&self.current().children[at]), child.body())?;
                    self.current_mut().children[at] = Arc::new(edited);
                    Ok(())
                })
            }
            ChildAction::Copy(_) => matches.into_iter().try_for_each(|at| {
                let copy = Node::clone(&self.current().children[at]);
                self.budget.grow(Size::of(&copy).bytes)?;
                self.build(copy, child.body(), None, child)
            }),
            ChildAction::Delete(_) => {
                self.delete_children(&matches, child);
                Ok(())
            }
            ChildAction::Paste { path, position } => {
                let source = self.find_source(path)?;
                self.budget.spend(4 * (source.entries.len() + source.children.len()))?;
                self.build(source.emptied(), &Body::parse(&source), *position, child)
            }
            ChildAction::Fail(error) => Err((**error).clone().into()),
            ChildAction::Create(_) | ChildAction::Nothing => Ok(()),
        }
    }

    fn select(&mut self, selector: &Selector) -> Result<Vec<usize>, Failure> {
        self.budget.spend(2 + self.current().children.len() / 2)?;
        Ok(selector.select(self.current()).collect())
    }

    fn create(&mut self, selector: &Selector, child: &Child) -> Result<(), Failure> {
        let mut node = Node::new(selector.kind.text(), child.node.span());
        let name =
            selector.name.as_ref().map(|name| Entry::new("name", name.text(), child.node.span()));
        self.budget.grow(name.as_ref().map_or(0, entry_bytes))?;
        node.entries.extend(name);
        self.build(node, child.body(), None, child)
    }

    /// Edits a new node and adds it. The record shows only the result.
    fn build(
        &mut self,
        node: Node,
        body: &Body,
        position: Option<i32>,
        child: &Child,
    ) -> Result<(), Failure> {
        self.budget.grow(Size::EMPTY_NODE.bytes + node.kind().len())?;
        self.budget.spend(position.map_or(0, |_| self.current().children.len()))?;
        let journal = self.journal.take();
        let built = self.edit(node, body);
        self.journal = journal;
        self.add_child(Arc::new(built?), position, child);
        Ok(())
    }

    fn add_child(&mut self, node: Arc<Node>, position: Option<i32>, child: &Child) {
        self.note(|| (Effect::Added(node.clone()), child.node.span()));
        let is_sibling = |other: &Arc<Node>| other.kind() == node.kind();
        insert_among(
            &mut self.current_mut().children,
            node.clone(),
            position.map(i64::from),
            is_sibling,
        );
    }

    fn delete_children(&mut self, places: &[usize], child: &Child) {
        let mut at = 0..;
        let is_doomed = |_: &mut _| at.next().is_some_and(|at| places.binary_search(&at).is_ok());
        let removed: Vec<_> = self.current_mut().children.extract_if(.., is_doomed).collect();
        for node in removed {
            self.note(|| (Effect::Removed(node), child.node.span()));
        }
    }
}
