//! A hash table that needs no allocation when tiny, and rehashes a small part at a time when huge.

use alloc::boxed::Box;
use core::mem;
use hashbrown::HashTable;

use super::capacity::{build_boxed_array, shrink_capacity};

const SHARD_COUNT: usize = 256;
/// A flat table is split into shards when it would exceed this length, which is the
/// [load limit](get_load_limit) of 16,384 buckets.
const MAX_FLAT_LEN: usize = 12_288;
/// The length at which the shards are joined into a flat table again.
const JOIN_LEN: usize = MAX_FLAT_LEN / 4;
/// The number of buckets that hashbrown probes at once.
const GROUP_WIDTH: usize = 16;

/// As with [`HashTable`], the caller supplies each `hash`, and `rehash` must return an item's hash.
///
/// Invariant: the table is `Inline` exactly when it has at most one item.
#[derive(Clone)]
pub(crate) enum Table<T> {
    /// Needs no allocation and no hash. Most trie nodes have one edge.
    Inline(Option<T>),
    Flat(HashTable<T>),
    /// For when rehashing all items at once would stall an edit.
    Sharded {
        shards: Box<[HashTable<T>; SHARD_COUNT]>,
        len: usize,
        /// The sum of the shards' allocation sizes.
        shard_bytes: usize,
    },
}

/// Uses the middle bits of `hash`, since a shard uses the low and the top bits.
#[inline(always)]
fn get_shard_index(hash: u64) -> usize {
    (hash >> 32) as usize % SHARD_COUNT
}

/// Three quarters of the buckets. Unlike `table.capacity()`, it does not depend on tombstones.
#[inline(always)]
fn get_load_limit<T>(table: &HashTable<T>) -> usize {
    table.num_buckets() / 4 * 3
}

