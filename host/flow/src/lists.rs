//! Many short lists in one or two allocations.

use std::ops::Range;

/// Lists that are written one after another.
#[derive(Clone, Default)]
pub(crate) struct Rows {
    items: Vec<u32>,
    ends: Vec<u32>,
}

impl Rows {
    pub fn with_capacity(capacity: usize) -> Rows {
        Rows { items: Vec::with_capacity(capacity), ends: Vec::with_capacity(capacity) }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.ends.clear();
    }

    /// Adds to the row that is being written.
    #[inline]
    pub fn push(&mut self, item: u32) {
        self.items.push(item);
    }

    #[inline]
    pub fn end_row(&mut self) {
        self.ends.push(self.items.len() as u32);
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[u32] {
        self.joined(index..index + 1)
    }

    /// The items of several rows.
    #[inline]
    pub fn joined(&self, rows: Range<usize>) -> &[u32] {
        let start_of = |row: usize| row.checked_sub(1).map_or(0, |last| self.ends[last] as usize);
        &self.items[start_of(rows.start)..start_of(rows.end)]
    }
}

/// A list for each key, added to in any order.
#[derive(Clone, Default)]
pub(crate) struct Chains {
    /// By key: its newest entry.
    heads: Vec<u32>,
    /// Each value, and the entry before it.
    entries: Vec<(u32, u32)>,
}

const END: u32 = u32::MAX;

impl Chains {
    pub fn new(keys: usize, pairs: impl Iterator<Item = (usize, usize)>) -> Chains {
        let mut chains = Chains::default();
        chains.refill(keys, pairs);
        chains
    }

    pub fn refill(&mut self, keys: usize, pairs: impl Iterator<Item = (usize, usize)>) {
        let Chains { heads, entries } = self;
        heads.clear();
        heads.resize(keys, END);
        entries.clear();
        entries.extend(pairs.enumerate().map(|(entry, (key, value))| {
            (value as u32, std::mem::replace(&mut heads[key], entry as u32))
        }));
    }

    #[inline]
    pub fn of(&self, key: usize) -> impl Iterator<Item = usize> {
        let mut next = self.heads[key];
        std::iter::from_fn(move || {
            let &(value, before) = self.entries.get(next as usize)?;
            next = before;
            Some(value as usize)
        })
    }
}
