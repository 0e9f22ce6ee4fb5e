//! The network of the tick benchmarks' vessels, for a baseline that has no host.

use crossfeed_flow::{FlowMode, Network, PartId, Resource, ResourceId, Tank};

/// A stack of parts, each half full of fuel and with an empty battery.
pub fn chain(length: usize) -> (Network, Vec<PartId>, [ResourceId; 2]) {
    let mut net = Network::default();
    let fuel = net.add_resource(Resource { density: 0.005, mode: FlowMode::Crossfeed });
    let charge = net.add_resource(Resource { density: 0.0, mode: FlowMode::StagePriority });
    let vessel = net.add_vessel();
    let parts: Vec<PartId> = (0..length).map(|_| net.add_part(vessel)).collect();
    parts.windows(2).for_each(|pair| net.attach(pair[1], pair[0], true));
    for &part in &parts {
        net.add_tank(part, Tank::new(fuel, 5e5, 1e6)).unwrap();
        net.add_tank(part, Tank::new(charge, 0.0, 1e6)).unwrap();
    }
    (net, parts, [fuel, charge])
}
