//! The files that patching starts from, and the database that it gives.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::plan::Plan;
use super::run::Run;
use crate::{Diagnostics, Dictionary, Node};

/// A parsed `.cfg`.
pub struct ConfigFile {
    /// Its path from the mods folder, with forward slashes.
    pub url: String,
    /// The name of its mod.
    pub owner: String,
    pub root: Arc<Node>,
}

/// All that patches can see of a mods folder.
pub struct Install {
    pub(super) files: Vec<Arc<ConfigFile>>,
    pub(super) mods: Vec<String>,
    pub(super) folders: BTreeSet<String>,
    pub(super) dictionary: Arc<Dictionary>,
}

/// A top-level node of the database, and the file that it stands under.
#[derive(Clone)]
pub struct Config {
    pub file: Arc<ConfigFile>,
    pub node: Arc<Node>,
}

#[derive(Clone)]
pub struct Patched {
    pub configs: Vec<Config>,
    /// Top-level edits, copies and deletions.
    pub applications: usize,
    /// As ModuleManager counts them. A line that fails on many targets has fewer diagnostics.
    pub errors: usize,
    pub warnings: usize,
}

impl Install {
    /// `files` are in load order, `mods` are the names that count as installed without a `:FOR`,
    /// and `folders` are the paths of all folders.
    pub fn new(
        files: Vec<Arc<ConfigFile>>,
        mods: Vec<String>,
        folders: BTreeSet<String>,
    ) -> Install {
        let mut dictionary = Dictionary::default();
        files.iter().for_each(|file| dictionary.learn(&file.root));
        Install { files, mods, folders, dictionary: Arc::new(dictionary) }
    }

    pub fn dictionary(&self) -> &Arc<Dictionary> {
        &self.dictionary
    }

    /// Whether both are sure to patch to the same result.
    pub fn is_identical(&self, other: &Install) -> bool {
        let same = |(a, b): (&Arc<ConfigFile>, &Arc<ConfigFile>)| {
            Arc::ptr_eq(&a.root, &b.root) && a.url == b.url && a.owner == b.owner
        };
        (self.files.len(), &self.mods, &self.folders)
            == (other.files.len(), &other.mods, &other.folders)
            && self.files.iter().zip(&other.files).all(same)
    }

    pub fn patch(&self, diagnostics: &mut Diagnostics) -> Patched {
        let plan = Plan::new(self);
        let mut run = Run::new(&plan);
        run.apply_all();
        let header_errors = plan.diagnostics.iter().filter(|each| each.is_error()).count();
        let patched = Patched {
            configs: run.editor.store.configs(),
            applications: run.applications,
            errors: header_errors + run.editor.errors.count,
            warnings: plan.diagnostics.len() - header_errors,
        };
        diagnostics.extend(plan.diagnostics.iter().cloned().chain(run.editor.errors.finish()));
        patched
    }
}

impl Patched {
    /// Takes over the nodes of `earlier` that have not changed, so that `Arc::ptr_eq` tells which have.
    pub fn share_with(&mut self, earlier: &Patched) {
        fn identity(node: &Node) -> (Option<(usize, usize)>, Option<&str>) {
            (node.span().map(|span| span.identity()), node.value("name"))
        }
        let nodes = earlier.configs.iter().map(|config| (identity(&config.node), &config.node));
        let nodes: rustc_hash::FxHashMap<_, _> = nodes.collect();
        for config in &mut self.configs {
            let same = nodes.get(&identity(&config.node)).map(|&node| node.clone());
            if let Some(same) = same.filter(|same| same.is_identical(&config.node)) {
                config.node = same;
            }
        }
    }
}
