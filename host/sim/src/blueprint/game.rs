//! Reads `.sfs` saves, the game's and our own.

use std::collections::BTreeSet;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Diagnostics, Entry, Node};
use rustc_hash::FxHashMap;

use super::saved_part::{read_joints, read_part};
use super::state::{CONTROLS, SITUATIONS};
use super::{Berth, Blueprint, Cockpit, Course, FlightState, PartPlan};
use super::{part_nodes, read_all, read_rank, tree_order, unique_ids};
use crate::catalog::{read_quantity, report};
use crate::environment::Environment;
use crate::format::{Extras, check_format};
use crate::schema::Origin;
use crate::{Catalog, Dice, Groups, names};

/// A save, checked and ready to go on from.
pub struct Game {
    pub(crate) time: f64,
    pub(crate) environment: Environment,
    pub(crate) course: Course,
    /// Each VESSEL node, with its blueprint if it can run.
    pub(crate) vessels: Vec<(Arc<Node>, Option<Blueprint>)>,
    pub(crate) active: Option<usize>,
    pub(crate) editor: Option<Blueprint>,
}

impl Game {
    /// The FLIGHTSTATE of a file that is a whole save, in a format that this version reads.
    pub fn flight_state(file: &Node) -> Result<&Arc<Node>, Diagnostic> {
        let lacks = |kind: &str| {
            Diagnostic::error(format!("this is not a whole save: it has no {kind} node"))
        };
        let game = file.child("GAME").ok_or_else(|| lacks("GAME").at(file.span()))?;
        check_format(&Extras::of(game))?;
        game.child("FLIGHTSTATE").ok_or_else(|| lacks("FLIGHTSTATE").at(game.span()))
    }

    /// A vessel that cannot run is among the `diagnostics`, and does not stop the others.
    pub fn read(
        file: &Node,
        catalog: &mut Catalog,
        diagnostics: &mut Diagnostics,
    ) -> Result<Game, Diagnostic> {
        let state = Game::flight_state(file)?;
        let extras = Extras::of(state);
        let (time, usual) =
            (state.read("UT", read_quantity)?.unwrap_or(0.0), Environment::default());
        let pilot = |e: &Entry| {
            names::find("pilot", e.value(), &[("auto", true), ("none", false)])
                .map_err(|error| error.at(e.span()))
        };
        let craft = extras.child("EDITOR");
        let editor = craft
            .filter(|craft| has_its_parts(craft, catalog, diagnostics))
            .and_then(|craft| Blueprint::from_craft(craft, "Untitled", catalog, diagnostics));
        Ok(Game {
            time,
            environment: Environment {
                pressure: extras.read("pressure", read_quantity)?.unwrap_or(usual.pressure),
                density: extras.read("density", read_quantity)?,
                mach: extras.read("mach", read_quantity)?.unwrap_or(usual.mach),
                sunlight: extras.read("sunlight", read_quantity)?.unwrap_or(usual.sunlight),
            },
            course: Course {
                auto_pilot: extras.read("pilot", pilot)?.unwrap_or(false),
                piloting: extras.read("piloting", Entry::boolean)?.unwrap_or(false),
                tick_origin: extras.read("tickOrigin", read_quantity)?.unwrap_or(time).min(time),
                file: Some(Arc::new(file.clone())),
                kept: vec![],
                dice: extras
                    .children_of("RANDOM")
                    .map(|node| read_dice(node))
                    .collect::<Result<_, _>>()?,
                kept_craft: craft.cloned(),
            },
            active: state.read("activeVessel", Entry::integer)?.and_then(|at| at.try_into().ok()),
            editor,
            vessels: state
                .children_of("VESSEL")
                .map(|node| (node.clone(), runnable(node, catalog, diagnostics)))
                .collect(),
        })
    }
}

fn read_dice(node: &Node) -> Result<(String, Dice), Diagnostic> {
    let state = node.required("state")?;
    let words: Option<Vec<u64>> = state.value().split(' ').map(|word| word.parse().ok()).collect();
    // From all zeros, the generator would give nothing else.
    let dice = words.and_then(|words| Dice::try_from(words).ok()).filter(|dice| *dice != [0; 4]);
    let dice = dice.ok_or_else(|| state.not_a("the four numbers that were saved"))?;
    Ok((node.value("mod").unwrap_or_default().into(), dice))
}

pub(crate) fn vessel_name(node: &Node) -> &str {
    node.value("name").or(node.value("ship")).unwrap_or("Vessel")
}

fn runnable(
    node: &Arc<Node>,
    catalog: &mut Catalog,
    diagnostics: &mut Diagnostics,
) -> Option<Blueprint> {
    has_its_parts(node, catalog, diagnostics).then(|| read_vessel(node, catalog, diagnostics))?
}

/// Warns if it has not.
fn has_its_parts(node: &Node, catalog: &Catalog, diagnostics: &mut Diagnostics) -> bool {
    let names = Blueprint::part_names(node).into_iter().filter(|name| !catalog.has_part(name));
    let missing: BTreeSet<String> = names.map(|name| format!("`{name}`")).collect();
    if missing.is_empty() {
        return true;
    }
    let message = format!(
        "`{}` is kept but does not run, for it has parts that no mod defines: {}",
        vessel_name(node),
        Vec::from_iter(missing).join(", ")
    );
    diagnostics.push(Diagnostic::warning(message).at(node.span()));
    false
}

