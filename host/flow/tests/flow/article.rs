//! The game's flow modes, one statement to a test. What they say of stages, decouplers and config
//! keys is tested through the binary, in the workspace's `tests/flight/flow.rs`.

use crossfeed_flow::FlowMode::{AllVessel, Crossfeed, NoFlow, StagePriority};
use crossfeed_flow::*;

use crate::rig::*;

/// The root's own tank, and one behind a part without crossfeed, with that part.
fn blocked() -> (Rig, [TankId; 2], PartId) {
    let mut rig = Rig::new();
    let near = rig.tank_in(rig.root, A, 10.0, 10.0);
    let block = rig.part(rig.root);
    rig.net.set_crossfeed(block, false);
    let beyond = rig.part(block);
    let far = rig.tank_in(beyond, A, 10.0, 10.0);
    (rig, [near, far], beyond)
}

/// Two tanks of priority 10 and one of 0, all half full.
fn ranked() -> (Rig, [TankId; 3]) {
    let mut rig = Rig::new();
    let tanks = [0; 3].map(|_| rig.tank(A, 10.0, 20.0));
    rig.prioritise(tanks[0], 10);
    rig.prioritise(tanks[1], 10);
    (rig, tanks)
}

fn assert_skips_locked_tanks(mode: FlowMode) {
    let (mut rig, tanks) = ranked();
    rig.edit(tanks[0], |tank| tank.locked = true);
    assert_eq!(rig.ask(rig.root, 100.0, mode), 20.0);
    assert_eq!(rig.ask(rig.root, -100.0, mode), -40.0);
    assert_eq!(rig.amounts(tanks), [10.0, 20.0, 20.0]);
}

fn assert_splits_evenly(mode: FlowMode) {
    let mut rig = Rig::new();
    let tanks = [0.0, 10.0, 100.0, 300.0].map(|amount| rig.tank(A, amount, 300.0));
    assert_eq!(rig.ask(rig.root, 70.0, mode), 70.0);
    assert_eq!(rig.amounts(tanks), [0.0, 0.0, 70.0, 270.0]);
    assert_eq!(rig.ask(rig.root, -150.0, mode), -150.0);
    assert_eq!(rig.amounts(tanks), [40.0, 40.0, 110.0, 300.0]);
}

#[test]
fn eight_names_stand_for_four_ways_of_handling_a_request() {
    let named =
        |mode| FlowMode::NAMES.iter().filter(|n| n.1 == mode).map(|n| n.0).collect::<Vec<_>>();
    assert_eq!(named(NoFlow), ["NO_FLOW"]);
    assert_eq!(named(AllVessel), ["ALL_VESSEL", "ALL_VESSEL_BALANCE"]);
    assert_eq!(named(StagePriority), ["STAGE_PRIORITY_FLOW", "STAGE_PRIORITY_FLOW_BALANCE"]);
    let stack = ["STACK_PRIORITY_SEARCH", "STAGE_STACK_FLOW", "STAGE_STACK_FLOW_BALANCE"];
    assert_eq!(named(Crossfeed), stack);
}

#[test]
fn no_flow_reaches_only_the_requesting_part() {
    let mut rig = Rig::new();
    let tanks = [rig.tank_in(rig.root, A, 5.0, 10.0), rig.tank(A, 5.0, 10.0)];
    assert_eq!(rig.ask(rig.root, 8.0, NoFlow), 5.0);
    assert_eq!(rig.ask(rig.root, -30.0, NoFlow), -10.0);
    assert_eq!(rig.amounts(tanks), [10.0, 5.0]);
}

#[test]
fn no_flow_uses_the_resource_only_if_its_flow_state_is_true() {
    let mut rig = Rig::new();
    let own = rig.tank_in(rig.root, A, 5.0, 10.0);
    rig.edit(own, |tank| tank.locked = true);
    assert_eq!([rig.ask(rig.root, 1.0, NoFlow), rig.ask(rig.root, -1.0, NoFlow)], [0.0; 2]);
    rig.edit(own, |tank| tank.locked = false);
    assert_eq!(rig.ask(rig.root, 1.0, NoFlow), 1.0);
}

#[test]
fn all_vessel_reaches_every_part() {
    let (mut rig, ..) = blocked();
    assert_eq!(rig.ask(rig.root, 100.0, AllVessel), 20.0);
}

#[test]
fn all_vessel_skips_tanks_whose_flow_state_is_false() {
    assert_skips_locked_tanks(AllVessel);
}

