//! Random vessels. `CROSSFEED_SEEDS` multiplies the number that each test tries.

use crossfeed_flow::*;
use fastrand::Rng;

use crate::model::{Model, Part};
use crate::rig::{A, B, C, Rig};

pub const RESOURCES: [ResourceId; 3] = [A, B, C];

pub fn seeds(count: u64) -> impl Iterator<Item = (u64, Rng)> {
    let factor = std::env::var("CROSSFEED_SEEDS").map_or(1, |text| text.parse().unwrap());
    (0..count * factor).map(|seed| (seed, Rng::with_seed(seed)))
}

pub fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

pub fn mode(rng: &mut Rng) -> FlowMode {
    pick(rng, &FlowMode::NAMES).1
}

pub fn tank(rng: &mut Rng, resource: ResourceId, least_capacity: f64) -> Tank {
    let any = 1.0 + rng.f64() * 20.0;
    let capacity = pick(rng, &[least_capacity, 10.0, 10.0, any, any]);
    let some = rng.f64();
    Tank {
        resource,
        amount: capacity * pick(rng, &[0.0, 1.0, some]),
        capacity,
        locked: rng.u8(..10) == 0,
        direction: if rng.u8(..6) == 0 { pick(rng, &Direction::NAMES).1 } else { Direction::Both },
    }
}

pub fn vessel(rng: &mut Rng, max_parts: usize, least_capacity: f64) -> Model {
    let mut model = Model::default();
    let count = rng.usize(2..=max_parts);
    for index in 0..count {
        model.parts.push(Part {
            parent: (index > 0).then(|| rng.usize(..index)),
            joint_open: rng.u8(..10) > 0,
            crossfeed: rng.u8(..4) > 0,
            priority: pick(rng, &[-10, -10, -10, 0, 10]),
        });
        for resource in RESOURCES {
            if rng.bool() {
                model.tanks.push((index, tank(rng, resource, least_capacity)));
            }
        }
    }
    model.ducts =
        (0..rng.usize(..count)).map(|_| (rng.usize(..count), rng.usize(..count))).collect();
    model
}

pub fn add_processes(rng: &mut Rng, model: &mut Model, most: usize) {
    for _ in 0..rng.usize(1..=most) {
        let mut resources = RESOURCES;
        rng.shuffle(&mut resources);
        let count = pick(rng, &[1, 1, 2, 2, 3]);
        let stream = |&resource| {
            let side = pick(rng, &Side::BOTH);
            let dump = side == Side::Push && rng.u8(..4) == 0;
            Stream { dump, ..Stream::new(resource, side, 0.2 + 3.0 * rng.f64(), mode(rng)) }
        };
        let recipe = Recipe {
            streams: resources[..count].iter().map(stream).collect(),
            ..Recipe::default()
        };
        model.processes.push((rng.usize(..model.parts.len()), recipe));
    }
}

pub fn build(model: &Model) -> Rig {
    let mut rig = Rig::new();
    model.parts.iter().skip(1).for_each(|_| _ = rig.net.add_part(rig.vessel));
    for (id, part) in (0..).map(PartId).zip(&model.parts) {
        if let Some(parent) = part.parent {
            rig.net.attach(id, PartId(parent as u32), part.joint_open);
        }
        rig.net.set_crossfeed(id, part.crossfeed);
        rig.net.set_priority(id, part.priority);
    }
    for &(part, tank) in &model.tanks {
        rig.net.add_tank(PartId(part as u32), tank).unwrap();
    }
    for &(from, to) in &model.ducts {
        rig.net.link(PartId(from as u32), PartId(to as u32));
    }
    for (part, recipe) in &model.processes {
        rig.net.add_process(PartId(*part as u32), recipe.clone()).unwrap();
    }
    rig
}

pub fn amounts(net: &Network, model: &Model) -> Vec<f64> {
    let tanks = (0..model.tanks.len() as u32).map(|index| net.tank(TankId(index)));
    tanks.inspect(|t| assert!((0.0..=t.capacity).contains(&t.amount))).map(|t| t.amount).collect()
}

pub fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}
