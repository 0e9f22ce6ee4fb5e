//! Works out the steady rates at which a vessel's processes run until its next event.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::pool::Pool;
use crate::share::Sharing;
use crate::stock::Stock;
use crate::{FlowMode, Network, PartId, ProcessId, ResourceId, Side, Stream, VesselId};

/// A pool that the rates depend on.
#[derive(Clone)]
pub(crate) struct Watched {
    pub resource: ResourceId,
    pub pool: u32,
    /// Net units per second into it.
    pub rate: f64,
    /// Whether it splits a flow with other pools, so that each of its tanks counts.
    pub shares_tier: bool,
    /// What the rates assume of it.
    pub state: [f64; 4],
}

impl Watched {
    pub fn state_of(&self, pool: &Pool) -> [f64; 4] {
        if self.shares_tier {
            return pool.census();
        }
        // Alone in its tier, it acts as one big tank.
        let mut census = [0.0; 4];
        let spent = Side::BOTH.map(|side| pool.movers(side) == 0.0);
        census.iter_mut().zip(SPENT).for_each(|(count, kind)| *count = f64::from(kind == spent));
        census
    }
}

/// For each kind of tank in a census: whether it is spent for pulls, and for pushes.
const SPENT: [[bool; 2]; 4] = [[true, false], [false, true], [false, false], [true, true]];

#[derive(Clone, Default)]
pub(crate) struct Plan {
    pub watched: Vec<Watched>,
    /// The stalled processes, each with the level that it would run at.
    pub stalled: Vec<(ProcessId, f64)>,
    pub thrust: f64,
    /// Seconds run on this plan.
    pub age: f64,
}

/// A process that wants to run, at its own level times its leader's.
struct Wanted {
    id: ProcessId,
    level: f64,
    leader: Option<usize>,
}

/// Tells the routes of one stock apart: by place, or by the single pool that one leads to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    Route(usize),
    Own(Option<u32>),
}

impl Network {
    pub(crate) fn make_plan(&mut self, vessel: VesselId) -> Plan {
        let wanted = self.wanted(vessel);
        self.prepare_routes(vessel, &wanted);
        for job in &wanted {
            let covered = self.processes[job.id].stalled && self.covers_a_second(job.id, job.level);
            self.processes[job.id].stalled &= !covered;
        }
        let (mut sharing, mut watched, cells) = self.pose(vessel, &wanted);
        loop {
            sharing.solve();
            let mut failing = Vec::new();
            for (index, job) in wanted.iter().enumerate() {
                let process = &mut self.processes[job.id];
                process.achieved = sharing.fraction(index);
                process.pace = process.achieved * job.level;
                if !process.stalled && process.achieved < process.recipe.min_achieved - 1e-12 {
                    process.stalled = true;
                    failing.extend((process.achieved > 0.0).then_some(index));
                }
            }
            if failing.is_empty() {
                break;
            }
            failing.into_iter().for_each(|job| sharing.stop(job));
        }
        let rates = sharing.net_rates();
        watched
            .iter_mut()
            .zip(cells)
            .for_each(|(pool, cells)| pool.rate = rates[cells].iter().sum());
        let processes = wanted.iter().map(|job| (job, &self.processes[job.id]));
        let stalled = processes.clone().filter(|(_, process)| process.stalled);
        Plan {
            watched,
            stalled: stalled.map(|(job, _)| (job.id, job.level)).collect(),
            thrust: processes.fold(0.0, |sum, (_, process)| sum + process.thrust * process.pace),
            age: 0.0,
        }
    }

    /// Lists the processes that want to run, and puts the others to rest.
    fn wanted(&mut self, vessel: VesselId) -> Vec<Wanted> {
        let mut wanted: Vec<Wanted> = Vec::new();
        let mut places: FxHashMap<ProcessId, usize> = FxHashMap::default();
        for &id in &self.vessels[vessel].processes {
            let process = &mut self.processes[id];
            let leader = process.recipe.follows.map(|leader| places.get(&leader).copied());
            let lead = leader.map_or(1.0, |place| place.map_or(0.0, |place| wanted[place].level));
            let level = (process.level * lead).min(crate::MAX_QUANTITY);
            if level > 0.0 {
                places.insert(id, wanted.len());
                wanted.push(Wanted { id, level, leader: leader.flatten() });
            } else {
                (process.achieved, process.pace, process.stalled) = (0.0, 0.0, false);
            }
        }
        wanted
    }

    /// Pools the stocks, and finds the route of every stream.
    fn prepare_routes(&mut self, vessel: VesselId, wanted: &[Wanted]) {
        let streams_of = |job: &Wanted| {
            let process = &self.processes[job.id];
            process
                .recipe
                .streams
                .iter()
                .map(|&stream| (process.part, stream, process.thrust > 0.0))
        };
        let streams: Vec<(PartId, Stream, bool)> = wanted.iter().flat_map(streams_of).collect();
        for &(part, Stream { resource, mode, .. }, thrusts) in &streams {
            self.refine(part, resource, mode);
            let grain = &mut self.vessels[vessel].stock_mut(resource).grain;
            if thrusts && !std::mem::replace(&mut grain.by_leaving, true) {
                self.unpool(vessel, resource);
            }
        }
        for &(part, Stream { resource, mode, .. }, _) in &streams {
            self.pooled(vessel, resource);
            if mode != FlowMode::NoFlow {
                self.route(part, resource, mode);
            }
        }
    }

