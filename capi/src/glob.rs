//! `globcast_glob`: a compiled pattern, and the key analysis that KEYS and SCAN use.

use alloc::boxed::Box;
use core::ffi::{c_char, c_int};
use core::mem::MaybeUninit;
use core::ops::{Bound, RangeBounds};

use crate::options::Options;
use crate::strings::{borrow_bytes, borrow_pattern, to_raw_parts};

/// A compiled pattern, for matching many subjects as in KEYS and SCAN MATCH.
///
/// The glob owns the strings that its functions return. They are valid until the glob is freed.
#[derive(Clone)]
pub struct Glob {
    pub(crate) compiled: globcast::Glob,
    /// Stored so that `globcast_glob_key_range_end` can return a pointer to it.
    key_range_end: Option<Box<[u8]>>,
}

const _: () = crate::assert_send_sync::<Glob>();

/// A range of bytes in a subject.
#[repr(C)]
pub struct Range {
    /// The offset of the first byte.
    pub offset: usize,
    /// The number of bytes.
    pub len: usize,
}

/// Compiles a copy of `pattern` in O(`len`) time. Returns NULL only if `len` is 4 GiB or more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn globcast_glob_new(
    pattern: *const c_char,
    len: usize,
    nocase: c_int,
) -> Option<Box<Glob>> {
    // SAFETY: Both functions have the same requirements.
    unsafe { globcast_glob_new_with_options(pattern, len, Options::from_nocase(nocase)) }
}

/// Like `globcast_glob_new`, with the given `options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn globcast_glob_new_with_options(
    pattern: *const c_char,
    len: usize,
    options: Options,
) -> Option<Box<Glob>> {
    // SAFETY: The header requires `pattern` to be a valid string.
    let pattern = unsafe { borrow_pattern(pattern, len) }?;
    let compiled = globcast::Glob::with_options(pattern, options.into());
    let key_range_end = match RangeBounds::<[u8]>::end_bound(&compiled.key_range()) {
        Bound::Excluded(end) => Some(end.into()),
        Bound::Unbounded => None,
        Bound::Included(end) => unreachable!("KeyRange has the inclusive end bound {end:?}"),
    };
    Some(Box::new(Glob { compiled, key_range_end }))
}

/// Returns a copy of `glob`, in time linear in the pattern's length. Never returns NULL.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_glob_clone(glob: &Glob) -> Box<Glob> {
    Box::new(glob.clone())
}

/// Frees `glob`, which may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_glob_free(glob: Option<Box<Glob>>) {
    drop(glob);
}

/// Returns the cost of the pattern: a measure of the work that it can add to each match of a map,
/// and of its memory there. Limit the sum for each untrusted client. Takes O(pattern length) time.
///
/// "user:7:*" costs 1, "*:cart:*" costs 17 and "*a?b*" costs 325.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_glob_cost(glob: &Glob) -> usize {
    glob.compiled.cost()
}

/// Returns the bytes that `glob` has allocated, in O(number of stars) time.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_glob_memory_usage(glob: &Glob) -> usize {
    let end_len = glob.key_range_end.as_ref().map_or(0, |end| end.len());
    size_of::<Glob>() + glob.compiled.memory_usage() + end_len
}

/// Returns 1 if the pattern matches all of `subject`, as in PUBLISH, else 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn globcast_glob_is_match(
    glob: &Glob,
    subject: *const c_char,
    len: usize,
) -> c_int {
    // SAFETY: The header requires `subject` to be a valid string.
    glob.compiled.is_match(unsafe { borrow_bytes(subject, len) }).into()
}

/// Like `globcast_glob_is_match`, for KEYS and SCAN, where the pattern "*" also matches the
/// empty key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn globcast_glob_is_key_match(
    glob: &Glob,
    key: *const c_char,
    len: usize,
) -> c_int {
    // SAFETY: The header requires `key` to be a valid string.
    glob.compiled.is_key_match(unsafe { borrow_bytes(key, len) }).into()
}

/// Like `globcast_glob_is_match`, and also reports the bytes that each group of consecutive stars
/// matched. From left to right, each group matches as few bytes as it can.
///
/// On 1, the ranges of the first `capacity` groups are written to `ranges`, and the total number of
/// groups to `count`. `ranges` may be NULL if `capacity` is 0, and `count` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn globcast_glob_captures(
    glob: &Glob,
    subject: *const c_char,
    len: usize,
    ranges: *mut Range,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> c_int {
    // SAFETY: The header requires `subject` to be a valid string.
    let Some(captures) = glob.compiled.captures(unsafe { borrow_bytes(subject, len) }) else {
        return 0;
    };
    for (index, range) in (0..capacity).map_while(|index| captures.range(index)).enumerate() {
        // SAFETY: `ranges` is valid for `capacity` elements, and `index < capacity`.
        unsafe { ranges.add(index).write(Range { offset: range.start, len: range.len() }) };
    }
    if let Some(count) = count {
        count.write(captures.len());
    }
    1
}

/// Returns the only key that matches, so that a lookup can replace a scan, and writes its length to
/// `len`. Returns NULL unless exactly one key matches.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_glob_as_literal(
    glob: &Glob,
    len: &mut MaybeUninit<usize>,
) -> *const c_char {
    to_raw_parts(glob.compiled.as_literal(), len)
}

/// Returns the prefix that all matching keys share, and writes its length to `len`. Never returns
/// NULL. In case-insensitive mode the prefix ends before the first letter.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_glob_literal_prefix(
    glob: &Glob,
    len: &mut MaybeUninit<usize>,
) -> *const c_char {
    to_raw_parts(Some(glob.compiled.literal_prefix()), len)
}

/// Returns an exclusive upper bound on the matching keys in bytewise order, and writes its length
/// to `len`. Returns NULL if the range is unbounded.
///
/// To scan an ordered store, start at the literal prefix or at your cursor, whichever is greater,
/// and stop at this bound. Test each key in the range with `globcast_glob_is_key_match`.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_glob_key_range_end(
    glob: &Glob,
    len: &mut MaybeUninit<usize>,
) -> *const c_char {
    to_raw_parts(glob.key_range_end.as_deref(), len)
}

/// Returns the Redis Cluster hash tag that all matching keys share, so that a scan can visit one
/// slot, and writes its length to `len`. Returns NULL if there is no such tag.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_glob_hash_tag(
    glob: &Glob,
    len: &mut MaybeUninit<usize>,
) -> *const c_char {
    to_raw_parts(glob.compiled.hash_tag(), len)
}
