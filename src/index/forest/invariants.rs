//! A check of the atom trees' invariants.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::Forest;
use super::edge::Hint;
use super::node::Edges;
use crate::index::config::{
    LIST_AGAIN_LEN, MAX_COLLAPSED_LEN, MAX_LIST_LEN, MAX_SIBLING_COUNT, MAX_TREE_DEPTH,
};
use crate::index::entry::{Child, Entry};
use crate::index::ids::NodeId;
use crate::index::records::{Location, Records, Slot};
use crate::index::statistics::{Part, Statistics};

impl Forest {
    /// Panics if an invariant of the tree of `root` is broken, and otherwise returns its entries.
    pub fn check_tree(
        &self,
        root: NodeId,
        records: &Records,
        statistics: &mut Statistics,
    ) -> Vec<Entry> {
        let (mut entries, mut pending) = (Vec::new(), vec![(root, None, 0)]);
        while let Some((id, parent, depth)) = pending.pop() {
            let node = &self.nodes[id];
            assert!(node.parent == parent && depth <= MAX_TREE_DEPTH);
            assert!(parent.is_none() || node.len > MAX_COLLAPSED_LEN, "{id:?} was not collapsed");
            statistics.max_tree_depth = statistics.max_tree_depth.max(depth);
            let mut add_entry = |entry: Entry, slot| {
                assert_eq!(records.slab[entry.id()].location, Location::new(id, slot));
                entries.push(entry);
                1
            };
            let mut len = 0;
            for edge in node.edges.iter() {
                len += match edge.child.get() {
                    Child::Entry(entry) => add_entry(entry, Slot::Edge(edge.atom)),
                    Child::Node(child) => {
                        pending.push((child, Some((id, edge.atom)), depth + 1));
                        self.nodes[child].len
                    }
                };
                let mut sibling_count = 0;
                node.edges.for_each_with_atom(edge.atom, |_| sibling_count += 1);
                let max_count =
                    if let Child::Node(_) = edge.child.get() { 1 } else { MAX_SIBLING_COUNT };
                assert!((1..=max_count).contains(&sibling_count));
                let len_mask = self.nodes[root].atom_len_mask;
                edge.for_each_atom(|atom| {
                    assert_eq!(len_mask >> self.atoms.get_atom(atom).len() & 1, 1);
                    statistics.add(Part::RequiredAtom, (atom != edge.atom).into());
                });
                statistics.add(Part::OffsetHint, matches!(edge.hint, Hint::Offset { .. }).into());
            }
            assert!(node.sets.is_sorted_by(|first, second| first.layout < second.layout));
            for set in &node.sets {
                set.check_invariants(records, statistics);
                for (index, &entry) in set.entries.iter().enumerate() {
                    len += add_entry(entry, Slot::Set(index));
                }
            }
            assert_eq!(node.len, len);
            statistics.add(Part::EntrySet, node.sets.len());
            match &node.edges {
                Edges::List(list) => {
                    assert!(list.len() <= MAX_LIST_LEN);
                    statistics.add(Part::ListNode, 1);
                }
                Edges::Table(table) => {
                    assert!(table.len() > LIST_AGAIN_LEN);
                    assert!(table.iter().all(|edge| table.may_contain(edge.atom)));
                    statistics.add(Part::TableNode, 1);
                }
            }
        }
        entries
    }

    /// Panics if an invariant of the node slab or the atom table is broken.
    pub fn check_invariants(&self, statistics: &mut Statistics) {
        let node_count = statistics.get(Part::ListNode) + statistics.get(Part::TableNode);
        assert!(node_count > 0 && node_count == self.nodes.len(), "a node is in no tree");
        assert_eq!(
            self.node_bytes,
            self.nodes.iter().map(|node| node.memory_usage()).sum::<usize>()
        );
        let mut references = BTreeMap::new();
        for edge in self.nodes.iter().flat_map(|node| node.edges.iter()) {
            edge.for_each_atom(|atom| *references.entry(atom).or_insert(0) += 1);
        }
        self.atoms.check_invariants(&references, statistics);
    }
}
