//! Measures every call into a module. Without a profiler, classes are not wrapped, so it costs nothing.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use crossfeed_lua::{Vm, allocated};
use crossfeed_sdk::{Handle, Hook, Value};
use crossfeed_sim::{Class, CustomData, Dice, Host, Instance, Member, Outcome, Schema, Snapshot};
use serde::Serialize;

/// What an instance's creation, and the reading and setting of its state, go under.
const UPKEEP: &str = "(state)";

#[derive(Default)]
pub struct Profiler {
    /// By mod and module. A module that is reloaded keeps its account.
    accounts: RefCell<BTreeMap<[Rc<str>; 2], Rc<Account>>>,
    states: RefCell<Vec<(Rc<str>, Weak<Vm>)>>,
    /// What the calls within the innermost open call have cost.
    within: Cell<Cost>,
    since: Cell<Option<Instant>>,
}

/// By hook or method.
type Account = RefCell<BTreeMap<String, Cost>>;

#[derive(Clone, Copy, Default)]
struct Cost {
    calls: u64,
    time: Duration,
    bytes: u64,
}

#[derive(Serialize)]
pub struct Profile {
    /// Of the wall clock, with the host's own work.
    pub seconds: f64,
    /// The dearest first.
    pub modules: Vec<ModuleProfile>,
    /// By mod, for those that have a module here: the bytes that its Lua state holds.
    pub lua_memory: BTreeMap<Rc<str>, usize>,
}

#[derive(Serialize)]
pub struct ModuleProfile {
    pub name: Rc<str>,
    #[serde(rename = "mod")]
    pub owner: Rc<str>,
    pub instances: usize,
    /// An estimate, in bytes, of its instances' fields and custom data.
    pub held: usize,
    #[serde(flatten)]
    pub total: Spent,
    /// The dearest first.
    pub hooks: Vec<HookProfile>,
}

#[derive(Serialize)]
pub struct HookProfile {
    pub name: String,
    #[serde(flatten)]
    pub spent: Spent,
}

/// With the operations that were asked of the host, and without the calls into other modules.
#[derive(Serialize, Default)]
pub struct Spent {
    pub calls: u64,
    pub seconds: f64,
    /// The bytes that Lua allocated, freed since or not.
    pub allocated: u64,
}

struct ProfiledClass {
    inner: Rc<dyn Class>,
    meter: Meter,
}

struct ProfiledInstance {
    inner: Box<dyn Instance>,
    schema: Rc<Schema>,
    meter: Meter,
}

#[derive(Clone)]
struct Meter {
    profiler: Rc<Profiler>,
    account: Rc<Account>,
}

impl Profiler {
    /// Forgets what has been measured, such as the loading of prefabs, and starts the clock.
    pub fn start(&self) {
        self.accounts.borrow().values().for_each(|account| account.borrow_mut().clear());
        self.since.set(Some(Instant::now()));
    }

    pub fn profile(&self, host: &Host) -> Profile {
        let seconds = self.since.get().map_or(0.0, |since| since.elapsed().as_secs_f64());
        let accounts = self.accounts.borrow().clone().into_iter();
        let mut modules: Vec<_> =
            accounts.map(|(key, account)| module_profile(key, &account)).collect();
        modules.retain(|module| module.total.calls > 0);
        modules.sort_by(|a, b| b.total.seconds.total_cmp(&a.total.seconds));
        let holdings = host.holdings();
        for module in &mut modules {
            (module.instances, module.held) =
                holdings.get(&module.name).copied().unwrap_or_default();
        }
        let states = self.states.borrow();
        let in_use = states.iter().filter(|(owner, _)| modules.iter().any(|it| it.owner == *owner));
        let lua_memory = in_use
            .filter_map(|(owner, vm)| Some((owner.clone(), vm.upgrade()?.memory())))
            .collect();
        Profile { seconds, modules, lua_memory }
    }

    pub(super) fn weigh(&self, owner: &Rc<str>, vm: &Rc<Vm>) {
        vm.weigh_allocations();
        self.states.borrow_mut().push((owner.clone(), Rc::downgrade(vm)));
    }

