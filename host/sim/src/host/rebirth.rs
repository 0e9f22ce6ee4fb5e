//! Gives a module a new instance that carries on from its old one.

use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Diagnostics, Entry, Node};
use crossfeed_flow::PartId;
use crossfeed_sdk::{Hook, Value};

use super::Host;
use super::copies::rehome_entries;
use super::scenes::Start;
use crate::format::text_of;
use crate::save::blank;
use crate::schema::{Origin, Reading};
use crate::world::Module;
use crate::{Field, Member, ModuleId, Schema, Snapshot};

/// How a module had come to differ from its prefab.
pub(super) struct Legacy {
    old: Module,
    in_prefab: Module,
    fields: Vec<(Field, Value)>,
    /// With nil for what it had removed.
    custom: Vec<(Value, Value)>,
    /// Whether the new instance begins from the saved node, since the old one's state is of no use to it.
    via_save: bool,
}

impl Legacy {
    /// For a module that is new to its part, and may have found a saved node there.
    pub fn of_orphan(module: &Module) -> Legacy {
        Legacy {
            old: module.clone(),
            in_prefab: module.clone(),
            fields: vec![],
            custom: vec![],
            via_save: true,
        }
    }

    /// The fields and the custom data, by name.
    pub fn named_values(&self) -> impl Iterator<Item = (&str, &Value)> {
        let custom = self.custom.iter().filter_map(|(key, value)| Some((key.as_text()?, value)));
        self.fields.iter().map(|(field, value)| (&*field.name, value)).chain(custom)
    }

    pub fn saved_node(&self) -> Option<Arc<Node>> {
        self.old.saved.node.clone()
    }
}

impl Host {
    /// Starts a part's modules again, with the state that they have.
    pub(super) fn restart(&self, part: PartId) {
        let modules = self.world().part(part).modules.clone();
        let running: Vec<ModuleId> =
            modules.into_iter().filter(|&module| self.is_running(module)).collect();
        for &module in &running {
            let schema = self.world().module(module).schema.clone();
            let legacy = self.legacy(module, schema.as_ref());
            self.reset_to_prefab(module);
            self.rebuild(module, Some(legacy));
        }
        self.start(&running, Start { reloaded: true, away: 0.0 });
    }

    /// What a module leaves to an instance of `heir`, or with none to a later save.
    pub(super) fn legacy(&self, id: ModuleId, heir: Option<&Rc<Schema>>) -> Legacy {
        let schema = self.world().module(id).schema.clone();
        let live = self.live(id).filter(|_| !self.world().module(id).saved.unread);
        let via_save =
            live.is_none() || schema.as_ref().map(|it| it.version) != heir.map(|it| it.version);
        if via_save && live.is_some() {
            self.save_module(id);
        } else if let (Some(schema), Some(heir), false) = (&schema, heir, via_save) {
            self.shelve_lost_fields(id, schema, heir);
        }
        self.world_mut().note_claims(id);

        let (prefab, place) = self.origin_of(id);
        let (old, in_prefab) = {
            let world = self.world();
            (world.module(id).clone(), world.module(world.part(prefab.part).modules[place]).clone())
        };
        let (mut fields, mut custom) = (Vec::new(), Vec::new());
        if let (Some(schema), Some(live), Some(original)) =
            (schema, live, &self.snapshots(&prefab)[place])
        {
            // The instance may have stopped in any state, so what cannot be read is passed over.
            for (field, usual) in schema.fields.iter().zip(&original.fields) {
                let is_carried = !(field.computed || via_save && field.persistent);
                let Some(Ok(Member::Data(value))) =
                    is_carried.then(|| live.instance.get(&field.name))
                else {
                    continue;
                };
                fields.extend(
                    field
                        .typed(&value, None)
                        .ok()
                        .filter(|value| value != usual)
                        .map(|value| (field.clone(), value)),
                );
            }
            if let Some((now, dropped)) = live.instance.custom_data().ok().filter(|_| !via_save) {
                self.warn_of_losses(&schema, dropped);
                let world = self.world();
                let usual = rehome_entries(&world, &original.custom, &|from| {
                    (from == prefab.part).then_some(old.part)
                });
                let now = rehome_entries(&world, &now, &|_| None);
                let removed =
                    usual.iter().filter(|(key, _)| now.iter().all(|entry| entry.0 != *key));
                custom.extend(removed.map(|(key, _)| (key.clone(), Value::Nil)));
                custom.extend(now.into_iter().filter(|entry| !usual.contains(entry)));
            }
        }
        Legacy { old, in_prefab, fields, custom, via_save }
    }

