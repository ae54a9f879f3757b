//! The compiled form of each stored pattern.

use super::ids::{AtomId, NodeId, PatternId};
use crate::pattern::{Case, Infixes, SegmentBuf};
use crate::store::{Slab, SlabId};

#[derive(Clone)]
pub(super) struct Record {
    /// The pattern's hash in the pattern table, so that removal never reads the user's key.
    pub hash: u32,
    /// Valid while the pattern is in an atom tree.
    pub location: Location,
    /// Is `None` if the pattern matches nothing.
    pub segments: Option<SegmentBuf>,
}

/// A pattern's location in an atom tree: the node, and a packed [`Slot`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Location {
    node_index: u32,
    packed_slot: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Slot {
    /// On an edge with this atom.
    Edge(AtomId),
    /// At this index of an entry set.
    Set(usize),
}

impl Location {
    pub fn new(node: NodeId, slot: Slot) -> Location {
        let packed_slot = match slot {
            Slot::Edge(atom) => atom.to_index() << 1,
            Slot::Set(index) => (index as u32) << 1 | 1,
        };
        Location { node_index: node.to_index(), packed_slot }
    }

    pub fn get(self) -> (NodeId, Slot) {
        let slot = match (self.packed_slot & 1, self.packed_slot >> 1) {
            (0, index) => Slot::Edge(AtomId::from_index(index)),
            (_, index) => Slot::Set(index as usize),
        };
        (NodeId::from_index(self.node_index), slot)
    }
}

/// The records of all patterns.
#[derive(Clone)]
pub(super) struct Records {
    pub slab: Slab<Record, PatternId>,
    pub case: Case,
    /// The heap bytes that the records own.
    record_bytes: usize,
}

impl Records {
    pub fn new(case: Case) -> Records {
        Records { slab: Slab::new(), case, record_bytes: 0 }
    }

    #[inline]
    pub fn insert(&mut self, segments: Option<SegmentBuf>, hash: u32) -> PatternId {
        self.record_bytes += segments.as_ref().map_or(0, SegmentBuf::memory_usage);
        self.slab.insert(Record { hash, location: Location::default(), segments })
    }

    #[inline]
    pub fn remove(&mut self, id: PatternId) {
        self.record_bytes -=
            self.slab.remove(id).segments.as_ref().map_or(0, SegmentBuf::memory_usage);
    }

    /// The segments of pattern `id`, which must be matchable.
    #[inline(always)]
    pub fn get_segments(&self, id: PatternId) -> &SegmentBuf {
        #[cold]
        #[inline(never)]
        fn panic_on_missing(id: PatternId) -> ! {
            panic!("{id:?} is vacant or unmatchable, so it has no segments")
        }

        let segments = self.slab.get(id).and_then(|record| record.segments.as_ref());
        segments.unwrap_or_else(|| panic_on_missing(id))
    }

    #[inline(always)]
    pub fn get_infixes(&self, id: PatternId) -> Infixes<'_> {
        self.get_segments(id).infixes(self.case)
    }

    pub fn memory_usage(&self) -> usize {
        self.slab.memory_usage() + self.record_bytes
    }
}
