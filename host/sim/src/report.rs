//! The state of a flight, as `run --json` prints it.

use std::collections::BTreeMap;
use std::rc::Rc;

use crossfeed_flow::{PartId, VesselId};
use crossfeed_sdk::Value;
use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use crate::blueprint::vessel_name;
use crate::{Amount, Fault, Field, Host, Inert, ModuleId, Status, World};

#[derive(Serialize)]
pub struct Report {
    pub time: f64,
    /// The active vessel comes first.
    pub vessels: Vec<VesselReport>,
    /// The names of a save's vessels that cannot run, and are kept as they are.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub kept_vessels: Vec<String>,
    pub faults: Vec<Fault>,
}

#[derive(Serialize)]
pub struct VesselReport {
    pub name: Rc<str>,
    pub active: bool,
    /// `flight`, `unloaded` or `editor`.
    pub scene: &'static str,
    pub mass: f64,
    pub cost: f64,
    pub thrust: f64,
    pub delta_v_spent: f64,
    pub throttle: f64,
    pub next_stage: Option<i32>,
    pub resources: IndexMap<Rc<str>, Amount>,
    /// The names of its inert modules that may bear on the result.
    pub inert_modules: Vec<Rc<str>>,
    pub parts: Vec<PartReport>,
}

#[derive(Serialize)]
pub struct PartReport {
    pub id: Rc<str>,
    pub name: Rc<str>,
    pub parent: Option<Rc<str>>,
    pub stage: Option<i32>,
    pub mass: f64,
    pub priority: i32,
    pub crossfeed: bool,
    pub resources: IndexMap<Rc<str>, Amount>,
    pub modules: Vec<ModuleReport>,
}

#[derive(Serialize)]
pub struct ModuleReport {
    pub name: Rc<str>,
    /// The mod that defines it, unless it is inert.
    #[serde(rename = "mod", skip_serializing_if = "Option::is_none")]
    pub owner: Option<Rc<str>>,
    pub status: Status,
    pub fields: BTreeMap<Rc<str>, Plain>,
}

/// A value as JSON can hold it.
pub struct Plain(pub Value);

impl Serialize for Plain {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Value::Nil => out.serialize_none(),
            Value::Bool(value) => out.serialize_bool(*value),
            Value::Integer(value) => out.serialize_i64(*value),
            Value::Number(value) => out.serialize_f64(*value),
            Value::Text(text) => out.serialize_str(text),
            Value::List(items) => out.collect_seq(items.iter().cloned().map(Plain)),
            Value::Map(entries) => out.collect_map(entries.iter().map(|(key, value)| {
                (key.as_text().map_or_else(|| key.to_string(), String::from), Plain(value.clone()))
            })),
            Value::Curve(curve) => out.collect_seq(curve.keys().iter().map(|key| [key.x, key.y])),
            other => out.collect_str(other),
        }
    }
}

impl Host {
    /// The state of every vessel.
    ///
    /// Reading a field calls its module, and faults it if the field no longer holds its type.
    pub fn report(&self) -> Report {
        let mut vessels: Vec<VesselId> = self.world().present().collect();
        vessels.sort_by_key(|&vessel| Some(vessel) != self.world().active);
        let mut fields = BTreeMap::new();
        for &vessel in &vessels {
            let modules: Vec<ModuleId> = self.world().modules_on(vessel).collect();
            fields.extend(modules.into_iter().map(|module| (module, self.plain_fields(module))));
        }
        let kept_vessels =
            self.world().course.kept.iter().map(|kept| vessel_name(&kept.node).into()).collect();
        let world = &mut *self.world_mut();
        let vessels =
            vessels.into_iter().map(|vessel| vessel_report(world, vessel, &mut fields)).collect();
        Report { time: world.time, vessels, kept_vessels, faults: self.faults() }
    }

    fn plain_fields(&self, module: ModuleId) -> BTreeMap<Rc<str>, Plain> {
        let schema = self.world().module(module).schema.clone();
        let world = self.world();
        let saved = world
            .module(module)
            .saved
            .node
            .clone()
            .filter(|_| world.home(world.module(module).part).unloaded_at.is_some());
        drop(world);
        // An unloaded module is only what it saved.
        let read = |field: &Field| match &saved {
            Some(node) => field.parse(node.entry(&field.name)?, &self.world().catalog).ok(),
            None => self.read_field(module, field),
        };
        let fields =
            schema.iter().flat_map(|schema| &schema.fields).filter(|field| field.is_plain());
        fields.filter_map(|field| Some((field.name.clone(), Plain(read(field)?)))).collect()
    }
}

type Fields = BTreeMap<ModuleId, BTreeMap<Rc<str>, Plain>>;

fn vessel_report(world: &mut World, vessel: VesselId, fields: &mut Fields) -> VesselReport {
    let (thrust, next_stage) = (world.thrust(vessel), world.staging(vessel).next);
    let parts: Vec<_> =
        world.flow.parts_of(vessel).iter().map(|&part| part_report(world, part, fields)).collect();
    let inert =
        parts.iter().flat_map(|part| &part.modules).filter(|module| module.status == Status::Inert);
    let mut inert_modules: Vec<_> = inert.map(|module| module.name.clone()).collect();
    inert_modules.sort();
    inert_modules.dedup();
    inert_modules.retain(|name| world.catalog.inert.get(&**name) != Some(&Inert::Harmless));
    VesselReport {
        name: world.vessel(vessel).name.clone(),
        active: world.active == Some(vessel),
        scene: world.vessel(vessel).place_name(),
        mass: parts.iter().fold(0.0, |sum, part| sum + part.mass),
        cost: world.cost(vessel),
        thrust,
        delta_v_spent: world.flow.delta_v_spent(vessel),
        throttle: world.vessel(vessel).throttle,
        next_stage,
        resources: world.resource_totals(vessel),
        inert_modules,
        parts,
    }
}

fn part_report(world: &World, id: PartId, fields: &mut Fields) -> PartReport {
    let part = world.part(id);
    let tanks = world.tanks_on(id).map(|tank| {
        (
            world.catalog.resource_name(tank.resource),
            Amount { amount: tank.amount, capacity: tank.capacity },
        )
    });
    let modules = part.modules.iter().map(|&module| ModuleReport {
        name: world.module(module).name.clone(),
        owner: world.module(module).schema.as_ref().map(|schema| schema.owner.clone()),
        status: world.module(module).status,
        fields: fields.remove(&module).unwrap_or_default(),
    });
    PartReport {
        id: part.id.clone(),
        name: part.def.name.clone(),
        parent: world.flow.parent(id).map(|parent| world.part(parent).id.clone()),
        stage: part.stage,
        mass: world.part_mass(id),
        priority: world.flow.priority(id),
        crossfeed: world.flow.crossfeed(id),
        resources: tanks.collect(),
        modules: modules.collect(),
    }
}
