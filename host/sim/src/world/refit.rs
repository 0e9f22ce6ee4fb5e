//! Makes resources, prefabs and their copies follow the configs after a reload.

use std::rc::Rc;

use crossfeed_flow::{PartId, ResourceId, Tank};

use super::World;
use crate::catalog::{Catalog, PartDef};

/// What a prefab was like before a reload.
pub(crate) struct Original {
    pub crossfeed: bool,
    pub tanks: Vec<Tank>,
}

impl World {
    pub(crate) fn replace_catalog(&mut self, catalog: Catalog) {
        self.catalog = catalog;
        self.log_volume.clear();
        self.adopt_new_resources();
        for (id, resource) in (0..).map(ResourceId).zip(self.catalog.resources()) {
            let old = self.flow.resource(id);
            if (old.density, old.mode) != (resource.density, resource.mode) {
                self.flow.redefine_resource(id, resource);
            }
        }
    }

    pub(crate) fn refit_prefab(&mut self, part: PartId, def: Rc<PartDef>) {
        for tank in self.flow.tanks_on(part).collect::<Vec<_>>() {
            if def.tanks.iter().all(|new| new.resource != self.flow.tank(tank).resource) {
                self.flow.remove_tank(tank);
            }
        }
        def.tanks.iter().for_each(|&tank| _ = self.flow.add_tank(part, tank));
        self.flow.set_crossfeed(part, def.crossfeed);
        self.part_mut(part).crew = def.crew_capacity;
        self.part_mut(part).def = def;
        self.reweigh(part);
    }

    /// Makes a part follow its prefab wherever it had not come to differ. No tank's amount changes.
    pub(crate) fn follow_prefab(&mut self, part: PartId, prefab: PartId, before: &Original) {
        self.part_mut(part).def = self.part(prefab).def.clone();
        if self.flow.crossfeed(part) == before.crossfeed
            && self.part(part).given_crossfeed.is_none()
        {
            self.flow.set_crossfeed(part, self.flow.crossfeed(prefab));
        }
        for new in self.tanks_on(prefab).collect::<Vec<_>>() {
            let old = before.tanks.iter().find(|old| old.resource == new.resource);
            let followed = match (old, self.tanks_on(part).find(|own| own.resource == new.resource))
            {
                (None, None) => new,
                (Some(old), Some(own)) if own.capacity == old.capacity.max(own.amount) => {
                    Tank { capacity: new.capacity.max(own.amount), ..own }
                }
                _ => continue,
            };
            _ = self.flow.add_tank(part, followed);
        }
        for child in [part].into_iter().chain(self.part(part).children.clone()) {
            self.flow.parent(child).into_iter().for_each(|parent| self.join(child, parent));
        }
    }
}
