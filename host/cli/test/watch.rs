//! `test --watch`: runs the command again, without that option, after each edit.

use std::env::consts::DLL_EXTENSION;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crossfeed_config::Diagnostic;
use crossfeed_runtime::{Listener, Sources, has_extension, without_dot};

const SOURCES: [&str; 6] = ["lua", "cfg", "toml", "craft", "sfs", "rs"];

pub fn watch(sources: &Sources) -> Result<(), Diagnostic> {
    if sources.folders().is_empty() {
        return Err("there is no mods folder to watch".into());
    }
    let listener: Listener = Listener::new(sources)?;
    let cannot = |error| Diagnostic::error(format!("cannot run the tests: {error}"));
    let mut round = Command::new(std::env::current_exe().map_err(cannot)?);
    round.args(std::env::args_os().skip(1).filter(|word| word != "--watch"));
    loop {
        round.status().map_err(cannot)?;
        log::info!("watching for changes; Ctrl-C ends it");
        // An editor may save by way of a file that is gone again.
        let hear = || {
            let touched = listener.hear(Duration::from_secs(3600)).into_iter();
            touched.filter(|path| matters(path)).max_by_key(|path| path.is_file())
        };
        let changed = std::iter::repeat_with(hear).flatten().next().unwrap_or_default();
        log::info!("{} changed", without_dot(&changed).display());
    }
}

/// What a round writes itself, a report or a plugin that it builds, must not start another.
fn matters(path: &Path) -> bool {
    let has = |ending| has_extension(path, ending);
    let is_built = || {
        path.ancestors().any(|it| it.ends_with("plugins") && it.with_file_name("native").is_dir())
    };
    let is_folder = path.is_dir() || path.extension().is_none() && !path.exists();
    SOURCES.into_iter().any(has) || (has(DLL_EXTENSION) || is_folder) && !is_built()
}
