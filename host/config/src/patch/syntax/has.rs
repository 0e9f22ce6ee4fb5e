//! `:HAS[...]`.

use super::{Pattern, split_at_clause, split_name, split_outside_brackets};
use crate::patch::number;
use crate::{MAX_DEPTH, Node};

/// Terms that must all hold.
#[derive(Default)]
pub struct Has {
    pub terms: Vec<Term>,
}

pub struct Term {
    pub text: Box<str>,
    pub subject: Subject,
    pub negated: bool,
    pub nested: Has,
}

pub enum Subject {
    Child {
        kind: Pattern,
        name: Option<Pattern>,
    },
    Value {
        key: Box<str>,
        test: Test,
    },
    /// A term with no known prefix, which never holds.
    Unknown,
}

pub enum Test {
    Exists,
    Matches(Pattern),
    Above(f64),
    Below(f64),
}

impl Has {
    /// Reads what stands between the brackets.
    pub fn parse(text: &str) -> Result<Has, String> {
        Has::parse_at(text, 0)
    }

    fn parse_at(text: &str, depth: usize) -> Result<Has, String> {
        if depth > MAX_DEPTH {
            return Err(format!("`:HAS` nests more than {MAX_DEPTH} deep"));
        }
        let terms = split_outside_brackets(text, &[',', '&']).filter(|term| !term.is_empty());
        Ok(Has { terms: terms.map(|term| Term::parse(term, depth)).collect::<Result<_, _>>()? })
    }

    pub fn holds(&self, node: &Node) -> bool {
        self.first_unmet(node).is_none()
    }

    pub fn first_unmet(&self, node: &Node) -> Option<&Term> {
        self.terms.iter().find(|term| !term.holds(node))
    }
}

impl Term {
    fn parse(text: &str, depth: usize) -> Result<Term, String> {
        let (own, nested) = split_at_clause(text, "HAS").unwrap_or((text, ""));
        let nested = Has::parse_at(nested.strip_suffix(']').unwrap_or(nested), depth + 1)?;
        let (head, argument) = split_name(own);
        let mut characters = head.chars();
        let prefix = characters.next().ok_or_else(|| {
            format!("the `:HAS` term `{text}` must start with `@`, `!`, `#` or `~` and a name")
        })?;
        let name = characters.as_str();
        let subject = match (prefix, argument) {
            ('@' | '!', _) => {
                Subject::Child { kind: Pattern::new(name), name: argument.map(Pattern::new) }
            }
            ('#' | '~', None) | ('~', Some("")) => {
                Subject::Value { key: name.into(), test: Test::Exists }
            }
            ('#' | '~', Some(test)) => Subject::Value { key: name.into(), test: Test::parse(test) },
            _ => Subject::Unknown,
        };
        Ok(Term { text: text.into(), subject, negated: matches!(prefix, '!' | '~'), nested })
    }

    fn holds(&self, node: &Node) -> bool {
        match &self.subject {
            Subject::Child { kind, name } => {
                let mut children = node.children.iter();
                let found =
                    children.any(|c| is_named(c, kind, name.as_ref()) && self.nested.holds(c));
                found != self.negated
            }
            Subject::Value { key, test } => {
                let found = node.entries_of(key).any(|entry| test.passes(entry.value()));
                found != self.negated && self.nested.holds(node)
            }
            Subject::Unknown => false,
        }
    }

    /// The one name or value that the term looks for, if it is that plain.
    pub fn literal_argument(&self) -> Option<&str> {
        match &self.subject {
            Subject::Child { name: Some(pattern), .. }
            | Subject::Value { test: Test::Matches(pattern), .. } => pattern.literal(),
            _ => None,
        }
    }
}

impl Test {
    fn parse(text: &str) -> Test {
        let bound = |sign| text.strip_prefix(sign).and_then(number::parse);
        let compared = bound('>').map(Test::Above).or_else(|| bound('<').map(Test::Below));
        compared.unwrap_or_else(|| Test::Matches(Pattern::new(text)))
    }

    fn passes(&self, value: &str) -> bool {
        match self {
            Test::Exists => true,
            Test::Matches(pattern) => pattern.matches(value),
            Test::Above(bound) => number::parse(value).is_some_and(|number| number > *bound),
            Test::Below(bound) => number::parse(value).is_some_and(|number| number < *bound),
        }
    }
}

#[inline]
pub(super) fn is_named(node: &Node, kind: &Pattern, name: Option<&Pattern>) -> bool {
    kind.literal().map_or_else(|| kind.matches(node.kind()), |kind| node.is(kind))
        && name.is_none_or(|name| node.value("name").is_some_and(|own| name.matches(own)))
}
