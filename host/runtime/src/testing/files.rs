//! The files of one test. What it saves, it alone sees, and the mod's folder stays as it is.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use crossfeed_config::Diagnostic;
use crossfeed_sim::{Blueprint, Files, Game, Host, VesselId};
use tempfile::TempDir;

use crate::saves::ScriptFiles;
use crate::vessels::Hangar;

pub(super) struct TestFiles {
    in_mod: ScriptFiles,
    /// By the path that the test gave: the folder that the file is really in.
    saved: RefCell<BTreeMap<PathBuf, TempDir>>,
    shuffler: Option<RefCell<fastrand::Rng>>,
}

impl TestFiles {
    pub fn new(hangar: &Rc<Hangar>, base: &Path, shuffle: Option<u64>) -> TestFiles {
        TestFiles {
            in_mod: ScriptFiles { hangar: hangar.clone(), base: base.into(), may_overwrite: None },
            saved: RefCell::default(),
            shuffler: shuffle.map(|seed| fastrand::Rng::with_seed(seed).into()),
        }
    }

    fn inside(&self, folder: &TempDir) -> ScriptFiles {
        ScriptFiles {
            hangar: self.in_mod.hangar.clone(),
            base: folder.path().into(),
            may_overwrite: None,
        }
    }

    fn read<T>(&self, path: &str, read: impl FnOnce(&ScriptFiles, &str) -> T) -> T {
        let saved = self.saved.borrow().get(&key(path)).map(|folder| self.inside(folder));
        match saved {
            Some(files) => read(&files, file_name(path)),
            None => read(&self.in_mod, path),
        }
    }
}

fn key(path: &str) -> PathBuf {
    Path::new(path).components().filter(|step| *step != Component::CurDir).collect()
}

fn file_name(path: &str) -> &str {
    Path::new(path).file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

impl Files for TestFiles {
    fn vessel(&self, host: &Host, path: &str) -> Result<Blueprint, Diagnostic> {
        self.read(path, |files, path| files.vessel(host, path))
    }

    fn game(&self, host: &Host, path: &str) -> Result<Game, Diagnostic> {
        self.read(path, |files, path| files.game(host, path))
    }

    fn save(&self, host: &Host, path: &str, vessel: Option<VesselId>) -> Result<(), Diagnostic> {
        let folder = TempDir::new().map_err(|error| format!("cannot write {path}: {error}"))?;
        self.inside(&folder).save(host, file_name(path), vessel)?;
        self.saved.borrow_mut().insert(key(path), folder);
        Ok(())
    }

    fn prepare(&self, vessel: &mut Blueprint) {
        if let Some(shuffler) = &self.shuffler {
            vessel.reorder(|order| shuffler.borrow_mut().shuffle(order));
        }
    }
}
