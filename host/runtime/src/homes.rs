//! The mods on disk, for the commands that work on their folders and load none of them.

use std::path::PathBuf;

use crossfeed_config::Diagnostics;

use crate::discover::discover;
use crate::mods::Mod;
use crate::sources::Sources;

/// Where a mod is on disk.
pub struct ModHome {
    pub name: String,
    pub version: Option<String>,
    pub folder_name: String,
    /// One in each mods folder that has it.
    pub folders: Vec<PathBuf>,
}

impl ModHome {
    /// Those of all mods on disk, whether they load or not.
    pub fn find_all(sources: &Sources) -> Vec<ModHome> {
        let mods = discover(sources, &mut Diagnostics::new());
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
