//! What is loaded, for a person or a program to look up: modules, parts and resources.

use std::collections::BTreeMap;
use std::rc::Rc;

use crossfeed_config::Span;
use crossfeed_sdk::Value;
use indexmap::IndexMap;
use serde::Serialize;

use crate::report::Plain;
use crate::{Amount, Field, Host, ModuleId, Scene, Schema, Status};

pub struct Cards {
    pub modules: Vec<ModuleCard>,
    pub parts: Vec<PartCard>,
    pub resources: Vec<ResourceCard>,
}

/// Where something is defined.
#[derive(Serialize, Default)]
pub struct Home {
    #[serde(rename = "mod")]
    pub owner: Option<Rc<str>>,
    pub file: Option<String>,
    pub line: Option<usize>,
}

#[derive(Serialize, Default)]
pub struct ModuleCard {
    pub name: Rc<str>,
    #[serde(flatten)]
    pub home: Home,
    /// Whether parts name it but no mod defines it.
    pub inert: bool,
    pub doc: Option<Rc<str>>,
    pub version: Option<i64>,
    /// Nearest first.
    pub extends: Vec<Rc<str>>,
    pub aliases: Vec<Rc<str>>,
    pub hooks: Vec<&'static str>,
    pub fields: Vec<FieldCard>,
    pub events: Vec<EventCard>,
    pub actions: Vec<ActionCard>,
    pub parts: Vec<Rc<str>>,
}

#[derive(Serialize)]
pub struct FieldCard {
    pub name: Rc<str>,
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub default: Plain,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub step: Option<f64>,
    pub units: Option<Rc<str>>,
    pub choices: Option<Vec<Rc<str>>>,
    pub label: Rc<str>,
    pub scene: Option<&'static str>,
    pub doc: Option<Rc<str>>,
    pub required: bool,
    pub persistent: bool,
    pub tweakable: bool,
    pub computed: bool,
    /// For a list of nodes: their type, and their fields.
    pub nodes: Option<String>,
    pub fields: Vec<FieldCard>,
}

#[derive(Serialize)]
pub struct EventCard {
    pub name: Rc<str>,
    pub label: Rc<str>,
    pub scene: Option<&'static str>,
}

#[derive(Serialize)]
pub struct ActionCard {
    pub name: Rc<str>,
    pub label: Rc<str>,
    pub groups: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct PartCard {
    pub name: Rc<str>,
    #[serde(flatten)]
    pub home: Home,
    pub title: String,
    pub category: Option<String>,
    pub description: Option<String>,
    /// Whether its config has an error, so that no vessel can use it.
    pub broken: bool,
    pub mass: f64,
    pub dry_mass: f64,
    pub cost: f64,
    pub crew_capacity: u32,
    pub crossfeed: bool,
    /// What `attach` takes, or for `surface` how the part itself can hang.
    pub nodes: Vec<String>,
    pub resources: IndexMap<Rc<str>, Amount>,
    pub modules: Vec<FittedModule>,
}

/// A module as one part's config has it.
#[derive(Serialize)]
pub struct FittedModule {
    pub name: Rc<str>,
    pub status: Status,
    /// What its `get_info` returned.
    pub info: Option<Rc<str>>,
    /// Those that the config sets.
    pub fields: BTreeMap<Rc<str>, Plain>,
}

#[derive(Serialize)]
pub struct ResourceCard {
    pub name: Rc<str>,
    #[serde(flatten)]
    pub home: Home,
    pub density: f64,
    pub unit_cost: f64,
    pub flow_mode: &'static str,
    /// Those that have a tank of it.
    pub parts: Vec<Rc<str>>,
}

/// Gives the mod that a file belongs to.
type Owners<'a> = &'a dyn Fn(&str) -> Option<Rc<str>>;

impl Host {
    /// Each list is in the order of its names, whatever their letter case.
    pub fn cards(&self, owner_of: Owners) -> Cards {
        let parts = self.world().catalog.parts.len();
        let mut parts: Vec<PartCard> =
            (0..parts).map(|def| self.part_card(def, owner_of)).collect();
        parts.sort_by_cached_key(|card| card.name.to_lowercase());

        let (mut modules, mut resources) = (BTreeMap::new(), BTreeMap::new());
        modules
            .extend(self.schemas().iter().map(|schema| (schema.name.clone(), module_card(schema))));
        for (name, def) in self.world().catalog.resource_defs() {
            let card = ResourceCard {
                name: name.clone(),
                home: Home::of(def.node.as_ref().and_then(|node| node.span()), owner_of),
                density: def.flow.density,
                unit_cost: def.unit_cost,
                flow_mode: def.flow.mode.name(),
                parts: vec![],
            };
            resources.insert(name.clone(), card);
        }
        for part in &parts {
            for FittedModule { name, .. } in &part.modules {
                let inert =
                    || ModuleCard { name: name.clone(), inert: true, ..ModuleCard::default() };
                let users = &mut modules.entry(name.clone()).or_insert_with(inert).parts;
                users.extend((users.last() != Some(&part.name)).then(|| part.name.clone()));
            }
            for name in part.resources.keys() {
                resources
                    .get_mut(name)
                    .into_iter()
                    .for_each(|card| card.parts.push(part.name.clone()));
            }
        }
        let (modules, resources) =
            (modules.into_values().collect(), resources.into_values().collect());
        let mut cards = Cards { modules, parts, resources };
        cards.modules.sort_by_cached_key(|card| card.name.to_lowercase());
        cards.resources.sort_by_cached_key(|card| card.name.to_lowercase());
        cards
    }

