//! Tanks, reach, requests and processes, on dense indices. Knows nothing of modules or files.
//!
//! A [`Network`] holds the parts of every vessel. Tanks that all routes treat alike are gathered
//! in a pool (`pool`) and move as one, so a request costs the same for one tank or a thousand.
//! Processes run at steady rates (`roster`, `plan`, `share`) from one event to the next (`advance`).

mod advance;
mod fixed_point;
mod gauge;
mod lists;
mod mode;
mod network;
mod plan;
mod pool;
mod process;
mod rehearsal;
mod request;
mod reshape;
mod roster;
mod share;
mod stock;
mod tank;
mod total;
mod way;
mod zones;

pub use mode::{Direction, FlowMode, Side};
pub use network::{LinkId, Network, PartId, Resource, ResourceId, VesselId};
pub use process::{ProcessId, Recipe, Stream};
pub use rehearsal::Rehearsal;
pub use tank::{Tank, TankId};

/// The largest amount, capacity, rate or level. Sums and products of these stay finite.
pub const MAX_QUANTITY: f64 = 1e100;

/// A number that the solver refused. Nothing has moved.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum FlowError {
    #[error("the {0} must be a finite number, not {1}")]
    NotFinite(&'static str, f64),
    #[error("the {0} must be between 0 and {MAX_QUANTITY:e}, not {1:?}")]
    OutOfRange(&'static str, f64),
}

fn finite(what: &'static str, value: f64) -> Result<f64, FlowError> {
    if value.is_finite() { Ok(value) } else { Err(FlowError::NotFinite(what, value)) }
}

/// Checks a capacity, a rate or a level.
pub fn quantity(what: &'static str, value: f64) -> Result<f64, FlowError> {
    let in_range = (0.0..=MAX_QUANTITY).contains(&finite(what, value)?);
    if in_range { Ok(value) } else { Err(FlowError::OutOfRange(what, value)) }
}

/// Declares an index into one of the network's lists.
macro_rules! dense_id {
    ($name:ident, $item:ty) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        $crate::dense_id!(@index $name, $item, Vec<$item>);
        $crate::dense_id!(@index $name, $item, [$item]);
    };
    (@index $name:ident, $item:ty, $list:ty) => {
        impl std::ops::Index<$name> for $list {
            type Output = $item;

            #[inline]
            fn index(&self, id: $name) -> &$item {
                &self[id.index()]
            }
        }

        impl std::ops::IndexMut<$name> for $list {
            #[inline]
            fn index_mut(&mut self, id: $name) -> &mut $item {
                &mut self[id.index()]
            }
        }
    };
}
use dense_id;
