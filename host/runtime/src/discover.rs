//! Finds the mods, and the files of each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crossfeed_config::{Diagnostic, Diagnostics};
use crossfeed_mods::{STARTER, STOCK};
use unicode_normalization::UnicodeNormalization;
use walkdir::{DirEntry, WalkDir};

use crate::database::Sources;
use crate::files::{Location, has_extension};
use crate::manifest::Manifest;

pub(crate) const MANIFEST: &str = "mod.toml";
const OWN_NAMES: [&str; 5] = [MANIFEST, "modules", "lib", "tests", "vessels"];
/// The folder of the game's own parts.
pub(crate) const GAME_FOLDER: &str = "Squad";

pub(crate) struct Mod {
    pub name: Rc<str>,
    /// The name of its folder, which its manifest's may differ from. Loose files have none.
    pub folder_name: String,
    /// Its folders on disk. Those of one name in several mods folders act as one.
    pub folders: Vec<PathBuf>,
    pub manifest: Manifest,
    /// Whether its manifest has an error, so that it cannot load.
    pub broken: bool,
    /// Whether the configs in its `tests` folder load.
    pub is_under_test: bool,
    /// In the order that configs load.
    pub files: Vec<File>,
    /// The paths of the folders within it, empty ones too.
    pub subfolders: Vec<String>,
}

/// Where a mod is on disk.
pub struct ModHome {
    pub name: String,
    pub version: Option<String>,
    pub folder_name: String,
    /// One in each mods folder that has it.
    pub folders: Vec<PathBuf>,
}

pub(crate) struct File {
    /// Within its mod, with forward slashes.
    pub path: String,
    pub location: Location,
}

/// Whether the starter mod is loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Starter {
    /// Unless the game's own parts are there.
    #[default]
    Auto,
    Always,
    Never,
}

impl Mod {
    /// Whether it is a bundled mod, or stands in for one, and so gives way to all others.
    pub fn yields(&self) -> bool {
        is_bundled_name(&self.name)
    }

    /// The files that define modules, each with the module's name.
    pub fn modules(&self) -> impl Iterator<Item = (&str, &File)> {
        let in_place = self.files.iter().filter(|file| file.path.starts_with("modules/"));
        in_place.filter_map(|file| Some((file.lua_name()?, file)))
    }

    /// Whether a path within it is in a folder that the game passes over.
    pub fn is_retired(&self, path: &str) -> bool {
        path.split('/').chain([&*self.folder_name]).any(|folder| folder == "zDeprecated")
    }

    /// Its configs: those that the game has retired, or all the others.
    pub fn configs(&self, retired: bool) -> impl Iterator<Item = &File> {
        self.files.iter().filter(move |file| {
            has_extension(&file.path, "cfg")
                && (self.is_under_test || !file.is_for_tests())
                && self.is_retired(&file.path) == retired
        })
    }
}

impl ModHome {
    /// Those of all mods on disk, whether they load or not.
    pub fn find_all(sources: &Sources) -> Vec<ModHome> {
        let mods = discover(&sources.folders(), sources.starter, &mut Diagnostics::new());
        let homes =
            mods.into_iter().filter(|each| !each.name.is_empty() && !each.folders.is_empty());
        let home = |Mod { name, folder_name, folders, manifest, .. }| ModHome {
            name: name.to_string(),
            version: manifest.version.map(|version| version.to_string()),
            folder_name,
            folders,
        };
        homes.map(home).collect()
    }

    /// Whether it has this name or folder, in any letter case.
    pub fn is_called(&self, name: &str) -> bool {
        [&self.name, &self.folder_name].iter().any(|own| own.eq_ignore_ascii_case(name))
    }
}

impl File {
    pub fn is_for_tests(&self) -> bool {
        self.path.starts_with("tests/")
    }

    /// A Lua file's name, without its folder and extension.
    pub fn lua_name(&self) -> Option<&str> {
        Path::new(&self.path).file_stem()?.to_str().filter(|_| has_extension(&self.path, "lua"))
    }
}

pub fn is_bundled_name(name: &str) -> bool {
    [STOCK, STARTER].contains(&name)
}

/// The mods folder that applies when none is named.
pub(crate) fn default_folders() -> Vec<PathBuf> {
    let depth = std::env::current_dir().map_or(1, |folder| folder.components().count());
    let above = (1..depth).map(|steps| std::iter::repeat_n("..", steps).collect::<PathBuf>());
    let own = [".".into()].into_iter().chain(above).find(|folder| folder.join(MANIFEST).is_file());
    Vec::from_iter(Some(PathBuf::from("mods")).filter(|folder| folder.is_dir()).or(own))
}

/// The mods in the order that their configs load, the bundled ones last.
pub(crate) fn discover(
    folders: &[PathBuf],
    starter: Starter,
    diagnostics: &mut Diagnostics,
) -> Vec<Mod> {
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

/// The folder whose subfolders are the mods, or `None` if the one given is itself a mod.
pub fn mods_within(given: &Path) -> Option<PathBuf> {
    let inner = Some(given.join("GameData")).filter(|inner| inner.is_dir());
    (!given.join(MANIFEST).is_file()).then(|| inner.unwrap_or(given.into()))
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
