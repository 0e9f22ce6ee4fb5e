//! Tanks that always move by equal units, so that a few running offsets can stand for them all.
//!
//! Each tank sits in a band: with those that were last empty together, with those that were last
//! full together, or with the free ones. A band has one offset. A pull or a push slides the
//! offsets, and touches a tank only when it arrives at empty or full. Since the first two bands
//! leave and rejoin their bound as one, hovering at empty or full touches no tank either.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::{Side, TankId};

/// The first two bands are numbered by the side that brings a tank there.
const FREE: usize = 2;
/// Tanks of no capacity, which never move.
const SEALED: usize = 3;

/// A few roundings: a tank this close to its bound has arrived.
const ROUNDING: f64 = 4e-15;

#[derive(Clone, Copy)]
struct Seat {
    tank: TankId,
    capacity: f64,
    band: usize,
    /// The amount that the tank held when its band's offset was `since`.
    amount: f64,
    since: f64,
}

impl Seat {
    /// How far the band must have travelled towards `side` for this tank to arrive.
    fn mark(&self, side: Side) -> f64 {
        match side {
            Side::Pull => self.amount - self.since,
            Side::Push => self.capacity - self.amount + self.since,
        }
    }
}

#[derive(Clone, Copy)]
struct Band {
    count: f64,
    offset: f64,
    /// By side: no tank's mark is nearer than this.
    nearest: [f64; 2],
}

const VACANT: Band = Band { count: 0.0, offset: 0.0, nearest: [f64::INFINITY; 2] };

impl Band {
    fn distance(&self, side: Side, mark: f64) -> f64 {
        mark - side.sign() * self.offset
    }

    fn has_reached(&self, side: Side, mark: f64) -> bool {
        mark.is_finite() && self.distance(side, mark) <= ROUNDING * mark.abs()
    }
}

/// A seat's place in the queue for a bound, nearest first.
#[derive(Clone, Copy, PartialEq)]
struct Queued {
    mark: f64,
    seat: usize,
}

impl Eq for Queued {}

impl Ord for Queued {
    fn cmp(&self, other: &Queued) -> Ordering {
        other.mark.total_cmp(&self.mark).then(other.seat.cmp(&self.seat))
    }
}

impl PartialOrd for Queued {
    fn partial_cmp(&self, other: &Queued) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Clone)]
pub(crate) struct Pool {
    bands: [Band; 4],
    seats: Vec<Seat>,
    /// By band, then side: the sum of its tanks' marks.
    mark_sums: [[f64; 2]; 4],
    /// By band, then side. Made when a tank arrives ahead of others, and dropped when an amount is set.
    queues: Option<Box<[[BinaryHeap<Queued>; 2]; 3]>>,
    /// Its place among the pools that the plan watches, if it is one of them.
    pub place: usize,
}

impl Pool {
    /// Takes each tank with its amount and capacity. Seats are numbered in that order.
    pub fn new(tanks: impl Iterator<Item = (TankId, f64, f64)>) -> Pool {
        let seat =
            |(tank, amount, capacity)| Seat { tank, capacity, band: FREE, amount, since: 0.0 };
        let seats = tanks.map(seat).collect();
        let (bands, mark_sums) = ([VACANT; 4], [[0.0; 2]; 4]);
        let mut pool = Pool { bands, seats, mark_sums, queues: None, place: 0 };
        (0..pool.seats.len()).for_each(|index| pool.sit(index));
        pool
    }

    pub fn amount(&self, index: usize) -> f64 {
        let seat = &self.seats[index];
        let moved = self.bands[seat.band].offset - seat.since;
        (seat.amount + moved).max(0.0).min(seat.capacity)
    }

    pub fn amounts(&self) -> impl Iterator<Item = (TankId, f64)> {
        self.seats.iter().enumerate().map(|(index, seat)| (seat.tank, self.amount(index)))
    }

    pub fn set(&mut self, index: usize, amount: f64, capacity: f64) {
        self.queues = None;
        let old_amount = self.seats[index].amount;
        self.stand(index);
        self.seats[index].amount = amount;
        self.seats[index].capacity = capacity;
        self.sit(index);
        // A far-travelled offset, or a sum that once held a giant, has few digits left for the rest.
        let scale = self.supply(Side::Pull) + self.supply(Side::Push);
        if self.bands[FREE].offset.abs().max(old_amount) > 1024.0 * scale {
            self.regroup();
        }
    }

    /// All that could be pulled, or pushed.
    #[inline]
    pub fn supply(&self, side: Side) -> f64 {
        let of_band = |index: usize| {
            let band = &self.bands[index];
            self.mark_sums[index][side as usize] - side.sign() * band.offset * band.count
        };
        (of_band(0) + of_band(1) + of_band(FREE)).max(0.0)
    }

    /// How many tanks can serve.
    #[inline]
    pub fn movers(&self, side: Side) -> f64 {
        let returning = if self.gap(side) > 0.0 { self.bands[side as usize].count } else { 0.0 };
        self.bands[FREE].count + self.bands[side.opposite() as usize].count + returning
    }

    /// How many tanks are empty, full, neither, and both.
    pub fn census(&self) -> [f64; 4] {
        let sealed = self.bands[SEALED].count;
        let movable = self.seats.len() as f64 - sealed;
        let [empty, full] = Side::BOTH.map(|side| movable - self.movers(side));
        [empty, full, movable - empty - full, sealed]
    }

