//! Puts a vessel in flight: copies of the prefabs, saved state, and the start phases.

use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Diagnostics, Node, near_miss, unknown};
use crossfeed_flow::{PartId, TankId, VesselId};
use crossfeed_sdk::{Handle, HandleKind, Hook, Value};

use super::Host;
use crate::blueprint::PartPlan;
use crate::ops::Handled;
use crate::schema::{Origin, Reading};
use crate::world::module_id;
use crate::{Blueprint, ModuleId, Schema, Snapshot, Status, World};

/// The keys of a saved MODULE node that are the host's own.
const HOST_KEYS: [&str; 5] = ["name", "moduleID", "engineID", "isEnabled", "stagingEnabled"];

impl Host {
    /// Launches a vessel, which becomes the active one.
    ///
    /// The error sums up why not; the details are among the host's diagnostics.
    pub fn launch(&self, blueprint: &Blueprint) -> Result<VesselId, Diagnostic> {
        let saved = self.vet(blueprint)?;
        let vessel = self.world_mut().add_vessel(blueprint.name.as_str().into(), true);
        let parts: Vec<PartId> =
            blueprint.parts.iter().map(|plan| self.copy_part(vessel, plan)).collect();
        for (plan, &part) in blueprint.parts.iter().zip(&parts) {
            let mut world = self.world_mut();
            world.parts[part.index()].target = plan.target.map(|target| parts[target]);
            if let Some(parent) = plan.parent {
                world.attach(part, parts[parent], plan.joint.clone());
            }
        }
        self.world_mut().active = Some(vessel);
        blueprint
            .parts
            .iter()
            .zip(&parts)
            .for_each(|(plan, &part)| self.copy_instances(plan.def, part));

        let modules: Vec<ModuleId> = self.world().modules_on(vessel).collect();
        for (&module, saved) in modules.iter().zip(saved) {
            self.call_hook(module, Hook::OnAwake, &[]);
            if let Some(node) = saved {
                // What is wrong with the node has been reported by `vet`.
                self.load(module, &node, blueprint.origin, &mut Diagnostics::new());
            }
        }
        let state = [Value::record([("scene", "flight".into()), ("reloaded", false.into())])];
        for (hook, args) in
            [(Hook::OnStart, &state[..]), (Hook::Start, &[]), (Hook::OnStartFinished, &[])]
        {
            modules.iter().for_each(|&module| self.call_hook(module, hook, args));
        }
        self.schedule.take();
        self.world_mut().record_launch(vessel);
        Ok(vessel)
    }

    /// Launches what a script gives: a file's path, or a table in the shape of a vessel file.
    pub(crate) fn launch_for_script(&self, given: &Value) -> Result<VesselId, Diagnostic> {
        let source = self.vessel_source.borrow().clone();
        let blueprint = match (given, source) {
            (Value::Text(path), Some(source)) => source(self, path)?,
            (Value::Map(_), _) => {
                let (file, mut problems) =
                    (Blueprint::node_from_table("vessel", given)?, Diagnostics::new());
                let blueprint =
                    Blueprint::by_hand(&file, "Vessel", &self.world().catalog, &mut problems);
                blueprint.ok_or_else(|| problems.swap_remove(0))?
            }
            _ => return Err(format!("a vessel is a file's path or a table, not {given}").into()),
        };
        self.launch(&blueprint)
    }

    /// Ends the scene: calls `on_destroy` on every module in flight.
    pub fn leave_scene(&self) {
        let world = self.world();
        let modules: Vec<ModuleId> =
            world.flying.iter().flat_map(|&v| world.modules_on(v)).collect();
        drop(world);
        for module in modules {
            self.call_hook(module, Hook::OnDestroy, &[]);
            self.live(module).into_iter().for_each(|live| live.running.set(false));
        }
        let mut world = self.world_mut();
        world.flying.clear();
        world.active = None;
        self.schedule.take();
    }

