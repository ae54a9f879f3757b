//! Generates patterns and subjects from a stream of bytes, which proptest, a fuzzer or a seed supplies.
//!
//! Alphabets are tiny and subjects are derived from patterns, so that matches and near misses are
//! both common.

use arbitrary::Unstructured;

use crate::reference;

const ALPHABET: &[u8] = b"aaabbAZz**??[[]]^--\\\\{}_\0\x7F\x80\xFE\xFF";
const WORDS: &[&[u8]] = &[
    b"a",
    b"b",
    b"ab",
    b"ba",
    b"aab",
    b"abab",
    b"aaaa",
    b"babab",
    b"abbaab",
    b"aaaaaaaa",
    b"abababab{a}",
    b"abcdabcdabcdabcd",
    b"abcdabcdabcdabcda",
    b"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab",
];
const WILDCARD_TOKENS: &[&[u8]] = &[
    b"?",
    b"[ab]",
    b"[a-c]",
    b"[^a]",
    b"[ac]",
    b"[^ac]",
    b"[b-d]",
    b"[\xFF-a]",
    b"[a]",
    b"\\b",
    b"[\\A]",
    b"[^\\a]",
    b"B",
];

/// A kind of pattern. Each style exercises a different part of the index.
#[derive(Clone, Copy, Debug)]
pub enum Style {
    /// Bytes of a tiny alphabet, many of them metacharacters.
    Metacharacters,
    /// The input's own bytes, so that a fuzzer's dictionary applies.
    Raw,
    /// A few words, wildcard tokens and stars: shared prefixes and suffixes, and long literals.
    Words,
    /// One or two words between stars, from a vocabulary large enough to force filter rebuilds.
    LiteralInfixes,
    /// Infixes with the same short literal between different wildcard tokens.
    WildcardInfixes,
    /// One infix of classes and single letters, which has no usable atom.
    ClassInfix,
    /// Only classes and stars, which need the bit-vector matcher.
    Classes,
    /// Dozens of words and wildcard tokens: deep paths and segments of more than 64 tokens.
    Long,
}

/// Decodes input bytes into choices. Once the input is exhausted, each choice is the first option.
pub struct Generator<'a>(Unstructured<'a>);

