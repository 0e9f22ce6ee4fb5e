use crossfeed_flow::{VesselId, quantity};
use crossfeed_sdk::Value;

use super::operations;
use super::types::{TheWorld, refuse};
use crate::names;
use crate::world::Environment;

const LOG_LEVELS: [(&str, log::Level); 4] = {
    use log::Level::*;
    [("debug", Debug), ("info", Info), ("warn", Warn), ("error", Error)]
};

operations! {
    /// Seconds since the run began.
    Always Get time(world: World, _it: TheWorld) -> f64 { world.time }

    /// The air's pressure, in atmospheres.
    Always Get pressure(world: World, _it: TheWorld) -> f64 { world.environment.pressure }
    Script Set pressure(world: World, _it: TheWorld, value: f64) -> () {
        let pressure = quantity("pressure", value).map_err(refuse)?;
        world.set_environment(Environment { pressure, ..world.environment })
    }

    /// The air's density, relative to sea level. Until it is set, it is 0.92 times the pressure.
    Always Get density(world: World, _it: TheWorld) -> f64 { world.environment.density() }
    Script Set density(world: World, _it: TheWorld, value: f64) -> () {
        let density = Some(quantity("density", value).map_err(refuse)?);
        world.set_environment(Environment { density, ..world.environment })
    }

    /// The speed through the air, as a Mach number.
    Always Get mach(world: World, _it: TheWorld) -> f64 { world.environment.mach }
    Script Set mach(world: World, _it: TheWorld, value: f64) -> () {
        let mach = quantity("Mach number", value).map_err(refuse)?;
        world.set_environment(Environment { mach, ..world.environment })
    }

    /// Sunlight, as a fraction of that at home.
    Always Get sunlight(world: World, _it: TheWorld) -> f64 { world.environment.sunlight }
    Script Set sunlight(world: World, _it: TheWorld, value: f64) -> () {
        world.environment.sunlight = quantity("sunlight", value).map_err(refuse)?
    }

    /// The vessel that was launched last.
    Always Get active_vessel(world: World, _it: TheWorld) -> Option<VesselId> { world.active }

    /// Every vessel in flight, oldest first.
    Always Get vessels(world: World, _it: TheWorld) -> Vec<VesselId> { world.flying.clone() }

    /// The tonnes that one unit of a resource weighs.
    Always Method density_of(world: World, _it: TheWorld, resource: &str) -> f64 {
        world.catalog.resource_def(world.catalog.resource(resource)?).flow.density
    }

    /// Launches a vessel and makes it the active one. It takes the path of a file, or a table in
    /// the shape of a vessel file.
    Script Method launch(host: Host, _it: TheWorld, vessel: Value) -> VesselId {
        host.launch_for_script(&vessel)?
    }

    /// Writes to the log, at the level `debug`, `info`, `warn` or `error`.
    Always Method log(world: World, _it: TheWorld, level: &str, message: &str) -> () {
        let level = names::find("log level", level, &LOG_LEVELS)?;
        let speaker = world.caller.map(|id| world.module(id)).map(|module| {
            format!("{} on {}: ", module.name, world.part(module.part).id)
        });
        log::log!(target: "mods", level, "[{:.2} s] {}{message}", world.time, speaker.unwrap_or_default())
    }
}
