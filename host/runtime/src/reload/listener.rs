//! Hears of changes to the mods folders.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use crossfeed_config::Diagnostic;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::sources::Sources;

/// An editor's save is several events. They are taken together once there is a lull, or have gone on too long.
const LULL: Duration = Duration::from_millis(15);
const PATIENCE: Duration = Duration::from_millis(250);

/// Its news is the paths that are touched, and whatever else its owner sends it.
pub struct Listener<News = PathBuf> {
    _notifier: RecommendedWatcher,
    news: Receiver<News>,
    pub(super) sender: Sender<News>,
}

impl<News: From<PathBuf> + Send + 'static> Listener<News> {
    pub fn new(sources: &Sources) -> Result<Listener<News>, Diagnostic> {
        let (sender, news) = channel();
        // Some systems report the real path, so that is watched, and named again as the user named it.
        let folders = sources.folders().into_iter();
        let folders: Vec<(PathBuf, PathBuf)> =
            folders.filter_map(|given| Some((given.canonicalize().ok()?, given))).collect();
        let (known, reporter) = (folders.clone(), sender.clone());
        let listen = move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            for (real, given) in
                known.iter().filter(|_| !matches!(event.kind, EventKind::Access(_)))
            {
                let within = event.paths.iter().filter_map(|path| path.strip_prefix(real).ok());
                let touched = within.filter(|path| !is_ignored(path)).map(|path| given.join(path));
                let lost = event.need_rescan().then(|| given.clone());
                touched.chain(lost).for_each(|path| _ = reporter.send(path.into()));
            }
        };
        let cannot = |error: notify::Error| {
            Diagnostic::error(format!("cannot watch the mods folders: {error}"))
        };
        let mut notifier = notify::recommended_watcher(listen).map_err(cannot)?;
        for (real, _) in folders {
            notifier.watch(&real, RecursiveMode::Recursive).map_err(cannot)?;
        }
        Ok(Listener { _notifier: notifier, news, sender })
    }

    /// Waits so long for news at most, and returns it with all that follows on its heels.
    pub fn hear(&self, wait: Duration) -> Vec<News> {
        let Ok(first) = self.news.recv_timeout(wait) else { return vec![] };
        let deadline = Instant::now() + PATIENCE;
        let next = || (Instant::now() <= deadline).then(|| self.news.recv_timeout(LULL).ok())?;
        [first].into_iter().chain(std::iter::from_fn(next)).collect()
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