    /// Puts the persistent fields that the heir lacks in the saved node, in case they come back.
    fn shelve_lost_fields(&self, id: ModuleId, schema: &Schema, heir: &Schema) {
        let is_lost = |field: &Field| field.persistent && heir.field(&field.name).is_none();
        if schema.fields.iter().any(is_lost) {
            let saved = self.world().module(id).saved.node.clone();
            let mut node =
                saved.map_or_else(|| blank(self.world().module(id), schema), Arc::unwrap_or_clone);
            self.write_state(id, &mut node, is_lost);
            self.world_mut().module_mut(id).saved.node = Some(Arc::new(node));
        }
    }

    /// Gives a module, whose record is as its prefab's, an instance with all that it has been left.
    pub(super) fn rebuild(&self, id: ModuleId, legacy: Option<Legacy>) {
        let ((prefab, place), part) = (self.origin_of(id), self.world().module(id).part);
        let mut snapshot = self.snapshots(&prefab)[place].clone();
        let custom = legacy.iter().flat_map(|legacy| &legacy.custom);
        // Only a snapshot can carry a key that is no name.
        if let Some(Snapshot { custom: own, .. }) = &mut snapshot {
            own.extend(custom.filter(|(key, _)| key.as_text().is_none()).cloned());
        }
        self.instantiate_copy(id, snapshot.as_ref(), &|from| (from == prefab.part).then_some(part));
        self.call_hook(id, Hook::OnAwake, &[]);
        let Some(legacy) = legacy else { return };
        match legacy.saved_node().filter(|_| legacy.via_save || !self.is_running(id)) {
            Some(node) => self.load_saved(id, node, Origin::Save),
            None => self.inherit_settings(id, &legacy),
        }
        let (Some(schema), Some(live)) = (self.world().module(id).schema.clone(), self.live(id))
        else {
            return;
        };
        let values = self.inherited_values(&schema, &legacy);
        self.enter(&live, "a reload", |instance| {
            values.iter().try_for_each(|(name, value)| instance.set(name, value))
        });
    }

    fn inherit_settings(&self, id: ModuleId, Legacy { old, in_prefab, .. }: &Legacy) {
        let world = &mut *self.world_mut();
        let module = world.module_mut(id);
        macro_rules! keep_if_changed {
            ($($setting:ident),*) => {$(
                if old.$setting != in_prefab.$setting {
                    module.$setting = old.$setting.clone();
                }
            )*};
        }
        keep_if_changed!(enabled, staging_enabled, modifiers, groups, ui);
        module.saved = old.copy_for(old.part).saved;
        world.reweigh(old.part);
    }

    /// What to set on the new instance, by name.
    fn inherited_values(&self, schema: &Schema, legacy: &Legacy) -> Vec<(Rc<str>, Value)> {
        let (catalog, mut values) = (&self.world().catalog, Vec::new());
        let is_new = |field: &&Field| {
            legacy.old.schema.as_ref().is_some_and(|old| old.field(&field.name).is_none())
        };
        let new_fields: Vec<Field> = schema.fields.iter().filter(is_new).cloned().collect();
        if let Some(node) = legacy.saved_node().filter(|_| !legacy.via_save) {
            let shelved =
                Reading { catalog, origin: Origin::Save, diagnostics: &mut Diagnostics::new() }
                    .fields(&new_fields, &node);
            values.extend(
                new_fields
                    .iter()
                    .zip(shelved)
                    .filter_map(|(field, value)| Some((field.name.clone(), value?))),
            );
        }
        let fields =
            legacy.fields.iter().map(|(field, value)| (Some(&field.name), value, Some(field)));
        let custom = legacy.custom.iter().map(|(key, value)| {
            (if let Value::Text(name) = key { Some(name) } else { None }, value, None)
        });
        for (name, value, was) in
            fields.chain(custom).filter_map(|(name, value, was)| Some((name?, value, was)))
        {
            let Some(field) = schema.field(name) else {
                values.extend(was.is_none().then(|| (name.clone(), value.clone())));
                continue;
            };
            let as_text = || field.parse(&Entry::new(name, &text_of(value)?, None), catalog).ok();
            let was_in_range = |number: &f64| {
                was.is_some_and(|was| was.tweakable && was.clamp(*number) == *number)
            };
            match field.typed(value, Some(catalog)).ok().or_else(as_text) {
                _ if field.computed || value.is_nil() && !field.default.is_nil() => {}
                Some(value) => {
                    let clamped = value
                        .as_finite()
                        .filter(was_in_range)
                        .and_then(|n| field.typed(&field.clamp(n).into(), None).ok());
                    values.push((name.clone(), clamped.unwrap_or(value)));
                }
                None => {
                    let message = format!(
                        "`{name}` of {} is now a {}, so what it held is lost",
                        schema.name,
                        field.type_name()
                    );
                    self.diagnose([Diagnostic::warning(message).at(schema.span.clone())]);
                }
            }
        }
        values
    }
}
