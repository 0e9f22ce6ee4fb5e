//! ConfigNode text with source positions, patches, and the diagnostics that point into them. No IO.

mod diagnostic;
mod entry;
mod from_toml;
mod localise;
mod node;
mod parse;
pub mod patch;
mod scalar;
mod scan;
mod source;
mod suggest;
mod write;

pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use entry::Entry;
pub use from_toml::{parse_toml, toml_excess};
pub use localise::Dictionary;
pub use node::Node;
pub use parse::{MAX_DEPTH, MAX_SAVE_LINES, parse, parse_save};
pub use source::{Source, Span};
pub use suggest::{did_you_mean, near_miss, unknown};
