//! Cases of several megabytes. Each constructor divides its size by `divisor`.

use std::collections::BTreeSet;

use super::{Case, MAX_CHANNEL_LEN, encode_bits, repeat_a};

const MILLION: usize = 1_000_000;

/// Encodes `i` as three bytes of at least 0x80.
pub fn encode_id(i: usize) -> [u8; 3] {
    [i >> 14, i >> 7, i].map(|digit| 0x80 | digit as u8)
}

/// Appends a class that is unique to `i`, and a star, to `prefix`.
pub fn append_unique_class(prefix: &str, i: usize) -> Vec<u8> {
    [prefix.as_bytes(), b"[\x01", &encode_id(i), b"]*"].concat()
}

/// Prepends a two-class infix that occurs in nearly every subject to `rest`.
pub fn prepend_class_infix(rest: &str) -> String {
    format!("*[^\x01][^\x01]{rest}")
}

/// The cross product of `count` distinct prefixes and `suffixes`.
fn cross_with_prefixes(count: usize, suffixes: &[String]) -> Vec<Vec<u8>> {
    (0..count)
        .flat_map(|i| {
            suffixes.iter().map(move |suffix| [&encode_id(i), suffix.as_bytes()].concat())
        })
        .collect()
}

fn repeat_wildcard(lens: std::ops::RangeInclusive<usize>) -> Vec<String> {
    lens.map(|len| "?".repeat(len)).collect()
}

/// Suffixes that no literal distinguishes, and that need a bit-vector matcher.
fn build_class_suffixes() -> Vec<String> {
    [vec!["[ -_][ -?][ -'][ -#]".into()], repeat_wildcard(1..=8)].concat()
}

fn prepend_id(i: usize, rest: &str) -> Vec<u8> {
    [&encode_id(i), rest.as_bytes()].concat()
}

/// Literals that each occur twice, far apart. Only the second occurrence follows the separator.
fn build_repeated_literals_case(divisor: usize) -> Case {
    let count = 10_000 / divisor;
    let literals = String::from_iter((0..count).map(|i| format!("<{i:05}>")));
    let late = (0..count).map(|i| format!("[xy]*|*<{i:05}>*"));
    let patterns = late.chain((0..20).map(|i| format!("[xy]*absent{i}*")));
    let subject = format!("x{literals}|{}{literals}", "<-----<".repeat(MILLION / 7 / divisor));
    Case::new("literals-before-and-after-separator", patterns, [(subject, count)])
}

