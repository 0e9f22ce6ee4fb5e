//! Reads files, from disk or from the binary, and writes them whole or not at all.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use atomic_write_file::AtomicWriteFile;
use crossfeed_config::{Diagnostic, Source, did_you_mean};

/// The largest real config is a few megabytes, and the largest save some tens.
pub(crate) const MAX_FILE_BYTES: u64 = 128 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    Disk(PathBuf),
    /// By its path among the bundled files.
    Bundled(String),
}

impl Location {
    /// The name by which messages refer to the file.
    pub fn name(&self) -> String {
        match self {
            Location::Disk(path) => without_dot(path).display().to_string(),
            Location::Bundled(path) => format!("<bundled>/{path}"),
        }
    }

    pub fn on_disk(&self) -> Option<&Path> {
        if let Location::Disk(path) = self { Some(path) } else { None }
    }

    pub fn read(&self) -> Result<Arc<Source>, Diagnostic> {
        let bytes = match self {
            Location::Disk(path) => read_limited(path).map(Into::into),
            Location::Bundled(path) => {
                crossfeed_mods::read(path).ok_or(io::ErrorKind::NotFound.into())
            }
        };
        let bytes = bytes.map_err(|error| format!("cannot read {}: {error}", self.name()))?;
        only_text(Source::decode(self.name(), &bytes))
    }
}

/// UTF-16 with no byte order mark would pass for a config that holds nothing of use.
fn only_text(source: Arc<Source>) -> Result<Arc<Source>, Diagnostic> {
    // Lua refuses this itself, and by its name.
    let is_bytecode = source.text().starts_with("\x1bLua");
    let Some(at) = source.text().find('\0').filter(|_| !is_bytecode) else { return Ok(source) };
    let error = Diagnostic::error("this file holds a NUL character, so none of it is read");
    let hint = "it is UTF-16 with no byte order mark, or it is damaged; save it as UTF-8";
    Err(error.at(source.span(at..at + 1)).hint(hint.to_owned()))
}

fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let too_large = || io::Error::other(format!("it is over {} MB", MAX_FILE_BYTES >> 20));
    let size = Some(file.metadata()?.len())
        .filter(|&size| size <= MAX_FILE_BYTES)
        .ok_or_else(too_large)?;
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// If `write` fails or the process dies, what was at `path` is as it was.
pub fn write_file(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    let written = replacement(path).and_then(|replacement| match replacement {
        Some(mut file) => write(&mut file).and_then(|()| file.commit()),
        None => write(&mut File::create(path)?),
    });
    written.map_err(|error| cannot_write(path, error))
}

/// Refuses now what [`write_file`] would refuse after long work.
pub fn check_writable(path: &Path) -> Result<(), Diagnostic> {
    missing_path("folder", path.parent().unwrap_or(path)).map_or(Ok(()), Err)?;
    replacement(path).map(drop).map_err(|error| cannot_write(path, error))
}

/// `None` for a pipe or a device, which is written to and not replaced.
fn replacement(path: &Path) -> io::Result<Option<AtomicWriteFile>> {
    match path.metadata() {
        Ok(old) if old.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(old) if !old.is_file() => Ok(None),
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        // A link is to keep leading to the file.
        _ => AtomicWriteFile::open(path.canonicalize().unwrap_or(path.into())).map(Some),
    }
}

/// In any letter case.
pub fn has_extension(path: impl AsRef<Path>, extension: &str) -> bool {
    path.as_ref().extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The error for a path that is not there, with the nearest name beside it. `None` if it is there.
pub fn missing_path(what: &str, path: &Path) -> Option<Diagnostic> {
    let missing =
        path.ancestors().take_while(|p| !p.as_os_str().is_empty() && !p.exists()).last()?;
    let folder = Path::new(".").join(missing.parent().unwrap_or(missing));
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let names: Vec<String> =
        entries.map(|entry| entry.file_name().to_string_lossy().into()).collect();
    let name = missing.file_name().unwrap_or_default().to_string_lossy();
    let error = Diagnostic::error(format!("there is no {what} `{}`", path.display()));
    Some(error.hint(did_you_mean(&name, names.iter().map(String::as_str))))
}

/// A path as messages show it: `mods`, and not `./mods`.
pub fn without_dot(path: &Path) -> &Path {
    path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path)
}

pub fn cannot_write(path: &Path, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot write {}: {error}", path.display()))
}

/// When a file was written, and its size.
pub(crate) type Stamp = (SystemTime, u64);

pub(crate) fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Writes a file whole, for this user alone to read.
pub fn write_private(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(contents)?;
    Ok(file.persist(path).map(drop)?)
}
