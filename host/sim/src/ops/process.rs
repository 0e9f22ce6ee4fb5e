//! Operations on processes and links, and the stage table.

use crossfeed_config::Diagnostic;
use crossfeed_flow::{FlowMode, LinkId, PartId, ProcessId, Side, Stream, VesselId, quantity};
use crossfeed_sdk::Value;

use super::types::refuse;
use super::{operations, recipe};
use crate::World;
use crate::world::AnyProcess;

operations! {
    /// The part that it draws and delivers from.
    Always Get part(world: World, process: ProcessId) -> PartId { world.flow.part_of_process(process) }

    /// Scales all its rates and its thrust. It may exceed 1.
    Always Get level(world: World, process: ProcessId) -> f64 { world.drives[process].level }
    Always Set level(world: World, process: ProcessId, value: f64) -> () {
        world.drives[process].level = quantity("level", value).map_err(refuse)?;
        world.drive(process)
    }

    /// Whether it is switched on.
    Always Get running(world: World, process: ProcessId) -> bool { world.drives[process].running }
    Always Set running(world: World, process: ProcessId, value: bool) -> () {
        world.drives[process].running = value;
        world.drive(process)
    }

    /// Its response to the throttle, as in the recipe.
    Always Get throttle(world: World, process: ProcessId) -> Value {
        let [min, max] = world.drives[process].throttle;
        Value::record([("min", min.into()), ("max", max.into())])
    }
    Always Set throttle(world: World, process: ProcessId, value: Value) -> () {
        world.drives[process].throttle = recipe::read_throttle(&value)?;
        world.drive(process)
    }

    /// What the throttle scales its level by now, which with a `lag` takes time to follow.
    Always Get response(world: World, process: ProcessId) -> f64 { world.drives[process].response.unwrap_or(0.0) }

    /// The fraction of its level that the supply allows. It is 0 while the process rests.
    Always Get achieved(world: World, process: ProcessId) -> f64 { world.flow_for(process).achieved(process) }

    /// Whether it has fallen below `min_achieved`, or lacks the air that it breathes.
    Always Get stalled(world: World, process: ProcessId) -> bool { world.is_stalled(process) }

    /// The multiple of its rates at which it really runs, with the throttle, its curves and the supply.
    Always Get pace(world: World, process: ProcessId) -> f64 { world.flow_for(process).pace(process) }

    /// The process that its module turns to when this one flames out. Setting it changes nothing
    /// in flight: it lets `stages` follow.
    Always Get fallback(world: World, process: ProcessId) -> Option<ProcessId> {
        world.drives[process].fallback.filter(|&other| world.drives.contains_key(other))
    }
    Always Set fallback(world: World, process: ProcessId, value: Option<ProcessId>) -> () {
        world.drives[process].fallback = value
    }

    /// The kilonewtons that it gives now.
    Always Get thrust(world: World, process: ProcessId) -> f64 { world.flow_for(process).process_thrust(process) }

    /// The rate of each input, by resource. Setting it takes what a recipe does.
    Always Get inputs(world: World, process: ProcessId) -> Value { rates(world, process, Side::Pull) }
    Always Set inputs(world: World, process: ProcessId, value: Value) -> () {
        replace_streams(world, process, Side::Pull, &value)?
    }

    /// The rate of each output, by resource. Setting it takes what a recipe does.
    Always Get outputs(world: World, process: ProcessId) -> Value { rates(world, process, Side::Push) }
    Always Set outputs(world: World, process: ProcessId, value: Value) -> () {
        replace_streams(world, process, Side::Push, &value)?
    }

    /// Sets the rate of one input. Lua also writes `process.inputs.Ore = rate`.
    Always Method set_input(world: World, process: ProcessId, resource: &str, rate: f64) -> () {
        set_rate(world, process, Side::Pull, resource, rate)?
    }

    /// Sets the rate of one output. Lua also writes `process.outputs.Ore = rate`.
    Always Method set_output(world: World, process: ProcessId, resource: &str, rate: f64) -> () {
        set_rate(world, process, Side::Push, resource, rate)?
    }

    /// Ends it for good.
    Always Method remove(world: World, process: AnyProcess) -> () { world.remove_process(process.0) }

    /// The stages that have yet to burn, as `stages --json` lists them. Without a pressure, the
    /// world's applies.
    Always Method stages(world: World, vessel: VesselId, pressure: Option<f64>) -> Value {
        let pressure = pressure.map(|atm| quantity("pressure", atm)).transpose().map_err(refuse)?;
        Value::list(world.stage_table(vessel, pressure).stages)
    }

    /// False once it has been removed, or its parts have separated.
    Always Get exists(world: World, link: LinkId) -> bool { world.flow.has_link(link) }

    /// Ends it for good.
    Always Method remove(world: World, link: LinkId) -> () { world.flow.unlink(link) }
}

fn rates(world: &World, process: ProcessId, side: Side) -> Value {
    let streams = world.flow.recipe(process).streams.iter().filter(|stream| stream.side == side);
    Value::Map(
        streams.map(|s| (world.catalog.resource_name(s.resource).into(), s.rate.into())).collect(),
    )
}

fn replace_streams(
    world: &mut World,
    process: ProcessId,
    side: Side,
    given: &Value,
) -> Result<(), Box<Diagnostic>> {
    let mut streams = recipe::read_streams(world, given, side)?;
    streams.extend(world.flow.recipe(process).streams.iter().filter(|stream| stream.side != side));
    streams.sort_by_key(|stream| stream.side == Side::Push);
    world.flow.set_streams(process, streams).map_err(refuse)
}

fn set_rate(
    world: &mut World,
    process: ProcessId,
    side: Side,
    name: &str,
    rate: f64,
) -> Result<(), Box<Diagnostic>> {
    let resource = world.catalog.resource(name)?;
    let mode: FlowMode = world.flow.resource(resource).mode;
    let mut streams = world.flow.recipe(process).streams.clone();
    match streams.iter_mut().find(|stream| (stream.resource, stream.side) == (resource, side)) {
        Some(stream) => stream.rate = rate,
        None => streams.push(Stream::new(resource, side, rate, mode)),
    }
    world.flow.set_streams(process, streams).map_err(refuse)
}
