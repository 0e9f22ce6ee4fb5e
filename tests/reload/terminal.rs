//! The live values and the keys, at a pseudo-terminal.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;

use nix::pty::openpty;
use nix::sys::termios::tcgetattr;

use crate::support::module;
use crate::support::running::Transcript;
use crate::watched::*;

#[test]
fn keys_stage_pause_relaunch_and_quit_and_the_terminal_is_left_as_it_was() {
    let folder = rig();
    let staged = "function M:on_active() print('staged') end";
    folder.write(METER, edited(&folder, METER, &[("-- methods", staged)]));
    folder.write("v.toml", "part = [{ id = 'a', name = 'rig', stage = 0 }]");
    let terminal = openpty(None, None).unwrap();
    let (settings, line) =
        (tcgetattr(&terminal.slave).unwrap(), || terminal.slave.try_clone().unwrap());
    let mut command =
        folder.command(&format!("{WATCH} --pilot none --csv t.csv --field Meter.ticks"));
    let child = command.stdin(line()).stderr(line()).stdout(Stdio::piped()).spawn().unwrap();
    let mut keyboard = File::from(terminal.master);
    let mut screen = Transcript::of(keyboard.try_clone().unwrap());

    assert_says(screen.until("q quit"), &["Ore"]);
    for (key, result) in [(" ", "staged"), ("p", "paused")] {
        keyboard.write_all(key.as_bytes()).unwrap();
        screen.until(result);
    }
    save(&folder, CONFIG, edited(&folder, CONFIG, &[("rate = 1", "rate = 3")]));
    screen.until("reloaded rate 3.0");
    keyboard.write_all(b"r").unwrap();
    screen.until("new rate 3.0");
    keyboard.write_all(b"q").unwrap();

    let output = child.wait_with_output().unwrap();
    let report = serde_json::from_slice(&output.stdout).unwrap();
    // It was paused, so the relaunched vessel has not ticked.
    assert_eq!(module(&report, "a", "Meter")["fields"]["ticks"], 0.0);
    assert_eq!((output.status.code(), tcgetattr(&terminal.slave).unwrap()), (Some(0), settings));
    let table = folder.read("t.csv");
    assert_eq!(table.lines().last().unwrap().split(',').nth(4), Some("0.0"), "{table}");
}
