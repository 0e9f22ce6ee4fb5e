//! Loads the plugins of a mod, and sees that no name is defined twice.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use crossfeed_config::Diagnostic;
use crossfeed_native::{Plugin, Refusal, Sources};
use crossfeed_sim::Host;

use super::{Loaded, Loader, Stamp, cannot_load};
use crate::library::{Installed, defined_twice, plugin_files};
use crate::mods::{File, Mod};

/// By name, the mod and the file of each native module.
#[derive(Default)]
pub(super) struct Definitions(BTreeMap<String, (Rc<str>, String)>);

impl Definitions {
    /// Forgets those of a mod that is about to load, and those whose files have gone.
    pub fn forget(&mut self, installed: &Installed, loading: &Mod) {
        self.0.retain(|_, (owner, file)| {
            let mut files = installed.named(owner).into_iter().flat_map(plugin_files);
            *owner != loading.name && files.any(|known| known.location.name() == *file)
        });
    }

    /// Whether another mod's plugin defines this name.
    pub fn replaces(&self, name: &str, owner: &Mod) -> bool {
        self.0.get(name).is_some_and(|(definer, _)| *definer != owner.name)
    }

    /// Whether a plugin gets a name. A bundled mod gives way in silence.
    fn claim(
        &mut self,
        name: &str,
        file: String,
        owner: &Mod,
        installed: &Installed,
    ) -> Result<bool, Diagnostic> {
        let in_lua = installed.modules.get(name).map(|(other, file)| (other.clone(), file.name()));
        for (other, first) in self.0.get(name).cloned().into_iter().chain(in_lua) {
            let is_own = other == owner.name;
            if !is_own && owner.yields() {
                return Ok(false);
            }
            if is_own || !installed.named(&other).is_some_and(Mod::yields) {
                return Err(defined_twice(name, &first, &file));
            }
        }
        self.0.insert(name.into(), (owner.name.clone(), file));
        Ok(true)
    }
}

impl Loader {
    pub(super) fn load_plugins(
        &self,
        host: &Rc<Host>,
        installed: &Rc<Installed>,
        owner: &Mod,
        loaded: &mut Loaded,
    ) {
        let inspected: Vec<_> = plugin_files(owner).map(|file| (file, inspect(file))).collect();
        let has_one_for_here = inspected.iter().any(|(_, (_, plugin))| plugin.is_ok());
        let folder =
            self.options.supervision.map_or_else(std::env::temp_dir, |it| it.folder.clone());
        for (file, (stamp, plugin)) in inspected {
            loaded.inputs.add(&file.location);
            let path = file.location.name();
            let modules = match plugin {
                Ok(plugin) => self.options.loading(&path, stamp, || {
                    let sources = sources(installed, owner);
                    plugin.load(&folder, host, &owner.name, sources, &mut loaded.diagnostics)
                }),
                Err(Refusal::OtherPlatform(_)) if has_one_for_here => continue,
                Err(Refusal::NoEntry | Refusal::OtherPlatform(_)) if may_be_the_games(file) => {
                    continue;
                }
                Err(refusal @ Refusal::NoEntry) => {
                    let warning = Diagnostic::warning(format!("{path} is not loaded: {refusal}"));
                    loaded.diagnostics.push(warning);
                    continue;
                }
                Err(refusal) => Err(Box::new(refusal.to_string().into())),
            };
            let modules = modules.unwrap_or_else(|error| {
                loaded.diagnostics.push(cannot_load(&path, owner, *error));
                loaded.lost_plugin = true;
                Vec::new()
            });
            for (name, class) in modules {
                match self.native.borrow_mut().claim(&name, path.clone(), owner, installed) {
                    Ok(true) => {
                        loaded.add(&name, owner, class.map(|it| self.watch(host, it, stamp)))
                    }
                    Ok(false) => {}
                    Err(error) => loaded.diagnostics.push(error),
                }
            }
        }
    }
}

fn inspect(file: &File) -> (Stamp, Result<Plugin, Refusal>) {
    let stamp = Stamp::of([file]);
    let bytes = file.location.on_disk().map_or(Ok(Vec::new()), std::fs::read);
    let bytes = bytes.map_err(|error| Refusal::Unusable(format!("it cannot be read: {error}")));
    (stamp, bytes.and_then(|bytes| Plugin::inspect(file.location.name(), bytes)))
}

/// The game's own plugins are `.dll` files, and keep their libraries in `Plugins`.
fn may_be_the_games(file: &File) -> bool {
    file.path.starts_with("Plugins/") || crate::files::has_extension(&file.path, "dll")
}

/// A compiler names a file from wherever it ran, so a file of the mod matches by its path's end.
fn sources(installed: &Rc<Installed>, owner: &Mod) -> Sources {
    let (installed, owner) = (installed.clone(), owner.name.clone());
    Box::new(move |name| {
        let named = Path::new(name).strip_prefix(".").unwrap_or(name.as_ref());
        let matches = |file: &&File| {
            let own = Path::new(&file.path);
            own.ends_with(named) || named.ends_with(own)
        };
        let files = installed.named(&owner)?.files.iter().filter(matches);
        files.min_by_key(|file| file.path.len())?.location.read().ok()
    })
}
