//! A pass of a filter over a subject, and the words that it does not rule out.

use core::ops::Range;

use super::atom::{MAX_WORD_LEN, Word};
use crate::index::chunk::CHUNK_LEN;
use crate::store::iter_set_bits;

/// The number of offsets that one step of a pass covers.
pub(super) const STEP_LEN: usize = 8;

/// For each bit of a survivor's byte, the [masks](Word::get_mask_and_tag) of its word length.
pub(super) struct Lengths([(u64, u64); 8]);

impl Lengths {
    /// Every bit represents 8 bytes.
    pub const LONGEST: Lengths = Lengths([(u64::MAX, 0); 8]);

    /// The bits represent `min_len` and each further length, and the remaining bits `max_len`.
    pub fn new(min_len: usize, max_len: usize) -> Lengths {
        Lengths(core::array::from_fn(|bit| Word::get_mask_and_tag(max_len.min(min_len + bit))))
    }
}

/// The words that one step of a pass has not ruled out.
#[derive(Clone, Copy)]
pub(super) struct Survivors<'l> {
    /// A byte for each offset, with a bit for each kind of word that may end there.
    bits: u64,
    /// The offset of the lowest byte of `bits`.
    first_end: usize,
    lengths: &'l Lengths,
}

/// The bytes that a pass reads, and the range of them in which it finds words.
///
/// Invariant: `bytes` is folded and has at least a chunk, and `range` is within it.
pub(super) struct Haystack<'h> {
    pub bytes: &'h [u8],
    pub range: Range<usize>,
}

/// Runs a pass over each gram of `gram_len` bytes in `haystack`, and calls `confirm` for each step
/// that has survivors.
///
/// `run_step` receives the bytes of [`STEP_LEN`] consecutive grams, and returns a byte for each gram.
/// The last step must not overrun `haystack`, so it may repeat some grams of the previous step. Their
/// number is the second argument.
#[inline(always)]
pub(super) fn run_pass(
    Haystack { bytes, range }: &Haystack<'_>,
    (gram_len, lengths): (usize, &Lengths),
    mut run_step: impl FnMut(&[u8], usize) -> u64,
    mut confirm: impl FnMut(Survivors<'_>),
) {
    let step_size = STEP_LEN + gram_len - 1;
    debug_assert!(step_size <= CHUNK_LEN);
    let (mut rest, mut first_end) = (&bytes[range.clone()], range.start + gram_len);
    while rest.len() > step_size {
        let bits = run_step(&rest[..step_size], 0);
        if bits != 0 {
            confirm(Survivors { bits, first_end, lengths })
        }
        (rest, first_end) = (&rest[STEP_LEN..], first_end + STEP_LEN);
    }
    if rest.len() >= gram_len {
        let start = (first_end - gram_len).min(bytes.len() - step_size);
        let repeated_count = first_end - gram_len - start;
        let bits = run_step(&bytes[start..][..step_size], repeated_count) >> (8 * repeated_count);
        let bits = bits & u64::MAX >> (8 * (step_size - rest.len()));
        if bits != 0 {
            confirm(Survivors { bits, first_end, lengths })
        }
    }
}

impl Survivors<'_> {
    /// Calls `f` with each surviving word and its end offset in `bytes`, which are those of the pass.
    #[inline(always)]
    pub fn for_each_word(self, bytes: &[u8], mut f: impl FnMut(Word, usize)) {
        let Some(&first_bytes) = bytes.first_chunk() else { return };
        for bit in iter_set_bits(self.bits) {
            let end = self.first_end + bit / 8;
            let last_bytes = match bytes.get(..end).and_then(<[u8]>::last_chunk) {
                Some(&last_bytes) => u64::from_le_bytes(last_bytes),
                None => u64::from_le_bytes(first_bytes)
                    .wrapping_shl(8 * MAX_WORD_LEN.wrapping_sub(end) as u32),
            };
            let (mask, tag) = self.lengths.0[bit % 8];
            f(Word(last_bytes & mask | tag), end);
        }
    }
}
