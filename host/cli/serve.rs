//! `crossfeed serve`.

use std::path::PathBuf;
use std::process::ExitCode;

use crossfeed_config::Diagnostic;
use crossfeed_runtime::Session;
use crossfeed_sim::{Happening, Host, Moment};
use crossfeed_workbench::{Server, Workbench};

use crate::args::ModArgs;
use crate::console::{self, Console};
use crate::{progress, story, supervisor};

/// Open the workbench: see a vessel live in a browser, fly it and edit it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crossfeed serve
  crossfeed serve hopper.toml --mods mods --port 0")]
pub struct Args {
    /// A .toml or .craft vessel, or an .sfs save [default: the bundled rocket]
    pub vessel: Option<PathBuf>,

    /// The port to listen on, at 127.0.0.1; 0 takes any that is free
    #[arg(long, value_name = "N", default_value = "7370")]
    pub port: u16,

    #[command(flatten)]
    pub mods: ModArgs,
}

pub fn run(args: &Args) -> Result<ExitCode, ExitCode> {
    let mut console =
        args.mods.console(args.vessel.as_deref().map(|path| ("vessel file", path)))?;
    let ended = serve(args, &mut console);
    console.show(ended.err());
    Ok(console.exit_code())
}

fn serve(args: &Args, console: &mut Console) -> Result<(), Diagnostic> {
    let own_folder;
    let folder = match supervisor::resume_from() {
        Some(folder) => folder,
        None => {
            own_folder =
                tempfile::tempdir().map_err(|error| format!("cannot make a folder: {error}"))?;
            own_folder.path()
        }
    };
    let mut server = Server::listen(args.port, folder)?;
    console::also_log_to(crossfeed_workbench::hear);
    let options = args.mods.options_to_fly(args.vessel.as_deref());
    let session = Session::load(options);
    let host = session.host.clone();
    let bench = Workbench::open(session, args.vessel.as_deref(), folder);
    let mut bench = bench.inspect_err(|_| console.show(host.take_diagnostics()))?;
    progress::heed_interrupts();

    let mut told = 0;
    while !progress::interrupted() {
        let turn = bench.turn(&server);
        console.show(turn.diagnostics);
        if let Some(address) = server.announce() {
            console.print(|out| writeln!(out, "{address}"));
            log::info!("the workbench is open, and watches the mods for changes; Ctrl-C closes it");
        }
        told = tell_story(&host, told);
        if turn.wants_successor && supervisor::ask_for_fresh_worker() {
            return Ok(());
        }
    }
    host.leave_scene();
    console.show(host.take_diagnostics());
    Ok(())
}

/// Logs the moments of the timeline after the first `told`, and returns how many there are.
fn tell_story(host: &Host, told: usize) -> usize {
    let world = host.world();
    let news = world.timeline().get(told..).unwrap_or_default();
    for alike in news.chunk_by(|a, b| a.time == b.time && a.happening == b.happening) {
        let Moment { time, happening, .. } = &alike[0];
        if !matches!(happening, Happening::Launched { .. } | Happening::Faulted { .. }) {
            log::info!("[{time:.2} s] {}", story::describe(happening, alike.len()));
        }
    }
    world.timeline().len()
}
