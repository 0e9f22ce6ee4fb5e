//! The mods that are installed, and the nodes of all their configs. No mod's code runs here.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Diagnostics, Dictionary, Node, parse};

use crate::discover::{Mod, Starter, default_folders, discover};
use crate::order::load_order;

/// Where mods come from.
#[derive(Clone, Default)]
pub struct Sources {
    /// Mods folders, which act as one. With none: `./mods`, or `.` inside a mod.
    pub folders: Vec<PathBuf>,
    pub starter: Starter,
    /// Mods that patches are to take for installed.
    pub assumed: Vec<String>,
}

pub struct Database {
    /// The mods that load, in the order that their configs do.
    pub(crate) mods: Vec<Rc<Mod>>,
    /// The same mods, each after those that it depends on.
    pub(crate) load_order: Vec<Rc<Mod>>,
    pub(crate) dictionary: Dictionary,
    files: Vec<(Node, bool)>,
}

impl Sources {
    /// The mods folders, with the default applied.
    pub fn folders(&self) -> Vec<PathBuf> {
        if self.folders.is_empty() { default_folders() } else { self.folders.clone() }
    }
}

impl Database {
    pub fn load(sources: &Sources, diagnostics: &mut Diagnostics) -> Database {
        let found = discover(&sources.folders(), sources.starter, diagnostics);
        let mut order = load_order(&found, diagnostics);
        let found: Vec<Rc<Mod>> = found.into_iter().map(Rc::new).collect();
        let load_order = order.iter().map(|&place| found[place].clone()).collect();
        order.sort_unstable();
        let mods: Vec<Rc<Mod>> = order.iter().map(|&place| found[place].clone()).collect();

        let (mut files, mut dictionary) = (Vec::new(), Dictionary::default());
        for each in &mods {
            for file in each.configs(false) {
                match file.location.read() {
                    Ok(source) => files.push((parse(&source, diagnostics), each.yields())),
                    Err(error) => diagnostics.push(error),
                }
            }
        }
        files.iter().for_each(|(file, _)| dictionary.learn(file));
        files.iter_mut().for_each(|(file, _)| dictionary.localise(file));
        let database = Database { mods, load_order, dictionary, files };
        diagnostics.extend(database.unapplied_patches());
        database
    }

    /// The database as the files are now. `changed` has those that may differ from before.
    pub fn reload(
        &self,
        sources: &Sources,
        _changed: &[PathBuf],
        diagnostics: &mut Diagnostics,
    ) -> Database {
        Database::load(sources, diagnostics)
    }

    /// Every top-level node in order, and whether it gives way in silence to another of its name.
    pub fn configs(&self) -> impl Iterator<Item = (&Arc<Node>, bool)> {
        self.files
            .iter()
            .flat_map(|(file, yields)| file.children.iter().map(|node| (node, *yields)))
    }

    fn unapplied_patches(&self) -> Option<Diagnostic> {
        let is_patch = |kind: &str| {
            kind.starts_with(['@', '+', '$', '!', '-', '%', '&']) || kind.contains(':')
        };
        let mut patches = self.configs().filter(|(node, _)| is_patch(node.kind()));
        let first = patches.next()?.0.span();
        let more = patches.count();
        let message = format!("ModuleManager patches are not applied: this one, and {more} more");
        Some(Diagnostic::warning(message).at(first))
    }
}
