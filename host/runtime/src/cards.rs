//! The cards of all that a session has loaded, its mods among them.

use std::rc::Rc;

use crossfeed_sim::cards::{Cards, Home};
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
        let card = |(name, folders): &(Rc<str>, Vec<std::path::PathBuf>)| {
            let manifest =
                database.mods.iter().find(|each| each.name == *name).map(|each| &each.manifest);
            let own = |home: &Home, its: &Rc<str>| {
                (home.owner.as_ref() == Some(name)).then(|| its.clone())
            };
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
                modules: cards.modules.iter().filter_map(|it| own(&it.home, &it.name)).collect(),
                parts: cards.parts.iter().filter_map(|it| own(&it.home, &it.name)).collect(),
                resources: cards
                    .resources
                    .iter()
                    .filter_map(|it| own(&it.home, &it.name))
                    .collect(),
            }
        };
        // Loose files are no mod.
        let mut mods: Vec<_> =
            database.homes.iter().filter(|home| !home.0.is_empty()).map(card).collect();
        mods.sort_by_cached_key(|card| card.name.to_lowercase());
        (mods, cards)
    }
}
