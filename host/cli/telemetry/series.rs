//! A line of a chart, in bounded memory.

/// A line is thinned to its outline in this many slices of time, which is finer than a panel's pixels.
const SLICES: f64 = 600.0;
const MAX_POINTS: usize = 6000;

#[derive(Clone, Default)]
pub struct Series(pub Vec<(f64, f64)>);

impl Series {
    /// With `steps`, the last value holds until this time.
    pub fn add(&mut self, time: f64, value: f64, steps: bool) {
        if self.0.last() == Some(&(time, value)) {
            return;
        }
        if let Some(&(_, held)) = self.0.last().filter(|last| steps && last.1 != value) {
            self.0.push((time, held));
        }
        self.0.push((time, value));
        if self.0.len() > MAX_POINTS {
            self.thin();
        }
    }

    /// Keeps of each slice the first, lowest, highest and last point, so that no peak is lost.
    fn thin(&mut self) {
        let (Some(&(start, _)), Some(&(end, _))) = (self.0.first(), self.0.last()) else { return };
        let slice = |point: &(f64, f64)| ((point.0 - start) / (end - start) * SLICES) as usize;
        let outline = |points: &[(f64, f64)]| {
            // A few points are kept whole, so that a jump stays upright.
            if points.len() <= 8 {
                return points.to_vec();
            }
            let by_value = |a: &usize, b: &usize| points[*a].1.total_cmp(&points[*b].1);
            let extremes = [(0..points.len()).min_by(by_value), (0..points.len()).max_by(by_value)];
            let mut kept: Vec<_> =
                extremes.into_iter().flatten().chain([0, points.len() - 1]).collect();
            kept.sort_unstable();
            kept.dedup();
            kept.into_iter().map(|index| points[index]).collect::<Vec<_>>()
        };
        self.0 = self.0.chunk_by(|a, b| slice(a) == slice(b)).flat_map(outline).collect();
    }

    /// The fewest points, taken greedily, whose line passes within `tolerance` of all the others.
    pub fn corners(mut self, tolerance: f64) -> Vec<(f64, f64)> {
        self.thin();
        let mut corners = Vec::from_iter(self.0.first().copied());
        // The slopes from the last corner that pass near every point since.
        let mut slopes = f64::NEG_INFINITY..=f64::INFINITY;
        for pair in self.0.windows(2) {
            let slope_to =
                |from: (f64, f64), rise: f64| (pair[1].1 + rise - from.1) / (pair[1].0 - from.0);
            let is_jump = pair[1].0 == pair[0].0;
            if is_jump || !slopes.contains(&slope_to(corners[corners.len() - 1], 0.0)) {
                corners.push(pair[0]);
                slopes = f64::NEG_INFINITY..=f64::INFINITY;
            }
            if is_jump {
                corners.push(pair[1]);
            } else {
                let [low, high] =
                    [-tolerance, tolerance].map(|it| slope_to(corners[corners.len() - 1], it));
                slopes = slopes.start().max(low)..=slopes.end().min(high);
            }
        }
        corners.extend(self.0.last());
        corners.dedup();
        corners
    }
}
