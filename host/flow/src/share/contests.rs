//! Finds the spent cells that running jobs both feed and draw on, and which of them bear on each other.

use super::{Cell, Sharing, Tap};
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
        let mut contested = vec![false; self.cells.len()];
        for (cell, contested) in contested.iter_mut().enumerate() {
            for side in Side::BOTH {
                let (spent, is_gate) = (self.cells[cell].spent[side as usize], self.is_gate(cell));
                let fed = spent && (is_gate || self.has_running_job(cell, side.opposite()));
                self.cells[cell].limit[side as usize] = f64::from(!spent || fed);
                *contested |= fed && self.has_running_job(cell, side);
            }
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
    ///
    /// A loop may balance in more than one way, and the order of the cells decides which is found.
    /// So they are ordered by what is asked of them, and never by the order of the parts.
    fn coupled_groups(&self, mut unplaced: Vec<bool>, followers: &Chains) -> Vec<Vec<usize>> {
        let mut ranked: Vec<usize> = (0..self.cells.len()).filter(|&cell| unplaced[cell]).collect();
        if ranked.len() < 2 {
            return vec![ranked];
        }
        let mut ranks = vec![[0; 4]; self.cells.len()];
        ranked.iter().for_each(|&cell| ranks[cell] = self.rank(cell));
        ranked.sort_by_key(|&cell| ranks[cell]);
        let mut seen_channels = vec![false; self.channels.len()];
        let mut seen_jobs = vec![false; self.jobs.len()];
        let mut groups = Vec::new();
        for first in ranked {
            if !std::mem::take(&mut unplaced[first]) {
                continue;
            }
            let (mut group, mut next) = (vec![first], 0);
            while let Some(&cell) = group.get(next) {
                next += 1;
                let known = group.len();
                let channels = Side::BOTH.into_iter().flat_map(|side| self.channels_to(cell, side));
                let fresh = channels.filter(|&c| !std::mem::replace(&mut seen_channels[c], true));
                let mut jobs: Vec<usize> =
                    fresh.flat_map(|c| self.taps_on(c)).map(|tap| tap.job).collect();
                while let Some(job) = jobs.pop() {
                    if !std::mem::replace(&mut seen_jobs[job], true) {
                        jobs.extend(followers.of(job).chain(self.jobs[job].leader));
                        let cells = self.taps_of(job).iter().flat_map(|t| self.cells_of(t.channel));
                        group.extend(cells.filter(|&cell| std::mem::take(&mut unplaced[cell])));
                    }
                }
                group[known..].sort_by_key(|&cell| ranks[cell]);
            }
            groups.push(group);
        }
        // A gate feels flows that share no job with it.
        let gated = groups.iter().flatten().any(|&cell| self.is_gate(cell));
        if gated { vec![groups.concat()] } else { groups }
    }

    /// Tells cells apart, in too few digits for the order of a sum to matter.
    fn rank(&self, cell: usize) -> [u32; 4] {
        let asked = |side| self.asked_of(cell, side);
        let Cell { tanks, spent, .. } = self.cells[cell];
        let kind = f64::from(spent[0]) + 2.0 * f64::from(spent[1]) + 4.0 * tanks;
        let flow = self.flow(cell, Side::Pull) + self.flow(cell, Side::Push);
        [asked(Side::Pull), asked(Side::Push), kind, flow].map(|it| (it as f32).to_bits())
    }
}
