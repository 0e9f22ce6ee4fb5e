//! A vessel as a file describes it, checked and ready to launch.

mod by_hand;
mod craft;
mod game;
mod joints;
mod reorder;
mod saved_part;
mod state;
mod symmetry;

use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Diagnostics, Entry, Node, Span};
use crossfeed_flow::Tank;

pub(crate) use craft::split_id;
pub use game::Game;
pub(crate) use game::{is_on, usual_id, vessel_name};
pub(crate) use joints::{Berth, Joint, Mate, SURFACE_NODE};
pub(crate) use saved_part::{saved_stage, split_joint};
pub(crate) use state::{CONTROLS, Cockpit, Course, FlightState, Kept, SITUATIONS};

use crate::schema::Origin;

/// The most parts that one vessel may have.
pub(crate) const MAX_PARTS: usize = 100_000;
/// The largest stage number or priority offset.
const MAX_RANK: i64 = 1_000_000;

pub struct Blueprint {
    pub(crate) name: String,
    pub(crate) origin: Origin,
    pub(crate) parts: Vec<PartPlan>,
    /// The craft or the VESSEL node that it was read from.
    pub(crate) saved: Option<Arc<Node>>,
    pub(crate) state: FlightState,
}

#[derive(Clone, Default)]
pub(crate) struct PartPlan {
    pub id: Rc<str>,
    pub span: Option<Span>,
    /// Its place in the catalog.
    pub def: usize,
    pub parent: Option<usize>,
    pub joint: Joint,
    pub target: Option<usize>,
    /// An earlier part that it is a counterpart of.
    pub mirrors: Option<usize>,
    pub stage: Option<i32>,
    pub activated: bool,
    /// Without it, every seat is taken.
    pub crew: Option<u32>,
    pub crossfeed: Option<bool>,
    pub priority: i32,
    /// All of its tanks, in place of the prefab's.
    pub tanks: Option<Vec<Tank>>,
    pub saved_modules: Vec<Arc<Node>>,
    pub saved_modifiers: Modifiers,
    /// The PART node that it was read from.
    pub saved: Option<Arc<Node>>,
}

impl PartPlan {
    pub fn new(id: &str, span: Option<Span>, def: usize) -> PartPlan {
        PartPlan { id: id.into(), span, def, ..PartPlan::default() }
    }
}

impl Blueprint {
    pub(crate) fn empty() -> Blueprint {
        let (name, state) = ("Untitled".into(), FlightState::default());
        Blueprint { name, origin: Origin::Hand, parts: vec![], saved: None, state }
    }

    /// The names of the parts that a file of any format uses.
    pub fn part_names(file: &Node) -> Vec<&str> {
        let mut names = Vec::new();
        for node in &file.children {
            match node.kind() {
                "PART" | "part" => {
                    names.extend(node.value("part").map(|id| split_id(id).0).or(node.value("name")))
                }
                _ => names.extend(Blueprint::part_names(node)),
            }
        }
        names
    }
}

/// Additions to a part's mass and cost.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Modifiers {
    pub mass: Option<f64>,
    pub cost: Option<f64>,
}

/// Checks a stage's number or a priority offset.
pub(crate) fn rank(number: i64) -> Result<i32, Diagnostic> {
    let in_range = (-MAX_RANK..=MAX_RANK).contains(&number);
    if in_range {
        Ok(number as i32)
    } else {
        Err(format!("{number} is beyond ±{MAX_RANK}").into())
    }
}

fn read_rank(entry: &Entry) -> Result<i32, Diagnostic> {
    rank(entry.integer()?).map_err(|error| error.at(entry.span()))
}

fn read_count(entry: &Entry) -> Result<u32, Diagnostic> {
    entry.non_negative().and_then(|_| read_rank(entry)).map(i32::unsigned_abs)
}

fn unique_ids(parts: &[PartPlan]) -> Result<(), Diagnostic> {
    let mut ids = rustc_hash::FxHashSet::default();
    let repeated = parts.iter().find(|part| !ids.insert(&part.id));
    repeated.map_or(Ok(()), |part| {
        Err(Diagnostic::error(format!("two parts have the id `{}`", part.id)).at(part.span.clone()))
    })
}

fn part_nodes<'a>(file: &'a Node, kind: &'a str) -> Result<Vec<&'a Arc<Node>>, Diagnostic> {
    let nodes: Vec<_> = file.children_of(kind).collect();
    match nodes.get(MAX_PARTS) {
        Some(extra) => Err(too_many_parts().at(extra.span())),
        None if nodes.is_empty() => {
            Err(Diagnostic::error("this vessel has no parts").at(file.span()))
        }
        None => Ok(nodes),
    }
}

pub(crate) fn too_many_parts() -> Diagnostic {
    format!("a vessel may have at most {MAX_PARTS} parts").into()
}

/// Reads every part, so that all their problems are reported, each message once.
fn read_all<T>(
    count: usize,
    diagnostics: &mut Diagnostics,
    mut read: impl FnMut(usize, &mut Diagnostics) -> Result<T, Diagnostic>,
) -> Option<Vec<T>> {
    /// Each unknown name costs a search for the nearest, so a wrong file is given up on.
    const MAX_ERRORS: usize = 500;
    let (mut parts, mut errors) = (Vec::new(), Vec::new());
    for index in 0..count {
        match read(index, diagnostics) {
            Ok(part) => parts.push(part),
            Err(_) if errors.len() == MAX_ERRORS => break,
            Err(error) => errors.push(error),
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    errors.retain(|error| seen.insert(error.message.clone()));
    diagnostics.append(&mut errors);
    (parts.len() == count).then_some(parts)
}

/// Checks that the parts form one tree, and lists them with parents before their children.
fn tree_order(parts: &[PartPlan]) -> Result<Vec<usize>, Diagnostic> {
    let mut children = vec![Vec::new(); parts.len()];
    let mut order: Vec<usize> = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        match (part.parent, order.first()) {
            (Some(parent), _) => children[parent].push(index),
            (None, None) => order.push(index),
            (None, Some(&root)) => {
                let message = format!(
                    "part `{}` has no parent, but `{}` is the root",
                    part.id, parts[root].id
                );
                return Err(Diagnostic::error(message).at(part.span.clone()));
            }
        }
    }
    let mut reached = vec![false; parts.len()];
    for next in 0..parts.len() {
        let Some(&part) = order.get(next) else { break };
        reached[part] = true;
        order.append(&mut children[part]);
    }
    let Some(stray) = reached.iter().position(|reached| !reached) else { return Ok(order) };
    let ancestors = |start| std::iter::successors(Some(start), |&part: &usize| parts[part].parent);
    let start = ancestors(stray).nth(parts.len()).unwrap_or(stray);
    let cycle = ancestors(start).skip(1).take_while(|&part| part != start).take(20);
    let ids: Vec<&str> =
        [start].into_iter().chain(cycle).chain([start]).map(|p| &*parts[p].id).collect();
    let message = format!("these parts are each other's parents, in a cycle: {}", ids.join(" → "));
    Err(Diagnostic::error(message).at(parts[start].span.clone()))
}
