//! `crossfeed list`.

use std::fmt::{self, Display, Formatter};
use std::process::ExitCode;

use crossfeed_runtime::{ModCard, Session};
use crossfeed_sim::cards::{Home, ModuleCard, PartCard, ResourceCard};
use serde::Serialize;

use crate::args::ModArgs;
use crate::table::{first_line, print_result, write_whole_table};
use crate::units::{amount, tonnes};

/// List the mods, modules, parts or resources that are loaded
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crossfeed list modules
  crossfeed list parts engine --mods GameData --json")]
pub struct Args {
    what: What,

    /// Only those with this in their name or title, or whose mod or category it is
    filter: Option<String>,

    /// Print their cards as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    mods: ModArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    #[value(alias = "mod")]
    Mods,
    #[value(alias = "module")]
    Modules,
    #[value(alias = "part")]
    Parts,
    #[value(alias = "resource")]
    Resources,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Listing {
    Mods(Vec<ModCard>),
    Modules(Vec<ModuleCard>),
    Parts(Vec<PartCard>),
    Resources(Vec<ResourceCard>),
}

pub fn run(args: &Args) -> Result<ExitCode, ExitCode> {
    let mut console = args.mods.console([])?;
    let session = Session::load(args.mods.options());
    let (mut mods, mut cards) = session.cards();
    console.show(session.host.take_diagnostics());

    let filter = args.filter.as_deref().unwrap_or_default().to_lowercase();
    let has = |text: &str| text.to_lowercase().contains(&filter);
    let is = |text: Option<&str>| text.is_some_and(|text| text.to_lowercase() == filter);
    let fits = |name: &str, home: &Home| has(name) || is(home.owner.as_deref());
    mods.retain(|it| has(&it.name));
    cards.modules.retain(|it| !it.inert && fits(&it.name, &it.home));
    cards
        .parts
        .retain(|it| fits(&it.name, &it.home) || has(&it.title) || is(it.category.as_deref()));
    cards.resources.retain(|it| fits(&it.name, &it.home));
    let listing = match args.what {
        What::Mods => Listing::Mods(mods),
        What::Modules => Listing::Modules(cards.modules),
        What::Parts => Listing::Parts(cards.parts),
        What::Resources => Listing::Resources(cards.resources),
    };
    print_result(&mut console, args.json, &listing);
    Ok(console.exit_code())
}

impl Display for Listing {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let owner = |home: &Home| home.owner.as_deref().unwrap_or_default().to_owned();
        match self {
            Listing::Mods(cards) => {
                let rows = cards.iter().map(|it| {
                    let about = if it.loaded {
                        first_line(it.description.as_deref())
                    } else {
                        "(left out)".into()
                    };
                    let [modules, parts, resources] = [&it.modules, &it.parts, &it.resources]
                        .map(|names| names.len().to_string());
                    [
                        it.name.to_string(),
                        it.version.clone().unwrap_or_default(),
                        modules,
                        parts,
                        resources,
                        about,
                    ]
                });
                let heading = ["Mod", "Version", "Modules", "Parts", "Resources", ""];
                write_rows(f, heading, [false, false, true, true, true, false], rows)
            }
            Listing::Modules(cards) => {
                let rows = cards.iter().map(|it| {
                    [
                        it.name.to_string(),
                        owner(&it.home),
                        it.parts.len().to_string(),
                        first_line(it.doc.as_deref()),
                    ]
                });
                write_rows(f, ["Module", "Mod", "Parts", ""], [false, false, true, false], rows)
            }
            Listing::Parts(cards) => {
                let rows = cards.iter().map(|it| {
                    let title =
                        if it.broken { "(broken)".into() } else { first_line(Some(&it.title)) };
                    let category = it.category.clone().unwrap_or_default();
                    [
                        it.name.to_string(),
                        owner(&it.home),
                        category,
                        tonnes(it.mass),
                        amount(it.cost),
                        title,
                    ]
                });
                let heading = ["Part", "Mod", "Category", "Mass", "Cost", "Title"];
                write_rows(f, heading, [false, false, false, true, true, false], rows)
            }
            Listing::Resources(cards) => {
                let rows = cards.iter().map(|it| {
                    [
                        it.name.to_string(),
                        owner(&it.home),
                        amount(it.density * 1000.0),
                        amount(it.unit_cost),
                        it.flow_mode.into(),
                    ]
                });
                let heading = ["Resource", "Mod", "kg/unit", "Funds/unit", "Flow"];
                write_rows(f, heading, [false, false, true, true, false], rows)
            }
        }
    }
}

fn write_rows<const N: usize>(
    f: &mut Formatter,
    heading: [&str; N],
    to_right: [bool; N],
    rows: impl ExactSizeIterator<Item = [String; N]>,
) -> fmt::Result {
    match rows.len() {
        0 => writeln!(f, "No {} matches.", heading[0].to_lowercase()),
        _ => write_whole_table(f, heading, to_right, rows.collect()),
    }
}
