//! Gives each test a fresh host, and loads into it only the mods whose parts it uses.
//!
//! A mod's code may keep what its prefabs tell it, so it loads with all parts that have its modules.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::{Rc, Weak};

use crossfeed_config::{Diagnostics, Node};
use crossfeed_sim::{Catalog, Classes, Host};

use super::survey::Survey;
use crate::classes::{CodeOptions, Loader};
use crate::database::Database;
use crate::library::Installed;
use crate::loading::catalog_of;
use crate::vessels::Hangar;

/// What the tests that see the same configs share. None of it changes as they run.
pub(super) struct Depot {
    pub hangar: Rc<Hangar>,
    pub survey: Rc<Survey>,
    catalog: Catalog,
    /// By mod, the places in the catalog of the parts that load with it.
    parts: BTreeMap<Rc<str>, Vec<usize>>,
}

/// The mods that one test has loaded.
pub(super) struct Awake {
    depot: Rc<Depot>,
    host: Weak<Host>,
    options: CodeOptions,
    mods: RefCell<BTreeSet<Rc<str>>>,
}

impl Depot {
    pub fn new(database: Rc<Database>, survey: Rc<Survey>, problems: &mut Diagnostics) -> Depot {
        let mut catalog = catalog_of(Catalog::default(), &database, problems);
        catalog.inert = survey.inert.clone();
        let mut parts: BTreeMap<Rc<str>, Vec<usize>> = BTreeMap::new();
        for (place, part) in configs_of(&catalog).enumerate() {
            survey.owners(part).for_each(|mod_| parts.entry(mod_.clone()).or_default().push(place));
        }
        // The bundled modules keep nothing outside their instances, and nearly every part has one.
        for bundled in database.mods.iter().filter(|each| each.folders.is_empty() && each.yields())
        {
            parts.remove(&bundled.name);
        }
        let installed = Rc::new(Installed::new(database.mods.clone(), problems));
        Depot { hangar: Rc::new(Hangar::new(installed, database)), survey, catalog, parts }
    }

    /// The places of the parts that a mod's test configs may bear on: those that have its modules,
    /// and those that are not as in `plain`.
    pub fn parts_under_test(&self, owner: &str, plain: &Depot) -> Vec<usize> {
        let usual: BTreeSet<_> = configs_of(&plain.catalog).map(std::ptr::from_ref).collect();
        let parts = configs_of(&self.catalog).enumerate();
        let changed = parts.filter(|&(_, part)| !usual.contains(&std::ptr::from_ref(part)));
        let own = self.parts.get(owner).into_iter().flatten().copied();
        changed.map(|(place, _)| place).chain(own).collect()
    }

    pub fn fresh_host(self: &Rc<Depot>, options: &CodeOptions) -> (Rc<Host>, Rc<Awake>) {
        let host = Host::new(self.catalog.clone(), None);
        host.set_classes(self.survey.classes.clone());
        let awake = Rc::new(Awake {
            depot: self.clone(),
            host: Rc::downgrade(&host),
            options: options.clone(),
            mods: RefCell::default(),
        });
        let supplier = awake.clone();
        host.defer_prefabs(Rc::new(move |place| supplier.wake(vec![place])));
        (host, awake)
    }
}

fn configs_of(catalog: &Catalog) -> impl Iterator<Item = &Node> {
    (0..).map_while(|place| Some(&**catalog.part_config(place)?))
}

impl Awake {
    /// Builds the prefabs of the parts at these places, and of all that load with them.
    pub fn wake(&self, mut wanted: Vec<usize>) {
        let Some(host) = self.host.upgrade() else { return };
        let Depot { survey, parts, .. } = &*self.depot;
        let (mut places, mut mods) = (BTreeSet::new(), Vec::new());
        while let Some(place) = wanted.pop() {
            let world = host.world();
            let part = world.catalog().part_config(place).filter(|_| places.insert(place));
            for owner in part.into_iter().flat_map(|part| survey.owners(part)) {
                if self.mods.borrow_mut().insert(owner.clone()) {
                    wanted.extend(parts.get(owner).into_iter().flatten());
                    mods.push(owner.clone());
                }
            }
        }
        let load = || self.load(&host, &mods);
        host.load_late(load, places, &|name| self.explain(name), |problem| survey.is_news(problem));
    }

    /// Puts new code in the place of all that has been loaded. False if the old code runs on.
    pub fn reload(&self, host: &Rc<Host>) -> bool {
        let (mut classes, catalog) = (host.classes(), host.world().catalog().clone());
        classes.extend(self.load(host, &Vec::from_iter(self.mods.borrow().iter().cloned())));
        host.reload(catalog, classes, &|name| self.explain(name)).is_some()
    }

    fn load(&self, host: &Rc<Host>, mods: &[Rc<str>]) -> Classes {
        let (installed, survey) = (&self.depot.hangar.installed, &self.depot.survey);
        let mut classes = Classes::new();
        for each in mods.iter().filter_map(|name| installed.named(name)) {
            let loaded = Loader::new(self.options.clone()).load_mod(host, installed, each);
            host.diagnose(loaded.diagnostics);
            // Where two mods define a name, the survey has shown which gets it.
            let named = loaded.classes.into_iter().map(|it| (it.schema().name.clone(), it));
            classes.extend(named.filter(|(name, _)| {
                survey.classes.get(name).is_some_and(|known| known.schema().owner == each.name)
            }));
        }
        classes
    }

    fn explain(&self, module: &str) -> Option<String> {
        self.depot.hangar.installed.explain_missing(module)
    }
}
