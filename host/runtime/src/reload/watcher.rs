//! Hears of changes to the mods folders, and rebuilds plugins whose source has changed.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use crossfeed_config::{Diagnostic, Diagnostics};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::Reload;
use crate::Session;
use crate::classes::{Built, NativeCrate};
use crate::files::has_extension;

/// An editor's save is several events. They are taken together once there is a lull, or have gone on too long.
const LULL: Duration = Duration::from_millis(15);
const PATIENCE: Duration = Duration::from_millis(250);

enum News {
    Touched(PathBuf),
    Built(Result<Built, Diagnostic>),
}

pub struct Watcher {
    _notifier: RecommendedWatcher,
    news: Receiver<News>,
    /// To the thread that builds plugins.
    builds: Sender<NativeCrate>,
}

impl Watcher {
    pub fn new(session: &mut Session) -> Result<Watcher, Diagnostic> {
        let ((sender, news), (builds, wanted)) = (channel(), channel());
        let reporter = sender.clone();
        std::thread::spawn(move || build_in_turn(&wanted, &reporter));

        // Some systems report the real path, so that is watched, and named again as the user named it.
        let folders = session.configs.sources.folders().into_iter();
        let folders: Vec<(PathBuf, PathBuf)> =
            folders.filter_map(|given| Some((given.canonicalize().ok()?, given))).collect();
        let (known, unsure) = (folders.clone(), sender.clone());
        let listen = move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            for (real, given) in
                known.iter().filter(|_| !matches!(event.kind, EventKind::Access(_)))
            {
                let within = event.paths.iter().filter_map(|path| path.strip_prefix(real).ok());
                let touched = within.filter(|path| !is_ignored(path)).map(|path| given.join(path));
                let lost = event.need_rescan().then(|| given.clone());
                touched.chain(lost).for_each(|path| _ = sender.send(News::Touched(path)));
            }
        };
        let cannot = |error: notify::Error| {
            Diagnostic::error(format!("cannot watch the mods folders: {error}"))
        };
        let mut notifier = notify::recommended_watcher(listen).map_err(cannot)?;
        for (real, given) in folders {
            notifier.watch(&real, RecursiveMode::Recursive).map_err(cannot)?;
            // A file may have been saved while the mods were loading.
            _ = unsure.send(News::Touched(given));
        }
        session.configs.take_stamps(session.loaded_at);
        Ok(Watcher { _notifier: notifier, news, builds })
    }

    /// Waits so long for a change at most, and takes it in.
    pub fn poll(&self, session: &mut Session, wait: Duration) -> Option<Reload> {
        let first = self.news.recv_timeout(wait).ok()?;
        let deadline = Instant::now() + PATIENCE;
        let more = std::iter::from_fn(|| self.news.recv_timeout(LULL).ok());
        let mut touched = Vec::new();
        for news in [first].into_iter().chain(more) {
            match news {
                News::Touched(path) => touched.push(path),
                News::Built(Ok(built)) => touched.extend(built.changed.then_some(built.path)),
                News::Built(Err(error)) => {
                    session.host.forget_errors();
                    session.host.diagnose([error]);
                }
            }
            if Instant::now() > deadline {
                break;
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

/// What editors and Cargo write beside the files that matter.
fn is_ignored(path: &Path) -> bool {
    let is_hidden = path.iter().any(|step| step.as_encoded_bytes().starts_with(b"."));
    let is_cargos = |path: &Path| {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        path.parent().is_some_and(|above| above.ends_with("native"))
            && (name.starts_with(b"target") || name == b"Cargo.lock")
    };
    is_hidden
        || path.ancestors().any(is_cargos)
        || path.as_os_str().as_encoded_bytes().ends_with(b"~")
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
