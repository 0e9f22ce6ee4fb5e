//! Operations that build a vessel in the editor.

use crossfeed_flow::{PartId, VesselId};
use crossfeed_sdk::Value;

use super::operations;
use super::types::refuse;
use crate::world::TheWorld;

operations! {
    /// Leaves the scene, and opens a vessel in the editor: what `launch` takes, or nil for an empty one.
    Script Method edit(host: Host, _it: TheWorld, vessel: Option<Value>) -> VesselId {
        host.edit(vessel.map(|given| host.blueprint_of(&given)).transpose()?.as_ref())?
    }

    /// Adds a part by its config's name. The first is the root, and has no parent. `attach` is as in
    /// a vessel file.
    Editor Method add(host: Host, vessel: VesselId, name: &str, parent: Option<PartId>, attach: Option<&str>) -> PartId {
        host.add_part(vessel, name, parent, attach)?
    }

    /// Closes the editor, and returns the vessel in flight that its modules' saved state makes.
    Editor Method launch(host: Host, vessel: VesselId) -> VesselId { host.launch_edited(vessel)? }

    /// Moves it, with all that hangs on it, to another parent.
    Editor Method attach(host: Host, part: PartId, parent: PartId, attach: Option<&str>) -> () {
        host.move_subtree(part, parent, attach)?
    }

    /// Copies it as it is now, with all that hangs on it, onto a parent, or else onto its own.
    Editor Method copy(host: Host, part: PartId, parent: Option<PartId>, attach: Option<&str>) -> PartId {
        let parent = parent.or(host.world().flow.parent(part));
        host.copy_subtree(part, parent.ok_or_else(|| refuse("a copy of the root needs a parent"))?, attach)?
    }

    /// Removes it, its counterparts, and all that hangs on them.
    Editor Method delete(host: Host, part: PartId) -> () { host.delete(part) }

    /// How many of it and its counterparts hang on its parent.
    Always Get symmetry(world: World, part: PartId) -> i64 { world.ring_of(part).len() as i64 }
    Editor Set symmetry(host: Host, part: PartId, value: i64) -> () {
        let count = usize::try_from(value).ok().filter(|&count| count > 0);
        host.set_symmetry(part, count.ok_or_else(|| refuse(format!("it must be 1 or more, not {value}")))?)?
    }

    Editor Set target(host: Host, part: PartId, value: Option<PartId>) -> () { host.set_target(part, value)? }

    Editor Set id(host: Host, part: PartId, value: &str) -> () { host.world_mut().rename_part(part, value)? }
}
