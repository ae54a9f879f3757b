//! The C API of globcast. This crate converts arguments and results; the main crate does the
//! matching.
//!
//! cbindgen copies the doc comments of exported items to `include/globcast.h`, so they address C
//! programmers. The conventions that all functions share come from `cbindgen.toml`.
//!
//! # Safety
//!
//! The header is the contract, and the `SAFETY` comments cite it. Two arguments apply throughout:
//!
//! - A pointer to a single object is declared as a reference or a `Box`. The header's rules on
//!   NULL, ownership and threads are the validity requirements of those types.
//! - Each `no_mangle` name starts with `globcast_`, so it cannot collide with another library's.
//!
//! A panic aborts the process. The main crate's limits are therefore reported as error codes, and
//! only a bug can panic.

#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod allocator;
mod error;
mod glob;
mod map;
mod oneshot;
mod options;
mod relations;
#[cfg(not(any(feature = "std", test)))]
mod runtime;
mod strings;

use core::ffi::c_char;

/// Returns the library's version, such as "0.3.0", as a static NUL-terminated string.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Fails to compile unless `T` is `Send + Sync`, which the header's thread rules require.
const fn assert_send_sync<T: Send + Sync>() {}
