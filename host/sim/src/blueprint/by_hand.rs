//! Reads vessels written by hand, in TOML or as a table in a script.

use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Diagnostics, Entry, Node, unknown};
use crossfeed_flow::Tank;
use crossfeed_sdk::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Blueprint, Joint, Modifiers, PartPlan, SURFACE_NODE};
use super::{part_nodes, read_all, read_rank, symmetry, tree_order};
use crate::catalog::{PartDef, read_quantity, report};
use crate::schema::Origin;
use crate::{Catalog, names};

const PART_KEYS: [&str; 8] =
    ["id", "name", "parent", "attach", "stage", "priority", "target", "symmetry"];

impl Blueprint {
    /// `name` is used if the file gives none. `None` if it has errors.
    pub fn by_hand(
        file: &Node,
        name: &str,
        catalog: &Catalog,
        diagnostics: &mut Diagnostics,
    ) -> Option<Blueprint> {
        let nodes = file
            .allow_only(&["name", "description"], &["part"])
            .and_then(|()| part_nodes(file, "part"));
        let nodes = report(nodes, diagnostics)?;
        let ids = report(index_ids(&nodes), diagnostics)?;
        let parts =
            read_all(nodes.len(), diagnostics, |index, _| read_part(nodes[index], &ids, catalog))?;
        let parts = report(assemble(&nodes, &parts, catalog), diagnostics)?;
        Some(Blueprint {
            name: file.value("name").unwrap_or(name).into(),
            origin: Origin::Hand,
            parts,
        })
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
        node.allow_only(&PART_KEYS, &["resources", "modules"])?;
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
) -> Result<PartPlan, Diagnostic> {
    let name = node.required("name")?;
    let def = catalog.part(name.value()).map_err(|error| error.at(name.span()))?;
    let find = |entry: &Entry| {
        let found = ids.get(entry.value()).copied();
        found.ok_or_else(|| unknown("part id", entry.value(), ids.keys().copied()).at(entry.span()))
    };
    let read_stage = |entry: &Entry| entry.non_negative().and_then(|_| read_rank(entry));
    let tanks =
        node.child("resources").map(|given| read_tanks(given, &catalog.parts[def], catalog));
    let modules = node.child("modules").map(|given| read_modules(given, &catalog.parts[def]));
    Ok(PartPlan {
        id: id_of(node)?.value().into(),
        span: node.entry("parent").unwrap_or(name).span(),
        def,
        parent: node.read("parent", find)?,
        joint: Joint::default(),
        target: node.read("target", find)?,
        stage: node.read("stage", read_stage)?,
        priority: node.read("priority", read_rank)?.unwrap_or(0),
        tanks: tanks.transpose()?,
        saved_modules: modules.transpose()?.unwrap_or_default(),
        saved_modifiers: Modifiers::default(),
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
    for node in given.entries.iter().map(in_full).chain(given.children.iter().cloned()) {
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
fn read_modules(given: &Node, def: &PartDef) -> Result<Vec<Arc<Node>>, Diagnostic> {
    if let Some(entry) = given.entries.first() {
        return Err(entry.not_a("a table of fields"));
    }
    let names = || def.node.children_of("MODULE").filter_map(|module| module.value("name"));
    let saved = |table: &Arc<Node>| {
        if !names().any(|name| name == table.kind()) {
            let mut error = unknown("module", table.kind(), names()).at(table.span());
            error.message = format!("part `{}` has no module `{}`", def.name, table.kind());
            return Err(error);
        }
        let mut node = Node::new("MODULE", table.span());
        node.entries =
            [&[Entry::new("name", table.kind(), table.span())], &table.entries[..]].concat();
        node.children = table.children.clone();
        Ok(Arc::new(node))
    };
    given.children.iter().map(saved).collect()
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
        let [def, parent_def] = [index, parent].map(|part| &catalog.parts[parts[part].def]);
        let is_free = |part: usize, node: &str| !taken.contains(&(part, node.into()));
        let surface_only = def.has_surface_node() && def.stack_nodes().next().is_none();
        let parent_node = match attach(index) {
            Some(entry) if entry.value().eq_ignore_ascii_case("surface") => None,
            None if surface_only => None,
            // Nothing says how such a parent takes children, so it takes any number.
            _ if parent_def.stack_nodes().next().is_none() => {
                Some(attach(index).map_or("bottom", Entry::value))
            }
            Some(entry) => {
                let node = parent_def
                    .stack_nodes()
                    .find(|&node| node == entry.value())
                    .ok_or_else(|| {
                        let known = parent_def.stack_nodes().chain(["surface"]);
                        unknown("attach node", entry.value(), known).at(entry.span())
                    })?;
                let occupied =
                    || entry.error(format!("node `{node}` of `{}` is taken", parts[parent].id));
                Some(Some(node).filter(|node| is_free(parent, node)).ok_or_else(occupied)?)
            }
            None => {
                let mut bottoms: Vec<_> =
                    parent_def.stack_nodes().filter(|n| n.starts_with("bottom")).collect();
                bottoms.sort_by_key(|&node| node != "bottom");
                Some(bottoms.into_iter().find(|node| is_free(parent, node)).ok_or_else(|| {
                    Diagnostic::error(format!(
                        "part `{}` has no free bottom node",
                        parts[parent].id
                    ))
                    .at(parts[index].span.clone())
                    .hint("add `attach = \"surface\"`, or `attach` with a node's id".to_owned())
                })?)
            }
        };
        let own_node = match parent_node {
            None => Some(SURFACE_NODE),
            Some(node) => {
                let facing = if node.starts_with("top") { "bottom" } else { "top" };
                let free = def.stack_nodes().filter(|node| is_free(index, node));
                free.min_by_key(|&node| (node != facing, !node.starts_with(facing)))
            }
        };
        let joint =
            Joint { own_node: own_node.map(Rc::from), parent_node: parent_node.map(Rc::from) };
        taken.extend(joint.own_node.clone().map(|node| (index, node)));
        taken.extend(joint.parent_node.clone().map(|node| (parent, node)));
        parts[index].joint = joint;
    }
    Ok(parts)
}
