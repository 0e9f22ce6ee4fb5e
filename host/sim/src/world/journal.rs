//! Passes on what modules and scripts log, up to a limit for each.

use std::rc::Rc;

use log::Level;
use rustc_hash::FxHashMap;

use super::World;

/// Some half a million lines. A `print` left in a tick would otherwise fill a disk.
const MAX_MEGABYTES: usize = 32;

/// The bytes logged so far, by the module's name, or under `None` by scripts.
pub(crate) type LogVolume = FxHashMap<Option<Rc<str>>, usize>;

impl World {
    pub(crate) fn log(&mut self, level: Level, message: &str) {
        let (limit, module) = (MAX_MEGABYTES << 20, self.caller.map(|id| self.module(id)));
        let name = module.map(|module| module.name.clone());
        let before = self.log_volume.get(&name).copied().unwrap_or(0);
        if before > limit || !log::log_enabled!(target: "mods", level) {
            return;
        }
        let speaker = module.map(|it| format!("{} on {}: ", it.name, self.part(it.part).id));
        let line = format!("[{:.2} s] {}{message}", self.time, speaker.unwrap_or_default());
        if before + line.len() > limit {
            let name = name.as_deref().unwrap_or("the script");
            log::warn!("{name} has logged {MAX_MEGABYTES} MB, and the rest is dropped");
        } else {
            log::log!(target: "mods", level, "{line}");
        }
        self.log_volume.insert(name, before + line.len());
    }
}