fn read_vessel(
    vessel: &Arc<Node>,
    catalog: &mut Catalog,
    diagnostics: &mut Diagnostics,
) -> Option<Blueprint> {
    let nodes = report(part_nodes(vessel, "PART"), diagnostics)?;
    let mut parts = read_all(nodes.len(), diagnostics, |index, diagnostics| {
        let (node, name) = (nodes[index], nodes[index].required("name")?);
        let id = usual_id(name.value(), node.value("uid").unwrap_or(&index.to_string()));
        let plan = read_part(node, (name.value(), name), &id, catalog, diagnostics)?;
        Ok(PartPlan {
            activated: node.read("state", Entry::integer)?.is_some_and(|state| state != 0),
            crew: plan.crew.or(Some(node.entries_of("crew").count() as u32)),
            ..plan
        })
    })?;
    report(join(vessel, &nodes, &mut parts).and_then(|()| tree_order(&parts)), diagnostics)?;
    Some(Blueprint {
        name: vessel_name(vessel).into(),
        origin: Origin::Save,
        parts,
        saved: Some(vessel.clone()),
        state: report(read_state(vessel), diagnostics)?,
    })
}

/// The id of a part in a save that gives it no other.
pub(crate) fn usual_id(name: &str, uid: &str) -> String {
    format!("{name}_{uid}")
}

/// Sets each part's parent, joint and target. Parts name each other by their places.
fn join(vessel: &Node, nodes: &[&Arc<Node>], parts: &mut [PartPlan]) -> Result<(), Diagnostic> {
    unique_ids(parts)?;
    let find = |text: &str| text.parse().ok().filter(|&index: &usize| index < nodes.len());
    let place =
        |entry: &Entry| find(entry.value()).ok_or_else(|| entry.not_a("the place of a part"));
    let root = vessel.read("root", place)?.unwrap_or(0);
    let index_by = |key: &str| -> FxHashMap<_, usize> {
        let numbered = nodes.iter().enumerate().rev();
        numbered.filter_map(|(index, node)| Some((node.value(key)?, index))).collect()
    };
    let [by_uid, by_cid, by_persistent_id] = ["uid", "cid", "persistentId"].map(index_by);
    for (index, node) in nodes.iter().enumerate() {
        let parent = (index != root).then(|| place(node.required("parent")?)).transpose()?;
        let data = |key| node.child("PARTDATA")?.value(key);
        let games_target = data("tpersID").and_then(|id| by_persistent_id.get(id));
        let games_target = games_target.or_else(|| by_cid.get(data("tgt")?)).copied();
        parts[index].target = Extras::of(node).value("target").map_or(games_target, find);
        parts[index].parent = parent;

        // The game keeps in each of two docked ports the vessel that it came with.
        let berth = |own: &Node, other: &Node| {
            let is_port = |module: &&Arc<Node>| {
                module.entry("dockUId").is_some() && module.value("dockUId") == other.value("uid")
            };
            let side = own.children_of("MODULE").find(is_port)?.child("DOCKEDVESSEL")?;
            let root = side.value("rootUId").and_then(|uid| by_uid.get(uid));
            Some(Berth {
                name: side.value("vesselName")?.into(),
                root: root.map(|&root| parts[root].id.clone()),
            })
        };
        let sides = parent
            .and_then(|parent| Some([berth(node, nodes[parent])?, berth(nodes[parent], node)?]));
        parts[index].joint.docking = parts[index].joint.docking.take().or(sides.map(Into::into));
    }
    read_joints(nodes, parts, find);
    Ok(())
}

fn read_state(vessel: &Node) -> Result<FlightState, Diagnostic> {
    let (extras, mut state) = (Extras::of(vessel), FlightState::default());
    let situation = |e: &Entry| {
        names::one_of("situation", e.value(), &SITUATIONS).map_err(|error| error.at(e.span()))
    };
    let Cockpit { situation: own_situation, groups, controls } = &mut state.cockpit;
    *own_situation = vessel.read("sit", situation)?.unwrap_or(own_situation);
    for entry in vessel.children_of("ACTIONGROUPS").flat_map(|node| &node.entries) {
        *groups = groups.with(Groups::named(entry.key()).unwrap_or_default(), is_on(entry.value()));
    }
    if let Some(node) = vessel.child("CTRLSTATE") {
        state.throttle = node.read("mainThrottle", Entry::number)?.unwrap_or(0.0).clamp(0.0, 1.0);
        for (control, (_, key)) in controls.iter_mut().zip(CONTROLS) {
            *control = node.read(key, Entry::number)?.unwrap_or(0.0).clamp(-1.0, 1.0);
        }
    }
    if extras.read("unstaged", Entry::boolean)? != Some(true) {
        state.last_fired = vessel.read("stg", read_rank)?.unwrap_or(state.last_fired);
    }
    state.delta_v = extras.read("deltaV", read_quantity)?.unwrap_or(0.0);
    state.unloaded_at = extras.read("unloadedAt", read_quantity)?;
    Ok(state)
}

/// An action group's line is its state, and then a time.
pub(crate) fn is_on(line: &str) -> bool {
    line.split(',').next().is_some_and(|state| state.trim().eq_ignore_ascii_case("true"))
}
