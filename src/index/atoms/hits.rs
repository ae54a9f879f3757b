//! The set of atoms that a subject has.

use alloc::boxed::Box;
use alloc::vec::Vec;
use arrayvec::ArrayVec;
use hashbrown::HashTable;

use crate::index::config::{HIT_SLOT_COUNT, MAX_HIT_COLLISION_COUNT, MAX_INLINE_HITS};
use crate::index::ids::AtomId;
use crate::store::mix_hash;

/// An atom that the scan has found.
#[derive(Clone, Copy)]
pub(in crate::index) struct Hit {
    pub atom: AtomId,
    /// The end offset of one occurrence.
    pub end: usize,
    /// If `false`, the scanned range has no other occurrence.
    pub may_repeat: bool,
    /// The link to the previous inline hit of the same slot.
    previous: u8,
}

/// Holds each atom once, so its size is bounded by the map and not by the subject.
///
/// The first hits are in a small chained hash table. A *link* is one more than an index into
/// `inline`, or zero for none.
pub(in crate::index) struct Hits {
    inline: ArrayVec<Hit, MAX_INLINE_HITS>,
    /// The link to the last hit of each slot. After a spill, it only tells whether there is one.
    slots: [u8; HIT_SLOT_COUNT],
    /// The number of times that an insertion has followed a chain past its first hit.
    collision_count: usize,
    /// Replaces `inline` once that is full, or once its chains have been too long.
    spilled: Option<Box<Spilled>>,
}

#[derive(Default)]
struct Spilled {
    list: Vec<Hit>,
    indices: HashTable<u32>,
}

#[inline(always)]
fn get_slot_index(atom: AtomId) -> usize {
    atom.to_u32() as usize % HIT_SLOT_COUNT
}

impl Hits {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new() -> Hits {
        Hits { inline: ArrayVec::new(), slots: [0; _], collision_count: 0, spilled: None }
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[Hit] {
        self.spilled.as_ref().map_or(&self.inline, |spilled| &spilled.list)
    }

    #[inline(always)]
    pub fn is_spilled(&self) -> bool {
        self.spilled.is_some()
    }

    /// If `false`, `atom` is absent.
    #[inline(always)]
    pub fn may_contain(&self, atom: AtomId) -> bool {
        self.slots[get_slot_index(atom)] != 0
    }

    #[inline(always)]
    pub fn get(&self, atom: AtomId) -> Option<&Hit> {
        match &self.spilled {
            None => self.find_inline(atom, || {}).map(|index| &self.inline[index]),
            Some(spilled) => spilled.find(atom).map(|index| &spilled.list[index]),
        }
    }

    #[inline(always)]
    fn find_inline(&self, atom: AtomId, mut on_collision: impl FnMut()) -> Option<usize> {
        let mut link = self.slots[get_slot_index(atom)];
        loop {
            let index = usize::from(link).wrapping_sub(1);
            let hit = self.inline.get(index)?;
            if hit.atom == atom {
                return Some(index);
            }
            on_collision();
            link = hit.previous;
        }
    }

    /// Adds one occurrence of an atom.
    #[inline(always)]
    pub(super) fn insert(&mut self, atom: AtomId, end: usize, may_repeat: bool) {
        let hit = Hit { atom, end, may_repeat, previous: 0 };
        // After a spill, `inline` is kept full.
        if self.may_contain(atom) || self.inline.try_push(hit).is_err() {
            return self.insert_or_merge(atom, end, may_repeat);
        }
        self.slots[get_slot_index(atom)] = self.inline.len() as u8;
    }

    #[inline(never)]
    fn insert_or_merge(&mut self, atom: AtomId, end: usize, may_repeat: bool) {
        let (slot_index, mut collision_count) = (get_slot_index(atom), self.collision_count);
        let hit = Hit { atom, end, may_repeat, previous: self.slots[slot_index] };
        if self.spilled.is_none() && collision_count < MAX_HIT_COLLISION_COUNT {
            let index = self.find_inline(atom, || collision_count += 1);
            self.collision_count = collision_count;
            if let Some(index) = index {
                return self.inline[index].merge(hit);
            }
            if self.inline.try_push(hit).is_ok() {
                self.slots[slot_index] = self.inline.len() as u8;
                return;
            }
        }
        self.slots[slot_index] = u8::MAX;
        let spilled = self.spilled.get_or_insert_with(|| spill(&mut self.inline));
        spilled.insert(hit);
    }
}

/// Copies the hits of `inline`, and fills its spare capacity.
#[cold]
fn spill(inline: &mut ArrayVec<Hit, MAX_INLINE_HITS>) -> Box<Spilled> {
    let mut spilled = Box::<Spilled>::default();
    inline.iter().for_each(|&hit| spilled.insert(hit));
    while inline.try_push(spilled.list[0]).is_ok() {}
    spilled
}

impl Hit {
    #[inline(always)]
    fn merge(&mut self, other: Hit) {
        self.may_repeat |= other.may_repeat || self.end != other.end;
    }
}

impl Spilled {
    #[inline(never)]
    fn find(&self, atom: AtomId) -> Option<usize> {
        let eq = |&index: &u32| self.list[index as usize].atom == atom;
        self.indices.find(mix_hash(atom.to_u32()), eq).map(|&index| index as usize)
    }

    #[inline(never)]
    fn insert(&mut self, hit: Hit) {
        if let Some(index) = self.find(hit.atom) {
            return self.list[index].merge(hit);
        }
        self.list.push(hit);
        let hash = |&index: &u32| mix_hash(self.list[index as usize].atom.to_u32());
        let index = self.list.len() as u32 - 1;
        self.indices.insert_unique(hash(&index), index, hash);
    }
}
