//! When the automatic pilot stages.

use crossfeed_flow::{Network, VesselId};

use crate::World;

pub(crate) fn should_stage(world: &mut World, vessel: VesselId) -> bool {
    let staging = world.staging(vessel);
    // A script that closes the throttle means to coast, not to throw every stage away.
    staging.next.is_some()
        && world.vessel(vessel).throttle > 0.0
        && stage_is_spent(&mut world.flow, vessel, staging.drops)
}

/// Whether nothing burns, or the next stage `drops` only what no burning engine needs.
pub(crate) fn stage_is_spent(flow: &mut Network, vessel: VesselId, drops: bool) -> bool {
    flow.thrust(vessel) == 0.0 || (drops && !flow.thrust_needs_leaving_parts(vessel))
}
