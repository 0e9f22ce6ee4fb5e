//! Writes what the PART nodes of a craft and of a save have in common.

use std::sync::Arc;

use crossfeed_config::{Entry, Node};
use crossfeed_flow::{PartId, Tank, VesselId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::World;
use crate::blueprint::{SURFACE_NODE, saved_stage, split_id, split_joint};
use crate::format::{Edit, Extras};

/// Beyond this, parts name only the first of their counterparts, or the lines would grow as a square.
const MAX_COUNTERPARTS: usize = 64;

/// How one of the two formats has parts name each other.
pub(super) struct Dialect {
    pub is_craft: bool,
    pub names: FxHashMap<PartId, String>,
}

impl Dialect {
    fn joint(&self, node: &str, other: Option<PartId>) -> String {
        let (comma, free) = if self.is_craft { (",", "Null_0") } else { (", ", "-1") };
        format!("{node}{comma}{}", other.map_or(free, |other| &self.names[&other]))
    }

    /// The node that a part was read from, without the structure of the other format.
    fn start_from(&self, saved: Option<&Node>) -> Node {
        let mut node = saved.cloned().unwrap_or_else(|| Node::new("PART", None));
        if node.entry("part").is_some() != self.is_craft {
            let structure = [
                "part", "link", "name", "cid", "uid", "parent", "state", "crew", "attN", "srfN",
                "sym",
            ];
            node.entries.retain(|entry| !structure.contains(&entry.key()));
        }
        node
    }

    /// Makes a key name these parts, and leaves its lines alone if they do already.
    pub fn set_references(&self, node: &mut Node, key: &str, parts: &[PartId]) {
        let names = || parts.iter().map(|part| &*self.names[part]);
        if node.entries_of(key).map(Entry::value).collect::<FxHashSet<_>>() != names().collect() {
            node.set_all(key, names());
        }
    }
}

/// A different number for each part of a vessel: the one in its id, where it can be.
pub(super) fn part_numbers(world: &World, vessel: VesselId) -> FxHashMap<PartId, String> {
    let (parts, mut taken) = (world.flow.parts_of(vessel), FxHashSet::default());
    let mut numbers = FxHashMap::default();
    for &part in parts {
        let number = split_id(&world.part(part).id).1;
        if number.parse::<u64>().is_ok() && taken.insert(number) {
            numbers.insert(part, number.to_owned());
        }
    }
    let mut fresh =
        (1..).map(|number: u64| number.to_string()).filter(|number| !taken.contains(&**number));
    parts.iter().for_each(|&part| {
        _ = numbers.entry(part).or_insert_with(|| fresh.next().unwrap_or_default())
    });
    numbers
}

/// `own` writes the format's own keys and extras, and returns the id and the crew that they imply.
pub(super) fn write_part(
    world: &World,
    id: PartId,
    dialect: &Dialect,
    own: impl FnOnce(&mut Node, &mut Node) -> (String, u32),
) -> Arc<Node> {
    let part = world.part(id);
    let (mut node, mut extras) = (dialect.start_from(part.saved.as_deref()), Extras::none());
    let (usual_id, usual_crew) = own(&mut node, &mut extras);
    if node.entry("istg").is_none() || saved_stage(&node).ok() != Some(part.stage) {
        ["istg", "sqor"].into_iter().for_each(|key| node.set(key, part.stage.unwrap_or(-1)));
    }
    node.set_unless("resPri", part.priority_offset.into(), 0.0);
    let modifiers = world.modifiers(id);
    node.set_unless("modMass", modifiers.mass.unwrap_or(0.0), 0.0);
    node.set_unless("modCost", modifiers.cost.unwrap_or(0.0), 0.0);
    dialect.set_references(&mut node, "sym", &world.counterparts_to_name(id, MAX_COUNTERPARTS));
    write_joints(world, id, dialect, &mut node);
    node.set_children("MODULE", module_nodes(world, id));
    let tanks: Vec<_> = world.tanks_on(id).map(|tank| write_tank(world, tank, &node)).collect();
    node.set_children("RESOURCE", tanks);

    extras.set_all("id", Some(&part.id).filter(|id| ***id != usual_id));
    extras.set_all("crew", Some(part.crew).filter(|&crew| crew != usual_crew));
    part.given_crossfeed.into_iter().for_each(|open| extras.set_flag("crossfeed", open));
    for berth in part.joint.docking.iter().flat_map(|sides| sides.iter()) {
        let mut side = Node::new("DOCKED", None);
        side.set("name", &berth.name);
        side.set_all("root", &berth.root);
        extras.children.push(Arc::new(side));
    }
    Extras::put(&mut node, extras);
    Arc::new(node)
}

/// What each of a part's modules saved last, and then the orphans.
pub(super) fn module_nodes(world: &World, part: PartId) -> impl Iterator<Item = Arc<Node>> {
    let part = world.part(part);
    let own = part.modules.iter().filter_map(|&module| world.module(module).saved.node.clone());
    own.chain(part.orphans.iter().cloned())
}

fn write_joints(world: &World, id: PartId, dialect: &Dialect, node: &mut Node) {
    let part = world.part(id);
    let below =
        part.children.iter().map(|&child| (&world.part(child).joint.parent_node, Some(child)));
    let joints = [(&part.joint.own_node, world.flow.parent(id))].into_iter().chain(below);
    let mut joints: Vec<(&str, PartId)> =
        joints.filter_map(|(own, other)| own.as_deref().zip(other)).collect();
    let free = dialect.joint("", None);
    // The game leaves a craft's `srfN` line behind when a part moves to a stack node.
    let is_left_behind = |own: &str, other: &str| {
        let is_apart = |named: PartId| {
            world.flow.parent(id) != Some(named) && world.flow.parent(named) != Some(id)
        };
        let mut named = dialect.names.iter().filter(|(_, name)| *name == other);
        dialect.is_craft && own == SURFACE_NODE && named.any(|(&named, _)| is_apart(named))
    };
    node.entries.retain_mut(|entry| {
        if !["attN", "srfN"].contains(&entry.key()) {
            return true;
        }
        let (own, other) = split_joint(entry.value());
        let holds =
            joints.iter().position(|&(node, part)| node == own && dialect.names[&part] == other);
        match holds {
            Some(place) => _ = joints.remove(place),
            None if joints.iter().any(|joint| joint.0 == own) => return false,
            None if other == split_joint(&free).1
                || other.is_empty()
                || is_left_behind(own, other) => {}
            None => *entry = Entry::new(entry.key(), &dialect.joint(own, None), None),
        }
        true
    });
    for (own, other) in joints {
        let key = if own == SURFACE_NODE { "srfN" } else { "attN" };
        node.entries.push(Entry::new(key, &dialect.joint(own, Some(other)), None));
    }
}

fn write_tank(world: &World, tank: Tank, part: &Node) -> Arc<Node> {
    let name = world.catalog.resource_name(tank.resource);
    let old = part.children_of("RESOURCE").find(|node| node.value("name") == Some(&name));
    let mut node = old.map_or_else(|| Node::new("RESOURCE", None), |old| Node::clone(old));
    node.set("name", name);
    node.set_number("amount", tank.amount);
    node.set_number("maxAmount", tank.capacity);
    node.set_flag("flowState", !tank.locked);
    node.set("flowMode", tank.direction.name());
    Arc::new(node)
}
