//! The atoms that label edges, with reference counts, and the filter of their words.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::num::NonZeroU32;

use super::atom::{Atom, Word};
use super::filter::{Filter, WordCounts};
use super::teddy::Teddy;
use crate::index::config::{
    REBUILD_CHECK_INTERVAL, REBUILD_STEP_LEN, SCAN_OFFSET_UNIT, STALE_WORD_SLACK,
};
use crate::index::ids::AtomId;
use crate::pattern::Case;
use crate::store::{Seed, Slab, SlabId, Table, vec_memory_usage};

/// The number of distinct scan offsets, which is one for each bit of a mask.
const SCAN_OFFSET_COUNT: usize = u64::BITS as usize;

pub(super) struct AtomRecord {
    pub atom: Atom,
    /// The minimum of the atom's offset in its patterns' infixes, in units of [`SCAN_OFFSET_UNIT`].
    min_offset: u8,
    pub use_count: NonZeroU32,
}

/// The atoms that a subject has if it has `word`. Invariant: there is at least one.
#[derive(Clone, Copy)]
pub(super) struct WordSlot {
    pub word: Word,
    pub literal_atom: Option<AtomId>,
    pub class_atom: Option<AtomId>,
}

impl WordSlot {
    #[inline]
    fn get_mut(&mut self, atom: Atom) -> &mut Option<AtomId> {
        if atom.has_class() { &mut self.class_atom } else { &mut self.literal_atom }
    }
}

/// A filter under incremental construction. It contains the atoms below `next_index`.
struct Rebuild {
    filter: Filter,
    next_index: u32,
}

/// Invariant: `words`, `word_counts` and `single_bytes` describe exactly the words of the atoms in
/// `slab`, and `filter` has at least those words.
pub(in crate::index) struct AtomTable {
    pub(super) slab: Slab<AtomRecord, AtomId>,
    pub(super) words: Table<WordSlot>,
    pub(super) word_counts: WordCounts,
    /// A bit for each length that has a word.
    pub(super) len_mask: u16,
    /// The one-byte atoms, which the filter does not hold.
    pub(super) single_bytes: Vec<(u8, AtomId)>,
    pub(super) filter: Filter,
    /// The number of words that were removed since the last rebuild began.
    stale_word_count: usize,
    edit_count: u32,
    rebuild: Option<Box<Rebuild>>,
    pub(super) teddy: Teddy,
    /// For each `min_offset`, the number of atoms, and a bit that is set if there are any.
    offset_counts: [u32; SCAN_OFFSET_COUNT],
    pub(super) offset_mask: u64,
    pub(super) case: Case,
    pub(super) seed: Seed,
}

impl AtomTable {
    pub fn new(case: Case, seed: Seed) -> AtomTable {
        AtomTable {
            slab: Slab::new(),
            words: Table::new(),
            word_counts: [0; _],
            len_mask: 0,
            single_bytes: Vec::new(),
            filter: Filter::new(),
            stale_word_count: 0,
            edit_count: 0,
            rebuild: None,
            teddy: Teddy::default(),
            offset_counts: [0; _],
            offset_mask: 0,
            case,
            seed,
        }
    }

    pub fn len(&self) -> usize {
        self.slab.len()
    }

    #[inline]
    pub fn get_atom(&self, id: AtomId) -> Atom {
        self.slab[id].atom
    }

    /// Whether there is more than one reference to atom `id`.
    #[inline]
    pub fn is_shared(&self, id: AtomId) -> bool {
        self.slab[id].use_count > NonZeroU32::MIN
    }

    #[inline(always)]
    pub(super) fn find_word(&self, word: Word) -> Option<&WordSlot> {
        self.words.find(self.seed.hash(word), |slot| slot.word == word)
    }

    /// Whether `atom` can be added. A word belongs to at most one atom with a class.
    #[inline(always)]
    pub fn can_acquire(&self, atom: Atom) -> bool {
        !atom.has_class() || self.has_no_conflict(atom)
    }

