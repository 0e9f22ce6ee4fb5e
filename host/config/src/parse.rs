//! Reads ConfigNode text as the game does, oddities included.

use std::ops::Range;
use std::sync::Arc;

use crate::source::Slice;
use crate::{Diagnostic, Diagnostics, Entry, Node, Source, Span, scan};

/// How deep nodes may nest. Real files stay under 20.
pub const MAX_DEPTH: usize = 200;
/// A node counts three, as the game writes it. Each takes many times its length in memory.
const MAX_CONFIG_LINES: usize = 2_000_000;
/// The largest real saves have some three million. They are not patched, so each line costs less.
pub const MAX_SAVE_LINES: usize = 8_000_000;
/// How many mistakes in one file's text are noted.
const MAX_MISTAKES: usize = 10_000;

/// Returns a typeless node that holds all that could be read. Unbalanced braces are warnings.
pub fn parse(source: &Arc<Source>, diagnostics: &mut Diagnostics) -> Node {
    Parser::new(source, diagnostics, None).read()
}

/// As [`parse`], for a craft or a save, which may be longer than a config.
pub fn parse_save(source: &Arc<Source>, diagnostics: &mut Diagnostics) -> Node {
    Parser { max_lines: MAX_SAVE_LINES, ..Parser::new(source, diagnostics, None) }.read()
}

/// The text that is neither a value nor the type of a node, and so has no effect.
pub(crate) fn discarded_text(source: &Arc<Source>) -> Vec<Span> {
    let mut discarded = Vec::new();
    Parser::new(source, &mut Diagnostics::new(), Some(&mut discarded)).read();
    discarded
}

struct Parser<'a> {
    source: &'a Arc<Source>,
    text: &'a str,
    diagnostics: &'a mut Diagnostics,
    discarded: Option<&'a mut Vec<Span>>,
    /// The contents of all open nodes, so that each gets lists of the right size when it closes.
    entries: Vec<Entry>,
    children: Vec<Arc<Node>>,
    open: Vec<Open>,
    /// The type that the next `{` opens.
    kind: Option<Range<usize>>,
    kind_is_used: bool,
    lines: usize,
    max_lines: usize,
}

struct Open {
    kind: Slice,
    first_entry: usize,
    first_child: usize,
}

