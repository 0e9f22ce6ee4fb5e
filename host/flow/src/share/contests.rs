//! Finds the spent cells that running jobs both feed and draw on, and which of them bear on each other.

use super::twins::Twins;
use super::{Sharing, Tap};
use crate::Side;
use crate::lists::Chains;

impl Sharing {
    pub(super) fn solve_contests(&mut self) {
        let Sharing { channels, tiers, cells, .. } = self;
        let pairs = channels.iter().enumerate().flat_map(|(index, channel)| {
            let reached = tiers.joined(channel.tiers.clone()).iter();
            reached.map(move |&cell| (2 * cell as usize + channel.side as usize, index))
        });
        self.channels_by_cell.refill(2 * cells.len(), pairs);
        let followers = self.jobs.iter().enumerate().filter_map(|(i, job)| Some((job.leader?, i)));
        let followers = Chains::new(self.jobs.len(), followers);
        self.stop_unstarted(&followers);
        let mut contested = Vec::new();
        for cell in 0..self.cells.len() {
            let mut is_contested = false;
            for side in Side::BOTH {
                let (spent, is_gate) = (self.cells[cell].spent[side as usize], self.is_gate(cell));
                let fed = spent && (is_gate || self.has_running_job(cell, side.opposite()));
                self.cells[cell].limit[side as usize] = f64::from(!spent || fed);
                is_contested |= fed && self.has_running_job(cell, side);
            }
            contested.extend(is_contested.then_some(cell));
        }
        (0..self.channels.len()).for_each(|channel| self.refresh(channel));
        for group in self.coupled_groups(contested, &followers) {
            self.find_limits(&group);
        }
    }

    /// Stops the jobs that only each other could start, so that an empty loop makes nothing.
    fn stop_unstarted(&mut self, followers: &Chains) {
        let is_open = |channel: usize| {
            // An output may start on a cell of no capacity, or nothing could ever pass through one.
            let serves = |[empty, full]: [bool; 2]| match self.channels[channel].side {
                Side::Pull => !empty,
                Side::Push => !full || empty,
            };
            self.cells_of(channel).any(|cell| serves(self.cells[cell].spent) || self.is_gate(cell))
        };
        let mut open: Vec<bool> = (0..self.channels.len()).map(is_open).collect();
        let mut started = vec![false; self.jobs.len()];
        let mut in_use = vec![false; self.channels.len()];
        let mut waiting: Vec<usize> = (0..self.jobs.len()).collect();
        while let Some(index) = waiting.pop() {
            let job = &self.jobs[index];
            let led = job.leader.is_none_or(|leader| started[leader]);
            let supplied =
                self.taps_of(index).iter().all(|tap| open[tap.channel] || !tap.essential);
            if started[index] || !(job.runs && led && supplied) {
                continue;
            }
            started[index] = true;
            waiting.extend(followers.of(index));
            for &Tap { channel: used, .. } in self.taps_of(index) {
                if std::mem::replace(&mut in_use[used], true) {
                    continue;
                }
                let other_side = self.channels[used].side.opposite();
                for channel in self.cells_of(used).flat_map(|c| self.channels_to(c, other_side)) {
                    if !std::mem::replace(&mut open[channel], true) {
                        waiting.extend(self.taps_on(channel).map(|tap| tap.job));
                    }
                }
            }
        }
        self.jobs.iter_mut().zip(started).for_each(|(job, started)| job.runs = started);
    }

    fn has_running_job(&self, cell: usize, side: Side) -> bool {
        let mut taps = self.channels_to(cell, side).flat_map(|channel| self.taps_on(channel));
        taps.any(|tap| self.jobs[tap.job].runs)
    }

    /// The contested cells, grouped by whether their limits bear on each other, neighbours first.
    fn coupled_groups(&self, contested: Vec<usize>, followers: &Chains) -> Vec<Vec<Twins>> {
        if contested.len() < 2 {
            return contested.into_iter().map(|cell| vec![vec![cell]]).collect();
        }
        // A gate feels every flow through the cells that it guards.
        let guards =
            contested.iter().flat_map(|&gate| self.guarded(gate).map(move |it| (it, gate)));
        let guards = Chains::new(self.cells.len(), guards);
        let mut unplaced = self.sort_into_twins(contested, followers);
        let mut ranks = vec![None; self.cells.len()];
        for (rank, twins) in unplaced.iter().enumerate() {
            twins.iter().for_each(|&cell| ranks[cell] = Some(rank));
        }
        let firsts = 0..unplaced.len();
        let mut place =
            |rank| Some(std::mem::take(&mut unplaced[rank])).filter(|it: &Twins| !it.is_empty());
        let mut seen_channels = vec![false; self.channels.len()];
        let mut seen_jobs = vec![false; self.jobs.len()];
        let mut groups = Vec::new();
        for first in firsts {
            let (mut group, mut next) = (Vec::from_iter(place(first)), 0);
            // Twins have like neighbours, so one of them stands for all.
            while let Some(cell) = group.get(next).map(|twins| twins[0]) {
                next += 1;
                let known = group.len();
                let felt = self.guarded(cell).chain([cell]);
                let channels =
                    felt.flat_map(|it| Side::BOTH.map(|side| self.channels_to(it, side))).flatten();
                let fresh = channels.filter(|&c| !std::mem::replace(&mut seen_channels[c], true));
                let mut jobs: Vec<usize> =
                    fresh.flat_map(|c| self.taps_on(c)).map(|tap| tap.job).collect();
                while let Some(job) = jobs.pop() {
                    if !std::mem::replace(&mut seen_jobs[job], true) {
                        jobs.extend(followers.of(job).chain(self.jobs[job].leader));
                        let cells = self.taps_of(job).iter().flat_map(|t| self.cells_of(t.channel));
                        let cells = cells.flat_map(|cell| guards.of(cell).chain([cell]));
                        group.extend(cells.filter_map(|cell| place(ranks[cell]?)));
                    }
                }
                group[known..].sort_by_key(|twins| ranks[twins[0]]);
            }
            groups.extend((!group.is_empty()).then_some(group));
        }
        groups
    }
}
