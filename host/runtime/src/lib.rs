//! Finds and loads mods, and reads vessels and scripts: the library that a game would embed.

pub mod classes;
pub mod database;
mod discover;
mod files;
mod library;
mod manifest;
mod order;
mod session;
mod vessels;

pub use crossfeed_mods::STOCK;
pub use discover::Starter;
pub use files::missing_path;
pub use session::{Options, Session};
