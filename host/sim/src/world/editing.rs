//! The editor's work that calls no module: where a part fits, and copies of a subtree's records.

use std::rc::Rc;

use crossfeed_config::Diagnostic;
use crossfeed_flow::{PartId, VesselId};
use rustc_hash::FxHashMap;

use super::World;
use crate::blueprint::{Joint, MAX_PARTS, Mate, too_many_parts};

impl World {
    /// The joint by which a part like `original`, with its children, would hang on `parent`, if such
    /// parts fit there and on its counterparts.
    ///
    /// The nodes by which the parts that are `leaving` hang count as free.
    pub(crate) fn place_for(
        &self,
        original: PartId,
        parent: PartId,
        attach: Option<&str>,
        leaving: &[PartId],
    ) -> Result<Joint, Diagnostic> {
        if !self.home(parent).in_editor {
            return Err("the parent is not in the editor".into());
        }
        self.check_room(self.flow.vessel_of(parent), original, self.symmetry_group(parent).len())?;
        let was_on_surface = self.part(original).joint.is_on_surface();
        let mate = |part: PartId, is_free| Mate {
            id: &self.part(part).id,
            def: &self.part(part).def,
            is_free,
        };
        let own_is_free = |node: &str| !self.holds_child_at(original, node);
        let is_free = |node: &str| {
            let is_left = |each| {
                leaving.iter().any(|&part| {
                    self.flow.parent(part) == Some(each)
                        && self.part(part).joint.parent_node.as_deref() == Some(node)
                })
            };
            let mut parents = self.symmetry_group(parent).into_iter();
            parents.all(|each| self.free_nodes(each).any(|free| free == node) || is_left(each))
        };
        Joint::choose(
            mate(original, &own_is_free),
            mate(parent, &is_free),
            attach.or(was_on_surface.then_some("surface")),
        )
    }

    pub(crate) fn check_room(
        &self,
        vessel: VesselId,
        original: PartId,
        copies: usize,
    ) -> Result<(), Diagnostic> {
        let added = self.subtree(original).len().saturating_mul(copies);
        if added > MAX_PARTS - self.flow.parts_of(vessel).len() {
            Err(too_many_parts())
        } else {
            self.check_supply(added)
        }
    }

    /// A part and those of its counterparts that have the same parent.
    pub(crate) fn ring_of(&self, part: PartId) -> Vec<PartId> {
        let group = self.symmetry_group(part).into_iter();
        group.filter(|&other| self.flow.parent(other) == self.flow.parent(part)).collect()
    }

    /// Copies a subtree, which is listed parents first, and returns the copy of each part.
    pub(crate) fn copy_parts(
        &mut self,
        originals: &[PartId],
        (parent, joint): (PartId, &Joint),
        as_counterparts: bool,
    ) -> FxHashMap<PartId, PartId> {
        let vessel = self.flow.vessel_of(parent);
        let (mut copies, mut first_of_group) = (FxHashMap::default(), FxHashMap::default());
        for &original in originals {
            let copy = self.copy_part(
                vessel,
                self.free_id(vessel, &self.part(original).id),
                original,
                None,
            );
            match self.flow.parent(original).and_then(|above| copies.get(&above)) {
                Some(&above) => self.attach(copy, above, self.part(original).joint.clone()),
                None => self.attach(copy, parent, joint.clone()),
            }
            copies.insert(original, copy);
            let group = self.part(original).symmetry;
            let first = if as_counterparts {
                Some(original)
            } else {
                group.map(|group| *first_of_group.entry(group).or_insert(copy))
            };
            first
                .filter(|&first| first != copy)
                .into_iter()
                .for_each(|first| self.mirror(copy, first));
        }
        for &copy in copies.values() {
            let target = &mut self.part_mut(copy).target;
            *target = target.map(|target| copies.get(&target).copied().unwrap_or(target));
        }
        copies
    }

    pub(crate) fn rename_part(&mut self, part: PartId, id: &str) -> Result<(), Diagnostic> {
        let (vessel, old, id) =
            (self.flow.vessel_of(part), self.part(part).id.clone(), Rc::<str>::from(id));
        let parts = &mut self.vessel_mut(vessel).parts_by_id;
        if id.is_empty() || parts.get(&id).is_some_and(|&other| other != part) {
            return Err(format!("the id `{id}` is empty, or another part has it").into());
        }
        parts.remove(&old);
        parts.insert(id.clone(), part);
        self.part_mut(part).id = id;
        Ok(())
    }
}
