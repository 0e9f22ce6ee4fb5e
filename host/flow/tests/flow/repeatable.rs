//! Tangles of processes end the same, whatever the length of the ticks and the order of the parts.

use crossfeed_flow::*;
use fastrand::Rng;

use crate::generate::*;
use crate::model::{Model, Part};
use crate::rig::{Rig, run};

type Adjust = fn(&mut Rng, &mut Model);

fn taper(rng: &mut Rng, recipe: &mut Recipe) {
    recipe.taper = (rng.u8(..6) == 0).then(|| [0.3, 1.0, 0.6, 0.8].into());
}

fn stop_short_of_full(rng: &mut Rng, model: &mut Model) {
    for (_, recipe) in &mut model.processes {
        let reserve = pick(rng, &[0.0, 0.05]);
        let outputs = recipe.streams.iter_mut().filter(|stream| stream.side == Side::Push);
        outputs.for_each(|stream| stream.reserve = reserve);
        taper(rng, recipe);
    }
}

fn add_reserves(rng: &mut Rng, model: &mut Model) {
    for (_, recipe) in &mut model.processes {
        recipe.streams.iter_mut().for_each(|it| it.reserve = pick(rng, &[0.0, 0.0, 0.05, 0.3]));
        taper(rng, recipe);
    }
}

/// Numbers as people choose them, which make for exact ties.
fn round_off(_: &mut Rng, model: &mut Model) {
    let streams = model.processes.iter_mut().flat_map(|(_, recipe)| &mut recipe.streams);
    streams.for_each(|stream| stream.rate = stream.rate.ceil().min(2.0));
    for (_, tank) in model.tanks.iter_mut().filter(|(_, tank)| tank.capacity > 0.0) {
        let halves = (2.0 * tank.amount / tank.capacity).round();
        tank.capacity = (tank.capacity / 10.0).ceil() * 10.0;
        tank.amount = halves / 2.0 * tank.capacity;
    }
}

/// Adds a copy of all but the root, with some of its tanks at other levels.
fn mirror(rng: &mut Rng, model: &mut Model) {
    let Model { parts, tanks, ducts, processes } = model.clone();
    let twin = |part: usize| if part == 0 { 0 } else { part + parts.len() - 1 };
    model.parts.extend(parts[1..].iter().map(|it| Part { parent: it.parent.map(twin), ..*it }));
    for (part, tank) in tanks.into_iter().filter(|&(part, _)| part > 0) {
        let amount = if rng.bool() { tank.amount } else { tank.capacity * rng.f64() };
        model.tanks.push((twin(part), Tank { amount, ..tank }));
    }
    model.ducts.extend(ducts.into_iter().map(|(from, to)| (twin(from), twin(to))));
    let copied = processes.into_iter().filter(|&(part, _)| part > 0);
    model.processes.extend(copied.map(|(part, recipe)| (twin(part), recipe)));
}

fn tangle(rng: &mut Rng, adjustments: &[Adjust]) -> Model {
    let mut model = vessel(rng, 10, 0.0);
    add_processes(rng, &mut model, 12);
    adjustments.iter().for_each(|adjust| adjust(rng, &mut model));
    model
}

/// The same vessel with all but its root listed in another order, and where each tank went.
fn shuffled(rng: &mut Rng, model: &Model) -> (Model, Vec<usize>) {
    let mut other = model.clone();
    rng.shuffle(&mut other.processes);
    let mut parts: Vec<usize> = (0..model.parts.len()).collect();
    rng.shuffle(&mut parts[1..]);
    for (part, &place) in model.parts.iter().zip(&parts) {
        other.parts[place] = Part { parent: part.parent.map(|parent| parts[parent]), ..*part };
    }
    let mut tanks: Vec<usize> = (0..model.tanks.len()).collect();
    rng.shuffle(&mut tanks);
    for (&(part, tank), &place) in model.tanks.iter().zip(&tanks) {
        other.tanks[place] = (parts[part], tank);
    }
    other.ducts.iter_mut().for_each(|(from, to)| (*from, *to) = (parts[*from], parts[*to]));
    other.processes.iter_mut().for_each(|(part, _)| *part = parts[*part]);
    rng.shuffle(&mut other.ducts);
    (other, tanks)
}

/// Flies a tangled vessel at once, and again shuffled and in ticks, with an interruption before each.
fn assert_unmoved_by(interrupt: fn(&mut Network), seed: u64, adjustments: &[Adjust]) {
    let rng = &mut Rng::with_seed(seed);
    let model = tangle(rng, adjustments);
    let mut at_once = build(&model);
    at_once.run(50.0);
    let (other, places) = shuffled(rng, &model);
    let Rig { mut net, vessel, .. } = build(&other);
    for _ in 0..100 {
        interrupt(&mut net);
        run(&mut net, vessel, 0.5);
    }
    let ticked = amounts(&net, &other);
    let ticked: Vec<f64> = places.iter().map(|&place| ticked[place]).collect();
    let gap = distance(&amounts(&at_once.net, &model), &ticked);
    assert!(gap < 1e-9, "seed {seed}: a tank is off by {gap}");
}

/// Tries a number of seeds from 0, and some that are known to be hard.
fn assert_repeatable(count: u64, hard: &[u64], adjustments: &[Adjust]) {
    for seed in seeds(count).map(|(seed, _)| seed).chain(hard.iter().copied()) {
        assert_unmoved_by(|_| {}, seed, adjustments);
    }
}

#[test]
fn plain_processes() {
    let hard = [31218, 32809, 65837, 94594, 109800, 122954, 184432, 194477, 197073];
    assert_repeatable(1000, &hard, &[]);
}

#[test]
fn tapers_and_converters_that_stop_short_of_full() {
    assert_repeatable(1000, &[14419, 22866, 59087, 88611, 103635], &[stop_short_of_full]);
}

/// Such a loop may balance along a whole line, and its events may crowd ever closer together.
#[test]
fn loops_that_many_reserves_hold() {
    assert_repeatable(1000, &[9337, 27818, 33828, 95933, 98679], &[add_reserves]);
}

#[test]
fn round_numbers() {
    assert_repeatable(500, &[15406, 19046, 19464, 27258], &[add_reserves, round_off]);
}

#[test]
fn symmetric_vessels() {
    assert_repeatable(200, &[4752], &[add_reserves, mirror]);
    assert_repeatable(200, &[4752, 6164, 9090, 12524], &[add_reserves, round_off, mirror]);
}

/// Loading a save does that, as does any change to a process.
#[test]
fn rates_that_are_worked_out_afresh_on_each_tick() {
    let forget_rates = |net: &mut Network| {
        let idle = net.add_process(PartId(0), Recipe::default()).unwrap();
        net.remove_process(idle);
    };
    for seed in seeds(50).map(|(seed, _)| seed).chain([1495, 4211, 5123]) {
        assert_unmoved_by(forget_rates, seed, &[add_reserves]);
    }
}

/// In these, a search that gave up would stop a loop that can turn.
#[test]
fn a_balance_that_is_hard_to_find_is_found() {
    for (seed, seconds, turning) in [(33828, 14.2, 4), (213858, 7.0, 7)] {
        let mut rig = build(&tangle(&mut Rng::with_seed(seed), &[add_reserves]));
        rig.run(seconds);
        let process = rig.net.processes_of(rig.vessel)[turning];
        assert!(rig.net.achieved(process) > 0.1, "seed {seed}");
    }
}
