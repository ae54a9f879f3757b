//! Cases that are quick to build in full.

use super::{Case, MAX_CHANNEL_LEN, encode_bits, repeat_a};

const PATTERN_COUNT: usize = 10_000;

/// Builds a case of `pattern` and three similar patterns, enough for the map to use its index.
fn build_indexed_case(name: &'static str, pattern: &str, subjects: &[(&str, usize)]) -> Case {
    let others = ["#", "##", "###"].map(|suffix| format!("{pattern}{suffix}*"));
    Case::new(name, others.into_iter().chain([pattern.to_owned()]), subjects.iter().copied())
}

/// The low three digits of `i` in base 26, as letters.
fn encode_letters(i: usize) -> [char; 3] {
    [i, i / 26, i / 676].map(|digit| char::from(b'a' + (digit % 26) as u8))
}

/// A six-byte literal that occurs exactly once in [`concat_literals`].
fn format_literal(i: usize) -> String {
    format!("<{i:04}>")
}

fn concat_literals() -> String {
    (0..PATTERN_COUNT).map(format_literal).collect()
}

pub(super) const CASES: &[fn() -> Case] = &[
    // Wrong answers.
    || build_indexed_case("literal-after-wildcard", "*a?b*", &[("axxayb", 1), ("axxb", 0)]),
    || {
        let subject = format!("{0}-{0}bbbb", repeat_a(16));
        build_indexed_case(
            "literal-over-16-bytes",
            &format!("*{}bbbb*", repeat_a(16)),
            &[(&subject, 1)],
        )
    },
    || {
        let patterns = (0..100).map(|id| format!("*{id:02}[./]x*"));
        Case::new("class-in-atom", patterns, [("a42.xb", 1), ("42/x07.x", 2), ("a42-xb", 0)])
    },
    || build_indexed_case("literal-occurs-twice", "*ab*", &[("abab", 1)]),
    || build_indexed_case("affixes-overlap", "ab*ba", &[("aba", 0), ("abba", 1)]),
    || {
        Case::new(
            "infix-inside-suffix",
            ["*a*??", "*b*??", "*c*??", "*d*??"],
            [("xxa", 0), ("axx", 1)],
        )
    },
    || {
        Case::new(
            "equivalent-patterns",
            (0..PATTERN_COUNT).map(|i| encode_bits(i, ["a", r"\a"])),
            [(repeat_a(14), PATTERN_COUNT), (repeat_a(13), 0)],
        )
    },
    || Case::new("unclosed-class", ["ca[t"], [("cat", 1)]),
    || Case::new("slash-and-newline", ["/a*", "a*b"], [("/a/b/", 1), ("a\nb", 1)]),
    // Patterns that match nothing.
    || {
        Case::new(
            "empty-class",
            (0..PATTERN_COUNT).map(|i| format!("user:[]{i}*")),
            [("user:[]1", 0)],
        )
    },
    || {
        Case::new(
            "too-many-stars",
            (1001..1101).map(|i| "*a".repeat(i)),
            [(repeat_a(MAX_CHANNEL_LEN), 0)],
        )
    },
    // One expensive pattern.
    || Case::new("backtracking", ["a*".repeat(30) + "b"], [(repeat_a(MAX_CHANNEL_LEN), 0)]),
    || Case::new("huge-class", [format!("*[{}]", "z".repeat(40_000))], [("y".repeat(40_000), 0)]),
    || {
        Case::new(
            "huge-class-infix",
            [format!("*[{}]*", "z".repeat(40_000))],
            [("y".repeat(40_000), 0)],
        )
    },
    || Case::new("hundreds-of-stars", ["*a".repeat(900)], [(repeat_a(900), 1), (repeat_a(899), 0)]),
    || {
        Case::new(
            "long-infix-with-wildcards",
            [format!("*{}b*", "a?".repeat(4096))],
            [(repeat_a(MAX_CHANNEL_LEN), 0), (repeat_a(MAX_CHANNEL_LEN - 1) + "b", 1)],
        )
    },
    || {
        Case::new(
            "near-miss-literal",
            [format!("*{0}b{0}*", repeat_a(4096))],
            [(repeat_a(MAX_CHANNEL_LEN), 0)],
        )
    },
    // Deep or wide tries.
    || {
        Case::new(
            "nested-infix-sequences",
            (0..1000).map(|i| "*a".repeat(i) + "*x*"),
            [(repeat_a(MAX_CHANNEL_LEN), 0)],
        )
    },
    || {
        let patterns = (0..200).map(|i| format!("{}{i}*", "a?".repeat(30_000)));
        Case::new(
            "long-wildcard-prefix",
            patterns,
            [(repeat_a(60_000) + "17", 2), (repeat_a(MAX_CHANNEL_LEN), 0)],
        )
    },
    || {
        let patterns = (0..PATTERN_COUNT).map(|i| "?".repeat(i) + "x*");
        Case::new(
            "many-label-masks",
            patterns,
            [
                (repeat_a(MAX_CHANNEL_LEN), 0),
                ("x".repeat(MAX_CHANNEL_LEN), PATTERN_COUNT),
                (repeat_a(20), 0),
            ],
        )
    },
    || {
        let patterns =
            (0..PATTERN_COUNT).map(|i| format!("s:{}*", encode_bits(i, ["[0x]", "[1x]"])));
        Case::new(
            "class-bits",
            patterns,
            [
                ("s:".to_owned() + &encode_bits(77, ["0", "1"]), 1),
                ("s:".to_owned() + &"x".repeat(14), PATTERN_COUNT),
            ],
        )
    },
    || {
        Case::new(
            "wildcard-bits",
            (0..PATTERN_COUNT).map(|i| encode_bits(i, ["??", "a?"])),
            [(repeat_a(28), PATTERN_COUNT), (repeat_a(29), 0), ("b".repeat(28), 1)],
        )
    },
    || {
        let patterns =
            (0..PATTERN_COUNT).map(encode_letters).map(|[a, b, c]| format!("*{a}*{b}*{c}*{a}*#*"));
        Case::new("every-node", patterns, [(String::from_iter('a'..='z').repeat(4), 0)])
    },
    || {
        Case::new(
            "nested-prefixes",
            (1..=PATTERN_COUNT).map(|i| repeat_a(i) + "*"),
            [(repeat_a(MAX_CHANNEL_LEN), PATTERN_COUNT)],
        )
    },
    || {
        Case::new(
            "nested-suffixes",
            (1..=PATTERN_COUNT).map(|i| "*".to_owned() + &repeat_a(i)),
            [(repeat_a(MAX_CHANNEL_LEN), PATTERN_COUNT)],
        )
    },
    || {
        Case::new(
            "nested-infixes",
            (1..=2000).map(|i| format!("*{}*", repeat_a(i))),
            [(repeat_a(MAX_CHANNEL_LEN), 2000)],
        )
    },
    || {
        Case::new(
            "long-shared-prefix",
            (0..PATTERN_COUNT).map(|i| format!("{}{i}:*", repeat_a(2000))),
            [(repeat_a(2000) + "7:x", 1)],
        )
    },
    || {
        let pattern = |i: usize| match i % 9 {
            0 => format!("{}:{}", i / 9, "[!-~]".repeat(32)),
            count => format!("{}:{}", i / 9, "?".repeat(count)),
        };
        Case::new(
            "wide-classes-in-small-sets",
            (0..PATTERN_COUNT).map(pattern),
            [("7:".to_owned() + &repeat_a(32), 1)],
        )
    },
    || {
        let patterns =
            (0..PATTERN_COUNT).map(|i| format!("*KLMNOPQ?a?a?a?a{}a*", encode_bits(i, ["a", "?"])));
        Case::new(
            "all-wildcard-masks",
            patterns,
            [(format!("KLMNOPQ{}{}a", repeat_a(8), encode_bits(8190, ["a", "b"])), 2)],
        )
    },
    // Infixes.
    || {
        // Enough subjects for the map to build its SIMD searcher.
        let subjects = (0..40).map(|i| ("-".repeat(1000) + &format_literal(i % 5), 1));
        Case::new(
            "few-literals-in-long-subjects",
            (0..5).map(|i| format!("*{}*", format_literal(i))),
            subjects,
        )
    },
    || {
        let patterns = (16..PATTERN_COUNT)
            .map(format_literal)
            .chain((1..=16).map(repeat_a))
            .map(|infix| format!("*{infix}*"));
        Case::new("sixteen-literals-at-every-byte", patterns, [(repeat_a(MAX_CHANNEL_LEN), 16)])
    },
    || {
        let patterns = (1..PATTERN_COUNT)
            .map(|i| format!("*{}*", format_literal(i)))
            .chain(["*a*".to_owned()]);
        Case::new(
            "short-among-long",
            patterns,
            [(repeat_a(MAX_CHANNEL_LEN), 1), ("b".repeat(MAX_CHANNEL_LEN), 0)],
        )
    },
    || {
        Case::new(
            "early-matches",
            ('a'..='z').map(|c| format!("*{c}*")),
            [(String::from_iter('a'..='z').repeat(2500), 26)],
        )
    },
    || {
        Case::new(
            "all-literals-occur",
            (0..PATTERN_COUNT).map(|i| format!("*{}*", format_literal(i))),
            [(concat_literals(), PATTERN_COUNT)],
        )
    },
    || {
        Case::new(
            "all-literals-then-wildcard",
            (0..PATTERN_COUNT).map(|i| format!("*{}?0*", format_literal(i))),
            [(concat_literals(), 999)],
        )
    },
    || {
        Case::new(
            "all-literals-then-absent",
            (0..PATTERN_COUNT).map(|i| format!("*{}*##*", format_literal(i))),
            [(concat_literals(), 0)],
        )
    },
    || {
        Case::new(
            "all-literals-then-absent-byte",
            (0..PATTERN_COUNT).map(|i| format!("*{}*#*", format_literal(i))),
            [(concat_literals(), 0)],
        )
    },
    || {
        let patterns = (0..PATTERN_COUNT).map(|i| {
            format!("*{}*{}*", format_literal(i / 4), format_literal(PATTERN_COUNT - 1 - i))
        });
        Case::new("all-pairs-occur", patterns, [(concat_literals(), 8000)])
    },
    || {
        let patterns =
            (0..PATTERN_COUNT).map(|i| format!("*{}*#{i:04}#*", format_literal(i / 100)));
        let common = String::from_iter((0..100).map(format_literal));
        let subjects = [(common.clone() + "#9977#", 1), ("#9977#".to_owned() + &common, 0)];
        Case::new("common-literal-then-rare", patterns, subjects)
    },
    || {
        let patterns =
            (0..PATTERN_COUNT).map(|i| format!("*{}*", encode_bits(i, ["[0x]", "[1x]"])));
        Case::new(
            "class-infixes",
            patterns,
            [(repeat_a(MAX_CHANNEL_LEN), 0), ("x".repeat(MAX_CHANNEL_LEN), PATTERN_COUNT)],
        )
        .mark_quadratic()
    },
    || {
        let patterns = (0..100).map(|i| format!("*{}[bc]*", encode_bits(i, ["[a0]", "[a1]"])));
        Case::new("class-infixes-near-miss", patterns, [(repeat_a(MAX_CHANNEL_LEN), 0)])
            .mark_quadratic()
    },
];
