//! Searches for the limits at which every cell of a group hands on just what it is offered.

use super::twins::Twins;
use super::{BALANCED, Cell, Sharing, Stretch};
use crate::Side;
use crate::fixed_point::{self, BRIEF, EFFORTS, Effort};
use crate::total::total;

/// How far a sweep moves each limit.
#[derive(Clone, Copy, PartialEq)]
enum Stride {
    /// To where the cell balances. That is quick, but jumps when another cell holds the same jobs.
    Whole,
    /// In proportion to the imbalance, which never jumps.
    Short,
    Downward,
}

impl Sharing {
    pub(super) fn find_limits(&mut self, group: &[Twins]) {
        let start = self.limits_of(group);
        if EFFORTS.into_iter().any(|effort| self.balance(group, effort)) {
            return self.ease_gates(group);
        }
        // Failing an exact answer, come near one, and lower the limits until no cell is overdrawn.
        let mut limits = (0..50).fold(start, |near, _| self.sweep(group, &near, Stride::Short));
        let settles = (0..1000).any(|_| {
            let lowered = self.sweep(group, &limits, Stride::Downward);
            BRIEF.is_close(&std::mem::replace(&mut limits, lowered), &limits)
        });
        if !settles {
            let spent = group.iter().flat_map(|twins| self.cells[twins[0]].spent);
            limits = spent.map(|spent| f64::from(!spent)).collect();
        }
        self.set_limits(group, &limits);
    }

    /// Searches from the limits as they are. If it gives up, it leaves them so and returns false.
    pub(super) fn balance(&mut self, group: &[Twins], effort: Effort) -> bool {
        let start = self.limits_of(group);
        let found = [Stride::Whole, Stride::Short].into_iter().find_map(|stride| {
            fixed_point::find(start.clone(), effort, &mut |limits| {
                self.sweep(group, limits, stride)
            })
        });
        self.set_limits(group, found.as_ref().unwrap_or(&start));
        found.is_some()
    }

    /// Works out each cell's limits from the others', there and back again.
    fn sweep(&mut self, group: &[Twins], limits: &[f64], stride: Stride) -> Vec<f64> {
        self.set_limits(group, limits);
        for twins in group.iter().chain(group.iter().rev().skip(1)) {
            let cell = twins[0];
            let Cell { spent, limit: old, .. } = self.cells[cell];
            // A cell of no capacity matches what each side would take if the other let it.
            if spent == [true; 2] && stride != Stride::Downward {
                self.set_limit(twins, [1.0; 2]);
            }
            let offers =
                Side::BOTH.map(|side| spent[side as usize].then(|| self.offer(cell, side)));
            self.set_limit(twins, [1.0; 2]);
            let limit = Side::BOTH.map(|side| {
                let old = old[side as usize];
                offers[side as usize].map_or(1.0, |offer| match stride {
                    Stride::Whole => self.limit_for(cell, side, offer),
                    Stride::Short => self.nudge(cell, side, offer, old),
                    Stride::Downward => self.limit_for(cell, side, offer).min(old),
                })
            });
            self.set_limit(twins, limit);
        }
        self.limits_of(group)
    }

    pub(super) fn limits_of(&self, group: &[Twins]) -> Vec<f64> {
        group.iter().flat_map(|twins| self.cells[twins[0]].limit).collect()
    }

    pub(super) fn set_limits(&mut self, group: &[Twins], limits: &[f64]) {
        for (twins, limit) in group.iter().zip(limits.chunks(2)) {
            self.set_limit(twins, [limit[0], limit[1]]);
        }
    }

    pub(super) fn set_limit(&mut self, twins: &Twins, limit: [f64; 2]) {
        for &cell in twins {
            for (side, limit) in limit.into_iter().enumerate() {
                if std::mem::replace(&mut self.cells[cell].limit[side], limit) != limit {
                    for channel in self.channels_by_cell.of(2 * cell + side) {
                        self.channels[channel].limit = self.highest_limit(channel);
                    }
                }
            }
        }
    }

    /// What a spent cell has to hand on to one side.
    pub(super) fn offer(&self, cell: usize, side: Side) -> f64 {
        if !self.is_gate(cell) {
            return self.flow(cell, side.opposite());
        }
        let flow = |side| total(self.guarded(cell).map(|cell| self.flow(cell, side)));
        let (returned, served) = (flow(side.opposite()), flow(side));
        let offer = returned - served + self.flow(cell, side);
        if offer > served * 1e-15 { offer } else { 0.0 }
    }

    pub(super) fn flow(&self, cell: usize, side: Side) -> f64 {
        load_at(&self.loads(cell, side), 1.0)
    }

    /// The fraction at which the cell has handed on all that it is offered.
    fn limit_for(&self, cell: usize, side: Side, offer: f64) -> f64 {
        let loads = self.loads(cell, side);
        let load_at = |limit| load_at(&loads, limit);
        if load_at(1.0) <= offer * (1.0 + BALANCED) {
            return 1.0;
        }
        let mut bends: Vec<f64> = loads.iter().flat_map(|&(from, to, _)| [from, to]).collect();
        bends.sort_by(f64::total_cmp);
        bends.dedup();
        // The load is 0 at the first bend and over the offer at the last.
        let above = bends.partition_point(|&bend| load_at(bend) <= offer);
        let (low, high) = (bends[above - 1], bends[above]);
        let limit = low + (high - low) * (offer - load_at(low)) / (load_at(high) - load_at(low));
        if limit < 1e-15 { 0.0 } else { limit }
    }

    /// A limit nearer to the one at which the cell balances.
    fn nudge(&self, cell: usize, side: Side, offer: f64, limit: f64) -> f64 {
        let steepest = self.asked_of(cell, side);
        let spare = offer - load_at(&self.loads(cell, side), limit);
        if steepest > 0.0 { (limit + spare / steepest).clamp(0.0, 1.0) } else { 1.0 }
    }

    /// What the jobs ask of one cell: between two fractions, so many units per second per fraction.
    fn loads(&self, cell: usize, side: Side) -> Vec<(f64, f64, f64)> {
        let Cell { tanks: own, limit, .. } = self.cells[cell];
        let mut loads = Vec::new();
        for channel in self.channels_to(cell, side) {
            let next = |last: &Stretch| self.stretch(channel, last.tier, last.to);
            for Stretch { from, to, tier, tanks } in
                std::iter::successors(self.first_stretch(channel), next)
            {
                if limit[side as usize] > from && self.tiers.row(tier).contains(&(cell as u32)) {
                    let demands = self.demands(channel, from, to);
                    loads.extend(demands.map(|(end, rate)| (from, end, rate * (own / tanks))));
                }
            }
        }
        loads
    }
}

fn load_at(loads: &[(f64, f64, f64)], limit: f64) -> f64 {
    total(loads.iter().map(|&(from, to, rate)| rate * (to.min(limit) - from).max(0.0)))
}
