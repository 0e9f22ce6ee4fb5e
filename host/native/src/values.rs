//! Reads the values that a plugin passes.
#![allow(unsafe_code)]

use crossfeed_config::Diagnostic;
use crossfeed_sdk::Value;
use crossfeed_sdk::abi::cf_value;
use crossfeed_sim::Outcome;

pub(crate) const MALFORMED: &str =
    "it passed a malformed value: an unknown kind, a null pointer, half an entry or a cycle";

#[cold]
pub(crate) fn refuse(message: impl Into<Diagnostic>) -> Box<Diagnostic> {
    Box::new(message.into())
}

/// # Safety
/// The value's pointers must be sound.
#[inline]
pub(crate) unsafe fn read(value: cf_value) -> Outcome<Value> {
    // SAFETY: the caller's promise.
    unsafe { value.unpack() }.ok_or_else(|| refuse(MALFORMED))
}

/// # Safety
/// As for `read`.
pub(crate) unsafe fn read_text(value: cf_value) -> Option<String> {
    // SAFETY: the caller's promise.
    let bytes = unsafe { value.as_bytes() }.filter(|bytes| !bytes.is_empty())?;
    Some(String::from_utf8_lossy(bytes).into())
}
