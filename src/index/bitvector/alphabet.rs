//! The bytes that the entries of an unanchored matcher accept.
//!
//! Classes such as `[0-9]` and `[a-f]` seldom accept the separators of a name. So at most offsets
//! no entry can start, and one test of each byte shows that for all blocks.

use core::hint::select_unpredictable;

use super::column::{BYTE_ROW_COUNT, LOW_ROW_COUNT, to_row_bits};
use crate::index::config::TOKEN_WINDOW_LEN;
use crate::pattern::Segment;
use crate::store::iter_set_bits;

/// A reference-counted byte set, so that a removal exactly reverses an insertion.
#[derive(Clone, PartialEq)]
pub(super) struct Alphabet {
    /// For each row of a column, the number of windows with a token that has that row.
    row_counts: [u32; BYTE_ROW_COUNT],
    /// A bit for each nonzero count of `row_counts`.
    row_bits: u64,
    /// For each length, the number of windows.
    len_counts: [u32; TOKEN_WINDOW_LEN + 1],
}

impl Alphabet {
    pub const EMPTY: Alphabet = Alphabet { row_counts: [0; _], row_bits: 0, len_counts: [0; _] };

    /// Adds `window` with a `delta` of 1, or removes it with -1.
    pub fn count(&mut self, window: Segment<'_>, delta: i32) {
        let len_count = &mut self.len_counts[window.len()];
        *len_count = len_count.wrapping_add_signed(delta);
        let rows =
            (0..window.len()).fold(0, |rows, index| rows | to_row_bits(window.split_masks(index)));
        for row in iter_set_bits(rows) {
            let count = &mut self.row_counts[row];
            *count = count.wrapping_add_signed(delta);
            self.row_bits = self.row_bits & !(1 << row) | u64::from(*count > 0) << row;
        }
    }

    /// The length of the shortest window.
    #[inline]
    pub fn min_len(&self) -> usize {
        self.len_counts.iter().position(|&count| count > 0).unwrap_or(TOKEN_WINDOW_LEN)
    }

    /// A bit for each of the first 64 offsets of `haystack` where `min_len` accepted bytes start.
    #[inline]
    pub fn find_starts(&self, haystack: &[u8], min_len: usize) -> u64 {
        let (low_bits, high_bits) = (self.row_bits as u32, (self.row_bits >> LOW_ROW_COUNT) as u32);
        let (mut starts, mut run_len) = (0, 0);
        for &byte in haystack.iter().take(u64::BITS as usize + min_len - 1).rev() {
            let is_accepted = low_bits >> (byte % 32) & high_bits >> (byte / 32) & 1 == 1;
            run_len = select_unpredictable(is_accepted, run_len + 1, 0);
            starts = starts << 1 | u64::from(run_len >= min_len);
        }
        starts
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Program;

    #[test]
    fn find_starts_requires_a_run_of_accepted_bytes_and_removal_restores_it() {
        let mut alphabet = Alphabet::EMPTY;
        let mut count_and_find = |pattern: &str, delta| {
            let program = Program::new(pattern.as_bytes(), Default::default());
            alphabet.count(program.infixes().next().unwrap(), delta);
            alphabet.find_starts(b"12a:12:a12b", alphabet.min_len())
        };
        assert_eq!(count_and_find("*[0-3][0-3][a-c]*", 1), 0b1_1000_0001);
        assert_eq!(count_and_find("*a?*", 1), 0b11_1111_1111);
        assert_eq!(count_and_find("*a?*", -1), 0b1_1000_0001);
    }
}
