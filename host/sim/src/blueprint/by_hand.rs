//! Reads vessels written by hand, in TOML or as a table in a script.

use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Diagnostics, Entry, Node, unknown};
use crossfeed_flow::Tank;
use crossfeed_sdk::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Berth, Blueprint, FlightState, Joint, Mate, Modifiers, PartPlan};
use super::{part_nodes, read_all, read_count, read_rank, symmetry, tree_order};
use crate::catalog::{PartDef, read_quantity, report};
use crate::format::{Edit, check_format};
use crate::schema::Origin;
use crate::{Catalog, names};

const PART_KEYS: [&str; 14] = [
    "id",
    "name",
    "parent",
    "attach",
    "node",
    "stage",
    "priority",
    "target",
    "symmetry",
    "counterpart",
    "crew",
    "crossfeed",
    "added_mass",
    "added_cost",
];

impl Blueprint {
    /// `name` is used if the file gives none. `None` if it has errors.
    ///
    /// A file with a `format` was saved, perhaps with other mods, and is read as leniently as a craft.
    pub fn by_hand(
        file: &Node,
        name: &str,
        catalog: &mut Catalog,
        diagnostics: &mut Diagnostics,
    ) -> Option<Blueprint> {
        let nodes = check_format(file)
            .and_then(|()| file.allow_only(&["name", "description", "format"], &["part"]))
            .and_then(|()| part_nodes(file, "part"));
        let nodes = report(nodes, diagnostics)?;
        let origin = if file.entry("format").is_some() { Origin::Save } else { Origin::Hand };
        let resources = nodes
            .iter()
            .flat_map(|node| node.child("resources"))
            .filter(|_| origin == Origin::Save);
        for tank in resources.flat_map(|resources| &resources.children) {
            catalog.saved_resource(tank.kind(), tank.span(), diagnostics);
        }
        let ids = report(index_ids(&nodes), diagnostics)?;
        let parts = read_all(nodes.len(), diagnostics, |index, _| {
            read_part(nodes[index], &ids, catalog, origin)
        })?;
        let parts = report(assemble(&nodes, &parts, catalog), diagnostics)?;
        let name = file.value("name").unwrap_or(name).into();
        Some(Blueprint { name, origin, parts, saved: None, state: FlightState::default() })
    }

    /// A script's table as the nodes that a TOML file of the same shape gives.
    pub(crate) fn node_from_table(kind: &str, table: &Value) -> Result<Node, Diagnostic> {
        let mut node = Node::new(kind, None);
        for (key, value) in
            table.as_map().ok_or_else(|| format!("`{kind}` must be a table of names"))?
        {
            add_value(
                &mut node,
                key.as_text().ok_or_else(|| format!("{key} cannot be a key"))?,
                value,
            )?;
        }
        Ok(node)
    }
}

fn add_value(node: &mut Node, key: &str, value: &Value) -> Result<(), Diagnostic> {
    let text = match value {
        Value::Map(_) => {
            node.children.push(Arc::new(Blueprint::node_from_table(key, value)?));
            return Ok(());
        }
        Value::List(items)
            if !items.is_empty() && items.iter().all(|item| item.as_finite().is_some()) =>
        {
            items.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
        }
        Value::List(items) => return items.iter().try_for_each(|item| add_value(node, key, item)),
        Value::Text(text) => text.to_string(),
        other => other.to_string(),
    };
    node.entries.push(Entry::new(key, &text, None));
    Ok(())
}

/// A part with no id goes by its name.
fn id_of(node: &Node) -> Result<&Entry, Diagnostic> {
    node.required(if node.entry("id").is_some() { "id" } else { "name" })
}

