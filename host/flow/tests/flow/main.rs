//! The solver against the rules, and against plain reference solvers on random vessels.

mod article;
mod model;
mod processes;
mod random;
mod requests;
mod rig;
