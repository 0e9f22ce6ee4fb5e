//! `crossfeed explain part`.

mod history;
mod text;

use std::process::ExitCode;

use crossfeed_config::unknown;
use crossfeed_runtime::database::Database;
use crossfeed_sim::Catalog;

use crate::args::ModArgs;
use crate::table::print_result;
use history::{Definition, Explanation, Value, last_step, values_in};

/// Say which files and lines made a part what it is
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crossfeed explain part tank400
  crossfeed explain part tank400 mass
  crossfeed explain part tank400 'RESOURCE[Oxidizer]/maxAmount'")]
pub struct Args {
    /// The part's name, as in its config or in a craft
    name: String,

    /// Only this key, at any depth; the nodes that lead to it may stand before it
    key: Option<String>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    mods: ModArgs,
}

pub fn run(args: &Args) -> Result<ExitCode, ExitCode> {
    let mut console = args.mods.console([])?;
    let mut diagnostics = Vec::new();
    let database = Database::load(&args.mods.sources(), &mut diagnostics);
    console.show(diagnostics);
    let wanted = Catalog::part_key(&args.name);
    let histories =
        database.install().explain("PART", &args.name, |name| Catalog::part_key(name) == wanted);
    let histories = histories.map_err(|error| console.fail(error))?;
    let key = args.key.as_deref();
    let definitions: Vec<_> =
        histories.iter().map(|history| Definition::of(history, key)).collect();
    if let Some(key) = key.filter(|_| definitions.iter().all(Definition::is_blank)) {
        let nodes = histories.iter().filter_map(|history| history.result.as_ref());
        let values: Vec<Value> = nodes.flat_map(|node| values_in(node, "")).collect();
        let known = values
            .iter()
            .map(|value| if key.contains('/') { &value.key } else { last_step(&value.key) });
        return Err(console.fail(unknown("key", key, known)));
    }
    print_result(&mut console, args.json, &Explanation { name: &args.name, key, definitions });
    Ok(console.exit_code())
}
