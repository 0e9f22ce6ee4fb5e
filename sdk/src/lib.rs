//! What the host and its modules say to each other, whatever language a module is written in.

mod curve;
mod hook;
mod value;

pub use curve::{Curve, CurveKey};
pub use hook::Hook;
pub use value::{Handle, HandleKind, Value};
