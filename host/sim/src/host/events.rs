//! Calls modules back: for events, action groups and timers.

use crossfeed_flow::VesselId;
use crossfeed_sdk::{Handle, HandleKind, Value};
use slotmap::Key;

use super::ticks::MAX_ROUNDS;
use super::{Change, Host};
use crate::world::CallbackId;
use crate::{Groups, Handled, ModuleId};

/// The events that the host publishes.
pub(crate) const GAME_EVENTS: [&str; 12] = [
    "staged",
    "separated",
    "docked",
    "undocked",
    "exploded",
    "group",
    "controls",
    "crew",
    "environment",
    "loaded",
    "unloaded",
    "edited",
];

impl Host {
    pub(crate) fn publish(&self, name: &str, data: impl FnOnce() -> Value) {
        if self.world().callbacks.subscriber_count(name) > 0 {
            self.change(Change::Publish(name.into(), data()));
        }
    }

    /// Publishes a game event, whose data names the vessel.
    pub(crate) fn publish_about<const N: usize>(
        &self,
        name: &str,
        vessel: VesselId,
        more: [(&str, Value); N],
    ) {
        self.publish(name, || {
            Value::record([("vessel", vessel.handle().into())].into_iter().chain(more))
        });
    }

    pub fn set_throttle(&self, vessel: VesselId, throttle: f64) {
        if self.world().vessel(vessel).throttle != throttle {
            self.world_mut().set_throttle(vessel, throttle);
            self.publish_about("controls", vessel, []);
        }
    }

    pub(super) fn deliver(&self, name: &str, data: &Value) {
        let subscribers: Vec<CallbackId> = self.world().callbacks.subscribers(name).collect();
        for id in subscribers {
            // An earlier subscriber may have cancelled it.
            let Some(callback) = self.world().callbacks.get(id).cloned() else { continue };
            self.call(
                callback.owner,
                &callback.method,
                &[data.clone(), handle(HandleKind::Subscription, id)],
                false,
            );
        }
    }

    /// Calls every action of the vessel that is in the group.
    pub(super) fn fire_group(&self, vessel: VesselId, group: Groups, on: bool) {
        let world = self.world();
        let modules = world
            .modules_on(vessel)
            .map(|id| (id, world.module(id)))
            .filter(|(_, module)| module.enabled);
        let actions = modules.flat_map(|(id, module)| {
            let all = module.schema.iter().flat_map(|schema| &schema.actions);
            all.filter(move |action| module.groups_of(action).meets(group))
                .map(move |action| (id, action.name.clone()))
        });
        let actions: Vec<(ModuleId, _)> = actions.collect();
        drop(world);
        actions
            .into_iter()
            .for_each(|(module, action)| _ = self.call(module, &action, &[on.into()], false));
        if group != Groups::STAGE {
            self.publish_about(
                "group",
                vessel,
                [("group", group.to_string().into()), ("on", on.into())],
            );
        }
    }

    /// Calls the timers that are due, or if they have `run_away`, stops their modules. True if any was due.
    #[inline]
    pub(super) fn ring_timers(&self, run_away: bool) -> bool {
        // A sum of delays may miss the clock by its rounding.
        let now = self.world().time * (1.0 + 4.0 * f64::EPSILON) + 1e-12;
        if self.world().callbacks.next_due() > now {
            return false;
        }
        let due = self.world().callbacks.due_by(now);
        for id in due {
            let Some(timer) = self.world_mut().callbacks.ring(id) else { continue };
            match run_away {
                true => self.fault(
                    timer.owner,
                    &timer.method,
                    format!("its timers came without end: the limit is {MAX_ROUNDS} in a chain at one instant").into(),
                ),
                false => {
                    _ = self.call(
                        timer.owner,
                        &timer.method,
                        &[handle(HandleKind::Timer, id)],
                        false,
                    )
                }
            }
        }
        true
    }
}

fn handle(kind: HandleKind, id: CallbackId) -> Value {
    Handle { kind, id: id.data().as_ffi() }.into()
}
