//! Reads and parses config files on all cores, and keeps them for the next time.

use std::path::PathBuf;
use std::sync::Arc;

use crossfeed_config::{Diagnostics, Node, parse};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::files::{Location, Stamp, stamp};

#[derive(Default)]
pub(super) struct Readings(FxHashMap<Location, Reading>);

#[derive(Clone)]
struct Reading {
    /// Taken before the file was read.
    stamp: Option<Stamp>,
    /// `None` if it could not be read.
    root: Option<Arc<Node>>,
    diagnostics: Diagnostics,
}

impl Readings {
    /// The files as they are now. One whose text is as before keeps its nodes.
    pub fn renew(
        &self,
        locations: Vec<&Location>,
        changed: &[PathBuf],
        diagnostics: &mut Diagnostics,
    ) -> Readings {
        // A watcher may spell a path another way, and a stamp can miss a quick second save.
        let suspects: FxHashSet<_> = changed.iter().filter_map(|path| path.file_name()).collect();
        let read = |&location: &&Location| {
            let (stamp, is_suspect) = match location {
                Location::Disk(path) => (
                    stamp(path),
                    !suspects.is_empty() && path.iter().any(|step| suspects.contains(step)),
                ),
                Location::Bundled(_) => (None, false),
            };
            match self.0.get(location).filter(|earlier| earlier.root.is_some()) {
                Some(earlier) if earlier.stamp == stamp && !is_suspect => earlier.clone(),
                earlier => Reading { stamp, ..Reading::of(location, earlier) },
            }
        };
        let readings: Vec<Reading> = locations.par_iter().map(read).collect();
        diagnostics.extend(readings.iter().flat_map(|reading| &reading.diagnostics).cloned());
        Readings(locations.into_iter().cloned().zip(readings).collect())
    }

    pub fn root(&self, location: &Location) -> Option<&Arc<Node>> {
        self.0.get(location)?.root.as_ref()
    }
}

impl Reading {
    fn of(location: &Location, earlier: Option<&Reading>) -> Reading {
        let source = match location.read() {
            Ok(source) => source,
            Err(error) => return Reading { stamp: None, root: None, diagnostics: vec![error] },
        };
        let is_same = |earlier: &&Reading| {
            let span = earlier.root.as_ref().and_then(|root| root.span());
            span.is_some_and(|span| span.source.text() == source.text())
        };
        earlier.filter(is_same).cloned().unwrap_or_else(|| {
            let mut diagnostics = Diagnostics::new();
            let root = Some(Arc::new(parse(&source, &mut diagnostics)));
            Reading { stamp: None, root, diagnostics }
        })
    }
}