    #[inline(never)]
    fn has_no_conflict(&self, class_atom: Atom) -> bool {
        class_atom.iter_words().all(|word| {
            let id = self.find_word(word).and_then(|slot| slot.class_atom);
            id.is_none_or(|id| self.get_atom(id) == class_atom)
        })
    }

    /// Adds a reference to `atom`, which ends `end_offset` tokens into its pattern's infixes.
    pub fn acquire(&mut self, atom: Atom, end_offset: u32) -> AtomId {
        let start_offset = end_offset as usize - atom.len();
        let min_offset = (start_offset / SCAN_OFFSET_UNIT).min(SCAN_OFFSET_COUNT - 1) as u8;
        let first_slot = self.find_word(atom.first_word()).copied();
        if let Some(id) = first_slot.and_then(|mut slot| *slot.get_mut(atom)) {
            let record = &mut self.slab[id];
            record.use_count = record.use_count.saturating_add(1);
            if min_offset < record.min_offset {
                let old_offset = core::mem::replace(&mut record.min_offset, min_offset);
                self.count_offset(old_offset, -1);
                self.count_offset(min_offset, 1);
            }
            return id;
        }
        let id = self.slab.insert(AtomRecord { atom, min_offset, use_count: NonZeroU32::MIN });
        self.count_offset(min_offset, 1);
        for word in atom.iter_words() {
            self.link_word(word, atom, id, first_slot.is_some() || atom.has_class());
        }
        if let (1, [.., byte]) = (atom.len(), atom.first_word().to_bytes()) {
            self.single_bytes.push((byte, id));
        }
        self.advance_rebuild();
        id
    }

    /// Drops a reference, and with the last reference the atom.
    pub fn release(&mut self, id: AtomId) {
        let record = &mut self.slab[id];
        if let Some(use_count) = NonZeroU32::new(record.use_count.get() - 1) {
            record.use_count = use_count;
            return;
        }
        let AtomRecord { atom, min_offset, .. } = self.slab.remove(id);
        self.count_offset(min_offset, -1);
        for word in atom.iter_words() {
            self.unlink_word(word, atom);
        }
        if atom.len() == 1 {
            self.single_bytes.retain(|&(_, other)| other != id);
        }
        self.advance_rebuild();
    }

    #[inline]
    fn count_offset(&mut self, offset: u8, delta: i32) {
        let count = &mut self.offset_counts[usize::from(offset)];
        *count = count.wrapping_add_signed(delta);
        self.offset_mask = self.offset_mask & !(1 << offset) | u64::from(*count > 0) << offset;
    }

    /// Unless `may_exist`, `word` must be absent.
    #[inline]
    fn link_word(&mut self, word: Word, atom: Atom, id: AtomId, may_exist: bool) {
        let (seed, hash) = (&self.seed, self.seed.hash(word));
        if may_exist && let Some(slot) = self.words.find_mut(hash, |slot| slot.word == word) {
            *slot.get_mut(atom) = Some(id);
        } else {
            let mut slot = WordSlot { word, literal_atom: None, class_atom: None };
            *slot.get_mut(atom) = Some(id);
            self.words.insert(hash, slot, |slot| seed.hash(slot.word));
            self.count_word(word, 1);
        }
        self.filter.insert(word);
        if let Some(rebuild) = &mut self.rebuild {
            rebuild.filter.insert(word);
        }
    }

    #[inline]
    fn unlink_word(&mut self, word: Word, atom: Atom) {
        let (seed, hash) = (&self.seed, self.seed.hash(word));
        let is_unshared =
            |slot: &WordSlot| slot.word == word && slot.literal_atom.and(slot.class_atom).is_none();
        if self.words.remove(hash, is_unshared, |slot| seed.hash(slot.word)).is_some() {
            self.count_word(word, -1);
            self.stale_word_count += 1;
        } else if let Some(slot) = self.words.find_mut(hash, |slot| slot.word == word) {
            *slot.get_mut(atom) = None;
        }
    }

