//! Patches, `dump`, `explain part` and `check`, through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod corpus;

use support::Output;

/// The errors and warnings that `dump` counted.
fn tally(output: &Output) -> (usize, usize) {
    let Some(line) = output.stderr.lines().find(|line| line.starts_with("patched with ")) else {
        return (0, 0);
    };
    let mut numbers = line.split(' ').filter_map(|word| word.replace(',', "").parse().ok());
    (numbers.next().unwrap(), numbers.next().unwrap())
}
