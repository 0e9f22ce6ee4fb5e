//! Raises the gates that hold their jobs lower than they must.
//!
//! What only passes through a full or empty tank leaves a gate's total as it is, so such a gate
//! balances anywhere along a line. The fair point is where it can rise no further without
//! overstepping its mark, or taking from a job that has less.

use super::twins::Twins;
use super::{BALANCED, Sharing};
use crate::Side;
use crate::fixed_point::BRIEF;

/// A gate that cannot rise this far is left where it is.
const FIRST_TRY: f64 = 1e-9;

impl Sharing {
    pub(super) fn ease_gates(&mut self, group: &[Twins]) {
        let is_held = |twins: &&Twins| self.is_gate(twins[0]) && self.height(twins) < 1.0;
        let mut gates: Vec<&Twins> = group.iter().filter(is_held).collect();
        gates.sort_by(|a, b| self.height(a).total_cmp(&self.height(b)));
        for gate in gates.into_iter().filter(|_| group.len() > 1) {
            self.ease(gate, group);
        }
    }

    fn ease(&mut self, gate: &Twins, group: &[Twins]) {
        let others: Vec<Twins> = group.iter().filter(|&twins| twins != gate).cloned().collect();
        let fractions: Vec<f64> = (0..self.jobs.len()).map(|job| self.fraction(job)).collect();
        let (first, mut low, mut high) = (self.limits_of(group), self.height(gate), 1.0);
        let mut tries = |height: f64| {
            let before = self.limits_of(group);
            let mut owed = fractions.iter().map(|old| old.min(height) - BALANCED).enumerate();
            let allowed = self.hold_at(gate, height, &others)
                && owed.all(|(job, least)| self.fraction(job) >= least);
            if !allowed {
                self.set_limits(group, &before);
            }
            allowed
        };
        if low == 1.0 || !tries((low + FIRST_TRY).min(1.0)) {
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
    fn hold_at(&mut self, gate: &Twins, height: f64, others: &[Twins]) -> bool {
        let (cell, spent) = (gate[0], self.cells[gate[0]].spent);
        self.set_limit(gate, spent.map(|spent| if spent { height } else { 1.0 }));
        let side = if spent[Side::Pull as usize] { Side::Pull } else { Side::Push };
        self.balance(others, BRIEF)
            && self.flow(cell, side) - self.offer(cell, side)
                <= BALANCED / 2.0 * self.asked_of(cell, side)
    }

    fn height(&self, gate: &Twins) -> f64 {
        let [pull, push] = self.cells[gate[0]].limit;
        pull.min(push)
    }
}
