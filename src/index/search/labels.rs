//! The search through the trie.

use core::ops::ControlFlow::Continue;
use core::ops::Range;
use smallvec::SmallVec;

use super::finder::Finder;
use super::groups::ReachedGroups;
use super::verify::Verifier;
use crate::index::chunk::Side;
use crate::index::entry::Bucket;
use crate::index::sink::{Event, Flow, Sink};
use crate::index::trie::{Branch, Node, Terminals, Trie};
use crate::store::Seed;

/// Follows every path of `trie` that the subject has. Verifies the buckets that it reaches, and adds
/// the groups to `groups`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn follow_labels<S: Sink>(
    trie: &Trie,
    seed: &Seed,
    groups: &mut ReachedGroups<'_>,
    verifier: &mut Verifier<'_, S>,
) -> Flow {
    let uncovered = 0..verifier.finder.subject.len();
    let mut next = match trie {
        Trie::Bucket(bucket) => return verify_bucket(bucket, uncovered, verifier),
        Trie::Node(root) => Some((&**root, uncovered)),
    };
    let mut pending = SmallVec::<_, 16>::new();
    while let Some((node, Range { start, end })) = next.take().or_else(|| pending.pop()) {
        match &node.terminals {
            Terminals::Bucket(bucket) if bucket.is_empty() => {}
            Terminals::Bucket(bucket) => verify_bucket(bucket, start..end, verifier)?,
            &Terminals::Group(root) => groups.visit(root, start..end, verifier)?,
        }
        // Most nodes have one matching child, which bypasses `pending`.
        let mut push = |child| {
            if let Some(previous) = next.replace(child) {
                core::hint::cold_path();
                pending.push(previous);
            }
        };
        for branch in &node.branches {
            // A copy of the loop for each side keeps `side` out of the registers.
            match branch.side {
                Side::Forward => {
                    follow_branch(branch, Side::Forward, start..end, seed, verifier, &mut push)?
                }
                Side::Reverse => {
                    follow_branch(branch, Side::Reverse, start..end, seed, verifier, &mut push)?
                }
            }
        }
    }
    Continue(())
}

/// Follows the edges of `branch` that the subject has at one `side` of `uncovered`. Verifies the
/// child buckets, and calls `push` with each child node.
#[cfg_attr(not(debug_assertions), inline(always))]
fn follow_branch<'t, S: Sink>(
    branch: &'t Branch<Trie>,
    side: Side,
    uncovered: Range<usize>,
    seed: &Seed,
    verifier: &mut Verifier<'_, S>,
    push: &mut impl FnMut((&'t Node, Range<usize>)),
) -> Flow {
    verifier.sink.count(Event::Branch, 1);
    for (len, key) in
        branch.iter_possible_keys(read_chunk(&verifier.finder, side, uncovered.clone()))
    {
        if len > uncovered.end - uncovered.start {
            break;
        }
        verifier.sink.count(Event::LabelLookup, 1);
        match branch.get(key, seed) {
            None => {}
            Some(Trie::Bucket(bucket)) => {
                verify_bucket(bucket, side.trim(uncovered.clone(), len), verifier)?
            }
            Some(Trie::Node(child)) => push((child, side.trim(uncovered.clone(), len))),
        }
    }
    Continue(())
}

/// The folded chunk at one `side` of `range`, in reading order. Bytes outside `range` are arbitrary.
#[inline(always)]
fn read_chunk(finder: &Finder<'_>, side: Side, range: Range<usize>) -> u128 {
    #[inline(never)]
    fn read_partial_chunk(bytes: &[u8], side: Side) -> u128 {
        side.load_chunk(bytes)
    }

    let subject = finder.subject;
    let chunk = match side {
        Side::Forward => subject
            .get(range.start..)
            .and_then(<[u8]>::first_chunk)
            .copied()
            .map(u128::from_le_bytes),
        Side::Reverse => {
            subject.get(..range.end).and_then(<[u8]>::last_chunk).copied().map(u128::from_be_bytes)
        }
    };
    finder.case.fold_chunk(chunk.unwrap_or_else(|| read_partial_chunk(&subject[range], side)))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn verify_bucket<S: Sink>(
    bucket: &Bucket,
    uncovered: Range<usize>,
    verifier: &mut Verifier<'_, S>,
) -> Flow {
    match bucket.as_single() {
        Some(entry) if entry.is_proven() => verifier.sink.report(entry.id()),
        _ => {
            verifier.uncovered = uncovered;
            verifier.verify_all(bucket.as_slice())
        }
    }
}
