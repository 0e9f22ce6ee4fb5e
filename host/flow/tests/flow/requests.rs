//! Requests, on cases that are worked out by hand.

use crossfeed_flow::FlowMode::{AllVessel, Crossfeed, NoFlow};
use crossfeed_flow::*;

use crate::rig::*;

#[test]
fn a_request_that_can_be_met_returns_exactly_what_was_asked() {
    for mode in [AllVessel, NoFlow] {
        let mut rig = Rig::new();
        rig.tank_in(rig.root, A, 0.3, 0.3);
        assert_eq!([0; 4].map(|_| rig.ask(rig.root, 0.1, mode)), [0.1, 0.1, 0.1, 0.0]);
    }
}

#[test]
fn a_huge_request_returns_what_there_was() {
    for mode in [AllVessel, NoFlow] {
        let mut rig = Rig::new();
        rig.tank_in(rig.root, A, 7.0, 10.0);
        assert_eq!(rig.ask(rig.root, f64::MAX, mode), 7.0);
        assert_eq!(rig.ask(rig.root, f64::MIN, mode), -10.0);
    }
}

#[test]
fn numbers_that_are_not_finite_are_errors_that_move_nothing() {
    let mut rig = Rig::new();
    let tank = rig.tank(A, 5.0, 10.0);
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        assert!(rig.net.request(rig.root, A, bad, None).is_err());
        assert!(rig.net.set_tank(tank, Tank::new(A, bad, 10.0)).is_err());
        assert!(rig.net.set_tank(tank, Tank::new(A, 1.0, bad)).is_err());
    }
    assert_eq!(rig.net.tank(tank), Tank::new(A, 5.0, 10.0));
}

#[test]
fn a_tanks_direction_says_which_requests_it_takes() {
    let mut rig = Rig::new();
    let tanks = Direction::NAMES.map(|(_, direction)| {
        let id = rig.tank(A, 5.0, 10.0);
        rig.edit(id, |tank| tank.direction = direction);
        id
    });
    rig.ask(rig.root, 2.0, AllVessel);
    rig.ask(rig.root, -6.0, AllVessel);
    assert_eq!(rig.amounts(tanks), [7.0, 8.0, 4.0, 5.0]);
}

#[test]
fn an_amount_that_was_set_reads_back_exactly() {
    let mut rig = Rig::new();
    let tanks = [rig.tank(A, 5.0, 10.0), rig.tank(A, 5.0, 10.0)];
    rig.ask(rig.root, 0.7, AllVessel);
    rig.edit(tanks[0], |tank| tank.amount = 0.1);
    assert_eq!(rig.net.tank(tanks[0]).amount, 0.1);
}

#[test]
fn a_little_in_a_vast_tank_is_not_lost() {
    let mut rig = Rig::new();
    let tanks = [rig.tank(A, 0.5, 1e18), rig.tank(A, 0.125, 1.0)];
    assert_eq!(rig.ask(rig.root, 0.375, AllVessel), 0.375);
    assert_eq!(rig.amounts(tanks), [0.25, 0.0]);
}

#[test]
fn a_duct_ends_when_its_ends_separate() {
    let mut rig = Rig::new();
    let tank = rig.tank(A, 5.0, 10.0);
    let part = rig.net.part_of_tank(tank);
    let link = rig.net.link(part, rig.root).unwrap();
    assert_eq!(rig.ask(rig.root, 1.0, Crossfeed), 1.0);
    let debris = rig.net.separate(rig.vessel, &[part]);
    assert!(!rig.net.has_link(link));
    assert_eq!(rig.ask(rig.root, 1.0, Crossfeed), 0.0);
    assert_eq!(rig.net.total(debris[0], A), (4.0, 10.0));
}