impl<T> Table<T> {
    pub const fn new() -> Self {
        Table::Inline(None)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        match self {
            Table::Inline(item) => item.is_some().into(),
            Table::Flat(table) => table.len(),
            Table::Sharded { len, .. } => *len,
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn is_sharded(&self) -> bool {
        matches!(self, Table::Sharded { .. })
    }

    #[inline(always)]
    pub fn find(&self, hash: u64, eq: impl FnMut(&T) -> bool) -> Option<&T> {
        self.find_lazily(|| hash, eq)
    }

    /// Like [`Table::find`], but calls `compute_hash` only if the table is hashed.
    #[inline(always)]
    pub fn find_lazily(
        &self,
        compute_hash: impl FnOnce() -> u64,
        mut eq: impl FnMut(&T) -> bool,
    ) -> Option<&T> {
        let hash;
        let table = match self {
            Table::Inline(item) => return item.as_ref().filter(|item| eq(item)),
            Table::Flat(table) => {
                hash = compute_hash();
                table
            }
            Table::Sharded { shards, .. } => {
                hash = compute_hash();
                &shards[get_shard_index(hash)]
            }
        };
        table.find(hash, eq)
    }

    #[inline]
    pub fn find_mut(&mut self, hash: u64, mut eq: impl FnMut(&T) -> bool) -> Option<&mut T> {
        let table = match self {
            Table::Inline(item) => return item.as_mut().filter(|item| eq(item)),
            Table::Flat(table) => table,
            Table::Sharded { shards, .. } => &mut shards[get_shard_index(hash)],
        };
        table.find_mut(hash, eq)
    }

    /// Adds `item`, which must be absent.
    #[inline]
    pub fn insert(&mut self, hash: u64, item: T, rehash: impl Fn(&T) -> u64) {
        self.insert_observed(hash, item, rehash, |_, _| {});
    }

    /// Like [`Table::insert`]. If the table is resized, calls `on_resize` with the old and the new
    /// [memory usage](Table::memory_usage).
    #[inline]
    pub fn insert_observed(
        &mut self,
        hash: u64,
        item: T,
        rehash: impl Fn(&T) -> u64,
        on_resize: impl FnOnce(usize, usize),
    ) {
        let is_full = match self {
            Table::Inline(slot) => slot.is_some(),
            Table::Flat(table) => {
                table.len() == MAX_FLAT_LEN
                    || table.len() == table.capacity()
                    || is_at_load_limit(table)
            }
            Table::Sharded { shards, .. } => {
                let shard = &shards[get_shard_index(hash)];
                shard.len() == shard.capacity()
            }
        };
        if is_full {
            let old_bytes = self.memory_usage();
            self.grow(hash, &rehash);
            on_resize(old_bytes, self.memory_usage());
        }
        match self {
            Table::Inline(slot) => *slot = Some(item),
            Table::Flat(table) => _ = table.insert_unique(hash, item, rehash),
            Table::Sharded { shards, len, .. } => {
                shards[get_shard_index(hash)].insert_unique(hash, item, rehash);
                *len += 1;
            }
        }
    }

    /// Reserves capacity for one more item with this `hash`.
    #[inline(never)]
    fn grow(&mut self, hash: u64, rehash: impl Fn(&T) -> u64) {
        match self {
            Table::Inline(_) => self.flatten(&rehash),
            Table::Flat(table) if table.len() == MAX_FLAT_LEN => self.split(&rehash),
            Table::Flat(table) if is_at_load_limit(table) => {
                table.reserve(table.num_buckets() - table.len(), &rehash)
            }
            Table::Flat(table) => table.reserve(1, &rehash),
            Table::Sharded { .. } => {}
        }
        if let Table::Sharded { shards, shard_bytes, .. } = self {
            let shard = &mut shards[get_shard_index(hash)];
            *shard_bytes -= shard.allocation_size();
            shard.reserve(1, &rehash);
            *shard_bytes += shard.allocation_size();
        }
    }

    /// Removes and returns the item that satisfies `eq`.
    #[inline]
    pub fn remove(
        &mut self,
        hash: u64,
        eq: impl FnMut(&T) -> bool,
        rehash: impl Fn(&T) -> u64,
    ) -> Option<T> {
        self.remove_observed(hash, eq, rehash, |_, _| {})
    }

    /// Like [`Table::remove`], with `on_resize` as in [`Table::insert_observed`].
    #[inline]
    pub fn remove_observed(
        &mut self,
        hash: u64,
        mut eq: impl FnMut(&T) -> bool,
        rehash: impl Fn(&T) -> u64,
        on_resize: impl FnOnce(usize, usize),
    ) -> Option<T> {
        let (item, is_oversized) = match self {
            Table::Inline(slot) => return slot.take_if(|item| eq(item)),
            Table::Flat(table) => {
                let (item, _) = table.find_entry(hash, eq).ok()?.remove();
                (item, table.len() == 1 || get_shrunk_capacity(table).is_some())
            }
            Table::Sharded { shards, len, .. } => {
                let shard = &mut shards[get_shard_index(hash)];
                let (item, _) = shard.find_entry(hash, eq).ok()?.remove();
                *len -= 1;
                (item, *len == JOIN_LEN || get_shrunk_capacity(shard).is_some())
            }
        };
        if is_oversized {
            let old_bytes = self.memory_usage();
            self.shrink(hash, rehash);
            on_resize(old_bytes, self.memory_usage());
        }
        Some(item)
    }

    /// Frees excess capacity, after the removal of an item with this `hash`.
    #[inline(never)]
    fn shrink(&mut self, hash: u64, rehash: impl Fn(&T) -> u64) {
        match self {
            Table::Inline(_) => {}
            Table::Flat(table) if table.len() == 1 => {
                *self = Table::Inline(mem::take(table).into_iter().next());
            }
            Table::Flat(table) => {
                if let Some(capacity) = get_shrunk_capacity(table) {
                    table.shrink_to(capacity, rehash);
                }
            }
            Table::Sharded { len: JOIN_LEN, .. } => self.flatten(rehash),
            Table::Sharded { shards, shard_bytes, .. } => {
                let shard = &mut shards[get_shard_index(hash)];
                if let Some(capacity) = get_shrunk_capacity(shard) {
                    *shard_bytes -= shard.allocation_size();
                    shard.shrink_to(capacity, rehash);
                    *shard_bytes += shard.allocation_size();
                }
            }
        }
    }

    #[inline(never)]
    fn flatten(&mut self, rehash: impl Fn(&T) -> u64) {
        let mut table = HashTable::with_capacity(self.len() + 1);
        self.drain(|item| _ = table.insert_unique(rehash(&item), item, &rehash));
        *self = Table::Flat(table);
    }

    #[cold]
    fn split(&mut self, rehash: impl Fn(&T) -> u64) {
        let len = self.len();
        let mut shards = build_boxed_array(|| HashTable::with_capacity(len / SHARD_COUNT));
        self.drain(|item| {
            let hash = rehash(&item);
            shards[get_shard_index(hash)].insert_unique(hash, item, &rehash);
        });
        let shard_bytes = shards.iter().map(HashTable::allocation_size).sum();
        *self = Table::Sharded { shards, len, shard_bytes };
    }

    /// Removes all items, and calls `f` with each.
    pub fn drain(&mut self, f: impl FnMut(T)) {
        match mem::replace(self, Table::new()) {
            Table::Inline(item) => item.into_iter().for_each(f),
            Table::Flat(table) => table.into_iter().for_each(f),
            Table::Sharded { shards, .. } => {
                <[_]>::into_vec(shards).into_iter().flatten().for_each(f)
            }
        }
    }

    pub fn shrink_to_fit(&mut self, rehash: impl Fn(&T) -> u64) {
        match self {
            Table::Inline(_) => {}
            Table::Flat(table) => table.shrink_to_fit(rehash),
            Table::Sharded { shards, shard_bytes, .. } => {
                shards.iter_mut().for_each(|shard| shard.shrink_to_fit(&rehash));
                *shard_bytes = shards.iter().map(HashTable::allocation_size).sum();
            }
        }
    }

    /// Returns the items, in an order that depends on their hashes. If the hashes are seeded, the
    /// order must not reach users.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        let (inline, tables): (Option<&T>, &[HashTable<T>]) = match self {
            Table::Inline(item) => (item.as_ref(), &[]),
            Table::Flat(table) => (None, core::slice::from_ref(table)),
            Table::Sharded { shards, .. } => (None, &shards[..]),
        };
        inline.into_iter().chain(tables.iter().flatten())
    }

