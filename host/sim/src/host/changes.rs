//! Changes the part tree and delivers events, once no module's code is running.

use std::rc::Rc;

use crossfeed_config::Diagnostic;
use crossfeed_flow::{PartId, VesselId};
use crossfeed_sdk::{Hook, Value};

use super::Host;
use super::members::size;
use crate::world::Cut;
use crate::{Groups, Handled, Happening, ModuleId};

/// How long a chain of changes may be, each asked for in answer to the last, and how many in all.
const MAX_CHAIN: usize = 1000;
const MAX_CHANGES: usize = 200_000;
/// How many calls and copied values the messages of one instant may come to.
const MAX_POSTAGE: usize = 4_000_000;

pub(crate) enum Change {
    Stage(VesselId),
    Activate(PartId),
    Separate(PartId, Cut),
    Dock(PartId, PartId),
    Undock(PartId),
    Explode(PartId),
    Group(VesselId, Groups, bool),
    Publish(Rc<str>, Value),
}

impl Host {
    /// Makes the change now, or when the outermost hook returns.
    pub(crate) fn change(&self, change: Change) {
        if self.pending.borrow().len() <= MAX_CHANGES {
            self.pending.borrow_mut().push((change, self.caller()));
        }
        self.changes_wait.set(true);
        self.make_waiting_changes();
    }

    /// Sends a module's or a script's own message.
    pub(crate) fn post(&self, name: &str, data: Value) -> Result<(), Diagnostic> {
        let copies = self.world().callbacks.subscriber_count(name).max(1);
        let (values, text) = size(&data);
        let postage = self.postage.get() + copies * (values + text / 128);
        if postage > MAX_POSTAGE {
            return Err(format!(
                "the messages of one instant may hold {MAX_POSTAGE} values, counted once for each subscriber"
            )
            .into());
        }
        self.postage.set(postage);
        self.change(Change::Publish(name.into(), data));
        Ok(())
    }

    /// Fires the vessel's next stage, if it has one.
    pub fn stage(&self, vessel: VesselId) {
        self.change(Change::Stage(vessel));
    }

    /// Does work that calls many modules, and makes the changes that they ask for only after it.
    pub(super) fn undisturbed<T>(&self, work: impl FnOnce() -> T) -> T {
        let was_changing = self.changing.replace(true);
        let result = work();
        self.changing.set(was_changing);
        self.make_waiting_changes();
        result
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
        let (mut chain, mut count) = (0, 0);
        while self.changes_wait.replace(false) {
            let changes = self.pending.take();
            (chain, count) = (chain + 1, count + changes.len());
            for (change, asker) in changes {
                match asker.filter(|_| chain > MAX_CHAIN || count > MAX_CHANGES) {
                    Some(asker) => {
                        let message = format!(
                            "events and changes came without end: the limit is {MAX_CHANGES} at one instant, in chains of {MAX_CHAIN}"
                        );
                        self.fault(asker, "an event", message.into());
                    }
                    None => self.make(change),
                }
            }
        }
        self.postage.set(0);
    }

    fn make(&self, change: Change) {
        // An earlier change may have taken the subject away.
        let is_flown = |part: PartId| self.world().home(part).is_flown();
        match change {
            Change::Publish(name, data) => self.deliver(&name, &data),
            Change::Group(vessel, group, on) => self.fire_group(vessel, group, on),
            Change::Stage(vessel) if self.world().vessel(vessel).is_flown() => {
                self.fire_stage(vessel)
            }
            Change::Activate(part) if is_flown(part) => self.activate(&[part]),
            Change::Separate(part, cut) if is_flown(part) => {
                let roots: Vec<PartId> = self.world().severed_by(part, &cut).collect();
                self.separate(&roots);
            }
            Change::Dock(part, other)
                if is_flown(part) && is_flown(other) && self.world().can_dock(part, other) =>
            {
                self.dock(part, other)
            }
            Change::Undock(part) if is_flown(part) => self.undock(part),
            Change::Explode(part) if is_flown(part) => self.explode(part),
            _ => {}
        }
    }

