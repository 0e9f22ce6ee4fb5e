//! Finds the word of a selector that narrowly misses what a node has, and words the warning.

use super::slip::meant;
use crate::patch::syntax::{Has, Pattern, Subject};
use crate::{Diagnostic, Entry, Node, Span};

pub(super) struct Slip {
    pub word: Word,
    pub written: String,
    meant: String,
    pub span: Span,
    /// Whether the line makes what it does not find.
    creates: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Word {
    Type,
    Name,
    Key,
}

/// What is written, and what was probably meant.
pub(super) type Found<'a> = (Word, &'a str, &'a str);

impl Slip {
    pub fn new((word, written, meant): Found, span: Span, creates: bool) -> Slip {
        Slip { word, written: written.into(), meant: meant.into(), span, creates }
    }

    pub fn warning(self) -> Diagnostic {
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

pub(super) fn child_slip<'a>(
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

pub(super) fn has_slip<'a>(node: &'a Node, has: &'a Has) -> Option<Found<'a>> {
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
