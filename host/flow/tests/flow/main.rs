//! The solver against the rules, and against plain reference solvers on random vessels.

mod article;
mod generate;
mod model;
mod processes;
mod random;
mod repeatable;
mod requests;
mod rig;
