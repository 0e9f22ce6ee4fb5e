//! Separates and joins vessels, and makes the other rare changes to a network that is in use.

use crate::network::{Link, Vessel};
use crate::{Network, PartId, ProcessId, Resource, ResourceId, TankId, VesselId};

impl Network {
    /// Cuts each of these parts of one vessel from its parent, to be the root of a new vessel.
    ///
    /// Returns the new vessels. Links between parts that separate end for good.
    pub fn separate(&mut self, vessel: VesselId, roots: &[PartId]) -> Vec<VesselId> {
        const UNSET: VesselId = VesselId(u32::MAX);
        self.rezone(vessel);
        let old = std::mem::take(&mut self.vessels[vessel]);
        old.parts.iter().for_each(|&part| self.parts[part].vessel = UNSET);
        let mut made = Vec::new();
        for &root in roots {
            if self.parts[root].parent.take().is_some() {
                made.push(self.add_vessel());
                self.parts[root].vessel = made[made.len() - 1];
            }
        }
        let mut path = Vec::new();
        for &part in &old.parts {
            let mut top = part;
            while self.parts[top].vessel == UNSET {
                match self.parts[top].parent {
                    Some(parent) => path.push(std::mem::replace(&mut top, parent)),
                    None => self.parts[top].vessel = vessel,
                }
            }
            let home = self.parts[top].vessel;
            path.drain(..).for_each(|part| self.parts[part].vessel = home);
            self.vessels[home].parts.push(part);
        }
        self.deal_out(vessel, old);
        made
    }

    /// Gives a former vessel's tanks, links and processes to the vessels that hold their parts.
    fn deal_out(&mut self, heir: VesselId, old: Vessel) {
        let home = |part: PartId| self.parts[part].vessel;
        self.vessels[heir].delta_v = old.delta_v;
        self.vessels[heir].plans_made = old.plans_made;
        for (index, stock) in old.stocks.into_iter().enumerate() {
            let (Some(mut stock), resource) = (stock, ResourceId(index as u32)) else { continue };
            stock.keep_askers(|&part| home(part) == heir);
            self.vessels[heir].stock_mut(resource).grain = stock.grain;
            for tank in stock.tanks {
                self.vessels[home(self.tanks[tank].part)].stock_mut(resource).tanks.push(tank);
            }
        }
        for id in old.links {
            let Link { from, to } = self.links[id];
            if home(from) == home(to) {
                self.vessels[home(from)].links.push(id);
            } else {
                self.links.remove(id);
            }
        }
        for id in old.processes {
            self.vessels[home(self.processes[id].part)].processes.push(id);
        }
    }

    /// Moves all that `from` holds to `into`. The caller sees to the joint between them.
    pub fn merge(&mut self, into: VesselId, from: VesselId) {
        self.rezone(into);
        self.rezone(from);
        let old = std::mem::take(&mut self.vessels[from]);
        old.parts.iter().for_each(|&part| self.parts[part].vessel = into);
        let vessel = &mut self.vessels[into];
        vessel.parts.extend(old.parts);
        vessel.links.extend(old.links);
        vessel.processes.extend(old.processes);
        vessel.dry_mass = None;
        for (resource, stock) in (0..).map(ResourceId).zip(old.stocks) {
            stock
                .into_iter()
                .for_each(|stock| vessel.stock_mut(resource).tanks.extend(stock.tanks));
        }
    }

    /// Takes a part off its parent, to be the root or to be attached anew.
    pub fn detach(&mut self, part: PartId) {
        self.rezone(self.vessel_of(part));
        self.parts[part].parent = None;
    }

    /// Removes all of a vessel's links and processes, and returns the processes.
    /// One by one, each would cost a search among the others.
    pub fn clear_work(&mut self, vessel: VesselId) -> Vec<ProcessId> {
        self.rezone(vessel);
        let vessel = &mut self.vessels[vessel];
        vessel.links.drain(..).for_each(|id| _ = self.links.remove(id));
        vessel.processes.iter().for_each(|&id| _ = self.processes.remove(id));
        std::mem::take(&mut vessel.processes)
    }

    #[inline]
    pub fn has_tank(&self, id: TankId) -> bool {
        let placed = self.tanks.get(id.index());
        placed.is_some_and(|placed| self.tank_on(placed.part, placed.tank.resource) == Some(id))
    }

    pub fn remove_tank(&mut self, id: TankId) {
        let (part, resource) = (self.tanks[id].part, self.tanks[id].tank.resource);
        let vessel = self.vessel_of(part);
        self.unpool(vessel, resource);
        self.parts[part].tanks.retain(|&(_, other)| other != id);
        self.vessels[vessel].stock_mut(resource).tanks.retain(|&other| other != id);
    }

    pub fn redefine_resource(&mut self, id: ResourceId, resource: Resource) {
        self.resources[id] = resource;
        self.vessels.iter_mut().for_each(|vessel| vessel.plan = None);
    }

    pub fn set_delta_v_spent(&mut self, vessel: VesselId, delta_v: f64) {
        self.vessels[vessel].delta_v = delta_v;
    }

    /// Makes a process wait for a second's supply, as if it had just fallen short.
    pub fn stall(&mut self, id: ProcessId) {
        let process = &mut self.processes[id];
        process.stalled = process.recipe.min_achieved > 0.0;
        self.vessels[self.parts[process.part].vessel].plan = None;
    }
}
