//! Runs the chosen tests in turn, and tells of each.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use clap::builder::styling::AnsiColor;
use crossfeed_config::{Diagnostic, Diagnostics};
use crossfeed_runtime::MAX_PLUGINS;
use crossfeed_runtime::classes::plugins_loaded;
use crossfeed_runtime::testing::{Suite, TestFile, TestOptions};

use super::journal::{Journal, Record};
use crate::args::ModArgs;
use crate::console::{Console, printable};
use crate::supervisor;
use crate::units::{count, grouped};

const USUAL_TIMEOUT: Duration = Duration::from_secs(60);
const LOADING: &str = "(loading)";

#[derive(Default)]
pub struct Request<'a> {
    pub filter: Option<&'a str>,
    pub only: Option<&'a str>,
    pub shuffle: Option<u64>,
    pub timeout: Option<Duration>,
}

pub enum Verdict {
    /// With each test, and each loading that failed.
    Finished(Vec<Record>),
    /// The tests could not begin, or another worker goes on with them.
    Unfinished,
}

struct Runner<'a> {
    console: &'a mut Console,
    journal: Journal,
    filter: Option<&'a str>,
    shuffle: Option<u64>,
    /// The mods' problems may be found again, and are shown once.
    said: BTreeSet<String>,
}

/// The console's exit code says whether all went well.
pub fn run_tests(mods: &ModArgs, request: &Request, console: &mut Console) -> Verdict {
    let run = Journal::open().and_then(|journal| {
        let earlier = journal.records.iter().flat_map(|it| it.errors.iter().chain(&it.warnings));
        let said = earlier.cloned().collect();
        // A seed that was drawn by an earlier worker stands.
        let shuffle = journal.records.first().map_or(request.shuffle, |first| first.shuffle);
        Runner { console, journal, filter: request.filter, shuffle, said }.run(mods, request)
    });
    run.unwrap_or_else(|error| {
        console.show([format!("cannot keep the tests' results: {error}").into()]);
        Verdict::Unfinished
    })
}

