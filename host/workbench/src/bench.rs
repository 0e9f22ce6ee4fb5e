//! Owns the simulation: keeps it running, reloads it, and does what pages ask between ticks.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use crossfeed_config::{Diagnostic, Diagnostics};
use crossfeed_runtime::{Live, Prompt, Session, Snapshots, Watcher};
use crossfeed_sim::Flight;
use crossfeed_sim::view::Currents;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::calls::Call;
use crate::frame::View;
use crate::history::History;
use crate::origin::{Scenes, edited};
use crate::problems::{Cause, Problems};
use crate::{Server, files, guard, journal};

const WARPS: std::ops::RangeInclusive<f64> = 0.001..=1e6;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub(crate) enum Message {
    Look(View),
    /// Operations, in order, as far as the first that fails. The answer is the last one's result.
    Perform {
        /// The process that the handles came from.
        run: String,
        calls: Vec<Call>,
        #[serde(default)]
        undoable: bool,
        #[serde(default)]
        overwrite: bool,
    },
    Lua {
        text: String,
    },
    Pause {
        paused: bool,
    },
    Step,
    Warp {
        warp: f64,
    },
    Pilot {
        on: bool,
    },
    Revert,
    Open {
        path: PathBuf,
    },
    Edit,
    Launch,
    Undo,
    Parts,
    Files,
}

impl Message {
    /// Whether it makes every part anew.
    fn rebuilds(&self) -> bool {
        matches!(self, Self::Revert | Self::Open { .. } | Self::Edit | Self::Launch | Self::Undo)
    }
}

/// What a script may do about a file that is in its way.
#[derive(Clone, Copy, PartialEq)]
enum Overwriting {
    Barred,
    /// It is barred, and has been asked for.
    Wanted,
    Allowed,
}

/// What came of a turn.
pub struct Turn {
    pub diagnostics: Diagnostics,
    /// Whether a fresh process should take over, from the snapshot.
    pub wants_successor: bool,
}

pub struct Workbench {
    pub session: Session,
    pub(crate) live: Live,
    pub(crate) scenes: Scenes,
    pub(crate) problems: Problems,
    pub(crate) history: History,
    pub(crate) currents: Currents,
    /// Names this process, since handles mean nothing to the next.
    pub(crate) run: String,
    /// How often mods have been loaded.
    pub(crate) loads: u64,
    prompt: Prompt,
    overwriting: Rc<Cell<Overwriting>>,
    unshown: Diagnostics,
}

impl Workbench {
    /// Launches a vessel, a save or the bundled rocket, or goes on from an earlier process.
    ///
    /// `folder` lasts as long as the command. If it fails, the host's diagnostics may say more.
    pub fn open(
        mut session: Session,
        vessel: Option<&Path>,
        folder: &Path,
    ) -> Result<Workbench, Diagnostic> {
        let overwriting = Rc::new(Cell::new(Overwriting::Barred));
        let asked = overwriting.clone();
        session.ask_before_overwriting(move || {
            asked.replace(Overwriting::Wanted) == Overwriting::Allowed
        });
        let (snapshots, mut scenes) = (Snapshots::new(Some(folder)), Scenes::new(vessel, folder));
        let flight = match snapshots.go_on(&session) {
            Some(flight) => flight,
            None => scenes
                .revert(&session)
                .map(|()| Flight::endless(1.0))
                .map_err(|_| "there is nothing to show")?,
        };
        let mut bench = Workbench {
            live: Live::new(flight, Watcher::new(&mut session)?, snapshots),
            run: guard::secret().map_err(|error| error.to_string())?,
            prompt: session.prompt(),
            problems: Problems::default(),
            history: History::default(),
            currents: Currents::default(),
            unshown: vec![],
            loads: 1,
            session,
            scenes,
            overwriting,
        };
        bench.take_news(Some(Cause::Load));
        Ok(bench)
    }

