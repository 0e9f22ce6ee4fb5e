//! Applies the patches of a plan to their targets.

use std::cell::OnceCell;
use std::sync::Arc;

use super::apply::{Editor, Failure, Reach};
use super::index::HasIndex;
use super::limits::{Budget, Excess, MAX_ROUNDS, Size, check_node};
use super::plan::{Patch, Plan};
use super::store::{Id, Store};
use super::syntax::{Action, Body};
use super::{Change, Effect, Event, Outcome};
use crate::{Diagnostic, Node};

const LOOP: &str = "MM_PATCH_LOOP";
/// Each round of a loop appends a marker. Sweeping them now and then keeps long loops linear.
const ROUNDS_PER_SWEEP: usize = 64;

pub struct Run<'a> {
    plan: &'a Plan<'a>,
    pub editor: Editor,
    pub applications: usize,
    /// What befell the nodes that the editor watches.
    pub events: Vec<(Id, Event)>,
}

impl<'a> Run<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Run<'a> {
        let index = HasIndex::new(plan.patches.iter().map(|patch| &patch.header));
        let sources = plan.install.files.iter().filter_map(|file| file.root.span());
        let bytes = sources.map(|span| span.source.text().len()).sum();
        let budget = Budget::new(plan.plain.len() + plan.patches.len(), bytes);
        let editor = Editor::new(Store::new(&plan.plain, index), budget);
        Run { plan, editor, applications: 0, events: vec![] }
    }

    pub fn apply_all(&mut self) {
        self.plan.patches.iter().for_each(|patch| _ = self.apply(patch));
    }

    /// Returns whether the patch matched anything.
    pub fn apply(&mut self, patch: &Patch) -> bool {
        if self.editor.budget.is_spent() {
            return false;
        }
        let mut pending = self.editor.store.candidates(&patch.header);
        pending.reverse();
        let (first_new, body) = (self.editor.store.slots.len(), OnceCell::new());
        let mut has_matched = false;
        while let Some(id) = pending.pop() {
            if !patch.header.matches(self.editor.store.node(id)) {
                continue;
            }
            let is_first = !std::mem::replace(&mut has_matched, true);
            let body = || body.get_or_init(|| Body::parse(&patch.localised(self.plan.install)));
            self.editor.start_target(id);
            let result = match patch.header.action {
                Some(Action::Edit) => self.edit(patch, body(), id),
                Some(Action::Copy) if is_first => {
                    self.reserve_copies(patch, &pending).and_then(|()| self.copy(patch, body(), id))
                }
                Some(Action::Copy) => self.copy(patch, body(), id),
                _ => self.delete(patch, id),
            };
            self.follow_writes(patch, id, first_new, &mut pending);
            if let Err(failure) = result {
                self.record(id, patch, || Outcome::Skipped(failure.error.message.clone()), vec![]);
                self.editor.report(failure.error.at(patch.node.span()));
                if failure.reach == Reach::Patch {
                    break;
                }
            }
        }
        has_matched
    }

    fn edit(&mut self, patch: &Patch, body: &Body, id: Id) -> Result<(), Failure> {
        let watched = self.editor.watched.contains(&id);
        let (before, applications) = (self.editor.store.node(id).clone(), self.applications);
        let (mut growth, mut changes) = (self.editor.store.slots[id].growth, Vec::new());
        let loops = body.node.child(LOOP).is_some();
        let (mut round, mut result) = (0, Ok(()));
        while result.is_ok()
            && (round == 0 || loops && patch.header.matches(self.editor.store.node(id)))
        {
            round += 1;
            self.applications += 1;
            let mut node = Node::clone(self.editor.store.node(id));
            if round % ROUNDS_PER_SWEEP == 0 {
                node.children.retain(|child| child.kind() != LOOP);
            }
            result = self.editor.edit_target(node, body, watched).and_then(|edited| {
                growth = check_node(&edited.node, growth + edited.growth)?;
                changes.extend(edited.changes);
                self.editor.store.replace(id, Arc::new(edited.node));
                if round > MAX_ROUNDS { Err(Excess::Rounds.into()) } else { Ok(()) }
            });
        }
        match &result {
            Err(failure) if failure.reach == Reach::Patch => {
                self.editor.store.replace(id, before);
                self.applications = applications + 1;
                return result;
            }
            Err(_) if round == 1 => return result,
            Ok(()) if loops => {
                let mut node = Node::clone(self.editor.store.node(id));
                node.children.retain(|child| child.kind() != LOOP);
                changes.retain(
                    |change| !matches!(&change.effect, Effect::Added(node) if node.kind() == LOOP),
                );
                self.editor.store.replace(id, Arc::new(node));
            }
            _ => {}
        }
        self.record(id, patch, || Outcome::Edited, changes);
        let earlier = std::mem::replace(&mut self.editor.store.slots[id].growth, growth);
        self.editor.budget.keep(growth.saturating_sub(earlier))?;
        result
    }

    /// Refuses a patch that would make too many copies before it makes any.
    fn reserve_copies(&mut self, patch: &Patch, others: &[Id]) -> Result<(), Failure> {
        let matches = others.iter().filter(|&&id| patch.header.matches(self.editor.store.node(id)));
        Ok(self.editor.budget.copy(1 + matches.count())?)
    }

    fn copy(&mut self, patch: &Patch, body: &Body, id: Id) -> Result<(), Failure> {
        let original = self.editor.store.node(id).clone();
        let watched = self.editor.watched.contains(&self.editor.store.slots.len());
        let edited = self.editor.edit_target(Node::clone(&original), body, watched)?;
        let name = self.editor.store.node(id).value("name");
        if let Some(name) = name.filter(|&name| edited.node.value("name") == Some(name)) {
            let error = Diagnostic::error(format!(
                "a copy needs a name of its own, but this is still `{name}`"
            ));
            return Err(error.hint("set one with `@name = ...`".to_owned()).into());
        }
        let growth = check_node(&edited.node, self.editor.store.slots[id].growth + edited.growth)?;
        self.editor.budget.keep(Size::of(&edited.node).bytes)?;
        let copy = self.editor.store.add_copy(id, Arc::new(edited.node));
        self.editor.store.slots[copy].growth = growth;
        self.applications += 1;
        let name = || original.value("name").unwrap_or(original.kind()).to_owned();
        self.record(copy, patch, || Outcome::Copied(name()), edited.changes);
        Ok(())
    }

    fn delete(&mut self, patch: &Patch, id: Id) -> Result<(), Failure> {
        self.editor.store.slots[id].is_deleted = true;
        self.applications += 1;
        self.record(id, patch, || Outcome::Deleted, vec![]);
        Ok(())
    }

    /// An assignment to a later node of the database can make the patch match that too.
    fn follow_writes(&mut self, patch: &Patch, target: Id, first_new: Id, pending: &mut Vec<Id>) {
        for (id, change) in std::mem::take(&mut self.editor.writes) {
            if id != target || patch.header.action == Some(Action::Copy) {
                self.record(id, patch, || Outcome::Edited, change.into_iter().collect());
            }
            let store = &self.editor.store;
            let is_later = id < first_new && store.rank(id) > store.rank(target);
            if is_later && store.node(id).kind() == patch.header.kind {
                let place =
                    pending.binary_search_by(|&other| store.rank(id).cmp(&store.rank(other)));
                place.err().into_iter().for_each(|at| pending.insert(at, id));
            }
        }
    }

    pub fn record(
        &mut self,
        id: Id,
        patch: &Patch,
        outcome: impl FnOnce() -> Outcome,
        changes: Vec<Change>,
    ) {
        if self.editor.watched.contains(&id) {
            self.events.push((id, patch.event(outcome(), changes)));
        }
    }
}

impl Patch<'_> {
    pub fn event(&self, outcome: Outcome, changes: Vec<Change>) -> Event {
        let pass = self.header.pass.map(|pass| pass.to_string());
        Event { patch: self.node.clone(), pass, outcome, changes }
    }
}
