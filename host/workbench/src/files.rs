//! The files that the workbench offers to open, and those in which it outlives a crash.

use std::io::Read;
use std::path::{Path, PathBuf};

use crossfeed_runtime::{cannot_write, has_extension, vessel_format, without_dot, write_private};
use crossfeed_sim::VesselFormat;
use serde::Serialize;
use serde::de::DeserializeOwned;
use walkdir::{DirEntry, WalkDir};

const DEPTH: usize = 5;
const MAX_LOOKED_AT: usize = 50_000;
const MAX_OFFERED: usize = 500;
/// A vessel by hand has its first part within so many bytes.
const GLANCE: u64 = 16 << 10;

/// The vessels and saves in the current folder and in the mods folders.
pub(crate) fn openable(mods: &[PathBuf]) -> Vec<String> {
    let is_plain = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target" || name == "node_modules")
    };
    let walk = |root: &Path| {
        let entries = WalkDir::new(root).max_depth(DEPTH).into_iter().filter_entry(is_plain);
        let files = entries.take(MAX_LOOKED_AT).flatten().filter(|it| it.file_type().is_file());
        files.map(DirEntry::into_path).filter(|path| holds_vessels(path)).take(MAX_OFFERED)
    };
    let paths = [Path::new(".")].into_iter().chain(mods.iter().map(|it| &**it)).flat_map(walk);
    let mut names: Vec<String> =
        paths.filter_map(|path| Some(without_dot(&path).to_str()?.into())).collect();
    names.sort();
    names.dedup();
    names
}

fn holds_vessels(path: &Path) -> bool {
    match vessel_format(path) {
        Some(VesselFormat::Craft) => true,
        Some(VesselFormat::Toml) => {
            let mut start = Vec::new();
            _ = std::fs::File::open(path)
                .and_then(|file| file.take(GLANCE).read_to_end(&mut start));
            ["[[part]]", "part = ["]
                .iter()
                .any(|sign| String::from_utf8_lossy(&start).contains(sign))
        }
        None => has_extension(path, "sfs"),
    }
}

pub(crate) fn keep(path: &Path, value: &impl Serialize) {
    let written =
        serde_json::to_vec(value).map_err(Into::into).and_then(|json| write_private(path, &json));
    written.unwrap_or_else(|error| log::warn!("{}", cannot_write(path, error)));
}

pub(crate) fn recall<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&std::fs::read(path).ok()?).ok()
}
