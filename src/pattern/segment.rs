//! The tokens of a compiled pattern between two stars, and their anchored match.

use core::ops::Range;

use super::byte_set::{ByteRange, ByteSet};
use super::case::Case;
use super::simd::{ALL_LANES, eq_bytes, eq_folded, load, range_mask};

/// An encoded class that is not a single [`ByteRange`]: its token index, then its [`ByteSet`].
pub(super) type SparseClass = [u8; INDEX_SIZE + 32];
const INDEX_SIZE: usize = size_of::<u32>();

pub(super) fn encode_sparse_class(index: usize, set: ByteSet) -> SparseClass {
    let mut class = [0; _];
    class[..INDEX_SIZE].copy_from_slice(&(index as u32).to_le_bytes());
    class[INDEX_SIZE..].copy_from_slice(&set.to_bytes());
    class
}

#[inline]
fn sparse_index(class: &SparseClass) -> usize {
    u32::from_le_bytes(class.as_chunks().0[0]) as usize
}

#[inline]
fn sparse_set(class: &SparseClass) -> ByteSet {
    ByteSet::from_bytes(class.last_chunk().expect("a SparseClass ends with a 32-byte set"))
}

/// Returns `sparse_set(class).contains(byte)` without copying the set.
#[inline(always)]
fn sparse_contains(class: &SparseClass, byte: u8) -> bool {
    class[INDEX_SIZE + usize::from(byte / 8)] >> (byte % 8) & 1 == 1
}

/// A sequence of tokens that each match one byte.
///
/// Token `i` matches a byte if the [`ByteRange`] of `lows[i]` and `widths[i]` contains the folded
/// byte, and the token's entry in `sparse`, if any, contains the unfolded byte.
///
/// Invariant: `widths` is as long as `lows`, or is empty, which means all zeros. A token of width 0
/// is a *literal*, and has no entry in `sparse`. Any other token is a *wildcard token*.
#[derive(Clone, Copy)]
pub(crate) struct Segment<'p> {
    pub(super) lows: &'p [u8],
    pub(super) widths: &'p [u8],
    pub(super) sparse: &'p [SparseClass],
    /// The index that the entries of `sparse` use for token 0.
    pub(super) start: usize,
    pub(super) case: Case,
}

impl<'p> Segment<'p> {
    /// Returns the segment that matches exactly `bytes`.
    #[inline]
    pub fn literal(bytes: &'p [u8]) -> Self {
        Segment { lows: bytes, widths: &[], sparse: &[], start: 0, case: Case::Sensitive }
    }

    /// Returns the segment of `len` tokens whose [encoding](Self::encode) is `bytes`.
    #[inline(always)]
    pub(super) fn decode(bytes: &'p [u8], len: usize, case: Case) -> Self {
        let (lows, rest) = bytes.split_at(len);
        let (widths, sparse) = rest.split_at(len.min(rest.len()));
        Segment { lows, widths, sparse: sparse.as_chunks().0, start: 0, case }
    }

    /// Calls `append` with `lows`, `widths` and `sparse`.
    #[inline(always)]
    pub(super) fn encode(self, mut append: impl FnMut(&[u8])) {
        append(self.lows);
        if !self.is_literal() {
            append(self.widths);
            for class in self.sparse {
                append(&encode_sparse_class(sparse_index(class) - self.start, sparse_set(class)));
            }
        }
    }

    #[inline(always)]
    pub(super) fn encoded_size(self) -> usize {
        self.lows.len() + self.widths.len() + self.sparse.as_flattened().len()
    }

    #[inline]
    pub fn len(self) -> usize {
        self.lows.len()
    }

