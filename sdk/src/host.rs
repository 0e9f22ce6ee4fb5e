//! A plugin's way to the host, on which the generated API is built.
#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::abi::{CF_KIND_FAILED, CF_KIND_NUMBER, cf_host, cf_value};
use crate::marshal::Store;
use crate::{Data, Error, Handle, Module, Part, Result, Value, World};

pub(crate) static HOST: OnceLock<&cf_host> = OnceLock::new();

const OUTSIDE: &str = "the host can be reached only from its own thread, while it calls a module";

#[inline]
#[track_caller]
fn host() -> Result<&'static cf_host> {
    Ok(*HOST.get().ok_or(OUTSIDE)?)
}

/// What Lua has as the global `world`.
pub fn world() -> World {
    World(Handle::WORLD.id)
}

/// The handle of the module that is running. It has the operations that Lua has on `self`.
#[track_caller]
pub fn this_module() -> Result<Module> {
    // SAFETY: it takes nothing, and returns the host's own value.
    unsafe { receive((host()?.this_module)()) }
}

/// An operation, whose number is looked up on its first use.
pub(crate) struct Operation {
    name: &'static str,
    number: AtomicU32,
}

impl Operation {
    pub const fn named(name: &'static str) -> Operation {
        Operation { name, number: AtomicU32::new(0) }
    }

    #[inline(always)]
    #[track_caller]
    pub fn perform<T: Data>(&self, arguments: &[cf_value]) -> Result<T> {
        let host = host()?;
        // SAFETY: the name and the arguments outlast the calls.
        unsafe {
            if self.number.load(Relaxed) == 0 {
                self.number.store((host.lookup)(cf_value::text(self.name.as_bytes())), Relaxed);
            }
            receive((host.call)(self.number.load(Relaxed), cf_value::list(arguments)))
        }
    }
}

/// The body of a generated method.
macro_rules! perform {
    ($name:literal, $($argument:expr),*) => {{
        static OPERATION: $crate::host::Operation = $crate::host::Operation::named($name);
        let store = &mut $crate::marshal::Store::default();
        OPERATION.perform(&[$($crate::host::Argument::pack(&$argument, store)),*])
    }};
}
pub(crate) use perform;

#[inline]
#[track_caller]
pub(crate) fn request(part: Part, resource: &str, amount: f64, mode: Option<&str>) -> Result<f64> {
    let text = |text: &str| cf_value::text(text.as_bytes());
    // SAFETY: the texts outlast the call, and the result is read as its kind says.
    unsafe {
        let mode = mode.map_or(cf_value::NIL, text);
        let moved = (host()?.request)(part.0, text(resource), amount, mode);
        if moved.kind == CF_KIND_NUMBER { Ok(moved.data.number) } else { Err(failure()) }
    }
}

/// # Safety
/// The host has just returned the value.
#[inline(always)]
#[track_caller]
unsafe fn receive<T: Data>(result: cf_value) -> Result<T> {
    // SAFETY: the caller's promise.
    match unsafe { result.unpack_single() } {
        // It has nothing to drop, which the compiler would otherwise go and check.
        Some(single) => T::from_value(&ManuallyDrop::new(single)),
        // SAFETY: as above.
        None => T::from_value(&unsafe { receive_block(result) }?),
    }
}

/// # Safety
/// As for `receive`.
#[track_caller]
unsafe fn receive_block(result: cf_value) -> Result<Value> {
    if result.kind == CF_KIND_FAILED {
        return Err(failure());
    }
    // SAFETY: the host's results last until they are released, and this one is copied before.
    unsafe {
        let value = result.unpack().unwrap_or_default();
        (host()?.release)();
        Ok(value)
    }
}

/// Takes the error that stands.
#[cold]
#[track_caller]
fn failure() -> Error {
    // SAFETY: the message is the host's own value.
    let message = HOST.get().and_then(|host| unsafe { receive((host.recover)()).ok()? });
    let message: String = message.unwrap_or_else(|| OUTSIDE.into());
    message.into()
}

pub(crate) fn reply(result: Value) {
    // SAFETY: the store outlasts the call.
    HOST.get().inspect(|host| unsafe { (host.reply)(Store::default().pack(&result)) });
}

pub(crate) fn fail(message: &str, file: &str, line: u32) {
    let [message, file] = [message, file].map(|text| cf_value::text(text.as_bytes()));
    // SAFETY: the texts outlast the call.
    HOST.get().inspect(|host| unsafe { (host.fail)(message, file, line) });
}

/// Whether the host is calling this plugin on this thread.
pub(crate) fn is_called() -> bool {
    // SAFETY: it takes nothing.
    HOST.get().is_some_and(|host| unsafe { (host.this_module)() }.kind != CF_KIND_FAILED)
}

/// What an operation can be given. The result may borrow from it.
pub(crate) trait Argument {
    fn pack(&self, store: &mut Store) -> cf_value;
}

impl Argument for Value {
    #[inline]
    fn pack(&self, store: &mut Store) -> cf_value {
        store.pack(self)
    }
}

impl Argument for &str {
    #[inline]
    fn pack(&self, _: &mut Store) -> cf_value {
        cf_value::text(self.as_bytes())
    }
}

/// Declares the type of a kind of handle.
macro_rules! handle {
    ($(#[$doc:meta])* $kind:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $kind(pub(crate) u64);

        impl From<$kind> for $crate::Value {
            #[inline]
            fn from(handle: $kind) -> $crate::Value {
                $crate::Handle { kind: $crate::HandleKind::$kind, id: handle.0 }.into()
            }
        }

        impl $crate::Data for $kind {
            fn to_value(&self) -> $crate::Value {
                (*self).into()
            }

            #[inline]
            fn from_value(value: &$crate::Value) -> $crate::Result<$kind> {
                use $crate::{Handle, HandleKind, Value};
                match *value {
                    Value::Handle(Handle { kind: HandleKind::$kind, id }) => Ok($kind(id)),
                    _ => Err($crate::data::not_a(HandleKind::$kind.name(), value)),
                }
            }
        }
    };
}
pub(crate) use handle;
