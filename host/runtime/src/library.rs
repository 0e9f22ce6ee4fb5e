//! Finds the files of code by the names that code and configs use.

use std::collections::BTreeMap;
use std::env::consts::DLL_EXTENSION;
use std::path::Path;
use std::rc::Rc;

use crossfeed_config::{Diagnostic, Diagnostics, did_you_mean, unknown};
use crossfeed_lua::{Code, Library};
use crossfeed_mods::STOCK;

use crate::files::{Location, has_extension};
use crate::mods::{File, Mod};

/// Within a mod: the crate that `crossfeed build` compiles.
pub(crate) const NATIVE_MANIFEST: &str = "native/Cargo.toml";

/// The mods that load.
pub(crate) struct Installed {
    /// In the order that their configs load.
    pub mods: Vec<Rc<Mod>>,
    /// By module name: the mod and the file that define it.
    pub modules: BTreeMap<String, (Rc<str>, Location)>,
}

/// A Lua file that has been looked up, and not read yet.
pub(crate) struct Found<'a> {
    owner: &'a Rc<str>,
    pub location: &'a Location,
}

impl Installed {
    pub fn new(mods: Vec<Rc<Mod>>, diagnostics: &mut Diagnostics) -> Installed {
        let mut modules: BTreeMap<String, (Rc<str>, Location)> = BTreeMap::new();
        for (each, (name, file)) in
            mods.iter().flat_map(|each| each.modules().map(move |module| (each, module)))
        {
            match modules.get(name) {
                None => _ = modules.insert(name.into(), (each.name.clone(), file.location.clone())),
                Some((owner, _)) if each.yields() && *owner != each.name => {}
                Some((_, first)) => {
                    let error = defined_twice(name, &first.name(), &file.location.name());
                    let place = file.location.read().ok().map(|source| source.line_span(1));
                    diagnostics.push(error.at(place));
                }
            }
        }
        Installed { mods, modules }
    }

    pub fn named(&self, name: &str) -> Option<&Mod> {
        self.mods.iter().find(|each| &*each.name == name).map(|each| &**each)
    }

    /// Why there is no module of this name, if a file shows it.
    pub fn explain_missing(&self, name: &str) -> Option<String> {
        if let Some(stray) =
            self.mods.iter().flat_map(|each| &each.files).find(|file| file.lua_name() == Some(name))
        {
            return Some(format!(
                "{} is not loaded: a module's file belongs in `<mods folder>/<mod>/modules/`",
                stray.location.name()
            ));
        }
        if let Some(folder) = self.named(STOCK).and_then(|stock| stock.folders.first())
            && crossfeed_mods::read(&format!("{STOCK}/modules/{name}.lua")).is_some()
        {
            return Some(format!(
                "the bundled `{STOCK}` mod has it, but {} takes that mod's place",
                folder.display()
            ));
        }
        let unbuilt = self.mods.iter().find(|each| awaits_build(each, name))?;
        Some(format!("the plugin of mod `{}` is not built: run `crossfeed build`", unbuilt.name))
    }

    /// Only files that were found in a mod can match, so no name leads outside one.
    pub fn find_library(&self, asker: &str, given: &str) -> Result<Found<'_>, Diagnostic> {
        let name = given.replace('/', ".");
        let own = self.named(asker);
        let needed = own
            .iter()
            .flat_map(|own| &own.manifest.dependencies)
            .filter_map(|d| self.named(&d.name));
        let prefixed = own.into_iter().chain(needed).map(|each| (format!("{}.", each.name), each));
        let mut known = Vec::new();
        for (prefix, owner) in own.map(|own| (String::new(), own)).into_iter().chain(prefixed) {
            for (library, File { location, .. }) in libraries(owner) {
                if name.strip_prefix(&prefix) != Some(&library) {
                    known.push(format!("{prefix}{library}"));
                } else if location.on_disk().is_some_and(|path| leads_outside(path, owner)) {
                    let file = location.name();
                    return Err(format!("{file} is a link that leads outside its mod").into());
                } else {
                    return Ok(Found { owner: &owner.name, location });
                }
            }
        }
        let other = name.split_once('.').and_then(|(other, _)| self.named(other));
        let undeclared = other.filter(|other| {
            !other.name.is_empty()
                && !known.iter().any(|k| k.starts_with(&format!("{}.", other.name)))
        });
        let hint = undeclared
            .map(|other| format!("list `{}` under [dependencies] in mod.toml", other.name));
        let hint = hint.or_else(|| did_you_mean(&name, known.iter().map(String::as_str)));
        Err(Diagnostic::error(format!(
            "there is no library `{given}` in the `lib` folder of this mod or a dependency"
        ))
        .hint(hint))
    }

    pub fn find_module(&self, name: &str) -> Result<Found<'_>, Diagnostic> {
        let missing = || {
            let has_plugins = self.mods.iter().any(|each| plugin_files(each).next().is_some());
            unknown("module", name, self.modules.keys().map(String::as_str))
                .hint(has_plugins.then(|| "only a Lua module can be extended".to_owned()))
        };
        let (owner, location) = self.modules.get(name).ok_or_else(missing)?;
        Ok(Found { owner, location })
    }
}

impl Found<'_> {
    pub fn read(&self) -> Result<Code, Diagnostic> {
        Ok(Code { owner: self.owner.clone(), source: self.location.read()? })
    }
}

impl Library for Installed {
    fn require(&self, asker: &str, name: &str) -> Result<Code, Diagnostic> {
        self.find_library(asker, name)?.read()
    }

    fn module(&self, name: &str) -> Result<Code, Diagnostic> {
        self.find_module(name)?.read()
    }
}

pub(crate) fn defined_twice(name: &str, first: &str, second: &str) -> Diagnostic {
    Diagnostic::error(format!("module `{name}` is defined twice: in {first} and in {second}"))
        .hint("the first is used; rename one of them".to_owned())
}

/// A mod's libraries, by the name that `require` takes.
fn libraries(owner: &Mod) -> impl Iterator<Item = (String, &File)> {
    owner.files.iter().filter_map(|file| {
        let stem = file.lua_name().and(file.path.strip_prefix("lib/"))?.rsplit_once('.')?.0;
        Some((stem.strip_suffix("/init").unwrap_or(stem).replace('/', "."), file))
    })
}

/// A mod's dynamic libraries, of the kind that this system has.
pub(crate) fn plugin_files(owner: &Mod) -> impl Iterator<Item = &File> {
    owner.files.iter().filter(|file| {
        let folder = file.path.split_once('/').unwrap_or_default().0;
        folder.eq_ignore_ascii_case("plugins") && has_extension(&file.path, DLL_EXTENSION)
    })
}

fn leads_outside(path: &Path, owner: &Mod) -> bool {
    let mut folders = owner.folders.iter().filter_map(|folder| folder.canonicalize().ok());
    path.canonicalize().is_ok_and(|real| !folders.any(|folder| real.starts_with(folder)))
}

/// Whether a mod has no plugin, but a crate for one whose source names a module.
fn awaits_build(owner: &Mod, module: &str) -> bool {
    let names_it = |file: &File| {
        file.path.starts_with("native/")
            && has_extension(&file.path, "rs")
            && file.location.read().is_ok_and(|source| source.text().contains(module))
    };
    owner.files.iter().any(|file| file.path == NATIVE_MANIFEST)
        && plugin_files(owner).next().is_none()
        && owner.files.iter().any(names_it)
}
