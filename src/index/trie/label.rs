//! Edge labels, and the conversion of a pattern's affixes to a path of labels.

use core::ops::Range;
use wide::u8x16;

use crate::index::chunk::{CHUNK_LEN, Side};
use crate::index::config::{
    MAX_LABEL_LEN, MAX_MIXED_LABEL_LEN, MAX_WILDCARD_RUN_LEN, SHORT_LABEL_COUNT,
};
use crate::pattern::{Case, Segment, SegmentBuf};

/// A label's bytes in reading order, with zero for each wildcard token and in the padding. The last
/// byte is the label's length.
#[derive(Clone, Copy, PartialEq)]
#[repr(C, packed(8))]
pub(in crate::index) struct LabelKey(u128);

impl LabelKey {
    /// The key of the first `len` bytes of `chunk`.
    #[inline(always)]
    pub fn new(chunk: u128, len: usize) -> LabelKey {
        LabelKey(chunk & get_prefix_mask(len) | (len as u128) << (8 * MAX_LABEL_LEN))
    }

    #[inline(always)]
    pub fn to_u128(self) -> u128 {
        self.0
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        (self.0 >> (8 * MAX_LABEL_LEN)) as usize
    }
}

/// The mask of the first `len` bytes of a chunk. `len` must be less than the chunk's length.
#[inline(always)]
fn get_prefix_mask(len: usize) -> u128 {
    const ONES_THEN_ZEROS: [[u8; CHUNK_LEN]; 2] = [[0xFF; CHUNK_LEN], [0; CHUNK_LEN]];
    u128::from_le_bytes(
        ONES_THEN_ZEROS.as_flattened()[CHUNK_LEN - len % CHUNK_LEN..].as_chunks().0[0],
    )
}

/// Up to [`MAX_LABEL_LEN`] tokens of one affix. It ends in a literal, unless it has none.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub side: Side,
    /// Has a zero byte for each wildcard token, and `0xFF` for all others and in the padding.
    pub mask: u128,
    pub key: LabelKey,
}

/// The length of the path from the root to a node.
#[derive(Clone, Copy, Default)]
pub(super) struct Depth {
    /// The number of covered tokens of the prefix and of the suffix.
    prefix_len: usize,
    suffix_len: usize,
    label_count: usize,
}

impl Depth {
    #[inline]
    pub fn after(mut self, label: &Label) -> Depth {
        match label.side {
            Side::Forward => self.prefix_len += label.key.len(),
            Side::Reverse => self.suffix_len += label.key.len(),
        }
        self.label_count += 1;
        self
    }
}

/// A pattern's affixes, read as labels.
#[derive(Clone, Copy)]
pub(super) struct Path<'p> {
    affixes: Segment<'p>,
    prefix_len: usize,
    has_star: bool,
}

impl<'p> Path<'p> {
    #[inline(always)]
    pub fn new(segments: &'p SegmentBuf, case: Case) -> Self {
        let (affixes, split_offset) = (segments.affixes(case), segments.split_offset());
        Path {
            affixes,
            prefix_len: split_offset.unwrap_or(affixes.len()),
            has_star: split_offset.is_some(),
        }
    }

    /// The label at `depth`. The prefix's labels come first. Takes O(1) time.
    #[inline(always)]
    pub fn get_label(&self, depth: Depth) -> Option<Label> {
        let is_short = depth.label_count < SHORT_LABEL_COUNT;
        match self.read_label(Side::Forward, depth.prefix_len..self.prefix_len, is_short) {
            None => self.read_label(
                Side::Reverse,
                self.prefix_len..self.affixes.len() - depth.suffix_len,
                is_short,
            ),
            forward => forward,
        }
    }

    /// The label at one `side` of `tokens`. A label that `is_short` has no wildcard token after a
    /// literal.
    #[inline(always)]
    fn read_label(&self, side: Side, tokens: Range<usize>, is_short: bool) -> Option<Label> {
        if tokens.is_empty() {
            return None;
        }
        let (len, mask) = match self.affixes.is_literal() {
            true => (tokens.len().min(MAX_LABEL_LEN), u128::MAX),
            false => get_len_and_mask(&self.affixes.widths()[tokens.clone()], side, is_short)?,
        };
        Some(Label {
            side,
            mask,
            key: LabelKey::new(side.load_chunk(&self.affixes.bytes()[tokens]) & mask, len),
        })
    }

    /// Whether the affixes match every subject that has followed the path to `depth`.
    #[inline(always)]
    pub fn is_proven(&self, depth: Depth) -> bool {
        self.has_star
            && depth.prefix_len + depth.suffix_len == self.affixes.len()
            && !self.affixes.has_class()
    }
}

/// The length and the mask of the label at one `side` of the tokens with these `widths`.
#[inline]
fn get_len_and_mask(widths: &[u8], side: Side, is_short: bool) -> Option<(usize, u128)> {
    let literal_mask =
        u8x16::from_array(side.load_chunk(widths).to_le_bytes()).simd_eq(u8x16::ZERO);
    let literal_bits = literal_mask.to_bitmask() & ((1 << widths.len().min(MAX_LABEL_LEN)) - 1);
    let len = match literal_bits.lowest_one() {
        None => {
            let mut distances = MAX_LABEL_LEN..widths.len().min(MAX_WILDCARD_RUN_LEN);
            distances.find(|&distance| widths[side.to_index(distance, widths.len())] == 0)?;
            MAX_LABEL_LEN
        }
        Some(first) => {
            let run_end = first + (literal_bits >> first).trailing_ones();
            let mixed_bits =
                if is_short { 0 } else { literal_bits & ((1 << MAX_MIXED_LABEL_LEN) - 1) };
            run_end.max(mixed_bits.bit_width()) as usize
        }
    };
    Some((len, u128::from_le_bytes(literal_mask.to_array()) | !get_prefix_mask(len)))
}
