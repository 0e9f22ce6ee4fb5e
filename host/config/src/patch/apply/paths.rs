//! Follows paths: for variables, pastes and assignments.

use std::sync::Arc;

use super::values::value_change;
use super::{Editor, Failure, path_through};
use crate::patch::limits::entry_bytes;
use crate::patch::store::Id;
use crate::patch::syntax::{Assignment, Body, Key, Line, Operator, Path, Pattern, Step};
use crate::patch::{Change, number};
use crate::{Diagnostic, Entry, Node, did_you_mean};

/// A node, by where the way to it starts and the children that it takes from there.
struct Place<'a> {
    root: Root<'a>,
    below: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Root<'a> {
    Frame(usize),
    Stored(Id),
    /// The patch's own body, which counts as a child of the current node.
    Body(&'a Body),
}

impl Editor {
    /// Appends the value at a path.
    pub(super) fn read_variable(
        &mut self,
        path: &Path,
        key: &Key,
        out: &mut String,
    ) -> Result<(), Failure> {
        let place = self.follow(path, Root::Frame(self.frames.len() - 1))?;
        let node = self.node_at(&place);
        let value = node.entries[find_value(node, path, key)?].value();
        out.push_str(match key.element {
            Some((at, separator)) => value.split(separator).nth(at).unwrap_or_default(),
            None => value,
        });
        let steps = node.entries.len() / 4 + value.len() / 16;
        Ok(self.budget.spend(steps)?)
    }

    /// The node that a paste names.
    pub(super) fn find_source(&mut self, path: &Path) -> Result<Arc<Node>, Failure> {
        let mut place = Place { root: Root::Frame(self.frames.len() - 1), below: vec![] };
        for (at, step) in path.steps.iter().enumerate() {
            if self.take_step(&mut place, step, path)? {
                continue;
            }
            let message = self.dead_end(&place, step, path);
            match step {
                Step::Stored { .. } => {}
                Step::Child(selector)
                    if at + 1 < path.steps.len() || !selector.has.terms.is_empty() =>
                {
                    return Err(Failure::abort(message));
                }
                _ => return Err(message.into()),
            }
        }
        Ok(Arc::new(self.node_at(&place).clone()))
    }

    pub(super) fn assign(&mut self, assignment: &Assignment, body: &Body) -> Result<(), Failure> {
        let Assignment { path, key, operator, entry: given } = assignment;
        let place = self.follow(path, Root::Body(body))?;
        let at = find_value(self.node_at(&place), path, key)?;
        let old = match place.root {
            Root::Body(body) => body_at(body, &place.below).lines.borrow()[at].entry.clone(),
            _ => self.node_at(&place).entries[at].clone(),
        };
        let value = match operator {
            _ if assignment.is_inert() => None,
            None => Some(given.value().to_owned()),
            Some(Operator::Arithmetic(operate)) => {
                let operands = number::parse(old.value()).zip(number::parse(given.value()));
                operands.map(|(old, given)| number::print(operate(old, given)))
            }
            _ => None,
        };
        let Some(value) = value else { return Ok(()) };
        let new = Entry::new(&key.name, &value, given.span());
        self.budget.grow(entry_bytes(&new))?;
        self.budget.spend(20 + self.node_at(&place).entries.len())?;
        match place.root {
            Root::Body(body) => {
                body_at(body, &place.below).lines.borrow_mut()[at] = Line::parse(&new)
            }
            Root::Frame(depth) => {
                let change = self.journal.is_some().then(|| self.describe(&place, &old, &new));
                self.journal
                    .iter_mut()
                    .zip(change)
                    .for_each(|(journal, change)| journal.push(change));
                node_below(&mut self.frames[depth], &place.below).entries[at] = new;
            }
            Root::Stored(id) => {
                let change = self.watched.contains(&id).then(|| self.describe(&place, &old, &new));
                let mut node = Node::clone(self.store.node(id));
                node_below(&mut node, &place.below).entries[at] = new;
                self.store.replace(id, Arc::new(node));
                self.writes.push((id, change));
            }
        }
        Ok(())
    }

