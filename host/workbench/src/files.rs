//! The files that the workbench offers to open, and those in which it outlives a crash.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use crossfeed_runtime::vessel_format;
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
    let mut names: Vec<String> = paths
        .filter_map(|path| Some(path.strip_prefix(".").unwrap_or(&path).to_str()?.into()))
        .collect();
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
        None => path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("sfs")),
    }
}

/// Writes a file whole, for this user alone to read.
pub(crate) fn write_private(path: &Path, contents: &[u8]) -> std::io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(contents)?;
    Ok(file.persist(path).map(drop)?)
}

pub(crate) fn keep(path: &Path, value: &impl Serialize) {
    let written =
        serde_json::to_vec(value).map_err(Into::into).and_then(|json| write_private(path, &json));
    written.unwrap_or_else(|error| log::warn!("cannot write {}: {error}", path.display()));
}

pub(crate) fn recall<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&std::fs::read(path).ok()?).ok()
}
