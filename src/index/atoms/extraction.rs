//! The atoms of a pattern's infixes.

use arrayvec::ArrayVec;

use super::atom::{Atom, MAX_CLASS_LEN, MAX_WORD_LEN};
use crate::index::config::{ATOM_REACH, MAX_RUN_LEN_BESIDE_CLASS, Optimization};
use crate::pattern::{Case, Infixes, Segment};

/// Calls `f` with each atom within [`ATOM_REACH`] tokens of either end of `infixes`, with the index
/// of its infix, and with the number of infix tokens up to its end.
#[inline]
pub(super) fn for_each_reachable_atom(
    infixes: Infixes<'_>,
    case: Case,
    mut f: impl FnMut(Atom, usize, usize),
) {
    // Most patterns are too short to have tokens out of reach.
    let total_len: usize =
        if infixes.size() > 2 * ATOM_REACH { infixes.clone().map(Segment::len).sum() } else { 0 };
    let mut infix_start = 0;
    for (infix_index, infix) in infixes.enumerate() {
        let mut visit = |part: Segment<'_>, part_start: usize| {
            for_each_atom(part, case, |atom, end| {
                f(atom, infix_index, infix_start + part_start + end)
            })
        };
        if total_len <= 2 * ATOM_REACH {
            visit(infix, 0);
        } else {
            let to_local = |offset: usize| offset.saturating_sub(infix_start).min(infix.len());
            for part in [0..to_local(ATOM_REACH), to_local(total_len - ATOM_REACH)..infix.len()] {
                visit(infix.slice(part.clone()), part.start);
            }
        }
        infix_start += infix.len();
    }
}

/// Calls `f` with each atom of `tokens` and its end offset, in ascending order for each run.
#[inline(always)]
fn for_each_atom(tokens: Segment<'_>, case: Case, mut f: impl FnMut(Atom, usize)) {
    let bytes = tokens.bytes();
    if tokens.is_literal() {
        return split_run(bytes, 0, &mut f);
    }
    let mut previous_len = None;
    for run in tokens.iter_runs() {
        if let Some(previous_len) = previous_len
            && (1..).contains(&(previous_len + run.len()))
            && run.len().max(previous_len) <= MAX_RUN_LEN_BESIDE_CLASS
            && let Some(members) = get_small_class(tokens, run.start - 1, case)
        {
            let atom_bytes = &bytes[run.start - 1 - previous_len..run.end];
            f(Atom::from_class(atom_bytes, previous_len, &members), run.end);
        }
        split_run(&bytes[run.clone()], run.start, &mut f);
        previous_len = Some(run.len());
    }
}

/// Splits a literal run at `offset` into atoms from its end, so that runs with equal ends share
/// atoms. The first atom overlaps the second rather than be short.
#[inline(always)]
fn split_run(run: &[u8], offset: usize, f: &mut impl FnMut(Atom, usize)) {
    if run.len() < MAX_WORD_LEN {
        if !run.is_empty() {
            f(Atom::from_literal(run), offset + run.len());
        }
        return;
    }
    let mut end = (run.len() - 1) % MAX_WORD_LEN + 1;
    while end <= run.len() {
        let start = end.saturating_sub(MAX_WORD_LEN);
        f(Atom::from_literal(&run[start..][..MAX_WORD_LEN]), offset + start + MAX_WORD_LEN);
        end += MAX_WORD_LEN;
    }
}

/// The folded members of the wildcard token at `index`, if an atom can represent the
/// token exactly.
fn get_small_class(
    tokens: Segment<'_>,
    index: usize,
    case: Case,
) -> Option<ArrayVec<u8, MAX_CLASS_LEN>> {
    if !Optimization::ClassAtoms.is_enabled() || tokens.is_any_at(index) {
        return None;
    }
    let members = tokens.byte_set_at(index);
    let folded = if case == Case::Insensitive { members.folded() } else { members };
    let is_exact = || case == Case::Sensitive || folded.unfolded() == members;
    ((2..=MAX_CLASS_LEN).contains(&(folded.len() as usize)) && is_exact())
        .then(|| folded.iter().collect())
}
