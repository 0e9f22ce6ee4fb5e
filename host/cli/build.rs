//! `crossfeed build`.

use std::process::ExitCode;

use crossfeed_config::{Diagnostics, unknown};
use crossfeed_runtime::ModHome;
use crossfeed_runtime::classes::NativeCrate;

use crate::args::ModArgs;

/// Compile each mod's native/Cargo.toml into its plugins folder
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crossfeed build
  crossfeed build --mod reactor")]
pub struct Args {
    /// Build only this mod
    #[arg(long = "mod", value_name = "NAME")]
    pub only: Option<String>,

    #[command(flatten)]
    pub mods: ModArgs,
}

pub fn run(args: &Args) -> Result<ExitCode, ExitCode> {
    let mut console = args.mods.console([])?;
    let mut diagnostics = Diagnostics::new();
    let all = NativeCrate::find_all(&args.mods.sources(), &mut diagnostics);
    let is_chosen = |each: &&NativeCrate| args.only.as_ref().is_none_or(|only| *only == each.owner);
    let chosen: Vec<_> = all.iter().filter(is_chosen).collect();
    console.show(diagnostics);
    match &args.only {
        _ if args.mods.no_native => {
            log::info!("nothing is built, because of --no-native");
            return Ok(console.exit_code());
        }
        _ if !chosen.is_empty() => {}
        Some(only) => console.show([unknown(
            "mod with a native crate",
            only,
            all.iter().map(|each| &*each.owner),
        )]),
        None => log::info!("there is nothing to build: no mod has a native/Cargo.toml"),
    }
    for each in chosen {
        match each.build_aloud() {
            Ok(built) => {
                let state = if built.changed { "built" } else { "up to date" };
                console.print_text(&format!("{}: {state}\n", built.path.display()));
            }
            Err(error) => console.show([error]),
        }
    }
    Ok(console.exit_code())
}

/// Builds the plugins that are older than their source: those of one mod, or of all. Returns what failed.
pub fn build_stale(mods: &ModArgs, only: Option<&str>) -> Diagnostics {
    let sources = mods.sources();
    let chosen = ModHome::find_all(&sources);
    let chosen = chosen.iter().filter(|home| only.is_none_or(|only| home.is_called(only)));
    let chosen: Vec<&str> = chosen.map(|home| &*home.name).collect();
    let all = NativeCrate::find_all(&sources, &mut Diagnostics::new());
    let wanted = all.iter().filter(|each| !mods.no_native && chosen.contains(&&*each.owner));
    let build = |each: &NativeCrate| {
        log::info!("building the plugin of mod `{}`", each.owner);
        each.build_quietly().err()
    };
    wanted.filter(|each| each.is_stale()).filter_map(build).collect()
}
