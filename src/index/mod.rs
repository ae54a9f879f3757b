//! The index, which finds the stored patterns that match a subject.
//!
//! A pattern with no special byte is found by one lookup among the [`exact`] patterns. Every other
//! pattern has its affixes in the [`trie`]. Patterns whose paths end at one node are stored in an
//! atom tree of the [`forest`], keyed by the [`atoms`] of their infixes. Patterns that no literal
//! separates are stored in a [`bitvector`] matcher. A [`search`] traverses these structures, and
//! verifies the candidates against their [`records`]. `docs/architecture.md` has a diagram.
//!
//! Each module below imports only from those that are declared before it.

#[macro_use]
mod macros;

pub(crate) mod config;

mod ids;

mod chunk;
mod entry;
pub(crate) mod sink;
#[cfg(feature = "internals")]
pub(crate) mod statistics;

mod exact;
mod records;
mod window;

mod atoms;
mod bitvector;

mod forest;

mod trie;

mod search;

#[cfg(feature = "internals")]
pub(crate) mod inspection;

use alloc::boxed::Box;
use core::ops::ControlFlow::Continue;

pub(crate) use ids::PatternId;
pub(crate) use search::Goal;

use crate::pattern::{Case, Options, Program};
use crate::store::Seed;
use config::{MAX_PART_COUNT, MAX_PATTERN_COUNT};
use exact::{PatternTable, hash_exact};
use forest::Forest;
use records::Records;
use sink::{Flow, Sink};
use trie::{Editor, Trie};

/// The hash of an absent pattern's source. It is valid until the index is edited.
#[derive(Clone, Copy)]
pub(crate) struct SourceHash(u32);

/// A set of distinct patterns that can be matched all at once.
///
/// Invariant: each pattern is in `patterns`, and in `trie` unless it is exact or matches nothing.
pub(crate) struct Index {
    records: Records,
    patterns: PatternTable,
    trie: Trie,
    /// The heap bytes of the nodes of `trie`.
    trie_bytes: usize,
    forest: Option<Box<Forest>>,
    options: Options,
    seed: Seed,
}

impl Index {
    pub fn new(options: Options) -> Index {
        Index::from_parts(Records::new(options.case()), PatternTable::new(), options, Seed::unset())
    }

    /// Builds the trie and the forest of `records`, as inserting the patterns in id order would.
    fn from_parts(records: Records, patterns: PatternTable, options: Options, seed: Seed) -> Index {
        let mut index = Index {
            records,
            patterns,
            trie: Trie::EMPTY,
            trie_bytes: 0,
            forest: None,
            options,
            seed,
        };
        index.rebuild();
        index
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.records.slab.len()
    }

    pub fn options(&self) -> Options {
        self.options
    }

    /// Whether a further pattern might exhaust one of the id types.
    #[inline]
    pub fn is_full(&self) -> bool {
        let forest_len =
            self.forest.as_ref().map_or(0, |forest| forest.nodes.len() + forest.atoms.len());
        self.len() >= MAX_PATTERN_COUNT || forest_len >= MAX_PART_COUNT
    }

    /// The id that satisfies `eq`, among those of the patterns whose source may be `source`. If there
    /// is none, returns the hash for [`Index::insert`].
    #[inline]
    pub fn find(
        &self,
        source: &[u8],
        mut eq: impl FnMut(PatternId) -> bool,
    ) -> Result<PatternId, SourceHash> {
        let hash = self.seed.hash_bytes(source);
        if self.patterns.may_have_exact(source)
            && let Some(id) = self
                .patterns
                .find_exact(hash_exact(source, self.records.case, &self.seed, || hash), &mut eq)
        {
            return Ok(id);
        }
        self.patterns.find_other(hash, eq).ok_or(SourceHash(hash))
    }

    /// The exact pattern that matches `subject`.
    #[inline(never)]
    fn match_exact(&self, subject: &[u8]) -> Option<PatternId> {
        let case = self.records.case;
        let hash = hash_exact(subject, case, &self.seed, || self.seed.hash_bytes(subject));
        self.patterns.find_exact(
            hash,
            #[inline(always)]
            |id| self.records.get_segments(id).matches_affixes(subject, case),
        )
    }

