//! Loads a mods folder into a host.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crossfeed_config::{Diagnostic, Diagnostics, Dictionary, Node, parse};
use crossfeed_lua::{Code, Library, Vm};
use crossfeed_sim::{Catalog, Host, Inert, Script, Tracer, VesselId};

use crate::discover::{Mod, Starter, default_folders, discover};
use crate::files::Location;
use crate::library::Installed;
use crate::order::load_order;
use crate::vessels::Hangar;

#[derive(Default)]
pub struct Options {
    /// Mods folders, which act as one. With none: `./mods`, or `.` inside a mod.
    pub folders: Vec<PathBuf>,
    pub starter: Starter,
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
        let folders = if options.folders.is_empty() { default_folders() } else { options.folders };
        let found = discover(&folders, options.starter, &mut diagnostics);
        let order = load_order(&found, &mut diagnostics);
        let found: Vec<Rc<Mod>> = found.into_iter().map(Rc::new).collect();
        let mut config_order = order.clone();
        config_order.sort_unstable();
        let installed = Installed::new(
            config_order.iter().map(|&place| found[place].clone()).collect(),
            &mut diagnostics,
        );
        let installed = Rc::new(installed);

        let (mut catalog, mut dictionary) = (Catalog::default(), Dictionary::default());
        load_configs(&installed, &mut catalog, &mut dictionary, &mut diagnostics);
        let host = Host::new(catalog, options.tracer);
        host.diagnose(diagnostics);
        order.iter().for_each(|&place| load_modules(&host, &installed, &found[place]));
        host.build_prefabs(&|name| installed.explain_missing(name));
        Session {
            host,
            hangar: Rc::new(Hangar { installed, dictionary, retired: Cell::default() }),
        }
    }

    /// Launches a `.toml` or `.craft` vessel. If it cannot fly, the diagnostics say why.
    pub fn launch(&self, path: &Path) -> Option<VesselId> {
        self.launch_from(&Location::Disk(path.into()))
    }

    /// Launches the bundled rocket, which needs the starter mod.
    pub fn launch_demo(&self) -> Option<VesselId> {
        self.launch_from(&Location::Bundled(crossfeed_mods::DEMO.into()))
    }

    fn launch_from(&self, location: &Location) -> Option<VesselId> {
        let launched = self
            .hangar
            .read(&self.host, location)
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

        let hangar = self.hangar.clone();
        self.host.set_vessel_source(Box::new(move |host, name| {
            hangar.read(host, &Location::Disk(base.join(name)))
        }));
        let vm = Vm::new(&self.host, owner.clone(), installed.clone());
        vm.load_script(&Code { owner, source }).map_err(|error| *error)
    }
}

fn load_configs(
    installed: &Installed,
    catalog: &mut Catalog,
    dictionary: &mut Dictionary,
    diagnostics: &mut Diagnostics,
) {
    let mut files: Vec<(Node, bool)> = Vec::new();
    for each in &installed.mods {
        for file in each.configs(false) {
            match file.location.read() {
                Ok(source) => files.push((parse(&source, diagnostics), each.yields())),
                Err(error) => diagnostics.push(error),
            }
        }
        let inert = &each.manifest.inert;
        catalog.inert.extend(inert.harmless.iter().map(|name| (name.clone(), Inert::Harmless)));
        catalog.inert.extend(inert.omitted.iter().map(|name| (name.clone(), Inert::Omitted)));
    }
    files.iter().for_each(|(file, _)| dictionary.learn(file));
    files.iter_mut().for_each(|(file, _)| dictionary.localise(file));
    for (file, yields) in &files {
        file.children_of("RESOURCE_DEFINITION")
            .for_each(|node| catalog.define_resource(node, *yields, diagnostics));
    }
    for (file, yields) in &files {
        file.children_of("PART").for_each(|node| catalog.define_part(node, *yields, diagnostics));
    }

    let is_patch =
        |kind: &str| kind.starts_with(['@', '+', '$', '!', '-', '%', '&']) || kind.contains(':');
    let mut patches =
        files.iter().flat_map(|(file, _)| &file.children).filter(|node| is_patch(node.kind()));
    if let Some(first) = patches.next() {
        let message = format!(
            "ModuleManager patches are not applied: this one, and {} more",
            patches.count()
        );
        diagnostics.push(Diagnostic::warning(message).at(first.span()));
    }
}

fn load_modules(host: &Rc<Host>, installed: &Rc<Installed>, owner: &Mod) {
    let mut vm = None;
    for (name, _) in installed.modules.iter().filter(|(_, (definer, _))| *definer == owner.name) {
        let vm = vm.get_or_insert_with(|| Vm::new(host, owner.name.clone(), installed.clone()));
        let mut problems = Diagnostics::new();
        let class = installed
            .module(name)
            .and_then(|code| vm.load_class(name, &code, &mut problems).map_err(|e| *e));
        match class {
            Ok(class) => host.add_class(class),
            Err(mut error) => {
                error.message =
                    format!("{name} of mod `{}` cannot load: {}", owner.name, error.message);
                problems.push(error);
                host.world_mut().catalog_mut().inert.insert(name.clone(), Inert::Omitted);
            }
        }
        host.diagnose(problems);
    }
}
