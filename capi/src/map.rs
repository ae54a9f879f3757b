//! `globcast_map`: a map from patterns to the caller's pointers.

use alloc::boxed::Box;
use core::ffi::{c_char, c_int, c_void};
use core::mem::MaybeUninit;
use core::ops::ControlFlow;

use globcast::{CapacityError, GlobMap};

use crate::error::{GLOBCAST_ERROR_MAP_FULL, GLOBCAST_ERROR_PATTERN_TOO_LONG};
use crate::options::Options;
use crate::strings::{RawPattern, borrow_bytes, borrow_pattern};

/// A map from patterns to values that finds all the patterns that match a subject at once.
///
/// Patterns are compared as bytes, not by what they match: "a*" and "a**" are two entries.
#[derive(Clone)]
pub struct Map {
    pub(crate) entries: GlobMap<Box<[u8]>, *mut c_void>,
    /// The total length of the keys, which `GlobMap::memory_usage` excludes.
    key_bytes: usize,
}

// The header lets threads share a map. Its values are only copied, so they need not be `Sync`.
const _: () = crate::assert_send_sync::<GlobMap<Box<[u8]>, ()>>();

/// A visitor receives one entry, and returns 0 to continue or nonzero to stop. `pattern` is the
/// map's own copy, which is valid until the entry is removed or the map is freed.
///
/// A visitor may read the map, but must not modify or free it. Collect the patterns to remove, and
/// remove them after the iteration.
///
/// A visitor must return normally. An uncaught C++ exception aborts the process, and a longjmp out
/// of the visitor is undefined behaviour.
// With the "C" ABI an exception is undefined behaviour. With "C-unwind" the caller aborts.
pub type VisitFn = unsafe extern "C-unwind" fn(
    pattern: *const c_char,
    len: usize,
    value: *mut c_void,
    context: *mut c_void,
) -> c_int;

/// Returns an empty map. Never returns NULL.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_map_new(nocase: c_int) -> Box<Map> {
    globcast_map_new_with_options(Options::from_nocase(nocase))
}

/// Like `globcast_map_new`, with the given `options`.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_map_new_with_options(options: Options) -> Box<Map> {
    Box::new(Map { entries: GlobMap::with_options(options.into()), key_bytes: 0 })
}

/// Frees `map`, which may be NULL. To free its values, call `globcast_map_for_each` first.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_map_free(map: Option<Box<Map>>) {
    drop(map);
}

/// Returns a copy of `map` with the same values, in time linear in its size. Never returns NULL.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_map_clone(map: &Map) -> Box<Map> {
    Box::new(map.clone())
}

/// Removes all patterns and frees their memory. The map keeps its options. To free the values, call
/// `globcast_map_for_each` first.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_map_clear(map: &mut Map) {
    map.entries.clear();
    map.key_bytes = 0;
}

/// Frees spare capacity, and drops the stale index data of removed patterns. Takes about as long as
/// inserting every pattern.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_map_shrink_to_fit(map: &mut Map) {
    map.entries.shrink_to_fit();
}

/// Returns the number of patterns, in O(1) time.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_map_len(map: &Map) -> usize {
    map.entries.len()
}

/// Returns the bytes that `map` has allocated, including its copies of the patterns, in O(1) time.
/// The result is within 15% of the bytes requested from the allocator.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_map_memory_usage(map: &Map) -> usize {
    size_of::<Map>() + map.entries.memory_usage() + map.key_bytes
}

/// Sets the value of `pattern`, in amortized time linear in `len`. The pattern is copied.
///
/// Returns 1 if the pattern is new, 0 if its value was replaced, or GLOBCAST_ERROR_PATTERN_TOO_LONG
/// or GLOBCAST_ERROR_MAP_FULL. To free a replaced value, call `globcast_map_get` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn globcast_map_insert(
    map: &mut Map,
    pattern: *const c_char,
    len: usize,
    value: *mut c_void,
) -> c_int {
    // SAFETY: The header requires `pattern` to be a valid string.
    let Some(pattern) = (unsafe { borrow_pattern(pattern, len) }) else {
        return GLOBCAST_ERROR_PATTERN_TOO_LONG;
    };
    match map.entries.checked_insert(pattern.into(), value) {
        Ok(None) => {
            map.key_bytes += len;
            1
        }
        Ok(Some(_)) => 0,
        Err(CapacityError::PatternTooLong) => GLOBCAST_ERROR_PATTERN_TOO_LONG,
        Err(CapacityError::MapFull) => GLOBCAST_ERROR_MAP_FULL,
    }
}

