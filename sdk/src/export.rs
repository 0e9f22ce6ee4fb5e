//! Offers Rust's modules to the host as the ABI's classes. No panic gets past here.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use crate::abi::{cf_class, cf_host, cf_tick, cf_value};
use crate::fields::Member;
use crate::host::{self, HOST};
use crate::marshal::Store;
use crate::module::{add_hooks, is_defined, never};
use crate::{Class, Error, Outcome, Part, PartModule, Result, Value};

/// Makes the crate a plugin with these modules. Each has the name of its struct.
#[macro_export]
macro_rules! export_modules {
    ($($module:ty),+ $(,)?) => {
        /// # Safety
        /// Only the host calls this, with its own table.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn crossfeed_plugin_v1(host: &'static $crate::abi::cf_host) {
            // SAFETY: the caller's promise.
            unsafe { $crate::export::enter(host, &[$($crate::export::define::<$module>),+]) }
        }
    };
}

/// The message, file and line of the last panic on the host's thread.
static PANIC: Mutex<Option<(String, String, u32)>> = Mutex::new(None);

/// # Safety
/// The table must be the host's.
pub unsafe fn enter(host: &'static cf_host, modules: &[unsafe fn(&cf_host)]) {
    HOST.get_or_init(|| host);
    // A plugin has a standard library of its own, so this touches no other code.
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if cfg!(panic = "abort") || !host::is_called() {
            return print(panic);
        }
        let message = panic.payload_as_str().unwrap_or("with no message");
        let (file, line) = panic.location().map_or(("", 0), |at| (at.file(), at.line()));
        *PANIC.lock().unwrap_or_else(PoisonError::into_inner) =
            Some((format!("it panicked: {message}"), file.into(), line));
    }));
    contain(|| {
        // SAFETY: the caller's promise.
        modules.iter().for_each(|define| unsafe { define(host) });
        Ok(())
    });
}

/// Runs a module's code, and tells the host of an error or a panic.
#[inline]
fn contain<R>(run: impl FnOnce() -> Result<R>) -> Option<R> {
    match catch_unwind(AssertUnwindSafe(run)) {
        Ok(Ok(result)) => return Some(result),
        Ok(Err(error)) => report_error(error),
        Err(_) => report_panic(),
    }
    None
}

#[cold]
fn report_error(error: Error) {
    // A line of the SDK would tell a modder nothing.
    let is_own = |file: &str| Path::new(file).parent() == Path::new(file!()).parent();
    let file = Some(error.location().file()).filter(|file| !is_own(file));
    host::fail(error.message(), file.unwrap_or_default(), error.location().line());
}

#[cold]
fn report_panic() {
    let last = PANIC.lock().unwrap_or_else(PoisonError::into_inner).take();
    let (message, file, line) = last.unwrap_or(("it panicked".into(), String::new(), 0));
    host::fail(&message, &file, line);
}

macro_rules! ticks {
    ($module:ty: $($hook:ident),*) => {[$({
        unsafe extern "C" fn tick<T: PartModule>(own: *mut c_void, part: cf_value, dt: f64) {
            // SAFETY: the host passes a part, and what `create` made, to one call at a time.
            let (own, mut part) = unsafe { (&mut *own.cast::<T>(), Part(part.data.id)) };
            contain(|| own.$hook(&mut part, dt).into_result());
        }
        let hook: cf_tick = Some(tick::<$module>);
        hook.filter(|_| is_defined(|own: &mut $module, part| own.$hook(part, never())))
    }),*]};
}

/// # Safety
/// The table must be the host's.
pub unsafe fn define<T: PartModule>(host: &cf_host) {
    let mut class = Class::<T>::new();
    add_hooks(&mut class);
    T::describe(&mut class);
    // A plugin is never unloaded.
    let class: &Class<T> = Box::leak(Box::new(class));
    let mut store = Store::default();
    let table = cf_class {
        size: size_of::<cf_class>() as u32,
        line: T::DECLARATION.line,
        file: store.text(T::DECLARATION.file.as_bytes()),
        name: store.text(class.name.as_bytes()),
        description: store.pack(&class.description()),
        members: store.pack(&Value::list(class.members.iter().map(|member| member.name))),
        methods: store.pack(&Value::list(class.methods.iter().map(|(name, _)| &**name))),
        context: std::ptr::from_ref(class).cast(),
        create: Some(create::<T>),
        destroy: Some(destroy::<T>),
        get: Some(get::<T>),
        set: Some(set::<T>),
        call: Some(call::<T>),
        ticks: ticks!(T: fixed_update, on_fixed_update, on_update, update),
    };
    // SAFETY: the store outlasts the call.
    unsafe { (host.define)(&table) }
}

extern "C" fn create<T: PartModule>(_: *const c_void) -> *mut c_void {
    contain(|| Ok(Box::into_raw(Box::<T>::default()).cast())).unwrap_or_default()
}

unsafe extern "C" fn destroy<T: PartModule>(_: *const c_void, own: *mut c_void) {
    // SAFETY: the host passes what `create` made, and never again.
    let own = unsafe { Box::from_raw(own.cast::<T>()) };
    contain(|| {
        drop(own);
        Ok(())
    });
}

/// # Safety
/// The context must be what `define` gave the host, and the name the host's own value.
unsafe fn member<'a, T>(class: *const c_void, name: cf_value) -> Result<&'a Member<T>> {
    // SAFETY: the caller's promise.
    let (class, name) = unsafe { (&*class.cast::<Class<T>>(), name.as_bytes()) };
    let found = class.members.iter().find(|member| Some(member.name.as_bytes()) == name);
    Ok(found.ok_or("it has no such member")?)
}

unsafe extern "C" fn get<T: PartModule>(class: *const c_void, own: *mut c_void, name: cf_value) {
    // SAFETY: the host passes back what it was given, to one call at a time.
    contain(|| unsafe { Ok((member(class, name)?.get)(&*own.cast::<T>())) }.map(host::reply));
}

unsafe extern "C" fn set<T: PartModule>(
    class: *const c_void,
    own: *mut c_void,
    name: cf_value,
    value: cf_value,
) {
    // SAFETY: as for `get`.
    contain(|| unsafe {
        (member(class, name)?.set)(&mut *own.cast::<T>(), &value.unpack().unwrap_or_default())
    });
}

unsafe extern "C" fn call<T: PartModule>(
    class: *const c_void,
    own: *mut c_void,
    part: cf_value,
    name: cf_value,
    arguments: cf_value,
) {
    // SAFETY: as for `get`.
    contain(|| unsafe {
        let (class, name) = (&*class.cast::<Class<T>>(), name.as_bytes());
        let found = class.methods.iter().find(|(known, _)| Some(known.as_bytes()) == name);
        let (_, body) = found.ok_or("it has no such method")?;
        let arguments = arguments.unpack().unwrap_or_default();
        let (own, part) = (&mut *own.cast::<T>(), &mut Part(part.data.id));
        body(own, part, arguments.as_list().unwrap_or_default()).map(host::reply)
    });
}
