//! The game's `FloatCurve`.

/// A point of a curve, with the slopes into and out of it where they are given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurveKey {
    pub x: f64,
    pub y: f64,
    pub slopes: Option<(f64, f64)>,
}

/// A cubic Hermite curve that is constant beyond its ends, and 0 if it has no keys.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve {
    keys: Vec<CurveKey>,
}

impl Curve {
    /// Keys may come in any order. Of two at one `x`, the first wins.
    pub fn new(mut keys: Vec<CurveKey>) -> Curve {
        keys.sort_by(|a, b| a.x.total_cmp(&b.x));
        keys.dedup_by(|later, earlier| later.x == earlier.x);
        Curve { keys }
    }

    pub fn keys(&self) -> &[CurveKey] {
        &self.keys
    }

    pub fn evaluate(&self, x: f64) -> f64 {
        let next = self.keys.partition_point(|key| key.x <= x);
        if next == 0 || next == self.keys.len() {
            return self.keys.get(next.saturating_sub(1)).map_or(0.0, |key| key.y);
        }
        let (left, right) = (self.keys[next - 1], self.keys[next]);
        let width = right.x - left.x;
        let leaving = self.slopes(next - 1).1 * width;
        let arriving = self.slopes(next).0 * width;
        let rise = right.y - left.y;
        let t = (x - left.x) / width;
        let square = 3.0 * rise - 2.0 * leaving - arriving;
        let cube = leaving + arriving - 2.0 * rise;
        left.y + t * (leaving + t * (square + t * cube))
    }

    fn slopes(&self, index: usize) -> (f64, f64) {
        self.keys[index].slopes.unwrap_or_else(|| {
            let around = &self.keys[index.saturating_sub(1)..self.keys.len().min(index + 2)];
            let chords = around.windows(2).map(|k| (k[1].y - k[0].y) / (k[1].x - k[0].x));
            let mean = chords.sum::<f64>() / (around.len() - 1) as f64;
            (mean, mean)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn through(points: &[(f64, f64)], slopes: Option<(f64, f64)>) -> Curve {
        Curve::new(points.iter().map(|&(x, y)| CurveKey { x, y, slopes }).collect())
    }

    #[test]
    fn two_bare_keys_make_a_line_that_is_constant_beyond_its_ends() {
        let curve = through(&[(1.0, 250.0), (0.0, 320.0)], None);
        assert_eq!([-1.0, 0.5, 1.0, 9.0].map(|x| curve.evaluate(x)), [320.0, 285.0, 250.0, 250.0]);
    }

    #[test]
    fn an_inner_key_takes_the_mean_of_its_neighbouring_slopes() {
        // Slopes 1 and 2 at the ends of the first span: 0.5 + (1 - 2) / 8.
        assert_eq!(through(&[(0.0, 0.0), (1.0, 1.0), (2.0, 4.0)], None).evaluate(0.5), 0.375);
    }

    #[test]
    fn tangents_are_slopes() {
        assert_eq!(through(&[(0.0, 0.0), (4.0, 1.0)], Some((0.0, 0.0))).evaluate(1.0), 0.15625);
        assert_eq!(through(&[(0.0, 0.0), (4.0, 8.0)], Some((2.0, 2.0))).evaluate(1.0), 2.0);
    }

    #[test]
    fn a_curve_without_keys_is_zero() {
        assert_eq!(Curve::default().evaluate(3.0), 0.0);
    }
}
