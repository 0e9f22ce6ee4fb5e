//! Flies vessels through the real binary, from files as a user would write them.

#[path = "../support/mod.rs"]
mod support;

mod bad_input;
mod calls;
mod containment;
mod craft;
mod determinism;
mod engines;
mod examples;
mod faults;
mod flow;
mod huge;
mod kit;
mod lifecycle;
mod mods;
mod ordinary;
mod plans;
mod processes;
mod sandbox;
mod staging;
mod vessels;
