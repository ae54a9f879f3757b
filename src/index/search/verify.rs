//! The verifier, which decides whether one candidate matches.

use arrayvec::ArrayVec;
use core::ops::ControlFlow::Continue;
use core::ops::Range;

use super::finder::Finder;
use crate::index::atoms::{Hit, MAX_WORD_LEN};
use crate::index::config::CANDIDATE_BATCH_LEN;
use crate::index::entry::Entry;
use crate::index::forest::Check;
use crate::index::records::Records;
use crate::index::sink::{Event, Flow, Sink};
use crate::pattern::{Infixes, SegmentBuf};

pub(super) struct Verifier<'a, S> {
    pub records: &'a Records,
    pub finder: Finder<'a>,
    /// The range of the subject between the labels that lead to the present entries.
    pub uncovered: Range<usize>,
    /// Infixes that end after this offset are ignored.
    pub end_limit: usize,
    pub sink: &'a mut S,
}

impl<'a, S: Sink> Verifier<'a, S> {
    /// Reports each of `entries` that matches.
    #[inline(never)]
    pub fn verify_all(&mut self, entries: &[Entry]) -> Flow {
        for &entry in entries {
            if entry.has_infixes() {
                self.verify_with_infixes(entry)?;
            } else if entry.has_proven_affixes() || self.test_affixes(entry).is_some() {
                self.sink.report(entry.id())?;
            }
        }
        Continue(())
    }

    #[inline(never)]
    pub fn verify_with_infixes(&mut self, entry: Entry) -> Flow {
        self.verify_infixes(entry, self.records.get_infixes(entry.id()))
    }

    /// Verifies up to [`CANDIDATE_BATCH_LEN`] entries with infixes.
    #[inline(never)]
    pub fn verify_batch(&mut self, entries: &[Entry]) -> Flow {
        // `is_empty` reads the first infix. These reads are independent, so their cache misses overlap.
        let mut batch = ArrayVec::<_, CANDIDATE_BATCH_LEN>::new();
        for &entry in entries {
            let infixes = self.records.get_infixes(entry.id());
            if !infixes.is_empty() {
                batch.push((entry, infixes));
            }
        }
        for (entry, infixes) in &batch {
            self.verify_infixes(*entry, infixes.clone())?;
        }
        Continue(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn verify_infixes(&mut self, entry: Entry, infixes: Infixes<'_>) -> Flow {
        match self.get_infix_range(entry) {
            Some(range) if self.finder.find_all(infixes, range.clone(), self.sink) => {
                self.sink.report(entry.id())
            }
            _ => Continue(()),
        }
    }

    /// The range that the affixes of `entry` leave for its infixes, if they match.
    #[inline(always)]
    pub fn get_infix_range(&mut self, entry: Entry) -> Option<Range<usize>> {
        let range = if entry.has_proven_affixes() {
            self.uncovered.clone()
        } else {
            self.find_infix_window(entry)?
        };
        Some(range.start..range.end.min(self.end_limit))
    }

    #[inline(never)]
    fn find_infix_window(&mut self, entry: Entry) -> Option<Range<usize>> {
        Some(self.test_affixes(entry)?.infix_window(self.finder.subject.len()))
    }

    /// The segments of `entry`, if their affixes match.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn test_affixes(&mut self, entry: Entry) -> Option<&'a SegmentBuf> {
        self.sink.count(Event::AffixTest, 1);
        let segments = self.records.get_segments(entry.id());
        segments.matches_affixes(self.finder.subject, self.finder.case).then_some(segments)
    }

    /// Reports `entry` if it matches. It has one infix, in which the atom of `hit` ends at
    /// `end_offset`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn verify_at_hit(
        &mut self,
        entry: Entry,
        hit: &Hit,
        end_offset: usize,
        check: Check,
    ) -> Flow {
        let Some(range) = self.get_infix_range(entry) else { return Continue(()) };
        self.sink.count(Event::OffsetTest, 1);
        let Finder { subject, case, .. } = self.finder;
        if hit.end >= range.start + end_offset
            && hit.end <= range.end
            && match check {
                Check::Whole => true,
                Check::PrecedingByte(byte)
                    if byte != case.fold(subject[hit.end - MAX_WORD_LEN - 1]) =>
                {
                    false
                }
                _ => self.matches_at(entry, hit.end - end_offset..range.end),
            }
        {
            return self.sink.report(entry.id());
        }
        if hit.may_repeat { self.verify_with_infixes(entry) } else { Continue(()) }
    }

    /// Whether the only infix of `entry` matches at the start of `range`.
    #[inline(never)]
    fn matches_at(&self, entry: Entry, range: Range<usize>) -> bool {
        self.records.get_infixes(entry.id()).next().is_some_and(|infix| {
            self.finder.subject[range].get(..infix.len()).is_some_and(|bytes| infix.matches(bytes))
        })
    }
}
