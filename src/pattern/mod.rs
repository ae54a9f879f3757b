//! Parsing, compiling and matching a single pattern.
//!
//! [`syntax`] parses Redis's glob syntax. [`oneshot`] interprets the tokens directly. [`compile`]
//! turns them into a [`Program`] of [`Segment`]s, which [`Glob`] and the index share.

mod byte_set;
mod captures;
mod case;
mod compile;
mod cost;
mod glob;
mod infixes;
mod keys;
mod oneshot;
mod options;
mod program;
mod relations;
mod search;
mod segment;
mod segment_buf;
mod shift_and;
mod simd;
mod syntax;

pub use captures::Captures;
pub use glob::Glob;
pub use keys::{KeyRange, escape, matches_key};
pub use oneshot::{matches, matches_nocase, matches_with_options};
pub use options::Options;
pub use relations::WorkLimitError;

pub(crate) use case::Case;
pub(crate) use cost::Complexity;
pub(crate) use infixes::{Infixes, ShortInfix};
pub(crate) use program::Program;
pub(crate) use segment::Segment;
pub(crate) use segment_buf::SegmentBuf;
pub(crate) use simd::range_mask;
