//! Loads a mods folder into a host.

use std::path::Path;
use std::rc::Rc;

use crossfeed_config::{Diagnostic, Diagnostics};
use crossfeed_lua::{Code, Vm};
use crossfeed_sim::{Catalog, Host, Inert, Script, Tracer, VesselId};

use crate::classes::{CodeOptions, Loader};
use crate::database::{Database, Sources};
use crate::files::Location;
use crate::library::Installed;
use crate::saves::ScriptFiles;
use crate::vessels::{Hangar, vessel_format};

#[derive(Default)]
pub struct Options {
    pub sources: Sources,
    pub code: CodeOptions,
    pub tracer: Option<Tracer>,
}

/// A host with mods loaded. Whatever is wrong with them is among its diagnostics.
pub struct Session {
    pub host: Rc<Host>,
    hangar: Rc<Hangar>,
}

impl Session {
    pub fn load(options: Options) -> Session {
        let mut diagnostics = Diagnostics::new();
        let database = Database::load(&options.sources, &mut diagnostics);
        let installed = Rc::new(Installed::new(database.mods.clone(), &mut diagnostics));
        let host = Host::new(catalog_of(&database, &mut diagnostics), options.tracer);
        host.diagnose(diagnostics);
        let loader = Loader::new(options.code);
        for each in &database.load_order {
            let loaded = loader.load_mod(&host, &installed, each);
            loaded.classes.into_iter().for_each(|class| host.add_class(class));
            let failed = loaded.failed.into_iter().map(|name| (name, Inert::Omitted));
            host.world_mut().catalog_mut().inert.extend(failed);
            host.diagnose(loaded.diagnostics);
        }
        host.build_prefabs(&|name| installed.explain_missing(name));
        Session { host, hangar: Rc::new(Hangar::new(installed, Rc::new(database))) }
    }

    pub fn database(&self) -> &Database {
        &self.hangar.database
    }

    /// Launches a `.toml` or `.craft` vessel, or goes on from a save, and returns the active vessel.
    ///
    /// If there is none, the diagnostics say why.
    pub fn launch(&self, path: &Path) -> Option<VesselId> {
        self.open(path).then(|| self.host.world().active_vessel())?.or_else(|| {
            self.host.diagnose([
                format!("`{}` has no active vessel that can run", path.display()).into()
            ]);
            None
        })
    }

    /// As `launch`, but a save need have no active vessel. False if the file cannot be opened.
    pub fn open(&self, path: &Path) -> bool {
        let location = Location::Disk(path.into());
        if vessel_format(path).is_some() {
            return self.launch_from(&location).is_some();
        }
        let game = self.hangar.read_game(&self.host, &location);
        game.map(|game| self.host.resume(game)).map_err(|error| self.host.diagnose([error])).is_ok()
    }

    /// Launches the bundled rocket, which needs the starter mod.
    pub fn launch_demo(&self) -> Option<VesselId> {
        self.launch_from(&Location::Bundled(crossfeed_mods::DEMO.into()))
    }

    fn launch_from(&self, location: &Location) -> Option<VesselId> {
        let launched = self
            .hangar
            .read_vessel(&self.host, location)
            .and_then(|blueprint| self.host.launch(&blueprint));
        launched.map_err(|error| self.host.diagnose([error])).ok()
    }

    /// Compiles a flight plan, whose `ship` is the vessel that is active now.
    ///
    /// Inside a mod it has that mod's libraries, and its paths start from the mod's folder.
    /// Elsewhere they start from its own.
    pub fn load_script(&self, path: &Path) -> Result<Box<dyn Script>, Diagnostic> {
        let source = Location::Disk(path.into()).read()?;
        let (installed, full_path) =
            (&self.hangar.installed, path.canonicalize().unwrap_or_default());
        let named = installed.mods.iter().filter(|each| !each.name.is_empty());
        let mut folders =
            named.flat_map(|each| each.folders.iter().map(move |folder| (each, folder)));
        let home = folders.find(|(_, folder)| {
            folder.canonicalize().is_ok_and(|folder| full_path.starts_with(folder))
        });
        let owner: Rc<str> = home.map_or("<script>".into(), |(each, _)| each.name.clone());
        let base = home.map_or(path.parent().unwrap_or(path), |(_, folder)| folder).to_owned();

        self.host.set_files(Rc::new(ScriptFiles { hangar: self.hangar.clone(), base }));
        let vm = Vm::new(&self.host, owner.clone(), installed.clone());
        vm.load_script(&Code { owner, source }).map_err(|error| *error)
    }
}

fn catalog_of(database: &Database, diagnostics: &mut Diagnostics) -> Catalog {
    let mut catalog = Catalog::default();
    for inert in database.mods.iter().map(|each| &each.manifest.inert) {
        catalog.inert.extend(inert.harmless.iter().map(|name| (name.clone(), Inert::Harmless)));
        catalog.inert.extend(inert.omitted.iter().map(|name| (name.clone(), Inert::Omitted)));
    }
    catalog.configs = database.configs().map(|(node, _)| node.clone()).collect();
    let of_kind = |kind| database.configs().filter(move |(node, _)| node.kind() == kind);
    for (node, yields) in of_kind("RESOURCE_DEFINITION") {
        catalog.define_resource(node, yields, diagnostics);
    }
    of_kind("PART").for_each(|(node, yields)| catalog.define_part(node, yields, diagnostics));
    catalog
}
