//! What happened to the active vessel, for a person to read afterwards.

use crossfeed_flow::VesselId;

use super::World;

/// An engine that flames out and relights for weeks would fill the memory.
const MAX_MOMENTS: usize = 100_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Happening {
    /// `resources` has the amount of each.
    Launched {
        name: String,
        parts: usize,
        resources: Vec<(String, f64)>,
    },
    /// `lit` has the title of each engine that the stage started.
    Staged {
        stage: i32,
        lit: Vec<String>,
    },
    Dropped {
        parts: usize,
        mass: f64,
    },
    FlamedOut {
        engine: String,
        lacking: Vec<String>,
    },
    Relit {
        engine: String,
    },
    Docked {
        vessel: String,
    },
    Undocked {
        vessel: String,
    },
    Exploded {
        part: String,
    },
    Faulted {
        module: String,
        part: String,
    },
}

/// A happening, with the active vessel's state just after it.
#[derive(Clone, Debug)]
pub struct Moment {
    pub time: f64,
    pub mass: f64,
    pub delta_v: f64,
    pub happening: Happening,
}

impl World {
    pub(crate) fn record_launch(&mut self, vessel: VesselId) {
        let totals = self.resource_totals(vessel).into_iter();
        self.record(Happening::Launched {
            name: self.vessel(vessel).name.to_string(),
            parts: self.flow.parts_of(vessel).len(),
            resources: totals.map(|(name, total)| (name.to_string(), total.amount)).collect(),
        });
    }

    /// Records what happened to a vessel, if it is the active one.
    pub(crate) fn record_of(&mut self, vessel: VesselId, happening: Happening) {
        if self.active == Some(vessel) {
            self.record(happening);
        }
    }

    pub(crate) fn record(&mut self, happening: Happening) {
        if let Some(vessel) = self.active.filter(|_| self.timeline.len() < MAX_MOMENTS) {
            let (mass, delta_v) = (self.flow.mass(vessel), self.flow.delta_v_spent(vessel));
            self.timeline.push(Moment { time: self.time, mass, delta_v, happening });
        }
    }
}
