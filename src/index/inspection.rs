//! Invariant checks and work counters, for this repository's tests and fuzzers.

use alloc::collections::BTreeMap;
use core::ops::ControlFlow::{Break, Continue};

use super::Index;
use super::ids::PatternId;
use super::search::Goal;
use super::sink::{Event, Flow, Sink};
use super::statistics::{Part, Statistics};

/// How often each event occurred in one search.
pub type Counters = BTreeMap<Event, usize>;

struct CountingSink {
    counters: Counters,
    goal: Goal,
}

impl Sink for CountingSink {
    fn report(&mut self, _: PatternId) -> Flow {
        if self.goal == Goal::AnyMatch { Break(()) } else { Continue(()) }
    }

    fn count(&mut self, event: Event, count: usize) {
        if count > 0 {
            *self.counters.entry(event).or_insert(0) += count;
        }
    }
}

impl Index {
    pub fn ids(&self) -> impl Iterator<Item = PatternId> {
        self.records.slab.ids()
    }

    /// Panics if an invariant is broken.
    pub fn check_invariants(&self) -> Statistics {
        let (mut statistics, records) = (Statistics::default(), &self.records);
        let forest = self.forest.as_deref();
        let (mut ids, trie_bytes) =
            self.trie.check_invariants(records, forest, &self.seed, &mut statistics);
        assert_eq!(trie_bytes, self.trie_bytes);
        forest.into_iter().for_each(|forest| forest.check_invariants(&mut statistics));

        let (exact, others) = (&self.patterns.exact, &self.patterns.others);
        assert_eq!(exact.len() + others.len(), self.len());
        statistics.add(Part::ExactPattern, exact.len());
        statistics.add(Part::ShardedTable, (exact.is_sharded() || others.is_sharded()).into());
        ids.extend(records.slab.ids().filter(|&id| !self.belongs_in_trie(id)));
        ids.sort_unstable();
        assert!(ids.into_iter().eq(records.slab.ids()), "a pattern is missing or stored twice");
        statistics
    }

    /// Runs the production search loop, and counts its work.
    pub fn count_work(&self, subject: &[u8], goal: Goal) -> Counters {
        let mut sink = CountingSink { counters: Counters::new(), goal };
        _ = self.search(subject, goal, &mut sink);
        sink.counters
    }
}
