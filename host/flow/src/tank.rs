//! Adds, reads and sets single tanks, and sums those of a vessel.

use crate::{
    Direction, FlowError, Network, PartId, ResourceId, Side, VesselId, dense_id, finite, quantity,
};

dense_id!(TankId, Placed);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tank {
    pub resource: ResourceId,
    pub amount: f64,
    pub capacity: f64,
    pub locked: bool,
    pub direction: Direction,
}

impl Tank {
    /// An unlocked tank that takes pulls and pushes.
    pub fn new(resource: ResourceId, amount: f64, capacity: f64) -> Tank {
        Tank { resource, amount, capacity, locked: false, direction: Direction::Both }
    }

    pub(crate) fn open_direction(&self) -> Direction {
        if self.locked { Direction::None } else { self.direction }
    }

    pub(crate) fn supply(&self, side: Side) -> f64 {
        if side == Side::Pull { self.amount } else { self.capacity - self.amount }
    }

    fn checked(self) -> Result<Tank, FlowError> {
        let capacity = quantity("capacity", self.capacity)?;
        Ok(Tank { amount: finite("amount", self.amount)?.clamp(0.0, capacity) + 0.0, ..self })
    }
}

/// A tank and its place in the network.
#[derive(Clone)]
pub struct Placed {
    pub(crate) tank: Tank,
    pub(crate) part: PartId,
    /// Its pool and its seat there, while the stock is pooled.
    pub(crate) seat: (u32, u32),
    /// Whether a process draws on it alone, so that it needs a pool of its own.
    pub(crate) apart: bool,
}

impl Network {
    /// Adds a tank. A part holds one for each resource, so one that it has is overwritten.
    pub fn add_tank(&mut self, part: PartId, tank: Tank) -> Result<TankId, FlowError> {
        if let Some(id) = self.tank_on(part, tank.resource) {
            return self.set_tank(id, tank).map(|()| id);
        }
        let (id, vessel) = (TankId(self.tanks.len() as u32), self.vessel_of(part));
        self.tanks.push(Placed { tank: tank.checked()?, part, seat: (0, 0), apart: false });
        self.unpool(vessel, tank.resource);
        // A process may have been waiting for a tank on its own part.
        self.vessels[vessel].plan = None;
        self.parts[part].tanks.push((tank.resource, id));
        self.vessels[vessel].stock_mut(tank.resource).tanks.push(id);
        Ok(id)
    }

    pub fn tanks_on(&self, part: PartId) -> impl Iterator<Item = TankId> {
        self.parts[part].tanks.iter().map(|&(_, id)| id)
    }

    #[inline]
    pub fn tank_on(&self, part: PartId, resource: ResourceId) -> Option<TankId> {
        self.parts[part].tanks.iter().find(|entry| entry.0 == resource).map(|&(_, id)| id)
    }

    pub fn part_of_tank(&self, id: TankId) -> PartId {
        self.tanks[id].part
    }

    #[inline(always)]
    pub fn tank(&self, id: TankId) -> Tank {
        let Placed { tank, part, seat: (pool, seat), .. } = self.tanks[id];
        match self.vessels[self.vessel_of(part)].stock(tank.resource) {
            Some(stock) if stock.pooled => {
                Tank { amount: stock.pools[pool as usize].amount(seat as usize), ..tank }
            }
            _ => tank,
        }
    }

    /// Changes all but the tank's resource. The amount is held within 0 and the capacity.
    #[inline]
    pub fn set_tank(&mut self, id: TankId, tank: Tank) -> Result<(), FlowError> {
        let Placed { tank: old, part, seat: (pool, seat), .. } = self.tanks[id];
        let tank = Tank { resource: old.resource, ..tank }.checked()?;
        let vessel = self.vessel_of(part);
        if tank.open_direction() != old.open_direction() {
            self.unpool(vessel, tank.resource);
        }
        if tank.capacity != old.capacity {
            self.vessels[vessel].replan();
        }
        self.tanks[id].tank = tank;
        self.vessels[vessel].touched = true;
        let stock = self.vessels[vessel].stock_mut(tank.resource);
        if stock.pooled {
            stock.pool_mut(pool).set(seat as usize, tank.amount, tank.capacity);
        }
        Ok(())
    }

    /// The resources of which the vessel has a tank.
    pub fn resources_on(&self, vessel: VesselId) -> impl Iterator<Item = ResourceId> {
        let stocks = (0..).map(ResourceId).zip(&self.vessels[vessel].stocks);
        stocks
            .filter(|(_, stock)| stock.as_ref().is_some_and(|it| !it.tanks.is_empty()))
            .map(|it| it.0)
    }

    /// The amount and the capacity of all the vessel's tanks of a resource, locked ones too.
    pub fn total(&mut self, vessel: VesselId, resource: ResourceId) -> (f64, f64) {
        let pools = &self.pooled(vessel, resource).pools;
        let sum = |side| pools.iter().fold(0.0, |sum, pool| sum + pool.supply(side));
        let amount = sum(Side::Pull);
        (amount, amount + sum(Side::Push))
    }

    pub fn mass(&mut self, vessel: VesselId) -> f64 {
        let mut mass = self.dry_mass(vessel);
        for resource in (0..self.vessels[vessel].stocks.len() as u32).map(ResourceId) {
            if self.vessels[vessel].stock(resource).is_some() {
                mass += self.total(vessel, resource).0 * self.resources[resource].density;
            }
        }
        mass
    }
}
