//! An interpreter that matches a pattern without compiling it.

use super::options::Options;
use super::program::Program;
use super::segment::Segment;
use super::simd::{ALL_LANES, eq_bytes, load};
use super::syntax::{self, MAX_INNER_STARS, Parser, Token};

/// Failed attempts may read this many pattern bytes, plus [`BUDGET_PER_BYTE`] for each subject byte
/// consumed. Beyond that budget, compiling the pattern is cheaper.
const COMPILE_COST: usize = 4096;
const BUDGET_PER_BYTE: usize = 32;

/// A literal of this length is selective enough that no longer one is looked for.
const SELECTIVE_LEN: usize = 3;
/// The shortest remaining subject that repays a scan of the segment for a longer literal.
const MIN_SKIP_LEN: usize = 12;

/// Returns whether `pattern` matches all of `subject`, as Redis's `stringmatchlen` decides it.
///
/// Never recurses. Allocates only on input that would otherwise be slow, where it compiles the
/// pattern and so has the worst case of [`Glob::is_match`](crate::Glob::is_match). To test many
/// subjects against one pattern, use a [`Glob`](crate::Glob).
///
/// A pattern of 4 GiB or longer cannot be compiled. The result is still exact, but the worst case
/// is O(`pattern.len()` × `subject.len()`) time.
///
/// ```
/// use globcast::matches;
///
/// assert!(matches("log.[ew]*", "log.error"));
/// assert!(matches(b"a?b", b"a\0b"));
/// assert!(!matches("*", "")); // As in PUBLISH, only the empty pattern matches the empty name.
/// ```
#[inline]
pub fn matches(pattern: impl AsRef<[u8]>, subject: impl AsRef<[u8]>) -> bool {
    let (pattern, subject) = (pattern.as_ref(), subject.as_ref());
    // Most calls in a scan end on the first byte, so that much is inlined into the caller.
    match (pattern.first(), subject.first()) {
        (Some(&p), Some(&s)) if p != s && syntax::is_plain(p) => false,
        _ => matches_sensitive(pattern, subject),
    }
}

/// Like [`matches()`], in Redis's case-insensitive mode, which folds only `A` to `Z`.
///
/// ```
/// assert!(globcast::matches_nocase("MAXMEMORY*", "maxmemory-policy"));
/// assert!(!globcast::matches_nocase("É", "é"));
/// ```
#[inline]
pub fn matches_nocase(pattern: impl AsRef<[u8]>, subject: impl AsRef<[u8]>) -> bool {
    matches_insensitive(pattern.as_ref(), subject.as_ref())
}

/// Like [`matches()`], with the given `options`.
///
/// ```
/// let arm = globcast::Options::new().unsigned_char(true);
/// assert!(globcast::matches_with_options(b"[a-\xFF]*", "zebra", arm));
/// assert!(!globcast::matches(b"[a-\xFF]*", "zebra"));
/// ```
#[inline]
pub fn matches_with_options(
    pattern: impl AsRef<[u8]>,
    subject: impl AsRef<[u8]>,
    options: Options,
) -> bool {
    match (options.is_unsigned_char(), options.is_nocase()) {
        (false, false) => matches(pattern, subject),
        (false, true) => matches_nocase(pattern, subject),
        (true, _) => matches_general(pattern.as_ref(), subject.as_ref(), options),
    }
}

// The two common modes each have a copy of `interpret` with constant options.

fn matches_sensitive(pattern: &[u8], subject: &[u8]) -> bool {
    interpret(pattern, subject, Options::new())
}

fn matches_insensitive(pattern: &[u8], subject: &[u8]) -> bool {
    interpret(pattern, subject, Options::new().nocase(true))
}

fn matches_general(pattern: &[u8], subject: &[u8], options: Options) -> bool {
    interpret(pattern, subject, options)
}

#[cold]
fn compile_and_match(pattern: &[u8], subject: &[u8], options: Options) -> bool {
    Program::new(pattern, options).is_match(subject)
}