fn index_ids<'a>(nodes: &[&'a Arc<Node>]) -> Result<FxHashMap<&'a str, usize>, Diagnostic> {
    let mut ids = FxHashMap::default();
    for (index, node) in nodes.iter().enumerate() {
        node.allow_only(&PART_KEYS, &["resources", "modules", "docked"])?;
        let id = id_of(node)?;
        if ids.insert(id.value(), index).is_some() {
            return Err(id.error(format!("two parts have the id `{}`", id.value())));
        }
    }
    Ok(ids)
}

fn read_part(
    node: &Node,
    ids: &FxHashMap<&str, usize>,
    catalog: &Catalog,
    origin: Origin,
) -> Result<PartPlan, Diagnostic> {
    let name = node.required("name")?;
    let def = catalog.part(name.value()).map_err(|error| error.at(name.span()))?;
    let find = |entry: &Entry| {
        let found = ids.get(entry.value()).copied();
        found.ok_or_else(|| unknown("part id", entry.value(), ids.keys().copied()).at(entry.span()))
    };
    let id = id_of(node)?.value();
    let earlier = |entry: &Entry| {
        Some(find(entry)?)
            .filter(|other| *other < ids[id])
            .ok_or_else(|| entry.not_a("the id of an earlier part"))
    };
    let def_of_part = &catalog.parts[def];
    let seated = |entry: &Entry| {
        let seats = def_of_part.crew_capacity;
        let fits = |crew: &u32| *crew <= seats || origin == Origin::Save;
        Some(read_count(entry)?)
            .filter(fits)
            .ok_or_else(|| entry.not_a(&format!("at most the part's {seats} seats")))
    };
    let tanks = node.child("resources").map(|given| read_tanks(given, def_of_part, catalog));
    let modules = node.child("modules").map(|given| read_modules(given));
    Ok(PartPlan {
        parent: node.read("parent", find)?,
        target: node.read("target", find)?,
        mirrors: node.read("counterpart", earlier)?,
        stage: node.read("stage", read_count)?.map(|stage| stage as i32),
        priority: node.read("priority", read_rank)?.unwrap_or(0),
        crew: node.read("crew", seated)?,
        crossfeed: node.read("crossfeed", Entry::boolean)?,
        tanks: tanks.transpose()?,
        saved_modules: modules.transpose()?.unwrap_or_default(),
        saved_modifiers: Modifiers {
            mass: node.read("added_mass", Entry::number)?,
            cost: node.read("added_cost", Entry::number)?,
        },
        ..PartPlan::new(id, node.entry("parent").unwrap_or(name).span(), def)
    })
}

fn read_tanks(given: &Node, def: &PartDef, catalog: &Catalog) -> Result<Vec<Tank>, Diagnostic> {
    // `Ore = 5` is short for `Ore = { amount = 5 }`.
    let in_full = |short: &Entry| {
        let mut node = Node::new(short.key(), short.span());
        node.entries.push(Entry::new("amount", short.value(), short.span()));
        Arc::new(node)
    };
    let mut tanks = def.tanks.clone();
    let (removed, short): (Vec<_>, Vec<_>) =
        given.entries.iter().partition(|entry| entry.value() == "false");
    for entry in removed {
        let resource = catalog.resource(entry.key()).map_err(|error| error.at(entry.span()))?;
        tanks.retain(|tank| tank.resource != resource);
    }
    for node in short.into_iter().map(in_full).chain(given.children.iter().cloned()) {
        node.allow_only(&["amount", "capacity", "locked", "direction"], &[])?;
        let resource = catalog.resource(node.kind()).map_err(|error| error.at(node.span()))?;
        let capacity = node.read("capacity", read_quantity)?;
        if capacity.is_some() && tanks.iter().all(|tank| tank.resource != resource) {
            tanks.push(Tank::new(resource, f64::INFINITY, 0.0));
        }
        let tank = tanks.iter_mut().find(|tank| tank.resource == resource).ok_or_else(|| {
            let message = format!("part `{}` has no tank of {}", def.name, node.kind());
            Diagnostic::error(message)
                .at(node.span())
                .hint("give a `capacity` to add one".to_owned())
        })?;
        tank.capacity = capacity.unwrap_or(tank.capacity);
        let fitting = |entry: &Entry| {
            let amount = Some(read_quantity(entry)?).filter(|&amount| amount <= tank.capacity);
            amount.ok_or_else(|| entry.not_a(&format!("at most the capacity, {}", tank.capacity)))
        };
        tank.amount = node.read("amount", fitting)?.unwrap_or(tank.amount.min(tank.capacity));
        tank.locked = node.read("locked", Entry::boolean)?.unwrap_or(tank.locked);
        let direction = |e: &Entry| names::direction(e.value()).map_err(|error| error.at(e.span()));
        tank.direction = node.read("direction", direction)?.unwrap_or(tank.direction);
    }
    Ok(tanks)
}

