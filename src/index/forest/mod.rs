//! The atom trees. Each holds a *group*: the entries whose paths end at one node of the trie.
//!
//! An atom tree is a burst trie over its entries' atoms, rarest first. It only selects candidates:
//! an entry can match only if the subject has every atom on its path, in any order.

mod edge;
mod edge_table;
mod insert;
#[cfg(feature = "internals")]
mod invariants;
mod node;
mod remove;

pub(super) use edge::{Check, Edge, Hint};
pub(super) use edge_table::EdgeTable;
pub(super) use node::{Edges, Node};

use super::atoms::{AtomTable, Frequencies};
use super::entry::Child;
use super::ids::{AtomId, NodeId};
use crate::pattern::Case;
use crate::store::{Seed, Slab};

/// The atom trees of all groups, and the atoms that they share.
pub(super) struct Forest {
    pub nodes: Slab<Node, NodeId>,
    pub atoms: AtomTable,
    frequencies: Frequencies,
    /// The heap bytes that the nodes own.
    node_bytes: usize,
}

impl Forest {
    pub fn new(case: Case, seed: Seed) -> Forest {
        let (nodes, atoms) = (Slab::new(), AtomTable::new(case, seed));
        Forest { nodes, atoms, frequencies: Frequencies::new(), node_bytes: 0 }
    }

    /// Adds an empty tree, and returns its root.
    pub fn insert_root(&mut self) -> NodeId {
        self.nodes.insert(Node::new(None))
    }

    /// Applies `edit` to node `id`, and accounts for the change in its memory.
    #[inline]
    fn edit_node<R>(&mut self, id: NodeId, edit: impl FnOnce(&mut Node) -> R) -> R {
        let node = &mut self.nodes[id];
        self.node_bytes -= node.memory_usage();
        let result = edit(node);
        self.node_bytes += node.memory_usage();
        result
    }

    /// Removes an edge of `atom` whose child satisfies `predicate`, and returns that child.
    fn detach_edge(
        &mut self,
        node: NodeId,
        atom: AtomId,
        predicate: impl Fn(Child) -> bool,
    ) -> Option<Child> {
        let edge = self.edit_node(node, |node| node.edges.remove(atom, predicate))?;
        edge.for_each_atom(|atom| self.atoms.release(atom));
        Some(edge.child.get())
    }

    pub fn memory_usage(&self) -> usize {
        size_of::<Forest>()
            + self.nodes.memory_usage()
            + self.atoms.memory_usage()
            + self.frequencies.memory_usage()
            + self.node_bytes
    }
}