/// Removes `pattern`, in amortized time linear in `len`. Returns 1 if it was present, else 0. On 1,
/// its value is written to `value`, which may be NULL. On 0, nothing is allocated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn globcast_map_remove(
    map: &mut Map,
    pattern: *const c_char,
    len: usize,
    value: Option<&mut MaybeUninit<*mut c_void>>,
) -> c_int {
    // SAFETY: The header requires `pattern` to be a valid string. It may point into the key that
    // is removed, but `remove_entry` reads it only to find that key, and returns the key unfreed.
    let pattern = unsafe { RawPattern::new(pattern, len) };
    let entry = pattern.and_then(|pattern| map.entries.remove_entry(pattern));
    let removed_value = entry.map(|(key, value)| {
        map.key_bytes -= key.len();
        value
    });
    write_out_param(removed_value, value)
}

/// Looks up `pattern` by its bytes, in O(`len`) time. Returns 1 if it is present, else 0. On 1, its
/// value is written to `value`, which may be NULL. Never allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn globcast_map_get(
    map: &Map,
    pattern: *const c_char,
    len: usize,
    value: Option<&mut MaybeUninit<*mut c_void>>,
) -> c_int {
    // SAFETY: The header requires `pattern` to be a valid string.
    let pattern = unsafe { borrow_pattern(pattern, len) };
    write_out_param(pattern.and_then(|pattern| map.entries.get(pattern)).copied(), value)
}

/// Returns 1 if any pattern matches `subject`, else 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn globcast_map_is_match(
    map: &Map,
    subject: *const c_char,
    len: usize,
) -> c_int {
    // SAFETY: The header requires `subject` to be a valid string.
    map.entries.is_match(unsafe { borrow_bytes(subject, len) }).into()
}

/// Calls `visit` once for each entry whose pattern matches `subject`, in arbitrary order, until
/// `visit` returns nonzero. Returns the number of calls.
///
/// `context` is passed to `visit`, and may be NULL. `subject` must not change during the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn globcast_map_for_each_match(
    map: &Map,
    subject: *const c_char,
    len: usize,
    visit: VisitFn,
    context: *mut c_void,
) -> usize {
    // SAFETY: The header requires `subject` to be a valid string.
    let subject = unsafe { borrow_bytes(subject, len) };
    let mut call_count = 0;
    _ = map.entries.try_for_each_match(subject, |pattern, &value| {
        // SAFETY: The header requires `visit` to uphold the contract of `VisitFn`.
        unsafe { call_visitor(visit, pattern, value, context, &mut call_count) }
    });
    call_count
}

/// Like `globcast_map_for_each_match`, for every entry.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn globcast_map_for_each(
    map: &Map,
    visit: VisitFn,
    context: *mut c_void,
) -> usize {
    let mut call_count = 0;
    _ = map.entries.iter().try_for_each(|(pattern, &value)| {
        // SAFETY: The header requires `visit` to uphold the contract of `VisitFn`.
        unsafe { call_visitor(visit, pattern, value, context, &mut call_count) }
    });
    call_count
}

/// Returns 1 if `found` is `Some`, else 0. Writes the found value to `out`, unless `out` is null.
fn write_out_param(
    found: Option<*mut c_void>,
    out: Option<&mut MaybeUninit<*mut c_void>>,
) -> c_int {
    if let (Some(value), Some(out)) = (found, out) {
        out.write(value);
    }
    found.is_some().into()
}

/// Calls `visit` with one entry and increments `call_count`. Breaks if `visit` returns nonzero.
///
/// # Safety
///
/// `visit` must accept `context` and uphold the contract of [`VisitFn`].
#[inline(always)]
unsafe fn call_visitor(
    visit: VisitFn,
    pattern: &[u8],
    value: *mut c_void,
    context: *mut c_void,
    call_count: &mut usize,
) -> ControlFlow<()> {
    *call_count += 1;
    // SAFETY: The caller guarantees that `visit` does not modify the map, which owns `pattern`.
    match unsafe { visit(pattern.as_ptr().cast(), pattern.len(), value, context) } {
        0 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    }
}
