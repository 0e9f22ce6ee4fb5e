//! `repl`, while someone is at it.

use std::fs::File;
use std::io::Write;
use std::process::{Child, Stdio};

use nix::pty::{Winsize, openpty};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::kit::*;
use crate::support::Folder;
use crate::support::running::Transcript;

struct Terminal {
    child: Child,
    keyboard: File,
    screen: Transcript,
}

impl Terminal {
    fn open(folder: &Folder) -> Terminal {
        let size = Winsize { ws_row: 50, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 };
        let terminal = openpty(&size, None).unwrap();
        let line = || terminal.slave.try_clone().unwrap();
        let mut command = folder.command("repl v.toml");
        command.env("HOME", folder.path("")).env("TERM", "xterm");
        let child = command.stdin(line()).stdout(line()).stderr(line()).spawn().unwrap();
        let keyboard = File::from(terminal.master);
        let mut screen = Transcript::of(keyboard.try_clone().unwrap());
        screen.until("Ctrl-D leaves");
        Terminal { child, keyboard, screen }
    }

    /// Presses keys once the line editor has the terminal, and waits for some text.
    #[track_caller]
    fn press(&mut self, keys: &str, expected: &str) -> String {
        use nix::sys::termios::{LocalFlags, tcgetattr};
        while tcgetattr(&self.keyboard).unwrap().local_flags.contains(LocalFlags::ICANON) {
            assert!(self.child.try_wait().unwrap().is_none(), "the session has ended");
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self.screen.until(expected)
    }

    #[track_caller]
    fn leave(mut self) {
        self.press("\x04", "");
        assert_eq!(self.child.wait().unwrap().code(), Some(0));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn folder() -> Folder {
    with_module(
        "speed = 1234",
        "function M:fixed_update() end M:event('Launch', function() return 'up' .. 'wards' end)",
    )
}

#[test]
fn tab_completes_globals_members_ids_and_modules() {
    let folder = folder();
    let mut terminal = Terminal::open(&folder);
    terminal.press("math.fl\t(shi\t:part('c\t'):tank('L\t').capac\t * 77)\r", "7700");
    terminal.press("ship.parts[2]:module('T\t').spe\t + 1\r", "1235");
    terminal.press("ship:part('a'):module('Test'):Lau\t()\r", "upwards");
    terminal.press("ship.in_\t\t", "in_flight");
    terminal.press("\x15'still ' .. 'here'\r", "still here");
    terminal.leave();
}

#[test]
fn history_outlasts_the_session_with_entries_of_many_lines() {
    let folder = folder();
    let mut terminal = Terminal::open(&folder);
    terminal.press("oops(\r)\r", "nil value");
    terminal.press("40 +\r4000\r", "4040");
    terminal.leave();
    let mut terminal = Terminal::open(&folder);
    terminal.press("\x1b[A\r", "4040");
    terminal.leave();
}

#[test]
fn ctrl_c_ends_a_wait_and_not_the_session() {
    let folder = folder();
    let mut terminal = Terminal::open(&folder);
    for _ in 0..2 {
        terminal.press("x = 600 print('wai' .. 'ting') wait(1e12)\r", "waiting");
        kill(Pid::from_raw(terminal.child.id().cast_signed()), Signal::SIGINT).unwrap();
        terminal.screen.until("stopped at");
        // This is longer than the supervisor gives a worker to heed it.
        std::thread::sleep(std::time::Duration::from_millis(1200));
    }
    terminal.press("wait(1) return x + 66\r", "666");
    terminal.leave();
}

#[test]
fn an_edit_is_taken_in_before_the_next_entry() {
    let folder = with_module(
        "count = 0",
        "function M:step() self.count = self.count + 1 return self.count end",
    );
    let (reader, writer) = std::io::pipe().unwrap();
    let mut command = folder.command("repl v.toml");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .spawn()
        .unwrap();
    let (mut input, mut said) = (child.stdin.take().unwrap(), Transcript::of(reader));
    let mut ask = |line: &str| {
        writeln!(input, "{line}\n'done'").unwrap();
        said.until("done")
    };
    assert!(ask("test = ship:part('a'):module('Test') return test:step()").contains("1.0"));
    let file = "mods/test/modules/Test.lua";
    folder.write(file, folder.read(file).replace("+ 1", "+ 10"));
    let mut tries = (0..2000).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(10)));
    assert!(tries.any(|_| ask("").contains("reloaded")));
    assert!(ask("test:step()").contains("11.0"));
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(0));
}
