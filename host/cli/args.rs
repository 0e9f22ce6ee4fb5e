//! The options and the kinds of value that commands share.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use crossfeed_runtime::classes::CodeOptions;
use crossfeed_runtime::{Options, Sources, Starter, missing_path};

use crate::console::{Console, WRONG_USAGE};
use crate::supervisor;

/// What every command that loads mods takes.
#[derive(Args)]
#[command(next_help_heading = "Mods")]
pub struct ModArgs {
    /// A mods folder; several act as one [default: ./mods, or else the mod that you are in]
    #[arg(long = "mods", value_name = "DIR")]
    pub folders: Vec<PathBuf>,

    /// Leave out the bundled resources and parts
    #[arg(long)]
    pub no_starter: bool,

    /// Load no native plugins
    #[arg(long)]
    pub no_native: bool,

    /// Have patches take this mod for installed
    #[arg(long = "assume", value_name = "MOD")]
    pub assumed: Vec<String>,

    /// Exit with 1 if there are warnings
    #[arg(long)]
    pub deny_warnings: bool,
}

impl ModArgs {
    /// The console for a command. A mods folder or one of `files` that is missing is wrong usage.
    pub fn console<'a>(
        &'a self,
        files: impl IntoIterator<Item = (&'a str, &'a Path)>,
    ) -> Result<Console, ExitCode> {
        let mut console = Console::new(self.deny_warnings);
        let paths = self.folders.iter().map(|path| ("mods folder", &**path)).chain(files);
        let missing: Vec<_> = paths.filter_map(|(what, path)| missing_path(what, path)).collect();
        if missing.is_empty() {
            return Ok(console);
        }
        console.show(missing);
        Err(ExitCode::from(WRONG_USAGE))
    }

    pub fn sources(&self) -> Sources {
        let starter = if self.no_starter { Starter::Never } else { Starter::Auto };
        Sources { folders: self.folders.clone(), starter, assumed: self.assumed.clone() }
    }

    pub fn options(&self) -> Options {
        let code = CodeOptions { no_native: self.no_native, ..supervisor::code_options() };
        Options { sources: self.sources(), code, tracer: None }
    }

    /// For a command that flies the bundled rocket, and so needs its parts, if it has no vessel.
    pub fn options_to_fly(&self, vessel: Option<&Path>) -> Options {
        let mut options = self.options();
        if vessel.is_none() {
            options.sources.starter = Starter::Always;
        }
        options
    }
}

pub fn non_negative(text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| (0.0..=1e15).contains(number));
    number.map(f64::abs).ok_or_else(|| "expected a number from 0 to 1e15".into())
}

pub fn warp(text: &str) -> Result<f64, String> {
    let warp = non_negative(text).ok().filter(|&warp| warp >= 0.001);
    warp.ok_or_else(|| "expected a number from 0.001 to 1e15".into())
}

pub fn seconds(text: &str) -> Result<f64, String> {
    let with_unit = humantime::parse_duration(text).map(|it| it.as_secs_f64().to_string());
    non_negative(with_unit.as_deref().unwrap_or(text))
        .map_err(|_| "expected a time such as 90, 90s, 6h or 30d, of at most 1e15 s".into())
}
