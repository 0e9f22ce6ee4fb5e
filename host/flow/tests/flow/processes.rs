//! Processes, on cases that are worked out by hand.

use crossfeed_flow::*;

use crate::rig::*;

fn achieved<const N: usize>(rig: &mut Rig, processes: [ProcessId; N]) -> [f64; N] {
    processes.map(|id| rig.net.achieved(id))
}

#[test]
fn a_full_battery_passes_on_all_that_is_drawn() {
    let mut rig = Rig::new();
    let tanks = [rig.tank(A, 0.0, 100.0), rig.tank(B, 0.0, 1e6)];
    rig.process(&[(A, 10.0)]);
    rig.process(&[(A, -9.0), (B, 9.0)]);
    assert_eq!(rig.run(3600.0), 2);
    assert_near(rig.amounts(tanks), [100.0, 32_400.0]);
}

#[test]
fn a_chain_flows_through_an_empty_tank_and_through_one_of_no_capacity() {
    for capacity in [10.0, 0.0] {
        let mut rig = Rig::new();
        let tanks = [rig.tank(A, 1e4, 1e4), rig.tank(B, 0.0, capacity), rig.tank(C, 0.0, 1e4)];
        let processes = [rig.process(&[(B, -2.0), (C, 2.0)]), rig.process(&[(A, -1.0), (B, 1.0)])];
        rig.run(1000.0);
        assert_near(rig.amounts(tanks), [9000.0, 0.0, 1000.0]);
        assert_near(achieved(&mut rig, processes), [0.5, 1.0]);
    }
}

#[test]
fn a_tank_of_no_capacity_holds_a_faster_producer_back() {
    let mut rig = Rig::new();
    rig.tank(A, 0.0, 0.0);
    rig.tank(B, 0.0, 0.0);
    let chain = [&[(A, 4.0)][..], &[(A, -2.0), (B, 2.0)], &[(B, -1.0)]].map(|r| rig.process(r));
    assert_near(achieved(&mut rig, chain), [0.25, 0.5, 1.0]);
}

#[test]
fn nothing_flows_without_a_tank() {
    let mut rig = Rig::new();
    let processes = [rig.process(&[(A, 1.0)]), rig.process(&[(A, -1.0)])];
    assert_eq!(achieved(&mut rig, processes), [0.0, 0.0]);
}

#[test]
fn rivals_get_the_same_fraction_and_what_one_cannot_use_goes_to_the_others() {
    let mut rig = Rig::new();
    rig.tank(A, 0.0, 10.0);
    rig.tank(B, 0.0, 10.0);
    rig.process(&[(A, 1.0)]);
    let rivals = [rig.process(&[(A, -1.0)]), rig.process(&[(A, -3.0)])];
    assert_near(achieved(&mut rig, rivals), [0.25, 0.25]);
    rig.process(&[(B, 0.1)]);
    let held = rig.process(&[(A, -2.0), (B, -1.0)]);
    assert_near(achieved(&mut rig, [rivals[0], rivals[1], held]), [0.2, 0.2, 0.1]);
}

#[test]
fn an_empty_loop_makes_nothing() {
    let mut rig = Rig::new();
    let tanks = [rig.tank(A, 0.0, 10.0), rig.tank(B, 0.0, 10.0)];
    rig.process(&[(A, -1.0), (B, 2.0)]);
    rig.process(&[(B, -1.0), (A, 2.0)]);
    rig.run(100.0);
    assert_eq!(rig.amounts(tanks), [0.0, 0.0]);
}

#[test]
fn a_nearly_closed_loop_runs_at_exactly_what_its_trickle_sustains() {
    let mut rig = Rig::new();
    rig.tank(A, 0.0, 10.0);
    rig.tank(B, 0.0, 10.0);
    rig.process(&[(A, 0.0005)]);
    let around = [rig.process(&[(A, -1.0), (B, 1.0)]), rig.process(&[(B, -1.0), (A, 0.999)])];
    assert_near(achieved(&mut rig, around), [0.5, 0.5]);
    assert_eq!(rig.run(1e9), 1);
}

#[test]
fn an_undumped_output_holds_its_process_back_and_a_dumped_one_does_not() {
    for (dump, left) in [(false, 300.0), (true, 0.0)] {
        let mut rig = Rig::new();
        let tanks = [rig.tank(A, 800.0, 800.0), rig.tank(B, 0.0, 500.0)];
        let mut discharge = recipe(&[(A, -80.0), (B, 80.0)]);
        discharge.streams[1].dump = dump;
        rig.net.add_process(rig.root, discharge).unwrap();
        rig.run(10.0);
        assert_near(rig.amounts(tanks), [left, 500.0]);
    }
}

#[test]
fn rivals_below_their_minimum_stall_together_and_restart_on_a_seconds_stock() {
    let mut rig = Rig::new();
    let battery = rig.tank(A, 0.0, 100.0);
    rig.process(&[(A, 1.5)]);
    let hungry = Recipe { min_achieved: 0.1, ..recipe(&[(A, -9.0)]) };
    let rivals = [0; 2].map(|_| rig.net.add_process(rig.root, hungry.clone()).unwrap());
    assert_eq!(rivals.map(|id| rig.net.is_stalled(id)), [true; 2]);
    assert_near([rig.net.next_event(rig.vessel)], [6.0]);
    rig.run(6.0);
    assert_near(rig.amounts([battery]), [9.0]);
    assert_eq!(achieved(&mut rig, rivals), [1.0; 2]);
}

