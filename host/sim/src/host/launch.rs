//! Builds a vessel from a blueprint: copies of the prefabs, saved state, and the start phases.

use std::sync::Arc;

use crossfeed_config::{Diagnostic, Diagnostics, Node, unknown};
use crossfeed_flow::{PartId, VesselId};
use crossfeed_sdk::Hook;

use super::Host;
use super::loading::problems_of;
use super::matching::{match_nodes, unmatched};
use super::scenes::Start;
use crate::blueprint::PartPlan;
use crate::schema::Origin;
use crate::world::{Module, module_id};
use crate::{Blueprint, Scene};

/// How many vessels may be in flight for another to be launched.
const MAX_VESSELS: usize = 10_000;
/// One that is gone still takes room, so that its handles can say so.
const MAX_VESSELS_MADE: usize = 250_000;

/// For each part of a blueprint, the place of each module's saved node, and the nodes left over.
pub(super) type Matches = Vec<(Vec<Option<usize>>, Vec<Arc<Node>>)>;

impl Host {
    /// Launches a vessel, which becomes the active one. That closes the editor.
    ///
    /// The error sums up why not; the details are among the host's diagnostics.
    pub fn launch(&self, blueprint: &Blueprint) -> Result<VesselId, Diagnostic> {
        if self.world().flying.len() >= MAX_VESSELS {
            return Err(
                format!("nothing is launched while {MAX_VESSELS} vessels are in flight").into()
            );
        }
        if self.world().vessels.len() >= MAX_VESSELS_MADE {
            return Err(format!(
                "nothing is launched once a run has made {MAX_VESSELS_MADE} vessels"
            )
            .into());
        }
        let matches = self.vet(blueprint)?;
        self.close_editor();
        Ok(self.build(blueprint, matches, Scene::Flight, true))
    }

    /// Finds all that would stop a launch before anything is made.
    pub(super) fn vet(&self, blueprint: &Blueprint) -> Result<Matches, Diagnostic> {
        blueprint.parts.iter().for_each(|plan| self.supply(plan.def));
        let (world, classes) = (self.world(), self.classes.borrow());
        world.check_supply(blueprint.parts.len())?;
        let (mut matches, mut problems) = (Matches::new(), Diagnostics::new());
        for plan in &blueprint.parts {
            let def = &world.catalog.parts[plan.def];
            let prefab = self.prefab(def);
            if prefab.broken {
                let message = format!(
                    "`{}` cannot fly, for the errors in part `{}`",
                    blueprint.name, def.name
                );
                return Err(Diagnostic::error(message).at(plan.span.clone()));
            }
            let modules: Vec<_> =
                world.part(prefab.part).modules.iter().map(|&id| world.module(id)).collect();
            let matched = match_nodes(&classes, &modules, &plan.saved_modules, blueprint.origin);
            for (schema, place) in modules
                .iter()
                .zip(&matched)
                .filter_map(|(module, place)| module.schema.as_ref().zip(*place))
            {
                problems.extend(problems_of(
                    schema,
                    &plan.saved_modules[place],
                    blueprint.origin,
                    &world.catalog,
                ));
            }
            let orphans = unmatched(&modules, &plan.saved_modules, &matched);
            problems.extend(orphans.iter().filter_map(|node| {
                let slip = (blueprint.origin == Origin::Hand)
                    .then(|| no_such_module(&def.name, &modules, node));
                slip.flatten().or_else(|| self.orphan_warning(&def.name, node))
            }));
            matches.push((matched, orphans));
        }
        let failed = problems.iter().any(Diagnostic::is_error);
        self.diagnose(problems);
        match failed {
            true => {
                Err(format!("`{}` cannot fly, for the errors in its file", blueprint.name).into())
            }
            false => Ok(matches),
        }
    }