    /// Returns the table's heap bytes, without those that the items own, in O(1) time.
    #[inline]
    pub fn memory_usage(&self) -> usize {
        match self {
            Table::Inline(_) => 0,
            Table::Flat(table) => table.allocation_size(),
            Table::Sharded { shards, shard_bytes, .. } => size_of_val(&**shards) + shard_bytes,
        }
    }
}

/// Most lookups miss, and in a fuller table a miss often probes a second group. Shards do fill up,
/// since a huge table gains more from being small.
#[inline]
fn is_at_load_limit<T>(table: &HashTable<T>) -> bool {
    table.num_buckets() > GROUP_WIDTH && table.len() >= get_load_limit(table)
}

#[inline]
fn get_shrunk_capacity<T>(table: &HashTable<T>) -> Option<usize> {
    shrink_capacity(table.len(), get_load_limit(table))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::mix_hash;

    fn hash(&item: &u32) -> u64 {
        mix_hash(item)
    }

    #[test]
    fn memory_usage_equals_the_allocated_bytes() {
        let (mut table, len, mut allocated) = (Table::new(), 4 * MAX_FLAT_LEN as u32, 0);
        for step in 0..2 * len {
            let item = step % len;
            let edit = || match step {
                _ if step < len => table.insert(hash(&item), item, hash),
                _ if item == len / 2 => table.shrink_to_fit(hash),
                _ => assert!(table.remove(hash(&item), |&found| found == item, hash).is_some()),
            };
            allocated += allocation_counter::measure(edit).bytes_current;
            assert_eq!(table.memory_usage() as i64, allocated, "step {step}");
        }
    }

    #[test]
    fn items_survive_every_change_of_variant() {
        let (mut table, len) = (Table::new(), 2 * MAX_FLAT_LEN as u32);
        for item in 0..len {
            assert_eq!(table.is_sharded(), item as usize > MAX_FLAT_LEN);
            table.insert(hash(&item), item, hash);
            assert_eq!(matches!(table, Table::Inline(_)), item == 0);
            if let Table::Flat(flat) = &table {
                assert!(flat.num_buckets() <= GROUP_WIDTH || flat.len() <= get_load_limit(flat));
                assert!(flat.num_buckets() <= 4 * flat.len());
            }
        }
        assert_eq!(table.iter().sum::<u32>(), (0..len).sum());
        for item in (0..len).rev() {
            assert_eq!(table.find(hash(&item), |&found| found == item), Some(&item));
            assert_eq!(table.remove(hash(&item), |&found| found == item, hash), Some(item));
            assert_eq!(table.remove(hash(&item), |&found| found == item, hash), None);
            assert_eq!(
                (table.len(), table.is_sharded()),
                (item as usize, item as usize > JOIN_LEN)
            );
        }
        assert!(matches!(table, Table::Inline(None)));
    }
}
