//! The mods that are built into the binary.

use std::borrow::Cow;

#[derive(rust_embed::Embed)]
#[folder = "."]
#[include = "stock/*"]
#[include = "starter/*"]
#[exclude = "*/tests/*"]
struct Files;

/// The game's modules.
pub const STOCK: &str = "stock";
/// The game's resources, and a small set of parts.
pub const STARTER: &str = "starter";
/// The vessel that `run` flies when given none.
pub const DEMO: &str = "starter/vessels/asparagus.toml";

/// The path of every file, each beginning with its mod's name.
pub fn paths() -> impl Iterator<Item = Cow<'static, str>> {
    Files::iter()
}

pub fn read(path: &str) -> Option<Cow<'static, [u8]>> {
    Files::get(path).map(|file| file.data)
}
