//! Has modules save themselves, and gives the text of a file.

use std::sync::Arc;

use crossfeed_config::{Diagnostic, Node};
use crossfeed_flow::VesselId;
use crossfeed_sdk::{Hook, Value};

use super::Host;
use crate::format::{Edit, Extras, escaped};
use crate::{Field, ModuleId, save};

/// The formats that hold one vessel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VesselFormat {
    Craft,
    Toml,
}

impl Host {
    /// The text of an `.sfs` file that holds every vessel.
    pub fn game_text(&self) -> String {
        self.undisturbed(|| {
            let vessels: Vec<VesselId> = self.world().present().collect();
            vessels.into_iter().for_each(|vessel| self.save_modules(vessel));
            let classes = self.classes.borrow();
            let dice = classes.values().filter_map(|class| {
                class.dice().map(|dice| (class.schema().owner.to_string(), dice))
            });
            self.world_mut().course.dice.extend(dice);
            escaped(&save::write_game(&self.world())).to_string()
        })
    }

    pub fn vessel_text(
        &self,
        vessel: VesselId,
        format: VesselFormat,
    ) -> Result<String, Diagnostic> {
        self.undisturbed(|| match format {
            VesselFormat::Craft => self.craft_of(vessel).map(|craft| escaped(&craft).to_string()),
            VesselFormat::Toml => {
                self.save_parts(vessel).and_then(|()| save::write_toml(&self.world(), vessel))
            }
        })
    }

    pub(super) fn craft_of(&self, vessel: VesselId) -> Result<Node, Diagnostic> {
        self.save_parts(vessel).map(|()| save::write_craft(&self.world(), vessel, ""))
    }

    fn save_parts(&self, vessel: VesselId) -> Result<(), Diagnostic> {
        self.world().flow.parts_of(vessel).first().ok_or("this vessel has no parts")?;
        self.save_modules(vessel);
        Ok(())
    }

    pub(super) fn save_modules(&self, vessel: VesselId) {
        self.modules_on(vessel).into_iter().for_each(|module| self.save_module(module));
    }

    /// Brings a module's saved node up to date, as far as it can be.
    pub(super) fn save_module(&self, id: ModuleId) {
        self.world_mut().note_claims(id);
        let mut module = self.world().module(id).clone();
        let Some(schema) = module.schema.clone().filter(|_| !module.saved.unread) else { return };
        let mut node =
            module.saved.node.as_deref().cloned().unwrap_or_else(|| Node::new("MODULE", None));
        save::stamp(&mut node, &module, &schema);
        if self.live(id).is_some() {
            self.write_state(id, &mut node, |_| true);
        }
        save::write_settings(&mut node, &module, &schema);
        if schema.has(Hook::OnSave) && self.is_running(id) {
            let given = save::hosts_share(&node, &module, &schema);
            if let Some(written) = self.have_written(id, Hook::OnSave, Arc::new(given.clone()), &[])
            {
                save::merge(&mut node, &given, &written, &mut module.saved.claims, &schema);
                save::stamp(&mut node, &module, &schema);
            }
        }
        let mut world = self.world_mut();
        let saved = &mut world.module_mut(id).saved;
        (saved.node, saved.claims) = (Some(Arc::new(node)), module.saved.claims);
        drop(world);
        self.note_stalls(id);
    }

    /// Notes in a module's saved node which of its processes are waiting for supply.
    pub(super) fn note_stalls(&self, id: ModuleId) {
        let world = &mut *self.world_mut();
        let processes = world.module(id).processes.clone().into_iter().enumerate();
        let stalled = processes.filter(|&(_, process)| world.flow_for(process).is_stalled(process));
        let places: Vec<usize> = stalled.map(|(place, _)| place).collect();
        let module = world.module_mut(id);
        let Some(schema) =
            module.schema.clone().filter(|_| module.saved.node.is_some() || !places.is_empty())
        else {
            return;
        };
        let mut node = module
            .saved
            .node
            .take()
            .map_or_else(|| save::blank(module, &schema), Arc::unwrap_or_clone);
        let mut extras = Node::clone(&Extras::of(&node));
        extras.set_all("stalled", places);
        Extras::put(&mut node, extras);
        module.saved.node = Some(Arc::new(node));
    }

    /// Writes the chosen persistent fields. One that no longer holds its type keeps its old line.
    pub(super) fn write_state(
        &self,
        id: ModuleId,
        node: &mut Node,
        is_chosen: impl Fn(&Field) -> bool,
    ) {
        let Some(schema) = self.world().module(id).schema.clone() else { return };
        let (prefab, place) = self.origin_of(id);
        let prefabs = self.snapshots(&prefab)[place].as_ref();
        let fields = schema
            .fields
            .iter()
            .enumerate()
            .filter(|(_, field)| field.persistent && is_chosen(field));
        save::write_fields(
            node,
            fields.filter_map(|(index, field)| {
                let in_prefab = prefabs.map_or(&Value::Nil, |snapshot| &snapshot.fields[index]);
                Some((field, self.read_field(id, field)?, in_prefab))
            }),
        );
    }
}
