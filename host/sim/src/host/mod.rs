//! Owns the world and the modules' instances, and makes every call into a module.

mod changes;
mod checkpoint;
mod copies;
mod editor;
mod events;
mod fault;
mod files;
mod flight;
mod late;
mod launch;
mod loading;
mod matching;
mod members;
mod player;
mod prefabs;
mod rebirth;
mod reload;
mod saving;
mod scenes;
mod ticks;

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::rc::Rc;

use crossfeed_config::{Diagnostic, Diagnostics};
use crossfeed_flow::VesselId;
use crossfeed_sdk::{Hook, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use changes::Change;
pub(crate) use events::GAME_EVENTS;
pub use fault::Fault;
pub use files::Files;
pub use flight::Flight;
pub use matching::{Classes, class_named};
pub use saving::VesselFormat;

use crate::{Catalog, Instance, ModuleId, Outcome, Schema, World};

/// How deep calls between modules may nest.
const MAX_CALL_DEPTH: usize = 32;

/// One call into a module, as `--trace` shows it.
pub struct Trace<'a> {
    /// `None` for a prefab, which stands outside time.
    pub time: Option<f64>,
    pub part: &'a str,
    pub module: &'a str,
    pub hook: &'a str,
    /// The number of calls that it is nested in.
    pub depth: usize,
}

/// Is shown the host at each tick and event, once the processes have settled.
pub type Observer = Box<dyn Fn(&Host)>;

pub type Tracer = Box<dyn Fn(Trace)>;

/// An instance, and whether it may still be called.
struct Live {
    id: ModuleId,
    instance: Box<dyn Instance>,
    running: Cell<bool>,
}

pub struct Host {
    world: RefCell<World>,
    /// By module. Instances come before classes, so that they are dropped first.
    instances: RefCell<Vec<Option<Rc<Live>>>>,
    schedule: RefCell<Option<Rc<ticks::Schedule>>>,
    classes: RefCell<Classes>,
    /// By the catalog's key.
    prefabs: RefCell<FxHashMap<String, Rc<prefabs::Prefab>>>,
    supplier: RefCell<Option<late::Supplier>>,
    /// The module whose code is running, and how many calls are open.
    current: Cell<Option<ModuleId>>,
    depth: Cell<usize>,
    in_script: Cell<bool>,
    /// Changes that wait for the outermost hook to return, each with the module that asked.
    pending: RefCell<Vec<(Change, Option<ModuleId>)>>,
    /// What the messages of this instant have come to so far.
    postage: Cell<usize>,
    /// Set while changes to the part tree wait, and while they are being made.
    changes_wait: Cell<bool>,
    changing: Cell<bool>,
    faults: RefCell<Vec<Fault>>,
    diagnostics: RefCell<Diagnostics>,
    said_once: RefCell<FxHashSet<String>>,
    said_errors: RefCell<FxHashSet<String>>,
    tracer: Option<Tracer>,
    observers: RefCell<Vec<Observer>>,
    halted: Cell<bool>,
    files: RefCell<Option<Rc<dyn Files>>>,
}

impl Host {
    pub fn new(catalog: Catalog, tracer: Option<Tracer>) -> Rc<Host> {
        Rc::new(Host {
            world: RefCell::new(World::new(catalog)),
            instances: RefCell::default(),
            schedule: RefCell::default(),
            classes: RefCell::default(),
            prefabs: RefCell::default(),
            supplier: RefCell::default(),
            current: Cell::default(),
            depth: Cell::default(),
            in_script: Cell::default(),
            changes_wait: Cell::default(),
            changing: Cell::default(),
            faults: RefCell::default(),
            diagnostics: RefCell::default(),
            said_once: RefCell::default(),
            tracer,
            observers: RefCell::default(),
            halted: Cell::default(),
            files: RefCell::default(),
            pending: RefCell::default(),
            postage: Cell::default(),
            said_errors: RefCell::default(),
        })
    }

