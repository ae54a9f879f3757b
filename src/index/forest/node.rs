//! The nodes of an atom tree.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::edge::Edge;
use super::edge_table::EdgeTable;
use crate::index::bitvector::EntrySet;
use crate::index::config::{LIST_AGAIN_LEN, MAX_LIST_LEN};
use crate::index::entry::{Bucket, Child};
use crate::index::ids::{AtomId, NodeId};
use crate::store::{shrink_capacity, vec_memory_usage};

/// A multimap from atoms to edges.
///
/// Invariant: an atom has either one edge to a node, or a few edges to entries.
pub(in crate::index) enum Edges {
    /// Few edges, which a search tests one by one.
    List(Vec<Edge>),
    /// Many edges, among which a search looks up each hit.
    Table(Box<EdgeTable>),
}

impl Edges {
    /// Calls `f` with each edge of `atom`.
    #[inline(always)]
    pub(super) fn for_each_with_atom(&self, atom: AtomId, f: impl FnMut(&Edge)) {
        match self {
            Edges::List(list) => list.iter().filter(|edge| edge.atom == atom).for_each(f),
            Edges::Table(table) => table.for_each_with_atom(atom, f),
        }
    }

    #[inline]
    pub(super) fn insert(&mut self, edge: Edge) {
        match self {
            Edges::List(list) if list.len() < MAX_LIST_LEN => list.push(edge),
            Edges::List(list) => {
                let mut table = Box::new(EdgeTable::new());
                list.drain(..).chain([edge]).for_each(|edge| table.insert(edge));
                *self = Edges::Table(table);
            }
            Edges::Table(table) => table.insert(edge),
        }
    }

    /// Removes and returns an edge of `atom` whose child satisfies `predicate`.
    #[inline]
    pub(super) fn remove(
        &mut self,
        atom: AtomId,
        predicate: impl Fn(Child) -> bool,
    ) -> Option<Edge> {
        let eq = |edge: &Edge| edge.atom == atom && predicate(edge.child.get());
        match self {
            Edges::List(list) => {
                let edge = list.swap_remove(list.iter().position(eq)?);
                if let Some(capacity) = shrink_capacity(list.len(), list.capacity()) {
                    list.shrink_to(capacity);
                }
                Some(edge)
            }
            Edges::Table(table) => {
                let edge = table.remove(atom, eq);
                if table.len() == LIST_AGAIN_LEN {
                    *self = Edges::List(table.iter().copied().collect());
                }
                edge
            }
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Edge> {
        let (list, table) = match self {
            Edges::List(list) => (&list[..], None),
            Edges::Table(table) => (&[][..], Some(table.iter())),
        };
        list.iter().chain(table.into_iter().flatten())
    }
}

/// The entries that have the atoms on the path to this node.
///
/// Invariant: `sets` is ascending by layout, and no set is empty.
pub(in crate::index) struct Node {
    pub edges: Edges,
    /// The entries that have no further atom.
    pub sets: Vec<EntrySet>,
    /// The number of entries in this subtree.
    pub len: u32,
    /// In a root, a bit for the length of each atom that the tree has used.
    pub atom_len_mask: u16,
    /// The parent, and the atom of the edge from it.
    pub(super) parent: Option<(NodeId, AtomId)>,
}

impl Node {
    pub(super) fn new(parent: Option<(NodeId, AtomId)>) -> Node {
        Node { edges: Edges::List(Vec::new()), sets: Vec::new(), len: 0, atom_len_mask: 0, parent }
    }

    /// The entries of a root that has no more than a bucket holds, and therefore no child.
    #[inline(never)]
    pub fn to_bucket(&self) -> Bucket {
        let mut bucket = self.sets.iter().flat_map(|set| &set.entries).copied().collect::<Bucket>();
        for edge in self.edges.iter() {
            let Child::Entry(entry) = edge.child.get() else {
                unreachable!("a small child collapses")
            };
            bucket.push(entry);
        }
        bucket
    }

    #[inline]
    pub(super) fn memory_usage(&self) -> usize {
        let edge_bytes = match &self.edges {
            Edges::List(list) => vec_memory_usage(list),
            Edges::Table(table) => size_of::<EdgeTable>() + table.memory_usage(),
        };
        edge_bytes
            + vec_memory_usage(&self.sets)
            + self.sets.iter().map(EntrySet::memory_usage).sum::<usize>()
    }
}
