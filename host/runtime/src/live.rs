//! A flight that keeps pace with the wall clock, takes in each edit, and outlives a crash.

use std::time::{Duration, Instant};

use crossfeed_sim::{Flight, Host, TICK};

use crate::classes::plugins_loaded;
use crate::files::without_dot;
use crate::{Reload, Session, Snapshots, Watcher};

/// A plugin is never unloaded, so after this many a fresh process takes over.
pub const MAX_PLUGINS: usize = 500;
/// Seconds of the wall clock that a slow run makes up for. Beyond that it just runs slow.
const MAX_ARREARS: f64 = 0.25;

/// Its owner loops: `keep_up`, its own work, and `poll` for as long as `slack` allows.
pub struct Live {
    pub flight: Flight,
    pub paused: bool,
    watcher: Watcher,
    snapshots: Snapshots,
    /// Seconds of the wall clock that the flight had yet to match, at the moment `clock`.
    arrears: f64,
    clock: Instant,
}

impl Live {
    pub fn new(flight: Flight, watcher: Watcher, snapshots: Snapshots) -> Live {
        let paused = snapshots.was_paused();
        Live { flight, paused, watcher, snapshots, arrears: 0.0, clock: Instant::now() }
    }

    /// Flies the ticks that are due, and takes a snapshot now and then. False once the flight is over.
    pub fn keep_up(&mut self, host: &Host) -> bool {
        let elapsed = std::mem::replace(&mut self.clock, Instant::now()).elapsed().as_secs_f64();
        self.arrears = if self.paused { 0.0 } else { MAX_ARREARS.min(self.arrears + elapsed) };
        while self.arrears >= TICK && self.clock.elapsed().as_secs_f64() < TICK {
            let before = host.world().time();
            if !self.flight.step(host, before) {
                return false;
            }
            self.arrears -= ((host.world().time() - before) / self.flight.warp()).clamp(0.0, TICK);
        }
        self.snapshots.take_if_due(host, &self.flight, self.paused);
        true
    }

    /// The time until the next tick is due.
    pub fn slack(&self) -> Duration {
        Duration::from_secs_f64((TICK - self.arrears - self.clock.elapsed().as_secs_f64()).max(0.0))
    }

    /// Waits so long for an edit at most, and takes it in.
    pub fn poll(&self, session: &mut Session, wait: Duration) -> Option<Reload> {
        self.watcher.poll(session, wait)
    }

    /// Takes one now, however recent the last. False if it could not be kept.
    pub fn take_snapshot(&self, host: &Host) -> bool {
        self.snapshots.take(host, &self.flight, self.paused)
    }

    /// Whether a fresh process should take over, after a reload or a new launch. If so, its snapshot
    /// has been taken.
    pub fn wants_successor(&self, host: &Host) -> bool {
        (plugins_loaded() >= MAX_PLUGINS || host.world().is_worn()) && self.take_snapshot(host)
    }
}

impl Reload {
    /// Says in the log what came of it.
    pub fn announce(&self) {
        let count = |n: usize, noun| format!("{n} {noun}{}", if n == 1 { "" } else { "s" });
        let first = without_dot(&self.files[0]).display();
        let files = match self.files.len() - 1 {
            0 => first.to_string(),
            more => format!("{first} and {}", count(more, "other file")),
        };
        let caveat =
            if self.is_behind { "; the last good version of what is broken runs on" } else { "" };
        match self.started {
            Some(0) | None if self.is_behind => log::warn!("not reloaded: {files}{caveat}"),
            Some(started) => {
                log::info!("reloaded {files}: {} started anew{caveat}", count(started, "module"))
            }
            None => log::debug!("{files} changed, but nothing that runs"),
        }
    }
}
