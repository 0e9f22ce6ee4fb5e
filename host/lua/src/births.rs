//! Numbers tables, functions and coroutines as they are made. Addresses differ between runs; these do not.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::rc::Rc;

use mlua::{Lua, ffi};
use rustc_hash::FxHashMap;

thread_local! {
    static ALLOCATED: Cell<u64> = const { Cell::new(0) };
}

pub(crate) struct Births {
    /// By address. An entry outlives its object, until the address is used again.
    numbers: RefCell<FxHashMap<usize, u64>>,
    count: Cell<u64>,
    allocate: ffi::lua_Alloc,
    allocator_data: *mut c_void,
}

/// Watches a state's allocator for as long as it lives.
pub(crate) struct Midwife {
    lua: Lua,
    pub births: Rc<Births>,
}

impl Births {
    /// An object that was not seen being made is numbered when first asked about.
    pub fn number(&self, object: *const c_void) -> u64 {
        let known = self.numbers.borrow().get(&object.addr()).copied();
        known.unwrap_or_else(|| self.record(object))
    }

    fn record(&self, object: *const c_void) -> u64 {
        self.count.set(self.count.get() + 1);
        self.numbers.borrow_mut().insert(object.addr(), self.count.get());
        self.count.get()
    }
}

impl Midwife {
    /// The state's memory limit must be set beforehand: mlua cannot find it behind the wrapper.
    pub fn attend(lua: &Lua) -> Midwife {
        let mut allocator_data = std::ptr::null_mut();
        // SAFETY: the state is alive, and this call only reads it.
        let allocate = unsafe { ffi::lua_getallocf(lua.state(), &mut allocator_data) };
        let births = Rc::new(Births {
            numbers: RefCell::default(),
            count: Cell::new(0),
            allocate,
            allocator_data,
        });
        // SAFETY: the wrapper passes every block through unchanged, and `drop` takes it off again
        // before `births` can go.
        unsafe { ffi::lua_setallocf(lua.state(), watch, Rc::as_ptr(&births).cast_mut().cast()) };
        Midwife { lua: lua.clone(), births }
    }

    /// From now on, what the state allocates adds to [`allocated`].
    pub fn weigh(&self) {
        // SAFETY: as in `attend`, whose wrapper this one calls.
        unsafe {
            ffi::lua_setallocf(
                self.lua.state(),
                watch_and_weigh,
                Rc::as_ptr(&self.births).cast_mut().cast(),
            )
        };
    }
}

/// The bytes that this thread's weighed states have asked for so far, freed or not.
pub fn allocated() -> u64 {
    ALLOCATED.get()
}

unsafe extern "C" fn watch_and_weigh(
    data: *mut c_void,
    old: *mut c_void,
    old_size: usize,
    size: usize,
) -> *mut c_void {
    let growth = if old.is_null() { size } else { size.saturating_sub(old_size) };
    ALLOCATED.set(ALLOCATED.get() + growth as u64);
    // SAFETY: these are the arguments that it expects.
    unsafe { watch(data, old, old_size, size) }
}

impl Drop for Midwife {
    fn drop(&mut self) {
        // SAFETY: `self.lua` keeps the state alive, and this is the allocator that made every block.
        unsafe {
            ffi::lua_setallocf(self.lua.state(), self.births.allocate, self.births.allocator_data)
        };
    }
}

unsafe extern "C" fn watch(
    data: *mut c_void,
    old: *mut c_void,
    old_size: usize,
    size: usize,
) -> *mut c_void {
    // SAFETY: `data` is the `Births` that `attend` gave.
    let births = unsafe { &*data.cast::<Births>() };
    // SAFETY: these are Lua's own arguments, for the allocator that it had.
    let block = unsafe { (births.allocate)(births.allocator_data, old, old_size, size) };
    // For a new object, Lua passes its type in place of the old size.
    match old.is_null().then_some(old_size as i32) {
        Some(ffi::LUA_TTABLE | ffi::LUA_TFUNCTION) => _ = births.record(block),
        Some(ffi::LUA_TTHREAD) => _ = births.record(block.wrapping_byte_add(ffi::LUA_EXTRASPACE)),
        _ => {}
    }
    block
}
