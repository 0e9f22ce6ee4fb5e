//! The joints between parts, and the parts that mirror one another.

use std::rc::Rc;

use crossfeed_flow::{PartId, VesselId};

use super::World;
use crate::blueprint::Joint;

impl World {
    pub(crate) fn attach(&mut self, part: PartId, parent: PartId, joint: Joint) {
        self.parts[part.index()].joint = joint;
        self.parts[parent.index()].children.push(part);
        self.join(part, parent);
    }

    /// Tells the flow network of a joint, and whether a node blocks it.
    pub(crate) fn join(&mut self, part: PartId, parent: PartId) {
        let blocks = |part, node: &Option<Rc<str>>| {
            node.as_ref().is_some_and(|node| self.part(part).def.blocks_fuel_at(node))
        };
        let joint = &self.part(part).joint;
        let blocked = blocks(part, &joint.own_node) || blocks(parent, &joint.parent_node);
        self.flow.attach(part, parent, !blocked);
        self.restage(part);
    }

    /// Takes a part off its parent, within the vessel, and returns the joint that it had.
    pub(crate) fn detach(&mut self, part: PartId) -> Joint {
        if let Some(parent) = self.flow.parent(part) {
            self.parts[parent.index()].children.retain(|&child| child != part);
        }
        self.flow.detach(part);
        std::mem::take(&mut self.parts[part.index()].joint)
    }

    /// Turns the joints between a part and the root round, so that it is the root.
    pub(crate) fn reroot(&mut self, part: PartId) {
        let path: Vec<PartId> = self.ancestry(part).collect();
        for pair in path.windows(2).rev() {
            let joint = self.detach(pair[0]).reversed();
            self.attach(pair[1], pair[0], joint);
        }
    }

    /// The part, its parent, and so on.
    pub(crate) fn ancestry(&self, part: PartId) -> impl Iterator<Item = PartId> {
        std::iter::successors(Some(part), |&part| self.flow.parent(part))
    }

    /// The vessel must have a part.
    pub(crate) fn root(&self, vessel: VesselId) -> PartId {
        let any = self.flow.parts_of(vessel)[0];
        self.ancestry(any).last().unwrap_or(any)
    }

    /// The part and all that hangs on it, parents first.
    pub(crate) fn subtree(&self, part: PartId) -> Vec<PartId> {
        let (mut parts, mut next) = (vec![part], 0);
        while let Some(&part) = parts.get(next) {
            parts.extend(&self.part(part).children);
            next += 1;
        }
        parts
    }

    pub(crate) fn holds_child_at(&self, part: PartId, node: &str) -> bool {
        let mut joints = self.part(part).children.iter().map(|&child| &self.part(child).joint);
        joints.any(|joint| joint.parent_node.as_deref() == Some(node))
    }

    pub(crate) fn free_nodes(&self, part: PartId) -> impl Iterator<Item = &str> {
        let own = self.part(part).joint.own_node.as_deref();
        let nodes = self.part(part).def.stack_nodes();
        nodes.filter(move |&node| own != Some(node) && !self.holds_child_at(part, node))
    }

    /// `wanted`, or if a part of the vessel has that id, one like `wanted#2`.
    pub(crate) fn free_id(&self, vessel: VesselId, wanted: &Rc<str>) -> Rc<str> {
        let is_free = |id: &str| !self.vessel(vessel).parts_by_id.contains_key(id);
        if is_free(wanted) {
            return wanted.clone();
        }
        let is_number = |text: &str| text.parse::<u64>().is_ok();
        let stem =
            wanted.rsplit_once('#').filter(|it| is_number(it.1)).map_or(&**wanted, |it| it.0);
        // The numbers in use are mostly a run from 2, whose end is found by doubling and halving.
        let (mut taken, mut free) = (1, 2);
        while !is_free(&format!("{stem}#{free}")) {
            (taken, free) = (free, free * 2);
        }
        while free - taken > 1 {
            let middle = u64::midpoint(taken, free);
            *if is_free(&format!("{stem}#{middle}")) { &mut free } else { &mut taken } = middle;
        }
        format!("{stem}#{free}").into()
    }

    /// The part and its counterparts on the same vessel, oldest first.
    pub(crate) fn symmetry_group(&self, part: PartId) -> Vec<PartId> {
        let Some(group) = self.part(part).symmetry else { return vec![part] };
        let members = self.symmetries[group].iter().copied();
        members.filter(|&other| self.flow.vessel_of(other) == self.flow.vessel_of(part)).collect()
    }

    pub(crate) fn counterparts(&self, part: PartId) -> Vec<PartId> {
        self.symmetry_group(part).into_iter().filter(|&other| other != part).collect()
    }

    /// The counterparts that a file names for a part: all, or past `most` only the first part.
    pub(crate) fn counterparts_to_name(&self, part: PartId, most: usize) -> Vec<PartId> {
        let Some(group) = self.part(part).symmetry.map(|group| &self.symmetries[group]) else {
            return vec![];
        };
        let is_here = |other: &PartId| self.flow.vessel_of(*other) == self.flow.vessel_of(part);
        let members = group.iter().copied().filter(is_here).take(if group.len() > most + 1 {
            1
        } else {
            usize::MAX
        });
        members.filter(|&other| other != part).collect()
    }

    /// Makes a part that has no counterparts one of `original`'s.
    pub(crate) fn mirror(&mut self, part: PartId, original: PartId) {
        let group = *self.parts[original.index()].symmetry.get_or_insert_with(|| {
            self.symmetries.push(vec![original]);
            self.symmetries.len() - 1
        });
        self.symmetries[group].push(part);
        self.parts[part.index()].symmetry = Some(group);
    }
}
