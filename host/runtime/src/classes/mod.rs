//! Loads the code of a mod.

use std::rc::Rc;

use crossfeed_config::Diagnostics;
use crossfeed_lua::{Library, Vm};
use crossfeed_sim::{Class, Host};

use crate::discover::Mod;
use crate::library::Installed;

/// What code may run, and how.
#[derive(Clone, Default)]
pub struct CodeOptions {
    pub no_native: bool,
}

pub(crate) struct Loader {
    _options: CodeOptions,
}

#[derive(Default)]
pub(crate) struct Loaded {
    pub classes: Vec<Rc<dyn Class>>,
    /// The names of the modules whose code cannot load.
    pub failed: Vec<String>,
    pub diagnostics: Diagnostics,
}

impl Loader {
    pub fn new(options: CodeOptions) -> Loader {
        Loader { _options: options }
    }

    /// Loads a mod's modules as they are on disk now. Those loaded earlier are left as they are.
    pub fn load_mod(&self, host: &Rc<Host>, installed: &Rc<Installed>, owner: &Mod) -> Loaded {
        let (mut vm, mut loaded) = (None, Loaded::default());
        for (name, _) in installed.modules.iter().filter(|(_, (definer, _))| *definer == owner.name)
        {
            let vm = vm.get_or_insert_with(|| Vm::new(host, owner.name.clone(), installed.clone()));
            let class = installed.module(name).and_then(|code| {
                vm.load_class(name, &code, &mut loaded.diagnostics).map_err(|e| *e)
            });
            match class {
                Ok(class) => loaded.classes.push(class),
                Err(mut error) => {
                    error.message =
                        format!("{name} of mod `{}` cannot load: {}", owner.name, error.message);
                    loaded.diagnostics.push(error);
                    loaded.failed.push(name.clone());
                }
            }
        }
        loaded
    }
}
