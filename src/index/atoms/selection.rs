//! The order in which a pattern's atoms are used: rarest first, whatever their order in the pattern.

use smallvec::SmallVec;

use super::atom::Atom;
use super::extraction::for_each_reachable_atom;
use super::frequency::Frequencies;
use super::table::AtomTable;
use crate::index::config::{
    ATOM_LEN_WEIGHTS, ATOM_RARITY_MARGIN, MIN_REQUIRED_ATOM_LEN, Optimization,
};
use crate::index::ids::PatternId;
use crate::index::records::Records;

/// Added to the score of a one-byte atom, which nearly every subject has.
const SINGLE_BYTE_PENALTY: u64 = 1 << 56;
/// Added to the score of an atom whose infix already has a used atom, since the two correlate.
const USED_INFIX_PENALTY: u64 = 1 << 60;
/// The score of an atom that is used already.
const USED: u64 = u64::MAX;

/// One occurrence of an atom in a pattern.
#[derive(Clone, Copy)]
pub(in crate::index) struct Choice {
    pub atom: Atom,
    /// Whether at least half of the patterns have the atom.
    is_common: bool,
    infix_index: u16,
    /// The number of infix tokens in the pattern up to the atom's end, or a lower bound of it.
    pub end_offset: u32,
    /// Lower for an atom that fewer subjects are expected to have.
    score: u64,
}

/// The atoms of one pattern, in pattern order.
pub(in crate::index) struct Selection {
    choices: SmallVec<Choice, 24>,
    /// A bit for the length of each used atom.
    pub used_len_mask: u16,
}

impl Selection {
    pub fn new() -> Selection {
        Selection { choices: SmallVec::new(), used_len_mask: 0 }
    }

    /// Resets the selection to the atoms of pattern `id`. If `is_new`, counts their frequencies.
    pub fn reset(
        &mut self,
        id: PatternId,
        is_new: bool,
        records: &Records,
        frequencies: &mut Frequencies,
    ) {
        self.choices.clear();
        self.used_len_mask = 0;
        if is_new {
            frequencies.count_pattern(records.slab.len());
        }
        for_each_reachable_atom(
            records.get_infixes(id),
            records.case,
            |atom, infix_index, end_offset| {
                let (estimate, len) = (frequencies.count_atom(atom, is_new.into()), atom.len());
                let frequency =
                    if Optimization::AtomFrequency.is_enabled() { estimate.max(1) } else { 1 };
                self.choices.push(Choice {
                    atom,
                    is_common: frequencies.is_common(estimate),
                    infix_index: infix_index as u16,
                    end_offset: end_offset as u32,
                    score: ((u64::from(frequency) * ATOM_LEN_WEIGHTS[len])
                        << u32::from(atom.has_class()))
                        + u64::from(len == 1) * SINGLE_BYTE_PENALTY,
                });
            },
        );
    }

    /// Marks `atom` as used, if the pattern has it.
    pub fn take(&mut self, atom: Atom) {
        if let Some(&choice) = self.choices.iter().rfind(|choice| choice.atom == atom) {
            self.mark_used(choice);
        }
    }

    #[inline]
    fn mark_used(&mut self, used: Choice) {
        self.used_len_mask |= 1 << used.atom.len();
        for choice in &mut self.choices {
            if choice.atom == used.atom {
                choice.score = USED;
            } else if choice.infix_index == used.infix_index {
                choice.score |= USED_INFIX_PENALTY;
            }
        }
    }

    /// Takes the rarest atom that `table` can hold. A common atom is seldom selective enough to
    /// justify the cost of its hits, so it is taken only as the first atom or if `allows_common`.
    pub fn take_rarest(&mut self, table: &AtomTable, allows_common: bool) -> Option<Choice> {
        let allows_common = allows_common || self.used_len_mask == 0;
        self.take_rarest_if(|choice| {
            (allows_common || !choice.is_common) && table.can_acquire(choice.atom)
        })
    }

    /// Takes the rarest atom that would reject subjects which the used atoms admit.
    pub fn take_selective(&mut self, table: &AtomTable, scanned_len_mask: u16) -> Option<Choice> {
        self.take_rarest_if(|choice| {
            !choice.is_common
                && (choice.atom.len() >= MIN_REQUIRED_ATOM_LEN
                    || scanned_len_mask >> choice.atom.len() & 1 == 1)
                && choice.score < SINGLE_BYTE_PENALTY
                && table.can_acquire(choice.atom)
        })
    }

    #[inline]
    fn take_rarest_if(&mut self, predicate: impl Fn(&Choice) -> bool) -> Option<Choice> {
        let add_margin =
            |score: u64| score + score % SINGLE_BYTE_PENALTY * (ATOM_RARITY_MARGIN - 1);
        let eligible =
            self.choices.iter().rev().filter(|choice| choice.score != USED && predicate(choice));
        let rarest = *eligible.reduce(|rarest, earlier| {
            if add_margin(earlier.score) <= rarest.score { earlier } else { rarest }
        })?;
        self.mark_used(rarest);
        Some(rarest)
    }
}
