//! Which tanks a request reaches, in what order, and what keeps it from the rest.

use std::cmp::Reverse;
use std::rc::Rc;

use crossfeed_config::{Diagnostic, unknown};
use crossfeed_flow::{FlowMode, PartId, ResourceId, Side, Stream, VesselId};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::world::{Blocker, Step, Survey};
use crate::{World, names};

#[derive(Clone, Copy)]
pub struct FlowQuery<'a> {
    /// A part's id, or its name if no other part of the vessel has that.
    pub part: &'a str,
    pub resource: &'a str,
    /// Without one: that of the part's own process for the resource, or else the resource's.
    pub mode: Option<&'a str>,
    /// Whether the request gives, and does not take.
    pub push: bool,
}

#[derive(Serialize)]
pub struct FlowReport {
    pub part: Rc<str>,
    pub resource: Rc<str>,
    pub push: bool,
    pub mode: &'static str,
    /// `request`, `resource`, or the name of the module whose process has it.
    pub mode_from: Rc<str>,
    /// What the tanks in reach could give, or take.
    pub available: f64,
    /// The tanks in reach, in the order of their turns.
    pub tanks: Vec<TankReport>,
    /// The nearest first.
    pub out_of_reach: Vec<TankReport>,
}

#[derive(Serialize)]
pub struct TankReport {
    pub part: Rc<str>,
    pub amount: f64,
    pub capacity: f64,
    /// From 1. Tanks that share a turn serve evenly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<usize>,
    #[serde(flatten)]
    pub priority: Priority,
    /// From the tank to the part that asks. Empty if it is out of reach, or the mode needs no path.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<Step>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blocked_by: Vec<Blocker>,
}

/// `priority` is 10 × `stage` + `offset`.
#[derive(Serialize, Clone)]
pub struct Priority {
    pub priority: i32,
    /// The nearest staged decoupler towards the root.
    pub decoupler: Option<Rc<str>>,
    /// That decoupler's, or -1.
    pub stage: i32,
    pub offset: i32,
}

impl World {
    /// The error is a name in the query that is unknown.
    pub fn explain_flow(
        &mut self,
        vessel: VesselId,
        query: FlowQuery,
    ) -> Result<FlowReport, Diagnostic> {
        self.staging(vessel);
        let asker = self.part_called(vessel, query.part)?;
        let resource = self.catalog.resource(query.resource)?;
        let side = if query.push { Side::Push } else { Side::Pull };
        let (mode, mode_from) = match query.mode {
            Some(name) => (names::flow_mode(name)?, "request".into()),
            None => self.usual_mode(asker, resource, side),
        };
        let survey = Survey::new(self, asker, Stream::new(resource, side, 0.0, mode));
        let priorities = self.priorities(vessel);
        let reports = survey.tanks(self).map(|(part, tank)| {
            let blocked_by = survey.blockers(part, &tank);
            let has_path = mode == FlowMode::Crossfeed && blocked_by.is_empty();
            TankReport {
                part: self.part(part).id.clone(),
                amount: tank.amount,
                capacity: tank.capacity,
                turn: None,
                priority: priorities[&part].clone(),
                path: if has_path { survey.paths.steps(part) } else { vec![] },
                blocked_by,
            }
        });
        let (mut tanks, out_of_reach): (Vec<_>, Vec<_>) =
            reports.partition(|tank| tank.blocked_by.is_empty());
        let rank = |it: &TankReport| (mode != FlowMode::AllVessel).then_some(it.priority.priority);
        tanks.sort_by_key(|tank| Reverse(rank(tank)));
        for (turn, tier) in tanks.chunk_by_mut(|a, b| rank(a) == rank(b)).enumerate() {
            tier.iter_mut().for_each(|tank| tank.turn = Some(turn + 1));
        }
        let supply = |it: &TankReport| if query.push { it.capacity - it.amount } else { it.amount };
        Ok(FlowReport {
            part: self.part(asker).id.clone(),
            resource: self.catalog.resource_name(resource),
            push: query.push,
            mode: mode.name(),
            mode_from,
            available: tanks.iter().fold(0.0, |sum, tank| sum + supply(tank)),
            tanks,
            out_of_reach,
        })
    }

    pub(super) fn part_called(&self, vessel: VesselId, name: &str) -> Result<PartId, Diagnostic> {
        let by_id = &self.vessel(vessel).parts_by_id;
        if let Some(&part) = by_id.get(name) {
            return Ok(part);
        }
        let (key, parts) = (crate::Catalog::part_key(name), self.flow.parts_of(vessel));
        let is_named =
            |part: &&PartId| crate::Catalog::part_key(&self.part(**part).def.name) == key;
        match parts.iter().filter(is_named).collect::<Vec<_>>()[..] {
            [&part] => Ok(part),
            [] => {
                let known = parts.iter().map(|&part| self.part(part));
                Err(unknown("part", name, known.flat_map(|part| [&*part.id, &*part.def.name])))
            }
            ref several => {
                let ids: Vec<_> = several.iter().take(8).map(|&&it| &*self.part(it).id).collect();
                let error =
                    Diagnostic::error(format!("{} parts are called `{name}`", several.len()));
                Err(error.hint(format!("give an id, such as {}", ids.join(", "))))
            }
        }
    }

    fn usual_mode(&self, part: PartId, resource: ResourceId, side: Side) -> (FlowMode, Rc<str>) {
        let own = self.flow.resource(resource).mode;
        let modules = self.part(part).modules.iter().map(|&id| self.module(id));
        let used = modules.filter(|module| module.enabled).find_map(|module| {
            let mut streams = module.processes.iter().flat_map(|&id| &self.flow.recipe(id).streams);
            let stream = streams.find(|it| (it.resource, it.side) == (resource, side))?;
            Some((stream.mode, module.name.clone()))
        });
        used.filter(|(mode, _)| *mode != own).unwrap_or((own, "resource".into()))
    }

    fn priorities(&self, vessel: VesselId) -> FxHashMap<PartId, Priority> {
        let mut cutters = FxHashMap::default();
        for cut in self.staged_parts(vessel).flat_map(|staged| self.cuts_by(staged)) {
            // Where both ends cut a joint, the part that leaves counts.
            if cut.cutter == cut.child || !cutters.contains_key(&cut.child) {
                cutters.insert(cut.child, (cut.cutter, cut.stage));
            }
        }
        let mut priorities = FxHashMap::default();
        let mut waiting = vec![(self.root(vessel), None)];
        while let Some((part, inherited)) = waiting.pop() {
            let nearest = cutters.get(&part).copied().or(inherited);
            let priority = Priority {
                priority: self.flow.priority(part),
                decoupler: nearest.map(|(cutter, _)| self.part(cutter).id.clone()),
                stage: nearest.map_or(-1, |(_, stage)| stage),
                offset: self.part(part).priority_offset,
            };
            priorities.insert(part, priority);
            waiting.extend(self.part(part).children.iter().map(|&child| (child, nearest)));
        }
        priorities
    }
}