#[test]
fn all_vessel_splits_evenly_among_tanks_that_are_not_empty_or_not_full() {
    assert_splits_evenly(AllVessel);
}

#[test]
fn all_vessel_ignores_priorities() {
    let (mut rig, tanks) = ranked();
    rig.ask(rig.root, 3.0, AllVessel);
    assert_eq!(rig.amounts(tanks), [9.0; 3]);
}

#[test]
fn stage_priority_reaches_every_part() {
    let (mut rig, ..) = blocked();
    assert_eq!(rig.ask(rig.root, 100.0, StagePriority), 20.0);
}

#[test]
fn stage_priority_skips_tanks_whose_flow_state_is_false() {
    assert_skips_locked_tanks(StagePriority);
}

#[test]
fn stage_priority_reaches_one_priority_at_a_time_highest_first() {
    let (mut rig, tanks) = ranked();
    rig.ask(rig.root, 4.0, StagePriority);
    assert_eq!(rig.amounts(tanks), [8.0, 8.0, 10.0]);
}

#[test]
fn stage_priority_pulls_from_lower_tanks_only_once_higher_ones_are_empty() {
    let (mut rig, tanks) = ranked();
    rig.ask(rig.root, 23.0, StagePriority);
    assert_eq!(rig.amounts(tanks), [0.0, 0.0, 7.0]);
}

#[test]
fn stage_priority_pushes_to_lower_tanks_only_once_higher_ones_are_full() {
    let (mut rig, tanks) = ranked();
    rig.ask(rig.root, -23.0, StagePriority);
    assert_eq!(rig.amounts(tanks), [20.0, 20.0, 13.0]);
}

#[test]
fn stage_priority_splits_evenly_within_a_priority() {
    assert_splits_evenly(StagePriority);
}

#[test]
fn stack_search_does_not_pass_a_part_without_crossfeed() {
    let (mut rig, tanks, beyond) = blocked();
    assert_eq!(rig.ask(rig.root, 100.0, Crossfeed), 10.0);
    assert_eq!(rig.ask(beyond, -5.0, Crossfeed), 0.0);
    assert_eq!(rig.amounts(tanks), [0.0, 10.0]);
}

#[test]
fn stack_search_does_not_pass_a_node_without_crossfeed() {
    let mut rig = Rig::new();
    let tank = rig.tank(A, 10.0, 10.0);
    assert_eq!(rig.ask(rig.root, 1.0, Crossfeed), 1.0);
    rig.net.attach(rig.net.part_of_tank(tank), rig.root, false);
    assert_eq!(rig.ask(rig.root, 1.0, Crossfeed), 0.0);
}

#[test]
fn stack_search_follows_the_rules_of_stage_priority_among_the_parts_it_reaches() {
    assert_splits_evenly(Crossfeed);
    assert_skips_locked_tanks(Crossfeed);
    let (mut rig, tanks) = ranked();
    rig.ask(rig.root, 23.0, Crossfeed);
    assert_eq!(rig.amounts(tanks), [0.0, 0.0, 7.0]);
}

#[test]
fn the_default_mode_is_the_resources_and_a_request_may_use_any_other() {
    let (mut rig, tanks, _) = blocked();
    assert_eq!(rig.net.request(rig.root, A, 2.0, None), Ok(2.0));
    assert_eq!(rig.amounts(tanks), [9.0, 9.0]);
    rig.ask(rig.root, 2.0, NoFlow);
    assert_eq!(rig.amounts(tanks), [7.0, 9.0]);
}

#[test]
fn a_duct_bypasses_no_crossfeed() {
    let (mut rig, _, beyond) = blocked();
    rig.net.link(beyond, rig.root);
    assert_eq!(rig.ask(rig.root, 100.0, Crossfeed), 20.0);
}

#[test]
fn a_duct_works_one_way_only() {
    let (mut rig, tanks, beyond) = blocked();
    rig.net.link(beyond, rig.root);
    assert_eq!(rig.ask(beyond, 100.0, Crossfeed), 10.0);
    assert_eq!(rig.amounts(tanks), [10.0, 0.0]);
}

#[test]
fn a_duct_only_adds_a_connection_and_leaves_the_order_to_priorities() {
    let (mut rig, tanks, beyond) = blocked();
    rig.net.link(beyond, rig.root);
    rig.ask(rig.root, 2.0, Crossfeed);
    assert_eq!(rig.amounts(tanks), [9.0, 9.0]);
    rig.net.set_priority(beyond, 10);
    rig.ask(rig.root, 2.0, Crossfeed);
    assert_eq!(rig.amounts(tanks), [9.0, 7.0]);
}
