//! Standing recipes, and what can be asked of them.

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
}

#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub streams: Vec<Stream>,
    /// Below this fraction the process stalls, until the stock in reach covers one second.
    pub min_achieved: f64,
    /// An earlier process of the same vessel, whose level and fraction scale this one.
    pub follows: Option<ProcessId>,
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
        };
        let id = self.processes.insert(process);
        self.replan(id);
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
            self.replan(id);
        }
        Ok(())
    }

    /// Sets the level, and the thrust that the process gives at level 1.
    pub fn drive(&mut self, id: ProcessId, level: f64, thrust: f64) -> Result<(), FlowError> {
        let wanted = (quantity("level", level)?, quantity("thrust", thrust)?);
        let process = &mut self.processes[id];
        if (process.level, process.thrust) != wanted {
            (process.level, process.thrust) = wanted;
            self.replan(id);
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

    /// The resources of which a process has less than a second's worth in reach, or room for.
    pub fn shortages(&mut self, id: ProcessId) -> Vec<ResourceId> {
        let Process { part, level, recipe, .. } = self.settled(id).clone();
        let streams = recipe.streams.iter().filter(|stream| !stream.dump);
        let short = streams.filter(|stream| self.supply(part, stream) < stream.rate * level);
        short.map(|stream| stream.resource).collect()
    }

    /// Whether a burning engine is on a leaving part, or can reach propellant in one.
    pub fn thrust_needs_leaving_parts(&mut self, vessel: VesselId) -> bool {
        self.settle(vessel);
        let processes = self.vessels[vessel].processes.iter().map(|&id| &self.processes[id]);
        processes.filter(|process| process.thrust * process.pace > 0.0).any(|engine| {
            let inputs =
                engine.recipe.streams.iter().filter(|s| s.side == Side::Pull && s.rate > 0.0);
            let mut reached = inputs.flat_map(|stream| self.pools_in_reach(engine.part, stream));
            self.parts[engine.part].leaving
                || reached.any(|(stock, pool)| {
                    stock.keys[pool].leaving && stock.pools[pool].movers(Side::Pull) > 0.0
                })
        })
    }

    fn settled(&mut self, id: ProcessId) -> &Process {
        self.settle(self.vessel_of(self.processes[id].part));
        &self.processes[id]
    }

    fn replan(&mut self, id: ProcessId) {
        self.vessels[self.parts[self.processes[id].part].vessel].plan = None;
    }
}

fn check(streams: &[Stream]) -> Result<(), FlowError> {
    streams.iter().try_for_each(|stream| quantity("rate", stream.rate).map(drop))
}
