//! Starts and ends modules' lives as vessels enter a scene, leave it, and come back.

use crossfeed_config::Diagnostic;
use crossfeed_flow::{PartId, VesselId};
use crossfeed_sdk::{Hook, Value};

use super::{Classes, Host};
use crate::blueprint::Kept;
use crate::save::restore_timers;
use crate::schema::Origin;
use crate::{Blueprint, Game, ModuleId, Scene};

/// Why modules are starting.
#[derive(Clone, Copy, Default)]
pub(super) struct Start {
    pub reloaded: bool,
    /// The seconds for which their vessel was unloaded.
    pub away: f64,
}

impl Host {
    /// The start phases. Each finishes on every module before the next begins.
    pub(super) fn start(&self, modules: &[ModuleId], Start { reloaded, away }: Start) {
        let state_in = |scene: Scene| {
            [Value::record([
                ("scene", scene.name().into()),
                ("reloaded", reloaded.into()),
                ("away", away.into()),
            ])]
        };
        let [in_editor, in_flight] = [Scene::Editor, Scene::Flight].map(state_in);
        let given = self.given_crossfeed(modules);
        for &module in modules {
            let is_edited = self.world().home(self.world().module(module).part).in_editor;
            self.call_hook(module, Hook::OnStart, if is_edited { &in_editor } else { &in_flight });
        }
        for hook in [Hook::Start, Hook::OnStartFinished] {
            modules.iter().for_each(|&module| self.call_hook(module, hook, &[]));
        }
        self.give_crossfeed(given);
        self.schedule.take();
    }

    /// What a script or a vessel file has made of the crossfeed of these modules' parts. Modules set
    /// it as they load and start, which must not undo that.
    pub(super) fn given_crossfeed(&self, modules: &[ModuleId]) -> Vec<(PartId, bool)> {
        let world = self.world();
        let parts = modules.iter().map(|&module| world.module(module).part);
        parts.filter_map(|part| Some((part, world.part(part).given_crossfeed?))).collect()
    }

    pub(super) fn give_crossfeed(&self, given: Vec<(PartId, bool)>) {
        let world = &mut *self.world_mut();
        for (part, open) in given {
            world.part_mut(part).given_crossfeed = Some(open);
            world.flow.set_crossfeed(part, open);
        }
    }

    /// Ends the instances. Their processes and links are left to the caller.
    pub(super) fn destroy(&self, modules: &[ModuleId]) {
        self.undisturbed(|| {
            modules.iter().for_each(|&module| self.call_hook(module, Hook::OnDestroy, &[]));
            for &module in modules {
                self.live(module).into_iter().for_each(|live| live.running.set(false));
                self.set_live(module, None);
                let mut world = self.world_mut();
                world.callbacks.remove_all_of(module);
                world.close_saved_node(module);
            }
        });
    }

    /// Saves a vessel's modules and ends their instances. Its processes run on.
    pub(crate) fn unload(&self, vessel: VesselId) {
        if self.world().vessel(vessel).is_flown() {
            let now = self.world().time;
            self.put_to_sleep(vessel, now);
            self.publish_about("unloaded", vessel, []);
        }
    }

    /// Gives an unloaded vessel its modules again, and tells them how long it was away.
    pub(crate) fn reload_vessel(&self, vessel: VesselId) -> Result<(), Diagnostic> {
        if self.world().editing.is_some() {
            return Err("no vessel in flight can be loaded while the editor is open".into());
        }
        let since = self.world().vessel(vessel).unloaded_at;
        if let Some(since) = since {
            let away = (self.world().time - since).max(0.0);
            self.wake(vessel, away);
            self.publish_about("loaded", vessel, []);
        }
        Ok(())
    }

    pub(super) fn put_to_sleep(&self, vessel: VesselId, since: f64) {
        self.undisturbed(|| {
            self.save_modules(vessel);
            self.destroy(&self.modules_on(vessel));
            self.world_mut().vessel_mut(vessel).unloaded_at = Some(since);
        });
    }

    pub(super) fn wake(&self, vessel: VesselId, away: f64) {
        self.undisturbed(|| {
            // This notes which of the processes have stalled meanwhile.
            self.save_modules(vessel);
            let (modules, parts) =
                (self.modules_on(vessel), self.world().flow.parts_of(vessel).to_vec());
            let saved: Vec<_> =
                modules.iter().map(|&id| self.world().module(id).saved.node.clone()).collect();
            self.world_mut().vessel_mut(vessel).unloaded_at = None;
            for &part in &parts {
                let modifiers = self.world().modifiers(part);
                self.world_mut().part_mut(part).saved_modifiers = modifiers;
            }
            modules.iter().for_each(|&module| self.reset_to_prefab(module));
            parts.iter().for_each(|&part| self.instantiate_from_prefab(part));
            for (&module, saved) in modules.iter().zip(saved) {
                self.call_hook(module, Hook::OnAwake, &[]);
                saved.into_iter().for_each(|node| self.load_saved(module, node, Origin::Save));
            }
            self.start(&modules, Start { reloaded: false, away });
            self.restore_stalls(&modules);
        });
    }

