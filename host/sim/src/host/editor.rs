//! Builds a vessel part by part. What is done to a part is done to its counterparts too.

use crossfeed_config::Diagnostic;
use crossfeed_flow::{PartId, VesselId};
use crossfeed_sdk::Hook;

use super::Host;
use super::scenes::Start;
use crate::blueprint::Joint;
use crate::{Handled, ModuleId};

type Edited<T> = Result<T, Diagnostic>;

impl Host {
    pub(crate) fn add_part(
        &self,
        vessel: VesselId,
        name: &str,
        parent: Option<PartId>,
        attach: Option<&str>,
    ) -> Edited<PartId> {
        let listed = self.world().catalog.part(name)?;
        self.supply(listed);
        let world = self.world();
        let def = &world.catalog.parts[listed];
        let (prefab, id) = (self.prefab(def), world.free_id(vessel, &def.name));
        if prefab.broken {
            return Err(
                format!("part `{name}` cannot be used, for the errors in its config").into()
            );
        }
        world.check_supply(1)?;
        if parent.is_none() && !world.flow.parts_of(vessel).is_empty() {
            return Err("the vessel has a root already, so give the part a parent".into());
        }
        let place = parent
            .map(|parent| {
                world.place_for(prefab.part, parent, attach, &[]).map(|joint| (parent, joint))
            })
            .transpose()?;
        drop(world);
        Ok(self.editing(vessel, || {
            let part = self.world_mut().copy_part(vessel, id, prefab.part, None);
            place
                .into_iter()
                .for_each(|(parent, joint)| self.world_mut().attach(part, parent, joint));
            self.instantiate_from_prefab(part);
            let modules = self.world().part(part).modules.clone();
            modules.iter().for_each(|&module| self.call_hook(module, Hook::OnAwake, &[]));
            self.start(&modules, Start::default());
            self.spread(part);
            part
        }))
    }

    /// Copies a part with all that hangs on it. The copy is no counterpart of it.
    pub(crate) fn copy_subtree(
        &self,
        original: PartId,
        parent: PartId,
        attach: Option<&str>,
    ) -> Edited<PartId> {
        let (joint, vessel) = (
            self.world().place_for(original, parent, attach, &[])?,
            self.world().flow.vessel_of(parent),
        );
        Ok(self.editing(vessel, || {
            let copy = self.graft(original, &[parent], &joint, false)[0];
            self.spread(copy);
            copy
        }))
    }

    /// Moves a part, with all that hangs on it, to another parent.
    pub(crate) fn move_subtree(
        &self,
        part: PartId,
        parent: PartId,
        attach: Option<&str>,
    ) -> Edited<()> {
        let world = self.world();
        let (group, vessel, count) =
            (world.symmetry_group(part), world.flow.vessel_of(part), world.ring_of(part).len());
        if world.ancestry(parent).any(|above| group.contains(&above)) {
            return Err(
                "a part cannot hang on itself, on a counterpart, or on what hangs on those".into(),
            );
        }
        let others = world.counterparts(part);
        drop(world);
        let joint = self.world().place_for(part, parent, attach, &group)?;
        let count = if joint.is_on_surface() { count } else { 1 };
        self.world().check_room(vessel, part, count * self.world().symmetry_group(parent).len())?;
        self.editing(vessel, || {
            self.delete_parts(vessel, &others);
            self.world_mut().detach(part);
            self.world_mut().attach(part, parent, joint);
            self.restart(part);
            self.spread(part);
            self.set_symmetry(part, count)
        })
    }

    /// Makes `count` parts like this one hang on its parent, and on each counterpart of that.
    pub(crate) fn set_symmetry(&self, part: PartId, count: usize) -> Edited<()> {
        let world = self.world();
        let (vessel, joint) = (world.flow.vessel_of(part), world.part(part).joint.clone());
        if count > 1 && !joint.is_on_surface() {
            return Err("only a part on a surface can be repeated; attach it with `surface`".into());
        }
        let mut rings: indexmap::IndexMap<PartId, Vec<PartId>> = Default::default();
        for member in [part].into_iter().chain(world.counterparts(part)) {
            world
                .flow
                .parent(member)
                .into_iter()
                .for_each(|parent| rings.entry(parent).or_default().push(member));
        }
        let lacking = |ring: &Vec<PartId>| count.saturating_sub(ring.len());
        world.check_room(
            vessel,
            part,
            rings.values().map(lacking).fold(0, usize::saturating_add),
        )?;
        drop(world);
        let surplus: Vec<PartId> =
            rings.values().flat_map(|ring| ring.iter().skip(count).copied()).collect();
        let parents: Vec<PartId> =
            rings.iter().flat_map(|(&parent, ring)| vec![parent; lacking(ring)]).collect();
        self.editing(vessel, || {
            self.delete_parts(vessel, &surplus);
            self.graft(part, &parents, &joint, true);
        });
        Ok(())
    }

