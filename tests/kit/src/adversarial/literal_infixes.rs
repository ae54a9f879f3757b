//! Many distinct literal infixes of 16 to 200 bytes that nearly occur in a subject of 64 KiB. Their
//! atoms occur, so a prefilter rejects few of them. Each constructor takes the number of patterns.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::{Case, MAX_CHANNEL_LEN, SizedCase, generate_distinct};

/// The number of patterns with one literal infix that the default limits admit.
const ADMITTED_COUNT: usize = 235_000;
const INFIX_LENS: RangeInclusive<usize> = 16..=200;

pub(super) const CASES: &[SizedCase] = &[
    (binary_text, ADMITTED_COUNT),
    (sparse_text, ADMITTED_COUNT),
    (periodic_text, ADMITTED_COUNT),
    (swapped_substrings, ADMITTED_COUNT),
    (reversed_infix_pairs, ADMITTED_COUNT / 2),
];

/// Substrings of random text over `a` and `b`, each with two bytes flipped.
pub fn binary_text(pattern_count: usize) -> Case {
    build_flipped_case("near-miss-binary-text", pattern_count, b"a", 2)
}

/// Like [`binary_text`], but only one byte in 32 is `b`.
pub fn sparse_text(pattern_count: usize) -> Case {
    build_flipped_case("near-miss-sparse-text", pattern_count, b"a", 32)
}

/// Like [`binary_text`], but the text is `aab` repeated, with one byte in 256 flipped.
pub fn periodic_text(pattern_count: usize) -> Case {
    build_flipped_case("near-miss-periodic-text", pattern_count, b"aab", 256)
}

/// Substrings of random text over four letters, each with its halves swapped.
pub fn swapped_substrings(pattern_count: usize) -> Case {
    let mut rng = Rng::with_seed(1);
    let subject = Vec::from_iter((0..MAX_CHANNEL_LEN).map(|_| rng.u8(b'a'..=b'd')));
    let infixes = generate_distinct(pattern_count, || {
        let substring = choose_substring(&mut rng, &subject);
        let (first, second) = substring.split_at(substring.len() / 2);
        [second, first].concat()
    });
    build_case("swapped-substrings", &infixes, subject)
}

/// `*x*y*`, where `x` occurs only in the second half of the subject and `y` only in the first.
pub fn reversed_infix_pairs(pattern_count: usize) -> Case {
    let mut rng = Rng::with_seed(1);
    let [first_half, second_half] = [b'a'..=b'd', b'e'..=b'h']
        .map(|letters| Vec::from_iter((0..MAX_CHANNEL_LEN / 2).map(|_| rng.u8(letters.clone()))));
    let patterns = generate_distinct(pattern_count, || {
        let [x, y] = [&second_half, &first_half].map(|half| choose_substring(&mut rng, half));
        [b"*", x, b"*", y, b"*"].concat()
    });
    Case::new("reversed-infix-pairs", patterns, [([first_half, second_half].concat(), 0)])
}

/// The subject is `period` repeated, with each byte flipped with probability 1 / `flip_interval`.
fn build_flipped_case(
    name: &'static str,
    pattern_count: usize,
    period: &[u8],
    flip_interval: usize,
) -> Case {
    let flip = |byte| byte ^ b'a' ^ b'b';
    let mut rng = Rng::with_seed(1);
    let bytes = period.iter().copied().cycle().take(MAX_CHANNEL_LEN);
    let subject = Vec::from_iter(
        bytes.map(|byte| if rng.usize(..flip_interval) == 0 { flip(byte) } else { byte }),
    );
    let infixes = generate_distinct(pattern_count, || {
        let mut infix = choose_substring(&mut rng, &subject).to_vec();
        for offset in [rng.usize(..infix.len() / 2), rng.usize(infix.len() / 2..infix.len())] {
            infix[offset] = flip(infix[offset]);
        }
        infix
    });
    build_case(name, &infixes, subject)
}

fn choose_substring<'t>(rng: &mut Rng, text: &'t [u8]) -> &'t [u8] {
    let len = rng.usize(INFIX_LENS);
    &text[rng.usize(..=text.len() - len)..][..len]
}

/// Builds a case of `*infix*` for each of `infixes`. Some occur by chance, so a suffix array of
/// `subject` provides the match count.
fn build_case(name: &'static str, infixes: &[Vec<u8>], subject: Vec<u8>) -> Case {
    let mut suffixes = Vec::from_iter((0..subject.len()).map(|offset| &subject[offset..]));
    suffixes.sort_unstable();
    let occurs = |infix: &&Vec<u8>| {
        let index = suffixes.partition_point(|&suffix| suffix < &infix[..]);
        suffixes.get(index).is_some_and(|suffix| suffix.starts_with(infix))
    };
    let match_count = infixes.iter().filter(occurs).count();
    let patterns = infixes.iter().map(|infix| [b"*", &infix[..], b"*"].concat());
    Case::new(name, patterns, [(subject, match_count)])
}
