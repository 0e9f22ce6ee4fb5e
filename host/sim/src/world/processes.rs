//! Turns what modules declare of their processes into levels and thrust for the flow solver.

use std::rc::Rc;

use crossfeed_flow::{FlowError, MAX_QUANTITY, PartId, ProcessId, Recipe, VesselId};
use crossfeed_sdk::{Curve, Hook};

use super::{Happening, ModuleId, World};
use crate::environment::Environment;

/// A lagging process moves towards the throttle at each multiple of this many seconds, at any warp.
const LAG_STEP: f64 = crate::TICK;
/// A response this close to the throttle has caught up.
const CAUGHT_UP: f64 = 1e-3;

/// All that sets the level of a process.
#[derive(Clone)]
pub(crate) struct Drive {
    /// `None` for a script's.
    pub owner: Option<ModuleId>,
    pub level: f64,
    pub running: bool,
    /// Whether it starts running when its part's stage fires.
    pub staged: bool,
    /// Scales the level: at no throttle, and at full throttle.
    pub throttle: [f64; 2],
    /// How fast its response follows a throttle that rises, and one that falls. 0 is at once.
    pub lag: [f64; 2],
    /// What the throttle scales the level by now. `None` stands for having caught up.
    pub response: Option<f64>,
    /// Whether it is among the world's `spooling`.
    pub spooling: bool,
    /// Kilonewtons in vacuum, at level 1.
    pub thrust: f64,
    /// By pressure. Thrust follows it, relative to its value in vacuum.
    pub isp: Option<Rc<Curve>>,
    pub by_density: Option<Rc<Curve>>,
    pub by_mach: Option<Rc<Curve>>,
    pub by_sunlight: Option<Rc<Curve>>,
    /// The process that its module turns to when this one flames out.
    pub fallback: Option<ProcessId>,
    /// Whether it would run but for the lack of air.
    pub choked: bool,
    /// The fraction achieved and whether it stalled, as last reported. `None` while at rest.
    pub reported: Option<(f64, bool)>,
    pub at_rest: bool,
    /// Whether a module or the timeline wants to hear of its changes.
    pub heeded: bool,
}

impl Drive {
    pub fn new(owner: Option<ModuleId>) -> Drive {
        Drive {
            owner,
            level: 1.0,
            running: true,
            staged: false,
            throttle: [1.0; 2],
            lag: [0.0; 2],
            response: None,
            spooling: false,
            thrust: 0.0,
            isp: None,
            by_density: None,
            by_mach: None,
            by_sunlight: None,
            fallback: None,
            choked: false,
            reported: None,
            at_rest: true,
            heeded: false,
        }
    }

    /// Its level at a response to the throttle, and its thrust at level 1.
    pub fn output(&self, response: f64, air: &Environment) -> (f64, f64) {
        let level = self.level * response * self.breath(air) * at(&self.by_sunlight, air.sunlight);
        let vacuum_isp = at(&self.isp, 0.0);
        let gain = if vacuum_isp > 0.0 { at(&self.isp, air.pressure) / vacuum_isp } else { 0.0 };
        let in_range = |x: f64| if x > 0.0 { x.min(MAX_QUANTITY) } else { 0.0 };
        (in_range(level), in_range(self.thrust * gain))
    }

    /// Moves its response to a goal, or with a lag one step towards it if a step is due.
    fn respond(&mut self, goal: f64, step_is_due: bool) -> f64 {
        let now = self.response.unwrap_or(goal);
        let speed = self.lag[usize::from(goal < now)];
        // The first step is taken at once, so that an engine that is lit is burning.
        if speed > 0.0 && !step_is_due && now > 0.0 {
            return *self.response.insert(now);
        }
        let gap = if speed > 0.0 { (now - goal) * (-speed * LAG_STEP).exp() } else { 0.0 };
        *self.response.insert(if gap.abs() < CAUGHT_UP { goal } else { goal + gap })
    }

    fn breath(&self, air: &Environment) -> f64 {
        at(&self.by_density, air.density()) * at(&self.by_mach, air.mach)
    }
}

#[inline]
fn at(curve: &Option<Rc<Curve>>, x: f64) -> f64 {
    curve.as_ref().map_or(1.0, |curve| curve.evaluate(x).max(0.0))
}

impl World {
    pub(crate) fn add_process(
        &mut self,
        part: PartId,
        recipe: Recipe,
        drive: Drive,
    ) -> Result<ProcessId, FlowError> {
        let id = self.flow.add_process(part, recipe)?;
        drive.owner.into_iter().for_each(|owner| self.modules[owner.index()].processes.push(id));
        let schema = drive.owner.and_then(|owner| self.module(owner).schema.as_ref());
        let heeded = drive.thrust > 0.0 || schema.is_some_and(|it| it.has(Hook::OnProcess));
        self.drives.insert(id, Drive { heeded, ..drive });
        self.drive(id);
        Ok(id)
    }

    pub(crate) fn remove_process(&mut self, id: ProcessId) {
        if let Some(owner) = self.drives.remove(id).and_then(|drive| drive.owner) {
            self.modules[owner.index()].processes.retain(|&other| other != id);
        }
        self.flow.remove_process(id);
    }

    /// Works out a process's level and thrust anew.
    pub(crate) fn drive(&mut self, id: ProcessId) {
        self.drive_at(id, false);
    }

