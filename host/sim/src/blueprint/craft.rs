//! Reads the game's `.craft` files.

use std::sync::Arc;

use crossfeed_config::{Diagnostic, Diagnostics, Node, unknown};
use rustc_hash::FxHashMap;

use super::saved_part::{read_joints, read_part};
use super::{Blueprint, FlightState, PartPlan, part_nodes, read_all, tree_order, unique_ids};
use crate::Catalog;
use crate::catalog::report;
use crate::format::{Extras, check_format};
use crate::schema::Origin;

impl Blueprint {
    /// `name` is used if the file gives none. `None` if it has errors.
    pub fn from_craft(
        file: &Node,
        name: &str,
        catalog: &mut Catalog,
        diagnostics: &mut Diagnostics,
    ) -> Option<Blueprint> {
        let nodes = check_format(&Extras::of(file)).and_then(|()| part_nodes(file, "PART"));
        let nodes = report(nodes, diagnostics)?;
        let mut parts = read_all(nodes.len(), diagnostics, |index, diagnostics| {
            let id = nodes[index].required("part")?;
            read_part(nodes[index], (split_id(id.value()).0, id), id.value(), catalog, diagnostics)
        })?;
        report(join(&nodes, &mut parts).and_then(|()| tree_order(&parts)), diagnostics)?;
        Some(Blueprint {
            name: file.value("ship").unwrap_or(name).into(),
            origin: Origin::Save,
            parts,
            saved: Some(Arc::new(file.clone())),
            state: FlightState::default(),
        })
    }
}

/// Divides `name_number`.
pub(crate) fn split_id(id: &str) -> (&str, &str) {
    id.rsplit_once('_').unwrap_or((id, ""))
}

/// Sets each part's parent, joint and target.
fn join(nodes: &[&Arc<Node>], parts: &mut [PartPlan]) -> Result<(), Diagnostic> {
    unique_ids(parts)?;
    let (mut by_id, mut by_number) = (FxHashMap::default(), FxHashMap::default());
    for (index, id) in nodes.iter().filter_map(|node| node.value("part")).enumerate() {
        by_id.insert(id, index);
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
    read_joints(nodes, parts, |id| by_id.get(id).copied());
    Ok(())
}
