//! The Lua back end and its sandbox. Each mod runs in a state of its own.

mod births;
mod bytecode;
mod class;
mod convert;
mod errors;
pub mod lint;
mod pulse;
mod random;
mod raw;
mod script;
mod test;
mod vm;
mod watchdog;

use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Source};

pub use births::allocated;
pub use pulse::Pulse;
pub use test::{Bench, TestCase, TestScript};
pub use vm::Vm;
use watchdog::Watchdog;

/// A Lua file, and the mod that it belongs to.
pub struct Code {
    pub owner: Rc<str>,
    pub source: Arc<Source>,
}

/// Finds the files that Lua code names.
pub trait Library {
    /// What `require(name)` means in a file of the mod `asker`.
    fn require(&self, asker: &str, name: &str) -> Result<Code, Diagnostic>;

    /// The file that defines a module, for `extends`.
    fn module(&self, name: &str) -> Result<Code, Diagnostic>;
}
