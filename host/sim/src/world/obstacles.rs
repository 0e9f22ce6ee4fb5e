//! What keeps a request from a tank.

use std::fmt;
use std::rc::Rc;

use crossfeed_flow::{FlowMode, PartId, Side, Stream, Tank};
use serde::Serialize;

use super::World;
use super::paths::{Leeway, Paths};

#[derive(Serialize, Clone, Debug, PartialEq)]
#[serde(tag = "cause", rename_all = "snake_case")]
pub enum Blocker {
    /// The mode is `NO_FLOW`, and the tank is in another part.
    NoFlow,
    Locked,
    /// The tank is marked `In`, `Out` or `None`.
    Direction {
        direction: &'static str,
    },
    /// The part has no crossfeed.
    Part {
        part: Rc<str>,
    },
    /// The part's `NoCrossFeedNodeKey` names this node.
    Node {
        part: Rc<str>,
        node: Rc<str>,
    },
    /// The duct runs away from the part that asks.
    Duct {
        duct: Rc<str>,
        from: Rc<str>,
        to: Rc<str>,
    },
}

impl fmt::Display for Blocker {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Blocker::NoFlow => write!(f, "NO_FLOW reaches no other part"),
            Blocker::Locked => write!(f, "it is locked"),
            Blocker::Direction { direction } => write!(f, "its flowMode is {direction}"),
            Blocker::Part { part } => write!(f, "{part} has no crossfeed"),
            Blocker::Node { part, node } => write!(f, "the node `{node}` of {part} passes no fuel"),
            Blocker::Duct { duct, from, to } => {
                write!(f, "{duct} runs the other way, from {from} to {to}")
            }
        }
    }
}

/// What stands between one part and the vessel's tanks.
pub(crate) struct Survey<'a> {
    asker: PartId,
    stream: Stream,
    pub paths: Paths<'a>,
    against_ducts: Paths<'a>,
}

impl<'a> Survey<'a> {
    pub fn new(world: &'a World, asker: PartId, stream: Stream) -> Survey<'a> {
        let [paths, against_ducts] = [Leeway::ClosedJoints, Leeway::DuctsBackwards]
            .map(|leeway| Paths::new(world, asker, leeway));
        Survey { asker, stream, paths, against_ducts }
    }

    /// Each tank of the resource with its part, the nearest first.
    pub fn tanks(&self, world: &World) -> impl Iterator<Item = (PartId, Tank)> {
        let tank_on = |part| world.flow.tank_on(part, self.stream.resource);
        self.paths.order.iter().filter_map(move |&it| Some((it, world.flow.tank(tank_on(it)?))))
    }

    pub fn blockers(&self, part: PartId, tank: &Tank) -> Vec<Blocker> {
        let mut blockers = match self.stream.mode {
            FlowMode::NoFlow if part != self.asker => vec![Blocker::NoFlow],
            FlowMode::Crossfeed if !self.paths.is_clear(part) => {
                [self.against_ducts.blockers(part), self.paths.blockers(part)].concat()
            }
            _ => vec![],
        };
        blockers.extend(tank.locked.then_some(Blocker::Locked));
        if !tank.direction.allows(self.stream.side) {
            blockers.push(Blocker::Direction { direction: tank.direction.name() });
        }
        blockers
    }
}

impl World {
    /// Why an engine cannot have what is left of a propellant on the vessel, in one line.
    pub(crate) fn explain_shortage(
        &mut self,
        engine: PartId,
        input: Stream,
        has_burnt: bool,
    ) -> Option<String> {
        let Stream { resource, side, mode, .. } = input;
        let (aboard, capacity) = self.flow.total(self.flow.vessel_of(engine), resource);
        let has_own = self.flow.tank_on(engine, resource).is_some();
        if capacity == 0.0 && !has_own {
            return Some(format!(
                "the vessel has no tank of {}",
                self.catalog.resource_name(resource)
            ));
        }
        let in_reach = self.flow.reachable(engine, resource, side, mode);
        if side == Side::Push || aboard - in_reach <= aboard * 1e-9 {
            return None;
        }
        // A spent solid motor or a spent stage was never meant to have the rest.
        let was_meant = |part: PartId| match mode {
            FlowMode::NoFlow => part == engine || !has_own,
            _ => !has_burnt || !self.flow.is_leaving(engine) || self.flow.is_leaving(part),
        };
        let has_stock = |part| {
            self.flow.tank_on(part, resource).is_some_and(|it| self.flow.tank(it).amount > 0.0)
        };
        let is_missed = |part| was_meant(part) && has_stock(part);
        // Most flame-outs are those of a spent stage, and are not worth a survey.
        self.flow.parts_of(self.flow.vessel_of(engine)).iter().find(|&&part| is_missed(part))?;
        let survey = Survey::new(self, engine, input);
        let mut stocked = survey.tanks(self).filter(|&(part, _)| is_missed(part));
        stocked.find_map(|(part, tank)| {
            let blocker = survey.blockers(part, &tank).into_iter().next()?;
            Some(format!("{} is out of reach, as {blocker}", self.part(part).id))
        })
    }
}
