//! Part modules for Crossfeed, in Rust, and what the host and its modules say to each other in any
//! language.
//!
//! ```
//! # #![allow(refining_impl_trait)]
//! use crossfeed_sdk::prelude::*;
//!
//! #[derive(Default, Fields)]
//! struct Reactor {
//!     #[field(default = 40.0, units = "kW")]
//!     power: f64,
//!     #[field(persistent)]
//!     temperature: f64,
//! }
//!
//! impl PartModule for Reactor {
//!     fn fixed_update(&mut self, part: &mut Part, dt: f64) -> Result<()> {
//!         let made = -part.request("ElectricCharge", -self.power * dt)?;
//!         self.temperature += made / 100.0;
//!         Ok(())
//!     }
//! }
//!
//! export_modules!(Reactor);
//! ```

pub mod abi;
#[rustfmt::skip]
mod api;
mod class;
mod curve;
mod data;
mod error;
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod fields;
mod hook;
mod host;
pub mod marshal;
mod module;
#[doc(hidden)]
pub mod sources;
mod value;

pub use curve::CurveKey;
pub use hook::Hook;
pub use prelude::*;
pub use value::{Handle, HandleKind};

/// All that a plugin usually needs.
pub mod prelude {
    pub use crossfeed_sdk_derive::Fields;

    pub use crate::api::*;
    pub use crate::class::{Attributes, Class, Method};
    pub use crate::curve::Curve;
    pub use crate::data::{Colour, Data, Vector};
    pub use crate::error::{Error, Result};
    pub use crate::fields::{Field, Fields};
    pub use crate::host::{this_module, world};
    pub use crate::module::{Outcome, PartModule};
    pub use crate::value::Value;
    pub use crate::{export_modules, record};
}
