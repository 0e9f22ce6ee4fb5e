//! Works out the steady rates at which a vessel's processes run until its next event.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::gauge::{Gauge, Standing};
use crate::pool::{Pool, lesser};
use crate::roster::{Outlet, Roster};
use crate::share::BALANCED;
use crate::stock::Stock;
use crate::way::Way;
use crate::{MAX_QUANTITY, Network, ResourceId, Side, VesselId};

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
    cells: Range<usize>,
}

impl Watched {
    #[inline]
    pub fn state_of(&self, pool: &Pool) -> [f64; 4] {
        if self.shares_tier {
            return pool.census();
        }
        // Alone in its tier, it acts as one big tank.
        let spent = Side::BOTH.map(|side| pool.movers(side) == 0.0);
        SPENT.map(|kind| f64::from(kind == spent))
    }
}

/// For each kind of tank in a census: whether it is spent for pulls, and for pushes.
const SPENT: [[bool; 2]; 4] = [[true, false], [false, true], [false, false], [true, true]];

#[derive(Clone)]
pub(crate) struct Plan {
    pub roster: Roster,
    /// False once all but the roster is out of date.
    pub holds: bool,
    /// Whether what the jobs ask outlasts an event: no level has changed, or depends on a tank.
    pub steady: bool,
    pub watched: Vec<Watched>,
    pub gauges: Vec<Gauge>,
    pub thrust: f64,
    /// Seconds run on this plan.
    pub age: f64,
}

impl Network {
    pub(crate) fn make_plan(&mut self, vessel: VesselId) {
        let mut plan = self.vessels[vessel].plan.take().unwrap_or_else(|| {
            let roster = self.make_roster(vessel);
            let watched = Vec::with_capacity(roster.outlets.len());
            Box::new(Plan {
                roster,
                holds: true,
                steady: false,
                watched,
                gauges: vec![],
                thrust: 0.0,
                age: 0.0,
            })
        });
        (plan.holds, plan.age) = (true, 0.0);
        plan.gauges.clear();
        if !plan.steady {
            self.set_levels(&mut plan);
            self.load_taps(&mut plan.roster);
        }
        plan.roster.sharing.start_jobs();
        self.watch_pools(vessel, &mut plan);
        let at_marks = self.state_cells(vessel, &mut plan);
        plan.roster.sharing.solve();
        // Most events only move a flow on to other tanks, and then cost nothing for each process.
        let is_as_before = plan.steady && plan.roster.sharing.is_handed_out();
        while !is_as_before && self.hand_out(&mut plan) {
            self.load_taps(&mut plan.roster);
            plan.roster.sharing.start_jobs();
            plan.roster.sharing.solve();
        }
        self.find_rates(&mut plan, &at_marks);
        self.vessels[vessel].plan = Some(plan);
    }

    /// Works out the level that each process wants, and restarts those that have waited enough.
    fn set_levels(&mut self, Plan { roster: Roster { members, .. }, gauges, .. }: &mut Plan) {
        for index in 0..members.len() {
            let (id, leader) = (members[index].id, members[index].leader);
            let process = &mut self.processes[id];
            let mut level = process.level;
            if process.recipe.follows.is_some() {
                level *= leader.map_or(0.0, |leader| members[leader].level);
            }
            process.stalled &= level > 0.0;
            let stalled = process.stalled;
            if level > 0.0
                && process.recipe.taper.is_some()
                && let Some((factor, gauge)) = self.taper(id)
            {
                level *= factor;
                gauges.push(gauge);
            }
            members[index].level = lesser(level, MAX_QUANTITY);
            if stalled {
                let shortage = self.first_shortage(id, members[index].level);
                self.processes[id].stalled = shortage.is_some();
                gauges.extend(shortage);
            }
        }
    }

