//! The functions that need neither a map nor a compiled glob.

use core::ffi::{c_char, c_int};

use crate::options::Options;
use crate::strings::borrow_bytes;

/// Returns 1 if `pattern` matches all of `subject`, as in PUBLISH, else 0.
///
/// The pattern may have any length. From 4 GiB it is never compiled, and the worst case is
/// O(`pattern_len` * `subject_len`) time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn globcast_matches(
    pattern: *const c_char,
    pattern_len: usize,
    subject: *const c_char,
    subject_len: usize,
    nocase: c_int,
) -> c_int {
    let options = Options::from_nocase(nocase);
    // SAFETY: Both functions have the same requirements.
    unsafe { globcast_matches_with_options(pattern, pattern_len, subject, subject_len, options) }
}

/// Like `globcast_matches`, with the given `options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn globcast_matches_with_options(
    pattern: *const c_char,
    pattern_len: usize,
    subject: *const c_char,
    subject_len: usize,
    options: Options,
) -> c_int {
    // SAFETY: The header requires both arguments to be valid strings.
    let (pattern, subject) =
        unsafe { (borrow_bytes(pattern, pattern_len), borrow_bytes(subject, subject_len)) };
    globcast::matches_with_options(pattern, subject, options.into()).into()
}

/// Like `globcast_matches`, for KEYS and SCAN, where the pattern "*" also matches the empty key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn globcast_matches_key(
    pattern: *const c_char,
    pattern_len: usize,
    key: *const c_char,
    key_len: usize,
) -> c_int {
    // SAFETY: The header requires both arguments to be valid strings.
    let (pattern, key) =
        unsafe { (borrow_bytes(pattern, pattern_len), borrow_bytes(key, key_len)) };
    globcast::matches_key(pattern, key).into()
}

/// Builds the pattern that matches only `text`, and returns its length, which is at most 2 * `len`.
///
/// The pattern is written to `out`, without a NUL terminator, only if it fits in `capacity` bytes.
/// `out` may be NULL if `capacity` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn globcast_escape(
    text: *const c_char,
    len: usize,
    out: *mut c_char,
    capacity: usize,
) -> usize {
    // SAFETY: The header requires `text` to be a valid string.
    let pattern = globcast::escape(unsafe { borrow_bytes(text, len) });
    if (1..=capacity).contains(&pattern.len()) {
        // SAFETY: `out` is valid for `capacity` bytes, and cannot overlap the new `pattern`.
        unsafe { out.copy_from_nonoverlapping(pattern.as_ptr().cast(), pattern.len()) };
    }
    pattern.len()
}
