//! Reaches the state of `math.random`, so that a save can hold it.
#![allow(unsafe_code)]

use std::cell::Cell;

use crossfeed_sim::Dice;
use mlua::{Function, Lua, Table, ffi};

pub(crate) struct Random {
    state: *mut Dice,
    /// As the prelude left it.
    fresh: Cell<Dice>,
    /// These keep the state where it is.
    _owners: (Function, Lua),
}

impl Random {
    pub fn of(lua: &Lua) -> mlua::Result<Random> {
        let random: Function = lua.globals().get::<Table>("math")?.get("random")?;
        let mut state: *mut Dice = std::ptr::null_mut();
        // SAFETY: the function is on the stack, and Lua 5.4 gives it one upvalue, its state.
        unsafe {
            lua.exec_raw::<()>(&random, |lua| {
                ffi::lua_getupvalue(lua, -1, 1);
                let fits = ffi::lua_rawlen(lua, -1) == size_of::<Dice>();
                state = if fits { ffi::lua_touserdata(lua, -1).cast() } else { state };
            })?;
        }
        assert!(!state.is_null(), "math.random keeps four words in a userdata");
        Ok(Random { state, fresh: Cell::default(), _owners: (random, lua.clone()) })
    }

    pub fn take_for_fresh(&self) {
        self.fresh.set(self.read());
    }

    /// `None` until a number has been drawn.
    pub fn state(&self) -> Option<Dice> {
        Some(self.read()).filter(|&state| state != self.fresh.get())
    }

    pub fn set_state(&self, state: Dice) {
        // SAFETY: the block is alive and of this size, and Lua is not in the midst of a draw.
        unsafe { self.state.write_unaligned(state) }
    }

    fn read(&self) -> Dice {
        // SAFETY: as for writing it.
        unsafe { self.state.read_unaligned() }
    }
}
