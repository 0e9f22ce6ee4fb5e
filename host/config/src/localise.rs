use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Node;

/// The English text of every localisation tag.
#[derive(Default)]
pub struct Dictionary {
    texts: FxHashMap<String, String>,
}

impl Dictionary {
    /// Takes the tags of a file's `Localization` nodes. A tag's first definition wins.
    pub fn learn(&mut self, file: &Node) {
        let tables = file.children_of("Localization").flat_map(|node| node.children_of("en-us"));
        for entry in tables.flat_map(|table| &table.entries) {
            let text = || decode_code_units(entry.value());
            self.texts.entry(entry.key().to_owned()).or_insert_with(text);
        }
    }

    /// Replaces each value that is a tag, and decodes `\n`, `\t` and `\"` in all.
    pub fn localise(&self, node: &mut Node) {
        for entry in &mut node.entries {
            if let Some(text) = self.texts.get(entry.value()) {
                entry.set_value(text);
            }
            if entry.value().contains('\\') {
                let text = entry.value().replace("\\n", "\n").replace("\\t", "\t");
                entry.set_value(&text.replace("\\\"", "\""));
            }
        }
        for child in &mut node.children {
            self.localise(Arc::make_mut(child));
        }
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
