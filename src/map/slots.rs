//! Crate-private access to entries by slot, for the registry.
//!
//! A slot is an entry's index in the slab. It does not change until the entry is removed.

use core::ops::ControlFlow::Continue;

use super::GlobMap;
use crate::index::{Goal, PatternId};
use crate::store::SlabId;

impl<K, V> GlobMap<K, V> {
    #[inline]
    pub(crate) fn get_slot_of(&self, pattern: &[u8]) -> Option<u32>
    where
        K: AsRef<[u8]>,
    {
        self.find_id(pattern).map(PatternId::to_index)
    }

    #[inline]
    pub(crate) fn for_each_matching_slot(&self, subject: &[u8], mut visit: impl FnMut(u32)) {
        self.index.for_each_match(subject, Goal::AllMatches, &mut |id| {
            visit(id.to_index());
            Continue(())
        });
    }

    /// Returns an exclusive upper bound on the occupied slots.
    pub(crate) fn slot_limit(&self) -> usize {
        self.entries.index_limit()
    }

    #[inline]
    pub(crate) fn get_slot(&self, slot: u32) -> Option<&(K, V)> {
        self.entries.get(PatternId::from_index(slot))
    }

    /// `slot` must be occupied, and the caller must not modify the key.
    #[inline]
    pub(crate) fn get_slot_mut(&mut self, slot: u32) -> &mut (K, V) {
        &mut self.entries[PatternId::from_index(slot)]
    }

    #[inline]
    pub(crate) fn remove_slot(&mut self, slot: u32) -> (K, V) {
        self.remove_id(PatternId::from_index(slot))
    }
}
