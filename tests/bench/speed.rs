//! `cargo bench`: each figure beside its baseline, measured in turns in one run.

mod requests;
mod stages;
mod ticks;

use std::time::Instant;

/// Does some work, and says how many operations that was.
type Work<'a> = Box<dyn FnMut() -> usize + 'a>;

/// The best nanoseconds per operation of each, over rounds in which they take turns.
fn race<const N: usize>(mut rivals: [Work; N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..30 {
        for (work, best) in rivals.iter_mut().zip(&mut best) {
            let start = Instant::now();
            let operations = work();
            *best = best.min(start.elapsed().as_nanos() as f64 / operations as f64);
        }
    }
    best
}

fn main() {
    ticks::run();
    println!();
    requests::run();
    println!();
    stages::run();
}
