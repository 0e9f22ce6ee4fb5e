//! Sorts cells by what surrounds them, and never by the order in which they were added.
//!
//! Each cell and job has a signature. A round folds into it those of its neighbours, so that it
//! tells of ever more of the vessel. Cells that no round can tell apart are twins.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Cell, Channel, Job, Sharing, Tap};
use crate::lists::Chains;

/// Bounds the work on a long chain of equal links, whose middle ones are then left as they come.
const MAX_ROUNDS: usize = 16;

/// Cells in the same plight, such as the batteries of two boosters. They get the same limits.
pub(super) type Twins = Vec<usize>;

struct Signatures {
    cells: Vec<u64>,
    jobs: Vec<u64>,
}

impl Sharing {
    pub(super) fn sort_into_twins(&self, mut cells: Vec<usize>, followers: &Chains) -> Vec<Twins> {
        let own = |cell: &Cell| sign((cell.resource, cell.tanks.to_bits(), cell.spent));
        let mut signatures = Signatures {
            cells: self.cells.iter().map(own).collect(),
            jobs: self.jobs.iter().map(|job| sign(job.runs)).collect(),
        };
        let mut kinds = 0;
        // No more rounds are needed once the cells all differ, or a round tells nothing more apart.
        let is_final = (0..MAX_ROUNDS).any(|_| {
            if count(cells.iter().map(|&cell| signatures.cells[cell])) == cells.len() {
                return true;
            }
            signatures = self.widen(&signatures, followers);
            let now = count(signatures.cells.iter().chain(&signatures.jobs).copied());
            std::mem::replace(&mut kinds, now) == now
        });
        cells.sort_by_key(|&cell| signatures.cells[cell]);
        let alike = |&a: &usize, &b: &usize| is_final && signatures.cells[a] == signatures.cells[b];
        cells.chunk_by(alike).map(Vec::from).collect()
    }

    fn widen(&self, Signatures { cells, jobs }: &Signatures, followers: &Chains) -> Signatures {
        let of_row = |row| sign_set(self.tiers.row(row).iter().map(|&cell| cells[cell as usize]));
        let of_tap = |tap: &Tap, far_end: u64| (tap.rate.value().to_bits(), tap.essential, far_end);
        let of_channel = |(index, Channel { side, tiers, .. }): (usize, &Channel)| {
            let tiers = tiers.clone().fold(0, |before, tier| sign((before, of_row(tier))));
            let taps = self.taps_on(index).map(|tap| of_tap(tap, jobs[tap.job]));
            sign((*side as u8, tiers, sign_set(taps)))
        };
        let channels: Vec<u64> = self.channels.iter().enumerate().map(of_channel).collect();
        let of_job = |(index, job): (usize, &Job)| {
            let taps = self.taps_of(index).iter().map(|tap| of_tap(tap, channels[tap.channel]));
            let followers = sign_set(followers.of(index).map(|follower| jobs[follower]));
            sign((jobs[index], job.leader.map(|leader| jobs[leader]), followers, sign_set(taps)))
        };
        let of_cell = |(cell, &before): (&Cell, &u64)| sign((before, cell.guards.map(of_row)));
        let mut wider: Vec<u64> = self.cells.iter().zip(cells).map(of_cell).collect();
        for (gate, signature) in cells.iter().enumerate() {
            self.guarded(gate).for_each(|it| wider[it] = wider[it].wrapping_add(sign(signature)));
        }
        for (channel, signature) in self.channels.iter().zip(&channels) {
            for (depth, tier) in channel.tiers.clone().enumerate() {
                for cell in self.tiers.row(tier).iter().map(|&cell| cell as usize) {
                    wider[cell] = wider[cell].wrapping_add(sign((signature, depth)));
                }
            }
        }
        Signatures { cells: wider, jobs: self.jobs.iter().enumerate().map(of_job).collect() }
    }
}

fn count(signatures: impl Iterator<Item = u64>) -> usize {
    signatures.collect::<FxHashSet<u64>>().len()
}

/// The hash alone is nearly linear, so sums of it would often be equal.
fn sign(value: impl Hash) -> u64 {
    fastrand::Rng::with_seed(FxBuildHasher.hash_one(value)).u64(..)
}

fn sign_set(values: impl Iterator<Item = impl Hash>) -> u64 {
    values.map(sign).fold(0, u64::wrapping_add)
}
