//! The patch language, read into forms that are quick to apply.

mod body;
mod has;
mod header;
mod line;
mod path;
mod pattern;
mod selector;

pub use body::{Body, Child, ChildAction};
pub use has::{Has, Subject};
pub use header::{Action, Header, Pass, Stage, declared_mod};
pub use line::{Assignment, Index, Line, LineAction, Operator, Piece};
pub use path::{Key, Path, Step};
pub use pattern::Pattern;
pub use selector::Selector;

use crate::{Diagnostic, Node, Span, scan};

/// The characters that make a node's type or a key an instruction.
pub const PREFIXES: [char; 10] = ['@', '+', '$', '!', '-', '%', '&', '|', '#', '*'];

/// The text before the first `:NAME[` in any letter case, and the text after it.
pub fn split_at_clause<'a>(text: &'a str, name: &str) -> Option<(&'a str, &'a str)> {
    let bytes = text.as_bytes();
    let colons = (0..bytes.len().saturating_sub(name.len() + 1)).filter(|&at| bytes[at] == b':');
    let mut clauses = colons.filter(|&at| {
        let bracket = at + 1 + name.len();
        bytes[bracket] == b'[' && bytes[at + 1..bracket].eq_ignore_ascii_case(name.as_bytes())
    });
    clauses.next().map(|at| (&text[..at], &text[at + name.len() + 2..]))
}

fn check_brackets(node: &Node) -> Result<(), Diagnostic> {
    let step = |depth: usize, byte| match byte {
        b'[' => Some(depth + 1),
        b']' => depth.checked_sub(1),
        _ => Some(depth),
    };
    if node.kind().bytes().try_fold(0, step) == Some(0) {
        return Ok(());
    }
    let hint = "a space or parenthesis ends a node's header; in a name, write `?` for it";
    let error = Diagnostic::error(format!("unbalanced brackets in `{}`", node.kind()));
    Err(error.hint(lost_text(node).map(|_| hint.to_owned())))
}

/// What follows a node's type on its line, which the game cuts off.
pub fn lost_text(node: &Node) -> Option<Span> {
    let Span { source, range } = node.span().filter(|span| !span.range.is_empty())?;
    let end = scan::text_end(source.text().as_bytes(), range.end).0;
    let lost = source.text()[range.end..end].trim_end();
    let start = range.end + lost.len() - lost.trim_start().len();
    (!lost.is_empty()).then(|| source.span(start..range.end + lost.len()))
}

/// Splits at the separators that are outside all brackets.
fn split_outside_brackets<'a>(text: &'a str, separators: &[char]) -> impl Iterator<Item = &'a str> {
    let mut depth = 0;
    text.split(move |character| {
        depth += i32::from(character == '[') - i32::from(character == ']');
        depth == 0 && separators.contains(&character)
    })
}

/// `TYPE[name]` as its type and name. Whatever follows the name is dropped.
fn split_name(text: &str) -> (&str, Option<&str>) {
    match text.split_once('[') {
        Some((kind, rest)) => (kind, rest.split(']').next()),
        None => (text, None),
    }
}
