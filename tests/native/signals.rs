//! Interrupting, pausing and killing the host.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, Stdio};
use std::time::Duration;

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;

use crate::kit::*;
use crate::support::{Folder, Output, module};

/// A run in a process group and a temporary folder of its own.
struct Running {
    child: Child,
    stderr: BufReader<ChildStderr>,
    folder: Folder,
}

impl Running {
    /// Returns once the plugin's ticks have begun.
    fn start(folder: Folder, words: &str) -> Running {
        std::fs::create_dir(folder.path("tmp")).unwrap();
        let mut command = folder.command(words);
        command.env("TMPDIR", folder.path("tmp")).process_group(0);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        stderr
            .by_ref()
            .lines()
            .find(|line| line.as_ref().unwrap().contains("own line"))
            .unwrap()
            .unwrap();
        Running { child, stderr, folder }
    }

    fn pid(&self) -> Pid {
        Pid::from_raw(self.child.id().cast_signed())
    }

    /// The worker holds the pipes too, so they end only when it has gone. Nothing may be left of it.
    fn finish(mut self) -> Output {
        let (mut stdout, mut stderr) = (String::new(), String::new());
        self.stderr.read_to_string(&mut stderr).unwrap();
        self.child.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
        let status = self.child.wait().unwrap().code();
        let left: Vec<_> = self.folder.path("tmp").read_dir().unwrap().collect();
        assert!(left.is_empty(), "{left:?}");
        Output { status, stdout, stderr }
    }
}

const FOR_EVER: &str = "run v.toml --for 1e9 --json";

#[test]
fn ctrl_c_ends_the_run_cleanly_whoever_gets_it() {
    type Send = fn(Pid) -> nix::Result<()>;
    let ways: [Send; 3] = [
        |host| killpg(host, Signal::SIGINT),
        |host| kill(host, Signal::SIGINT),
        |host| kill(host, Signal::SIGTERM),
    ];
    for send in ways {
        let running = Running::start(in_rust("none", ""), FOR_EVER);
        send(running.pid()).unwrap();
        let report = running.finish().says(&["interrupted"]).json();
        assert_eq!(module(&report, "b", "Wild")["status"], "running");
    }
}

#[test]
fn killing_the_host_leaves_no_worker_and_no_files() {
    for deed in ["none", "loop"] {
        let running = Running::start(in_rust(deed, "fixed_update"), FOR_EVER);
        kill(running.pid(), Signal::SIGKILL).unwrap();
        assert_eq!(running.finish().stdout, "");
    }
}

#[test]
fn a_crash_leaves_no_files() {
    Running::start(in_rust("segfault", "fixed_update"), FLY).finish().exits(1);
}

#[test]
fn a_second_ctrl_c_ends_an_endless_call_at_once() {
    let running = Running::start(in_rust("loop", "fixed_update"), FOR_EVER);
    for pause in [300, 1200] {
        std::thread::sleep(Duration::from_millis(pause));
        killpg(running.pid(), Signal::SIGINT).unwrap();
    }
    assert!(!running.finish().exits(130).stderr.contains("error"));
}

#[test]
fn no_plugin_is_blamed_while_the_process_is_paused() {
    let running = Running::start(in_rust("slow", "fixed_update"), FLY);
    std::thread::sleep(Duration::from_millis(300));
    killpg(running.pid(), Signal::SIGSTOP).unwrap();
    std::thread::sleep(Duration::from_secs(7));
    killpg(running.pid(), Signal::SIGCONT).unwrap();
    running.finish().clean();
}

#[test]
fn a_crash_outside_any_call_blames_no_module() {
    // The report is more than a pipe takes, so the host is waiting to write when the thread crashes.
    let folder = in_rust("later", "on_destroy");
    let parts = (0..2000)
        .map(|id| format!("{{ id = '{id}', name = 'girder', parent = 'a', attach = 'surface' }},"));
    let parts = format!("}},\n{}\n]", parts.collect::<String>());
    folder.write("v.toml", folder.read("v.toml").replace("},\n]", &parts));
    let output = Running::start(folder, FLY).finish().exits(1);
    assert!(!output.says(&["while no module was being called"]).stderr.contains("Wild"));
}
