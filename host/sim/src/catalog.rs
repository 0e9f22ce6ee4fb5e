//! The resources and parts that the configs define.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Diagnostics, Entry, Node, Span, unknown};
use crossfeed_flow::{FlowMode, Resource, ResourceId, Tank, quantity};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::names;

#[derive(Clone)]
pub(crate) struct ResourceDef {
    pub flow: Resource,
    pub unit_cost: f64,
    /// `None` if no config defines it now.
    pub node: Option<Arc<Node>>,
}

pub(crate) struct PartDef {
    pub name: Rc<str>,
    pub node: Arc<Node>,
    pub mass: f64,
    /// With full tanks.
    pub cost: f64,
    pub crossfeed: bool,
    pub crew_capacity: u32,
    pub tanks: Vec<Tank>,
    /// Whether its config has an error, so that no vessel can use it.
    pub broken: bool,
}

/// What is known of a module that no mod defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inert {
    /// It has no bearing on any result.
    Harmless,
    /// It is left out knowingly, and may change a result.
    Omitted,
}

#[derive(Clone, Default)]
pub struct Catalog {
    resources: IndexMap<Rc<str>, ResourceDef, FxBuildHasher>,
    /// By name, with dots for underscores as in a craft.
    pub(crate) parts: IndexMap<String, Rc<PartDef>, FxBuildHasher>,
    pub inert: BTreeMap<String, Inert>,
    /// Every top-level node of the database.
    pub configs: Rc<[Arc<Node>]>,
}

impl PartDef {
    pub fn title(&self) -> &str {
        self.node.value("title").unwrap_or(&self.name)
    }

    pub fn stack_nodes(&self) -> impl Iterator<Item = &str> {
        self.node.entries.iter().filter_map(|entry| entry.key().strip_prefix("node_stack_"))
    }

    pub fn has_surface_node(&self) -> bool {
        self.node.entry("node_attach").is_some()
    }

    pub fn blocks_fuel_at(&self, node: &str) -> bool {
        self.node
            .value("NoCrossFeedNodeKey")
            .is_some_and(|key| !key.is_empty() && node.contains(key))
    }
}

impl Catalog {
    /// An empty catalog in which this one's resources keep their ids, defined again or not.
    pub fn successor(&self) -> Catalog {
        let mut resources = self.resources.clone();
        resources.values_mut().for_each(|def| def.node = None);
        Catalog { resources, ..Catalog::default() }
    }

    /// Reads a RESOURCE_DEFINITION. Of two with one name the first wins, in silence if the second `yields`.
    pub fn define_resource(
        &mut self,
        node: &Arc<Node>,
        yields: bool,
        diagnostics: &mut Diagnostics,
    ) {
        let Some(name) = report(node.required("name"), diagnostics) else { return };
        if let Some(first) = self.resources.get(name.value()).filter(|def| def.node.is_some()) {
            return diagnostics
                .extend((!yields).then(|| duplicate("resource", name, first.node.as_deref())));
        }
        diagnostics.extend(node.misspelt_keys(&["name", "density", "unitCost", "flowMode"]));
        let density = report(node.read("density", Entry::non_negative), diagnostics).flatten();
        let unit_cost = report(node.read("unitCost", Entry::number), diagnostics).flatten();
        let mode = node
            .read("flowMode", |e| names::flow_mode(e.value()).map_err(|error| error.at(e.span())));
        let mode = report(mode, diagnostics).flatten().unwrap_or_default();
        let flow = Resource { density: density.unwrap_or(0.0), mode };
        let def =
            ResourceDef { flow, unit_cost: unit_cost.unwrap_or(0.0), node: Some(node.clone()) };
        self.resources.insert(name.value().into(), def);
    }

    /// The resource of a saved tank. One that no config defines is made up, massless.
    pub(crate) fn saved_resource(
        &mut self,
        name: &str,
        span: Option<Span>,
        warnings: &mut Diagnostics,
    ) -> ResourceId {
        let error = match self.resource_after(name, warnings) {
            Ok(resource) => return resource,
            Err(error) => error,
        };
        let warning = Diagnostic::warning(format!("{}, kept as massless", error.message));
        warnings.push(Diagnostic { hints: error.hints, ..warning.at(span) });
        let flow = Resource { density: 0.0, mode: FlowMode::NoFlow };
        let def = ResourceDef { flow, unit_cost: 0.0, node: None };
        ResourceId(self.resources.insert_full(name.into(), def).0 as u32)
    }

