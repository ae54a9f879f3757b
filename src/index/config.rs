//! Every threshold of the index, and the switches of its optimizations. They affect speed and
//! memory, never results.

use core::ops::RangeInclusive;

// Capacity.

/// The maximum number of patterns. A pattern id shares a `u32` with two flags.
pub const MAX_PATTERN_COUNT: usize = 1_000_000_000;
/// The maximum number of atoms and tree nodes together.
pub const MAX_PART_COUNT: usize = 2_000_000_000;

// The affix trie.

/// The maximum number of tokens in a label. The 16th byte of a label's key holds its length.
pub const MAX_LABEL_LEN: usize = 15;
/// A path's first labels end before a wildcard token, so that nodes near the root have few masks.
pub const SHORT_LABEL_COUNT: usize = 4;
/// Later labels span wildcard tokens up to this length, which bounds a node's number of masks.
pub const MAX_MIXED_LABEL_LEN: usize = 8;
/// A path leaves an affix at a run of this many wildcard tokens, so a label takes O(1) time to find.
pub const MAX_WILDCARD_RUN_LEN: usize = 256;
/// A branch gets a gram filter if it has this many edges, and this many label lengths whose last
/// byte varies.
pub const MIN_GRAM_FILTER_EDGES: usize = 8;
pub const MIN_GRAM_FILTER_LENGTHS: usize = 2;
/// The entries of a branch's gram filter for each edge.
pub const GRAM_FILTER_ENTRIES_PER_EDGE: usize = 2;

// Atom selection.

/// Atoms come from this many tokens at each end of a pattern's infixes, which bounds the part of
/// another pattern that an edit reads.
pub const ATOM_REACH: usize = 1024;
/// A class joins an atom only if the literal runs on both sides of it are at most this long.
pub const MAX_RUN_LEN_BESIDE_CLASS: usize = 3;
/// For each atom length, how much more often an atom occurs in subjects than one of 8 bytes.
pub const ATOM_LEN_WEIGHTS: [u64; 9] = [0, 1, 1024, 128, 32, 8, 4, 2, 1];
/// An earlier atom is preferred to a later one only if it is this many times rarer. Templates tend
/// to vary at the end, and late atoms let the scan start late.
pub const ATOM_RARITY_MARGIN: u64 = 2;
/// An edge requires no further atom that is shorter, since that would cost a pass of its own.
pub const MIN_REQUIRED_ATOM_LEN: usize = 4;
/// The sizes of the sketch of atom frequencies.
pub const FREQUENCY_COUNTER_COUNTS: RangeInclusive<usize> = 1 << 10..=1 << 16;
/// The sketch doubles when the map has more patterns than this for each counter.
pub const PATTERNS_PER_FREQUENCY_COUNTER: usize = 4;
/// The counters are halved once this many times the map's number of patterns have been counted.
pub const FREQUENCY_HALF_LIFE: usize = 2;
/// A counter is attributed to hash collisions up to this multiple of the median counter.
pub const FREQUENCY_NOISE_FACTOR: u32 = 2;

// The atom trees.

/// A node's edges become a table when they would exceed the first length, and a list at the second.
pub const MAX_LIST_LEN: usize = 32;
pub const LIST_AGAIN_LEN: usize = 12;
/// A larger table has most of a subject's atoms, so a filter would reject few.
pub const MAX_FILTERED_EDGES: usize = 4096;
/// The size of the Bloom filter of a table's atoms, in bits for each edge, when it is built.
pub const EDGE_FILTER_BITS_PER_EDGE: usize = 32;
/// The entries of one atom burst into a child node when they would exceed this count.
pub const MAX_SIBLING_COUNT: usize = 6;
/// A child node collapses into its parent when it falls to this many entries. It must be at least a
/// bucket's capacity.
pub const MAX_COLLAPSED_LEN: u32 = 3;
/// The maximum number of atoms on a path, which bounds the bursts of one insertion.
pub const MAX_TREE_DEPTH: usize = 12;

// The prefilter.

/// The sizes of a Shift-Or table, in entries. Past 4 MiB, cache misses outweigh fewer false hits.
pub const SHIFT_OR_ENTRY_COUNTS: RangeInclusive<usize> = 1 << 8..=1 << 20;
/// For each atom length, the Shift-Or entries that an atom requires. An atom with fewer grams
/// needs a sparser table for the same false positive rate.
pub const SHIFT_OR_ENTRIES_PER_ATOM: [usize; 9] = [0, 0, 16, 8, 16, 4, 2, 1, 1];
/// Up to this size, a Shift-Or table gets [`SHIFT_OR_OVERSIZE`] times the entries that it requires.
pub const OVERSIZED_ENTRY_COUNT: usize = 1 << 12;
pub const SHIFT_OR_OVERSIZE: usize = 16;
/// Up to this many words, two-byte grams are selective enough for words of every length.
pub const MAX_SINGLE_PASS_WORD_COUNT: usize = 128;
/// From this many 8-byte atoms on, their grams saturate Shift-Or, and a Bloom filter replaces it.
pub const MIN_BLOOM_ATOM_COUNT: usize = 30_000;
/// The maximum number of atoms for each 32-bit block of the Bloom filter, when it is built.
pub const BLOOM_ATOMS_PER_BLOCK: usize = 2;
/// The size of a large filter is checked once in this many edits.
pub const REBUILD_CHECK_INTERVAL: u32 = 8;
/// The number of atoms that one edit copies into a filter that is being rebuilt.
pub const REBUILD_STEP_LEN: usize = 64;
/// A filter is rebuilt when the removed words exceed the live words by this many.
pub const STALE_WORD_SLACK: usize = 8;
/// The granularity of the minimum scan offset, in bytes.
pub const SCAN_OFFSET_UNIT: usize = 4;
/// Teddy scans for at most this many words, in subjects of at least this length.
pub const MAX_TEDDY_WORD_COUNT: usize = 32;
pub const MIN_TEDDY_SCAN_LEN: usize = 128;
/// The bytes that Shift-Or scans in about the time that it takes to build a Teddy searcher.
pub const TEDDY_BUILD_COST: usize = 1 << 15;