    fn fire_stage(&self, vessel: VesselId) {
        let mut world = self.world_mut();
        let Some(stage) = world.staging(vessel).next else { return };
        let parts = world.flow.parts_of(vessel).iter().copied();
        let parts: Vec<PartId> =
            parts.filter(|&part| world.part(part).stage == Some(stage)).collect();
        world.vessel_mut(vessel).last_fired = stage;
        world.restage(parts[0]);
        if world.active == Some(vessel) {
            let engines = parts.iter().filter(|&&part| world.lights_an_engine(part));
            let lit = engines.map(|&part| world.part(part).def.title().to_owned()).collect();
            world.record(Happening::Staged { stage, lit });
        }
        drop(world);
        self.publish_about("staged", vessel, [("stage", stage.into())]);
        self.fire_group(vessel, Groups::STAGE, true);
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
        let mut world = self.world_mut();
        let vessel = world.flow.vessel_of(first);
        let made = world.separate(vessel, roots);
        if world.active == Some(vessel) {
            let parts = made.iter().map(|&debris| world.flow.parts_of(debris).len()).sum();
            let mass = made.iter().map(|&debris| world.flow.mass(debris)).sum();
            world.record(Happening::Dropped { parts, mass });
        }
        drop(world);
        made.iter().for_each(|&debris| self.tell_vessel(&self.modules_on(debris), debris));
        self.publish_about(
            "separated",
            vessel,
            [("debris", Value::list(made.iter().map(|made| made.handle())))],
        );
    }

    fn dock(&self, part: PartId, other: PartId) {
        let world = self.world();
        // The active vessel lives on, so that a script's `ship` stays good.
        let (port, guest) = if world.active == Some(world.flow.vessel_of(other)) {
            (other, part)
        } else {
            (part, other)
        };
        let [vessel, joining] = [port, guest].map(|part| world.flow.vessel_of(part));
        let (modules, name) = (self.modules_on(joining), world.vessel(joining).name.to_string());
        drop(world);
        if vessel != joining {
            self.world_mut().dock(port, guest);
            self.world_mut().record_of(vessel, Happening::Docked { vessel: name });
            self.tell_vessel(&modules, vessel);
            self.publish_about(
                "docked",
                vessel,
                [("part", port.handle().into()), ("other", guest.handle().into())],
            );
        }
    }

    fn undock(&self, part: PartId) {
        let mut world = self.world_mut();
        let Some((guest, port)) =
            world.docked_joint(part).and_then(|guest| Some((guest, world.flow.parent(guest)?)))
        else {
            return;
        };
        let (vessel, departed) = (world.flow.vessel_of(port), world.undock(guest));
        let name = world.vessel(departed).name.to_string();
        world.record_of(vessel, Happening::Undocked { vessel: name });
        drop(world);
        self.tell_vessel(&self.modules_on(departed), departed);
        self.publish_about(
            "undocked",
            vessel,
            [("part", port.handle().into()), ("other", guest.handle().into())],
        );
    }

    fn explode(&self, part: PartId) {
        let (modules, id) = {
            let world = self.world();
            (world.part(part).modules.clone(), world.part(part).id.clone())
        };
        self.destroy(&modules);
        let mut world = self.world_mut();
        let vessel = world.flow.vessel_of(part);
        world.record_of(vessel, Happening::Exploded { part: id.to_string() });
        // The largest piece takes the place of a root that explodes.
        let heirs = world
            .part(part)
            .children
            .iter()
            .rev()
            .copied()
            .filter(|_| world.flow.parent(part).is_none());
        heirs
            .max_by_key(|&child| world.subtree(child).len())
            .into_iter()
            .for_each(|heir| world.reroot(heir));
        let children = world.part(part).children.clone();
        drop(world);
        self.separate(&children);
        let mut world = self.world_mut();
        match world.flow.parent(part) {
            Some(_) => world.discard_parts(vessel, &[part]),
            None => world.discard(vessel),
        }
        drop(world);
        self.publish_about("exploded", vessel, [("id", id.into())]);
    }

    fn tell_vessel(&self, modules: &[ModuleId], vessel: VesselId) {
        self.schedule.take();
        for live in modules.iter().filter_map(|&module| self.live(module)) {
            self.enter(&live, "a change of vessel", |instance| {
                instance.set_vessel(vessel.handle())
            });
        }
    }
}
