//! The fast path: ticks and simple operations, on Lua's C API.
//!
//! Each function here handles the common case or, having changed nothing, hands its arguments to a
//! slow path that uses the safe API and raises the errors. A Lua call that can throw jumps over
//! Rust's frames, so none is made while anything here holds a borrow or needs dropping.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ffi::{c_int, c_void};
use std::rc::{Rc, Weak};

use crossfeed_sdk::abi::cf_value;
use crossfeed_sdk::{Handle, HandleKind};
use crossfeed_sim::ops::{self, Name, Single};
use crossfeed_sim::{Handled, Host, PartId};
use mlua::{Function, LightUserData, Lua, LuaString, RegistryKey, Table, ffi, lua_State};
use rustc_hash::FxHashMap;

use crate::Watchdog;

/// How many different strings the fast path learns, and how long one may be: Lua keeps a single
/// copy only of short strings.
const MAX_NAMES: usize = 4096;
const MAX_NAME_LENGTH: usize = 40;

/// Where the message handler sits on the main thread's stack.
const HANDLER: c_int = 1;

/// Every closure's first two upvalues. The third is its own.
const SLOW_PATH: c_int = ffi::lua_upvalueindex(1);
const HANDLES: c_int = ffi::lua_upvalueindex(2);
const OWN: c_int = ffi::lua_upvalueindex(3);

/// Its address is the key, which Lua code cannot make, under which a table holds its handle.
static HANDLE_KEY: u8 = 0;

pub(crate) fn handle_key() -> LightUserData {
    LightUserData((&raw const HANDLE_KEY).cast_mut().cast())
}

pub(crate) fn pack(handle: Handle) -> i64 {
    (handle.id << 4 | handle.kind as u64) as i64
}

#[inline]
pub(crate) fn unpack(packed: i64) -> Handle {
    Handle { kind: HandleKind::ALL[packed as usize & 15], id: packed as u64 >> 4 }
}

type Names = FxHashMap<*const c_void, (Name, RegistryKey)>;

/// What the C functions of one state need.
struct Context {
    host: Weak<Host>,
    operations: &'static [ops::Operation],
    /// By the address of the Lua string, which the key keeps alive.
    names: RefCell<Names>,
}

pub(crate) struct FastPath {
    context: Rc<Context>,
    main: *mut lua_State,
    watchdog: Watchdog,
    lua: Lua,
}

#[derive(Clone, Copy)]
pub(crate) enum Entry {
    /// Its own upvalue is an operation's place in the table.
    Method,
    Request,
    /// Its own upvalue maps keys to methods, and to the places of operations that get or set.
    Index,
    NewIndex,
}

impl FastPath {
    /// Call it on a fresh state, before any code runs or any coroutine is made.
    pub fn new(
        lua: &Lua,
        host: Weak<Host>,
        watchdog: Watchdog,
        handler: Function,
    ) -> mlua::Result<FastPath> {
        let context = Rc::new(Context { host, operations: ops::all(), names: RefCell::default() });
        let (main, handler) = (lua.state(), lua.create_registry_value(handler)?);
        // SAFETY: the extra space is a pointer's worth that mlua leaves alone and coroutines inherit.
        // The state runs code only through the `Vm` that owns `self`, and so never after it is gone.
        unsafe {
            ffi::lua_getextraspace(main).cast::<*const Context>().write(Rc::as_ptr(&context));
            assert_eq!(ffi::lua_gettop(main) + 1, HANDLER);
            ffi::lua_rawgeti(main, ffi::LUA_REGISTRYINDEX, handler.id().into());
            watchdog.guard(main);
        }
        Ok(FastPath { context, main, watchdog, lua: lua.clone() })
    }

    /// Calls `function(instance, dt)`, and says whether it returned. No Lua code may be running.
    #[inline]
    pub fn tick(&self, function: &RegistryKey, instance: &RegistryKey, dt: f64) -> bool {
        // SAFETY: the pushes allocate nothing and fit the stack's minimum, and the call is protected.
        self.watchdog.timed(|| unsafe {
            ffi::lua_rawgeti(self.main, ffi::LUA_REGISTRYINDEX, function.id().into());
            ffi::lua_rawgeti(self.main, ffi::LUA_REGISTRYINDEX, instance.id().into());
            ffi::lua_pushnumber(self.main, dt);
            let returned = ffi::lua_pcall(self.main, 2, 0, HANDLER) == ffi::LUA_OK;
            if !returned {
                ffi::lua_pop(self.main, 1);
            }
            returned
        })
    }

