//! Live values at the foot of the terminal, and the keys that steer the run.

use std::io::{IsTerminal, stderr, stdin};
use std::time::{Duration, Instant};

use crossfeed_sim::Host;
use crossterm::event::{self, KeyCode, KeyModifiers};
use crossterm::terminal;

use super::dashboard::Dashboard;
use crate::console;

const REDRAW: Duration = Duration::from_millis(100);
const KEYS: &str = "space stage   p pause   r relaunch   q quit";

pub enum Key {
    Stage,
    Pause,
    Relaunch,
    Quit,
}

pub struct View {
    due: Instant,
}

impl View {
    /// `None` unless a person is at a terminal.
    pub fn open() -> Option<View> {
        (stdin().is_terminal() && stderr().is_terminal()).then(terminal::enable_raw_mode)?.ok()?;
        #[cfg(unix)]
        keep_line_ends_and_signals();
        Some(View { due: Instant::now() })
    }

    /// Draws the values if they are due, and returns the keys that have been pressed.
    pub fn update(&mut self, host: &Host, paused: bool) -> Vec<Key> {
        if Instant::now() >= self.due || !console::has_footer() {
            let start = Instant::now();
            let text = Dashboard { report: &host.report(), paused }.to_string();
            let (width, height) =
                terminal::size().ok().filter(|size| size.0 > 0).unwrap_or((80, 24));
            // Half the screen is left to the log.
            let lines = text.lines().take(usize::from(height / 2).max(2)).chain(["", KEYS]);
            let fitted =
                |line| console::printable(line).chars().take(usize::from(width) - 1).collect();
            console::set_footer(&lines.map(fitted).collect::<Vec<String>>());
            self.due = start + REDRAW.max(start.elapsed() * 10);
        }
        let events =
            std::iter::from_fn(|| event::poll(Duration::ZERO).ok()?.then(event::read)?.ok());
        let keys =
            events.filter_map(|event| event.as_key_press_event()).filter_map(|key| {
                match key.code {
                    KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                        Some(Key::Quit)
                    }
                    KeyCode::Char(' ' | 's') => Some(Key::Stage),
                    KeyCode::Char('p') => Some(Key::Pause),
                    KeyCode::Char('r') => Some(Key::Relaunch),
                    KeyCode::Char('q') => Some(Key::Quit),
                    _ => None,
                }
            });
        keys.collect()
    }
}

impl Drop for View {
    fn drop(&mut self) {
        console::set_footer(&[]);
        _ = terminal::disable_raw_mode();
    }
}

/// Raw mode would make stairs of the log, and leave Ctrl-C unheard while a module hangs.
#[cfg(unix)]
fn keep_line_ends_and_signals() {
    use nix::sys::termios::{LocalFlags, OutputFlags, SetArg, tcgetattr, tcsetattr};
    if let Ok(mut settings) = tcgetattr(stdin()) {
        settings.output_flags |= OutputFlags::OPOST;
        settings.local_flags |= LocalFlags::ISIG;
        _ = tcsetattr(stdin(), SetArg::TCSANOW, &settings);
    }
}
