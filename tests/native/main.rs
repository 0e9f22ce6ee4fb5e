//! Native plugins, and the supervisor that contains their crashes.

mod build;
mod compile;
mod conformance;
mod crashes;
mod errors;
mod examples;
mod kit;
mod loading;
#[cfg(unix)]
mod signals;
#[path = "../support/mod.rs"]
mod support;