    #[inline]
    fn drive_at(&mut self, id: ProcessId, step_is_due: bool) {
        let vessel = self.flow.vessel_of(self.flow.part_of_process(id));
        let (vessel, air) = (&mut self.vessels[vessel.index()], self.environment);
        let drive = &mut self.drives[id];
        let enabled = drive.owner.is_none_or(|owner| self.modules[owner.index()].enabled);
        let [idle, full] = drive.throttle;
        let goal = idle + (full - idle) * vessel.throttle;
        let is_on = drive.running && enabled && vessel.in_flight;
        let response =
            if is_on { drive.respond(goal, step_is_due) } else { *drive.response.insert(0.0) };
        if is_on && response != goal && !std::mem::replace(&mut drive.spooling, true) {
            self.spooling.push(id);
        }
        let at_rest = drive.level * response == 0.0;
        let state = (at_rest, !at_rest && drive.breath(&air) == 0.0);
        if (drive.at_rest, drive.choked) != state {
            (drive.at_rest, drive.choked) = state;
            vessel.reported_plan = 0;
        }
        let (level, thrust) = drive.output(response, &air);
        self.flow.drive(id, level, thrust).expect("both are held in range");
    }

    pub(crate) fn drive_all(&mut self, vessel: VesselId) {
        for index in 0..self.flow.processes_of(vessel).len() {
            let id = self.flow.processes_of(vessel)[index];
            self.drive(id);
        }
    }

    pub(crate) fn set_throttle(&mut self, vessel: VesselId, throttle: f64) {
        if std::mem::replace(&mut self.vessels[vessel.index()].throttle, throttle) != throttle {
            self.drive_all(vessel);
        }
    }

    pub(crate) fn set_enabled(&mut self, id: ModuleId, enabled: bool) {
        self.modules[id.index()].enabled = enabled;
        self.module(id).processes.clone().into_iter().for_each(|process| self.drive(process));
        self.restage(self.module(id).part);
    }

    /// The flow network, with the priorities of the process's vessel up to date.
    pub(crate) fn flow_for(&mut self, id: ProcessId) -> &mut crossfeed_flow::Network {
        self.staging(self.flow.vessel_of(self.flow.part_of_process(id)));
        &mut self.flow
    }

    pub(crate) fn is_stalled(&mut self, id: ProcessId) -> bool {
        self.drives[id].choked || self.flow_for(id).is_stalled(id)
    }

    pub(crate) fn thrust(&mut self, vessel: VesselId) -> f64 {
        self.staging(vessel);
        self.flow.thrust(vessel)
    }

    /// Brings all rates up to date, and returns the processes whose state has changed.
    pub(crate) fn settle(&mut self) -> Vec<ProcessId> {
        let mut changed = Vec::new();
        for index in 0..self.flying.len() {
            let vessel = self.flying[index];
            self.staging(vessel);
            let plan = self.flow.settle(vessel);
            if std::mem::replace(&mut self.vessels[vessel.index()].reported_plan, plan) != plan {
                let processes = self.flow.processes_of(vessel).iter().copied();
                let processes: Vec<_> = processes.filter(|&id| self.drives[id].heeded).collect();
                changed.extend(processes.into_iter().filter(|&id| self.note_state(id)));
            }
        }
        changed
    }

    fn note_state(&mut self, id: ProcessId) -> bool {
        let (achieved, stalled) = (self.flow.achieved(id), self.is_stalled(id));
        let drive = &mut self.drives[id];
        let (old, new) = (drive.reported, (!drive.at_rest).then_some((achieved, stalled)));
        let alike =
            old.zip(new).is_some_and(|(old, new)| old.1 == new.1 && (old.0 - new.0).abs() < 1e-12);
        if alike || old == new {
            return false;
        }
        drive.reported = new;
        let is_out = |state: Option<(f64, bool)>| {
            state.map(|(achieved, stalled)| stalled || achieved == 0.0)
        };
        let part = self.flow.part_of_process(id);
        if drive.thrust > 0.0 && Some(self.flow.vessel_of(part)) == self.active {
            let engine = |world: &World| world.part(part).def.title().to_owned();
            match (is_out(old), is_out(new)) {
                (None | Some(false), Some(true)) => {
                    let lacking = self.lacks(id, old.is_some());
                    self.record(Happening::FlamedOut { engine: engine(self), lacking });
                }
                (Some(true), Some(false)) => self.record(Happening::Relit { engine: engine(self) }),
                _ => {}
            }
        }
        true
    }

    /// What an engine that is out has too little of.
    fn lacks(&mut self, id: ProcessId, has_burnt: bool) -> Vec<String> {
        if self.drives[id].choked {
            return vec!["air".into()];
        }
        let (short, part) = (self.flow.shortages(id), self.flow.part_of_process(id));
        let mut names: Vec<_> =
            short.iter().map(|it| self.catalog.resource_name(it.resource).to_string()).collect();
        let reason =
            short.into_iter().find_map(|stream| self.explain_shortage(part, stream, has_burnt));
        names
            .last_mut()
            .into_iter()
            .zip(reason)
            .for_each(|(last, why)| *last += &format!("; {why}"));
        names
    }

    /// Runs every process up to the next event, or for `limit` seconds. Returns the time taken.
    pub(crate) fn advance(&mut self, limit: f64) -> f64 {
        let rounding = 1e-9 + self.time * 4.0 * f64::EPSILON;
        let to_lag_step = match self.spooling.is_empty() {
            true => f64::INFINITY,
            false => {
                (((self.time + 2.0 * rounding) / LAG_STEP).floor() + 1.0) * LAG_STEP - self.time
            }
        };
        let limit = if to_lag_step < limit - rounding { to_lag_step } else { limit };
        let step =
            self.flying.iter().map(|&vessel| self.flow.next_event(vessel)).fold(limit, f64::min);
        self.flying.iter().for_each(|&vessel| self.flow.advance(vessel, step));
        if step >= to_lag_step - 2.0 * rounding {
            for id in std::mem::take(&mut self.spooling) {
                let Some(drive) = self.drives.get_mut(id) else { continue };
                drive.spooling = false;
                self.drive_at(id, true);
            }
        }
        step
    }
}
