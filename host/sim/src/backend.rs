//! What a back end offers the simulation. All else about modules is written once, on top of this.

use std::rc::Rc;

use crossfeed_config::Diagnostic;
use crossfeed_sdk::{Handle, Hook, Value};

use crate::Schema;

/// An error says what went wrong and where. The host adds the module, part and hook.
pub type Outcome<T> = Result<T, Box<Diagnostic>>;

/// What an instance holds beside its fields, by key.
pub type CustomData = Vec<(Value, Value)>;

/// All of an instance's state, as plain data.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// In the order of the schema, with nil for computed fields.
    pub fields: Vec<Value>,
    pub custom: CustomData,
}

/// The state of a generator of random numbers.
pub type Dice = [u64; 4];

pub trait Class {
    fn schema(&self) -> &Rc<Schema>;

    /// Makes an instance that holds the snapshot's state, without calling any hook.
    fn instantiate(
        &self,
        module: Handle,
        part: Handle,
        state: &Snapshot,
    ) -> Outcome<Box<dyn Instance>>;

    /// The state of the random numbers that its mod's classes share, once any have been drawn.
    fn dice(&self) -> Option<Dice> {
        None
    }

    fn set_dice(&self, _: Dice) {}
}

/// What a name stands for on an instance.
pub enum Member {
    Data(Value),
    Method,
}

/// A module on a part. Its methods may be entered again while one of them is running.
pub trait Instance {
    /// Calls one of [`Hook::EACH_TICK`] that the schema lists. Never nested in another call.
    fn tick(&self, hook: Hook, dt: f64) -> Outcome<()>;

    /// Calls a hook, a method or an event. A result that is not wanted need not be plain data.
    fn call(&self, name: &str, args: &[Value], wants_result: bool) -> Outcome<Value>;

    /// Reads a field, stored or computed, or custom data.
    fn get(&self, name: &str) -> Outcome<Member>;

    fn set(&self, name: &str, value: &Value) -> Outcome<()>;

    /// Calls a field's change hook.
    fn changed(&self, field: &str, old: &Value) -> Outcome<()>;

    /// The custom data, and a warning for each piece that is not plain data and was left out.
    fn custom_data(&self) -> Outcome<(CustomData, Vec<String>)>;

    /// Says which vessel the instance's part is on, at first and whenever that changes.
    fn set_vessel(&self, vessel: Handle) -> Outcome<()>;
}

/// What a script waits for when it hands control back.
pub enum Pause {
    Seconds(f64),
    Tick,
    Finished,
}

/// A flight plan, which is resumed between ticks.
pub trait Script {
    fn resume(&mut self) -> Outcome<Pause>;
}
