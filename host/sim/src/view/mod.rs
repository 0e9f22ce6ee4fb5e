//! What a display needs to draw the world. Things are named by the ids of their handles.

mod currents;
mod panel;
mod readings;
mod shape;

pub use currents::{Current, Currents};
pub use panel::{ConfigView, PartPanel};
pub use readings::{Readings, VesselEntry, charted};
pub use shape::{Kind, Shape};

use crossfeed_flow::{PartId, VesselId};
use rustc_hash::FxHashMap;

use crate::World;

impl World {
    /// The place of each part in its vessel's list, by which views refer to it.
    fn places(&self, vessel: VesselId) -> FxHashMap<PartId, usize> {
        self.flow.parts_of(vessel).iter().copied().zip(0..).collect()
    }

    pub fn find_part(&self, vessel: VesselId, id: &str) -> Option<PartId> {
        self.vessel(vessel).parts_by_id.get(id).copied()
    }
}
