//! `--csv` and `--plot`: the active vessel over time.

mod chart;
mod column;
mod journal;
mod log;
mod series;
mod sheet;

use std::cell::RefCell;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crossfeed_runtime::{check_writable, has_extension};
use crossfeed_sim::Host;

use self::log::Log;
use crate::args::seconds;

#[derive(clap::Args)]
#[group(id = "telemetry")]
#[command(next_help_heading = "Telemetry", group = clap::ArgGroup::new("recorded").multiple(true))]
pub struct Args {
    /// Write mass, thrust and resources over time as a table
    #[arg(long, value_name = "FILE", value_parser = csv_file, group = "recorded")]
    csv: Option<PathBuf>,

    /// Draw the same as a chart
    #[arg(long, value_name = "FILE.svg", value_parser = svg_file, group = "recorded")]
    plot: Option<PathBuf>,

    /// Record a module's field too, on one part or on all that have it
    #[arg(long = "field", value_name = "[PART.]MODULE.FIELD", requires = "recorded")]
    fields: Vec<String>,

    /// The time between rows, besides those at events [default: about a thousandth of the run]
    #[arg(long, value_name = "TIME", value_parser = seconds, requires = "recorded")]
    every: Option<f64>,
}

/// Refuses now what could not be written at the end of a long run.
fn output_file(text: &str) -> Result<PathBuf, String> {
    check_writable(Path::new(text)).map(|()| text.into()).map_err(|error| error.to_string())
}

/// A slip such as `--csv rocket.toml` must not cost that file.
fn csv_file(text: &str) -> Result<PathBuf, String> {
    let path = output_file(text)?;
    let is_table = || {
        let first = BufReader::new(File::open(&path).ok()?).take(5).lines().next();
        Some(first.is_none_or(|line| line.is_ok_and(|line| line == "time,")))
    };
    match has_extension(&path, "csv") || !path.is_file() || is_table() == Some(true) {
        true => Ok(path),
        false => Err("that file is not a table, and would be overwritten".into()),
    }
}

fn svg_file(text: &str) -> Result<PathBuf, String> {
    if has_extension(text, "svg") {
        output_file(text)
    } else {
        Err("the chart is SVG, so its name must end in .svg".into())
    }
}

pub struct Recorder(Option<Rc<RefCell<Log>>>);

impl Recorder {
    /// If a field is unknown, the host's diagnostics say so and it is halted.
    pub fn start(
        args: &Args,
        host: &Host,
        duration: Option<f64>,
        folder: Option<&Path>,
    ) -> Recorder {
        if args.csv.is_none() && args.plot.is_none() {
            return Recorder(None);
        }
        let log = Log::new(args, host, duration, folder).map_err(|error| {
            host.diagnose([error]);
            host.halt();
        });
        let Ok(log) = log.map(|log| Rc::new(RefCell::new(log))) else { return Recorder(None) };
        let shared = log.clone();
        host.observe(Box::new(move |host| shared.borrow_mut().observe(host)));
        Recorder(Some(log))
    }

    /// The time at which a flight with no ticks should next pause.
    pub fn horizon(&self) -> f64 {
        self.0.as_ref().map_or(f64::INFINITY, |log| log.borrow().due())
    }

    /// Writes the files. What goes wrong is among the host's diagnostics.
    pub fn finish(self, host: &Host) {
        let failures = self.0.map(|log| log.borrow_mut().finish(host)).unwrap_or_default();
        host.diagnose(failures);
    }
}
