//! Conversions between byte slices and C's pointer-and-length strings.

use core::ffi::c_char;
use core::mem::MaybeUninit;
use core::{ptr, slice};

/// The main crate panics when it compiles a longer pattern.
const MAX_PATTERN_LEN: usize = u32::MAX as usize;

/// Borrows a C string as a slice. `data` may be null if `len` is 0.
///
/// # Safety
///
/// Unless `len` is 0, `data` must point to `len` bytes that are not modified during `'a`. The
/// header requires this of every string argument, with `'a` as the duration of the call.
pub unsafe fn borrow_bytes<'a>(data: *const c_char, len: usize) -> &'a [u8] {
    if len == 0 {
        return &[];
    }
    // SAFETY: `len` is not 0, so the caller guarantees that the bytes are valid.
    unsafe { slice::from_raw_parts(data.cast(), len) }
}

/// Borrows a pattern, or returns `None` if `len` exceeds [`MAX_PATTERN_LEN`].
///
/// # Safety
///
/// The requirements of [`borrow_bytes`] apply, unless `len` exceeds [`MAX_PATTERN_LEN`].
pub unsafe fn borrow_pattern<'a>(data: *const c_char, len: usize) -> Option<&'a [u8]> {
    // SAFETY: `len` is within the limit, so the caller guarantees that the bytes are valid.
    (len <= MAX_PATTERN_LEN).then(|| unsafe { borrow_bytes(data, len) })
}

/// A pattern that is borrowed only during each use of [`AsRef::as_ref`].
///
/// A slice argument must stay valid and unaliased until the callee returns. `globcast_map_remove`
/// cannot guarantee that, because its argument may point into the `Box` that the map moves out.
pub struct RawPattern(*const [u8]);

impl RawPattern {
    /// Returns `None` if `len` exceeds [`MAX_PATTERN_LEN`].
    ///
    /// # Safety
    ///
    /// The requirements of [`borrow_pattern`] apply, until the last use of a slice from `as_ref`.
    pub unsafe fn new(data: *const c_char, len: usize) -> Option<RawPattern> {
        // SAFETY: The caller upholds the same requirements.
        unsafe { borrow_pattern(data, len) }.map(|pattern| RawPattern(pattern))
    }
}

impl AsRef<[u8]> for RawPattern {
    fn as_ref(&self) -> &[u8] {
        // SAFETY: The caller of `new` guarantees that the bytes are still valid.
        unsafe { &*self.0 }
    }
}

/// Writes the length of `bytes` to `len` and returns its pointer. `None` is null with length 0.
pub fn to_raw_parts(bytes: Option<&[u8]>, len: &mut MaybeUninit<usize>) -> *const c_char {
    len.write(bytes.map_or(0, <[u8]>::len));
    bytes.map_or(ptr::null(), |bytes| bytes.as_ptr().cast())
}
