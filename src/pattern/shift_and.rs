//! Shift-And search, for segments with wildcard tokens on input that defeats the prefilter.
//!
//! Bit `i` of the state is set if tokens `0..=i` match the last bytes read. Each haystack byte
//! costs one AND per 64 tokens, on any input.

use alloc::vec;
use smallvec::SmallVec;

use super::segment::Segment;

/// Returns the offset of the leftmost occurrence of `segment` in `haystack`.
pub(super) fn find(segment: Segment<'_>, haystack: &[u8]) -> Option<usize> {
    // A leading or trailing `?` constrains only the length, so it needs no state bit.
    let offset_count = haystack.len().checked_sub(segment.len())? + 1;
    let mut constrained = (0..segment.len()).filter(|&i| !segment.is_any_at(i));
    let Some(first) = constrained.next() else { return Some(0) };
    let last = constrained.next_back().unwrap_or(first);
    find_trimmed(segment.slice(first..last + 1), &haystack[first..last + offset_count])
}

fn find_trimmed(segment: Segment<'_>, haystack: &[u8]) -> Option<usize> {
    // Token `i` is bit `i / word_count` of word `i % word_count`. Advancing the state then moves
    // whole words, and only the word that wraps around needs a shift.
    let word_count = segment.len().div_ceil(64);
    let locate_bit = |token: usize| (token % word_count, 1u64 << (token / word_count));

    // `rows` has a bitmask of matching tokens for each byte. It is built as a prefix XOR over each
    // token's transitions, so a wide class costs no more than a literal.
    let mut rows = SmallVec::<u64, 256>::new();
    rows.resize(256 * word_count, 0);
    let rows = &mut rows[..];
    for token in 0..segment.len() {
        let (word, bit) = locate_bit(token);
        segment
            .byte_set_at(token)
            .transitions()
            .iter()
            .for_each(|byte| rows[usize::from(byte) * word_count + word] |= bit);
    }
    for word in 0..word_count {
        rows[word..].iter_mut().step_by(word_count).fold(0, |previous, row| {
            *row ^= previous;
            *row
        });
    }

    let (last_word, last_bit) = locate_bit(segment.len() - 1);
    let end = if word_count == 1 {
        let mut state = 0;
        haystack.iter().position(|&byte| {
            state = (state << 1 | 1) & rows[usize::from(byte)];
            state & last_bit != 0
        })
    } else {
        let (mut state, mut next) = (vec![0; word_count], vec![0; word_count]);
        haystack.iter().position(|&byte| {
            let row = &rows[usize::from(byte) * word_count..][..word_count];
            next[0] = (state[word_count - 1] << 1 | 1) & row[0];
            for ((next, state), row) in next[1..].iter_mut().zip(&state).zip(&row[1..]) {
                *next = state & row;
            }
            core::mem::swap(&mut state, &mut next);
            state[last_word] & last_bit != 0
        })
    };
    end.map(|end| end + 1 - segment.len())
}