impl Runner<'_> {
    fn run(mut self, mods: &ModArgs, request: &Request) -> io::Result<Verdict> {
        let (is_first, mut problems) = (self.journal.records.is_empty(), Diagnostics::new());
        if is_first {
            problems.extend(crate::build::build_stale(mods, request.only));
        }
        let options = TestOptions {
            sources: mods.sources(),
            code: mods.options().code,
            only: request.only.map(String::from),
            shuffle: self.shuffle,
            timeout: request.timeout.unwrap_or(USUAL_TIMEOUT),
        };
        let Ok(suite) =
            Suite::find(options, &mut problems).map_err(|error| self.console.show([error]))
        else {
            return Ok(Verdict::Unfinished);
        };
        if is_first {
            let step = Record { name: LOADING.into(), shuffle: self.shuffle, ..Record::default() };
            self.end(step, Instant::now(), problems)?;
        }
        let (first_file, mut first_case) = self.pick_up()?;
        for (place, file) in suite.files.iter().enumerate().skip(first_file) {
            let mut next = Some(std::mem::take(&mut first_case));
            while let Some(first) = next {
                next = self.run_next(&suite, file, place, first)?;
                let has_just_tested = self.journal.records.last().is_some_and(Record::is_test);
                if has_just_tested
                    && plugins_loaded() >= MAX_PLUGINS
                    && supervisor::ask_for_fresh_worker()
                {
                    return Ok(Verdict::Unfinished);
                }
            }
        }
        Ok(Verdict::Finished(self.sum_up()))
    }

    /// Fails the step that crashed, if one did. Returns the places of the file and the test to go on from.
    fn pick_up(&mut self) -> io::Result<(usize, usize)> {
        let crashed = self.journal.crashed.take();
        let has_crashed = crashed.is_some();
        if let Some((step, crash)) = crashed {
            let place = step.line.map(|line| format!("the test is at {}:{line}", step.file));
            let error = Diagnostic::error(crash).hint(place);
            self.said.remove(&error.to_string());
            self.end(step, Instant::now(), vec![error])?;
        }
        Ok(match self.journal.records.last().map(|last| last.place).unwrap_or_default() {
            (file, Some(case)) => (file, case + 1),
            (file, None) => (file + usize::from(has_crashed), 0),
        })
    }

    /// Runs the file's first chosen test from `first` on. Returns the place of the next, if there is one.
    fn run_next(
        &mut self,
        suite: &Suite,
        file: &TestFile,
        place: usize,
        first: usize,
    ) -> io::Result<Option<usize>> {
        let loading = Record {
            place: (place, None),
            owner: file.owner.to_string(),
            file: file.name(),
            name: LOADING.into(),
            shuffle: self.shuffle,
            ..Record::default()
        };
        self.journal.write(&loading)?;
        let (began, mut problems) = (Instant::now(), Diagnostics::new());
        let open = suite.open(file, &mut problems).map_err(|error| problems.push(error)).ok();
        if open.as_ref().is_some_and(|open| open.cases().is_empty()) {
            let hint =
                "write test(\"what it shows\", function() ... end); shared code goes in `lib`";
            problems.push(
                Diagnostic::warning(format!("{} has no tests", file.name())).hint(hint.to_owned()),
            );
        }
        let cases =
            open.iter().flat_map(|open| open.cases().iter().cloned().enumerate()).skip(first);
        let chosen: Vec<_> =
            cases.filter(|(_, case)| self.is_chosen(file, &case.name)).take(2).collect();
        // Modules run as a world ends, too.
        let open = open.filter(|_| !chosen.is_empty());
        self.end(loading.clone(), began, problems)?;

        let Some((open, (case_place, case))) = open.zip(chosen.first()) else { return Ok(None) };
        let line = case.span.as_ref().map(|span| span.line());
        let step =
            Record { place: (place, Some(*case_place)), name: case.name.clone(), line, ..loading };
        self.journal.write(&step)?;
        self.end(step, began, open.run(*case_place))?;
        Ok(chosen.get(1).map(|next| next.0))
    }

    fn is_chosen(&self, file: &TestFile, name: &str) -> bool {
        self.filter.is_none_or(|filter| {
            name.to_lowercase().contains(&filter.to_lowercase())
                || file.path.ends_with(filter)
                || file.path.with_extension("").ends_with(filter)
        })
    }

    fn end(
        &mut self,
        mut step: Record,
        began: Instant,
        mut problems: Diagnostics,
    ) -> io::Result<()> {
        // Each test that fails says why, although another has failed alike.
        problems.retain(|it| self.said.insert(it.to_string()) || it.is_error() && step.is_test());
        for problem in &problems {
            if problem.is_error() { &mut step.errors } else { &mut step.warnings }
                .push(problem.to_string());
        }
        (step.seconds, step.has_ended) = (began.elapsed().as_secs_f64(), true);
        if step.is_test() {
            let mut tests = self.journal.records.iter().rev().filter(|record| record.is_test());
            if tests.next().is_none_or(|last| last.file != step.file) {
                say(&printable(&step.file));
            }
            let (word, colour) = if step.errors.is_empty() {
                ("ok  ", AnsiColor::Green)
            } else {
                ("FAIL", AnsiColor::Red)
            };
            let style = colour.on_default();
            say(&format!("  {style}{word}{style:#}  {}", printable(&step.name)));
        }
        self.console.show(problems);
        self.journal.write(&step)
    }

    fn sum_up(self) -> Vec<Record> {
        let mut records = self.journal.records;
        // Some may have been shown by an earlier worker.
        self.console.note(
            records.iter().any(|it| !it.errors.is_empty()),
            records.iter().any(|it| !it.warnings.is_empty()),
        );
        records.retain(|record| record.is_test() || !record.errors.is_empty());
        let failures: Vec<&Record> = records.iter().filter(|it| !it.errors.is_empty()).collect();
        let tests = records.iter().filter(|record| record.is_test()).count();
        let failed = failures.iter().filter(|record| record.is_test()).count();
        let mut text = String::new();
        for Record { name, errors, .. } in failures.iter().filter(|record| record.is_test()) {
            _ = writeln!(
                text,
                "failed: {name}\n  {}",
                errors[0].lines().next().unwrap_or_default()
            );
        }
        let [passed, failed] = [tests - failed, failed].map(|number| grouped(number as f64, 0));
        _ = write!(text, "{}: {passed} passed, {failed} failed", count(tests, "test"));
        let unloaded = failures.iter().filter(|it| !it.is_test()).map(|it| it.errors.len()).sum();
        if unloaded > 0 {
            _ = write!(text, "; {} while loading", count(unloaded, "error"));
        }
        if let Some(seed) = self.shuffle {
            _ = write!(text, "; with --shuffle {seed}");
        }
        match self.filter {
            _ if !records.is_empty() => say(&format!("\n{}", printable(&text))),
            Some(filter) => {
                self.console.show([format!("no test has `{filter}` in its name").into()])
            }
            None => say("there are no tests: they go in a mod's tests/*.lua"),
        }
        records
    }
}

/// A reader that has closed the pipe stops no test.
fn say(line: &str) {
    _ = writeln!(anstream::stdout(), "{line}");
}