#[test]
fn a_follower_runs_at_its_leaders_pace() {
    let mut rig = Rig::new();
    let tanks = [rig.tank(A, 5.0, 5.0), rig.tank(B, 0.0, 100.0)];
    let engine = rig.process(&[(A, -1.0)]);
    rig.net.drive(engine, 0.5, 0.0).unwrap();
    rig.net.add_process(rig.root, Recipe { follows: Some(engine), ..recipe(&[(B, 3.0)]) }).unwrap();
    rig.run(60.0);
    assert_near(rig.amounts(tanks), [0.0, 15.0]);
}

#[test]
fn a_request_makes_a_new_plan_only_when_a_pool_crosses_empty_or_full() {
    let mut rig = Rig::new();
    rig.tank(A, 50.0, 100.0);
    let drain = rig.process(&[(A, -1.0)]);
    let plans = rig.net.settle(rig.vessel);
    rig.ask(rig.root, 10.0, FlowMode::StagePriority);
    assert_eq!(rig.net.settle(rig.vessel), plans);
    rig.ask(rig.root, 40.0, FlowMode::StagePriority);
    assert_eq!(rig.net.achieved(drain), 0.0);
}

#[test]
fn thrust_spends_delta_v_by_the_rocket_equation() {
    let mut rig = Rig::new();
    rig.net.set_dry_mass(rig.root, 1.0);
    rig.tank(A, 400.0, 400.0);
    let engine = rig.process(&[(A, -2.0)]);
    rig.net.drive(engine, 1.0, 30.0).unwrap();
    rig.run(1000.0);
    assert_near([rig.net.delta_v_spent(rig.vessel)], [3000.0 * 3f64.ln()]);
}

#[test]
fn two_processes_that_wait_for_each_other_do_not_start() {
    let mut rig = Rig::new();
    rig.tank(A, 0.0, 10.0);
    rig.tank(B, 10.0, 10.0);
    let pair = [rig.process(&[(A, 1.0), (B, 1.0)]), rig.process(&[(A, -1.0), (B, -2.0)])];
    assert_eq!(achieved(&mut rig, pair), [0.0, 0.0]);
}

#[test]
fn a_reserve_holds_its_process_at_the_mark_and_lets_others_pass_it() {
    let mut rig = Rig::new();
    let tanks = [rig.tank(A, 100.0, 100.0), rig.tank(B, 0.0, 100.0)];
    let mut cell = recipe(&[(A, -1.0), (B, 10.0)]);
    cell.streams[1].reserve = 0.05;
    let cell = rig.net.add_process(rig.root, cell).unwrap();
    rig.process(&[(B, -5.0)]);
    assert_eq!(rig.run(29.0), 2);
    assert_near(rig.amounts(tanks), [100.0 - 19.0 - 5.0, 95.0]);
    let panel = rig.process(&[(B, 6.0)]);
    assert_eq!(rig.run(100.0), 2);
    assert_near(rig.amounts(tanks), [76.0, 100.0]);
    rig.net.remove_process(panel);
    rig.run(3.0);
    assert_near(rig.amounts(tanks), [75.0, 95.0]);
    assert_near(achieved(&mut rig, [cell]), [0.5]);
}

#[test]
fn rivals_for_a_full_tank_get_the_same_fraction_though_one_is_at_its_reserve() {
    for rate in [0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5] {
        let mut rig = Rig::new();
        let (first, last) = (rig.tank(A, 10.0, 10.0), rig.tank(A, 4.0, 10.0));
        rig.prioritise(first, 10);
        let mut careful = recipe(&[(A, rate)]);
        careful.streams[0].reserve = 0.3;
        let mut local = recipe(&[(A, 4.0 - rate)]);
        local.streams[0].mode = FlowMode::NoFlow;
        let part = rig.net.part_of_tank(first);
        let rivals = [careful, local].map(|recipe| rig.net.add_process(part, recipe).unwrap());
        rig.process(&[(A, -2.0)]);
        assert_near(achieved(&mut rig, rivals), [0.5, 0.5]);
        assert_eq!(rig.run(1000.0), 1);
        assert_near(rig.amounts([first, last]), [10.0, 4.0]);
    }
}

#[test]
fn a_taper_follows_what_is_left_and_does_not_chatter_on_a_tank_being_refilled() {
    let mut rig = Rig::new();
    let tank = rig.tank(A, 100.0, 100.0);
    let motor = Recipe { taper: Some([1.0, 5.0].into()), ..recipe(&[(A, -1.0)]) };
    rig.net.add_process(rig.root, motor).unwrap();
    assert_eq!(rig.run(20.0), 2);
    assert_near(rig.amounts([tank]), [40.0]);
    rig.process(&[(A, 2.0)]);
    assert!(rig.run(1000.0) < 50);
}
