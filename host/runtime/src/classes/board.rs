//! The calls into mods' code that are open now, in memory that another process can read.
//!
//! One thread writes it. What is read after that thread's death is whole, since a call is posted
//! before it begins.

use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize};

/// Well over the depth to which modules may call each other.
const FRAMES: usize = 128;
/// A name is known by where it starts, in this many bits.
const NAME_BITS: u32 = 21;
const NAME_BYTES: usize = 1 << NAME_BITS;

/// All zeros is an empty board.
#[repr(C)]
pub struct Board {
    calls: AtomicU64,
    depth: AtomicUsize,
    frames: [Frame; FRAMES],
    names_end: AtomicUsize,
    /// Each ends with a zero. The first is empty.
    names: [AtomicU8; NAME_BYTES],
}

#[repr(C)]
struct Frame {
    number: AtomicU64,
    label: AtomicU64,
}

/// What a call is: a subject, a part and a hook, joined with `|`, and whether it only moves data.
pub(super) type Label = u64;

#[derive(Clone, Copy)]
pub(super) enum Slot {
    Subject,
    Part,
    Hook,
}

/// Marks a call that makes, reads, writes or destroys an instance.
pub(super) const ACCESS: Label = 1 << (3 * NAME_BITS);

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct OpenCall {
    /// Calls are numbered from 1, alike in every run of one command.
    pub(super) number: u64,
    pub(super) subject: String,
    pub(super) part: String,
    pub(super) hook: String,
    pub(super) is_access: bool,
}

impl Board {
    /// Gives the next call its number.
    #[inline]
    pub(super) fn count(&self) -> u64 {
        let number = self.calls.load(Relaxed) + 1;
        self.calls.store(number, Relaxed);
        number
    }

    #[inline]
    pub(super) fn during<T>(&self, number: u64, label: Label, call: impl FnOnce() -> T) -> T {
        let depth = self.depth.load(Relaxed);
        let frame = &self.frames[depth % FRAMES];
        frame.number.store(number, Relaxed);
        frame.label.store(label, Relaxed);
        self.depth.store(depth + 1, Release);
        let result = call();
        self.depth.store(depth, Release);
        result
    }

    /// Writes a name down, and returns where. Once the board is nearly full, only subjects are kept.
    pub(super) fn write(&self, name: &str, slot: Slot) -> Label {
        let start = self.names_end.load(Relaxed) + 1;
        let room = if matches!(slot, Slot::Subject) { NAME_BYTES } else { NAME_BYTES / 2 };
        if start + name.len() >= room {
            return 0;
        }
        self.names[start..].iter().zip(name.bytes()).for_each(|(to, byte)| to.store(byte, Relaxed));
        self.names_end.store(start + name.len(), Relaxed);
        (start as Label) << (slot as u32 * NAME_BITS)
    }

    /// The numbers of the open calls, outermost first.
    pub fn open_calls(&self) -> Vec<u64> {
        let frames = self.frames.iter().take(self.depth.load(Relaxed));
        frames.map(|frame| frame.number.load(Relaxed)).collect()
    }

    /// The call that is open at this depth, from 0.
    pub fn open_call(&self, depth: usize) -> Option<OpenCall> {
        let frame = self.frames.get(depth)?;
        let label = frame.label.load(Relaxed);
        let name = |slot: Slot| {
            let start = (label >> (slot as u32 * NAME_BITS)) as usize % NAME_BYTES;
            let bytes = self.names[start..].iter().map(|byte| byte.load(Relaxed));
            String::from_utf8_lossy(&bytes.take_while(|&byte| byte != 0).collect::<Vec<_>>()).into()
        };
        Some(OpenCall {
            number: frame.number.load(Relaxed),
            subject: name(Slot::Subject),
            part: name(Slot::Part),
            hook: name(Slot::Hook),
            is_access: label & ACCESS != 0,
        })
    }
}
