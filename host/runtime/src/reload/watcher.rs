//! Takes in changes to the mods folders, and rebuilds plugins whose source has changed.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use crossfeed_config::{Diagnostic, Diagnostics};

use super::{Listener, Reload};
use crate::Session;
use crate::classes::{Built, NativeCrate};
use crate::files::has_extension;

enum News {
    Touched(PathBuf),
    Built(Result<Built, Diagnostic>),
}

impl From<PathBuf> for News {
    fn from(path: PathBuf) -> News {
        News::Touched(path)
    }
}

pub struct Watcher {
    listener: Listener<News>,
    /// To the thread that builds plugins.
    builds: Sender<NativeCrate>,
}

impl Watcher {
    pub fn new(session: &mut Session) -> Result<Watcher, Diagnostic> {
        let (listener, (builds, wanted)) = (Listener::new(&session.configs.sources)?, channel());
        let reporter = listener.sender.clone();
        // A file may have been saved while the mods were loading.
        for folder in session.configs.sources.folders() {
            _ = reporter.send(News::Touched(folder));
        }
        std::thread::spawn(move || build_in_turn(&wanted, &reporter));
        session.configs.take_stamps(session.loaded_at);
        Ok(Watcher { listener, builds })
    }

    /// Waits so long for a change at most, and takes it in.
    pub fn poll(&self, session: &mut Session, wait: Duration) -> Option<Reload> {
        let mut touched = Vec::new();
        for news in self.listener.hear(wait) {
            match news {
                News::Touched(path) => touched.push(path),
                News::Built(Ok(built)) => touched.extend(built.changed.then_some(built.path)),
                News::Built(Err(error)) => {
                    session.host.forget_errors();
                    session.host.diagnose([error]);
                }
            }
        }
        touched.sort();
        touched.dedup();
        let (sources, others): (Vec<_>, Vec<_>) = touched.into_iter().partition(|path| {
            path.iter().any(|step| step == "native")
                && !has_extension(path, "cfg")
                && !has_extension(path, "lua")
        });
        self.rebuild(session, &sources);
        let matters = |path: &PathBuf| {
            !path.is_file()
                || ["lua", "cfg", "toml", std::env::consts::DLL_EXTENSION]
                    .iter()
                    .any(|ending| has_extension(path, ending))
        };
        let touched = [sources, others].concat();
        touched.iter().any(matters).then(|| session.reload(&touched))?
    }

    fn rebuild(&self, session: &Session, touched: &[PathBuf]) {
        if touched.is_empty() || session.loader.options.no_native {
            return;
        }
        for source in NativeCrate::find_all(&session.configs.sources, &mut Diagnostics::new()) {
            if touched
                .iter()
                .any(|path| source.manifest.parent().is_some_and(|folder| path.starts_with(folder)))
            {
                log::info!("building the plugin of mod `{}`", source.owner);
                _ = self.builds.send(source);
            }
        }
    }
}

/// Edits that come during a build make one more, not one each.
fn build_in_turn(wanted: &Receiver<NativeCrate>, reporter: &Sender<News>) {
    while let Ok(first) = wanted.recv() {
        let mut sources: Vec<NativeCrate> = [first].into_iter().chain(wanted.try_iter()).collect();
        sources.sort_by(|a, b| a.manifest.cmp(&b.manifest));
        sources.dedup();
        sources.iter().for_each(|source| _ = reporter.send(News::Built(source.build_quietly())));
    }
}
