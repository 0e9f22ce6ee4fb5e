//! `crossfeed explain part`.

use std::fmt::{self, Display, Formatter};
use std::process::ExitCode;

use crossfeed_config::patch::{Change, Effect, Event, History, Outcome};
use crossfeed_config::{Node, Span, unknown};
use crossfeed_runtime::database::Database;
use crossfeed_sim::Catalog;
use serde::Serialize;

use crate::args::ModArgs;
use crate::table::print_result;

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
    let histories = histories.map_err(|error| {
        console.show([error]);
        ExitCode::FAILURE
    })?;
    let key = args.key.as_deref();
    let definitions: Vec<_> =
        histories.iter().map(|history| Definition::of(history, key)).collect();
    if let Some(key) = key.filter(|_| definitions.iter().all(Definition::is_blank)) {
        let nodes = histories.iter().filter_map(|history| history.result.as_ref());
        let values: Vec<Value> = nodes.flat_map(|node| values_in(node, "")).collect();
        let known = values
            .iter()
            .map(|value| if key.contains('/') { &value.key } else { last_step(&value.key) });
        console.show([unknown("key", key, known)]);
        return Err(ExitCode::FAILURE);
    }
    print_result(&mut console, args.json, &Explanation { name: &args.name, key, definitions });
    Ok(console.exit_code())
}

#[derive(Serialize)]
struct Explanation<'a> {
    name: &'a str,
    key: Option<&'a str>,
    /// Of several parts with one name, the first is used.
    definitions: Vec<Definition>,
}

#[derive(Serialize)]
struct Definition {
    /// That of the original, for a copy.
    name: String,
    #[serde(rename = "mod")]
    owner: String,
    #[serde(flatten)]
    place: Place,
    /// The key's values before any patch.
    original: Vec<Value>,
    patches: Vec<Patch>,
    not_applied: Vec<Patch>,
    exists: bool,
    /// The key's values after all patches.
    result: Vec<Value>,
}

#[derive(Serialize)]
struct Patch {
    header: String,
    pass: Option<String>,
    #[serde(flatten)]
    place: Place,
    /// edited, copied, deleted or skipped.
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    changes: Vec<Line>,
}

#[derive(Serialize)]
struct Line {
    /// With the nodes that lead to it.
    key: String,
    old: Option<String>,
    new: Option<String>,
    /// What happened, if it was not to a value.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(flatten)]
    place: Place,
}

#[derive(Serialize)]
struct Value {
    key: String,
    value: String,
    #[serde(flatten)]
    place: Place,
}

#[derive(Serialize, Default)]
struct Place {
    file: String,
    line: usize,
}

impl From<Option<Span>> for Place {
    fn from(span: Option<Span>) -> Place {
        span.map(|span| Place { file: span.file().into(), line: span.line() }).unwrap_or_default()
    }
}

impl Definition {
    fn of(history: &History, key: Option<&str>) -> Definition {
        let values = |node: &Node| {
            let all = values_in(node, "").into_iter();
            all.filter(|value| key.is_some_and(|key| is_key(&value.key, key))).collect()
        };
        let patches = history.events.iter().filter_map(|event| Patch::of(event, key));
        let (not_applied, patches) = patches.partition(|patch| patch.outcome == "skipped");
        Definition {
            name: history.definition.value("name").unwrap_or("a part").into(),
            owner: history.owner.clone(),
            place: history.definition.span().into(),
            original: values(&history.definition),
            patches,
            not_applied,
            exists: history.result.is_some(),
            result: history.result.as_deref().map(values).unwrap_or_default(),
        }
    }

    fn is_blank(&self) -> bool {
        self.exists
            && self.original.is_empty()
            && self.not_applied.is_empty()
            && self.patches.iter().all(|patch| patch.changes.is_empty())
    }
}

impl Patch {
    /// `None` if it has no bearing on the key.
    fn of(event: &Event, key: Option<&str>) -> Option<Patch> {
        let changes: Vec<Line> =
            event.changes.iter().flat_map(|change| lines_of(change, key)).collect();
        let mentions = |key| {
            values_in(&event.patch, "").iter().any(|value| has_word(&value.key, last_step(key)))
        };
        let (outcome, detail, matters) = match &event.outcome {
            Outcome::Edited => ("edited", None, key.is_none() || !changes.is_empty()),
            Outcome::Copied(original) => {
                ("copied", Some(format!("makes a copy of {original}")), true)
            }
            Outcome::Deleted => ("deleted", Some("deletes the part".into()), true),
            Outcome::Skipped(reason) => ("skipped", Some(reason.clone()), key.is_none_or(mentions)),
        };
        let (header, place) = (event.patch.kind().into(), event.patch.span().into());
        matters.then(|| Patch { header, pass: event.pass.clone(), place, outcome, detail, changes })
    }
}

