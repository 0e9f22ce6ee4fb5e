//! Turns values into the ABI's and back, for both sides of it.
#![allow(unsafe_code)]

use crate::abi::*;
use crate::{Curve, CurveKey, Handle, HandleKind, Value};

/// Deeper than this, a value from C is taken to hold itself.
const MAX_DEPTH: usize = 256;

/// Owns what packed values point to.
#[derive(Default)]
pub struct Store {
    blocks: Vec<Block>,
}

#[expect(dead_code, reason = "blocks are read through the pointers into them")]
enum Block {
    Text(Vec<u8>),
    Items(Vec<cf_value>),
    Keys(Vec<cf_key>),
}

impl Store {
    /// The result is good until the store is dropped.
    #[inline]
    pub fn pack(&mut self, value: &Value) -> cf_value {
        cf_value::single(value).unwrap_or_else(|| self.pack_block(value))
    }

    fn pack_block(&mut self, value: &Value) -> cf_value {
        match value {
            Value::Text(text) => self.text(text.as_bytes()),
            Value::Bytes(bytes) => self.text(bytes),
            Value::List(items) => self.list(items.iter()),
            Value::Map(entries) => {
                let items = entries.iter().flat_map(|(key, value)| [key, value]);
                cf_value { kind: CF_KIND_MAP, ..self.list(items) }
            }
            Value::Curve(curve) => {
                let key = |&CurveKey { x, y, slopes }| {
                    let (slope_in, slope_out) = slopes.unwrap_or((f64::NAN, f64::NAN));
                    cf_key { x, y, slope_in, slope_out }
                };
                let keys: Vec<cf_key> = curve.keys().iter().map(key).collect();
                let packed =
                    cf_value::new(CF_KIND_CURVE, keys.len(), cf_data { keys: keys.as_ptr() });
                self.blocks.push(Block::Keys(keys));
                packed
            }
            single => self.pack(single),
        }
    }

    /// A copy that is followed by a zero.
    pub fn text(&mut self, bytes: &[u8]) -> cf_value {
        let copy = [bytes, &[0]].concat();
        let packed = cf_value::text(&copy[..bytes.len()]);
        // This pointer covers the zero too.
        let packed = cf_value { data: cf_data { text: copy.as_ptr().cast() }, ..packed };
        self.blocks.push(Block::Text(copy));
        packed
    }

    pub fn list<'a>(&mut self, items: impl IntoIterator<Item = &'a Value>) -> cf_value {
        let items: Vec<cf_value> = items.into_iter().map(|item| self.pack(item)).collect();
        let packed = cf_value::list(&items);
        self.blocks.push(Block::Items(items));
        packed
    }
}

impl cf_value {
    pub const NIL: cf_value = cf_value { kind: CF_KIND_NIL, length: 0, data: cf_data { id: 0 } };
    pub const FAILED: cf_value = cf_value { kind: CF_KIND_FAILED, ..cf_value::NIL };

    #[inline]
    fn new(kind: u32, length: usize, data: cf_data) -> cf_value {
        cf_value { kind, length: length.try_into().expect("a value is too long to pass"), data }
    }

    /// A value that points to nothing, and so needs no store.
    #[inline]
    pub fn single(value: &Value) -> Option<cf_value> {
        Some(match *value {
            Value::Nil => cf_value::NIL,
            Value::Bool(on) => cf_value::new(CF_KIND_BOOLEAN, 0, cf_data { integer: on.into() }),
            Value::Integer(integer) => cf_value::new(CF_KIND_INTEGER, 0, cf_data { integer }),
            Value::Number(number) => cf_value::number(number),
            Value::Handle(handle) => cf_value::handle(handle),
            _ => return None,
        })
    }

    #[inline]
    pub fn number(number: f64) -> cf_value {
        cf_value::new(CF_KIND_NUMBER, 0, cf_data { number })
    }

    #[inline]
    pub fn handle(Handle { kind, id }: Handle) -> cf_value {
        cf_value::new(CF_KIND_HANDLE, kind as usize, cf_data { id })
    }

    /// Borrows the bytes.
    #[inline]
    pub fn text(bytes: &[u8]) -> cf_value {
        cf_value::new(CF_KIND_TEXT, bytes.len(), cf_data { text: bytes.as_ptr().cast() })
    }

    /// Borrows the items.
    #[inline]
    pub fn list(items: &[cf_value]) -> cf_value {
        cf_value::new(CF_KIND_LIST, items.len(), cf_data { items: items.as_ptr() })
    }

