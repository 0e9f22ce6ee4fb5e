//! Selectors and keys that match nothing, and are a slip away from something that is there.

use rustc_hash::{FxHashMap, FxHashSet};

use super::slip::{Vocabulary, meant};
use crate::patch::plan::{Patch, Plan};
use crate::patch::store::Store;
use crate::patch::syntax::{Child, ChildAction, Has, Line, LineAction, Pattern, Subject};
use crate::{Diagnostic, Diagnostics, Entry, Node, Span};

/// A file that selects so many unheard-of names, and few others, is for a mod that is not installed.
const MIN_FOREIGN_NAMES: usize = 5;

/// How the lines of patches have fared, by their places.
#[derive(Default)]
pub struct Misses(FxHashMap<(usize, usize), Record>);

#[derive(Default)]
struct Record {
    has_matched: bool,
    slip: Option<Slip>,
    /// For a line that adds a value which, on some target, an earlier one hides.
    hidden: Option<Diagnostic>,
}

struct Slip {
    word: Word,
    written: String,
    meant: String,
    span: Span,
    /// Whether the line makes what it does not find.
    creates: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Word {
    Type,
    Name,
    Key,
}

impl Misses {
    /// Notes a line that is about to run against a node.
    pub fn note_line(&mut self, line: &Line, node: &Node) {
        let creates = match line.action {
            LineAction::Edit | LineAction::Copy | LineAction::Delete => false,
            LineAction::Replace | LineAction::Create => true,
            LineAction::Append if line.index.is_none() => true,
            _ => return,
        };
        let key = line.entry.key();
        let appends = matches!(line.action, LineAction::Append);
        if appends && let Some(span) = line.entry.span() {
            let record = self.0.entry(span.identity()).or_default();
            record.hidden = record.hidden.take().or_else(|| hidden_value(&line.entry, node));
        }
        // One author's new keys often resemble each other on purpose.
        let others =
            node.entries.iter().filter(|other| !(appends && other.shares_file(&line.entry)));
        let slip = || Some((Word::Key, key, meant(key, others.map(Entry::key))?));
        self.note(
            line.entry.span(),
            line.has_wildcards() || node.entry(key).is_some(),
            creates,
            slip,
        );
    }

    pub fn note_child(&mut self, child: &Child, parent: &Node, has_matched: bool) {
        let Some(selector) = child.action.selector() else { return };
        let creates = matches!(child.action, ChildAction::EditOrCreate(_) | ChildAction::Create(_));
        let slip = || child_slip(parent, &selector.kind, selector.name.as_ref(), &selector.has);
        // New nodes often have names like their siblings', as `Methanol` has beside `Ethanol`.
        let slip = || slip().filter(|&(word, ..)| !creates || word == Word::Type);
        self.note(child.node.span(), has_matched, creates, slip);
    }

    fn note<'a>(
        &mut self,
        span: Option<Span>,
        has_matched: bool,
        creates: bool,
        slip: impl FnOnce() -> Option<Found<'a>>,
    ) {
        let Some(span) = span else { return };
        let record = self.0.entry(span.identity()).or_default();
        record.has_matched |= has_matched;
        if !record.has_matched && record.slip.is_none() {
            record.slip = slip().map(|found| Slip::new(found, span, creates));
        }
    }
}

/// The warning for a number or a boolean that is added after another file's, which is the one read.
fn hidden_value(new: &Entry, node: &Node) -> Option<Diagnostic> {
    let is_single = |entry: &Entry| entry.number().is_ok() || entry.boolean().is_ok();
    let mut earlier = node.entries_of(new.key());
    let old = earlier
        .next()
        .filter(|old| earlier.next().is_none() && is_single(old) && is_single(new))?;
    let (key, place) = (new.key(), old.span()?);
    (!old.shares_file(new) && old.value() != new.value()).then(|| {
        let warning = Diagnostic::warning(format!(
            "this adds a second `{key}`, but the first is the one that is read"
        ));
        let mend = format!("to change that one, which is at {place}, write `@{key}` or `%{key}`");
        warning.at(new.span()).hint(mend)
    })
}

/// What is written, and what was probably meant.
type Found<'a> = (Word, &'a str, &'a str);

fn child_slip<'a>(
    parent: &'a Node,
    kind: &'a Pattern,
    name: Option<&'a Pattern>,
    has: &'a Has,
) -> Option<Found<'a>> {
    let of_kind = || parent.children.iter().filter(|child| kind.matches(child.kind()));
    if of_kind().next().is_none() {
        let written = kind.literal()?;
        return Some((
            Word::Type,
            written,
            meant(written, parent.children.iter().map(|child| child.kind()))?,
        ));
    }
    let is_named = |child: &Node| {
        name.is_none_or(|name| child.value("name").is_some_and(|own| name.matches(own)))
    };
    if !of_kind().any(|child| is_named(child)) {
        let written = name?.literal()?;
        return Some((
            Word::Name,
            written,
            meant(written, of_kind().filter_map(|child| child.value("name")))?,
        ));
    }
    of_kind().filter(|child| is_named(child)).find_map(|child| has_slip(child, has))
}

