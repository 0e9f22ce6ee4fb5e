//! Answers questions about a vessel without flying it, and calls no module.

mod flow;
mod probes;
mod stages;

use crossfeed_flow::{PartId, VesselId};

pub use flow::{FlowQuery, FlowReport, Priority, TankReport};
pub use probes::{Probe, Vitals};
pub use stages::{Omissions, Stage, StageTable};

use crate::World;
pub use crate::world::{Blocker, Step};

/// A joint that a stage cuts.
struct StagedCut {
    /// The part that is taken from its parent.
    child: PartId,
    /// That part, or its parent.
    cutter: PartId,
    stage: i32,
}

impl World {
    fn staged_parts(&self, vessel: VesselId) -> impl Iterator<Item = (PartId, i32)> {
        self.flow.parts_of(vessel).iter().filter_map(|&part| Some((part, self.part(part).stage?)))
    }

    fn cuts_by(&self, (cutter, stage): (PartId, i32)) -> impl Iterator<Item = StagedCut> {
        let severed = self.staged_cuts(cutter).flat_map(move |cut| self.severed_by(cutter, cut));
        severed.map(move |child| StagedCut { child, cutter, stage })
    }
}
