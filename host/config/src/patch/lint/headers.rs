//! Slips in the headers of top-level patches: in the type, the names or the `:HAS`.

use rustc_hash::FxHashMap;

use super::near::{Found, Slip, Word, has_slip};
use super::slip::{Vocabulary, meant};
use crate::patch::plan::{Patch, Plan};
use crate::patch::store::Store;
use crate::patch::syntax::{Has, Pattern, Subject};

/// A file that selects so many unheard-of names, and few others, is for a mod that is not installed.
const MIN_FOREIGN_NAMES: usize = 5;

/// What a name in a header turns out to be.
#[derive(Clone, Copy)]
enum Verdict<'a> {
    Found,
    SlipFor(&'a str),
    Foreign,
}

/// Slips in the names that headers select, outside the files for mods that are not installed.
pub(super) fn name_slips(plan: &Plan, store: &Store) -> Vec<Slip> {
    let mut vocabularies = FxHashMap::default();
    let mut files: FxHashMap<&str, Vec<(&Patch, &str, Verdict)>> = FxHashMap::default();
    for patch in &plan.patches {
        let kind = patch.header.kind;
        for name in patch.header.names.iter().filter_map(Pattern::literal) {
            let known = || Vocabulary::new(store.names(kind).map(|(name, _)| name));
            let verdict = match store.ever_had(kind, name) {
                true => Verdict::Found,
                false => {
                    let meant = vocabularies.entry(kind).or_insert_with(known).meant(name);
                    meant.map_or(Verdict::Foreign, Verdict::SlipFor)
                }
            };
            files.entry(&patch.file.url).or_default().push((patch, name, verdict));
        }
    }
    let is_for_another_mod = |names: &Vec<(&Patch, &str, Verdict)>| {
        let count = |test: fn(&Verdict) -> bool| names.iter().filter(|it| test(&it.2)).count();
        let foreign = count(|verdict| matches!(verdict, Verdict::Foreign));
        // A near miss is no evidence either way.
        foreign >= MIN_FOREIGN_NAMES && foreign > 3 * count(|it| matches!(it, Verdict::Found))
    };
    let slip = |(patch, name, verdict): (&Patch, &str, Verdict)| {
        let Verdict::SlipFor(meant) = verdict else { return None };
        Some(Slip::new((Word::Name, name, meant), patch.node.span()?, false))
    };
    files
        .into_values()
        .filter(|names| !is_for_another_mod(names))
        .flatten()
        .filter_map(slip)
        .collect()
}

/// A slip in the type or the `:HAS` of a header that matched nothing.
///
/// `contents` has the words within the nodes of each type, which spare most headers a search of those.
pub(super) fn header_slip<'a>(
    patch: &'a Patch,
    store: &'a Store,
    contents: &mut FxHashMap<&'a str, Vocabulary<'a>>,
) -> Option<Found<'a>> {
    let header = &patch.header;
    if store.members(header.kind).is_empty() {
        return Some((Word::Type, header.kind, meant(header.kind, store.kinds())?));
    }
    let has = header.has.as_ref()?;
    let nodes = store.members(header.kind).iter().map(|&id| store.node(id));
    let known = contents.entry(header.kind).or_insert_with(|| {
        let mut words = Vec::new();
        for node in nodes.clone() {
            node.walk(&mut |node| {
                words.push(node.kind());
                words.extend(node.entries.iter().flat_map(|entry| [entry.key(), entry.value()]));
            });
        }
        Vocabulary::new(words)
    });
    if !mentions(has, &|word| !known.has(word) && known.meant(word).is_some()) {
        return None;
    }
    nodes.filter(|node| header.matches_name(node)).find_map(|node| has_slip(node, has))
}

/// Whether it asks for a type, a key or a value that passes the test.
fn mentions(has: &Has, test: &impl Fn(&str) -> bool) -> bool {
    has.terms.iter().filter(|term| !term.negated).any(|term| {
        let subject = match &term.subject {
            Subject::Child { kind, .. } => kind.literal(),
            Subject::Value { key, .. } => Some(&**key),
            Subject::Unknown => None,
        };
        subject.into_iter().chain(term.literal_argument()).any(test) || mentions(&term.nested, test)
    })
}
