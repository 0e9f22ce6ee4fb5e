//! Makes vessels, parts and modules, and keeps their mass and cost.

use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::Node;
use crossfeed_flow::{PartId, Tank, VesselId};

use super::{Module, ModuleId, Part, Vessel, World};
use crate::blueprint::{Joint, Modifiers};
use crate::catalog::PartDef;
use crate::{Schema, Status};

impl Vessel {
    pub(super) fn new(name: Rc<str>, in_flight: bool) -> Vessel {
        Vessel {
            name,
            in_flight,
            throttle: 0.0,
            last_fired: i32::MAX,
            staging: None,
            reported_plan: 0,
            parts_by_id: Default::default(),
        }
    }
}

impl World {
    pub(crate) fn add_vessel(&mut self, name: Rc<str>, in_flight: bool) -> VesselId {
        // Reading a craft can add resources to the catalog.
        for resource in self.catalog.resources().skip(self.resource_count) {
            self.resource_count = self.flow.add_resource(resource).index() + 1;
        }
        let id = self.flow.add_vessel();
        self.vessels.push(Vessel::new(name, in_flight));
        self.flying.extend(in_flight.then_some(id));
        id
    }

    pub(crate) fn add_part(
        &mut self,
        vessel: VesselId,
        id: Rc<str>,
        def: Rc<PartDef>,
        tanks: &[Tank],
    ) -> PartId {
        let part = self.flow.add_part(vessel);
        self.flow.set_crossfeed(part, def.crossfeed);
        self.flow.set_dry_mass(part, def.mass);
        for &tank in tanks {
            self.flow.add_tank(part, tank).expect("tanks are checked when they are read");
        }
        self.vessels[vessel.index()].parts_by_id.insert(id.clone(), part);
        self.parts.push(Part {
            id,
            def,
            joint: Joint::default(),
            children: vec![],
            target: None,
            stage: None,
            priority_offset: 0,
            activated: false,
            modules: vec![],
            saved_modifiers: Modifiers::default(),
        });
        part
    }

    pub(crate) fn attach(&mut self, part: PartId, parent: PartId, joint: Joint) {
        let blocks = |part, node: &Option<Rc<str>>| {
            node.as_ref().is_some_and(|node| self.part(part).def.blocks_fuel_at(node))
        };
        let blocked = blocks(part, &joint.own_node) || blocks(parent, &joint.parent_node);
        self.flow.attach(part, parent, !blocked);
        self.parts[part.index()].joint = joint;
        self.parts[parent.index()].children.push(part);
    }

    pub(crate) fn add_module(
        &mut self,
        part: PartId,
        name: Rc<str>,
        config: Arc<Node>,
        schema: Option<Rc<Schema>>,
    ) -> ModuleId {
        let id = ModuleId(self.modules.len() as u32);
        self.modules.push(Module {
            part,
            name,
            config,
            status: if schema.is_some() { Status::Running } else { Status::Inert },
            schema,
            enabled: true,
            staging_enabled: true,
            cut: None,
            modifiers: Modifiers::default(),
            processes: vec![],
            links: vec![],
        });
        self.parts[part.index()].modules.push(id);
        id
    }

    /// Adds a module like `original`, without its processes and links.
    pub(crate) fn copy_module(&mut self, original: ModuleId, part: PartId) {
        let copy =
            Module { part, processes: vec![], links: vec![], ..self.module(original).clone() };
        self.parts[part.index()].modules.push(ModuleId(self.modules.len() as u32));
        self.modules.push(copy);
    }

    /// Ends all that a module has set going.
    pub(crate) fn stop_module(&mut self, id: ModuleId) {
        let module = &mut self.modules[id.index()];
        module.status = Status::Faulted;
        module.links.drain(..).for_each(|link| self.flow.unlink(link));
        let part = module.part;
        std::mem::take(&mut module.processes).into_iter().for_each(|p| self.remove_process(p));
        self.restage(part);
    }

    /// The sum of what the part's modules give, or if they give nothing, what its craft recorded.
    fn modifier(&self, part: PartId, pick: fn(&Modifiers) -> Option<f64>) -> f64 {
        let part = self.part(part);
        let given = part.modules.iter().filter_map(|&module| pick(&self.module(module).modifiers));
        given.reduce(|a, b| a + b).or(pick(&part.saved_modifiers)).unwrap_or(0.0)
    }

    pub(crate) fn reweigh(&mut self, part: PartId) {
        let mass = self.part(part).def.mass + self.modifier(part, |modifiers| modifiers.mass);
        self.flow.set_dry_mass(part, mass.max(0.0));
    }

    pub(crate) fn tanks_on(&self, part: PartId) -> impl Iterator<Item = Tank> {
        self.flow.tanks_on(part).map(|tank| self.flow.tank(tank))
    }

    pub(crate) fn part_mass(&self, part: PartId) -> f64 {
        let contents =
            self.tanks_on(part).map(|t| t.amount * self.flow.resource(t.resource).density);
        self.flow.part_dry_mass(part) + contents.sum::<f64>()
    }

    pub(crate) fn part_cost(&self, part: PartId) -> f64 {
        let lack =
            |t: Tank| (t.capacity - t.amount) * self.catalog.resource_def(t.resource).unit_cost;
        let lacking: f64 = self.tanks_on(part).map(lack).sum();
        self.part(part).def.cost - lacking + self.modifier(part, |modifiers| modifiers.cost)
    }

    pub(crate) fn cost(&self, vessel: VesselId) -> f64 {
        self.flow.parts_of(vessel).iter().map(|&part| self.part_cost(part)).sum()
    }

    /// The part's running modules of this name or `moduleID`, or that extend a module of this name.
    pub(crate) fn modules_named(&self, part: PartId, name: &str) -> impl Iterator<Item = ModuleId> {
        self.part(part).modules.iter().copied().filter(move |&id| {
            let module = self.module(id);
            let is_a = module.schema.as_ref().is_some_and(|schema| schema.is_a(name));
            module.status == Status::Running && (is_a || module_id(&module.config) == Some(name))
        })
    }
}

/// What tells a MODULE node from others of its name.
pub(crate) fn module_id(node: &Node) -> Option<&str> {
    node.value("moduleID").or_else(|| node.value("engineID"))
}