/// Matches the prefix at offset 0, and then each later segment at its leftmost occurrence.
#[inline(always)]
fn interpret(pattern: &[u8], subject: &[u8], options: Options) -> bool {
    let (mut parser, mut rest) = (Parser { rest: pattern }, subject);
    match match_segment(&mut parser, &mut rest, options) {
        Outcome::Stars => {}
        outcome => return outcome == Outcome::PatternEnd && rest.is_empty(),
    }

    // Pattern bytes read in attempts that failed.
    let mut wasted_bytes = 0;
    for _ in 0..MAX_INNER_STARS {
        if parser.rest.is_empty() {
            break;
        }
        let run = if options.is_nocase() { &[] } else { parser.next_plain_run() };
        if parser.rest.is_empty() {
            return rest
                .len()
                .checked_sub(run.len())
                .is_some_and(|offset| eq_bytes(run, &rest[offset..]));
        }
        let mut may_skip = true;
        (parser, rest) = loop {
            if !run.is_empty() {
                let Some(offset) = Segment::literal(run).find(rest) else { return false };
                rest = &rest[offset..];
            }
            let (mut attempt, mut after) = (parser, &rest[run.len()..]);
            match match_segment(&mut attempt, &mut after, options) {
                Outcome::Stars => break (attempt, after),
                Outcome::SubjectEnd => return false,
                Outcome::PatternEnd if after.is_empty() => return true,
                // The suffix length is now known, so skip to the only possible offset.
                Outcome::PatternEnd => rest = &rest[after.len()..],
                Outcome::Mismatch => rest = &rest[1..],
            }
            wasted_bytes += run.len() + parser.rest.len() - attempt.rest.len();
            if rest.len() >= MIN_SKIP_LEN
                && may_skip
                && run.len() < SELECTIVE_LEN
                && !options.is_nocase()
            {
                let Some((offset, parsed_len)) = find_later_run(parser, run.len(), rest) else {
                    return false;
                };
                (rest, may_skip) = (&rest[offset..], offset > 0);
                wasted_bytes += parsed_len;
            }
            if wasted_bytes > COMPILE_COST + BUDGET_PER_BYTE * (subject.len() - rest.len())
                && u32::try_from(pattern.len()).is_ok()
            {
                return compile_and_match(pattern, subject, options);
            }
        };
    }
    parser.rest.is_empty() && syntax::stars_can_match(subject)
}

/// Searches `haystack` for the most selective literal of a segment whose first `run_len` tokens
/// precede `parser`. Returns `None` if the segment cannot occur, and otherwise a lower bound on its
/// offset and the number of pattern bytes parsed.
#[inline(never)]
fn find_later_run(
    mut parser: Parser<'_>,
    run_len: usize,
    haystack: &[u8],
) -> Option<(usize, usize)> {
    let unparsed_len = parser.rest.len();
    let offset = match parser.parse_longest_run(SELECTIVE_LEN) {
        ([], _) => 0,
        (run, token_count) => Segment::literal(run).find(haystack.get(run_len + token_count..)?)?,
    };
    Some((offset, unparsed_len - parser.rest.len()))
}

/// Why [`match_segment`] returned.
#[derive(PartialEq)]
enum Outcome {
    Stars,
    PatternEnd,
    Mismatch,
    SubjectEnd,
}

/// Advances `parser` and `subject` together, up to and including the next star group.
#[inline(always)]
fn match_segment(parser: &mut Parser<'_>, subject: &mut &[u8], options: Options) -> Outcome {
    loop {
        let common_len = common_plain_prefix_len(parser.rest, subject);
        (parser.rest, *subject) = (&parser.rest[common_len..], &subject[common_len..]);

        let mut is_member = false;
        let is_match = match (parser.next_token(), subject.first()) {
            (None, _) => return Outcome::PatternEnd,
            (Some(Token::Stars), _) => return Outcome::Stars,
            (_, None) => return Outcome::SubjectEnd,
            (Some(Token::Any), _) => true,
            (Some(Token::Literal(literal)), Some(&byte)) => {
                options.case().for_each_variant(literal, |range| is_member |= range.contains(byte));
                is_member
            }
            (Some(Token::Class), Some(&byte)) => {
                parser.parse_class(options, |range| is_member |= range.contains(byte)) != is_member
            }
        };
        if !is_match {
            return Outcome::Mismatch;
        }
        *subject = &subject[1..];
    }
}

/// Returns the length of the common prefix of `pattern` and `subject`, up to the first
/// metacharacter.
#[inline(always)]
fn common_plain_prefix_len(pattern: &[u8], subject: &[u8]) -> usize {
    let (len, mut common_len) = (pattern.len().min(subject.len()), 0);
    let is_common = |&i: &usize| pattern[i] == subject[i] && syntax::is_plain(pattern[i]);
    // The prefix is often empty, and a scalar test detects that faster.
    if len == 0 || !is_common(&0) {
        return 0;
    }
    while common_len + 8 <= len {
        let (p, s) = (load::<8>(pattern, common_len), load::<8>(subject, common_len));
        let stop_mask = (p.simd_eq(s).to_bitmask() ^ ALL_LANES) | syntax::metacharacter_mask(p);
        if stop_mask != 0 {
            return common_len + stop_mask.trailing_zeros() as usize;
        }
        common_len += 8;
    }
    common_len + (common_len..len).take_while(is_common).count()
}
