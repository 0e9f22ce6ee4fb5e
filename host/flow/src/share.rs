//! Shares out what passes through empty and full tanks among the processes that want it.
//!
//! Picture every job's fraction rising together from 0 to 1. An empty cell can hand on only what
//! flows into it, so at some fraction it gives out: its *limit*. From there on, the jobs that drew
//! on it turn to their other cells, and those with none stop. Full cells limit outputs likewise.
//! Each limit depends on the others, through what the jobs make and take, so the answer is the
//! set of limits that reproduces itself.

use std::ops::Range;

use crate::lists::{Chains, Rows};
use crate::pool::lesser;
use crate::{Side, fixed_point};

/// Flows this close, relative to their size, are equal.
const BALANCED: f64 = 1e-12;

/// Tanks that are alike: all empty, all full, both or neither.
#[derive(Clone)]
struct Cell {
    tanks: f64,
    /// By side: whether it has nothing of its own to serve.
    spent: [bool; 2],
    limit: [f64; 2],
    /// By side: whether a channel leads here.
    reached: [bool; 2],
    /// By side: units per second, once solved.
    flows: [f64; 2],
    /// For a gate: the row of the cells whose total it holds.
    guards: Option<usize>,
}

/// One side of a route, with all the jobs that use it.
#[derive(Clone)]
struct Channel {
    side: Side,
    tiers: Range<usize>,
    /// The highest limit among its cells.
    limit: f64,
}

/// A job's use of a channel.
#[derive(Clone)]
pub(crate) struct Tap {
    pub job: usize,
    pub channel: usize,
    /// Whether the job stops when the channel gives out.
    pub essential: bool,
    /// Units per second at fraction 1.
    pub rate: f64,
}

#[derive(Clone)]
pub(crate) struct Job {
    /// An earlier job.
    pub leader: Option<usize>,
    pub taps: Range<usize>,
    /// Whether any of its processes asks for something.
    pub asks: bool,
    /// Whether it asks, and has not been found unable to start.
    pub runs: bool,
    /// The fraction that its processes were last given.
    handed_out: f64,
}

impl Job {
    pub fn new(leader: Option<usize>, taps: Range<usize>) -> Job {
        Job { leader, taps, asks: false, runs: false, handed_out: 0.0 }
    }
}

/// How far a sweep moves each limit.
#[derive(Clone, Copy, PartialEq)]
enum Stride {
    /// To where the cell balances. That is quick, but jumps when another cell holds the same jobs.
    Whole,
    /// In proportion to the imbalance, which never jumps.
    Short,
    Downward,
}

/// A range of fractions over which the same cells serve a channel.
#[derive(Clone, Copy)]
struct Stretch {
    from: f64,
    to: f64,
    tier: usize,
    /// The number of tanks in those cells.
    tanks: f64,
}

/// The jobs and their channels last. The cells are stated anew for each plan.
#[derive(Clone)]
pub(crate) struct Sharing {
    pub jobs: Vec<Job>,
    pub taps: Vec<Tap>,
    channels: Vec<Channel>,
    taps_by_channel: Chains,
    cells: Vec<Cell>,
    tiers: Rows,
    /// By cell and side. Only made where flow may pass through a spent cell.
    channels_by_cell: Chains,
}

impl Sharing {
    pub fn new(jobs: Vec<Job>, taps: Vec<Tap>, sides: impl Iterator<Item = Side>) -> Sharing {
        let channels: Vec<_> =
            sides.map(|side| Channel { side, tiers: 0..0, limit: 0.0 }).collect();
        let by_channel = taps.iter().enumerate().map(|(index, tap)| (tap.channel, index));
        Sharing {
            taps_by_channel: Chains::new(channels.len(), by_channel),
            cells: Vec::with_capacity(channels.len()),
            tiers: Rows::with_capacity(4 * channels.len()),
            channels_by_cell: Chains::default(),
            jobs,
            taps,
            channels,
        }
    }

    /// Sets every job to rest, and every tap's rate to 0.
    pub fn clear_jobs(&mut self) {
        self.jobs.iter_mut().for_each(|job| job.asks = false);
        self.taps.iter_mut().for_each(|tap| tap.rate = 0.0);
    }

    pub fn start_jobs(&mut self) {
        self.jobs.iter_mut().for_each(|job| job.runs = job.asks);
    }

