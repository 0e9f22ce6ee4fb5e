//! All that there is to see of one part.

use std::rc::Rc;

use crossfeed_config::Node;
use crossfeed_flow::{PartId, TankId};
use serde::Serialize;

use crate::report::Plain;
use crate::{Field, Host, ModuleId, Status, World};

#[derive(Serialize)]
pub struct PartPanel {
    handle: u32,
    id: Rc<str>,
    mass: f64,
    cost: f64,
    priority: i32,
    priority_offset: i32,
    crossfeed: bool,
    symmetry: usize,
    free_nodes: Vec<String>,
    tanks: Vec<TankPanel>,
    /// What its processes take or give.
    uses: Vec<Rc<str>>,
    modules: Vec<ModulePanel>,
}

#[derive(Serialize)]
struct TankPanel {
    handle: u32,
    resource: Rc<str>,
    amount: f64,
    capacity: f64,
    locked: bool,
}

#[derive(Serialize)]
struct ModulePanel {
    handle: u32,
    name: Rc<str>,
    status: Status,
    owner: Option<Rc<str>>,
    doc: Option<Rc<str>>,
    /// What `get_ui` gives.
    ui: Plain,
    fields: Vec<FieldPanel>,
    /// Each action's name and label, and the groups that it is in.
    actions: Vec<(Rc<str>, Rc<str>, Vec<&'static str>)>,
}

#[derive(Serialize)]
struct FieldPanel {
    name: Rc<str>,
    value: Plain,
    doc: Option<Rc<str>>,
    is_default: bool,
    /// The file and line of the config that set it.
    source: Option<String>,
}

/// A config node, with the file and line of each value.
#[derive(Serialize)]
pub struct ConfigView<'a> {
    label: String,
    values: Vec<(&'a str, &'a str, Option<String>)>,
    children: Vec<ConfigView<'a>>,
}

impl<'a> ConfigView<'a> {
    fn of(node: &'a Node) -> ConfigView<'a> {
        let values = node
            .entries
            .iter()
            .map(|it| (it.key(), it.value(), it.span().map(|at| at.to_string())));
        let children = node.children.iter().map(|child| ConfigView::of(child)).collect();
        ConfigView { label: node.label(), values: values.collect(), children }
    }
}

impl World {
    pub fn config_view(&self, part: PartId) -> ConfigView<'_> {
        ConfigView::of(&self.part(part).def.node)
    }
}

impl Host {
    pub fn part_panel(&self, id: PartId) -> PartPanel {
        let modules = self.world().part(id).modules.clone();
        let panels = modules.iter().map(|&module| self.module_panel(module)).collect();
        let world = &mut *self.world_mut();
        world.staging(world.flow.vessel_of(id));
        let tank = |id: TankId| {
            let crossfeed_flow::Tank { resource, amount, capacity, locked, .. } =
                world.flow.tank(id);
            TankPanel {
                handle: id.0,
                resource: world.catalog.resource_name(resource),
                amount,
                capacity,
                locked,
            }
        };
        let processes = modules.iter().flat_map(|&module| &world.module(module).processes);
        let streams = processes.flat_map(|&process| &world.flow.recipe(process).streams);
        PartPanel {
            handle: id.0,
            id: world.part(id).id.clone(),
            mass: world.part_mass(id),
            cost: world.part_cost(id),
            priority: world.flow.priority(id),
            priority_offset: world.part(id).priority_offset,
            crossfeed: world.flow.crossfeed(id),
            symmetry: world.ring_of(id).len(),
            free_nodes: world.free_nodes(id).map(String::from).collect(),
            tanks: world.flow.tanks_on(id).map(tank).collect(),
            uses: streams.map(|stream| world.catalog.resource_name(stream.resource)).collect(),
            modules: panels,
        }
    }

    fn module_panel(&self, id: ModuleId) -> ModulePanel {
        let module = self.world().module(id).clone();
        let field = |field: &Field| {
            let (value, set) = (self.read_field(id, field), module.config.entry(&field.name));
            FieldPanel {
                name: field.name.clone(),
                is_default: value.as_ref() == Some(&field.default),
                value: Plain(value.unwrap_or_default()),
                doc: field.doc.clone(),
                source: set.and_then(|entry| entry.span()).map(|span| span.to_string()),
            }
        };
        let schema = module.schema.as_deref();
        let mut fields: Vec<&Field> =
            schema.iter().flat_map(|it| &it.fields).filter(|field| field.is_plain()).collect();
        fields.sort_by_key(|field| field.rank);
        let actions = schema.iter().flat_map(|it| &it.actions).map(|action| {
            (action.name.clone(), action.label.clone(), module.groups_of(action).names().collect())
        });
        ModulePanel {
            handle: id.0,
            name: module.name.clone(),
            status: module.status,
            owner: schema.map(|it| it.owner.clone()),
            doc: schema.and_then(|it| it.doc.clone()),
            ui: Plain(self.panel(id).unwrap_or_default()),
            fields: fields.into_iter().map(field).collect(),
            actions: actions.collect(),
        }
    }
}
