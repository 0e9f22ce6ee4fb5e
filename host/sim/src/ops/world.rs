//! Operations on the world: the clock, the environment, the database and the log.

use crossfeed_config::Diagnostic;
use crossfeed_flow::quantity;
use crossfeed_sdk::Value;

use super::operations;
use super::types::refuse;
use crate::environment::Environment;
use crate::schema::curve_from;
use crate::world::{NodeId, TheWorld};
use crate::{Host, Scene, names};

const LOG_LEVELS: [(&str, log::Level); 4] = {
    use log::Level::*;
    [("debug", Debug), ("info", Info), ("warn", Warn), ("error", Error)]
};

operations! {
    /// Seconds since the run began, or as its save counts them.
    Always Get time(world: World, _it: TheWorld) -> f64 { world.time }

    /// The air's pressure, in atmospheres.
    Always Get pressure(world: World, _it: TheWorld) -> f64 { world.environment.pressure }
    Script Set pressure(host: Host, _it: TheWorld, value: f64) -> () {
        let pressure = quantity("pressure", value).map_err(refuse)?;
        change(host, |air| air.pressure = pressure)
    }

    /// The air's density, relative to sea level. Until it is set, it is 0.92 times the pressure.
    Always Get density(world: World, _it: TheWorld) -> f64 { world.environment.density() }
    Script Set density(host: Host, _it: TheWorld, value: f64) -> () {
        let density = Some(quantity("density", value).map_err(refuse)?);
        change(host, |air| air.density = density)
    }

    /// The speed through the air, as a Mach number.
    Always Get mach(world: World, _it: TheWorld) -> f64 { world.environment.mach }
    Script Set mach(host: Host, _it: TheWorld, value: f64) -> () {
        let mach = quantity("Mach number", value).map_err(refuse)?;
        change(host, |air| air.mach = mach)
    }

    /// Sunlight, as a fraction of that at home.
    Always Get sunlight(world: World, _it: TheWorld) -> f64 { world.environment.sunlight }
    Script Set sunlight(host: Host, _it: TheWorld, value: f64) -> () {
        let sunlight = quantity("sunlight", value).map_err(refuse)?;
        change(host, |air| air.sunlight = sunlight)
    }

    /// `editor` while that is open, and else `flight`.
    Always Get scene(world: World, _it: TheWorld) -> &str {
        world.editing.map_or(Scene::Flight, |_| Scene::Editor).name()
    }

    /// Every top-level node of a type in the patched database, in order.
    Always Method configs(host: Host, _it: TheWorld, kind: &str) -> Vec<NodeId> { configs(host, kind, None)? }

    /// The first of those with this `name`, or nil.
    Always Method config(host: Host, _it: TheWorld, kind: &str, name: &str) -> Option<NodeId> {
        configs(host, kind, Some(name))?.first().copied()
    }

    /// Makes a curve from a list of keys, each `{x, y}` or `{x, y, in, out}`. It has `evaluate(x)`.
    Always Method curve(_world: World, _it: TheWorld, keys: Value) -> Value {
        curve_from(&keys).ok_or_else(|| refuse("it takes a list of keys, each of two or four numbers"))?
    }

    /// The tonnes that one unit of a resource weighs.
    Always Method density_of(world: World, _it: TheWorld, resource: &str) -> f64 {
        world.catalog.resource_def(world.catalog.resource(resource)?).flow.density
    }

    /// The funds that one unit of a resource costs.
    Always Method cost_of(world: World, _it: TheWorld, resource: &str) -> f64 {
        world.catalog.resource_def(world.catalog.resource(resource)?).unit_cost
    }

    /// Writes to the log, at the level `debug`, `info`, `warn` or `error`.
    Always Method log(world: World, _it: TheWorld, level: &str, message: &str) -> () {
        world.log(names::find("log level", level, &LOG_LEVELS)?, message)
    }
}

fn change(host: &Host, set: impl FnOnce(&mut Environment)) {
    let mut environment = host.world().environment;
    set(&mut environment);
    host.world_mut().set_environment(environment);
    host.publish("environment", || Value::record([]));
}

/// Notes who asked, so that a reload can start it anew when the answer changes.
fn configs(host: &Host, kind: &str, name: Option<&str>) -> Result<Vec<NodeId>, Diagnostic> {
    let world = &mut *host.world_mut();
    match host.caller() {
        Some(module) => {
            _ = world.config_readers.insert((kind.into(), world.module(module).name.clone()))
        }
        None if host.in_script() => {}
        None => return Err("ask in a hook, such as on_load, and not while the file loads".into()),
    }
    let nodes =
        world.catalog.configs_of(kind).filter(|node| name.is_none() || node.value("name") == name);
    Ok(nodes.map(|node| world.nodes.config(node)).collect())
}
