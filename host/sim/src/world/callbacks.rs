//! Timers and subscriptions: the methods that modules have asked to have called later.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crossfeed_config::Diagnostic;
use slotmap::SlotMap;

use super::ModuleId;

const MAX_FOR_EACH_MODULE: usize = 10_000;

slotmap::new_key_type! { pub(crate) struct CallbackId; }

#[derive(Clone)]
pub(crate) enum Trigger {
    /// It is due at `start + round × period`, so that a repeating timer gathers no rounding.
    Timer {
        start: f64,
        period: f64,
        round: f64,
        repeats: bool,
    },
    Event(Rc<str>),
}

#[derive(Clone)]
pub(crate) struct Callback {
    pub owner: ModuleId,
    pub method: Rc<str>,
    pub trigger: Trigger,
    serial: u64,
}

/// Calls that are due together go by module, and then oldest first.
type Turn = (ModuleId, u64, CallbackId);

#[derive(Clone, Default)]
pub(crate) struct Callbacks {
    all: SlotMap<CallbackId, Callback>,
    by_owner: BTreeMap<ModuleId, BTreeSet<CallbackId>>,
    /// By the bits of the time, which is never negative, so that they sort as it does.
    timers: BTreeSet<(u64, Turn)>,
    subscriptions: BTreeMap<Rc<str>, BTreeSet<Turn>>,
    made: u64,
}

impl Callback {
    pub fn due(&self) -> Option<f64> {
        let Trigger::Timer { start, period, round, .. } = self.trigger else { return None };
        Some(start + round * period)
    }
}

impl Callbacks {
    pub fn get(&self, id: CallbackId) -> Option<&Callback> {
        self.all.get(id)
    }

    pub fn add(
        &mut self,
        owner: ModuleId,
        method: &str,
        trigger: Trigger,
    ) -> Result<CallbackId, Diagnostic> {
        let own = self.by_owner.entry(owner).or_default();
        if own.len() == MAX_FOR_EACH_MODULE {
            return Err(format!(
                "a module may have {MAX_FOR_EACH_MODULE} timers and subscriptions at once"
            )
            .into());
        }
        self.made += 1;
        let id =
            self.all.insert(Callback { owner, method: method.into(), trigger, serial: self.made });
        own.insert(id);
        self.enlist(id);
        Ok(id)
    }

    fn enlist(&mut self, id: CallbackId) {
        let callback = &self.all[id];
        let turn = (callback.owner, callback.serial, id);
        self.timers.extend(callback.due().map(|due| (due.to_bits(), turn)));
        if let Trigger::Event(name) = &callback.trigger {
            self.subscriptions.entry(name.clone()).or_default().insert(turn);
        }
    }

    pub fn remove(&mut self, id: CallbackId) {
        let Some(callback) = self.all.remove(id) else { return };
        let turn = (callback.owner, callback.serial, id);
        self.by_owner.entry(callback.owner).or_default().remove(&id);
        if let Some(due) = callback.due() {
            self.timers.remove(&(due.to_bits(), turn));
        }
        if let Trigger::Event(name) = &callback.trigger {
            let turns = self.subscriptions.entry(name.clone()).or_default();
            if turns.remove(&turn) && turns.is_empty() {
                self.subscriptions.remove(name);
            }
        }
    }

    pub fn remove_all_of(&mut self, owner: ModuleId) {
        self.by_owner.remove(&owner).into_iter().flatten().for_each(|id| self.remove(id));
    }

    /// The time of the next timer, or infinity.
    #[inline]
    pub fn next_due(&self) -> f64 {
        self.timers.first().map_or(f64::INFINITY, |&(due, _)| f64::from_bits(due))
    }

    /// The timers that are due by `time`, in turn.
    pub fn due_by(&self, time: f64) -> Vec<CallbackId> {
        let due = self.timers.iter().take_while(|&&(due, _)| f64::from_bits(due) <= time);
        due.map(|&(_, (.., id))| id).collect()
    }

    /// Winds a repeating timer on, or ends any other. `None` if it has been cancelled.
    pub fn ring(&mut self, id: CallbackId) -> Option<Callback> {
        let callback = self.all.get_mut(id)?;
        let rung = callback.clone();
        if let Trigger::Timer { round, repeats: true, .. } = &mut callback.trigger {
            *round += 1.0;
            self.timers.remove(&(rung.due()?.to_bits(), (rung.owner, rung.serial, id)));
            self.enlist(id);
        } else {
            self.remove(id);
        }
        Some(rung)
    }

    pub fn subscribers(&self, event: &str) -> impl Iterator<Item = CallbackId> {
        self.subscriptions.get(event).into_iter().flatten().map(|&(.., id)| id)
    }
}
