//! Finds a fixed point of a piecewise linear map of the unit cube onto itself.

/// Chains settle in a step or two. Only loops need more.
const PLAIN_STEPS: usize = 6;
const DAMPED_STEPS: usize = 500;
const NEWTON_STEPS: usize = 6;
/// Slopes are measured by small nudges, so one under this is rounding.
const FLAT: f64 = 1e-6;

#[derive(Clone, Copy)]
pub(crate) struct Effort {
    steps: usize,
    tolerance: f64,
}

pub(crate) const BRIEF: Effort = Effort { steps: 12, tolerance: 1e-13 };
/// To be tried in turn, since one map often fails where another succeeds at once. A loop of high
/// gain magnifies rounding, so the last ones ask for fewer digits.
pub(crate) const EFFORTS: [Effort; 4] = [
    BRIEF,
    Effort { steps: 80, ..BRIEF },
    Effort { steps: 1000, tolerance: 1e-11 },
    Effort { steps: 1000, tolerance: 1e-7 },
];

pub(crate) type Map<'a> = dyn FnMut(&[f64]) -> Vec<f64> + 'a;

impl Effort {
    pub fn is_close(self, a: &[f64], b: &[f64]) -> bool {
        a.iter().zip(b).all(|(a, b)| (a - b).abs() <= self.tolerance * (a.max(*b) + 1e-3))
    }
}

/// Iterates from `point`. `None` if it gives up.
///
/// Around a loop, iteration only creeps towards the answer, or swings about it. Damping brings it
/// to the linear piece that holds the answer, and there Newton's method lands on it. An answer that
/// repels even damped steps is sought from points at random.
pub(crate) fn find(mut point: Vec<f64>, effort: Effort, map: &mut Map) -> Option<Vec<f64>> {
    let mut weights = fastrand::Rng::with_seed(0);
    let (mut weight, mut last_drift): (f64, _) = (1.0, Vec::new());
    for step in 0..effort.steps {
        let image = map(&point);
        if effort.is_close(&point, &image) {
            return Some(image);
        }
        if step < PLAIN_STEPS {
            point = image;
            continue;
        }
        if let Some(found) = newton(point.clone(), image.clone(), effort, map) {
            return Some(found);
        }
        if step >= DAMPED_STEPS {
            point.fill_with(|| weights.f64());
            continue;
        }
        // A steady drift is hurried along. Otherwise weights are uneven, so that no cycle can last.
        let drift: Vec<f64> = image.iter().zip(&point).map(|(y, x)| y - x).collect();
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let steady = dot(&drift, &last_drift)
            > 0.99 * (dot(&drift, &drift) * dot(&last_drift, &last_drift)).sqrt();
        weight = if steady { (2.0 * weight).min(1e12) } else { weights.f64() };
        point.iter_mut().zip(&drift).for_each(|(x, d)| *x = (*x + weight * d).clamp(0.0, 1.0));
        last_drift = drift;
    }
    None
}

fn newton(
    mut point: Vec<f64>,
    mut image: Vec<f64>,
    effort: Effort,
    map: &mut Map,
) -> Option<Vec<f64>> {
    let mut least_gap = f64::INFINITY;
    for step in 0.. {
        // An answer at a bend takes many steps, each of which gains a little.
        let gap = point.iter().zip(&image).map(|(x, y)| (x - y).abs()).fold(0.0, f64::max);
        if step >= NEWTON_STEPS && gap >= 0.7 * least_gap {
            break;
        }
        least_gap = least_gap.min(gap);
        let free: Vec<usize> = (0..point.len()).filter(|&i| point[i].min(image[i]) < 1.0).collect();
        let mut rows = vec![Vec::with_capacity(free.len() + 1); free.len()];
        for &column in &free {
            let mut nudged = point.clone();
            nudged[column] -= if point[column] > 0.0 { point[column] * 1e-7 } else { -1e-12 };
            let (nudge, moved) = (nudged[column] - point[column], map(&nudged));
            for (row, &i) in rows.iter_mut().zip(&free) {
                row.push(f64::from(i == column) - (moved[i] - image[i]) / nudge);
            }
        }
        rows.iter_mut().zip(&free).for_each(|(row, &i)| row.push(image[i] - point[i]));
        for (&i, change) in free.iter().zip(solve_linear(rows)) {
            // A step that lands on 0, give or take the error of the slopes, means 0.
            let lands_on_zero = point[i] + change < point[i] * 1e-6;
            point[i] = if lands_on_zero { 0.0 } else { (point[i] + change).min(1.0) };
        }
        image = map(&point);
        if effort.is_close(&point, &image) {
            return Some(image);
        }
    }
    None
}

/// Gauss-Jordan elimination. Each row ends with its right-hand side.
///
/// A loop may balance along a whole line. An unknown that the rows leave open is then 0, so that
/// rounding does not pick the point.
fn solve_linear(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    let size = rows.len();
    // By row: the unknown that it gives.
    let mut solved = Vec::with_capacity(size);
    for column in 0..size {
        let (next, magnitude) = (solved.len(), |row: usize| rows[row][column].abs());
        let steep = (next..size).filter(|&row| magnitude(row) > FLAT);
        let Some(best) = steep.max_by(|&a, &b| magnitude(a).total_cmp(&magnitude(b))) else {
            continue;
        };
        rows.swap(next, best);
        let pivot = std::mem::take(&mut rows[next]);
        for row in rows.iter_mut().filter(|row| !row.is_empty() && row[column] != 0.0) {
            let factor = row[column] / pivot[column];
            row.iter_mut().zip(&pivot).for_each(|(cell, above)| *cell -= factor * above);
        }
        rows[next] = pivot;
        solved.push(column);
    }
    let mut unknowns = vec![0.0; size];
    solved.iter().zip(&rows).for_each(|(&column, row)| unknowns[column] = row[size] / row[column]);
    unknowns
}