    /// How many units each mover can serve before one of them may have arrived.
    #[inline]
    pub fn headroom(&self, side: Side) -> f64 {
        let to_nearest = |band: &Band| band.distance(side, band.nearest[side as usize]);
        let (free, far) = (&self.bands[FREE], &self.bands[side.opposite() as usize]);
        let gap = self.gap(side);
        let returning = if gap > 0.0 { gap } else { f64::INFINITY };
        lesser(lesser(to_nearest(free), to_nearest(far)), returning)
    }

    /// Moves each mover by `units`, which must not exceed the headroom.
    #[inline]
    pub fn slide(&mut self, side: Side, units: f64) {
        let gap = self.gap(side);
        self.bands[FREE].offset += side.sign() * units;
        self.bands[side.opposite() as usize].offset += side.sign() * units;
        self.bands[side as usize].offset = -side.sign() * (gap - lesser(gap, units));
    }

    /// Takes the tanks that have arrived out of the movers.
    pub fn admit_arrivals(&mut self, side: Side) {
        for band in [side.opposite() as usize, FREE] {
            while self.bands[band].has_reached(side, self.bands[band].nearest[side as usize]) {
                // A band that is off its bound cannot take in a tank that is on it.
                let has_gap = self.gap(side) > 0.0;
                let Some(queues) = self.queues.as_mut().filter(|_| !has_gap) else {
                    return self.regroup();
                };
                let queue = &mut queues[band][side as usize];
                let arrived = queue.pop().map(|queued| queued.seat);
                let next = queue.peek().map_or(f64::INFINITY, |queued| queued.mark);
                self.bands[band].nearest[side as usize] = next;
                if let Some(index) = arrived.filter(|&index| self.seats[index].band == band) {
                    self.stand(index);
                    self.seats[index].amount = bound(&self.seats[index], side);
                    self.sit(index);
                }
            }
        }
    }

    /// How far the tanks that were last at this side's bound have moved off it.
    #[inline]
    fn gap(&self, side: Side) -> f64 {
        let band = &self.bands[side as usize];
        if band.count > 0.0 { -side.sign() * band.offset } else { 0.0 }
    }

    /// Seats every tank anew, with all offsets at zero.
    fn regroup(&mut self) {
        for index in 0..self.seats.len() {
            let seat = &self.seats[index];
            let band = &self.bands[seat.band];
            let reached = Side::BOTH.into_iter().find(|&s| band.has_reached(s, seat.mark(s)));
            self.seats[index].amount = reached.map_or(self.amount(index), |side| bound(seat, side));
        }
        self.bands = [VACANT; 4];
        self.mark_sums = [[0.0; 2]; 4];
        let all_arrived = |side| self.seats.iter().all(|seat| seat.amount == bound(seat, side));
        if Side::BOTH.into_iter().any(all_arrived) {
            self.queues = None;
        } else {
            self.queues.get_or_insert_default().iter_mut().flatten().for_each(BinaryHeap::clear);
        }
        (0..self.seats.len()).for_each(|index| self.sit(index));
    }

    /// Puts a tank that is in no band into the one that its amount calls for.
    fn sit(&mut self, index: usize) {
        let mut seat = self.seats[index];
        let at_bound = |side: &Side| seat.amount == bound(&seat, *side) && self.gap(*side) == 0.0;
        let bound_band = Side::BOTH.into_iter().find(at_bound).map(|side| side as usize);
        seat.band = if seat.capacity == 0.0 { SEALED } else { bound_band.unwrap_or(FREE) };
        let band = &mut self.bands[seat.band];
        if band.count == 0.0 {
            *band = VACANT;
        }
        band.count += 1.0;
        seat.since = band.offset;
        self.seats[index] = seat;
        for side in Side::BOTH {
            let (mark, s) = (seat.mark(side), side as usize);
            self.mark_sums[seat.band][s] += mark;
            band.nearest[s] = lesser(band.nearest[s], mark);
            if let Some(queues) = &mut self.queues
                && seat.band != SEALED
                && seat.band != s
            {
                queues[seat.band][s].push(Queued { mark, seat: index });
            }
        }
    }

    /// Takes a tank out of its band.
    fn stand(&mut self, index: usize) {
        let seat = self.seats[index];
        self.bands[seat.band].count -= 1.0;
        for side in Side::BOTH {
            self.mark_sums[seat.band][side as usize] -= seat.mark(side);
        }
        if self.bands[seat.band].count == 0.0 {
            self.bands[seat.band] = VACANT;
            self.mark_sums[seat.band] = [0.0; 2];
        }
    }
}

fn bound(seat: &Seat, side: Side) -> f64 {
    if side == Side::Pull { 0.0 } else { seat.capacity }
}

/// `f64::min` without its care for NaN, which costs time on every request.
#[inline]
pub(crate) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// Moves `units` evenly through all tanks of the chosen pools, and returns what moved.
#[inline]
pub(crate) fn spread(pools: &mut [Pool], chosen: &[u32], side: Side, units: f64) -> f64 {
    let mut moved = 0.0;
    while moved < units {
        let (mut movers, mut headroom) = (0.0, f64::INFINITY);
        for &index in chosen {
            let pool = &pools[index as usize];
            movers += pool.movers(side);
            headroom = lesser(headroom, pool.headroom(side));
        }
        if movers == 0.0 {
            return moved;
        }
        let each = (units - moved) / movers;
        if each < headroom {
            chosen.iter().for_each(|&index| pools[index as usize].slide(side, each));
            break;
        }
        let step = headroom.max(0.0);
        for &index in chosen {
            pools[index as usize].slide(side, step);
            pools[index as usize].admit_arrivals(side);
        }
        moved += step * movers;
    }
    units
}
