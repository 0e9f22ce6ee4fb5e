//! Keeps account of what goes wrong in one test, and of what the test expected to.

use std::cell::RefCell;

use crossfeed_config::{Diagnostic, Diagnostics};

use crate::Session;
use crate::loading::{classes_of, load_code};

pub(super) struct Bench {
    pub session: Session,
    problems: RefCell<Diagnostics>,
    /// For each open `expect_fault`, how many problems came before it.
    expecting: RefCell<Vec<usize>>,
}

impl Bench {
    pub fn new(session: Session) -> Bench {
        Bench { session, problems: RefCell::default(), expecting: RefCell::default() }
    }

    pub fn has_failed(&self) -> bool {
        let count = self.gather();
        let settled = self.expecting.borrow().first().copied().unwrap_or(count);
        self.problems.borrow()[..settled].iter().any(Diagnostic::is_error)
    }

    pub fn take_problems(&self) -> Diagnostics {
        self.gather();
        self.problems.take()
    }

    /// Returns how many problems there are by now.
    fn gather(&self) -> usize {
        let mut problems = self.problems.borrow_mut();
        problems.extend(self.session.host.take_diagnostics());
        problems.len()
    }
}

impl crossfeed_lua::Bench for Bench {
    fn reload(&self) -> Result<(), Diagnostic> {
        let Session { host, hangar, loader, .. } = &self.session;
        let code = load_code(loader, host, &hangar.installed, &hangar.database);
        let catalog = host.world().catalog().clone();
        let explain = |name: &str| hangar.installed.explain_missing(name);
        let started = host.reload(catalog, classes_of(&code), &explain);
        // The old code runs on, and the fault that stopped the new is the test's to expect or not.
        let is_explained =
            || self.gather() > 0 && self.problems.borrow().iter().any(Diagnostic::is_error);
        (started.is_some() || is_explained())
            .then_some(())
            .ok_or_else(|| "the reload failed".into())
    }

    fn start_expecting(&self) {
        self.expecting.borrow_mut().push(self.gather());
        self.session.host.forget_errors();
    }

    fn excuse(&self, text: &str) -> Result<String, Diagnostic> {
        self.gather();
        let start = self.expecting.borrow().last().copied().unwrap_or_default();
        let is_expected = |it: &mut Diagnostic| it.is_error() && it.message.contains(text);
        let excused: Diagnostics =
            self.problems.borrow_mut().extract_if(start.., is_expected).collect();
        let first = excused.into_iter().next().map(|fault| fault.message);
        first.ok_or_else(|| format!("expected a fault with {text:?}, got none").into())
    }

    fn stop_expecting(&self) {
        self.expecting.borrow_mut().pop();
        // The host tells of a fault once, and the same one from now on is not expected.
        self.session.host.forget_errors();
    }
}