    pub fn clear_cells(&mut self) {
        self.cells.clear();
        self.tiers.clear();
        self.channels.iter_mut().for_each(|channel| channel.tiers = 0..0);
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    pub fn add_cell(&mut self, tanks: f64, spent: [bool; 2]) -> usize {
        let (limit, flows) = (spent.map(|spent| f64::from(!spent)), [0.0; 2]);
        self.cells.push(Cell { tanks, spent, limit, reached: [false; 2], flows, guards: None });
        self.cells.len() - 1
    }

    /// Adds a cell that serves one side just so much as keeps the total of other cells steady.
    pub fn add_gate(&mut self, side: Side, guarded: impl Iterator<Item = usize>) -> usize {
        guarded.for_each(|cell| self.tiers.push(cell as u32));
        self.tiers.end_row();
        let gate = self.add_cell(1.0, Side::BOTH.map(|other| other == side));
        (self.cells[gate].guards, self.cells[gate].reached) =
            (Some(self.tiers.len() - 1), [true; 2]);
        gate
    }

    /// A channel's tiers are added one straight after another.
    #[inline]
    pub fn add_tier(&mut self, channel: usize, cells: impl Iterator<Item = usize>) {
        let Channel { side, tiers, .. } = &mut self.channels[channel];
        cells.for_each(|cell| {
            self.cells[cell].reached[*side as usize] = true;
            self.tiers.push(cell as u32);
        });
        self.tiers.end_row();
        *tiers = self.tiers.len() - tiers.len() - 1..self.tiers.len();
    }

    pub fn solve(&mut self) {
        let passes_flow = |cell: &Cell| cell.reached == [true; 2] && cell.spent != [false; 2];
        if self.cells.iter().any(passes_flow) {
            self.solve_contests();
        } else {
            (0..self.channels.len()).for_each(|channel| self.refresh(channel));
        }
    }

    fn solve_contests(&mut self) {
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

    /// A job's fraction, noted as given to its processes.
    #[inline]
    pub fn hand_out(&mut self, job: usize) -> f64 {
        self.jobs[job].handed_out = self.fraction(job);
        self.jobs[job].handed_out
    }

    /// Whether every process has its job's fraction already.
    pub fn is_handed_out(&self) -> bool {
        let mut jobs = self.jobs.iter().enumerate();
        jobs.all(|(index, job)| !job.asks || job.handed_out == self.fraction(index))
    }

    #[inline]
    fn fraction(&self, job: usize) -> f64 {
        let chain = std::iter::successors(Some(job), |&job| self.jobs[job].leader);
        chain.map(|job| &self.jobs[job]).fold(1.0, |fraction, job| {
            let essential = self.taps[job.taps.clone()].iter().filter(|tap| tap.essential);
            let limits = essential.map(|tap| self.channels[tap.channel].limit);
            limits.fold(if job.runs { fraction } else { 0.0 }, lesser)
        })
    }

    /// Units per second, were every job of a channel whole.
    pub fn demand(&self, channel: usize) -> f64 {
        self.taps_on(channel).map(|tap| tap.rate).sum()
    }

    /// Adds up what the solution sends into and out of each cell.
    pub fn tally(&mut self) {
        for channel in 0..self.channels.len() {
            let side = self.channels[channel].side as usize;
            let mut stretch = self.first_stretch(channel);
            while let Some(Stretch { from, to, tier, tanks }) = stretch {
                let demands = self.demands(channel, from, to);
                let each = demands.map(|(end, rate)| rate * (end - from)).sum::<f64>() / tanks;
                for &cell in self.tiers.row(tier) {
                    let cell = &mut self.cells[cell as usize];
                    cell.flows[side] +=
                        if cell.limit[side] > from { each * cell.tanks } else { 0.0 };
                }
                stretch = self.stretch(channel, tier, to);
            }
        }
    }

    /// Units per second into a cell's tanks, less what leaves them.
    pub fn net_rate(&self, cell: usize) -> f64 {
        let Cell { limit, spent, flows: [out, into], .. } = self.cells[cell];
        // Rounding must not move a cell that limits a job off its bound.
        let limiting = (limit[0] < 1.0 && out > 0.0) || (limit[1] < 1.0 && into > 0.0);
        let blocked = spent[usize::from(into > out)];
        let balanced = (into - out).abs() <= out * if limiting { 1e-9 } else { BALANCED };
        if blocked || balanced { 0.0 } else { into - out }
    }

    fn is_gate(&self, cell: usize) -> bool {
        self.cells[cell].guards.is_some()
    }

    fn cells_of(&self, channel: usize) -> impl Iterator<Item = usize> {
        self.tiers.joined(self.channels[channel].tiers.clone()).iter().map(|&cell| cell as usize)
    }

    fn channels_to(&self, cell: usize, side: Side) -> impl Iterator<Item = usize> {
        self.channels_by_cell.of(2 * cell + side as usize)
    }

    fn taps_on(&self, channel: usize) -> impl Iterator<Item = &Tap> {
        self.taps_by_channel.of(channel).map(|tap| &self.taps[tap])
    }

    fn taps_of(&self, job: usize) -> &[Tap] {
        &self.taps[self.jobs[job].taps.clone()]
    }

    fn asked_of(&self, cell: usize, side: Side) -> f64 {
        self.channels_to(cell, side).map(|channel| self.demand(channel)).sum()
    }

    fn has_running_job(&self, cell: usize, side: Side) -> bool {
        let mut taps = self.channels_to(cell, side).flat_map(|channel| self.taps_on(channel));
        taps.any(|tap| self.jobs[tap.job].runs)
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

    fn find_limits(&mut self, group: &[usize]) {
        let start: Vec<f64> = group.iter().flat_map(|&cell| self.cells[cell].limit).collect();
        let mut search = |start: &[f64], stride| {
            fixed_point::find(start.to_vec(), &mut |limits| self.sweep(group, limits, stride))
        };
        let found = search(&start, Stride::Whole).or_else(|| search(&start, Stride::Short));
        // Failing an exact answer, come near one, and lower the limits until no cell is overdrawn.
        let limits = found.unwrap_or_else(|| {
            let mut limits = (0..50).fold(start, |near, _| self.sweep(group, &near, Stride::Short));
            let settles = (0..1000).any(|_| {
                let lowered = self.sweep(group, &limits, Stride::Downward);
                fixed_point::is_close(&std::mem::replace(&mut limits, lowered), &limits)
            });
            let unspent = group.iter().flat_map(|&c| self.cells[c].spent.map(|s| f64::from(!s)));
            if settles { limits } else { unspent.collect() }
        });
        self.set_limits(group, &limits);
    }

    /// Works out each cell's limits from the others', there and back again.
    fn sweep(&mut self, group: &[usize], limits: &[f64], stride: Stride) -> Vec<f64> {
        self.set_limits(group, limits);
        for &cell in group.iter().chain(group.iter().rev().skip(1)) {
            let Cell { spent, limit: old, .. } = self.cells[cell];
            // A cell of no capacity matches what each side would take if the other let it.
            if spent == [true; 2] && stride != Stride::Downward {
                self.set_limit(cell, [1.0; 2]);
            }
            let offers =
                Side::BOTH.map(|side| spent[side as usize].then(|| self.offer(cell, side)));
            self.set_limit(cell, [1.0; 2]);
            let limit = Side::BOTH.map(|side| {
                let old = old[side as usize];
                offers[side as usize].map_or(1.0, |offer| match stride {
                    Stride::Whole => self.limit_for(cell, side, offer),
                    Stride::Short => self.nudge(cell, side, offer, old),
                    Stride::Downward => self.limit_for(cell, side, offer).min(old),
                })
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
                for channel in self.channels_by_cell.of(2 * cell + side) {
                    self.channels[channel].limit = self.highest_limit(channel);
                }
            }
        }
    }

    fn refresh(&mut self, channel: usize) {
        self.channels[channel].limit = self.highest_limit(channel);
    }

    fn highest_limit(&self, channel: usize) -> f64 {
        let side = self.channels[channel].side as usize;
        self.cells_of(channel).map(|cell| self.cells[cell].limit[side]).fold(0.0, f64::max)
    }

    /// What a spent cell has to hand on to one side.
    fn offer(&self, cell: usize, side: Side) -> f64 {
        let Some(row) = self.cells[cell].guards else { return self.flow(cell, side.opposite()) };
        let guarded = self.tiers.row(row).iter().map(|&cell| cell as usize);
        let total = |side| guarded.clone().map(|cell| self.flow(cell, side)).sum::<f64>();
        let (returned, served) = (total(side.opposite()), total(side));
        let offer = returned - served + self.flow(cell, side);
        if offer > served * 1e-15 { offer } else { 0.0 }
    }

    fn flow(&self, cell: usize, side: Side) -> f64 {
        self.loads(cell, side).iter().map(|(from, to, rate)| rate * (to - from)).sum()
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

    /// The taps that rise into a stretch: how far, and at what rate.
    #[inline]
    fn demands(&self, channel: usize, from: f64, to: f64) -> impl Iterator<Item = (f64, f64)> {
        let ends = self.taps_on(channel).map(move |t| (lesser(self.fraction(t.job), to), t.rate));
        ends.filter(move |&(end, _)| end > from)
    }

    #[inline]
    fn first_stretch(&self, channel: usize) -> Option<Stretch> {
        self.stretch(channel, self.channels[channel].tiers.start, 0.0)
    }

    /// The stretch that begins at a fraction, in this tier or a later one.
    #[inline]
    fn stretch(&self, channel: usize, first_tier: usize, from: f64) -> Option<Stretch> {
        let Channel { side, ref tiers, limit } = self.channels[channel];
        if from >= limit {
            return None;
        }
        (first_tier..tiers.end).find_map(|tier| {
            let cells = self.tiers.row(tier).iter().map(|&cell| &self.cells[cell as usize]);
            let live = cells.filter(|cell| cell.limit[side as usize] > from);
            let (to, tanks) = live.fold((1.0, 0.0), |(to, tanks), cell| {
                (lesser(to, cell.limit[side as usize]), tanks + cell.tanks)
            });
            (tanks > 0.0).then_some(Stretch { from, to, tier, tanks })
        })
    }
}

fn load_at(loads: &[(f64, f64, f64)], limit: f64) -> f64 {
    loads.iter().map(|&(from, to, rate)| rate * (to.min(limit) - from).max(0.0)).sum()
}
