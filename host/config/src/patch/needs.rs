//! Which mods are installed, and `:NEEDS[...]`.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Install;
use super::syntax::{declared_mod, split_at_clause};
use crate::{Diagnostic, Diagnostics, Entry, Node, Span};

pub struct Installed<'a> {
    /// In lower case, as are those of `declared`.
    present: FxHashSet<String>,
    /// Those that a `:FOR` names.
    declared: FxHashSet<String>,
    folders: &'a BTreeSet<String>,
}

impl<'a> Installed<'a> {
    pub fn new(install: &'a Install) -> Installed<'a> {
        let present = install.mods.iter().map(String::as_str).chain(["ModuleManager"]);
        let nodes = install.files.iter().flat_map(|file| &file.root.children);
        let declared: FxHashSet<&str> = nodes.filter_map(|node| declared_mod(node)).collect();
        Installed {
            present: present.map(str::to_lowercase).collect(),
            declared: declared.into_iter().map(str::to_lowercase).collect(),
            folders: &install.folders,
        }
    }

    pub fn has_mod(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.present.contains(&name) || self.declared.contains(&name)
    }

    /// Whether it counts as installed without any `:FOR`.
    pub fn is_present(&self, name: &str) -> bool {
        self.present.contains(&name.to_lowercase())
    }

    /// The first of the expression's conditions that does not hold.
    pub fn first_unmet<'b>(&self, expression: &'b str) -> Option<&'b str> {
        let holds = |name: &str| match name.strip_prefix('!') {
            Some(name) => !self.has(name),
            None => self.has(name),
        };
        expression.split([',', '&']).find(|condition| !condition.split('|').any(holds))
    }

    fn has(&self, name: &str) -> bool {
        if !name.contains('/') {
            return self.has_mod(name);
        }
        let steps: Vec<&str> = name.split('/').filter(|step| !step.is_empty()).collect();
        steps.is_empty() || self.folders.contains(&steps.join("/"))
    }

    /// The node without its inner clauses and without what they rule out, if that is another node.
    pub fn resolve(&self, node: &Node) -> Result<Option<Node>, Diagnostics> {
        self.resolve_contents(node).map_err(|mut errors| {
            let message = format!("this `{}` is dropped for a broken `:NEEDS` inside", node.kind());
            errors.push(Diagnostic::error(message).at(node.span()));
            errors
        })
    }

    fn resolve_contents(&self, node: &Node) -> Result<Option<Node>, Diagnostics> {
        let mut copy: Option<Node> = None;
        if node.entries.iter().any(|entry| clause(entry.key()).is_some()) {
            let mut kept = Vec::with_capacity(node.entries.len());
            for entry in &node.entries {
                kept.extend(match self.judge(entry.key(), || entry.span())? {
                    Verdict::NoClause => Some(entry.clone()),
                    Verdict::Met(before, "") => Some(entry.narrowed(0..before.len())),
                    Verdict::Met(before, after) => {
                        Some(Entry::new(&[before, after].concat(), entry.value(), entry.span()))
                    }
                    Verdict::Unmet => None,
                });
            }
            copy.insert(node.clone()).entries = kept;
        }
        let mut kept: Option<Vec<Arc<Node>>> = None;
        for (at, child) in node.children.iter().enumerate() {
            let replacement = match self.judge(child.kind(), || child.span())? {
                Verdict::NoClause => self.resolve(child)?.map(Some),
                Verdict::Met(before, after) => {
                    let mut child = self.resolve(child)?.unwrap_or_else(|| Node::clone(child));
                    child.set_kind(&[before, after].concat());
                    Some(Some(child))
                }
                Verdict::Unmet => Some(None),
            };
            match (replacement, &mut kept) {
                (None, None) => {}
                (None, Some(kept)) => kept.push(child.clone()),
                (Some(new), kept) => kept
                    .get_or_insert_with(|| node.children[..at].to_vec())
                    .extend(new.map(Arc::new)),
            }
        }
        if let Some(kept) = kept {
            copy.get_or_insert_with(|| node.clone()).children = kept;
        }
        Ok(copy)
    }

    fn judge<'b>(
        &self,
        text: &'b str,
        span: impl Fn() -> Option<Span>,
    ) -> Result<Verdict<'b>, Diagnostics> {
        let error = |message| Err(vec![Diagnostic::error(message).at(span())]);
        match clause(text) {
            None => Ok(Verdict::NoClause),
            Some((_, None)) => error("this `:NEEDS[` is never closed"),
            Some((_, Some(("", _)))) => error("`:NEEDS` needs something in its brackets"),
            Some((_, Some((expression, _)))) if self.first_unmet(expression).is_some() => {
                Ok(Verdict::Unmet)
            }
            Some((before, Some((_, after)))) => Ok(Verdict::Met(before, after)),
        }
    }
}

enum Verdict<'a> {
    NoClause,
    /// With the text before and after the clause.
    Met(&'a str, &'a str),
    Unmet,
}

/// The text before the clause and, if it is closed, its expression and the text after it.
#[inline]
fn clause(text: &str) -> Option<(&str, Option<(&str, &str)>)> {
    split_at_clause(text, "NEEDS").map(|(before, rest)| (before, rest.split_once(']')))
}

/// The expression and place of each clause inside a node, at any depth.
pub fn inner_clauses(node: &Node) -> Vec<(&str, Option<Span>)> {
    let mut found = Vec::new();
    node.walk(&mut |node| {
        let keys = node.entries.iter().filter_map(|e| Some((clause(e.key())?.1?.0, e.span())));
        let kinds = node.children.iter().filter_map(|c| Some((clause(c.kind())?.1?.0, c.span())));
        found.extend(keys.chain(kinds));
    });
    found
}
