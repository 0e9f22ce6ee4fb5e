//! The type of a top-level node: operator, type, `[names]` and clauses.

use super::{Has, PREFIXES, Pattern, check_brackets, split_outside_brackets};
use crate::{Diagnostic, Diagnostics, Node, did_you_mean};

const CLAUSES: [&str; 8] = ["NEEDS", "HAS", "FIRST", "BEFORE", "FOR", "AFTER", "LAST", "FINAL"];

pub struct Header<'a> {
    /// A plain node has none.
    pub action: Option<Action>,
    pub kind: &'a str,
    /// With none, every node of the type matches.
    pub names: Vec<Pattern>,
    pub needs: Option<&'a str>,
    pub has: Option<Has>,
    pub pass: Option<Pass<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Edit,
    Copy,
    Delete,
}

#[derive(Clone, Copy)]
pub enum Pass<'a> {
    First,
    Mod(&'a str, Stage),
    Last(&'a str),
    Final,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Before,
    For,
    After,
}

impl std::fmt::Display for Pass<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Pass::First => write!(f, ":FIRST"),
            Pass::Mod(name, Stage::Before) => write!(f, ":BEFORE[{name}]"),
            Pass::Mod(name, Stage::For) => write!(f, ":FOR[{name}]"),
            Pass::Mod(name, Stage::After) => write!(f, ":AFTER[{name}]"),
            Pass::Last(name) => write!(f, ":LAST[{name}]"),
            Pass::Final => write!(f, ":FINAL"),
        }
    }
}

/// `name[argument]trailer`: the type with its names, or a clause.
struct Tag<'a> {
    name: &'a str,
    argument: Option<&'a str>,
    trailer: &'a str,
}

