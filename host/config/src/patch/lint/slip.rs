//! Tells a typing slip from another name. A patch for a mod that is not installed is no fault, and
//! such mods are full of names like `tank2` beside `tank1`, so this is stricter than `near_miss`.

use std::hash::{BuildHasher, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Shorter names are too close to one another to accuse.
const MIN_LENGTH: usize = 4;
/// Longer texts are no names.
const MAX_LENGTH: usize = 100;

/// Many names, among which a slip is found without reading them all.
pub struct Vocabulary<'a> {
    names: FxHashSet<&'a str>,
    by_variant: FxHashMap<u64, Vec<&'a str>>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(names: impl IntoIterator<Item = &'a str>) -> Vocabulary<'a> {
        let names: FxHashSet<&str> = names.into_iter().collect();
        let mut by_variant: FxHashMap<u64, Vec<&str>> = FxHashMap::default();
        for &name in &names {
            variants(name).for_each(|variant| by_variant.entry(variant).or_default().push(name));
        }
        Vocabulary { names, by_variant }
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub fn meant(&self, name: &str) -> Option<&'a str> {
        meant(
            name,
            variants(name).filter_map(|variant| self.by_variant.get(&variant)).flatten().copied(),
        )
    }
}

/// Hashes of a name, whole and without each byte in turn. Names that are a slip apart share one.
fn variants(name: &str) -> impl Iterator<Item = u64> {
    let count = if name.len() > MAX_LENGTH { 0 } else { name.len() + 1 };
    (0..count).map(move |left_out| {
        let mut hasher = FxBuildHasher.build_hasher();
        let kept = name.bytes().enumerate().filter(|&(at, _)| at != left_out);
        kept.for_each(|(_, byte)| hasher.write_u8(byte.to_ascii_lowercase()));
        hasher.finish()
    })
}

/// The first of the known names that `name` is a slip away from.
pub fn meant<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    known.into_iter().filter(|other| is_slip(name.as_bytes(), other.as_bytes())).min()
}

/// Whether they differ only in letter case, or only by one character added, dropped, changed or swapped.
fn is_slip(a: &[u8], b: &[u8]) -> bool {
    if a.len().abs_diff(b.len()) > 1 || a == b {
        return false;
    }
    if a.eq_ignore_ascii_case(b) {
        return true;
    }
    let same = |(x, y): &(&u8, &u8)| x == y;
    let head = a.iter().zip(b).take_while(same).count();
    let tail = a[head..].iter().rev().zip(b[head..].iter().rev()).take_while(same).count();
    let is_long = a.len().max(b.len()) >= MIN_LENGTH;
    match (&a[head..a.len() - tail], &b[head..b.len() - tail]) {
        ([x], [y]) => is_long && !(x.is_ascii_digit() && y.is_ascii_digit()),
        ([], [_]) | ([_], []) => is_long,
        ([w, x], [y, z]) => is_long && w == z && x == y,
        _ => false,
    }
}