    /// Adds up what the members of each job ask.
    fn load_taps(&self, Roster { members, rates, sharing, .. }: &mut Roster) {
        sharing.clear_jobs();
        for index in 0..members.len() {
            let led = members[index].leader.is_none_or(|leader| members[leader].asks);
            let member = &mut members[index];
            member.asks = led && member.level > 0.0 && !self.processes[member.id].stalled;
            if member.asks {
                let job = &mut sharing.jobs[member.job];
                job.asks = true;
                let taps = sharing.taps[job.taps.clone()].iter_mut();
                taps.zip(&rates[member.rates.clone()])
                    .for_each(|(tap, rate)| tap.rate.add(rate * member.level));
            }
        }
    }

    /// Follows each channel in use down to the first tier that has something of its own to serve.
    fn watch_pools(&mut self, vessel: VesselId, plan: &mut Plan) {
        let Plan { roster: Roster { outlets, sharing, .. }, watched, .. } = plan;
        watched.clear();
        outlets.iter_mut().for_each(|outlet| (outlet.way, outlet.depth) = (None, 0));
        for tap in sharing.taps.iter().filter(|tap| sharing.jobs[tap.job].runs) {
            let outlet = &mut outlets[tap.channel];
            if outlet.way.is_some() {
                continue;
            }
            let way = outlet.way.insert(self.way(outlet.part, &outlet.stream));
            let stock = self.vessels[vessel].stock_mut(way.resource);
            let mut live = outlet.is_gate;
            while !live && outlet.depth < way.tiers.len() {
                let tier = way.tiers.start + outlet.depth;
                let count = way.tier(stock, tier).len();
                for index in 0..count {
                    let pool = way.tier(stock, tier)[index];
                    watch(watched, stock, way.resource, pool).shares_tier |= count > 1;
                    live |= stock.pools[pool as usize].movers(way.side) > 0.0;
                }
                outlet.depth += 1;
            }
        }
    }

    /// States the problem in terms of cells. Returns each gate at its mark, with its gauge.
    fn state_cells(&self, vessel: VesselId, plan: &mut Plan) -> Vec<(usize, usize)> {
        let Plan { roster: Roster { outlets, sharing, .. }, watched, gauges, .. } = plan;
        sharing.clear_cells();
        for pool in watched.iter_mut() {
            pool.state = pool.state_of(self.pool_of(vessel, pool));
            let start = sharing.cell_count();
            let kinds = pool.state.into_iter().zip(SPENT).filter(|&(tanks, _)| tanks > 0.0);
            kinds.for_each(|(tanks, spent)| _ = sharing.add_cell(pool.resource, tanks, spent));
            pool.cells = start..sharing.cell_count();
        }
        // Gates that guard the same tanks at the same mark are one, so that their jobs share fairly.
        let mut gates = FxHashMap::default();
        let mut at_marks = Vec::new();
        for (channel, outlet) in outlets.iter().enumerate() {
            let Outlet { way: Some(way), depth, is_gate, stream, .. } = outlet else { continue };
            let stock = self.stock_of(way);
            for tier in way.tiers.clone().take(*depth) {
                let places = way.tier(stock, tier).iter().map(|&p| stock.pools[p as usize].place);
                sharing.add_tier(channel, places.flat_map(|place| watched[place].cells.clone()));
            }
            if *is_gate {
                let (standing, gauge) = self.standing(way, stream.reserve);
                let cell = match standing {
                    Standing::Short => None,
                    Standing::Clear => Some(sharing.add_cell(way.resource, 1.0, [false; 2])),
                    Standing::AtMark => {
                        at_marks.push((channel, gauges.len()));
                        let Way { resource, side, .. } = *way;
                        let key =
                            (resource, side, stream.reserve.to_bits(), way.roomy_pools(stock));
                        Some(*gates.entry(key).or_insert_with_key(|(.., pools)| {
                            let guarded = watched_among(watched, stock, resource, pools);
                            sharing.add_gate(
                                resource,
                                side,
                                guarded.flat_map(|it| it.cells.clone()),
                            )
                        }))
                    }
                };
                sharing.add_tier(channel, cell.into_iter());
                gauges.push(gauge);
            }
        }
        at_marks
    }

