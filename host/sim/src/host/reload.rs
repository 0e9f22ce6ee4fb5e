//! Puts new code and configs under the running vessels, or if any step fails, changes nothing.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::Node;
use crossfeed_flow::{PartId, VesselId};
use indexmap::IndexMap;

use super::Host;
use super::matching::{Classes, class_named, is_anothers, match_nodes};
use super::prefabs::{Explainer, modules_of};
use super::rebirth::Legacy;
use super::scenes::Start;
use crate::catalog::PartDef;
use crate::schema::Origin;
use crate::world::{Module, Original};
use crate::{Catalog, ModuleId, Schema, Status};

/// What a reload does to one prefab, and to each copy of it.
struct Renewal {
    prefab: PartId,
    def: Rc<PartDef>,
    copies: Vec<PartId>,
    /// For each new module: its schema, the place of the old one that it follows, and whether it starts anew.
    modules: Vec<(Option<Rc<Schema>>, Option<usize>, bool)>,
}

impl Host {
    pub fn classes(&self) -> Classes {
        self.classes.borrow().clone()
    }

    /// Returns how many modules on vessels started anew, or `None` if the old code runs on.
    ///
    /// The catalog must be the host's, or its successor. A class that has not changed must be the same `Rc`.
    pub fn reload(&self, catalog: Catalog, classes: Classes, explain: Explainer) -> Option<usize> {
        self.undisturbed(|| {
            let timeline = std::mem::take(&mut self.world_mut().timeline);
            let (world, old_classes, prefabs) =
                (self.world().clone(), self.classes(), self.prefabs.borrow().clone());
            let (instances, faults) = (self.instances.borrow().clone(), self.faults());
            let running: Vec<_> =
                instances.iter().flatten().filter(|live| live.running.get()).cloned().collect();

            let started = self.renew(catalog, classes, explain).filter(|_| {
                let has_stopped = |id| {
                    world.module(id).status == Status::Running
                        && self.world().module(id).status == Status::Faulted
                };
                !world.present().flat_map(|vessel| world.modules_on(vessel)).any(has_stopped)
            });
            if started.is_none() {
                running.into_iter().for_each(|live| live.running.set(true));
                self.world.replace(world);
                self.classes.replace(old_classes);
                self.prefabs.replace(prefabs);
                self.instances.replace(instances);
                self.faults.replace(faults);
                self.pending.take();
            }
            self.schedule.take();
            self.world_mut().timeline.splice(..0, timeline);
            started
        })
        .inspect(|_| self.world_mut().nodes.close_unused_configs())
    }

    fn renew(&self, mut catalog: Catalog, classes: Classes, explain: Explainer) -> Option<usize> {
        let renewals = self.plan_renewals(&mut catalog, &classes);
        let homes = renewals
            .iter()
            .flat_map(|renewal| &renewal.copies)
            .map(|&part| self.world().flow.vessel_of(part));
        let homes: BTreeSet<VesselId> = homes.collect();
        let asleep: Vec<(VesselId, f64)> = homes
            .iter()
            .filter_map(|&vessel| Some((vessel, self.world().vessel(vessel).unloaded_at?)))
            .collect();
        asleep.iter().for_each(|&(vessel, _)| self.wake(vessel, 0.0));
        let legacies: Vec<Vec<_>> = renewals
            .iter()
            .map(|renewal| {
                renewal.copies.iter().map(|&part| self.legacies(part, renewal)).collect()
            })
            .collect();

        self.classes.replace(classes);
        self.world_mut().replace_catalog(catalog);
        let mut reborn: IndexMap<ModuleId, Option<Legacy>> = IndexMap::new();
        for (renewal, legacies) in renewals.iter().zip(legacies) {
            let was_broken = self.prefab(&renewal.def).broken;
            let before = self.renew_prefab(renewal, explain);
            if self.prefab(&renewal.def).broken && !was_broken && !renewal.copies.is_empty() {
                return None;
            }
            for (&part, legacies) in renewal.copies.iter().zip(legacies) {
                self.world_mut().follow_prefab(part, renewal.prefab, &before);
                reborn.extend(self.refit(part, renewal, legacies));
            }
        }
        self.build_prefabs(explain);

        let present: Vec<VesselId> =
            self.world().present().filter(|vessel| homes.contains(vessel)).collect();
        let in_order = present.into_iter().flat_map(|vessel| self.modules_on(vessel));
        let modules: Vec<ModuleId> =
            in_order.filter(|module| reborn.contains_key(module)).collect();
        self.faults.borrow_mut().retain(|fault| !reborn.contains_key(&fault.id));
        modules.iter().for_each(|module| self.set_live(*module, None));
        modules.iter().for_each(|module| self.rebuild(*module, reborn[module].take()));
        self.start(&modules, Start { reloaded: true, away: 0.0 });
        self.restore_stalls(&modules);
        asleep.into_iter().for_each(|(vessel, since)| self.put_to_sleep(vessel, since));
        Some(modules.iter().filter(|&&module| self.world().module(module).schema.is_some()).count())
    }

