//! The joints and ducts that resources are moving through, and which way.
//!
//! Which tanks give and which fill is seen from their amounts, so no rule of flow is repeated here.

use std::collections::BTreeMap;
use std::rc::Rc;

use crossfeed_flow::{FlowMode, PartId, ResourceId, Side, TankId, VesselId};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::World;
use crate::world::Asker;

#[derive(Serialize)]
pub struct Current {
    resource: Rc<str>,
    /// The places of the parts that it flows into from their parents, and out of to their parents.
    down: Vec<usize>,
    up: Vec<usize>,
    /// Places among the vessel's links.
    links: Vec<usize>,
}

/// Remembers the tanks from one look to the next.
#[derive(Default)]
pub struct Currents {
    time: f64,
    /// Each tank's amount, and by how much that had changed.
    tanks: FxHashMap<TankId, (f64, f64)>,
    askers: FxHashSet<Asker>,
}

/// The places of the parts that give a resource, and of those that take it.
#[derive(Clone, Default)]
struct Ends {
    sources: Vec<usize>,
    sinks: Vec<usize>,
}

/// A vessel as trees of parts, within which a resource crosses every joint.
struct Zones<'a> {
    /// Each place with its parent's in the same zone, parents first.
    order: Vec<(usize, Option<usize>)>,
    /// By place: that of the zone's top.
    top: Vec<usize>,
    links: &'a [(usize, usize)],
}

impl Currents {
    /// What has moved since the last look. While the clock stands, that stays as it was.
    pub fn look(&mut self, world: &mut World, vessel: VesselId) -> Vec<Current> {
        let (places, mut ends) = (world.places(vessel), BTreeMap::<_, Ends>::new());
        world.staging(vessel);
        let has_run = std::mem::replace(&mut self.time, world.time) != world.time;
        if has_run || world.askers.is_none() {
            self.askers = world.askers.replace(FxHashSet::default()).unwrap_or_default();
        }
        let mut users: Vec<Asker> = self.askers.iter().copied().collect();
        for id in world.flow.processes_of(vessel).to_vec() {
            let (runs, part) = (world.flow.pace(id) > 0.0, world.flow.part_of_process(id));
            let streams = world.flow.recipe(id).streams.iter().filter(|it| runs && it.rate > 0.0);
            users.extend(streams.map(|it| (part, it.resource, it.side, it.mode)));
        }
        for (part, resource, side, mode) in users {
            let Some(&place) = places.get(&part).filter(|_| mode != FlowMode::NoFlow) else {
                continue;
            };
            let ends = ends.entry((resource, mode == FlowMode::Crossfeed)).or_default();
            if side == Side::Pull { &mut ends.sinks } else { &mut ends.sources }.push(place);
        }
        let before = std::mem::take(&mut self.tanks);
        for (place, &part) in world.flow.parts_of(vessel).iter().enumerate() {
            for id in world.flow.tanks_on(part) {
                let tank = world.flow.tank(id);
                let (amount, change) = before.get(&id).copied().unwrap_or((tank.amount, 0.0));
                let change = if has_run { tank.amount - amount } else { change };
                self.tanks.insert(id, (tank.amount, change));
                let moves = change.abs() > tank.capacity * 1e-12;
                let both = ends.range_mut((tank.resource, false)..=(tank.resource, true));
                for (_, ends) in both.filter(|_| moves) {
                    if change < 0.0 { &mut ends.sources } else { &mut ends.sinks }.push(place);
                }
            }
        }
        let links = world.flow.links_of(vessel).map(|(_, from, to)| (places[&from], places[&to]));
        let links: Vec<_> = links.collect();
        let current = |((resource, by_crossfeed), ends): ((ResourceId, bool), Ends)| {
            let zones = Zones::new(world, vessel, &places, by_crossfeed.then_some(&links));
            zones.trace(world.catalog.resource_name(resource), ends)
        };
        ends.into_iter().map(current).collect()
    }
}

impl<'a> Zones<'a> {
    /// Without links, crossfeed does not count, and the vessel is one zone.
    fn new(
        world: &World,
        vessel: VesselId,
        places: &FxHashMap<PartId, usize>,
        links: Option<&'a [(usize, usize)]>,
    ) -> Zones<'a> {
        let (mut order, mut top) = (Vec::new(), vec![0; places.len()]);
        for part in world.subtree(world.root(vessel)) {
            let parent =
                world.flow.parent(part).filter(|_| links.is_none() || world.flow.is_open(part));
            let (place, parent) = (places[&part], parent.map(|parent| places[&parent]));
            top[place] = parent.map_or(place, |parent| top[parent]);
            order.push((place, parent));
        }
        Zones { order, top, links: links.unwrap_or_default() }
    }

    /// By a zone's top: whether a way along the links, or against them, leads to it from one of `starts`.
    fn reached(&self, starts: &[usize], along: bool) -> Vec<bool> {
        let mut onward: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for &(from, to) in self.links {
            let (from, to) = if along { (from, to) } else { (to, from) };
            onward.entry(self.top[from]).or_default().push(to);
        }
        let (mut reached, mut waiting) = (vec![false; self.top.len()], starts.to_vec());
        while let Some(place) = waiting.pop() {
            reached[self.top[place]] = true;
            waiting.extend(onward.remove(&self.top[place]).into_iter().flatten());
        }
        reached
    }

    fn trace(&self, resource: Rc<str>, mut ends: Ends) -> Current {
        let (fed, drawn) = (self.reached(&ends.sources, true), self.reached(&ends.sinks, false));
        let mut current = Current { resource, down: vec![], up: vec![], links: vec![] };
        for (place, &(from, to)) in self.links.iter().enumerate() {
            if fed[self.top[from]] && drawn[self.top[to]] && self.top[from] != self.top[to] {
                current.links.push(place);
                ends.sinks.push(from);
                ends.sources.push(to);
            }
        }
        // By place: the sources and the sinks at it and below it in its zone.
        let mut below = vec![[0_u64; 2]; self.top.len()];
        ends.sources.iter().for_each(|&place| below[place][0] += 1);
        ends.sinks.iter().for_each(|&place| below[place][1] += 1);
        for (place, parent) in
            self.order.iter().rev().filter_map(|&(it, parent)| Some((it, parent?)))
        {
            below[parent] = [0, 1].map(|side| below[parent][side] + below[place][side]);
        }
        // A branch with a greater share of its zone's sources than of its sinks gives to the rest.
        for &(place, _) in self.order.iter().filter(|it| it.1.is_some()) {
            let ([sources, sinks], [all_sources, all_sinks]) =
                (below[place], below[self.top[place]]);
            match (sources * all_sinks).cmp(&(sinks * all_sources)) {
                std::cmp::Ordering::Greater => current.up.push(place),
                std::cmp::Ordering::Less => current.down.push(place),
                std::cmp::Ordering::Equal => {}
            }
        }
        current
    }
}
