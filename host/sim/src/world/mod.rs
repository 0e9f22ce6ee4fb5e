//! The state of the simulation, as plain data. Nothing here calls a module.

mod parts;
mod processes;
mod staging;
mod timeline;

use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::Node;
use crossfeed_flow::{
    FlowError, FlowMode, LinkId, Network, PartId, ProcessId, ResourceId, VesselId,
};
use crossfeed_sdk::{Handle, HandleKind};
use rustc_hash::FxHashMap;
use slotmap::{KeyData, SecondaryMap};

pub(crate) use parts::module_id;
pub(crate) use processes::Drive;
pub(crate) use staging::{Change, Cut};
pub use timeline::{Happening, Moment};

use crate::blueprint::{Joint, Modifiers};
use crate::catalog::PartDef;
use crate::{Catalog, Schema, Status};

/// The launch pad's relative air density, for each atmosphere of its pressure.
const DENSITY_PER_ATMOSPHERE: f64 = 0.91 / 0.9885;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModuleId(pub(crate) u32);

/// Parts, vessels and processes share their ids with the flow network.
pub struct World {
    pub(crate) catalog: Catalog,
    pub(crate) flow: Network,
    pub(crate) parts: Vec<Part>,
    pub(crate) vessels: Vec<Vessel>,
    pub(crate) modules: Vec<Module>,
    pub(crate) drives: SecondaryMap<ProcessId, Drive>,
    /// The config nodes that modules have been handed, and the place of each by its address.
    pub(crate) nodes: Vec<Arc<Node>>,
    node_places: FxHashMap<*const Node, usize>,
    /// The vessels in flight, oldest first.
    pub(crate) flying: Vec<VesselId>,
    pub(crate) active: Option<VesselId>,
    pub(crate) time: f64,
    pub(crate) environment: Environment,
    /// The module that asks for the operation in hand, unless a script does.
    pub(crate) caller: Option<ModuleId>,
    /// Changes that wait for the outermost hook to return.
    pub(crate) pending: Vec<Change>,
    pub(crate) timeline: Vec<Moment>,
    resource_count: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Environment {
    pub pressure: f64,
    /// Unless set, it follows the pressure.
    pub density: Option<f64>,
    pub mach: f64,
    pub sunlight: f64,
}

pub(crate) struct Part {
    pub id: Rc<str>,
    pub def: Rc<PartDef>,
    pub joint: Joint,
    pub children: Vec<PartId>,
    pub target: Option<PartId>,
    pub stage: Option<i32>,
    pub priority_offset: i32,
    pub activated: bool,
    pub modules: Vec<ModuleId>,
    pub saved_modifiers: Modifiers,
}

pub(crate) struct Vessel {
    pub name: Rc<str>,
    /// False for the holder of a prefab, on which requests move nothing and no process runs.
    pub in_flight: bool,
    pub throttle: f64,
    /// The stages below this number have yet to fire.
    pub last_fired: i32,
    /// `None` when a stage, a decoupler or the part tree has changed since it was worked out.
    pub staging: Option<staging::Staging>,
    /// The flow's plan when its processes were last reported on.
    pub reported_plan: u64,
    pub parts_by_id: FxHashMap<Rc<str>, PartId>,
}

#[derive(Clone)]
pub(crate) struct Module {
    pub part: PartId,
    pub name: Rc<str>,
    pub config: Arc<Node>,
    /// `None` for an inert module.
    pub schema: Option<Rc<Schema>>,
    pub status: Status,
    pub enabled: bool,
    pub staging_enabled: bool,
    pub cut: Option<Cut>,
    pub modifiers: Modifiers,
    pub processes: Vec<ProcessId>,
    pub links: Vec<LinkId>,
}

impl Environment {
    pub fn density(&self) -> f64 {
        self.density.unwrap_or(self.pressure * DENSITY_PER_ATMOSPHERE)
    }
}

impl ModuleId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl World {
    pub(crate) fn new(catalog: Catalog) -> World {
        World {
            catalog,
            flow: Network::default(),
            parts: vec![],
            vessels: vec![],
            modules: vec![],
            drives: SecondaryMap::new(),
            nodes: vec![],
            node_places: FxHashMap::default(),
            flying: vec![],
            active: None,
            time: 0.0,
            environment: Environment { pressure: 0.0, density: None, mach: 0.0, sunlight: 1.0 },
            caller: None,
            pending: vec![],
            timeline: vec![],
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
        self.flow.request(part, resource, amount, mode)
    }

    /// Sets the air pressure, in atmospheres, and the sunlight, as a fraction of that at home.
    pub fn set_surroundings(&mut self, pressure: f64, sunlight: f64) {
        self.set_environment(Environment { pressure, sunlight, ..self.environment });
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

    /// Whether the handle still names something.
    #[inline]
    pub fn holds(&self, Handle { kind, id }: Handle) -> bool {
        match kind {
            HandleKind::World => true,
            HandleKind::Vessel => id < self.vessels.len() as u64,
            HandleKind::Part => id < self.parts.len() as u64,
            HandleKind::Tank => id < self.flow.tank_count() as u64,
            HandleKind::Module => id < self.modules.len() as u64,
            HandleKind::Node => id < self.nodes.len() as u64,
            HandleKind::Process => self.drives.contains_key(KeyData::from_ffi(id).into()),
            HandleKind::Timer | HandleKind::Subscription => false,
            HandleKind::Link => self.flow.has_link(KeyData::from_ffi(id).into()),
        }
    }

    pub(crate) fn node_handle(&mut self, node: &Arc<Node>) -> Handle {
        let place = *self.node_places.entry(Arc::as_ptr(node)).or_insert_with(|| {
            self.nodes.push(node.clone());
            self.nodes.len() - 1
        });
        Handle { kind: HandleKind::Node, id: place as u64 }
    }

    #[inline]
    pub(crate) fn part(&self, id: PartId) -> &Part {
        &self.parts[id.index()]
    }

    #[inline]
    pub(crate) fn vessel(&self, id: VesselId) -> &Vessel {
        &self.vessels[id.index()]
    }

    pub(crate) fn module(&self, id: ModuleId) -> &Module {
        &self.modules[id.index()]
    }

    /// The modules of a vessel: parts in its order, modules in config order.
    pub(crate) fn modules_on(&self, vessel: VesselId) -> impl Iterator<Item = ModuleId> {
        self.flow.parts_of(vessel).iter().flat_map(|&part| self.part(part).modules.iter().copied())
    }
}
