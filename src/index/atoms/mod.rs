//! Atoms, and the prefilter that finds them in a subject.
//!
//! An [`atom`] is up to 8 bytes that a pattern requires. [`selection`] chooses a pattern's rarest
//! atoms, the [`table`] counts references to them, and the [`scan`] converts a subject into
//! the set of [`hits`].

mod atom;
mod bloom;
mod extraction;
mod filter;
mod frequency;
mod hits;
mod pass;
mod scan;
mod selection;
mod shift_or;
mod table;
mod teddy;

pub(super) use atom::MAX_WORD_LEN;
pub(super) use frequency::Frequencies;
pub(super) use hits::{Hit, Hits};
pub(super) use selection::{Choice, Selection};
pub(super) use table::AtomTable;
