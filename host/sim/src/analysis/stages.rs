//! The stage table: a copy of the vessel's flow state is flown to its end by the automatic pilot.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use crossfeed_flow::{PartId, ProcessId, Rehearsal, Side, VesselId};
use crossfeed_sdk::{Hook, Value};
use serde::Serialize;

use crate::environment::Environment;
use crate::world::Module;
use crate::{Inert, Status, World, pilot};

const G0: f64 = 9.80665;

/// A burn with more events than this is taken to have no end.
const MAX_EVENTS: usize = 1_000_000;

#[derive(Serialize, Clone, Debug, PartialEq)]
pub struct StageTable {
    /// Those in which something burns, in firing order.
    pub stages: Vec<Stage>,
    pub total_delta_v: f64,
}

/// The delta-v, burn time and Isp of a burn that never ends are infinite.
#[derive(Serialize, Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    pub stage: i32,
    pub delta_v: f64,
    pub burn_time: f64,
    pub start_mass: f64,
    pub end_mass: f64,
    /// At the start of the burn, as is `twr`.
    pub thrust: f64,
    /// The one that gives this delta-v from these masses.
    pub isp: f64,
    pub twr: f64,
}

/// The modules that may make a flight differ from its stage table.
#[derive(Serialize, Clone, Debug, Default)]
pub struct Omissions {
    /// They act on every tick, and the table calls none.
    pub ignored_modules: BTreeSet<Rc<str>>,
    pub inert_modules: BTreeSet<Rc<str>>,
}

/// A process that takes part: an engine, an intake, or one that such a process follows.
struct Actor {
    id: ProcessId,
    /// At full throttle.
    level: f64,
    thrust: f64,
    lit: bool,
    /// The stage that lights it.
    stage: Option<i32>,
}

impl World {
    /// Works on a vessel in flight or in the editor. Without a pressure, the world's own applies.
    pub fn stage_table(&mut self, vessel: VesselId, pressure: Option<f64>) -> StageTable {
        self.staging(vessel);
        let air = self.environment;
        let air = pressure.map_or(air, |pressure| Environment { pressure, density: None, ..air });
        let last_fired = self.vessel(vessel).last_fired;
        let mut waiting: Vec<_> =
            self.staged_parts(vessel).filter(|it| it.1 < last_fired).collect();
        waiting.sort_unstable_by_key(|&(_, stage)| Reverse(stage));
        let turns = waiting.chunk_by(|a, b| a.1 == b.1);
        let mut cuts = Vec::with_capacity(waiting.len());
        for (parts, turn) in turns.clone().zip(0..) {
            cuts.extend(parts.iter().flat_map(|&it| self.cuts_by(it)).map(|cut| (cut.child, turn)));
        }
        let actors = self.actors(vessel, &air);
        let processes = actors.iter().map(|actor| (actor.id, actor.thrust));
        let rehearsal = Rehearsal::new(&self.flow, vessel, &cuts, turns.clone().count(), processes);
        let mut flight = Dry::new(self, rehearsal, actors);

        let mut stages: Vec<Stage> = Vec::new();
        // The pilot fires the first stage at once, whatever burns already.
        let mut burning = Some(last_fired).filter(|&stage| stage != i32::MAX);
        for parts in turns {
            let is_due = |&(part, _): &(PartId, i32)| {
                !self.part(part).activated && flight.rehearsal.is_aboard(part)
            };
            if !parts.iter().any(is_due) {
                flight.rehearsal.take_turn();
                continue;
            }
            stages.extend(burning.and_then(|stage| flight.burn(stage)));
            if stages.last().is_some_and(|last| last.burn_time.is_infinite()) {
                return StageTable { total_delta_v: f64::INFINITY, stages };
            }
            flight.fire(*burning.insert(parts[0].1));
            for (part, tonnes) in
                parts.iter().filter_map(|&(part, _)| Some((part, self.shed_by(part)?)))
            {
                flight.rehearsal.shed(part, tonnes);
            }
        }
        stages.extend(flight.burn(burning.unwrap_or(0)));
        StageTable { total_delta_v: stages.iter().fold(0.0, |sum, it| sum + it.delta_v), stages }
    }

    pub fn stage_omissions(&self, vessel: VesselId) -> Omissions {
        let mut omissions = Omissions::default();
        for module in self.modules_on(vessel).map(|id| self.module(id)) {
            let harmless = || self.catalog.inert.get(&*module.name) == Some(&Inert::Harmless);
            let ticks = |hook: &Hook| module.schema.as_ref().is_some_and(|it| it.has(*hook));
            if module.status == Status::Inert && !harmless() {
                omissions.inert_modules.insert(module.name.clone());
            } else if module.enabled && Hook::EACH_TICK.iter().any(ticks) {
                omissions.ignored_modules.insert(module.name.clone());
            }
        }
        omissions
    }

    /// The tonnes that a part loses in its stage, if it loses any.
    fn shed_by(&self, part: PartId) -> Option<f64> {
        let modules = self.part(part).modules.iter().map(|&id| self.module(id));
        let sheds = |module: &&Module| module.sheds && module.is_staged();
        modules.clone().find(sheds).filter(|_| !self.part(part).activated)?;
        let kept: f64 = modules.filter(|it| !sheds(it)).filter_map(|it| it.modifiers.mass).sum();
        let after = (self.part(part).def.mass + kept).max(0.0);
        Some(self.flow.part_dry_mass(part) - after)
    }

