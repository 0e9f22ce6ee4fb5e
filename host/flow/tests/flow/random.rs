//! Seeded property tests. `CROSSFEED_SEEDS` multiplies the number of vessels tried.

use crossfeed_flow::*;
use fastrand::Rng;

use crate::model::{Model, Part};
use crate::rig::{A, B, C, Rig, run};

const RESOURCES: [ResourceId; 3] = [A, B, C];

fn seeds(count: u64) -> impl Iterator<Item = (u64, Rng)> {
    let factor = std::env::var("CROSSFEED_SEEDS").map_or(1, |text| text.parse().unwrap());
    (0..count * factor).map(|seed| (seed, Rng::with_seed(seed)))
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

fn mode(rng: &mut Rng) -> FlowMode {
    pick(rng, &FlowMode::NAMES).1
}

fn tank(rng: &mut Rng, resource: ResourceId, least_capacity: f64) -> Tank {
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

fn vessel(rng: &mut Rng, max_parts: usize, least_capacity: f64) -> Model {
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

fn add_processes(rng: &mut Rng, model: &mut Model, most: usize) {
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

fn build(model: &Model) -> Rig {
    let mut rig = Rig::new();
    for (index, part) in model.parts.iter().enumerate() {
        let id = if index == 0 { rig.root } else { rig.net.add_part(rig.vessel) };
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

fn amounts(net: &Network, model: &Model) -> Vec<f64> {
    let tanks = (0..model.tanks.len() as u32).map(|index| net.tank(TankId(index)));
    tanks.inspect(|t| assert!((0.0..=t.capacity).contains(&t.amount))).map(|t| t.amount).collect()
}

fn model_amounts(model: &Model) -> Vec<f64> {
    model.tanks.iter().map(|(_, tank)| tank.amount).collect()
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

/// Changes the vessel in one of the ways that a flight can, in the solver and in the model alike.
fn meddle(rng: &mut Rng, net: &mut Network, model: &mut Model) {
    let (index, other) = (rng.usize(..model.parts.len()), rng.usize(..model.parts.len()));
    let part = PartId(index as u32);
    match rng.u8(..12) {
        0 => {
            model.parts[index].crossfeed ^= true;
            net.set_crossfeed(part, model.parts[index].crossfeed);
        }
        1 | 2 => {
            model.parts[index].priority = rng.i32(-1..3) * 10;
            net.set_priority(part, model.parts[index].priority);
        }
        3 if model.root(index) == model.root(other) => {
            model.ducts.push((index, other));
            net.link(part, PartId(other as u32)).unwrap();
        }
        4 => {
            model.parts[index].parent = None;
            net.separate(net.vessel_of(part), &[part]);
        }
        _ if !model.tanks.is_empty() => {
            let index = rng.usize(..model.tanks.len());
            let old = model.tanks[index].1;
            let new = tank(rng, old.resource, 0.0);
            let refilled = Tank { amount: new.amount.min(old.capacity), ..old };
            model.tanks[index].1 = pick(rng, &[new, refilled, refilled]);
            net.set_tank(TankId(index as u32), model.tanks[index].1).unwrap();
        }
        _ => {}
    }
}

#[test]
fn requests_match_the_reference_on_random_vessels() {
    for (seed, mut rng) in seeds(300) {
        let rng = &mut rng;
        let mut model = vessel(rng, 24, 0.0);
        let mut net = build(&model).net;
        // Half of the vessels keep to one mode and see little change, so that pools grow and last.
        let steady = rng.bool().then(|| mode(rng));
        for _ in 0..200 {
            if rng.u8(..if steady.is_some() { 30 } else { 4 }) == 0 {
                meddle(rng, &mut net, &mut model);
            }
            let (part, resource) = (rng.usize(..model.parts.len()), pick(rng, &[A, A, A, B]));
            let amount = (rng.f64() - 0.5) * pick(rng, &[1.0, 10.0, 40.0, 200.0]);
            let mode = steady.unwrap_or_else(|| mode(rng));
            let moved = net.request(PartId(part as u32), resource, amount, Some(mode)).unwrap();
            let expected = model.request(part, resource, amount, mode);
            assert!((moved - expected).abs() < 1e-9, "seed {seed}: {moved} is not {expected}");
            assert!(distance(&amounts(&net, &model), &model_amounts(&model)) < 1e-9, "seed {seed}");
        }
    }
}

#[test]
fn processes_match_many_tiny_fairly_shared_steps() {
    for (seed, mut rng) in seeds(150) {
        // The reference passes flow on through a tank's contents, so it needs some capacity.
        let mut model = vessel(&mut rng, 6, 2.0);
        add_processes(&mut rng, &mut model, 6);
        // What is in transit would keep a loop turning that the rules stop, so make none.
        for (_, recipe) in &mut model.processes {
            let mut resources: Vec<_> = recipe.streams.iter().map(|s| s.resource).collect();
            resources.sort();
            recipe.streams.sort_by_key(|stream| stream.side == Side::Push);
            recipe
                .streams
                .iter_mut()
                .zip(resources)
                .for_each(|(s, resource)| s.resource = resource);
        }
        // A loop can also run through room: one output waits for a process that waits for the other.
        let count =
            |recipe: &Recipe, side| recipe.streams.iter().filter(|s| s.side == side).count();
        if model.processes.iter().any(|(_, recipe)| count(recipe, Side::Pull) > 1) {
            for (_, recipe) in model.processes.iter_mut().filter(|it| count(&it.1, Side::Push) > 1)
            {
                recipe.streams.iter_mut().for_each(|s| s.dump = s.side == Side::Push);
            }
        }
        let mut rig = build(&model);
        rig.run(10.0);
        model.run(10.0, 1200, 100);
        let gap = distance(&amounts(&rig.net, &model), &model_amounts(&model));
        assert!(gap < 0.2, "seed {seed}: a tank is off by {gap}");
    }
}

#[test]
fn processes_make_and_lose_nothing() {
    for (seed, mut rng) in seeds(1000) {
        let mut model = vessel(&mut rng, 10, 0.0);
        add_processes(&mut rng, &mut model, 12);
        model.processes.iter_mut().flat_map(|(_, r)| &mut r.streams).for_each(|s| s.dump = false);
        let Rig { mut net, vessel, .. } = build(&model);
        let mut ledger = RESOURCES.map(|resource| net.total(vessel, resource).0);
        for _ in 0..40 {
            let step = net.next_event(vessel).min(3.0);
            for id in net.processes_of(vessel).to_vec() {
                let achieved = net.achieved(id);
                for s in &net.recipe(id).streams {
                    let sign = if s.side == Side::Pull { -1.0 } else { 1.0 };
                    ledger[s.resource.index()] += sign * s.rate * achieved * step;
                }
            }
            net.advance(vessel, step);
            let (asked, mode) = ((rng.f64() - 0.5) * pick(&mut rng, &[0.0, 10.0]), mode(&mut rng));
            ledger[0] -= net.request(PartId(0), A, asked, Some(mode)).unwrap();
        }
        let mut held = [0.0; 3];
        for ((_, tank), amount) in model.tanks.iter().zip(amounts(&net, &model)) {
            held[tank.resource.index()] += amount;
        }
        assert!(distance(&held, &ledger) < 1e-8, "seed {seed}: {held:?} is not {ledger:?}");
    }
}

/// Flies a tangled vessel at once, and again in ticks with its processes shuffled.
fn assert_repeatable(seed: u64, adjust: fn(&mut Rng, &mut Recipe)) {
    let rng = &mut Rng::with_seed(seed);
    let mut model = vessel(rng, 10, 0.0);
    add_processes(rng, &mut model, 12);
    model.processes.iter_mut().for_each(|(_, recipe)| adjust(rng, recipe));
    let mut at_once = build(&model);
    at_once.run(50.0);
    rng.shuffle(&mut model.processes);
    let Rig { mut net, vessel, .. } = build(&model);
    (0..100).for_each(|_| _ = run(&mut net, vessel, 0.5));
    let gap = distance(&amounts(&at_once.net, &model), &amounts(&net, &model));
    assert!(gap < 1e-9, "seed {seed}: a tank is off by {gap}");
}

#[test]
fn processes_depend_on_neither_the_length_of_ticks_nor_their_order() {
    seeds(1000).for_each(|(seed, _)| assert_repeatable(seed, |_, _| {}));
}

#[test]
fn nor_do_loops_that_balance_in_several_ways_or_are_hard_to_balance() {
    for seed in [31218, 32809, 65837, 94594, 109800, 122954, 184432, 194477, 197073] {
        assert_repeatable(seed, |_, _| {});
    }
}

#[test]
fn nor_do_tapers_and_converters_that_stop_short_of_full() {
    let adjust = |rng: &mut Rng, recipe: &mut Recipe| {
        let reserve = pick(rng, &[0.0, 0.05]);
        let outputs = recipe.streams.iter_mut().filter(|stream| stream.side == Side::Push);
        outputs.for_each(|stream| stream.reserve = reserve);
        recipe.taper = (rng.u8(..6) == 0).then(|| [0.3, 1.0, 0.6, 0.8].into());
    };
    seeds(1000).for_each(|(seed, _)| assert_repeatable(seed, adjust));
}

/// Several reserves can hold one loop at once. It then balances along a whole line.
#[test]
fn nor_do_loops_that_many_reserves_hold() {
    let adjust = |rng: &mut Rng, recipe: &mut Recipe| {
        recipe.streams.iter_mut().for_each(|it| it.reserve = pick(rng, &[0.0, 0.0, 0.05, 0.3]));
        recipe.taper = (rng.u8(..6) == 0).then(|| [0.3, 1.0, 0.6, 0.8].into());
    };
    seeds(1000).for_each(|(seed, _)| assert_repeatable(seed, adjust));
    // Here events crowd ever closer together.
    assert_repeatable(27818, adjust);
}
