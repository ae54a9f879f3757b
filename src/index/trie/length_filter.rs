//! The label filter, which selects the label lengths that a branch must look up.

use alloc::boxed::Box;
use alloc::vec;
use wide::u8x16;

use super::label::LabelKey;
use crate::index::chunk::CHUNK_LEN;
use crate::index::config::{
    GRAM_FILTER_ENTRIES_PER_EDGE, MIN_GRAM_FILTER_EDGES, MIN_GRAM_FILTER_LENGTHS, Optimization,
};
use crate::pattern::range_mask;

/// The number of leading literals that a [`GramFilter`] hashes.
const GRAM_LEN: usize = 3;

/// Bit `i` of a length set represents the labels of `i + 1` tokens. A label cannot be removed, so
/// the branch rebuilds its filter after enough edits.
#[derive(Default)]
pub(super) struct LengthFilter {
    lengths: u16,
    /// For each length, the range of the labels' last bytes. One vector operation tests them all.
    last_byte_lows: [u8; CHUNK_LEN],
    last_byte_widths: [u8; CHUNK_LEN],
    grams: Option<Box<GramFilter>>,
}

/// A table from a hash of a label's first literals to a length set.
struct GramFilter {
    /// The masks of the first literal, and of the first [`GRAM_LEN`] literals. A label that is too
    /// short for the second is hashed with the first.
    masks: [u64; 2],
    /// The number of entries is a power of two.
    entries: Box<[u16]>,
}

impl GramFilter {
    #[inline(always)]
    fn get_index(&self, bytes: u64) -> usize {
        (bytes.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as usize & (self.entries.len() - 1)
    }
}

impl LengthFilter {
    /// An empty filter for a branch with this `mask`, which is about to receive `edge_count` labels
    /// of about the same lengths as `self` has.
    pub fn to_empty(&self, mask: u128, edge_count: usize) -> LengthFilter {
        let has_grams = Optimization::LabelGramFilter.is_enabled()
            && edge_count >= MIN_GRAM_FILTER_EDGES
            && self.last_byte_widths.iter().filter(|&&width| width > 0).count()
                >= MIN_GRAM_FILTER_LENGTHS;
        let grams = has_grams.then(|| {
            let mask = mask as u64;
            let keep_literals = |count: usize| {
                mask & !u64::MAX.unbounded_shl(mask.trailing_zeros() + 8 * count as u32)
            };
            let entry_count =
                (GRAM_FILTER_ENTRIES_PER_EDGE * edge_count).max(256).next_power_of_two();
            Box::new(GramFilter {
                masks: [1, GRAM_LEN].map(keep_literals),
                entries: vec![0; entry_count].into(),
            })
        });
        LengthFilter { grams, ..LengthFilter::default() }
    }

    /// Drops the gram filter, for a branch that is too large to rebuild in one edit.
    pub fn drop_grams(&mut self) {
        self.grams = None;
    }

    #[inline]
    pub fn insert(&mut self, key: LabelKey) {
        let index = (key.len() - 1) % CHUNK_LEN;
        let (bit, last_byte) = (1 << index, key.to_u128().to_le_bytes()[index]);
        let (low, width) = (&mut self.last_byte_lows[index], &mut self.last_byte_widths[index]);
        let (min, max) =
            if self.lengths & bit == 0 { (last_byte, last_byte) } else { (*low, *low + *width) };
        *low = min.min(last_byte);
        *width = max.max(last_byte) - *low;
        self.lengths |= bit;
        if let Some(grams) = &mut self.grams {
            let has_whole_gram = grams.masks[1].unbounded_shr(8 * key.len() as u32) == 0;
            let index =
                grams.get_index(key.to_u128() as u64 & grams.masks[usize::from(has_whole_gram)]);
            grams.entries[index] |= bit;
        }
    }

    /// The set of lengths at which a label may equal the start of the masked `chunk`.
    #[inline(always)]
    pub fn get_lengths(&self, chunk: u128) -> u32 {
        let mut lengths = u32::from(self.lengths);
        // With one length, the lookup need not wait for the filter.
        if lengths & lengths.wrapping_sub(1) == 0 {
            return lengths;
        }
        if Optimization::LabelRangeFilter.is_enabled() {
            let [bytes, lows, widths] =
                [chunk.to_le_bytes(), self.last_byte_lows, self.last_byte_widths]
                    .map(u8x16::from_array);
            lengths &= range_mask(bytes, lows, widths);
        }
        if let Some(grams) = &self.grams {
            let [by_byte, by_gram] =
                grams.masks.map(|mask| grams.entries[grams.get_index(chunk as u64 & mask)]);
            lengths &= u32::from(by_byte | by_gram);
        }
        lengths
    }

    pub fn memory_usage(&self) -> usize {
        self.grams
            .as_ref()
            .map_or(0, |grams| size_of::<GramFilter>() + size_of_val(&*grams.entries))
    }

    #[cfg(feature = "internals")]
    pub fn has_grams(&self) -> bool {
        self.grams.is_some()
    }
}
