//! The whole life of a module, through the real binary: the editor, copies, saves and fleets.

#[path = "../native/compile.rs"]
mod compile;
// This binary uses its own share of the flight tests' kit.
#[allow(dead_code)]
#[path = "../flight/kit.rs"]
mod kit;
#[path = "../support/mod.rs"]
mod support;

mod api;
mod article;
mod corpus;
mod editor;
mod events;
mod files;
mod fleets;
mod fuzz;
mod inheritance;
mod limits;
mod manual;
mod panel;
mod plan;
mod resume;
mod saved_state;
mod showcase;
