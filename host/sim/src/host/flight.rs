//! A run from launch to its end: the clock, the pilot and the flight plan.

use crossfeed_config::Diagnostic;

use super::Host;
use crate::{Pause, Script};

/// Seconds in a tick, without warp.
pub const TICK: f64 = 0.02;

/// The bounds, in seconds, of a flight that ends by itself.
const SHORTEST: f64 = 10.0;
const LONGEST: f64 = 30.0 * 86_400.0;

/// How often a script may wait for no time at all before time must pass.
const MAX_INSTANT_WAITS: usize = 100_000;

pub struct Flight {
    /// Seconds to fly. Without it, until nothing burns and no stage is left.
    duration: Option<f64>,
    dt: f64,
    auto_pilot: bool,
    script: Option<Box<dyn Script>>,
    /// When the script goes on, or `None` for after the next tick.
    wake: Option<f64>,
    /// Ticks are counted from an origin, so that their times gather no rounding.
    origin: f64,
    ticks: f64,
    started: bool,
}

impl Flight {
    pub fn new(
        duration: Option<f64>,
        warp: f64,
        auto_pilot: bool,
        script: Option<Box<dyn Script>>,
    ) -> Flight {
        Flight {
            duration,
            dt: TICK * warp,
            auto_pilot,
            script,
            wake: Some(0.0),
            origin: 0.0,
            ticks: 0.0,
            started: false,
        }
    }

    /// Flies one tick, or as far as it can where no module needs ticks. False once it is over.
    ///
    /// It skips no further than the first tick to end after `horizon`.
    pub fn step(&mut self, host: &Host, horizon: f64) -> bool {
        if !std::mem::replace(&mut self.started, true) {
            self.start(host);
        }
        if host.halted.get() {
            return false;
        }
        self.run_script(host);
        let now = host.world().time;
        let end = self.duration.unwrap_or(if self.is_spent(host) { SHORTEST } else { LONGEST });
        if now >= end - self.dt * 1e-9 {
            self.finish(host);
            return false;
        }
        let deadline =
            self.wake.filter(|_| self.script.is_some()).map_or(end, |wake| wake.min(end));
        if host.needs_ticks() || self.wake.is_none() {
            let (dt, end) = self.next_tick(now, deadline);
            host.tick(dt, end, self.auto_pilot);
        } else {
            self.coast(host, deadline, horizon);
        }
        true
    }

    fn start(&mut self, host: &Host) {
        self.origin = host.world().time;
        self.auto_pilot &= self.duration != Some(0.0);
        let active = host.world().active.filter(|_| self.auto_pilot);
        if let Some(vessel) = active {
            host.world_mut().set_throttle(vessel, 1.0);
            host.stage(vessel);
            host.react(true);
        }
    }

    /// Moves the clock's grid on by a tick, cut short at the deadline. Returns its length and end.
    fn next_tick(&mut self, now: f64, deadline: f64) -> (f64, f64) {
        self.ticks += 1.0;
        let end = self.origin + self.ticks * self.dt;
        let rounding = self.dt * 1e-9 + end * 4.0 * f64::EPSILON;
        if end < deadline - rounding {
            return (self.dt, end);
        }
        (self.origin, self.ticks) = (deadline, 0.0);
        (if end <= deadline + rounding { self.dt } else { deadline - now }, deadline)
    }

    /// Runs the processes alone, until the deadline, the flight's end, or a module needs ticks.
    fn coast(&mut self, host: &Host, deadline: f64, horizon: f64) {
        let run_until = |end: f64, stop: &dyn Fn() -> bool| {
            let seconds = end - host.world().time;
            host.run_processes(seconds, end, self.auto_pilot, stop)
        };
        let ticks_until = |time: f64| ((time - self.origin) / self.dt).ceil().max(self.ticks + 1.0);
        let was_spent = self.is_spent(host);
        let mut ticks = ticks_until(horizon);
        let changed =
            || host.halted.get() || host.needs_ticks() || self.is_spent(host) != was_spent;
        if run_until(deadline.min(self.origin + ticks * self.dt), &changed) {
            if !host.needs_ticks() {
                (self.origin, self.ticks) = (host.world().time, 0.0);
                return;
            }
            ticks = ticks_until(host.world().time);
            run_until(deadline.min(self.origin + ticks * self.dt), &|| false);
        }
        let reached = host.world().time >= deadline;
        (self.origin, self.ticks) = if reached { (deadline, 0.0) } else { (self.origin, ticks) };
    }

    /// Whether a flight with no set duration has nothing left to do.
    fn is_spent(&self, host: &Host) -> bool {
        if self.duration.is_some() || self.script.is_some() {
            return false;
        }
        let world = &mut *host.world_mut();
        let piloted =
            world.active.filter(|&vessel| self.auto_pilot && world.vessel(vessel).throttle > 0.0);
        piloted.is_none_or(|vessel| world.staging(vessel).next.is_none())
            && (0..world.flying.len()).all(|index| world.thrust(world.flying[index]) == 0.0)
    }

    fn run_script(&mut self, host: &Host) {
        let now = host.world().time;
        for round in 0.. {
            let due = self.wake.map_or(round == 0, |wake| wake <= now);
            let Some(script) = self.script.as_mut().filter(|_| due) else { return };
            host.in_script.set(true);
            let pause = script.resume();
            host.in_script.set(false);
            self.wake = match pause {
                Ok(Pause::Seconds(seconds)) if round < MAX_INSTANT_WAITS => Some(now + seconds),
                Ok(Pause::Seconds(_) | Pause::Tick) => None,
                Ok(Pause::Finished) | Err(_) => {
                    host.diagnose(pause.err().map(|error| *error));
                    self.script = None;
                    Some(now)
                }
            };
            host.react(self.auto_pilot);
        }
    }

    fn finish(&mut self, host: &Host) {
        if self.duration.is_none() && !self.is_spent(host) {
            let hint = "give `--for` to choose how long it flies".to_owned();
            host.diagnose([Diagnostic::warning("the flight was stopped after 30 days").hint(hint)]);
        }
        if self.script.take().is_some() {
            host.diagnose([Diagnostic::warning("the flight ended before its script did")]);
        }
    }
}
