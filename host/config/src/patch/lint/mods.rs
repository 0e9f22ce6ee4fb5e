//! Mistakes in the names of mods: in `:NEEDS` and in passes.

use std::collections::BTreeMap;

use super::slip::meant;
use crate::patch::needs::inner_clauses;
use crate::patch::plan::Plan;
use crate::patch::syntax::{Header, Pass, Stage, declared_mod};
use crate::{Diagnostic, Diagnostics, Span};

/// A place that names a mod.
struct Mention<'a> {
    name: &'a str,
    /// The mod of the file.
    owner: &'a str,
    span: Option<Span>,
}

/// By the name in lower case.
type Mentions<'a> = BTreeMap<String, Vec<Mention<'a>>>;

pub fn lint(plan: &Plan) -> Diagnostics {
    let (mut declarations, mut tests) = (Mentions::new(), Mentions::new());
    for (file, node) in plan
        .install
        .files
        .iter()
        .flat_map(|file| file.root.children.iter().map(move |node| (file, node)))
    {
        let mention = |name, span| Mention { name, owner: &file.owner, span };
        if let Some(name) = declared_mod(node) {
            push(&mut declarations, mention(name, node.span()));
        }
        let Some(header) = Header::parse(node, &mut Diagnostics::new()) else { continue };
        if let Some(Pass::Mod(name, Stage::Before | Stage::After)) = header.pass {
            push(&mut tests, mention(name, node.span()));
        }
        for (expression, span) in
            inner_clauses(node).into_iter().chain(header.needs.map(|needs| (needs, node.span())))
        {
            let names = expression
                .split([',', '&', '|'])
                .map(|name| name.strip_prefix('!').unwrap_or(name));
            names
                .filter(|name| !name.contains('/'))
                .for_each(|name| push(&mut tests, mention(name, span.clone())));
        }
    }
    let strays = declarations.iter().filter(|(name, _)| !plan.installed.is_present(name));
    let strays = strays
        .flat_map(|(name, places)| stray_for(places, tests.get(name).map_or(&[], Vec::as_slice)));
    let absent = tests.values().flatten().filter(|test| !plan.installed.has_mod(test.name));
    let known = || plan.install.mods.iter().map(String::as_str);
    let misspelt = absent.filter_map(|test| {
        let trimmed = Some(test.name.trim())
            .filter(|&name| name != test.name && plan.installed.has_mod(name));
        let meant = trimmed.or_else(|| meant(test.name, known()))?;
        let warning = Diagnostic::warning(format!("no mod is named `{}`", test.name));
        Some(warning.at(test.span.clone()).hint(format!("did you mean `{meant}`?")))
    });
    strays.chain(misspelt).collect()
}

fn push<'a>(all: &mut Mentions<'a>, mention: Mention<'a>) {
    all.entry(mention.name.to_lowercase()).or_default().push(mention);
}

/// A `:FOR` may name a pass or a feature of its own mod. Otherwise it feigns a mod that is not there.
fn stray_for(declarations: &[Mention], tests: &[Mention]) -> Option<Diagnostic> {
    let declares = |owner| declarations.iter().any(|each| each.owner == owner);
    let misled = tests.iter().find(|test| !declares(test.owner));
    let vouches = |each: &Mention| {
        let is_elsewhere = |test: &&Mention| {
            test.span.as_ref().map(Span::identity) != each.span.as_ref().map(Span::identity)
        };
        is_related(each.name, each.owner)
            || without_sorting_prefix(each.name) != each.name.to_lowercase()
            || tests.iter().filter(is_elsewhere).any(|test| test.owner == each.owner)
    };
    let is_own_name = |each: &Mention| fold(&without_sorting_prefix(each.name)) == fold(each.owner);
    if declarations.iter().any(is_own_name) {
        return None;
    }
    let stray = declarations.iter().find(|each| misled.is_some() || !vouches(each))?;
    let name = stray.name;
    let effect = misled
        .and_then(|test| test.span.as_ref())
        .map(|span| format!("so the clause at {span} takes it for installed"));
    let warning = Diagnostic::warning(format!(
        "`:FOR[{name}]` makes `{name}` count as installed, but no mod has that name"
    ));
    let mend =
        format!("to patch only when that mod is there, write `:NEEDS[{name}]` or `:AFTER[{name}]`");
    Some(warning.at(stray.span.clone()).hint(effect).hint(mend))
}

/// As `Cryo` or `CryoTanksLate` is to `CryoTanks`.
fn is_related(name: &str, owner: &str) -> bool {
    let (name, owner) = (fold(name), fold(owner));
    name.len().min(owner.len()) > 3 && (name.contains(&owner) || owner.contains(&name))
}

/// In lower case, without the `zz_`, `zMod` or `000` that only moves a pass.
fn without_sorting_prefix(name: &str) -> String {
    let rest = name.trim_start_matches(|c: char| c == 'z' || c == '_' || c.is_ascii_digit());
    let is_word = name.len() == rest.len() + 1
        && name.starts_with('z')
        && rest.starts_with(char::is_lowercase);
    if is_word { name } else { rest }.to_lowercase()
}

fn fold(name: &str) -> String {
    name.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "")
}