    pub(crate) fn delete(&self, part: PartId) {
        let (vessel, group) =
            (self.world().flow.vessel_of(part), self.world().symmetry_group(part));
        self.editing(vessel, || self.delete_parts(vessel, &group));
    }

    /// Leads a duct to `target`, and each of its counterparts to the matching one of the target's.
    pub(crate) fn set_target(&self, part: PartId, target: Option<PartId>) -> Edited<()> {
        let mut world = self.world_mut();
        let (vessel, ducts) = (world.flow.vessel_of(part), world.symmetry_group(part));
        if target.is_some_and(|target| world.flow.vessel_of(target) != vessel) {
            return Err("the target is on another vessel".into());
        }
        let targets = target.map(|target| world.symmetry_group(target)).unwrap_or_default();
        let place_of =
            |list: &[PartId], part| list.iter().position(|&other| Some(other) == part).unwrap_or(0);
        let scaled = |place: usize| place * targets.len() / ducts.len();
        let turn =
            targets.len() + place_of(&targets, target) - scaled(place_of(&ducts, Some(part)));
        for (place, &duct) in ducts.iter().enumerate() {
            world.part_mut(duct).target =
                (scaled(place) + turn).checked_rem(targets.len()).map(|at| targets[at]);
        }
        drop(world);
        self.editing(vessel, || ducts.into_iter().for_each(|duct| self.restart(duct)));
        Ok(())
    }

    fn editing<T>(&self, vessel: VesselId, edit: impl FnOnce() -> T) -> T {
        self.undisturbed(|| {
            let result = edit();
            self.publish_about("edited", vessel, []);
            result
        })
    }

    /// Gives each counterpart of a part's parent a counterpart of the part.
    fn spread(&self, part: PartId) {
        let world = self.world();
        let parents =
            world.flow.parent(part).map(|parent| world.counterparts(parent)).unwrap_or_default();
        let joint = world.part(part).joint.clone();
        drop(world);
        self.graft(part, &parents, &joint, true);
    }

    /// Hangs a copy of a live subtree on each of `parents`, and returns the copies of its top.
    fn graft(
        &self,
        top: PartId,
        parents: &[PartId],
        joint: &Joint,
        as_counterparts: bool,
    ) -> Vec<PartId> {
        if parents.is_empty() {
            return vec![];
        }
        let originals = self.world().subtree(top);
        let snapshots: Vec<_> = originals.iter().map(|&part| self.snapshots_of(part)).collect();
        let (mut tops, mut pairs) = (Vec::new(), Vec::<(ModuleId, ModuleId)>::new());
        for &parent in parents {
            let copies = self.world_mut().copy_parts(&originals, (parent, joint), as_counterparts);
            for (original, snapshots) in originals.iter().zip(&snapshots) {
                let [old, new] = [*original, copies[original]]
                    .map(|part| self.world().part(part).modules.clone());
                for ((old, new), snapshot) in old.into_iter().zip(new).zip(snapshots) {
                    self.instantiate_copy(new, snapshot.as_ref(), &|part| {
                        copies.get(&part).copied()
                    });
                    pairs.push((old, new));
                }
            }
            tops.push(copies[&top]);
        }
        for &(original, copy) in &pairs {
            self.call_hook(copy, Hook::OnAwake, &[]);
            self.call_hook(copy, Hook::OnCopy, &[original.handle().into()]);
        }
        self.start(&pairs.iter().map(|pair| pair.1).collect::<Vec<_>>(), Start::default());
        tops
    }

    fn delete_parts(&self, vessel: VesselId, tops: &[PartId]) {
        let world = self.world();
        let parts = tops.iter().flat_map(|&top| world.subtree(top));
        let modules: Vec<ModuleId> =
            parts.flat_map(|part| world.part(part).modules.clone()).collect();
        drop(world);
        if !tops.is_empty() {
            self.destroy(&modules);
            self.world_mut().discard_parts(vessel, tops);
        }
    }
}
