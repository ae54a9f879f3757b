//! Entries that no literal separates. A small set is verified entry by entry, and a larger set
//! has a bit-vector matcher.
//!
//! Each entry has a *slot*, which is one bit of a row. For one position and the byte that a subject
//! has there, a [`column`](mod@column) gives the row of slots that accept that byte. ANDing the
//! rows of a [`block`] leaves the few entries that are worth verifying.
//!
//! An entry's [`tokens`] determine its positions, and the entries of a set share one [`Layout`].
//! So every position that an entry needs has a column, whatever was inserted before it.

mod alphabet;
mod block;
mod column;
mod matcher;
mod tokens;

use alloc::boxed::Box;
use alloc::vec::Vec;

pub(super) use matcher::{Candidates, Matcher};
pub(super) use tokens::Layout;

use super::config::{MAX_UNFILTERED_LEN, Optimization, UNFILTERED_AGAIN_LEN};
use super::entry::Entry;
use super::records::Records;
use crate::store::shrink_capacity;
use tokens::Tokens;

/// Invariant: if there is a `matcher`, `entries[i]` has its slot `i`.
pub(super) struct EntrySet {
    pub layout: Layout,
    pub entries: Vec<Entry>,
    pub matcher: Option<Box<Matcher>>,
}

impl EntrySet {
    pub fn new(layout: Layout) -> EntrySet {
        EntrySet { layout, entries: Vec::new(), matcher: None }
    }

    /// Appends `entry`, which must have the set's layout.
    pub fn push(&mut self, entry: Entry, records: &Records) {
        self.entries.push(entry);
        if self.entries.len() > MAX_UNFILTERED_LEN && Optimization::BitVectors.is_enabled() {
            self.matcher.get_or_insert_with(|| Box::new(Matcher::new()));
        }
        if let Some(matcher) = &mut self.matcher {
            for entry in &self.entries[matcher.len()..] {
                matcher.push(&Tokens::new(entry.id(), records));
            }
        }
    }

    /// Removes the entry at `index`, and moves the last entry there so that blocks stay full.
    pub fn swap_remove(&mut self, index: usize, records: &Records) {
        let removed = self.entries.swap_remove(index);
        if self.entries.len() == UNFILTERED_AGAIN_LEN {
            self.matcher = None;
        }
        if let Some(matcher) = &mut self.matcher {
            let moved = self.entries.get(index).map(|entry| Tokens::new(entry.id(), records));
            matcher.swap_remove(index, &Tokens::new(removed.id(), records), moved.as_ref());
        }
        if let Some(capacity) = shrink_capacity(self.entries.len(), self.entries.capacity()) {
            self.entries.shrink_to(capacity);
        }
    }

    pub fn memory_usage(&self) -> usize {
        self.entries.capacity() * size_of::<Entry>()
            + self
                .matcher
                .as_ref()
                .map_or(0, |matcher| size_of::<Matcher>() + matcher.memory_usage())
    }
}

#[cfg(feature = "internals")]
impl EntrySet {
    /// Panics if an invariant is broken.
    pub fn check_invariants(
        &self,
        records: &Records,
        statistics: &mut super::statistics::Statistics,
    ) {
        use super::statistics::Part;

        let tokens =
            Vec::from_iter(self.entries.iter().map(|entry| Tokens::new(entry.id(), records)));
        assert!(!tokens.is_empty() && tokens.iter().all(|tokens| tokens.layout == self.layout));
        let Some(matcher) = &self.matcher else {
            return assert!(tokens.len() <= MAX_UNFILTERED_LEN);
        };
        let is_anchored = self.layout != Layout::Unanchored;
        statistics
            .add(if is_anchored { Part::AnchoredMatcher } else { Part::UnanchoredMatcher }, 1);
        statistics.add(Part::MultiBlockMatcher, (matcher.block_count() > 1).into());
        matcher.check_invariants(&tokens);
    }
}
