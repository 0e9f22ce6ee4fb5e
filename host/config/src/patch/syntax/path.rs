//! The paths of variables, assignments and pastes.

use super::{Pattern, Selector, split_name};

/// Steps from one node to another.
pub struct Path {
    pub text: Box<str>,
    pub steps: Vec<Step>,
}

pub enum Step {
    /// The top-level node.
    Top,
    Parent,
    /// The first such node of the database.
    Stored {
        kind: Box<str>,
        name: Option<Pattern>,
    },
    Child(Selector),
    /// The nothing after a final `/`.
    Empty,
}

/// The end of a path to a value: `key,index[n,c]`.
pub struct Key {
    pub name: Box<str>,
    pub index: usize,
    pub element: Option<(usize, char)>,
}

impl Path {
    pub fn to_node(text: &str) -> Result<Path, String> {
        let (mut path, last) = Path::before_last(text)?;
        path.steps.push(if last.is_empty() { Step::Empty } else { Step::parse(last)? });
        Ok(path)
    }

    pub fn to_value(text: &str) -> Result<(Path, Key), String> {
        let (mut path, last) = Path::before_last(text)?;
        path.steps.extend(last.is_empty().then_some(Step::Empty));
        Ok((path, Key::parse(last)))
    }

    fn before_last(text: &str) -> Result<(Path, &str), String> {
        let (mut steps, mut rest) = (Vec::new(), text);
        while let Some((step, after)) = rest.split_once('/') {
            // The slash of `key[1,/]` divides the value, not the path.
            if step.ends_with(',') && after.starts_with(']') {
                break;
            }
            steps.push(Step::parse(step)?);
            rest = after;
        }
        Ok((Path { text: text.into(), steps }, rest))
    }
}

impl Step {
    fn parse(text: &str) -> Result<Step, String> {
        Ok(match (text, text.strip_prefix('@').map(split_name)) {
            ("", _) => Step::Top,
            ("..", _) => Step::Parent,
            (_, Some((kind, name))) => {
                Step::Stored { kind: kind.into(), name: name.map(Pattern::new) }
            }
            _ => Step::Child(Selector::parse(text)?),
        })
    }
}

impl Key {
    fn parse(text: &str) -> Key {
        let is_allowed = |c: char| c.is_alphanumeric() || "_&-.".contains(c);
        let (name, rest) = split_run(text.trim_start_matches(|c| !is_allowed(c)), is_allowed);
        let (index, rest) = rest.strip_prefix(',').and_then(leading_number).unwrap_or((0, rest));
        let element = rest.strip_prefix('[').and_then(leading_number);
        let element = element.and_then(|(number, rest)| Some((number, separator(rest)?.0)));
        Key { name: name.into(), index, element }
    }
}

pub(super) fn split_run(text: &str, belongs: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|character| !belongs(character)).unwrap_or(text.len()))
}

fn leading_number(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) = split_run(text, |c| c.is_ascii_digit());
    (!digits.is_empty()).then(|| (digits.parse().unwrap_or(usize::MAX), rest))
}

/// Reads the `]` or `,c]` that ends an element, and returns its separator and the rest.
pub(super) fn separator(text: &str) -> Option<(char, &str)> {
    if let Some(rest) = text.strip_prefix(']') {
        return Some((',', rest));
    }
    let mut characters = text.strip_prefix(',')?.chars();
    Some((characters.next()?, characters.as_str().strip_prefix(']')?))
}