    /// Finds all that would stop a launch before anything is made. Returns each module's saved node.
    fn vet(&self, blueprint: &Blueprint) -> Result<Vec<Option<Arc<Node>>>, Diagnostic> {
        let (world, prefabs) = (self.world(), self.prefabs.borrow());
        let (mut saved, mut problems) = (Vec::new(), Diagnostics::new());
        for plan in &blueprint.parts {
            let prefab = world.part(prefabs[plan.def].part);
            if prefabs[plan.def].broken {
                let message = format!(
                    "`{}` cannot fly, for the errors in part `{}`",
                    blueprint.name, prefab.def.name
                );
                return Err(Diagnostic::error(message).at(plan.span.clone()));
            }
            let (matched, orphans) = match_saved(&world, &prefab.modules, plan, blueprint.origin);
            for (&module, node) in prefab.modules.iter().zip(&matched) {
                let (Some(schema), Some(node)) = (&world.module(module).schema, node) else {
                    continue;
                };
                let mut reading = Reading {
                    catalog: &world.catalog,
                    origin: blueprint.origin,
                    diagnostics: &mut problems,
                };
                reading.fields(&schema.fields, node);
                problems.extend(
                    HOST_KEYS[3..].iter().filter_map(|key| node.entry(key)?.boolean().err()),
                );
                if blueprint.origin == Origin::Hand && !schema.has(Hook::OnLoad) {
                    problems.extend(unread_keys(schema, node));
                }
            }
            for node in orphans {
                let name = node.value("name").unwrap_or_default();
                if !world.catalog.inert.contains_key(name)
                    && self.is_first(format!("orphan {name}"))
                {
                    let message = format!(
                        "part `{}` has no module to take this saved `{name}`",
                        prefab.def.name
                    );
                    problems.push(Diagnostic::warning(message).at(node.span()));
                }
            }
            saved.extend(matched);
        }
        let failed = problems.iter().any(Diagnostic::is_error);
        self.diagnose(problems);
        if failed {
            Err(format!("`{}` cannot fly, for the errors in its file", blueprint.name).into())
        } else {
            Ok(saved)
        }
    }

    /// Copies what the world knows of a prefab and its modules.
    fn copy_part(&self, vessel: VesselId, plan: &PartPlan) -> PartId {
        let original = self.prefabs.borrow()[plan.def].part;
        let world = &mut *self.world_mut();
        let tanks = plan.tanks.clone().unwrap_or_else(|| world.tanks_on(original).collect());
        let id = world.add_part(vessel, plan.id.clone(), world.part(original).def.clone(), &tanks);
        world.flow.set_crossfeed(id, world.flow.crossfeed(original));
        for module in world.part(original).modules.clone() {
            world.copy_module(module, id);
        }
        let part = &mut world.parts[id.index()];
        (part.stage, part.priority_offset, part.saved_modifiers) =
            (plan.stage, plan.priority, plan.saved_modifiers);
        world.reweigh(id);
        id
    }

    fn copy_instances(&self, def: usize, part: PartId) {
        let original = self.prefabs.borrow()[def].part;
        let snapshots = self.prefabs.borrow()[def].snapshots.get().cloned().unwrap_or_else(|| {
            let modules = self.world().part(original).modules.clone();
            let taken: Rc<[_]> = modules.into_iter().map(|module| self.snapshot(module)).collect();
            self.prefabs.borrow()[def].snapshots.get_or_init(|| taken).clone()
        });
        let modules = self.world().part(part).modules.clone();
        for (module, snapshot) in modules.into_iter().zip(snapshots.iter()) {
            let status = self.world().module(module).status;
            match snapshot {
                Some(snapshot) if snapshot.custom.is_empty() => self.instantiate(module, snapshot),
                Some(snapshot) => {
                    let custom = rehome_entries(&self.world(), &snapshot.custom, original, part);
                    self.instantiate(module, &Snapshot { fields: snapshot.fields.clone(), custom });
                }
                None if status == Status::Running => self.world_mut().stop_module(module),
                None => {}
            }
        }
    }
}

