//! The order of passes.

use rustc_hash::FxHashMap;

use super::syntax::{Pass, Stage};

/// Signs in the order that .NET sorts them, which is before digits and letters.
const SIGNS: &str = " !\"#$%&()*,./:;?@[\\]^_`{|}~+<=>";

/// Sorts by pass, and keeps the order within each.
pub fn sort<'a, T>(items: &mut [T], pass_of: impl Fn(&T) -> Option<Pass<'a>>) {
    let name_of = |item| match pass_of(item)? {
        Pass::Mod(name, _) | Pass::Last(name) => Some(name),
        Pass::First | Pass::Final => None,
    };
    let mut ranks: FxHashMap<&str, usize> =
        items.iter().filter_map(name_of).map(|name| (name, 0)).collect();
    let mut names: Vec<_> = ranks.keys().map(|&name| (collation_key(name), name)).collect();
    names.sort_unstable();
    for (rank, spellings) in names.chunk_by(|a, b| a.0 == b.0).enumerate() {
        ranks.extend(spellings.iter().map(|&(_, name)| (name, rank)));
    }
    items.sort_by_cached_key(|item| match pass_of(item) {
        Some(Pass::First) => (0, 0, Stage::For),
        None => (1, 0, Stage::For),
        Some(Pass::Mod(name, stage)) => (2, ranks[name], stage),
        Some(Pass::Last(name)) => (3, ranks[name], Stage::For),
        Some(Pass::Final) => (4, 0, Stage::For),
    });
}

/// Case is ignored, and hyphens and apostrophes only break ties.
fn collation_key(name: &str) -> (Vec<usize>, Vec<(usize, char)>) {
    let (mut weights, mut ties) = (Vec::new(), Vec::new());
    for character in name.to_lowercase().chars() {
        match character {
            '\'' | '-' => ties.push((weights.len(), character)),
            _ => weights.push(SIGNS.find(character).unwrap_or(SIGNS.len() + character as usize)),
        }
    }
    (weights, ties)
}
