//! The prefilter scan: one pass over a subject for each kind of word in use.

use core::ops::Range;

use super::atom::{Atom, MAX_WORD_LEN, Word};
use super::hits::Hits;
use super::pass::{Haystack, Survivors};
use super::table::AtomTable;
use super::teddy;
use crate::index::chunk::CHUNK_LEN;
use crate::index::config::{
    MAX_INLINE_HITS, MAX_TEDDY_WORD_COUNT, MAX_WINDOW_LEN, MIN_TEDDY_SCAN_LEN, Optimization,
    SCAN_OFFSET_UNIT,
};
use crate::index::sink::{Event, Sink};
use crate::index::window::Window;
use crate::pattern::Case;
use crate::store::iter_set_bits;

/// The bit of one-byte atoms in a mask of lengths.
const SINGLE_BYTE_BIT: u16 = 1 << 1;

/// The state of one scan.
struct Scan<'a, S> {
    table: &'a AtomTable,
    hits: &'a mut Hits,
    sink: &'a mut S,
}

impl AtomTable {
    /// Adds to `hits` every atom that a pattern can have in `range`, the part of `subject` that is
    /// left for infixes. It may skip the atoms whose length has no bit in `len_mask`. Takes
    /// O(`range.len()`) time.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn scan(
        &self,
        subject: &[u8],
        mut range: Range<usize>,
        len_mask: u16,
        hits: &mut Hits,
        sink: &mut impl Sink,
    ) {
        if Optimization::MinScanOffset.is_enabled() {
            range.start += self.offset_mask.trailing_zeros() as usize * SCAN_OFFSET_UNIT;
        }
        if range.is_empty() {
            return;
        }
        let len_mask = self.len_mask
            & if Optimization::GroupLengths.is_enabled() { len_mask } else { u16::MAX };
        let mut scan = Scan { table: self, hits, sink };
        if self.case == Case::Sensitive && subject.len() >= CHUNK_LEN {
            scan.run_passes(Haystack { bytes: subject, range }, 0, len_mask);
        } else {
            scan.run_on_windows(subject, range, len_mask);
        }
    }
}

impl<S: Sink> Scan<'_, S> {
    /// Scans `range` in folded and padded copies, which overlap by a word.
    #[inline(never)]
    fn run_on_windows(
        &mut self,
        subject: &[u8],
        Range { mut start, end }: Range<usize>,
        len_mask: u16,
    ) {
        let mut window = Window::new();
        loop {
            // A surviving word can start before `start`.
            let base = start.saturating_sub(MAX_WORD_LEN);
            let window_end = end.min(base + MAX_WINDOW_LEN);
            window.fill(&subject[base..window_end], self.table.case);
            self.run_passes(
                Haystack { bytes: window.as_slice(), range: start - base..window_end - base },
                base,
                len_mask,
            );
            if window_end == end {
                return;
            }
            start = window_end - (MAX_WORD_LEN - 1);
        }
    }

    /// Scans `haystack`, whose bytes start at offset `base` of the subject.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run_passes(&mut self, mut haystack: Haystack<'_>, base: usize, len_mask: u16) {
        if len_mask & SINGLE_BYTE_BIT != 0 {
            self.find_single_bytes(&haystack, base);
        }
        if haystack.range.len() >= MIN_TEDDY_SCAN_LEN {
            haystack.range.start = self.run_teddy(&haystack, base);
        }
        let (filter, bytes) = (&self.table.filter, haystack.bytes);
        let [short, long, bloom] = filter.select_passes(len_mask).map(usize::from);
        self.sink.count(Event::ShiftOrByte, (short + long) * haystack.range.len());
        self.sink.count(Event::BloomByte, bloom * haystack.range.len());
        filter.scan(&haystack, len_mask, move |survivors| {
            self.confirm_survivors(survivors, bytes, base)
        });
    }

    #[inline(never)]
    fn confirm_survivors(&mut self, survivors: Survivors<'_>, bytes: &[u8], base: usize) {
        let hits = &mut *self.hits;
        survivors.for_each_word(bytes, |word, end| {
            self.table.confirm(word, base + end, hits, self.sink)
        });
    }

    /// Finds the one-byte atoms, which the filter does not hold.
    #[inline(never)]
    fn find_single_bytes(&mut self, haystack: &Haystack<'_>, base: usize) {
        let (bytes, base) = (&haystack.bytes[haystack.range.clone()], base + haystack.range.start);
        self.sink.count(Event::SingleByteScan, bytes.len());
        let mut find_atom = |(byte, atom)| {
            if let Some(offset) = memchr::memchr(byte, bytes) {
                self.hits.insert(atom, base + offset + 1, true);
            }
        };
        if let [only] = self.table.single_bytes[..] {
            return find_atom(only);
        }
        let mut is_present = [false; 256];
        bytes.iter().for_each(|&byte| is_present[usize::from(byte)] = true);
        for batch in self.table.single_bytes.chunks(64) {
            let found = batch.iter().rfold(0u64, |found, &(byte, _)| {
                found << 1 | u64::from(is_present[usize::from(byte)])
            });
            iter_set_bits(found).for_each(|index| find_atom(batch[index]));
        }
    }

    /// Scans the start of `haystack` with Teddy, if that suits the words. Returns the offset from
    /// which the filter must continue. The filter is faster where occurrences are dense.
    #[inline(never)]
    fn run_teddy(&mut self, Haystack { bytes, range }: &Haystack<'_>, base: usize) -> usize {
        let table = self.table;
        let words = || {
            table
                .slab
                .iter()
                .flat_map(|record| record.atom.iter_words())
                .filter(|word| word.len() > 1)
        };
        if Optimization::Teddy.is_enabled()
            && (1..=MAX_TEDDY_WORD_COUNT).contains(&(table.words.len() - table.word_counts[1]))
            && let Some(searcher) = table.teddy.get_or_count(range.len(), words)
        {
            let confirm_prefixes = |start, longest_len| {
                let hits = &mut *self.hits;
                for len in (2..=longest_len).filter(|&len| table.word_counts[len] > 0) {
                    let word = Atom::from_literal(&bytes[start..start + len]).first_word();
                    table.confirm(word, base + start + len, hits, self.sink);
                }
            };
            let end =
                teddy::scan(searcher, bytes, range.clone(), MAX_INLINE_HITS, confirm_prefixes)
                    .unwrap_or(range.end);
            self.sink.count(Event::TeddyByte, end - range.start);
            return end;
        }
        range.start
    }
}

impl AtomTable {
    /// Adds the atoms of `word`, which ends at offset `end` of the subject, to `hits`.
    #[inline(always)]
    fn confirm(&self, word: Word, end: usize, hits: &mut Hits, sink: &mut impl Sink) {
        sink.count(Event::AtomLookup, 1);
        let Some(slot) = self.find_word(word) else { return };
        if let Some(atom) = slot.class_atom {
            sink.count(Event::ClassAtomHit, 1);
            hits.insert(atom, end, false);
        }
        if let Some(atom) = slot.literal_atom {
            hits.insert(atom, end, false);
        }
    }
}
