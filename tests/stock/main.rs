//! The stock modules, warp, and the commands that analyse a vessel, through the real binary.

mod consumers;
mod corpus;
mod engines;
mod explain;
mod light;
mod manual;
mod measured;
mod producers;
mod rig;
mod stages;
#[path = "../support/mod.rs"]
mod support;
mod telemetry;
mod warp;