    /// Updates what depends on the set of words, after `word` was added or removed.
    #[inline]
    fn count_word(&mut self, word: Word, delta: isize) {
        let count = &mut self.word_counts[word.len()];
        *count = count.wrapping_add_signed(delta);
        self.len_mask = self.len_mask & !(1 << word.len()) | u16::from(*count > 0) << word.len();
        self.teddy = Teddy::default();
    }

    /// Starts a new filter if the present one is too small or too stale, and copies some atoms
    /// into it.
    #[inline]
    fn advance_rebuild(&mut self) {
        if self.rebuild.is_none() {
            self.edit_count = self.edit_count.wrapping_add(1);
            let is_due = self.words.len() <= REBUILD_STEP_LEN
                || self.edit_count.is_multiple_of(REBUILD_CHECK_INTERVAL);
            let is_stale = self.stale_word_count > self.words.len() + STALE_WORD_SLACK;
            if !(is_stale || (is_due && self.filter.is_outgrown(&self.word_counts))) {
                return;
            }
            self.stale_word_count = 0;
            self.rebuild = Some(Box::new(Rebuild {
                filter: self.filter.to_empty(&self.word_counts),
                next_index: 0,
            }));
        }
        self.copy_atoms(REBUILD_STEP_LEN);
    }

    /// Copies up to `count` atoms into the filter that is being rebuilt, and after the last atom
    /// switches to that filter.
    #[inline(never)]
    pub fn copy_atoms(&mut self, count: usize) {
        let Some(rebuild) = &mut self.rebuild else { return };
        for _ in 0..count {
            let Some(id) = self.slab.find_next_id(rebuild.next_index) else {
                core::mem::swap(&mut self.filter, &mut rebuild.filter);
                self.rebuild = None;
                return;
            };
            for word in self.slab[id].atom.iter_words() {
                rebuild.filter.insert(word);
            }
            rebuild.next_index = id.to_index() + 1;
        }
    }

    pub fn memory_usage(&self) -> usize {
        let rebuild = self.rebuild.as_deref();
        self.slab.memory_usage()
            + self.words.memory_usage()
            + vec_memory_usage(&self.single_bytes)
            + self.filter.memory_usage()
            + self.teddy.memory_usage()
            + rebuild.map_or(0, |rebuild| size_of_val(rebuild) + rebuild.filter.memory_usage())
    }
}

#[cfg(feature = "internals")]
impl AtomTable {
    /// Panics unless the table holds exactly the atoms of `references`, with their counts.
    pub fn check_invariants(
        &self,
        references: &alloc::collections::BTreeMap<AtomId, u32>,
        statistics: &mut crate::index::statistics::Statistics,
    ) {
        use crate::index::statistics::Part;

        let use_counts = self.slab.ids().map(|id| (id, self.slab[id].use_count.get()));
        assert!(use_counts.eq(references.iter().map(|(&id, &count)| (id, count))));
        let (mut link_count, mut offset_counts) = (0, [0; SCAN_OFFSET_COUNT]);
        for id in self.slab.ids() {
            let AtomRecord { atom, min_offset, .. } = self.slab[id];
            offset_counts[usize::from(min_offset)] += 1;
            statistics.add(if atom.has_class() { Part::ClassAtom } else { Part::LiteralAtom }, 1);
            for word in atom.iter_words() {
                assert_eq!(
                    self.find_word(word).copied().and_then(|mut slot| *slot.get_mut(atom)),
                    Some(id)
                );
                link_count += 1;
            }
        }
        assert_eq!(offset_counts, self.offset_counts);
        let mut word_counts = WordCounts::default();
        for slot in self.words.iter() {
            word_counts[slot.word.len()] += 1;
            link_count -= slot.literal_atom.iter().chain(&slot.class_atom).count();
        }
        assert_eq!(self.single_bytes.len(), word_counts[1]);
        assert_eq!((word_counts, link_count), (self.word_counts, 0));
        statistics.add(Part::FilterRebuild, self.rebuild.is_some().into());
        statistics.add(Part::BloomFilter, self.filter.has_bloom().into());
    }
}
