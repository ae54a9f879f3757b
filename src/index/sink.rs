//! The receiver of a search's matches and work counts.

use core::ops::ControlFlow;

use super::ids::PatternId;

/// Breaks when the caller has stopped the search.
pub(crate) type Flow = ControlFlow<()>;

enum_with_all! {
    /// One unit of a search's work.
    pub enum Event {
        /// A branch of a trie node was tested.
        Branch,
        /// A label was looked up in a branch.
        LabelLookup,
        /// A pattern's affixes were tested.
        AffixTest,
        /// `is_match` searched the start of a long subject only.
        PartialRound,
        /// A byte was scanned for one-byte atoms.
        SingleByteScan,
        /// A byte was scanned by Shift-Or.
        ShiftOrByte,
        /// A byte was scanned by the Bloom filter.
        BloomByte,
        /// A byte was scanned by Teddy.
        TeddyByte,
        /// A word was looked up in the atom table.
        AtomLookup,
        /// An atom with a class was found.
        ClassAtomHit,
        /// The hits exceeded their inline capacity.
        HitSpill,
        /// An edge was tested against the hits.
        EdgeTest,
        /// A hit was looked up among a node's edges.
        EdgeLookup,
        /// An infix was tested at its atom's offset.
        OffsetTest,
        /// A block of a bit-vector matcher filtered at the subject's ends.
        AnchoredBlock,
        /// A block of a bit-vector matcher filtered at one offset.
        UnanchoredBlock,
        /// A search for one infix began.
        InfixSearch,
        /// A byte was covered by the general search for one infix.
        SearchedByte,
        /// A byte was added to the suffix index.
        IndexedByte,
        /// A literal was looked up in the suffix index.
        SuffixLookup,
    }
}

pub(super) trait Sink {
    /// Receives a matching pattern.
    fn report(&mut self, id: PatternId) -> Flow;

    /// Receives `count` units of work. Only the sink of the tests keeps them.
    #[inline(always)]
    fn count(&mut self, _event: Event, _count: usize) {}
}

impl Sink for &mut dyn FnMut(PatternId) -> Flow {
    #[inline(always)]
    fn report(&mut self, id: PatternId) -> Flow {
        self(id)
    }
}
