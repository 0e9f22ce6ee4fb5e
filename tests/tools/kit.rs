//! What the tests of the tools share.

use std::collections::BTreeMap;
use std::path::Path;

use walkdir::WalkDir;

use crate::support::{Folder, repository};

/// Every file below a folder, but for what has been built.
pub fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let is_built = |path: &Path| path.ends_with("native/target") || path.ends_with("plugins");
    let entries = WalkDir::new(folder).into_iter().filter_entry(|entry| !is_built(entry.path()));
    let files = entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    let name =
        |path: &Path| path.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
    files.map(|path| (name(&path), std::fs::read(path).unwrap())).collect()
}

/// A folder with a copy of the repository's mods and examples, and of the SDK that they build on.
pub fn checkout() -> Folder {
    let folder = Folder::new("");
    for part in ["mods", "examples"] {
        for (path, bytes) in files_in(&repository(part)) {
            folder.write(&format!("{part}/{path}"), bytes);
        }
    }
    let manifest = "mods/reactor/native/Cargo.toml";
    let sdk = format!("'{}'", repository("sdk").display());
    folder.write(manifest, folder.read(manifest).replace("\"../../../sdk\"", &sdk));
    folder
}
