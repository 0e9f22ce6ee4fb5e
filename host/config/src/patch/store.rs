//! The database while patches run: top-level nodes in order, by type and by name.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Config;
use super::index::HasIndex;
use super::syntax::{Header, Pattern};
use crate::Node;

/// A node's number, given in order of arrival.
pub type Id = usize;

pub struct Slot {
    pub config: Config,
    pub is_deleted: bool,
    /// The node that it is a copy of.
    pub original: Option<Id>,
    /// At least what patches have added to it, in bytes.
    pub growth: usize,
    /// Rises along the database. There are gaps, so that a copy can stand after its original.
    rank: u64,
    next: Option<Id>,
}

/// The nodes of one type. Deleted nodes and former names stay listed.
#[derive(Default)]
struct Family {
    members: Vec<Id>,
    by_name: BTreeMap<Box<str>, Vec<Id>>,
    /// The names backwards, once a pattern is better told by its end.
    reversed: OnceCell<BTreeSet<String>>,
}

pub struct Store {
    pub slots: Vec<Slot>,
    families: FxHashMap<Box<str>, Family>,
    has_index: HasIndex,
}

impl Store {
    pub fn new(plain: &[Config], has_index: HasIndex) -> Store {
        let slots = Vec::with_capacity(plain.len());
        let mut store = Store { slots, families: FxHashMap::default(), has_index };
        for (id, config) in plain.iter().enumerate() {
            let next = Some(id + 1).filter(|&next| next < plain.len());
            store.add(config.clone(), None, (id as u64) << 32, next);
        }
        store
    }

    pub fn node(&self, id: Id) -> &Arc<Node> {
        &self.slots[id].config.node
    }

    pub fn configs(&self) -> Vec<Config> {
        let all = self.from((!self.slots.is_empty()).then_some(0)).map(|id| &self.slots[id]);
        all.filter(|slot| !slot.is_deleted).map(|slot| slot.config.clone()).collect()
    }

    pub fn rank(&self, id: Id) -> u64 {
        self.slots[id].rank
    }

    pub fn replace(&mut self, id: Id, node: Arc<Node>) {
        let earlier = std::mem::replace(&mut self.slots[id].config.node, node);
        if earlier.value("name") != self.node(id).value("name") {
            self.list_name(id);
        }
        self.has_index.mark_changed(id);
    }

    pub fn add_copy(&mut self, original: Id, node: Arc<Node>) -> Id {
        let rank = self.make_room_after(original);
        let id = self.slots.len();
        let next = self.slots[original].next.replace(id);
        let file = self.slots[original].config.file.clone();
        self.add(Config { file, node }, Some(original), rank, next);
        id
    }

    fn add(&mut self, config: Config, original: Option<Id>, rank: u64, next: Option<Id>) {
        let id = self.slots.len();
        match self.families.get_mut(config.node.kind()) {
            Some(family) => family.members.push(id),
            None => self.families.entry(config.node.kind().into()).or_default().members.push(id),
        }
        self.slots.push(Slot { config, is_deleted: false, original, growth: 0, rank, next });
        self.list_name(id);
        self.has_index.mark_changed(id);
    }

    fn list_name(&mut self, id: Id) {
        let node = &self.slots[id].config.node;
        if let (Some(name), Some(family)) = (node.value("name"), self.families.get_mut(node.kind()))
        {
            family.by_name.entry(name.into()).or_default().push(id);
            family.reversed.get_mut().into_iter().for_each(|names| _ = names.insert(reverse(name)));
        }
    }

    fn from(&self, first: Option<Id>) -> impl Iterator<Item = Id> {
        std::iter::successors(first, |&id| self.slots[id].next)
    }

