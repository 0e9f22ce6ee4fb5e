//! Loads a mods folder into a host.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use crossfeed_config::{Diagnostic, Diagnostics};
use crossfeed_lua::Vm;
use crossfeed_sim::{Catalog, Host, Script, Tracer, VesselId};

use crate::classes::{CodeOptions, Loader};
use crate::configs::Configs;
use crate::database::Database;
use crate::files::Location;
use crate::library::Installed;
use crate::loading::{Code, Waiting, catalog_of, classes_of, load_code, mark_inert};
use crate::saves::{MayOverwrite, ScriptFiles};
use crate::sources::Sources;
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
    pub(crate) hangar: Rc<Hangar>,
    pub(crate) loader: Loader,
    pub(crate) configs: Configs,
    pub(crate) code: Code,
    pub(crate) waiting: Waiting,
    pub(crate) loaded_at: SystemTime,
    /// Where the paths of the script that was loaded last start from.
    script_base: RefCell<Option<PathBuf>>,
    may_overwrite: Option<MayOverwrite>,
}

impl Session {
    pub fn load(options: Options) -> Session {
        let (loaded_at, mut problems) = (SystemTime::now(), Diagnostics::new());
        let database = Rc::new(Database::load(&options.sources, &mut problems));
        Session { loaded_at, ..Session::of(database, problems, options) }
    }

    /// Runs the mods of a database, which has these problems.
    pub(crate) fn of(
        database: Rc<Database>,
        mut problems: Diagnostics,
        options: Options,
    ) -> Session {
        let (loaded_at, mut clashes) = (SystemTime::now(), Diagnostics::new());
        let installed = Rc::new(Installed::new(database.mods.clone(), &mut clashes));
        let host =
            Host::new(catalog_of(Catalog::default(), &database, &mut problems), options.tracer);
        let configs = Configs::new(options.sources, database.clone(), &problems);
        host.diagnose(problems.into_iter().chain(clashes));

        let loader = Loader::new(options.code);
        let code = load_code(&loader, &host, &installed, &database);
        mark_inert(host.world_mut().catalog_mut(), &database, &code);
        host.set_classes(classes_of(&code));
        host.build_prefabs(&|name| installed.explain_missing(name));
        let (hangar, waiting) = (Rc::new(Hangar::new(installed, database)), Waiting::new());
        Session {
            host,
            hangar,
            loader,
            configs,
            code,
            waiting,
            loaded_at,
            script_base: RefCell::default(),
            may_overwrite: None,
        }
    }

    pub(crate) fn set_hangar(&mut self, hangar: Hangar) {
        self.hangar = Rc::new(hangar);
        self.script_base.take().into_iter().for_each(|base| self.offer_files(base));
    }

    pub(crate) fn offer_files(&self, base: PathBuf) {
        self.script_base.replace(Some(base.clone()));
        let (hangar, may_overwrite) = (self.hangar.clone(), self.may_overwrite.clone());
        self.host.set_files(Rc::new(ScriptFiles { hangar, base, may_overwrite }));
    }

    /// Has the scripts and prompts that are opened from now on ask before they write over a file.
    pub fn ask_before_overwriting(&mut self, ask: impl Fn() -> bool + 'static) {
        self.may_overwrite = Some(Rc::new(ask));
    }

    pub fn mods_folders(&self) -> Vec<PathBuf> {
        self.configs.sources.folders()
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

    /// As `open`, or with no path the bundled rocket.
    pub fn open_or_demo(&self, path: Option<&Path>) -> bool {
        path.map_or_else(|| self.launch_demo().is_some(), |path| self.open(path))
    }

    /// Launches the bundled rocket, which needs the starter mod.
    pub fn launch_demo(&self) -> Option<VesselId> {
        self.launch_from(&demo())
    }

    /// Opens a vessel in the editor, or with no path the bundled rocket.
    pub fn edit(&self, path: Option<&Path>) -> Result<VesselId, Diagnostic> {
        let location = path.map_or_else(demo, |path| Location::Disk(path.into()));
        self.host.edit(Some(&self.hangar.read_vessel(&self.host, &location)?))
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

        self.offer_files(base);
        let vm = Vm::new(&self.host, owner.clone(), installed.clone());
        let name = source.name().to_owned();
        let script =
            vm.load_script(&crossfeed_lua::Code { owner, source }).map_err(|error| *error)?;
        Ok(self.loader.options.watch_script(&name, script))
    }
}

fn demo() -> Location {
    Location::Bundled(crossfeed_mods::DEMO.into())
}
