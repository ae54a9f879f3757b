//! The language runtime of a build without `std`: every failure aborts.

use core::fmt::{self, Write};
use core::panic::PanicInfo;

/// An unbuffered writer, so that reporting an allocation failure does not allocate.
struct Stderr;

impl Write for Stderr {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        // SAFETY: `text` is valid for `text.len()` bytes.
        let result = unsafe { libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len()) };
        if result < 0 { Err(fmt::Error) } else { Ok(()) }
    }
}

/// Also handles allocation failure, which `alloc` reports as a panic.
#[panic_handler]
fn print_and_abort(info: &PanicInfo<'_>) -> ! {
    _ = writeln!(Stderr, "globcast: {info}");
    // SAFETY: `abort` has no preconditions.
    unsafe { libc::abort() }
}

/// The unwinder calls this personality routine when a visitor's C++ exception reaches a Rust frame.
/// rustc fixes the name, and it is the only `no_mangle` name without the `globcast_` prefix.
///
/// cbindgen:ignore
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() -> ! {
    panic!("a visitor threw an exception")
}

// Keeps the shared library from exporting the routine, and from overriding another library's.
#[cfg(not(target_vendor = "apple"))]
core::arch::global_asm!(".hidden rust_eh_personality");
