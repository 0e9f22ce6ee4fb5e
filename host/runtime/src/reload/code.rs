//! Loads again the code of those mods that an edit touches.

use std::path::PathBuf;
use std::rc::Rc;

use crossfeed_sim::Class;

use crate::Session;
use crate::classes::Inputs;
use crate::configs::{Changed, is_on_disk_but_not_in};
use crate::database::Database;
use crate::library::Installed;
use crate::loading::{ModCode, Waiting, layout};

impl Session {
    pub(super) fn load_changed_code(
        &self,
        installed: &Rc<Installed>,
        database: &Database,
        changed: &Changed,
        waiting: &mut Waiting,
    ) {
        for (name, old) in &self.code {
            if installed.named(name).is_none() && !is_on_disk_but_not_in(&old.source, database) {
                waiting.insert(name.clone(), None);
            }
        }
        waiting.retain(|name, _| installed.named(name).is_some() || self.code.contains_key(name));
        for source in &database.load_order {
            let running = self.code.get(&source.name);
            let last = waiting.get(&source.name).map_or(running, Option::as_ref);
            let edits: Vec<PathBuf> = last
                .iter()
                .flat_map(|last| &last.inputs)
                .flat_map(Inputs::paths)
                .filter(|path| changed.contains(path))
                .collect();
            let is_laid_out_anew =
                last.is_none_or(|last| last.layout != layout(source, &last.classes, installed));
            // What kept a module from loading may lie in any other file.
            let is_whole = last.is_some_and(|last| last.failed.is_empty() && !last.lost_plugin);
            if edits.is_empty() && !is_laid_out_anew && is_whole {
                continue;
            }
            let mut new = ModCode::load(&self.loader, &self.host, installed, source);
            let has_failed = |path: &PathBuf| {
                new.failed.iter().any(|name| path.file_stem() == Some(name.as_ref()))
            };
            let is_mended = |name: &String| !new.failed.contains(name);
            let has_gained = is_laid_out_anew
                || !(new.lost_plugin || edits.iter().all(has_failed))
                || last.is_some_and(|last| {
                    last.failed.iter().any(is_mended) || last.lost_plugin && !new.lost_plugin
                });
            // A broken edit alone starts nothing anew.
            let kept = if has_gained {
                running
            } else {
                new.classes.clear();
                last
            };
            let is_kept = |class: &&Rc<dyn Class>| {
                let name = &*class.schema().name;
                new.class(name).is_none()
                    && (!has_gained
                        || new.lost_plugin
                        || new.failed.iter().any(|failed| failed == name))
            };
            let kept: Vec<_> =
                kept.iter().flat_map(|code| &code.classes).filter(is_kept).cloned().collect();
            new.classes.extend(kept);
            new.classes.sort_by(|a, b| a.schema().name.cmp(&b.schema().name));
            new.layout = layout(source, &new.classes, installed);
            // The classes that run on go on reading through the state that they were made in.
            new.inputs.extend(
                last.iter().filter(|_| !has_gained).filter_map(|last| last.inputs.last().cloned()),
            );
            waiting.insert(source.name.clone(), Some(new));
        }
    }
}