/// Turns each table under `modules` into the node that a save would hold.
fn read_modules(given: &Node) -> Result<Vec<Arc<Node>>, Diagnostic> {
    if let Some(entry) = given.entries.first() {
        return Err(entry.not_a("a table of fields"));
    }
    let saved = |table: &Arc<Node>| {
        let mut node = Node::new("MODULE", table.span());
        node.set("name", table.kind());
        node.entries.extend(table.entries.iter().cloned());
        node.children = table.children.clone();
        Arc::new(node)
    };
    Ok(given.children.iter().map(saved).collect())
}

/// Repeats the symmetric parts, and chooses the nodes of every joint.
fn assemble(
    nodes: &[&Arc<Node>],
    parts: &[PartPlan],
    catalog: &Catalog,
) -> Result<Vec<PartPlan>, Diagnostic> {
    let read_count = |node: &&Arc<Node>| {
        let count = node.read("symmetry", |entry| match read_rank(entry)? {
            2.. if node.entry("parent").is_none() => {
                Err(entry.error("the root cannot be repeated"))
            }
            count @ 1.. => Ok(count as usize),
            _ => Err(entry.not_a("1 or more")),
        });
        count.map(|count| count.unwrap_or(1))
    };
    let counts: Vec<usize> = nodes.iter().map(read_count).collect::<Result<_, _>>()?;
    let (mut parts, originals) = symmetry::repeat(parts, &tree_order(parts)?, &counts)?;
    let mut taken: FxHashSet<(usize, Rc<str>)> = FxHashSet::default();
    let attach = |index: usize| nodes[originals[index]].entry("attach");
    // Nodes that are asked for by name go first, so that no default takes them.
    let mut order = tree_order(&parts)?;
    order.sort_by_key(|&index| attach(index).is_none());
    for index in order {
        let Some(parent) = parts[index].parent else { continue };
        let joint = match (attach(index), nodes[originals[index]].value("node")) {
            // With both its nodes named, a joint is as a save had it, whatever the parts' configs say now.
            (Some(attach), Some(own)) => {
                let [parent_node, own_node] =
                    [attach.value(), own].map(|node| (!node.is_empty()).then(|| node.into()));
                Joint { own_node, parent_node, docking: None }
            }
            (attach, _) => {
                let taken = &taken;
                let free = [index, parent]
                    .map(|part| move |node: &str| !taken.contains(&(part, node.into())));
                let mate = |part: usize, is_free| Mate {
                    id: &parts[part].id,
                    def: &catalog.parts[parts[part].def],
                    is_free,
                };
                let joint = Joint::choose(
                    mate(index, &free[0]),
                    mate(parent, &free[1]),
                    attach.map(Entry::value),
                );
                joint.map_err(|error| {
                    error.at(attach.and_then(Entry::span)).at(parts[index].span.clone())
                })?
            }
        };
        taken.extend(joint.own_node.clone().map(|node| (index, node)));
        taken.extend(joint.parent_node.clone().map(|node| (parent, node)));
        let docking = Berth::pair(nodes[originals[index]].children_of("docked"));
        parts[index].joint = Joint { docking, ..joint };
    }
    Ok(parts)
}
