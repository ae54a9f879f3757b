//! Counts of an index's parts, so that a test can tell which parts it has reached.

use alloc::collections::BTreeMap;

enum_with_all! {
    /// A kind of part of an index.
    #[allow(missing_docs)]
    pub enum Part {
        ExactPattern,
        TrieNode,
        GramFilter,
        ProvenAffixes,
        Group,
        ListNode,
        TableNode,
        OffsetHint,
        RequiredAtom,
        LiteralAtom,
        ClassAtom,
        FilterRebuild,
        BloomFilter,
        EntrySet,
        AnchoredMatcher,
        UnanchoredMatcher,
        MultiBlockMatcher,
        ShardedTable,
    }
}

/// The parts of one index.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    /// The count of each kind of part that is present.
    pub parts: BTreeMap<Part, usize>,
    /// The number of labels on the longest path of the trie.
    pub max_trie_depth: usize,
    /// The number of atoms on the longest path to a node of an atom tree.
    pub max_tree_depth: usize,
}

impl Statistics {
    /// The count of `part`.
    pub fn get(&self, part: Part) -> usize {
        self.parts.get(&part).copied().unwrap_or(0)
    }

    pub(super) fn add(&mut self, part: Part, count: usize) {
        if count > 0 {
            *self.parts.entry(part).or_insert(0) += count;
        }
    }
}
