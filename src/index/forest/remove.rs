//! Removal from an atom tree. It undoes bursts, so a tree's size depends on its current entries.

use smallvec::SmallVec;

use super::Forest;
use super::insert::Worklist;
use super::node::Node;
use crate::index::bitvector::Layout;
use crate::index::config::MAX_COLLAPSED_LEN;
use crate::index::entry::{Child, Entry};
use crate::index::ids::{AtomId, NodeId, PatternId};
use crate::index::records::{Location, Records, Slot};
use crate::store::shrink_capacity;

impl Forest {
    /// Removes pattern `id` from its tree.
    pub fn remove(&mut self, id: PatternId, records: &mut Records) {
        let (node, slot) = records.slab[id].location.get();
        match slot {
            Slot::Edge(atom) => {
                let detached = self.detach_edge(
                    node,
                    atom,
                    |child| matches!(child, Child::Entry(entry) if entry.id() == id),
                );
                assert!(detached.is_some(), "{id:?} has no edge with {atom:?} in {node:?}");
            }
            Slot::Set(index) => self.detach_from_set(node, index, id, records),
        }

        let (mut ancestor, mut highest_sparse) = (node, None);
        loop {
            let Node { len, parent, .. } = &mut self.nodes[ancestor];
            *len -= 1;
            let Some((parent, atom)) = *parent else { break };
            if *len <= MAX_COLLAPSED_LEN {
                highest_sparse = Some((parent, atom, ancestor));
            }
            ancestor = parent;
        }
        if let Some((parent, atom, node)) = highest_sparse {
            self.collapse(parent, atom, node, records);
        }
    }

    /// Moves the entries at and below `node`, the child for `atom`, up to `parent`.
    #[cold]
    fn collapse(&mut self, parent: NodeId, atom: AtomId, node: NodeId, records: &mut Records) {
        let mut worklist = Worklist::new();
        self.remove_tree(node, |entry| worklist.push((parent, entry)));
        self.detach_edge(parent, atom, |_| true);
        self.nodes[parent].len -= worklist.len() as u32;
        self.reinsert(&mut worklist, records);
    }

    /// Removes `top` and the nodes below it, and calls `f` with each of their entries.
    pub fn remove_tree(&mut self, top: NodeId, mut f: impl FnMut(Entry)) {
        let mut pending = SmallVec::<NodeId, 4>::inline([top]);
        while let Some(id) = pending.pop() {
            let node = self.nodes.remove(id);
            self.node_bytes -= node.memory_usage();
            node.sets.iter().flat_map(|set| &set.entries).for_each(|&entry| f(entry));
            node.edges.iter().for_each(|edge| {
                edge.for_each_atom(|atom| self.atoms.release(atom));
                match edge.child.get() {
                    Child::Entry(entry) => f(entry),
                    Child::Node(child) => pending.push(child),
                }
            });
        }
    }

    fn detach_from_set(
        &mut self,
        node: NodeId,
        index: usize,
        id: PatternId,
        records: &mut Records,
    ) {
        let moved = self.edit_node(node, |Node { sets, .. }| {
            let set_index = match sets.len() {
                1 => 0,
                _ => {
                    let layout = Layout::for_pattern(id, records);
                    sets.partition_point(|set| set.layout < layout)
                }
            };
            sets[set_index].swap_remove(index, records);
            let moved = sets[set_index].entries.get(index).copied();
            if sets[set_index].entries.is_empty() {
                sets.remove(set_index);
                if let Some(capacity) = shrink_capacity(sets.len(), sets.capacity()) {
                    sets.shrink_to(capacity);
                }
            }
            moved
        });
        if let Some(moved) = moved {
            records.slab[moved.id()].location = Location::new(node, Slot::Set(index));
        }
    }
}
