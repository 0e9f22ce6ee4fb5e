//! A run from launch to its end: the clock, the pilot and the flight plan.

use crossfeed_config::Diagnostic;

use super::Host;
use crate::{Pause, Script, TICK, VesselId, World};

/// The bounds, in seconds, of a flight that ends by itself.
const SHORTEST: f64 = 10.0;
const LONGEST: f64 = 30.0 * 86_400.0;

/// How often a script may wait for no time at all in a row.
const MAX_INSTANT_WAITS: usize = 100_000;

pub struct Flight {
    /// Seconds to fly. Without it, until nothing burns and no stage is left.
    duration: Option<f64>,
    warp: f64,
    dt: f64,
    auto_pilot: bool,
    script: Option<Box<dyn Script>>,
    /// When the script goes on, or `None` for after the next tick.
    wake: Option<f64>,
    /// Whether the script has had its turn before the coming tick.
    script_has_run: bool,
    /// The time at which it began, once it has.
    began: Option<f64>,
}

impl Flight {
    pub fn new(
        duration: Option<f64>,
        warp: f64,
        auto_pilot: bool,
        script: Option<Box<dyn Script>>,
    ) -> Flight {
        let (dt, wake) = (TICK * warp, Some(0.0));
        Flight { duration, warp, dt, auto_pilot, script, wake, script_has_run: false, began: None }
    }

    /// One with no end, no pilot and no plan, for a person to fly.
    pub fn endless(warp: f64) -> Flight {
        Flight::new(Some(f64::INFINITY), warp, false, None)
    }

    pub fn warp(&self) -> f64 {
        self.warp
    }

    pub fn set_warp(&mut self, warp: f64) {
        (self.warp, self.dt) = (warp, TICK * warp);
    }

    pub fn has_auto_pilot(&self) -> bool {
        self.auto_pilot
    }

    /// The pilot takes over, or leaves, at the next step. A set duration starts again.
    pub fn set_auto_pilot(&mut self, on: bool) {
        (self.auto_pilot, self.began) = (on, None);
    }

    pub fn has_script(&self) -> bool {
        self.script.is_some()
    }

    /// Takes a script in the place of any other, and runs it as far as its first wait.
    pub fn follow(&mut self, host: &Host, script: Box<dyn Script>) {
        (self.script, self.wake) = (Some(script), Some(f64::NEG_INFINITY));
        self.run_script(host);
        self.script_has_run = true;
    }

    /// Flies one tick, or as far as it can where no module needs ticks. False once it is over.
    ///
    /// It skips no further than the first tick to end after `horizon`.
    pub fn step(&mut self, host: &Host, horizon: f64) -> bool {
        if self.began.is_none() {
            self.start(host);
        }
        if host.halted.take() {
            return false;
        }
        let before = host.world().time;
        if !std::mem::take(&mut self.script_has_run) && self.has_script() {
            self.run_script(host);
            // Whoever waits for the script's end finds the clock where the script left it.
            if !self.has_script() {
                return true;
            }
        }
        let now = host.world().time;
        // The horizon is of no use on the clock of a save that the script has just loaded.
        let horizon = if now < before && horizon.is_finite() { now } else { horizon };
        let length = self.duration.unwrap_or(if self.is_spent(host) { SHORTEST } else { LONGEST });
        let end = self.began.unwrap_or(now) + length;
        if now >= end - self.rounding(now) {
            self.finish(host);
            return false;
        }
        let deadline =
            self.wake.filter(|_| self.script.is_some()).map_or(end, |wake| wake.min(end));
        let origin = host.world().course.tick_origin;
        if host.needs_ticks() || self.wake.is_none() {
            let (dt, end) = self.next_tick(origin, now, deadline);
            host.tick(dt, end, self.auto_pilot);
        } else {
            let was_spent = self.is_spent(host);
            let stop =
                || host.halted.get() || host.needs_ticks() || self.is_spent(host) != was_spent;
            let end = if horizon < deadline {
                self.next_tick(origin, horizon.max(now), deadline).1
            } else {
                deadline
            };
            host.run_processes(end - now, end, self.auto_pilot, stop);
        }
        true
    }