    fn describe(&self, place: &Place, old: &Entry, new: &Entry) -> Change {
        let above = if let Root::Frame(depth) = place.root { &self.frames[1..=depth] } else { &[] };
        let below = place.below.iter().scan(self.root_node(place.root), |node, &at| {
            *node = &node.children[at];
            Some(*node)
        });
        let (effect, span) = value_change(Some(old), Some(new), new.span());
        Change { path: path_through(above.iter().chain(below)), effect, span }
    }

    fn follow<'a>(&mut self, path: &Path, root: Root<'a>) -> Result<Place<'a>, Failure> {
        let mut place = Place { root, below: vec![] };
        for step in &path.steps {
            if !self.take_step(&mut place, step, path)? {
                return Err(self.dead_end(&place, step, path).into());
            }
        }
        Ok(place)
    }

    /// Returns whether there was anywhere to go.
    fn take_step(&mut self, place: &mut Place, step: &Step, path: &Path) -> Result<bool, Failure> {
        self.budget.spend(2 + self.node_at(place).children.len() / 4)?;
        let root = match (step, place.root) {
            (Step::Empty, _) => {
                return Err(Failure::abort(format!("the path `{}` has an empty end", path.text)));
            }
            (Step::Child(selector), _) => {
                let child = selector.select(self.node_at(place)).next();
                place.below.extend(child);
                return Ok(child.is_some());
            }
            (Step::Parent, _) if place.below.pop().is_some() => return Ok(true),
            (Step::Parent, Root::Frame(depth)) => depth.checked_sub(1).map(Root::Frame),
            (Step::Parent, Root::Body(_)) => Some(Root::Frame(self.frames.len() - 1)),
            (Step::Parent, Root::Stored(_)) => None,
            (Step::Top, Root::Stored(id)) => Some(Root::Stored(id)),
            (Step::Top, _) => Some(Root::Frame(0)),
            (Step::Stored { kind, name }, _) => {
                self.store.first(kind, name.as_ref()).map(Root::Stored)
            }
        };
        if let Some(root) = root {
            *place = Place { root, below: vec![] };
        }
        Ok(root.is_some())
    }

    fn dead_end(&self, place: &Place, step: &Step, path: &Path) -> String {
        let label = |kind: &str, name: Option<&Pattern>| match name {
            Some(name) => format!("{kind}[{}]", name.text()),
            None => kind.to_owned(),
        };
        let reason = match step {
            Step::Stored { kind, name } => {
                format!("the database has no `{}`", label(kind, name.as_ref()))
            }
            Step::Child(selector) => format!(
                "`{}` has no matching `{}`",
                self.node_at(place).label(),
                label(selector.kind.text(), selector.name.as_ref())
            ),
            _ => "a top-level node has no parent".into(),
        };
        format!("cannot find `{}`: {reason}", path.text)
    }

    fn root_node<'a>(&'a self, root: Root<'a>) -> &'a Node {
        match root {
            Root::Frame(depth) => &self.frames[depth],
            Root::Stored(id) => self.store.node(id),
            Root::Body(body) => &body.node,
        }
    }

    fn node_at<'a>(&'a self, place: &Place<'a>) -> &'a Node {
        place.below.iter().fold(self.root_node(place.root), |node, &at| &node.children[at])
    }
}

/// The place of a key's value. Its index clamps.
fn find_value(node: &Node, path: &Path, key: &Key) -> Result<usize, Diagnostic> {
    let places = node.entries.iter().enumerate().filter(|(_, entry)| entry.has_key(&key.name));
    places.take(key.index.saturating_add(1)).last().map(|(at, _)| at).ok_or_else(|| {
        let message =
            format!("cannot find `{}`: `{}` has no `{}`", path.text, node.label(), key.name);
        Diagnostic::error(message)
            .hint(did_you_mean(&key.name, node.entries.iter().map(Entry::key)))
    })
}

fn node_below<'a>(node: &'a mut Node, below: &[usize]) -> &'a mut Node {
    below.iter().fold(node, |node, &at| Arc::make_mut(&mut node.children[at]))
}

/// The part of a patch that is to be written to, and so can no longer be shared as it was read.
fn body_at<'a>(body: &'a Body, below: &[usize]) -> &'a Body {
    below.iter().fold(body, |body, &at| {
        body.children[at].literal_size.set(None);
        body.children[at].body()
    })
}
