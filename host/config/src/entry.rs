//! The values of a node, which point into their file until they are changed.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::source::Slice;
use crate::{Diagnostic, Source, Span};

/// One `key = value` line.
#[derive(Clone)]
pub struct Entry {
    source: Option<Arc<Source>>,
    key: Slice,
    value: Slice,
    /// The text, where it is not that of the slices, which then give only the place.
    made: Option<Arc<Made>>,
}

#[derive(PartialEq, Eq)]
struct Made {
    key_and_value: String,
    key_length: usize,
}

impl Made {
    fn new(key: &str, value: &str) -> Option<Arc<Made>> {
        Some(Arc::new(Made { key_and_value: [key, value].concat(), key_length: key.len() }))
    }
}

impl Entry {
    pub fn new(key: &str, value: &str, span: Option<Span>) -> Entry {
        let place = span.as_ref().map(|span| Slice::from(span.range.clone())).unwrap_or_default();
        let source = span.map(|span| span.source);
        Entry { source, key: place, value: place, made: Made::new(key, value) }
    }

    pub(crate) fn sliced(source: &Arc<Source>, key: Slice, value: Slice) -> Entry {
        Entry { source: Some(source.clone()), key, value, made: None }
    }

    #[inline]
    pub fn key(&self) -> &str {
        match &self.made {
            Some(made) => &made.key_and_value[..made.key_length],
            None => self.key.text(&self.source),
        }
    }

    /// As `self.key() == key`, but most keys are told apart by length, without reading the file.
    #[inline]
    pub fn has_key(&self, key: &str) -> bool {
        (self.made.is_some() || (self.key.end - self.key.start) as usize == key.len())
            && self.key() == key
    }

    #[inline]
    pub fn value(&self) -> &str {
        match &self.made {
            Some(made) => &made.key_and_value[made.key_length..],
            None => self.value.text(&self.source),
        }
    }

    pub fn set_value(&mut self, value: &str) {
        *self = self.with_value(value);
    }

    pub(crate) fn with_value(&self, value: &str) -> Entry {
        Entry { source: self.source.clone(), made: Made::new(self.key(), value), ..*self }
    }

    /// The same line with only this part of its key.
    pub(crate) fn narrowed(&self, part: Range<usize>) -> Entry {
        if self.made.is_some() {
            let made = Made::new(&self.key()[part], self.value());
            return Entry { source: self.source.clone(), made, ..*self };
        }
        let start = self.key.start as usize;
        Entry { key: (start + part.start..start + part.end).into(), ..self.clone() }
    }

    pub fn span(&self) -> Option<Span> {
        Slice { start: self.key.start, end: self.value.end }.span(&self.source)
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.span())
    }

    #[inline]
    pub(crate) fn shares_file(&self, other: &Entry) -> bool {
        self.source.as_ref().map(Arc::as_ptr) == other.source.as_ref().map(Arc::as_ptr)
    }

    #[inline]
    pub(crate) fn is_identical(&self, other: &Entry) -> bool {
        self.shares_file(other)
            && (self.key, self.value, &self.made) == (other.key, other.value, &other.made)
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} = {:?}", self.key(), self.value())
    }
}
