//! The C ABI between the host and a plugin, from which the C header is generated.
//!
//! Version 1 is frozen. Its two tables start with their size and may only grow at the end; any
//! other change needs a new [`ENTRY_SYMBOL`]. Operations, hooks and attributes go by name, so new
//! ones change nothing here.
#![allow(non_camel_case_types)]

use std::ffi::{c_char, c_void};

/// The function that a plugin exports. It is given the host's table, which lasts as long as the
/// process, and calls `define` for each of its modules.
pub const ENTRY_SYMBOL: &str = "crossfeed_plugin_v1";

pub const CF_KIND_NIL: u32 = 0;
/// `data.integer` is 0 or 1.
pub const CF_KIND_BOOLEAN: u32 = 1;
pub const CF_KIND_INTEGER: u32 = 2;
pub const CF_KIND_NUMBER: u32 = 3;
/// `data.text` has `length` bytes. Text from the host is also followed by a zero.
pub const CF_KIND_TEXT: u32 = 4;
/// `data.items` has `length` values.
pub const CF_KIND_LIST: u32 = 5;
/// `data.items` has `length` values: keys and their values in turn.
pub const CF_KIND_MAP: u32 = 6;
/// `data.keys` has `length` keys.
pub const CF_KIND_CURVE: u32 = 7;
/// `data.id` names something that the host owns, and `length` is its kind.
pub const CF_KIND_HANDLE: u32 = 8;
/// What an operation returns when it fails.
pub const CF_KIND_FAILED: u32 = 9;

/// A point of a curve. Slopes that are NaN follow from its neighbours.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cf_key {
    pub x: f64,
    pub y: f64,
    pub slope_in: f64,
    pub slope_out: f64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union cf_data {
    pub integer: i64,
    pub number: f64,
    pub id: u64,
    pub text: *const c_char,
    pub items: *const cf_value,
    pub keys: *const cf_key,
}

/// Plain data. What it points to is only lent: whoever wants to keep it makes a copy.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cf_value {
    pub kind: u32,
    pub length: u32,
    pub data: cf_data,
}

/// A hook that is called on every tick.
pub type cf_tick = Option<unsafe extern "C" fn(instance: *mut c_void, part: cf_value, dt: f64)>;

/// A module, as its plugin offers it. The host calls an instance on one thread, and never while
/// another call to that instance is open.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cf_class {
    /// The size of this table, in bytes.
    pub size: u32,
    /// With `file`, where it is defined. They may be 0 and nil.
    pub line: u32,
    pub file: cf_value,
    pub name: cf_value,
    /// A map: `fields`, `events`, `actions` and the rest. A field's `get` and `on_change` are the
    /// names of methods.
    pub description: cf_value,
    /// The names of the fields and custom data that an instance holds. The host holds any others.
    pub members: cf_value,
    /// The names of its methods, with its hooks, events and actions, but without the ticks.
    pub methods: cf_value,
    /// The plugin's own, which must last as long as the process.
    pub context: *const c_void,
    pub create: Option<unsafe extern "C" fn(context: *const c_void) -> *mut c_void>,
    /// It cannot reach the host.
    pub destroy: Option<unsafe extern "C" fn(context: *const c_void, instance: *mut c_void)>,
    /// Replies with the value of a member.
    pub get:
        Option<unsafe extern "C" fn(context: *const c_void, instance: *mut c_void, name: cf_value)>,
    pub set: Option<
        unsafe extern "C" fn(
            context: *const c_void,
            instance: *mut c_void,
            name: cf_value,
            value: cf_value,
        ),
    >,
    /// Calls a method with a list of arguments. It may reply with a result.
    pub call: Option<
        unsafe extern "C" fn(
            context: *const c_void,
            instance: *mut c_void,
            part: cf_value,
            name: cf_value,
            arguments: cf_value,
        ),
    >,
    /// `fixed_update`, `on_fixed_update`, `on_update` and `update`; null for those that it lacks.
    pub ticks: [cf_tick; 4],
}

/// What a plugin can ask of the host, on the host's thread, while the host is calling the plugin.
///
/// The first error of such a call stands until `recover` takes it. Until then every operation
/// fails and does nothing, and if the call returns with it standing, the module is stopped.
#[repr(C)]
pub struct cf_host {
    /// The size of this table, in bytes.
    pub size: u32,
    /// Adds a module. Only the entry function may call it. The host copies the table and its values.
    pub define: unsafe extern "C" fn(definition: *const cf_class),
    /// The number of an operation, named as `part:request`, `tank.amount` or, to set it,
    /// `tank.amount=`. It holds as long as the process. If there is none, that is an error, and 0.
    pub lookup: unsafe extern "C" fn(name: cf_value) -> u32,
    /// Performs an operation on a list of arguments, the first of which is its subject. The result
    /// lasts until `release`, or until the plugin returns to the host.
    pub call: unsafe extern "C" fn(operation: u32, arguments: cf_value) -> cf_value,
    /// The operation `part:request`, on the id of a part's handle, but quicker. `mode` may be nil.
    pub request: unsafe extern "C" fn(
        part: u64,
        resource: cf_value,
        amount: f64,
        mode: cf_value,
    ) -> cf_value,
    /// The value of a curve at `x`.
    pub evaluate: unsafe extern "C" fn(curve: cf_value, x: f64) -> f64,
    /// The handle of the module that is being called; nil in the entry function; or, on a thread
    /// that the host is not calling, a failure.
    pub this_module: unsafe extern "C" fn() -> cf_value,
    /// Gives the result of `get` or of a method, which the host copies at once.
    pub reply: unsafe extern "C" fn(result: cf_value),
    /// Raises an error. `file` may be nil. For an error that stands already, it only gives the place.
    pub fail: unsafe extern "C" fn(message: cf_value, file: cf_value, line: u32),
    /// Takes the error that stands, and returns its message, or nil.
    pub recover: unsafe extern "C" fn() -> cf_value,
    /// Frees the results that this call into the plugin has had so far.
    pub release: unsafe extern "C" fn(),
}