    /// Reads a PART, after all resources. Duplicates are treated as those of resources are.
    pub fn define_part(&mut self, node: &Arc<Node>, yields: bool, diagnostics: &mut Diagnostics) {
        let Some(name) = report(node.required("name"), diagnostics) else { return };
        if let Some(first) = self.parts.get(&Catalog::part_key(name.value())) {
            return diagnostics
                .extend((!yields).then(|| duplicate("part", name, Some(&first.node))));
        }
        diagnostics.extend(node.misspelt_keys(&[
            "name",
            "mass",
            "cost",
            "fuelCrossFeed",
            "NoCrossFeedNodeKey",
        ]));
        let known_problems = diagnostics.len();
        let mass = report(node.read("mass", Entry::non_negative), diagnostics).flatten();
        let cost = report(node.read("cost", Entry::number), diagnostics).flatten();
        let crossfeed = report(node.read("fuelCrossFeed", Entry::boolean), diagnostics).flatten();
        let crew = report(node.read("CrewCapacity", Entry::non_negative), diagnostics).flatten();
        let mut tanks: Vec<Tank> = Vec::new();
        for node in node.children_of("RESOURCE") {
            diagnostics.extend(node.misspelt_keys(&[
                "name",
                "amount",
                "maxAmount",
                "flowState",
                "flowMode",
            ]));
            let resource = node.required("name").and_then(|name| {
                self.resource_after(name.value(), diagnostics)
                    .map_err(|error| error.at(name.span()))
            });
            let tank = report(resource.and_then(|resource| read_tank(resource, node)), diagnostics);
            let is_first = |new: &Tank| tanks.iter().all(|tank| tank.resource != new.resource);
            tanks.extend(tank.filter(is_first));
        }
        let def = PartDef {
            name: name.value().into(),
            node: node.clone(),
            mass: mass.unwrap_or(0.0),
            cost: cost.unwrap_or(0.0),
            crossfeed: crossfeed.unwrap_or(true),
            crew_capacity: crew.map_or(0, |seats| seats as u32),
            tanks,
            broken: diagnostics[known_problems..].iter().any(Diagnostic::is_error),
        };
        self.parts.insert(Catalog::part_key(name.value()), Rc::new(def));
    }

    #[inline]
    pub fn find_resource(&self, name: &str) -> Option<ResourceId> {
        self.resources.get_index_of(name).map(|index| ResourceId(index as u32))
    }

    #[inline]
    pub(crate) fn resource(&self, name: &str) -> Result<ResourceId, Diagnostic> {
        self.find_resource(name)
            .ok_or_else(|| unknown("resource", name, self.resources.keys().map(|k| &**k)))
    }

    /// As `resource`, but after a flood of problems it spares the search for the nearest name.
    fn resource_after(
        &self,
        name: &str,
        problems: &[Diagnostic],
    ) -> Result<ResourceId, Diagnostic> {
        const FLOOD: usize = 1000;
        match problems.len() < FLOOD {
            true => self.resource(name),
            false => self.find_resource(name).ok_or_else(|| unknown("resource", name, [])),
        }
    }

    pub(crate) fn resource_def(&self, id: ResourceId) -> &ResourceDef {
        &self.resources[id.index()]
    }

    pub(crate) fn resource_name(&self, id: ResourceId) -> Rc<str> {
        self.resources.keys()[id.index()].clone()
    }

    pub(crate) fn resource_defs(&self) -> impl Iterator<Item = (&Rc<str>, &ResourceDef)> {
        self.resources.iter()
    }

    pub(crate) fn resources(&self) -> impl Iterator<Item = Resource> {
        self.resources.values().map(|def| def.flow)
    }

    /// A part's name as a craft spells it. Names that agree in this are the same part's.
    pub fn part_key(name: &str) -> String {
        name.replace('_', ".")
    }

    pub(crate) fn configs_of(&self, kind: &str) -> impl Iterator<Item = &Arc<Node>> {
        self.configs.iter().filter(move |node| node.kind() == kind)
    }

    /// The config of the part at this place.
    pub fn part_config(&self, place: usize) -> Option<&Arc<Node>> {
        Some(&self.parts.get_index(place)?.1.node)
    }

    pub fn has_part(&self, name: &str) -> bool {
        self.parts.contains_key(&Catalog::part_key(name))
    }

    /// The part's place in the catalog.
    pub(crate) fn part(&self, name: &str) -> Result<usize, Diagnostic> {
        let index = self.parts.get_index_of(&Catalog::part_key(name));
        index.ok_or_else(|| unknown("part", name, self.parts.values().map(|def| &*def.name)))
    }
}

/// Reads a RESOURCE node, of a config or a craft.
pub(crate) fn read_tank(resource: ResourceId, node: &Node) -> Result<Tank, Diagnostic> {
    let amount = node.read("amount", read_quantity)?;
    let capacity = node.read("maxAmount", read_quantity)?.or(amount).unwrap_or(0.0);
    let direction =
        node.read("flowMode", |e| names::direction(e.value()).map_err(|error| error.at(e.span())));
    Ok(Tank {
        resource,
        amount: amount.unwrap_or(0.0).min(capacity),
        capacity,
        locked: node.read("flowState", Entry::boolean)? == Some(false),
        direction: direction?.unwrap_or_default(),
    })
}

pub(crate) fn read_quantity(entry: &Entry) -> Result<f64, Diagnostic> {
    quantity("amount", entry.non_negative()?).map_err(|error| entry.error(error.to_string()))
}

/// Keeps an error for later, so that one pass finds them all.
pub(crate) fn report<T>(result: Result<T, Diagnostic>, diagnostics: &mut Diagnostics) -> Option<T> {
    result.map_err(|error| diagnostics.push(error)).ok()
}

fn duplicate(what: &str, name: &Entry, first: Option<&Node>) -> Diagnostic {
    let hint = first.and_then(Node::span).map(|span| format!("the one at {span} is used"));
    Diagnostic::warning(format!("{what} `{}` is defined again", name.value()))
        .at(name.span())
        .hint(hint)
}
