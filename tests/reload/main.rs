//! `run --watch`, with real files changing under the real binary.
// The tests end each run with Ctrl-C, and one sits at a terminal.
#![cfg(unix)]

#[path = "../native/compile.rs"]
mod compile;
mod configs;
mod endurance;
mod lua;
mod plugins;
#[path = "../support/mod.rs"]
mod support;
mod terminal;
mod watched;
