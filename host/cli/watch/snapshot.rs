//! Keeps the state of a watched run where the process that follows a crash will find it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crossfeed_sim::{Flight, Host};
use tempfile::NamedTempFile;

use crate::supervisor;

const FILE: &str = "snapshot.sfs";
/// The start of its first line, which goes on with the seconds that the run has left.
const HEADING: &str = "// left: ";
const INTERVAL: Duration = Duration::from_secs(1);
/// On a large vessel, snapshots come less often, and take no more than one part in so many of the time.
const THRIFT: u32 = 20;

pub struct Snapshots {
    folder: Option<&'static Path>,
    due: Instant,
}

impl Snapshots {
    pub fn new() -> Snapshots {
        Snapshots { folder: supervisor::resume_from(), due: Instant::now() }
    }

    /// The save that an earlier process left, and the seconds that it had yet to fly.
    pub fn inherited(&self) -> Option<(PathBuf, f64)> {
        let path = self.folder.filter(|_| supervisor::is_restart())?.join(FILE);
        let left = std::fs::read_to_string(&path)
            .ok()?
            .lines()
            .next()?
            .strip_prefix(HEADING)?
            .parse()
            .ok()?;
        Some((path, left))
    }

    pub(super) fn take_if_due(&mut self, host: &Host, flight: &Flight) {
        let start = Instant::now();
        if start >= self.due {
            self.take(host, flight);
            self.due = start + INTERVAL.max(start.elapsed() * THRIFT);
        }
    }

    /// False if it could not be kept.
    pub(super) fn take(&self, host: &Host, flight: &Flight) -> bool {
        let write = |folder: &Path| -> std::io::Result<()> {
            let mut file = NamedTempFile::new_in(folder)?;
            file.write_all(
                format!("{HEADING}{}\n{}", flight.time_left(host), host.checkpoint()).as_bytes(),
            )?;
            Ok(file.persist(folder.join(FILE)).map(drop)?)
        };
        self.folder.is_some_and(|folder| write(folder).is_ok())
    }
}
