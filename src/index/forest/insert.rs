//! Insertion into an atom tree.

use smallvec::SmallVec;

use super::Forest;
use super::edge::{Check, Edge, Hint};
use super::node::Node;
use crate::index::atoms::{Choice, MAX_WORD_LEN, Selection};
use crate::index::bitvector::{EntrySet, Layout};
use crate::index::config::{MAX_SIBLING_COUNT, MAX_TREE_DEPTH, MAX_UNFILTERED_LEN, Optimization};
use crate::index::entry::{Child, Entry, PackedChild};
use crate::index::ids::{AtomId, NodeId};
use crate::index::records::{Location, Records, Slot};

/// Entries that an edit has displaced, each with the node from which it must descend again.
pub(super) type Worklist = SmallVec<(NodeId, Entry), 8>;

impl Forest {
    /// Adds new `entries` to the tree of `root`. All their atoms are counted before any is chosen.
    pub fn insert(&mut self, root: NodeId, entries: &[Entry], records: &mut Records) {
        let (mut selection, mut worklist) = (Selection::new(), Worklist::new());
        for (index, &entry) in entries.iter().enumerate() {
            selection.reset(entry.id(), true, records, &mut self.frequencies);
            if index + 1 < entries.len() {
                worklist.push((root, entry));
            } else {
                self.descend(root, entry, &mut selection, &mut worklist, records);
            }
        }
        if !worklist.is_empty() {
            self.reinsert(&mut worklist, records);
        }
    }

    /// Inserts each entry of `worklist` below its node, with a new choice of atoms.
    pub(super) fn reinsert(&mut self, worklist: &mut Worklist, records: &mut Records) {
        let mut selection = Selection::new();
        while let Some((node, entry)) = worklist.pop() {
            selection.reset(entry.id(), false, records, &mut self.frequencies);
            self.descend(node, entry, &mut selection, worklist, records);
        }
    }

    /// Stores `entry` at or below `node`. `selection` must have all of its atoms.
    fn descend(
        &mut self,
        mut node: NodeId,
        entry: Entry,
        selection: &mut Selection,
        worklist: &mut Worklist,
        records: &mut Records,
    ) {
        let (root, mut depth) = self.take_path_atoms(node, selection);
        let slot = loop {
            let Node { len, sets, .. } = &mut self.nodes[node];
            *len += 1;
            let has_large_set = sets.iter().any(|set| set.entries.len() >= MAX_UNFILTERED_LEN);
            let choice = (depth < MAX_TREE_DEPTH)
                .then(|| selection.take_rarest(&self.atoms, has_large_set))
                .flatten();
            let Some(choice) = choice else { break self.attach_to_set(node, entry, records) };
            let atom = self.atoms.acquire(choice.atom, choice.end_offset);
            let (mut child, mut sibling_count) = (None, 0);
            if self.atoms.is_shared(atom) {
                self.nodes[node].edges.for_each_with_atom(atom, |edge| match edge.child.get() {
                    Child::Node(node) => child = Some(node),
                    Child::Entry(_) => sibling_count += 1,
                });
            }
            node = match child {
                Some(child) => {
                    self.atoms.release(atom);
                    child
                }
                None if sibling_count == MAX_SIBLING_COUNT => self.burst(node, atom, worklist),
                None => {
                    break self.attach_edge((root, node), atom, choice, entry, selection, records);
                }
            };
            depth += 1;
        };
        self.nodes[root].atom_len_mask |= selection.used_len_mask;
        records.slab[entry.id()].location = Location::new(node, slot);
    }

    /// Marks the atoms on the path to `node` as used. Returns the root and the path's length.
    fn take_path_atoms(&self, mut node: NodeId, selection: &mut Selection) -> (NodeId, usize) {
        let mut depth = 0;
        while let Some((parent, atom)) = self.nodes[node].parent {
            selection.take(self.atoms.get_atom(atom));
            (node, depth) = (parent, depth + 1);
        }
        (node, depth)
    }

    /// Replaces the edges of `atom` in `node` with one edge to a new child, and displaces their
    /// entries to that child. The new edge takes over the caller's reference to `atom`.
    #[cold]
    fn burst(&mut self, node: NodeId, atom: AtomId, worklist: &mut Worklist) -> NodeId {
        let child = self.nodes.insert(Node::new(Some((node, atom))));
        while let Some(Child::Entry(entry)) = self.detach_edge(node, atom, |_| true) {
            worklist.push((child, entry));
        }
        self.edit_node(node, |node| node.edges.insert(Edge::to_node(atom, child)));
        child
    }

    /// Adds an edge from `node` to `entry`, which takes over the caller's reference to `atom`.
    fn attach_edge(
        &mut self,
        (root, node): (NodeId, NodeId),
        atom: AtomId,
        choice: Choice,
        entry: Entry,
        selection: &mut Selection,
        records: &Records,
    ) -> Slot {
        let mut infixes = records.get_infixes(entry.id());
        let only_infix = infixes.next().filter(|_| infixes.is_empty());
        let hint = match (only_infix, u16::try_from(choice.end_offset)) {
            (Some(infix), Ok(end_offset)) if Optimization::OffsetHints.is_enabled() => {
                let check = match usize::from(end_offset).checked_sub(MAX_WORD_LEN + 1) {
                    _ if infix.len() == choice.atom.len() => Check::Whole,
                    Some(index) if infix.is_literal_at(index) => {
                        Check::PrecedingByte(infix.bytes()[index])
                    }
                    _ => Check::None,
                };
                Hint::Offset { end_offset, check }
            }
            _ => Hint::Required(core::array::from_fn(|_| {
                let len_mask = self.nodes[root].atom_len_mask;
                let is_enabled = Optimization::RequiredAtoms.is_enabled();
                let other =
                    is_enabled.then(|| selection.take_selective(&self.atoms, len_mask)).flatten();
                other.map_or(atom, |other| self.atoms.acquire(other.atom, other.end_offset))
            })),
        };
        let edge = Edge { atom, child: PackedChild::new(Child::Entry(entry)), hint };
        self.edit_node(node, |node| node.edges.insert(edge));
        Slot::Edge(atom)
    }

    fn attach_to_set(&mut self, node: NodeId, entry: Entry, records: &Records) -> Slot {
        let layout = Layout::for_pattern(entry.id(), records);
        self.edit_node(node, |Node { sets, .. }| {
            let set_index =
                sets.binary_search_by_key(&layout, |set| set.layout).unwrap_or_else(|index| {
                    // Most nodes have one set, where a `Vec` would reserve four.
                    sets.reserve_exact(sets.is_empty().into());
                    sets.insert(index, EntrySet::new(layout));
                    index
                });
            sets[set_index].push(entry, records);
            Slot::Set(sets[set_index].entries.len() - 1)
        })
    }
}
