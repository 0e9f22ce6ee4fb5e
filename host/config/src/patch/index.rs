//! Finds the nodes that may satisfy a header's `:HAS`, without testing all of its type.
//!
//! A feature is something that a node must have, such as a `MODULE` child named `Boiloff`, and is
//! known by a hash. Only those that some header asks for are listed. A list may hold nodes that
//! have lost the feature, or have another of equal hash: every candidate is tested anyway.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::store::Id;
use super::syntax::{Has, Header, Subject};
use crate::{Entry, Node};

type Feature = u64;

/// After more deletions in a row than this, the rest of a node is listed again.
const LOOK_AHEAD: usize = 16;

#[derive(Default)]
pub struct HasIndex {
    holders: FxHashMap<Feature, FxHashSet<Id>>,
    /// The nodes that have changed since the lists were last brought up to date.
    changed: Vec<Id>,
    /// Each node as it was then. What it still holds of that need not be listed again.
    listed: FxHashMap<Id, Arc<Node>>,
}

#[derive(Clone, Copy, Hash)]
enum Link {
    Type,
    Key,
    Child,
    /// The value of a key, or the name of a child.
    Argument,
}

fn extend(feature: Feature, link: Link, text: &str) -> Feature {
    FxBuildHasher.hash_one((feature, link, text))
}

impl HasIndex {
    pub fn new<'a>(headers: impl Iterator<Item = &'a Header<'a>>) -> HasIndex {
        let features = headers.flat_map(required_features);
        HasIndex {
            holders: features.map(|each| (each, FxHashSet::default())).collect(),
            ..HasIndex::default()
        }
    }

    pub fn mark_changed(&mut self, id: Id) {
        self.changed.push(id);
    }

    /// The holders of the header's rarest feature, if it has any.
    pub fn candidates<'a>(
        &mut self,
        header: &Header,
        node_of: impl Fn(Id) -> &'a Arc<Node>,
    ) -> Option<&FxHashSet<Id>> {
        let features = Some(required_features(header)).filter(|features| !features.is_empty())?;
        let mut changed = std::mem::take(&mut self.changed);
        changed.sort_unstable();
        changed.dedup();
        for id in changed {
            let root = extend(0, Link::Type, node_of(id).kind());
            if self.holders.contains_key(&root) {
                let earlier = self.listed.insert(id, node_of(id).clone());
                self.list(id, node_of(id), earlier.as_deref(), root);
            }
        }
        // The first feature is the type, which marks the types to list and has no holders.
        let lists = features[1..].iter().filter_map(|feature| self.holders.get(feature));
        lists.min_by_key(|holders| holders.len())
    }

    fn list(&mut self, id: Id, node: &Node, earlier: Option<&Node>, within: Feature) {
        let (entries, children) =
            earlier.map(|it| (&it.entries[..], &it.children[..])).unwrap_or_default();
        for entry in newcomers(&node.entries, entries, Entry::is_identical) {
            let key = extend(within, Link::Key, entry.key());
            if self.hold(key, id) {
                self.hold(extend(key, Link::Argument, entry.value()), id);
            }
        }
        for child in newcomers(&node.children, children, Arc::ptr_eq) {
            let kind = extend(within, Link::Child, child.kind());
            if !self.hold(kind, id) {
                continue;
            }
            if let Some(name) = child.value("name") {
                self.hold(extend(kind, Link::Argument, name), id);
            }
            if self.holders.contains_key(&contents(kind)) {
                self.list(id, child, None, contents(kind));
                self.hold(contents(kind), id);
            }
        }
    }

    /// Lists a node under a feature, if any header asks for that.
    fn hold(&mut self, feature: Feature, id: Id) -> bool {
        self.holders.get_mut(&feature).map(|holders| holders.insert(id)).is_some()
    }
}

/// Some items, among which are all that `earlier` lacks. Patches keep the order of what they leave.
fn newcomers<'a, T>(
    items: &'a [T],
    mut earlier: &'a [T],
    same: impl Fn(&T, &T) -> bool,
) -> impl Iterator<Item = &'a T> {
    items.iter().filter(move |item| {
        let found = earlier.iter().take(LOOK_AHEAD).position(|other| same(item, other));
        found.inspect(|at| earlier = &earlier[at + 1..]).is_none()
    })
}

/// The feature that those inside a child extend.
fn contents(child: Feature) -> Feature {
    extend(child, Link::Type, "")
}

/// With each feature, those that it extends.
fn required_features(header: &Header) -> Vec<Feature> {
    let mut features = Vec::new();
    if let Some(has) = header.has.as_ref().filter(|_| !header.has_literal_names()) {
        let root = extend(0, Link::Type, header.kind);
        features.push(root);
        gather(has, root, &mut features);
    }
    if features.len() > 1 { features } else { vec![] }
}

fn gather(has: &Has, within: Feature, features: &mut Vec<Feature>) {
    for term in has.terms.iter().filter(|term| !term.negated) {
        let (own, inner) = match &term.subject {
            Subject::Value { key, .. } => (extend(within, Link::Key, key), within),
            Subject::Child { kind, .. } if kind.literal().is_some() => {
                let own = extend(within, Link::Child, kind.text());
                features.extend((!term.nested.terms.is_empty()).then(|| contents(own)));
                (own, contents(own))
            }
            _ => continue,
        };
        features.push(own);
        features.extend(term.literal_argument().map(|text| extend(own, Link::Argument, text)));
        gather(&term.nested, inner, features);
    }
}
