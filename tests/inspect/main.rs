//! The commands that look into what is loaded and running: list, info, repl and `run --profile`.

// This binary uses its own share of the flight tests' kit.
#[allow(dead_code)]
#[path = "../flight/kit.rs"]
mod kit;
#[path = "../support/mod.rs"]
mod support;

mod cards;
#[path = "../native/compile.rs"]
mod compile;
mod completions;
mod embedding;
mod profile;
mod repl;
#[cfg(unix)]
mod session;
