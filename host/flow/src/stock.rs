//! One vessel's tanks of one resource: their pools, and the routes that lead to those.

use std::cmp::Reverse;
use std::ops::Range;

use crate::lists::Rows;
use crate::network::{NEVER, Part, PartId};
use crate::pool::{Pool, spread};
use crate::tank::{Placed, TankId};
use crate::zones::Zones;
use crate::{Direction, FlowMode, Side};

/// With more zones asking than this, each zone gets pools of its own.
const MAX_ASKERS: usize = 8;

/// What the routes asked for so far can tell apart. Tanks that they cannot share a pool.
#[derive(Clone, Default)]
pub(crate) struct Grain {
    by_priority: bool,
    /// One part of each zone that has asked by crossfeed.
    askers: Vec<PartId>,
    pub by_zone: bool,
    /// Whether an engine draws on it, so that leaving parts must be seen to run dry.
    pub by_leaving: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PoolKey {
    /// Stands for the set of askers that reach the pool.
    class: u32,
    priority: i32,
    pub direction: Direction,
    pub leaves_in: u32,
    apart: Option<TankId>,
}

/// The pools that one side of a request reaches, in tiers that are served in turn.
#[derive(Clone)]
pub(crate) struct Ladder {
    /// Rows of the stock's `tiers`.
    pub tiers: Range<usize>,
    /// The tiers before this one were spent when the stock's `refills` was `seen_refills`.
    first_live: usize,
    seen_refills: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Stock {
    pub tanks: Vec<TankId>,
    pub grain: Grain,
    /// While this is true, the pools hold the amounts and the tanks' own are stale.
    pub pooled: bool,
    pub pools: Vec<Pool>,
    pub keys: Vec<PoolKey>,
    class_of_zone: Vec<u32>,
    pub routes: Vec<[Ladder; 2]>,
    /// The pools of each tier of each route.
    pub tiers: Rows,
    /// The pools of the route being worked out.
    reached: Vec<u32>,
    /// Places in `routes`: the two vessel-wide ones, then one for each zone.
    known_routes: Vec<Option<u32>>,
    /// By side: counts the changes that may have given a spent pool something to serve.
    refills: [u64; 2],
}

impl Stock {
    /// Makes the grain fine enough for such a request. True if the pools no longer fit it.
    pub fn refine(&mut self, parts: &[Part], asker: PartId, mode: FlowMode) -> bool {
        let grain = &mut self.grain;
        let by_priority = matches!(mode, FlowMode::StagePriority | FlowMode::Crossfeed);
        let mut refined = by_priority && !std::mem::replace(&mut grain.by_priority, true);
        let same_zone = |known: &PartId| parts[*known].zone == parts[asker].zone;
        if mode == FlowMode::Crossfeed && !grain.by_zone && !grain.askers.iter().any(same_zone) {
            grain.askers.push(asker);
            grain.by_zone = grain.askers.len() > MAX_ASKERS;
            refined = true;
        }
        refined
    }

    pub fn keep_askers(&mut self, stays: impl Fn(&PartId) -> bool) {
        self.grain.askers.retain(stays);
    }

    pub fn pool(&mut self, parts: &[Part], tanks: &mut [Placed], zones: &mut Zones) {
        self.class_of_zone = self.classes(parts, zones);
        let key_of = |&id: &TankId| {
            let (placed, grain) = (&tanks[id], &self.grain);
            let part = &parts[placed.part];
            let key = PoolKey {
                class: self.class_of_zone[part.zone as usize],
                priority: if grain.by_priority { part.priority } else { 0 },
                direction: placed.tank.open_direction(),
                leaves_in: if grain.by_leaving { part.leaves_in } else { NEVER },
                apart: placed.apart.then_some(id),
            };
            (key, id)
        };
        let mut keyed: Vec<(PoolKey, TankId)> = self.tanks.iter().map(key_of).collect();
        keyed.sort();
        let groups = keyed.chunk_by(|a, b| a.0 == b.0);
        let count = groups.clone().count();
        self.pools.reserve(count);
        self.keys.reserve(count);
        self.routes.reserve(count);
        self.tiers = Rows::with_capacity(4 * count);
        for (pool, group) in groups.enumerate() {
            let members = group.iter().enumerate().map(|(seat, &(_, id))| {
                tanks[id].seat = (pool as u32, seat as u32);
                (id, tanks[id].tank.amount, tanks[id].tank.capacity)
            });
            self.pools.push(Pool::new(members));
            self.keys.push(group[0].0);
        }
        self.known_routes.resize(2 + zones.count(), None);
        self.pooled = true;
    }

