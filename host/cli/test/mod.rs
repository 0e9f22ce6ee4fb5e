//! `crossfeed test`.

mod journal;
mod junit;
mod runner;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use crossfeed_runtime::{check_writable, write_file};

use crate::args::{ModArgs, seconds};
pub use journal::has_begun;
pub use runner::{Request, Verdict, run_tests};

/// Run the mods' tests, each in a fresh world
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crossfeed test
  crossfeed test \"locked tank\" --watch
  crossfeed test --mod cryo --shuffle 7 --junit results.xml")]
pub struct Args {
    /// Run only the tests with these words in their names, or those of the file of this name
    pub filter: Option<String>,

    /// Run only this mod's tests
    #[arg(long = "mod", value_name = "NAME")]
    pub only: Option<String>,

    /// Run them again whenever a file changes, until Ctrl-C
    #[arg(long)]
    pub watch: bool,

    /// Write the results as JUnit XML too
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,

    /// Reorder the mods, and each vessel's parts [default seed: a new one]
    #[arg(long, value_name = "SEED")]
    pub shuffle: Option<Option<u64>>,

    /// How long one test may take by the wall clock [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = seconds)]
    pub timeout: Option<f64>,

    #[command(flatten)]
    pub mods: ModArgs,
}

pub fn run(args: &Args) -> Result<ExitCode, ExitCode> {
    let mut console = args.mods.console([])?;
    // Better now than after the tests.
    if let Some(Err(error)) = args.junit.as_deref().map(check_writable) {
        return Err(console.refuse(error));
    }
    if args.watch {
        console.show(watch::watch(&args.mods.sources()).err());
        return Ok(console.exit_code());
    }
    let request = Request {
        filter: args.filter.as_deref(),
        only: args.only.as_deref(),
        shuffle: args.shuffle.map(|seed| seed.unwrap_or_else(|| fastrand::u64(..1_000_000))),
        timeout: args
            .timeout
            .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
    };
    let Verdict::Finished(records) = run_tests(&args.mods, &request, &mut console) else {
        return Ok(console.exit_code());
    };
    if let Some(path) = &args.junit {
        console.show(write_file(path, |file| junit::write(file, &records)).err());
    }
    Ok(console.exit_code())
}
