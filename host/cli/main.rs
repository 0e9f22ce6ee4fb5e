//! The `crossfeed` command.

mod args;
mod console;
mod run;
mod summary;
mod units;

use std::process::ExitCode;

use clap::Parser;

use crate::args::{Cli, Command};

/// Modules call each other through many frames of Rust and Lua, and some systems give little.
const STACK_BYTES: usize = 64 << 20;

fn main() -> ExitCode {
    let cli = Cli::parse();
    console::start_logging();
    let work = || match cli.command {
        Command::Run(args) => run::run(&args),
    };
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
    worker.ok().and_then(|worker| worker.join().ok()).unwrap_or(ExitCode::FAILURE)
}
