//! The back end for native plugins.

mod call;
mod class;
mod definition;
mod inspect;
mod plugin;
mod table;
mod values;

pub use call::Sources;
pub use inspect::Refusal;
pub use plugin::{Plugin, plugins_loaded};
