//! Listens to a command while it runs.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// Far more than any step takes, in a benchmark too. It only keeps a failing test from hanging.
const PATIENCE: Duration = Duration::from_secs(900);

/// What a process writes, as it comes.
pub struct Transcript {
    lines: Receiver<String>,
    heard: String,
}

impl Transcript {
    pub fn of(source: impl Read + Send + 'static) -> Transcript {
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(source).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Transcript { lines, heard: String::new() }
    }

    /// Waits for a line that has this text, and returns all that is new up to there.
    #[track_caller]
    pub fn until(&mut self, text: &str) -> String {
        let start = self.heard.len();
        loop {
            let Ok(line) = self.lines.recv_timeout(PATIENCE) else {
                panic!("no `{text}` after:\n{}", self.heard)
            };
            let line = line.replace('\t', " ") + "\n";
            self.heard += &line;
            if line.contains(text) {
                return self.heard[start..].to_owned();
            }
        }
    }

    /// All that it writes, to its end.
    pub fn whole(&self) -> String {
        self.lines.iter().fold(self.heard.clone(), |text, line| text + &line + "\n")
    }
}

/// A command that runs until it is dropped.
pub struct Running {
    pub child: Child,
    said: Transcript,
}

impl Running {
    pub fn start(mut command: Command) -> Running {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        Running { child, said: Transcript::of(reader) }
    }

    /// As [`Transcript::until`], on both of its outputs.
    #[track_caller]
    pub fn until(&mut self, text: &str) -> String {
        self.said.until(text)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
