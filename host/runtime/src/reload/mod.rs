//! Brings a running session up to date with its files. A broken edit waits, and the last good version runs on.

mod code;
mod listener;
mod watcher;

use std::path::PathBuf;
use std::rc::Rc;

use crossfeed_config::Diagnostics;

pub use listener::Listener;
pub use watcher::Watcher;

use crate::Session;
use crate::library::Installed;
use crate::loading::{ModCode, catalog_of, classes_of, mark_inert};
use crate::vessels::Hangar;

/// What came of a change to the files. What was wrong with it is among the host's diagnostics.
pub struct Reload {
    /// The files that changed, came or went.
    pub files: Vec<PathBuf>,
    /// How many modules on vessels started anew, if anything was taken in.
    pub started: Option<usize>,
    /// Whether something on disk is broken, so that an earlier version of it runs.
    pub is_behind: bool,
}

/// Something that can be taken in by itself, so that one broken edit holds up no other.
#[derive(Clone, PartialEq)]
enum Piece {
    Configs,
    Code(Rc<str>),
}

impl Session {
    /// Takes in whatever has changed on disk. `hints` has files that may have, whatever their dates say.
    pub fn reload(&mut self, hints: &[PathBuf]) -> Option<Reload> {
        let mut problems = Diagnostics::new();
        let (database, changed) = self.configs.reread(hints, &mut problems);
        if changed.is_empty() {
            return None;
        }
        self.host.forget_errors();
        let mut clashes = Diagnostics::new();
        let installed = Rc::new(Installed::new(database.mods.clone(), &mut clashes));
        let mut catalog = None;
        if self.configs.are_behind() {
            catalog =
                Some(catalog_of(self.host.world().catalog().successor(), &database, &mut problems));
        }
        let catalog =
            catalog.filter(|_| self.configs.are_sound(&problems, &database, &self.hangar.database));
        self.host.diagnose(self.configs.news(&problems).cloned().chain(clashes));
        let mut waiting = std::mem::take(&mut self.waiting);
        self.load_changed_code(&installed, &database, &changed, &mut waiting);

        let code = waiting.keys().cloned().map(Piece::Code);
        let pieces: Vec<Piece> = catalog.iter().map(|_| Piece::Configs).chain(code).collect();
        let mut attempt = |pieces: &[Piece]| {
            let is_chosen = |name: &Rc<str>| pieces.contains(&Piece::Code(name.clone()));
            let mut code = self.code.clone();
            for (name, new) in waiting.iter().filter(|(name, _)| is_chosen(name)) {
                code.remove(name);
                code.extend(new.clone().map(|new| (name.clone(), new)));
            }
            let with_configs = catalog.clone().filter(|_| pieces.contains(&Piece::Configs));
            let database =
                if with_configs.is_some() { &database } else { &self.hangar.database }.clone();
            let mut catalog = with_configs.unwrap_or_else(|| self.host.world().catalog().clone());
            mark_inert(&mut catalog, &database, &code);
            let started = self
                .host
                .reload(catalog, classes_of(&code), &|name| installed.explain_missing(name))?;
            if pieces.contains(&Piece::Configs) {
                self.configs.accept(&problems);
            }
            waiting.retain(|name, _| !is_chosen(name));
            self.code = code;
            self.set_hangar(Hangar::new(installed.clone(), database));
            Some(started)
        };
        let mut started = (!pieces.is_empty()).then(|| attempt(&pieces)).flatten();
        if started.is_none() && pieces.len() > 1 {
            started = pieces.chunks(1).filter_map(attempt).reduce(|a, b| a + b);
        }
        self.waiting = waiting;
        let is_behind = self.configs.are_behind()
            || !self.waiting.is_empty()
            || self.code.values().any(ModCode::is_behind);
        Some(Reload { files: Vec::from_iter(changed), started, is_behind })
    }
}
