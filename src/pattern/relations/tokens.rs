//! Token-by-token comparison of two patterns, which decides most relation queries.

use smallvec::SmallVec;

use super::budget::{Budget, WorkLimitError};
use crate::pattern::byte_set::ByteSet;
use crate::pattern::program::Program;
use crate::pattern::segment::Segment;

/// A token with its options already applied, so that patterns with different options compare.
#[derive(Clone, Copy)]
pub(super) enum Token {
    Star,
    /// One byte of a set, which is never empty.
    Byte(ByteSet),
}

pub(super) type Tokens = SmallVec<Token, 16>;

/// Compares two patterns' prefixes from the start and their suffixes from the end.
///
/// Returns `false` if `relation` is false for two tokens that must match the same subject byte.
/// Otherwise appends each pattern's uncompared tokens to `remainders`. Each pattern must match some
/// subject, and `relation` must be true for equal sets.
pub(super) fn strip_affixes(
    programs: [&Program; 2],
    remainders: &mut [Tokens; 2],
    relation: impl Fn(ByteSet, ByteSet) -> bool,
    budget: &mut Budget,
) -> Result<bool, WorkLimitError> {
    let are_related = |left: Segment<'_>, i: usize, right: Segment<'_>, j: usize| {
        let is_same_literal = left.is_literal_at(i) && left.range_at(i) == right.range_at(j);
        is_same_literal && left.case == right.case
            || relation(left.byte_set_at(i), right.byte_set_at(j))
    };
    let [left, right] = programs.map(Program::prefix);
    let prefix_len = left.len().min(right.len());
    for index in 0..prefix_len {
        budget.charge(1)?;
        if !are_related(left, index, right, index) {
            return Ok(false);
        }
    }

    let affixes = programs.map(|program| {
        let (prefix, suffix) = program.segments.split_affixes(program.case);
        let rest = prefix.slice(prefix_len..prefix.len());
        // With no star, the rest of the prefix is also anchored to the end of the subject.
        if program.has_star() { (rest, suffix) } else { (suffix, rest) }
    });
    let [(_, left), (_, right)] = affixes;
    let suffix_len = left.len().min(right.len());
    for distance in 1..=suffix_len {
        budget.charge(1)?;
        if !are_related(left, left.len() - distance, right, right.len() - distance) {
            return Ok(false);
        }
    }

    for ((tokens, program), (prefix, suffix)) in remainders.iter_mut().zip(programs).zip(affixes) {
        push_segment(tokens, prefix, budget)?;
        for infix in program.infixes() {
            tokens.push(Token::Star);
            push_segment(tokens, infix, budget)?;
        }
        if program.has_star() {
            tokens.push(Token::Star);
        }
        push_segment(tokens, suffix.slice(0..suffix.len() - suffix_len), budget)?;
    }
    Ok(true)
}

fn push_segment(
    tokens: &mut Tokens,
    segment: Segment<'_>,
    budget: &mut Budget,
) -> Result<(), WorkLimitError> {
    budget.charge(segment.len())?;
    for index in 0..segment.len() {
        tokens.push(Token::Byte(segment.byte_set_at(index)));
    }
    Ok(())
}

/// Returns whether `pattern` matches `subject`, a second pattern whose tokens are read as symbols.
///
/// A star of `pattern` matches any sequence of tokens. Any other token matches one non-star token
/// for which `relation` is true.
pub(super) fn match_tokens(
    pattern: &[Token],
    subject: &[Token],
    relation: impl Fn(ByteSet, ByteSet) -> bool,
    budget: &mut Budget,
) -> Result<bool, WorkLimitError> {
    let mut cursor = (pattern, subject);
    // The cursor after the last star. On a mismatch, that star consumes one more token.
    let mut backtrack: Option<(&[Token], &[Token])> = None;
    loop {
        budget.charge(1)?;
        cursor = match (cursor, backtrack) {
            (([], []) | ([Token::Star], _), _) => return Ok(true),
            (([Token::Star, pattern @ ..], subject), _) => *backtrack.insert((pattern, subject)),
            (([Token::Byte(left), pattern @ ..], [Token::Byte(right), subject @ ..]), _)
                if relation(*left, *right) =>
            {
                (pattern, subject)
            }
            ((_, [_, ..]), Some((pattern, [_, subject @ ..]))) => {
                *backtrack.insert((pattern, subject))
            }
            _ => return Ok(false),
        };
    }
}
