//! Fills a module from a node: its config, or what it saved.

use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Diagnostics, Entry, Node, near_miss, unknown};
use crossfeed_sdk::{Hook, Value};

use super::Host;
use crate::catalog::report;
use crate::format::Extras;
use crate::save::{saved_version, stamp};
use crate::schema::{Origin, Reading};
use crate::world::{Access, ID_KEYS, Saved, Ui};
use crate::{Catalog, Groups, Handled, ModuleId, Schema};

/// All that the host reads from a MODULE node.
struct Contents {
    /// In the order of the schema.
    fields: Vec<Option<Value>>,
    enabled: Option<bool>,
    staging_enabled: Option<bool>,
    groups: Vec<(Rc<str>, Groups)>,
    events: Vec<(Rc<str>, Ui)>,
}

impl Host {
    /// Fills a module's fields from a node and, if all is well with them, calls `on_load`.
    pub(super) fn load(
        &self,
        id: ModuleId,
        node: &Arc<Node>,
        origin: Origin,
        problems: &mut Diagnostics,
    ) {
        let schema = self.world().module(id).schema.clone();
        let (Some(schema), Some(live)) = (schema, self.live(id)) else { return };
        let known_problems = problems.len();
        let contents = read(&schema, node, origin, &self.world().catalog, problems);
        if problems[known_problems..].iter().any(Diagnostic::is_error) {
            return;
        }
        let mut world = self.world_mut();
        contents.enabled.into_iter().for_each(|on| world.set_enabled(id, on));
        contents.staging_enabled.into_iter().for_each(|on| world.set_staging_enabled(id, on));
        let module = world.module_mut(id);
        module.groups.extend(contents.groups);
        for (event, saved) in contents.events {
            let ui = module.ui.entry(event).or_default();
            (ui.visible, ui.label) =
                (saved.visible.or(ui.visible), saved.label.or(ui.label.take()));
        }
        drop(world);
        self.enter(&live, Hook::OnLoad.name(), |instance| {
            let given = schema.fields.iter().zip(contents.fields);
            given
                .filter_map(|(field, value)| Some((field, value?)))
                .try_for_each(|(field, value)| instance.set(&field.name, &value))
        });
        if schema.has(Hook::OnLoad) {
            let mut world = self.world_mut();
            let (handle, source) = match origin {
                Origin::Config => (world.nodes.config(node), "config"),
                _ => {
                    let open = world.nodes.open(node.clone(), Access::Load);
                    (*world.module_mut(id).saved.open.insert(open), "save")
                }
            };
            drop(world);
            self.call_hook(id, Hook::OnLoad, &[handle.handle().into(), source.into()]);
        }
    }

    /// Loads what a module saved, migrated if need be. Unless all goes well, the node is kept whole.
    pub(super) fn load_saved(&self, id: ModuleId, mut node: Arc<Node>, origin: Origin) {
        let module = self.world().module(id).clone();
        if let Some(schema) = module.schema.as_ref().filter(|_| origin == Origin::Hand) {
            stamp(Arc::make_mut(&mut node), &module, schema);
        }
        self.world_mut().module_mut(id).saved =
            Saved { node: Some(node.clone()), unread: true, ..Saved::default() };
        let Some(mut node) = module.schema.and_then(|schema| self.migrate(id, node, &schema))
        else {
            return;
        };
        let mut problems = Diagnostics::new();
        let given = self.given_crossfeed(&[id]);
        self.load(id, &node, origin, &mut problems);
        self.give_crossfeed(given);
        let (errors, warnings): (Diagnostics, _) =
            problems.into_iter().partition(Diagnostic::is_error);
        self.diagnose(warnings);
        errors.into_iter().take(1).for_each(|error| self.fault(id, Hook::OnLoad.name(), error));
        self.restore_checkpoint(id, &mut node);
        if self.is_running(id) {
            let saved = &mut self.world_mut().modules[id.index()].saved;
            (saved.node, saved.unread) = (Some(node), false);
        }
    }

    /// The node as this version of its module would have saved it. `None` if the module stops.
    fn migrate(&self, id: ModuleId, node: Arc<Node>, schema: &Schema) -> Option<Arc<Node>> {
        let check = |version: i64| match version <= schema.version {
            true => Ok(version),
            false => Err(Diagnostic::error(format!(
                "its data was saved by version {version} of it, and this is version {}",
                schema.version
            ))
            .at(node.span())
            .hint("the data is kept; install the newer mod to use it".to_owned())),
        };
        let version = saved_version(&node)
            .and_then(check)
            .map_err(|error| self.fault(id, Hook::OnLoad.name(), error))
            .ok()?;
        if version == schema.version {
            return Some(node);
        }
        let mut node = self.have_written(id, Hook::OnMigrate, node, &[version.into()])?;
        stamp(Arc::make_mut(&mut node), self.world().module(id), schema);
        Some(node)
    }

