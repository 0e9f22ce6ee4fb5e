//! Runs a command so that no mod can take it down.

use std::process::ExitCode;

use crossfeed_runtime::classes::CodeOptions;

/// Modules call each other through many frames of Rust and Lua, and some systems give little.
const STACK_BYTES: usize = 64 << 20;

pub fn supervise(work: impl FnOnce() -> ExitCode + Send + 'static) -> ExitCode {
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
    worker.ok().and_then(|worker| worker.join().ok()).unwrap_or(ExitCode::FAILURE)
}

pub fn code_options() -> CodeOptions {
    CodeOptions::default()
}
