//! Builds the prefab of each part: the original that every other part is a copy of.

use std::cell::OnceCell;
use std::rc::Rc;

use crossfeed_config::{Diagnostic, Diagnostics, did_you_mean};
use crossfeed_flow::PartId;
use crossfeed_sdk::{Hook, Value};

use super::Host;
use super::matching::{Classes, class_named};
use crate::catalog::PartDef;
use crate::schema::Origin;
use crate::world::Module;
use crate::{Catalog, ModuleId, Snapshot};

/// May have a hint for the name of a module that no mod defines.
pub type Explainer<'a> = &'a dyn Fn(&str) -> Option<String>;

pub(crate) struct Prefab {
    pub part: PartId,
    pub broken: bool,
    /// By module, taken when the first copy is made.
    snapshots: OnceCell<Vec<Option<Snapshot>>>,
}

impl Host {
    /// Builds the prefabs that the catalog's parts lack so far, once all classes are added, unless
    /// that is [deferred](Host::defer_prefabs).
    pub fn build_prefabs(&self, explain: Explainer) {
        if self.supplier.borrow().is_none() {
            let count = self.world().catalog.parts.len();
            (0..count).for_each(|place| self.build_prefab(place, explain));
        }
    }

    pub(super) fn build_prefab(&self, place: usize, explain: Explainer) {
        let def = self.world().catalog.parts[place].clone();
        if !self.has_prefab(&def) {
            let holder = self.world_mut().add_vessel(def.name.clone(), None);
            let part = self.world_mut().add_part(holder, def.name.clone(), def.clone(), &def.tanks);
            self.furnish_prefab(part, &[], explain);
        }
    }

    pub(super) fn has_prefab(&self, def: &PartDef) -> bool {
        self.prefabs.borrow().contains_key(&Catalog::part_key(&def.name))
    }

    /// Makes and loads the modules of a prefab that has none, in the places of `replaced`.
    pub(super) fn furnish_prefab(
        &self,
        part: PartId,
        replaced: &[Option<ModuleId>],
        explain: Explainer,
    ) {
        let def = self.world().part(part).def.clone();
        // The game passes over a module with no name.
        let nameless =
            def.node.children_of("MODULE").filter_map(|node| node.required("name").err());
        let mut problems: Diagnostics =
            nameless.map(|e| Diagnostic::warning(e.message).at(e.span)).collect();
        let mut loading = Vec::new();
        let modules = modules_of(&def, part, &self.classes.borrow());
        for (place, module) in modules.into_iter().enumerate() {
            let (schema, config) = (module.schema.clone(), module.config.clone());
            problems.extend(self.unknown_module(&module, explain));
            let id = self.world_mut().add_module(module, replaced.get(place).copied().flatten());
            self.set_live(id, None);
            if let Some(schema) = schema {
                let fields = schema.fields.iter().map(|field| field.default.clone()).collect();
                self.instantiate(id, &Snapshot { fields, custom: vec![] });
                loading.push((id, config, schema));
            }
        }
        for (id, config, schema) in loading {
            self.call_hook(id, Hook::OnAwake, &[]);
            let work = || self.world().module(id).processes.len();
            let before = work();
            self.load(id, &config, Origin::Config, &mut problems);
            if work() > before && self.is_first(format!("process in on_load {}", schema.name)) {
                let message = format!(
                    "{} makes a process in on_load, where no new part gets it",
                    schema.name
                );
                let warning = Diagnostic::warning(message).at(schema.span.clone());
                problems.push(warning.hint("make it in on_start".to_owned()));
            }
            if schema.has(Hook::GetInfo) && !problems.iter().any(Diagnostic::is_error) {
                let info = self.call(id, Hook::GetInfo.name(), &[], true);
                self.world_mut().module_mut(id).info =
                    info.as_ref().and_then(Value::as_text).map(Rc::from);
            }
        }
        let broken = def.broken || problems.iter().any(Diagnostic::is_error);
        self.diagnose(problems);
        let prefab = Prefab { part, broken, snapshots: OnceCell::new() };
        self.prefabs.borrow_mut().insert(Catalog::part_key(&def.name), Rc::new(prefab));
    }

    pub(crate) fn prefab(&self, def: &PartDef) -> Rc<Prefab> {
        self.prefabs.borrow()[&Catalog::part_key(&def.name)].clone()
    }

    /// The state of each of a prefab's modules that is running.
    pub(super) fn snapshots<'a>(&self, prefab: &'a Prefab) -> &'a [Option<Snapshot>] {
        prefab.snapshots.get_or_init(|| self.snapshots_of(prefab.part))
    }

    pub(super) fn snapshots_of(&self, part: PartId) -> Vec<Option<Snapshot>> {
        let modules = self.world().part(part).modules.clone();
        modules.into_iter().map(|module| self.snapshot(module)).collect()
    }

    fn unknown_module(&self, module: &Module, explain: Explainer) -> Option<Diagnostic> {
        let (name, world, classes) = (&*module.name, self.world(), self.classes.borrow());
        let is_known = module.schema.is_some() || world.catalog.inert.contains_key(name);
        if is_known || !self.is_first(format!("unknown module {name}")) {
            return None;
        }
        let known = classes
            .keys()
            .map(|name| &**name)
            .chain(world.catalog.inert.keys().map(String::as_str));
        let warning = Diagnostic::warning(format!("unknown module `{name}`, which will be inert"));
        let span = module.config.entry("name")?.span();
        Some(warning.at(span).hint(explain(name).or_else(|| did_you_mean(name, known))))
    }
}

/// The modules that a config gives a part.
pub(super) fn modules_of(def: &PartDef, part: PartId, classes: &Classes) -> Vec<Module> {
    let modules = def.node.children_of("MODULE").filter_map(|node| {
        let name = node.required("name").ok()?.value();
        let schema = class_named(classes, name).map(|class| class.schema().clone());
        Some(Module::new(part, name, node.clone(), schema))
    });
    modules.collect()
}