    /// Lets a hook change a node. `None` if the module has stopped, or stops now.
    pub(super) fn have_written(
        &self,
        id: ModuleId,
        hook: Hook,
        node: Arc<Node>,
        more: &[Value],
    ) -> Option<Arc<Node>> {
        let open = self.world_mut().nodes.open(node, Access::Write);
        self.call_hook(id, hook, &[&[open.handle().into()], more].concat());
        let written = self.world().nodes.whole(open);
        self.world_mut().nodes.close(open);
        self.is_running(id).then_some(written)
    }

    /// Makes the processes wait that were waiting for supply when their modules were saved.
    pub(super) fn restore_stalls(&self, modules: &[ModuleId]) {
        let world = &mut *self.world_mut();
        for module in modules.iter().map(|id| &world.modules[id.index()]) {
            let Some(extras) = module.saved.node.as_deref().map(Extras::of) else { continue };
            let places = extras
                .entries_of("stalled")
                .filter_map(|entry| entry.value().parse::<usize>().ok());
            places
                .filter_map(|place| module.processes.get(place))
                .for_each(|&id| world.flow.stall(id));
        }
    }
}

/// What would be wrong with loading a node. One that needs migrating is judged after that.
pub(super) fn problems_of(
    schema: &Schema,
    node: &Node,
    origin: Origin,
    catalog: &Catalog,
) -> Diagnostics {
    let mut problems = Diagnostics::new();
    if origin == Origin::Hand || report(saved_version(node), &mut problems) == Some(schema.version)
    {
        read(schema, node, origin, catalog, &mut problems);
    }
    if origin == Origin::Hand && !schema.has(Hook::OnLoad) {
        problems.extend(unread_keys(schema, node));
    }
    problems
}

fn read(
    schema: &Schema,
    node: &Node,
    origin: Origin,
    catalog: &Catalog,
    problems: &mut Diagnostics,
) -> Contents {
    let fields = Reading { catalog, origin, diagnostics: problems }.fields(&schema.fields, node);
    let [enabled, staging_enabled] = ["isEnabled", "stagingEnabled"]
        .map(|key| report(node.read(key, Entry::boolean), problems).flatten());
    let children = |kind| node.children_of(kind).flat_map(|list| &list.children);
    let events = children("EVENTS").filter_map(|saved| {
        let visible = saved.read("active", Entry::boolean).ok().flatten();
        let label = saved.value("guiName").map(Rc::from);
        Some((schema.event(saved.kind())?.name.clone(), Ui { visible, label, ..Ui::default() }))
    });

    let in_full = children("ACTIONS")
        .filter_map(|saved| Some((schema.action(saved.kind())?, saved.entry("actionGroup")?)));
    let mut given: Vec<_> =
        in_full.filter(|(_, entry)| entry.value() != "REPLACEWITHDEFAULT").collect();
    for entry in node.children_of("actions").flat_map(|short| &short.entries) {
        match schema.action(entry.key()) {
            Some(action) => given.push((action, entry)),
            None if origin == Origin::Hand => {
                problems.push(
                    unknown("action", entry.key(), schema.actions.iter().map(|a| &*a.name))
                        .at(entry.span()),
                );
            }
            None => {}
        }
    }
    let groups = given.into_iter().filter_map(|(action, entry)| {
        let groups = Groups::parse(entry.value()).map_err(|error| error.at(entry.span()));
        Some((action.name.clone(), report(groups, problems)?))
    });
    Contents {
        fields,
        enabled,
        staging_enabled,
        groups: groups.collect(),
        events: events.collect(),
    }
}

/// Warns of keys written by hand that nothing will read. Near misses have their own warning.
fn unread_keys(schema: &Schema, node: &Node) -> Diagnostics {
    let known = || schema.fields.iter().filter(|field| !field.computed).map(|field| &*field.name);
    let is_hosts =
        |key| ["name", "isEnabled", "stagingEnabled"].contains(&key) || ID_KEYS.contains(&key);
    let strays =
        node.entries.iter().filter(|e| !is_hosts(e.key()) && near_miss(e.key(), known()).is_none());
    let warn = |entry: &Entry| {
        let hints = unknown("field", entry.key(), known()).hints;
        let warning =
            Diagnostic::warning(format!("{} has no field `{}` to set", schema.name, entry.key()));
        Diagnostic { hints, ..warning.at(entry.span()) }
    };
    strays.map(warn).collect()
}
