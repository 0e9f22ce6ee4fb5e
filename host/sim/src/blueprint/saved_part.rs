//! Reads what the PART nodes of a craft and of a save have in common.

use std::sync::Arc;

use crossfeed_config::{Diagnostic, Diagnostics, Entry, Node};
use crossfeed_flow::Tank;

use super::{Berth, Modifiers, PartPlan, read_count, read_rank};
use crate::Catalog;
use crate::catalog::read_tank;
use crate::format::Extras;

/// `id` is used unless the node has one of its own.
pub(super) fn read_part(
    node: &Arc<Node>,
    (name, at): (&str, &Entry),
    id: &str,
    catalog: &mut Catalog,
    diagnostics: &mut Diagnostics,
) -> Result<PartPlan, Diagnostic> {
    let def = catalog.part(name).map_err(|error| error.at(at.span()))?;
    let mut tanks: Vec<Tank> = Vec::new();
    for saved in node.children_of("RESOURCE") {
        let name = saved.required("name")?;
        let resource = catalog.saved_resource(name.value(), name.span(), diagnostics);
        if tanks.iter().all(|tank| tank.resource != resource) {
            tanks.push(read_tank(resource, saved)?);
        }
    }
    let extras = Extras::of(node);
    let mut plan = PartPlan {
        stage: saved_stage(node)?,
        priority: node.read("resPri", read_rank)?.unwrap_or(0),
        crew: extras.read("crew", read_count)?,
        crossfeed: extras.read("crossfeed", Entry::boolean)?,
        tanks: Some(tanks),
        saved_modules: node.children_of("MODULE").cloned().collect(),
        saved_modifiers: Modifiers {
            mass: node.read("modMass", Entry::number)?,
            cost: node.read("modCost", Entry::number)?,
        },
        saved: Some(node.clone()),
        ..PartPlan::new(extras.value("id").unwrap_or(id), at.span(), def)
    };
    plan.joint.docking = Berth::pair(extras.children_of("DOCKED"));
    Ok(plan)
}

pub(crate) fn saved_stage(node: &Node) -> Result<Option<i32>, Diagnostic> {
    let has_icon = node.read("sqor", read_rank)?.is_none_or(|place| place >= 0);
    Ok(node.read("istg", read_rank)?.filter(|&stage| has_icon && stage >= 0))
}

/// The node and the other part that an `attN` or `srfN` line names.
pub(crate) fn split_joint(line: &str) -> (&str, &str) {
    let mut pieces = line.split(',').map(str::trim);
    let (node, rest) = (pieces.next().unwrap_or_default(), pieces.next().unwrap_or_default());
    // Vectors follow a craft's `name_number`, joined by underscores too.
    (node, &rest[..rest.match_indices('_').nth(1).map_or(rest.len(), |(at, _)| at)])
}

/// Sets the nodes of each joint, and the symmetry, once the parents are known.
pub(super) fn read_joints(
    nodes: &[&Arc<Node>],
    parts: &mut [PartPlan],
    find: impl Fn(&str) -> Option<usize>,
) {
    for (index, node) in nodes.iter().enumerate() {
        let counterparts = node.entries_of("sym").filter_map(|entry| find(entry.value()));
        parts[index].mirrors = counterparts.filter(|&other| other < index).min();
        for entry in node.entries_of("attN").chain(node.entries_of("srfN")) {
            let (own_node, other) = split_joint(entry.value());
            let Some(other) = find(other) else { continue };
            if parts[index].parent == Some(other) {
                parts[index].joint.own_node.get_or_insert(own_node.into());
            } else if parts[other].parent == Some(index) {
                parts[other].joint.parent_node.get_or_insert(own_node.into());
            }
        }
    }
}