    /// Gives each process its job's fraction. True if one stalled that had taken a share.
    fn hand_out(&mut self, plan: &mut Plan) -> bool {
        let (mut freed, mut last) = (false, (usize::MAX, 0.0));
        (plan.thrust, plan.steady) = (0.0, true);
        for member in &plan.roster.members {
            if member.asks && member.job != last.0 {
                last = (member.job, plan.roster.sharing.hand_out(member.job));
            }
            let process = &mut self.processes[member.id];
            process.achieved = if member.asks { last.1 } else { 0.0 };
            process.pace = process.achieved * member.level;
            plan.thrust += process.thrust * process.pace;
            let fails = process.achieved < process.recipe.min_achieved - 1e-12;
            if fails && member.level > 0.0 && !std::mem::replace(&mut process.stalled, true) {
                freed |= process.achieved > 0.0;
                plan.gauges.extend(self.first_shortage(member.id, member.level));
            }
            let process = &self.processes[member.id];
            plan.steady &=
                !process.stalled && (process.recipe.taper.is_none() || process.level == 0.0);
        }
        freed
    }

    fn find_rates(&self, plan: &mut Plan, at_marks: &[(usize, usize)]) {
        let Plan { roster: Roster { sharing, .. }, watched, gauges, .. } = plan;
        sharing.tally();
        for pool in watched.iter_mut() {
            pool.rate = pool.cells.clone().map(|cell| sharing.net_rate(cell)).sum();
        }
        for gauge in gauges.iter_mut() {
            let (way, stock) = (&gauge.way, self.stock_of(&gauge.way));
            let pools = watched_among(watched, stock, way.resource, way.pools(stock));
            let filling: f64 = pools.map(|pool| pool.rate).sum();
            gauge.rate = -gauge.way.side.sign() * filling;
        }
        // Staying at a mark is no event, and nor is moving off it: the plan foresaw both.
        for &(channel, gauge) in at_marks {
            let gauge = &mut gauges[gauge];
            if gauge.rate.abs() <= BALANCED * sharing.demand(channel) {
                gauge.rate = 0.0;
            } else if gauge.rate > 0.0 {
                gauge.high = f64::INFINITY;
            } else if gauge.rate < 0.0 {
                gauge.low = f64::NEG_INFINITY;
            }
        }
    }
}

fn watched_among<'a>(
    watched: &'a [Watched],
    stock: &'a Stock,
    resource: ResourceId,
    pools: &'a [u32],
) -> impl Iterator<Item = &'a Watched> {
    pools.iter().filter_map(move |&pool| Some(&watched[place_of(watched, stock, resource, pool)?]))
}

/// A pool's `place` may be left over from an earlier plan.
#[inline]
fn place_of(watched: &[Watched], stock: &Stock, resource: ResourceId, pool: u32) -> Option<usize> {
    let place = stock.pools[pool as usize].place;
    watched.get(place).filter(|it| (it.resource, it.pool) == (resource, pool)).map(|_| place)
}

#[inline]
fn watch<'a>(
    watched: &'a mut Vec<Watched>,
    stock: &mut Stock,
    resource: ResourceId,
    pool: u32,
) -> &'a mut Watched {
    let place = place_of(watched, stock, resource, pool).unwrap_or_else(|| {
        let (rate, state, cells) = (0.0, [0.0; 4], 0..0);
        watched.push(Watched { resource, pool, rate, shares_tier: false, state, cells });
        let pool = &mut stock.pools[pool as usize];
        Side::BOTH.into_iter().for_each(|side| pool.admit_arrivals(side));
        pool.place = watched.len() - 1;
        pool.place
    });
    &mut watched[place]
}
