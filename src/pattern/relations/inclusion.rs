//! The exact coverage test: a search for a subject that `inner` matches and `outer` does not.
//!
//! Each pattern is an NFA whose states are its token indices. The search is a depth-first traversal
//! of the product of `inner`'s NFA and the subset construction of `outer`'s. The number of subsets
//! can be exponential, so every step is charged to the budget.

use alloc::collections::BTreeSet;
use smallvec::SmallVec;

use super::budget::{Budget, WorkLimitError};
use super::tokens::Token;
use crate::pattern::byte_set::ByteSet;

/// The steps charged for storing one product state, beyond the size of its [`StateSet`].
const STATE_COST: usize = 32;

/// The active states of `outer`, in ascending order. State `outer.len()` is the accepting state.
type StateSet = SmallVec<u32, 6>;

/// Returns whether `outer` matches every subject that `inner` matches.
pub(super) fn includes(
    outer: &[Token],
    inner: &[Token],
    budget: &mut Budget,
) -> Result<bool, WorkLimitError> {
    let mut initial = StateSet::new();
    activate_state(outer, &mut initial, 0);
    let mut worklist = SmallVec::<(usize, StateSet), 8>::new();
    worklist.push((0, initial));
    let mut visited = BTreeSet::new();

    while let Some((index, active)) = worklist.pop() {
        let Some(&first) = active.first() else { return Ok(false) };
        // A trailing star accepts every continuation.
        if let [Token::Star] = outer[first as usize..] {
            continue;
        }
        let (mut bytes, next_index) = match inner.get(index) {
            None if active.last() == Some(&(outer.len() as u32)) => continue,
            None => return Ok(false),
            Some(Token::Byte(bytes)) => (*bytes, index + 1),
            Some(Token::Star) => (ByteSet::FULL, index),
        };
        // A literal has a single successor, so a repeated visit can neither branch nor loop.
        if bytes.len() > 1 && !visited.insert((index, active.clone())) {
            continue;
        }
        if next_index == index {
            worklist.push((index + 1, active.clone()));
        }
        while let Some(byte) = choose_byte(outer, &active, bytes) {
            budget.charge(STATE_COST + 2 * active.len())?;
            let (next_active, dominated) = advance_states(outer, &active, byte);
            worklist.push((next_index, next_active));
            bytes = bytes.difference(dominated);
        }
    }
    Ok(true)
}

/// Returns a member of `bytes`, preferring one that advances only the states that all members do.
fn choose_byte(outer: &[Token], active: &[u32], bytes: ByteSet) -> Option<u8> {
    let fallback = bytes.first()?;
    let mut preferred = bytes;
    for &state in active {
        if let Some(Token::Byte(matched)) = outer.get(state as usize)
            && !matched.is_superset(bytes)
        {
            preferred = preferred.difference(*matched);
        }
    }
    preferred.first().or(Some(fallback))
}

/// Returns the states after `byte`, and the bytes that advance at least the same states.
///
/// Those *dominated* bytes need no search: where one leads to a counterexample, so does `byte`.
fn advance_states(outer: &[Token], active: &[u32], byte: u8) -> (StateSet, ByteSet) {
    let (mut next_active, mut dominated) = (StateSet::new(), ByteSet::FULL);
    for &state in active {
        match outer.get(state as usize) {
            Some(Token::Star) => activate_state(outer, &mut next_active, state),
            Some(Token::Byte(matched)) if matched.contains(byte) => {
                activate_state(outer, &mut next_active, state + 1);
                dominated = dominated.intersection(*matched);
            }
            _ => {}
        }
    }
    (next_active, dominated)
}

/// Adds the epsilon closure of `state`, which must exceed every state in `active`.
fn activate_state(outer: &[Token], active: &mut StateSet, state: u32) {
    if let Some(Token::Star) = outer.get(state as usize) {
        // A star accepts every continuation that an earlier state accepts.
        active.clear();
        active.extend([state, state + 1]);
    } else {
        active.push(state);
    }
}