    fn orphan_warning(&self, part: &str, node: &Node) -> Option<Diagnostic> {
        let name = node.value("name").unwrap_or_default();
        // The game adds some of its own modules to parts as it runs, and takes others off.
        let is_games = self.world().catalog.inert.contains_key(name);
        let id = module_id(node).map(|id| format!(" with the id `{id}`")).unwrap_or_default();
        let message = format!(
            "part `{part}` has no module to take this saved `{name}`{id}, so it is kept as it is"
        );
        (!is_games && self.is_first(format!("orphan {name}")))
            .then(|| Diagnostic::warning(message).at(node.span()))
    }

    pub(super) fn build(
        &self,
        blueprint: &Blueprint,
        matches: Matches,
        scene: Scene,
        is_active: bool,
    ) -> VesselId {
        self.undisturbed(|| {
            let vessel = self.world_mut().add_vessel(blueprint.name.as_str().into(), Some(scene));
            let parts: Vec<PartId> =
                blueprint.parts.iter().map(|plan| self.make_part(vessel, plan)).collect();
            let (mut world, mut saved) = (self.world_mut(), Vec::<Option<Arc<Node>>>::new());
            for ((plan, &part), (matched, orphans)) in
                blueprint.parts.iter().zip(&parts).zip(matches)
            {
                world.part_mut(part).target = plan.target.map(|target| parts[target]);
                world.part_mut(part).orphans = orphans;
                plan.parent
                    .into_iter()
                    .for_each(|parent| world.attach(part, parts[parent], plan.joint.clone()));
                plan.mirrors.into_iter().for_each(|first| world.mirror(part, parts[first]));
                saved.extend(
                    matched.into_iter().map(|place| Some(plan.saved_modules[place?].clone())),
                );
            }
            let (state, own) = (blueprint.state, world.vessel_mut(vessel));
            (own.throttle, own.cockpit, own.last_fired) =
                (state.throttle, state.cockpit, state.last_fired);
            own.saved = blueprint.saved.clone();
            world.flow.set_delta_v_spent(vessel, state.delta_v);
            world.active = is_active.then_some(vessel).or(world.active);
            world.editing = (scene == Scene::Editor).then_some(vessel).or(world.editing);
            drop(world);

            parts.iter().for_each(|&part| self.instantiate_from_prefab(part));
            let modules = self.modules_on(vessel);
            for (&module, saved) in modules.iter().zip(saved) {
                self.call_hook(module, Hook::OnAwake, &[]);
                saved.into_iter().for_each(|node| self.load_saved(module, node, blueprint.origin));
            }
            self.start(&modules, Start::default());
            self.restore_stalls(&modules);
            if is_active {
                self.world_mut().record_launch(vessel);
            }
            vessel
        })
    }

    fn make_part(&self, vessel: VesselId, plan: &PartPlan) -> PartId {
        let prefab = self.prefab(&self.world().catalog.parts[plan.def]);
        let world = &mut *self.world_mut();
        let id = world.copy_part(vessel, plan.id.clone(), prefab.part, plan.tanks.as_deref());
        plan.crossfeed.into_iter().for_each(|open| world.flow.set_crossfeed(id, open));
        let part = world.part_mut(id);
        (part.stage, part.activated, part.priority_offset) =
            (plan.stage, plan.activated, plan.priority);
        (part.crew, part.given_crossfeed) = (plan.crew.unwrap_or(part.crew), plan.crossfeed);
        (part.saved_modifiers, part.saved) = (plan.saved_modifiers, plan.saved.clone());
        world.reweigh(id);
        id
    }
}

/// The error for a node whose name is that of none of a part's modules.
fn no_such_module(part: &str, modules: &[&Module], node: &Node) -> Option<Diagnostic> {
    let (name, names) = (node.value("name")?, || modules.iter().map(|module| &*module.name));
    let message = format!("part `{part}` has no module `{name}`");
    let error = || Diagnostic { message, ..unknown("module", name, names()).at(node.span()) };
    names().all(|own| own != name).then(error)
}
