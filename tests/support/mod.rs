//! Runs the real binary on real files in a temporary folder.
// Each test binary uses its own share of this.
#![allow(dead_code)]

pub mod running;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path among the real files that `CROSSFEED_CORPUS` names.
pub fn corpus(path: &str) -> PathBuf {
    let folder = std::env::var_os("CROSSFEED_CORPUS");
    PathBuf::from(folder.expect("CROSSFEED_CORPUS names the data folder")).join(path)
}

/// A folder that commands run in, so that its `mods` is their mods folder.
pub struct Folder(TempDir);

impl Folder {
    /// Makes the files of `text`, in which a line `--- path` begins each.
    pub fn new(text: &str) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        folder.add(text);
        folder
    }

    pub fn add(&self, text: &str) {
        for file in format!("\n{text}").split("\n--- ").skip(1) {
            let (path, contents) = file.split_once('\n').unwrap_or((file, ""));
            self.write(path.trim(), format!("{contents}\n"));
        }
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap()
    }

    /// `crossfeed` with these words, to be run here.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_crossfeed"));
        command.current_dir(self.0.path()).args(words.split_whitespace());
        command.env_remove("CROSSFEED_LOG").env("NO_COLOR", "1");
        command
    }

    /// The same under a `ulimit`, past which a write fails and does not kill.
    pub fn limited(&self, limit: &str, words: &str) -> Command {
        let script = format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" {words}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_crossfeed")]).current_dir(self.0.path());
        shell
    }

    pub fn run(&self, words: &str) -> Output {
        Output::of(&mut self.command(words))
    }
}

#[derive(Debug)]
pub struct Output {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Output {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let (stdout, stderr) = (text(output.stdout), text(output.stderr));
        Output { status: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Output {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Exits with 0, and has no warning either.
    #[track_caller]
    pub fn clean(self) -> Output {
        assert!(!self.stderr.lines().any(|line| line.starts_with("warn")), "\n{}", self.stderr);
        self.exits(0)
    }

    /// Each of these is on standard error.
    #[track_caller]
    pub fn says(self, texts: &[&str]) -> Output {
        for text in texts {
            assert!(self.stderr.contains(text), "no `{text}` in:\n{}", self.stderr);
        }
        self
    }

    /// Each of these is on standard output.
    #[track_caller]
    pub fn shows(self, texts: &[&str]) -> Output {
        for text in texts {
            assert!(
                self.stdout.contains(text),
                "no `{text}` in:\n{}\n{}",
                self.stdout,
                self.stderr
            );
        }
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in:\n{}\n{}", self.stdout, self.stderr))
    }

    /// What modules and scripts printed, without the time and the speaker.
    pub fn printed(&self) -> Vec<&str> {
        let lines = self.stderr.lines().filter_map(|line| line.strip_prefix("info: ["));
        let said = lines.filter_map(|line| Some(line.split_once("] ")?.1));
        said.map(|line| match line.split_once(": ") {
            Some((speaker, words)) if speaker.split(' ').nth(1) == Some("on") => words,
            _ => line,
        })
        .collect()
    }
}

/// The part with this id, on any vessel of a report.
#[track_caller]
pub fn part<'a>(report: &'a Value, id: &str) -> &'a Value {
    let vessels = report["vessels"].as_array().unwrap().iter();
    let mut parts = vessels.flat_map(|vessel| vessel["parts"].as_array().unwrap());
    parts.find(|part| part["id"] == id).unwrap_or_else(|| panic!("no part `{id}` in {report:#}"))
}

/// The first module of this name on a part of a report.
#[track_caller]
pub fn module<'a>(report: &'a Value, id: &str, name: &str) -> &'a Value {
    let mut modules = part(report, id)["modules"].as_array().unwrap().iter();
    modules.find(|module| module["name"] == name).unwrap_or_else(|| panic!("no {name} on `{id}`"))
}

/// Equal to within `tolerance`, which for numbers over 1 is relative.
#[track_caller]
pub fn assert_near(actual: &Value, expected: f64, tolerance: f64) {
    let gap = actual.as_f64().map(|actual| (actual - expected).abs() / expected.abs().max(1.0));
    assert!(gap.is_some_and(|gap| gap <= tolerance), "{actual} is not {expected}");
}

/// The same in all but numbers, which may differ by 1e-9: of their size, if that is over 1.
#[track_caller]
pub fn assert_alike(a: &Value, b: &Value, what: &str) {
    if let Some(difference) = difference(a, b) {
        panic!("{what}: {difference}");
    }
}

fn difference(a: &Value, b: &Value) -> Option<String> {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            let mut pairs = a.iter().zip(b).enumerate();
            pairs.find_map(|(index, (a, b))| Some(format!("[{index}]{}", difference(a, b)?)))
        }
        (Value::Object(a), Value::Object(b)) if a.keys().eq(b.keys()) => {
            a.iter().find_map(|(key, a)| Some(format!(".{key}{}", difference(a, &b[key])?)))
        }
        _ => {
            let numbers = a.as_f64().zip(b.as_f64());
            let near = numbers.is_some_and(|(a, b)| (a - b).abs() <= 1e-9 * a.abs().max(1.0));
            (a != b && !near).then(|| format!(" is {a} in one and {b} in the other"))
        }
    }
}
