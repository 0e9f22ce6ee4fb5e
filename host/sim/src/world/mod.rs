//! The state of the simulation, as plain data. Nothing here calls a module.

mod callbacks;
mod editing;
mod handles;
mod journal;
mod modules;
mod nodes;
mod obstacles;
mod parts;
mod paths;
mod processes;
mod refit;
mod staging;
mod timeline;
mod tree;
mod vessels;

use std::collections::BTreeSet;
use std::rc::Rc;

use crossfeed_flow::{FlowError, FlowMode, Network, PartId, ProcessId, ResourceId, Side, VesselId};
use rustc_hash::FxHashSet;
use slotmap::SecondaryMap;

pub(crate) use callbacks::{Beat, CallbackId, Trigger};
pub use handles::Handled;
pub(crate) use handles::{AnyProcess, Subscription, TheWorld, Timer};
pub(crate) use modules::{ID_KEYS, Module, Saved, Ui, module_id};
pub use modules::{ModuleId, Status};
pub(crate) use nodes::{Access, Claim, Claims, NodeId};
pub use obstacles::Blocker;
pub(crate) use obstacles::Survey;
pub use parts::Amount;
pub(crate) use parts::Part;
pub use paths::Step;
pub(crate) use processes::Drive;
pub(crate) use refit::Original;
pub(crate) use staging::Cut;
pub use timeline::{Happening, Moment};
pub(crate) use vessels::Vessel;

use crate::Catalog;
use crate::blueprint::Course;
use crate::environment::Environment;

/// Seconds in a tick, without warp.
pub const TICK: f64 = 0.02;

/// Parts, vessels and processes share their ids with the flow network.
#[derive(Clone)]
pub struct World {
    pub(crate) catalog: Catalog,
    pub(crate) flow: Network,
    pub(crate) parts: Vec<Part>,
    pub(crate) vessels: Vec<Vessel>,
    pub(crate) modules: Vec<Module>,
    pub(crate) drives: SecondaryMap<ProcessId, Drive>,
    pub(crate) nodes: nodes::Nodes,
    pub(crate) callbacks: callbacks::Callbacks,
    /// The parts of each symmetry group, with those that have left their vessel.
    symmetries: Vec<Vec<PartId>>,
    pub(crate) editing: Option<VesselId>,
    /// The vessels in flight, loaded or not, oldest first.
    pub(crate) flying: Vec<VesselId>,
    pub(crate) active: Option<VesselId>,
    pub(crate) time: f64,
    pub(crate) environment: Environment,
    /// The module that asks for the operation in hand, unless a script does.
    pub(crate) caller: Option<ModuleId>,
    pub(crate) course: Course,
    /// The pressure and the sunlight that the run was told to begin with.
    pub(crate) surroundings: [Option<f64>; 2],
    /// Each type of node that modules have asked the database for, with the name of the asker.
    pub(crate) config_readers: BTreeSet<(Rc<str>, Rc<str>)>,
    /// The processes whose response has yet to catch up with the throttle.
    pub(crate) spooling: Vec<ProcessId>,
    pub(crate) timeline: Vec<Moment>,
    pub(crate) log_volume: journal::LogVolume,
    /// The requests that have moved anything since a display last looked, if one does.
    pub(crate) askers: Option<FxHashSet<Asker>>,
    resource_count: usize,
}

pub(crate) type Asker = (PartId, ResourceId, Side, FlowMode);

impl World {
    pub(crate) fn new(catalog: Catalog) -> World {
        World {
            catalog,
            flow: Network::default(),
            parts: vec![],
            vessels: vec![],
            modules: vec![],
            drives: SecondaryMap::new(),
            nodes: Default::default(),
            callbacks: Default::default(),
            symmetries: vec![],
            editing: None,
            flying: vec![],
            active: None,
            time: 0.0,
            environment: Environment::default(),
            caller: None,
            course: Course::default(),
            config_readers: BTreeSet::new(),
            surroundings: [None; 2],
            spooling: vec![],
            timeline: vec![],
            log_volume: Default::default(),
            askers: None,
            resource_count: 0,
        }
    }

    /// The operation `part.request`, for a back end that has looked up its names beforehand.
    #[inline]
    pub fn request(
        &mut self,
        part: PartId,
        resource: ResourceId,
        amount: f64,
        mode: Option<FlowMode>,
    ) -> Result<f64, FlowError> {
        let vessel = &self.vessels[self.flow.vessel_of(part).index()];
        if !vessel.in_flight && amount.is_finite() {
            return Ok(0.0);
        }
        if vessel.staging.is_none() {
            self.staging(self.flow.vessel_of(part));
        }
        if self.askers.is_some() {
            return self.noted_request(part, resource, amount, mode);
        }
        self.flow.request(part, resource, amount, mode)
    }

    #[cold]
    fn noted_request(
        &mut self,
        part: PartId,
        resource: ResourceId,
        amount: f64,
        mode: Option<FlowMode>,
    ) -> Result<f64, FlowError> {
        let moved = self.flow.request(part, resource, amount, mode)?;
        let side = if moved > 0.0 { Side::Pull } else { Side::Push };
        let asker = (part, resource, side, mode.unwrap_or(self.flow.resource(resource).mode));
        self.askers.get_or_insert_default().extend((moved != 0.0).then_some(asker));
        Ok(moved)
    }

    /// Whether the automatic pilot flew the save that the run began from. `None` if it began from none.
    pub fn saved_pilot(&self) -> Option<bool> {
        self.course.file.as_ref().map(|_| self.course.auto_pilot)
    }

    /// Sets the air pressure, in atmospheres, and the sunlight, as a fraction of that at home.
    ///
    /// What is given here also overrides a save that is opened before the flight begins.
    pub fn set_surroundings(&mut self, pressure: Option<f64>, sunlight: Option<f64>) {
        self.surroundings = [pressure, sunlight];
        self.set_environment(self.environment.with(self.surroundings));
    }

    pub(crate) fn set_environment(&mut self, environment: Environment) {
        self.environment = environment;
        self.flying.clone().into_iter().for_each(|vessel| self.drive_all(vessel));
    }

    pub fn active_vessel(&self) -> Option<VesselId> {
        self.active
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    pub fn catalog_mut(&mut self) -> &mut Catalog {
        &mut self.catalog
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn timeline(&self) -> &[Moment] {
        &self.timeline
    }

    #[inline]
    pub(crate) fn part(&self, id: PartId) -> &Part {
        &self.parts[id.index()]
    }

    #[inline]
    pub(crate) fn vessel(&self, id: VesselId) -> &Vessel {
        &self.vessels[id.index()]
    }

    /// The modules of a vessel: parts in its order, modules in config order.
    pub(crate) fn modules_on(&self, vessel: VesselId) -> impl Iterator<Item = ModuleId> {
        self.flow.parts_of(vessel).iter().flat_map(|&part| self.part(part).modules.iter().copied())
    }
}
