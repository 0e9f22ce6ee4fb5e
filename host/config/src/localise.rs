//! Replaces localisation tags with their English text.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Node;

/// What tags may add to one file.
pub(crate) const MAX_ADDED_MEGABYTES: usize = 64;

/// The English text of every localisation tag.
#[derive(Default)]
pub struct Dictionary {
    texts: FxHashMap<String, String>,
    /// Whether any tag lacks the usual `#`, so that every value must be looked up.
    has_odd_tags: bool,
    longest_text: usize,
}

impl Dictionary {
    /// Takes the tags of a file's `Localization` nodes. A tag's first definition wins.
    pub fn learn(&mut self, file: &Node) {
        let tables = file.children_of("Localization").flat_map(|node| node.children_of("en-us"));
        for entry in tables.flat_map(|table| &table.entries) {
            let text = || decode_code_units(entry.value());
            self.texts.entry(entry.key().to_owned()).or_insert_with(text);
            self.has_odd_tags |= !entry.key().starts_with('#');
            self.longest_text = self.longest_text.max(entry.value().len());
        }
    }

    /// Whether a file's tags stand for more text than it may have.
    pub(crate) fn swells(&self, file: &Node) -> bool {
        let limit = MAX_ADDED_MEGABYTES << 20;
        // A value takes two bytes at least, so most files are too short to need counting.
        let most_values = file.span().map_or(usize::MAX, |span| span.source.text().len() / 2);
        most_values.saturating_mul(self.longest_text) > limit && self.text_in(file) > limit
    }

    fn text_in(&self, node: &Node) -> usize {
        let own = node.entries.iter().filter_map(|entry| Some(self.text_of(entry.value())?.len()));
        own.chain(node.children.iter().map(|child| self.text_in(child))).sum()
    }

    fn text_of(&self, value: &str) -> Option<&str> {
        let may_be_tag = self.has_odd_tags || value.starts_with('#');
        may_be_tag.then(|| self.texts.get(value)).flatten().map(String::as_str)
    }

    /// Replaces each value that is a tag, and decodes `\n`, `\t` and `\"` in all.
    pub fn localise(&self, node: &mut Node) {
        if let Some(localised) = self.localised(node) {
            *node = localised;
        }
    }

    /// The localised node, if it differs. It shares the children that do not.
    pub(crate) fn localised(&self, node: &Node) -> Option<Node> {
        let mut copy: Option<Node> = None;
        for (at, entry) in node.entries.iter().enumerate() {
            if let Some(text) = self.translate(entry.value()) {
                copy.get_or_insert_with(|| node.clone()).entries[at].set_value(&text);
            }
        }
        for (at, child) in node.children.iter().enumerate() {
            if let Some(child) = self.localised(child) {
                copy.get_or_insert_with(|| node.clone()).children[at] = Arc::new(child);
            }
        }
        copy
    }

    fn translate(&self, value: &str) -> Option<Cow<'_, str>> {
        let known = self.text_of(value);
        let text = known.unwrap_or(value);
        if !text.as_bytes().contains(&b'\\') {
            return known.map(Cow::from);
        }
        Some(text.replace("\\n", "\n").replace("\\t", "\t").replace("\\\"", "\"").into())
    }
}

/// Decodes `\uXXXX`. These are UTF-16 units, so two may make one character.
fn decode_code_units(text: &str) -> String {
    let mut pieces = text.split("\\u");
    let mut units: Vec<u16> = pieces.next().unwrap_or_default().encode_utf16().collect();
    for piece in pieces {
        let digits = piece.get(..4).filter(|digits| !digits.starts_with('+'));
        match digits.and_then(|digits| u16::from_str_radix(digits, 16).ok()) {
            Some(unit) => units.extend(std::iter::once(unit).chain(piece[4..].encode_utf16())),
            None => units.extend("\\u".encode_utf16().chain(piece.encode_utf16())),
        }
    }
    String::from_utf16_lossy(&units)
}
