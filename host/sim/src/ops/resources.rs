//! Operations that add and remove tanks, ask what is in reach, convert and transfer.

use crossfeed_config::{Diagnostic, unknown};
use crossfeed_flow::{FlowMode, PartId, ResourceId, Side, Tank, TankId, quantity};
use crossfeed_sdk::Value;

use super::types::refuse;
use super::{operations, recipe};
use crate::{World, names};

operations! {
    /// Gives it a tank, empty unless an amount is given. One that it has of that resource is replaced.
    Always Method add_tank(world: World, part: PartId, resource: &str, capacity: f64, amount: Option<f64>) -> TankId {
        let tank = Tank::new(world.catalog.resource(resource)?, amount.unwrap_or(0.0), capacity);
        world.adopt_new_resources();
        world.flow.add_tank(part, tank).map_err(refuse)?
    }

    /// What a request could take.
    Always Method reachable(world: World, part: PartId, resource: &str, mode: Option<&str>) -> f64 {
        in_reach(world, part, resource, mode, Side::Pull)?
    }

    /// What a request could give.
    Always Method room(world: World, part: PartId, resource: &str, mode: Option<&str>) -> f64 {
        in_reach(world, part, resource, mode, Side::Push)?
    }

    /// Takes `inputs` and gives `outputs`, in units, all or nothing, and says which. Entries are as in
    /// a process, with `amount` for `rate`. The room must be there beforehand.
    Always Method convert(world: World, part: PartId, recipe: Value) -> bool { convert(world, part, &recipe)? }

    /// Takes it off its part, with what it holds.
    Always Method remove(world: World, tank: TankId) -> () { world.flow.remove_tank(tank) }

    /// Moves up to so many units, or all that fit, to a tank on the same vessel, whatever the flow
    /// mode. Returns what moved, which is nothing if either is locked.
    Flight Method transfer(world: World, tank: TankId, to: TankId, amount: Option<f64>) -> f64 {
        let [from, into] = [tank, to].map(|id| world.flow.tank(id));
        let [source, sink] = [tank, to].map(|id| world.flow.vessel_of(world.flow.part_of_tank(id)));
        if from.resource != into.resource || source != sink || tank == to {
            return Err(refuse("it takes another tank of the same resource, on the same vessel"));
        }
        if !can_be_pumped(world, from.resource) {
            return Err(refuse(format!("{} cannot be pumped", world.catalog.resource_name(from.resource))));
        }
        let wanted = amount.map_or(Ok(from.amount), |amount| quantity("amount", amount)).map_err(refuse)?;
        let moved = if from.locked || into.locked { 0.0 } else { wanted.min(from.amount).min(into.capacity - into.amount) };
        world.flow.set_tank(tank, Tank { amount: from.amount - moved, ..from }).map_err(refuse)?;
        world.flow.set_tank(to, Tank { amount: into.amount + moved, ..into }).map_err(refuse)?;
        moved
    }
}

/// Where its definition does not say, what cannot flow cannot be pumped either.
fn can_be_pumped(world: &World, resource: ResourceId) -> bool {
    let definition = world.catalog.resource_def(resource);
    let transfer = definition.node.as_ref().and_then(|node| node.value("transfer"));
    transfer
        .map_or(definition.flow.mode != FlowMode::NoFlow, |mode| !mode.eq_ignore_ascii_case("NONE"))
}

fn in_reach(
    world: &mut World,
    part: PartId,
    resource: &str,
    mode: Option<&str>,
    side: Side,
) -> Result<f64, Diagnostic> {
    let resource = world.catalog.resource(resource)?;
    let mode = mode
        .map(names::flow_mode)
        .transpose()?
        .unwrap_or(world.catalog.resource_def(resource).flow.mode);
    world.staging(world.flow.vessel_of(part));
    Ok(world.flow.reachable(part, resource, side, mode))
}

fn convert(world: &mut World, part: PartId, given: &Value) -> Result<bool, Box<Diagnostic>> {
    const SIDES: [(&str, Side); 2] = [("inputs", Side::Pull), ("outputs", Side::Push)];
    let mut streams = Vec::new();
    for (key, amounts) in
        given.as_map().ok_or_else(|| refuse("a recipe must be a table of names"))?
    {
        let key = key.as_text().unwrap_or("a list item");
        let side = SIDES
            .iter()
            .find(|row| row.0 == key)
            .ok_or_else(|| unknown("key", key, SIDES.map(|row| row.0)))?;
        streams.extend(recipe::read_streams(world, &as_rates(amounts), side.1)?);
    }
    streams.sort_by_key(|stream| stream.side == Side::Push);
    world.staging(world.flow.vessel_of(part));
    // Reach is summed otherwise than a request is served, so the two may differ in the last digit.
    let is_possible = world.home(part).in_flight
        && streams.iter().all(|s| {
            s.dump
                || world.flow.reachable(part, s.resource, s.side, s.mode) >= s.rate * (1.0 - 1e-12)
        });
    for stream in streams.iter().filter(|_| is_possible) {
        let amount = if stream.side == Side::Pull { stream.rate } else { -stream.rate };
        world.request(part, stream.resource, amount, Some(stream.mode)).map_err(refuse)?;
    }
    Ok(is_possible)
}

fn as_rates(amounts: &Value) -> Value {
    let rename = |(key, value): &(Value, Value)| match key.as_text() {
        Some("amount") if value.as_map().is_none() => ("rate".into(), value.clone()),
        _ => (key.clone(), value.as_map().map_or_else(|| value.clone(), |_| as_rates(value))),
    };
    amounts
        .as_map()
        .map_or_else(|| amounts.clone(), |entries| Value::Map(entries.iter().map(rename).collect()))
}
