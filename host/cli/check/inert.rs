//! The modules that parts name and no mod defines: in a real install, those written in C#.

use std::collections::{BTreeMap, BTreeSet};

use crossfeed_config::{Span, near_miss};
use crossfeed_runtime::Session;
use serde::Serialize;

#[derive(Serialize)]
pub struct InertModule {
    pub name: String,
    /// How many MODULE nodes name it.
    pub uses: usize,
    /// The mod whose configs first do.
    #[serde(rename = "mod")]
    pub owner: String,
    /// The line that does, unless the name looks like a slip and so deserves its own warning.
    #[serde(skip)]
    pub span: Option<Span>,
}

/// The most used first. Those that a mod declares inert on purpose are left out.
pub fn find(session: &Session, only: Option<&str>) -> Vec<InertModule> {
    let (database, classes, world) =
        (session.database(), session.host.classes(), session.host.world());
    let schemas = classes.values().map(|class| class.schema());
    let defined =
        schemas.flat_map(|schema| schema.aliases.iter().chain([&schema.name])).map(|name| &**name);
    let known: BTreeSet<&str> =
        defined.chain(world.catalog().inert.keys().map(String::as_str)).collect();
    let parts = database.configs().filter(|(node, _)| node.kind() == "PART");
    let names = parts
        .flat_map(|(part, _)| part.children_of("MODULE"))
        .filter_map(|module| module.required("name").ok());
    let mut found: BTreeMap<&str, InertModule> = BTreeMap::new();
    for entry in names.filter(|entry| !known.contains(entry.value())) {
        let owner =
            || entry.span().and_then(|span| database.owner_of(span.file())).unwrap_or_default();
        if only.is_none_or(|only| only == owner()) {
            let name = entry.value();
            let first = || InertModule {
                name: name.into(),
                uses: 0,
                owner: owner().into(),
                span: entry.span().filter(|_| near_miss(name, known.iter().copied()).is_none()),
            };
            found.entry(name).or_insert_with(first).uses += 1;
        }
    }
    let mut found: Vec<InertModule> = found.into_values().collect();
    found.sort_by_key(|module| std::cmp::Reverse(module.uses));
    found
}
