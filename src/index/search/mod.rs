//! The search for the patterns that match one subject. It reports each once, and never recurses.
//!
//! It follows the trie's [`labels`] first, and then the atom [`trees`] and entry [`sets`] of the
//! [`groups`] that it has reached. They only select candidates, and the [`verify`] module decides.
//!
//! Its steps are inlined so that their state stays in registers. That is not forced in debug builds,
//! where the one frame would take most of a small stack.

mod finder;
mod groups;
mod labels;
mod sets;
mod suffix_index;
mod trees;
mod verify;
mod wavelet;

use core::ops::ControlFlow::Continue;

use super::config::{FIRST_ROUND_LEN, ROUND_GROWTH};
use super::forest::Forest;
use super::records::Records;
use super::sink::{Event, Flow, Sink};
use super::trie::Trie;
use crate::store::Seed;
use finder::Finder;
use groups::ReachedGroups;
use verify::Verifier;

/// Whether the caller of a search needs all matches or any one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Goal {
    AllMatches,
    /// The sink must break at its first match.
    AnyMatch,
}

/// Reports the entries of `trie` that match `subject`, which must not be empty.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn search_trie(
    (trie, forest): (&Trie, Option<&Forest>),
    records: &Records,
    seed: &Seed,
    subject: &[u8],
    goal: Goal,
    sink: &mut impl Sink,
) -> Flow {
    let finder = Finder::new(subject, records.case);
    let mut verifier =
        Verifier { records, finder, uncovered: 0..0, end_limit: subject.len(), sink };
    let mut groups = ReachedGroups::new(forest);
    labels::follow_labels(trie, seed, &mut groups, &mut verifier)?;
    if groups.is_empty() {
        return Continue(());
    }
    if subject.len() > FIRST_ROUND_LEN && goal == Goal::AnyMatch {
        search_subject_prefixes(&groups, &mut verifier)?;
    }
    groups.search(&mut verifier)
}

/// Searches `groups` in growing prefixes of the subject, so that a match near the start of a long
/// subject need not wait for a scan of all of it.
#[inline(never)]
fn search_subject_prefixes<S: Sink>(
    groups: &ReachedGroups<'_>,
    verifier: &mut Verifier<'_, S>,
) -> Flow {
    let (subject_len, mut round_len) = (verifier.end_limit, FIRST_ROUND_LEN);
    while round_len < subject_len / (ROUND_GROWTH / 2) {
        verifier.sink.count(Event::PartialRound, 1);
        verifier.end_limit = round_len;
        groups.search(verifier)?;
        round_len = round_len.saturating_mul(ROUND_GROWTH);
    }
    verifier.end_limit = subject_len;
    Continue(())
}