    /// Flies the ticks that are due, answers pages until the next, and takes in any edit.
    pub fn turn(&mut self, server: &Server) -> Turn {
        let host = self.session.host.clone();
        self.live.keep_up(&host);
        self.take_news(None);
        let mut is_rebuilt = false;
        // One message is answered even when the flight is behind.
        while let Ok((message, answer)) = server.errands.recv_timeout(self.live.slack()) {
            self.overwriting.set(Overwriting::Barred);
            is_rebuilt |= message.rebuilds();
            let outcome = self.answer(message);
            let exists = self.overwriting.replace(Overwriting::Barred) == Overwriting::Wanted;
            self.take_news(None);
            let json = match outcome {
                Ok(result) => Json::from_iter([("result", result)]),
                Err(error) => json!({ "error": error.to_string(), "exists": exists }),
            };
            _ = answer.send(json.to_string());
            if self.live.slack().is_zero() {
                break;
            }
        }
        let reload = self.live.poll(&mut self.session, Duration::ZERO);
        self.take_news(Some(reload.as_ref().map_or(Cause::Load, Cause::Reload)));
        let is_reloaded = reload.inspect(|reload| reload.announce()).is_some();
        self.loads += u64::from(is_reloaded);
        let wants_successor = (is_reloaded || is_rebuilt) && self.live.wants_successor(&host);
        Turn { diagnostics: std::mem::take(&mut self.unshown), wants_successor }
    }

    /// Gathers what has happened since the last call.
    fn take_news(&mut self, cause: Option<Cause>) {
        let host = &self.session.host;
        self.history.sample(host);
        let diagnostics = host.take_diagnostics();
        if !diagnostics.is_empty() || matches!(cause, Some(Cause::Reload(_))) {
            self.problems.note(host, &diagnostics, cause);
        }
        for diagnostic in &diagnostics {
            journal::write(
                if diagnostic.is_error() { "error" } else { "warn" },
                diagnostic.to_string(),
            );
        }
        self.unshown.extend(diagnostics);
        match self.prompt.take_answer() {
            Some(Ok(text)) if !text.is_empty() => journal::write("answer", text),
            Some(Err(error)) => journal::write("error", error.to_string()),
            _ => {}
        }
    }

    fn answer(&mut self, message: Message) -> Result<Json, Diagnostic> {
        let host = &*self.session.host.clone();
        let (session, flight) = (&self.session, &mut self.live.flight);
        match message {
            Message::Look(view) => return Ok(self.frame(&view)),
            Message::Parts => return Ok(json!(host.world().kinds())),
            Message::Files => return Ok(json!(files::openable(&session.mods_folders()))),
            Message::Perform { run, .. } if run != self.run => {
                return Err("the host has restarted meanwhile; try again".into());
            }
            Message::Perform { calls, undoable, overwrite, .. } => {
                self.overwriting.set(if overwrite {
                    Overwriting::Allowed
                } else {
                    Overwriting::Barred
                });
                let before = undoable.then(|| edited(host)).transpose()?;
                let result = calls.iter().try_fold(Json::Null, |_, call| call.perform(host))?;
                before.into_iter().for_each(|state| self.scenes.remember(state));
                return Ok(result);
            }
            Message::Lua { text } => {
                journal::write("input", text.clone());
                self.prompt.enter(&text, flight);
            }
            Message::Pause { paused } => self.live.paused = paused,
            Message::Step => {
                self.live.paused = true;
                let now = host.world().time();
                flight.step(host, now);
            }
            Message::Warp { warp } if WARPS.contains(&warp) => flight.set_warp(warp),
            Message::Warp { .. } => return Err("the warp runs from 0.001 to 1,000,000".into()),
            Message::Pilot { on } => flight.set_auto_pilot(on),
            Message::Undo => self.scenes.undo(session)?,
            Message::Revert => self.change_scene(Scenes::revert)?,
            Message::Open { path } => {
                self.change_scene(|scenes, session| scenes.open(session, &path))?
            }
            Message::Edit => self.change_scene(Scenes::edit)?,
            Message::Launch => self.change_scene(Scenes::launch)?,
        }
        Ok(Json::Null)
    }

    /// A new scene begins at the pace of the clock, with no pilot and no line of Lua waiting.
    fn change_scene(
        &mut self,
        change: impl FnOnce(&mut Scenes, &Session) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        change(&mut self.scenes, &self.session)?;
        self.live.flight = Flight::endless(1.0);
        Ok(())
    }
}
