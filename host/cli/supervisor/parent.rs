//! The supervisor: starts workers until one has finished the command.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::{Command, ExitCode, ExitStatus};
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crossfeed_runtime::classes::{Crash, History};

use super::WORKER;
use super::platform::{self, Death, Terminal};
use super::shared::{Flag, HISTORY, LOCK, Mapping, PATIENCE_SECONDS, Shared};

/// A worker that has not heeded Ctrl-C after this long is killed by the next.
const GRACE: Duration = Duration::from_secs(1);
const INTERRUPTED_STATUS: u8 = 130;

/// The id of the worker, or 0 between workers.
static RUNNING: AtomicU32 = AtomicU32::new(0);
static FOLDER: OnceLock<PathBuf> = OnceLock::new();
static INTERRUPTED: Mutex<Option<Instant>> = Mutex::new(None);

pub fn run() -> io::Result<ExitCode> {
    ctrlc::set_handler(|| {
        let mapping = FOLDER.get().and_then(|folder| Mapping::open(folder).ok());
        mapping.iter().for_each(|mapping| forget_if_heeded(mapping.shared()));
        interrupt();
    })
    .map_err(io::Error::other)?;
    let folder = tempfile::Builder::new().prefix("crossfeed-").tempdir()?;
    FOLDER.get_or_init(|| folder.path().into());
    let lock = File::create(folder.path().join(LOCK))?;
    lock.lock()?;
    let mut command = Command::new(std::env::current_exe()?);
    command.args(std::env::args_os().skip(1)).env(WORKER, folder.path());
    let (terminal, mut history) = (Terminal::note(), History::default());
    let mut has_snapshot = false;
    loop {
        let mapping = Mapping::create(folder.path())?;
        let shared = mapping.shared();
        // Ctrl-C between two workers of a live run must not cost its result, so one more reports it.
        let only_reports = has_snapshot && interrupted().is_some();
        if only_reports {
            shared.raise(Flag::MustStop);
        }
        let status = attend(&mut command, only_reports)?;
        forget_if_heeded(shared);
        let is_interrupted = interrupted().is_some();
        if let Some(code) = status.code().filter(|_| shared.has(Flag::Finished)) {
            // One that is still muted never came to the call that crashed, and has shown nothing.
            let owes_result = shared.has(Flag::Muted) && !is_interrupted;
            if !owes_result && !shared.has(Flag::WantsSuccessor) {
                return Ok((code as u8).max(history.has_crashes().into()).into());
            }
            history.record(None, false);
        } else {
            terminal.restore();
            let was_asked = matches!(platform::death(status), Death::Asked(_));
            if was_asked && is_interrupted && has_snapshot && !only_reports {
                continue;
            }
            match blame(shared, status) {
                Err(code) => return Ok(code),
                Ok(_) if is_interrupted => return Ok(INTERRUPTED_STATUS.into()),
                Ok(crash) => history.record(Some(crash), !shared.has(Flag::Resumes)),
            }
        }
        has_snapshot |= shared.has(Flag::Resumes);
        std::fs::write(folder.path().join(HISTORY), serde_json::to_vec(&history)?)?;
    }
}

/// Runs a worker to its end.
fn attend(command: &mut Command, only_reports: bool) -> io::Result<ExitStatus> {
    let mut worker = command.spawn()?;
    RUNNING.store(worker.id(), SeqCst);
    if interrupted().is_some() && !only_reports {
        interrupt();
    }
    let status = worker.wait();
    RUNNING.store(0, SeqCst);
    status
}

fn interrupted() -> MutexGuard<'static, Option<Instant>> {
    INTERRUPTED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn forget_if_heeded(shared: &Shared) {
    if shared.has(Flag::Heeded) {
        shared.lower(Flag::Heeded);
        *interrupted() = None;
    }
}

fn interrupt() {
    let insists = interrupted().get_or_insert_with(Instant::now).elapsed() > GRACE;
    match RUNNING.load(SeqCst) {
        0 => {}
        worker if insists => platform::kill(worker),
        worker => platform::interrupt(worker),
    }
}

/// Pins a worker's death on a call. If that cannot be, says so and gives the status to exit with.
fn blame(shared: &Shared, status: ExitStatus) -> Result<Crash, ExitCode> {
    let innermost = || shared.board.open_calls().len().checked_sub(1);
    let (depth, cause) = match (shared.overdue.load(SeqCst).checked_sub(1), platform::death(status))
    {
        (Some(depth), _) => {
            (Some(depth), format!("ran for over {PATIENCE_SECONDS} seconds without returning"))
        }
        (None, Death::Asked(status)) => return Err(status.into()),
        (None, Death::Own(cause)) => (innermost(), cause),
    };
    if let Some(call) = depth.and_then(|depth| shared.board.open_call(depth)) {
        return Ok(Crash { call, cause });
    }
    if interrupted().is_some() {
        return Err(INTERRUPTED_STATUS.into());
    }
    log::error!(
        "the host {cause} while no module was being called; it may have run out of memory, or a \
         plugin's own thread or memory that it spoilt may be the cause, which --no-native would show"
    );
    Err(ExitCode::FAILURE)
}
