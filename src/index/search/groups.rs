//! The groups that a subject has reached, and the one scan that they share.

use core::ops::ControlFlow::Continue;
use core::ops::Range;
use smallvec::SmallVec;

use super::sets::search_sets;
use super::trees::TreeSearch;
use super::verify::Verifier;
use crate::index::atoms::Hits;
use crate::index::entry::Bucket;
use crate::index::forest::{Forest, Node};
use crate::index::ids::NodeId;
use crate::index::sink::{Event, Flow, Sink};

pub(super) struct ReachedGroups<'f> {
    forest: Option<&'f Forest>,
    /// Each root, with the range of the subject between the labels that lead to it.
    list: SmallVec<(&'f Node, Range<usize>), 16>,
}

impl<'f> ReachedGroups<'f> {
    #[inline(always)]
    pub fn new(forest: Option<&'f Forest>) -> Self {
        ReachedGroups { forest, list: SmallVec::new() }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Adds the group of `root`. If it is as small as a bucket, verifies it as a bucket instead, so
    /// that it costs what it would in a map with no removals.
    #[inline(always)]
    pub fn visit<S: Sink>(
        &mut self,
        root: NodeId,
        uncovered: Range<usize>,
        verifier: &mut Verifier<'_, S>,
    ) -> Flow {
        let Some(root) = self.forest.map(|forest| &forest.nodes[root]) else { return Continue(()) };
        if root.len as usize <= Bucket::CAPACITY {
            core::hint::cold_path();
            verifier.uncovered = uncovered;
            return verifier.verify_all(root.to_bucket().as_slice());
        }
        self.list.push((root, uncovered));
        Continue(())
    }

    /// Reports the groups' matching entries, with at most one scan of the subject.
    #[inline(never)]
    pub fn search<S: Sink>(&self, verifier: &mut Verifier<'_, S>) -> Flow {
        let (mut start, mut end, mut len_mask) = (usize::MAX, 0, 0);
        let mut has_sets = false;
        for (root, uncovered) in &self.list {
            (start, end) = (start.min(uncovered.start), end.max(uncovered.end));
            (len_mask, has_sets) =
                (len_mask | root.atom_len_mask, has_sets | !root.sets.is_empty());
        }
        if has_sets {
            self.search_root_sets(verifier)?;
        }
        let (Some(forest), 1..) = (self.forest, len_mask) else { return Continue(()) };
        let (mut hits, range) = (Hits::new(), start..end.min(verifier.end_limit));
        forest.atoms.scan(verifier.finder.subject, range, len_mask, &mut hits, verifier.sink);
        if hits.as_slice().is_empty() {
            return Continue(());
        }
        verifier.sink.count(Event::HitSpill, hits.is_spilled().into());
        let mut search = TreeSearch::new(forest, &hits, verifier);
        for (root, uncovered) in &self.list {
            search.search_tree(root, uncovered.clone())?;
        }
        Continue(())
    }

    #[inline(never)]
    fn search_root_sets<S: Sink>(&self, verifier: &mut Verifier<'_, S>) -> Flow {
        self.list.iter().try_for_each(|(root, uncovered)| {
            verifier.uncovered = uncovered.clone();
            search_sets(&root.sets, verifier)
        })
    }
}
