//! The mods that are installed, and the nodes of all their configs, patched. No mod's code runs here.

mod readings;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::patch::{ConfigFile, Install, Patched};
use crossfeed_config::{Diagnostic, Diagnostics, Dictionary, Node, unknown};
use rustc_hash::FxHashMap;

use crate::discover::discover;
use crate::files::has_extension;
use crate::mods::{Mod, is_bundled_name};
use crate::order::load_order;
use crate::sources::Sources;
use readings::Readings;

pub struct Database {
    /// The mods that load, in the order that their configs do.
    pub(crate) mods: Vec<Rc<Mod>>,
    /// The same mods, each after those that it depends on.
    pub(crate) load_order: Vec<Rc<Mod>>,
    pub(crate) dictionary: Arc<Dictionary>,
    /// The name and the folders of every mod found, whether it loads or not.
    pub(crate) homes: Vec<(Rc<str>, Vec<PathBuf>)>,
    /// The mod of each of those folders, which is spelt as in messages.
    owners: FxHashMap<PathBuf, Rc<str>>,
    assumed: Vec<String>,
    readings: Readings,
    install: Install,
    patched: Patched,
    patch_diagnostics: Diagnostics,
}

impl Database {
    pub fn load(sources: &Sources, diagnostics: &mut Diagnostics) -> Database {
        Database::build(sources, None, &[], diagnostics)
    }

    /// The database as the files are now. `changed` has those that may differ from before.
    ///
    /// The diagnostics are all those that `load` would give. A top-level node that is as it was,
    /// from files that are as they were, is the same `Arc`.
    pub fn reload(
        &self,
        sources: &Sources,
        changed: &[PathBuf],
        diagnostics: &mut Diagnostics,
    ) -> Database {
        Database::build(sources, Some(self), changed, diagnostics)
    }

    fn build(
        sources: &Sources,
        earlier: Option<&Database>,
        changed: &[PathBuf],
        diagnostics: &mut Diagnostics,
    ) -> Database {
        let found = discover(sources, diagnostics);
        Database::of(found, sources, earlier, changed, diagnostics)
    }

    /// `found` is in the order that configs load. What `earlier` has read is not read again.
    pub(crate) fn of(
        found: Vec<Mod>,
        sources: &Sources,
        earlier: Option<&Database>,
        changed: &[PathBuf],
        diagnostics: &mut Diagnostics,
    ) -> Database {
        let mut order = load_order(&found, diagnostics);
        let homes = found.iter().map(|each| (each.name.clone(), each.folders.clone())).collect();
        let owners = found.iter().filter(|each| !each.name.is_empty()).flat_map(|each| {
            let folders = each.folders.iter().map(|it| it.strip_prefix(".").unwrap_or(it));
            folders.map(|folder| (folder.into(), each.name.clone()))
        });
        let owners = owners.collect();
        let found: Vec<Rc<Mod>> = found.into_iter().map(Rc::new).collect();
        let load_order = order.iter().map(|&place| found[place].clone()).collect();
        order.sort_unstable();
        let mods: Vec<Rc<Mod>> = order.iter().map(|&place| found[place].clone()).collect();

        let files = mods.iter().flat_map(|each| each.configs(false)).map(|file| &file.location);
        let none = Readings::default();
        let readings = earlier.map_or(&none, |earlier| &earlier.readings);
        let readings = readings.renew(files.collect(), changed, diagnostics);
        let install = install_of(mods.iter(), sources.assumed.iter(), &readings);
        let (patched, patch_diagnostics) = match earlier {
            Some(earlier) if earlier.install.is_identical(&install) => {
                (earlier.patched.clone(), earlier.patch_diagnostics.clone())
            }
            _ => {
                let mut diagnostics = Diagnostics::new();
                let mut patched = install.patch(&mut diagnostics);
                earlier.inspect(|earlier| patched.share_with(&earlier.patched));
                (patched, diagnostics)
            }
        };
        diagnostics.extend(patch_diagnostics.iter().cloned());
        let (dictionary, assumed) = (install.dictionary().clone(), sources.assumed.clone());
        Database {
            mods,
            load_order,
            dictionary,
            homes,
            owners,
            assumed,
            readings,
            install,
            patched,
            patch_diagnostics,
        }
    }

