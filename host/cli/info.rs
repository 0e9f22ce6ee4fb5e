//! `crossfeed info`.

use std::fmt::{self, Display, Formatter};
use std::process::ExitCode;
use std::rc::Rc;

use crossfeed_config::{Diagnostic, did_you_mean};
use crossfeed_runtime::{ModCard, Session};
use crossfeed_sim::cards::{FieldCard, FittedModule, Home, ModuleCard, PartCard, ResourceCard};
use crossfeed_sim::{Catalog, Status};
use serde::Serialize;

use crate::args::ModArgs;
use crate::table::{first_line, print_result, write_whole_table};
use crate::units::{amount, count, show, tonnes};

/// How many names a line of a card lists. `--json` has them all.
const MAX_NAMES: usize = 12;

/// Show the reference card of a module, a part, a resource or a mod
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crossfeed info ModuleEngines
  crossfeed info engine200 --json")]
pub struct Args {
    /// Its name, in any letter case; or a part's title
    name: String,

    /// Which is meant, where several have the name
    #[arg(long, value_parser = ["module", "part", "resource", "mod"])]
    kind: Option<String>,

    /// Print the card as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    mods: ModArgs,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Card<'a> {
    Module(&'a ModuleCard),
    Part(&'a PartCard),
    Resource(&'a ResourceCard),
    Mod(&'a ModCard),
}

pub fn run(args: &Args) -> Result<ExitCode, ExitCode> {
    let mut console = args.mods.console([])?;
    let session = Session::load(args.mods.options());
    let (mods, cards) = session.cards();
    console.show(session.host.take_diagnostics());
    let all = (cards.modules.iter().map(Card::Module))
        .chain(cards.parts.iter().map(Card::Part))
        .chain(cards.resources.iter().map(Card::Resource))
        .chain(mods.iter().map(Card::Mod));
    let all: Vec<Card> =
        all.filter(|card| args.kind.as_ref().is_none_or(|kind| kind == card.kind())).collect();

    let mut found: Vec<&Card> = all.iter().filter(|card| card.answers_to(&args.name)).collect();
    found.sort_by_key(|card| card.name() != args.name);
    let Some((first, others)) = found.split_first() else {
        let what = args.kind.as_deref().unwrap_or("module, part, resource or mod");
        let near = did_you_mean(&args.name, all.iter().map(Card::name));
        let hint =
            near.unwrap_or(format!("`crossfeed list parts {}` searches within names", args.name));
        return Err(
            console.fail(Diagnostic::error(format!("unknown {what} `{}`", args.name)).hint(hint))
        );
    };
    print_result(&mut console, args.json, first);
    for (kind, name) in others.iter().map(|card| (card.kind(), card.name())) {
        log::info!("there is a {kind} too: `crossfeed info {name} --kind {kind}`");
    }
    Ok(console.exit_code())
}

impl Card<'_> {
    fn kind(&self) -> &'static str {
        match self {
            Card::Module(_) => "module",
            Card::Part(_) => "part",
            Card::Resource(_) => "resource",
            Card::Mod(_) => "mod",
        }
    }

    fn name(&self) -> &str {
        match self {
            Card::Module(card) => &card.name,
            Card::Part(card) => &card.name,
            Card::Resource(card) => &card.name,
            Card::Mod(card) => &card.name,
        }
    }

    fn answers_to(&self, given: &str) -> bool {
        let is =
            |name: &str| Catalog::part_key(name).eq_ignore_ascii_case(&Catalog::part_key(given));
        is(self.name())
            || matches!(self, Card::Module(card) if card.aliases.iter().any(|alias| is(alias)))
            || matches!(self, Card::Part(card) if is(&card.title))
    }
}

impl Display for Card<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}, a {}", self.name(), self.kind())?;
        match self {
            Card::Module(card) => write_module(f, card),
            Card::Part(card) => write_part(f, card),
            Card::Resource(card) => write_resource(f, card),
            Card::Mod(card) => write_mod(f, card),
        }
    }
}

fn write_module(f: &mut Formatter, card: &ModuleCard) -> fmt::Result {
    let doc =
        if card.inert { Some("No mod defines it, so it is inert.") } else { card.doc.as_deref() };
    let facts = [
        ("Extends", card.extends.join(", ")),
        ("Once called", card.aliases.join(", ")),
        ("Version", card.version.filter(|&it| it > 1).map(|it| it.to_string()).unwrap_or_default()),
        ("Hooks", card.hooks.join(", ")),
        ("On parts", some_of(&card.parts)),
    ];
    write_head(f, &card.home, doc, &facts)?;
    write_section(f, ["Field", "Type", "Default", "Is", ""], field_rows(&card.fields, ""))?;
    let events = card
        .events
        .iter()
        .map(|it| [it.name.to_string(), it.label.to_string(), it.scene.unwrap_or("both").into()]);
    write_section(f, ["Event", "Label", "Scene"], events.collect())?;
    let actions = card
        .actions
        .iter()
        .map(|it| [it.name.to_string(), it.label.to_string(), it.groups.join(", ")]);
    write_section(f, ["Action", "Label", "Groups"], actions.collect())
}

