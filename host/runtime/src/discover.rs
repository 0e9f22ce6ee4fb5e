//! Finds the mods, and the files of each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crossfeed_config::{Diagnostic, Diagnostics};
use crossfeed_mods::{STARTER, STOCK};
use unicode_normalization::UnicodeNormalization;
use walkdir::{DirEntry, WalkDir};

use crate::files::{Location, has_extension};
use crate::manifest::Manifest;
use crate::mods::{File, GAME_FOLDER, MANIFEST, Mod};
use crate::sources::{Sources, Starter, mods_within};

const OWN_NAMES: [&str; 5] = [MANIFEST, "modules", "lib", "tests", "vessels"];

/// The mods in the order that their configs load, the bundled ones last.
pub(crate) fn discover(sources: &Sources, diagnostics: &mut Diagnostics) -> Vec<Mod> {
    let (folders, starter) = (sources.folders(), sources.starter);
    let mut found: BTreeMap<(String, String), Vec<PathBuf>> = BTreeMap::new();
    for (name, folder) in folders.iter().flat_map(|folder| mod_folders(folder, diagnostics)) {
        let same = found.entry((name.to_uppercase(), name)).or_default();
        if !same.iter().any(|known| known.canonicalize().ok() == folder.canonicalize().ok()) {
            same.push(folder);
        }
    }
    let has_game = found.keys().any(|(_, name)| name == GAME_FOLDER);
    let mut mods: Vec<Mod> = Vec::new();
    for ((_, name), folders) in found {
        let depth = if name.is_empty() { 1 } else { usize::MAX };
        let mut contents = Contents::default();
        folders.iter().for_each(|folder| contents.add(folder, depth, diagnostics));
        let new = assemble(&name, folders, contents, diagnostics);
        match mods.iter().find(|known| known.name == new.name) {
            Some(first) => diagnostics.push(Diagnostic::error(format!(
                "two mods are named `{}`: {} and {}",
                new.name,
                first.folders[0].display(),
                new.folders[0].display()
            ))),
            None => mods.push(new),
        }
    }
    for name in [STOCK, STARTER] {
        if mods.iter().all(|known| &*known.name != name) {
            mods.push(assemble(name, vec![], bundled_files(name), diagnostics));
        }
    }
    let wants_starter = starter == Starter::Always || (starter == Starter::Auto && !has_game);
    mods.retain(|each| wants_starter || &*each.name != STARTER);
    mods.sort_by_key(Mod::yields);
    mods
}

/// The folder of each mod in a mods folder, by name. Loose files make a mod with no name.
fn mod_folders(given: &Path, diagnostics: &mut Diagnostics) -> Vec<(String, PathBuf)> {
    let name_of = |path: &Path| -> String {
        path.file_name().unwrap_or_default().to_string_lossy().nfc().collect()
    };
    let Some(folder) = mods_within(given) else {
        return vec![(name_of(&given.canonicalize().unwrap_or_default()), given.into())];
    };
    if !folder.is_dir() {
        diagnostics.push(format!("`{}` is not a folder", folder.display()).into());
    }
    let subfolders =
        entries(&folder, 1, diagnostics).into_iter().filter(|entry| entry.file_type().is_dir());
    let mods = subfolders.map(|entry| (name_of(entry.path()), entry.into_path()));
    [(String::new(), folder)].into_iter().chain(mods).collect()
}

fn assemble(
    folder_name: &str,
    folders: Vec<PathBuf>,
    Contents { mut files, subfolders }: Contents,
    diagnostics: &mut Diagnostics,
) -> Mod {
    // Depth first, files before subfolders, each by upper-cased name.
    files.sort_by_cached_key(|file| {
        let (folders, name) = file.path.rsplit_once('/').unwrap_or(("", &file.path));
        let steps = folders.split_terminator('/').map(|folder| ("\x02", folder));
        let mut key = String::with_capacity(3 * file.path.len());
        for (rank, step) in steps.chain([("\x01", name)]) {
            key.extend([rank, &step.to_uppercase(), "\0", step, "\0"]);
        }
        key
    });
    let file = files.iter().find(|file| file.path == MANIFEST);
    let manifest =
        file.map(|file| Manifest::parse(&file.location.read()?, diagnostics)).transpose();
    let broken = manifest.is_err();
    let manifest =
        manifest.map_err(|error| diagnostics.push(error)).ok().flatten().unwrap_or_default();
    Mod {
        name: manifest.name.as_deref().unwrap_or(folder_name).into(),
        folder_name: folder_name.into(),
        folders,
        manifest,
        broken,
        is_under_test: false,
        files,
        subfolders,
    }
}

fn bundled_files(name: &str) -> Contents {
    let file = |path: &str| {
        let within = path.strip_prefix(name)?.strip_prefix('/')?;
        Some(File { path: within.into(), location: Location::Bundled(path.into()) })
    };
    let files = crossfeed_mods::paths().filter_map(|path| file(&path)).collect();
    Contents { files, subfolders: vec![] }
}

#[derive(Default)]
struct Contents {
    files: Vec<File>,
    subfolders: Vec<String>,
}

impl Contents {
    fn add(&mut self, folder: &Path, depth: usize, diagnostics: &mut Diagnostics) {
        for entry in entries(folder, depth, diagnostics) {
            let within = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            let path = usual_spelling(within);
            if entry.file_type().is_file() {
                self.files.push(File { path, location: Location::Disk(entry.into_path()) });
            } else if entry.file_type().is_dir() && entry.depth() < depth {
                self.subfolders.push(path);
            }
        }
    }
}

/// A path within a mod, whatever system it comes from: macOS takes accents apart, and neither it nor
/// Windows minds the case of `Modules` or `Mod.toml`. A config's path keeps its case, as in the game.
fn usual_spelling(path: &Path) -> String {
    let path: String = path.to_string_lossy().nfc().collect();
    let mut path = path.replace(std::path::MAIN_SEPARATOR, "/");
    let first = path.find('/').unwrap_or(path.len());
    let is_ours = |name: &&str| path[..first].eq_ignore_ascii_case(name);
    if !has_extension(&path, "cfg") && OWN_NAMES.iter().any(is_ours) {
        path[..first].make_ascii_lowercase();
    }
    path
}

fn entries(folder: &Path, depth: usize, diagnostics: &mut Diagnostics) -> Vec<DirEntry> {
    let leads_back = |entry: &DirEntry| {
        let target = entry.path().canonicalize().unwrap_or_default();
        entry
            .path()
            .ancestors()
            .skip(1)
            .any(|above| above.canonicalize().is_ok_and(|above| above.starts_with(&target)))
    };
    let is_skipped = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        name.starts_with('.')
            || name == "PluginData"
            || name == "__MACOSX"
            || (name == "target" && entry.path().ends_with("native/target"))
            || (entry.path_is_symlink() && entry.file_type().is_dir() && leads_back(entry))
    };
    let walker = WalkDir::new(folder).min_depth(1).max_depth(depth).follow_links(true);
    let keep = |entry: walkdir::Result<DirEntry>| {
        // A loop of links, or a link to nothing, hides no file.
        let hides_files = |error: &walkdir::Error| {
            error.loop_ancestor().is_none() && error.path().is_some_and(Path::exists)
        };
        entry
            .map_err(|error| {
                diagnostics.extend(hides_files(&error).then(|| error.to_string().into()))
            })
            .ok()
    };
    walker.into_iter().filter_entry(|entry| !is_skipped(entry)).filter_map(keep).collect()
}
