//! `crossfeed check`.

mod inert;
mod problems;
mod summary;
mod vessels;

use std::path::PathBuf;
use std::process::ExitCode;

use crossfeed_runtime::Session;

use crate::args::ModArgs;
use crate::table::print_result;
use problems::Problem;
use summary::Summary;

/// Load everything, and report every problem in one pass
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crossfeed check
  crossfeed check --mods GameData --mod cryo --deny-warnings
  crossfeed check mods/cryo/vessels/hopper.toml")]
pub struct Args {
    /// Vessels or saves to launch and check too
    #[arg(value_name = "VESSEL")]
    vessels: Vec<PathBuf>,

    /// Report only on this mod; the others still load
    #[arg(long = "mod", value_name = "NAME")]
    only: Option<String>,

    /// Show each problem in full, however many there are
    #[arg(long)]
    all: bool,

    /// Print JSON, with every problem
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    mods: ModArgs,
}

pub fn run(args: &Args) -> Result<ExitCode, ExitCode> {
    let mut console =
        args.mods.console(args.vessels.iter().map(|path| ("vessel file", &**path)))?;
    let session = Session::load(args.mods.options());
    let database = session.database();
    let only = args.only.as_deref().map(|name| database.mod_named(name)).transpose();
    let only = only.map_err(|error| {
        console.show([error]);
        ExitCode::from(2)
    })?;

    session.host.diagnose(database.lint());
    let inert = inert::find(&session, only);
    let of_mods =
        session.host.take_diagnostics().into_iter().map(|each| Problem::new(each, database));
    let mut problems: Vec<Problem> = of_mods
        .filter(|problem| only.is_none_or(|name| problem.concerns(name, database)))
        .collect();
    // A vessel is checked because it was named, whichever mod its trouble is in.
    args.vessels.iter().for_each(|path| vessels::check(&session, path));
    problems.extend(
        session.host.take_diagnostics().into_iter().map(|each| Problem::new(each, database)),
    );

    let is_abridged = problems::show(&mut console, &problems, &inert, args.all);
    let summary = Summary::new(database, only, args.vessels.len(), problems, inert, is_abridged);
    print_result(&mut console, args.json, &summary);
    let has_failed = summary.errors > 0 || args.mods.deny_warnings && summary.warnings > 0;
    Ok(if has_failed { ExitCode::FAILURE } else { console.exit_code() })
}
