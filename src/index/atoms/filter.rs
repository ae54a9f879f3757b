//! The approximate set of words of two or more bytes, and its sizing.

use core::ops::Range;

use super::atom::{MAX_WORD_LEN, Word};
use super::bloom::Bloom;
use super::pass::{Haystack, Survivors};
use super::shift_or::ShiftOr;
use crate::index::config::{
    BLOOM_ATOMS_PER_BLOCK, MAX_SINGLE_PASS_WORD_COUNT, MIN_BLOOM_ATOM_COUNT, OVERSIZED_ENTRY_COUNT,
    Optimization, SHIFT_OR_ENTRIES_PER_ATOM, SHIFT_OR_ENTRY_COUNTS, SHIFT_OR_OVERSIZE,
};

const SHORT_GRAM_LEN: usize = 2;
const LONG_GRAM_LEN: usize = 4;

/// For each length, the number of words.
pub(super) type WordCounts = [usize; MAX_WORD_LEN + 1];

/// The number of entries that each of a filter's tables has, or requires.
#[derive(Clone, Copy)]
struct Sizes {
    short: usize,
    long: usize,
    bloom: usize,
}

/// Which table holds the words of each length. Each table in use costs one pass.
#[derive(Clone, Copy, PartialEq)]
struct Plan {
    /// The short table holds the words up to this length. If there are few words, and some lack a
    /// long gram, it holds them all.
    max_short_len: usize,
    /// The long table holds the other words up to this length, and the Bloom filter any longer one.
    max_long_len: usize,
}

impl Plan {
    const DEFAULT: Plan = Plan { max_short_len: LONG_GRAM_LEN - 1, max_long_len: MAX_WORD_LEN };

    /// The plan that follows `self` for words with these `counts`. Thresholds have a hysteresis of
    /// a factor of two, so that edits near a threshold do not cause repeated rebuilds.
    fn to_next(self, counts: &WordCounts) -> Plan {
        let [short_count, word_count] = [LONG_GRAM_LEN - 1, MAX_WORD_LEN]
            .map(|max_len| counts[SHORT_GRAM_LEN..=max_len].iter().sum::<usize>());
        let max_word_count =
            MAX_SINGLE_PASS_WORD_COUNT << u32::from(self.max_short_len == MAX_WORD_LEN);
        let min_bloom_count = MIN_BLOOM_ATOM_COUNT >> u32::from(self.max_long_len < MAX_WORD_LEN);
        let is_single_pass = Optimization::SinglePass.is_enabled()
            && short_count > 0
            && word_count <= max_word_count;
        let has_bloom =
            Optimization::BloomFilter.is_enabled() && counts[MAX_WORD_LEN] >= min_bloom_count;
        Plan {
            max_short_len: if is_single_pass { MAX_WORD_LEN } else { LONG_GRAM_LEN - 1 },
            max_long_len: MAX_WORD_LEN - usize::from(has_bloom),
        }
    }

    /// The table sizes that words with these `counts` require.
    fn get_sizes(self, counts: &WordCounts) -> Sizes {
        let round_up = |required: usize| {
            let size = OVERSIZED_ENTRY_COUNT.min(SHIFT_OR_OVERSIZE * required).max(required);
            let size = size.clamp(*SHIFT_OR_ENTRY_COUNTS.start(), *SHIFT_OR_ENTRY_COUNTS.end());
            if required == 0 { 0 } else { size.next_power_of_two() }
        };
        let sum_entries =
            |lens: Range<usize>| lens.map(|len| counts[len] * SHIFT_OR_ENTRIES_PER_ATOM[len]).sum();
        let bloom_count: usize = counts[self.max_long_len + 1..].iter().sum();
        Sizes {
            short: round_up(sum_entries(SHORT_GRAM_LEN..self.max_short_len + 1)),
            long: round_up(sum_entries(self.max_short_len + 1..self.max_long_len + 1)),
            bloom: round_up(bloom_count.div_ceil(BLOOM_ATOMS_PER_BLOCK)),
        }
    }
}

/// A word cannot be removed, so a filter is rebuilt once many of its words are stale.
pub(super) struct Filter {
    plan: Plan,
    short: ShiftOr<SHORT_GRAM_LEN>,
    long: ShiftOr<LONG_GRAM_LEN>,
    bloom: Bloom,
    /// For `short`, `long` and `bloom`, a bit for each length that it holds.
    len_masks: [u16; 3],
}

impl Filter {
    pub fn new() -> Filter {
        Filter::with_plan(Plan::DEFAULT, &WordCounts::default())
    }

    /// An empty filter to replace `self`, sized for words with these `counts`.
    pub fn to_empty(&self, counts: &WordCounts) -> Filter {
        Filter::with_plan(self.plan.to_next(counts), counts)
    }

    fn with_plan(plan: Plan, counts: &WordCounts) -> Filter {
        let sizes = plan.get_sizes(counts);
        Filter {
            plan,
            short: ShiftOr::new(sizes.short, plan.max_short_len),
            long: ShiftOr::new(sizes.long, plan.max_long_len),
            bloom: Bloom::new(sizes.bloom),
            len_masks: [
                SHORT_GRAM_LEN..=plan.max_short_len,
                plan.max_short_len + 1..=plan.max_long_len,
                plan.max_long_len + 1..=MAX_WORD_LEN,
            ]
            .map(|lens| lens.map(|len| 1 << len).sum()),
        }
    }

    /// Whether words with these `counts` require another plan or a larger table.
    pub fn is_outgrown(&self, counts: &WordCounts) -> bool {
        let Sizes { short, long, bloom } = self.plan.get_sizes(counts);
        self.plan.to_next(counts) != self.plan
            || self.short.entry_count() < short
            || self.long.entry_count() < long
            || self.bloom.block_count() < bloom
    }

    /// Adds `word`, unless it has only one byte.
    #[inline]
    pub fn insert(&mut self, word: Word) {
        let len = word.len();
        match len {
            ..SHORT_GRAM_LEN => {}
            _ if len <= self.plan.max_short_len => self.short.insert(word),
            _ if len <= self.plan.max_long_len => self.long.insert(word),
            _ => self.bloom.insert(word),
        }
    }

    /// Whether the words whose length has a bit in `len_mask` need the short table, the long table
    /// and the Bloom filter.
    #[inline(always)]
    pub fn select_passes(&self, len_mask: u16) -> [bool; 3] {
        let [short, long, bloom] = self.len_masks;
        [short & len_mask != 0, long & len_mask != 0, bloom & len_mask != 0]
    }

    /// Calls `confirm` with the words that may end in `haystack`. Only the lengths with a bit in
    /// `len_mask` are needed.
    #[inline(always)]
    pub fn scan(
        &self,
        haystack: &Haystack<'_>,
        len_mask: u16,
        mut confirm: impl FnMut(Survivors<'_>),
    ) {
        let [needs_short, needs_long, needs_bloom] = self.select_passes(len_mask);
        if needs_long {
            self.long.scan(haystack, &mut confirm);
        }
        if needs_short {
            self.short.scan(haystack, &mut confirm);
        }
        if needs_bloom {
            self.bloom.scan(haystack, &mut confirm);
        }
    }

    pub fn memory_usage(&self) -> usize {
        size_of::<u32>()
            * (self.short.entry_count() + self.long.entry_count() + self.bloom.block_count())
    }

    #[cfg(feature = "internals")]
    pub fn has_bloom(&self) -> bool {
        self.bloom.block_count() > 0
    }
}
