//! Writes a vessel in the shape of one written by hand.

use crossfeed_config::{Diagnostic, Node};
use crossfeed_flow::{Direction, PartId, Tank, VesselId};
use toml::{Table, Value};

use super::part::module_nodes;
use crate::World;
use crate::blueprint::Berth;
use crate::format::FORMAT;

/// The file's text. The vessel's modules must have been saved.
pub(crate) fn write_toml(world: &World, vessel: VesselId) -> Result<String, Diagnostic> {
    let parts = world.flow.parts_of(vessel).iter().map(|&part| write_part(world, part));
    let file = table([
        ("format", Some(FORMAT.into())),
        ("name", Some((*world.vessel(vessel).name).into())),
        ("part", Some(parts.collect::<Result<Vec<_>, _>>()?.into())),
    ]);
    Ok(file.to_string())
}

fn table<'a>(rows: impl IntoIterator<Item = (&'a str, Option<Value>)>) -> Table {
    rows.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

fn write_part(world: &World, id: PartId) -> Result<Table, Diagnostic> {
    let (part, parent, modifiers) = (world.part(id), world.flow.parent(id), world.modifiers(id));
    let id_of = |part: PartId| Value::from(&*world.part(part).id);
    let unless_zero = |number: Option<f64>| number.filter(|&number| number != 0.0).map(Value::from);
    let unless_empty = |table: Table| (!table.is_empty()).then(|| table.into());
    let nodes = match part.joint.parent_node.as_deref() {
        None if part.joint.is_on_surface() => {
            ["surface".into(), None].map(|node: Option<&str>| node.map(Value::from))
        }
        node => {
            [node, part.joint.own_node.as_deref()].map(|node| Some(node.unwrap_or_default().into()))
        }
    };
    let [attach, node] = nodes.map(|node| node.filter(|_| parent.is_some()));

    let name_of = |tank: &Tank| world.catalog.resource_name(tank.resource).to_string();
    let mut resources: Table =
        part.def.tanks.iter().map(|tank| (name_of(tank), false.into())).collect();
    resources.extend(world.tanks_on(id).map(|tank| (name_of(&tank), write_tank(tank).into())));
    let mut modules = Table::new();
    for saved in module_nodes(world, id) {
        let name = saved.value("name").unwrap_or_default();
        let schema = part
            .modules
            .iter()
            .filter_map(|&m| world.module(m).schema.as_ref())
            .find(|s| &*s.name == name);
        let is_flag = |key: &str| {
            let field = schema.and_then(|schema| schema.field(key));
            ["isEnabled", "stagingEnabled"].contains(&key)
                || field.is_some_and(|f| f.type_name() == "boolean")
        };
        let mut module = write_node(&saved, &is_flag).map_err(|key| {
            format!("{name} on `{}` has both a value and a node named `{key}`, which TOML cannot hold; save a .craft", part.id)
        })?;
        let is_filler = |key: &str, value: &Value| {
            ["EVENTS", "ACTIONS", "UPGRADESAPPLIED"].contains(&key)
                && value.as_table().is_some_and(Table::is_empty)
        };
        module.retain(|key, value| key != "name" && !is_filler(key, value));
        append(&mut modules, name, module.into());
    }
    Ok(table([
        ("id", Some(id_of(id))),
        ("name", Some((*part.def.name).into())),
        ("parent", parent.map(id_of)),
        ("attach", attach),
        ("node", node),
        (
            "docked",
            part.joint
                .docking
                .as_ref()
                .map(|sides| Vec::from(sides.each_ref().map(write_berth)).into()),
        ),
        ("counterpart", world.counterparts_to_name(id, 0).first().map(|&first| id_of(first))),
        ("target", part.target.map(id_of)),
        ("stage", part.stage.map(Value::from)),
        ("priority", (part.priority_offset != 0).then(|| part.priority_offset.into())),
        ("crew", (part.crew != part.def.crew_capacity).then(|| part.crew.into())),
        ("crossfeed", part.given_crossfeed.map(Value::from)),
        ("added_mass", unless_zero(modifiers.mass)),
        ("added_cost", unless_zero(modifiers.cost)),
        ("resources", unless_empty(resources)),
        ("modules", unless_empty(modules)),
    ]))
}

fn write_berth(berth: &Berth) -> Table {
    table([("name", Some((*berth.name).into())), ("root", berth.root.as_deref().map(Value::from))])
}

fn write_tank(tank: Tank) -> Table {
    table([
        ("amount", Some(tank.amount.into())),
        ("capacity", Some(tank.capacity.into())),
        ("locked", tank.locked.then_some(true.into())),
        ("direction", (tank.direction != Direction::Both).then(|| tank.direction.name().into())),
    ])
}

/// The error is a name that both a value and a child have.
fn write_node(node: &Node, is_flag: &dyn Fn(&str) -> bool) -> Result<Table, String> {
    let mut table = Table::new();
    node.entries.iter().for_each(|entry| append(&mut table, entry.key(), entry.value().into()));
    // Only a lone value may be a number: a list of numbers is read as one value.
    for (key, value) in table.iter_mut() {
        *value = value
            .as_str()
            .and_then(|text| typed(text, is_flag(key)))
            .unwrap_or_else(|| value.clone());
    }
    if let Some(child) = node.children.iter().find(|child| table.contains_key(child.kind())) {
        return Err(child.kind().into());
    }
    for child in &node.children {
        append(&mut table, child.kind(), write_node(child, &|_| false)?.into());
    }
    Ok(table)
}

/// A number that reads back as the same text, or the boolean of a key that holds one.
fn typed(text: &str, is_flag: bool) -> Option<Value> {
    let flag = text.to_ascii_lowercase().parse::<bool>().ok().filter(|_| is_flag).map(Value::from);
    let integer = text.parse::<i64>().ok().map(Value::from);
    let number =
        integer.or(text.parse::<f64>().ok().filter(|number| number.is_finite()).map(Value::from));
    flag.or(number.filter(|number| number.to_string() == text))
}

/// A key that repeats becomes a list.
fn append(table: &mut Table, key: &str, value: Value) {
    match table.get_mut(key) {
        Some(Value::Array(list)) => list.push(value),
        Some(first) => *first = vec![first.clone(), value].into(),
        None => _ = table.insert(key.into(), value),
    }
}