    /// Finds the prefabs that the change touches. A part that is in use stays in the catalog.
    fn plan_renewals(&self, catalog: &mut Catalog, classes: &Classes) -> Vec<Renewal> {
        let (world, old_classes) = (self.world(), self.classes());
        let mut copies: IndexMap<PartId, Vec<PartId>> = IndexMap::new();
        for &part in world.present().flat_map(|vessel| world.flow.parts_of(vessel)) {
            copies.entry(self.prefab(&world.part(part).def).part).or_default().push(part);
        }
        // Modules work out their rates from the resources' figures when they start.
        let resources_changed = world
            .catalog
            .resources()
            .zip(catalog.resources())
            .any(|(old, new)| (old.density, old.mode) != (new.density, new.mode));
        let misread = world.config_readers.iter().filter(|(kind, _)| {
            let [old, new] = [&world.catalog, &*catalog]
                .map(|catalog| catalog.configs_of(kind).cloned().collect::<Vec<_>>());
            !are_alike(&old, &new)
        });
        let misread: BTreeSet<&str> = misread.map(|(_, class)| &**class).collect();

        let (mut renewals, mut retired) = (Vec::new(), Vec::new());
        for (key, old_def) in world.catalog.parts.iter().filter(|part| self.has_prefab(part.1)) {
            let prefab = self.prefab(old_def).part;
            let copies = copies.swap_remove(&prefab).unwrap_or_default();
            if !catalog.parts.contains_key(key) && copies.is_empty() {
                retired.push((key.clone(), prefab));
                continue;
            }
            let def = catalog.parts.entry(key.clone()).or_insert_with(|| old_def.clone()).clone();
            let is_same_part = !resources_changed
                && is_alike(&world.part(prefab).def.node, &def.node)
                && def.broken == old_def.broken;
            let has_changed = |module: &Module| {
                let name = module.config.value("name").unwrap_or_default();
                let [old, new] = [&old_classes, classes]
                    .map(|all| class_named(all, name).map(|class| Rc::as_ptr(class).addr()));
                !is_same_part || old != new || misread.contains(&*module.name)
            };
            let old: Vec<&Module> =
                world.part(prefab).modules.iter().map(|&id| world.module(id)).collect();
            if is_same_part && !old.iter().any(|module| has_changed(module)) {
                continue;
            }
            let new = modules_of(&def, prefab, classes);
            let configs: Vec<Arc<Node>> = old.iter().map(|module| module.config.clone()).collect();
            let places = match is_same_part {
                true => (0..new.len()).map(Some).collect(),
                false => {
                    match_nodes(classes, &new.iter().collect::<Vec<_>>(), &configs, Origin::Save)
                }
            };
            let modules = new
                .iter()
                .zip(places)
                .map(|(module, place)| (module.schema.clone(), place, has_changed(module)));
            renewals.push(Renewal { prefab, def, copies, modules: modules.collect() });
        }
        drop(world);
        for (key, prefab) in retired {
            self.prefabs.borrow_mut().remove(&key);
            let holder = self.world().flow.vessel_of(prefab);
            self.modules_on(holder).into_iter().for_each(|module| self.set_live(module, None));
            self.world_mut().discard(holder);
        }
        renewals
    }

