//! The nodes of the trie.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem;
use smallvec::SmallVec;

use super::branch::Branch;
use super::label::{Label, LabelKey};
use crate::index::entry::Bucket;
use crate::index::ids::NodeId;
use crate::store::{Seed, shrink_capacity};

/// A bucket bursts into a node when it overflows. A node merges back when a bucket has spare
/// capacity for its entries, so that edits near either size do not convert it back and forth.
pub(in crate::index) enum Trie {
    Bucket(Bucket),
    Node(Box<Node>),
}

impl Trie {
    pub const EMPTY: Trie = Trie::Bucket(Bucket::EMPTY);

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        matches!(self, Trie::Bucket(bucket) if bucket.is_empty())
    }

    /// The number of entries.
    #[cfg(feature = "internals")]
    pub fn len(&self) -> usize {
        match self {
            Trie::Bucket(bucket) => bucket.len(),
            Trie::Node(node) => node.len,
        }
    }
}

/// The entries whose paths end at a node. They burst and merge as a [`Trie`] does.
pub(in crate::index) enum Terminals {
    Bucket(Bucket),
    /// The root of an atom tree.
    Group(NodeId),
}

/// Invariants: `branches` is strictly ascending by sort key. No branch is empty, and no edge leads
/// to an empty trie.
pub(in crate::index) struct Node {
    pub branches: SmallVec<Branch<Trie>, 1>,
    pub terminals: Terminals,
    /// The number of entries in this subtree.
    pub(super) len: usize,
}

impl Node {
    pub(super) fn new() -> Node {
        Node { branches: SmallVec::new(), terminals: Terminals::Bucket(Bucket::EMPTY), len: 0 }
    }

    /// The index of the branch of `label`, or the index at which it belongs.
    #[inline(always)]
    pub(super) fn find_branch(&self, label: &Label) -> Result<usize, usize> {
        self.branches.binary_search_by_key(&(label.side, label.mask), Branch::sort_key)
    }

    /// Returns the branch of `label`. If it is new, adds its memory to `heap_bytes`, and the caller
    /// must add an edge.
    #[inline(always)]
    pub(super) fn get_or_insert_branch(
        &mut self,
        label: &Label,
        heap_bytes: &mut usize,
    ) -> &mut Branch<Trie> {
        let index = self.find_branch(label).unwrap_or_else(|index| {
            *heap_bytes -= self.get_branch_list_bytes();
            self.branches.insert(index, Branch::new(label));
            *heap_bytes += self.get_branch_list_bytes();
            index
        });
        &mut self.branches[index]
    }

    /// Removes the edge of `key` from the branch at `index`, and subtracts its memory from
    /// `heap_bytes`.
    #[inline]
    pub(super) fn remove_edge(
        &mut self,
        index: usize,
        key: LabelKey,
        seed: &Seed,
        heap_bytes: &mut usize,
    ) {
        let branch = &mut self.branches[index];
        branch.remove(key, seed, heap_bytes);
        if !branch.edges.is_empty() {
            return;
        }
        *heap_bytes -= branch.memory_usage();
        *heap_bytes -= self.get_branch_list_bytes();
        self.branches.remove(index);
        if let Some(capacity) = shrink_capacity(self.branches.len(), self.branches.capacity()) {
            self.branches.shrink_to(capacity);
        }
        *heap_bytes += self.get_branch_list_bytes();
    }

    fn get_branch_list_bytes(&self) -> usize {
        usize::from(self.branches.spilled()) * self.branches.capacity() * size_of::<Branch<Trie>>()
    }

    /// The heap bytes of the boxed node, without those of its child nodes.
    pub(super) fn memory_usage(&self) -> usize {
        let branch_bytes: usize = self.branches.iter().map(Branch::memory_usage).sum();
        size_of::<Node>() + self.get_branch_list_bytes() + branch_bytes
    }

    /// Removes all edges, and calls `f` with each child.
    pub(super) fn drain_children(&mut self, mut f: impl FnMut(Trie)) {
        for mut branch in mem::take(&mut self.branches) {
            branch.edges.drain(|edge| f(edge.child));
        }
    }
}

impl Drop for Node {
    /// Drops the descendants in a loop, since recursion could overflow the stack.
    fn drop(&mut self) {
        let collect_node = |pending: &mut Vec<_>, child| {
            if let Trie::Node(node) = child {
                pending.push(node);
            }
        };
        let mut pending = Vec::new();
        self.drain_children(|child| collect_node(&mut pending, child));
        while let Some(mut node) = pending.pop() {
            node.drain_children(|child| collect_node(&mut pending, child));
        }
    }
}
