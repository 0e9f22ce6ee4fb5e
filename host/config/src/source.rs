//! The text of files, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// The text of one file, and the name by which messages refer to it.
#[derive(Debug)]
pub struct Source {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Source> {
        Arc::new(Source { name: name.into(), text: text.into(), line_starts: OnceLock::new() })
    }

    /// Reads UTF-8, or what a leading byte order mark selects.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Arc<Source> {
        Source::new(name, encoding_rs::UTF_8.decode(bytes).0)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        Span { source: self.clone(), range }
    }

    /// The file with no place in it, which spares a huge one the index of its lines.
    pub(crate) fn whole(&self) -> Span {
        Source::new(&*self.name, "").span(0..0)
    }

    /// The text of a line, counted from 1, without its indentation. Past the end, the last line.
    pub fn line_span(self: &Arc<Self>, line: usize) -> Span {
        let line = self.line_range(line.clamp(1, self.line_starts().len()));
        let text = &self.text[line.clone()];
        self.span(line.end - text.trim_start().len()..line.end)
    }

    fn line_range(&self, line: usize) -> Range<usize> {
        let start = self.line_starts()[line - 1] as usize;
        let rest = &self.text.as_bytes()[start..];
        start..start + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
                .filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            // Counted first, since a list that doubles could take twelve times the file's size.
            let mut starts = Vec::with_capacity(1 + ends.clone().count());
            starts.push(0);
            starts.extend(ends.map_while(|at| u32::try_from(at + 1).ok()));
            starts
        })
    }
}

/// A stretch of a source file.
#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub fn file(&self) -> &str {
        self.source.name()
    }

    /// The line on which the span starts, counted from 1.
    pub fn line(&self) -> usize {
        self.source.line_starts().partition_point(|&start| start as usize <= self.range.start)
    }

    /// As `line`, but `None` in a file that has no text, such as a plugin.
    pub fn known_line(&self) -> Option<usize> {
        (!self.source.text.is_empty()).then(|| self.line())
    }

    /// Equal for spans that start at one place in one reading of a file.
    pub(crate) fn identity(&self) -> (usize, usize) {
        (Arc::as_ptr(&self.source).addr(), self.range.start)
    }

    /// That line's text, and the part of it that the span covers.
    pub fn excerpt(&self) -> (&str, Range<usize>) {
        let line = self.source.line_range(self.line());
        let within = |at: usize| at.min(line.end) - line.start;
        (&self.source.text[line.clone()], within(self.range.start)..within(self.range.end))
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file(), self.line())
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A range of a source's text. It is small, since a large install has millions.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Slice {
    pub start: u32,
    pub end: u32,
}

impl From<Range<usize>> for Slice {
    fn from(range: Range<usize>) -> Slice {
        Slice { start: range.start as u32, end: range.end as u32 }
    }
}

impl Slice {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn text(self, source: &Option<Arc<Source>>) -> &str {
        source.as_ref().map_or("", |source| &source.text[self.range()])
    }

    pub fn span(self, source: &Option<Arc<Source>>) -> Option<Span> {
        source.as_ref().map(|source| source.span(self.range()))
    }
}
