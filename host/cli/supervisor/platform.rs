//! All that supervision does differently on each system.

use std::ffi::OsString;
use std::process::ExitStatus;

pub use system::*;

/// Why a worker ended before its command did.
pub enum Death {
    /// It was told to. This is the status to pass on.
    Asked(u8),
    /// What it did, such as `aborted`.
    Own(String),
}

/// Reads a variable, and keeps it from the programs that this one starts.
#[allow(unsafe_code)]
pub fn take_variable(name: &str) -> Option<OsString> {
    let value = std::env::var_os(name)?;
    // SAFETY: `supervise` is called before any thread has been started.
    unsafe { std::env::remove_var(name) };
    Some(value)
}

fn exited(status: ExitStatus) -> Death {
    Death::Own(format!("called exit({})", status.code().unwrap_or_default()))
}

#[cfg(unix)]
mod system {
    use std::io::{stderr, stdin, stdout};
    use std::os::fd::AsRawFd;
    use std::os::unix::process::ExitStatusExt;

    use filedescriptor::{POLLOUT, poll, pollfd};
    use nix::sys::signal::{self, Signal};
    use nix::sys::termios::{SetArg, Termios, tcgetattr, tcsetattr};
    use nix::unistd::Pid;

    use super::{Death, ExitStatus, exited};

    pub const NOWHERE: &str = "/dev/null";

    /// How the terminal was set, if there is one.
    pub struct Terminal(Option<Termios>);

    impl Terminal {
        pub fn note() -> Terminal {
            Terminal(tcgetattr(stdin()).ok())
        }

        /// Undoes what a worker had no time to.
        pub fn restore(&self) {
            if let Some(before) = self.0.as_ref().filter(|_| Terminal::note().0 != self.0) {
                _ = tcsetattr(stdin(), SetArg::TCSANOW, before);
                _ = crossterm::execute!(stderr(), crossterm::cursor::Show);
            }
        }
    }

    /// Waits while a pager, say, takes no more output.
    pub fn wait_for_readers() {
        for fd in [stdout().as_raw_fd(), stderr().as_raw_fd()] {
            _ = poll(&mut [pollfd { fd, events: POLLOUT, revents: 0 }], None);
        }
    }

    pub fn interrupt(process: u32) {
        _ = signal::kill(Pid::from_raw(process.cast_signed()), Signal::SIGINT);
    }

    pub fn kill(process: u32) {
        _ = signal::kill(Pid::from_raw(process.cast_signed()), Signal::SIGKILL);
    }

    pub fn death(status: ExitStatus) -> Death {
        let Some(number) = status.signal() else { return exited(status) };
        let signal = Signal::try_from(number).ok();
        let deed = match signal {
            Some(Signal::SIGINT | Signal::SIGTERM | Signal::SIGHUP | Signal::SIGQUIT) => {
                return Death::Asked(128 + number as u8);
            }
            Some(Signal::SIGSEGV | Signal::SIGBUS) => "crashed on a bad address",
            // Rust's runtime aborts on an overflow, once it has said so.
            Some(Signal::SIGABRT) => "aborted or overflowed its stack",
            Some(Signal::SIGKILL) => "was killed, perhaps for want of memory",
            _ => "crashed",
        };
        let name = signal.map_or(format!("signal {number}"), |signal| signal.to_string());
        Death::Own(format!("{deed} ({name})"))
    }
}

#[cfg(windows)]
mod system {
    use super::{Death, ExitStatus, exited};

    pub const NOWHERE: &str = "NUL";

    pub struct Terminal;

    impl Terminal {
        pub fn note() -> Terminal {
            Terminal
        }

        /// Undoes what a worker had no time to.
        pub fn restore(&self) {
            _ = crossterm::terminal::disable_raw_mode();
        }
    }

    /// Waits while a pager, say, takes no more of the host's own output.
    pub fn wait_for_readers() {
        drop(std::io::stderr().lock());
    }

    /// The console sends Ctrl-C to all its processes.
    pub fn interrupt(_process: u32) {}

    /// A worker can end only itself.
    pub fn kill(process: u32) {
        if process == std::process::id() {
            std::process::abort();
        }
    }

    pub fn death(status: ExitStatus) -> Death {
        let code = status.code().unwrap_or_default().cast_unsigned();
        let deed = match code {
            0xC000_013A => return Death::Asked(130),
            0xC000_0005 => "crashed on a bad address",
            0xC000_00FD => "overflowed its stack",
            0xC000_0409 => "aborted",
            0xC000_0000.. => "crashed",
            _ => return exited(status),
        };
        Death::Own(format!("{deed} ({code:#X})"))
    }
}
