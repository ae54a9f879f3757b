//! The blocks of one entry set, and their filtering of a subject.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::ControlFlow::Continue;

use super::alphabet::Alphabet;
use super::block::{Block, Row};
use super::column::WORD_BITS;
use super::tokens::{Position, Tokens};
use crate::index::config::{
    FILTER_COST_IN_SEARCHES, FILTER_COST_PER_WORD, MAX_BLOCK_SLOTS, Optimization,
};
use crate::index::sink::{Event, Flow};
use crate::store::iter_set_bits;

/// The number of offsets that unanchored filtering covers between two counts of undecided slots.
const BATCH_LEN: usize = u64::BITS as usize;

/// Receives the slots that a matcher has not rejected.
pub(in crate::index) trait Candidates {
    fn verify(&mut self, slot: usize) -> Flow;

    /// If `false`, the entry in `slot` does not match. Must be cheaper than a search.
    fn may_match(&mut self, slot: usize) -> bool;

    fn count(&mut self, event: Event, count: usize);
}

/// Invariants: slot `i` is in `blocks[i / MAX_BLOCK_SLOTS]`, and the first `len` slots are occupied.
/// Only a lone block has fewer slots than the maximum.
#[derive(Clone)]
pub(in crate::index) struct Matcher {
    blocks: Vec<Block>,
    len: usize,
    /// Empty for an anchored layout.
    alphabet: Alphabet,
    /// The heap bytes that the blocks own.
    block_bytes: usize,
}

/// Calls `$function` with the number of words in the rows of `$block` as a constant.
macro_rules! with_word_count {
    ($function:ident($block:ident, $($argument:expr),*)) => {
        match $block.occupied.len() {
            1 => $function::<1>($block, $($argument),*),
            2 => $function::<2>($block, $($argument),*),
            4 => $function::<4>($block, $($argument),*),
            8 => $function::<8>($block, $($argument),*),
            _ => $function::<{ MAX_BLOCK_SLOTS / WORD_BITS }>($block, $($argument),*),
        }
    };
}

