//! What a supervisor and its worker both see: the files of one temporary folder.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::SeqCst};

use crossfeed_runtime::classes::Board;
use memmap2::MmapRaw;

/// The supervisor locks this for as long as it lives.
pub const LOCK: &str = "lock";
/// The history of earlier workers, as JSON. The first worker has none.
pub const HISTORY: &str = "history";
const MEMORY: &str = "memory";

/// How long one call into a mod may take. Lua's own limit, which needs no restart, comes sooner.
pub const PATIENCE_SECONDS: u32 = 6;

/// What is known about a worker.
#[derive(Clone, Copy)]
pub enum Flag {
    /// It has come to the end of its command.
    Finished,
    /// Its output is being dropped, since an earlier worker has written it.
    Muted,
    /// A worker in its place would go on from a snapshot, and not start over.
    Resumes,
    WantsSuccessor,
    /// Ctrl-C came before it had started.
    MustStop,
    /// Ctrl-C has ended only what it was doing, and it goes on.
    Heeded,
}

#[repr(C)]
pub struct Shared {
    flags: AtomicU32,
    /// If the worker has ended itself over an endless call: that call's depth, plus one.
    pub overdue: AtomicUsize,
    pub board: Board,
}

pub struct Mapping(MmapRaw);

impl Mapping {
    /// Makes it anew, all zeros.
    pub fn create(folder: &Path) -> io::Result<Mapping> {
        // A file with holes would crash whoever first writes to it on a full disk.
        std::fs::write(folder.join(MEMORY), vec![0; size_of::<Shared>()])?;
        Mapping::open(folder)
    }

    pub fn open(folder: &Path) -> io::Result<Mapping> {
        let map =
            MmapRaw::map_raw(&File::options().read(true).write(true).open(folder.join(MEMORY))?)?;
        let fits = map.len() == size_of::<Shared>();
        fits.then_some(Mapping(map)).ok_or(io::Error::other("the program has been replaced"))
    }

    pub fn shared(&self) -> &Shared {
        // SAFETY: the mapping has the size, and a page's alignment. `Shared` is all atomic integers,
        // for which any bytes will do, whoever else writes them.
        unsafe { &*self.0.as_ptr().cast() }
    }
}

impl Shared {
    pub fn has(&self, flag: Flag) -> bool {
        self.flags.load(SeqCst) & 1 << flag as u32 != 0
    }

    pub fn raise(&self, flag: Flag) {
        self.flags.fetch_or(1 << flag as u32, SeqCst);
    }

    pub fn lower(&self, flag: Flag) {
        self.flags.fetch_and(!(1 << flag as u32), SeqCst);
    }
}
