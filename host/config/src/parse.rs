//! Reads ConfigNode text as the game does, oddities included.

use std::ops::Range;
use std::sync::Arc;

use crate::{Diagnostic, Diagnostics, Entry, Node, Source};

/// How deep nodes may nest. Real files stay under 20.
pub const MAX_DEPTH: usize = 200;

/// Returns a typeless node that holds all that could be read. Unbalanced braces are warnings.
pub fn parse(source: &Arc<Source>, diagnostics: &mut Diagnostics) -> Node {
    let mut parser =
        Parser { source, diagnostics, node: Node::sliced(source, 0..0), outer: vec![], kind: None };
    parser.read_all();
    while parser.close() {}
    parser.node
}

struct Parser<'a> {
    source: &'a Arc<Source>,
    diagnostics: &'a mut Diagnostics,
    node: Node,
    outer: Vec<Node>,
    /// The type that the next `{` opens.
    kind: Option<Range<usize>>,
}

#[derive(PartialEq)]
enum Ending {
    Line,
    Comment,
    Open,
    Close,
}

impl Parser<'_> {
    fn read_all(&mut self) {
        let bytes = self.source.text().as_bytes();
        let mut start = 0;
        while start < bytes.len() {
            let (end, ending) = find_ending(bytes, start);
            self.read_text(start..end, &ending);
            start = end + 1;
            match ending {
                Ending::Line => {}
                Ending::Comment => {
                    let rest = &bytes[start..];
                    start += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
                }
                Ending::Open if self.outer.len() == MAX_DEPTH => {
                    let error = Diagnostic::error(format!("nodes nest more than {MAX_DEPTH} deep"));
                    return self.report(error, end..start);
                }
                Ending::Open => self.open(end),
                Ending::Close if self.close() => {}
                Ending::Close => {
                    if !self.source.text()[start..].trim().is_empty() {
                        let message =
                            "this `}` closes nothing, so the rest of the file is not read";
                        self.report(Diagnostic::warning(message), end..start);
                    }
                    return;
                }
            }
        }
        if !self.outer.is_empty() {
            let message = format!("the file ends before this {} is closed", self.node.kind());
            self.diagnostics.push(Diagnostic::warning(message).at(self.node.span()));
        }
    }

    fn read_text(&mut self, range: Range<usize>, ending: &Ending) {
        let text = self.source.text();
        let mut range = trim(text, range);
        if *ending == Ending::Comment {
            let kept =
                text[range.clone()].trim_end_matches(|c: char| c == '/' || c.is_whitespace());
            if kept.len() < range.len() && kept.find('=').is_some_and(|at| at + 1 == kept.len()) {
                let message = "a value of only slashes cannot stand before a comment";
                self.report(Diagnostic::error(message), range.clone());
            }
            range.end = range.start + kept.len();
        }
        match text[range.clone()].find('=') {
            Some(offset) => {
                let key = trim(text, range.start..range.start + offset);
                let value = trim(text, range.start + offset + 1..range.end);
                if !(value.is_empty() && *ending == Ending::Close) {
                    self.node.entries.push(Entry::sliced(self.source, key, value));
                    self.kind = None;
                }
            }
            None if range.is_empty() || *ending == Ending::Close => {}
            None => self.kind = Some(range),
        }
    }

    fn open(&mut self, brace: usize) {
        let mut kind = self.kind.clone().unwrap_or(brace..brace);
        if let Some(cut) = self.source.text()[kind.clone()].find([' ', '\t', '(', ')']) {
            kind.end = kind.start + cut;
        }
        self.outer.push(std::mem::replace(&mut self.node, Node::sliced(self.source, kind)));
    }

    fn close(&mut self) -> bool {
        let Some(parent) = self.outer.pop() else { return false };
        let child = std::mem::replace(&mut self.node, parent);
        self.node.children.push(Arc::new(child));
        true
    }

    fn report(&mut self, diagnostic: Diagnostic, range: Range<usize>) {
        self.diagnostics.push(diagnostic.at(self.source.span(range)));
    }
}

fn find_ending(bytes: &[u8], start: usize) -> (usize, Ending) {
    for at in start..bytes.len() {
        match bytes[at] {
            b'\n' | b'\r' => return (at, Ending::Line),
            b'{' => return (at, Ending::Open),
            b'}' => return (at, Ending::Close),
            b'/' if bytes.get(at + 1) == Some(&b'/') => return (at, Ending::Comment),
            _ => {}
        }
    }
    (bytes.len(), Ending::Line)
}

fn trim(text: &str, range: Range<usize>) -> Range<usize> {
    let rest = text[range.clone()].trim_start();
    let start = range.end - rest.len();
    start..start + rest.trim_end().len()
}