fn has_slip<'a>(node: &'a Node, has: &'a Has) -> Option<Found<'a>> {
    let term = has.first_unmet(node).filter(|term| !term.negated)?;
    match &term.subject {
        Subject::Child { kind, name } => child_slip(node, kind, name.as_ref(), &term.nested),
        Subject::Value { key, .. } if node.entry(key).is_none() => {
            Some((Word::Key, key, meant(key, node.entries.iter().map(Entry::key))?))
        }
        Subject::Value { key, .. } => {
            let written =
                term.literal_argument().filter(|text| text.starts_with(char::is_alphabetic))?;
            Some((Word::Name, written, meant(written, node.entries_of(key).map(Entry::value))?))
        }
        Subject::Unknown => None,
    }
}

impl Slip {
    fn new((word, written, meant): Found, span: Span, creates: bool) -> Slip {
        Slip { word, written: written.into(), meant: meant.into(), span, creates }
    }

    fn warning(self) -> Diagnostic {
        let Slip { written, meant, .. } = &self;
        let message = match (self.word, self.creates) {
            (Word::Key, false) => {
                format!("there is no key `{written}` here, so this has no effect")
            }
            (Word::Key, true) => format!("this adds the key `{written}` beside a similar one"),
            (_, true) => format!("this adds a node `{written}` beside a similar one"),
            (Word::Type, false) => {
                format!("no node is of the type `{written}`, so this matches nothing")
            }
            (Word::Name, false) => {
                format!("nothing here is named `{written}`, so this matches nothing")
            }
        };
        Diagnostic::warning(message).hint(format!("did you mean `{meant}`?")).at(self.span)
    }
}

/// `store` is the database after all patches, of which `unmatched` had no target.
pub fn lint(plan: &Plan, store: &Store, unmatched: &[&Patch], misses: Misses) -> Diagnostics {
    let (mut slips, mut warnings) = (Vec::new(), Diagnostics::new());
    for record in misses.0.into_values() {
        slips.extend(record.slip.filter(|_| !record.has_matched));
        warnings.extend(record.hidden);
    }
    slips.extend(name_slips(plan, store));
    let mut contents = FxHashMap::default();
    for patch in unmatched {
        let found = header_slip(patch, store, &mut contents).zip(patch.node.span());
        slips.extend(found.map(|(found, span)| Slip::new(found, span, false)));
    }
    let real = real_words(plan, &slips);
    slips.retain(|slip| !real.contains(&(slip.word, slip.written.as_str())));
    warnings.extend(slips.into_iter().map(Slip::warning));
    warnings.sort_by_cached_key(|warning| {
        warning.span.as_ref().map(|span| (span.file().to_owned(), span.range.start))
    });
    warnings
}

/// What a name in a header turns out to be.
#[derive(Clone, Copy)]
enum Verdict<'a> {
    Found,
    SlipFor(&'a str),
    Foreign,
}

/// Slips in the names that headers select, outside the files for mods that are not installed.
fn name_slips(plan: &Plan, store: &Store) -> Vec<Slip> {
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
        let foreign =
            names.iter().filter(|(.., verdict)| matches!(verdict, Verdict::Foreign)).count();
        foreign >= MIN_FOREIGN_NAMES && foreign > 3 * (names.len() - foreign)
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
fn header_slip<'a>(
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

/// The suspects that some other line of the install defines, even in a patch that never runs.
fn real_words<'a>(plan: &'a Plan, slips: &[Slip]) -> FxHashSet<(Word, &'a str)> {
    let suspects: FxHashSet<&str> = slips.iter().map(|slip| &*slip.written).collect();
    let accused: FxHashSet<_> =
        slips.iter().map(|slip| (slip.span.file(), slip.span.line())).collect();
    let mut real = FxHashSet::default();
    let mut add = |word, text: &'a str, span: &dyn Fn() -> Option<Span>| {
        if suspects.contains(text)
            && span().is_none_or(|span| !accused.contains(&(span.file(), span.line())))
        {
            real.insert((word, text));
        }
    };
    let bare = |text: &'a str| text.split(':').next().unwrap_or(text);
    for file in &plan.install.files {
        file.root.walk(&mut |node| {
            add(Word::Type, bare(node.kind()), &|| node.span());
            for entry in &node.entries {
                add(Word::Key, bare(entry.key().trim_start_matches(['%', '&'])), &|| entry.span());
                add(Word::Name, entry.value(), &|| entry.span());
            }
        });
    }
    real
}
