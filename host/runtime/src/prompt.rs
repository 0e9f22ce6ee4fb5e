//! Lines of Lua that a person types, each run as a script.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use crossfeed_config::{Diagnostic, Source};
use crossfeed_lua::{Code, Vm};
use crossfeed_sim::{Flight, Host, Outcome, Pause, Script};

use crate::Session;
use crate::classes::CodeOptions;

const OWNER: &str = "<prompt>";
/// How much of a line names it, where it has hung or crashed the process.
const NAME_BYTES: usize = 60;

/// A line's results as a person would read them, which is nothing for a statement; or its error.
type Answer = Result<String, Diagnostic>;

/// Globals last from line to line, `ship` follows the active vessel, and `_` is the last result.
pub struct Prompt {
    host: Rc<Host>,
    vm: Rc<Vm>,
    options: CodeOptions,
    answer: Rc<RefCell<Option<Answer>>>,
}

/// A line that is running. Its error is its answer, and no fault of the flight's.
struct Line {
    script: Box<dyn Script>,
    vm: Rc<Vm>,
    answer: Rc<RefCell<Option<Answer>>>,
}

impl Session {
    /// Opens a prompt, whose paths start from the current folder.
    pub fn prompt(&self) -> Prompt {
        self.offer_files(PathBuf::new());
        let vm = Vm::new(&self.host, OWNER.into(), self.hangar.installed.clone());
        let (host, options) = (self.host.clone(), self.loader.options.clone());
        Prompt { host, vm, options, answer: Rc::default() }
    }
}

impl Prompt {
    /// Whether the text only lacks its end, so that another line should be read and added to it.
    pub fn wants_more(&self, text: &str) -> bool {
        self.vm.load_line(&code(text)).is_err_and(|error| error.message.ends_with("<eof>"))
    }

    /// Runs an expression or statements. A line that waits goes on as `flight` is stepped, until
    /// that has no script; another line takes its place.
    pub fn enter(&self, text: &str, flight: &mut Flight) {
        self.answer.take();
        match self.vm.load_line(&code(text)) {
            Ok(script) => {
                let name = format!("`{}`", &text[..text.floor_char_boundary(NAME_BYTES)]);
                let script = self.options.watch_script(&name, script);
                let line = Line { script, vm: self.vm.clone(), answer: self.answer.clone() };
                flight.follow(&self.host, Box::new(line));
            }
            Err(error) => _ = self.answer.replace(Some(Err(*error))),
        }
    }

    /// Where the word at the end of the text starts, and the names that could stand there.
    pub fn complete(&self, text: &str) -> (usize, Vec<String>) {
        self.host.as_script(|| self.vm.complete(text)).unwrap_or((text.len(), vec![]))
    }

    /// What came of the last line, once it has ended.
    pub fn take_answer(&self) -> Option<Answer> {
        self.answer.take()
    }
}

fn code(text: &str) -> Code {
    Code { owner: OWNER.into(), source: Source::new("prompt", text) }
}

impl Script for Line {
    fn resume(&mut self) -> Outcome<Pause> {
        let answer = match self.script.resume() {
            Ok(Pause::Finished) => Ok(self.vm.line_results()),
            Ok(pause) => return Ok(pause),
            Err(error) => Err(*error),
        };
        self.answer.replace(Some(answer));
        Ok(Pause::Finished)
    }
}
