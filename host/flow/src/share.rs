//! Shares out what passes through empty and full tanks among the processes that want it.
//!
//! Picture every job's fraction rising together from 0 to 1. An empty cell can hand on only what
//! flows into it, so at some fraction it gives out: its *limit*. From there on, the jobs that drew
//! on it turn to their other cells, and those with none stop. Full cells limit outputs likewise.
//! Each limit depends on the others, through what the jobs make and take, so the answer is the
//! set of limits that reproduces itself.

use crate::{Side, fixed_point};

/// Flows this close, relative to their size, are equal.
const BALANCED: f64 = 1e-12;

/// Tanks that are alike: all empty, all full, both or neither.
pub(crate) struct Cell {
    tanks: f64,
    /// By side: whether it has nothing of its own to serve.
    spent: [bool; 2],
    limit: [f64; 2],
    /// By side: the channels that lead here.
    channels: [Vec<usize>; 2],
}

/// One side of a route, with all the jobs that use it.
struct Channel {
    side: Side,
    tiers: Vec<Vec<usize>>,
    /// Each job with its rate at fraction 1.
    taps: Vec<(usize, f64)>,
    /// The highest limit among its cells.
    limit: f64,
}

struct Job {
    leader: Option<usize>,
    followers: Vec<usize>,
    /// Each channel, and whether the job stops when that gives out.
    channels: Vec<(usize, bool)>,
    runs: bool,
}

#[derive(Default)]
pub(crate) struct Sharing {
    cells: Vec<Cell>,
    channels: Vec<Channel>,
    jobs: Vec<Job>,
}

impl Sharing {
    pub fn add_cell(&mut self, tanks: f64, spent: [bool; 2]) -> usize {
        self.cells.push(Cell { tanks, spent, limit: [1.0; 2], channels: Default::default() });
        self.cells.len() - 1
    }

    pub fn add_channel(&mut self, side: Side, tiers: Vec<Vec<usize>>) -> usize {
        let channel = self.channels.len();
        tiers.iter().flatten().for_each(|&c| self.cells[c].channels[side as usize].push(channel));
        self.channels.push(Channel { side, tiers, taps: vec![], limit: 0.0 });
        channel
    }

    /// A leader must be added before its followers.
    pub fn add_job(&mut self, leader: Option<usize>) -> usize {
        let job = self.jobs.len();
        leader.into_iter().for_each(|leader| self.jobs[leader].followers.push(job));
        self.jobs.push(Job { leader, followers: vec![], channels: vec![], runs: true });
        job
    }

    pub fn add_tap(&mut self, job: usize, channel: usize, rate: f64, essential: bool) {
        self.channels[channel].taps.push((job, rate));
        self.jobs[job].channels.push((channel, essential));
    }

    /// Keeps a job from running in any later solution.
    pub fn stop(&mut self, job: usize) {
        self.jobs[job].runs = false;
    }

    pub fn solve(&mut self) {
        self.stop_unstarted();
        let mut contested = vec![false; self.cells.len()];
        for (cell, contested) in contested.iter_mut().enumerate() {
            for side in Side::BOTH {
                let spent = self.cells[cell].spent[side as usize];
                let fed = spent && self.has_running_job(cell, side.opposite());
                self.cells[cell].limit[side as usize] = f64::from(!spent || fed);
                *contested |= fed && self.has_running_job(cell, side);
            }
        }
        (0..self.channels.len()).for_each(|channel| self.refresh(channel));
        for group in self.coupled_groups(&contested) {
            self.find_limits(&group);
        }
    }

    pub fn fraction(&self, job: usize) -> f64 {
        let chain = std::iter::successors(Some(job), |&job| self.jobs[job].leader);
        chain.map(|job| &self.jobs[job]).fold(1.0, |fraction: f64, job| {
            let essential = job.channels.iter().filter(|(_, essential)| *essential);
            let limits = essential.map(|&(channel, _)| self.channels[channel].limit);
            limits.fold(fraction.min(f64::from(job.runs)), f64::min)
        })
    }

