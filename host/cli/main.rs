//! The `crossfeed` command.

mod args;
mod build;
mod check;
mod console;
mod dump;
mod explain_flow;
mod explain_part;
mod progress;
mod run;
mod stages;
mod summary;
mod supervisor;
mod table;
mod telemetry;
mod units;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A headless host for part modules in the manner of Kerbal Space Program.
#[derive(Parser)]
#[command(name = "crossfeed", version)]
enum Command {
    Run(run::Args),
    Stages(stages::Args),
    Check(check::Args),
    /// Say why fuel goes where it goes, or why a part is as it is
    #[command(subcommand)]
    Explain(Explain),
    Dump(dump::Args),
    Build(build::Args),
}

#[derive(Subcommand)]
enum Explain {
    Flow(explain_flow::Args),
    Part(explain_part::Args),
}

impl Command {
    /// An `Err` is a command that ended early, and has said why.
    fn run(&self) -> ExitCode {
        let ended = match self {
            Command::Run(args) => run::run(args),
            Command::Stages(args) => stages::run(args),
            Command::Check(args) => check::run(args),
            Command::Explain(Explain::Flow(args)) => explain_flow::run(args),
            Command::Explain(Explain::Part(args)) => explain_part::run(args),
            Command::Dump(args) => dump::run(args),
            Command::Build(args) => build::run(args),
        };
        ended.unwrap_or_else(|code| code)
    }

    fn runs_mods(&self) -> bool {
        !matches!(self, Command::Dump(_) | Command::Build(_) | Command::Explain(Explain::Part(_)))
    }
}

fn main() -> ExitCode {
    let command = Command::parse();
    console::start_logging();
    if command.runs_mods() { supervisor::supervise(move || command.run()) } else { command.run() }
}
