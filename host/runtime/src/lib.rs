//! Finds and loads mods, and reads vessels and scripts: the library that a game would embed.

mod cards;
pub mod classes;
mod configs;
pub mod database;
mod discover;
mod files;
mod homes;
mod json;
mod library;
mod lint;
mod live;
mod loading;
mod manifest;
mod mods;
mod order;
mod prompt;
mod reload;
mod saves;
mod session;
mod snapshots;
mod sources;
pub mod testing;
mod vessels;

pub use cards::{DependencyCard, ModCard};
pub use crossfeed_mods::STOCK;
pub use files::{
    cannot_write, check_writable, has_extension, missing_path, without_dot, write_file,
    write_private,
};
pub use homes::ModHome;
pub use json::{from_json, to_json};
pub use live::{Live, MAX_PLUGINS};
pub use mods::is_bundled_name;
pub use prompt::Prompt;
pub use reload::{Listener, Reload, Watcher};
pub use saves::{check_save_path, save, text_to_save, write_save};
pub use session::{Options, Session};
pub use snapshots::Snapshots;
pub use sources::{Sources, Starter, mods_within};
pub use vessels::vessel_format;