impl<'a> Parser<'a> {
    fn new(
        source: &'a Arc<Source>,
        diagnostics: &'a mut Diagnostics,
        discarded: Option<&'a mut Vec<Span>>,
    ) -> Parser<'a> {
        Parser {
            source,
            text: source.text(),
            diagnostics,
            discarded,
            entries: Vec::with_capacity(128),
            children: Vec::with_capacity(64),
            open: Vec::with_capacity(8),
            kind: None,
            kind_is_used: false,
            lines: 0,
            max_lines: MAX_CONFIG_LINES,
        }
    }

    fn read(mut self) -> Node {
        match u32::try_from(self.text.len()) {
            Ok(_) => self.read_all(),
            Err(_) => self.report(Diagnostic::error("the file is over 4 GB"), 0..0),
        }
        self.set_kind(None);
        while self.close() {}
        self.finish(&Open { kind: Slice::default(), first_entry: 0, first_child: 0 })
    }

    fn read_all(&mut self) {
        let bytes = self.text.as_bytes();
        // Reading as far as the limit takes much memory, so a plain excess is refused unread.
        let has_too_many = |end| memchr::memchr_iter(end, bytes).count() > self.max_lines;
        if bytes.len() > self.max_lines && (has_too_many(b'\n') || has_too_many(b'\r')) {
            return self.give_up(self.source.whole());
        }
        let mut at = 0;
        loop {
            at = scan::skip_blanks(bytes, at);
            at = match bytes[at..] {
                _ if self.lines > self.max_lines => return self.give_up(self.source.span(at..at)),
                [] => break,
                [b'{', ..] if self.open.len() == MAX_DEPTH => {
                    let error = Diagnostic::error(format!("nodes nest more than {MAX_DEPTH} deep"));
                    return self.report(error, at..at + 1);
                }
                [b'{', ..] => self.open(at),
                [b'}', ..] if self.close() => at + 1,
                [b'}', ..] => return self.report_surplus_brace(at),
                [b'/', b'/', ..] => scan::line_end(bytes, at),
                _ => self.read_text(at),
            };
        }
        if let Some(kind) = self.open.last().map(|open| open.kind.range()) {
            let message =
                format!("the file ends before this {} is closed", &self.text[kind.clone()]);
            self.report(Diagnostic::warning(message), kind);
        }
    }

    /// Reads a value or a type, and returns where it ends.
    #[inline(always)]
    fn read_text(&mut self, start: usize) -> usize {
        let (stop, equals) = scan::text_end(self.text.as_bytes(), start);
        let ending = self.text.as_bytes().get(stop).copied();
        let end = if ending == Some(b'/') { self.drop_slashes(start..stop, equals) } else { stop };
        if equals < end {
            let (key, value) = (trim(self.text, start..equals), trim(self.text, equals + 1..end));
            if value.is_empty() && ending == Some(b'}') {
                self.discard(key.start..equals + 1);
            } else {
                self.entries.push(Entry::sliced(self.source, key.into(), value.into()));
                self.lines += 1;
                self.set_kind(None);
            }
        } else {
            match trim(self.text, start..end) {
                text if text.is_empty() => {}
                text if ending == Some(b'}') => self.discard(text),
                text => self.set_kind(Some(text)),
            }
        }
        stop
    }

    /// The game loses the slashes that end the text before a comment.
    fn drop_slashes(&mut self, range: Range<usize>, equals: usize) -> usize {
        let text = self.text[range.clone()].trim_end();
        let kept = text.trim_end_matches(|c: char| c == '/' || c.is_whitespace());
        let end = range.start + kept.len();
        let is_lost = kept.len() < text.len() && equals == end.wrapping_sub(1) && !kept.is_empty();
        if is_lost && self.diagnostics.len() < MAX_MISTAKES {
            let message = "a value of only slashes cannot stand before a comment";
            self.report(Diagnostic::error(message), range.start..range.start + text.len());
        }
        end
    }

    #[inline(always)]
    fn set_kind(&mut self, kind: Option<Range<usize>>) {
        let earlier = std::mem::replace(&mut self.kind, kind);
        if let Some(unused) = earlier.filter(|_| !self.kind_is_used) {
            self.discard(unused);
        }
        self.kind_is_used = false;
    }

    #[cold]
    fn discard(&mut self, range: Range<usize>) {
        if let Some(discarded) = self.discarded.as_mut().filter(|it| it.len() < MAX_MISTAKES) {
            discarded.push(self.source.span(range));
        }
    }

    fn open(&mut self, brace: usize) -> usize {
        let mut kind = self.kind.clone().unwrap_or(brace..brace);
        kind.end = scan::type_end(self.text.as_bytes(), kind.clone());
        let (first_entry, first_child) = (self.entries.len(), self.children.len());
        self.open.push(Open { kind: kind.into(), first_entry, first_child });
        self.kind_is_used = true;
        self.lines += 3;
        brace + 1
    }

    fn close(&mut self) -> bool {
        let Some(open) = self.open.pop() else { return false };
        let node = Arc::new(self.finish(&open));
        self.children.push(node);
        true
    }

    #[inline(always)]
    fn finish(&mut self, open: &Open) -> Node {
        let mut node = Node::sliced(self.source, open.kind);
        node.entries = self.entries.split_off(open.first_entry);
        node.children = self.children.split_off(open.first_child);
        node
    }

    #[cold]
    fn give_up(&mut self, span: Span) {
        (self.entries, self.children, self.open) = Default::default();
        let message = format!("the file has over {} lines, so none of it is read", self.max_lines);
        let error = Diagnostic::error(message)
            .hint("a value counts as one, and a node as three".to_owned());
        self.diagnostics.push(error.at(span));
    }

    fn report_surplus_brace(&mut self, at: usize) {
        let mut rest = self.text[at..]
            .split(['\n', '\r'])
            .map(|line| line.trim_start_matches(|c: char| c == '}' || c.is_whitespace()));
        if rest.any(|line| !line.is_empty() && !line.starts_with("//")) {
            let message = "this `}` closes nothing, so the rest of the file is not read";
            self.report(Diagnostic::warning(message), at..at + 1);
        } else {
            self.discard(at..at + 1);
        }
    }

    #[cold]
    fn report(&mut self, diagnostic: Diagnostic, range: Range<usize>) {
        self.diagnostics.push(diagnostic.at(self.source.span(range)));
    }
}

#[inline(always)]
fn trim(text: &str, range: Range<usize>) -> Range<usize> {
    // Nearly always there is at most a space to drop, and then a visible character.
    let (mut start, mut end) = (range.start, range.end);
    if let [first, .., last] = text.as_bytes()[range.clone()] {
        start += usize::from(first == b' ');
        end -= usize::from(last == b' ');
    }
    let visible = |at: usize| text.as_bytes()[at].is_ascii_graphic();
    if start < end && visible(start) && visible(end - 1) {
        start..end
    } else {
        trim_any(text, range)
    }
}

fn trim_any(text: &str, range: Range<usize>) -> Range<usize> {
    let rest = text[range.clone()].trim_start();
    let start = range.end - rest.len();
    start..start + rest.trim_end().len()
}
