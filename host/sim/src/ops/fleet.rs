//! Operations that launch, save, load, unload, dock and destroy vessels.

use crossfeed_flow::{PartId, VesselId};
use crossfeed_sdk::Value;

use super::operations;
use super::types::refuse;
use crate::blueprint::{MAX_PARTS, too_many_parts};
use crate::host::Change;
use crate::world::TheWorld;

operations! {
    /// The vessel that was launched or chosen last, or the one in the editor.
    Always Get active_vessel(world: World, _it: TheWorld) -> Option<VesselId> { world.active }
    Script Set active_vessel(host: Host, _it: TheWorld, value: VesselId) -> () {
        if host.world().editing != Some(value) {
            host.reload_vessel(value)?;
        }
        let world = &mut *host.world_mut();
        if world.vessel(value).scene().is_some() && world.active.replace(value) != Some(value) {
            world.record_launch(value);
        }
    }

    /// Every vessel in flight, loaded or not, oldest first.
    Always Get vessels(world: World, _it: TheWorld) -> Vec<VesselId> { world.flying.clone() }

    /// The first vessel of this name. It is an error if there is none.
    Always Method vessel(world: World, _it: TheWorld, name: &str) -> VesselId { world.vessel_named(name)? }

    /// Launches a vessel and makes it the active one. It takes the path of a file, or a table in
    /// the shape of a vessel file.
    Script Method launch(host: Host, _it: TheWorld, vessel: Value) -> VesselId { host.launch(&host.blueprint_of(&vessel)?)? }

    /// Closes the editor, and unloads every vessel in flight.
    Script Method leave_scene(host: Host, _it: TheWorld) -> () { host.leave_scene_saving() }

    /// Writes every vessel to an `.sfs` file.
    Script Method save(host: Host, _it: TheWorld, path: &str) -> () { host.files()?.save(host, path, None)? }

    /// Goes on from an `.sfs` file, in place of all that there is. Returns the active vessel.
    Script Method load(host: Host, _it: TheWorld, path: &str) -> Option<VesselId> {
        host.resume(host.files()?.game(host, path)?);
        host.world().active
    }

    /// Writes it to a `.craft` or `.toml` file.
    Script Method save(host: Host, vessel: VesselId, path: &str) -> () { host.files()?.save(host, path, Some(vessel))? }

    /// False while it is unloaded.
    Always Get loaded(world: World, vessel: VesselId) -> bool { world.vessel(vessel).unloaded_at.is_none() }

    /// Saves its modules and ends their instances. Its processes run on.
    Script Method unload(host: Host, vessel: VesselId) -> () {
        if !host.world().vessel(vessel).in_flight {
            return Err(refuse("only a vessel in flight can be unloaded"));
        }
        host.unload(vessel)
    }

    /// Gives it its modules again. `state.away` tells `on_start` for how long it was unloaded.
    Script Method load(host: Host, vessel: VesselId) -> () { host.reload_vessel(vessel)? }

    /// Takes it out of the world.
    Script Method remove(host: Host, vessel: VesselId) -> () {
        if host.world().vessel(vessel).scene().is_some() {
            host.remove_vessel(vessel)
        }
    }

    /// Joins it to a part of another vessel. The active vessel lives on, or else its own.
    Flight Method dock(host: Host, part: PartId, other: PartId) -> () {
        let world = host.world();
        if world.flow.vessel_of(part) == world.flow.vessel_of(other) || !world.home(other).is_flown() {
            return Err(refuse("the other part must be on another vessel, in flight and loaded"));
        }
        if !world.can_dock(part, other) {
            return Err(refuse("one of the two parts is docked already"));
        }
        let size = |part| world.flow.parts_of(world.flow.vessel_of(part)).len();
        if size(part) + size(other) > MAX_PARTS {
            return Err(too_many_parts().into());
        }
        drop(world);
        host.change(Change::Dock(part, other))
    }

    /// The part that it is docked to, or nil.
    Always Get docked_to(world: World, part: PartId) -> Option<PartId> {
        world.docked_joint(part).and_then(|guest| if guest == part { world.flow.parent(part) } else { Some(guest) })
    }

    /// Cuts the joint that `dock` made. What leaves has the name and the root that it came with.
    Flight Method undock(host: Host, part: PartId) -> () {
        host.world().docked_joint(part).ok_or_else(|| refuse("the part is not docked"))?;
        host.change(Change::Undock(part))
    }

    /// Destroys it, with what it holds. What hung on it becomes debris.
    Flight Method explode(host: Host, part: PartId) -> () { host.change(Change::Explode(part)) }
}
