//! Stages, the joints that they cut, and the priorities that follow from those.

use std::rc::Rc;

use crossfeed_flow::{PartId, ProcessId, VesselId};

use super::{Module, ModuleId, World};
use crate::Status;
use crate::blueprint::SURFACE_NODE;

/// Which of a part's joints come apart.
#[derive(Clone, PartialEq)]
pub(crate) enum Cut {
    All,
    Node(Rc<str>),
}

#[derive(Clone, Copy)]
pub(crate) struct Staging {
    /// The highest stage that has yet to fire and holds a part that is not active.
    pub next: Option<i32>,
    /// Whether that stage drops anything.
    pub drops: bool,
}

impl Cut {
    pub fn at(node: Option<&str>) -> Cut {
        node.map_or(Cut::All, |node| {
            Cut::Node(if node == "srf" { SURFACE_NODE } else { node }.into())
        })
    }
}

impl Module {
    /// Whether it answers when its part's stage fires.
    pub fn is_staged(&self) -> bool {
        self.status == Status::Running && self.enabled && self.staging_enabled
    }
}

impl World {
    /// Has the staging of the part's vessel worked out anew before its next use.
    pub(crate) fn restage(&mut self, part: PartId) {
        self.vessels[self.flow.vessel_of(part).index()].staging = None;
    }

    pub(crate) fn set_staging_enabled(&mut self, id: ModuleId, enabled: bool) {
        self.modules[id.index()].staging_enabled = enabled;
        self.restage(self.module(id).part);
    }

    /// The vessel's staging. Brings its priorities up to date too.
    #[inline]
    pub(crate) fn staging(&mut self, vessel: VesselId) -> Staging {
        self.vessel(vessel).staging.unwrap_or_else(|| self.work_out_staging(vessel))
    }

    #[cold]
    fn work_out_staging(&mut self, vessel: VesselId) -> Staging {
        let parts = self.flow.parts_of(vessel);
        let waiting = parts.iter().map(|&part| self.part(part)).filter(|part| !part.activated);
        let stages = waiting.filter_map(|part| part.stage);
        let next = stages.filter(|&stage| stage < self.vessel(vessel).last_fired).max();
        let mut drops = false;
        let mut waiting = Vec::from_iter(parts.first().map(|_| (self.root(vessel), -1, false)));
        while let Some((part, inherited, leaving)) = waiting.pop() {
            let cutters = self.stages_that_cut_off(part);
            let stage = cutters.into_iter().flatten().next().unwrap_or(inherited);
            let leaving = leaving || (next.is_some() && cutters.contains(&next));
            drops |= leaving;
            self.flow.set_priority(part, 10 * stage + self.part(part).priority_offset);
            self.flow.set_leaving(part, leaving);
            waiting.extend(self.part(part).children.iter().map(|&child| (child, stage, leaving)));
        }
        *self.vessels[vessel.index()].staging.insert(Staging { next, drops })
    }

    /// The stages in which the part, and its parent, cut the joint between them.
    fn stages_that_cut_off(&self, child: PartId) -> [Option<i32>; 2] {
        let Some(parent) = self.flow.parent(child) else { return [None; 2] };
        [child, parent].map(|cutter| {
            let cuts = || self.staged_cuts(cutter).any(|cut| self.severs(cutter, cut, child));
            // A decoupler that has fired has no say in a joint that docking made afterwards.
            let is_spent = self.part(cutter).activated && self.part(child).joint.docking.is_some();
            self.part(cutter).stage.filter(|_| !is_spent && cuts())
        })
    }

    fn staged_modules(&self, part: PartId) -> impl Iterator<Item = &Module> {
        let modules = self.part(part).modules.iter().map(|&module| self.module(module));
        modules.filter(|module| module.is_staged())
    }

    pub(crate) fn staged_cuts(&self, part: PartId) -> impl Iterator<Item = &Cut> {
        self.staged_modules(part).filter_map(|module| module.cut.as_ref())
    }

    /// Whether a cut made by `cutter`, which is `child` or its parent, parts the two.
    fn severs(&self, cutter: PartId, cut: &Cut, child: PartId) -> bool {
        let Cut::Node(node) = cut else { return true };
        let joint = &self.part(child).joint;
        match (cutter == child, &joint.own_node) {
            (false, _) => joint.parent_node.as_ref() == Some(node),
            (true, Some(own)) => own == node,
            // A part with no nodes hangs from its parent by whichever it would usually use.
            (true, None) => {
                joint.parent_node.as_deref() != Some(SURFACE_NODE)
                    && ["top", SURFACE_NODE].contains(&&**node)
            }
        }
    }

    /// The parts that a cut would take from their parents.
    pub(crate) fn severed_by(&self, cutter: PartId, cut: &Cut) -> impl Iterator<Item = PartId> {
        let own = self.flow.parent(cutter).map(|_| cutter);
        let children = self.part(cutter).children.iter().copied();
        own.into_iter().chain(children).filter(move |&child| self.severs(cutter, cut, child))
    }

    fn staged_processes(&self, part: PartId) -> impl Iterator<Item = ProcessId> {
        let processes = self.staged_modules(part).flat_map(|module| &module.processes);
        processes.copied().filter(|&id| self.drives[id].staged)
    }

    pub(crate) fn lights_an_engine(&self, part: PartId) -> bool {
        self.staged_processes(part).any(|id| self.drives[id].thrust > 0.0)
    }

    /// Starts the staged processes of a part. False if it was active already.
    pub(crate) fn activate(&mut self, part: PartId) -> bool {
        if std::mem::replace(&mut self.parts[part.index()].activated, true) {
            return false;
        }
        self.restage(part);
        for id in self.staged_processes(part).collect::<Vec<_>>() {
            self.drives[id].running = true;
            self.drive(id);
        }
        true
    }
}
