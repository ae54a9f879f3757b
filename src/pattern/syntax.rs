//! The parser of Redis's glob syntax, which every matcher uses. `SPEC.md` states the rules.

use wide::u8x16;

use super::byte_set::ByteRange;
use super::case::{CASE_BIT, Case};
use super::options::Options;
use super::simd::load;

/// A pattern with more star groups than this, not counting a final one, matches nothing.
pub(crate) const MAX_INNER_STARS: usize = 1000;

/// The bytes that have a special meaning outside a class.
const METACHARACTERS: [u8; 4] = *b"*?[\\";

/// Returns whether `byte` is not one of the [`METACHARACTERS`].
#[inline]
pub(crate) fn is_plain(byte: u8) -> bool {
    const PLAIN: [bool; 256] = {
        let (mut plain, mut i) = ([true; 256], 0);
        while i < METACHARACTERS.len() {
            plain[METACHARACTERS[i] as usize] = false;
            i += 1;
        }
        plain
    };
    PLAIN[usize::from(byte)]
}

/// Returns a bitmask of the lanes of `bytes` that hold one of the [`METACHARACTERS`].
#[inline(always)]
pub(super) fn metacharacter_mask(bytes: u8x16) -> u32 {
    let [a, b, c, d] = METACHARACTERS.map(u8x16::splat);
    (bytes.simd_eq(a) | bytes.simd_eq(b) | bytes.simd_eq(c) | bytes.simd_eq(d)).to_bitmask()
}

/// Returns whether a pattern with a star can match `subject`. In Redis none matches the empty
/// subject.
#[inline]
pub(crate) fn stars_can_match(subject: &[u8]) -> bool {
    !subject.is_empty()
}

/// A token of a pattern.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Token {
    /// One or more `*`.
    Stars,
    /// `?`.
    Any,
    /// A plain or escaped byte.
    Literal(u8),
    /// `[`. The caller must call [`Parser::parse_class`] next.
    Class,
}

/// A cursor over a pattern. `rest` is the unparsed input.
#[derive(Clone, Copy)]
pub(crate) struct Parser<'p> {
    pub rest: &'p [u8],
}

impl<'p> Parser<'p> {
    /// Consumes and returns the bytes before the next metacharacter, faster than token by token.
    #[inline(always)]
    pub fn next_plain_run(&mut self) -> &'p [u8] {
        // The scalar loop is faster for a run of zero or one bytes.
        let len = if let Some(last) = self.rest.len().checked_sub(8)
            && is_plain(self.rest[0]) & is_plain(self.rest[1])
        {
            let find_metacharacter = |offset: usize| {
                let mask = metacharacter_mask(load::<8>(self.rest, offset));
                mask.lowest_one().map(|bit| offset + bit as usize)
            };
            let found = (0..last)
                .step_by(8)
                .find_map(find_metacharacter)
                .or_else(|| find_metacharacter(last));
            found.unwrap_or(self.rest.len())
        } else {
            self.rest.iter().take_while(|&&byte| is_plain(byte)).count()
        };
        let run;
        (run, self.rest) = self.rest.split_at(len);
        run
    }

    #[inline]
    pub fn next_token(&mut self) -> Option<Token> {
        let (token, rest) = match self.rest {
            [] => return None,
            [b'*', rest @ ..] => {
                (Token::Stars, &rest[rest.iter().take_while(|&&byte| byte == b'*').count()..])
            }
            [b'?', rest @ ..] => (Token::Any, rest),
            [b'[', rest @ ..] => (Token::Class, rest),
            [b'\\', byte, rest @ ..] | [byte, rest @ ..] => (Token::Literal(*byte), rest),
        };
        self.rest = rest;
        Some(token)
    }

    /// Consumes tokens up to the next star group or the first plain run of `sufficient_len` bytes.
    /// Returns the longest run, and the number of tokens before it.
    pub fn parse_longest_run(&mut self, sufficient_len: usize) -> (&'p [u8], usize) {
        let (mut longest, mut token_count): ((&[u8], _), _) = ((&[], 0), 0);
        loop {
            let run = self.next_plain_run();
            if run.len() > longest.0.len() {
                longest = (run, token_count);
            }
            match self.next_token() {
                _ if run.len() >= sufficient_len => return longest,
                None | Some(Token::Stars) => return longest,
                // Options do not affect where a class ends.
                Some(Token::Class) => _ = self.parse_class(Options::new(), |_| {}),
                Some(Token::Any | Token::Literal(_)) => {}
            }
            token_count += run.len() + 1;
        }
    }

    /// Consumes a class body, calls `visit` with each range of members, and returns whether the
    /// class is negated.
    #[inline]
    pub fn parse_class(&mut self, options: Options, mut visit: impl FnMut(ByteRange)) -> bool {
        let negated = self.rest.first() == Some(&b'^');
        let mut body = &self.rest[usize::from(negated)..];
        self.rest = loop {
            body = match body {
                [] => break body,
                [b'\\', escaped, rest @ ..] => {
                    // An escaped member compares exactly, in either case mode.
                    visit(ByteRange::single(*escaped));
                    rest
                }
                [b']', rest @ ..] => break rest,
                [from, b'-', to, rest @ ..] => {
                    for_each_range(options, *from, *to, &mut visit);
                    rest
                }
                [member, rest @ ..] => {
                    options.case().for_each_variant(*member, &mut visit);
                    rest
                }
            };
        };
        negated
    }
}

impl Case {
    /// Calls `visit` with `byte`, and with its other case if case-insensitive.
    #[inline]
    pub fn for_each_variant(self, byte: u8, mut visit: impl FnMut(ByteRange)) {
        visit(ByteRange::single(byte));
        if self == Case::Insensitive && byte.is_ascii_alphabetic() {
            visit(ByteRange::single(byte ^ CASE_BIT));
        }
    }
}

/// Calls `visit` with the byte ranges that the class range `from-to` matches.
#[inline]
fn for_each_range(options: Options, from: u8, to: u8, mut visit: impl FnMut(ByteRange)) {
    // Redis compares the endpoints as C `char`s.
    let is_signed = !options.is_unsigned_char();
    let is_ordered = if is_signed { from.cast_signed() <= to.cast_signed() } else { from <= to };
    let (low, high) = if is_ordered { (from, to) } else { (to, from) };
    if !options.is_nocase() {
        return visit(ByteRange::new(low, high));
    }

    // Redis folds the endpoints after ordering them. glibc's `tolower` makes every negative `char`
    // positive except -1, which is EOF.
    let fold = |byte: u8| match byte {
        0xFF if is_signed => -1,
        _ => i16::from(byte.to_ascii_lowercase()),
    };
    let (low, high) = (fold(low), fold(high));
    // Each row is an interval of folded values, and the `shift` from those down to subject bytes.
    for (first, last, shift) in [(-1, 0x40, 0), (0x5B, 0xFF, 0), (0x61, 0x7A, 0x20)] {
        let (first, last) = (low.max(first) - shift, high.min(last) - shift);
        if first <= last {
            visit(ByteRange::new(first as u8, last as u8));
        }
    }
}
