//! Keeps account of what goes wrong in one test, and of what the test expected to.

use std::cell::RefCell;
use std::rc::Rc;

use crossfeed_config::{Diagnostic, Diagnostics};
use crossfeed_sim::Host;

use super::depot::Awake;

pub(super) struct Bench {
    pub host: Rc<Host>,
    awake: Rc<Awake>,
    problems: RefCell<Diagnostics>,
    /// For each open `expect_fault`, how many problems came before it.
    expecting: RefCell<Vec<usize>>,
}

impl Bench {
    pub fn new(host: Rc<Host>, awake: Rc<Awake>) -> Bench {
        Bench { host, awake, problems: RefCell::default(), expecting: RefCell::default() }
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
        problems.extend(self.host.take_diagnostics());
        problems.len()
    }
}

impl crossfeed_lua::Bench for Bench {
    fn reload(&self) -> Result<(), Diagnostic> {
        let has_reloaded = self.awake.reload(&self.host);
        // The old code runs on, and the fault that stopped the new is the test's to expect or not.
        let is_explained =
            || self.gather() > 0 && self.problems.borrow().iter().any(Diagnostic::is_error);
        (has_reloaded || is_explained()).then_some(()).ok_or_else(|| "the reload failed".into())
    }

    fn start_expecting(&self) {
        self.expecting.borrow_mut().push(self.gather());
        self.host.forget_errors();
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
        self.host.forget_errors();
    }
}
