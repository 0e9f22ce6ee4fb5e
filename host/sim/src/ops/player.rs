//! Operations on what a player controls: tweakables, action groups, the controls and the crew.

use crossfeed_config::{Diagnostic, unknown};
use crossfeed_flow::{PartId, VesselId};
use crossfeed_sdk::Value;

use super::operations;
use super::types::{argument, refuse};
use crate::blueprint::{CONTROLS, SITUATIONS};
use crate::host::Change;
use crate::schema::texts;
use crate::world::Ui;
use crate::{Action, Field, Groups, Host, ModuleId, Schema, World, names};

operations! {
    /// Sets a tweakable as a player would: only if it is shown, to the nearest step, and on
    /// counterparts too.
    Scene Method tweak(host: Host, module: ModuleId, field: &str, value: Value) -> () { host.tweak(module, field, &value)? }

    /// Calls an event as a player would: only if it is shown.
    Scene Method press(host: Host, module: ModuleId, event: &str) -> () { host.press(module, event)? }

    /// By name, each field, event and action as a player sees it now: `kind`, `label` and `visible`,
    /// and for a field `type`, `tweakable`, `min`, `max`, `step`, `choices` and `units`.
    Always Method get_ui(host: Host, module: ModuleId) -> Value { host.panel(module)? }

    /// Changes any of `label`, `visible`, `min`, `max`, `step` and `choices` for a field, or the first two for an event.
    Always Method set_ui(world: World, module: ModuleId, name: &str, changes: Value) -> () {
        let ui = changed_ui(world, module, name, &changes)?;
        _ = world.module_mut(module).ui.insert(name.into(), ui)
    }

    /// The groups that one of its actions is in.
    Always Method get_groups(world: World, module: ModuleId, action: &str) -> Vec<&str> {
        let schema = world.schema_of(module)?;
        world.module(module).groups_of(action_named(&schema, action)?).names().collect()
    }

    /// Puts one of its actions in a group, or a list of them, and in no other.
    Always Method set_groups(world: World, module: ModuleId, action: &str, groups: Value) -> () {
        let (schema, groups) = (world.schema_of(module)?, Groups::from_value(&groups)?);
        _ = world.module_mut(module).groups.insert(action_named(&schema, action)?.name.clone(), groups)
    }

    /// Whether an action group is on. It is `Gear`, `Light`, `RCS`, `SAS`, `Brakes`, `Abort`, or a
    /// custom one's number, from 1 to 10.
    Always Method group(world: World, vessel: VesselId, group: Value) -> bool {
        world.vessel(vessel).cockpit.groups.meets(one_group(&group)?)
    }

    /// Turns an action group on or off, and calls its actions.
    Flight Method set_group(host: Host, vessel: VesselId, group: Value, on: bool) -> () {
        set_group(host, vessel, one_group(&group)?, on)
    }

    /// Presses an action group's key.
    Flight Method toggle_group(host: Host, vessel: VesselId, group: Value) -> () {
        let group = one_group(&group)?;
        let is_on = host.world().vessel(vessel).cockpit.groups.meets(group);
        set_group(host, vessel, group, !is_on)
    }

    /// `pitch`, `yaw`, `roll`, `x`, `y` and `z`, each from -1 to 1. Setting it changes those that are given.
    Always Get controls(world: World, vessel: VesselId) -> Value {
        let controls = world.vessel(vessel).cockpit.controls;
        Value::record(CONTROLS.into_iter().zip(controls).map(|((name, _), value)| (name, value.into())))
    }
    Flight Set controls(host: Host, vessel: VesselId, value: Value) -> () {
        let mut controls = host.world().vessel(vessel).cockpit.controls;
        for (name, value) in value.as_map().ok_or_else(|| refuse("it takes a table of controls"))? {
            let name = name.as_text().unwrap_or("a list item");
            let place = CONTROLS.iter().position(|row| row.0 == name);
            let place = place.ok_or_else(|| unknown("control", name, CONTROLS.map(|row| row.0)))?;
            let in_range = value.as_finite().filter(|value| value.abs() <= 1.0);
            controls[place] = in_range.ok_or_else(|| refuse(format!("`{name}` runs from -1 to 1, not to {value}")))?;
        }
        if std::mem::replace(&mut host.world_mut().vessel_mut(vessel).cockpit.controls, controls) != controls {
            host.publish_about("controls", vessel, []);
        }
    }

    /// `ORBITING` until it is set, `PRELAUNCH`, `LANDED`, `SPLASHED`, `FLYING`, `SUB_ORBITAL`, `ESCAPING` or `DOCKED`.
    Always Get situation(world: World, vessel: VesselId) -> &str { world.vessel(vessel).cockpit.situation }
    Script Set situation(host: Host, vessel: VesselId, value: &str) -> () {
        host.world_mut().vessel_mut(vessel).cockpit.situation = names::one_of("situation", value, &SITUATIONS)?;
        host.publish_about("environment", vessel, [])
    }

    /// How many are aboard.
    Always Get crew(world: World, vessel: VesselId) -> i64 {
        world.flow.parts_of(vessel).iter().map(|&part| i64::from(world.part(part).crew)).sum()
    }

    /// The `CrewCapacity` in its config.
    Always Get crew_capacity(world: World, part: PartId) -> i64 { world.part(part).def.crew_capacity.into() }

    /// How many are in it. Unless its file says otherwise, every seat is taken.
    Always Get crew(world: World, part: PartId) -> i64 { world.part(part).crew.into() }
    Scene Set crew(host: Host, part: PartId, value: i64) -> () {
        let (seats, vessel) = (host.world().part(part).def.crew_capacity, host.world().flow.vessel_of(part));
        let crew = u32::try_from(value).ok().filter(|&crew| crew <= seats);
        let crew = crew.ok_or_else(|| refuse(format!("the part seats from 0 to {seats}, not {value}")))?;
        if std::mem::replace(&mut host.world_mut().part_mut(part).crew, crew) != crew {
            host.publish_about("crew", vessel, [("part", crate::Handled::handle(part).into())]);
        }
    }
}