    /// Makes the host's record of a module like that of its prefab's.
    pub(super) fn reset_to_prefab(&self, id: ModuleId) {
        let (prefab, place) = self.origin_of(id);
        let world = &mut *self.world_mut();
        let fresh =
            world.module(world.part(prefab.part).modules[place]).copy_for(world.module(id).part);
        world.replace_module(id, fresh);
    }

    /// Closes the editor, and unloads every vessel in flight.
    pub(crate) fn leave_scene_saving(&self) {
        self.close_editor();
        let flying = self.world().flying.clone();
        flying.into_iter().for_each(|vessel| self.unload(vessel));
    }

    pub(super) fn close_editor(&self) {
        let editing = self.world().editing;
        editing.into_iter().for_each(|vessel| self.remove_vessel(vessel));
    }

    /// Ends the scene: calls `on_destroy` on every module, and saves nothing.
    pub fn leave_scene(&self) {
        let vessels: Vec<VesselId> = self.world().present().collect();
        self.undisturbed(|| {
            let modules: Vec<ModuleId> =
                vessels.iter().flat_map(|&vessel| self.modules_on(vessel)).collect();
            self.destroy(&modules);
            let world = &mut *self.world_mut();
            world.flying.clear();
            vessels.into_iter().for_each(|vessel| world.discard(vessel));
        });
    }

    pub(crate) fn remove_vessel(&self, vessel: VesselId) {
        self.undisturbed(|| {
            self.destroy(&self.modules_on(vessel));
            self.world_mut().discard(vessel);
        });
    }

    /// Ends the scene, and starts a run anew at time 0.
    pub fn revert(&self) {
        self.leave_scene();
        self.forget_errors();
        let world = &mut *self.world_mut();
        (world.time, world.course, world.timeline, world.environment) = Default::default();
        self.faults.borrow_mut().retain(|fault| world.holds(crate::Handled::handle(fault.id)));
    }

    /// Opens a vessel in the editor, or with no blueprint an empty one. That leaves the scene.
    pub fn edit(&self, blueprint: Option<&Blueprint>) -> Result<VesselId, Diagnostic> {
        let empty = Blueprint::empty();
        let blueprint = blueprint.unwrap_or(&empty);
        let matches = self.vet(blueprint)?;
        self.leave_scene_saving();
        Ok(self.build(blueprint, matches, Scene::Editor, true))
    }

    /// Launches the vessel in the editor, with what its modules save.
    pub(crate) fn launch_edited(&self, vessel: VesselId) -> Result<VesselId, Diagnostic> {
        let craft = self.undisturbed(|| self.craft_of(vessel))?;
        self.launch(&self.read_blueprint(|catalog, problems| {
            Blueprint::from_craft(&craft, "", catalog, problems)
        })?)
    }

    /// Puts a save's vessels in the place of all that there is. One that cannot run is kept.
    pub fn resume(&self, game: Game) {
        self.leave_scene();
        // What one vessel publishes as it starts is for the others too.
        self.undisturbed(|| self.enter_game(game));
        self.restore_dice(&self.classes.borrow());
    }

    /// Lets random numbers go on from where the save has them.
    pub(super) fn restore_dice(&self, classes: &Classes) {
        for class in classes.values() {
            if let Some(&dice) = self.world().course.dice.get(&*class.schema().owner) {
                class.set_dice(dice);
            }
        }
    }

    fn enter_game(&self, game: Game) {
        let mut world = self.world_mut();
        (world.time, world.environment, world.course) =
            (game.time, game.environment.with(world.surroundings), game.course);
        drop(world);
        for (place, (node, blueprint)) in game.vessels.into_iter().enumerate() {
            let is_active = game.active == Some(place);
            let vetted = blueprint.and_then(|blueprint| {
                let matches = self.vet(&blueprint).map_err(|error| self.diagnose([error])).ok()?;
                Some((blueprint, matches))
            });
            let Some((blueprint, matches)) = vetted else {
                self.world_mut().course.kept.push(Kept { node, place, was_active: is_active });
                continue;
            };
            // Only its modules can say what processes an unloaded vessel has, so they start once.
            let vessel = self.build(&blueprint, matches, Scene::Flight, is_active);
            let parts = self.world().flow.parts_of(vessel).to_vec();
            parts.into_iter().for_each(|part| restore_timers(&mut self.world_mut(), part));
            blueprint
                .state
                .unloaded_at
                .into_iter()
                .for_each(|since| self.put_to_sleep(vessel, since));
        }
        match game.editor.map(|blueprint| self.edit(Some(&blueprint))) {
            Some(Ok(_)) => self.world_mut().course.kept_craft = None,
            failed => self.diagnose(failed.and_then(Result::err)),
        }
    }
}
