//! ConfigNode text with source positions, and the diagnostics that point into it. No IO.

mod diagnostic;
mod from_toml;
mod localise;
mod node;
mod parse;
mod scalar;
mod source;
mod suggest;
mod write;

pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use from_toml::parse_toml;
pub use localise::Dictionary;
pub use node::{Entry, Node};
pub use parse::{MAX_DEPTH, parse};
pub use source::{Source, Span};
pub use suggest::{did_you_mean, near_miss, unknown};
