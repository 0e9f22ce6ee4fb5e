//! Makes the host's catalog and classes from a database, at the start and for each reload.

use std::collections::BTreeMap;
use std::rc::Rc;

use crossfeed_config::Diagnostics;
use crossfeed_sim::{Catalog, Class, Classes, Host, Inert};

use crate::classes::{Inputs, Loader};
use crate::database::Database;
use crate::library::{Installed, plugin_files};
use crate::mods::Mod;

/// By mod.
pub(crate) type Code = BTreeMap<Rc<str>, ModCode>;

/// By mod: code that is yet to be taken in, or `None` for a mod that has gone.
pub(crate) type Waiting = BTreeMap<Rc<str>, Option<ModCode>>;

/// The classes that one mod has loaded.
#[derive(Clone)]
pub(crate) struct ModCode {
    pub source: Rc<Mod>,
    /// With the last good version of each that has failed since.
    pub classes: Vec<Rc<dyn Class>>,
    /// The names of the modules whose files, as they are now, cannot load.
    pub failed: Vec<String>,
    pub lost_plugin: bool,
    pub inputs: Vec<Inputs>,
    pub layout: Vec<String>,
}

impl ModCode {
    /// What is wrong with the code goes to the host's diagnostics.
    pub fn load(
        loader: &Loader,
        host: &Rc<Host>,
        installed: &Rc<Installed>,
        source: &Rc<Mod>,
    ) -> ModCode {
        let mut loaded = loader.load_mod(host, installed, source);
        loaded.classes.sort_by(|a, b| a.schema().name.cmp(&b.schema().name));
        host.diagnose(loaded.diagnostics);
        ModCode {
            source: source.clone(),
            layout: layout(source, &loaded.classes, installed),
            classes: loaded.classes,
            failed: loaded.failed,
            lost_plugin: loaded.lost_plugin,
            inputs: vec![loaded.inputs],
        }
    }

    pub fn is_behind(&self) -> bool {
        self.lost_plugin || self.failed.iter().any(|name| self.class(name).is_some())
    }

    pub fn class(&self, name: &str) -> Option<&Rc<dyn Class>> {
        self.classes.iter().find(|class| &*class.schema().name == name)
    }
}

/// All that decides what a mod's code is, beside the text of the files that it has read.
pub(crate) fn layout(
    source: &Mod,
    classes: &[Rc<dyn Class>],
    installed: &Installed,
) -> Vec<String> {
    let needed = source
        .manifest
        .dependencies
        .iter()
        .filter_map(|dependency| installed.named(&dependency.name));
    let files = [source].into_iter().chain(needed).flat_map(|each| &each.files);
    let libraries = files.filter(|file| file.path.starts_with("lib/") && file.lua_name().is_some());
    let ancestors = classes
        .iter()
        .flat_map(|class| &class.schema().ancestors)
        .map(|name| installed.modules.get(&**name));
    let own = installed.modules.values().filter(|(owner, _)| *owner == source.name);
    let modules = own.chain(ancestors.flatten()).map(|(_, location)| location);
    modules
        .chain(libraries.chain(plugin_files(source)).map(|file| &file.location))
        .map(|file| file.name())
        .collect()
}

pub(crate) fn load_code(
    loader: &Loader,
    host: &Rc<Host>,
    installed: &Rc<Installed>,
    database: &Database,
) -> Code {
    let mods = database.load_order.iter();
    mods.map(|each| (each.name.clone(), ModCode::load(loader, host, installed, each))).collect()
}

/// A user's class takes the place of a bundled one of its name.
pub(crate) fn classes_of(code: &Code) -> Classes {
    let mut mods: Vec<&ModCode> = code.values().collect();
    mods.sort_by_key(|each| !each.source.yields());
    let classes = mods.into_iter().flat_map(|each| &each.classes);
    classes.map(|class| (class.schema().name.clone(), class.clone())).collect()
}

/// Lists the modules that are inert with no further word: on purpose, or for an error that has been shown.
pub(crate) fn mark_inert(catalog: &mut Catalog, database: &Database, code: &Code) {
    let listed = database.mods.iter().map(|each| &each.manifest.inert).flat_map(|inert| {
        let harmless = inert.harmless.iter().map(|name| (name, Inert::Harmless));
        harmless.chain(inert.omitted.iter().map(|name| (name, Inert::Omitted)))
    });
    let failed = code.values().flat_map(|each| &each.failed).map(|name| (name, Inert::Omitted));
    catalog.inert = listed.chain(failed).map(|(name, inert)| (name.clone(), inert)).collect();
}

/// Fills an empty catalog.
pub(crate) fn catalog_of(
    mut catalog: Catalog,
    database: &Database,
    diagnostics: &mut Diagnostics,
) -> Catalog {
    catalog.configs = database.configs().map(|(node, _)| node.clone()).collect();
    let of_kind = |kind| database.configs().filter(move |(node, _)| node.kind() == kind);
    for (node, yields) in of_kind("RESOURCE_DEFINITION") {
        catalog.define_resource(node, yields, diagnostics);
    }
    of_kind("PART").for_each(|(node, yields)| catalog.define_part(node, yields, diagnostics));
    catalog
}
