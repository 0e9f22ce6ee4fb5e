//! Moves a vessel through time, from one event to the next.

use crate::plan::{Plan, Watched};
use crate::pool::{Pool, spread};
use crate::{Network, Side, VesselId};

/// Events this close, relative to the age of the plan, are one: fuel and oxidiser run out together.
const SIMULTANEOUS: f64 = 1e-11;
/// Seconds too few to tell from none. Events that crowd ever closer end here.
const INSTANT: f64 = 1e-12;
/// A share of a pool's capacity that is too small to tell from none.
const TRACE: f64 = 1e-14;

impl Network {
    /// Brings the rates up to date. The number returned changes whenever they may have.
    #[inline]
    pub fn settle(&mut self, vessel: VesselId) -> u64 {
        let touched = std::mem::take(&mut self.vessels[vessel].touched);
        let plan = self.vessels[vessel].plan.as_ref();
        if plan.is_none_or(|plan| !plan.holds || (touched && !self.still_holds(vessel, plan))) {
            self.make_plan(vessel);
            self.vessels[vessel].plans_made += 1;
        }
        self.vessels[vessel].plans_made
    }

    /// Kilonewtons.
    pub fn thrust(&mut self, vessel: VesselId) -> f64 {
        self.settle(vessel);
        self.vessels[vessel].plan.as_ref().map_or(0.0, |plan| plan.thrust)
    }

    /// Metres per second, over all the time that the vessel has been advanced.
    pub fn delta_v_spent(&self, vessel: VesselId) -> f64 {
        self.vessels[vessel].delta_v
    }

    /// Seconds until the rates change by themselves, or infinity.
    pub fn next_event(&mut self, vessel: VesselId) -> f64 {
        self.settle(vessel);
        let Some(plan) = &self.vessels[vessel].plan else { return f64::INFINITY };
        let moving = plan.watched.iter().filter(|watched| watched.rate != 0.0);
        let bounds = moving.map(|w| units_to_event(w, self.pool_of(vessel, w)) / w.rate.abs());
        let marks = plan.gauges.iter().map(|gauge| gauge.time_left(self).max(INSTANT));
        bounds.chain(marks).fold(f64::INFINITY, f64::min)
    }

    /// Runs the processes for `seconds`, which must not pass the next event.
    pub fn advance(&mut self, vessel: VesselId, seconds: f64) {
        let thrust = self.thrust(vessel);
        let start_mass = if thrust > 0.0 { self.mass(vessel) } else { 0.0 };
        let Some(mut plan) = self.vessels[vessel].plan.take() else { return };
        plan.age += seconds;
        let slack = plan.age * SIMULTANEOUS + INSTANT;
        let (mut eventful, mut mass_rate) = (false, 0.0);
        for watched in plan.watched.iter_mut().filter(|watched| watched.rate != 0.0) {
            mass_rate += watched.rate * self.resources[watched.resource].density;
            self.vessels[vessel].touched = true;
            let pool = self.vessels[vessel].stock_mut(watched.resource).pool_mut(watched.pool);
            let (side, speed) = (side_of(watched), watched.rate.abs());
            let arrives = units_to_event(watched, pool) <= speed * (seconds + slack);
            // Two tanks that push each other off their bounds, ever less, must come to rest on them.
            let is_trace =
                || speed * seconds < TRACE * (pool.supply(side) + pool.supply(side.opposite()));
            if !arrives && seconds < INSTANT && is_trace() {
                continue;
            }
            if arrives && watched.shares_tier {
                pool.slide(side, pool.headroom(side).max(0.0));
                pool.admit_arrivals(side);
            } else {
                let units = if arrives { f64::INFINITY } else { speed * seconds };
                spread(std::slice::from_mut(pool), &[0], side, units);
            }
            // Moving off a bound is no event: the plan foresaw it.
            watched.state = watched.state_of(pool);
            eventful |= arrives;
        }
        plan.holds = !eventful;
        self.vessels[vessel].plan = Some(plan);
        if start_mass > 0.0 {
            // The rocket equation, in a form that also holds while the mass does not change.
            let growth = (mass_rate * seconds / start_mass).max(f64::EPSILON - 1.0);
            let gain = if growth == 0.0 { 1.0 } else { growth.ln_1p() / growth };
            self.vessels[vessel].delta_v += thrust * seconds / start_mass * gain;
        }
    }

    #[inline]
    pub(crate) fn pool_of(&self, vessel: VesselId, watched: &Watched) -> &Pool {
        let stock = self.vessels[vessel].stock(watched.resource);
        &stock.expect("a plan holds only while its pools do").pools[watched.pool as usize]
    }

    fn still_holds(&self, vessel: VesselId, plan: &Plan) -> bool {
        plan.watched.iter().all(|w| w.state_of(self.pool_of(vessel, w)) == w.state)
            && plan.gauges.iter().all(|gauge| gauge.is_within(self))
    }
}

fn side_of(watched: &Watched) -> Side {
    if watched.rate < 0.0 { Side::Pull } else { Side::Push }
}

fn units_to_event(watched: &Watched, pool: &Pool) -> f64 {
    let side = side_of(watched);
    let movers = pool.movers(side);
    if watched.shares_tier && movers > 0.0 {
        pool.headroom(side).max(0.0) * movers
    } else {
        pool.supply(side)
    }
}
