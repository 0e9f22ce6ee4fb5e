//! Runs a command so that no mod can take it down.
//!
//! The binary runs itself again as a worker, which posts each call into a mod in a file that both
//! have mapped. If the worker dies in such a call, another takes its place and refuses that call.

mod parent;
mod platform;
mod shared;
mod worker;

use std::process::ExitCode;

use crossfeed_runtime::classes::CodeOptions;

pub use worker::{ask_for_fresh_worker, carry_on, must_stop, resume_from};

/// Set for a worker, to the folder that it shares with its supervisor.
const WORKER: &str = "CROSSFEED_WORKER";
/// Set by a user whose debugger or profiler wants one process.
const UNSUPERVISED: &str = "CROSSFEED_UNSUPERVISED";

/// Modules call each other through many frames of Rust and Lua, and some systems give little.
const STACK_BYTES: usize = 64 << 20;

/// Call it before any thread has been started.
pub fn supervise(work: impl FnOnce() -> ExitCode + Send + 'static) -> ExitCode {
    let work = || {
        let thread = std::thread::Builder::new().name("simulation".into()).stack_size(STACK_BYTES);
        Ok(thread.spawn(work)?.join().unwrap_or(ExitCode::FAILURE))
    };
    let ended = match platform::take_variable(WORKER) {
        Some(folder) => worker::run(folder.into(), work),
        None if std::env::var_os(UNSUPERVISED).is_some() => work(),
        None => parent::run(),
    };
    ended.unwrap_or_else(|error| {
        log::error!(
            "cannot start the process that runs mods, which needs room in {}: {error}",
            std::env::temp_dir().display()
        );
        ExitCode::FAILURE
    })
}

pub fn code_options() -> CodeOptions {
    CodeOptions { supervision: worker::supervision(), ..CodeOptions::default() }
}
