//! The interface that every engine is timed through.

/// Represents a multiset of matches: the sum of [`digest_match`] over their pattern indices.
pub type Digest = u64;

/// The high bits count matches, and the low bits sum the indices.
pub fn digest_match(pattern_index: usize) -> Digest {
    (1 << 32) + pattern_index as u64
}

/// Matches a batch of subjects, and returns the digest of all their matches.
pub type Matcher<'p> = Box<dyn FnMut(&[Vec<u8>]) -> Digest + 'p>;

/// Turns `match_subject` into a [`Matcher`] whose loop inlines it.
pub fn box_matcher<'p>(mut match_subject: impl FnMut(&[u8]) -> Digest + 'p) -> Matcher<'p> {
    Box::new(move |subjects| subjects.iter().map(|subject| match_subject(subject)).sum())
}

/// A set of indices with a constant-time `clear`, to deduplicate an engine's reports.
pub struct IndexSet {
    generation: u32,
    /// `generations[index] == generation` if `index` is in the set.
    generations: Vec<u32>,
}

impl IndexSet {
    pub fn new(capacity: usize) -> IndexSet {
        IndexSet { generation: 1, generations: vec![0; capacity] }
    }

    pub fn clear(&mut self) {
        self.generation += 1;
    }

    /// Returns whether `index` was absent.
    pub fn insert(&mut self, index: usize) -> bool {
        std::mem::replace(&mut self.generations[index], self.generation) != self.generation
    }

    pub fn contains(&self, index: usize) -> bool {
        self.generations[index] == self.generation
    }

    /// Inserts `pattern_index` and returns its digest, or 0 if it was already present.
    pub fn digest_if_new(&mut self, pattern_index: usize) -> Digest {
        if self.insert(pattern_index) { digest_match(pattern_index) } else { 0 }
    }
}
