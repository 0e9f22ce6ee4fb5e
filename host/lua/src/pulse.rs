//! The clock of time limits, which a paused process or a busy machine slows down.

use std::time::Duration;

use cpu_time::ProcessTime;

const NAP: Duration = Duration::from_millis(100);
/// A process that works less than this in a nap is blocked, where one that is starved gets some turns.
const BLOCKED: Duration = Duration::from_micros(500);
/// How much longer than it says a limit may take, on a machine that has no time for this process.
const MAX_STRETCH: u32 = 4;

#[derive(Default)]
pub struct Pulse {
    elapsed: Duration,
}

impl Pulse {
    pub const BEATS_A_SECOND: u32 = 10;

    /// Returns when the process has worked, or been blocked, for one more beat.
    pub fn wait(&mut self) {
        let beat = Duration::from_secs(1) / Pulse::BEATS_A_SECOND;
        while self.elapsed < beat {
            let before = ProcessTime::now();
            std::thread::sleep(NAP);
            self.elapsed += match before.elapsed() {
                worked if worked < BLOCKED => NAP,
                worked => worked.clamp(NAP / MAX_STRETCH, NAP),
            };
        }
        self.elapsed -= beat;
    }
}
