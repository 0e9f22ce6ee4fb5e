//! Loads the code of a mod.

mod board;
mod build;
mod inputs;
mod plugins;
mod profiled;
mod supervision;
mod watched;

use std::cell::RefCell;
use std::rc::Rc;

use crossfeed_config::{Diagnostic, Diagnostics};
use crossfeed_lua::{Library, Vm};
use crossfeed_sim::{Class, Host, Outcome, Script};

pub use board::{Board, OpenCall};
pub use build::{Built, NativeCrate};
pub use crossfeed_lua::Pulse;
pub use crossfeed_native::plugins_loaded;
pub use inputs::Inputs;
pub use profiled::{HookProfile, ModuleProfile, Profile, Profiler, Spent};
pub use supervision::{Crash, History, Supervision};

use crate::library::Installed;
use crate::mods::Mod;
use inputs::Recording;
use supervision::{Stamp, Subject};

/// What code may run, and how.
#[derive(Clone, Default)]
pub struct CodeOptions {
    pub no_native: bool,
    /// Without it, errors, panics and Lua's endless loops are contained, but crashes are not.
    pub supervision: Option<&'static Supervision>,
    pub profiler: Option<Rc<Profiler>>,
}

pub(crate) struct Loader {
    pub options: CodeOptions,
    native: RefCell<plugins::Definitions>,
}

#[derive(Default)]
pub(crate) struct Loaded {
    pub classes: Vec<Rc<dyn Class>>,
    /// The names of the modules whose code cannot load.
    pub failed: Vec<String>,
    /// Whether a plugin could not load at all, so that the names of its modules are not known.
    pub lost_plugin: bool,
    pub diagnostics: Diagnostics,
    pub inputs: Inputs,
}

impl CodeOptions {
    /// Puts a flight plan under the same supervision as modules. `file` is its name in messages.
    pub fn watch_script(&self, file: &str, script: Box<dyn Script>) -> Box<dyn Script> {
        match self.subject(file, Stamp::of_paths([file.as_ref()])) {
            Some(subject) => watched::script(subject, script),
            None => script,
        }
    }

    /// The same for what a file of tests does as it loads.
    pub(crate) fn watch_loading<T>(
        &self,
        file: &str,
        load: impl FnOnce() -> Outcome<T>,
    ) -> Outcome<T> {
        self.loading(file, Stamp::of_paths([file.as_ref()]), load)
    }

    /// Runs the code that loads a module or a plugin.
    fn loading<T>(
        &self,
        name: &str,
        stamp: Stamp,
        load: impl FnOnce() -> Outcome<T>,
    ) -> Outcome<T> {
        match self.subject(name, stamp) {
            Some(subject) => watched::loading(&subject, load),
            None => load(),
        }
    }

    fn subject(&self, name: &str, stamp: Stamp) -> Option<Subject> {
        Some(self.supervision?.subject(name, stamp))
    }
}

impl Loader {
    pub fn new(options: CodeOptions) -> Loader {
        Loader { options, native: RefCell::default() }
    }

    /// Loads a mod's modules as they are on disk now. Those loaded earlier are left as they are.
    pub fn load_mod(&self, host: &Rc<Host>, installed: &Rc<Installed>, owner: &Mod) -> Loaded {
        let mut loaded = Loaded::default();
        self.native.borrow_mut().forget(installed, owner);
        self.load_lua(host, installed, owner, &mut loaded);
        if !self.options.no_native {
            self.load_plugins(host, installed, owner, &mut loaded);
        }
        loaded
    }

    fn load_lua(
        &self,
        host: &Rc<Host>,
        installed: &Rc<Installed>,
        owner: &Mod,
        loaded: &mut Loaded,
    ) {
        let is_own = |name: &str, definer: &str| {
            *definer == *owner.name
                && !(owner.yields() && self.native.borrow().replaces(name, owner))
        };
        let names: Vec<&String> = (installed.modules.iter())
            .filter_map(|(name, (definer, _))| is_own(name, definer).then_some(name))
            .collect();
        if names.is_empty() {
            return;
        }
        let library = Rc::new(Recording::new(installed.clone(), loaded.inputs.clone()));
        let vm = Vm::new(host, owner.name.clone(), library.clone());
        self.options.profiler.iter().for_each(|profiler| profiler.weigh(&owner.name, &vm));
        let stamp = Stamp::of(owner.files.iter().filter(|file| file.lua_name().is_some()));
        for name in names {
            let class = library.module(name).map_err(Box::new).and_then(|code| {
                let load = || vm.load_class(name, &code, &mut loaded.diagnostics);
                Ok(self
                    .options
                    .loading(name, stamp, load)
                    .map_err(|e| e.at(code.source.line_span(1)))?)
            });
            loaded.add(name, owner, class.map(|class| self.watch(host, class, stamp)));
        }
    }

    fn watch(&self, host: &Rc<Host>, class: Rc<dyn Class>, stamp: Stamp) -> Rc<dyn Class> {
        let class =
            self.options.profiler.iter().fold(class, |class, profiler| profiler.wrap(class));
        match self.options.subject(&class.schema().name, stamp) {
            Some(subject) => watched::class(subject, host, class),
            None => class,
        }
    }
}

impl Loaded {
    fn add(&mut self, name: &str, owner: &Mod, class: Outcome<Rc<dyn Class>>) {
        match class {
            Ok(class) => self.classes.push(class),
            Err(error) => {
                self.diagnostics.push(cannot_load(name, owner, *error));
                self.failed.push(name.into());
            }
        }
    }
}

fn cannot_load(name: &str, owner: &Mod, error: Diagnostic) -> Diagnostic {
    let message = format!("{name} of mod `{}` cannot load: {}", owner.name, error.message);
    Diagnostic { message, ..error }
}