    /// The world. Do not hold it across a call to the host.
    #[inline]
    pub fn world(&self) -> Ref<'_, World> {
        self.world.borrow()
    }

    #[inline]
    pub fn world_mut(&self) -> RefMut<'_, World> {
        self.world.borrow_mut()
    }

    /// The world's time, without holding the world.
    pub fn time(&self) -> f64 {
        self.world().time
    }

    /// Gives the host its classes, before any prefab is built.
    pub fn set_classes(&self, classes: Classes) {
        self.classes.replace(classes);
    }

    pub(crate) fn schemas(&self) -> Vec<Rc<Schema>> {
        self.classes.borrow().values().map(|class| class.schema().clone()).collect()
    }

    pub fn observe(&self, observer: Observer) {
        self.observers.borrow_mut().push(observer);
    }

    /// Ends the flight that is under way at the next tick or event.
    pub fn halt(&self) {
        self.halted.set(true);
    }

    pub fn diagnose(&self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        // Copies of a part, and vessels launched twice, would repeat themselves.
        let fresh = diagnostics.into_iter().filter(|diagnostic| {
            let said = if diagnostic.is_error() { &self.said_errors } else { &self.said_once };
            said.borrow_mut().insert(diagnostic.to_string())
        });
        let fresh: Diagnostics = fresh.collect();
        self.diagnostics.borrow_mut().extend(fresh);
    }

    /// Lets errors be said again, so that a broken edit is never met with silence.
    pub fn forget_errors(&self) {
        self.said_errors.borrow_mut().clear();
    }

    /// The errors, warnings and faults since the last call.
    pub fn take_diagnostics(&self) -> Diagnostics {
        self.diagnostics.take()
    }

    fn is_first(&self, subject: String) -> bool {
        self.said_once.borrow_mut().insert(subject)
    }

    #[inline]
    pub(crate) fn caller(&self) -> Option<ModuleId> {
        self.current.get()
    }

    pub(crate) fn in_script(&self) -> bool {
        self.in_script.get() && self.caller().is_none()
    }

    /// Does work between ticks with a script's rights, for a flight plan, a prompt or a page.
    pub fn as_script<T>(&self, work: impl FnOnce() -> T) -> T {
        let was_in_script = self.in_script.replace(true);
        let result = work();
        self.in_script.set(was_in_script);
        result
    }

    fn live(&self, module: ModuleId) -> Option<Rc<Live>> {
        self.instances.borrow().get(module.index())?.clone()
    }

    fn set_live(&self, module: ModuleId, live: Option<Rc<Live>>) {
        self.schedule.take();
        let mut instances = self.instances.borrow_mut();
        let length = instances.len().max(module.index() + 1);
        instances.resize(length, None);
        instances[module.index()] = live;
    }

    fn is_running(&self, module: ModuleId) -> bool {
        self.live(module).is_some_and(|live| live.running.get())
    }

    fn modules_on(&self, vessel: VesselId) -> Vec<ModuleId> {
        self.world().modules_on(vessel).collect()
    }

    /// The prefab of a module's part, and the module's place on both.
    fn origin_of(&self, id: ModuleId) -> (Rc<prefabs::Prefab>, usize) {
        let world = self.world();
        let part = world.part(world.module(id).part);
        let place =
            part.modules.iter().position(|&own| own == id).expect("a module is on its part");
        (self.prefab(&part.def), place)
    }

    /// Runs a module's code under the name `what`. An error stops that instance, and no other.
    fn enter<T>(
        &self,
        live: &Live,
        what: &str,
        run: impl FnOnce(&dyn Instance) -> Outcome<T>,
    ) -> Option<T> {
        let outer = self.current.replace(Some(live.id));
        self.depth.set(self.depth.get() + 1);
        let outcome = run(&*live.instance);
        self.depth.set(self.depth.get() - 1);
        self.current.set(outer);
        let result = outcome.map_err(|error| self.fault(live.id, what, *error)).ok();
        self.make_waiting_changes();
        result
    }

    /// Calls a hook or a method. `None` if the module is not running, or stops now.
    fn call(
        &self,
        module: ModuleId,
        name: &str,
        args: &[Value],
        wants_result: bool,
    ) -> Option<Value> {
        let live = self.live(module).filter(|live| live.running.get())?;
        self.trace(module, name);
        self.enter(&live, name, |instance| instance.call(name, args, wants_result))
    }

    fn call_hook(&self, module: ModuleId, hook: Hook, args: &[Value]) {
        if self.world().module(module).schema.as_ref().is_some_and(|schema| schema.has(hook)) {
            self.call(module, hook.name(), args, false);
        }
    }

    fn trace(&self, id: ModuleId, hook: &str) {
        let Some(tracer) = &self.tracer else { return };
        let world = self.world();
        let module = world.module(id);
        let in_scene = world.home(module.part).scene().is_some();
        let part = &world.part(module.part).id;
        tracer(Trace {
            time: in_scene.then_some(world.time),
            part,
            module: &module.name,
            hook,
            depth: self.depth.get(),
        });
    }
}
