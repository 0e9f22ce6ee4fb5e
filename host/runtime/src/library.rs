//! Finds Lua files by the names that code and configs use.

use std::collections::BTreeMap;
use std::rc::Rc;

use crossfeed_config::{Diagnostic, Diagnostics, did_you_mean, unknown};
use crossfeed_lua::{Code, Library};
use crossfeed_mods::STOCK;

use crate::discover::{File, Mod};
use crate::files::Location;

/// The mods that load.
pub(crate) struct Installed {
    /// In the order that their configs load.
    pub mods: Vec<Rc<Mod>>,
    /// By module name: the mod and the file that define it.
    pub modules: BTreeMap<String, (Rc<str>, Location)>,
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
                    let (first, second) = (first.name(), file.location.name());
                    let error = Diagnostic::error(format!(
                        "module `{name}` is defined twice: in {first} and in {second}"
                    ));
                    let place = file.location.read().ok().map(|source| source.line_span(1));
                    diagnostics.push(
                        error.at(place).hint("the first is used; rename one of them".to_owned()),
                    );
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
        let folder = self.named(STOCK)?.folders.first()?;
        crossfeed_mods::read(&format!("{STOCK}/modules/{name}.lua"))?;
        Some(format!(
            "the bundled `{STOCK}` mod has it, but {} takes that mod's place",
            folder.display()
        ))
    }
}

/// A mod's libraries, by the name that `require` takes.
fn libraries(owner: &Mod) -> impl Iterator<Item = (String, &File)> {
    owner.files.iter().filter_map(|file| {
        let stem = file.lua_name().and(file.path.strip_prefix("lib/"))?.rsplit_once('.')?.0;
        Some((stem.strip_suffix("/init").unwrap_or(stem).replace('/', "."), file))
    })
}

impl Library for Installed {
    /// Only files that were found in a mod can match, so no name leads outside one.
    fn require(&self, asker: &str, name: &str) -> Result<Code, Diagnostic> {
        let name = name.replace('/', ".");
        let own = self.named(asker);
        let needed = own
            .iter()
            .flat_map(|own| &own.manifest.dependencies)
            .filter_map(|d| self.named(&d.name));
        let prefixed = own.into_iter().chain(needed).map(|each| (format!("{}.", each.name), each));
        let mut known = Vec::new();
        for (prefix, owner) in own.map(|own| (String::new(), own)).into_iter().chain(prefixed) {
            for (library, file) in libraries(owner) {
                if name.strip_prefix(&prefix) == Some(&library) {
                    return Ok(Code { owner: owner.name.clone(), source: file.location.read()? });
                }
                known.push(format!("{prefix}{library}"));
            }
        }
        let other = name.split_once('.').and_then(|(other, _)| self.named(other));
        let undeclared =
            other.filter(|other| !known.iter().any(|k| k.starts_with(&format!("{}.", other.name))));
        let hint = undeclared
            .map(|other| format!("list `{}` under [dependencies] in mod.toml", other.name));
        let hint = hint.or_else(|| did_you_mean(&name, known.iter().map(String::as_str)));
        Err(Diagnostic::error(format!(
            "there is no library `{name}` in the `lib` folder of this mod or a dependency"
        ))
        .hint(hint))
    }

    fn module(&self, name: &str) -> Result<Code, Diagnostic> {
        let missing = || unknown("module", name, self.modules.keys().map(String::as_str));
        let (owner, location) = self.modules.get(name).ok_or_else(missing)?;
        Ok(Code { owner: owner.clone(), source: location.read()? })
    }
}
