//! The files of a new mod.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crossfeed_config::Diagnostic;
use crossfeed_runtime::cannot_write;

/// Each file's path within the mod, and its text.
type Templates = &'static [(&'static str, &'static str)];

const ANY_MOD: Templates = &[
    ("mod.toml", include_str!("templates/mod.toml.in")),
    (".gitignore", include_str!("templates/gitignore.in")),
    (".luarc.json", include_str!("templates/luarc.json")),
    (".github/workflows/test.yml", include_str!("templates/workflow.yml")),
    ("types/crossfeed.lua", include_str!("templates/crossfeed.lua")),
];

const LUA: Templates = &[
    ("modules/__Name__Heater.lua", include_str!("templates/lua/module.lua")),
    ("parts/heater.cfg", include_str!("templates/lua/part.cfg")),
    ("vessels/heater.toml", include_str!("templates/lua/vessel.toml")),
    ("tests/heater.lua", include_str!("templates/lua/test.lua")),
];

const NATIVE: Templates = &[
    ("native/Cargo.toml", include_str!("templates/native/Cargo.toml.in")),
    ("native/.gitignore", "/target/\n"),
    ("native/src/lib.rs", include_str!("templates/native/lib.rs.in")),
    ("native/sdk/Cargo.toml", include_str!("templates/native/sdk.toml.in")),
    ("native/sdk/derive/Cargo.toml", include_str!("templates/native/derive.toml.in")),
    ("parts/dynamo.cfg", include_str!("templates/native/part.cfg")),
    ("vessels/dynamo.toml", include_str!("templates/native/vessel.toml")),
    ("tests/dynamo.lua", include_str!("templates/native/test.lua")),
];

/// Crates that a plugin has already.
const TAKEN_CRATES: [&str; 5] = ["std", "core", "alloc", "crossfeed_sdk", "crossfeed_sdk_derive"];

pub struct Scaffold {
    files: Vec<(String, String)>,
    /// The files to open first: the code, and the vessel that shows it.
    pub code: String,
    pub vessel: String,
}

/// `my-mod` as `MyMod`. The names of the scaffold's module and part begin with it.
pub fn type_name(name: &str) -> String {
    let capitalise = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
    words(name).into_iter().map(capitalise).collect()
}

/// The first begins with a letter.
fn words(name: &str) -> Vec<&str> {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut words: Vec<&str> = words.collect();
    if words.first().is_none_or(|first| first.starts_with(|c: char| c.is_ascii_digit())) {
        words.insert(0, "mod");
    }
    words
}

impl Scaffold {
    pub fn new(name: &str, is_new_mod: bool, is_native: bool) -> Scaffold {
        let (kind, mut crate_name) = (type_name(name), words(name).join("_").to_ascii_lowercase());
        if TAKEN_CRATES.contains(&&*crate_name) {
            crate_name += "_plugin";
        }
        let fill = |text: &str| {
            text.replace("__version__", env!("CARGO_PKG_VERSION"))
                .replace("__Name__", &kind)
                .replace("__part__", &(kind[..1].to_ascii_lowercase() + &kind[1..]))
                .replace("__crate__", &crate_name)
                .replace("__name__", name)
        };
        let own = if is_native { NATIVE } else { LUA };
        let templates = ANY_MOD.iter().filter(|_| is_new_mod).chain(own);
        let mut files: Vec<_> = templates.map(|(path, text)| (fill(path), fill(text))).collect();
        let sdk = crossfeed_sdk::sources::ALL.iter().filter(|_| is_native);
        files.extend(sdk.map(|(path, text)| (format!("native/sdk/{path}"), text.to_string())));
        let first_in = |folder: &str| {
            let mut paths = files.iter().map(|file| &file.0);
            paths.find(|path| path.starts_with(folder)).cloned().unwrap_or_default()
        };
        let code = first_in(if is_native { "native/src/" } else { "modules/" });
        Scaffold { code, vessel: first_in("vessels/"), files }
    }

    /// Writes all the files or none, and replaces nothing.
    pub fn write(&self, folder: &Path) -> Result<(), Diagnostic> {
        let mut made = Vec::new();
        for (path, text) in &self.files {
            let path = folder.join(path);
            if let Err(error) = create(&path, text, &mut made) {
                for own in made.iter().rev() {
                    _ = if own.is_dir() { fs::remove_dir(own) } else { fs::remove_file(own) };
                }
                return Err(match error.kind() {
                    io::ErrorKind::AlreadyExists if path.symlink_metadata().is_ok() => {
                        format!("{} is there already, so nothing was written", path.display())
                            .into()
                    }
                    _ => cannot_write(&path, error),
                });
            }
        }
        Ok(())
    }
}

/// `made` gets each folder and file that was not there before.
fn create(path: &Path, text: &str, made: &mut Vec<PathBuf>) -> io::Result<()> {
    let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.is_dir();
    let missing: Vec<&Path> = path.ancestors().skip(1).take_while(is_missing).collect();
    for folder in missing.into_iter().rev() {
        fs::create_dir(folder)?;
        made.push(folder.into());
    }
    let mut file = File::create_new(path)?;
    made.push(path.into());
    file.write_all(text.as_bytes())
}
