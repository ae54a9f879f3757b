//! The edges of a node that share one side and one label mask.

use super::label::{Label, LabelKey};
use super::length_filter::LengthFilter;
use crate::index::chunk::{CHUNK_LEN, Side};
use crate::store::{Seed, Table, iter_set_bits};

pub(super) struct Edge<T> {
    pub key: LabelKey,
    pub child: T,
}

/// A map from labels to children of type `T`. Invariant: `filter` admits every label.
pub(in crate::index) struct Branch<T> {
    pub side: Side,
    mask: [u8; CHUNK_LEN],
    pub(super) filter: LengthFilter,
    /// The number of edges when `filter` was last rebuilt, and of the removals since then.
    rebuilt_len: u16,
    removal_count: u16,
    pub(super) edges: Table<Edge<T>>,
}

impl<T> Branch<T> {
    pub(super) fn new(label: &Label) -> Self {
        let (filter, edges) = (LengthFilter::default(), Table::new());
        Branch {
            side: label.side,
            mask: label.mask.to_le_bytes(),
            filter,
            rebuilt_len: 0,
            removal_count: 0,
            edges,
        }
    }

    /// The branches of a node are sorted by this key.
    #[inline]
    pub(super) fn sort_key(&self) -> (Side, u128) {
        (self.side, u128::from_le_bytes(self.mask))
    }

    /// The lengths and keys, at the start of the folded `chunk`, that may have an edge. The lengths
    /// ascend.
    #[inline(always)]
    pub fn iter_possible_keys(&self, chunk: u128) -> impl Iterator<Item = (usize, LabelKey)> {
        let chunk = chunk & u128::from_le_bytes(self.mask);
        iter_set_bits(self.filter.get_lengths(chunk))
            .map(move |index| (index + 1, LabelKey::new(chunk, index + 1)))
    }

    #[inline(always)]
    pub fn get(&self, key: LabelKey, seed: &Seed) -> Option<&T> {
        let eq = |edge: &Edge<T>| edge.key == key;
        self.edges.find_lazily(|| hash_key(key, seed), eq).map(|edge| &edge.child)
    }

    /// The edge of `key` must exist.
    #[inline(always)]
    pub(super) fn get_mut(&mut self, key: LabelKey, seed: &Seed) -> &mut T {
        let edge = self.edges.find_mut(hash_key(key, seed), |edge| edge.key == key);
        &mut edge.expect("an edge on a stored pattern's path is missing").child
    }

    /// Adds an edge, whose `key` must be absent, and adds any change in memory to `heap_bytes`.
    #[inline]
    pub(super) fn insert(&mut self, key: LabelKey, child: T, seed: &Seed, heap_bytes: &mut usize) {
        self.edges.insert_observed(
            hash_key(key, seed),
            Edge { key, child },
            |edge| hash_key(edge.key, seed),
            |old_bytes, new_bytes| *heap_bytes = *heap_bytes - old_bytes + new_bytes,
        );
        self.filter.insert(key);
        self.maintain_filter(heap_bytes);
    }

    /// Removes the edge of `key`, and adds any change in memory to `heap_bytes`.
    #[inline]
    pub(super) fn remove(&mut self, key: LabelKey, seed: &Seed, heap_bytes: &mut usize) {
        self.edges.remove_observed(
            hash_key(key, seed),
            |edge| edge.key == key,
            |edge| hash_key(edge.key, seed),
            |old_bytes, new_bytes| *heap_bytes = *heap_bytes - old_bytes + new_bytes,
        );
        self.removal_count = self.removal_count.saturating_add(1);
        self.maintain_filter(heap_bytes);
    }

    /// Rebuilds `filter` once the edges have doubled, or once it has as many stale labels as live ones.
    #[inline]
    fn maintain_filter(&mut self, heap_bytes: &mut usize) {
        if self.edges.is_sharded() {
            *heap_bytes -= self.filter.memory_usage();
            self.filter.drop_grams();
        } else if self.edges.len() >= 2 * usize::from(self.rebuilt_len).max(2)
            || usize::from(self.removal_count) > self.edges.len()
        {
            *heap_bytes -= self.filter.memory_usage();
            self.rebuild_filter();
            *heap_bytes += self.filter.memory_usage();
        }
    }

    #[inline(never)]
    fn rebuild_filter(&mut self) {
        self.filter = self.filter.to_empty(u128::from_le_bytes(self.mask), self.edges.len());
        self.edges.iter().for_each(|edge| self.filter.insert(edge.key));
        (self.rebuilt_len, self.removal_count) = (self.edges.len() as u16, 0);
    }

    #[inline]
    pub(super) fn memory_usage(&self) -> usize {
        self.edges.memory_usage() + self.filter.memory_usage()
    }
}

#[inline(always)]
fn hash_key(key: LabelKey, seed: &Seed) -> u64 {
    seed.hash(key.to_u128())
}