// The bit-vector matcher.

/// An entry set gets a matcher when it exceeds the first length, and loses it at the second.
pub const MAX_UNFILTERED_LEN: usize = 8;
pub const UNFILTERED_AGAIN_LEN: usize = 6;
/// The maximum number of slots in a block. A row then fits in eight SSE or NEON registers.
pub const MAX_BLOCK_SLOTS: usize = 1024;
/// The number of consecutive tokens of a segment that a matcher tests.
pub const TOKEN_WINDOW_LEN: usize = 16;
/// A token window starts at a multiple of the step, within the reach of its segment's start.
pub const TOKEN_WINDOW_STEP: usize = 8;
pub const TOKEN_WINDOW_REACH: usize = 128;
/// The number of infixes, at each end of a pattern, among which its token window is chosen.
pub const TOKEN_WINDOW_INFIX_COUNT: usize = 8;
/// After this many columns, most wide blocks have no slot left.
pub const EARLY_EXIT_COLUMN_COUNT: usize = 5;
/// Unanchored filtering of a block costs as much as searching for this many entries, plus this
/// many for each 64 slots. With fewer undecided entries, it leaves them to the verifier.
pub const FILTER_COST_IN_SEARCHES: usize = 24;
pub const FILTER_COST_PER_WORD: usize = 6;

// The search.

/// The number of distinct atoms that a search finds without allocating. It must fit in a `u8`.
pub const MAX_INLINE_HITS: usize = 192;
/// The hits move to the heap once their hash chains have taken this many steps.
pub const MAX_HIT_COLLISION_COUNT: usize = MAX_INLINE_HITS * MAX_INLINE_HITS;
/// The size of the table that tests whether an atom is a hit.
pub const HIT_SLOT_COUNT: usize = 512;
/// A table is iterated if the hits are this many times as many as its edges.
pub const HITS_PER_EDGE_TEST: usize = 4;
/// The number of candidates that are collected and then verified together.
pub const CANDIDATE_BATCH_LEN: usize = 64;
/// The number of a subject's bytes that a search copies at a time, to fold and pad them.
pub const MAX_WINDOW_LEN: usize = 1024;
/// `is_match` first tries this many bytes of a long subject, and then this many times more.
pub const FIRST_ROUND_LEN: usize = 512;
pub const ROUND_GROWTH: usize = 8;
/// The suffix index is built once searches have covered the subject this many times. At their
/// fastest, they have then cost about half as much as building it does.
pub const SUFFIX_INDEX_SEARCH_BUDGET: usize = 2048;
/// A shorter range is quicker to search than to look up in the suffix index.
pub const MIN_INDEXED_RANGE_LEN: usize = 256;
/// The number of leading bytes by which the suffix index sorts. It finds a literal of up to this
/// length in one lookup.
pub const SUFFIX_KEY_LEN: usize = 256;
/// The lookups for an infix that is not such a literal, before the verifier searches instead.
pub const MAX_SUFFIX_LOOKUP_COUNT: usize = 4;

enum_with_all! {
    /// A fast path that benchmarks can switch off, to measure its gain.
    pub enum Optimization {
        /// Length and first-byte test before the lookup of exact patterns.
        ExactFilter,
        /// Range test of each label's last byte.
        LabelRangeFilter,
        /// Table from a label's first three bytes to its possible lengths.
        LabelGramFilter,
        /// Atom selection by frequency.
        AtomFrequency,
        /// Atoms that include a small class.
        ClassAtoms,
        /// Bloom filter of the atoms in a table of edges.
        EdgeFilter,
        /// Further required atoms on an edge.
        RequiredAtoms,
        /// Test of a single infix at its atom's offset.
        OffsetHints,
        /// Start of the scan at the first offset where an atom can start.
        MinScanOffset,
        /// Scan for only the atom lengths that the reached groups use.
        GroupLengths,
        /// One Shift-Or pass for few atoms of mixed lengths.
        SinglePass,
        /// Bloom filter for many 8-byte atoms.
        BloomFilter,
        /// aho-corasick's SIMD searcher for few atoms.
        Teddy,
        /// Inlined search for a short infix in a padded copy of the subject.
        NearSearch,
        /// Bit-vector matcher for entries that no atom separates.
        BitVectors,
        /// Skipping of offsets with a byte that no entry of a matcher accepts.
        Alphabet,
    }
}

#[cfg(globcast_internals)]
static DISABLED: core::sync::atomic::AtomicU32 = core::sync::atomic::AtomicU32::new(0);

impl Optimization {
    #[inline(always)]
    pub(super) fn is_enabled(self) -> bool {
        #[cfg(globcast_internals)]
        return DISABLED.load(core::sync::atomic::Ordering::Relaxed) >> self as u32 & 1 == 0;
        #[cfg(not(globcast_internals))]
        true
    }
}

/// Switches `optimization` for the whole process. Maps that were built before must not be used.
#[cfg(globcast_internals)]
pub fn set_enabled(optimization: Optimization, is_enabled: bool) {
    let (bit, ordering) = (1 << optimization as u32, core::sync::atomic::Ordering::Relaxed);
    if is_enabled {
        DISABLED.fetch_and(!bit, ordering)
    } else {
        DISABLED.fetch_or(bit, ordering)
    };
}
