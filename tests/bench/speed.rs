//! `cargo bench`: each figure beside its baseline, measured in turns in one run.

mod chain;
mod patches;
mod requests;
mod stages;
mod station;
mod ticks;

use std::path::{Path, PathBuf};
use std::process::Command;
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

fn corpus() -> Option<PathBuf> {
    std::env::var_os("CROSSFEED_CORPUS").map(PathBuf::from)
}

fn python(script: &Path, args: &[&Path]) -> String {
    let output = Command::new("python3").arg("-B").arg(script).args(args).output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

/// A peer's seconds on this machine, for each piece of work of one kind.
fn yardstick(corpus: &Path, kind: &str) -> Vec<(String, f64)> {
    let read = |line: &str| {
        let (name, time) = line.strip_prefix(kind)?.split_once('\t')?;
        Some((name.into(), time.trim_end_matches(" s").parse().unwrap()))
    };
    python(&corpus.join("yardstick.py"), &[]).lines().filter_map(read).collect()
}

/// `cargo bench --bench speed -- patches` runs one part.
fn main() {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let parts: [(&str, fn()); 5] = [
        ("ticks", ticks::run),
        ("requests", requests::run),
        ("stages", stages::run),
        ("station", station::run),
        ("patches", patches::run),
    ];
    for (_, run) in parts.iter().filter(|(name, _)| wanted.as_ref().is_none_or(|it| it == name)) {
        run();
        println!();
    }
}
