//! What the flight began from, to revert to; and the editor's earlier states, to undo to.

use std::path::{Path, PathBuf};

use crossfeed_config::Diagnostic;
use crossfeed_runtime::{Session, cannot_write, vessel_format, write_private};
use crossfeed_sim::{Host, VesselFormat};
use serde::{Deserialize, Serialize};

use crate::files::{keep, recall};

const ORIGIN_FILE: &str = "origin.json";
const MAX_UNDO: usize = 50;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Origin {
    save: Option<PathBuf>,
    /// Launched into the save, if there is one. With neither, it is the bundled rocket.
    vessel: Option<PathBuf>,
}

pub(crate) struct Scenes {
    origin: Origin,
    /// For files that last as long as the command.
    folder: PathBuf,
    /// Each is a craft's text, or `None` for an empty editor.
    undo: Vec<Option<String>>,
}

impl Origin {
    fn of(path: Option<&Path>) -> Origin {
        let (vessel, save) = (
            path.filter(|it| vessel_format(it).is_some()),
            path.filter(|it| vessel_format(it).is_none()),
        );
        Origin { save: save.map(Into::into), vessel: vessel.map(Into::into) }
    }
}

impl Scenes {
    pub fn new(path: Option<&Path>, folder: &Path) -> Scenes {
        let origin = recall(&folder.join(ORIGIN_FILE)).unwrap_or_else(|| Origin::of(path));
        Scenes { origin, folder: folder.into(), undo: vec![] }
    }

    /// Starts again from the origin, as its files are now.
    pub fn revert(&mut self, session: &Session) -> Result<(), Diagnostic> {
        self.start(session, self.origin.clone())
    }

    pub fn open(&mut self, session: &Session, path: &Path) -> Result<(), Diagnostic> {
        self.start(session, Origin::of(Some(path)))
    }

    /// Launches the vessel in the editor, on a clock at 0 or into the save.
    pub fn launch(&mut self, session: &Session) -> Result<(), Diagnostic> {
        let craft = edited(&session.host)?.ok_or("there is no part to launch")?;
        let path = self.write("launched.craft", &craft)?;
        let origin = Origin { vessel: Some(path.clone()), ..self.origin.clone() };
        if origin.save.is_none() {
            return self.start(session, origin);
        }
        session.launch(&path).ok_or("the vessel cannot fly; the log says why")?;
        self.begin(session, origin);
        Ok(())
    }

    /// Opens the vessel in the editor as it was launched, or a save's as it is now.
    pub fn edit(&mut self, session: &Session) -> Result<(), Diagnostic> {
        let path = match &self.origin {
            Origin { save: Some(_), vessel: None } => {
                let active =
                    session.host.world().active_vessel().ok_or("there is no active vessel")?;
                Some(self.write(
                    "edited.craft",
                    &session.host.vessel_text(active, VesselFormat::Craft)?,
                )?)
            }
            origin => origin.vessel.clone(),
        };
        session.edit(path.as_deref()).map(drop)
    }

    /// Notes what `edited` gave before a change.
    pub fn remember(&mut self, state: Option<String>) {
        self.undo.push(state);
        self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO));
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn undo(&mut self, session: &Session) -> Result<(), Diagnostic> {
        edited(&session.host)?;
        match self.undo.pop().ok_or("there is nothing to undo")? {
            Some(craft) => session.edit(Some(&self.write("edited.craft", &craft)?)),
            None => session.host.edit(None),
        }
        .map(drop)
    }

    /// If the files cannot be opened, all goes back to how it was.
    fn start(&mut self, session: &Session, origin: Origin) -> Result<(), Diagnostic> {
        let host = &session.host;
        let was_empty = host.world().vessel_entries().is_empty();
        let before = self.write("before.sfs", &host.checkpoint())?;
        // A save has surroundings of its own.
        let [pressure, sunlight] =
            host.world().surroundings().map(|it| origin.save.is_none().then_some(it));
        host.revert();
        host.world_mut().set_surroundings(pressure, sunlight);
        let is_open = match [&origin.save, &origin.vessel] {
            [None, None] => session.launch_demo().is_some(),
            paths => paths.into_iter().flatten().all(|path| session.open(path)),
        };
        if !is_open {
            _ = was_empty || session.open(&before);
            return Err("it cannot be opened; the log says why".into());
        }
        self.begin(session, origin);
        Ok(())
    }

    fn begin(&mut self, session: &Session, origin: Origin) {
        let is_new = origin.vessel.is_some() || origin.save.is_none();
        let active = session.host.world().active_vessel().filter(|_| is_new);
        active.into_iter().for_each(|vessel| session.host.set_throttle(vessel, 1.0));
        keep(&self.folder.join(ORIGIN_FILE), &origin);
        self.origin = origin;
    }

    fn write(&self, name: &str, text: &str) -> Result<PathBuf, Diagnostic> {
        let path = self.folder.join(name);
        write_private(&path, text.as_bytes()).map_err(|error| cannot_write(&path, error))?;
        Ok(path)
    }
}

/// The craft of the vessel in the editor, unless that is empty.
pub(crate) fn edited(host: &Host) -> Result<Option<String>, Diagnostic> {
    let active = host.world().active_vessel().filter(|_| host.world().is_editing());
    Ok(host.vessel_text(active.ok_or("the editor is not open")?, VesselFormat::Craft).ok())
}
