//! `crossfeed build`.

use std::process::ExitCode;

use crossfeed_config::{Diagnostics, unknown};
use crossfeed_runtime::classes::NativeCrate;

use crate::args::ModArgs;
use crate::console::printable;

/// Compile each mod's native/Cargo.toml into its plugins folder
#[derive(clap::Args)]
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
                let line = printable(&format!("{}: {state}\n", built.path.display()));
                console.print(|out| out.write_all(line.as_bytes()));
            }
            Err(error) => console.show([error]),
        }
    }
    Ok(console.exit_code())
}
