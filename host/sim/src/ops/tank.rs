//! The properties of a tank.

use std::rc::Rc;

use crossfeed_flow::{PartId, Tank, TankId};

use super::operations;
use super::types::refuse;
use crate::names;

operations! {
    /// The name of what it holds.
    Always Get resource(world: World, tank: TankId) -> Rc<str> {
        world.catalog.resource_name(world.flow.tank(tank).resource)
    }

    /// The part that it is in.
    Always Get part(world: World, tank: TankId) -> PartId { world.flow.part_of_tank(tank) }

    /// Units. What is set is held between 0 and the capacity, and no lock prevents it.
    Always Get amount(world: World, tank: TankId) -> f64 { world.flow.tank(tank).amount }
    Always Set amount(world: World, tank: TankId, amount: f64) -> () {
        world.flow.set_tank(tank, Tank { amount, ..world.flow.tank(tank) }).map_err(refuse)?
    }

    /// Units. What no longer fits is lost.
    Always Get capacity(world: World, tank: TankId) -> f64 { world.flow.tank(tank).capacity }
    Always Set capacity(world: World, tank: TankId, capacity: f64) -> () {
        world.flow.set_tank(tank, Tank { capacity, ..world.flow.tank(tank) }).map_err(refuse)?
    }

    /// A locked tank is out of reach in every flow mode.
    Always Get locked(world: World, tank: TankId) -> bool { world.flow.tank(tank).locked }
    Always Set locked(world: World, tank: TankId, locked: bool) -> () {
        world.flow.set_tank(tank, Tank { locked, ..world.flow.tank(tank) }).map_err(refuse)?
    }

    /// `Both`, `In` for pushes only, `Out` for pulls only, or `None`.
    Always Get direction(world: World, tank: TankId) -> &str { world.flow.tank(tank).direction.name() }
    Always Set direction(world: World, tank: TankId, name: &str) -> () {
        let direction = names::direction(name)?;
        world.flow.set_tank(tank, Tank { direction, ..world.flow.tank(tank) }).map_err(refuse)?
    }
}