fn action_named<'a>(schema: &'a Schema, name: &str) -> Result<&'a Action, Diagnostic> {
    schema
        .action(name)
        .ok_or_else(|| unknown("action", name, schema.actions.iter().map(|action| &*action.name)))
}

fn one_group(given: &Value) -> Result<Groups, Diagnostic> {
    let group = Some(Groups::from_value(given)?)
        .filter(|group| group.names().count() == 1 && *group != Groups::STAGE);
    group.ok_or_else(|| "it takes one group, and `Stage` fires only when the vessel stages".into())
}

fn set_group(host: &Host, vessel: VesselId, group: Groups, on: bool) {
    let groups = host.world().vessel(vessel).cockpit.groups.with(group, on);
    host.world_mut().vessel_mut(vessel).cockpit.groups = groups;
    host.change(Change::Group(vessel, group, on));
}

fn changed_ui(
    world: &World,
    module: ModuleId,
    name: &str,
    changes: &Value,
) -> Result<Ui, Box<Diagnostic>> {
    let schema = world.schema_of(module)?;
    let keys: &[&str] = match (schema.field(name), schema.event(name)) {
        (Some(field), _) if ["string", "choice"].contains(&field.type_name()) => {
            &["label", "visible", "choices"]
        }
        (Some(_), _) => &["label", "visible", "min", "max", "step"],
        (_, Some(_)) => &["label", "visible"],
        _ => {
            let known = schema
                .fields
                .iter()
                .map(|field| &*field.name)
                .chain(schema.events.iter().map(|event| &*event.name));
            return Err(unknown("field or event", name, known).into());
        }
    };
    let mut ui = world.module(module).ui.get(name).cloned().unwrap_or_default();
    for (key, value) in changes.as_map().ok_or_else(|| refuse("set_ui takes a table of changes"))? {
        let key = key.as_text().unwrap_or("a list item");
        let number = || argument::<f64>(world, Some(key), Some(value)).map(Some);
        match key {
            _ if !keys.contains(&key) => {
                return Err(unknown("key", key, keys.iter().copied()).into());
            }
            "label" => ui.label = Some(argument::<&str>(world, Some(key), Some(value))?.into()),
            "visible" => ui.visible = Some(argument(world, Some(key), Some(value))?),
            "choices" => {
                let choices =
                    texts(value).ok_or_else(|| refuse("`choices` must be a list of strings"))?;
                let declared = schema.field(name).and_then(Field::choices).unwrap_or(&choices);
                if let Some(new) = choices.iter().find(|choice| !declared.contains(choice)) {
                    let hint =
                        "declare it with `type = \"string\"` to give it any choices".to_owned();
                    return Err(Diagnostic::error(format!("`{name}` cannot hold `{new}`"))
                        .hint(hint)
                        .into());
                }
                ui.choices = Some(choices)
            }
            "min" => ui.min = number()?,
            "max" => ui.max = number()?,
            _ => {
                ui.step = Some(
                    number()?
                        .filter(|&step| step > 0.0)
                        .ok_or_else(|| refuse("`step` must be more than 0"))?,
                )
            }
        }
    }
    let limits =
        schema.field(name).and_then(|field| ui.min.or(field.min).zip(ui.max.or(field.max)));
    match limits {
        Some((min, max)) if min > max => {
            Err(refuse(format!("`{name}` cannot run from {min} to {max}")))
        }
        _ => Ok(ui),
    }
}
