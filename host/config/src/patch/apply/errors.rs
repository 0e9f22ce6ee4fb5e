//! What a failed line or patch costs, and the count of such errors.

use rustc_hash::FxHashMap;

use crate::patch::limits::Excess;
use crate::{Diagnostic, Diagnostics, Node};

/// How often one line's errors are spelt out. A patch for all parts can fail on hundreds.
const SHOWN_PER_LINE: usize = 3;

pub struct Failure {
    pub reach: Reach,
    pub error: Box<Diagnostic>,
}

/// What a failure costs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// That line or child.
    Line,
    /// This application to this target.
    Target,
    /// That, and all the patch's later targets.
    Patch,
}

impl Failure {
    pub fn abort(message: String) -> Failure {
        let error = Diagnostic::error(message)
            .hint("none of the patch's changes to it are kept".to_owned());
        Failure { reach: Reach::Target, error: Box::new(error) }
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Failure {
        Failure { reach: Reach::Line, error: Box::new(error) }
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Failure {
        Diagnostic::error(message).into()
    }
}

impl From<Excess> for Failure {
    fn from(excess: Excess) -> Failure {
        Failure { reach: Reach::Patch, error: Box::new(excess.into()) }
    }
}

#[derive(Default)]
pub struct Errors {
    pub count: usize,
    shown: Diagnostics,
    /// By line: how many errors it has had, and the place of its last in `shown`.
    lines: FxHashMap<Option<(usize, usize)>, (usize, usize)>,
}

impl Errors {
    pub fn add(&mut self, mut error: Diagnostic, target: &Node) {
        self.count += 1;
        let (count, last) =
            self.lines.entry(error.span.as_ref().map(|span| span.identity())).or_default();
        *count += 1;
        if *count <= SHOWN_PER_LINE {
            *last = self.shown.len();
            error.hints.insert(0, format!("the patch was at work on `{}`", target.label()));
            self.shown.push(error);
        }
    }

    pub fn finish(mut self) -> Diagnostics {
        for (count, last) in self.lines.into_values().filter(|&(count, _)| count > SHOWN_PER_LINE) {
            self.shown[last].hints.push(format!("this line fails {count} times in all"));
        }
        self.shown
    }
}