    /// States the problem in terms of cells. Also returns the pools, and each pool's cells.
    fn pose(
        &mut self,
        vessel: VesselId,
        wanted: &[Wanted],
    ) -> (Sharing, Vec<Watched>, Vec<Range<usize>>) {
        let mut watched: Vec<Watched> = Vec::new();
        let mut watched_places = FxHashMap::default();
        let mut channels: Vec<(Side, Vec<Vec<usize>>)> = Vec::new();
        let mut channel_places = FxHashMap::default();
        let mut taps = Vec::new();
        for (index, job) in wanted.iter().enumerate() {
            let process = &self.processes[job.id];
            for stream in process.recipe.streams.iter().filter(|s| s.rate > 0.0 && !process.stalled)
            {
                let Stream { resource, side, .. } = *stream;
                let way = self.way(process.part, stream);
                let channel = *channel_places.entry((resource, side, way)).or_insert_with(|| {
                    let tiers = live_tiers(self.vessels[vessel].stock_mut(resource), way, side);
                    let mut watch = |pool: u32, shares_tier: bool| {
                        let place = *watched_places.entry((resource, pool)).or_insert_with(|| {
                            watched.push(Watched {
                                resource,
                                pool,
                                rate: 0.0,
                                shares_tier,
                                state: [0.0; 4],
                            });
                            watched.len() - 1
                        });
                        watched[place].shares_tier |= shares_tier;
                        place
                    };
                    let places =
                        |tier: &Vec<u32>| tier.iter().map(|&p| watch(p, tier.len() > 1)).collect();
                    channels.push((side, tiers.iter().map(places).collect()));
                    channels.len() - 1
                });
                taps.push((index, channel, stream.rate * job.level, !stream.dump));
            }
        }

        let mut sharing = Sharing::default();
        let mut cells: Vec<Range<usize>> = Vec::new();
        for pool in &mut watched {
            let stock = self.vessels[vessel].stock_mut(pool.resource);
            pool.state = pool.state_of(&stock.pools[pool.pool as usize]);
            let start = cells.last().map_or(0, |range| range.end);
            let kinds = pool.state.into_iter().zip(SPENT).filter(|&(tanks, _)| tanks > 0.0);
            cells.push(
                start..kinds.fold(start, |_, (tanks, spent)| sharing.add_cell(tanks, spent) + 1),
            );
        }
        for (side, tiers) in channels {
            let cells_of =
                |tier: Vec<usize>| tier.into_iter().flat_map(|pool| cells[pool].clone()).collect();
            sharing.add_channel(side, tiers.into_iter().map(cells_of).collect());
        }
        for job in wanted {
            let index = sharing.add_job(job.leader);
            if self.processes[job.id].stalled {
                sharing.stop(index);
            }
        }
        for (job, channel, rate, essential) in taps {
            sharing.add_tap(job, channel, rate, essential);
        }
        (sharing, watched, cells)
    }

    /// The stream's route must have been prepared.
    fn way(&self, part: PartId, stream: &Stream) -> Way {
        if stream.mode == FlowMode::NoFlow {
            let own = self.tank_on(part, stream.resource).map(|id| &self.tanks[id]);
            let open = own.filter(|placed| placed.tank.open_direction().allows(stream.side));
            return Way::Own(open.map(|placed| placed.seat.0));
        }
        let stock = self.vessels[self.vessel_of(part)].stock(stream.resource);
        let route = stock.and_then(|stock| stock.known_route(self.parts[part].zone, stream.mode));
        route.map_or(Way::Own(None), Way::Route)
    }

    /// Every pool that a stream of a running or stalled process reaches.
    pub(crate) fn pools_in_reach(
        &self,
        part: PartId,
        stream: &Stream,
    ) -> impl Iterator<Item = (&Stock, usize)> {
        let (way, side) = (self.way(part, stream), stream.side);
        let stock = self.vessels[self.vessel_of(part)].stock(stream.resource);
        stock.filter(|stock| stock.pooled).into_iter().flat_map(move |stock| {
            let (own, routed) = match way {
                Way::Own(pool) => (pool, &[][..]),
                Way::Route(route) => (None, stock.routes[route][side as usize].pools()),
            };
            own.into_iter().chain(routed.iter().copied()).map(move |pool| (stock, pool as usize))
        })
    }

    /// The stock, or the room, that a stream reaches.
    pub(crate) fn supply(&self, part: PartId, stream: &Stream) -> f64 {
        let pools = self.pools_in_reach(part, stream);
        pools.map(|(stock, pool)| stock.pools[pool].supply(stream.side)).sum()
    }

    pub(crate) fn covers_a_second(&self, id: ProcessId, level: f64) -> bool {
        let process = &self.processes[id];
        let mut essential = process.recipe.streams.iter().filter(|stream| !stream.dump);
        essential
            .all(|stream| self.supply(process.part, stream) >= stream.rate * level * (1.0 - 1e-11))
    }
}

/// The tiers of a way, down to the first that has something of its own to serve.
fn live_tiers(stock: &mut Stock, way: Way, side: Side) -> Vec<Vec<u32>> {
    let mut tiers: Vec<Vec<u32>> = Vec::new();
    loop {
        let tier = match way {
            Way::Own(pool) => pool.filter(|_| tiers.is_empty()).map(|pool| vec![pool]),
            Way::Route(route) => {
                stock.routes[route][side as usize].tier(tiers.len()).map(Vec::from)
            }
        };
        let Some(tier) = tier else { return tiers };
        let mut live = false;
        for &pool in &tier {
            let pool = &mut stock.pools[pool as usize];
            Side::BOTH.into_iter().for_each(|side| pool.admit_arrivals(side));
            live |= pool.movers(side) > 0.0;
        }
        tiers.push(tier);
        if live {
            return tiers;
        }
    }
}
