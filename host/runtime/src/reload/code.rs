//! Loads again the code of those mods that an edit touches.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use crossfeed_sim::{Class, Host};

use super::configs::is_on_disk_but_not_in;
use super::{Changed, Waiting};
use crate::Session;
use crate::classes::{Inputs, Loader};
use crate::database::Database;
use crate::discover::Mod;
use crate::library::{Installed, plugin_files};

/// By mod.
pub(crate) type Code = BTreeMap<Rc<str>, ModCode>;

/// The classes that one mod has loaded.
#[derive(Clone)]
pub(crate) struct ModCode {
    pub source: Rc<Mod>,
    /// With the last good version of each that has failed since.
    pub classes: Vec<Rc<dyn Class>>,
    /// The names of the modules whose files, as they are now, cannot load.
    pub failed: Vec<String>,
    lost_plugin: bool,
    inputs: Vec<Inputs>,
    layout: Vec<String>,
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

    fn class(&self, name: &str) -> Option<&Rc<dyn Class>> {
        self.classes.iter().find(|class| &*class.schema().name == name)
    }
}

/// All that decides what a mod's code is, beside the text of the files that it has read.
fn layout(source: &Mod, classes: &[Rc<dyn Class>], installed: &Installed) -> Vec<String> {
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

impl Session {
    pub(super) fn load_changed_code(
        &self,
        installed: &Rc<Installed>,
        database: &Database,
        changed: &Changed,
        waiting: &mut Waiting,
    ) {
        for (name, old) in &self.code {
            if installed.named(name).is_none() && !is_on_disk_but_not_in(&old.source, database) {
                waiting.insert(name.clone(), None);
            }
        }
        waiting.retain(|name, _| installed.named(name).is_some() || self.code.contains_key(name));
        for source in &database.load_order {
            let running = self.code.get(&source.name);
            let last = waiting.get(&source.name).map_or(running, Option::as_ref);
            let edits: Vec<PathBuf> = last
                .iter()
                .flat_map(|last| &last.inputs)
                .flat_map(Inputs::paths)
                .filter(|path| changed.contains(path))
                .collect();
            let is_laid_out_anew =
                last.is_none_or(|last| last.layout != layout(source, &last.classes, installed));
            // What kept a module from loading may lie in any other file.
            let is_whole = last.is_some_and(|last| last.failed.is_empty() && !last.lost_plugin);
            if edits.is_empty() && !is_laid_out_anew && is_whole {
                continue;
            }
            let mut new = ModCode::load(&self.loader, &self.host, installed, source);
            let has_failed = |path: &PathBuf| {
                new.failed.iter().any(|name| path.file_stem() == Some(name.as_ref()))
            };
            let is_mended = |name: &String| !new.failed.contains(name);
            let has_gained = is_laid_out_anew
                || !(new.lost_plugin || edits.iter().all(has_failed))
                || last.is_some_and(|last| {
                    last.failed.iter().any(is_mended) || last.lost_plugin && !new.lost_plugin
                });
            // A broken edit alone starts nothing anew.
            let kept = if has_gained {
                running
            } else {
                new.classes.clear();
                last
            };
            let is_kept = |class: &&Rc<dyn Class>| {
                let name = &*class.schema().name;
                new.class(name).is_none()
                    && (!has_gained
                        || new.lost_plugin
                        || new.failed.iter().any(|failed| failed == name))
            };
            let kept: Vec<_> =
                kept.iter().flat_map(|code| &code.classes).filter(is_kept).cloned().collect();
            new.classes.extend(kept);
            new.classes.sort_by(|a, b| a.schema().name.cmp(&b.schema().name));
            new.layout = layout(source, &new.classes, installed);
            // The classes that run on go on reading through the state that they were made in.
            new.inputs.extend(
                last.iter().filter(|_| !has_gained).filter_map(|last| last.inputs.last().cloned()),
            );
            waiting.insert(source.name.clone(), Some(new));
        }
    }
}