    fn actors(&self, vessel: VesselId, air: &Environment) -> Vec<Actor> {
        let processes = self.flow.processes_of(vessel);
        let (mut actors, mut leaders) = (Vec::with_capacity(processes.len()), Vec::new());
        // A leader comes before its followers.
        for &id in processes.iter().rev() {
            let (drive, recipe) = (&self.drives[id], self.flow.recipe(id));
            let is_intake = drive.by_density.is_some()
                && recipe.streams.iter().all(|stream| stream.side == Side::Push);
            if !(drive.thrust > 0.0 || is_intake || leaders.contains(&id)) {
                continue;
            }
            leaders.extend(recipe.follows);
            let part = self.part(self.flow.part_of_process(id));
            let owner = drive.owner.map(|owner| self.module(owner));
            let waits = drive.staged && !part.activated && owner.is_some_and(|it| it.is_staged());
            let (level, thrust) = drive.output(drive.throttle[1], air);
            let lit = drive.running && owner.is_none_or(|owner| owner.enabled);
            actors.push(Actor { id, level, thrust, lit, stage: part.stage.filter(|_| waits) });
        }
        actors.reverse();
        actors
    }
}

/// A flight on paper.
struct Dry {
    rehearsal: Rehearsal,
    actors: Vec<Actor>,
    /// Pairs of places among the actors: one that may flame out, and the one that takes over.
    fallbacks: Vec<(usize, usize)>,
}

impl Dry {
    fn new(world: &World, rehearsal: Rehearsal, actors: Vec<Actor>) -> Dry {
        let fallback_of = |(index, actor): (usize, &Actor)| {
            let fallback = world.drives[actor.id].fallback?;
            // It is nearly always on the same part, and so close by.
            let places = (index..actors.len()).chain((0..index).rev());
            Some((index, places.into_iter().find(|&place| actors[place].id == fallback)?))
        };
        let fallbacks = actors.iter().enumerate().filter_map(fallback_of).collect();
        let mut dry = Dry { rehearsal, actors, fallbacks };
        (0..dry.actors.len()).for_each(|index| dry.light(index, dry.actors[index].lit));
        dry
    }

    fn light(&mut self, index: usize, lit: bool) {
        self.actors[index].lit = lit;
        self.rehearsal.set_level(index, if lit { self.actors[index].level } else { 0.0 });
    }

    fn fire(&mut self, stage: i32) {
        self.rehearsal.take_turn();
        for index in 0..self.actors.len() {
            if self.actors[index].stage == Some(stage) {
                self.light(index, true);
            }
        }
    }

    /// The thrust, once every engine that is out has handed over to its fallback.
    fn settled_thrust(&mut self) -> f64 {
        while !self.fallbacks.is_empty() {
            let is_out = |&mut (engine, _): &mut (usize, usize)| {
                let process = self.rehearsal.process(engine);
                self.actors[engine].lit && self.rehearsal.network.achieved(process) == 0.0
            };
            let out: Vec<_> = self.fallbacks.extract_if(.., is_out).collect();
            if out.is_empty() {
                break;
            }
            for (engine, fallback) in out {
                self.light(engine, false);
                self.light(fallback, true);
            }
        }
        self.rehearsal.network.thrust(Rehearsal::VESSEL)
    }

    /// Burns until the pilot would stage, or nothing burns.
    fn burn(&mut self, stage: i32) -> Option<Stage> {
        let (vessel, drops) = (Rehearsal::VESSEL, self.rehearsal.drops());
        let thrust = self.settled_thrust();
        let network = &mut self.rehearsal.network;
        if pilot::stage_is_spent(network, vessel, drops) {
            return None;
        }
        let (start_mass, spent) = (network.mass(vessel), network.delta_v_spent(vessel));
        let mut burn_time = 0.0;
        for events in 1.. {
            let network = &mut self.rehearsal.network;
            let step = if events < MAX_EVENTS { network.next_event(vessel) } else { f64::INFINITY };
            burn_time += step;
            if step.is_infinite() {
                break;
            }
            network.advance(vessel, step);
            self.settled_thrust();
            if pilot::stage_is_spent(&mut self.rehearsal.network, vessel, drops) {
                break;
            }
        }
        let network = &mut self.rehearsal.network;
        let end_mass = network.mass(vessel);
        let ends = burn_time.is_finite();
        let delta_v = if ends { network.delta_v_spent(vessel) - spent } else { f64::INFINITY };
        let isp = delta_v / (G0 * (start_mass / end_mass).ln());
        let twr = thrust / (G0 * start_mass);
        Some(Stage { stage, delta_v, burn_time, start_mass, end_mass, thrust, isp, twr })
    }
}

impl From<Stage> for Value {
    fn from(it: Stage) -> Value {
        Value::record([
            ("stage", it.stage.into()),
            ("delta_v", it.delta_v.into()),
            ("burn_time", it.burn_time.into()),
            ("start_mass", it.start_mass.into()),
            ("end_mass", it.end_mass.into()),
            ("thrust", it.thrust.into()),
            ("isp", it.isp.into()),
            ("twr", it.twr.into()),
        ])
    }
}
