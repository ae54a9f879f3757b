//! The ids of the index's slabs. An id is stable until its item is removed, and is then reused.

use crate::store::SlabId;

/// Identifies a pattern, in the index and in the map's entries alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PatternId(u32);

impl SlabId for PatternId {
    #[inline(always)]
    fn from_index(index: u32) -> Self {
        PatternId(index)
    }

    #[inline(always)]
    fn to_index(self) -> u32 {
        self.0
    }
}

slab_id! {
    /// Identifies an atom that the prefilter scans for.
    pub(super) struct AtomId
}

impl AtomId {
    /// A small integer that differs from atom to atom.
    #[inline(always)]
    pub fn to_u32(self) -> u32 {
        self.0.get()
    }
}

slab_id! {
    /// Identifies a node of an atom tree.
    pub(super) struct NodeId
}
