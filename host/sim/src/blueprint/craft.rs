//! Reads the game's `.craft` files.

use crossfeed_config::{Diagnostic, Diagnostics, Entry, Node, unknown};
use crossfeed_flow::Tank;
use rustc_hash::FxHashMap;

use super::{Blueprint, Joint, Modifiers, PartPlan, part_nodes, read_all, read_rank, tree_order};
use crate::Catalog;
use crate::catalog::{read_tank, report};
use crate::schema::Origin;

impl Blueprint {
    /// The names of the parts that a craft, or a vessel written by hand, uses.
    pub fn part_names(file: &Node) -> impl Iterator<Item = &str> {
        let in_craft = file.children_of("PART").filter_map(|part| part.value("part"));
        let by_hand = file.children_of("part").filter_map(|part| part.value("name"));
        in_craft.map(|id| split_id(id).0).chain(by_hand)
    }

    /// `name` is used if the file gives none. `None` if it has errors.
    pub fn from_craft(
        file: &Node,
        name: &str,
        catalog: &mut Catalog,
        diagnostics: &mut Diagnostics,
    ) -> Option<Blueprint> {
        let nodes = report(part_nodes(file, "PART"), diagnostics)?;
        let read =
            |index: usize, diagnostics: &mut _| read_part(nodes[index], catalog, diagnostics);
        let mut parts = read_all(nodes.len(), diagnostics, read)?;
        let nodes: Vec<&Node> = nodes.into_iter().map(|node| &**node).collect();
        report(join(&nodes, &mut parts).and_then(|()| tree_order(&parts)), diagnostics)?;
        Some(Blueprint {
            name: file.value("ship").unwrap_or(name).into(),
            origin: Origin::Save,
            parts,
        })
    }
}

/// Divides `name_number`.
fn split_id(id: &str) -> (&str, &str) {
    id.rsplit_once('_').unwrap_or((id, ""))
}

fn read_part(
    node: &Node,
    catalog: &mut Catalog,
    diagnostics: &mut Diagnostics,
) -> Result<PartPlan, Diagnostic> {
    let id = node.required("part")?;
    let def = catalog.part(split_id(id.value()).0).map_err(|error| error.at(id.span()))?;
    let has_icon = node.read("sqor", read_rank)?.is_none_or(|place| place >= 0);
    let mut tanks: Vec<Tank> = Vec::new();
    for saved in node.children_of("RESOURCE") {
        let name = saved.required("name")?;
        let resource = catalog.resource_at(name).unwrap_or_else(|error| {
            let warning = Diagnostic::warning(format!("{}, kept as massless", error.message));
            diagnostics.push(Diagnostic { hints: error.hints, ..warning.at(error.span) });
            catalog.invent_resource(name.value())
        });
        if tanks.iter().all(|tank| tank.resource != resource) {
            tanks.push(read_tank(resource, saved)?);
        }
    }
    Ok(PartPlan {
        id: id.value().into(),
        span: id.span(),
        def,
        parent: None,
        joint: Joint::default(),
        target: None,
        stage: node.read("istg", read_rank)?.filter(|&stage| has_icon && stage >= 0),
        priority: node.read("resPri", read_rank)?.unwrap_or(0),
        tanks: Some(tanks),
        saved_modules: node.children_of("MODULE").cloned().collect(),
        saved_modifiers: Modifiers {
            mass: node.read("modMass", Entry::number)?,
            cost: node.read("modCost", Entry::number)?,
        },
    })
}

/// Sets each part's parent, joint and target.
fn join(nodes: &[&Node], parts: &mut [PartPlan]) -> Result<(), Diagnostic> {
    let ids: Vec<_> = parts.iter().map(|part| part.id.clone()).collect();
    let (mut by_id, mut by_number) = (FxHashMap::default(), FxHashMap::default());
    for (index, id) in ids.iter().enumerate() {
        if by_id.insert(&**id, index).is_some() {
            return Err(Diagnostic::error(format!("two parts have the id `{id}`"))
                .at(parts[index].span.clone()));
        }
        by_number.entry(split_id(id).1).or_insert(index);
    }
    for (index, node) in nodes.iter().enumerate() {
        for link in node.entries_of("link") {
            let missing =
                || unknown("part id", link.value(), by_id.keys().copied()).at(link.span());
            let child = *by_id.get(link.value()).ok_or_else(missing)?;
            if parts[child].parent.replace(index).is_some_and(|other| other != index) {
                return Err(link.error(format!("part `{}` has a parent already", link.value())));
            }
        }
        let target = node.child("PARTDATA").and_then(|data| data.value("tgt"));
        parts[index].target = target.and_then(|number| by_number.get(number).copied());
    }
    for (index, node) in nodes.iter().enumerate() {
        for entry in node.entries_of("attN").chain(node.entries_of("srfN")) {
            let mut pieces = entry.value().split(',').map(str::trim);
            let (Some(own_node), Some(rest)) = (pieces.next(), pieces.next()) else { continue };
            // Vectors follow the id, joined by underscores too.
            let id_end = rest.match_indices('_').nth(1).map_or(rest.len(), |(at, _)| at);
            let Some(&other) = by_id.get(&rest[..id_end]) else { continue };
            if parts[index].parent == Some(other) {
                parts[index].joint.own_node.get_or_insert(own_node.into());
            } else if parts[other].parent == Some(index) {
                parts[other].joint.parent_node.get_or_insert(own_node.into());
            }
        }
    }
    Ok(())
}