    pub(super) fn wrap(self: &Rc<Self>, inner: Rc<dyn Class>) -> Rc<dyn Class> {
        let key = [inner.schema().owner.clone(), inner.schema().name.clone()];
        let account = self.accounts.borrow_mut().entry(key).or_default().clone();
        Rc::new(ProfiledClass { inner, meter: Meter { profiler: self.clone(), account } })
    }
}

fn module_profile([owner, name]: [Rc<str>; 2], account: &Account) -> ModuleProfile {
    let (mut hooks, mut total) = (Vec::new(), Spent::default());
    for (name, &Cost { calls, time, bytes }) in account.borrow().iter() {
        let spent = Spent { calls, seconds: time.as_secs_f64(), allocated: bytes };
        total.calls += spent.calls;
        total.seconds += spent.seconds;
        total.allocated += spent.allocated;
        hooks.push(HookProfile { name: name.clone(), spent });
    }
    hooks.sort_by(|a, b| b.spent.seconds.total_cmp(&a.spent.seconds));
    ModuleProfile { name, owner, instances: 0, held: 0, total, hooks }
}

impl Meter {
    fn measure<T>(&self, name: &str, call: impl FnOnce() -> T) -> T {
        let (outer, bytes, start) = (self.profiler.within.take(), allocated(), Instant::now());
        let result = call();
        let (time, bytes) = (start.elapsed(), allocated() - bytes);
        let inner = self.profiler.within.replace(Cost {
            calls: 0,
            time: outer.time + time,
            bytes: outer.bytes + bytes,
        });
        let mut account = self.account.borrow_mut();
        let cost = match account.get_mut(name) {
            Some(cost) => cost,
            None => account.entry(name.into()).or_default(),
        };
        cost.calls += 1;
        cost.time += time.saturating_sub(inner.time);
        cost.bytes += bytes - inner.bytes;
        result
    }
}

impl Class for ProfiledClass {
    fn schema(&self) -> &Rc<Schema> {
        self.inner.schema()
    }

    fn dice(&self) -> Option<Dice> {
        self.inner.dice()
    }

    fn set_dice(&self, dice: Dice) {
        self.inner.set_dice(dice);
    }

    fn instantiate(
        &self,
        module: Handle,
        part: Handle,
        state: &Snapshot,
    ) -> Outcome<Box<dyn Instance>> {
        let inner = self.meter.measure(UPKEEP, || self.inner.instantiate(module, part, state))?;
        Ok(Box::new(ProfiledInstance {
            inner,
            schema: self.schema().clone(),
            meter: self.meter.clone(),
        }))
    }
}

impl Instance for ProfiledInstance {
    fn tick(&self, hook: Hook, dt: f64) -> Outcome<()> {
        self.meter.measure(hook.name(), || self.inner.tick(hook, dt))
    }

    fn call(&self, name: &str, args: &[Value], wants_result: bool) -> Outcome<Value> {
        self.meter.measure(name, || self.inner.call(name, args, wants_result))
    }

    fn get(&self, name: &str) -> Outcome<Member> {
        let is_computed = self.schema.field(name).is_some_and(|field| field.computed);
        self.meter.measure(if is_computed { name } else { UPKEEP }, || self.inner.get(name))
    }

    fn set(&self, name: &str, value: &Value) -> Outcome<()> {
        self.meter.measure(UPKEEP, || self.inner.set(name, value))
    }

    fn changed(&self, field: &str, old: &Value) -> Outcome<()> {
        self.meter.measure("on_change", || self.inner.changed(field, old))
    }

    fn custom_data(&self) -> Outcome<(CustomData, Vec<String>)> {
        self.meter.measure(UPKEEP, || self.inner.custom_data())
    }

    fn set_vessel(&self, vessel: Handle) -> Outcome<()> {
        self.meter.measure(UPKEEP, || self.inner.set_vessel(vessel))
    }
}
