//! `crossfeed run`.

use std::process::ExitCode;

use crossfeed_runtime::{Options, Session, Starter, missing_path};
use crossfeed_sim::{Flight, Report, Tracer};

use crate::args::{Pilot, RunArgs};
use crate::console::{self, Console};
use crate::summary::Summary;

const WRONG_USAGE: u8 = 2;

pub fn run(args: &RunArgs) -> ExitCode {
    let mut console = Console::new(args.mods.deny_warnings);
    let folders = args.mods.folders.iter().map(|path| ("mods folder", path));
    let files = [("vessel file", &args.vessel), ("script", &args.script)];
    let paths =
        folders.chain(files.into_iter().filter_map(|(what, path)| Some((what, path.as_ref()?))));
    let missing: Vec<_> = paths.filter_map(|(what, path)| missing_path(what, path)).collect();
    if !missing.is_empty() {
        console.show(missing);
        return ExitCode::from(WRONG_USAGE);
    }

    let starter = match (&args.vessel, args.mods.no_starter) {
        (None, _) => Starter::Always,
        (_, true) => Starter::Never,
        (_, false) => Starter::Auto,
    };
    let tracer = args.trace.then(|| Box::new(console::trace) as Tracer);
    let session = Session::load(Options { folders: args.mods.folders.clone(), starter, tracer });
    let host = &session.host;
    let flight = prepare(&session, args);
    console.show(host.take_diagnostics());
    let Some(mut flight) = flight else { return ExitCode::FAILURE };
    while flight.step(host, f64::INFINITY) {
        console.show(host.take_diagnostics());
    }

    let report = host.report();
    let timeline = host.world().timeline().to_vec();
    host.leave_scene();
    let report = Report { faults: host.faults(), ..report };
    console.show(host.take_diagnostics());
    console.print(|out| match args.json {
        true => serde_json::to_writer_pretty(&mut *out, &report)
            .map_err(Into::into)
            .and_then(|()| writeln!(out)),
        false => out.write_all(
            console::printable(&Summary { report: &report, timeline: &timeline }.to_string())
                .as_bytes(),
        ),
    });
    console.exit_code()
}

/// Launches the vessel and compiles the script. If either fails, the host's diagnostics say why.
fn prepare(session: &Session, args: &RunArgs) -> Option<Flight> {
    session.host.world_mut().set_surroundings(args.pressure, args.sunlight);
    args.vessel.as_ref().map_or_else(|| session.launch_demo(), |path| session.launch(path))?;
    let script = args.script.as_ref().map(|path| session.load_script(path)).transpose();
    let script = script.map_err(|error| session.host.diagnose([error])).ok()?;
    let auto_pilot = args.pilot.map_or(script.is_none(), |pilot| pilot == Pilot::Auto);
    Some(Flight::new(args.duration, args.warp, auto_pilot, script))
}
