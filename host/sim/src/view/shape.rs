//! How a vessel is put together, which seldom changes.

use crossfeed_flow::{PartId, VesselId};
use crossfeed_sdk::Hook;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::World;
use crate::catalog::PartDef;

#[derive(Serialize, Hash)]
pub struct Shape<'a> {
    parts: Vec<Placed<'a>>,
    links: Vec<Link>,
}

#[derive(Serialize, Hash)]
struct Placed<'a> {
    handle: u32,
    id: &'a str,
    name: &'a str,
    parent: Option<usize>,
    target: Option<usize>,
    /// Its own node at the joint, and its parent's.
    node: Option<&'a str>,
    parent_node: Option<&'a str>,
    on_surface: bool,
    stage: Option<i32>,
    activated: bool,
    /// What a stage would do to it: `light`, `cut` or `activate`.
    staging: Option<&'static str>,
    symmetry: Option<usize>,
    /// Where its file put it, as written there.
    position: Option<&'a str>,
    rotation: Option<&'a str>,
    /// The resource of each tank, and whether that is locked.
    tanks: Vec<(std::rc::Rc<str>, bool)>,
    faulted: bool,
}

#[derive(Serialize, Hash)]
struct Link {
    from: usize,
    to: usize,
    /// The part whose module made it.
    duct: Option<usize>,
}

/// What all parts of one name share.
#[derive(Serialize)]
pub struct Kind<'a> {
    name: &'a str,
    title: &'a str,
    category: &'a str,
    mass: f64,
    cost: f64,
    seats: u32,
    modules: Vec<&'a str>,
    /// Each resource, with the units and the tonnes that it holds.
    tanks: Vec<(std::rc::Rc<str>, f64, f64)>,
    /// The config's lines that bear on its size.
    geometry: IndexMap<&'a str, &'a str>,
    /// A craft's `attN` lines, which have the nodes as the game scaled them.
    saved_nodes: Vec<&'a str>,
}

impl World {
    pub fn shape(&self, vessel: VesselId) -> Shape<'_> {
        let places = self.places(vessel);
        let place = |part: Option<PartId>| places.get(&part?).copied();
        let placed = |&id: &PartId| {
            let part = self.part(id);
            let saved =
                |keys: [&str; 2]| keys.iter().find_map(|key| part.saved.as_ref()?.value(key));
            let tanks =
                self.tanks_on(id).map(|it| (self.catalog.resource_name(it.resource), it.locked));
            Placed {
                handle: id.0,
                id: &part.id,
                name: &part.def.name,
                parent: place(self.flow.parent(id)),
                target: place(part.target),
                node: part.joint.own_node.as_deref(),
                parent_node: part.joint.parent_node.as_deref(),
                on_surface: part.joint.is_on_surface(),
                stage: part.stage,
                activated: part.activated,
                staging: self.answer_to_staging(id),
                symmetry: part.symmetry,
                position: saved(["pos", "position"]),
                rotation: saved(["rot", "rotation"]),
                tanks: tanks.collect(),
                faulted: part
                    .modules
                    .iter()
                    .any(|&it| self.module(it).status == crate::Status::Faulted),
            }
        };
        let modules = self.modules_on(vessel).map(|id| self.module(id));
        let ducts: FxHashMap<_, _> =
            modules.flat_map(|it| it.links.iter().map(|&link| (link, it.part))).collect();
        let link = |(id, from, to)| Link {
            from: places[&from],
            to: places[&to],
            duct: place(ducts.get(&id).copied()),
        };
        Shape {
            parts: self.flow.parts_of(vessel).iter().map(placed).collect(),
            links: self.flow.links_of(vessel).map(link).collect(),
        }
    }

    fn answer_to_staging(&self, part: PartId) -> Option<&'static str> {
        let modules = self.part(part).modules.iter().map(|&id| self.module(id));
        let mut schemas = modules.filter(|it| it.is_staged()).flat_map(|it| &it.schema);
        let answer = self.lights_an_engine(part).then_some("light");
        let answer = answer.or_else(|| self.staged_cuts(part).next().map(|_| "cut"));
        answer.or_else(|| schemas.any(|schema| schema.has(Hook::OnActive)).then_some("activate"))
    }

    /// The kinds of part on a vessel.
    pub fn kinds_on(&self, vessel: VesselId) -> Vec<Kind<'_>> {
        let mut kinds = IndexMap::new();
        for part in self.flow.parts_of(vessel).iter().map(|&id| self.part(id)) {
            kinds.entry(&part.def.name).or_insert_with(|| {
                let lines = part.saved.iter().flat_map(|node| node.entries_of("attN"));
                Kind {
                    saved_nodes: lines.map(|line| line.value()).collect(),
                    ..self.kind(&part.def)
                }
            });
        }
        kinds.into_values().collect()
    }

    /// The kinds of part that a vessel can be built from.
    pub fn kinds(&self) -> Vec<Kind<'_>> {
        self.catalog.parts.values().filter(|def| !def.broken).map(|def| self.kind(def)).collect()
    }

    fn kind<'a>(&self, def: &'a PartDef) -> Kind<'a> {
        let bears =
            |key: &str| key.starts_with("node_") || ["scale", "rescaleFactor"].contains(&key);
        let lines = def.node.entries.iter().map(|entry| (entry.key(), entry.value()));
        let tanks = def.tanks.iter().map(|tank| {
            let density = self.catalog.resource_def(tank.resource).flow.density;
            (self.catalog.resource_name(tank.resource), tank.capacity, tank.capacity * density)
        });
        Kind {
            name: &def.name,
            title: def.title(),
            category: def.node.value("category").unwrap_or_default(),
            mass: def.mass,
            cost: def.cost,
            seats: def.crew_capacity,
            modules: def.node.children_of("MODULE").filter_map(|node| node.value("name")).collect(),
            tanks: tanks.collect(),
            geometry: lines.filter(|line| bears(line.0)).collect(),
            saved_nodes: vec![],
        }
    }
}