    /// By cell: units per second into its tanks, less what leaves them.
    pub fn net_rates(&self) -> Vec<f64> {
        let mut flows = vec![[0.0; 2]; self.cells.len()];
        for channel in &self.channels {
            let side = channel.side as usize;
            self.for_each_stretch(channel, |from, to, tier, tanks| {
                let demand: f64 =
                    self.demands(channel, from, to).map(|(end, r)| r * (end - from)).sum();
                for &cell in tier.iter().filter(|&&cell| self.cells[cell].limit[side] > from) {
                    flows[cell][side] += demand * (self.cells[cell].tanks / tanks);
                }
            });
        }
        let net = |(cell, [out, into]): (&Cell, [f64; 2])| {
            // Rounding must not move a cell that limits a job off its bound.
            let limiting =
                (cell.limit[0] < 1.0 && out > 0.0) || (cell.limit[1] < 1.0 && into > 0.0);
            let blocked = cell.spent[usize::from(into > out)];
            let balanced = (into - out).abs() <= out * if limiting { 1e-9 } else { BALANCED };
            if blocked || balanced { 0.0 } else { into - out }
        };
        self.cells.iter().zip(flows).map(net).collect()
    }

    fn has_running_job(&self, cell: usize, side: Side) -> bool {
        let channels = self.cells[cell].channels[side as usize].iter();
        channels
            .flat_map(|&channel| &self.channels[channel].taps)
            .any(|&(job, _)| self.jobs[job].runs)
    }

    /// Stops the jobs that only each other could start, so that an empty loop makes nothing.
    fn stop_unstarted(&mut self) {
        let is_open = |channel: &Channel| {
            // An output may start on a cell of no capacity, or nothing could ever pass through one.
            let serves = |[empty, full]: [bool; 2]| match channel.side {
                Side::Pull => !empty,
                Side::Push => !full || empty,
            };
            channel.cells().any(|&cell| serves(self.cells[cell].spent))
        };
        let mut open: Vec<bool> = self.channels.iter().map(is_open).collect();
        let mut started = vec![false; self.jobs.len()];
        let mut in_use = vec![false; self.channels.len()];
        let mut waiting: Vec<usize> = (0..self.jobs.len()).collect();
        while let Some(index) = waiting.pop() {
            let job = &self.jobs[index];
            let led = job.leader.is_none_or(|leader| started[leader]);
            let supplied =
                job.channels.iter().all(|&(channel, essential)| open[channel] || !essential);
            if started[index] || !(job.runs && led && supplied) {
                continue;
            }
            started[index] = true;
            waiting.extend(&job.followers);
            for &(used, _) in &job.channels {
                if std::mem::replace(&mut in_use[used], true) {
                    continue;
                }
                let other_side = self.channels[used].side.opposite() as usize;
                let cells = self.channels[used].cells();
                for &channel in cells.flat_map(|&cell| &self.cells[cell].channels[other_side]) {
                    if !std::mem::replace(&mut open[channel], true) {
                        waiting.extend(self.channels[channel].taps.iter().map(|&(job, _)| job));
                    }
                }
            }
        }
        self.jobs.iter_mut().zip(started).for_each(|(job, started)| job.runs = started);
    }

    /// The contested cells, grouped by whether their limits bear on each other, neighbours first.
    fn coupled_groups(&self, contested: &[bool]) -> Vec<Vec<usize>> {
        let mut unplaced = contested.to_vec();
        let mut seen_channels = vec![false; self.channels.len()];
        let mut seen_jobs = vec![false; self.jobs.len()];
        let mut groups = Vec::new();
        for first in 0..self.cells.len() {
            if !std::mem::take(&mut unplaced[first]) {
                continue;
            }
            let (mut group, mut next) = (vec![first], 0);
            while let Some(&cell) = group.get(next) {
                next += 1;
                let channels = self.cells[cell].channels.iter().flatten();
                let fresh = channels.filter(|&&c| !std::mem::replace(&mut seen_channels[c], true));
                let mut jobs: Vec<usize> =
                    fresh.flat_map(|&c| &self.channels[c].taps).map(|&(job, _)| job).collect();
                while let Some(index) = jobs.pop() {
                    if !std::mem::replace(&mut seen_jobs[index], true) {
                        let job = &self.jobs[index];
                        jobs.extend(job.leader.iter().chain(&job.followers));
                        let cells =
                            job.channels.iter().flat_map(|&(c, _)| self.channels[c].cells());
                        group.extend(cells.filter(|&&cell| std::mem::take(&mut unplaced[cell])));
                    }
                }
            }
            groups.push(group);
        }
        groups
    }

    fn find_limits(&mut self, group: &[usize]) {
        let start = group.iter().flat_map(|&cell| self.cells[cell].limit).collect();
        let found = fixed_point::find(start, &mut |limits| self.sweep(group, limits, false));
        // Failing an exact answer, lower the limits until no cell is overdrawn.
        let limits = found.unwrap_or_else(|mut limits| {
            let settles = (0..1000).any(|_| {
                let lowered = self.sweep(group, &limits, true);
                fixed_point::is_close(&std::mem::replace(&mut limits, lowered), &limits)
            });
            let unspent = group.iter().flat_map(|&c| self.cells[c].spent.map(|s| f64::from(!s)));
            if settles { limits } else { unspent.collect() }
        });
        self.set_limits(group, &limits);
    }

