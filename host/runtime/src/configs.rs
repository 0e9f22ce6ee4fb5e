//! Finds the files that have changed, and judges whether an edit has broken the configs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use crossfeed_config::{Diagnostic, Diagnostics, parse};

use crate::database::Database;
use crate::files::{Location, Stamp, has_extension, stamp};
use crate::library::plugin_files;
use crate::mods::{MANIFEST, Mod};
use crate::sources::Sources;

/// The files that have changed, come or gone.
pub(crate) type Changed = BTreeSet<PathBuf>;

type Stamps = BTreeMap<PathBuf, Option<Stamp>>;

pub(crate) struct Configs {
    pub sources: Sources,
    /// As the files were when they were last read, whether or not that is what runs.
    latest: Rc<Database>,
    /// Taken only once there is a watcher.
    stamps: Stamps,
    /// The configs and manifests that differ from what runs, and whether each was there before.
    behind: BTreeMap<PathBuf, bool>,
    /// What is wrong with the configs that run. It has been said, and holds up no edit.
    known_problems: BTreeSet<String>,
}

impl Configs {
    pub fn new(sources: Sources, latest: Rc<Database>, problems: &Diagnostics) -> Configs {
        let known_problems = problems.iter().map(gist).collect();
        Configs { sources, latest, stamps: Stamps::new(), behind: BTreeMap::new(), known_problems }
    }

    /// Notes the files as they are now, but for those written since `loaded`, which count as changed.
    pub fn take_stamps(&mut self, loaded: SystemTime) {
        self.stamps = stamps_of(&self.latest);
        self.stamps.values_mut().for_each(|stamp| _ = stamp.take_if(|stamp| stamp.0 > loaded));
    }

    /// The database as the files are now, and those that have changed, come or gone.
    pub(crate) fn reread(
        &mut self,
        hints: &[PathBuf],
        problems: &mut Diagnostics,
    ) -> (Rc<Database>, Changed) {
        let now: Stamps = self.stamps.keys().map(|path| (path.clone(), stamp(path))).collect();
        let is_stale = |path: &&PathBuf| now[*path] != self.stamps[*path] || hints.contains(path);
        let stale: Vec<PathBuf> = self.stamps.keys().filter(is_stale).cloned().collect();
        self.latest = Rc::new(self.latest.reload(&self.sources, &stale, problems));

        // A file keeps the stamp from before it was read, in case it has been written meanwhile.
        let mut stamps: Stamps = files_of(&self.latest).map(|path| (path.into(), None)).collect();
        stamps
            .iter_mut()
            .for_each(|(path, own)| *own = now.get(path).copied().unwrap_or_else(|| stamp(path)));
        let came = stamps.keys().filter(|path| !self.stamps.contains_key(*path));
        let went = self.stamps.keys().filter(|path| !stamps.contains_key(*path));
        // A mod that cannot load has no files here, so any edit may be the one that says why.
        let elsewhere = hints.iter().filter(|path| is_manifest(path));
        let changed: Changed =
            stale.iter().chain(came).chain(went).chain(elsewhere).cloned().collect();
        for path in changed.iter().filter(|path| is_config(path)) {
            self.behind.entry(path.clone()).or_insert(self.stamps.contains_key(path));
        }
        self.stamps = stamps;
        (self.latest.clone(), changed)
    }

    pub fn are_behind(&self) -> bool {
        !self.behind.is_empty()
    }

    /// False if an edit has cut a config short, put an error in it, or stopped a mod from loading.
    pub fn are_sound(&self, problems: &Diagnostics, new: &Database, running: &Database) -> bool {
        let edited = self.behind.iter().filter(|(_, was_there)| **was_there);
        let edited: Vec<Location> = edited.map(|(path, _)| Location::Disk(path.clone())).collect();
        let is_in_an_edit = |problem: &Diagnostic| {
            problem
                .span
                .as_ref()
                .is_some_and(|span| edited.iter().any(|file| file.name() == span.file()))
        };
        let mut unbalanced = Diagnostics::new();
        let texts = edited
            .iter()
            .filter(|file| has_extension(file.name(), "cfg"))
            .filter_map(|file| file.read().ok());
        texts.for_each(|source| _ = parse(&source, &mut unbalanced));
        let has_dropped_out = |old: &Rc<Mod>| is_on_disk_but_not_in(old, new);
        !self.news(problems).any(|problem| problem.is_error() && is_in_an_edit(problem))
            && self.news(&unbalanced).next().is_none()
            && !running.mods.iter().any(has_dropped_out)
    }

    /// The problems that the configs which run do not have.
    pub fn news<'a>(&'a self, problems: &'a Diagnostics) -> impl Iterator<Item = &'a Diagnostic> {
        problems.iter().filter(|problem| !self.known_problems.contains(&gist(problem)))
    }

    /// Notes that the latest configs now run.
    pub fn accept(&mut self, problems: &Diagnostics) {
        self.behind.clear();
        self.known_problems = problems.iter().map(gist).collect();
    }
}

/// Whether a mod's folder is still there, although no mod of the database is in it.
pub(crate) fn is_on_disk_but_not_in(old: &Mod, database: &Database) -> bool {
    let is_loaded =
        |folder: &PathBuf| database.mods.iter().any(|each| each.folders.contains(folder));
    old.folders.iter().any(|folder| folder.join(MANIFEST).is_file() && !is_loaded(folder))
}

/// A problem without its line, which other edits move.
fn gist(problem: &Diagnostic) -> String {
    format!("{} {}", problem.span.as_ref().map_or("", |span| span.file()), problem.message)
}

fn is_config(path: &Path) -> bool {
    has_extension(path, "cfg") || is_manifest(path)
}

fn is_manifest(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(MANIFEST))
}

fn files_of(database: &Database) -> impl Iterator<Item = &Path> {
    database.mods.iter().flat_map(|each| {
        let is_read = |path: &str| has_extension(path, "lua") || is_config(path.as_ref());
        let texts = each.files.iter().filter(move |file| is_read(&file.path));
        texts.chain(plugin_files(each)).filter_map(|file| file.location.on_disk())
    })
}

fn stamps_of(database: &Database) -> Stamps {
    files_of(database).map(|path| (path.into(), stamp(path))).collect()
}
