//! A reference to a pattern, as the trie and the atom trees store it.

use super::ids::{NodeId, PatternId};
use crate::store::SlabId;

const HAS_INFIXES: u32 = 1;
const HAS_PROVEN_AFFIXES: u32 = 2;
const FLAG_BITS: u32 = 2;

/// A pattern id with two flags, so that the verifier can avoid reading the pattern's record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry(u32);

impl Entry {
    /// Fills the unused part of a bucket. It exceeds every valid entry.
    const VACANT: Entry = Entry(u32::MAX);

    #[inline]
    pub fn new(id: PatternId, has_infixes: bool, has_proven_affixes: bool) -> Entry {
        let flags = (u32::from(has_infixes) * HAS_INFIXES)
            | (u32::from(has_proven_affixes) * HAS_PROVEN_AFFIXES);
        Entry(id.to_index() << FLAG_BITS | flags)
    }

    #[inline(always)]
    pub fn id(self) -> PatternId {
        PatternId::from_index(self.0 >> FLAG_BITS)
    }

    #[inline(always)]
    pub fn has_infixes(self) -> bool {
        self.0 & HAS_INFIXES != 0
    }

    /// Whether the pattern matches every subject that reaches this entry through the trie.
    #[inline(always)]
    pub fn is_proven(self) -> bool {
        self.has_proven_affixes() && !self.has_infixes()
    }

    /// Whether the affixes match every subject that reaches this entry through the trie.
    #[inline(always)]
    pub fn has_proven_affixes(self) -> bool {
        self.0 & HAS_PROVEN_AFFIXES != 0
    }
}

/// The target of an edge of an atom tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Child {
    Entry(Entry),
    Node(NodeId),
}

/// A [`Child`] in four bytes. Every entry on an edge has infixes, so that flag is the tag.
#[derive(Clone, Copy)]
pub(super) struct PackedChild(u32);

impl PackedChild {
    #[inline]
    pub fn new(child: Child) -> PackedChild {
        match child {
            Child::Entry(entry) => PackedChild(entry.0),
            Child::Node(node) => PackedChild(node.to_index() << 1),
        }
    }

    #[inline(always)]
    pub fn get(self) -> Child {
        match Entry(self.0) {
            entry if entry.has_infixes() => Child::Entry(entry),
            _ => Child::Node(NodeId::from_index(self.0 >> 1)),
        }
    }
}

/// A short inline list of entries, which are cheaper to verify than to index.
#[derive(Clone, Copy)]
pub(super) struct Bucket([Entry; Bucket::CAPACITY]);

impl Bucket {
    /// The largest capacity with which a bucket is no larger than a pointer and an enum tag.
    pub const CAPACITY: usize = 3;
    pub const EMPTY: Bucket = Bucket([Entry::VACANT; Bucket::CAPACITY]);

    #[inline(always)]
    pub fn as_slice(&self) -> &[Entry] {
        &self.0[..self.len()]
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Entry> {
        self.as_slice().iter().copied()
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|&entry| usize::from(entry != Entry::VACANT)).sum()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0[0] == Entry::VACANT
    }

    /// The entry, if there is exactly one.
    #[inline(always)]
    pub fn as_single(&self) -> Option<Entry> {
        (self.0[1] == Entry::VACANT && !self.is_empty()).then_some(self.0[0])
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.0[Bucket::CAPACITY - 1] != Entry::VACANT
    }

    #[inline]
    pub fn push(&mut self, entry: Entry) {
        self.0[self.len()] = entry;
    }

    #[inline]
    pub fn remove(&mut self, id: PatternId) {
        let Some(index) = self.iter().position(|entry| entry.id() == id) else {
            panic!("{id:?} is missing from the bucket at the end of its path");
        };
        let last_index = self.len() - 1;
        self.0[index] = self.0[last_index];
        self.0[last_index] = Entry::VACANT;
    }
}

impl FromIterator<Entry> for Bucket {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Bucket {
        let mut bucket = Bucket::EMPTY;
        entries.into_iter().for_each(|entry| bucket.push(entry));
        bucket
    }
}
