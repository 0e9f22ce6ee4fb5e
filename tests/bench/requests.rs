//! A request on 1,000 tanks, against the same on one.

use std::hint::black_box;

use crossfeed_flow::*;

use crate::{Work, race};

const REQUESTS: usize = 200_000;

#[derive(Clone, Copy, PartialEq)]
enum Case {
    Unequal,
    HoveringAtFull,
    Draining,
    Ducts,
    Priorities,
    WithProcess,
}

fn work(case: Case, mode: FlowMode, tanks: usize) -> Work<'static> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut net = Network::default();
    let fuel = net.add_resource(Resource { density: 0.005, mode });
    let vessel = net.add_vessel();
    let asker = net.add_part(vessel);
    let mut last = asker;
    for index in 0..tanks {
        let part = net.add_part(vessel);
        net.attach(part, last, case != Case::Ducts);
        if case == Case::Ducts {
            net.link(part, last);
        }
        net.set_priority(part, if case == Case::Priorities { index as i32 } else { 0 });
        let capacity = 100.0 + 900.0 * rng.f64();
        let fill = if case == Case::HoveringAtFull { 1.0 } else { 0.3 + 0.4 * rng.f64() };
        net.add_tank(part, Tank::new(fuel, capacity * fill, capacity)).unwrap();
        last = part;
    }
    if case == Case::WithProcess {
        let stream = Stream::new(fuel, Side::Pull, 1e-4, mode);
        net.add_process(asker, Recipe { streams: vec![stream], ..Recipe::default() }).unwrap();
    }
    // Draining empties every tank in turn; the others pull and push back.
    let drain = net.total(vessel, fuel).0 / REQUESTS as f64;
    let amounts = if case == Case::Draining { [drain; 2] } else { [0.01, -0.01] };
    Box::new(move || {
        let mut net = net.clone();
        for index in 0..REQUESTS {
            let moved = net.request(black_box(asker), fuel, black_box(amounts[index % 2]), None);
            assert!(moved.unwrap() != 0.0);
            if case == Case::WithProcess {
                let step = net.next_event(vessel).min(0.02);
                net.advance(vessel, step);
            }
        }
        REQUESTS
    })
}

pub fn run() {
    println!("{:<52} {:>9} {:>12} {:>7}", "A request, in ns", "1 tank", "1,000 tanks", "ratio");
    for (title, case, mode) in [
        ("Unequal tanks, whole vessel", Case::Unequal, FlowMode::AllVessel),
        ("Unequal tanks, by crossfeed", Case::Unequal, FlowMode::Crossfeed),
        ("Hovering at full", Case::HoveringAtFull, FlowMode::StagePriority),
        ("Draining every tank, one after another", Case::Draining, FlowMode::Crossfeed),
        ("Each tank behind a duct of its own", Case::Ducts, FlowMode::Crossfeed),
        ("Each tank at a priority of its own", Case::Priorities, FlowMode::StagePriority),
        ("With a tick of a process on the same tanks", Case::WithProcess, FlowMode::StagePriority),
    ] {
        let [one, many] = race([work(case, mode, 1), work(case, mode, 1000)]);
        println!("{title:<52} {one:>9.1} {many:>12.1} {:>6.2}×", many / one);
    }
}