    /// # Safety
    /// As for [`cf_value::unpack`], as long as the result is used.
    #[inline]
    pub unsafe fn as_bytes<'a>(self) -> Option<&'a [u8]> {
        // SAFETY: the caller's promise.
        unsafe { self.block(CF_KIND_TEXT) }
    }

    /// # Safety
    /// As for [`cf_value::unpack`], as long as the result is used.
    #[inline]
    pub unsafe fn as_list<'a>(self) -> Option<&'a [cf_value]> {
        // SAFETY: the caller's promise.
        unsafe { self.block(CF_KIND_LIST) }
    }

    /// # Safety
    /// Its data must have been set as its kind says.
    #[inline]
    pub unsafe fn as_handle(self) -> Option<Handle> {
        let kind =
            HandleKind::ALL.get(self.length as usize).filter(|_| self.kind == CF_KIND_HANDLE);
        // SAFETY: the caller's promise.
        kind.map(|&kind| Handle { kind, id: unsafe { self.data.id } })
    }

    /// # Safety
    /// As for `unpack`, and a value of this kind must point to `T`s.
    #[inline]
    unsafe fn block<'a, T>(self, kind: u32) -> Option<&'a [T]> {
        if self.kind != kind {
            return None;
        }
        if self.length == 0 {
            return Some(&[]);
        }
        // SAFETY: the caller's promise. All the union's pointers lie alike.
        unsafe {
            let start = self.data.text.cast::<T>();
            (!start.is_null()).then(|| std::slice::from_raw_parts(start, self.length as usize))
        }
    }

    /// A copy that owns its data. `None` if it is malformed in a way that shows.
    ///
    /// # Safety
    /// Each pointer in it must be null, or point to as much as its kind and length say.
    #[inline]
    pub unsafe fn unpack(self) -> Option<Value> {
        // SAFETY: the caller's promise.
        unsafe { self.unpack_at(0) }
    }

    unsafe fn unpack_at(self, depth: usize) -> Option<Value> {
        // SAFETY: the caller's promise.
        unsafe { self.unpack_single().or_else(|| self.unpack_block(depth)) }
    }

    /// As `unpack`, for a value that points to nothing.
    ///
    /// # Safety
    /// Its data must have been set as its kind says.
    #[inline(always)]
    pub unsafe fn unpack_single(self) -> Option<Value> {
        // SAFETY: the union is read as the kind says.
        unsafe {
            Some(match self.kind {
                CF_KIND_NIL => Value::Nil,
                CF_KIND_BOOLEAN => Value::Bool(self.data.integer != 0),
                CF_KIND_INTEGER => Value::Integer(self.data.integer),
                CF_KIND_NUMBER => Value::Number(self.data.number),
                // A plugin that is older than a kind of handle has no use for one.
                CF_KIND_HANDLE => self.as_handle().map_or(Value::Nil, Value::Handle),
                _ => return None,
            })
        }
    }

    unsafe fn unpack_block(self, depth: usize) -> Option<Value> {
        // SAFETY: each block is read as the kind says.
        unsafe {
            let inner = |item: &cf_value| item.unpack_at(depth + 1);
            Some(match self.kind {
                _ if depth > MAX_DEPTH => return None,
                CF_KIND_TEXT => {
                    let bytes = self.as_bytes()?;
                    str::from_utf8(bytes).map_or_else(|_| Value::Bytes(bytes.into()), Value::from)
                }
                CF_KIND_LIST => {
                    Value::List(self.as_list()?.iter().map(inner).collect::<Option<_>>()?)
                }
                CF_KIND_MAP => {
                    let (pairs, []) = self.block(CF_KIND_MAP)?.as_chunks() else { return None };
                    let entries = pairs.iter().map(|[key, value]| inner(key).zip(inner(value)));
                    let mut entries: Vec<_> = entries.collect::<Option<_>>()?;
                    // As in Lua, a key whose value is nil is not there.
                    entries.retain(|(key, value)| !key.is_nil() && !value.is_nil());
                    Value::Map(entries.into())
                }
                CF_KIND_CURVE => {
                    let keys = self.block(CF_KIND_CURVE)?.iter().map(curve_key);
                    Curve::new(keys.collect::<Option<_>>()?).into()
                }
                _ => return None,
            })
        }
    }
}

fn curve_key(&cf_key { x, y, slope_in, slope_out }: &cf_key) -> Option<CurveKey> {
    let slopes = (slope_in.is_finite() && slope_out.is_finite()).then_some((slope_in, slope_out));
    (x.is_finite() && y.is_finite()).then_some(CurveKey { x, y, slopes })
}
