//! What changes on a vessel from tick to tick.

use std::rc::Rc;

use crossfeed_flow::VesselId;
use crossfeed_sdk::Value;
use indexmap::IndexMap;
use serde::Serialize;

use crate::report::Plain;
use crate::{Amount, Host, ModuleId, World};

#[derive(Serialize)]
pub struct VesselEntry {
    handle: u32,
    name: Rc<str>,
    parts: usize,
    /// `flight`, `unloaded` or `editor`.
    scene: &'static str,
}

#[derive(Serialize)]
pub struct Readings {
    #[serde(flatten)]
    entry: VesselEntry,
    mass: f64,
    cost: f64,
    thrust: f64,
    delta_v_spent: f64,
    throttle: f64,
    next_stage: Option<i32>,
    groups: Vec<&'static str>,
    resources: IndexMap<Rc<str>, Amount>,
    /// How full each tank is in thousandths, in the order of the vessel's shape.
    levels: Vec<u16>,
    /// Each part with an engine that is lit: its place, the share of full flow that it burns, and
    /// whether it has flamed out.
    engines: Vec<(usize, f64, bool)>,
}

impl World {
    pub fn vessel_entries(&self) -> Vec<VesselEntry> {
        self.present().map(|vessel| self.vessel_entry(vessel)).collect()
    }

    fn vessel_entry(&self, id: VesselId) -> VesselEntry {
        let (vessel, parts) = (self.vessel(id), self.flow.parts_of(id).len());
        VesselEntry { handle: id.0, name: vessel.name.clone(), parts, scene: vessel.place_name() }
    }

    pub fn readings(&mut self, vessel: VesselId) -> Readings {
        let (thrust, places) = (self.thrust(vessel), self.places(vessel));
        let mut engines = Vec::new();
        for id in self.flow.processes_of(vessel).to_vec() {
            if self.drives[id].thrust > 0.0 && !self.drives[id].at_rest {
                let place = places[&self.flow.part_of_process(id)];
                engines.push((place, self.flow.pace(id), self.is_stalled(id)));
            }
        }
        let tanks = self.flow.parts_of(vessel).iter().flat_map(|&part| self.tanks_on(part));
        Readings {
            levels: tanks
                .map(|tank| (tank.amount / tank.capacity * 1000.0).ceil() as u16)
                .collect(),
            entry: self.vessel_entry(vessel),
            mass: self.flow.mass(vessel),
            cost: self.cost(vessel),
            thrust,
            delta_v_spent: self.flow.delta_v_spent(vessel),
            throttle: self.vessel(vessel).throttle,
            next_stage: self.staging(vessel).next,
            groups: self.vessel(vessel).cockpit.groups.names().collect(),
            resources: self.resource_totals(vessel),
            engines,
        }
    }

    /// The air's pressure, and the sunlight.
    pub fn surroundings(&self) -> [f64; 2] {
        [self.environment.pressure, self.environment.sunlight]
    }

    pub fn is_editing(&self) -> bool {
        self.editing.is_some()
    }
}

impl Host {
    /// For each module of a vessel that has the first of these fields: its part's place, and the fields.
    pub fn read_alike(&self, vessel: VesselId, names: &[String]) -> Vec<(usize, Vec<Plain>)> {
        let world = self.world();
        let has_first = |id: &ModuleId| {
            let schema = world.module(*id).schema.as_ref();
            schema.zip(names.first()).is_some_and(|(schema, name)| schema.field(name).is_some())
        };
        let parts = world.flow.parts_of(vessel).iter().enumerate();
        let modules = parts.flat_map(|(place, &part)| {
            world.part(part).modules.iter().copied().filter(has_first).map(move |id| (place, id))
        });
        let modules: Vec<_> = modules.collect();
        drop(world);
        let read = |id| {
            names.iter().map(|name| Plain(self.read_named(id, name).unwrap_or_default())).collect()
        };
        modules.into_iter().map(|(place, id)| (place, read(id))).collect()
    }

    /// A field of the module at a place on a part, as a chart shows it.
    pub fn read_number(&self, part: crate::PartId, module: usize, field: &str) -> Option<f64> {
        let module = *self.world().part(part).modules.get(module)?;
        charted(&self.read_named(module, field)?)
    }

    fn read_named(&self, module: ModuleId, name: &str) -> Option<Value> {
        let schema = self.world().module(module).schema.clone()?;
        self.read_field(module, schema.field(name).filter(|field| field.is_plain())?)
    }
}

/// The number that a chart shows for a value. True is 1.
pub fn charted(value: &Value) -> Option<f64> {
    value.as_finite().or(value.as_bool().map(f64::from))
}
