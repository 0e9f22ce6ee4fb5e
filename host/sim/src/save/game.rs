//! Writes an `.sfs` save.

use std::sync::Arc;

use crossfeed_config::{Entry, Node};
use crossfeed_flow::VesselId;

use super::part::{Dialect, part_numbers, write_part};
use super::timers::write_timers;
use super::write_craft;
use crate::blueprint::{CONTROLS, is_on, usual_id};
use crate::environment::Environment;
use crate::format::{Edit, Extras, FORMAT, flag};
use crate::{Catalog, Groups, World};

/// The file's contents. Every vessel's modules must have been saved.
pub(crate) fn write_game(world: &World) -> Node {
    let mut file = world.course.file.as_deref().cloned().unwrap_or_else(|| Node::new("", None));
    let game = file.child_mut("GAME");
    let mut extras = Extras::none();
    extras.set("format", FORMAT);
    Extras::put(game, extras);

    let written = world
        .flying
        .iter()
        .map(|&vessel| (write_vessel(world, vessel), world.active == Some(vessel)));
    let mut vessels: Vec<(Arc<Node>, bool)> = written.collect();
    for kept in &world.course.kept {
        let is_active = kept.was_active && world.active.is_none();
        vessels.insert(kept.place.min(vessels.len()), (kept.node.clone(), is_active));
    }
    let state = game.child_mut("FLIGHTSTATE");
    state.set_number("UT", world.time);
    state.set(
        "activeVessel",
        vessels.iter().position(|vessel| vessel.1).map_or(-1, |place| place as i64),
    );
    Extras::put(state, write_course(world));
    state.set_children("VESSEL", vessels.into_iter().map(|vessel| vessel.0));
    file
}

fn write_course(world: &World) -> Node {
    let (mut extras, air, usual) = (Extras::none(), world.environment, Environment::default());
    extras.set("pilot", if world.course.auto_pilot { "auto" } else { "none" });
    extras.set_all("piloting", world.course.piloting.then_some(flag(true)));
    extras.set_unless("tickOrigin", world.course.tick_origin, world.time);
    extras.set_unless("pressure", air.pressure, usual.pressure);
    air.density.into_iter().for_each(|density| extras.set_number("density", density));
    extras.set_unless("mach", air.mach, usual.mach);
    extras.set_unless("sunlight", air.sunlight, usual.sunlight);
    for (owner, dice) in &world.course.dice {
        let mut node = Node::new("RANDOM", None);
        node.set("mod", owner);
        node.set("state", dice.map(|word| word.to_string()).join(" "));
        extras.children.push(Arc::new(node));
    }
    let edited = world.editing.filter(|&vessel| !world.flow.parts_of(vessel).is_empty());
    let edited = edited.map(|vessel| Arc::new(write_craft(world, vessel, "EDITOR")));
    extras.children.extend(edited.or_else(|| world.course.kept_craft.clone()));
    extras
}

fn write_vessel(world: &World, id: VesselId) -> Arc<Node> {
    let (vessel, parts) = (world.vessel(id), world.flow.parts_of(id));
    let saved = vessel.saved.as_deref().filter(|node| node.kind() == "VESSEL");
    let mut node = saved.cloned().unwrap_or_else(|| Node::new("VESSEL", None));
    let places = parts.iter().enumerate().map(|(place, &part)| (part, place.to_string()));
    let (dialect, numbers) =
        (Dialect { is_craft: false, names: places.collect() }, part_numbers(world, id));
    let is_unstaged = vessel.last_fired == i32::MAX;
    let above_all =
        parts.iter().filter_map(|&part| world.part(part).stage).max().map_or(0, |top| top + 1);

    node.set("name", &vessel.name);
    node.set("sit", vessel.cockpit.situation);
    node.set("root", &dialect.names[&world.root(id)]);
    node.set("stg", if is_unstaged { above_all } else { vessel.last_fired });
    let mut extras = Extras::none();
    extras.set_all("unstaged", is_unstaged.then_some(flag(true)));
    extras.set_unless("deltaV", world.flow.delta_v_spent(id), 0.0);
    vessel.unloaded_at.into_iter().for_each(|time| extras.set_number("unloadedAt", time));
    Extras::put(&mut node, extras);

    node.set_children(
        "PART",
        parts.iter().map(|&id| {
            write_part(world, id, &dialect, |node, extras| {
                let (part, name) = (world.part(id), Catalog::part_key(&world.part(id).def.name));
                node.set("name", &name);
                let uid = node.value("uid").unwrap_or(&numbers[&id]).to_owned();
                node.set("uid", &uid);
                match world.flow.parent(id) {
                    Some(parent) => node.set("parent", &dialect.names[&parent]),
                    None => node.set("parent", 0),
                }
                if node.read("state", Entry::integer).ok().flatten().map(|state| state != 0)
                    != Some(part.activated)
                {
                    node.set("state", u8::from(part.activated));
                }
                // The game's ids for a target are not unique once two copies of a craft have docked.
                let had_target =
                    node.child("PARTDATA").is_some_and(|data| data.entry("tgt").is_some());
                extras.set_all(
                    "target",
                    part.target
                        .map(|target| &*dialect.names[&target])
                        .or(had_target.then_some("-1")),
                );
                write_timers(world, id, extras);
                (usual_id(&name, &uid), node.entries_of("crew").count() as u32)
            })
        }),
    );

    let groups = node.child_mut("ACTIONGROUPS");
    for (name, group) in Groups::all() {
        let on = vessel.cockpit.groups.meets(group);
        if groups.value(name).is_some_and(is_on) != on {
            groups.set(name, format!("{}, 0", flag(on)));
        }
    }
    let controls = node.child_mut("CTRLSTATE");
    controls.set_unless("mainThrottle", vessel.throttle, 0.0);
    for ((_, key), value) in CONTROLS.into_iter().zip(vessel.cockpit.controls) {
        controls.set_unless(key, value, 0.0);
    }
    Arc::new(node)
}
