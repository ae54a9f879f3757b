//! The columns of up to [`MAX_BLOCK_SLOTS`](crate::index::config::MAX_BLOCK_SLOTS) entries.

use alloc::vec;
use alloc::vec::Vec;
use wide::u64x2;

use super::column::{Column, ROW_COUNT, WORD_BITS};
use super::tokens::{Position, Tokens};
use crate::index::config::EARLY_EXIT_COLUMN_COUNT;

/// A bit for each slot of a block.
pub(super) type Row<const WORD_COUNT: usize> = [u64; WORD_COUNT];

/// Invariant: `columns` is ascending by position, and each column tests some slot.
#[derive(Clone)]
pub(super) struct Block {
    /// A bit for each slot. The number of words is a power of two.
    pub occupied: Vec<u64>,
    pub columns: Vec<Column>,
}

impl Block {
    pub fn new(slot_count: usize) -> Block {
        Block { occupied: vec![0; slot_count / WORD_BITS], columns: Vec::new() }
    }

    pub fn slot_count(&self) -> usize {
        self.occupied.len() * WORD_BITS
    }

    /// Changes the number of slots. The slots that are dropped must be vacant.
    #[cold]
    pub fn resize(&mut self, slot_count: usize) {
        self.columns.iter_mut().for_each(|column| column.resize(slot_count / WORD_BITS));
        self.occupied.resize(slot_count / WORD_BITS, 0);
        self.occupied.shrink_to_fit();
    }

    /// Toggles `slot`: stores `tokens` if the slot is vacant, and otherwise removes them.
    pub fn toggle(&mut self, slot: usize, tokens: &Tokens<'_>) {
        let (word_index, bit) = (slot / WORD_BITS, 1 << (slot % WORD_BITS));
        let delta = if self.occupied[word_index] & bit == 0 { 1 } else { -1 };
        // Positions and columns are both ascending, so they are merged as two sorted lists are.
        let mut index = 0;
        tokens.for_each_position(|position, split_masks| {
            while let Some(column) = self.columns.get_mut(index)
                && column.position < position
            {
                column.toggle(slot, None);
                index += 1;
            }
            if self.columns.get(index).is_none_or(|column| column.position != position) {
                self.columns.insert(index, Column::new(position, &self.occupied));
            }
            let column = &mut self.columns[index];
            column.toggle(slot, Some(split_masks));
            column.tested_count = column.tested_count.wrapping_add_signed(delta);
            index += 1;
        });
        self.columns[index..].iter_mut().for_each(|column| column.toggle(slot, None));
        if delta < 0 {
            self.columns.retain(|column| column.tested_count > 0);
        }
        self.occupied[word_index] ^= bit;
    }

    /// The subset of `slots` that may accept the byte at each column's position, unless empty.
    #[inline(always)]
    pub fn filter<const WORD_COUNT: usize>(
        &self,
        mut slots: Row<WORD_COUNT>,
        get_byte: impl Fn(Position) -> Option<u8>,
    ) -> Option<Row<WORD_COUNT>> {
        for (index, column) in self.columns.iter().enumerate() {
            slots = intersect(slots, column.get_low_row(get_byte(column.position)));
            if WORD_COUNT > 2 && index + 1 == EARLY_EXIT_COLUMN_COUNT && is_empty(&slots) {
                return None;
            }
        }
        if is_empty(&slots) {
            return None;
        }
        for column in &self.columns {
            slots = intersect(slots, column.get_high_row(get_byte(column.position)));
        }
        Some(slots)
    }

    pub fn memory_usage(&self) -> usize {
        size_of_val(&self.occupied[..]) * (1 + ROW_COUNT * self.columns.len())
            + self.columns.capacity() * size_of::<Column>()
    }
}

// The compiler does not vectorize these two on its own. A row of one word has no whole vector.

#[inline(always)]
fn intersect<const WORD_COUNT: usize>(
    mut slots: Row<WORD_COUNT>,
    row: &Row<WORD_COUNT>,
) -> Row<WORD_COUNT> {
    let (pairs, odd_word) = slots.as_chunks_mut::<2>();
    for (pair, &other) in pairs.iter_mut().zip(row.as_chunks::<2>().0) {
        *pair = (u64x2::from_array(*pair) & u64x2::from_array(other)).to_array();
    }
    odd_word.iter_mut().for_each(|word| *word &= row[0]);
    slots
}

#[inline(always)]
fn is_empty<const WORD_COUNT: usize>(slots: &Row<WORD_COUNT>) -> bool {
    let (pairs, odd_word) = slots.as_chunks::<2>();
    let union = pairs.iter().fold(u64x2::ZERO, |union, &pair| union | u64x2::from_array(pair));
    union.to_array() == [0; 2] && odd_word.iter().all(|&word| word == 0)
}
