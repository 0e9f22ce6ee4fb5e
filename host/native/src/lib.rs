//! The back end for native plugins.

mod call;
mod class;
mod inspect;
mod plugin;
mod table;

pub use inspect::Refusal;
pub use plugin::{Plugin, Sources, plugins_loaded};
