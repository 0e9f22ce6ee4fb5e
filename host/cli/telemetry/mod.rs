//! `--csv` and `--plot`.

use crossfeed_sim::Host;

#[derive(clap::Args)]
#[group(id = "telemetry")]
pub struct Args {}

pub struct Recorder;

impl Recorder {
    pub fn start(_args: &Args, _host: &Host, _duration: Option<f64>) -> Recorder {
        Recorder
    }

    /// Writes the files. What goes wrong is among the host's diagnostics.
    pub fn finish(self, _host: &Host) {}
}
