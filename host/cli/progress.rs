//! Shows how far a long run has come, and ends it cleanly on Ctrl-C.

use std::io::{IsTerminal, stderr};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crossfeed_sim::Host;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::units::duration;

/// A run that is over sooner shows no bar.
const PATIENCE: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);
/// One Ctrl-C can arrive twice: from the terminal, and through the supervisor.
const ECHO: Duration = Duration::from_millis(300);
const STEPS: u64 = 1000;

static INTERRUPTED: OnceLock<Instant> = OnceLock::new();

pub struct Progress(ProgressBar);

pub fn interrupted() -> bool {
    INTERRUPTED.get().is_some() || crate::supervisor::must_stop()
}

/// Has Ctrl-C make `interrupted` true, and a second one end the process.
pub fn heed_interrupts() {
    let handled = ctrlc::set_handler(|| {
        if INTERRUPTED.get_or_init(Instant::now).elapsed() > ECHO {
            std::process::exit(130);
        }
    });
    handled.unwrap_or_else(|error| log::warn!("Ctrl-C will not stop the run cleanly: {error}"));
}

impl Progress {
    pub fn start(host: &Host, length: Option<f64>) -> Progress {
        heed_interrupts();
        let template = match length {
            Some(_) => "{wide_bar} {percent:>3}%  {msg}, {eta} to go",
            None => "{spinner} {msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::stderr());
        let bar = bar.with_style(style);
        let (shown, is_terminal, start) =
            (bar.clone(), stderr().is_terminal(), host.world().time());
        let due = std::cell::Cell::new(Instant::now() + PATIENCE);
        host.observe(Box::new(move |host| {
            if interrupted() {
                host.halt();
            }
            if is_terminal && Instant::now() >= due.get() {
                due.set(Instant::now() + REDRAW);
                let flown = host.world().time() - start;
                shown.set_message(format!("{} flown", duration(flown)));
                shown.set_position(
                    length.map_or(0, |length| (flown / length * STEPS as f64) as u64),
                );
            }
        }));
        Progress(bar)
    }

    pub fn finish(self, host: &Host) {
        self.0.finish_and_clear();
        if interrupted() {
            log::info!("interrupted at {}", duration(host.world().time()));
        }
    }
}
