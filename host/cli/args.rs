//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

/// A headless host for part modules in the manner of Kerbal Space Program.
#[derive(Parser)]
#[command(version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Fly a vessel, and report what happened
    #[command(after_help = "Examples:
  crossfeed run
  crossfeed run hopper.toml --mods mods --for 90s --json
  crossfeed run Ships/VAB/Kerbal.craft --mods GameData")]
    Run(RunArgs),
}

/// What every command that loads mods takes.
#[derive(Args)]
#[command(next_help_heading = "Mods")]
pub struct ModArgs {
    /// A mods folder; several act as one [default: ./mods, or . inside a mod]
    #[arg(long = "mods", value_name = "DIR")]
    pub folders: Vec<PathBuf>,

    /// Leave out the bundled resources and parts
    #[arg(long)]
    pub no_starter: bool,

    /// Load no native plugins
    #[arg(long)]
    pub no_native: bool,

    /// Exit with 1 if there are warnings
    #[arg(long)]
    pub deny_warnings: bool,
}

#[derive(Args)]
pub struct RunArgs {
    /// A .toml or .craft file [default: the bundled rocket]
    pub vessel: Option<PathBuf>,

    /// How long to fly: 90, 90s, 6h or 30d [default: until nothing burns and no stage is left]
    #[arg(long = "for", value_name = "TIME", value_parser = seconds, allow_hyphen_values = true)]
    pub duration: Option<f64>,

    /// Who throttles and stages [default: auto, or none with --script]
    #[arg(long)]
    pub pilot: Option<Pilot>,

    /// A flight plan in Lua
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,

    /// Make each tick last N × 0.02 s
    #[arg(long, value_name = "N", default_value = "1", value_parser = warp, allow_negative_numbers = true)]
    pub warp: f64,

    /// The air's pressure
    #[arg(long, value_name = "ATM", default_value = "0", value_parser = non_negative, allow_negative_numbers = true)]
    pub pressure: f64,

    /// Sunlight, as a fraction of that at home
    #[arg(long, value_name = "F", default_value = "1", value_parser = non_negative, allow_negative_numbers = true)]
    pub sunlight: f64,

    /// Show every call into a module, on standard error
    #[arg(long)]
    pub trace: bool,

    /// Print the final state as JSON
    #[arg(long)]
    pub json: bool,

    #[command(flatten)]
    pub mods: ModArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Pilot {
    /// Full throttle, and each stage as soon as it is of use
    Auto,
    /// No throttle and no staging
    None,
}

fn non_negative(text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| (0.0..=1e15).contains(number));
    number.map(f64::abs).ok_or_else(|| "expected a number from 0 to 1e15".into())
}

fn warp(text: &str) -> Result<f64, String> {
    let warp = non_negative(text).ok().filter(|&warp| warp >= 0.001);
    warp.ok_or_else(|| "expected a number from 0.001 to 1e15".into())
}

fn seconds(text: &str) -> Result<f64, String> {
    let with_unit = |_| humantime::parse_duration(text).map(|duration| duration.as_secs_f64());
    non_negative(text)
        .or_else(with_unit)
        .map_err(|_| "expected a time such as 90, 90s, 6h or 30d".into())
}
