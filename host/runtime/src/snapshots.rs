//! Keeps the state of a live run where the process that follows a crash will find it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crossfeed_sim::{Flight, Host};

use crate::Session;
use crate::files::write_private;

const FILE: &str = "snapshot.sfs";
/// The start of its first line, which goes on with a [`Progress`] in JSON.
const HEADING: &str = "// ";
const INTERVAL: Duration = Duration::from_secs(1);
/// On a large vessel, snapshots come less often, and take no more than one part in so many of the time.
const THRIFT: u32 = 20;

/// What a save does not hold of a run.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
struct Progress {
    /// `None` for a run with no end.
    time_left: Option<f64>,
    warp: f64,
    paused: bool,
}

pub struct Snapshots {
    folder: Option<PathBuf>,
    inherited: Option<Progress>,
    due: Instant,
}

impl Snapshots {
    /// `folder` outlives the process, and is empty when the first one starts. With none, nothing is kept.
    pub fn new(folder: Option<&Path>) -> Snapshots {
        let read = |folder: &Path| {
            let text = std::fs::read_to_string(folder.join(FILE)).ok()?;
            serde_json::from_str(text.lines().next()?.strip_prefix(HEADING)?).ok()
        };
        let (inherited, folder) = (folder.and_then(read), folder.map(Path::to_owned));
        Snapshots { folder, inherited, due: Instant::now() }
    }

    /// Takes the run up where an earlier process left it. `None` if there is nothing to go on from.
    pub fn go_on(&self, session: &Session) -> Option<Flight> {
        let Progress { time_left, warp, .. } = self.inherited?;
        session.open(&self.folder.as_ref()?.join(FILE)).then_some(())?;
        let auto_pilot = session.host.world().saved_pilot()?;
        Some(Flight::new(time_left.or(Some(f64::INFINITY)), warp, auto_pilot, None))
    }

    pub(crate) fn was_paused(&self) -> bool {
        self.inherited.is_some_and(|progress| progress.paused)
    }

    pub(crate) fn take_if_due(&mut self, host: &Host, flight: &Flight, paused: bool) {
        let start = Instant::now();
        if start >= self.due {
            self.take(host, flight, paused);
            self.due = start + INTERVAL.max(start.elapsed() * THRIFT);
        }
    }

    /// False if it could not be kept.
    pub(crate) fn take(&self, host: &Host, flight: &Flight, paused: bool) -> bool {
        let write = |folder: &Path| -> std::io::Result<()> {
            let time_left = Some(flight.time_left(host)).filter(|left| left.is_finite());
            let progress =
                serde_json::to_string(&Progress { time_left, warp: flight.warp(), paused })?;
            let text = format!("{HEADING}{progress}\n{}", host.checkpoint());
            write_private(&folder.join(FILE), text.as_bytes())
        };
        self.folder.as_deref().is_some_and(|folder| write(folder).is_ok())
    }
}
