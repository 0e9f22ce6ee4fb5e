//! Tells how a node came to be as it is, by patching again and watching it.

use std::sync::Arc;

use super::needs::inner_clauses;
use super::plan::{Patch, Plan, Unmet};
use super::run::Run;
use super::store::{Id, Store};
use super::{Change, Effect, Event, Install, Outcome};
use crate::{Diagnostic, Node, unknown};

pub struct History {
    /// The plain node that it began as, or that the node it is a copy of did.
    pub definition: Arc<Node>,
    /// The mod of that definition.
    pub owner: String,
    /// In the order that they ran, and then the patches that never did.
    pub events: Vec<Event>,
    /// `None` if it was dropped or deleted.
    pub result: Option<Arc<Node>>,
}

impl Install {
    /// The history of each node of this type that has, or else once had, a name that is wanted.
    pub fn explain(
        &self,
        kind: &str,
        name: &str,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<History>, Diagnostic> {
        let plan = Plan::new(self);
        let mut first_run = Run::new(&plan);
        first_run.apply_all();
        let store = &first_run.editor.store;
        let subjects = subjects(store, kind, &is_wanted);
        let mut histories =
            if subjects.is_empty() { vec![] } else { watch(&plan, store, &subjects) };
        if histories.iter().all(|history| history.result.is_none()) {
            histories.extend(dropped_definitions(&plan, kind, &is_wanted));
        }
        if histories.is_empty() {
            return Err(unknown(
                &kind.to_lowercase(),
                name,
                store.names(kind).map(|(name, _)| name),
            ));
        }
        Ok(histories)
    }
}

/// The nodes to tell of, each with the name by which it is wanted.
fn subjects<'a>(
    store: &'a Store,
    kind: &str,
    is_wanted: &impl Fn(&str) -> bool,
) -> Vec<(Id, &'a str)> {
    let names = store.names(kind).filter(|(name, _)| is_wanted(name));
    let mut all: Vec<_> =
        names.flat_map(|(name, ids)| ids.iter().map(move |&id| (id, name))).collect();
    all.sort_by_key(|&(id, _)| store.rank(id));
    all.dedup_by_key(|&mut (id, _)| id);
    let is_current = |&(id, name): &(Id, &str)| {
        !store.slots[id].is_deleted && store.node(id).value("name") == Some(name)
    };
    if all.iter().any(is_current) {
        all.retain(is_current);
    }
    all
}

/// `finished` is the store of an earlier run, which numbers its nodes as this one will.
fn watch(plan: &Plan, finished: &Store, subjects: &[(Id, &str)]) -> Vec<History> {
    let lineage = |id| std::iter::successors(Some(id), |&id: &Id| finished.slots[id].original);
    let kind = finished.node(subjects[0].0).kind();
    let mut run = Run::new(plan);
    run.editor.watched = subjects.iter().flat_map(|&(id, _)| lineage(id)).collect();
    for patch in &plan.patches {
        let named = subjects.iter().filter(|(_, name)| names(patch, kind, name));
        let reasons =
            named.filter_map(|&(id, _)| Some((id, obstacle(patch, &run.editor.store, id)?)));
        let reasons: Vec<_> = reasons.collect();
        let known = run.events.len();
        run.apply(patch);
        for (_, event) in run.events[known..]
            .iter_mut()
            .filter(|(_, event)| !matches!(event.outcome, Outcome::Skipped(_) | Outcome::Deleted))
        {
            event.changes.extend(dropped_lines(plan, patch.node));
        }
        for (id, reason) in reasons {
            if run.events[known..].iter().all(|&(other, _)| other != id) {
                run.record(id, patch, || Outcome::Skipped(reason), vec![]);
            }
        }
    }
    let history = |&(id, name): &(Id, &str)| {
        // Going back in time, a copy's past is its original's.
        let (mut events, mut current) = (Vec::new(), id);
        for (owner, event) in run.events.iter().rev() {
            let is_skipped = matches!(event.outcome, Outcome::Skipped(_));
            if *owner == if is_skipped { id } else { current } {
                events.push(event.clone());
                if matches!(event.outcome, Outcome::Copied(_)) {
                    current = finished.slots[current].original.unwrap_or(current);
                }
            }
        }
        events.reverse();
        let dropped = plan.dropped.iter().filter(|(patch, _)| names(patch, kind, name));
        events.extend(
            dropped.map(|(patch, unmet)| patch.event(Outcome::Skipped(unmet.to_string()), vec![])),
        );
        History {
            definition: plan.plain[current].node.clone(),
            owner: plan.plain[current].file.owner.clone(),
            events,
            result: (!finished.slots[id].is_deleted).then(|| finished.node(id).clone()),
        }
    };
    subjects.iter().map(history).collect()
}

/// Whether a patch singles out the name, unlike one for all nodes of the type.
fn names(patch: &Patch, kind: &str, name: &str) -> bool {
    let mut patterns = patch.header.names.iter().filter(|pattern| !pattern.matches_everything());
    patch.header.kind == kind && patterns.any(|pattern| pattern.matches(name))
}

/// Why a patch that is about to run will pass over a node.
fn obstacle(patch: &Patch, store: &Store, id: Id) -> Option<String> {
    let Some(slot) = store.slots.get(id) else {
        return Some("it ran before the copy was made".into());
    };
    if slot.is_deleted {
        return Some("it ran after the deletion".into());
    }
    if !patch.header.matches_name(&slot.config.node) {
        return Some(format!("it ran while this was `{}`", slot.config.node.label()));
    }
    let term = patch.header.has.as_ref()?.first_unmet(&slot.config.node)?;
    Some(format!("`:HAS[{}]` is unmet", term.text))
}

fn dropped_lines<'a>(plan: &'a Plan, node: &'a Node) -> impl Iterator<Item = Change> + 'a {
    inner_clauses(node).into_iter().filter_map(|(expression, span)| {
        let reason = Unmet::Needs(plan.installed.first_unmet(expression)?);
        Some(Change { path: String::new(), effect: Effect::Skipped(reason.to_string()), span })
    })
}

/// The nodes that a dropped definition or copy would have made.
fn dropped_definitions(plan: &Plan, kind: &str, is_wanted: &impl Fn(&str) -> bool) -> Vec<History> {
    let defines = |patch: &Patch| {
        let mut names =
            ["name", "@name", "%name"].into_iter().filter_map(|key| patch.node.value(key));
        patch.header.kind == kind && names.any(is_wanted)
    };
    let dropped = plan.dropped.iter().filter(|(patch, _)| defines(patch));
    let history = |(patch, unmet): &(Patch, Unmet)| History {
        definition: patch.node.clone(),
        owner: patch.file.owner.clone(),
        events: vec![patch.event(Outcome::Skipped(unmet.to_string()), vec![])],
        result: None,
    };
    dropped.map(history).collect()
}
