//! The pools that a stream of a process reaches.

use std::ops::Range;

use crate::stock::Stock;
use crate::{FlowMode, Network, PartId, ResourceId, Side, Stream, VesselId};

/// Good for as long as the stock keeps its pools and routes.
#[derive(Clone)]
pub(crate) struct Way {
    vessel: VesselId,
    pub resource: ResourceId,
    pub side: Side,
    /// Rows of the stock's tiers. With `own`, one that stands for that pool.
    pub tiers: Range<usize>,
    own: Option<u32>,
}

impl Way {
    #[inline]
    pub fn tier<'a>(&'a self, stock: &'a Stock, tier: usize) -> &'a [u32] {
        self.own.as_ref().map_or_else(|| stock.tiers.row(tier), std::slice::from_ref)
    }

    #[inline]
    pub fn pools<'a>(&'a self, stock: &'a Stock) -> &'a [u32] {
        let routed = || stock.tiers.joined(self.tiers.clone());
        self.own.as_ref().map_or_else(routed, std::slice::from_ref)
    }

    /// Those of its pools that have any capacity, in an order that the mode does not change.
    pub fn roomy_pools(&self, stock: &Stock) -> Vec<u32> {
        let mut pools = self.pools(stock).to_vec();
        pools.retain(|&pool| {
            Side::BOTH.iter().any(|&side| stock.pools[pool as usize].movers(side) > 0.0)
        });
        pools.sort_unstable();
        pools
    }
}

impl Network {
    /// The stock must have been refined for the stream, or this could end other ways.
    #[inline]
    pub(crate) fn way(&mut self, part: PartId, stream: &Stream) -> Way {
        let (vessel, &Stream { resource, side, mode, .. }) = (self.vessel_of(part), stream);
        if mode == FlowMode::NoFlow {
            self.pooled(vessel, resource);
            let placed = self.tank_on(part, resource).map(|id| &self.tanks[id]);
            let own = placed.filter(|it| it.tank.open_direction().allows(side)).map(|it| it.seat.0);
            return Way { vessel, resource, side, tiers: 0..usize::from(own.is_some()), own };
        }
        let route = self.route(part, resource, mode);
        let ladder = &self.vessels[vessel].stock_mut(resource).routes[route][side as usize];
        Way { vessel, resource, side, tiers: ladder.tiers.clone(), own: None }
    }

    #[inline]
    pub(crate) fn stock_of(&self, way: &Way) -> &Stock {
        self.vessels[way.vessel].stock(way.resource).expect("a way is made from a stock")
    }

    /// The stock, or the room, along a way.
    pub(crate) fn supply(&self, way: &Way, side: Side) -> f64 {
        let stock = self.stock_of(way);
        way.pools(stock).iter().map(|&pool| stock.pools[pool as usize].supply(side)).sum()
    }

    pub(crate) fn capacity(&self, way: &Way) -> f64 {
        self.supply(way, Side::Pull) + self.supply(way, Side::Push)
    }
}