fn field_rows(fields: &[FieldCard], indent: &str) -> Vec<[String; 5]> {
    let rows = |field: &FieldCard| {
        let kind = match (&field.choices, field.min.map(amount), field.max.map(amount)) {
            (Some(choices), ..) => choices.join(" | "),
            (_, Some(min), Some(max)) => format!("{}, {min} to {max}", field.kind),
            (_, Some(min), None) => format!("{} ≥ {min}", field.kind),
            (_, None, Some(max)) => format!("{} ≤ {max}", field.kind),
            _ => field.kind.into(),
        };
        let default = Some(&field.default.0).filter(|it| !it.is_nil()).map(show);
        let default: Vec<&str> =
            [default.as_deref(), field.units.as_deref()].into_iter().flatten().collect();
        let traits = [
            (field.required, "required"),
            (field.persistent, "saved"),
            (field.tweakable, "tweakable"),
            (field.computed, "computed"),
        ];
        let traits: Vec<&str> =
            traits.into_iter().filter_map(|(has, name)| has.then_some(name)).collect();
        let about =
            field.doc.as_deref().or(Some(&*field.label).filter(|&label| label != &*field.name));
        // A config gives the nodes by their type, and never the field's name.
        let name = format!("{indent}{}", field.nodes.as_deref().unwrap_or(&field.name));
        let own = [name, kind, default.join(" "), traits.join(", "), first_line(about)];
        [own].into_iter().chain(field_rows(&field.fields, &format!("{indent}  ")))
    };
    fields.iter().flat_map(rows).collect()
}

fn write_part(f: &mut Formatter, card: &PartCard) -> fmt::Result {
    let when = |holds: bool, text: String| if holds { text } else { String::new() };
    let dry = when(card.dry_mass != card.mass, format!(", or {} dry", tonnes(card.dry_mass)));
    let facts = [
        ("Broken", when(card.broken, "no vessel can use it, for the errors in its config".into())),
        ("Title", card.title.clone()),
        ("Category", card.category.clone().unwrap_or_default()),
        ("Mass", tonnes(card.mass) + &dry),
        ("Cost", amount(card.cost)),
        ("Crew", when(card.crew_capacity > 0, count(card.crew_capacity as usize, "seat"))),
        ("Attaches by", card.nodes.join(", ")),
        ("Crossfeed", when(!card.crossfeed, "none".into())),
    ];
    write_head(f, &card.home, card.description.as_deref(), &facts)?;
    let tanks = card.resources.iter().map(|(name, it)| {
        [name.to_string(), format!("{} of {}", amount(it.amount), amount(it.capacity))]
    });
    write_section(f, ["Resource", "Amount"], tanks.collect())?;
    write_section(f, ["Module", ""], card.modules.iter().flat_map(module_rows).collect())
}

/// What it says of itself, and then each field that the part's config sets.
fn module_rows(module: &FittedModule) -> Vec<[String; 2]> {
    let info = match module.status {
        Status::Running => module.info.as_deref().unwrap_or_default(),
        Status::Inert => "(inert)",
        Status::Faulted => "(stopped)",
    };
    let fields = module.fields.iter().map(|(name, value)| format!("{name} = {}", show(&value.0)));
    let mut lines = info.lines().map(String::from).chain(fields);
    let first = [module.name.to_string(), lines.next().unwrap_or_default()];
    [first].into_iter().chain(lines.map(|line| [String::new(), line])).collect()
}

fn write_resource(f: &mut Formatter, card: &ResourceCard) -> fmt::Result {
    let facts = [
        ("Mass", format!("{} kg a unit", amount(card.density * 1000.0))),
        ("Cost", format!("{} a unit", amount(card.unit_cost))),
        ("Flow", card.flow_mode.into()),
        ("Held by", some_of(&card.parts)),
    ];
    write_head(f, &card.home, None, &facts)
}

fn write_mod(f: &mut Formatter, card: &ModCard) -> fmt::Result {
    let needs = card.dependencies.iter().map(|it| {
        format!("{} {}{}", it.name, it.version, if it.optional { " (optional)" } else { "" })
    });
    let facts = [
        ("Version", card.version.clone().unwrap_or_default()),
        (
            "Folder",
            if card.folders.is_empty() { "(bundled)".into() } else { card.folders.join(", ") },
        ),
        ("Needs", needs.collect::<Vec<_>>().join(", ")),
        ("Modules", some_of(&card.modules)),
        ("Parts", some_of(&card.parts)),
        ("Resources", some_of(&card.resources)),
    ];
    let about = if card.loaded { card.description.as_deref() } else { Some("It is left out.") };
    write_head(f, &Home::default(), about, &facts)
}

/// Ends the first line, and lists the facts that are not empty.
fn write_head(
    f: &mut Formatter,
    home: &Home,
    about: Option<&str>,
    facts: &[(&str, String)],
) -> fmt::Result {
    home.owner.iter().try_for_each(|owner| write!(f, " of {owner}"))?;
    writeln!(f)?;
    about.iter().try_for_each(|about| writeln!(f, "{}", about.trim()))?;
    writeln!(f)?;
    let line = home.line.map(|line| format!(":{line}")).unwrap_or_default();
    let place = ("File", home.file.clone().unwrap_or_default() + &line);
    let mut known = facts.iter().chain([&place]).filter(|(_, text)| !text.is_empty());
    known.try_for_each(|(label, text)| writeln!(f, "  {label:<11}  {text}"))
}

fn write_section<const N: usize>(
    f: &mut Formatter,
    heading: [&str; N],
    rows: Vec<[String; N]>,
) -> fmt::Result {
    if rows.is_empty() {
        return Ok(());
    }
    writeln!(f)?;
    write_whole_table(f, heading, [false; N], rows)
}

fn some_of(names: &[Rc<str>]) -> String {
    match names.split_at_checked(MAX_NAMES) {
        Some((shown, more @ [_, ..])) => format!("{} and {} more", shown.join(", "), more.len()),
        _ => names.join(", "),
    }
}
