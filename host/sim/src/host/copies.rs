//! Makes instances from snapshots.

use std::cell::Cell;
use std::rc::Rc;

use crossfeed_flow::{PartId, TankId};
use crossfeed_sdk::{Handle, HandleKind, Value};

use super::{Host, Live};
use crate::{Handled, ModuleId, Snapshot, Status, World};

/// Gives the copy of each part that is being copied.
pub(super) type Copies<'a> = &'a dyn Fn(PartId) -> Option<PartId>;

impl Host {
    /// Gives a module its instance. No hook is called.
    pub(super) fn instantiate(&self, id: ModuleId, state: &Snapshot) {
        let (name, part, vessel) = {
            let world = self.world();
            let module = world.module(id);
            (module.name.clone(), module.part, world.flow.vessel_of(module.part))
        };
        self.set_live(id, None);
        let Some(class) = self.classes.borrow().get(&name).cloned() else { return };
        let made = class.instantiate(id.handle(), part.handle(), state);
        match made.and_then(|instance| instance.set_vessel(vessel.handle()).map(|()| instance)) {
            Ok(instance) => {
                self.set_live(id, Some(Rc::new(Live { id, instance, running: Cell::new(true) })))
            }
            Err(error) => self.fault(id, "its creation", *error),
        }
    }

    /// Gives a module the state of its original, or stops it if that had stopped.
    pub(super) fn instantiate_copy(
        &self,
        id: ModuleId,
        original: Option<&Snapshot>,
        copies: Copies,
    ) {
        let status = self.world().module(id).status;
        match original {
            Some(snapshot) if snapshot.custom.is_empty() => self.instantiate(id, snapshot),
            Some(snapshot) => {
                let custom = rehome_entries(&self.world(), &snapshot.custom, copies);
                self.instantiate(id, &Snapshot { fields: snapshot.fields.clone(), custom });
            }
            None => {
                self.set_live(id, None);
                if status == Status::Running {
                    self.world_mut().stop_module(id);
                }
            }
        }
    }

    /// Gives each of a part's modules an instance like its prefab's.
    pub(super) fn instantiate_from_prefab(&self, part: PartId) {
        let prefab = self.prefab(&self.world().part(part).def);
        let modules = self.world().part(part).modules.clone();
        for (module, snapshot) in modules.into_iter().zip(self.snapshots(&prefab)) {
            self.instantiate_copy(module, snapshot.as_ref(), &|from| {
                (from == prefab.part).then_some(part)
            });
        }
    }
}

pub(super) fn rehome_entries(
    world: &World,
    entries: &[(Value, Value)],
    copies: Copies,
) -> Vec<(Value, Value)> {
    let entries = entries
        .iter()
        .map(|(key, value)| (rehome(world, key, copies), rehome(world, value, copies)));
    entries.filter(|(key, value)| !key.is_nil() && !value.is_nil()).collect()
}

/// Points the handles in copied data at the same things on the copies. What `on_start` makes anew is nil.
fn rehome(world: &World, value: &Value, copies: Copies) -> Value {
    let &handle @ Handle { kind, id } = match value {
        Value::List(items) => {
            return Value::list(items.iter().map(|item| rehome(world, item, copies)));
        }
        Value::Map(entries) => return Value::Map(rehome_entries(world, entries, copies).into()),
        Value::Handle(handle) => handle,
        _ => return value.clone(),
    };
    match (kind, world.part_behind(handle).and_then(copies)) {
        (
            HandleKind::Process | HandleKind::Link | HandleKind::Timer | HandleKind::Subscription,
            _,
        ) => Value::Nil,
        (HandleKind::Part, Some(copy)) => copy.handle().into(),
        (HandleKind::Module, Some(copy)) => {
            world.module_like(ModuleId::from_id(id), copy).map(Handled::handle).into()
        }
        (HandleKind::Tank, Some(copy)) => {
            let resource = world.flow.tank(TankId::from_id(id)).resource;
            world.flow.tank_on(copy, resource).map(Handled::handle).into()
        }
        (HandleKind::Vessel, _) if world.holds(handle) => {
            let first =
                world.flow.parts_of(Handled::from_id(id)).first().and_then(|&part| copies(part));
            first.map_or(handle, |copy| world.flow.vessel_of(copy).handle()).into()
        }
        _ => value.clone(),
    }
}
