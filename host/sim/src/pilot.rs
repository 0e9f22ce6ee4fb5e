//! When the automatic pilot stages.

use crossfeed_flow::VesselId;

use crate::World;

pub(crate) fn should_stage(world: &mut World, vessel: VesselId) -> bool {
    let staging = world.staging(vessel);
    // A script that closes the throttle means to coast, not to throw every stage away.
    if staging.next.is_none() || world.vessel(vessel).throttle == 0.0 {
        return false;
    }
    world.thrust(vessel) == 0.0 || (staging.drops && !world.flow.thrust_needs_leaving_parts(vessel))
}
