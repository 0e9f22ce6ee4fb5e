//! A copy of one vessel to burn and stage, leaving the real one as it is.
//!
//! Dropping a branch changes neither the zones nor the priorities of the rest, so the tanks are
//! pooled once, and a staging costs nothing for each part.

use crate::network::{Link, NEVER, Part, Vessel};
use crate::pool::Pool;
use crate::process::Process;
use crate::tank::Placed;
use crate::{
    Direction, FlowMode, Network, PartId, ProcessId, Recipe, ResourceId, TankId, VesselId,
};

/// A *turn* is one staging, counted from 0.
pub struct Rehearsal {
    pub network: Network,
    /// By the original's parts: their copies.
    copies: Vec<PartId>,
    /// By turn, and then for what stays: the tonnes that no process can change. `None` for no parts.
    loads: Vec<Option<f64>>,
}

impl Rehearsal {
    /// The only vessel of its network. Its processes are in the order in which they were given.
    pub const VESSEL: VesselId = VesselId(0);

    /// `cuts` has parts that are cut from their parents, each with its turn, which is under `turns`.
    ///
    /// Only the given processes are copied, each with its thrust, at level 0 and without its
    /// massless streams.
    pub fn new(
        original: &Network,
        vessel: VesselId,
        cuts: &[(PartId, u32)],
        turns: usize,
        processes: impl ExactSizeIterator<Item = (ProcessId, f64)> + Clone,
    ) -> Rehearsal {
        let mut network = Network { resources: original.resources.clone(), ..Network::default() };
        network.add_vessel();
        let copies = vec![PartId(0); original.parts.len()];
        let mut rehearsal = Rehearsal { network, copies, loads: vec![None; turns + 1] };
        rehearsal.copy_parts(original, &original.vessels[vessel], cuts);
        rehearsal.copy_processes(original, processes);
        rehearsal.copy_tanks(original, &original.vessels[vessel]);
        rehearsal.weigh();
        let network = &mut rehearsal.network;
        network.ensure_zones(Self::VESSEL);
        network.refine_for_processes(Self::VESSEL);
        // Weighing it pools every stock.
        network.mass(Self::VESSEL);
        rehearsal
    }

    pub fn process(&self, index: usize) -> ProcessId {
        self.network.processes_of(Self::VESSEL)[index]
    }

    /// Sets the level of a process, unless it has been dropped.
    pub fn set_level(&mut self, index: usize, level: f64) {
        let id = self.process(index);
        let Network { processes, parts, vessels, .. } = &mut self.network;
        if parts[processes[id].part].leaves_in >= vessels[Self::VESSEL].turn {
            processes[id].level = level;
            vessels[Self::VESSEL].replan();
        }
    }

    /// Whether one of the original's parts has yet to be dropped.
    pub fn is_aboard(&self, part: PartId) -> bool {
        self.network.parts[self.copies[part.index()]].leaves_in
            >= self.network.vessels[Self::VESSEL].turn
    }

    /// Takes tonnes off one of the original's parts.
    pub fn shed(&mut self, part: PartId, tonnes: f64) {
        self.add_load(self.copies[part.index()], -tonnes);
        self.weigh();
    }

    /// Whether the next turn drops anything.
    pub fn drops(&self) -> bool {
        let turn = self.network.vessels[Self::VESSEL].turn as usize;
        turn + 1 < self.loads.len() && self.loads[turn].is_some()
    }

    /// Drops what leaves in the next turn.
    pub fn take_turn(&mut self) {
        let drops = self.drops();
        let Network { processes, parts, vessels, links, .. } = &mut self.network;
        let vessel = &mut vessels[Self::VESSEL];
        let turn = vessel.turn;
        vessel.turn += 1;
        if !drops {
            return;
        }
        vessel.replan();
        let stays = |part: PartId| parts[part].leaves_in > turn;
        processes.values_mut().filter(|process| !stays(process.part)).for_each(|p| p.level = 0.0);
        let whole = links.values().filter(|link| stays(link.from) && stays(link.to));
        vessel.zones.as_mut().expect("it has been pooled").relink(parts, whole);
        for stock in vessel.stocks.iter_mut().flatten() {
            stock.forget_routes();
            let pools = stock.pools.iter_mut().zip(&mut stock.keys);
            for (pool, key) in pools.filter(|(_, key)| key.leaves_in == turn) {
                (*pool, key.direction) = (Pool::new(std::iter::empty()), Direction::None);
            }
        }
        self.weigh();
    }

    fn add_load(&mut self, copy: PartId, tonnes: f64) {
        let turn = (self.network.parts[copy].leaves_in as usize).min(self.loads.len() - 1);
        *self.loads[turn].get_or_insert(0.0) += tonnes;
    }

    fn weigh(&mut self) {
        let vessel = &mut self.network.vessels[Self::VESSEL];
        vessel.dry_mass = Some(self.loads[vessel.turn as usize..].iter().flatten().sum());
    }

