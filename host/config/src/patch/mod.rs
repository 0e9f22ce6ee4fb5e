//! ModuleManager's patch language: from the files of an [`Install`] to the [`Patched`] database.
//!
//! `syntax` reads patches, `plan` puts them in order, `run` finds their targets in the `store`,
//! and `apply` edits one target.

mod apply;
mod cache;
mod diff;
mod explain;
mod index;
mod install;
mod limits;
mod lint;
mod needs;
mod number;
mod passes;
mod plan;
mod regex;
mod run;
mod store;
mod syntax;
mod trace;

pub use diff::Difference;
pub use explain::History;
pub use install::{Config, ConfigFile, Install, Patched};
pub use trace::{Change, Effect, Event, Outcome};
