//! `run --watch`: flies at the pace of the wall clock, and takes in each edit.

mod snapshot;
mod view;

use std::time::{Duration, Instant};

use crossfeed_runtime::classes::plugins_loaded;
use crossfeed_runtime::{Reload, Session, Watcher};
use crossfeed_sim::{Flight, TICK};

pub use snapshot::Snapshots;
use view::{Key, View};

use crate::console::Console;
use crate::units::count;
use crate::{progress, supervisor};

/// A plugin is never unloaded, so after this many a fresh process takes over.
const MAX_PLUGINS: usize = 500;
/// Seconds of the wall clock that a slow run makes up for. Beyond that it just runs slow.
const MAX_ARREARS: f64 = 0.25;

pub struct Watch<'a> {
    pub watcher: Watcher,
    pub snapshots: Snapshots,
    pub warp: f64,
    /// Starts the flight from the beginning, with the files as they are now.
    pub relaunch: &'a dyn Fn(&Session) -> Option<Flight>,
}

#[derive(PartialEq)]
pub enum Ending {
    Flown,
    /// Another process goes on from the snapshot, and reports.
    HandedOver,
}

impl Watch<'_> {
    pub fn fly(
        mut self,
        session: &mut Session,
        mut flight: Flight,
        console: &mut Console,
    ) -> Ending {
        let host = session.host.clone();
        let (mut view, mut paused) = (View::open(), false);
        // Seconds of the wall clock that the flight has yet to match.
        let (mut arrears, mut clock) = (0.0, Instant::now());
        log::info!("watching for changes; Ctrl-C ends the run");
        while !progress::interrupted() {
            let elapsed = std::mem::replace(&mut clock, Instant::now()).elapsed().as_secs_f64();
            arrears = if paused { 0.0 } else { MAX_ARREARS.min(arrears + elapsed) };
            while arrears >= TICK && clock.elapsed().as_secs_f64() < TICK {
                let before = host.world().time();
                if !flight.step(&host, before) {
                    return Ending::Flown;
                }
                arrears -= ((host.world().time() - before) / self.warp).clamp(0.0, TICK);
            }
            console.show(host.take_diagnostics());
            self.snapshots.take_if_due(&host, &flight);

            for key in view.as_mut().map(|view| view.update(&host, paused)).unwrap_or_default() {
                let active = host.world().active_vessel();
                match key {
                    Key::Stage => active.into_iter().for_each(|vessel| host.stage(vessel)),
                    Key::Pause => paused = !paused,
                    Key::Quit => return Ending::Flown,
                    Key::Relaunch => {
                        host.revert();
                        // A vessel that cannot fly now may be mended, and launched again.
                        flight = (self.relaunch)(session).unwrap_or_else(|| {
                            Flight::new(Some(f64::INFINITY), self.warp, false, None)
                        });
                    }
                }
            }

            let wait = (TICK - arrears - clock.elapsed().as_secs_f64()).max(0.0);
            if let Some(reload) = self.watcher.poll(session, Duration::from_secs_f64(wait)) {
                console.show(host.take_diagnostics());
                announce(&reload);
                if plugins_loaded() >= MAX_PLUGINS
                    && self.snapshots.take(&host, &flight)
                    && supervisor::ask_for_fresh_worker()
                {
                    return Ending::HandedOver;
                }
            }
        }
        Ending::Flown
    }
}

fn announce(Reload { files, started, is_behind }: &Reload) {
    let first = files[0].strip_prefix(".").unwrap_or(&files[0]).display();
    let files = match files.len() - 1 {
        0 => first.to_string(),
        more => format!("{first} and {}", count(more, "other file")),
    };
    let caveat = if *is_behind { "; the last good version of what is broken runs on" } else { "" };
    match *started {
        Some(0) | None if *is_behind => log::warn!("not reloaded: {files}{caveat}"),
        Some(started) => {
            log::info!("reloaded {files}: {} started anew{caveat}", count(started, "module"))
        }
        None => log::debug!("{files} changed, but nothing that runs"),
    }
}
