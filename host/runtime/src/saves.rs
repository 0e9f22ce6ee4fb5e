//! Writes vessels and saves, so that nothing is lost if that fails.

use std::io::Write;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use crossfeed_config::{Diagnostic, MAX_SAVE_LINES, toml_excess};
use crossfeed_sim::{
    Blueprint, Files, Game, Host, VesselFormat, VesselId, check_craft_format, check_format,
};

use crate::files::{Location, MAX_FILE_BYTES, check_writable, has_extension, write_file};
use crate::vessels::{Hangar, read_nodes, vessel_format};

/// Refuses a path unless it is new, empty, or holds a whole file of its kind that this version reads.
pub fn check_save_path(path: &Path) -> Result<(), Diagnostic> {
    let Ok(metadata) = path.metadata() else { return check_writable(path) };
    let check = || {
        if !metadata.is_file() || metadata.permissions().readonly() {
            return Err("it is not a file that can be written".into());
        }
        if metadata.len() == 0 {
            return Ok(());
        }
        let file = read_nodes(&Location::Disk(path.into()))?;
        match vessel_format(path) {
            None => Game::flight_state(&file).map(drop),
            Some(_) if Blueprint::part_names(&file).is_empty() => Err("it is not a vessel".into()),
            Some(VesselFormat::Craft) => check_craft_format(&file),
            Some(VesselFormat::Toml) => check_format(&file),
        }
    };
    check().map_err(|error: Diagnostic| Diagnostic {
        message: format!("`{}` will not be overwritten: {}", path.display(), error.message),
        ..error
    })?;
    check_writable(path)
}

/// Writes `vessel` to a `.craft` or `.toml` file, or the whole world to any other.
pub fn save(host: &Host, path: &Path, vessel: Option<VesselId>) -> Result<(), Diagnostic> {
    write_save(path, &text_to_save(host, path, vessel)?)
}

/// The first half of [`save`], which calls the modules.
pub fn text_to_save(
    host: &Host,
    path: &Path,
    vessel: Option<VesselId>,
) -> Result<String, Diagnostic> {
    match vessel_format(path) {
        Some(format) => {
            host.vessel_text(vessel.ok_or("there is no active vessel to save")?, format)
        }
        None => Ok(host.game_text()),
    }
}

/// The second half.
pub fn write_save(path: &Path, text: &str) -> Result<(), Diagnostic> {
    check_save_path(path)?;
    let excess = match vessel_format(path) {
        Some(VesselFormat::Toml) => toml_excess(text),
        _ if text.len() as u64 > MAX_FILE_BYTES => Some(format!("{} MB", MAX_FILE_BYTES >> 20)),
        _ => (text.len() > MAX_SAVE_LINES && text.lines().count() > MAX_SAVE_LINES)
            .then(|| format!("{MAX_SAVE_LINES} lines")),
    };
    match excess {
        Some(most) => Err(format!(
            "{} is not written: with over {most}, it could not be read again",
            path.display()
        )
        .into()),
        None => write_file(path, |file| file.write_all(text.as_bytes())),
    }
}

/// Is asked whenever a script is about to write over a file.
pub(crate) type MayOverwrite = Rc<dyn Fn() -> bool>;

/// The files of a script, whose paths start from one folder.
pub(crate) struct ScriptFiles {
    pub hangar: Rc<Hangar>,
    pub base: PathBuf,
    pub may_overwrite: Option<MayOverwrite>,
}

impl Files for ScriptFiles {
    fn vessel(&self, host: &Host, path: &str) -> Result<Blueprint, Diagnostic> {
        self.hangar.read_vessel(host, &Location::Disk(self.base.join(path)))
    }

    fn game(&self, host: &Host, path: &str) -> Result<Game, Diagnostic> {
        self.hangar.read_game(host, &Location::Disk(self.base.join(path)))
    }

    /// A script may come with a mod, so it writes only vessels and saves, and only in its own folder.
    fn save(&self, host: &Host, path: &str, vessel: Option<VesselId>) -> Result<(), Diagnostic> {
        match vessel {
            Some(_) if vessel_format(path).is_none() => {
                return Err("the name must end in .craft or .toml".into());
            }
            None if !has_extension(path, "sfs") => return Err("the name must end in .sfs".into()),
            _ => {}
        }
        let (base, full) = (Path::new(".").join(&self.base), self.base.join(path));
        let real = Path::new(".").join(&full).ancestors().find_map(|path| path.canonicalize().ok());
        let is_plain = Path::new(path)
            .components()
            .all(|step| matches!(step, Component::Normal(_) | Component::CurDir));
        if !is_plain
            || !real
                .zip(base.canonicalize().ok())
                .is_some_and(|(real, base)| real.starts_with(base))
        {
            return Err(format!("`{path}` is outside the script's folder").into());
        }
        if full.symlink_metadata().is_ok() && self.may_overwrite.as_ref().is_some_and(|ask| !ask())
        {
            return Err(format!("`{path}` exists already").into());
        }
        save(host, &full, vessel)
    }
}
