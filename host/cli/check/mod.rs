//! `crossfeed check`.

mod inert;
mod problems;
mod summary;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use crossfeed_config::{Diagnostic, Diagnostics, Span};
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
    #[command(flatten)]
    request: Request,

    #[command(flatten)]
    mods: ModArgs,
}

#[derive(clap::Args, Default)]
struct Request {
    /// Vessels or saves to launch and check, beside those in the mods' `vessels` folders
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
}

pub fn run(args: &Args) -> Result<ExitCode, ExitCode> {
    check(&args.mods, &args.request)
}

/// Does all that `check --mod NAME` does, and says whether that succeeds.
pub fn passes(mods: &ModArgs, name: &str) -> bool {
    check(mods, &Request { only: Some(name.into()), ..Request::default() }) == Ok(ExitCode::SUCCESS)
}

fn check(mods: &ModArgs, request: &Request) -> Result<ExitCode, ExitCode> {
    let mut console = mods.console(request.vessels.iter().map(|path| ("vessel file", &**path)))?;
    let session = Session::load(mods.options());
    let database = session.database();
    let only = request.only.as_deref().map(|name| database.mod_named(name)).transpose();
    let only = only.map_err(|error| console.refuse(error))?;
    let problems_of =
        |found: Diagnostics| found.into_iter().map(|each| Problem::new(each, database));

    let mut found = session.host.take_diagnostics();
    // A library's syntax error has been told already if a module requires it.
    let known: BTreeSet<_> = found.iter().filter(|each| each.is_error()).map(place).collect();
    found.extend(session.lint_code().into_iter().filter(|each| !known.contains(&place(each))));
    found.extend(database.lint());
    let is_wanted = |problem: &Problem| only.is_none_or(|name| problem.concerns(name, database));
    let mut problems: Vec<Problem> = problems_of(found).filter(is_wanted).collect();
    let inert = inert::find(&session, only);

    // A vessel's trouble is told whichever mod it is in.
    let vessels = vessels(&session, &request.vessels, only);
    vessels.iter().for_each(|path| session.inspect(path));
    problems.extend(problems_of(session.host.take_diagnostics()));

    let is_abridged = problems::show(&mut console, &problems, &inert, request.all);
    let summary = Summary::new(database, only, vessels.len(), problems, inert, is_abridged);
    print_result(&mut console, request.json, &summary);
    let has_failed = summary.errors > 0 || mods.deny_warnings && summary.warnings > 0;
    Ok(if has_failed { ExitCode::FAILURE } else { console.exit_code() })
}

fn place(diagnostic: &Diagnostic) -> Option<String> {
    diagnostic.span.as_ref().map(Span::to_string)
}

/// Those that are named, and then the mods' own, each once.
fn vessels(session: &Session, named: &[PathBuf], only: Option<&str>) -> Vec<PathBuf> {
    let own = session.vessels_of_mods().into_iter();
    let own = own.filter(|&(owner, _)| only.is_none_or(|only| only == owner)).map(|(_, path)| path);
    let mut seen = BTreeSet::new();
    named.iter().cloned().chain(own).filter(|path| seen.insert(path.canonicalize().ok())).collect()
}
