//! What the host keeps about each module, beside its instance.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::Node;
use crossfeed_flow::{LinkId, PartId, ProcessId};
use serde::Serialize;

use super::{Claims, Cut, NodeId, World};
use crate::blueprint::Modifiers;
use crate::{Action, Groups, Schema};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleId(pub(crate) u32);

#[derive(Serialize, Clone, Copy, Debug, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Running,
    /// No module of its name is loaded.
    Inert,
    Faulted,
}

impl Status {
    pub(crate) fn name(self) -> &'static str {
        ["running", "inert", "faulted"][self as usize]
    }
}

#[derive(Clone)]
pub(crate) struct Module {
    pub part: PartId,
    pub name: Rc<str>,
    pub config: Arc<Node>,
    /// `None` for an inert module.
    pub schema: Option<Rc<Schema>>,
    pub status: Status,
    pub enabled: bool,
    pub staging_enabled: bool,
    pub cut: Option<Cut>,
    /// Whether activating its part takes its mass modifier to 0.
    pub sheds: bool,
    pub modifiers: Modifiers,
    pub processes: Vec<ProcessId>,
    pub links: Vec<LinkId>,
    /// What `get_info` returned.
    pub info: Option<Rc<str>>,
    /// By field or event: what has been changed of how it is shown.
    pub ui: BTreeMap<Rc<str>, Ui>,
    /// By action: the groups that it has been put in.
    pub groups: BTreeMap<Rc<str>, Groups>,
    pub saved: Saved,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Ui {
    pub label: Option<Rc<str>>,
    pub visible: Option<bool>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub step: Option<f64>,
    pub choices: Option<Vec<Rc<str>>>,
}

/// The node that a module was last loaded from or saved to.
#[derive(Clone, Default)]
pub(crate) struct Saved {
    pub node: Option<Arc<Node>>,
    /// What `on_save` answers for. The rest of the node is kept through every save.
    pub claims: Claims,
    /// The handle that `on_load` was given, which lasts as long as the instance.
    pub open: Option<NodeId>,
    /// Whether the instance failed to take the node in, so that a save must keep it whole.
    pub unread: bool,
}

impl ModuleId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Module {
    pub fn new(part: PartId, name: &str, config: Arc<Node>, schema: Option<Rc<Schema>>) -> Module {
        Module {
            part,
            name: schema.as_ref().map_or_else(|| name.into(), |schema| schema.name.clone()),
            config,
            status: if schema.is_some() { Status::Running } else { Status::Inert },
            schema,
            enabled: true,
            staging_enabled: true,
            cut: None,
            sheds: false,
            modifiers: Modifiers::default(),
            processes: vec![],
            links: vec![],
            info: None,
            ui: BTreeMap::new(),
            groups: BTreeMap::new(),
            saved: Saved::default(),
        }
    }

    /// One like it for another part, without what it has set going.
    pub fn copy_for(&self, part: PartId) -> Module {
        let saved = Saved { open: None, ..self.saved.clone() };
        Module { part, processes: vec![], links: vec![], saved, ..self.clone() }
    }

    pub fn groups_of(&self, action: &Action) -> Groups {
        self.groups.get(&action.name).copied().unwrap_or(action.groups)
    }
}

impl World {
    pub(crate) fn module(&self, id: ModuleId) -> &Module {
        &self.modules[id.index()]
    }

    pub(crate) fn module_mut(&mut self, id: ModuleId) -> &mut Module {
        &mut self.modules[id.index()]
    }

    /// Adds a module to the end of its part's, in the place of `replaced` if that is given.
    pub(crate) fn add_module(&mut self, module: Module, replaced: Option<ModuleId>) -> ModuleId {
        let id = replaced.unwrap_or(ModuleId(self.modules.len() as u32));
        self.parts[module.part.index()].modules.push(id);
        match replaced {
            Some(id) => self.replace_module(id, module),
            None => self.modules.push(module),
        }
        id
    }

    pub(crate) fn replace_module(&mut self, id: ModuleId, module: Module) {
        self.end_work_of(id);
        self.close_saved_node(id);
        self.modules[id.index()] = module;
        self.reweigh(self.module(id).part);
    }

    pub(crate) fn stop_module(&mut self, id: ModuleId) {
        self.module_mut(id).status = Status::Faulted;
        self.end_work_of(id);
    }

    /// Ends all that a module has set going.
    pub(crate) fn end_work_of(&mut self, id: ModuleId) {
        self.callbacks.remove_all_of(id);
        let module = &mut self.modules[id.index()];
        module.links.drain(..).for_each(|link| self.flow.unlink(link));
        let part = module.part;
        std::mem::take(&mut module.processes).into_iter().for_each(|p| self.remove_process(p));
        self.restage(part);
    }

    /// Adds what the module has read of its saved node to its claims.
    pub(crate) fn note_claims(&mut self, id: ModuleId) {
        let saved = &mut self.modules[id.index()].saved;
        saved
            .claims
            .extend(saved.open.into_iter().flat_map(|open| self.nodes.claims(open)).cloned());
    }

    pub(crate) fn close_saved_node(&mut self, id: ModuleId) {
        self.note_claims(id);
        self.module_mut(id).saved.open.take().into_iter().for_each(|open| self.nodes.close(open));
    }

    /// The part's modules of this name or `moduleID`, or that extend a module of this name.
    ///
    /// Those that have stopped come last. They are there so that their callers do not fail in turn.
    pub(crate) fn modules_named(&self, part: PartId, name: &str) -> impl Iterator<Item = ModuleId> {
        let with = move |status| {
            self.part(part).modules.iter().copied().filter(move |&id| {
                let module = self.module(id);
                let is_a = module.schema.as_ref().is_some_and(|schema| schema.is_a(name));
                module.status == status && (is_a || module_id(&module.config) == Some(name))
            })
        };
        with(Status::Running).chain(with(Status::Faulted))
    }

    /// The module that stands on `other`, a part of the same name, where this one does on its own.
    pub(crate) fn module_like(&self, id: ModuleId, other: PartId) -> Option<ModuleId> {
        let place = self.part(self.module(id).part).modules.iter().position(|&own| own == id)?;
        self.part(other)
            .modules
            .get(place)
            .copied()
            .filter(|&like| self.module(like).name == self.module(id).name)
    }
}

/// The keys that tell a MODULE node from others of its name.
pub(crate) const ID_KEYS: [&str; 2] = ["moduleID", "engineID"];

pub(crate) fn module_id(node: &Node) -> Option<&str> {
    ID_KEYS.iter().find_map(|key| node.value(key))
}
