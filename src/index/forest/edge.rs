//! The edges of an atom tree.

use crate::index::atoms::Hits;
use crate::index::entry::{Child, PackedChild};
use crate::index::ids::{AtomId, NodeId};

/// The number of atoms that an edge can require besides its label.
const REQUIRED_ATOM_COUNT: usize = 2;

/// How an edge tests its pattern's only infix at a hit, before the pattern is read.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::index) enum Check {
    /// The atom is the whole infix, so a hit implies that the infix occurs.
    Whole,
    /// The infix has this literal just before the 8 bytes that end with the atom.
    PrecedingByte(u8),
    None,
}

/// Data about an edge's child, stored in the edge so that a search seldom reads the child.
#[derive(Clone, Copy)]
pub(in crate::index) enum Hint {
    /// Further atoms that the child requires. The edge's own atom fills the unused elements.
    Required([AtomId; REQUIRED_ATOM_COUNT]),
    /// The child is a pattern with one infix, in which the edge's atom ends at `end_offset`.
    Offset { end_offset: u16, check: Check },
}

/// Invariant: an edge holds one reference to `atom`, and one to each other required atom.
#[derive(Clone, Copy)]
pub(in crate::index) struct Edge {
    pub atom: AtomId,
    pub child: PackedChild,
    pub hint: Hint,
}

impl Edge {
    pub(super) fn to_node(atom: AtomId, node: NodeId) -> Edge {
        Edge { atom, child: PackedChild::new(Child::Node(node)), hint: Hint::Required([atom; _]) }
    }

    /// If `false`, `hits` lacks one of the required atoms.
    #[inline(always)]
    pub fn may_have_required_atoms(&self, hits: &Hits) -> bool {
        match self.hint {
            Hint::Required(atoms) => {
                atoms.iter().fold(true, |all, &atom| all & hits.may_contain(atom))
            }
            Hint::Offset { .. } => true,
        }
    }

    /// Calls `f` with each atom that the edge holds a reference to.
    #[inline(always)]
    pub fn for_each_atom(&self, mut f: impl FnMut(AtomId)) {
        if let Hint::Required(atoms) = self.hint {
            atoms.into_iter().filter(|&atom| atom != self.atom).for_each(&mut f);
        }
        f(self.atom);
    }
}
