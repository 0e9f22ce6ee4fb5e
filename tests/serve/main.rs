//! The workbench's server, without a browser. The page is tested in `tests/browser`.

mod answers;
mod guards;
mod kit;
mod limits;
#[path = "../support/mod.rs"]
mod support;