/// With a key, a node that comes or goes is told as its values of that key.
fn lines_of(change: &Change, wanted: Option<&str>) -> Vec<Line> {
    let Change { path, effect, span } = change;
    let line = |key, old, new, note| Line { key, old, new, note, place: span.clone().into() };
    let note = |key, text: String| vec![line(key, None, None, Some(text))];
    let inside = |node: &Node| values_in(node, &format!("{path}{}/", node.label())).into_iter();
    let mut lines = match (effect, wanted) {
        (Effect::Value { key, old, new }, _) => {
            vec![line(format!("{path}{key}"), old.clone(), new.clone(), None)]
        }
        (Effect::Added(node), None) => note(format!("{path}{}", node.label()), "added".into()),
        (Effect::Removed(node), None) => note(format!("{path}{}", node.label()), "deleted".into()),
        (Effect::Added(node), _) => inside(node)
            .map(|value| {
                // A copied or pasted value was written elsewhere, but it is this line that adds it.
                let is_own = span.as_ref().is_some_and(|span| {
                    span.file() == value.place.file && span.line() <= value.place.line
                });
                let added = line(value.key, None, Some(value.value), None);
                if is_own { Line { place: value.place, ..added } } else { added }
            })
            .collect(),
        (Effect::Removed(node), _) => {
            inside(node).map(|value| line(value.key, Some(value.value), None, None)).collect()
        }
        (Effect::Renamed(kind), _) => {
            note(path.trim_end_matches('/').into(), format!("renamed to {kind}"))
        }
        (Effect::Skipped(reason), _) => {
            let written = span
                .as_ref()
                .map(|span| &span.source.text()[span.range.clone()])
                .unwrap_or_default();
            let written = written.split('=').next().unwrap_or_default().trim_end();
            let matters = wanted.is_none_or(|key| has_word(written, last_step(key)));
            return if matters {
                note(format!("{path}{written}"), format!("skipped: {reason}"))
            } else {
                vec![]
            };
        }
    };
    lines.retain(|line| wanted.is_none_or(|key| is_key(&line.key, key)));
    lines
}

fn values_in(node: &Node, path: &str) -> Vec<Value> {
    let own = node.entries.iter().map(|entry| Value {
        key: format!("{path}{}", entry.key()),
        value: entry.value().into(),
        place: entry.span().into(),
    });
    let inner = node
        .children
        .iter()
        .flat_map(|child| values_in(child, &format!("{path}{}/", child.label())));
    own.chain(inner).collect()
}

/// Whether a path ends in the steps that are wanted. A node may be given by type, by name or by both.
fn is_key(path: &str, wanted: &str) -> bool {
    let mut steps = path.rsplit('/');
    wanted.rsplit('/').all(|wanted| {
        let agrees =
            |step: &str| step == wanted || step.split(['[', ']']).any(|piece| piece == wanted);
        steps.next().is_some_and(agrees)
    })
}

fn last_step(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether a patch's line, with all its signs, is about this key.
fn has_word(line: &str, key: &str) -> bool {
    let is_edge = |c: Option<char>| !c.is_some_and(|c| c.is_alphanumeric() || c == '_');
    let line = last_step(line.trim_end_matches([' ', '/']));
    line.match_indices(key).any(|(at, _)| {
        is_edge(line[..at].chars().next_back()) && is_edge(line[at + key.len()..].chars().next())
    })
}

impl Display for Explanation<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (at, definition) in self.definitions.iter().enumerate() {
            if at > 0 {
                let unused = if definition.exists { ", which is not used" } else { "" };
                writeln!(f, "\nAnother part of this name{unused}:")?;
            }
            write!(f, "{definition}")?;
            match self.key {
                _ if !definition.exists => writeln!(f, "\nIn the end there is no such part.")?,
                Some(key) if definition.result.is_empty() => {
                    writeln!(f, "\nIn the end it has no {key}.")?
                }
                Some(_) => write_section(f, "In the end", &definition.result)?,
                None if definition.patches.is_empty() => writeln!(f, "\nNo patch changes it.")?,
                None => {}
            }
        }
        Ok(())
    }
}

impl Display for Definition {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let owner =
            if self.owner.is_empty() { String::new() } else { format!(" by {}", self.owner) };
        writeln!(f, "{} is defined{owner} at {}", self.name, self.place)?;
        self.original.iter().try_for_each(|value| write!(f, "{value}"))?;
        write_section(f, "Patches, in order", &self.patches)?;
        write_section(f, "Patches that name it but were not applied", &self.not_applied)
    }
}

fn write_section(f: &mut Formatter, title: &str, items: &[impl Display]) -> fmt::Result {
    if !items.is_empty() {
        writeln!(f, "\n{title}:")?;
    }
    items.iter().try_for_each(|item| write!(f, "{item}"))
}

impl Display for Patch {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let pass = self.pass.as_ref().map_or("no pass".into(), |pass| format!("pass {pass}"));
        writeln!(f, "  {}  ({pass}, {})", self.header, self.place)?;
        match &self.detail {
            Some(detail) => writeln!(f, "    {detail}")?,
            None if self.changes.is_empty() => writeln!(f, "    changes nothing")?,
            None => {}
        }
        self.changes.iter().try_for_each(|line| {
            let text = |value: &Option<String>| value.as_deref().map_or("(none)".into(), one_line);
            let change = line
                .note
                .clone()
                .unwrap_or_else(|| format!("{} → {}", text(&line.old), text(&line.new)));
            let name = line.place.file.rsplit(['/', '\\']).next().unwrap_or_default();
            writeln!(f, "    {}: {change}  ({name}:{})", line.key, line.place.line)
        })
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "  {} = {}  ({})", self.key, one_line(&self.value), self.place)
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

fn one_line(value: &str) -> String {
    if value.is_empty() { "(empty)".into() } else { value.replace('\n', "\\n") }
}
