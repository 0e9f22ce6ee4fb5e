//! Parts, and their mass and cost.

use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Node};
use crossfeed_flow::{PartId, Tank, VesselId};
use indexmap::IndexMap;
use serde::Serialize;

use super::{ModuleId, World};
use crate::blueprint::{Joint, Modifiers};
use crate::catalog::PartDef;

/// A part that is gone keeps its record, so that a stale handle is never taken for a new part's.
const MAX_PARTS_MADE: usize = 1_000_000;

#[derive(Clone)]
pub(crate) struct Part {
    pub id: Rc<str>,
    pub def: Rc<PartDef>,
    pub joint: Joint,
    pub children: Vec<PartId>,
    pub target: Option<PartId>,
    /// Its place among the world's symmetry groups.
    pub symmetry: Option<usize>,
    pub stage: Option<i32>,
    pub priority_offset: i32,
    pub activated: bool,
    pub crew: u32,
    /// As a script set it, which a save must record. What a module sets, it sets again.
    pub given_crossfeed: Option<bool>,
    /// In the order of its prefab's.
    pub modules: Vec<ModuleId>,
    /// Saved MODULE nodes that no module takes.
    pub orphans: Vec<Arc<Node>>,
    pub saved_modifiers: Modifiers,
    /// The PART node that it was read from.
    pub saved: Option<Arc<Node>>,
}

#[derive(Serialize, Clone, Copy, Default)]
pub struct Amount {
    pub amount: f64,
    pub capacity: f64,
}

impl World {
    pub(crate) fn resource_totals(&self, vessel: VesselId) -> IndexMap<Rc<str>, Amount> {
        let mut totals: IndexMap<Rc<str>, Amount> = IndexMap::new();
        for tank in self.flow.parts_of(vessel).iter().flat_map(|&part| self.tanks_on(part)) {
            let total = totals.entry(self.catalog.resource_name(tank.resource)).or_default();
            total.amount += tank.amount;
            total.capacity += tank.capacity;
        }
        totals
    }

    pub(crate) fn part_mut(&mut self, id: PartId) -> &mut Part {
        &mut self.parts[id.index()]
    }

    /// Whether so many more parts may be made.
    pub(crate) fn check_supply(&self, count: usize) -> Result<(), Diagnostic> {
        match self.parts.len().saturating_add(count) > MAX_PARTS_MADE {
            true => {
                Err(format!("a run may make {MAX_PARTS_MADE} parts, counting those that are gone")
                    .into())
            }
            false => Ok(()),
        }
    }

    /// Whether half of the parts that a run may make are made. Only a fresh process is rid of those
    /// that are gone.
    pub fn is_worn(&self) -> bool {
        self.parts.len() > MAX_PARTS_MADE / 2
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
            crew: def.crew_capacity,
            def,
            symmetry: None,
            given_crossfeed: None,
            orphans: vec![],
            saved: None,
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

    /// Adds a part like `original`, with no joint, and whose modules have no instances yet.
    pub(crate) fn copy_part(
        &mut self,
        vessel: VesselId,
        id: Rc<str>,
        original: PartId,
        tanks: Option<&[Tank]>,
    ) -> PartId {
        let own_tanks: Vec<Tank> = self.tanks_on(original).collect();
        let from = self.part(original).clone();
        let part = self.add_part(vessel, id.clone(), from.def.clone(), tanks.unwrap_or(&own_tanks));
        self.flow.set_crossfeed(part, self.flow.crossfeed(original));
        let (joint, children, modules) = Default::default();
        *self.part_mut(part) =
            Part { id, joint, children, modules, symmetry: None, saved: None, ..from };
        for module in self.part(original).modules.clone() {
            self.note_claims(module);
            self.add_module(self.module(module).copy_for(part), None);
        }
        self.reweigh(part);
        self.restage(part);
        part
    }

    /// What a save records of the part's modifiers.
    pub(crate) fn modifiers(&self, part: PartId) -> Modifiers {
        let [mass, cost] =
            [self.modifier(part, |it| it.mass), self.modifier(part, |it| it.cost)].map(Some);
        Modifiers { mass, cost }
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
}
