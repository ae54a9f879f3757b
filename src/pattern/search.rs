//! Substring search for a segment.
//!
//! A SIMD prefilter tests two tokens, the *probes*, at up to 32 offsets at once, and the whole
//! segment is verified only where both match. The prefilter needs no setup, so it is fastest on
//! short subjects. Long or adversarial input falls back to `memmem` or Shift-And, which cost more
//! to set up and have a better worst case.

use wide::u8x16;

use super::byte_set::ByteRange;
use super::case::{CASE_BIT, Case};
use super::segment::Segment;
use super::shift_and;
use super::simd::{load, range_mask};

/// The number of offsets probed in one iteration.
const BLOCK_LEN: usize = 32;
/// The distance over which `memmem`'s wider vectors repay its setup.
const MEMMEM_MIN_DISTANCE: usize = 1024;
/// The number of tokens at each end of a segment from which a probe is chosen.
const PROBE_CANDIDATES: usize = 8;
/// The cost of a false positive beyond its length, mostly a branch misprediction. All costs are in
/// bytes compared.
const FALSE_POSITIVE_COST: usize = 96;
/// The fallback's costs: for setup, per token, and per haystack byte.
const FALLBACK_SETUP_COST: usize = 2048;
const FALLBACK_TOKEN_COST: usize = 64;
const FALLBACK_BYTE_COST: usize = 3;

