//! A Shift-Or filter over hashed grams, which reports where a word of which length may end.
//!
//! A gram is `GRAM_LEN` consecutive bytes, and hashes to an entry of four byte-wide lanes. Lane `k`
//! describes the gram that ends `k` bytes before a word does. Each word is assigned one of a lane's
//! eight bits, which is 0 in the entries of its grams. Shifting by one lane for each byte of the
//! subject, and ORing in that byte's entry, leaves a 0 in lane 0 only where the last four grams all
//! agree with words of that bit.

use alloc::boxed::Box;
use alloc::vec;

use super::atom::Word;
use super::pass::{Haystack, Lengths, Survivors, run_pass};
use crate::index::config::SHIFT_OR_ENTRY_COUNTS;

const LANE_COUNT: usize = 4;

/// Holds words of `GRAM_LEN` to `max_len` bytes. Each length has one bit, and the words of `max_len`
/// bytes share the remaining bits.
///
/// Invariant: the number of entries is a power of two, or zero while there is no word.
pub(super) struct ShiftOr<const GRAM_LEN: usize> {
    entries: Box<[u32]>,
    max_len: usize,
    lengths: Lengths,
    /// The entry of a gram that no word has. It passes each bit in the lanes that its words lack.
    empty_entry: u32,
}

impl<const GRAM_LEN: usize> ShiftOr<GRAM_LEN> {
    pub fn new(entry_count: usize, max_len: usize) -> Self {
        let get_lane = |lane: usize| if lane + GRAM_LEN > max_len { 0 } else { u8::MAX << lane };
        let empty_entry = u32::from_le_bytes(core::array::from_fn(get_lane));
        ShiftOr {
            entries: vec![empty_entry; entry_count].into(),
            max_len,
            lengths: Lengths::new(GRAM_LEN, max_len),
            empty_entry,
        }
    }

    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn insert(&mut self, word: Word) {
        if self.entries.is_empty() {
            self.allocate();
        }
        let (len, mask) = (word.len(), self.entries.len() - 1);
        let entries = &mut self.entries[..=mask];
        let hash_lane =
            |lane: usize| hash_gram((word.0 << (8 * lane) >> (64 - 8 * GRAM_LEN)) as u32);
        let mut bit = len - GRAM_LEN;
        if len == self.max_len {
            bit += ((hash_lane(0) ^ hash_lane(1)) % 256 * (8 - bit)) >> 8;
        }
        // The lanes that the word lacks pass `bit` in every entry, so clearing it there is harmless.
        for lane in 0..LANE_COUNT {
            entries[hash_lane(lane) & mask] &= !(1 << bit << (8 * lane));
        }
    }

    #[cold]
    fn allocate(&mut self) {
        *self = Self::new(*SHIFT_OR_ENTRY_COUNTS.start(), self.max_len);
    }

    #[inline(always)]
    fn load_gram(bytes: &[u8]) -> u32 {
        let mut padded = [0; 4];
        padded[..GRAM_LEN].copy_from_slice(&bytes[..GRAM_LEN]);
        u32::from_le_bytes(padded)
    }

    /// Calls `confirm` with the words that may end in `haystack`.
    #[inline(never)]
    pub fn scan(&self, haystack: &Haystack<'_>, confirm: impl FnMut(Survivors<'_>)) {
        let Some(mask) = self.entries.len().checked_sub(1) else { return };
        // Slicing by the mask shows the compiler that no index needs a bounds check.
        let entries = &self.entries[..=mask];
        let mut carry = u64::from(self.empty_entry) >> 8;
        run_pass(
            haystack,
            (GRAM_LEN, &self.lengths),
            #[inline(always)]
            |bytes, repeated_count| {
                let get_entry = |index: usize| {
                    u64::from(entries[hash_gram(Self::load_gram(&bytes[index..])) & mask])
                };
                let (mut low, mut high) = (carry << (8 * repeated_count), 0);
                for lane in 0..LANE_COUNT {
                    low |= get_entry(lane) << (8 * lane);
                    high |= get_entry(lane + LANE_COUNT) << (8 * lane);
                }
                carry = high >> 32;
                !(low | high << 32)
            },
            confirm,
        );
    }
}

#[inline(always)]
fn hash_gram(gram: u32) -> usize {
    // The product's top byte depends on the whole gram, so it is moved to the unmasked bits.
    gram.wrapping_mul(0x9E37_79B1).swap_bytes() as usize
}
