//! `crossfeed run`.

use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;

use crossfeed_runtime::classes::{Profile, Profiler};
use crossfeed_runtime::{
    Live, Session, Snapshots, Watcher, check_save_path, text_to_save, write_save,
};
use crossfeed_sim::{Flight, Moment, Report, Tracer};

use crate::args::{ModArgs, non_negative, seconds, warp};
use crate::profile::ProfileTable;
use crate::progress::Progress;
use crate::summary::Summary;
use crate::table::print_result;
use crate::watch::{self, Ending};
use crate::{console, supervisor, telemetry};

/// Fly a vessel, and report what happened
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crossfeed run
  crossfeed run hopper.toml --mods mods --for 90s --json
  crossfeed run Ships/VAB/Kerbal.craft --mods GameData")]
pub struct Args {
    /// A .toml or .craft vessel, or an .sfs save [default: the bundled rocket]
    pub vessel: Option<PathBuf>,

    /// How long to fly: 90, 90s, 6h or 30d [default: until nothing burns and no stage is left]
    #[arg(long = "for", value_name = "TIME", value_parser = seconds, allow_hyphen_values = true)]
    pub duration: Option<f64>,

    /// Who throttles and stages [default: auto; none with --script; a save keeps its own]
    #[arg(long)]
    pub pilot: Option<Pilot>,

    /// A flight plan in Lua
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,

    /// Make each tick last N × 0.02 s
    #[arg(long, value_name = "N", default_value = "1", value_parser = warp, allow_negative_numbers = true)]
    pub warp: f64,

    /// The air's pressure [default: 0, or the save's]
    #[arg(long, value_name = "ATM", value_parser = non_negative, allow_negative_numbers = true)]
    pub pressure: Option<f64>,

    /// Sunlight, as a fraction of that at home [default: 1, or the save's]
    #[arg(long, value_name = "F", value_parser = non_negative, allow_negative_numbers = true)]
    pub sunlight: Option<f64>,

    /// Fly at the pace of the clock, and reload files as they change, until --for or Ctrl-C
    #[arg(long)]
    pub watch: bool,

    /// Write the final state to an .sfs save, or the active vessel to a .craft or .toml
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,

    /// Show every call into a module, on standard error
    #[arg(long)]
    pub trace: bool,

    /// Measure the time and the memory that each module takes
    #[arg(long)]
    pub profile: bool,

    /// Print the final state as JSON
    #[arg(long)]
    pub json: bool,

    #[command(flatten)]
    pub telemetry: telemetry::Args,

    #[command(flatten)]
    pub mods: ModArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Pilot {
    /// Full throttle, and each stage as soon as it is of use
    Auto,
    /// No throttle and no staging
    None,
}

#[derive(serde::Serialize)]
struct Outcome {
    #[serde(flatten)]
    report: Report,
    #[serde(skip)]
    timeline: Vec<Moment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    profile: Option<Profile>,
}

impl Display for Outcome {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Summary { report: &self.report, timeline: &self.timeline }.fmt(f)?;
        self.profile.iter().try_for_each(|profile| ProfileTable(profile).fmt(f))
    }
}

pub fn run(args: &Args) -> Result<ExitCode, ExitCode> {
    let files = [("vessel file", &args.vessel), ("script", &args.script)];
    let files = files.into_iter().filter_map(|(what, path)| Some((what, path.as_deref()?)));
    let mut console = args.mods.console(files)?;
    // Better now than after a long flight.
    if let Some(Err(error)) = args.save.as_deref().map(check_save_path) {
        return Err(console.fail(error));
    }
    let mut options = args.mods.options_to_fly(args.vessel.as_deref());
    options.tracer = args.trace.then(|| Box::new(console::trace) as Tracer);
    let profiler = args.profile.then(Rc::<Profiler>::default);
    options.code.profiler = profiler.clone();
    let lasting_folder = args.watch.then(supervisor::resume_from).flatten();
    let snapshots = args.watch.then(|| Snapshots::new(lasting_folder));
    let mut session = Session::load(options);
    let host = &session.host.clone();
    profiler.iter().for_each(|profiler| profiler.start());
    let resumed = snapshots.as_ref().and_then(|snapshots| snapshots.go_on(&session));
    if resumed.is_some() && args.script.is_some() {
        log::warn!(
            "the run goes on from its last snapshot, but a script cannot; relaunch to fly it again"
        );
    }
    let flight = resumed.or_else(|| prepare(&session, args));
    let watcher = args.watch.then(|| Watcher::new(&mut session)).transpose();
    let watcher = watcher.map_err(|error| host.diagnose([error]));
    console.show(host.take_diagnostics());
    let (mut flight, watcher) = flight.zip(watcher.ok()).ok_or(ExitCode::FAILURE)?;
    let recorder = telemetry::Recorder::start(&args.telemetry, host, args.duration, lasting_folder);
    let progress = Progress::start(host, args.duration);
    if let Some((watcher, snapshots)) = watcher.zip(snapshots) {
        // A watched run has no use for the bar, only for the clean stop.
        progress.finish(host);
        let (live, relaunch) =
            (Live::new(flight, watcher, snapshots), |it: &Session| prepare(it, args));
        if watch::fly(live, &mut session, &mut console, relaunch) == Ending::HandedOver {
            return Ok(console.exit_code());
        }
    } else {
        while flight.step(host, recorder.horizon()) {
            console.show(host.take_diagnostics());
        }
        progress.finish(host);
    }
    let profile = profiler.map(|profiler| profiler.profile(host));
    recorder.finish(host);

    let active = host.world().active_vessel();
    let save = args.save.as_deref().map(|path| Ok((path, text_to_save(host, path, active)?)));
    let report = host.report();
    let timeline = host.world().timeline().to_vec();
    host.leave_scene();
    // A crash in `on_destroy` starts the run over, and that must not find its own save as its input.
    host.diagnose(
        save.and_then(|save| save.and_then(|(path, text)| write_save(path, &text)).err()),
    );
    let report = Report { faults: host.faults(), ..report };
    console.show(host.take_diagnostics());
    print_result(&mut console, args.json, &Outcome { report, timeline, profile });
    Ok(console.exit_code())
}

/// Launches the vessel and compiles the script. If either fails, the host's diagnostics say why.
fn prepare(session: &Session, args: &Args) -> Option<Flight> {
    session.host.world_mut().set_surroundings(args.pressure, args.sunlight);
    session.open_or_demo(args.vessel.as_deref()).then_some(())?;
    let script = args.script.as_ref().map(|path| session.load_script(path)).transpose();
    let script = script.map_err(|error| session.host.diagnose([error])).ok()?;
    let usual = script.is_none() && session.host.world().saved_pilot().unwrap_or(true);
    let auto_pilot = args.pilot.map_or(usual, |pilot| pilot == Pilot::Auto);
    Some(Flight::new(
        args.duration.or(args.watch.then_some(f64::INFINITY)),
        args.warp,
        auto_pilot,
        script,
    ))
}