    /// Seconds until its set duration is over, or infinity.
    pub fn time_left(&self, host: &Host) -> f64 {
        let flown = self.began.map_or(0.0, |began| host.world().time - began);
        self.duration.map_or(f64::INFINITY, |duration| (duration - flown).max(0.0))
    }

    fn start(&mut self, host: &Host) {
        let mut world = host.world_mut();
        self.began = Some(world.time);
        world.surroundings = [None; 2];
        world.course.auto_pilot = self.auto_pilot;
        self.auto_pilot &= self.duration != Some(0.0);
        let is_new = self.auto_pilot && !std::mem::replace(&mut world.course.piloting, true);
        let Some(vessel) = world.active.filter(|&vessel| is_new && world.vessel(vessel).is_flown())
        else {
            return;
        };
        let is_unstaged = world.vessel(vessel).last_fired == i32::MAX;
        let warning = unlit_engine(&world, vessel);
        drop(world);
        host.diagnose(warning);
        host.set_throttle(vessel, 1.0);
        if is_unstaged {
            host.stage(vessel);
        }
        host.react(true);
    }

    /// Two times near `time` that are this close are the same.
    fn rounding(&self, time: f64) -> f64 {
        self.dt * 1e-9 + time * 4.0 * f64::EPSILON
    }

    /// The length and the end of the tick from `now`. It ends on the grid from `origin`, or at the deadline.
    fn next_tick(&self, origin: f64, now: f64, deadline: f64) -> (f64, f64) {
        let rounding = self.rounding(now + self.dt);
        let on_grid = origin + (((now - origin + rounding) / self.dt).floor() + 1.0) * self.dt;
        let end = if on_grid < deadline - rounding { on_grid } else { deadline };
        (if (end - now - self.dt).abs() <= rounding { self.dt } else { end - now }, end)
    }

    /// Whether a flight with no set duration has nothing left to do.
    fn is_spent(&self, host: &Host) -> bool {
        if self.duration.is_some() || self.script.is_some() {
            return false;
        }
        let world = &mut *host.world_mut();
        let piloted = world.active.filter(|&vessel| {
            self.auto_pilot
                && world.vessel(vessel).is_flown()
                && world.vessel(vessel).throttle > 0.0
        });
        piloted.is_none_or(|vessel| world.staging(vessel).next.is_none())
            && (0..world.flying.len()).all(|index| world.thrust(world.flying[index]) == 0.0)
    }

    fn run_script(&mut self, host: &Host) {
        for round in 0.. {
            let before = host.world().time;
            let due = self.wake.map_or(round == 0, |wake| wake <= before);
            let Some(script) = self.script.as_mut().filter(|_| due) else { return };
            let pause = host.as_script(|| script.resume());
            // Loading a save sets the clock, and takes none of the flight's time.
            let now = host.world().time;
            self.began = self.began.map(|began| began + (now - before));
            // A wait is a whole number of ticks, but for its last.
            if self.wake.is_some_and(|wake| round == 0 && wake > 0.0) {
                host.world_mut().course.tick_origin = now;
            }
            let endless =
                || format!("the script waited {MAX_INSTANT_WAITS} times with no time passing");
            let pause =
                if round < MAX_INSTANT_WAITS { pause } else { Err(Box::new(endless().into())) };
            self.wake = match pause {
                Ok(Pause::Seconds(seconds)) => Some(now + seconds),
                Ok(Pause::Tick) => None,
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

/// The commonest slip in a vessel written by hand is to give no engine a stage.
fn unlit_engine(world: &World, vessel: VesselId) -> Option<Diagnostic> {
    let parts = world.flow.parts_of(vessel).iter().copied();
    let engines: Vec<_> =
        parts.filter(|&part| world.lights_an_engine(part)).map(|part| world.part(part)).collect();
    let is_lit = |&id| world.drives[id].thrust > 0.0 && world.drives[id].running;
    let is_slip = world.vessel(vessel).saved.is_none()
        && engines.iter().all(|engine| engine.stage.is_none())
        && !world.flow.processes_of(vessel).iter().any(is_lit);
    let message =
        format!("part `{}` has no stage, so the pilot never lights it", engines.first()?.id);
    is_slip.then(|| Diagnostic::warning(message).hint("add `stage = 0` to it".to_owned()))
}
