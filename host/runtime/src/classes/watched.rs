//! Puts every call into a mod's code under supervision, whatever its language.

use std::rc::{Rc, Weak};

use crossfeed_sdk::{Handle, Hook, Value};
use crossfeed_sim::{
    Class, CustomData, Dice, Host, Instance, Member, Outcome, Pause, Schema, Script, Snapshot, ops,
};

use super::board::{ACCESS, Label, Slot};
use super::supervision::Subject;

pub(super) const DESTRUCTION: &str = "its destruction";

struct Shared {
    subject: Subject,
    /// For each of [`Hook::EACH_TICK`].
    ticks: [Label; 4],
    class: Rc<dyn Class>,
    host: Weak<Host>,
}

struct WatchedClass(Rc<Shared>);

struct WatchedInstance {
    /// There until it is dropped.
    inner: Option<Box<dyn Instance>>,
    part: Label,
    class: Rc<Shared>,
}

struct WatchedScript(Subject, Box<dyn Script>);

pub(super) fn loading<T>(subject: &Subject, load: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    subject.call(ACCESS | hook(subject, "its loading"), load)
}

pub(super) fn class(subject: Subject, host: &Rc<Host>, class: Rc<dyn Class>) -> Rc<dyn Class> {
    let ticks = Hook::EACH_TICK.map(|each| hook(&subject, each.name()));
    Rc::new(WatchedClass(Rc::new(Shared { subject, ticks, class, host: Rc::downgrade(host) })))
}

pub(super) fn script(subject: Subject, script: Box<dyn Script>) -> Box<dyn Script> {
    Box::new(WatchedScript(subject, script))
}

fn hook(subject: &Subject, name: &str) -> Label {
    subject.supervision.label(name, Slot::Hook)
}

fn id_of(host: &Host, part: Handle) -> Option<Value> {
    let op = ops::all().iter().find(|op| (op.subject, op.name) == (part.kind, "id"))?;
    host.perform(op, &[part.into()]).ok()
}

impl Class for WatchedClass {
    fn schema(&self) -> &Rc<Schema> {
        self.0.class.schema()
    }

    fn dice(&self) -> Option<Dice> {
        self.0.class.dice()
    }

    fn set_dice(&self, dice: Dice) {
        self.0.class.set_dice(dice);
    }

    fn instantiate(
        &self,
        module: Handle,
        part: Handle,
        state: &Snapshot,
    ) -> Outcome<Box<dyn Instance>> {
        let Shared { subject, class, host, .. } = &*self.0;
        let id = host.upgrade().and_then(|host| id_of(&host, part)).unwrap_or_default();
        let label = subject.supervision.label(id.as_text().unwrap_or_default(), Slot::Part);
        let make = || class.instantiate(module, part, state);
        let inner = subject.call(ACCESS | label | hook(subject, "its creation"), make)?;
        Ok(Box::new(WatchedInstance { inner: Some(inner), part: label, class: self.0.clone() }))
    }
}

impl WatchedInstance {
    #[inline]
    fn enter<T>(&self, label: Label, code: impl FnOnce(&dyn Instance) -> Outcome<T>) -> Outcome<T> {
        let inner = self.inner.as_deref().expect("it has not been dropped");
        self.class.subject.call(self.part | label, || code(inner))
    }

    fn run<T>(&self, name: &str, code: impl FnOnce(&dyn Instance) -> Outcome<T>) -> Outcome<T> {
        self.enter(hook(&self.class.subject, name), code)
    }

    fn access<T>(&self, code: impl FnOnce(&dyn Instance) -> Outcome<T>) -> Outcome<T> {
        self.enter(ACCESS, code)
    }
}

impl Instance for WatchedInstance {
    #[inline]
    fn tick(&self, hook: Hook, dt: f64) -> Outcome<()> {
        self.enter(self.class.ticks[hook as usize], |inner| inner.tick(hook, dt))
    }

    fn call(&self, name: &str, args: &[Value], wants_result: bool) -> Outcome<Value> {
        self.run(name, |inner| inner.call(name, args, wants_result))
    }

    fn get(&self, name: &str) -> Outcome<Member> {
        match self.class.class.schema().field(name).is_some_and(|field| field.computed) {
            true => self.run(name, |inner| inner.get(name)),
            false => self.access(|inner| inner.get(name)),
        }
    }

    fn set(&self, name: &str, value: &Value) -> Outcome<()> {
        self.access(|inner| inner.set(name, value))
    }

    fn changed(&self, field: &str, old: &Value) -> Outcome<()> {
        self.run("on_change", |inner| inner.changed(field, old))
    }

    fn custom_data(&self) -> Outcome<(CustomData, Vec<String>)> {
        self.access(|inner| inner.custom_data())
    }

    fn set_vessel(&self, vessel: Handle) -> Outcome<()> {
        self.access(|inner| inner.set_vessel(vessel))
    }
}

impl Drop for WatchedInstance {
    /// An instance of what has crashed is left as it is.
    fn drop(&mut self) {
        let subject = &self.class.subject;
        _ = subject.call(self.part | hook(subject, DESTRUCTION), || {
            self.inner = None;
            Ok(())
        });
        std::mem::forget(self.inner.take());
    }
}

impl Script for WatchedScript {
    fn resume(&mut self) -> Outcome<Pause> {
        let mut began = false;
        let outcome = self.0.call(0, || {
            began = true;
            self.1.resume()
        });
        outcome.map_err(|mut error| {
            if !began {
                error.message = format!("the script {} failed: {}", self.0.name(), error.message);
            }
            error
        })
    }
}
