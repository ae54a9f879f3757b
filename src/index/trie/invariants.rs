//! A check of the trie's invariants.

use alloc::vec;
use alloc::vec::Vec;

use super::edit::get_path;
use super::label::{Depth, Label};
use super::node::{Node, Terminals, Trie};
use crate::index::entry::{Bucket, Entry};
use crate::index::forest::Forest;
use crate::index::ids::PatternId;
use crate::index::records::Records;
use crate::index::statistics::{Part, Statistics};
use crate::store::Seed;

impl Trie {
    /// Panics if an invariant is broken. Otherwise returns the patterns, and the nodes' heap bytes.
    pub fn check_invariants(
        &self,
        records: &Records,
        forest: Option<&Forest>,
        seed: &Seed,
        statistics: &mut Statistics,
    ) -> (Vec<PatternId>, usize) {
        let (mut ids, mut heap_bytes, mut labels) = (Vec::new(), 0, Vec::new());
        let mut pending = vec![(self, 0, None::<Label>)];
        while let Some((trie, parent_label_count, label)) = pending.pop() {
            labels.truncate(parent_label_count);
            labels.extend(label);
            statistics.max_trie_depth = statistics.max_trie_depth.max(labels.len());
            let entries = match trie {
                Trie::Bucket(bucket) => Vec::from_iter(bucket.iter()),
                Trie::Node(node) => {
                    heap_bytes += node.memory_usage();
                    for branch in &node.branches {
                        let (side, mask) = branch.sort_key();
                        pending.extend(branch.edges.iter().map(|edge| {
                            (&edge.child, labels.len(), Some(Label { side, mask, key: edge.key }))
                        }));
                    }
                    node.check_invariants(records, forest, seed, statistics)
                }
            };
            for entry in entries {
                let (id, path) = (entry.id(), get_path(records, entry.id()));
                let to_tuple = |label: &Label| (label.side, label.mask, label.key.to_u128());
                let depth = labels.iter().fold(Depth::default(), |depth, label| {
                    let own_label = path.get_label(depth);
                    assert_eq!(
                        own_label.as_ref().map(to_tuple),
                        Some(to_tuple(label)),
                        "{id:?} is off its path"
                    );
                    depth.after(label)
                });
                let is_terminal = matches!(trie, Trie::Node(_));
                assert!(
                    !is_terminal || path.get_label(depth).is_none(),
                    "{id:?} has a further label"
                );
                assert_eq!(
                    entry,
                    Entry::new(id, records.get_segments(id).has_infixes(), path.is_proven(depth))
                );
                statistics.add(Part::ProvenAffixes, entry.has_proven_affixes().into());
                ids.push(id);
            }
        }
        (ids, heap_bytes)
    }
}

impl Node {
    /// Panics if an invariant of this node is broken, and otherwise returns its terminal entries.
    fn check_invariants(
        &self,
        records: &Records,
        forest: Option<&Forest>,
        seed: &Seed,
        statistics: &mut Statistics,
    ) -> Vec<Entry> {
        statistics.add(Part::TrieNode, 1);
        let terminals = match self.terminals {
            Terminals::Bucket(bucket) => Vec::from_iter(bucket.iter()),
            Terminals::Group(root) => {
                statistics.add(Part::Group, 1);
                let entries =
                    forest.expect("a group needs a forest").check_tree(root, records, statistics);
                assert!(entries.len() >= Bucket::CAPACITY, "a group was not dissolved");
                entries
            }
        };
        assert!(self.len >= Bucket::CAPACITY, "a node of {} entries was not merged", self.len);
        assert!(self.branches.is_sorted_by(|first, second| first.sort_key() < second.sort_key()));
        let mut len = terminals.len();
        for branch in &self.branches {
            assert!(!branch.edges.is_empty(), "a branch has no edge");
            statistics.add(Part::ShardedTable, branch.edges.is_sharded().into());
            statistics.add(Part::GramFilter, branch.filter.has_grams().into());
            for edge in branch.edges.iter() {
                assert!(branch.get(edge.key, seed).is_some_and(|child| !child.is_empty()));
                assert_eq!(
                    branch.filter.get_lengths(edge.key.to_u128()) >> (edge.key.len() - 1) & 1,
                    1
                );
                len += edge.child.len();
            }
        }
        assert_eq!(self.len, len);
        terminals
    }
}