pub(super) const CASES: &[fn(usize) -> Case] = &[
    // Infixes.
    |divisor| {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut letters = |len| String::from_iter((0..len).map(|_| rng.char('a'..='f')));
        let patterns =
            BTreeSet::from_iter((0..14_000).map(|i| format!("*#{}*", letters(9 + i % 7))));
        Case::new("near-miss-atoms", patterns, [(letters(4 * MILLION / divisor), 0)])
    },
    build_repeated_literals_case,
    |divisor| {
        let prefix = format!("*https://example.com/{}", "directory/".repeat(12));
        let subject = format!("GET {}77/x", &prefix[1..]);
        Case::new(
            "long-shared-infix",
            (0..100_000 / divisor).map(|i| format!("{prefix}{i}/*")),
            [(subject, 1)],
        )
    },
    |divisor| {
        let prefix = "*/a/*/b/*/c/*/d/*/e/*/f/*/g/*/h/*/";
        let subject = prefix.replace('*', "x") + "77/x";
        Case::new(
            "distinct-last-infix",
            (0..100_000 / divisor).map(|i| format!("{prefix}{i}/*")),
            [(subject, 1)],
        )
    },
    |divisor| {
        let patterns = (0..100_000 / divisor).map(|i| format!("*2027?01?02?12?00?00?000?Z?{i}:*"));
        Case::new(
            "shared-infix-with-wildcards",
            patterns,
            [("at 2027-01-02T12:00:00.000 Z#77:x", 1)],
        )
    },
    |divisor| {
        let fields =
            |i: usize| format!("*t?{:02}?{:02}?{:02}*", i % 100, i / 100 % 100, i / 10_000);
        Case::new(
            "only-short-atoms",
            (0..100_000 / divisor).map(fields),
            [("at 77:01:00 sharp", 1)],
        )
    },
    |divisor| {
        // Every infix ends in a colon. The first subject is nearly all colons, the second a tenth.
        let patterns = (100..200).map(|i| format!("*:user:{i}:*"));
        let subjects = [":", "_________user:177:______________"]
            .map(|part| (part.repeat(4 * MILLION / divisor / part.len()) + ":user:177:", 1));
        Case::new("frequent-last-byte", patterns, subjects)
    },
    |divisor| {
        // Every first infix occurs, and no second infix does.
        let count = 100_000 / divisor;
        let patterns = (0..count)
            .flat_map(|i| ["no", "never"].map(|last| format!("*<{}>*{last}{i}*", i % 5000)));
        let subject = String::from_iter((0..5000).map(|i| format!("<{i}>"))).repeat(2);
        Case::new("absent-second-infix", patterns, [(subject, 0)])
    },
    |divisor| {
        let patterns = (0..MILLION / divisor)
            .map(|i| append_unique_class(&prepend_class_infix(&("*?".repeat(23) + "*")), i));
        Case::new("classes-after-25-infixes", patterns, [(repeat_a(30), 0)]).mark_quadratic()
    },
    |divisor| {
        let prefix = prepend_class_infix(&format!("*{}", "?".repeat(64)));
        let patterns = (0..828_504 / divisor).map(|i| append_unique_class(&prefix, i));
        Case::new(
            "classes-after-64-wildcards",
            patterns,
            [(repeat_a(MAX_CHANNEL_LEN / divisor), 0)],
        )
        .mark_quadratic()
    },
    |divisor| {
        let pattern =
            append_unique_class(&prepend_class_infix(&format!("*{}", "?".repeat(65_500 - 20))), 0);
        Case::new("class-after-65000-wildcards", [pattern], [(repeat_a(63 * MILLION / divisor), 0)])
    },
    |divisor| {
        // Only the third of four classes rejects the subject, so every pattern is a near miss.
        let patterns = (0..16_000 / divisor)
            .map(|i| [&b"*[a-b][^"[..], &encode_id(i), b"][^a][a-b]*"].concat());
        Case::new("one-mismatching-class", patterns, [(repeat_a(MAX_CHANNEL_LEN), 0)])
            .mark_quadratic()
    },
    |divisor| {
        // The atom `aa` hits at every byte, and half of its patterns match. No literal infix occurs.
        let with_class = (0..8_000 / divisor)
            .map(|i| [&b"*aa[^"[..], &encode_id(i), [&b"]*"[..], b"a]aa*"][i % 2]].concat());
        let literal_only = (0..80_000 / divisor).map(|i| format!("*ab{i}a*").into_bytes());
        Case::new(
            "atom-hit-at-every-byte",
            with_class.chain(literal_only),
            [(repeat_a(MAX_CHANNEL_LEN), 4_000 / divisor)],
        )
        .mark_quadratic()
    },
    |divisor| {
        let patterns = (0..16_000 / divisor).map(|i| {
            format!("*{}b{}*", repeat_a(8), encode_bits(i, ["aa", "ab"]) + "c" + &repeat_a(8))
        });
        Case::new(
            "long-literals-near-miss",
            patterns,
            [(format!("{}b", repeat_a(8)).repeat(MAX_CHANNEL_LEN / 9), 0)],
        )
    },
    |divisor| {
        // Infixes that the search never reaches must not raise the budget of the frequent infixes.
        let frequent = |first| {
            (first..first + 850).flat_map(|i| [&b"*aa[^"[..], &encode_id(i), b"]"].concat())
        };
        let unreached =
            |i: usize| (0..999).flat_map(move |j| format!("*unreached-{i:03}-{j:03}").into_bytes());
        let frequent = [0, 850].map(|first| Vec::from_iter(frequent(first).chain(*b"*zz*")));
        let unreached = (0..240 / divisor).map(|i| Vec::from_iter(unreached(i).chain(*b"*")));
        Case::new(
            "frequent-and-absent-infixes",
            frequent.into_iter().chain(unreached),
            [(repeat_a(MAX_CHANNEL_LEN), 0)],
        )
        .mark_quadratic()
    },
    |divisor| {
        let pattern = |i: usize| {
            format!(
                "{}*{}*{}",
                repeat_a(i / 10 % 154),
                char::from(b'0' + (i % 10) as u8),
                repeat_a(i / 10 / 154)
            )
        };
        Case::new(
            "one-byte-infix-many-affixes",
            (0..235_000 / divisor).map(pattern),
            [(repeat_a(MAX_CHANNEL_LEN), 0)],
        )
    },
    |divisor| {
        // Distinct affixes prevent a shared bit-vector matcher, and the near misses are random.
        let pattern = |i| {
            [
                repeat_a(i % 111).as_bytes(),
                b"*a[\x01",
                &encode_id(i),
                b"]a*",
                repeat_a(i / 111).as_bytes(),
            ]
            .concat()
        };
        let mut rng = fastrand::Rng::with_seed(1);
        let mut noise = |percent| {
            String::from_iter(
                (0..MAX_CHANNEL_LEN - 300).map(|_| if rng.u8(..100) < percent { 'a' } else { 'b' }),
            )
        };
        let subjects =
            [17, 44, 100].map(|percent| (repeat_a(150) + &noise(percent) + &repeat_a(150), 0));
        Case::new("class-infix-many-affixes", (0..12_400 / divisor).map(pattern), subjects)
            .mark_quadratic()
    },
    // Heap.
    |divisor| {
        Case::new(
            "small-class-sets",
            cross_with_prefixes(MILLION / 9 / divisor, &build_class_suffixes()),
            [(prepend_id(7, "!!!!"), 2)],
        )
    },
    |divisor| {
        let count = MILLION / 17 / divisor;
        let case = Case::new(
            "shrunk-class-sets",
            cross_with_prefixes(count, &build_class_suffixes()),
            [(prepend_id(7, "!!!!"), 2)],
        );
        case.with_transient(cross_with_prefixes(count, &repeat_wildcard(9..=16)))
    },
    |divisor| {
        let (count, suffix) = (MILLION / 4 / divisor, |last| "?a".repeat(30) + last);
        let subject = prepend_id(7, &("-a".repeat(30) + "x"));
        let case = Case::new(
            "four-siblings-reduced-to-two",
            cross_with_prefixes(count, &["w", "x"].map(suffix)),
            [(subject, 1)],
        );
        case.with_transient(cross_with_prefixes(count, &["y", "z"].map(suffix)))
    },
    |divisor| {
        let (count, suffix) = (MILLION / 4 / divisor, |last| repeat_a(58) + last + "*");
        let subject = prepend_id(7, &(repeat_a(58) + "x"));
        let case = Case::new(
            "four-literals-reduced-to-three",
            cross_with_prefixes(count, &["w", "x", "y"].map(suffix)),
            [(subject, 1)],
        );
        case.with_transient(cross_with_prefixes(count, &["z"].map(suffix)))
    },
    |divisor| {
        // Each pattern has many infixes, and the last pattern has padding classes after every atom.
        let pattern = |classes: String| {
            let infix = |atom| [b"*", &encode_id(atom)[..], classes.as_bytes()].concat();
            Vec::from_iter((0..999 / divisor).flat_map(infix).chain(*b"*"))
        };
        let narrow = (0..120).map(|i| {
            let padding = "[^a]".repeat(if i < 9 { 13 } else { 0 });
            format!("[{}-{}]{padding}", i % 10, char::from(b'a' + i / 10))
        });
        let patterns = narrow.chain(["[^a]".repeat(15)]).map(pattern);
        Case::new("classes-after-every-atom", patterns, [(repeat_a(100), 0)])
    },
    // Long patterns, which an edit of another pattern must not read.
    |divisor| {
        let prefix = format!("*{}", "[ac]????".repeat(8100));
        Case::new(
            "long-infixes",
            (0..512 / divisor).map(|i| append_unique_class(&prefix, i)),
            [(repeat_a(100), 0)],
        )
    },
    |divisor| {
        let prefix = "[ac]????".repeat(8100);
        Case::new(
            "long-prefixes",
            (0..512 / divisor).map(|i| append_unique_class(&prefix, i)),
            [(repeat_a(100), 0)],
        )
    },
    |divisor| {
        let sibling = format!("*a*{}*", "?".repeat(6_500_000 / divisor));
        Case::new("huge-sibling", [sibling], [("bab", 0)])
    },
];
