//! The search through the entry sets of a node.

use core::ops::Range;

use super::verify::Verifier;
use crate::index::bitvector::{Candidates, EntrySet, Layout, Matcher};
use crate::index::entry::Entry;
use crate::index::sink::{Event, Flow, Sink};

/// Reports the matching entries of `sets`.
#[inline]
pub(super) fn search_sets<S: Sink>(sets: &[EntrySet], verifier: &mut Verifier<'_, S>) -> Flow {
    sets.iter().try_for_each(|set| match &set.matcher {
        None => verifier.verify_all(&set.entries),
        Some(matcher) => filter_set(set, matcher, verifier),
    })
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn filter_set<S: Sink>(set: &EntrySet, matcher: &Matcher, verifier: &mut Verifier<'_, S>) -> Flow {
    let (subject, Range { start, end }) = (verifier.finder.subject, verifier.uncovered.clone());
    let haystack = subject.get(start..end.min(verifier.end_limit)).unwrap_or_default();
    let mut candidates = SetCandidates { entries: &set.entries, verifier };
    match set.layout {
        Layout::Anchored(_) => matcher.filter_anchored(subject, &mut candidates),
        Layout::Unanchored => matcher.filter_unanchored(haystack, &mut candidates),
    }
}

struct SetCandidates<'t, 'a, S> {
    entries: &'t [Entry],
    verifier: &'t mut Verifier<'a, S>,
}

impl<S: Sink> Candidates for SetCandidates<'_, '_, S> {
    #[inline]
    fn verify(&mut self, slot: usize) -> Flow {
        self.verifier.verify_all(&self.entries[slot..=slot])
    }

    fn may_match(&mut self, slot: usize) -> bool {
        self.verifier.get_infix_range(self.entries[slot]).is_some()
    }

    #[inline(always)]
    fn count(&mut self, event: Event, count: usize) {
        self.verifier.sink.count(event, count);
    }
}
