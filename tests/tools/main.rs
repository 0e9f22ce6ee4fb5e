//! A modder's tools: the API reference, editor types, `test`, `new`, `pack` and the manual.

mod bundled;
#[path = "../native/compile.rs"]
mod compile;
mod kit;
mod manual;
mod new;
mod pack;
mod reference;
mod runner;
#[path = "../support/mod.rs"]
mod support;
