//! The tree that configs, craft and saves are read into.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::source::Slice;
use crate::{Diagnostic, Entry, Source, Span, unknown};

/// A type, ordered values and ordered children. Children are shared, and copied when written to.
#[derive(Clone)]
pub struct Node {
    source: Option<Arc<Source>>,
    place: Slice,
    /// The type, where it is not the text at `place`.
    made: Option<Arc<str>>,
    pub entries: Vec<Entry>,
    pub children: Vec<Arc<Node>>,
}

impl Node {
    pub fn new(kind: &str, span: Option<Span>) -> Node {
        let place = span.as_ref().map(|span| Slice::from(span.range.clone())).unwrap_or_default();
        let source = span.map(|span| span.source);
        Node { source, place, made: Some(kind.into()), entries: vec![], children: vec![] }
    }

    pub(crate) fn sliced(source: &Arc<Source>, place: Slice) -> Node {
        Node { source: Some(source.clone()), place, made: None, entries: vec![], children: vec![] }
    }

    /// A node of this one's type and place, with nothing in it.
    pub(crate) fn emptied(&self) -> Node {
        let (source, made) = (self.source.clone(), self.made.clone());
        Node { source, place: self.place, made, entries: vec![], children: vec![] }
    }

    /// The node's type, such as `PART`.
    #[inline]
    pub fn kind(&self) -> &str {
        self.made.as_deref().unwrap_or_else(|| self.place.text(&self.source))
    }

    /// As `self.kind() == kind`, but most types are told apart by length, without reading the file.
    #[inline]
    pub fn is(&self, kind: &str) -> bool {
        (self.made.is_some() || self.place.range().len() == kind.len()) && self.kind() == kind
    }

    pub fn set_kind(&mut self, kind: &str) {
        if self.kind() != kind {
            self.made = Some(kind.into());
        }
    }

    pub fn span(&self) -> Option<Span> {
        self.place.span(&self.source)
    }

    /// The type with the first `name`, as a patch would select the node: `MODULE[Boiloff]`.
    pub fn label(&self) -> String {
        match self.value("name") {
            Some(name) => format!("{}[{name}]", self.kind()),
            None => self.kind().to_owned(),
        }
    }

    /// Whether both hold the same text from the same places in the same readings of their files.
    pub fn is_identical(&self, other: &Node) -> bool {
        let same_child = |(a, b): (&Arc<Node>, &Arc<Node>)| Arc::ptr_eq(a, b) || a.is_identical(b);
        self.source.as_ref().map(Arc::as_ptr) == other.source.as_ref().map(Arc::as_ptr)
            && (self.place, &self.made) == (other.place, &other.made)
            && self.entries.len() == other.entries.len()
            && self.children.len() == other.children.len()
            && self.entries.iter().zip(&other.entries).all(|(a, b)| a.is_identical(b))
            && self.children.iter().zip(&other.children).all(same_child)
    }

    /// The first line with this key.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.has_key(key))
    }

    pub fn entries_of<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Entry> {
        self.entries.iter().filter(move |entry| entry.has_key(key))
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        self.entry(key).map(Entry::value)
    }

    /// The first child of this type.
    pub fn child(&self, kind: &str) -> Option<&Arc<Node>> {
        self.children.iter().find(|child| child.is(kind))
    }

    pub fn children_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Arc<Node>> {
        self.children.iter().filter(move |child| child.is(kind))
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
        let mut lacks = BTreeMap::new();
        let warn = |entry: &Entry| {
            let meant = crate::near_miss(entry.key(), known.iter().copied())?;
            let warning = Diagnostic::warning(format!("nothing reads `{}`", entry.key()));
            let hint = format!("did you mean `{meant}`?");
            let is_lacking = *lacks.entry(meant).or_insert_with(|| self.entry(meant).is_none());
            is_lacking.then(|| warning.at(entry.span()).hint(hint))
        };
        strays.filter_map(warn).collect()
    }

    /// Calls `visit` on this node and on every node within it, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.children.iter().for_each(|child| child.walk(visit));
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ", self.kind())?;
        f.debug_set().entries(&self.entries).entries(&self.children).finish()
    }
}