    pub fn closure(
        &self,
        entry: Entry,
        slow_path: Function,
        handles: Table,
        own: mlua::Value,
    ) -> mlua::Result<Function> {
        let function = match entry {
            Entry::Method => method,
            Entry::Request => request,
            Entry::Index => index,
            Entry::NewIndex => new_index,
        };
        // SAFETY: the three arguments are on the stack, and `exec_raw` protects the call.
        unsafe {
            self.lua.exec_raw((slow_path, handles, own), |state| {
                ffi::lua_pushcclosure(state, function, 3)
            })
        }
    }

    /// Lets the fast path take this string from now on.
    pub fn learn(&self, host: &Host, string: &LuaString) -> mlua::Result<()> {
        let (names, mut pointer) = (&self.context.names, std::ptr::null());
        // SAFETY: the string is on the stack. mlua's own pointer is to its bytes, not to its object.
        unsafe {
            self.lua.exec_raw::<()>(string, |state| pointer = ffi::lua_topointer(state, -1))
        }?;
        let is_new = names.borrow().len() < MAX_NAMES && !names.borrow().contains_key(&pointer);
        if let Some(text) =
            string.to_str().ok().filter(|text| is_new && text.len() <= MAX_NAME_LENGTH)
        {
            let name = Name::look_up(&text, host.world().catalog());
            names.borrow_mut().insert(pointer, (name, self.lua.create_registry_value(string)?));
        }
        Ok(())
    }

    /// Calls `run` with a coroutine under the watchdog's eye.
    pub fn guarding<T>(&self, coroutine: &mlua::Thread, run: impl FnOnce() -> T) -> T {
        let state = coroutine.state();
        // SAFETY: the borrow keeps the coroutine alive until it is released.
        unsafe { self.watchdog.guard(state) };
        let result = run();
        self.watchdog.release(state);
        result
    }
}

impl Drop for FastPath {
    fn drop(&mut self) {
        self.watchdog.release(self.main);
    }
}

/// The stack of a C function that Lua has called. None of these methods can throw.
#[derive(Clone, Copy)]
struct Stack(*mut lua_State);

impl Stack {
    #[inline]
    fn context(&self) -> &Context {
        // SAFETY: see `FastPath::new`.
        unsafe { &*ffi::lua_getextraspace(self.0).cast::<*const Context>().read() }
    }

    /// Leaves a value on the stack.
    #[inline]
    fn handle(self, index: c_int) -> Option<Handle> {
        // SAFETY: the value is checked to be a table, and a call pushes too few to fill the stack.
        unsafe {
            let is_handle = ffi::lua_type(self.0, index) == ffi::LUA_TTABLE
                && ffi::lua_rawgetp(self.0, index, handle_key().0) == ffi::LUA_TNUMBER;
            is_handle.then(|| unpack(ffi::lua_tointeger(self.0, -1)))
        }
    }

    #[inline(always)]
    fn name(self, index: c_int, names: &Names) -> Option<&Name> {
        // SAFETY: any value has a pointer, and only a learnt string has one of these.
        Some(&names.get(&unsafe { ffi::lua_topointer(self.0, index) })?.0)
    }