    /// A free rank right after a node's. Spreading the fewest followers whose gap exceeds the square
    /// of their number (Dietz and Sleator's rule) takes amortised logarithmic time.
    fn make_room_after(&mut self, id: Id) -> u64 {
        let (base, mut crowd, mut gap) = (self.rank(id), Vec::new(), u64::MAX - self.rank(id));
        for follower in self.from(self.slots[id].next) {
            if self.rank(follower) - base > (crowd.len() as u64 + 2).pow(2) {
                gap = self.rank(follower) - base;
                break;
            }
            crowd.push(follower);
        }
        let step = (gap / (crowd.len() as u64 + 2)).min(1 << 32);
        for (at, follower) in crowd.into_iter().enumerate() {
            self.slots[follower].rank = base + step * (at as u64 + 2);
        }
        base + step
    }

    /// In database order, some nodes of the header's type, among which are all that it matches.
    pub fn candidates(&mut self, header: &Header) -> Vec<Id> {
        let Some(family) = self.families.get(header.kind) else { return vec![] };
        let by_names = || header.names.iter().flat_map(|pattern| family.named(pattern));
        let is_for_all =
            header.names.is_empty() || header.names.iter().any(Pattern::matches_everything);
        let node_of = |id: Id| &self.slots[id].config.node;
        let mut found: Vec<Id> = match self.has_index.candidates(header, node_of) {
            Some(holders) if is_for_all || by_names().nth(holders.len()).is_some() => {
                holders.iter().copied().filter(|&id| node_of(id).is(header.kind)).collect()
            }
            None if is_for_all => family.members.clone(),
            _ => by_names().collect(),
        };
        found.retain(|&id| !self.slots[id].is_deleted);
        found.sort_by_key(|&id| self.rank(id));
        found.dedup();
        found
    }

    /// The first node of this type whose name matches.
    pub fn first(&self, kind: &str, name: Option<&Pattern>) -> Option<Id> {
        let family = self.families.get(kind)?;
        let (is_there, rank) = (|&id: &Id| !self.slots[id].is_deleted, |&id: &Id| self.rank(id));
        let Some(pattern) = name else {
            return family.members.iter().copied().filter(is_there).min_by_key(rank);
        };
        let still_matches =
            |&id: &Id| self.node(id).value("name").is_some_and(|name| pattern.matches(name));
        family.named(pattern).filter(is_there).filter(still_matches).min_by_key(rank)
    }

    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        self.families.keys().map(|kind| &**kind)
    }

    /// The nodes of a type, deleted ones too.
    pub fn members(&self, kind: &str) -> &[Id] {
        self.families.get(kind).map_or(&[], |family| &family.members)
    }

    pub fn ever_had(&self, kind: &str, name: &str) -> bool {
        self.families.get(kind).is_some_and(|family| family.by_name.contains_key(name))
    }

    /// Each name that a node of this type has or once had, with those nodes.
    pub fn names(&self, kind: &str) -> impl Iterator<Item = (&str, &[Id])> {
        let names = self.families.get(kind).into_iter().flat_map(|family| &family.by_name);
        names.map(|(name, ids)| (&**name, &ids[..]))
    }
}

impl Family {
    fn named<'a>(&'a self, pattern: &'a Pattern) -> impl Iterator<Item = Id> {
        let (prefix, suffix) = (pattern.prefix(), pattern.suffix());
        let is_by_end = suffix.len() > prefix.len();
        let by_start = (!is_by_end).then(|| {
            let from = self.by_name.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
            let from = from.take(if pattern.literal().is_some() { 1 } else { usize::MAX });
            from.take_while(move |(name, _)| name.starts_with(prefix))
        });
        let by_end = is_by_end.then(|| {
            let all =
                self.reversed.get_or_init(|| self.by_name.keys().map(|it| reverse(it)).collect());
            let names = all.range(reverse(suffix)..).map(|name| reverse(name));
            let names = names.take_while(move |name| name.ends_with(suffix));
            names.filter_map(|name| self.by_name.get_key_value(&*name))
        });
        let within = by_start.into_iter().flatten().chain(by_end.into_iter().flatten());
        within.filter(|(name, _)| pattern.matches(name)).flat_map(|(_, ids)| ids.iter().copied())
    }
}

fn reverse(text: &str) -> String {
    text.chars().rev().collect()
}