impl Matcher {
    pub(super) fn new() -> Matcher {
        let block = Block::new(WORD_BITS);
        Matcher {
            block_bytes: block.memory_usage(),
            blocks: vec![block],
            len: 0,
            alphabet: Alphabet::EMPTY,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn push(&mut self, tokens: &Tokens<'_>) {
        let slot = self.len;
        if slot == self.blocks.len() * MAX_BLOCK_SLOTS {
            self.block_bytes += self.blocks.push_mut(Block::new(MAX_BLOCK_SLOTS)).memory_usage();
        } else if slot == self.blocks[0].slot_count() && slot < MAX_BLOCK_SLOTS {
            self.edit_block(0, |block| block.resize(2 * slot));
        }
        self.toggle(slot, tokens);
        self.len += 1;
        tokens.as_unanchored().into_iter().for_each(|window| self.alphabet.count(window, 1));
    }

    /// Vacates `slot` of `removed`, and moves `last` there from the last slot, unless that is `slot`.
    pub(super) fn swap_remove(
        &mut self,
        slot: usize,
        removed: &Tokens<'_>,
        last: Option<&Tokens<'_>>,
    ) {
        self.toggle(slot, removed);
        self.len -= 1;
        removed.as_unanchored().into_iter().for_each(|window| self.alphabet.count(window, -1));
        if let Some(last) = last {
            self.toggle(self.len, last);
            self.toggle(slot, last);
        }
        let slot_count = self.blocks[0].slot_count();
        if self.blocks.len() > self.len.div_ceil(MAX_BLOCK_SLOTS).max(1) {
            self.block_bytes -= self.blocks.pop().map_or(0, |block| block.memory_usage());
        } else if self.len < slot_count / 4 && slot_count > WORD_BITS {
            self.edit_block(0, |block| block.resize(slot_count / 2));
        }
    }

    fn toggle(&mut self, slot: usize, tokens: &Tokens<'_>) {
        self.edit_block(slot / MAX_BLOCK_SLOTS, |block| {
            block.toggle(slot % MAX_BLOCK_SLOTS, tokens)
        });
    }

    fn edit_block(&mut self, index: usize, edit: impl FnOnce(&mut Block)) {
        let block = &mut self.blocks[index];
        self.block_bytes -= block.memory_usage();
        edit(block);
        self.block_bytes += block.memory_usage();
    }

    pub(super) fn memory_usage(&self) -> usize {
        self.blocks.capacity() * size_of::<Block>() + self.block_bytes
    }

    /// Verifies each slot whose tokens may match at the ends of `subject`.
    #[inline(never)]
    pub fn filter_anchored(&self, subject: &[u8], candidates: &mut impl Candidates) -> Flow {
        candidates.count(Event::AnchoredBlock, self.blocks.len());
        for (index, block) in self.blocks.iter().enumerate() {
            with_word_count!(filter_at_ends(block, index * MAX_BLOCK_SLOTS, subject, candidates))?;
        }
        Continue(())
    }

    /// Verifies, once, each slot whose tokens may match somewhere in `haystack`.
    #[inline(never)]
    pub fn filter_unanchored(&self, haystack: &[u8], candidates: &mut impl Candidates) -> Flow {
        let min_len = self.alphabet.min_len();
        let find_starts = |offset| match Optimization::Alphabet.is_enabled() {
            true => self.alphabet.find_starts(&haystack[offset..], min_len),
            false => {
                u64::MAX.unbounded_shr(BATCH_LEN.saturating_sub(haystack.len() - offset) as u32)
            }
        };
        // Few subjects have a second batch, so only the first is shared between blocks.
        let first_starts = find_starts(0);
        let get_starts = |offset| if offset == 0 { first_starts } else { find_starts(offset) };
        for (index, block) in self.blocks.iter().enumerate() {
            let first_slot = index * MAX_BLOCK_SLOTS;
            with_word_count!(filter_at_offsets(
                block, first_slot, haystack, get_starts, candidates
            ))?;
        }
        Continue(())
    }
}

#[cfg(feature = "internals")]
impl Matcher {
    pub(super) fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// Panics unless the matcher holds exactly `tokens`, one in each slot.
    pub(super) fn check_invariants(&self, tokens: &[Tokens<'_>]) {
        assert_eq!(self.block_bytes, self.blocks.iter().map(Block::memory_usage).sum::<usize>());
        let mut emptied = self.clone();
        for (slot, tokens) in tokens.iter().enumerate().rev() {
            emptied.swap_remove(slot, tokens, None);
        }
        let [block] = &emptied.blocks[..] else { panic!("an empty matcher has several blocks") };
        assert!(block.columns.is_empty() && block.occupied == [0]);
        assert!(emptied.alphabet == Alphabet::EMPTY);
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn filter_at_ends<const WORD_COUNT: usize>(
    block: &Block,
    first_slot: usize,
    subject: &[u8],
    candidates: &mut impl Candidates,
) -> Flow {
    let get_byte = |Position { side, distance }| {
        subject.get(side.to_index(distance.into(), subject.len())).copied()
    };
    match block.filter::<WORD_COUNT>(block.occupied.as_chunks().0[0], get_byte) {
        Some(slots) => for_each_slot(&slots, |slot| candidates.verify(first_slot + slot)),
        None => Continue(()),
    }
}

#[inline(never)]
fn filter_at_offsets<const WORD_COUNT: usize>(
    block: &Block,
    first_slot: usize,
    haystack: &[u8],
    get_starts: impl Fn(usize) -> u64,
    candidates: &mut impl Candidates,
) -> Flow {
    let mut undecided: Row<WORD_COUNT> = block.occupied.as_chunks().0[0];
    for batch_start in (0..haystack.len()).step_by(BATCH_LEN) {
        if batch_start == 2 * BATCH_LEN {
            // The haystack is long, so first dropping the entries whose affixes fail saves time.
            for_each_slot(&undecided.clone(), |slot| {
                let is_rejected = !candidates.may_match(first_slot + slot);
                undecided[slot / WORD_BITS] ^= u64::from(is_rejected) << (slot % WORD_BITS);
                Continue(())
            })?;
        }
        if batch_start >= 2 * BATCH_LEN {
            let undecided_count: u32 = undecided.iter().map(|word| word.count_ones()).sum();
            if (undecided_count as usize)
                < FILTER_COST_IN_SEARCHES + FILTER_COST_PER_WORD * WORD_COUNT
            {
                return for_each_slot(&undecided, |slot| candidates.verify(first_slot + slot));
            }
        }
        for offset in iter_set_bits(get_starts(batch_start)) {
            candidates.count(Event::UnanchoredBlock, 1);
            let rest = &haystack[batch_start + offset..];
            let get_byte = |position: Position| rest.get(usize::from(position.distance)).copied();
            if let Some(slots) = block.filter(undecided, get_byte) {
                for_each_slot(&slots, |slot| candidates.verify(first_slot + slot))?;
                undecided = core::array::from_fn(|index| undecided[index] ^ slots[index]);
            }
        }
    }
    Continue(())
}

#[inline(always)]
fn for_each_slot<const WORD_COUNT: usize>(
    slots: &Row<WORD_COUNT>,
    mut f: impl FnMut(usize) -> Flow,
) -> Flow {
    // One branch for each nonzero word is cheaper than one for each word.
    let nonzero_words = slots.iter().rfold(0, |bits, &word| bits << 1 | u64::from(word != 0));
    for index in iter_set_bits(nonzero_words) {
        iter_set_bits(slots[index % WORD_COUNT]).try_for_each(|bit| f(WORD_BITS * index + bit))?;
    }
    Continue(())
}
