//! `globcast_options`: the settings that change what a pattern matches.

use core::ffi::c_int;

/// The settings that change what a pattern matches. Zero in each field is the default.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Options {
    /// Nonzero selects Redis's case-insensitive mode, which folds only A to Z.
    pub nocase: c_int,
    /// Nonzero makes class ranges compare bytes as 0 to 255, as Redis does on Linux for ARM, POWER
    /// and s390x. To agree with a Redis built for your target, set it to `CHAR_MIN == 0`.
    pub unsigned_char: c_int,
}

impl Options {
    pub fn from_nocase(nocase: c_int) -> Options {
        Options { nocase, unsigned_char: 0 }
    }
}

impl From<Options> for globcast::Options {
    fn from(options: Options) -> Self {
        Self::new().nocase(options.nocase != 0).unsigned_char(options.unsigned_char != 0)
    }
}
