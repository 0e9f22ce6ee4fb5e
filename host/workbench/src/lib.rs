//! The workbench: a server, and the page that it serves.
//!
//! The page asks and the simulation's thread answers, between ticks. Nothing is pushed, so a slow
//! tab holds up no one, and no tab has any state here.

mod bench;
mod calls;
mod files;
mod frame;
mod guard;
mod history;
mod journal;
mod origin;
mod problems;
mod server;

pub use bench::{Turn, Workbench};
pub use journal::hear;
pub use server::Server;
