//! How two databases differ.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Config, Patched};
use crate::Node;
use crate::write::write_value;

/// A top-level node that is not the same in both.
pub struct Difference<'a> {
    pub before: Option<&'a Config>,
    pub after: Option<&'a Config>,
    /// For a node that is in both: its lines that are not, as `path/key = value`, with whether each
    /// is new. There are none if only the order differs.
    pub lines: Vec<(bool, String)>,
}

impl Patched {
    /// The changed and added nodes in order, and then the deleted. Both must come from one reading of the files.
    pub fn differences_from<'a>(&'a self, before: &'a Patched) -> Vec<Difference<'a>> {
        let identity = |config: &'a Config| {
            (config.node.span().map(|span| span.identity()), config.node.value("name"))
        };
        let mut unpaired: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (at, config) in before.configs.iter().enumerate().rev() {
            unpaired.entry(identity(config)).or_default().push(at);
        }
        let mut differences = Vec::new();
        for after in &self.configs {
            let before =
                unpaired.get_mut(&identity(after)).and_then(Vec::pop).map(|at| &before.configs[at]);
            let is_same = |old: &Config| {
                Arc::ptr_eq(&old.node, &after.node)
                    || old.node.to_string() == after.node.to_string()
            };
            if !before.is_some_and(is_same) {
                let lines = before.map(|before| changed_lines(&before.node, &after.node));
                differences.push(Difference {
                    before,
                    after: Some(after),
                    lines: lines.unwrap_or_default(),
                });
            }
        }
        let mut deleted: Vec<usize> = unpaired.into_values().flatten().collect();
        deleted.sort_unstable();
        let deleted = deleted.into_iter().map(|at| Some(&before.configs[at]));
        differences.extend(deleted.map(|before| Difference { before, after: None, lines: vec![] }));
        differences
    }
}

/// Each new line comes right after the old one of its path and key, if there is one.
fn changed_lines(before: &Node, after: &Node) -> Vec<(bool, String)> {
    let (mut old, mut new) = (Vec::new(), Vec::new());
    flatten(before, "", &mut old);
    flatten(after, "", &mut new);
    let (removed, added) = (surplus(&old, &new), surplus(&new, &old));
    let mut lines: Vec<_> =
        removed.map(|line| (false, line)).chain(added.map(|line| (true, line))).collect();
    let mut ranks = FxHashMap::default();
    for (rank, (_, (key, _))) in lines.iter().enumerate() {
        ranks.entry(key).or_insert(rank);
    }
    lines.sort_by_cached_key(|(_, (key, _))| ranks[key]);
    lines.into_iter().map(|(is_new, (key, value))| (is_new, format!("{key}{value}"))).collect()
}

/// A path with its key, and the rest of the line.
type Line = (String, String);

fn surplus<'a>(lines: &'a [Line], others: &'a [Line]) -> impl Iterator<Item = &'a Line> {
    let mut counts: FxHashMap<&Line, isize> = FxHashMap::default();
    others.iter().for_each(|line| *counts.entry(line).or_default() += 1);
    lines.iter().filter(move |line| {
        let count = counts.entry(line).or_default();
        *count -= 1;
        *count < 0
    })
}

fn flatten(node: &Node, path: &str, lines: &mut Vec<Line>) {
    for entry in &node.entries {
        let mut value = String::from(" = ");
        write_value(entry.value(), &mut value);
        lines.push((format!("{path}{}", entry.key()), value));
    }
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    for child in &node.children {
        let count = seen.entry(child.label()).or_default();
        let index = if *count == 0 { String::new() } else { format!(",{count}") };
        *count += 1;
        let path = format!("{path}{}{index}", child.label());
        if child.entries.is_empty() && child.children.is_empty() {
            lines.push((path.clone(), " {}".into()));
        }
        flatten(child, &(path + "/"), lines);
    }
}