    #[inline(always)]
    fn single(self, index: c_int, names: &Names) -> Option<Single<'_>> {
        // SAFETY: each value is read as the type that it has.
        unsafe {
            match ffi::lua_type(self.0, index) {
                ffi::LUA_TNUMBER => Some(Single::Number(ffi::lua_tonumber(self.0, index))),
                ffi::LUA_TSTRING => self.name(index, names).map(Single::Name),
                ffi::LUA_TBOOLEAN => Some(Single::Bool(ffi::lua_toboolean(self.0, index) != 0)),
                ffi::LUA_TNIL => Some(Single::Nil),
                _ => self.handle(index).map(Single::Handle),
            }
        }
    }

    /// Performs an operation on the first argument, with the arguments at `indices`.
    #[inline(always)]
    fn perform(self, place: i64, indices: std::ops::Range<c_int>) -> Option<cf_value> {
        let context = self.context();
        let (subject, names) = (self.handle(1)?, context.names.borrow());
        let mut args = [Single::Nil; 2];
        let args = args.get_mut(..indices.len())?;
        for (arg, index) in args.iter_mut().zip(indices) {
            *arg = self.single(index, &names)?;
        }
        let op = context.operations.get(place as usize)?;
        Some(context.host.upgrade()?.perform_quickly(op, subject, args))
    }

    #[inline]
    fn request(self, count: c_int) -> Option<f64> {
        let names = self.context().names.borrow();
        let mode = match count {
            3 => None,
            4 => Some(self.name(4, &names)?.mode?),
            _ => return None,
        };
        let resource = self.name(2, &names)?.resource?;
        // SAFETY: there are three arguments, and the third is read only as the type that it has.
        let amount = unsafe {
            (ffi::lua_type(self.0, 3) == ffi::LUA_TNUMBER).then(|| ffi::lua_tonumber(self.0, 3))
        }?;
        let part = self.handle(1).filter(|handle| handle.kind == HandleKind::Part)?;
        let host = self.context().host.upgrade()?;
        let mut world = host.world_mut();
        let moved = world.request(PartId::from_id(part.id), resource, amount, mode).ok();
        // A part that is gone moves nothing, and the slow path says why.
        moved.filter(|&moved| moved != 0.0 || world.holds(part))
    }
}

/// Returns the result to Lua, or without one, whatever the slow path makes of the arguments.
///
/// # Safety
/// This can throw, so the caller must have nothing left to drop.
#[inline(always)]
unsafe fn finish(state: *mut lua_State, count: c_int, result: Option<cf_value>) -> c_int {
    // SAFETY: the upvalues are as `closure` made them, and the host has made the result.
    unsafe {
        match result.and_then(|result| Single::of(result.unpack_single()?)) {
            Some(Single::Nil) => ffi::lua_pushnil(state),
            Some(Single::Bool(value)) => ffi::lua_pushboolean(state, value.into()),
            Some(Single::Integer(value)) => ffi::lua_pushinteger(state, value),
            Some(Single::Number(value)) => ffi::lua_pushnumber(state, value),
            Some(Single::Handle(handle)) => _ = ffi::lua_geti(state, HANDLES, pack(handle)),
            None | Some(Single::Name(_)) => {
                ffi::lua_settop(state, count);
                ffi::lua_pushvalue(state, SLOW_PATH);
                ffi::lua_insert(state, 1);
                ffi::lua_call(state, count, 1);
            }
        }
    }
    1
}

unsafe extern "C-unwind" fn request(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this with its own state.
    unsafe {
        let count = ffi::lua_gettop(state);
        finish(state, count, Stack(state).request(count).map(cf_value::number))
    }
}

unsafe extern "C-unwind" fn method(state: *mut lua_State) -> c_int {
    // SAFETY: as for `request`.
    unsafe {
        let count = ffi::lua_gettop(state);
        finish(state, count, Stack(state).perform(ffi::lua_tointeger(state, OWN), 2..count + 1))
    }
}

unsafe extern "C-unwind" fn index(state: *mut lua_State) -> c_int {
    // SAFETY: as for `request`. The metatable is hidden, so only Lua calls this, with two arguments.
    unsafe {
        ffi::lua_pushvalue(state, 2);
        match ffi::lua_rawget(state, OWN) {
            ffi::LUA_TFUNCTION => 1,
            ffi::LUA_TNUMBER => {
                finish(state, 2, Stack(state).perform(ffi::lua_tointeger(state, -1), 0..0))
            }
            _ => finish(state, 2, None),
        }
    }
}

unsafe extern "C-unwind" fn new_index(state: *mut lua_State) -> c_int {
    // SAFETY: as for `index`, with three arguments.
    unsafe {
        ffi::lua_pushvalue(state, 2);
        let place = (ffi::lua_rawget(state, OWN) == ffi::LUA_TNUMBER)
            .then(|| ffi::lua_tointeger(state, -1));
        finish(state, 3, place.and_then(|place| Stack(state).perform(place, 3..4)))
    }
}
