//! Likely mistakes that ModuleManager passes over in silence. All are warnings.

mod headers;
mod misses;
mod mods;
mod near;
mod slip;
mod text;

use rayon::prelude::*;

pub(super) use misses::Misses;

use super::Install;
use super::plan::Plan;
use super::run::Run;
use crate::Diagnostics;

impl Install {
    pub fn lint(&self) -> Diagnostics {
        let mut warnings: Diagnostics =
            self.files.par_iter().flat_map_iter(|file| text::lint(&file.root)).collect();
        let plan = Plan::new(self);
        warnings.extend(mods::lint(&plan));

        let mut run = Run::new(&plan);
        run.editor.misses = Some(Misses::default());
        let unmatched: Vec<_> = plan.patches.iter().filter(|patch| !run.apply(patch)).collect();
        let misses = run.editor.misses.take().unwrap_or_default();
        warnings.extend(misses::lint(&plan, &run.editor.store, &unmatched, misses));
        warnings
    }
}
