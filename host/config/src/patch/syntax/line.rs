//! The value lines of a patch: `<prefix>key,index[element] <op>= value`.

use std::rc::Rc;

use super::path::{separator, split_run};
use super::{Key, PREFIXES, Path};
use crate::Entry;

pub struct Line {
    pub action: LineAction,
    /// The line with its bare key: what it adds or sets, if it has no variables or operator.
    pub entry: Entry,
    pub index: Option<Index>,
    pub element: Option<(Index, char)>,
    pub operator: Option<Operator>,
    pub template: Option<Template>,
    /// Whether part of the key could not be read, and is ignored.
    pub has_leftovers: bool,
}

pub enum LineAction {
    Append,
    Edit,
    Copy,
    Delete,
    Replace,
    Create,
    Rename,
    Assign(Rc<Assignment>),
    Nothing,
    /// The line has these errors, which count each time that it is run.
    Fail(Vec<String>),
}

/// `*path = value`.
pub struct Assignment {
    pub path: Path,
    pub key: Key,
    pub operator: Option<Operator>,
    pub entry: Entry,
}

impl Assignment {
    pub fn is_inert(&self) -> bool {
        self.key.element.is_some() || matches!(self.operator, Some(Operator::Regex))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Index {
    At(usize),
    All,
}

#[derive(Clone, Copy)]
pub enum Operator {
    Arithmetic(fn(f64, f64) -> f64),
    Regex,
}

/// A value with variables, or what is wrong with it.
pub type Template = Result<Vec<Piece>, String>;

pub enum Piece {
    Text(Box<str>),
    Variable(Path, Key),
}

impl Line {
    pub fn parse(entry: &Entry) -> Line {
        Line::read(entry)
            .unwrap_or_else(|errors| Line::bare(LineAction::Fail(errors), entry.clone()))
    }

    /// Whether running the line adds just what it says.
    pub fn is_literal(entry: &Entry) -> bool {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        !entry.key().is_empty()
            && entry.key().bytes().all(is_plain)
            && !has_variables(entry.value())
    }

    pub fn has_wildcards(&self) -> bool {
        self.entry.key().bytes().any(|byte| byte == b'*' || byte == b'?')
    }

    fn bare(action: LineAction, entry: Entry) -> Line {
        let (index, element, operator, template) = (None, None, None, None);
        Line { action, entry, index, element, operator, template, has_leftovers: false }
    }

    fn read(entry: &Entry) -> Result<Line, Vec<String>> {
        let start = usize::from(entry.key().starts_with(PREFIXES));
        let (text, operator) = split_operator(&entry.key()[start..]);
        let action = match &entry.key()[..start] {
            "@" => LineAction::Edit,
            "+" | "$" => LineAction::Copy,
            "!" | "-" => LineAction::Delete,
            "%" => LineAction::Replace,
            "&" => LineAction::Create,
            "|" => return Ok(Line::bare(LineAction::Rename, entry.clone())),
            "#" => return Ok(Line::bare(LineAction::Nothing, entry.clone())),
            "*" => {
                let (path, key) = Path::to_value(text).map_err(|error| vec![error])?;
                let assignment = Assignment { path, key, operator, entry: entry.clone() };
                return Ok(Line::bare(LineAction::Assign(Rc::new(assignment)), entry.clone()));
            }
            _ => LineAction::Append,
        };
        let skipped =
            text.find(is_key_character).ok_or_else(|| vec!["this line has no key".into()])?;
        let (key, rest) = split_key(&text[skipped..]);
        let (index, rest) = match rest.strip_prefix(',') {
            Some(rest) => split_index(rest).map(|(index, rest)| (Some(index), rest))?,
            None => (None, rest),
        };
        let element = rest.strip_prefix('[').and_then(|rest| split_index(rest).ok());
        let element = element.and_then(|(index, rest)| Some((index, separator(rest)?)));
        let line = Line {
            action,
            entry: entry.narrowed(start + skipped..start + skipped + key.len()),
            index,
            element: element.map(|(index, (separator, _))| (index, separator)),
            operator,
            template: has_variables(entry.value()).then(|| parse_template(&entry.value()[1..])),
            has_leftovers: skipped > 0 || !element.map_or(rest, |(_, (_, rest))| rest).is_empty(),
        };
        if matches!(line.action, LineAction::Replace | LineAction::Create) {
            let faults = [(index.is_some(), "an index"), (line.has_wildcards(), "wildcards")];
            let faults = faults.into_iter().filter(|(found, _)| *found);
            let prefix = &entry.key()[..start];
            let errors: Vec<_> =
                faults.map(|(_, what)| format!("a `{prefix}` line cannot have {what}")).collect();
            if !errors.is_empty() {
                return Err(errors);
            }
        }
        Ok(line)
    }
}

fn split_operator(text: &str) -> (&str, Option<Operator>) {
    let [_, .., b' ' | b'\t', sign] = *text.as_bytes() else { return (text, None) };
    let operator = match sign {
        b'+' => Operator::Arithmetic(|a, b| a + b),
        b'-' => Operator::Arithmetic(|a, b| a - b),
        b'*' => Operator::Arithmetic(|a, b| a * b),
        b'/' => Operator::Arithmetic(|a, b| a / b),
        b'!' => Operator::Arithmetic(f64::powf),
        b'^' => Operator::Regex,
        _ => return (text, None),
    };
    (text[..text.len() - 1].trim_end(), Some(operator))
}

fn is_key_character(character: char) -> bool {
    character.is_alphanumeric()
        || matches!(
            character,
            '_' | ' ' | '&' | '-' | '.' | '?' | '*' | '#' | '+' | '/' | '^' | '!' | '(' | ')'
        )
}

fn is_index_character(character: char) -> bool {
    character.is_ascii_digit() || character == '*'
}

fn split_key(text: &str) -> (&str, &str) {
    let mut rest = split_run(text, is_key_character).1;
    while let Some(more) =
        rest.strip_prefix(',').filter(|more| !more.starts_with(is_index_character))
    {
        rest = split_run(more, is_key_character).1;
    }
    text.split_at(text.len() - rest.len())
}

fn split_index(text: &str) -> Result<(Index, &str), Vec<String>> {
    let (index, rest) = split_run(text, is_index_character);
    match index.parse::<i32>() {
        Ok(number) => Ok((Index::At(number as usize), rest)),
        Err(_) if index == "*" => Ok((Index::All, rest)),
        Err(_) => Err(vec![format!("`{index}` is not an index")]),
    }
}

fn has_variables(value: &str) -> bool {
    value.starts_with('#') && value.matches('$').nth(1).is_some()
}

fn parse_template(text: &str) -> Template {
    if text.matches('$').count() % 2 == 1 {
        return Err("a variable lacks its closing `$`".into());
    }
    let piece = |(at, text): (usize, &str)| match at % 2 {
        0 => Ok(Piece::Text(text.into())),
        _ => Path::to_value(text).map(|(path, key)| Piece::Variable(path, key)),
    };
    text.split('$').enumerate().map(piece).collect()
}
