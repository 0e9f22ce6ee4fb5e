//! The cards of all that a session has loaded, its mods among them.

use std::rc::Rc;

use crossfeed_sim::cards::{Cards, Home};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::Session;

#[derive(Serialize)]
pub struct ModCard {
    pub name: Rc<str>,
    pub version: Option<String>,
    pub description: Option<String>,
    /// False if it is left out, for an error in its manifest or its dependencies.
    pub loaded: bool,
    /// A bundled mod has none.
    pub folders: Vec<String>,
    pub dependencies: Vec<DependencyCard>,
    pub modules: Vec<Rc<str>>,
    pub parts: Vec<Rc<str>>,
    pub resources: Vec<Rc<str>>,
}

#[derive(Serialize)]
pub struct DependencyCard {
    pub name: String,
    pub version: String,
    pub optional: bool,
}

impl Session {
    pub fn cards(&self) -> (Vec<ModCard>, Cards) {
        let database = self.database();
        let cards = self.host.cards(&|file| database.owner_of(file).map(Rc::from));
        let manifests: FxHashMap<_, _> =
            database.mods.iter().map(|each| (&each.name, &each.manifest)).collect();
        let mut modules = by_owner(cards.modules.iter().map(|it| (&it.home, &it.name)));
        let mut parts = by_owner(cards.parts.iter().map(|it| (&it.home, &it.name)));
        let mut resources = by_owner(cards.resources.iter().map(|it| (&it.home, &it.name)));
        let card = |(name, folders): &(Rc<str>, Vec<std::path::PathBuf>)| {
            let manifest = manifests.get(name).copied();
            let dependencies =
                manifest.iter().flat_map(|it| &it.dependencies).map(|it| DependencyCard {
                    name: it.name.clone(),
                    version: it.range.to_string(),
                    optional: it.optional,
                });
            ModCard {
                name: name.clone(),
                version: manifest.and_then(|it| Some(it.version.as_ref()?.to_string())),
                description: manifest.and_then(|it| it.description.clone()),
                loaded: manifest.is_some(),
                folders: folders.iter().map(|folder| folder.display().to_string()).collect(),
                dependencies: dependencies.collect(),
                modules: modules.remove(name).unwrap_or_default(),
                parts: parts.remove(name).unwrap_or_default(),
                resources: resources.remove(name).unwrap_or_default(),
            }
        };
        // Loose files are no mod.
        let mut mods: Vec<_> =
            database.homes.iter().filter(|home| !home.0.is_empty()).map(card).collect();
        mods.sort_by_cached_key(|card| card.name.to_lowercase());
        (mods, cards)
    }
}

/// The names that each mod has.
fn by_owner<'a>(
    named: impl Iterator<Item = (&'a Home, &'a Rc<str>)>,
) -> FxHashMap<Rc<str>, Vec<Rc<str>>> {
    let mut names: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (owner, name) in named.filter_map(|(home, name)| Some((home.owner.clone()?, name))) {
        names.entry(owner).or_default().push(name.clone());
    }
    names
}
