//! Lookup of a pattern by its source bytes.

use core::hash::Hasher;

use super::chunk::{CHUNK_LEN, load_partial_chunk};
use super::config::Optimization;
use super::ids::PatternId;
use crate::pattern::Case;
use crate::store::{IdTable, Seed, SlabId};

/// The id of every pattern, in one of two tables.
///
/// An *exact* pattern has no special byte, so one lookup of the subject matches all of them.
#[derive(Clone)]
pub(super) struct PatternTable {
    /// Hashed by the folded bytes. It holds at most one pattern for each folded string.
    pub exact: IdTable,
    pub others: IdTable,
    /// Exceeds the length of every exact pattern. Removal does not lower it.
    exact_len_limit: usize,
    /// Has the [`get_first_byte_bit`] of every exact pattern. Removal does not clear a bit.
    exact_first_bytes: u32,
}

impl PatternTable {
    pub fn new() -> PatternTable {
        let (exact, others) = (IdTable::new(), IdTable::new());
        PatternTable { exact, others, exact_len_limit: 0, exact_first_bytes: 0 }
    }

    /// If `false`, no exact pattern equals `bytes` once folded.
    #[inline(always)]
    pub fn may_have_exact(&self, bytes: &[u8]) -> bool {
        !Optimization::ExactFilter.is_enabled()
            || (bytes.len() < self.exact_len_limit
                && self.exact_first_bytes & get_first_byte_bit(bytes) != 0)
    }

    /// The exact pattern that satisfies `eq`, among those with this [exact hash](hash_exact).
    #[inline(always)]
    pub fn find_exact(&self, hash: u32, eq: impl FnMut(PatternId) -> bool) -> Option<PatternId> {
        find_id(&self.exact, hash, eq)
    }

    /// The non-exact pattern that satisfies `eq`, among those whose source has this `hash`.
    #[inline(always)]
    pub fn find_other(&self, hash: u32, eq: impl FnMut(PatternId) -> bool) -> Option<PatternId> {
        find_id(&self.others, hash, eq)
    }

    #[inline]
    pub fn insert_exact(&mut self, source: &[u8], hash: u32, id: PatternId) {
        self.exact.insert(hash, id.to_index());
        self.exact_len_limit = self.exact_len_limit.max(source.len() + 1);
        self.exact_first_bytes |= get_first_byte_bit(source);
    }

    #[inline]
    pub fn insert_other(&mut self, hash: u32, id: PatternId) {
        self.others.insert(hash, id.to_index());
    }

    #[inline]
    pub fn is_exact(&self, hash: u32, id: PatternId) -> bool {
        self.exact.find(hash, |index| index == id.to_index()).is_some()
    }

    /// Removes a pattern, and returns whether it was exact.
    #[inline]
    pub fn remove(&mut self, hash: u32, id: PatternId) -> bool {
        if self.others.remove(hash, id.to_index()) {
            return false;
        }
        self.exact.remove(hash, id.to_index());
        if self.exact.len() == 0 {
            (self.exact_len_limit, self.exact_first_bytes) = (0, 0);
        }
        true
    }

    pub fn shrink_to_fit(&mut self) {
        self.exact.shrink_to_fit();
        self.others.shrink_to_fit();
    }

    pub fn memory_usage(&self) -> usize {
        self.exact.memory_usage() + self.others.memory_usage()
    }
}

/// A bit for the first of `bytes`. The two cases of a letter are 32 apart, so they share a bit.
#[inline(always)]
fn get_first_byte_bit(bytes: &[u8]) -> u32 {
    1 << (bytes.first().unwrap_or(&0) % 32)
}

#[inline(always)]
fn find_id(table: &IdTable, hash: u32, mut eq: impl FnMut(PatternId) -> bool) -> Option<PatternId> {
    table
        .find(
            hash,
            #[inline(always)]
            |index| eq(PatternId::from_index(index)),
        )
        .map(PatternId::from_index)
}

/// The hash of the folded `bytes`. `hash_source` must return that of the unfolded `bytes`.
#[inline(always)]
pub(super) fn hash_exact(
    bytes: &[u8],
    case: Case,
    seed: &Seed,
    hash_source: impl FnOnce() -> u32,
) -> u32 {
    if case == Case::Sensitive { hash_source() } else { hash_folded(bytes, seed) }
}

fn hash_folded(bytes: &[u8], seed: &Seed) -> u32 {
    let mut hasher = seed.hasher();
    let (chunks, remainder) = bytes.as_chunks::<CHUNK_LEN>();
    let chunks = chunks.iter().map(|&chunk| u128::from_le_bytes(chunk));
    for chunk in chunks.chain([load_partial_chunk(remainder)]) {
        hasher.write_u128(Case::Insensitive.fold_chunk(chunk));
    }
    hasher.write_usize(bytes.len());
    hasher.finish() as u32
}
