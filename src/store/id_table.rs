//! A hash table of indices into another container.

use super::seed::mix_hash;
use super::table::Table;

/// Finds the id of an item that is stored elsewhere.
///
/// Each id is stored with its item's hash, so growing the table reads no item.
#[derive(Clone)]
pub(crate) struct IdTable(Table<Slot>);

#[derive(Clone, Copy, PartialEq)]
struct Slot {
    hash: u32,
    id: u32,
}

fn rehash(slot: &Slot) -> u64 {
    mix_hash(slot.hash)
}

impl IdTable {
    pub const fn new() -> Self {
        IdTable(Table::new())
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Returns the id with `hash` that satisfies `eq`.
    #[inline]
    pub fn find(&self, hash: u32, mut eq: impl FnMut(u32) -> bool) -> Option<u32> {
        self.0
            .find(
                mix_hash(hash),
                #[inline(always)]
                |slot| slot.hash == hash && eq(slot.id),
            )
            .map(|slot| slot.id)
    }

    /// Adds `id`, which must be absent.
    #[inline]
    pub fn insert(&mut self, hash: u32, id: u32) {
        self.0.insert(mix_hash(hash), Slot { hash, id }, rehash);
    }

    /// Removes `id`, and returns whether it was present.
    #[inline]
    pub fn remove(&mut self, hash: u32, id: u32) -> bool {
        self.0.remove(mix_hash(hash), |slot| *slot == Slot { hash, id }, rehash).is_some()
    }

    /// Replaces `id` with `new_id`, and returns whether `id` was present.
    pub fn renumber(&mut self, hash: u32, id: u32, new_id: u32) -> bool {
        let slot = self.0.find_mut(mix_hash(hash), |slot| *slot == Slot { hash, id });
        slot.map(|slot| slot.id = new_id).is_some()
    }

    pub fn shrink_to_fit(&mut self) {
        self.0.shrink_to_fit(rehash);
    }

    /// Returns the table's heap bytes, in O(1) time.
    #[inline]
    pub fn memory_usage(&self) -> usize {
        self.0.memory_usage()
    }

    #[cfg(feature = "internals")]
    pub fn is_sharded(&self) -> bool {
        self.0.is_sharded()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn find_distinguishes_ids_with_equal_hashes() {
        let mut table = IdTable::new();
        (0..40).for_each(|id| table.insert(7, id));
        assert!(table.remove(7, 3) && !table.remove(7, 3) && !table.remove(8, 4));
        assert!(table.renumber(7, 39, 3));
        assert!((0..40).all(|id| table.find(7, |found| found == id) == (id < 39).then_some(id)));
        assert_eq!((table.len(), table.find(8, |_| true)), (39, None));
    }
}