    /// Works out each cell's limits from the others', there and back again.
    fn sweep(&mut self, group: &[usize], limits: &[f64], only_lower: bool) -> Vec<f64> {
        self.set_limits(group, limits);
        for &cell in group.iter().chain(group.iter().rev().skip(1)) {
            let Cell { spent, limit: old, .. } = self.cells[cell];
            // A cell of no capacity matches what each side would take if the other let it.
            if spent == [true; 2] && !only_lower {
                self.set_limit(cell, [1.0; 2]);
            }
            let offers = Side::BOTH
                .map(|side| spent[side as usize].then(|| self.flow(cell, side.opposite())));
            self.set_limit(cell, [1.0; 2]);
            let limit = Side::BOTH.map(|side| {
                let limit =
                    offers[side as usize].map_or(1.0, |offer| self.limit_for(cell, side, offer));
                if only_lower { limit.min(old[side as usize]) } else { limit }
            });
            self.set_limit(cell, limit);
        }
        group.iter().flat_map(|&cell| self.cells[cell].limit).collect()
    }

    fn set_limits(&mut self, group: &[usize], limits: &[f64]) {
        for (&cell, limit) in group.iter().zip(limits.chunks(2)) {
            self.set_limit(cell, [limit[0], limit[1]]);
        }
    }

    fn set_limit(&mut self, cell: usize, limit: [f64; 2]) {
        for (side, limit) in limit.into_iter().enumerate() {
            if std::mem::replace(&mut self.cells[cell].limit[side], limit) != limit {
                for index in 0..self.cells[cell].channels[side].len() {
                    self.refresh(self.cells[cell].channels[side][index]);
                }
            }
        }
    }

    fn refresh(&mut self, index: usize) {
        let channel = &self.channels[index];
        let limits = channel.cells().map(|&cell| self.cells[cell].limit[channel.side as usize]);
        self.channels[index].limit = limits.fold(0.0, f64::max);
    }

    fn flow(&self, cell: usize, side: Side) -> f64 {
        self.loads(cell, side).iter().map(|(from, to, rate)| rate * (to - from)).sum()
    }

    /// The fraction at which the cell has handed on all that it is offered.
    fn limit_for(&self, cell: usize, side: Side, offer: f64) -> f64 {
        let loads = self.loads(cell, side);
        let load_at = |limit: f64| -> f64 {
            loads.iter().map(|&(from, to, rate)| rate * (to.min(limit) - from).max(0.0)).sum()
        };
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

    /// What the jobs ask of one cell: between two fractions, so many units per second per fraction.
    fn loads(&self, cell: usize, side: Side) -> Vec<(f64, f64, f64)> {
        let Cell { tanks: own, limit, channels, .. } = &self.cells[cell];
        let mut loads = Vec::new();
        for channel in channels[side as usize].iter().map(|&channel| &self.channels[channel]) {
            self.for_each_stretch(channel, |from, to, tier, tanks| {
                if limit[side as usize] > from && tier.contains(&cell) {
                    let demands = self.demands(channel, from, to);
                    loads.extend(demands.map(|(end, rate)| (from, end, rate * (own / tanks))));
                }
            });
        }
        loads
    }

    /// The taps that rise into a stretch: how far, and at what rate.
    fn demands(&self, channel: &Channel, from: f64, to: f64) -> impl Iterator<Item = (f64, f64)> {
        let ends = channel.taps.iter().map(move |&(job, rate)| (self.fraction(job).min(to), rate));
        ends.filter(move |&(end, _)| end > from)
    }

    /// Visits each stretch of fractions over which the same cells serve a channel, with their tier
    /// and the number of their tanks.
    fn for_each_stretch(&self, channel: &Channel, mut visit: impl FnMut(f64, f64, &[usize], f64)) {
        let side = channel.side as usize;
        let mut from = 0.0;
        for tier in &channel.tiers {
            loop {
                let live =
                    tier.iter().map(|&cell| &self.cells[cell]).filter(|c| c.limit[side] > from);
                let (to, tanks) = live.fold((1.0, 0.0), |(to, tanks): (f64, f64), cell| {
                    (to.min(cell.limit[side]), tanks + cell.tanks)
                });
                if tanks == 0.0 {
                    break;
                }
                visit(from, to, tier, tanks);
                from = to;
            }
        }
    }
}

impl Channel {
    fn cells(&self) -> impl Iterator<Item = &usize> {
        self.tiers.iter().flatten()
    }
}
