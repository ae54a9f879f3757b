//! The search through one atom tree, along the edges whose atoms are among the hits.

use arrayvec::ArrayVec;
use core::ops::ControlFlow::Continue;
use core::ops::Range;
use smallvec::SmallVec;

use super::sets::search_sets;
use super::verify::Verifier;
use crate::index::atoms::{Hit, Hits};
use crate::index::config::{CANDIDATE_BATCH_LEN, HITS_PER_EDGE_TEST, MAX_SIBLING_COUNT};
use crate::index::entry::{Child, Entry};
use crate::index::forest::{Edge, EdgeTable, Edges, Forest, Hint, Node};
use crate::index::sink::{Event, Flow, Sink};

pub(super) struct TreeSearch<'t, 'a, S> {
    hits: &'t Hits,
    verifier: &'t mut Verifier<'a, S>,
    forest: &'t Forest,
    /// The nodes whose atoms are among the hits, and which are still to be visited.
    pending: SmallVec<&'t Node, 128>,
    candidates: ArrayVec<Entry, CANDIDATE_BATCH_LEN>,
}

impl<'t, 'a, S: Sink> TreeSearch<'t, 'a, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(forest: &'t Forest, hits: &'t Hits, verifier: &'t mut Verifier<'a, S>) -> Self {
        TreeSearch { forest, hits, verifier, pending: SmallVec::new(), candidates: ArrayVec::new() }
    }

    /// Reports the matching entries below `root`, except for those in its own sets.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn search_tree(&mut self, root: &'t Node, uncovered: Range<usize>) -> Flow {
        self.verifier.uncovered = uncovered;
        let mut node = root;
        loop {
            // This takes O(1) steps for each edge or for each hit, whichever are fewer.
            match &node.edges {
                Edges::List(list) => self.test_edges(list.iter())?,
                Edges::Table(table)
                    if table.len() * HITS_PER_EDGE_TEST < self.hits.as_slice().len() =>
                {
                    self.test_edges(table.iter())?
                }
                Edges::Table(table) => self.look_up_hits(table)?,
            }
            let Some(next) = self.pending.pop() else { break };
            node = next;
            if !node.sets.is_empty() {
                search_sets(&node.sets, self.verifier)?;
            }
        }
        if self.candidates.is_empty() { Continue(()) } else { self.verify_candidates() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn test_edges<'e>(&mut self, edges: impl Iterator<Item = &'e Edge>) -> Flow {
        let hits = self.hits;
        for edge in edges {
            self.verifier.sink.count(Event::EdgeTest, 1);
            if hits.may_contain(edge.atom) & edge.may_have_required_atoms(hits)
                && let Some(hit) = hits.get(edge.atom)
            {
                self.follow_edge(edge, hit)?;
            }
        }
        Continue(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn look_up_hits(&mut self, table: &EdgeTable) -> Flow {
        self.verifier.sink.count(Event::EdgeLookup, self.hits.as_slice().len());
        let mut hits = self.hits.as_slice().iter();
        while let Some(hit) = hits.find(|hit| table.may_contain(hit.atom)) {
            let mut edges = ArrayVec::<Edge, MAX_SIBLING_COUNT>::new();
            table.for_each_with_atom(hit.atom, |edge| {
                if edge.may_have_required_atoms(self.hits) {
                    edges.push(*edge);
                }
            });
            for edge in &edges {
                self.follow_edge(edge, hit)?;
            }
        }
        Continue(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn follow_edge(&mut self, edge: &Edge, hit: &Hit) -> Flow {
        match (edge.child.get(), edge.hint) {
            (Child::Node(child), _) => self.pending.push(&self.forest.nodes[child]),
            (Child::Entry(entry), Hint::Offset { end_offset, check }) => {
                return self.verifier.verify_at_hit(entry, hit, end_offset.into(), check);
            }
            (Child::Entry(entry), Hint::Required(atoms)) => {
                // `may_contain` has too many false positives once the hits have spilled.
                if !self.hits.is_spilled()
                    || atoms.iter().all(|&atom| self.hits.get(atom).is_some())
                {
                    self.candidates.push(entry);
                    if self.candidates.is_full() {
                        return self.verify_candidates();
                    }
                }
            }
        }
        Continue(())
    }

    #[inline(always)]
    fn verify_candidates(&mut self) -> Flow {
        match self.candidates[..] {
            [entry] => self.verifier.verify_with_infixes(entry)?,
            _ => self.verifier.verify_batch(&self.candidates)?,
        }
        self.candidates.clear();
        Continue(())
    }
}
