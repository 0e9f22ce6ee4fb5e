//! The `crossfeed` command.

mod args;
mod build;
mod check;
mod completions;
mod console;
mod dump;
mod explain;
mod info;
mod list;
mod new;
mod pack;
mod profile;
mod progress;
mod repl;
mod run;
mod serve;
mod stages;
mod story;
mod summary;
mod supervisor;
mod table;
mod telemetry;
mod test;
mod units;
mod watch;

use std::process::ExitCode;

use clap::Parser;

use explain::Explain;

// The system's allocator spends a third of a large install's loading time on growing its heaps.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A headless host for part modules in the manner of Kerbal Space Program.
#[derive(Parser)]
#[command(name = "crossfeed", version)]
enum Command {
    Run(run::Args),
    Stages(stages::Args),
    Check(check::Args),
    Test(test::Args),
    /// Say why fuel goes where it goes, or why a part is as it is
    #[command(subcommand)]
    Explain(Explain),
    List(list::Args),
    Info(info::Args),
    Dump(dump::Args),
    New(new::Args),
    Build(build::Args),
    Pack(pack::Args),
    Repl(repl::Args),
    Serve(serve::Args),
    Completions(completions::Args),
}

impl Command {
    /// An `Err` is a command that ended early, and has said why.
    fn run(&self) -> ExitCode {
        let ended = match self {
            Command::Run(args) => run::run(args),
            Command::Stages(args) => stages::run(args),
            Command::Check(args) => check::run(args),
            Command::Explain(Explain::Flow(args)) => explain::flow::run(args),
            Command::Explain(Explain::Part(args)) => explain::part::run(args),
            Command::Dump(args) => dump::run(args),
            Command::Build(args) => build::run(args),
            Command::Completions(args) => completions::run(args),
            Command::Info(args) => info::run(args),
            Command::List(args) => list::run(args),
            Command::New(args) => new::run(args),
            Command::Pack(args) => pack::run(args),
            Command::Repl(args) => repl::run(args),
            Command::Serve(args) => serve::run(args),
            Command::Test(args) => test::run(args),
        };
        ended.unwrap_or_else(|code| code)
    }

    fn runs_mods(&self) -> bool {
        use Command::{Build, Completions, Dump, New};
        // Each round of `test --watch` is a command of its own.
        !matches!(self, Command::Test(args) if args.watch)
            && !matches!(
                self,
                Dump(_) | Build(_) | New(_) | Completions(_) | Command::Explain(Explain::Part(_))
            )
    }
}

/// glibc reserves 64 MB for each thread, which we hardly use. With many cores, that alone would pass
/// a cap on address space.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn share_one_c_heap() {
    // SAFETY: it only sets a number, and no other thread has been started.
    unsafe { nix::libc::mallopt(nix::libc::M_ARENA_MAX, 1) };
}

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    share_one_c_heap();
    let command = Command::parse();
    console::start_logging();
    if command.runs_mods() { supervisor::supervise(move || command.run()) } else { command.run() }
}