impl<'a> Generator<'a> {
    /// Creates a generator whose input is `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        Generator(Unstructured::new(bytes))
    }

    /// Whether all input bytes have been consumed.
    pub fn is_exhausted(&self) -> bool {
        self.0.is_empty()
    }

    /// Chooses an index in `0..len`.
    pub fn choose_index(&mut self, len: usize) -> usize {
        self.0.choose_index(len).expect("`len` must be positive")
    }

    /// Chooses an element of `options`.
    pub fn choose<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.choose_index(options.len())]
    }

    /// Generates up to `max_len` bytes from `alphabet`.
    pub fn generate_bytes(&mut self, alphabet: &[u8], max_len: usize) -> Vec<u8> {
        (0..self.choose_index(max_len + 1)).map(|_| self.choose(alphabet)).collect()
    }

    fn take_raw_bytes(&mut self) -> Vec<u8> {
        let len = self.choose_index(64).min(self.0.len());
        self.0.bytes(len).expect("`len` is at most the remaining input length").to_vec()
    }

    /// Chooses a style.
    pub fn choose_style(&mut self) -> Style {
        use Style::*;
        self.choose(&[
            Raw,
            Metacharacters,
            Metacharacters,
            Words,
            Words,
            LiteralInfixes,
            WildcardInfixes,
            ClassInfix,
            Classes,
            Long,
        ])
    }

    /// Generates a pattern of `style`.
    pub fn generate_pattern(&mut self, style: Style) -> Vec<u8> {
        let star: &[&[u8]] = &[b"*"];
        match style {
            Style::Metacharacters => self.generate_bytes(ALPHABET, 10),
            Style::Raw => self.take_raw_bytes(),
            Style::Words => {
                self.generate_tokens(7, &[WORDS, WORDS, WORDS, star, star, WILDCARD_TOKENS])
            }
            Style::Classes => self.generate_tokens(
                6,
                &[&WILDCARD_TOKENS[..8], &WILDCARD_TOKENS[..8], &WILDCARD_TOKENS[..8], star],
            ),
            Style::ClassInfix => [
                &b"*"[..],
                &self.generate_tokens(3, &[WILDCARD_TOKENS, WILDCARD_TOKENS, &WORDS[..2]]),
                b"*",
            ]
            .concat(),
            Style::WildcardInfixes => {
                let token_sets = [&WILDCARD_TOKENS[..8], &WILDCARD_TOKENS[..8], &WORDS[..2]];
                let (before, after) =
                    (self.generate_tokens(2, &token_sets), self.generate_tokens(3, &token_sets));
                [&b"*"[..], &before, b"?ab?", &after, self.choose(&[&b"*"[..], b"*", b"*ab*"])]
                    .concat()
            }
            Style::LiteralInfixes => {
                let words = (0..=self.choose_index(2))
                    .map(|_| [b"*", &self.generate_bytes(b"abcd", 7)[..]].concat());
                words.flatten().chain(*b"*").collect()
            }
            Style::Long => {
                let unit = self
                    .generate_tokens(3, &[&WORDS[..4], &WILDCARD_TOKENS[..3], &WORDS[..4], star]);
                let (before, after) =
                    (self.generate_pattern(Style::Words), self.generate_pattern(Style::Words));
                [before, unit.repeat(self.choose_index(80)), after].concat()
            }
        }
    }

    fn generate_tokens(&mut self, max_count: usize, token_sets: &[&[&[u8]]]) -> Vec<u8> {
        let mut pattern = Vec::new();
        for _ in 0..=self.choose_index(max_count) {
            let tokens = self.choose(token_sets);
            pattern.extend(self.choose(tokens));
        }
        pattern
    }

    /// Generates a subject that is likely to match `pattern` or to be a near miss.
    pub fn generate_subject(&mut self, pattern: &[u8]) -> Vec<u8> {
        let mut subject = self.generate_match(pattern);
        match self.choose_index(8) {
            0 => return self.take_raw_bytes(),
            1..4 => self.mutate(&mut subject),
            _ => {}
        }
        subject
    }

    /// Inserts, removes or replaces one byte of `bytes`, or toggles its case bit.
    pub fn mutate(&mut self, bytes: &mut Vec<u8>) {
        let offset = self.choose_index(bytes.len() + 1);
        match (self.choose_index(4), bytes.get(offset)) {
            (0, _) | (_, None) => bytes.insert(offset, self.choose(ALPHABET)),
            (1, _) => drop(bytes.remove(offset)),
            (2, _) => bytes[offset] = self.choose(ALPHABET),
            _ => bytes[offset] ^= 0x20,
        }
    }

    /// Generates a subject that matches `pattern`, unless some token matches no byte.
    fn generate_match(&mut self, pattern: &[u8]) -> Vec<u8> {
        let (mut subject, mut offset) = (Vec::new(), 0);
        while offset < pattern.len() {
            if pattern[offset] == b'*' {
                subject.extend(self.generate_star_match(&subject));
                offset += 1;
                continue;
            }
            let next_offset = reference::match_token(pattern, offset, 0, Default::default()).1;
            let preferred = if b"?[".contains(&pattern[offset]) {
                self.choose(ALPHABET)
            } else {
                pattern[next_offset - 1]
            };
            let is_match =
                |&byte: &u8| reference::match_token(pattern, offset, byte, Default::default()).0;
            subject.push((preferred..=255).chain(0..preferred).find(is_match).unwrap_or(preferred));
            offset = next_offset;
        }
        subject
    }

    /// Generates the bytes that a star matches: usually few, and often a partial match of a later
    /// token. `subject` is what has been generated so far.
    fn generate_star_match(&mut self, subject: &[u8]) -> Vec<u8> {
        match self.choose_index(16) {
            0..8 => self.generate_bytes(b"aab_", 3),
            8..11 => self.choose(WORDS).to_vec(),
            11..13 => self.generate_bytes(ALPHABET, 24),
            13 => subject[subject.len().saturating_sub(20)..].to_vec(),
            _ if subject.len() > 200 => Vec::new(),
            14 => self.choose(WORDS).repeat(self.choose_index(40)),
            _ => self.choose(&[b"a_", b"ab", b"aa"]).repeat(self.choose(&[20, 70, 70, 600, 2500])),
        }
    }
}

/// Generates `len` bytes of input for a [`Generator`] from `seed`.
pub fn random_bytes(seed: u64, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// Returns every string of up to `max_len` bytes of `alphabet`.
pub fn enumerate_strings(alphabet: &[u8], max_len: usize) -> Vec<Vec<u8>> {
    let mut strings = vec![Vec::new()];
    for i in 0.. {
        if strings[i].len() == max_len {
            break;
        }
        let longer =
            Vec::from_iter(alphabet.iter().map(|&byte| [&strings[i][..], &[byte]].concat()));
        strings.extend(longer);
    }
    strings
}
