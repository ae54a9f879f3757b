//! A wavelet matrix, which finds the least value above a bound in any range of a sequence.

use alloc::vec::Vec;
use core::ops::Range;

/// One bit of each value, in the order that stable sorts by the higher bits have left.
struct Level {
    /// 64 bits each, with the number of set bits before them.
    words: Vec<(u64, u32)>,
    zero_count: usize,
}

impl Level {
    /// The ranges of the next level that the zeros and the ones of `range` move to.
    #[inline]
    fn split(&self, range: &Range<usize>) -> [Range<usize>; 2] {
        let [ones_start, ones_end] = [range.start, range.end].map(|index| {
            let (word, rank) = self.words[index / 64];
            (rank + (word & ((1 << (index % 64)) - 1)).count_ones()) as usize
        });
        [
            range.start - ones_start..range.end - ones_end,
            self.zero_count + ones_start..self.zero_count + ones_end,
        ]
    }
}

/// A sequence of `len` values below `len`.
pub(super) struct WaveletMatrix {
    /// From the highest bit to the lowest.
    levels: Vec<Level>,
}

impl WaveletMatrix {
    /// Takes O(`len` log `len`) time.
    pub fn new(mut values: Vec<u32>) -> WaveletMatrix {
        let (len, mut next_values) = (values.len(), values.clone());
        let levels = (0..len.bit_width()).rev().map(|bit| {
            let (mut words, mut rank) = (Vec::with_capacity(len / 64 + 2), 0);
            for chunk in values.chunks(64).chain([&[][..]]) {
                let word =
                    chunk.iter().rfold(0, |word, value| word << 1 | u64::from(value >> bit & 1));
                words.push((word, rank));
                rank += word.count_ones();
            }
            let zero_count = len - rank as usize;
            let mut next_indices = [0, zero_count];
            for &value in &values {
                let index = &mut next_indices[(value >> bit & 1) as usize];
                next_values[*index] = value;
                *index += 1;
            }
            core::mem::swap(&mut values, &mut next_values);
            Level { words, zero_count }
        });
        WaveletMatrix { levels: levels.collect() }
    }

    /// The least value in `range` that is `min` or more. `min` must not exceed `len`. Takes
    /// O(log `len`) time.
    pub fn find_successor(&self, mut range: Range<usize>, min: usize) -> Option<usize> {
        // The deepest subtree whose values all exceed `min`: its depth, range and leading bits.
        let mut above = None;
        for (depth, level) in self.levels.iter().enumerate() {
            if range.is_empty() {
                break;
            }
            let leading_bits = min >> (self.levels.len() - 1 - depth);
            let [zeros, ones] = level.split(&range);
            if leading_bits & 1 == 0 && !ones.is_empty() {
                above = Some((depth + 1, ones.clone(), leading_bits | 1));
            }
            range = if leading_bits & 1 == 0 { zeros } else { ones };
        }
        if !range.is_empty() {
            return Some(min);
        }
        let (depth, mut range, mut value) = above?;
        for level in &self.levels[depth..] {
            let [zeros, ones] = level.split(&range);
            value = value << 1 | usize::from(zeros.is_empty());
            range = if zeros.is_empty() { ones } else { zeros };
        }
        Some(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn find_successor_agrees_with_a_linear_search() {
        let mut rng = fastrand::Rng::with_seed(1);
        for len in [1, 2, 63, 64, 65, 128, 1000] {
            let values = Vec::from_iter((0..len).map(|_| rng.u32(..len as u32)));
            let matrix = WaveletMatrix::new(values.clone());
            for _ in 0..2000 {
                let (start, min) = (rng.usize(..=len), rng.usize(..=len));
                let range = start..rng.usize(start..=len);
                let candidates = values[range.clone()].iter().map(|&value| value as usize);
                let expected = candidates.filter(|&value| value >= min).min();
                assert_eq!(matrix.find_successor(range, min), expected);
            }
        }
    }
}