    #[inline(always)]
    pub fn slice(self, tokens: Range<usize>) -> Segment<'p> {
        let lows = &self.lows[tokens.clone()];
        if self.is_literal() {
            return Segment { lows, widths: &[], sparse: &[], ..self };
        }
        let count_before =
            |i| self.sparse.partition_point(|class| sparse_index(class) < self.start + i);
        let sparse = &self.sparse[count_before(tokens.start)..count_before(tokens.end)];
        let start = self.start + tokens.start;
        Segment { lows, widths: &self.widths[tokens], sparse, start, case: self.case }
    }

    /// Returns a byte for each token, which is meaningful only for literals.
    #[inline]
    pub fn bytes(self) -> &'p [u8] {
        self.lows
    }

    /// Returns each token's width, which is 0 only for a literal. May be empty if all are literals.
    #[inline]
    pub fn widths(self) -> &'p [u8] {
        self.widths
    }

    /// Returns whether the segment, and any segment that it was sliced from, has only literals.
    #[inline]
    pub fn is_literal(self) -> bool {
        self.widths.is_empty()
    }

    /// Returns whether matching the segment is a plain byte comparison.
    #[inline]
    pub(super) fn is_case_sensitive_literal(self) -> bool {
        self.is_literal() && self.case == Case::Sensitive
    }

    /// Returns the range of each run of literals between two wildcard tokens, empty runs included.
    #[inline]
    pub fn iter_runs(self) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        self.widths.split(|&width| width != 0).map(move |widths| {
            let run = start..if self.is_literal() { self.len() } else { start + widths.len() };
            start = run.end + 1;
            run
        })
    }

    #[inline]
    pub fn is_literal_at(self, i: usize) -> bool {
        self.range_at(i).width == 0
    }

    /// Returns whether token `i` matches every byte.
    #[inline]
    pub fn is_any_at(self, i: usize) -> bool {
        self.range_at(i).width == u8::MAX && self.sparse_at(i).is_none()
    }

    /// Returns whether token `i` matches only `self.bytes()[i]`. A case-insensitive letter does
    /// not.
    pub fn is_exact_at(self, i: usize) -> bool {
        self.byte_set_at(i).len() == 1
    }

    /// Returns whether some wildcard token rejects at least one byte.
    #[inline]
    pub fn has_class(self) -> bool {
        !self.sparse.is_empty() || self.widths.iter().any(|&width| !matches!(width, 0 | u8::MAX))
    }

    #[inline]
    pub(super) fn range_at(self, i: usize) -> ByteRange {
        ByteRange { low: self.lows[i], width: self.widths.get(i).copied().unwrap_or(0) }
    }

    #[inline]
    fn sparse_at(self, i: usize) -> Option<&'p SparseClass> {
        Some(&self.sparse[self.sparse.binary_search_by_key(&(self.start + i), sparse_index).ok()?])
    }

    /// Returns the bytes that token `i` matches.
    #[inline]
    pub fn byte_set_at(self, i: usize) -> ByteSet {
        match (self.sparse_at(i), self.case) {
            (Some(class), _) => sparse_set(class),
            (None, Case::Sensitive) => self.range_at(i).into(),
            (None, Case::Insensitive) => ByteSet::from(self.range_at(i)).unfolded(),
        }
    }

    /// Returns the [`ByteSet::split_masks`] of the bytes that token `i` matches.
    #[inline]
    pub fn split_masks(self, i: usize) -> (u32, u8) {
        let is_range = self.sparse.is_empty() && self.case == Case::Sensitive;
        if is_range { self.range_at(i).split_masks() } else { self.byte_set_at(i).split_masks() }
    }

    /// Returns whether the segment matches `window`, which must have the segment's length.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn matches(self, window: &[u8]) -> bool {
        self.matches_ranges(0..self.len(), window) && self.matches_sparse_classes(|i| window[i])
    }

    /// Returns whether the tokens before `split_offset` match the start of `window`, and the other
    /// tokens match its end. `window` must be at least as long as the segment.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn matches_split(self, split_offset: usize, window: &[u8]) -> bool {
        let (suffix, gap_len) = (split_offset..self.len(), window.len() - self.len());
        self.matches_ranges(0..split_offset, &window[..split_offset])
            && (suffix.is_empty() || self.matches_ranges(suffix, &window[split_offset + gap_len..]))
            && self
                .matches_sparse_classes(|i| window[if i < split_offset { i } else { i + gap_len }])
    }

    /// Returns whether each sparse class contains `byte(i)`, where `i` is its token index.
    #[inline(always)]
    fn matches_sparse_classes(self, byte: impl Fn(usize) -> u8) -> bool {
        self.sparse
            .iter()
            .all(|class| sparse_contains(class, byte(sparse_index(class) - self.start)))
    }

    /// Returns whether the byte ranges of `tokens` match `window`, which must have the same length.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn matches_ranges(self, tokens: Range<usize>, window: &[u8]) -> bool {
        let lows = &self.lows[tokens.clone()];
        if self.is_literal() {
            let is_exact = self.case == Case::Sensitive;
            return if is_exact { eq_bytes(lows, window) } else { eq_folded(lows, window) };
        }
        let (widths, window) = (&self.widths[tokens], &window[..lows.len()]);
        match window.len() {
            16.. => matches_ranges_simd::<16>(lows, widths, window, self.case),
            8.. => matches_ranges_simd::<8>(lows, widths, window, self.case),
            4.. => matches_ranges_simd::<4>(lows, widths, window, self.case),
            _ => (lows.iter().zip(widths).zip(window)).all(|((&low, &width), &byte)| {
                ByteRange { low, width }.contains(self.case.fold(byte))
            }),
        }
    }
}

/// Tests `N` byte ranges at a time. The three slices must have equal lengths.
#[cfg_attr(not(debug_assertions), inline(always))]
fn matches_ranges_simd<const N: usize>(
    lows: &[u8],
    widths: &[u8],
    window: &[u8],
    case: Case,
) -> bool {
    let matches = |offset| range_mask_at::<N>(lows, widths, window, offset, case);
    let last = window.len() - N;
    let ends_mask = range_mask_at::<N>(lows, widths, window, 0, case)
        & range_mask_at::<N>(lows, widths, window, last, case);
    ends_mask == ALL_LANES && (N < 16 || (1..last.div_ceil(N)).all(|i| matches(i * N) == ALL_LANES))
}

/// Returns a bitmask of the `N` tokens from `offset` that match. Lanes `N..16` are always set.
#[inline(always)]
fn range_mask_at<const N: usize>(
    lows: &[u8],
    widths: &[u8],
    window: &[u8],
    offset: usize,
    case: Case,
) -> u32 {
    range_mask(
        case.fold_vector(load::<N>(window, offset)),
        load::<N>(lows, offset),
        load::<N>(widths, offset),
    )
}
