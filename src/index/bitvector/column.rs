//! For one position, the slots of a block that accept each byte.

use alloc::boxed::Box;
use alloc::vec;

use super::tokens::Position;
use crate::store::iter_set_bits;

/// There is a row for each value of a byte's low five bits, and one for each value of its high
/// three. A slot that has both of a byte's rows may accept the byte. That is exact for most
/// classes, and takes a sixth of the memory of a row for each byte.
pub(super) const LOW_ROW_COUNT: usize = 32;
pub(super) const BYTE_ROW_COUNT: usize = LOW_ROW_COUNT + 8;
/// The last row has the slots that this column does not test. They have all other rows too.
const UNTESTED_ROW: usize = BYTE_ROW_COUNT;
pub(super) const ROW_COUNT: usize = BYTE_ROW_COUNT + 1;

/// The number of slots in one word of a row.
pub(super) const WORD_BITS: usize = u64::BITS as usize;

/// A bit for each row of a token with these split masks.
#[inline]
pub(super) fn to_row_bits((low_bits, high_bits): (u32, u8)) -> u64 {
    u64::from(low_bits) | u64::from(high_bits) << LOW_ROW_COUNT
}

/// Invariant: a vacant slot has no bit in any row.
#[derive(Clone)]
pub(super) struct Column {
    pub position: Position,
    /// The number of slots that are tested here.
    pub tested_count: usize,
    /// [`ROW_COUNT`] rows, one after another.
    rows: Box<[u64]>,
}

impl Column {
    /// A column that tests none of the `occupied` slots.
    pub fn new(position: Position, occupied: &[u64]) -> Column {
        Column { position, tested_count: 0, rows: vec![occupied; ROW_COUNT].concat().into() }
    }

    /// Truncates each row to `word_count` words, or pads it with vacant slots.
    pub fn resize(&mut self, word_count: usize) {
        let resize_row =
            |row| <[_]>::iter(row).copied().chain(core::iter::repeat(0)).take(word_count);
        self.rows = self.rows.chunks(self.rows.len() / ROW_COUNT).flat_map(resize_row).collect();
    }

    /// The row that the low bits of `byte` select. With no byte, the slots that are not tested.
    #[inline(always)]
    pub fn get_low_row<const WORD_COUNT: usize>(&self, byte: Option<u8>) -> &[u64; WORD_COUNT] {
        let row = byte.map_or(UNTESTED_ROW, |byte| usize::from(byte) % LOW_ROW_COUNT);
        &self.rows.as_chunks().0[..ROW_COUNT][row]
    }

    /// Like [`Column::get_low_row`], for the high bits.
    #[inline(always)]
    pub fn get_high_row<const WORD_COUNT: usize>(&self, byte: Option<u8>) -> &[u64; WORD_COUNT] {
        let row =
            byte.map_or(UNTESTED_ROW, |byte| LOW_ROW_COUNT + usize::from(byte) / LOW_ROW_COUNT);
        &self.rows.as_chunks().0[..ROW_COUNT][row]
    }

    /// Fills a vacant `slot` with a token's `split_masks`, or with `None` as not tested. The same
    /// call vacates the slot again.
    #[inline]
    pub fn toggle(&mut self, slot: usize, split_masks: Option<(u32, u8)>) {
        let word_count = self.rows.len() / ROW_COUNT;
        let (words, bit) = (&mut self.rows[slot / WORD_BITS..], 1 << (slot % WORD_BITS));
        for row in iter_set_bits(split_masks.map_or((1 << ROW_COUNT) - 1, to_row_bits)) {
            words[row * word_count] ^= bit;
        }
    }
}
