//! Operations on a vessel: its totals, its parts, its throttle and its stages.

use std::rc::Rc;

use crossfeed_config::unknown;
use crossfeed_flow::{PartId, VesselId};

use super::operations;
use super::types::refuse;

operations! {
    /// The name from its file. What a stage drops has ` Debris` added.
    Always Get name(world: World, vessel: VesselId) -> Rc<str> { world.vessel(vessel).name.clone() }

    Scene Set name(world: World, vessel: VesselId, value: &str) -> () { world.vessel_mut(vessel).name = value.into() }

    /// False in the editor, and for the holder of a prefab.
    Always Get in_flight(world: World, vessel: VesselId) -> bool { world.vessel(vessel).in_flight }

    /// Whether it is in the editor.
    Always Get in_editor(world: World, vessel: VesselId) -> bool { world.vessel(vessel).in_editor }

    /// From 0 to 1. A dropped stage keeps the throttle that it had.
    Always Get throttle(world: World, vessel: VesselId) -> f64 { world.vessel(vessel).throttle }
    Flight Set throttle(host: Host, vessel: VesselId, value: f64) -> () {
        if !(0.0..=1.0).contains(&value) {
            return Err(refuse(format!("the throttle runs from 0 to 1, not to {value}")));
        }
        host.set_throttle(vessel, value)
    }

    /// Tonnes, with all that its tanks hold.
    Always Get mass(world: World, vessel: VesselId) -> f64 { world.flow.mass(vessel) }

    /// Funds, with all that its tanks hold.
    Always Get cost(world: World, vessel: VesselId) -> f64 { world.cost(vessel) }

    /// Kilonewtons, of all its engines together.
    Always Get thrust(world: World, vessel: VesselId) -> f64 { world.thrust(vessel) }

    /// Metres per second, since it became a vessel.
    Always Get delta_v_spent(world: World, vessel: VesselId) -> f64 { world.flow.delta_v_spent(vessel) }

    /// The stage that fires next, or nil if none is left.
    Always Get next_stage(world: World, vessel: VesselId) -> Option<i64> {
        world.staging(vessel).next.map(i64::from)
    }

    /// The part that has no parent. Only an empty editor has none.
    Always Get root(world: World, vessel: VesselId) -> Option<PartId> {
        world.flow.parts_of(vessel).first().map(|_| world.root(vessel))
    }

    /// Its parts, in the order of its file.
    Always Get parts(world: World, vessel: VesselId) -> Vec<PartId> { world.flow.parts_of(vessel).to_vec() }

    /// The part with this id. It is an error if there is none.
    Always Method part(world: World, vessel: VesselId, id: &str) -> PartId {
        let parts = &world.vessel(vessel).parts_by_id;
        *parts.get(id).ok_or_else(|| unknown("part id", id, parts.keys().map(|id| &**id)))?
    }

    /// The part with this id, or nil.
    Always Method find_part(world: World, vessel: VesselId, id: &str) -> Option<PartId> {
        world.vessel(vessel).parts_by_id.get(id).copied()
    }

    /// What all its tanks of a resource hold, locked ones too.
    Always Method amount(world: World, vessel: VesselId, resource: &str) -> f64 {
        world.flow.total(vessel, world.catalog.resource(resource)?).0
    }

    /// What all its tanks of a resource can hold.
    Always Method capacity(world: World, vessel: VesselId, resource: &str) -> f64 {
        world.flow.total(vessel, world.catalog.resource(resource)?).1
    }

    /// Fires the next stage. From a hook, that happens when the outermost hook returns.
    Flight Method stage(host: Host, vessel: VesselId) -> () { host.stage(vessel) }
}
