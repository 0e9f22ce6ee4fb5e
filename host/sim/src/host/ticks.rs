//! Calls the hooks of a tick, and runs the processes through it.

use std::rc::Rc;

use crossfeed_sdk::Hook;

use super::{Host, Live};
use crate::{Handled, ModuleId, pilot};

/// How often the processes may be changed and reported on at one instant.
pub(super) const MAX_ROUNDS: usize = 1000;

/// For each of [`Hook::EACH_TICK`], the modules to call, in order.
pub(super) type Schedule = [Vec<Rc<Live>>; 4];

impl Host {
    pub(crate) fn set_enabled(&self, module: ModuleId, enabled: bool) {
        if self.world().module(module).enabled != enabled {
            self.world_mut().set_enabled(module, enabled);
            self.schedule.take();
        }
    }

    fn schedule(&self) -> Rc<Schedule> {
        let make = || {
            let world = self.world();
            Rc::new(Hook::EACH_TICK.map(|hook| {
                let modules = world.present().flat_map(|vessel| world.modules_on(vessel));
                let called = modules.filter(|&id| {
                    let module = world.module(id);
                    let due = hook != Hook::OnFixedUpdate
                        || world.part(module.part).activated
                        || world.home(module.part).in_editor;
                    due && module.enabled
                        && module.schema.as_ref().is_some_and(|schema| schema.has(hook))
                });
                called.filter_map(|id| self.live(id)).filter(|live| live.running.get()).collect()
            }))
        };
        self.schedule.borrow_mut().get_or_insert_with(make).clone()
    }

    /// Whether any module is called on a tick. If none is, ticks can be skipped.
    pub(super) fn needs_ticks(&self) -> bool {
        self.schedule().iter().any(|modules| !modules.is_empty())
    }

    /// One tick and the frame that follows it. `end` is the time after it, free of rounding.
    pub(super) fn tick(&self, dt: f64, end: f64, auto_pilot: bool) {
        self.show_observers();
        self.phase(Hook::FixedUpdate, dt);
        self.phase(Hook::OnFixedUpdate, dt);
        self.run_processes(dt, end, auto_pilot, || false);
        self.phase(Hook::OnUpdate, dt);
        self.phase(Hook::Update, dt);
    }

    /// This is `enter` with its bookkeeping taken out of the loop.
    fn phase(&self, hook: Hook, dt: f64) {
        for live in self.schedule()[hook as usize].iter().filter(|live| live.running.get()) {
            if self.tracer.is_some() {
                self.trace(live.id, hook.name());
            }
            self.current.set(Some(live.id));
            self.depth.set(1);
            let outcome = live.instance.tick(hook, dt);
            if outcome.is_err() || self.changes_wait.get() || self.tracer.is_some() {
                self.leave_tick();
                outcome.unwrap_or_else(|error| self.fault(live.id, hook.name(), *error));
                self.make_waiting_changes();
            }
        }
        self.leave_tick();
    }

    fn leave_tick(&self) {
        self.current.set(None);
        self.depth.set(0);
    }

    /// Goes from event to event for `seconds`, or until `stop` says so at one. True if it stopped.
    pub(super) fn run_processes(
        &self,
        seconds: f64,
        end: f64,
        auto_pilot: bool,
        stop: impl Fn() -> bool,
    ) -> bool {
        let (start, mut elapsed) = (self.world().time, 0.0);
        loop {
            // Twice, so that a chart has both sides of a staging.
            self.show_observers();
            self.react(auto_pilot);
            self.show_observers();
            if elapsed >= seconds {
                self.world_mut().time = end;
                return false;
            }
            if stop() {
                return true;
            }
            let mut world = self.world_mut();
            let (left, due) = (seconds - elapsed, world.callbacks.next_due());
            let until_due = due - world.time;
            let step = world.advance(left.min(until_due));
            (elapsed, world.time) = match step {
                _ if step >= left => (seconds, end),
                _ if step >= until_due => (due - start, end.min(due)),
                _ => (elapsed + step, end.min(start + (elapsed + step))),
            };
        }
    }

    fn show_observers(&self) {
        self.observers.borrow().iter().for_each(|observer| observer(self));
    }

    /// Lets modules and the pilot answer the state of the processes, until it holds still.
    pub(super) fn react(&self, auto_pilot: bool) {
        let mut rounds = 0;
        loop {
            let mut heard = self.ring_timers(rounds >= MAX_ROUNDS);
            let changed = self.world_mut().settle();
            for process in changed {
                let owner = self.world().drives.get(process).and_then(|drive| drive.owner);
                let listens = |&id: &ModuleId| {
                    self.world().module(id).schema.as_ref().is_some_and(|s| s.has(Hook::OnProcess))
                        && self.is_running(id)
                };
                let Some(owner) = owner.filter(listens) else { continue };
                heard = true;
                if rounds < MAX_ROUNDS {
                    self.call_hook(owner, Hook::OnProcess, &[process.handle().into()]);
                } else {
                    let message = format!(
                        "its process changed {MAX_ROUNDS} times in one instant, and never settled"
                    );
                    self.fault(owner, Hook::OnProcess.name(), message.into());
                }
            }
            if heard {
                rounds += 1;
                continue;
            }
            let active = self
                .world()
                .active
                .filter(|&vessel| auto_pilot && self.world().vessel(vessel).is_flown());
            match active.filter(|&vessel| pilot::should_stage(&mut self.world_mut(), vessel)) {
                Some(vessel) => self.stage(vessel),
                None => return,
            }
            rounds = 0;
        }
    }
}
