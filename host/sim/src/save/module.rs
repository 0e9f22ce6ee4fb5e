//! Writes a MODULE node.

use std::sync::Arc;

use crossfeed_config::{Diagnostic, Entry, Node};
use crossfeed_sdk::{Curve, Value};
use rustc_hash::FxHashSet;

use crate::format::{EXTRAS, Edit, Extras, number, text_of};
use crate::schema::Kind;
use crate::world::{Claim, Claims, ID_KEYS, Module};
use crate::{Field, Schema};

/// The version of the module that saved a node.
pub(crate) fn saved_version(node: &Node) -> Result<i64, Diagnostic> {
    Ok(Extras::of(node).read("version", Entry::integer)?.unwrap_or(1))
}

/// Says which module a node is for, and in which version.
pub(crate) fn stamp(node: &mut Node, module: &Module, schema: &Schema) {
    node.set("name", &module.name);
    if let Some(id) = ID_KEYS.iter().find_map(|key| module.config.entry(key)) {
        node.set(id.key(), id.value());
    }
    let mut extras = Node::clone(&Extras::of(node));
    extras.set_all("version", Some(schema.version).filter(|&version| version > 1));
    Extras::put(node, extras);
}

/// The node of a module that has saved nothing yet.
pub(crate) fn blank(module: &Module, schema: &Schema) -> Node {
    let mut node = Node::new("MODULE", None);
    stamp(&mut node, module, schema);
    node
}

/// What the host has written of a node, without what it only keeps. `on_save` is given this.
pub(crate) fn hosts_share(node: &Node, module: &Module, schema: &Schema) -> Node {
    let persistent = || schema.fields.iter().filter(|field| field.persistent);
    let is_field = |name: &str| {
        persistent().any(|field| field.sub_nodes().map_or(&*field.name, |list| list.0) == name)
    };
    let is_id = |key: &str| ID_KEYS.contains(&key) && module.config.entry(key).is_some();
    let is_hosts = |name: &str| {
        ["name", "isEnabled", "stagingEnabled", "EVENTS", "ACTIONS", EXTRAS].contains(&name)
    };
    let mut share = node.clone();
    share
        .entries
        .retain(|entry| is_hosts(entry.key()) || is_id(entry.key()) || is_field(entry.key()));
    share.children.retain(|child| is_hosts(child.kind()) || is_field(child.kind()));
    share
}

/// Writes what the host keeps: the two switches, the events and the action groups.
pub(crate) fn write_settings(node: &mut Node, module: &Module, schema: &Schema) {
    node.set_flag("isEnabled", module.enabled);
    node.set_flag("stagingEnabled", module.staging_enabled);
    let events = node.child_mut("EVENTS");
    for (name, ui) in module.ui.iter().filter(|(name, _)| schema.event(name).is_some()) {
        ui.visible
            .into_iter()
            .for_each(|visible| events.child_mut(name).set_flag("active", visible));
        ui.label.iter().for_each(|label| events.child_mut(name).set("guiName", label));
    }
    let actions = node.child_mut("ACTIONS");
    for action in &schema.actions {
        actions.child_mut(&action.name).set("actionGroup", module.groups_of(action));
    }
    // A vessel file's short form is now in ACTIONS, and would override it.
    let is_short_form = |child: &Node| {
        child.kind() == "actions"
            && child.entries.iter().all(|entry| schema.action(entry.key()).is_some())
    };
    node.children.retain(|child| schema.actions.is_empty() || !is_short_form(child));
}

/// Writes fields, each with its value and its prefab's.
pub(crate) fn write_fields<'a>(
    node: &mut Node,
    fields: impl IntoIterator<Item = (&'a Field, Value, &'a Value)>,
) {
    let mut extras = Node::clone(&Extras::of(node));
    let is_empty = |value: &Value| value.is_nil() || value.as_list().is_some_and(<[_]>::is_empty);
    for (field, value, prefabs) in fields {
        write_field(node, field, &value);
        extras.entries.retain(|note| {
            !["empty", "beyond"].contains(&note.key()) || note.value() != &*field.name
        });
        // Without these notes the config's value would come back, or the range would bind.
        if is_empty(&value) && !is_empty(prefabs) {
            extras.entries.push(Entry::new("empty", &field.name, None));
        } else if value.as_finite().is_some_and(|number| field.clamp(number) != number) {
            extras.entries.push(Entry::new("beyond", &field.name, None));
        }
    }
    Extras::put(node, extras);
}

fn write_field(node: &mut Node, field: &Field, value: &Value) {
    match (&field.kind, value) {
        (Kind::Nodes(kind, fields), _) => {
            let record = |record: &Value| {
                let mut node = Node::new(kind, None);
                fields.iter().for_each(|own| {
                    write_field(&mut node, own, record.get(&own.name).unwrap_or(&Value::Nil))
                });
                Arc::new(node)
            };
            node.set_children(kind, value.as_list().unwrap_or_default().iter().map(record));
        }
        (_, Value::Curve(curve)) => {
            node.set_children(&field.name, [curve_node(&field.name, curve)])
        }
        (_, Value::Number(value)) => node.set_number(&field.name, *value),
        (_, Value::Bool(value)) => node.set_flag(&field.name, *value),
        (_, Value::Map(components)) => {
            let numbers = Value::list(components.iter().map(|(_, number)| number.clone()));
            node.set_all(&field.name, text_of(&numbers));
        }
        _ => node.set_all(&field.name, text_of(value)),
    }
}

pub(super) fn curve_node(name: &str, curve: &Curve) -> Arc<Node> {
    let mut node = Node::new(name, None);
    node.set_all(
        "key",
        curve.keys().iter().map(|key| {
            let slopes = key.slopes.into_iter().flat_map(<[f64; 2]>::from);
            [key.x, key.y].into_iter().chain(slopes).map(number).collect::<Vec<_>>().join(" ")
        }),
    );
    Arc::new(node)
}

/// Writes over `kept` what `on_save` made of `given`, and claims what it added.
pub(crate) fn merge(
    kept: &mut Node,
    given: &Node,
    written: &Node,
    claims: &mut Claims,
    schema: &Schema,
) {
    let keys: FxHashSet<&str> = given.entries.iter().map(Entry::key).collect();
    let kinds: FxHashSet<&str> = given.children.iter().map(|child| child.kind()).collect();
    let own_entries = || written.entries.iter().filter(|entry| !keys.contains(entry.key()));
    let own_children = || written.children.iter().filter(|child| !kinds.contains(child.kind()));
    claims.extend(own_entries().map(|entry| Claim::Key(entry.key().into())));
    claims.extend(own_children().map(|child| Claim::Kind(child.kind().into())));

    let is_claimed = |one: Claim, every: Claim| claims.contains(&one) || claims.contains(&every);
    kept.entries.retain(|entry| {
        let key = entry.key();
        // A vessel file may set any field, and the setting must outlast a save.
        keys.contains(key)
            || schema.field(key).is_some() && written.entry(key).is_none()
            || !is_claimed(Claim::Key(key.into()), Claim::EveryKey)
    });
    kept.children.retain(|child| {
        kinds.contains(child.kind())
            || !is_claimed(Claim::Kind(child.kind().into()), Claim::EveryKind)
    });
    keys.iter().for_each(|key| kept.set_all(key, written.entries_of(key).map(Entry::value)));
    kinds.iter().for_each(|kind| kept.set_children(kind, written.children_of(kind).cloned()));
    kept.entries.extend(own_entries().cloned());
    kept.children.extend(own_children().cloned());
}