    fn classes(&self, parts: &[Part], zones: &mut Zones) -> Vec<u32> {
        if self.grain.by_zone {
            return (0..zones.count() as u32).collect();
        }
        let mut classes = vec![0; zones.count()];
        for (bit, &asker) in self.grain.askers.iter().enumerate() {
            zones.reach(parts[asker].zone).iter().for_each(|&z| classes[z as usize] |= 1 << bit);
        }
        classes
    }

    /// Hands the amounts back to the tanks, and forgets pools and routes.
    pub fn unpool(&mut self, tanks: &mut [Placed]) {
        for (id, amount) in self.pools.iter().flat_map(Pool::amounts) {
            tanks[id].tank.amount = amount;
        }
        self.pools.clear();
        self.keys.clear();
        self.forget_routes();
        self.pooled = false;
    }

    pub fn forget_routes(&mut self) {
        self.routes.clear();
        self.tiers.clear();
        self.known_routes.fill(None);
    }

    #[inline]
    pub fn known_route(&self, zone: u32, mode: FlowMode) -> Option<usize> {
        self.known_routes.get(route_slot(zone, mode)).copied().flatten().map(|r| r as usize)
    }

    /// Works out a route beyond the part itself. The stock must be pooled, finely enough.
    pub fn add_route(&mut self, zones: &mut Zones, zone: u32, mode: FlowMode) -> usize {
        let Stock { keys, reached, tiers, .. } = self;
        reached.clear();
        if mode == FlowMode::Crossfeed {
            let found = zones.reach(zone).iter();
            let mut add_class = |class: u32| {
                let first = keys.partition_point(|key| key.class < class);
                let count = keys[first..].iter().take_while(|key| key.class == class).count();
                reached.extend(first as u32..(first + count) as u32);
            };
            // Far zones tend to have the high priorities, so this order leaves little to sort.
            found.rev().for_each(|&zone| add_class(self.class_of_zone[zone as usize]));
        } else {
            reached.extend(0..keys.len() as u32);
        }
        let key = |pool: &u32| &keys[*pool as usize];
        let rank = |pool: &u32| if mode == FlowMode::AllVessel { 0 } else { key(pool).priority };
        reached.retain(|pool| key(pool).direction != Direction::None);
        reached.sort_unstable_by_key(|pool| (Reverse(rank(pool)), *pool));
        reached.dedup();
        let mut ladder = |side: Side| {
            let start = tiers.len();
            for tier in reached.chunk_by(|a, b| rank(a) == rank(b)) {
                let open = tier.iter().filter(|pool| key(pool).direction.allows(side));
                open.for_each(|&pool| tiers.push(pool));
                tiers.end_row();
            }
            Ladder { tiers: start..tiers.len(), first_live: start, seen_refills: 0 }
        };
        let pulls = ladder(Side::Pull);
        let two_way = reached.iter().all(|pool| key(pool).direction == Direction::Both);
        let pushes = if two_way { pulls.clone() } else { ladder(Side::Push) };
        self.known_routes[route_slot(zone, mode)] = Some(self.routes.len() as u32);
        self.routes.push([pulls, pushes]);
        self.routes.len() - 1
    }

    /// Serves a request along a route, and returns what moved.
    #[inline]
    pub fn serve(&mut self, route: usize, side: Side, units: f64) -> f64 {
        self.refills[side.opposite() as usize] += 1;
        let ladder = &mut self.routes[route][side as usize];
        if ladder.seen_refills != self.refills[side as usize] {
            ladder.first_live = ladder.tiers.start;
            ladder.seen_refills = self.refills[side as usize];
        }
        let mut moved = 0.0;
        while ladder.first_live < ladder.tiers.end {
            let wanted = units - moved;
            let served = spread(&mut self.pools, self.tiers.row(ladder.first_live), side, wanted);
            if served >= wanted {
                return units;
            }
            moved += served;
            ladder.first_live += 1;
        }
        moved
    }

    /// A pool, for a change that no route makes.
    #[inline]
    pub fn pool_mut(&mut self, pool: u32) -> &mut Pool {
        self.refills = self.refills.map(|count| count + 1);
        &mut self.pools[pool as usize]
    }
}

#[inline]
fn route_slot(zone: u32, mode: FlowMode) -> usize {
    match mode {
        FlowMode::Crossfeed => 2 + zone as usize,
        FlowMode::StagePriority => 1,
        FlowMode::AllVessel | FlowMode::NoFlow => 0,
    }
}
