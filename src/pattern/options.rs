//! The settings that change what a pattern matches.

use core::fmt;

use super::case::Case;

/// Selects the case mode, and the platform whose Redis build the results equal.
///
/// The default is case-sensitive matching as on x86-64, whatever the target platform is. The
/// [specification](crate::spec) has the rules of each mode.
///
/// ```
/// use globcast::{Glob, Options};
///
/// let arm = Options::new().unsigned_char(true);
/// assert!(Glob::with_options(b"[\x00-\xFF]", arm).is_match("x"));
/// assert!(!Glob::new(b"[\x00-\xFF]").is_match("x")); // On x86-64 the range is -1 to 0.
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Options {
    case: Case,
    unsigned_char: bool,
}

impl Options {
    /// Returns the default options: case-sensitive, with signed `char`.
    pub const fn new() -> Options {
        Options { case: Case::Sensitive, unsigned_char: false }
    }

    /// Sets Redis's case-insensitive mode, which folds only `A` to `Z`.
    #[must_use]
    pub const fn nocase(mut self, enabled: bool) -> Options {
        self.case = if enabled { Case::Insensitive } else { Case::Sensitive };
        self
    }

    /// Sets whether class ranges compare bytes as 0 to 255, as Redis does where C's `char` is
    /// unsigned: on Linux for ARM, POWER and s390x.
    ///
    /// The setting affects only ranges with an endpoint of 0x80 or more.
    #[must_use]
    pub const fn unsigned_char(mut self, enabled: bool) -> Options {
        self.unsigned_char = enabled;
        self
    }

    /// Returns the value set by [`nocase`](Self::nocase).
    pub const fn is_nocase(self) -> bool {
        matches!(self.case, Case::Insensitive)
    }

    /// Returns the value set by [`unsigned_char`](Self::unsigned_char).
    pub const fn is_unsigned_char(self) -> bool {
        self.unsigned_char
    }

    #[inline(always)]
    pub(crate) const fn case(self) -> Case {
        self.case
    }
}

impl Default for Options {
    fn default() -> Options {
        Options::new()
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("nocase", &self.is_nocase())
            .field("unsigned_char", &self.unsigned_char)
            .finish()
    }
}