impl Segment<'_> {
    /// Returns the offset of the leftmost occurrence in `haystack`. The segment must not be empty.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn find(self, haystack: &[u8]) -> Option<usize> {
        match (self.is_literal(), self.case) {
            (true, Case::Sensitive) => find_literal(self.lows, haystack),
            (true, Case::Insensitive) => find_folded(self.lows, haystack),
            (false, _) => self.find_with_wildcards(haystack),
        }
    }

    fn find_with_wildcards(&self, haystack: &[u8]) -> Option<usize> {
        // The narrowest token near each end is the most selective.
        let (last, width) = (self.len() - 1, |&i: &usize| self.widths[i]);
        let front = (0..=last / 2).take(PROBE_CANDIDATES).min_by_key(width)?;
        let back = (last.div_ceil(2)..=last).rev().take(PROBE_CANDIDATES).min_by_key(width)?;
        let probes = [front, back].map(|token| {
            let (range, or_mask) = self.probe_at(token);
            let [low, width, or_mask] = [range.low, range.width, or_mask].map(u8x16::splat);
            (token, move |bytes| range_mask(bytes | or_mask, low, width))
        });
        find_with_probes(|| *self, haystack, probes)
    }

    /// Returns a range and an OR mask. Each byte that token `i` matches is in the range once the
    /// mask is applied.
    #[inline(always)]
    fn probe_at(self, i: usize) -> (ByteRange, u8) {
        let range = self.range_at(i);
        let has_letters = range.contains(b'a') || range.low.is_ascii_lowercase();
        if self.case == Case::Sensitive || !has_letters {
            (range, 0)
        } else if range.low.is_ascii_lowercase() && range.width <= b'z' - range.low {
            (range, CASE_BIT)
        } else {
            (ByteRange::ANY, 0)
        }
    }

    /// Searches from offset `from`, at a cost that is independent of false positives.
    #[cold]
    fn find_fallback(self, haystack: &[u8], from: usize) -> Option<usize> {
        let rest = &haystack[from..];
        let found = if self.is_case_sensitive_literal() {
            memchr::memmem::find(rest, self.lows)
        } else {
            shift_and::find(self, rest)
        };
        found.map(|offset| from + offset)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn find_literal(needle: &[u8], haystack: &[u8]) -> Option<usize> {
    match needle {
        // Without this case, hundreds of one-byte infixes cost more than a naive loop.
        [byte] if haystack.first() == Some(byte) => Some(0),
        [byte] => memchr::memchr(*byte, haystack),
        _ => find_bytes(needle, haystack),
    }
}

fn find_bytes(needle: &[u8], haystack: &[u8]) -> Option<usize> {
    let probe = |token: usize| (token, exact_probe(needle[token]));
    let last = needle.len().checked_sub(1)?;
    find_with_probes(|| Segment::literal(needle), haystack, [probe(0), probe(last)])
}

/// Like [`find_bytes`], in case-insensitive mode.
fn find_folded(needle: &[u8], haystack: &[u8]) -> Option<usize> {
    let probe = |token: usize| (token, nocase_probe(needle[token]));
    let segment = || Segment { case: Case::Insensitive, ..Segment::literal(needle) };
    let last = needle.len().checked_sub(1)?;
    find_with_probes(segment, haystack, [probe(0), probe(last)])
}

#[inline(always)]
fn exact_probe(byte: u8) -> impl Fn(u8x16) -> u32 {
    let byte = u8x16::splat(byte);
    move |bytes| bytes.simd_eq(byte).to_bitmask()
}

/// Returns a probe for `byte` in either case. A non-letter has one false positive, `byte ^
/// CASE_BIT`.
#[inline(always)]
fn nocase_probe(byte: u8) -> impl Fn(u8x16) -> u32 {
    let [byte, bit] = [byte | CASE_BIT, CASE_BIT].map(u8x16::splat);
    move |bytes| (bytes | bit).simd_eq(byte).to_bitmask()
}

/// Finds `segment()` in `haystack`. Each probe is a token index and a function that returns a
/// bitmask of the lanes that may match that token.
#[cfg_attr(not(debug_assertions), inline(always))]
fn find_with_probes<'p>(
    segment: impl Fn() -> Segment<'p>,
    haystack: &[u8],
    [(front, probe_front), (back, probe_back)]: [(usize, impl Fn(u8x16) -> u32); 2],
) -> Option<usize> {
    let len = segment().len();
    let offset_count = haystack.len().checked_sub(len)? + 1;
    let (fronts, backs) = (&haystack[front..][..offset_count], &haystack[back..][..offset_count]);
    let (mut next, mut wasted_cost) = (0, 0);
    loop {
        // A bitmask of the next `BLOCK_LEN` or fewer offsets at which both probes match.
        let (fronts, backs) = (&fronts[next..], &backs[next..]);
        let mut candidates = match fronts.len() {
            BLOCK_LEN.. => {
                probe_front(load::<16>(fronts, 0)) & probe_back(load::<16>(backs, 0))
                    | (probe_front(load::<16>(fronts, 16)) & probe_back(load::<16>(backs, 16)))
                        << 16
            }
            16.. => probe_overlapping::<16>(fronts, backs, &probe_front, &probe_back),
            8.. => probe_overlapping::<8>(fronts, backs, &probe_front, &probe_back),
            4.. => probe_overlapping::<4>(fronts, backs, &probe_front, &probe_back),
            remaining => (1 << remaining) - 1,
        };
        while candidates != 0 {
            let offset = next + candidates.trailing_zeros() as usize;
            if segment().matches(&haystack[offset..offset + len]) {
                return Some(offset);
            }
            wasted_cost += len + FALSE_POSITIVE_COST;
            if wasted_cost
                > FALLBACK_SETUP_COST + FALLBACK_TOKEN_COST * len + FALLBACK_BYTE_COST * offset
            {
                return segment().find_fallback(haystack, offset);
            }
            candidates &= candidates - 1;
        }
        next += BLOCK_LEN;
        if next >= offset_count {
            return None;
        }
        if next == MEMMEM_MIN_DISTANCE && segment().is_case_sensitive_literal() {
            return segment().find_fallback(haystack, next);
        }
    }
}

/// Probes `N` to `2 * N` offsets with two overlapping loads, so that no load overruns the slices.
#[cfg_attr(not(debug_assertions), inline(always))]
fn probe_overlapping<const N: usize>(
    fronts: &[u8],
    backs: &[u8],
    probe_front: impl Fn(u8x16) -> u32,
    probe_back: impl Fn(u8x16) -> u32,
) -> u32 {
    let (last, lanes) = (fronts.len() - N, (1 << N) - 1);
    let first = probe_front(load::<N>(fronts, 0)) & probe_back(load::<N>(backs, 0));
    let second = probe_front(load::<N>(fronts, last)) & probe_back(load::<N>(backs, last));
    first & lanes | (second & lanes) << last
}
