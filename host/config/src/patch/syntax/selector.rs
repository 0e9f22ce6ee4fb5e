//! The headers of the nodes inside a patch.

use super::has::is_named;
use super::{Has, Pattern, split_at_clause};
use crate::Node;

/// Picks children: `TYPE[name],index:HAS[...]`.
pub struct Selector {
    pub kind: Pattern,
    pub name: Option<Pattern>,
    pub has: Has,
    index: i32,
    /// Whether it takes every match from its index on.
    pub takes_all: bool,
}

impl Selector {
    pub fn parse(text: &str) -> Result<Selector, String> {
        let (head, has) = match split_at_clause(text, "HAS") {
            Some((head, rest)) => (head, Some(rest.rsplit_once(']').map_or(rest, |(has, _)| has))),
            None => (text, None),
        };
        let mut fields = head.split(',');
        let (mut pieces, index) = (fields.next().unwrap_or_default().split('['), fields.next());
        Ok(Selector {
            kind: Pattern::new(pieces.next().unwrap_or_default()),
            // What follows the bracket joins the name, which is how a pass clause spoils the match.
            name: pieces.next().map(|name| match name.split_once(']') {
                Some((name, "")) => Pattern::new(name),
                _ => Pattern::new(&name.replace(']', "")),
            }),
            has: Has::parse(has.unwrap_or_default())?,
            index: index.and_then(|index| index.trim().parse().ok()).unwrap_or(0),
            takes_all: index == Some("*") || has.is_some_and(|has| !has.is_empty()),
        })
    }

    /// The places of the matches among the children of `parent`.
    pub fn select<'a>(&'a self, parent: &'a Node) -> impl Iterator<Item = usize> + 'a {
        let named = move || {
            let children = parent.children.iter().enumerate();
            children.filter(|(_, child)| is_named(child, &self.kind, self.name.as_ref()))
        };
        let start = match self.index {
            0 => 0,
            index @ 1.. => (index as usize).min(named().count().saturating_sub(1)),
            index => named().count().saturating_sub(index.unsigned_abs() as usize),
        };
        let matches = named().skip(start).filter(|(_, child)| self.has.holds(child));
        matches.map(|(at, _)| at).take(if self.takes_all { usize::MAX } else { 1 })
    }
}
