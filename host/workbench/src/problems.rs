//! What is wrong now: modules that have stopped, and errors in files that have yet to be mended.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Source};
use crossfeed_runtime::{Reload, has_extension};
use crossfeed_sim::{Fault, Host};
use serde::Serialize;

const MAX_SHOWN: usize = 50;
/// Lines on each side of the one at fault.
const CONTEXT: usize = 1;
const MAX_LINE_CHARS: usize = 240;

#[derive(Clone, Serialize)]
pub(crate) struct Problem {
    message: String,
    file: Option<String>,
    line: Option<usize>,
    /// Numbered lines of the file.
    excerpt: Vec<(usize, String)>,
    /// The id of a part that it has stopped, and how many it has.
    part: Option<String>,
    count: usize,
    /// Whether it is in a config that runs as it is, so that a reload will not say it again.
    #[serde(skip)]
    is_said_once: bool,
}

#[derive(Default)]
pub(crate) struct Problems {
    errors: Vec<Problem>,
    /// By name: each file as it was when an error last pointed into it.
    sources: HashMap<String, Arc<Source>>,
}

impl Problems {
    /// `from_files` says that they come of loading mods. Other errors are for the log alone.
    pub fn note(&mut self, host: &Host, diagnostics: &[Diagnostic], from_files: Option<Cause>) {
        let errors: Vec<_> = diagnostics.iter().filter(|it| it.is_error()).collect();
        for span in errors.iter().filter_map(|error| error.span.as_ref()) {
            self.sources.insert(span.file().into(), span.source.clone());
        }
        let Some(cause) = from_files else { return };
        if let Cause::Reload(Reload { files, .. }) = cause {
            let is_edited = |file: &String| files.iter().any(|path| path.ends_with(file));
            self.errors.retain(|it| it.is_said_once && !it.file.as_ref().is_some_and(is_edited));
        }
        let headings: Vec<String> = host.standing_faults().iter().map(Fault::heading).collect();
        let is_fault = |error: &Diagnostic| headings.iter().any(|it| error.message.starts_with(it));
        for error in errors.into_iter().filter(|error| !is_fault(error)).take(MAX_SHOWN) {
            let message = Diagnostic { span: None, ..error.clone() }.to_string();
            let file = error.span.as_ref().map(|span| span.file().to_owned());
            let line = error.span.as_ref().and_then(|span| span.known_line());
            let is_config = file.as_ref().is_some_and(|file| has_extension(file, "cfg"));
            let is_said_once =
                is_config && !matches!(cause, Cause::Reload(Reload { is_behind: true, .. }));
            if self.errors.iter().all(|known| (&known.message, &known.file) != (&message, &file)) {
                self.errors.push(Problem { is_said_once, ..self.problem(message, file, line) });
            }
        }
    }

    pub fn all(&self, host: &Host) -> Vec<Problem> {
        // A thousand copies of a part fail alike.
        let mut alike: BTreeMap<_, (&Fault, usize)> = BTreeMap::new();
        let faults = host.standing_faults();
        for fault in &faults {
            alike.entry((&fault.module, &fault.file, fault.line)).or_insert((fault, 0)).1 += 1;
        }
        let stopped = alike.into_values().map(|(fault, count)| {
            let message = format!("{}: {}", fault.heading(), fault.message);
            let problem = self.problem(message, fault.file.clone(), fault.line);
            Problem { part: Some(fault.part.to_string()), count, ..problem }
        });
        stopped.chain(self.errors.iter().cloned()).take(MAX_SHOWN).collect()
    }

    fn problem(&self, message: String, file: Option<String>, line: Option<usize>) -> Problem {
        let source = file.as_ref().and_then(|file| self.sources.get(file));
        let excerpt = source.zip(line).into_iter().flat_map(|(source, line)| {
            let spans = (line.saturating_sub(CONTEXT)..=line + CONTEXT)
                .map(|it| (it, source.line_span(it)));
            let lines = spans.filter(|(number, span)| span.line() == *number);
            lines.map(|(number, span)| {
                (number, span.excerpt().0.chars().take(MAX_LINE_CHARS).collect())
            })
        });
        Problem {
            excerpt: excerpt.collect(),
            message,
            file,
            line,
            part: None,
            count: 0,
            is_said_once: false,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Cause<'a> {
    /// The first load, or a plugin's build.
    Load,
    Reload(&'a Reload),
}
