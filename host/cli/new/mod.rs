//! `crossfeed new`.

mod scaffold;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crossfeed_config::Diagnostic;
use crossfeed_runtime::{ModHome, Sources, is_bundled_name, mods_within, without_dot};

use crate::args::ModArgs;
use crate::build::build_stale;
use crate::console::Console;
use scaffold::{Scaffold, type_name};

const MAX_NAME: usize = 64;

/// Write a working mod, with a module, a part, a vessel and tests
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crossfeed new cosy
  crossfeed new cosy --native
  crossfeed new cosy --mods GameData")]
pub struct Args {
    /// Its name, and that of its folder in the mods folder
    pub name: String,

    /// Write the module in Rust. If the mod exists, add a plugin to it
    #[arg(long)]
    pub native: bool,

    #[command(flatten)]
    pub mods: ModArgs,
}

pub fn run(args: &Args) -> Result<ExitCode, ExitCode> {
    let mut console = Console::new(args.mods.deny_warnings);
    let (sources, name) = (args.mods.sources(), &*args.name);
    let homes = ModHome::find_all(&sources);
    let existing = homes.iter().find(|home| home.is_called(name));
    if let Some(error) = unfit_name(name).filter(|_| existing.is_none()) {
        return Err(console.refuse(error));
    }
    let folder = match existing {
        Some(home) if args.native => Ok(home.folders[0].clone()),
        Some(home) => {
            Err(Diagnostic::error(format!("{} is there already", home.folders[0].display()))
                .hint("`--native` would add a plugin to it".to_owned()))
        }
        None => new_folder(&sources, name, &homes),
    };
    let name = existing.map_or(name, |home| &home.name);
    let scaffold = Scaffold::new(name, existing.is_none(), args.native);
    // Half a mod would be in the way of the next try.
    crate::progress::heed_interrupts();
    let written = folder.and_then(|folder| scaffold.write(&folder).map(|()| folder));
    let folder = written.map_err(|error| console.fail(error))?;
    console.show(build_stale(&args.mods, Some(name)));

    let done = if existing.is_some() { "Added a plugin to" } else { "Created" };
    let within = |path: &str| without_dot(&folder.join(path)).display().to_string();
    let options: String = args
        .mods
        .folders
        .iter()
        .map(|it| format!(" --mods {}", quoted(&it.display().to_string())))
        .collect();
    let text = format!(
        "{done} {}. Its module is {}. Next:\n\n  \
         crossfeed test --mod {}{options}\n  \
         crossfeed run {} --watch{options}\n\n\
         Edit the module while that flies: each save takes effect at once.\n",
        folder.display(),
        within(&scaffold.code),
        quoted(name),
        quoted(&within(&scaffold.vessel)),
    );
    console.print_text(&text);
    Ok(console.exit_code())
}

fn unfit_name(name: &str) -> Option<Diagnostic> {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let reason = if !is_plain || !name.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        "use letters, digits, `-` and `_`, and begin with a letter or a digit".into()
    } else if name.len() > MAX_NAME {
        format!("it may have {MAX_NAME} characters")
    } else if is_bundled_name(name)
        || ["Squad", "GameData", "PluginData", "zDeprecated"].contains(&name)
    {
        "a folder of that name has a meaning of its own".into()
    } else {
        return None;
    };
    Some(format!("a new mod cannot be named `{name}`: {reason}").into())
}

fn new_folder(sources: &Sources, name: &str, homes: &[ModHome]) -> Result<PathBuf, Diagnostic> {
    if let Some(twin) = homes.iter().find(|home| type_name(&home.name) == type_name(name)) {
        return Err(format!(
            "`{name}` is too like the mod `{}`: their modules would share names",
            twin.name
        )
        .into());
    }
    let given = sources.folders().into_iter().next().unwrap_or_else(|| Path::new("mods").into());
    let inside_a_mod = || {
        Diagnostic::error(format!("`{}` is a mod, and cannot hold another", given.display()))
            .hint("name a mods folder with `--mods DIR`".to_owned())
    };
    Ok(mods_within(&given).ok_or_else(inside_a_mod)?.join(name))
}

/// As one word for a shell.
fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.into(), Into::into)
}