/// Pairs saved nodes with modules: by name and id, then the nth of a name, then by kinship.
/// Also returns the nodes that match nothing.
fn match_saved(
    world: &World,
    modules: &[ModuleId],
    plan: &PartPlan,
    origin: Origin,
) -> (Vec<Option<Arc<Node>>>, Vec<Arc<Node>>) {
    let mut unclaimed = plan.saved_modules.clone();
    let mut matched = vec![None; modules.len()];
    for pass in 0..3 {
        for (slot, &id) in matched.iter_mut().zip(modules).filter(|(slot, _)| slot.is_none()) {
            let module = world.module(id);
            let fits = |node: &Arc<Node>| {
                let (name, ids) = (
                    node.value("name").unwrap_or_default(),
                    module_id(node).zip(module_id(&module.config)),
                );
                let same_id = ids.map(|(saved, own)| saved == own);
                match pass {
                    0 => name == &*module.name && same_id == Some(true),
                    // The game's modules may be renumbered under a save, but a typo should be caught.
                    1 => {
                        name == &*module.name && !(origin == Origin::Hand && same_id == Some(false))
                    }
                    _ => {
                        name != &*module.name
                            && module.schema.as_ref().is_some_and(|schema| schema.is_a(name))
                    }
                }
            };
            *slot = unclaimed.iter().position(fits).map(|index| unclaimed.remove(index));
        }
    }
    (matched, unclaimed)
}

/// Warns of keys written by hand that nothing will read. Near misses have their own warning.
fn unread_keys(schema: &Schema, node: &Node) -> Diagnostics {
    let known = || schema.fields.iter().filter(|field| !field.computed).map(|field| &*field.name);
    let strays = node
        .entries
        .iter()
        .filter(|e| !HOST_KEYS.contains(&e.key()) && near_miss(e.key(), known()).is_none());
    let warn = |entry: &crossfeed_config::Entry| {
        let hints = unknown("field", entry.key(), known()).hints;
        let warning =
            Diagnostic::warning(format!("{} has no field `{}` to set", schema.name, entry.key()));
        Diagnostic { hints, ..warning.at(entry.span()) }
    };
    strays.map(warn).collect()
}

fn rehome_entries(
    world: &World,
    entries: &[(Value, Value)],
    from: PartId,
    to: PartId,
) -> Vec<(Value, Value)> {
    let entries = entries
        .iter()
        .map(|(key, value)| (rehome(world, key, from, to), rehome(world, value, from, to)));
    entries.filter(|(key, value)| !key.is_nil() && !value.is_nil()).collect()
}

/// Points the handles in a part's data at the same things on its copy.
fn rehome(world: &World, value: &Value, from: PartId, to: PartId) -> Value {
    let &Handle { kind, id } = match value {
        Value::List(items) => {
            return Value::list(items.iter().map(|item| rehome(world, item, from, to)));
        }
        Value::Map(entries) => return Value::Map(rehome_entries(world, entries, from, to).into()),
        Value::Handle(handle) => handle,
        _ => return value.clone(),
    };
    let sibling = world.part(from).modules.iter().position(|&module| module == ModuleId(id as u32));
    match (kind, sibling) {
        (HandleKind::Process | HandleKind::Link, _) => Value::Nil,
        (HandleKind::Module, Some(place)) => world.part(to).modules[place].handle().into(),
        (HandleKind::Part, _) if id == from.handle().id => to.handle().into(),
        (HandleKind::Vessel, _) if id == world.flow.vessel_of(from).handle().id => {
            world.flow.vessel_of(to).handle().into()
        }
        (HandleKind::Tank, _) if world.flow.part_of_tank(TankId(id as u32)) == from => world
            .flow
            .tank_on(to, world.flow.tank(TankId(id as u32)).resource)
            .map(Handled::handle)
            .into(),
        _ => value.clone(),
    }
}
