//! The public type for a compiled pattern.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::convert::Infallible;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::str::FromStr;

use super::options::Options;
use super::program::Program;

/// One pattern, compiled to be matched against many subjects, as in KEYS and SCAN MATCH.
///
/// Two globs are equal if they have the same source bytes and options: `a*` is not `a**`.
///
/// ```
/// let glob = globcast::Glob::new("user:*:name");
/// assert!(glob.is_match("user:42:name"));
/// assert!(!glob.is_match("user:42:mail"));
/// ```
#[derive(Clone)]
pub struct Glob {
    pub(crate) program: Program,
    source: Box<[u8]>,
    options: Options,
    /// Whether exactly one subject matches.
    pub(super) is_exact: bool,
}

impl Glob {
    /// Compiles `pattern` in O(`pattern.len()`) time. Every byte string is a pattern.
    ///
    /// # Panics
    ///
    /// Panics if `pattern` is 4 GiB or longer.
    pub fn new(pattern: impl AsRef<[u8]>) -> Glob {
        Glob::compile(pattern.as_ref(), Options::new())
    }

    /// Like [`Glob::new`], in Redis's case-insensitive mode, which folds only `A` to `Z`.
    ///
    /// ```
    /// assert!(globcast::Glob::new_nocase("[a-c]*").is_match("Bar"));
    /// ```
    ///
    /// # Panics
    ///
    /// Panics if `pattern` is 4 GiB or longer.
    pub fn new_nocase(pattern: impl AsRef<[u8]>) -> Glob {
        Glob::compile(pattern.as_ref(), Options::new().nocase(true))
    }

    /// Like [`Glob::new`], with the given `options`.
    ///
    /// # Panics
    ///
    /// Panics if `pattern` is 4 GiB or longer.
    pub fn with_options(pattern: impl AsRef<[u8]>, options: Options) -> Glob {
        Glob::compile(pattern.as_ref(), options)
    }

    fn compile(pattern: &[u8], options: Options) -> Glob {
        let program = Program::new(pattern, options);
        Glob { is_exact: program.is_exact(), program, source: pattern.into(), options }
    }

    /// Returns whether the pattern matches all of `subject`, as in PUBLISH.
    ///
    /// For keys, use [`Glob::is_key_match`].
    ///
    /// Takes O(m + n) time for a pattern of m bytes and a subject of n. The worst case grows to
    /// O(m + n × k / 64) if k tokens between two stars include `?` or a class.
    #[inline]
    pub fn is_match(&self, subject: impl AsRef<[u8]>) -> bool {
        self.program.is_match(subject.as_ref())
    }

    /// Returns the pattern as it was written.
    ///
    /// The bytes omit the options, so `Glob` does not implement `AsRef<[u8]>`:
    ///
    /// ```compile_fail,E0277
    /// globcast::matches(&globcast::Glob::new_nocase("news.*"), "NEWS.x");
    /// ```
    pub fn as_bytes(&self) -> &[u8] {
        &self.source
    }

    /// Returns whether matching is case-insensitive.
    pub fn is_nocase(&self) -> bool {
        self.options.is_nocase()
    }

    /// Returns the options that the glob was compiled with.
    pub fn options(&self) -> Options {
        self.options
    }
}

impl fmt::Debug for Glob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mode = if self.is_nocase() { ", nocase" } else { "" };
        let signedness = if self.options.is_unsigned_char() { ", unsigned_char" } else { "" };
        write!(f, "Glob(\"{}\"{mode}{signedness})", self.source.escape_ascii())
    }
}

/// Writes the pattern without its options. Bytes that are not UTF-8 become U+FFFD.
impl fmt::Display for Glob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.source))
    }
}

impl PartialEq for Glob {
    fn eq(&self, other: &Glob) -> bool {
        (&self.source, self.options) == (&other.source, other.options)
    }
}

impl Eq for Glob {}

impl Hash for Glob {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.source, self.options).hash(state);
    }
}

impl FromStr for Glob {
    type Err = Infallible;

    fn from_str(pattern: &str) -> Result<Glob, Infallible> {
        Ok(Glob::new(pattern))
    }
}

macro_rules! glob_from {
    ($($source:ty),*) => {$(
        impl From<$source> for Glob {
            fn from(pattern: $source) -> Glob {
                Glob::new(pattern)
            }
        }
    )*};
}

glob_from!(&str, String, &String, &[u8], Vec<u8>, Box<[u8]>);

impl<const N: usize> From<&[u8; N]> for Glob {
    fn from(pattern: &[u8; N]) -> Glob {
        Glob::new(pattern)
    }
}
