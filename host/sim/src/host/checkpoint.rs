//! A save that also holds what a reload would keep, for another process to go on from.

use std::sync::Arc;

use crossfeed_config::Node;
use crossfeed_sdk::Value;

use super::Host;
use crate::ModuleId;
use crate::format::{Edit, Extras, escaped};
use crate::save::{self, node_value, value_node};

/// The type of the extras' children that each hold a name and its value.
const LIVE: &str = "LIVE";

impl Host {
    /// The text of that save. It calls no hook, so taking it changes nothing in the run.
    pub fn checkpoint(&self) -> String {
        let vessels: Vec<_> = self.world().present().collect();
        let modules: Vec<ModuleId> =
            vessels.into_iter().flat_map(|vessel| self.modules_on(vessel)).collect();
        let before: Vec<_> =
            modules.iter().map(|&id| self.world().module(id).saved.node.clone()).collect();
        for &id in &modules {
            self.note_stalls(id);
            let module = self.world().module(id).clone();
            let Some(schema) =
                module.schema.as_ref().filter(|_| self.live(id).is_some() && !module.saved.unread)
            else {
                continue;
            };
            let mut node = module
                .saved
                .node
                .as_deref()
                .cloned()
                .unwrap_or_else(|| save::blank(&module, schema));
            save::write_settings(&mut node, &module, schema);
            let legacy = self.legacy(id, Some(schema));
            // Fields that are back at the prefab's values must not be loaded from an older save.
            self.write_state(id, &mut node, |_| true);
            let mut extras = Node::clone(&Extras::of(&node));
            extras.set_children(
                LIVE,
                legacy.named_values().filter_map(|(name, value)| {
                    let mut live = Node::new(LIVE, None);
                    live.set("name", name);
                    live.children.push(value_node(value)?);
                    Some(Arc::new(live))
                }),
            );
            Extras::put(&mut node, extras);
            self.world_mut().module_mut(id).saved.node = Some(Arc::new(node));
        }
        let text = escaped(&save::write_game(&self.world())).to_string();
        modules
            .into_iter()
            .zip(before)
            .for_each(|(id, node)| self.world_mut().module_mut(id).saved.node = node);
        text
    }

    /// Gives a module that has just been loaded what a checkpoint holds beyond a save.
    pub(super) fn restore_checkpoint(&self, id: ModuleId, node: &mut Arc<Node>) {
        let mut extras = Node::clone(&Extras::of(node));
        let (Some(live), Some(schema)) = (
            self.live(id).filter(|_| extras.child(LIVE).is_some()),
            self.world().module(id).schema.clone(),
        ) else {
            return;
        };
        for saved in extras.children_of(LIVE) {
            let (name, value) = (
                saved.value("name").unwrap_or_default(),
                saved.children.first().and_then(|it| node_value(it)),
            );
            let fitting = |value: Value| match schema.field(name) {
                Some(field) => field.typed(&value, None).ok().filter(|_| !field.computed),
                None => Some(value),
            };
            value
                .and_then(fitting)
                .into_iter()
                .for_each(|value| _ = live.instance.set(name, &value));
        }
        extras.set_children(LIVE, []);
        Extras::put(Arc::make_mut(node), extras);
    }
}
