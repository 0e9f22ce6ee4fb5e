//! `crossfeed dump`.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use crossfeed_config::patch::{Difference, Patched};
use crossfeed_runtime::database::Database;

use crate::args::ModArgs;
use crate::console::printable;
use crate::units::count;

/// Print the patched configs, laid out as ModuleManager.ConfigCache
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crossfeed dump --mods GameData > patched.cfg
  crossfeed dump --diff cryo --assume RealFuels")]
pub struct Args {
    /// Print only what differs from the configs without this mod
    #[arg(long, value_name = "MOD")]
    diff: Option<String>,

    #[command(flatten)]
    mods: ModArgs,
}

pub fn run(args: &Args) -> Result<ExitCode, ExitCode> {
    let mut console = args.mods.console([])?;
    let mut diagnostics = Vec::new();
    // Freeing a large install takes a good part of the time that loading it does.
    let database =
        std::mem::ManuallyDrop::new(Database::load(&args.mods.sources(), &mut diagnostics));
    let without = args.diff.as_deref().map(|name| database.patched_without(name)).transpose();
    let without = without.map_err(|error| console.refuse(error))?;
    console.show(diagnostics);
    let patched = database.patched();
    let write = |out: &mut dyn Write| match &without {
        Some(without) => write_differences(&patched.differences_from(without), out),
        None => patched.write_cache(out),
    };
    console.print(|out| {
        if !io::stdout().is_terminal() {
            return write(out);
        }
        let mut text = Vec::new();
        write(&mut text)?;
        out.write_all(printable(&String::from_utf8_lossy(&text)).as_bytes())
    });
    if let Patched { errors, warnings, .. } = *patched
        && errors + warnings > 0
    {
        let tally = format!("{} and {}", count(errors, "error"), count(warnings, "warning"));
        _ = writeln!(io::stderr(), "patched with {tally}");
    }
    Ok(console.exit_code())
}

fn write_differences(differences: &[Difference], out: &mut dyn Write) -> io::Result<()> {
    let (mut changed, mut added, mut deleted) = (0, 0, 0);
    for difference in differences {
        let (tally, verb, config) = match (difference.before, difference.after) {
            (Some(_), Some(after)) => (&mut changed, "changes", after),
            (None, Some(after)) => (&mut added, "adds", after),
            (Some(before), None) => (&mut deleted, "deletes", before),
            (None, None) => continue,
        };
        *tally += 1;
        writeln!(out, "{verb} {}  ({})", config.node.label(), config.file.url)?;
        match (difference.before, difference.after) {
            (None, _) => {
                config.node.to_string().lines().try_for_each(|line| writeln!(out, "+ {line}"))?
            }
            (_, None) => {}
            _ if difference.lines.is_empty() => writeln!(out, "  only the order of its contents")?,
            _ => {
                for (is_new, line) in &difference.lines {
                    writeln!(out, "{} {line}", if *is_new { '+' } else { '-' })?;
                }
            }
        }
        writeln!(out)?;
    }
    writeln!(out, "{} changed, {added} added, {deleted} deleted", count(changed, "node"))
}
