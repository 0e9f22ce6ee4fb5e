//! Shares out what passes through empty and full tanks among the processes that want it.
//!
//! Picture every job's fraction rising together from 0 to 1. An empty cell can hand on only what
//! flows into it, so at some fraction it gives out: its *limit*. From there on, the jobs that drew
//! on it turn to their other cells, and those with none stop. Full cells limit outputs likewise.
//! Each limit depends on the others, through what the jobs make and take, so the answer is the
//! set of limits that reproduces itself.
//!
//! A loop may balance in many ways, and the least rounding can decide which is found. So the search
//! is made the same to the last bit in any order of parts: its sums are `Total`s, it visits the cells
//! in an order that comes from their surroundings, and it treats `twins` as one.

mod contests;
mod gates;
mod limits;
mod twins;

use std::ops::Range;

use crate::lists::{Chains, Rows};
use crate::pool::lesser;
use crate::total::{Total, total};
use crate::{ResourceId, Side};

/// Flows this close, relative to their size, are equal.
pub(crate) const BALANCED: f64 = 1e-12;

/// Tanks that are alike: all empty, all full, both or neither.
#[derive(Clone)]
struct Cell {
    resource: ResourceId,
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
    pub rate: Total,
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
        self.taps.iter_mut().for_each(|tap| tap.rate = Total::default());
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

    pub fn add_cell(&mut self, resource: ResourceId, tanks: f64, spent: [bool; 2]) -> usize {
        let (limit, flows) = (spent.map(|spent| f64::from(!spent)), [0.0; 2]);
        self.cells.push(Cell {
            resource,
            tanks,
            spent,
            limit,
            reached: [false; 2],
            flows,
            guards: None,
        });
        self.cells.len() - 1
    }

    /// Adds a cell that serves one side just so much as keeps the total of other cells steady.
    pub fn add_gate(
        &mut self,
        resource: ResourceId,
        side: Side,
        guarded: impl Iterator<Item = usize>,
    ) -> usize {
        guarded.for_each(|cell| self.tiers.push(cell as u32));
        self.tiers.end_row();
        let gate = self.add_cell(resource, 1.0, Side::BOTH.map(|other| other == side));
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
        total(self.taps_on(channel).map(|tap| tap.rate.value()))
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

    /// The cells whose total a gate holds. Any other cell guards none.
    fn guarded(&self, cell: usize) -> impl Iterator<Item = usize> {
        let row = self.cells[cell].guards.map_or(&[][..], |row| self.tiers.row(row));
        row.iter().map(|&cell| cell as usize)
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
        total(self.channels_to(cell, side).map(|channel| self.demand(channel)))
    }

    fn refresh(&mut self, channel: usize) {
        self.channels[channel].limit = self.highest_limit(channel);
    }

    fn highest_limit(&self, channel: usize) -> f64 {
        let side = self.channels[channel].side as usize;
        self.cells_of(channel).map(|cell| self.cells[cell].limit[side]).fold(0.0, f64::max)
    }

    /// The taps that rise into a stretch: how far, and at what rate.
    #[inline]
    fn demands(&self, channel: usize, from: f64, to: f64) -> impl Iterator<Item = (f64, f64)> {
        let ends =
            self.taps_on(channel).map(move |t| (lesser(self.fraction(t.job), to), t.rate.value()));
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
