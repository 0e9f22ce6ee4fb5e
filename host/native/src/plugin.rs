//! Loads a library, and asks it for its modules.
#![allow(unsafe_code)]

use std::io::Write;
use std::path::Path;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crossfeed_config::{Diagnostic, Diagnostics};
use crossfeed_sdk::abi::{ENTRY_SYMBOL, cf_host};
use crossfeed_sim::{Class, Host, Outcome};
use libloading::Library;

use crate::call::{Call, Context, Sources};
use crate::class::NativeClass;
use crate::inspect::{Refusal, inspect};
use crate::table::TABLE;

static LOADED: AtomicUsize = AtomicUsize::new(0);

/// How many libraries this process has loaded. Each stays, and may hold one of the system's
/// thousand or so thread-local keys.
pub fn plugins_loaded() -> usize {
    LOADED.load(Relaxed)
}

/// A library that looks sound, and has not run yet.
pub struct Plugin {
    /// As messages name it.
    file: String,
    bytes: Vec<u8>,
}

impl Plugin {
    pub fn inspect(file: String, bytes: Vec<u8>) -> Result<Plugin, Refusal> {
        inspect(&bytes).map(|()| Plugin { file, bytes })
    }

    /// Runs a copy of it, made in `folder`. Returns each module's name, and its class or what is
    /// wrong with it.
    #[expect(clippy::type_complexity)]
    pub fn load(
        &self,
        folder: &Path,
        host: &Rc<Host>,
        owner: &Rc<str>,
        sources: Sources,
        warnings: &mut Diagnostics,
    ) -> Outcome<Vec<(String, Outcome<Rc<dyn Class>>)>> {
        let library = self.open_copy(folder).map_err(Diagnostic::error)?;
        let context = Rc::new(Context::new(host, &self.file, sources));
        // SAFETY: plugins are trusted code, and the symbol's name is their promise of its type.
        let defined = unsafe {
            let entry = library.get::<unsafe extern "C" fn(*const cf_host)>(ENTRY_SYMBOL);
            let entry = entry.map_err(|error| Diagnostic::error(explain(&error)))?;
            Call::run(&context, None, || entry(&TABLE))?
        };
        let definitions = defined.map(|said| said.definitions).unwrap_or_default();
        let classes = definitions.into_iter().map(|definition| {
            (definition.name.clone(), NativeClass::declare(definition, &context, owner, warnings))
        });
        Ok(classes.collect())
    }

    /// The system would take a path that it has loaded before for the same code, and the original
    /// may be rebuilt at any time. A library is never unloaded: its thread-local destructors would
    /// crash.
    fn open_copy(&self, folder: &Path) -> Result<&'static Library, String> {
        let prefix = format!("{}-", LOADED.fetch_add(1, Relaxed));
        let suffix =
            format!("-{}", Path::new(&self.file).file_name().unwrap_or_default().display());
        let copy = tempfile::Builder::new().prefix(&prefix).suffix(&suffix).tempfile_in(folder);
        let copy = copy.and_then(|mut copy| copy.write_all(&self.bytes).map(|()| copy));
        // Dropping this deletes the copy at once, where the system allows that for a loaded library.
        let path = copy.map_err(|error| format!("it cannot be copied: {error}"))?.into_temp_path();
        // SAFETY: plugins are trusted code.
        let library = unsafe { Library::new(&*path) };
        let unnamed = |error| explain(&error).replace(&format!("{}: ", path.display()), "");
        Ok(Box::leak(Box::new(library.map_err(unnamed)?)))
    }
}

fn explain(error: &libloading::Error) -> String {
    format!("the system refused it: {}", std::error::Error::source(error).unwrap_or(error))
}
