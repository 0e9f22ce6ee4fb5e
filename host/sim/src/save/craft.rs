//! Writes a `.craft`.

use crossfeed_config::Node;
use crossfeed_flow::VesselId;
use rustc_hash::FxHashSet;

use super::part::{Dialect, part_numbers, write_part};
use crate::format::{Edit, Extras, FORMAT};
use crate::{Catalog, World};

/// The file's contents, in a node of the type `kind`. The vessel's modules must have been saved.
pub(crate) fn write_craft(world: &World, vessel: VesselId, kind: &str) -> Node {
    let numbers = part_numbers(world, vessel);
    let name = |(&part, number)| {
        (part, format!("{}_{number}", Catalog::part_key(&world.part(part).def.name)))
    };
    let dialect = Dialect { is_craft: true, names: numbers.iter().map(name).collect() };
    let in_use: FxHashSet<&str> = numbers.values().map(String::as_str).collect();

    let mut file = Node::new(kind, None);
    if let Some(craft) = world.vessel(vessel).saved.as_ref().filter(|node| node.kind() != "VESSEL")
    {
        (file.entries, file.children) = (craft.entries.clone(), craft.children.clone());
    }
    file.set("ship", &world.vessel(vessel).name);
    let mut extras = Extras::none();
    extras.set("format", FORMAT);
    Extras::put(&mut file, extras);
    file.set_children(
        "PART",
        world.flow.parts_of(vessel).iter().map(|&id| {
            write_part(world, id, &dialect, |node, _| {
                let part = world.part(id);
                node.set("part", &dialect.names[&id]);
                dialect.set_references(node, "link", &part.children);
                let old_target = node.child("PARTDATA").and_then(|data| data.value("tgt"));
                let target = part.target.map(|target| &*numbers[&target]);
                if old_target.filter(|number| in_use.contains(number)) != target {
                    node.child_mut("PARTDATA").set_all("tgt", target);
                    node.child_mut("PARTDATA").remove("tpersID");
                }
                (dialect.names[&id].clone(), part.def.crew_capacity)
            })
        }),
    );
    file
}
