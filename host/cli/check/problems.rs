//! Shows problems: in full while they are few, and by kind when they are many.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use crossfeed_config::{Diagnostic, Span};
use crossfeed_runtime::database::Database;
use serde::Serialize;

use super::inert::InertModule;
use crate::console::{Console, printable};
use crate::units::grouped;

/// Up to so many errors, and so many warnings, are all shown in full.
const FEW: usize = 20;
/// Of more, a mod that has over so many of one kind shows only the first.
const EXAMPLES: usize = 3;
/// Of the others, so many names are given.
const NAMES: usize = 10;

#[derive(Serialize)]
pub struct Problem {
    severity: &'static str,
    #[serde(rename = "mod")]
    pub owner: Option<String>,
    file: Option<String>,
    line: Option<usize>,
    message: String,
    hints: Vec<String>,
    #[serde(skip)]
    diagnostic: Diagnostic,
}

impl Problem {
    pub fn new(diagnostic: Diagnostic, database: &Database) -> Problem {
        let span = diagnostic.span.as_ref();
        Problem {
            severity: if diagnostic.is_error() { "error" } else { "warning" },
            owner: span.and_then(|span| database.owner_of(span.file())).map(String::from),
            file: span.map(|span| span.file().into()),
            line: span.map(Span::line),
            message: diagnostic.message.clone(),
            hints: diagnostic.hints.clone(),
            diagnostic,
        }
    }

    pub fn is_error(&self) -> bool {
        self.diagnostic.is_error()
    }

    /// Whether it is in the mod's files, names one of them, or has no place at all.
    pub fn concerns(&self, name: &str, database: &Database) -> bool {
        let words = self.hints.iter().chain([&self.message]).flat_map(|text| text.split(' '));
        let mut files = words.filter(|word| word.contains(['/', '\\']) && !word.contains('`'));
        self.file.is_none()
            || self.owner.as_deref() == Some(name)
            || files.any(|file| database.owner_of(file) == Some(name))
    }

    /// The first name in its message.
    fn subject(&self) -> Option<&str> {
        self.message.split('`').nth(1)
    }

    /// Its mod, and its message without the names and numbers.
    fn kind(&self) -> (Option<&str>, String) {
        let words = self.message.split('`').step_by(2).flat_map(str::chars);
        (self.owner.as_deref(), words.filter(|character| !character.is_ascii_digit()).collect())
    }
}

/// Returns whether any were shortened or left out.
pub fn show(
    console: &mut Console,
    problems: &[Problem],
    inert: &[InertModule],
    in_full: bool,
) -> bool {
    let (errors, mut warnings): (Vec<&Problem>, Vec<&Problem>) =
        problems.iter().partition(|problem| problem.is_error());
    let [many_errors, many_warnings] = [&errors, &warnings].map(|all| !in_full && all.len() > FEW);
    if many_warnings {
        // The summary names these.
        let spans = inert.iter().filter_map(|module| module.span.as_ref());
        let places: BTreeSet<_> =
            spans.map(|span| (Some(span.file()), Some(span.line()))).collect();
        warnings.retain(|warning| !places.contains(&(warning.file.as_deref(), warning.line)));
    }
    let [errors, warnings] =
        [(errors, many_errors), (warnings, many_warnings)].map(|(all, many)| match many {
            true => examples(&all),
            false => all.iter().map(|problem| problem.diagnostic.clone()).collect(),
        });
    if many_warnings && warnings.len() > FEW {
        let lines: String =
            warnings.iter().map(|warning| format!("warning: {warning}\n")).collect();
        _ = writeln!(std::io::stderr(), "{}", printable(&lines));
    } else {
        console.show(warnings);
    }
    // Errors come last, so that they are what stays on the screen.
    console.show(errors);
    many_errors || many_warnings
}

fn examples(problems: &[&Problem]) -> Vec<Diagnostic> {
    let mut kinds: BTreeMap<_, Vec<&Problem>> = BTreeMap::new();
    problems.iter().for_each(|problem| kinds.entry(problem.kind()).or_default().push(problem));
    let mut shown = Vec::new();
    for alike in kinds.into_values() {
        let count = if alike.len() > EXAMPLES { 1 } else { alike.len() };
        let more = (alike.len() > count).then(|| mention(&alike[count..], alike[0]));
        shown.extend(
            alike[..count].iter().map(|problem| problem.diagnostic.clone().hint(more.clone())),
        );
    }
    shown
}

/// Says how many are left out, and what they name that the one shown does not.
fn mention(rest: &[&Problem], shown: &Problem) -> String {
    let mut seen = BTreeSet::from([shown.subject()]);
    let subjects = rest.iter().map(|problem| problem.subject());
    let mut names: Vec<&str> = subjects.filter(|&name| seen.insert(name)).flatten().collect();
    if names.len() > NAMES {
        names.splice(NAMES.., ["…"]);
    }
    let names =
        if names.is_empty() { String::new() } else { format!(", about {}", names.join(", ")) };
    format!("{} more like it{names}", grouped(rest.len() as f64, 0))
}
