//! Fires stages and cuts joints, once no module's code is running.

use crossfeed_flow::{PartId, VesselId};
use crossfeed_sdk::Hook;

use super::Host;
use crate::ops::Handled;
use crate::world::Change;
use crate::{Happening, ModuleId};

impl Host {
    /// Makes the change now, or when the outermost hook returns.
    pub(crate) fn change(&self, change: Change) {
        self.world_mut().pending.push(change);
        self.changes_wait.set(true);
        self.make_waiting_changes();
    }

    /// Fires the vessel's next stage, if it has one.
    pub fn stage(&self, vessel: VesselId) {
        self.change(Change::Stage(vessel));
    }

    #[inline]
    pub(super) fn make_waiting_changes(&self) {
        if self.changes_wait.get() && self.depth.get() == 0 && !self.changing.replace(true) {
            self.make_changes();
            self.changing.set(false);
        }
    }

    #[cold]
    fn make_changes(&self) {
        while self.changes_wait.replace(false) {
            let changes = std::mem::take(&mut self.world_mut().pending);
            for change in changes {
                match change {
                    Change::Stage(vessel) => self.fire_stage(vessel),
                    Change::Activate(part) => self.activate(&[part]),
                    Change::Separate(part, cut) => {
                        let roots: Vec<PartId> = self.world().severed_by(part, &cut).collect();
                        self.separate(&roots);
                    }
                }
            }
        }
    }

    fn fire_stage(&self, vessel: VesselId) {
        let mut world = self.world_mut();
        let Some(stage) = world.staging(vessel).next else { return };
        let parts = world.flow.parts_of(vessel).iter().copied();
        let parts: Vec<PartId> =
            parts.filter(|&part| world.part(part).stage == Some(stage)).collect();
        world.vessels[vessel.index()].last_fired = stage;
        world.restage(parts[0]);
        if world.active == Some(vessel) {
            let engines = parts.iter().filter(|&&part| world.lights_an_engine(part));
            let lit = engines.map(|&part| world.part(part).def.title().to_owned()).collect();
            world.record(Happening::Staged { stage, lit });
        }
        drop(world);
        self.activate(&parts);
    }

    /// Activates parts of one vessel, then makes the cuts that their modules have declared.
    fn activate(&self, parts: &[PartId]) {
        for &part in parts {
            if self.world_mut().activate(part) {
                self.schedule.take();
                let modules = self.world().part(part).modules.clone();
                let staged =
                    modules.into_iter().filter(|&module| self.world().module(module).is_staged());
                staged.for_each(|module| self.call_hook(module, Hook::OnActive, &[]));
            }
        }
        let world = self.world();
        let cuts =
            parts.iter().flat_map(|&part| world.staged_cuts(part).map(move |cut| (part, cut)));
        let roots: Vec<PartId> = cuts.flat_map(|(part, cut)| world.severed_by(part, cut)).collect();
        drop(world);
        self.separate(&roots);
    }

    fn separate(&self, roots: &[PartId]) {
        let Some(&first) = roots.first() else { return };
        self.schedule.take();
        let mut world = self.world_mut();
        let vessel = world.flow.vessel_of(first);
        let made = world.separate(vessel, roots);
        if world.active == Some(vessel) {
            let parts = made.iter().map(|&debris| world.flow.parts_of(debris).len()).sum();
            let mass = made.iter().map(|&debris| world.flow.mass(debris)).sum();
            world.record(Happening::Dropped { parts, mass });
        }
        let moved = made
            .iter()
            .flat_map(|&debris| world.modules_on(debris).map(move |module| (module, debris)));
        let moved: Vec<(ModuleId, VesselId)> = moved.collect();
        drop(world);
        for (live, debris) in
            moved.into_iter().filter_map(|(module, debris)| Some((self.live(module)?, debris)))
        {
            self.enter(&live, "a separation", |instance| instance.set_vessel(debris.handle()));
        }
    }
}
