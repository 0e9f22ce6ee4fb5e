//! The stock modules, warp, and the commands that analyse a vessel, through the real binary.

mod corpus;
#[path = "../support/mod.rs"]
mod support;
