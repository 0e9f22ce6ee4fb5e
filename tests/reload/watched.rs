//! A run that goes on while a test edits its files.

use std::io::Read;
use std::process::{Child, Command, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;

use crate::support::running::Transcript;
use crate::support::{Folder, Output, module};

pub const WATCH: &str = "run v.toml --watch --json";
pub const METER: &str = "mods/m/modules/Meter.lua";
pub const CONFIG: &str = "mods/m/rig.cfg";

/// A part `a` with a tank and a `Meter`, which says how it starts and then says `ticked` once.
pub fn rig() -> Folder {
    Folder::new(
        "--- mods/m/modules/Meter.lua
local M = part_module { fields = {
  rate = 1,
  ticks = { default = 0, persistent = true },
  total = 0,
  -- fields
} }
local ticked = false
function M:on_start(state) print('v1', state.reloaded and 'reloaded' or 'new', 'rate', self.rate) end
function M:fixed_update()
  self.ticks, self.total = self.ticks + 1, self.total + self.rate
  if not ticked then ticked = true print('ticked') end
  -- tick
end
-- methods
return M
--- mods/m/rig.cfg
PART
{
    name = rig
    mass = 1
    MODULE
    {
        name = Meter
        rate = 1
    }
    RESOURCE
    {
        name = Ore
        amount = 10
        maxAmount = 100
    }
    // more
}
--- v.toml
part = [{ id = 'a', name = 'rig', resources.Ore.amount = 40 }]",
    )
}

/// The fields of the rig's `Meter`, which must be running.
#[track_caller]
pub fn meter(report: &Value) -> &Value {
    assert_eq!(module(report, "a", "Meter")["status"], "running");
    &module(report, "a", "Meter")["fields"]
}

/// A meter that has neither lost its count nor missed a tick.
#[track_caller]
pub fn assert_counted_every_tick(report: &Value) {
    let ticks = (report["time"].as_f64().unwrap() / 0.02).round();
    assert_eq!(meter(report)["ticks"].as_f64(), Some(ticks));
}

/// Saves as most editors do, by renaming, so that the host never sees half a file.
pub fn save(folder: &Folder, path: &str, contents: impl AsRef<[u8]>) {
    folder.write("draft", contents);
    std::fs::create_dir_all(folder.path(path).parent().unwrap()).unwrap();
    std::fs::rename(folder.path("draft"), folder.path(path)).unwrap();
}

#[track_caller]
pub fn edited(folder: &Folder, path: &str, changes: &[(&str, &str)]) -> String {
    changes.iter().fold(folder.read(path), |text, (from, to)| {
        assert!(text.contains(from), "no `{from}` in {path}");
        text.replacen(from, to, 1)
    })
}

pub struct Watched {
    pub folder: Folder,
    pub child: Child,
    log: Transcript,
}

impl Watched {
    /// Returns once the meter has ticked.
    pub fn start(folder: Folder) -> Watched {
        let mut watched = Watched::spawn(folder.command(WATCH), folder);
        watched.until("ticked");
        watched
    }

    pub fn spawn(mut command: Command, folder: Folder) -> Watched {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Watched { log: Transcript::of(child.stderr.take().unwrap()), folder, child }
    }

    #[track_caller]
    pub fn until(&mut self, text: &str) -> String {
        self.log.until(text)
    }

    /// Saves an edit, and returns all that is said up to the verdict on it.
    #[track_caller]
    pub fn edit(&mut self, path: &str, changes: &[(&str, &str)]) -> String {
        self.put(path, edited(&self.folder, path, changes))
    }

    #[track_caller]
    pub fn put(&mut self, path: &str, contents: impl AsRef<[u8]>) -> String {
        save(&self.folder, path, contents);
        self.verdict()
    }

    /// Returns all that is said up to `reloaded FILE` or `not reloaded`.
    #[track_caller]
    pub fn verdict(&mut self) -> String {
        let mut said = String::new();
        while !said.contains("info: reloaded") && !said.contains("warn: not reloaded") {
            said += &self.until("reloaded");
        }
        said
    }

    /// Presses Ctrl-C.
    pub fn finish(mut self) -> Output {
        kill(Pid::from_raw(self.child.id().cast_signed()), Signal::SIGINT).unwrap();
        let mut stdout = String::new();
        self.child.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
        let status = self.child.wait().unwrap().code();
        Output { status, stdout, stderr: self.log.whole() }
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}

#[track_caller]
pub fn assert_says(said: String, texts: &[&str]) {
    for text in texts {
        assert!(said.contains(text), "no `{text}` in:\n{said}");
    }
}