    /// Every top-level node in order, and whether it gives way in silence to another of its name.
    pub fn configs(&self) -> impl Iterator<Item = (&Arc<Node>, bool)> {
        self.patched
            .configs
            .iter()
            .map(|config| (&config.node, is_bundled_name(&config.file.owner)))
    }

    /// The files before patching, to trace.
    pub fn install(&self) -> &Install {
        &self.install
    }

    /// Likely mistakes that do not keep anything from loading.
    pub fn lint(&self) -> Diagnostics {
        self.install.lint()
    }

    pub fn patched(&self) -> &Patched {
        &self.patched
    }

    /// The database as it would be if a mod were neither installed nor assumed.
    pub fn patched_without(&self, name: &str) -> Result<Patched, Diagnostic> {
        let is_assumed = self.assumed.iter().any(|assumed| assumed.eq_ignore_ascii_case(name));
        let name =
            self.mod_named(name).or_else(|error| if is_assumed { Ok(name) } else { Err(error) })?;
        let mods = self.mods.iter().filter(|each| &*each.name != name);
        let assumed = self.assumed.iter().filter(|assumed| !assumed.eq_ignore_ascii_case(name));
        Ok(install_of(mods, assumed, &self.readings).patch(&mut Diagnostics::new()))
    }

    /// The name of the mod that has this name or folder, in any letter case.
    pub fn mod_named(&self, given: &str) -> Result<&str, Diagnostic> {
        let names = || self.mod_names().filter(|name| !name.is_empty());
        let by_folder =
            || self.mods.iter().find(|each| each.folder_name.eq_ignore_ascii_case(given));
        let exact = names().find(|&name| name == given);
        let found = exact.or_else(|| names().find(|name| name.eq_ignore_ascii_case(given)));
        found.or_else(|| Some(&by_folder()?.name)).ok_or_else(|| unknown("mod", given, names()))
    }

    /// The names of all mods found, whether they load or not. That of loose files is empty.
    pub fn mod_names(&self) -> impl Iterator<Item = &str> {
        self.homes.iter().map(|(name, _)| &**name)
    }

    /// The mod that a file belongs to, given the name by which messages refer to the file.
    pub fn owner_of(&self, file: &str) -> Option<&str> {
        if let Some(within) = file.strip_prefix("<bundled>/") {
            return self.mod_names().find(|&name| within.split('/').next() == Some(name));
        }
        let mut folders = Path::new(file).ancestors().chain([Path::new("")]);
        folders.find_map(|folder| Some(&**self.owners.get(folder)?))
    }
}

/// What patches see of these mods.
fn install_of<'a>(
    mods: impl Iterator<Item = &'a Rc<Mod>>,
    assumed: impl Iterator<Item = &'a String>,
    readings: &Readings,
) -> Install {
    let (mut files, mut names, mut folders) = (Vec::new(), Vec::new(), BTreeSet::new());
    for each in mods.filter(|each| !each.is_retired("")) {
        let url = |path: &str| match each.folder_name.as_str() {
            "" => path.to_owned(),
            folder => [folder, "/", path].concat(),
        };
        files.extend(each.configs(false).filter_map(|file| {
            let root = readings.root(&file.location)?.clone();
            Some(Arc::new(ConfigFile { url: url(&file.path), owner: each.name.to_string(), root }))
        }));
        let libraries = each
            .files
            .iter()
            .filter(|file| has_extension(&file.path, "dll") && !each.is_retired(&file.path));
        names.extend(
            libraries
                .filter_map(|file| Some(Path::new(&file.path).file_stem()?.to_str()?.to_owned())),
        );
        names.extend(each.manifest.name.clone());
        if !each.folder_name.is_empty() {
            names.push(each.folder_name.split_whitespace().collect());
            folders.insert(each.folder_name.clone());
            folders.extend(
                each.subfolders.iter().filter(|path| !each.is_retired(path)).map(|path| url(path)),
            );
        }
    }
    for name in assumed {
        // An assumed mod has a folder too, and `Mod/Sub` assumes each folder on the way.
        let steps: Vec<&str> = name.split('/').filter(|step| !step.is_empty()).collect();
        names.extend(steps.first().map(|first| first.split_whitespace().collect()));
        folders.extend((1..=steps.len()).map(|count| steps[..count].join("/")));
    }
    Install::new(files, names, folders)
}
