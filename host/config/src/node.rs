use std::ops::Range;
use std::sync::Arc;

use crate::{Diagnostic, Source, Span, unknown};

/// A slice of the file that its owner came from, or text made since.
#[derive(Clone, Debug)]
enum Text {
    Slice(Range<usize>),
    Owned(Arc<str>),
}

impl Text {
    fn read<'a>(&'a self, span: &'a Option<Span>) -> &'a str {
        match (self, span) {
            (Text::Owned(text), _) => text,
            (Text::Slice(range), Some(span)) => &span.source.text()[range.clone()],
            (Text::Slice(_), None) => "",
        }
    }
}

/// One `key = value` line.
#[derive(Clone, Debug)]
pub struct Entry {
    key: Text,
    value: Text,
    span: Option<Span>,
}

impl Entry {
    pub fn new(key: &str, value: &str, span: Option<Span>) -> Entry {
        Entry { key: Text::Owned(key.into()), value: Text::Owned(value.into()), span }
    }

    pub(crate) fn sliced(source: &Arc<Source>, key: Range<usize>, value: Range<usize>) -> Entry {
        let span = Some(source.span(key.start..value.end));
        Entry { key: Text::Slice(key), value: Text::Slice(value), span }
    }

    pub fn key(&self) -> &str {
        self.key.read(&self.span)
    }

    pub fn value(&self) -> &str {
        self.value.read(&self.span)
    }

    pub fn set_value(&mut self, value: &str) {
        self.value = Text::Owned(value.into());
    }

    pub fn span(&self) -> Option<Span> {
        self.span.clone()
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.span())
    }
}

/// A type, ordered values and ordered children. Children are shared, and copied when written to.
#[derive(Clone, Debug)]
pub struct Node {
    kind: Text,
    span: Option<Span>,
    pub entries: Vec<Entry>,
    pub children: Vec<Arc<Node>>,
}

impl Node {
    pub fn new(kind: &str, span: Option<Span>) -> Node {
        Node { kind: Text::Owned(kind.into()), span, entries: vec![], children: vec![] }
    }

    pub(crate) fn sliced(source: &Arc<Source>, kind: Range<usize>) -> Node {
        let span = Some(source.span(kind.clone()));
        Node { kind: Text::Slice(kind), span, entries: vec![], children: vec![] }
    }

    /// The node's type, such as `PART`.
    pub fn kind(&self) -> &str {
        self.kind.read(&self.span)
    }

    pub fn span(&self) -> Option<Span> {
        self.span.clone()
    }

    /// The first line with this key.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key() == key)
    }

    pub fn entries_of<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Entry> {
        self.entries.iter().filter(move |entry| entry.key() == key)
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        self.entry(key).map(Entry::value)
    }

    /// The first child of this type.
    pub fn child(&self, kind: &str) -> Option<&Arc<Node>> {
        self.children.iter().find(|child| child.kind() == kind)
    }

    pub fn children_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Arc<Node>> {
        self.children.iter().filter(move |child| child.kind() == kind)
    }

    /// The first line with this key, which must be there and hold something.
    pub fn required(&self, key: &str) -> Result<&Entry, Diagnostic> {
        let missing = || Diagnostic::error(format!("this {} has no `{key}`", self.kind()));
        let entry = self.entry(key).filter(|entry| !entry.value().is_empty());
        entry.ok_or_else(|| missing().at(self.span()))
    }

    /// Reads the first line with this key, if there is one: `node.read("mass", Entry::number)`.
    pub fn read<T>(
        &self,
        key: &str,
        parse: impl FnOnce(&Entry) -> Result<T, Diagnostic>,
    ) -> Result<Option<T>, Diagnostic> {
        self.entry(key).map(parse).transpose()
    }

    /// For formats of our own, in which anything unknown is a mistake.
    pub fn allow_only(&self, keys: &[&str], kinds: &[&str]) -> Result<(), Diagnostic> {
        let stray_key = self.entries.iter().find(|entry| !keys.contains(&entry.key()));
        let stray_kind = self.children.iter().find(|child| !kinds.contains(&child.kind()));
        let (name, span, shape) = match (stray_key, stray_kind) {
            (Some(entry), _) => (entry.key(), entry.span(), "a table"),
            (_, Some(child)) => (child.kind(), child.span(), "a single value"),
            _ => return Ok(()),
        };
        let known = || keys.iter().chain(kinds).copied();
        if known().any(|known| known == name) {
            return Err(Diagnostic::error(format!("`{name}` must be {shape}")).at(span));
        }
        Err(unknown("key", name, known()).at(span))
    }

    /// Warns of keys that are a slip away from a known one which the node lacks.
    pub fn misspelt_keys(&self, known: &[&str]) -> Vec<Diagnostic> {
        let strays = self.entries.iter().filter(|entry| !known.contains(&entry.key()));
        let warn = |entry: &Entry| {
            let meant = crate::near_miss(entry.key(), known.iter().copied())?;
            let warning = Diagnostic::warning(format!("nothing reads `{}`", entry.key()));
            let hint = format!("did you mean `{meant}`?");
            self.entry(meant).is_none().then(|| warning.at(entry.span()).hint(hint))
        };
        strays.filter_map(warn).collect()
    }
}
