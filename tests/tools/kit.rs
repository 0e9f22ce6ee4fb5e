//! What the tests of the tools share.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use walkdir::WalkDir;

use crate::support::{Folder, Output, repository};

/// Long enough for a plugin's build on a slow machine.
const PATIENCE: Duration = Duration::from_secs(240);

impl Output {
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
}

/// Every file below a folder, but for what has been built.
pub fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let is_built = |path: &Path| path.ends_with("native/target") || path.ends_with("plugins");
    let entries = WalkDir::new(folder).into_iter().filter_entry(|entry| !is_built(entry.path()));
    let files = entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    let name =
        |path: &Path| path.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
    files.map(|path| (name(&path), std::fs::read(path).unwrap())).collect()
}

/// A folder with a copy of the repository's mods and examples, and of the SDK that they build on.
pub fn checkout() -> Folder {
    let folder = Folder::new("");
    for part in ["mods", "examples"] {
        for (path, bytes) in files_in(&repository(part)) {
            folder.write(&format!("{part}/{path}"), bytes);
        }
    }
    let manifest = "mods/reactor/native/Cargo.toml";
    let sdk = format!("'{}'", repository("sdk").display());
    folder.write(manifest, folder.read(manifest).replace("\"../../../sdk\"", &sdk));
    folder
}

/// A command that runs until it is dropped.
pub struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    pub fn start(mut command: Command) -> Running {
        let ((reader, writer), (sender, lines)) = (std::io::pipe().unwrap(), channel());
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let mut read = BufReader::new(reader).lines().map_while(Result::ok);
        std::thread::spawn(move || read.try_for_each(|line| sender.send(line)));
        Running { child, lines }
    }

    /// All that it writes up to a line that has this text.
    #[track_caller]
    pub fn until(&self, text: &str) -> String {
        let mut said = String::new();
        while !said.contains(text) {
            let Ok(line) = self.lines.recv_timeout(PATIENCE) else {
                panic!("no `{text}` in:\n{said}")
            };
            said += &format!("{line}\n");
        }
        said
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
