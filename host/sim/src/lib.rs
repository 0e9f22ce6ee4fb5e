//! Schemas, prefabs, vessels, staging and the module lifecycle. No IO, and no module known by name.
//!
//! The [`World`] is plain data. The [`Host`] owns it and, beside it, the modules' instances, and
//! borrows the world for one operation at a time, never across a call into a module.

pub mod analysis;
mod backend;
mod blueprint;
pub mod cards;
mod catalog;
mod environment;
mod format;
mod host;
mod inspection;
mod names;
pub mod ops;
mod pilot;
mod report;
mod save;
mod schema;
pub mod view;
mod world;

pub use backend::{Class, CustomData, Dice, Instance, Member, Outcome, Pause, Script, Snapshot};
pub use blueprint::{Blueprint, Game};
pub use catalog::{Catalog, Inert};
pub use crossfeed_flow::{FlowMode, PartId, ResourceId, VesselId};
pub use format::{check_craft_format, check_format, unescape};
pub use host::{
    Classes, Fault, Files, Flight, Host, Observer, Trace, Tracer, VesselFormat, class_named,
};
pub use report::{ModuleReport, PartReport, Plain, Report, VesselReport};
pub use schema::{Action, Event, Field, Groups, Scene, Schema, Showing};
pub use world::{Amount, Handled, Happening, ModuleId, Moment, Status, TICK, World};
