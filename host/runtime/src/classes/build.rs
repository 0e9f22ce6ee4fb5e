//! Compiles a mod's `native` crate into its `plugins` folder.

use std::env::consts::DLL_EXTENSION;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crossfeed_config::{Diagnostic, Diagnostics};
use serde::Deserialize;
use walkdir::{DirEntry, WalkDir};

use crate::discover::discover;
use crate::files::{cannot_write, has_extension, write_file};
use crate::library::NATIVE_MANIFEST;
use crate::sources::Sources;

/// The source of a mod's plugin. It can be built on any thread.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NativeCrate {
    /// The name of its mod.
    pub owner: String,
    /// Its `Cargo.toml`.
    pub manifest: PathBuf,
    plugins: PathBuf,
}

/// A plugin in its place.
#[derive(Debug)]
pub struct Built {
    pub path: PathBuf,
    /// False if it was there already, and so was not touched.
    pub changed: bool,
}

/// A line of Cargo's JSON that tells of something built.
#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    target: Target,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    crate_types: Vec<String>,
}

impl NativeCrate {
    /// Those of all mods. No config is read, and no mod's code runs.
    pub fn find_all(sources: &Sources, diagnostics: &mut Diagnostics) -> Vec<NativeCrate> {
        let mods = discover(sources, diagnostics);
        let crates = mods.iter().filter(|each| !each.name.is_empty()).flat_map(|each| {
            each.folders.iter().map(|folder| NativeCrate {
                owner: each.name.to_string(),
                manifest: folder.join(NATIVE_MANIFEST),
                plugins: folder.join("plugins"),
            })
        });
        crates.filter(|each| each.manifest.is_file()).collect()
    }

    /// Whether the mod has no plugin that is as new as every file of the crate.
    pub fn is_stale(&self) -> bool {
        let written = |entry: DirEntry| entry.metadata().ok()?.modified().ok();
        let plugins = WalkDir::new(&self.plugins).into_iter().flatten();
        let plugins = plugins.filter(|entry| has_extension(entry.path(), DLL_EXTENSION));
        let is_source = |entry: &DirEntry| entry.depth() != 1 || entry.file_name() != "target";
        let sources = WalkDir::new(self.manifest.with_file_name("")).into_iter();
        let sources = sources.filter_entry(is_source).flatten().filter(|it| it.path().is_file());
        plugins.filter_map(written).max() < sources.filter_map(written).max()
    }

    /// Builds it while Cargo writes to standard error.
    pub fn build_aloud(&self) -> Result<Built, Diagnostic> {
        self.run(self.cargo().stderr(Stdio::inherit()))
    }

    /// Builds it without a word. If that fails, the error's message holds the compiler's.
    pub fn build_quietly(&self) -> Result<Built, Diagnostic> {
        self.run(self.cargo().args(["--quiet", "--color", "never"]))
    }

    fn cargo(&self) -> Command {
        let mut cargo = Command::new("cargo");
        // There, Cargo and rustup find the crate's own settings.
        cargo.current_dir(self.manifest.with_file_name("")).stdin(Stdio::null());
        cargo.args(["rustc", "--lib", "--release", "--message-format", "json-render-diagnostics"]);
        cargo
    }

    fn run(&self, cargo: &mut Command) -> Result<Built, Diagnostic> {
        let fail = |reason: String| {
            Diagnostic::error(format!(
                "the plugin of mod `{}` cannot be built: {reason}",
                self.owner
            ))
        };
        // See `Outcome` in the SDK.
        let output =
            cargo.args(["--", "--allow", "refining_impl_trait"]).output().map_err(|error| {
                let hint = "plugins in Rust need its toolchain, from https://rustup.rs".to_owned();
                fail(format!("`cargo` does not start: {error}")).hint(hint)
            })?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(fail(format!("Cargo failed\n{said}").trim_end().into()));
        }
        let library = self.library_among(&output.stdout).ok_or_else(|| {
            let hint = "add `crate-type = [\"cdylib\"]` under `[lib]`".to_owned();
            fail(format!("{} makes no dynamic library", self.manifest.display())).hint(hint)
        })?;
        let path = self.plugins.join(library.file_name().unwrap_or_default());
        let changed = self.install(&library, &path).map_err(|error| fail(error.message))?;
        Ok(Built { path, changed })
    }

    fn library_among(&self, messages: &[u8]) -> Option<PathBuf> {
        let lines = messages.split(|&byte| byte == b'\n');
        let artifacts = lines.filter_map(|line| serde_json::from_slice::<Artifact>(line).ok());
        let own = artifacts.filter(|artifact| {
            artifact.target.crate_types.iter().any(|kind| kind == "cdylib")
                && artifact.manifest_path.canonicalize().ok() == self.manifest.canonicalize().ok()
        });
        own.flat_map(|artifact| artifact.filenames).find(|file| has_extension(file, DLL_EXTENSION))
    }

    /// A host that is watching never sees half of it.
    fn install(&self, library: &Path, path: &Path) -> Result<bool, Diagnostic> {
        let bytes = std::fs::read(library).map_err(|error| cannot_write(path, error))?;
        if std::fs::read(path).is_ok_and(|old| old == bytes) {
            return Ok(false);
        }
        std::fs::create_dir_all(&self.plugins).map_err(|error| cannot_write(path, error))?;
        write_file(path, |file| file.write_all(&bytes)).map(|()| true)
    }
}