    /// Calls `report` with each pattern that matches `subject`, until `report` breaks.
    #[inline(never)]
    pub fn for_each_match(
        &self,
        subject: &[u8],
        goal: Goal,
        mut report: &mut dyn FnMut(PatternId) -> Flow,
    ) {
        _ = self.search(subject, goal, &mut report);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn search(&self, subject: &[u8], goal: Goal, sink: &mut impl Sink) -> Flow {
        if self.patterns.may_have_exact(subject)
            && let Some(id) = self.match_exact(subject)
        {
            sink.report(id)?;
        }
        // Only the empty pattern matches the empty subject, and that pattern is exact.
        if subject.is_empty() || self.trie.is_empty() {
            return Continue(());
        }
        let roots = (&self.trie, self.forest.as_deref());
        search::search_trie(roots, &self.records, &self.seed, subject, goal, sink)
    }

    /// Adds the pattern `source`, which must be absent, under the id that a slab with the same edits
    /// would give. A panic changes nothing.
    pub fn insert(&mut self, source: &[u8], SourceHash(mut hash): SourceHash) -> PatternId {
        let program = Program::try_new(source, self.options);
        assert!(!self.is_full(), "the map is at its capacity, with {} patterns", self.len());
        if self.len() == 0 {
            self.seed = Seed::random();
            hash = self.seed.hash_bytes(source);
        }
        // In case-insensitive mode, `ab` and `AB` have the same folded bytes.
        let case = self.records.case;
        let is_exact = program.as_ref().is_some_and(|program| program.is_unescaped_literal(source))
            && (case == Case::Sensitive || self.match_exact(source).is_none());
        let belongs_in_trie = program.is_some() && !is_exact;
        if is_exact {
            hash = hash_exact(source, case, &self.seed, || hash);
        }
        let id = self.records.insert(program.map(|program| program.segments), hash);
        match is_exact {
            true => self.patterns.insert_exact(source, hash, id),
            false => self.patterns.insert_other(hash, id),
        }
        if belongs_in_trie {
            self.edit_trie(|editor, trie| editor.insert(trie, id));
        }
        id
    }

    pub fn remove(&mut self, id: PatternId) {
        let record = &self.records.slab[id];
        if !self.patterns.remove(record.hash, id) && record.segments.is_some() {
            self.edit_trie(|editor, trie| editor.remove(trie, id));
        }
        self.records.remove(id);
    }

    fn belongs_in_trie(&self, id: PatternId) -> bool {
        let record = &self.records.slab[id];
        record.segments.is_some() && !self.patterns.is_exact(record.hash, id)
    }

    #[inline(always)]
    fn edit_trie(&mut self, edit: impl FnOnce(&mut Editor<'_>, &mut Trie)) {
        let Index { records, trie, trie_bytes, forest, seed, .. } = self;
        edit(&mut Editor { records, forest, heap_bytes: trie_bytes, seed }, trie);
    }

    /// Replaces the trie and the forest with new ones, which are independent of the edit history.
    fn rebuild(&mut self) {
        (self.trie, self.trie_bytes, self.forest) = (Trie::EMPTY, 0, None);
        let mut next_index = 0;
        while let Some(id) = self.records.slab.find_next_id(next_index) {
            if self.belongs_in_trie(id) {
                self.edit_trie(|editor, trie| editor.insert(trie, id));
            }
            next_index = crate::store::SlabId::to_index(id) + 1;
        }
        if let Some(forest) = &mut self.forest {
            forest.atoms.copy_atoms(usize::MAX);
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.records.slab.shrink_to_fit();
        self.patterns.shrink_to_fit();
        self.rebuild();
    }

    /// The heap bytes of the index, in O(1) time.
    pub fn memory_usage(&self) -> usize {
        self.records.memory_usage()
            + self.patterns.memory_usage()
            + self.trie_bytes
            + self.forest.as_ref().map_or(0, |forest| forest.memory_usage())
    }
}

impl Clone for Index {
    fn clone(&self) -> Index {
        Index::from_parts(
            self.records.clone(),
            self.patterns.clone(),
            self.options,
            self.seed.clone(),
        )
    }
}
