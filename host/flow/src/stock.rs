//! One vessel's tanks of one resource: their pools, and the routes that lead to those.

use std::cmp::Reverse;

use crate::network::{Part, PartId};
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
    by_zone: bool,
    /// Whether an engine draws on it, so that leaving parts must be seen to run dry.
    pub by_leaving: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PoolKey {
    /// Stands for the set of askers that reach the pool.
    class: u32,
    priority: i32,
    direction: Direction,
    pub leaving: bool,
    apart: Option<TankId>,
}

/// The pools that one side of a request reaches, in tiers that are served in turn.
#[derive(Clone, Default)]
pub(crate) struct Ladder {
    pools: Vec<u32>,
    tier_ends: Vec<u32>,
    /// The tiers before this one were spent when the stock's `refills` was `seen_refills`.
    first_live: usize,
    seen_refills: u64,
}

impl Ladder {
    pub fn pools(&self) -> &[u32] {
        &self.pools
    }

    #[inline]
    pub fn tier(&self, index: usize) -> Option<&[u32]> {
        let start = index.checked_sub(1).map_or(0, |previous| self.tier_ends[previous]);
        Some(&self.pools[start as usize..*self.tier_ends.get(index)? as usize])
    }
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
    /// Places in `routes`: the two vessel-wide ones, then one for each zone.
    known_routes: Vec<Option<u32>>,
    /// By side: counts the changes that may have given a spent pool something to serve.
    refills: [u64; 2],
}

impl Stock {
    /// Makes the grain fine enough for such a request. True if the pools no longer fit it.
    pub fn refine(&mut self, parts: &Vec<Part>, asker: PartId, mode: FlowMode) -> bool {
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

    pub fn pool(&mut self, parts: &Vec<Part>, tanks: &mut Vec<Placed>, zones: &Zones) {
        self.class_of_zone = self.classes(parts, zones);
        let key_of = |&id: &TankId| {
            let (placed, grain) = (&tanks[id], &self.grain);
            let part = &parts[placed.part];
            let key = PoolKey {
                class: self.class_of_zone[part.zone as usize],
                priority: if grain.by_priority { part.priority } else { 0 },
                direction: placed.tank.open_direction(),
                leaving: grain.by_leaving && part.leaving,
                apart: placed.apart.then_some(id),
            };
            (key, id)
        };
        let mut keyed: Vec<(PoolKey, TankId)> = self.tanks.iter().map(key_of).collect();
        keyed.sort();
        for (pool, group) in keyed.chunk_by(|a, b| a.0 == b.0).enumerate() {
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

    fn classes(&self, parts: &Vec<Part>, zones: &Zones) -> Vec<u32> {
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
    pub fn unpool(&mut self, tanks: &mut Vec<Placed>) {
        for (id, amount) in self.pools.iter().flat_map(Pool::amounts) {
            tanks[id].tank.amount = amount;
        }
        self.pools.clear();
        self.keys.clear();
        self.routes.clear();
        self.known_routes.clear();
        self.pooled = false;
    }

    #[inline]
    pub fn known_route(&self, zone: u32, mode: FlowMode) -> Option<usize> {
        self.known_routes.get(route_slot(zone, mode)).copied().flatten().map(|r| r as usize)
    }

    /// Works out a route beyond the part itself. The stock must be pooled, finely enough.
    pub fn add_route(&mut self, zones: &Zones, zone: u32, mode: FlowMode) -> usize {
        let mut pools: Vec<u32> = if mode == FlowMode::Crossfeed {
            let mut classes = zones.reach(zone);
            classes.iter_mut().for_each(|zone| *zone = self.class_of_zone[*zone as usize]);
            classes.sort_unstable();
            classes.dedup();
            let first_of = |class: u32| self.keys.partition_point(|key| key.class < class) as u32;
            classes.iter().flat_map(|&class| first_of(class)..first_of(class + 1)).collect()
        } else {
            (0..self.pools.len() as u32).collect()
        };
        let by_priority = mode != FlowMode::AllVessel;
        if by_priority {
            pools.sort_by_key(|&pool| Reverse(self.keys[pool as usize].priority));
        }
        self.known_routes[route_slot(zone, mode)] = Some(self.routes.len() as u32);
        self.routes.push(self.ladders(&pools, by_priority));
        self.routes.len() - 1
    }

    pub fn ladders(&self, pools: &[u32], by_priority: bool) -> [Ladder; 2] {
        let key = |pool: &u32| &self.keys[*pool as usize];
        Side::BOTH.map(|side| {
            let open = pools.iter().filter(|pool| key(pool).direction.allows(side));
            let pools: Vec<u32> = open.copied().collect();
            let tiers = pools.chunk_by(|a, b| !by_priority || key(a).priority == key(b).priority);
            let running_total = |end: &mut u32, tier: &[u32]| {
                *end += tier.len() as u32;
                Some(*end)
            };
            let tier_ends = tiers.scan(0, running_total).collect();
            Ladder { pools, tier_ends, ..Ladder::default() }
        })
    }

    /// Serves a request along a route, and returns what moved.
    #[inline]
    pub fn serve(&mut self, route: usize, side: Side, units: f64) -> f64 {
        self.refills[side.opposite() as usize] += 1;
        let ladder = &mut self.routes[route][side as usize];
        if ladder.seen_refills != self.refills[side as usize] {
            (ladder.first_live, ladder.seen_refills) = (0, self.refills[side as usize]);
        }
        let mut moved = 0.0;
        while let Some(tier) = ladder.tier(ladder.first_live) {
            let wanted = units - moved;
            let served = spread(&mut self.pools, tier, side, wanted);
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
