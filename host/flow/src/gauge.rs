//! Marks short of empty and full at which rates change: a restart, a reserve, a step of a taper.

use crate::way::Way;
use crate::{Network, PartId, ProcessId, Side, Stream};

/// A supply this close to a mark, relative to its scale, has reached it.
const ARRIVED: f64 = 1e-11;

/// The plan holds while the supply along a way stays between two marks.
#[derive(Clone)]
pub(crate) struct Gauge {
    pub way: Way,
    pub low: f64,
    pub high: f64,
    slack: f64,
    /// Units per second by which the supply grows.
    pub rate: f64,
}

/// Where a supply stands against the reserve that a stream must leave.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Standing {
    Short,
    AtMark,
    Clear,
}

impl Gauge {
    fn new(way: Way, low: f64, high: f64, slack: f64) -> Gauge {
        Gauge { way, low, high, slack, rate: 0.0 }
    }

    pub fn is_within(&self, network: &Network) -> bool {
        let supply = network.supply(&self.way, self.way.side);
        self.low + self.slack < supply && supply < self.high - self.slack
    }

    pub fn time_left(&self, network: &Network) -> f64 {
        if self.rate == 0.0 {
            return f64::INFINITY;
        }
        let mark = if self.rate > 0.0 { self.high } else { self.low };
        (mark - network.supply(&self.way, self.way.side)) / self.rate
    }
}

impl Network {
    /// If the stream has less than a second's worth in reach, a gauge that waits for that much.
    pub(crate) fn shortage(&mut self, part: PartId, stream: &Stream, level: f64) -> Option<Gauge> {
        if stream.dump || stream.rate == 0.0 {
            return None;
        }
        let way = self.way(part, stream);
        let capacity = self.capacity(&way);
        let needed = stream.rate * level + stream.reserve * capacity;
        // Room is a difference, so it has only the digits that the capacity leaves it.
        let rounding = if stream.side == Side::Push { capacity * 1e-15 } else { 0.0 };
        let gauge = Gauge::new(way, f64::NEG_INFINITY, needed, needed * ARRIVED + rounding);
        gauge.is_within(self).then_some(gauge)
    }

    /// The first of a process's shortages.
    pub(crate) fn first_shortage(&mut self, id: ProcessId, level: f64) -> Option<Gauge> {
        (0..self.processes[id].recipe.streams.len()).find_map(|index| {
            let process = &self.processes[id];
            let (part, stream) = (process.part, process.recipe.streams[index]);
            self.shortage(part, &stream, level)
        })
    }

    /// How the supply stands against a reserve, and a gauge that waits for that to change.
    pub(crate) fn standing(&self, way: &Way, reserve: f64) -> (Standing, Gauge) {
        let capacity = self.capacity(way);
        let (mark, slack) = (reserve * capacity, capacity * ARRIVED / 10.0);
        let between = |low, high| Gauge::new(way.clone(), low, high, slack);
        match self.supply(way, way.side) {
            _ if capacity == 0.0 => (Standing::Clear, between(f64::NEG_INFINITY, f64::INFINITY)),
            supply if supply > mark + slack => (Standing::Clear, between(mark, f64::INFINITY)),
            supply if supply < mark - slack => (Standing::Short, between(f64::NEG_INFINITY, mark)),
            _ => (Standing::AtMark, between(mark - 3.0 * slack, mark + 3.0 * slack)),
        }
    }

    /// The factor of a process's taper, and a gauge that waits for its next step.
    pub(crate) fn taper(&mut self, id: ProcessId) -> Option<(f64, Gauge)> {
        let process = &self.processes[id];
        let factors = process.recipe.taper.clone()?;
        let inputs = process.recipe.streams.iter().filter(|stream| stream.side == Side::Pull);
        let input = *inputs.min_by_key(|stream| self.resources[stream.resource].density == 0.0)?;
        let way = self.way(process.part, &input);
        let capacity = self.capacity(&way);
        let (width, slack) = (capacity / factors.len() as f64, capacity * ARRIVED);
        // Going up takes a step more than going down, so that a tank being refilled cannot chatter.
        let gauge_at = |step: usize| {
            let low = if step == 0 { f64::NEG_INFINITY } else { step as f64 * width };
            let high = if capacity > 0.0 { (step + 2) as f64 * width } else { f64::INFINITY };
            Gauge::new(way.clone(), low, high, slack)
        };
        if !gauge_at(self.processes[id].step).is_within(self) {
            let step = (self.supply(&way, Side::Pull) - 2.0 * slack) / width;
            self.processes[id].step = (step as usize).min(factors.len() - 1);
        }
        let step = self.processes[id].step;
        Some((factors[step], gauge_at(step)))
    }
}