    /// What each of a part's modules leaves, by its old place. `None` for one that runs on.
    fn legacies(&self, part: PartId, renewal: &Renewal) -> Vec<Option<Legacy>> {
        let modules = self.world().part(part).modules.clone();
        let legacy = |(place, module)| match renewal.modules.iter().find(|new| new.1 == Some(place))
        {
            Some((_, _, false)) => None,
            heir => {
                self.note_stalls(module);
                Some(self.legacy(module, heir.and_then(|heir| heir.0.as_ref())))
            }
        };
        modules.into_iter().enumerate().map(legacy).collect()
    }

    /// Builds a prefab anew in its own place, so that reloads take no more room. Returns how it was.
    fn renew_prefab(&self, renewal: &Renewal, explain: Explainer) -> Original {
        let (mut world, part) = (self.world_mut(), renewal.prefab);
        let before = Original {
            crossfeed: world.flow.crossfeed(part),
            tanks: world.tanks_on(part).collect(),
        };
        let old = std::mem::take(&mut world.part_mut(part).modules);
        old.iter().for_each(|&module| world.end_work_of(module));
        world.refit_prefab(part, renewal.def.clone());
        drop(world);
        old.iter().for_each(|&module| self.set_live(module, None));
        self.faults.borrow_mut().retain(|fault| !old.contains(&fault.id));
        let replaced: Vec<_> =
            renewal.modules.iter().map(|new| new.1.map(|place| old[place])).collect();
        self.furnish_prefab(part, &replaced, explain);
        before
    }

    /// Gives a part the modules of its new prefab. Returns those that need instances.
    fn refit(
        &self,
        part: PartId,
        renewal: &Renewal,
        mut legacies: Vec<Option<Legacy>>,
    ) -> Vec<(ModuleId, Option<Legacy>)> {
        let mut world = self.world_mut();
        let (old, mut reborn) = (std::mem::take(&mut world.part_mut(part).modules), Vec::new());
        for (in_prefab, &(_, place, starts)) in
            world.part(renewal.prefab).modules.clone().into_iter().zip(&renewal.modules)
        {
            let (mut fresh, follows) =
                (world.module(in_prefab).copy_for(part), place.map(|place| old[place]));
            let legacy = match place {
                Some(place) if !starts => {
                    world.part_mut(part).modules.push(old[place]);
                    continue;
                }
                Some(place) => legacies[place].take(),
                None => {
                    let orphans = &mut world.part_mut(part).orphans;
                    let found =
                        match_nodes(&self.classes.borrow(), &[&fresh], orphans, Origin::Save)[0];
                    fresh.saved.node =
                        found.map(|place| match is_anothers(&orphans[place], &fresh) {
                            true => orphans[place].clone(),
                            false => orphans.remove(place),
                        });
                    Some(Legacy::of_orphan(&fresh))
                }
            };
            reborn.push((world.add_module(fresh, follows), legacy));
        }
        for (&module, legacy) in
            old.iter().zip(legacies).filter_map(|(module, legacy)| Some((module, legacy?)))
        {
            world.part_mut(part).orphans.extend(legacy.saved_node());
            world.end_work_of(module);
            world.close_saved_node(module);
            self.set_live(module, None);
            self.faults.borrow_mut().retain(|fault| fault.id != module);
        }
        world.reweigh(part);
        reborn
    }
}

fn is_alike(a: &Arc<Node>, b: &Arc<Node>) -> bool {
    fn lines(node: &Node) -> impl Iterator<Item = (&str, &str)> {
        node.entries.iter().map(|entry| (entry.key(), entry.value()))
    }
    Arc::ptr_eq(a, b)
        || a.kind() == b.kind() && lines(a).eq(lines(b)) && are_alike(&a.children, &b.children)
}

fn are_alike(a: &[Arc<Node>], b: &[Arc<Node>]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_alike(a, b))
}
