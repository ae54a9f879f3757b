//! Match one name against a million Redis glob patterns in about the time of a few hash lookups.
//!
//! ```
//! let mut subs = globcast::GlobMap::new();
//! subs.insert("news.*", 1);
//! subs.insert("h?llo", 2);
//! assert!(subs.matches("news.tech").eq([(&"news.*", &1)]));
//! ```
//!
//! | To match | Use |
//! |---|---|
//! | many patterns, as in PUBLISH | [`GlobMap`] |
//! | one pattern many times, as in KEYS and SCAN | [`Glob`] |
//! | one pattern once | [`matches()`], [`matches_nocase`], [`matches_key`] |
//! | one pattern, and extract what its stars matched | [`Glob::captures`] |
//! | a pattern against patterns, as in ACL checks | [`Glob::covers`], [`Glob::overlaps`], [`GlobMap::find_covering`] |
//! | subscriptions, with their clients and counts | [`pubsub::Registry`] |
//!
//! # Patterns
//!
//! All interfaces return the results of Redis's `stringmatchlen` on x86-64 Linux, on every
//! platform, unless [`Options`] selects those on ARM. Patterns and subjects are bytes, and every
//! byte string is a pattern.
//!
//! | Token | Matches |
//! |---|---|
//! | `*` | any sequence of bytes, `/` and newlines included |
//! | `?` | any one byte |
//! | `[abc]`, `[a-c]` | one of the listed bytes |
//! | `[^abc]` | any other byte |
//! | `\*` | the byte after the backslash |
//!
//! Redis's edge cases apply too: `*` does not match the empty subject, and `[!a]` is not negated.
//! The [specification](spec) has every rule and the cost of every operation.
//!
//! # Features
//!
//! `std` is on by default. Without it the crate needs only `alloc`. Its dependencies then use only
//! the SIMD that is enabled at compile time, and hash seeds come from memory addresses alone.
//!
//! `sync` adds `pubsub::SharedRegistry`, and requires `std`.
//!
//! `serde` implements `Serialize` and `Deserialize` for [`Glob`], [`GlobMap`], [`Options`] and
//! [`StrKey`]. The format is stable. In JSON:
//!
//! | Value | Format |
//! |---|---|
//! | `Options` | `{"nocase": false, "unsigned_char": false}` |
//! | `Glob` with a UTF-8 pattern and the default options | `"news.*"` |
//! | any other `Glob` | `{"pattern": "news.*", "options": {…}}`, with a pattern such as `[255, 42]` if it is not UTF-8 |
//! | `GlobMap` | `{"options": {…}, "entries": [["news.*", 1]]}`, with keys in their own type's format |
//!
//! Omitted options take their defaults. An unknown field or a duplicate pattern is an error. Binary
//! formats always store a `Glob` as the struct, with the pattern as bytes.

#![no_std]

extern crate alloc;
#[cfg(feature = "sync")]
extern crate std;

mod index;
pub mod map;
mod pattern;
pub mod pubsub;
#[cfg(feature = "serde")]
mod serde_impls;
mod store;
mod str_key;

#[cfg(doc)]
#[doc = include_str!("../SPEC.md")]
pub mod spec {}

#[doc(inline)]
pub use map::{CapacityError, Entry, GlobMap, Matches};
pub use pattern::{
    Captures, Glob, KeyRange, Options, WorkLimitError, escape, matches, matches_key,
    matches_nocase, matches_with_options,
};
pub use str_key::StrKey;

/// For this repository's tests and fuzzers. It is no part of the API, and may change in any release.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    #[cfg(globcast_internals)]
    pub use crate::index::config::{Optimization, set_enabled};
    pub use crate::index::inspection::Counters;
    pub use crate::index::sink::Event;
    pub use crate::index::statistics::{Part, Statistics};
}

/// Runs the manual's examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/guide.md")]
struct Manual;
