//! Timers and subscriptions: the methods that modules have asked to have called later.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crossfeed_config::Diagnostic;
use slotmap::SlotMap;

use super::ModuleId;
use crate::TICK;

const MAX_FOR_EACH_MODULE: usize = 10_000;
/// Timers that each set the next, a hair later, would all but stop the clock.
const MAX_SET_IN_A_TICK: usize = 20_000;

slotmap::new_key_type! { pub(crate) struct CallbackId; }

#[derive(Clone)]
pub(crate) enum Trigger {
    Timer(Beat),
    Event(Rc<str>),
}

/// It is due at `start + round × period`, so that a repeating timer gathers no rounding.
#[derive(Clone, Copy)]
pub(crate) struct Beat {
    pub start: f64,
    pub period: f64,
    pub round: f64,
    pub repeats: bool,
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
struct Owned {
    ids: BTreeSet<CallbackId>,
    /// How many timers it has set since the time `since`.
    set: usize,
    since: f64,
}

#[derive(Clone, Default)]
pub(crate) struct Callbacks {
    all: SlotMap<CallbackId, Callback>,
    by_owner: BTreeMap<ModuleId, Owned>,
    /// By the bits of the time, which is never negative, so that they sort as it does.
    timers: BTreeSet<(u64, Turn)>,
    subscriptions: BTreeMap<Rc<str>, BTreeSet<Turn>>,
    made: u64,
}

impl Beat {
    pub fn due(self) -> f64 {
        self.start + self.round * self.period
    }
}

impl Callback {
    pub fn beat(&self) -> Option<Beat> {
        if let Trigger::Timer(beat) = self.trigger { Some(beat) } else { None }
    }

    pub fn due(&self) -> Option<f64> {
        self.beat().map(Beat::due)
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
        if own.ids.len() == MAX_FOR_EACH_MODULE {
            return Err(format!(
                "a module may have {MAX_FOR_EACH_MODULE} timers and subscriptions at once"
            )
            .into());
        }
        if let Trigger::Timer(Beat { start, .. }) = trigger {
            if start >= own.since + TICK {
                (own.set, own.since) = (0, start);
            }
            own.set += 1;
            if own.set > MAX_SET_IN_A_TICK {
                return Err(
                    format!("a module may set {MAX_SET_IN_A_TICK} timers in {TICK} s").into()
                );
            }
        }
        self.made += 1;
        let id =
            self.all.insert(Callback { owner, method: method.into(), trigger, serial: self.made });
        own.ids.insert(id);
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
        self.by_owner.entry(callback.owner).or_default().ids.remove(&id);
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
        let ids = self.by_owner.get(&owner).map(|own| own.ids.clone());
        ids.into_iter().flatten().for_each(|id| self.remove(id));
        self.by_owner.remove(&owner);
    }

    /// A module's timers, oldest first.
    pub fn timers_of(&self, owner: ModuleId) -> Vec<(CallbackId, Rc<str>, Beat)> {
        let ids = self.by_owner.get(&owner).into_iter().flat_map(|own| &own.ids);
        let timer = |&id| Some((id, self.get(id)?.method.clone(), self.get(id)?.beat()?));
        let mut timers: Vec<_> = ids.filter_map(timer).collect();
        timers.sort_by_key(|timer| self.all[timer.0].serial);
        timers
    }

    pub fn set_beat(&mut self, id: CallbackId, beat: Beat) {
        let timer = &mut self.all[id];
        if let Some(due) = timer.due() {
            self.timers.remove(&(due.to_bits(), (timer.owner, timer.serial, id)));
        }
        timer.trigger = Trigger::Timer(beat);
        self.enlist(id);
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
        let rung = self.get(id)?.clone();
        match rung.beat().filter(|beat| beat.repeats) {
            Some(beat) => self.set_beat(id, Beat { round: beat.round + 1.0, ..beat }),
            None => self.remove(id),
        }
        Some(rung)
    }

    pub fn subscriber_count(&self, event: &str) -> usize {
        self.subscriptions.get(event).map_or(0, BTreeSet::len)
    }

    pub fn subscribers(&self, event: &str) -> impl Iterator<Item = CallbackId> {
        self.subscriptions.get(event).into_iter().flatten().map(|&(.., id)| id)
    }
}
