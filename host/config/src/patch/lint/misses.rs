//! Selectors and keys that match nothing, and are a slip away from something that is there.

use rustc_hash::{FxHashMap, FxHashSet};

use super::headers::{header_slip, name_slips};
use super::near::{Found, Slip, Word, child_slip};
use super::slip::meant;
use crate::patch::plan::{Patch, Plan};
use crate::patch::store::Store;
use crate::patch::syntax::{Child, ChildAction, Line, LineAction};
use crate::{Diagnostic, Diagnostics, Entry, Node, Span};

/// How the lines of patches have fared, by their places.
#[derive(Default)]
pub struct Misses(FxHashMap<(usize, usize), Record>);

/// It is small, since each line has one.
#[derive(Default)]
struct Record {
    has_matched: bool,
    slip: Option<Box<Slip>>,
    /// For a line that adds a value which, on some target, an earlier one hides.
    hidden: Option<Box<Diagnostic>>,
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
            let hidden = || hidden_value(&line.entry, node).map(Box::new);
            record.hidden = record.hidden.take().or_else(hidden);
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
            record.slip = slip().map(|found| Box::new(Slip::new(found, span, creates)));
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

/// `store` is the database after all patches, of which `unmatched` had no target.
pub fn lint(plan: &Plan, store: &Store, unmatched: &[&Patch], misses: Misses) -> Diagnostics {
    let (mut slips, mut warnings) = (Vec::new(), Diagnostics::new());
    for record in misses.0.into_values() {
        slips.extend(record.slip.filter(|_| !record.has_matched).map(|slip| *slip));
        warnings.extend(record.hidden.map(|warning| *warning));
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
