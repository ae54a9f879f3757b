//! A count-min sketch of the atoms of inserted patterns.

use alloc::vec;
use alloc::vec::Vec;

use super::atom::Atom;
use crate::index::config::{
    FREQUENCY_COUNTER_COUNTS, FREQUENCY_HALF_LIFE, FREQUENCY_NOISE_FACTOR,
    PATTERNS_PER_FREQUENCY_COUNTER,
};
use crate::store::vec_memory_usage;

/// The number of counters whose median estimates the noise from collisions.
const SAMPLE_LEN: usize = 31;
/// The number of patterns that are counted between two calls of [`Frequencies::adapt`].
const ADAPTATION_INTERVAL: u32 = 128;

/// The counters are halved periodically, so removal needs no update and old counts decay.
/// The hash has no seed, since the selected atoms determine the order of matches.
pub(in crate::index) struct Frequencies {
    /// The length is a power of two.
    counters: Vec<u32>,
    /// The number of counted patterns. It is halved with the counters.
    pattern_count: u32,
    noise: u32,
}

impl Frequencies {
    pub fn new() -> Frequencies {
        Frequencies {
            counters: vec![0; *FREQUENCY_COUNTER_COUNTS.start()],
            pattern_count: 0,
            noise: 0,
        }
    }

    /// Counts a new pattern in a map of `map_len` patterns. The caller then counts its atoms.
    #[inline]
    pub(super) fn count_pattern(&mut self, map_len: usize) {
        self.pattern_count += 1;
        if self.pattern_count.is_multiple_of(ADAPTATION_INTERVAL) {
            self.adapt(map_len);
        }
    }

    /// Decays the counters, resizes them for a map of `map_len` patterns, and measures the noise.
    #[cold]
    fn adapt(&mut self, map_len: usize) {
        let len = self.counters.len();
        let half_life = FREQUENCY_HALF_LIFE * map_len.max(len / 4);
        if self.pattern_count as usize >= half_life {
            self.counters.iter_mut().for_each(|counter| *counter /= 2);
            self.pattern_count /= 2;
        }
        if map_len > PATTERNS_PER_FREQUENCY_COUNTER * len && len < *FREQUENCY_COUNTER_COUNTS.end() {
            self.counters.extend_from_within(..);
        }
        let mut sample: [u32; SAMPLE_LEN] = core::array::from_fn(|index| self.counters[index]);
        let median = *sample.select_nth_unstable(SAMPLE_LEN / 2).1;
        self.noise = median.saturating_mul(FREQUENCY_NOISE_FACTOR);
    }

    /// Adds `increment` occurrences of `atom`, and returns its estimated occurrences in excess of
    /// the noise.
    #[inline(always)]
    pub(super) fn count_atom(&mut self, atom: Atom, increment: u32) -> u32 {
        let product = u128::from(atom.first_word().0) * 0x9E37_79B9_7F4A_7C15;
        let (hash, mask) = ((product >> 64) as u64 ^ product as u64, self.counters.len() - 1);
        let (counters, first, second) = (
            &mut self.counters[..=mask],
            (hash >> 16) as usize & mask,
            (hash >> 40) as usize & mask,
        );
        // Raising only the lesser counter adds less noise.
        let count = counters[first].min(counters[second]).saturating_add(increment);
        counters[first] = counters[first].max(count);
        counters[second] = counters[second].max(count);
        count.saturating_sub(self.noise)
    }

    /// Whether an atom with this estimate occurs in at least half of the patterns.
    #[inline]
    pub(super) fn is_common(&self, estimate: u32) -> bool {
        estimate > self.pattern_count / 2
    }

    pub fn memory_usage(&self) -> usize {
        vec_memory_usage(&self.counters)
    }
}
