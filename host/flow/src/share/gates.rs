//! Raises the gates that hold their jobs lower than they must.
//!
//! What only passes through a full or empty tank leaves a gate's total as it is, so such a gate
//! balances anywhere along a line. The fair point is where it can rise no further without
//! overstepping its mark, or taking from a job that has less.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::twins::Twins;
use super::{BALANCED, Sharing};
use crate::Side;
use crate::fixed_point::BRIEF;

/// A gate that cannot rise this far is left where it is.
const FIRST_TRY: f64 = 1e-9;

impl Sharing {
    pub(super) fn ease_gates(&mut self, group: &[Twins]) {
        let mut gates: Vec<&Twins> = group.iter().filter(|twins| self.is_gate(twins[0])).collect();
        if gates.is_empty() || group.len() < 2 {
            return;
        }
        // By cell: the places in the group of itself, and of the gates that guard it.
        let mut places: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for (place, twins) in group.iter().enumerate() {
            for cell in twins.iter().flat_map(|&cell| self.guarded(cell).chain([cell])) {
                places.entry(cell).or_default().push(place);
            }
        }
        gates.sort_by(|a, b| self.height(a).total_cmp(&self.height(b)));
        for gate in gates {
            if self.height(gate) == 1.0 {
                continue;
            }
            // Most gates cannot rise, which a trial among the nearest cells shows at little cost.
            let near = self.on_the_way(gate[0]).filter_map(|cell| places.get(&cell)).flatten();
            let near = BTreeSet::from_iter(near).into_iter().map(|&place| group[place].clone());
            let near: Vec<Twins> = near.collect();
            let before = self.limits_of(&near);
            let can_rise = self.hold_at(gate, self.height(gate) + FIRST_TRY, &near);
            self.set_limits(&near, &before);
            if can_rise {
                self.ease(gate, group);
            }
        }
    }

    /// The cells of a gate's resource that its jobs reach, with the gate itself.
    fn on_the_way(&self, gate: usize) -> impl Iterator<Item = usize> {
        let channels = Side::BOTH.into_iter().flat_map(move |side| self.channels_to(gate, side));
        let jobs = channels.flat_map(|channel| self.taps_on(channel)).map(|tap| tap.job);
        let channels =
            BTreeSet::from_iter(jobs.flat_map(|job| self.taps_of(job)).map(|tap| tap.channel));
        let cells = channels.into_iter().flat_map(|channel| self.cells_of(channel));
        cells.filter(move |&cell| self.cells[cell].resource == self.cells[gate].resource)
    }

    fn ease(&mut self, gate: &Twins, group: &[Twins]) {
        let fractions: Vec<f64> = (0..self.jobs.len()).map(|job| self.fraction(job)).collect();
        let (first, mut low, mut high) = (self.limits_of(group), self.height(gate), 1.0);
        let mut tries = |height: f64| {
            let before = self.limits_of(group);
            let mut owed = fractions.iter().map(|old| old.min(height) - BALANCED).enumerate();
            let allowed = self.hold_at(gate, height, group)
                && owed.all(|(job, least)| self.fraction(job) >= least);
            if !allowed {
                self.set_limits(group, &before);
            }
            allowed
        };
        if !tries(low + FIRST_TRY) {
            return;
        }
        if !tries(1.0) {
            while high - low > 1e-15 {
                let middle = low.midpoint(high);
                *(if tries(middle) { &mut low } else { &mut high }) = middle;
            }
        }
        if !self.balance(group, BRIEF) {
            self.set_limits(group, &first);
        }
    }

    /// Whether the other cells can balance with a gate at this height, and keep to its mark.
    fn hold_at(&mut self, gate: &Twins, height: f64, group: &[Twins]) -> bool {
        let others: Vec<Twins> = group.iter().filter(|&twins| twins != gate).cloned().collect();
        let (cell, side) = (gate[0], self.side_of(gate));
        self.set_limit(gate, Side::BOTH.map(|it| if it == side { height.min(1.0) } else { 1.0 }));
        self.balance(&others, BRIEF)
            && self.flow(cell, side) - self.offer(cell, side)
                <= BALANCED / 2.0 * self.asked_of(cell, side)
    }

    fn side_of(&self, gate: &Twins) -> Side {
        if self.cells[gate[0]].spent[Side::Pull as usize] { Side::Pull } else { Side::Push }
    }

    fn height(&self, gate: &Twins) -> f64 {
        self.cells[gate[0]].limit[self.side_of(gate) as usize]
    }
}
