//! `crossfeed repl`.

mod input;

use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use crossfeed_config::Diagnostic;
use crossfeed_runtime::classes::plugins_loaded;
use crossfeed_runtime::{Live, Prompt, Session, Snapshots, Watcher};
use crossfeed_sim::{Flight, Host};

use input::Input;

use crate::args::{ModArgs, warp};
use crate::console::Console;
use crate::supervisor;
use crate::units::duration;

/// Set by Ctrl-C at a terminal, which ends a wait and not the session.
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Drive a vessel from a Lua prompt
#[derive(clap::Args)]
#[command(
    after_help = "Time passes only while an entry waits. Files that have changed are reloaded before each.

Examples:
  crossfeed repl
  echo 'ship:stages()' | crossfeed repl hopper.toml"
)]
pub struct Args {
    /// A .toml or .craft vessel, or an .sfs save [default: the bundled rocket]
    vessel: Option<PathBuf>,

    /// Make each tick last N × 0.02 s
    #[arg(long, value_name = "N", default_value = "1", value_parser = warp, allow_negative_numbers = true)]
    warp: f64,

    #[command(flatten)]
    mods: ModArgs,
}

pub fn run(args: &Args) -> Result<ExitCode, ExitCode> {
    let mut console =
        args.mods.console(args.vessel.as_deref().map(|path| ("vessel file", path)))?;
    let options = args.mods.options_to_fly(args.vessel.as_deref());
    let snapshots = Snapshots::new(supervisor::resume_from());
    let mut session = Session::load(options);
    let (host, prompt) = (session.host.clone(), Rc::new(session.prompt()));
    let is_resumed = snapshots.go_on(&session).is_some();
    let is_open = is_resumed || session.open_or_demo(args.vessel.as_deref());
    let ready =
        Watcher::new(&mut session).and_then(|watcher| Ok((watcher, Input::open(prompt.clone())?)));
    let ready = ready.map_err(|error| host.diagnose([error]));
    console.show(host.take_diagnostics());
    let (watcher, mut input) = ready.ok().filter(|_| is_open).ok_or(ExitCode::FAILURE)?;

    if is_resumed {
        log::warn!(
            "the flight goes on from {}; the prompt's variables are lost",
            duration(host.time())
        );
    } else if input.is_terminal() {
        log::info!("try `ship`, `ship:stage()` or `wait(5)`; Tab completes, and Ctrl-D leaves");
    }
    if input.is_terminal() {
        halt_on_ctrl_c(&host);
    }
    let mut live = Live::new(Flight::endless(args.warp), watcher, snapshots);
    live.paused = true;
    while let Some(entry) = input.read().unwrap_or_else(|error| {
        console.show([error]);
        None
    }) {
        if let Some(reload) = live.poll(&mut session, Duration::ZERO) {
            console.show(host.take_diagnostics());
            reload.announce();
        }
        // A plugin may crash in any entry. Without one, a snapshot now and then will do.
        if plugins_loaded() > 0 {
            live.take_snapshot(&host);
        } else {
            live.keep_up(&host);
        }
        match evaluate(&entry, &prompt, &mut live.flight, &host, &mut console) {
            Ok(results) if results.is_empty() => {}
            Ok(results) => console.print_text(&(results + "\n")),
            // A person's slip is no failure of the command's.
            Err(error) if input.is_terminal() => Console::new(false).show([error]),
            Err(error) => console.show([error]),
        }
        if live.wants_successor(&host) && supervisor::ask_for_fresh_worker() {
            return Ok(console.exit_code());
        }
    }
    host.leave_scene();
    console.show(host.take_diagnostics());
    Ok(console.exit_code())
}

fn evaluate(
    entry: &str,
    prompt: &Prompt,
    flight: &mut Flight,
    host: &Host,
    console: &mut Console,
) -> Result<String, Diagnostic> {
    INTERRUPTED.store(false, SeqCst);
    host.forget_errors();
    prompt.enter(entry, flight);
    while flight.has_script() && flight.step(host, f64::INFINITY) {
        console.show(host.take_diagnostics());
    }
    console.show(host.take_diagnostics());
    prompt.take_answer().unwrap_or_else(|| {
        supervisor::carry_on();
        *flight = Flight::endless(flight.warp());
        log::info!("stopped at {}", duration(host.time()));
        Ok(String::new())
    })
}

fn halt_on_ctrl_c(host: &Host) {
    let handled = ctrlc::set_handler(|| INTERRUPTED.store(true, SeqCst));
    handled.unwrap_or_else(|error| log::warn!("Ctrl-C will end the session: {error}"));
    host.observe(Box::new(|host| {
        if INTERRUPTED.swap(false, SeqCst) {
            host.halt();
        }
    }));
}
