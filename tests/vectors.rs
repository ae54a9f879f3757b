//! Test vectors recorded from real servers, and the examples in `SPEC.md`.

use globcast::Options;
use percent_encoding::percent_decode_str;
use testkit::{check, reference, regex};

struct Vector {
    pattern: Vec<u8>,
    subject: Vec<u8>,
    expected: bool,
}

impl Vector {
    fn new(pattern: &str, subject: &str, expected: bool) -> Vector {
        let [pattern, subject] = [pattern, subject].map(|text| percent_decode_str(text).collect());
        Vector { pattern, subject, expected }
    }

    /// Checks every interface, and also both oracles, since the other tests depend on them.
    fn check(&self, options: Options) {
        let Vector { pattern, subject, expected } = self;
        assert_eq!(reference::matches_with_options(pattern, subject, options), *expected);
        assert_eq!(regex::matches(pattern, subject, options), *expected);
        check::interfaces(pattern, subject, options, *expected);
    }
}

fn parse_vectors(file: &str) -> Vec<Vector> {
    let parse_line = |line: &str| match Vec::from_iter(line.split('\t'))[..] {
        [pattern, subject, answer @ ("0" | "1")] => Vector::new(pattern, subject, answer == "1"),
        _ => panic!("malformed vector: {line:?}"),
    };
    file.lines().filter(|line| !line.starts_with('#')).map(parse_line).collect()
}

const CASE_SENSITIVE: &str = include_str!("vectors/case-sensitive.tsv");

#[test]
fn every_interface_matches_the_recorded_vectors() {
    let (signed, unsigned) = (Options::new(), Options::new().unsigned_char(true));
    for (file, options, count) in [
        (CASE_SENSITIVE, signed, 4000),
        (include_str!("vectors/nocase.tsv"), signed.nocase(true), 1000),
        (include_str!("vectors/unsigned-char.tsv"), unsigned, 1000),
        (include_str!("vectors/unsigned-char-nocase.tsv"), unsigned.nocase(true), 1000),
    ] {
        let vectors = parse_vectors(file);
        assert_eq!(vectors.len(), count);
        vectors.iter().for_each(|vector| vector.check(options));
    }
}

#[test]
fn map_of_all_patterns_matches_the_recorded_vectors() {
    let vectors = parse_vectors(CASE_SENSITIVE);
    let map: globcast::GlobMap<_, _> = vectors.iter().map(|vector| (&vector.pattern, ())).collect();
    for vector in &vectors {
        let is_reported = map.matches(&vector.subject).any(|(&key, _)| *key == vector.pattern);
        assert_eq!(is_reported, vector.expected, "{}", vector.pattern.escape_ascii());
        check::map_against_reference(&map, &vector.subject);
    }
}

/// Each table row of `SPEC.md` has a rule, a pattern, matching subjects and non-matching subjects.
#[test]
fn every_interface_matches_the_examples_in_the_specification() {
    /// Parses the `code` spans of `cell`. `""` is empty, and `text` ×3 is `text` three times.
    fn parse_code_spans(cell: &str) -> Vec<String> {
        let parts = Vec::from_iter(cell.split('`').skip(1));
        let parse_span = |pair: &[&str]| {
            let repeat_count =
                pair[1].strip_prefix(" ×").map_or("1", |n| n.trim_end_matches([' ', ',']));
            pair[0].replace("\"\"", "").repeat(repeat_count.parse().unwrap())
        };
        parts.chunks(2).map(parse_span).collect()
    }

    let (mut options, mut is_example, mut example_count) = (Options::new(), false, 0);
    for line in include_str!("../SPEC.md").lines() {
        if line.starts_with('#') {
            options = Options::new()
                .nocase(line.contains("Case-insensitive"))
                .unsigned_char(line.to_lowercase().contains("unsigned char"));
        }
        match Vec::from_iter(line.split('|'))[..] {
            ["", " Rule ", ..] => is_example = true,
            ["", "---", ..] => {}
            ["", _, pattern, matched, unmatched, ""] if is_example => {
                for (cell, expected) in [(matched, true), (unmatched, false)] {
                    for subject in parse_code_spans(cell) {
                        Vector::new(&parse_code_spans(pattern).concat(), &subject, expected)
                            .check(options);
                        example_count += 1;
                    }
                }
            }
            _ => is_example = false,
        }
    }
    assert!(example_count > 140, "only {example_count} examples were found");
}
