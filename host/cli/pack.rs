//! `crossfeed pack`.

use std::fs::File;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crossfeed_config::{Diagnostic, unknown};
use crossfeed_runtime::{ModHome, cannot_write, check_writable, write_file};
use walkdir::{DirEntry, WalkDir};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::args::ModArgs;
use crate::build::build_stale;
use crate::console::Console;
use crate::test::{Request, Verdict, has_begun, run_tests};
use crate::units::count;

/// Check and test a mod, and zip it for sharing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crossfeed pack cryo
  crossfeed pack cryo --output releases/cryo.zip")]
pub struct Args {
    /// The mod
    pub name: String,

    /// The zip to write, which must not exist [default: NAME-VERSION.zip]
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,

    #[command(flatten)]
    pub mods: ModArgs,
}

pub fn run(args: &Args) -> Result<ExitCode, ExitCode> {
    let mut console = args.mods.console([])?;
    let packed = pack(args, &mut console);
    console.show(packed.err());
    Ok(console.exit_code())
}

fn pack(args: &Args, console: &mut Console) -> Result<(), Diagnostic> {
    let homes = ModHome::find_all(&args.mods.sources());
    let home = homes.iter().find(|home| home.is_called(&args.name));
    let home = home.ok_or_else(|| unknown("mod", &args.name, homes.iter().map(|it| &*it.name)))?;
    // A clone's folder may have any name, and a manifest's name any characters.
    let is_plain = home.name.chars().all(|c| c.is_alphanumeric() || " -_".contains(c));
    let root =
        if is_plain && home.folders == [Path::new(".")] { &home.name } else { &home.folder_name };
    let version = home.version.as_ref().map(|version| format!("-{version}")).unwrap_or_default();
    let output = args.output.clone().unwrap_or_else(|| format!("{root}{version}.zip").into());
    if output.symlink_metadata().is_ok() {
        let hint = "raise the mod's version, or name another file with `--output`".to_owned();
        return Err(Diagnostic::error(format!("{} is there already", output.display())).hint(hint));
    }
    check_writable(&output)?;

    let refusal = |reason| Err(format!("`{}` is not packed: {reason}", home.name).into());
    if !has_begun() {
        console.show(build_stale(&args.mods, Some(&home.name)));
        if console.has_failed() || !crate::check::passes(&args.mods, &home.name) {
            return refusal("it does not pass its check");
        }
    }
    let request = Request { only: Some(&home.name), ..Request::default() };
    match run_tests(&args.mods, &request, console) {
        Verdict::Unfinished => return Ok(()),
        Verdict::Finished(_) if console.has_failed() => {
            return refusal("it does not pass its tests");
        }
        Verdict::Finished(_) => {}
    }

    let files = files_of(home)?;
    let zip = zipped(root, &files).map_err(|error| cannot_write(&output, error))?;
    // From here, a stop would leave a part of the zip under another name.
    crate::progress::heed_interrupts();
    write_file(&output, |file| file.write_all(&zip))?;
    let line = format!("{}: {}\n", output.display(), count(files.len(), "file"));
    console.print_text(&line);
    Ok(())
}

/// Each file to share, by its path within the mod, in order.
fn files_of(home: &ModHome) -> Result<Vec<(String, PathBuf)>, Diagnostic> {
    let mut files = Vec::new();
    for folder in &home.folders {
        let real = folder.canonicalize().unwrap_or_default();
        let walker = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
        for entry in walker.filter_entry(is_shared) {
            let entry = entry.map_err(|error| error.to_string())?;
            let path = entry.path();
            if entry.path_is_symlink() && !path.canonicalize().is_ok_and(|it| it.starts_with(&real))
            {
                return Err(
                    format!("{} is a link that leads outside its mod", path.display()).into()
                );
            }
            let within = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
            let within = within.replace(std::path::MAIN_SEPARATOR, "/");
            // Elsewhere `..\x` would unpack outside the mod, and the others not at all.
            let is_odd = |c: char| c.is_control() || c == '\\' || c == char::REPLACEMENT_CHARACTER;
            if within.contains(is_odd) {
                return Err(format!("{path:?} has a name that not every system can unpack").into());
            }
            files.extend(entry.file_type().is_file().then(|| (within, path.to_owned())));
        }
    }
    files.sort();
    Ok(files)
}

/// Not what is hidden, Cargo's own, an editor's backup or an earlier pack.
fn is_shared(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    !(name.starts_with('.')
        || name.ends_with('~')
        || name.ends_with(".zip")
        || entry.path().ends_with("native/target"))
}

/// Equal files make an equal zip.
fn zipped(root: &str, files: &[(String, PathBuf)]) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (within, path) in files {
        zip.start_file(format!("{root}/{within}"), SimpleFileOptions::default())?;
        let named = |error| io::Error::other(format!("{}: {error}", path.display()));
        io::copy(&mut File::open(path).map_err(named)?, &mut zip)?;
    }
    Ok(zip.finish()?.into_inner())
}
