//! Finds and loads mods, and reads vessels and scripts: the library that a game would embed.

mod cards;
pub mod classes;
pub mod database;
mod discover;
mod files;
mod library;
mod lint;
mod live;
mod manifest;
mod order;
mod prompt;
mod reload;
mod saves;
mod session;
mod snapshots;
pub mod testing;
mod vessels;

pub use cards::{DependencyCard, ModCard};
pub use crossfeed_mods::STOCK;
pub use discover::{ModHome, Starter, is_bundled_name, mods_within};
pub use files::{cannot_write, check_writable, has_extension, missing_path, write_file};
pub use live::{Live, MAX_PLUGINS};
pub use prompt::Prompt;
pub use reload::{Listener, Reload, Watcher};
pub use saves::{check_save_path, save, text_to_save, write_save};
pub use session::{Options, Session};
pub use snapshots::Snapshots;
pub use vessels::vessel_format;
