//! Builds the prefab of each part: the original that every part in flight is a copy of.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Diagnostics, Entry, Node, did_you_mean};
use crossfeed_flow::PartId;
use crossfeed_sdk::{Hook, Value};

use super::{Host, Live};
use crate::catalog::{PartDef, report};
use crate::ops::Handled;
use crate::schema::{Origin, Reading};
use crate::{ModuleId, Snapshot};

pub(super) struct Prefab {
    pub part: PartId,
    pub broken: bool,
    /// By module, taken when the first copy is made.
    pub snapshots: OnceCell<Rc<[Option<Snapshot>]>>,
}

impl Host {
    /// Builds the prefabs that the catalog's parts lack so far, once all classes are added.
    ///
    /// `explain` may have a hint for the name of a module that no mod defines.
    pub fn build_prefabs(&self, explain: &dyn Fn(&str) -> Option<String>) {
        let built = self.prefabs.borrow().len();
        let defs: Vec<Rc<PartDef>> =
            self.world().catalog.parts.values().skip(built).cloned().collect();
        for def in defs {
            let mut problems = Diagnostics::new();
            let part = self.build_prefab(&def, explain, &mut problems);
            let broken = def.broken || problems.iter().any(Diagnostic::is_error);
            self.diagnose(problems);
            self.prefabs.borrow_mut().push(Prefab { part, broken, snapshots: OnceCell::new() });
        }
    }

    fn build_prefab(
        &self,
        def: &Rc<PartDef>,
        explain: &dyn Fn(&str) -> Option<String>,
        problems: &mut Diagnostics,
    ) -> PartId {
        let holder = self.world_mut().add_vessel(def.name.clone(), false);
        let part = self.world_mut().add_part(holder, def.name.clone(), def.clone(), &def.tanks);
        let mut modules = Vec::new();
        for node in def.node.children_of("MODULE") {
            // The game passes over a module with no name.
            let Ok(name) = node
                .required("name")
                .map_err(|e| problems.push(Diagnostic::warning(e.message).at(e.span)))
            else {
                continue;
            };
            let schema =
                self.classes.borrow().get(name.value()).map(|class| class.schema().clone());
            let module = self.world_mut().add_module(
                part,
                name.value().into(),
                node.clone(),
                schema.clone(),
            );
            match schema {
                Some(schema) => {
                    let fields = schema.fields.iter().map(|field| field.default.clone()).collect();
                    self.instantiate(module, &Snapshot { fields, custom: vec![] });
                    modules.push((module, node));
                }
                None => problems.extend(self.unknown_module(name, explain)),
            }
        }
        for (module, node) in modules {
            self.call_hook(module, Hook::OnAwake, &[]);
            self.load(module, node, Origin::Config, problems);
            if !problems.iter().any(Diagnostic::is_error) {
                self.call_hook(module, Hook::GetInfo, &[]);
            }
        }
        part
    }

    fn unknown_module(
        &self,
        entry: &Entry,
        explain: &dyn Fn(&str) -> Option<String>,
    ) -> Option<Diagnostic> {
        let (name, world, classes) = (entry.value(), self.world(), self.classes.borrow());
        if world.catalog.inert.contains_key(name)
            || !self.is_first(format!("unknown module {name}"))
        {
            return None;
        }
        let known = classes
            .keys()
            .map(|name| &**name)
            .chain(world.catalog.inert.keys().map(String::as_str));
        let warning = Diagnostic::warning(format!("unknown module `{name}`, which will be inert"));
        Some(warning.at(entry.span()).hint(explain(name).or_else(|| did_you_mean(name, known))))
    }

    /// Gives a module its instance. No hook is called.
    pub(super) fn instantiate(&self, id: ModuleId, state: &Snapshot) {
        let (name, part, vessel) = {
            let world = self.world();
            let module = world.module(id);
            (module.name.clone(), module.part, world.flow.vessel_of(module.part))
        };
        let Some(class) = self.classes.borrow().get(&name).cloned() else { return };
        let made = class.instantiate(id.handle(), part.handle(), state);
        match made.and_then(|instance| instance.set_vessel(vessel.handle()).map(|()| instance)) {
            Ok(instance) => {
                let mut instances = self.instances.borrow_mut();
                let length = instances.len().max(id.index() + 1);
                instances.resize(length, None);
                instances[id.index()] =
                    Some(Rc::new(Live { id, instance, running: Cell::new(true) }));
            }
            Err(error) => self.fault(id, "its creation", *error),
        }
    }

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
        let values = Reading { catalog: &self.world().catalog, origin, diagnostics: problems }
            .fields(&schema.fields, node);
        if let Some(enabled) = report(node.read("isEnabled", Entry::boolean), problems).flatten() {
            self.world_mut().set_enabled(id, enabled);
        }
        if let Some(staged) =
            report(node.read("stagingEnabled", Entry::boolean), problems).flatten()
        {
            self.world_mut().set_staging_enabled(id, staged);
        }
        if problems[known_problems..].iter().any(Diagnostic::is_error) {
            return;
        }
        self.enter(&live, Hook::OnLoad.name(), |instance| {
            let mut given =
                schema.fields.iter().zip(values).filter_map(|(field, value)| Some((field, value?)));
            given.try_for_each(|(field, value)| instance.set(&field.name, &value))
        });
        if schema.has(Hook::OnLoad) {
            let source = if origin == Origin::Config { "config" } else { "save" };
            let node = Value::from(self.world_mut().node_handle(node));
            self.call_hook(id, Hook::OnLoad, &[node, source.into()]);
        }
    }
}
