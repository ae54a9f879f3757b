//! The edges of a large node, by atom.

use alloc::boxed::Box;
use alloc::vec;

use super::edge::Edge;
use crate::index::config::{EDGE_FILTER_BITS_PER_EDGE, MAX_FILTERED_EDGES, Optimization};
use crate::index::ids::AtomId;
use crate::store::{Table, mix_hash};

/// A subject has many atoms that a node lacks, so a Bloom filter with one bit for each atom
/// precedes the lookup.
///
/// Invariant: the length of `filter` is a power of two, or zero if every atom passes.
pub(in crate::index) struct EdgeTable {
    edges: Table<Edge>,
    filter: Box<[u64]>,
    /// Counts down the edits to the next rebuild of `filter`.
    rebuild_countdown: u32,
}

/// Atom ids are dense, so a client can cause few collisions. The hash has no seed, so the
/// iteration order of a table is safe to expose.
#[inline(always)]
fn hash_atom(atom: AtomId) -> u64 {
    mix_hash(atom.to_u32())
}

fn hash_edge(edge: &Edge) -> u64 {
    hash_atom(edge.atom)
}

impl EdgeTable {
    pub(super) fn new() -> EdgeTable {
        EdgeTable { edges: Table::new(), filter: Box::default(), rebuild_countdown: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.edges.len()
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &Edge> {
        self.edges.iter()
    }

    /// The index of the word of `filter` that has the bit of `atom`, and that bit. The index is out of
    /// bounds if `filter` is empty.
    #[inline(always)]
    fn get_filter_bit(&self, atom: AtomId) -> (usize, u64) {
        let id = atom.to_u32() as usize;
        ((id / 64) & self.filter.len().wrapping_sub(1), 1 << (id % 64))
    }

    /// If `false`, no edge has `atom`.
    #[inline(always)]
    pub fn may_contain(&self, atom: AtomId) -> bool {
        let (index, bit) = self.get_filter_bit(atom);
        self.filter.get(index).is_none_or(|word| word & bit != 0)
    }

    /// Calls `f` with each edge of `atom`. hashbrown's `iter_hash` is not inlined, and takes twice as
    /// long as a `find` that never succeeds.
    #[inline(always)]
    pub fn for_each_with_atom(&self, atom: AtomId, mut f: impl FnMut(&Edge)) {
        self.edges.find(hash_atom(atom), |edge| {
            if edge.atom == atom {
                f(edge);
            }
            false
        });
    }

    #[inline]
    pub(super) fn insert(&mut self, edge: Edge) {
        self.edges.insert(hash_edge(&edge), edge, hash_edge);
        let (index, bit) = self.get_filter_bit(edge.atom);
        if let Some(word) = self.filter.get_mut(index) {
            *word |= bit;
        }
        self.count_edit();
    }

    /// Removes and returns an edge of `atom` that satisfies `eq`.
    #[inline]
    pub(super) fn remove(&mut self, atom: AtomId, eq: impl FnMut(&Edge) -> bool) -> Option<Edge> {
        let edge = self.edges.remove(hash_atom(atom), eq, hash_edge);
        self.count_edit();
        edge
    }

    #[inline]
    fn count_edit(&mut self) {
        match self.rebuild_countdown.checked_sub(1) {
            Some(countdown) => self.rebuild_countdown = countdown,
            None => self.rebuild_filter(),
        }
    }

    #[inline(never)]
    fn rebuild_filter(&mut self) {
        (self.filter, self.rebuild_countdown) = (Box::default(), self.len() as u32);
        if Optimization::EdgeFilter.is_enabled() && self.len() <= MAX_FILTERED_EDGES {
            let word_count = (EDGE_FILTER_BITS_PER_EDGE * self.len() / 64).next_power_of_two();
            self.filter = vec![0; word_count].into();
            for edge in self.edges.iter() {
                let (index, bit) = self.get_filter_bit(edge.atom);
                self.filter[index] |= bit;
            }
        }
    }

    #[inline]
    pub(super) fn memory_usage(&self) -> usize {
        self.edges.memory_usage() + size_of_val(&*self.filter)
    }
}
