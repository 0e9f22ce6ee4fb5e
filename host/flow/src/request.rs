//! Moves an amount at once, along a route that is kept for the next request.

use crate::network::Vessel;
use crate::{FlowError, FlowMode, Network, PartId, ResourceId, Side, Stream, Tank, TankId, finite};

/// A shortfall of this fraction is rounding, and the request counts as met.
const SHORTFALL: f64 = 1e-12;

impl Network {
    /// Takes (positive) or gives (negative), and returns what moved, with the same sign.
    ///
    /// Without a mode, the resource's own applies.
    #[inline]
    pub fn request(
        &mut self,
        part: PartId,
        resource: ResourceId,
        amount: f64,
        mode: Option<FlowMode>,
    ) -> Result<f64, FlowError> {
        let units = finite("amount", amount)?.abs();
        if units == 0.0 {
            return Ok(0.0);
        }
        let side = if amount > 0.0 { Side::Pull } else { Side::Push };
        let moved = match mode.unwrap_or(self.resources[resource].mode) {
            FlowMode::NoFlow => return self.request_own(part, resource, side, units),
            mode => {
                let route = self.route(part, resource, mode);
                let vessel = &mut self.vessels[self.parts[part].vessel];
                vessel.touched = true;
                vessel.stock_mut(resource).serve(route, side, units)
            }
        };
        Ok(answer(side, units, moved))
    }

    /// What a pull could take, or a push could give.
    pub fn reachable(
        &mut self,
        part: PartId,
        resource: ResourceId,
        side: Side,
        mode: FlowMode,
    ) -> f64 {
        if mode == FlowMode::NoFlow {
            return self.own_tank(part, resource, side).map_or(0.0, |(_, tank)| tank.supply(side));
        }
        let way = self.way(part, &Stream::new(resource, side, 0.0, mode));
        // An empty sum is -0.
        self.supply(&way, side) + 0.0
    }

    fn own_tank(&self, part: PartId, resource: ResourceId, side: Side) -> Option<(TankId, Tank)> {
        let own = self.tank_on(part, resource).map(|id| (id, self.tank(id)));
        own.filter(|(_, tank)| tank.open_direction().allows(side))
    }

    fn request_own(
        &mut self,
        part: PartId,
        resource: ResourceId,
        side: Side,
        units: f64,
    ) -> Result<f64, FlowError> {
        let Some((id, tank)) = self.own_tank(part, resource, side) else { return Ok(0.0) };
        let amount = (tank.amount + side.sign() * units).min(tank.capacity);
        self.set_tank(id, Tank { amount, ..tank })?;
        Ok(answer(side, units, units.min(tank.supply(side))))
    }

    /// The place of a route in the vessel's stock. Not for `NoFlow`.
    #[inline]
    pub(crate) fn route(&mut self, part: PartId, resource: ResourceId, mode: FlowMode) -> usize {
        let asker = &self.parts[part];
        let stock = self.vessels[asker.vessel].stock(resource);
        let known = stock.and_then(|stock| stock.known_route(asker.zone, mode));
        known.unwrap_or_else(|| self.find_route(part, resource, mode))
    }

    #[cold]
    fn find_route(&mut self, part: PartId, resource: ResourceId, mode: FlowMode) -> usize {
        let vessel = self.vessel_of(part);
        self.refine(part, resource, mode);
        self.pooled(vessel, resource);
        let Vessel { stocks, zones: Some(zones), .. } = &mut self.vessels[vessel] else {
            unreachable!("pooling makes the zones")
        };
        let stock = stocks[resource.index()].get_or_insert_default();
        stock.add_route(zones, self.parts[part].zone, mode)
    }

    /// Sees to it that the next pools can tell apart what such a request can.
    pub(crate) fn refine(&mut self, part: PartId, resource: ResourceId, mode: FlowMode) {
        let vessel = self.vessel_of(part);
        self.ensure_zones(vessel);
        let refined = if mode == FlowMode::NoFlow {
            let own = self.tank_on(part, resource);
            own.is_some_and(|id| !std::mem::replace(&mut self.tanks[id].apart, true))
        } else {
            self.vessels[vessel].stock_mut(resource).refine(&self.parts, part, mode)
        };
        if refined {
            self.unpool(vessel, resource);
        }
    }
}

#[inline]
fn answer(side: Side, asked: f64, moved: f64) -> f64 {
    let moved = if asked - moved <= asked * SHORTFALL { asked } else { moved };
    // Adding zero turns -0 into 0.
    -side.sign() * moved + 0.0
}