    fn copy_parts(&mut self, original: &Network, vessel: &Vessel, cuts: &[(PartId, u32)]) {
        let Rehearsal { network, copies, .. } = self;
        let ids = (0..vessel.parts.len() as u32).map(PartId);
        vessel.parts.iter().zip(ids.clone()).for_each(|(part, copy)| copies[part.index()] = copy);
        network.vessels[Self::VESSEL].parts.extend(ids.clone());
        network.parts.extend(vessel.parts.iter().map(|&part| {
            let part = &original.parts[part];
            let parent = part.parent.map(|parent| copies[parent.index()]);
            Part { vessel: Self::VESSEL, parent, leaves_in: NEVER, tanks: vec![], ..*part }
        }));
        for &(part, turn) in cuts {
            let leaves_in = &mut network.parts[copies[part.index()]].leaves_in;
            *leaves_in = turn.min(*leaves_in);
        }
        network.links.reserve(vessel.links.len());
        network.vessels[Self::VESSEL].links.extend(vessel.links.iter().map(|&id| {
            let Link { from, to } = original.links[id];
            network.links.insert(Link { from: copies[from.index()], to: copies[to.index()] })
        }));

        // A part leaves with the first of its ancestors to go, and may be listed ahead of them.
        let (mut settled, mut path) = (vec![false; ids.len()], Vec::new());
        for part in ids {
            let mut top = Some(part);
            while let Some(part) = top.filter(|part| !settled[part.index()]) {
                path.push(part);
                top = self.network.parts[part].parent;
            }
            let mut turn = top.map_or(NEVER, |top| self.network.parts[top].leaves_in);
            while let Some(id) = path.pop() {
                let part = &mut self.network.parts[id];
                turn = turn.min(part.leaves_in);
                (part.leaves_in, settled[id.index()]) = (turn, true);
                self.add_load(id, self.network.parts[id].dry_mass);
            }
        }
    }

    fn copy_processes(
        &mut self,
        original: &Network,
        ids: impl ExactSizeIterator<Item = (ProcessId, f64)> + Clone,
    ) {
        let Network { processes, vessels, resources, .. } = &mut self.network;
        let vessel = &mut vessels[Self::VESSEL];
        processes.reserve(ids.len());
        vessel.processes.reserve(ids.len());
        for (id, thrust) in ids.clone() {
            let process = &original.processes[id];
            let mut recipe: Recipe = process.recipe.clone();
            recipe.streams.retain(|stream| resources[stream.resource].density > 0.0);
            recipe.follows = recipe.follows.map(|leader| {
                let mut copies = ids.clone().zip(&vessel.processes);
                copies.find(|&((id, _), _)| id == leader).map(|it| *it.1).unwrap_or_default()
            });
            for stream in &recipe.streams {
                let grain = &mut vessel.stock_mut(stream.resource).grain;
                grain.by_leaving = true;
                // What each asker reaches changes with every link that ends.
                grain.by_zone |= stream.mode == FlowMode::Crossfeed;
            }
            let part = self.copies[process.part.index()];
            let copy = Process { part, recipe, level: 0.0, thrust, stalled: false, ..*process };
            vessel.processes.push(processes.insert(copy));
        }
    }

    /// Copies the tanks that the processes use. The contents of the others are dead weight.
    fn copy_tanks(&mut self, original: &Network, vessel: &Vessel) {
        let streams = self.network.processes.values().flat_map(|process| &process.recipe.streams);
        let own: Vec<ResourceId> =
            streams.filter(|s| s.mode == FlowMode::NoFlow).map(|s| s.resource).collect();
        self.network.tanks.reserve(vessel.stocks.iter().flatten().map(|s| s.tanks.len()).sum());
        for (index, stock) in vessel.stocks.iter().enumerate() {
            let (Some(stock), resource) = (stock, ResourceId(index as u32)) else { continue };
            let (density, first) = (original.resources[resource].density, self.network.tanks.len());
            let is_used = self.network.vessels[Self::VESSEL].stock(resource).is_some();
            let is_own = own.contains(&resource);
            for &id in &stock.tanks {
                let (tank, part) =
                    (original.tank(id), self.copies[original.tanks[id].part.index()]);
                if !is_used {
                    self.add_load(part, tank.amount * density);
                    continue;
                }
                // Only a stream that does not flow looks a tank up by its part.
                if is_own {
                    let id = TankId(self.network.tanks.len() as u32);
                    self.network.parts[part].tanks.push((resource, id));
                }
                self.network.tanks.push(Placed { tank, part, seat: (0, 0), apart: false });
            }
            if is_used {
                let ids = (first as u32..self.network.tanks.len() as u32).map(TankId);
                self.network.vessels[Self::VESSEL].stock_mut(resource).tanks.extend(ids);
            }
        }
    }
}
