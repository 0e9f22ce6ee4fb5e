//! Keeps any string whole in ConfigNode text, which has no quoting of its own.
//!
//! A character that the reader would take for structure, or trim, is written as `\u007B`. No other
//! is decoded, so the game's own values come through unchanged.

use std::borrow::Cow;
use std::sync::Arc;

use crossfeed_config::{Entry, Node};

/// A node whose text reads back as the node itself, once it is unescaped.
pub fn escaped(node: &Node) -> Node {
    let mut node = node.clone();
    rewrite(&mut node, &encode);
    node
}

pub fn unescape(node: &mut Node) {
    rewrite(node, &|text, _| decode(text));
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Kind,
    Key,
    Value,
}

type Rewriter = dyn Fn(&str, Role) -> Cow<str>;

fn rewrite(node: &mut Node, change: &Rewriter) {
    if let Cow::Owned(kind) = change(node.kind(), Role::Kind) {
        let old = std::mem::replace(node, Node::new(&kind, node.span()));
        (node.entries, node.children) = (old.entries, old.children);
    }
    for entry in &mut node.entries {
        let (key, value) = (change(entry.key(), Role::Key), change(entry.value(), Role::Value));
        if matches!(key, Cow::Owned(_)) || matches!(value, Cow::Owned(_)) {
            *entry = Entry::new(&key, &value, entry.span());
        }
    }
    node.children.iter_mut().for_each(|child| rewrite(Arc::make_mut(child), change));
}

fn can_be_escaped(character: char) -> bool {
    character.is_control() || character.is_whitespace() || "{}/=()\\\u{feff}".contains(character)
}

/// The character that an escape at the start of `text` stands for.
fn escape_at(text: &str) -> Option<char> {
    let digits = text.strip_prefix("\\u")?.get(..4).filter(|digits| !digits.starts_with('+'))?;
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
        .filter(|&character| can_be_escaped(character))
}

fn encode(text: &str, role: Role) -> Cow<'_, str> {
    let needs_escape = |at: usize, character: char| match character {
        '{' | '}' | '\u{feff}' => true,
        '/' => text[at..].starts_with("//"),
        '\\' => escape_at(&text[at..]).is_some(),
        '=' => role != Role::Value,
        '(' | ')' => role == Role::Kind,
        _ if character.is_control() => true,
        _ => {
            character.is_whitespace()
                && (role == Role::Kind || at == 0 || at + character.len_utf8() == text.len())
        }
    };
    if !text.char_indices().any(|(at, character)| needs_escape(at, character)) {
        return text.into();
    }
    let piece = |(at, character)| match needs_escape(at, character) {
        true => format!("\\u{:04X}", character as u32),
        false => character.to_string(),
    };
    text.char_indices().map(piece).collect()
}

fn decode(text: &str) -> Cow<'_, str> {
    let (mut decoded, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices('\\') {
        if let Some(character) = escape_at(&text[at..]) {
            decoded.push_str(&text[done..at]);
            decoded.push(character);
            done = at + "\\u0000".len();
        }
    }
    if done == 0 { text.into() } else { (decoded + &text[done..]).into() }
}
