//! Stops Lua code that runs too long.
//!
//! A standing hook would slow all code by half, so a thread sets one only when a call is overdue.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use mlua::ffi;

use crate::Pulse;

const ALLOWED_BEATS: u64 = 5 * Pulse::BEATS_A_SECOND as u64;
/// The start of no call.
const IDLE: u64 = u64::MAX;

pub(crate) const TIMED_OUT: &str =
    "it ran for over 5 seconds without returning; is there an endless loop?";

thread_local! {
    /// The simulation's thread has one watchdog, which its hooks find here.
    static SHARED: RefCell<Weak<Shared>> = RefCell::default();
}

struct Shared {
    clock: AtomicU64,
    /// When the outermost and the innermost open call began.
    outermost: AtomicU64,
    innermost: AtomicU64,
    /// The addresses of every state, and of each coroutine while it is being resumed.
    threads: Mutex<Vec<usize>>,
}

#[derive(Clone)]
pub(crate) struct Watchdog(Arc<Shared>);

impl Shared {
    #[inline]
    fn now(&self) -> u64 {
        self.clock.load(Relaxed)
    }

    fn is_overdue(&self, start: &AtomicU64) -> bool {
        self.now().saturating_sub(start.load(Relaxed)) > ALLOWED_BEATS
    }

    fn threads(&self) -> std::sync::MutexGuard<'_, Vec<usize>> {
        self.threads.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watchdog {
    /// The watchdog of the calling thread. It ends with the last state that uses it.
    pub fn of_this_thread() -> Watchdog {
        Watchdog(SHARED.with_borrow(Weak::upgrade).unwrap_or_else(|| {
            let (outermost, innermost) = (IDLE.into(), IDLE.into());
            let shared = Arc::new(Shared {
                clock: 0.into(),
                outermost,
                innermost,
                threads: Mutex::default(),
            });
            SHARED.set(Arc::downgrade(&shared));
            let watched = Arc::downgrade(&shared);
            std::thread::spawn(move || watch(&watched));
            shared
        }))
    }

    /// Runs Lua code under the time limit.
    #[inline]
    pub(crate) fn timed<T>(&self, run: impl FnOnce() -> T) -> T {
        let shared = &*self.0;
        let (now, outer) = (shared.now(), shared.innermost.load(Relaxed));
        shared.innermost.store(now, Relaxed);
        if outer == IDLE {
            shared.outermost.store(now, Relaxed);
            let result = run();
            shared.outermost.store(IDLE, Relaxed);
            shared.innermost.store(IDLE, Relaxed);
            return result;
        }
        let result = run();
        // None of its callers is to blame for the time that a runaway callee took.
        if self.is_overdue() {
            shared.clock.store(now, Relaxed);
        }
        shared.innermost.store(outer, Relaxed);
        result
    }

    /// Whether the innermost call has run out of time.
    pub(crate) fn is_overdue(&self) -> bool {
        self.0.is_overdue(&self.0.innermost)
    }

    /// # Safety
    /// The thread must stay alive until it is released.
    pub(crate) unsafe fn guard(&self, thread: *mut ffi::lua_State) {
        self.0.threads().push(thread.expose_provenance());
    }

    pub(crate) fn release(&self, thread: *mut ffi::lua_State) {
        let mut threads = self.0.threads();
        if let Some(place) = threads.iter().rposition(|&known| known == thread.addr()) {
            threads.remove(place);
        }
    }
}

fn watch(shared: &Weak<Shared>) {
    let mut pulse = Pulse::default();
    loop {
        pulse.wait();
        // A call that waits for a pager to take its output holds this lock, and so stops the clock.
        drop(std::io::stderr().lock());
        let Some(shared) = shared.upgrade() else { return };
        shared.clock.fetch_add(1, Relaxed);
        if shared.is_overdue(&shared.outermost) {
            for &thread in shared.threads().iter() {
                let thread = std::ptr::with_exposed_provenance_mut(thread);
                // SAFETY: a listed thread is alive while the lock is held, and Lua means
                // `lua_sethook` to be called while code runs, as its own interpreter does on Ctrl-C.
                unsafe { ffi::lua_sethook(thread, Some(interrupt), ffi::LUA_MASKCOUNT, 1) };
            }
        }
    }
}

/// Fails every instruction of an overdue call, so that `pcall` cannot keep it going.
unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    let overdue = |shared: Arc<Shared>| {
        [&shared.innermost, &shared.outermost].map(|start| shared.is_overdue(start))
    };
    let [innermost, outermost] = SHARED.with_borrow(Weak::upgrade).map_or([false; 2], overdue);
    // SAFETY: a count hook may push a value and raise it, and nothing here is left to drop.
    unsafe {
        if innermost {
            ffi::lua_pushlstring(state, TIMED_OUT.as_ptr().cast(), TIMED_OUT.len());
            ffi::lua_error(state);
        } else if !outermost {
            ffi::lua_sethook(state, None, 0, 0);
        }
    }
}
