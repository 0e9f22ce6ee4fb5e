//! Seeded property tests, against the reference solver.

use crossfeed_flow::*;
use fastrand::Rng;

use crate::generate::*;
use crate::model::Model;
use crate::rig::{A, B, Rig};

fn model_amounts(model: &Model) -> Vec<f64> {
    model.tanks.iter().map(|(_, tank)| tank.amount).collect()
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
        let mut reserved = model.clone();
        let streams = reserved.processes.iter_mut().flat_map(|(_, recipe)| &mut recipe.streams);
        streams.for_each(|stream| stream.reserve = pick(&mut rng, &[0.0, 0.05, 0.3]));
        for mut model in [model, reserved] {
            let mut rig = build(&model);
            rig.run(10.0);
            model.run(10.0, 1200, 100);
            let gap = distance(&amounts(&rig.net, &model), &model_amounts(&model));
            assert!(gap < 0.2, "seed {seed}: a tank is off by {gap}");
        }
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