impl<'a> Tag<'a> {
    /// The text's brackets are balanced.
    fn parse(text: &'a str) -> Tag<'a> {
        let Some((name, rest)) = text.split_once('[') else {
            return Tag { name: text, argument: None, trailer: "" };
        };
        let mut depth = 1;
        let close = rest.bytes().position(|byte| {
            depth += i32::from(byte == b'[') - i32::from(byte == b']');
            depth == 0
        });
        let (argument, trailer) = rest.split_at(close.unwrap_or(rest.len()));
        Tag { name, argument: Some(argument), trailer: trailer.get(1..).unwrap_or_default() }
    }
}

/// The mod that a node's `:FOR[...]` makes count as installed, whatever else becomes of the node.
pub fn declared_mod(node: &Node) -> Option<&str> {
    let (name, _) = after_for(node.kind())?.split_once(']')?;
    Some(name).filter(|name| !name.is_empty())
}

fn after_for(text: &str) -> Option<&str> {
    let text = text.strip_prefix(PREFIXES)?;
    text.match_indices(':').find_map(|(at, _)| text[at..].strip_prefix(":FOR["))
}

impl<'a> Header<'a> {
    /// `None` if there is an error, which drops the node.
    pub fn parse(node: &'a Node, diagnostics: &mut Diagnostics) -> Option<Header<'a>> {
        let mut problems = Diagnostics::new();
        let header = Header::read(node, &mut problems).map_err(|error| problems.push(error)).ok();
        if after_for(node.kind()).is_some_and(|rest| !rest.contains(']')) {
            problems.push("this `:FOR[` is never closed".into());
        }
        let header = header.filter(|_| !problems.iter().any(Diagnostic::is_error));
        diagnostics.extend(problems.into_iter().map(|problem| problem.at(node.span())));
        header
    }

    fn read(node: &'a Node, problems: &mut Diagnostics) -> Result<Header<'a>, Diagnostic> {
        let text = node.kind();
        check_brackets(node)?;
        let action = match text.chars().next() {
            Some('@') => Some(Action::Edit),
            Some('+' | '$') => Some(Action::Copy),
            Some('!' | '-') => Some(Action::Delete),
            Some(other) if PREFIXES.contains(&other) => {
                let error =
                    Diagnostic::error(format!("`{other}` does not work on a top-level node"));
                return Err(error.hint("use `@` to edit, `+` to copy or `!` to delete".to_owned()));
            }
            _ => None,
        };
        let mut tags = Vec::new();
        for piece in split_outside_brackets(&text[usize::from(action.is_some())..], &[':']) {
            match Tag::parse(piece) {
                tag if tag.name.is_empty() && tags.is_empty() => Err("this node has no type")?,
                _ if piece.is_empty() => problems.push(ignored("a `:` with no clause after it")),
                tag if tag.name.is_empty() || tag.trailer.contains('[') => {
                    Err("these brackets lack the name of a clause, such as `:NEEDS`")?
                }
                tag => tags.push(tag),
            }
        }
        let (first, clauses) = (&tags[0], &tags[1..]);
        let mut header =
            Header { action, kind: first.name, names: vec![], needs: None, has: None, pass: None };
        match first.argument {
            Some("") => problems.push(ignored("`[]` with no name")),
            Some(_) if action.is_none() => problems.push(needs_operator("`[names]`")),
            Some(names) => header.names = names.split([',', '|']).map(Pattern::new).collect(),
            None => {}
        }
        let trailers = tags.iter().filter(|tag| !tag.trailer.is_empty());
        problems.extend(trailers.map(|tag| ignored(&format!("`{}` after the `]`", tag.trailer))));
        for clause in clauses {
            let problem = header.add(clause, problems).err();
            problems.extend(problem);
        }
        Ok(header)
    }

    fn add(&mut self, clause: &Tag<'a>, problems: &mut Diagnostics) -> Result<(), Diagnostic> {
        let Some(name) = CLAUSES.into_iter().find(|name| name.eq_ignore_ascii_case(clause.name))
        else {
            let warning = ignored(&format!("the unknown clause `:{}`", clause.name));
            return Err(warning.hint(did_you_mean(clause.name, CLAUSES)));
        };
        let argument = clause.argument.unwrap_or_default();
        if !matches!(name, "FIRST" | "FINAL") && argument.is_empty() {
            return Err(format!("`:{name}` needs something in its brackets").into());
        }
        if matches!(name, "FIRST" | "FINAL") && clause.argument.is_some() {
            problems.push(ignored(&format!("the `[{argument}]` of `:{name}`")));
        }
        let pass = match name {
            "NEEDS" => return set_once(&mut self.needs, argument, "`:NEEDS`"),
            _ if self.action.is_none() => return Err(needs_operator(&format!("`:{name}`"))),
            "HAS" => return set_once(&mut self.has, Has::parse(argument)?, "`:HAS`"),
            "FIRST" => Pass::First,
            "BEFORE" => Pass::Mod(argument, Stage::Before),
            "FOR" => Pass::Mod(argument, Stage::For),
            "AFTER" => Pass::Mod(argument, Stage::After),
            "LAST" => Pass::Last(argument),
            _ => Pass::Final,
        };
        set_once(&mut self.pass, pass, "pass")
    }

    /// Whether its names alone pick few enough nodes.
    pub fn has_literal_names(&self) -> bool {
        !self.names.is_empty() && self.names.iter().all(|pattern| pattern.literal().is_some())
    }

    pub fn matches_name(&self, node: &Node) -> bool {
        let is_listed = |name| self.names.iter().any(|pattern| pattern.matches(name));
        self.names.is_empty() || node.value("name").is_some_and(is_listed)
    }

    /// Whether it matches a node of its type.
    pub fn matches(&self, node: &Node) -> bool {
        self.matches_name(node) && self.has.as_ref().is_none_or(|has| has.holds(node))
    }
}

fn set_once<T>(place: &mut Option<T>, value: T, what: &str) -> Result<(), Diagnostic> {
    if place.is_some() {
        return Err(ignored(&format!("a second {what}")));
    }
    *place = Some(value);
    Ok(())
}

fn ignored(what: &str) -> Diagnostic {
    Diagnostic::warning(format!("{what} is ignored"))
}

fn needs_operator(what: &str) -> Diagnostic {
    Diagnostic::error(format!("only a patch can have {what}"))
        .hint("put `@` before the type to edit existing nodes".to_owned())
}
