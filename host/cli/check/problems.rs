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
    let is_many = |problems: &[&Problem]| !in_full && problems.len() > FEW;
    let is_abridged = is_many(&errors) || is_many(&warnings);
    if is_many(&warnings) {
        // The summary names these.
        let spans = inert.iter().filter_map(|module| module.span.as_ref());
        let places: BTreeSet<_> =
            spans.map(|span| (Some(span.file()), Some(span.line()))).collect();
        warnings.retain(|warning| !places.contains(&(warning.file.as_deref(), warning.line)));
        let lines = examples(&warnings).into_iter().map(|warning| format!("warning: {warning}\n"));
        _ = writeln!(std::io::stderr(), "{}", printable(&lines.collect::<String>()));
    } else {
        console.show(warnings.iter().map(|warning| warning.diagnostic.clone()));
    }
    // Errors come last, so that they are what stays on the screen.
    match is_many(&errors) {
        true => console.show(examples(&errors)),
        false => console.show(errors.iter().map(|error| error.diagnostic.clone())),
    }
    is_abridged
}

fn examples(problems: &[&Problem]) -> Vec<Diagnostic> {
    let mut kinds: BTreeMap<_, Vec<&Problem>> = BTreeMap::new();
    problems.iter().for_each(|problem| kinds.entry(problem.kind()).or_default().push(problem));
    let mut shown = Vec::new();
    for alike in kinds.into_values() {
        let count = if alike.len() > EXAMPLES { 1 } else { alike.len() };
        let more = (alike.len() > count)
            .then(|| format!("{} more like it", grouped((alike.len() - count) as f64, 0)));
        shown.extend(
            alike[..count].iter().map(|problem| problem.diagnostic.clone().hint(more.clone())),
        );
    }
    shown
}
