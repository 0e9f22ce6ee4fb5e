//! Searches outward from a part for the path to each other part that has the fewest obstacles.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use crossfeed_flow::{LinkId, PartId};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Blocker, World};

/// Paths share their parts, so whole ones for every tank would grow with the square of the vessel.
/// A path keeps so many steps at each end, and so many of its obstacles.
const KEPT_STEPS: usize = 24;
const KEPT_OBSTACLES: usize = 8;

/// One part on the path from a tank to the part that asks.
#[derive(Serialize, Clone, Debug, PartialEq)]
pub struct Step {
    pub part: Rc<str>,
    /// The duct by which fuel comes to it, unless it comes through a joint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duct: Option<Rc<str>>,
    /// How many parts of a long path are left out before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<usize>,
}

/// What a search may pass, at a cost, that fuel may not.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Leeway {
    ClosedJoints,
    DuctsBackwards,
}

#[derive(Clone, Copy)]
enum Edge {
    Joint,
    Duct(LinkId),
    Backwards(LinkId),
}

#[derive(Clone, Copy)]
struct Visit {
    obstacles: usize,
    /// The next part towards the asker, and the way there.
    onward: Option<(PartId, Edge)>,
    /// The number of steps to the asker.
    distance: usize,
    /// The part from which the kept end of its path runs.
    tail: PartId,
    /// The farthest part of its path from which the way onward is a kept obstacle.
    blocked_at: Option<PartId>,
}

impl Visit {
    /// The visit to `next`, which is one edge farther than this one's `part`.
    fn extended(&self, part: PartId, edge: Edge, next: PartId, blocked: bool) -> Visit {
        Visit {
            obstacles: self.obstacles + usize::from(blocked),
            onward: Some((part, edge)),
            distance: self.distance + 1,
            tail: if self.distance < KEPT_STEPS { next } else { self.tail },
            blocked_at: if blocked && self.obstacles < KEPT_OBSTACLES {
                Some(next)
            } else {
                self.blocked_at
            },
        }
    }
}

pub(crate) struct Paths<'a> {
    world: &'a World,
    visits: FxHashMap<PartId, Visit>,
    /// The parts found, those with the fewest obstacles first.
    pub order: Vec<PartId>,
    /// The part whose module made each link.
    owners: FxHashMap<LinkId, PartId>,
}

impl<'a> Paths<'a> {
    pub fn new(world: &'a World, asker: PartId, leeway: Leeway) -> Paths<'a> {
        let (flow, vessel) = (&world.flow, world.flow.vessel_of(asker));
        let mut ducts: FxHashMap<PartId, Vec<(PartId, Edge)>> = FxHashMap::default();
        for (id, from, to) in flow.links_of(vessel) {
            ducts.entry(to).or_default().push((from, Edge::Duct(id)));
            if leeway == Leeway::DuctsBackwards {
                ducts.entry(from).or_default().push((to, Edge::Backwards(id)));
            }
        }
        let modules = world.modules_on(vessel).map(|id| world.module(id));
        let owners = modules.flat_map(|it| it.links.iter().map(|&link| (link, it.part))).collect();
        let mut paths = Paths { world, visits: FxHashMap::default(), order: vec![], owners };

        // Parts behind one more obstacle wait until all those before it have been seen.
        let start =
            Visit { obstacles: 0, onward: None, distance: 0, tail: asker, blocked_at: None };
        let mut near = VecDeque::from([(asker, start)]);
        let mut beyond = VecDeque::new();
        while let Some((part, visit)) = near.pop_front() {
            if let Entry::Vacant(unseen) = paths.visits.entry(part) {
                unseen.insert(visit);
                paths.order.push(part);
                let joined = world.part(part).children.iter().copied().chain(flow.parent(part));
                let ducted = ducts.get(&part).into_iter().flatten().copied();
                for (next, edge) in joined.map(|next| (next, Edge::Joint)).chain(ducted) {
                    let blocked = match edge {
                        Edge::Joint => !flow.is_open(paths.child_of(part, next)),
                        edge => matches!(edge, Edge::Backwards(_)),
                    };
                    let entry = (next, visit.extended(part, edge, next, blocked));
                    if !blocked {
                        near.push_back(entry);
                    } else if leeway == Leeway::ClosedJoints || !matches!(edge, Edge::Joint) {
                        beyond.push_back(entry);
                    }
                }
            }
            if near.is_empty() {
                std::mem::swap(&mut near, &mut beyond);
            }
        }
        paths
    }

    pub fn is_clear(&self, part: PartId) -> bool {
        self.visits.get(&part).is_some_and(|visit| visit.obstacles == 0)
    }

    /// From `part` to the asker.
    pub fn steps(&self, part: PartId) -> Vec<Step> {
        let step = |(_, to, edge)| Step {
            part: self.id(to),
            duct: if let Edge::Duct(link) = edge { Some(self.duct_name(link)) } else { None },
            skipped: None,
        };
        let Visit { distance, tail, .. } = self.visits[&part];
        let skipped = distance.checked_sub(2 * KEPT_STEPS).filter(|&count| count > 0);
        let head = self.edges(part).take(skipped.map_or(distance, |_| KEPT_STEPS - 1));
        let mut steps = vec![Step { part: self.id(part), duct: None, skipped: None }];
        steps.extend(head.map(step));
        if skipped.is_some() {
            steps.push(Step { part: self.id(tail), duct: None, skipped });
            steps.extend(self.edges(tail).map(step));
        }
        steps
    }

    /// The obstacles between `part` and the asker, those nearest the asker first.
    pub fn blockers(&self, part: PartId) -> Vec<Blocker> {
        let obstacle = |part| self.edges(self.visits.get(&part)?.blocked_at?).next();
        let mut blockers = Vec::new();
        for (from, to, edge) in std::iter::successors(obstacle(part), |&(_, to, _)| obstacle(to)) {
            match edge {
                Edge::Joint => {
                    blockers.extend(self.closed_by(from, to).chain(self.closed_by(to, from)))
                }
                Edge::Backwards(link) => {
                    let (from, to) = (self.id(to), self.id(from));
                    blockers.push(Blocker::Duct { duct: self.duct_name(link), from, to });
                }
                Edge::Duct(_) => {}
            }
        }
        blockers.dedup();
        blockers.reverse();
        blockers
    }

    fn edges(&self, part: PartId) -> impl Iterator<Item = (PartId, PartId, Edge)> {
        let from = |part| self.visits.get(&part)?.onward.map(|(next, edge)| (part, next, edge));
        std::iter::successors(from(part), move |&(_, next, _)| from(next))
    }

    /// What `part` does to close its joint with `other`.
    fn closed_by(&self, part: PartId, other: PartId) -> impl Iterator<Item = Blocker> {
        let (world, child) = (self.world, self.child_of(part, other));
        let joint = &world.part(child).joint;
        let node = if child == part { &joint.own_node } else { &joint.parent_node };
        let node = node.clone().filter(|node| world.part(part).def.blocks_fuel_at(node));
        let closed = (!world.flow.crossfeed(part)).then(|| Blocker::Part { part: self.id(part) });
        closed.into_iter().chain(node.map(|node| Blocker::Node { part: self.id(part), node }))
    }

    fn child_of(&self, one: PartId, other: PartId) -> PartId {
        if self.world.flow.parent(one) == Some(other) { one } else { other }
    }

    fn duct_name(&self, link: LinkId) -> Rc<str> {
        self.owners.get(&link).map_or("a script's link".into(), |&part| self.id(part))
    }

    fn id(&self, part: PartId) -> Rc<str> {
        self.world.part(part).id.clone()
    }
}
