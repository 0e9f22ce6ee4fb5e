//! Keeps code that has killed an earlier process from doing so again.
//!
//! Runs are deterministic, so a command that starts over comes to the very call that crashed. That
//! call then fails as any error would, and so do all later calls to the same module.

use std::cell::Cell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crossfeed_config::Diagnostic;
use crossfeed_sim::Outcome;
use rustc_hash::{FxHashMap, FxHasher};
use serde::{Deserialize, Serialize};

use super::board::{ACCESS, Board, Label, OpenCall, Slot};
use crate::mods::File;

/// A subject can crash once in a hook and once more as its state is read. A third time shows that
/// runs differ.
const MAX_REPLAYED_CRASHES: usize = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Crash {
    pub call: OpenCall,
    /// What it did, such as `aborted`.
    pub cause: String,
}

/// What the earlier processes of a command came to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct History {
    crashes: Vec<Crash>,
    /// Whether this process takes another course than they did, so that the numbers of their calls
    /// mean nothing, and what crashed is stopped from the start.
    diverges: bool,
    /// Whether the last crash is yet to be reported.
    has_news: bool,
}

pub struct Supervision {
    /// Where plugins are copied to.
    pub folder: PathBuf,
    board: &'static Board,
    history: History,
    /// To be called where this process gets further than the last.
    caught_up: Mutex<Option<Box<dyn FnOnce() + Send>>>,
    pardons: AtomicBool,
    labels: Mutex<[FxHashMap<String, Label>; 3]>,
}

/// Tells versions of some files apart.
#[derive(Clone, Copy)]
pub(super) struct Stamp(u64);

/// One version of a module, a plugin or a script: what a crash is pinned on.
pub(super) struct Subject {
    pub supervision: &'static Supervision,
    board: &'static Board,
    label: Label,
    key: String,
    /// The number of the first call that needs a closer look.
    alarm: Cell<u64>,
}

impl History {
    /// Notes how a process ended, for the next. `repeats` says whether that starts over.
    pub fn record(&mut self, crash: Option<Crash>, repeats: bool) {
        let earlier = |new: &Crash| self.of(&new.call.subject).count();
        let keeps_crashing = crash.as_ref().is_some_and(|new| earlier(new) >= MAX_REPLAYED_CRASHES);
        self.diverges |= !repeats || keeps_crashing;
        self.has_news = crash.is_some();
        self.crashes.extend(crash);
    }

    pub fn has_crashes(&self) -> bool {
        !self.crashes.is_empty()
    }

    /// Whether this process begins by doing what an earlier one has done.
    pub fn replays(&self) -> bool {
        self.has_crashes() && !self.diverges
    }

    fn of(&self, key: &str) -> impl Iterator<Item = &Crash> {
        self.crashes.iter().filter(move |crash| crash.call.subject == key)
    }

    /// The number of the call at which a crash comes again.
    fn due(&self, crash: &Crash) -> u64 {
        if self.diverges { 0 } else { crash.call.number }
    }
}

impl Supervision {
    pub fn new(
        board: &'static Board,
        folder: PathBuf,
        history: History,
        caught_up: impl FnOnce() + Send + 'static,
    ) -> Supervision {
        let caught_up = Mutex::new(history.has_news.then(|| Box::new(caught_up) as _));
        Supervision {
            folder,
            board,
            history,
            caught_up,
            pardons: false.into(),
            labels: Mutex::default(),
        }
    }

    /// Lets what crashed run again, for a command that itself goes on past the work that it crashed
    /// in. Call it before any mod loads. Returns the last crash, for the command to report.
    pub fn pardon(&self) -> Option<&Crash> {
        self.pardons.store(true, Relaxed);
        self.history.crashes.last()
    }

    pub(super) fn label(&self, name: &str, slot: Slot) -> Label {
        let known = &mut self.labels.lock().unwrap_or_else(PoisonError::into_inner)[slot as usize];
        match known.get(name) {
            Some(&label) => label,
            None => *known.entry(name.into()).or_insert(self.board.write(name, slot)),
        }
    }

    pub(super) fn subject(&'static self, name: &str, stamp: Stamp) -> Subject {
        let key = format!("{name}\n{:x}", stamp.0);
        let label = self.label(&key, Slot::Subject);
        let alarm = Cell::new(if self.pardons.load(Relaxed) { u64::MAX } else { 0 });
        Subject { supervision: self, board: self.board, label, key, alarm }
    }
}

impl Subject {
    /// Makes a call into its code, unless that is known to be fatal.
    #[inline]
    pub fn call<T>(&self, label: Label, code: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        let number = self.board.count();
        if number >= self.alarm.get() {
            self.look_closer(number, label)?;
        }
        self.board.during(number, self.label | label, code)
    }

    pub fn name(&self) -> &str {
        name_in(&self.key)
    }

    #[cold]
    fn look_closer(&self, number: u64, label: Label) -> Outcome<()> {
        let Supervision { history, caught_up, .. } = self.supervision;
        let is_own = |crash: &Crash| crash.call.subject == self.key && history.due(crash) == number;
        let mut caught_up = caught_up.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(last) = history.crashes.last().filter(|last| history.due(last) <= number)
            && let Some(announce) = caught_up.take()
        {
            announce();
            // No fault would tell of it, or none as well.
            if !is_own(last) || last.call.hook == super::watched::DESTRUCTION {
                log::error!("{last}");
            }
        }
        let awaited = history.crashes.last().filter(|_| caught_up.is_some());
        let alarms = history.of(&self.key).chain(awaited).map(|crash| history.due(crash));
        self.alarm.set(alarms.min().unwrap_or(u64::MAX));

        // The state of a stopped module can still be read and saved, unless that is what crashed.
        let bars = |crash: &&Crash| {
            history.due(crash) <= number && (crash.call.is_access || label & ACCESS == 0)
        };
        let Some(crash) = history.of(&self.key).filter(bars).last() else { return Ok(()) };
        let message = match is_own(crash) {
            true => format!("it {}", crash.cause),
            false => format!("it is not called again, since it {}{}", crash.cause, crash.place()),
        };
        Err(Box::new(Diagnostic::error(message)))
    }
}

impl Crash {
    fn place(&self) -> String {
        let OpenCall { hook, part, .. } = &self.call;
        let phrases = [(hook, format!(" in {hook}")), (part, format!(" on part `{part}`"))];
        phrases.into_iter().filter(|(name, _)| !name.is_empty()).map(|(_, words)| words).collect()
    }
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}{}", name_in(&self.call.subject), self.cause, self.place())
    }
}

/// A subject's name, without its stamp.
fn name_in(key: &str) -> &str {
    key.rsplit_once('\n').unwrap_or_default().0
}

impl Stamp {
    pub fn of<'a>(files: impl IntoIterator<Item = &'a File>) -> Stamp {
        Stamp::of_paths(files.into_iter().filter_map(|file| file.location.on_disk()))
    }

    pub fn of_paths<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Stamp {
        let mut hasher = FxHasher::default();
        for file in
            paths.into_iter().filter_map(|path| path.metadata().ok()).filter(|it| it.is_file())
        {
            (file.len(), file.modified().ok()).hash(&mut hasher);
        }
        Stamp(hasher.finish())
    }
}
