//! Builds small vessels by hand.

use crossfeed_flow::*;

pub struct Rig {
    pub net: Network,
    pub vessel: VesselId,
    pub root: PartId,
}

pub const A: ResourceId = ResourceId(0);
pub const B: ResourceId = ResourceId(1);
pub const C: ResourceId = ResourceId(2);

impl Rig {
    /// A root part, and three resources that reach the whole vessel.
    pub fn new() -> Rig {
        let mut net = Network::default();
        for _ in 0..3 {
            net.add_resource(Resource { density: 0.005, mode: FlowMode::AllVessel });
        }
        let vessel = net.add_vessel();
        let root = net.add_part(vessel);
        Rig { net, vessel, root }
    }

    pub fn part(&mut self, parent: PartId) -> PartId {
        let part = self.net.add_part(self.vessel);
        self.net.attach(part, parent, true);
        part
    }

    pub fn tank_in(
        &mut self,
        part: PartId,
        resource: ResourceId,
        amount: f64,
        capacity: f64,
    ) -> TankId {
        self.net.add_tank(part, Tank::new(resource, amount, capacity)).unwrap()
    }

    /// A tank in a new part on the root.
    pub fn tank(&mut self, resource: ResourceId, amount: f64, capacity: f64) -> TankId {
        let part = self.part(self.root);
        self.tank_in(part, resource, amount, capacity)
    }

    pub fn edit(&mut self, id: TankId, change: impl FnOnce(&mut Tank)) {
        let mut tank = self.net.tank(id);
        change(&mut tank);
        self.net.set_tank(id, tank).unwrap();
    }

    pub fn prioritise(&mut self, tank: TankId, priority: i32) {
        self.net.set_priority(self.net.part_of_tank(tank), priority);
    }

    pub fn amounts<const N: usize>(&self, tanks: [TankId; N]) -> [f64; N] {
        tanks.map(|tank| self.net.tank(tank).amount)
    }

    /// Asks for resource A.
    pub fn ask(&mut self, part: PartId, amount: f64, mode: FlowMode) -> f64 {
        self.net.request(part, A, amount, Some(mode)).unwrap()
    }

    /// A process on the root. Negative rates are inputs.
    pub fn process(&mut self, rates: &[(ResourceId, f64)]) -> ProcessId {
        self.net.add_process(self.root, recipe(rates)).unwrap()
    }

    /// Returns the number of steps that it took.
    pub fn run(&mut self, seconds: f64) -> usize {
        run(&mut self.net, self.vessel, seconds)
    }
}

pub fn recipe(rates: &[(ResourceId, f64)]) -> Recipe {
    let stream = |&(resource, rate): &(ResourceId, f64)| {
        let side = if rate < 0.0 { Side::Pull } else { Side::Push };
        Stream::new(resource, side, rate.abs(), FlowMode::StagePriority)
    };
    Recipe { streams: rates.iter().map(stream).collect(), ..Recipe::default() }
}

pub fn run(net: &mut Network, vessel: VesselId, mut seconds: f64) -> usize {
    let mut steps = 0;
    while seconds > 0.0 {
        let step = net.next_event(vessel).min(seconds);
        net.advance(vessel, step);
        seconds -= step;
        steps += 1;
        assert!(steps < 10_000, "the solver chatters");
    }
    steps
}

#[track_caller]
pub fn assert_near<const N: usize>(actual: [f64; N], expected: [f64; N]) {
    let near = actual.iter().zip(expected).all(|(a, e)| (a - e).abs() <= 1e-9 * e.abs().max(1.0));
    assert!(near, "{actual:?} is not {expected:?}");
}
