//! Which files a mod's classes were made from.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::rc::Rc;

use crossfeed_config::Diagnostic;
use crossfeed_lua::{Code, Library};

use crate::files::Location;
use crate::library::{Found, Installed};

/// A mod's plugins, and the files that its Lua state has read, other mods' too. It grows whenever
/// a hook calls `require`.
#[derive(Clone, Default)]
pub struct Inputs(Rc<RefCell<BTreeSet<PathBuf>>>);

impl Inputs {
    /// As they were found in the mods folders, and so not canonical.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.0.borrow().iter().cloned().collect()
    }

    pub(super) fn add(&self, location: &Location) {
        self.0.borrow_mut().extend(location.on_disk().map(PathBuf::from));
    }
}

/// The installed Lua files, with a note of each that is read.
pub(super) struct Recording {
    installed: Rc<Installed>,
    inputs: Inputs,
}

impl Recording {
    pub fn new(installed: Rc<Installed>, inputs: Inputs) -> Recording {
        Recording { installed, inputs }
    }

    fn read(&self, found: Found) -> Result<Code, Diagnostic> {
        self.inputs.add(found.location);
        found.read()
    }
}

impl Library for Recording {
    fn require(&self, asker: &str, name: &str) -> Result<Code, Diagnostic> {
        self.read(self.installed.find_library(asker, name)?)
    }

    fn module(&self, name: &str) -> Result<Code, Diagnostic> {
        self.read(self.installed.find_module(name)?)
    }
}
