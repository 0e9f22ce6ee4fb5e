//! The worker: runs the command, and ends itself if a call never returns or its supervisor dies.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;

use crossfeed_runtime::classes::{History, Pulse, Supervision};
use filedescriptor::{FileDescriptor, StdioDescriptor};

use super::platform::{self, Terminal};
use super::shared::{Flag, HISTORY, LOCK, Mapping, PATIENCE_SECONDS, Shared};

struct Worker {
    shared: &'static Shared,
    supervision: Supervision,
}

static THIS: OnceLock<Worker> = OnceLock::new();

pub(super) fn supervision() -> Option<&'static Supervision> {
    Some(&THIS.get()?.supervision)
}

/// Says that a worker in this one's place would go on from a snapshot, and not start over, so that
/// none of its output is dropped. Returns a folder for the snapshot, which outlives workers and goes
/// with the command, or `None` if there is no supervisor.
pub fn resume_from() -> Option<&'static Path> {
    THIS.get()?.shared.raise(Flag::Resumes);
    Some(&supervision()?.folder)
}

/// Whether Ctrl-C came before this worker had started.
pub fn must_stop() -> bool {
    THIS.get().is_some_and(|this| this.shared.has(Flag::MustStop))
}

/// Says that this worker has dealt with Ctrl-C and goes on, so that the next does not kill it.
pub fn carry_on() {
    // One Ctrl-C arrives from the terminal, and again through the supervisor.
    std::thread::sleep(std::time::Duration::from_millis(200));
    THIS.get().inspect(|this| this.shared.raise(Flag::Heeded));
}

/// Has another worker start once this one's command has returned. False if there is no supervisor.
pub fn ask_for_fresh_worker() -> bool {
    THIS.get().inspect(|this| this.shared.raise(Flag::WantsSuccessor)).is_some()
}

pub(super) fn run(
    folder: PathBuf,
    work: impl FnOnce() -> io::Result<ExitCode>,
) -> io::Result<ExitCode> {
    let (lock, doomed, terminal) =
        (File::open(folder.join(LOCK))?, folder.clone(), Terminal::note());
    std::thread::spawn(move || outlive_no_one(&lock, &doomed, &terminal));
    let shared = Box::leak(Box::new(Mapping::open(&folder)?)).shared();
    std::thread::spawn(|| end_endless_calls(shared));

    let written = std::fs::read(folder.join(HISTORY)).ok();
    let history: Option<History> = written.map(|json| serde_json::from_slice(&json)).transpose()?;
    let history = history.unwrap_or_default();
    let outputs = history.replays().then(|| mute(shared)).transpose().map_err(io::Error::other)?;
    let unmute = move || {
        if outputs.is_some_and(|outputs| redirect(outputs.each_ref()).is_ok()) {
            shared.lower(Flag::Muted);
        }
    };
    let supervision = Supervision::new(&shared.board, folder, history, unmute);
    THIS.get_or_init(|| Worker { shared, supervision });
    let ended = work();
    shared.raise(Flag::Finished);
    ended
}

/// Drops all output, a plugin's own too. Returns where it went before.
fn mute(shared: &Shared) -> filedescriptor::Result<[FileDescriptor; 2]> {
    let nowhere = FileDescriptor::new(File::options().write(true).open(platform::NOWHERE)?);
    shared.raise(Flag::Muted);
    redirect([&nowhere; 2])
}

fn redirect([out, err]: [&FileDescriptor; 2]) -> filedescriptor::Result<[FileDescriptor; 2]> {
    Ok([
        FileDescriptor::redirect_stdio(out, StdioDescriptor::Stdout)?,
        FileDescriptor::redirect_stdio(err, StdioDescriptor::Stderr)?,
    ])
}

/// The lock frees when the supervisor dies, however that comes about.
fn outlive_no_one(lock: &File, folder: &Path, terminal: &Terminal) {
    if lock.lock_shared().is_ok() {
        // Under another name, the folder gets no new files while it is being emptied.
        let aside = folder.with_extension("gone");
        _ = std::fs::remove_dir_all(std::fs::rename(folder, &aside).map_or(folder, |()| &aside));
        terminal.restore();
        platform::kill(std::process::id());
    }
}

/// Each beat goes to the innermost call that has been open since the last, so a caller does not pay
/// for a slow callee.
fn end_endless_calls(shared: &Shared) {
    let limit = PATIENCE_SECONDS * Pulse::BEATS_A_SECOND;
    // The number of each open call, and its beats.
    let mut charged: Vec<(u64, u32)> = Vec::new();
    let (mut pulse, mut since_finished) = (Pulse::default(), 0);
    while since_finished <= limit {
        pulse.wait();
        platform::wait_for_readers();
        since_finished += u32::from(shared.has(Flag::Finished));
        let open = shared.board.open_calls();
        let lasting = charged.iter().zip(&open).take_while(|(old, new)| old.0 == **new).count();
        charged.truncate(lasting);
        if let Some((_, beats)) = charged.last_mut() {
            *beats += 1;
            if *beats > limit {
                shared.overdue.store(lasting, SeqCst);
                break;
            }
        }
        charged.extend(open[lasting..].iter().map(|&number| (number, 0)));
    }
    // `exit` would run plugins' handlers, and wait for locks that the endless call may hold.
    platform::kill(std::process::id());
}