    fn part_card(&self, def: usize, owner_of: Owners) -> PartCard {
        let def = self.world().catalog.parts[def].clone();
        let prefab = self.prefab(&def);
        let modules = self.world().part(prefab.part).modules.clone();
        let modules = modules.into_iter().map(|id| self.fitted_module(id)).collect();
        let (world, text) = (self.world(), |key| def.node.value(key).map(String::from));
        let nodes = def.stack_nodes().chain(def.has_surface_node().then_some("surface"));
        PartCard {
            name: def.name.clone(),
            home: Home::of(def.node.span(), owner_of),
            title: def.title().into(),
            category: text("category"),
            description: text("description"),
            broken: prefab.broken,
            mass: world.part_mass(prefab.part),
            dry_mass: world.flow.part_dry_mass(prefab.part),
            cost: world.part_cost(prefab.part),
            crew_capacity: def.crew_capacity,
            crossfeed: world.flow.crossfeed(prefab.part),
            nodes: nodes.map(String::from).collect(),
            resources: world.resource_totals(world.flow.vessel_of(prefab.part)),
            modules,
        }
    }

    fn fitted_module(&self, id: ModuleId) -> FittedModule {
        let module = self.world().module(id).clone();
        let fields = module.schema.iter().flat_map(|schema| &schema.fields);
        let given =
            fields.filter(|field| !field.computed && module.config.entry(&field.name).is_some());
        let read = |field: &Field| Some((field.name.clone(), Plain(self.read_field(id, field)?)));
        FittedModule {
            fields: given.filter_map(read).collect(),
            name: module.name,
            status: module.status,
            info: module.info,
        }
    }
}

impl Home {
    fn of(span: Option<Span>, owner_of: Owners) -> Home {
        Home {
            owner: span.as_ref().and_then(|span| owner_of(span.file())),
            file: span.as_ref().map(|span| span.file().into()),
            line: span.and_then(|span| span.known_line()),
        }
    }
}

fn module_card(schema: &Schema) -> ModuleCard {
    let events = schema.events.iter().map(|event| EventCard {
        name: event.name.clone(),
        label: event.showing.label.clone(),
        scene: event.showing.scene.map(Scene::name),
    });
    let actions = schema.actions.iter().map(|action| ActionCard {
        name: action.name.clone(),
        label: action.label.clone(),
        groups: action.groups.names().collect(),
    });
    ModuleCard {
        name: schema.name.clone(),
        home: Home {
            owner: Some(schema.owner.clone()),
            ..Home::of(schema.span.clone(), &|_| None)
        },
        inert: false,
        doc: schema.doc.clone(),
        version: Some(schema.version),
        extends: schema.ancestors.clone(),
        aliases: schema.aliases.clone(),
        hooks: schema.hooks.iter().map(|hook| hook.name()).collect(),
        fields: schema.fields.iter().map(field_card).collect(),
        events: events.collect(),
        actions: actions.collect(),
        parts: vec![],
    }
}

fn field_card(field: &Field) -> FieldCard {
    let nodes = field.sub_nodes();
    FieldCard {
        name: field.name.clone(),
        kind: field.type_name(),
        default: Plain(if field.is_plain() { field.default.clone() } else { Value::Nil }),
        min: field.min,
        max: field.max,
        step: field.step,
        units: field.units.clone(),
        choices: field.choices().map(Vec::from),
        label: field.showing.label.clone(),
        scene: field.showing.scene.map(Scene::name),
        doc: field.doc.clone(),
        required: field.required,
        persistent: field.persistent,
        tweakable: field.tweakable,
        computed: field.computed,
        nodes: nodes.map(|(kind, _)| kind.into()),
        fields: nodes.iter().flat_map(|(_, fields)| *fields).map(field_card).collect(),
    }
}
