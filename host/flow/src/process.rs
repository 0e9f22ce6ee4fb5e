//! Standing recipes, and what can be asked of them.

use std::rc::Rc;

use crate::gauge::Gauge;
use crate::network::Vessel;
use crate::way::Way;
use crate::{FlowError, FlowMode, Network, PartId, ResourceId, Side, VesselId, quantity};

slotmap::new_key_type! { pub struct ProcessId; }

/// One input or output of a recipe.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stream {
    pub resource: ResourceId,
    pub side: Side,
    /// Units per second at level 1.
    pub rate: f64,
    pub mode: FlowMode,
    /// Whether an output that finds no room is thrown away, and does not hold the process back.
    pub dump: bool,
    /// The share of the capacity in reach that an input leaves full, or an undumped output empty.
    pub reserve: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub streams: Vec<Stream>,
    /// Below this fraction the process stalls, until the stock in reach covers one second.
    pub min_achieved: f64,
    /// An earlier process of the same vessel, whose level and fraction scale this one.
    pub follows: Option<ProcessId>,
    /// Scales the level by how full the tanks of its first input with mass are, in equal steps from empty.
    pub taper: Option<Rc<[f64]>>,
}

#[derive(Clone)]
pub(crate) struct Process {
    pub part: PartId,
    pub recipe: Recipe,
    pub level: f64,
    /// Kilonewtons at level 1.
    pub thrust: f64,
    pub achieved: f64,
    /// The level at which it really runs.
    pub pace: f64,
    pub stalled: bool,
    /// The step of its taper that it is on.
    pub step: usize,
}

impl Stream {
    /// A stream that is not dumped and leaves no reserve.
    pub fn new(resource: ResourceId, side: Side, rate: f64, mode: FlowMode) -> Stream {
        Stream { resource, side, rate, mode, dump: false, reserve: 0.0 }
    }
}

impl Network {
    /// Adds a process at level 1, with no thrust.
    pub fn add_process(&mut self, part: PartId, recipe: Recipe) -> Result<ProcessId, FlowError> {
        check(&recipe.streams)?;
        let process = Process {
            part,
            recipe,
            level: 1.0,
            thrust: 0.0,
            achieved: 0.0,
            pace: 0.0,
            stalled: false,
            step: 0,
        };
        let id = self.processes.insert(process);
        self.drop_plan(id);
        self.vessels[self.parts[part].vessel].processes.push(id);
        Ok(id)
    }

    pub fn remove_process(&mut self, id: ProcessId) {
        if let Some(process) = self.processes.remove(id) {
            let vessel = &mut self.vessels[self.parts[process.part].vessel];
            vessel.plan = None;
            vessel.processes.retain(|&other| other != id);
        }
    }

    pub fn processes_of(&self, vessel: VesselId) -> &[ProcessId] {
        &self.vessels[vessel].processes
    }

    pub fn part_of_process(&self, id: ProcessId) -> PartId {
        self.processes[id].part
    }

    pub fn recipe(&self, id: ProcessId) -> &Recipe {
        &self.processes[id].recipe
    }

    pub fn set_streams(&mut self, id: ProcessId, streams: Vec<Stream>) -> Result<(), FlowError> {
        check(&streams)?;
        if self.processes[id].recipe.streams != streams {
            self.processes[id].recipe.streams = streams;
            self.drop_plan(id);
        }
        Ok(())
    }

    /// Sets the level, and the thrust that the process gives at level 1.
    pub fn drive(&mut self, id: ProcessId, level: f64, thrust: f64) -> Result<(), FlowError> {
        let wanted = (quantity("level", level)?, quantity("thrust", thrust)?);
        let process = &mut self.processes[id];
        if (process.level, process.thrust) != wanted {
            let vessel = &mut self.vessels[self.parts[process.part].vessel];
            vessel.replan();
            // An engine's tanks are pooled more finely.
            if process.thrust == 0.0 && thrust > 0.0 {
                vessel.plan = None;
            }
            (process.level, process.thrust) = wanted;
        }
        Ok(())
    }

    /// The fraction of its level that the supply allows; 0 for a process at level 0.
    pub fn achieved(&mut self, id: ProcessId) -> f64 {
        self.settled(id).achieved
    }

    pub fn is_stalled(&mut self, id: ProcessId) -> bool {
        self.settled(id).stalled
    }

    pub fn process_thrust(&mut self, id: ProcessId) -> f64 {
        let process = self.settled(id);
        process.thrust * process.pace
    }

    /// The level at which it really runs: what is asked of it, times what the supply allows.
    pub fn pace(&mut self, id: ProcessId) -> f64 {
        self.settled(id).pace
    }

    /// The streams for which a process has less than a second's worth in reach, or room for.
    /// Tanks that are merely too small to hold so much do not count.
    pub fn shortages(&mut self, id: ProcessId) -> Vec<Stream> {
        let Process { part, level, recipe, .. } = self.settled(id).clone();
        let mut streams = recipe.streams;
        streams.retain(|stream| {
            self.shortage(part, stream, level).is_some_and(|Gauge { way, .. }| {
                self.supply(&way, way.side) == 0.0 || self.supply(&way, way.side.opposite()) > 0.0
            })
        });
        streams
    }

    /// Whether a burning engine is on a leaving part, or can reach propellant in one.
    pub fn thrust_needs_leaving_parts(&mut self, vessel: VesselId) -> bool {
        self.settle(vessel);
        let Vessel { plan: Some(plan), turn, .. } = &self.vessels[vessel] else { return false };
        let leaves = |way: &Way| {
            let stock = self.stock_of(way);
            way.pools(stock).iter().map(|&pool| pool as usize).any(|pool| {
                stock.keys[pool].leaves_in == *turn && stock.pools[pool].movers(Side::Pull) > 0.0
            })
        };
        plan.roster.members.iter().any(|member| {
            let engine = &self.processes[member.id];
            let mut inputs = plan.roster.ways_of(member).filter(|way| way.side == Side::Pull);
            engine.thrust * engine.pace > 0.0
                && (self.parts[engine.part].leaves_in == *turn || inputs.any(leaves))
        })
    }

    fn settled(&mut self, id: ProcessId) -> &Process {
        self.settle(self.vessel_of(self.processes[id].part));
        &self.processes[id]
    }

    fn drop_plan(&mut self, id: ProcessId) {
        self.vessels[self.parts[self.processes[id].part].vessel].plan = None;
    }
}

fn check(streams: &[Stream]) -> Result<(), FlowError> {
    streams.iter().try_for_each(|stream| quantity("rate", stream.rate).map(drop))
}
