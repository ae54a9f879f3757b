//! Methods for this repository's tests and fuzzers. They are no part of the API.

use super::GlobMap;
use crate::index::Goal;
use crate::index::inspection::Counters;
use crate::index::statistics::Statistics;

#[doc(hidden)]
impl<K, V> GlobMap<K, V> {
    /// Panics if an invariant is broken, and otherwise returns the index's parts.
    pub fn check_invariants(&self) -> Statistics {
        assert!(self.entries.ids().eq(self.index.ids()), "the entries and the index differ");
        self.index.check_invariants()
    }

    /// Counts the work of finding every match of `subject`.
    pub fn count_work(&self, subject: &[u8]) -> Counters {
        self.index.count_work(subject, Goal::AllMatches)
    }

    /// Counts the work of [`is_match`](Self::is_match).
    pub fn count_is_match_work(&self, subject: &[u8]) -> Counters {
        self.index.count_work(subject, Goal::AnyMatch)
    }
}
