//! Writes vessels and saves. Each node is written over the one that was read, so what Crossfeed does
//! not understand stays, and so does the text of a value that has not changed.

mod as_toml;
mod craft;
mod game;
mod live;
mod module;
mod part;
mod timers;

pub(crate) use as_toml::write_toml;
pub(crate) use craft::write_craft;
pub(crate) use game::write_game;
pub(crate) use live::{node_value, value_node};
pub(crate) use module::{
    blank, hosts_share, merge, saved_version, stamp, write_fields, write_settings,
};
pub(crate) use timers::restore_timers;
