//! Says which folders are searched for mods.

use std::path::{Path, PathBuf};

use crate::mods::MANIFEST;

/// Where mods come from.
#[derive(Clone, Default)]
pub struct Sources {
    /// Mods folders, which act as one. With none: `./mods`, or else the enclosing mod.
    pub folders: Vec<PathBuf>,
    pub starter: Starter,
    /// Mods that patches are to take for installed.
    pub assumed: Vec<String>,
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

impl Sources {
    /// The mods folders, with the default applied.
    pub fn folders(&self) -> Vec<PathBuf> {
        if self.folders.is_empty() { default_folders() } else { self.folders.clone() }
    }
}

/// The mods folder that applies when none is named.
fn default_folders() -> Vec<PathBuf> {
    let depth = std::env::current_dir().map_or(1, |folder| folder.components().count());
    let above = (1..depth).map(|steps| std::iter::repeat_n("..", steps).collect::<PathBuf>());
    let own = [".".into()].into_iter().chain(above).find(|folder| folder.join(MANIFEST).is_file());
    Vec::from_iter(Some(PathBuf::from("mods")).filter(|folder| folder.is_dir()).or(own))
}

/// The folder whose subfolders are the mods, or `None` if the one given is itself a mod.
pub fn mods_within(given: &Path) -> Option<PathBuf> {
    let inner = Some(given.join("GameData")).filter(|inner| inner.is_dir());
    (!given.join(MANIFEST).is_file()).then(|| inner.unwrap_or(given.into()))
}
