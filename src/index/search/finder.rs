//! The search for one infix in a range of the subject.

use alloc::boxed::Box;
use core::ops::Range;
use wide::u8x16;

use super::suffix_index::SuffixIndex;
use crate::index::chunk::CHUNK_LEN;
use crate::index::config::{
    MAX_SUFFIX_LOOKUP_COUNT, MAX_WINDOW_LEN, MIN_INDEXED_RANGE_LEN, Optimization,
    SUFFIX_INDEX_SEARCH_BUDGET, SUFFIX_KEY_LEN,
};
use crate::index::sink::{Event, Sink};
use crate::index::window::{PADDING_LEN, Window};
use crate::pattern::{Case, Infixes, Segment, ShortInfix, range_mask};
use crate::store::iter_set_bits;

/// Finds infixes in one subject, and switches to a suffix index once that amortizes its cost.
pub(super) struct Finder<'s> {
    pub subject: &'s [u8],
    /// Holds `subject` once [`Finder::fill_window`] has succeeded.
    window: Window,
    pub case: Case,
    /// The number of bytes that general searches have covered.
    searched_len: usize,
    suffix_index: Option<Box<SuffixIndex<'s>>>,
}

impl<'s> Finder<'s> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(subject: &'s [u8], case: Case) -> Self {
        Finder { subject, window: Window::new(), case, searched_len: 0, suffix_index: None }
    }

    /// Copies the subject to `window` on the first call, and returns whether it fits.
    #[inline(always)]
    fn fill_window(&mut self) -> bool {
        let fits = self.subject.len() <= MAX_WINDOW_LEN;
        if fits && self.window.as_slice().is_empty() {
            self.window.fill(self.subject, self.case);
        }
        fits
    }

    /// Whether `infixes` occur in order within `range`. Taking each infix at its leftmost
    /// occurrence leaves the most bytes for the later ones.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn find_all(
        &mut self,
        mut infixes: Infixes<'_>,
        range: Range<usize>,
        sink: &mut impl Sink,
    ) -> bool {
        let Range { mut start, end } = range;
        let is_near = Optimization::NearSearch.is_enabled() && self.fill_window();
        loop {
            if is_near && start <= end {
                let mut rest = &self.window.as_slice()[start..end + PADDING_LEN];
                while let Some(infix) = infixes.next_short() {
                    sink.count(Event::InfixSearch, 1);
                    let Some(later) = find_short(&infix, rest) else { return false };
                    rest = later;
                }
                start = end + PADDING_LEN - rest.len();
            }
            if infixes.is_empty() {
                return true;
            }
            // The copy lets `infixes` stay in registers.
            let mut rest = infixes.clone();
            let Some(found_end) = self.find_next(&mut rest, start..end, sink) else { return false };
            (start, infixes) = (found_end, rest);
        }
    }

    /// Consumes one of `infixes`, and returns the end offset of its leftmost occurrence in `range`.
    #[inline(never)]
    fn find_next(
        &mut self,
        infixes: &mut Infixes<'_>,
        range: Range<usize>,
        sink: &mut impl Sink,
    ) -> Option<usize> {
        sink.count(Event::InfixSearch, 1);
        let infix = infixes.next()?;
        Some(self.find(infix, range, sink)? + infix.len())
    }

    /// The start offset of the leftmost occurrence of `infix` within `range`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find(
        &mut self,
        infix: Segment<'_>,
        mut range: Range<usize>,
        sink: &mut impl Sink,
    ) -> Option<usize> {
        if range.len() < infix.len() {
            return None;
        }
        let subject = self.subject;
        if range.len() >= MIN_INDEXED_RANGE_LEN
            && self.searched_len / SUFFIX_INDEX_SEARCH_BUDGET >= subject.len()
            && u32::try_from(subject.len()).is_ok()
            && let Some(run) = find_longest_run(infix)
        {
            let suffix_index = self.suffix_index.get_or_insert_with(|| {
                sink.count(Event::IndexedByte, subject.len());
                Box::new(SuffixIndex::new(subject, self.case))
            });
            for _ in 0..MAX_SUFFIX_LOOKUP_COUNT {
                sink.count(Event::SuffixLookup, 1);
                let start = suffix_index
                    .find(&infix.bytes()[run.clone()], range.start + run.start)?
                    - run.start;
                if infix.matches(subject[..range.end].get(start..start + infix.len())?) {
                    return Some(start);
                }
                range.start = start + 1;
            }
        }
        let distance = infix.find(&subject[range.clone()]);
        let covered_len = distance.map_or(range.len(), |distance| distance + infix.len());
        sink.count(Event::SearchedByte, covered_len);
        self.searched_len = self.searched_len.saturating_add(covered_len);
        Some(range.start + distance?)
    }
}

impl Drop for Finder<'_> {
    /// Keeps the suffix index's destructor out of line, so that a search with none makes no call.
    #[inline(always)]
    fn drop(&mut self) {
        #[cold]
        #[inline(never)]
        fn drop_cold(_: Box<SuffixIndex<'_>>) {}

        self.suffix_index.take().into_iter().for_each(drop_cold);
    }
}

/// The longest run of literals in `infix`, truncated to the suffix index's key length.
fn find_longest_run(infix: Segment<'_>) -> Option<Range<usize>> {
    let mut longest = infix.iter_runs().max_by_key(Range::len)?;
    longest.end = longest.end.min(longest.start + SUFFIX_KEY_LEN);
    (!longest.is_empty()).then_some(longest)
}

/// Returns the rest of `haystack` after the leftmost occurrence of `infix`, which must end before the
/// last [`PADDING_LEN`] bytes. The infix's first and last bytes are tested at 32 offsets at a time,
/// with no branch on its length or on that of `haystack`.
#[inline(always)]
fn find_short<'h>(infix: &ShortInfix<'_>, mut haystack: &'h [u8]) -> Option<&'h [u8]> {
    let last_index = (infix.len - 1) % CHUNK_LEN;
    let (first_byte, last_byte) =
        (u8x16::splat(infix.lows[0]), u8x16::splat(infix.lows[last_index]));
    while let Some(block) = haystack.first_chunk::<{ PADDING_LEN + 1 }>() {
        let load = |offset: usize| u8x16::from_array(block[offset..].as_chunks().0[0]);
        let probe = |offset| {
            (load(offset).simd_eq(first_byte) & load(offset + last_index).simd_eq(last_byte))
                .to_bitmask()
        };
        for offset in iter_set_bits(probe(0) | probe(CHUNK_LEN) << CHUNK_LEN) {
            let matching = range_mask(load(offset), u8x16::from_array(*infix.lows), infix.widths);
            if matching.trailing_ones() as usize > last_index {
                return Some(&haystack[offset + last_index + 1..])
                    .filter(|rest| rest.len() >= PADDING_LEN);
            }
        }
        haystack = &haystack[2 * CHUNK_LEN..];
    }
    None
}
