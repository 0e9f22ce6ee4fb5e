//! A mod that has been found, and its files.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use crossfeed_mods::{STARTER, STOCK};

use crate::files::{Location, has_extension};
use crate::manifest::Manifest;

pub(crate) const MANIFEST: &str = "mod.toml";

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

pub(crate) struct File {
    /// Within its mod, with forward slashes.
    pub path: String,
    pub location: Location,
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
