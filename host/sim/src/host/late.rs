//! Lets prefabs be built when they are first needed, as they would have been at the start.

use std::mem::take;
use std::rc::Rc;

use crossfeed_config::{Diagnostic, Diagnostics};

use super::Host;
use super::matching::Classes;
use super::prefabs::Explainer;

/// Is given a part's place in the catalog, and has its prefab built by [`Host::load_late`].
pub type Supplier = Rc<dyn Fn(usize)>;

impl Host {
    /// From now on, a prefab is built only when a vessel needs it.
    pub fn defer_prefabs(&self, supplier: Supplier) {
        self.supplier.replace(Some(supplier));
    }

    /// Sees that the part at this place in the catalog has a prefab.
    pub(super) fn supply(&self, place: usize) {
        let Some(supplier) = self.supplier.borrow().clone() else { return };
        if !self.has_prefab(&self.world().catalog.parts[place]) {
            supplier(place);
        }
    }

    /// Takes in the classes that `load` makes, and builds the prefabs of the parts at `places`.
    ///
    /// The mods' code sees the world as it began. Only those of its problems that are news are kept.
    pub fn load_late(
        &self,
        load: impl FnOnce() -> Classes,
        places: impl IntoIterator<Item = usize>,
        explain: Explainer,
        is_news: impl Fn(&Diagnostic) -> bool,
    ) {
        let (mut diagnostics, in_script): (Diagnostics, _) =
            (self.diagnostics.take(), self.in_script.take());
        let mut world = self.world_mut();
        let (time, environment) = (take(&mut world.time), take(&mut world.environment));
        let vessels = (take(&mut world.flying), world.active.take(), world.editing.take());
        drop(world);

        let classes = load();
        self.classes.borrow_mut().extend(classes.clone());
        places.into_iter().for_each(|place| self.build_prefab(place, explain));
        self.restore_dice(&classes);

        let world = &mut *self.world_mut();
        (world.time, world.environment) = (time, environment);
        (world.flying, world.active, world.editing) = vessels;
        self.in_script.set(in_script);
        diagnostics.extend(self.diagnostics.take().into_iter().filter(is_news));
        self.diagnostics.replace(diagnostics);
    }
}
