//! Configs, patches, `dump` and `explain part`, through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod children;
mod corpus;
mod diff;
mod explain;
mod headers;
mod kit;
mod limits;
mod loading;
mod paths;
mod text;
mod values;
