//! A blocked Bloom filter for 8-byte words. Unlike Shift-Or, it stays selective when the words
//! share most of their grams.

use alloc::boxed::Box;
use alloc::vec;

use super::atom::{MAX_WORD_LEN, Word};
use super::pass::{Haystack, Lengths, STEP_LEN, Survivors, run_pass};

/// The bits that a word sets in its block, for each value of one byte of its hash.
static BIT_PATTERNS: [u32; 256] = {
    const BIT_COUNT: u32 = 4;
    let (mut patterns, mut index, mut state) = ([0u32; 256], 0, 1u64);
    while index < patterns.len() {
        // A linear congruential generator, with Knuth's constants.
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        patterns[index] |= 1 << (state >> 59);
        index += (patterns[index].count_ones() == BIT_COUNT) as usize;
    }
    patterns
};

/// Invariant: the number of blocks is a power of two, or zero while the filter is unused.
pub(super) struct Bloom {
    blocks: Box<[u32]>,
}

impl Bloom {
    pub fn new(block_count: usize) -> Bloom {
        Bloom { blocks: vec![0; block_count].into() }
    }

    #[inline(always)]
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    pub fn insert(&mut self, word: Word) {
        let ((hash, bits), mask) = (hash_word(word.0), self.blocks.len() - 1);
        self.blocks[hash & mask] |= bits;
    }

    /// Calls `confirm` with the words that may lie in `haystack`.
    #[inline(never)]
    pub fn scan(&self, haystack: &Haystack<'_>, confirm: impl FnMut(Survivors<'_>)) {
        let Some(mask) = self.blocks.len().checked_sub(1) else { return };
        let blocks = &self.blocks[..=mask];
        run_pass(
            haystack,
            (MAX_WORD_LEN, &Lengths::LONGEST),
            #[inline(always)]
            |bytes, _| {
                (0..STEP_LEN).rev().fold(0, |passed, index| {
                    let (hash, bits) =
                        hash_word(u64::from_le_bytes(bytes[index..].as_chunks().0[0]));
                    passed << 8 | u64::from(!blocks[hash & mask] & bits == 0)
                })
            },
            confirm,
        );
    }
}

/// Returns the hash that selects a block, and the bits to set in that block.
#[inline(always)]
fn hash_word(word: u64) -> (usize, u32) {
    let product = word.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((product >> 44) as usize, BIT_PATTERNS[usize::from((product >> 36) as u8)])
}
