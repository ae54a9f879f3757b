//! The oracles for relations and captures, built on regex-automata, and the checks that use them.

use std::collections::{BTreeSet, HashSet};

use globcast::{Glob, Options};
use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind, meta};

use crate::check::{self, ALL_OPTIONS};
use crate::generate::Generator;
use crate::{reference, regex};

/// The most memory, in bytes, that determinizing one pattern may use.
const DETERMINIZE_SIZE_LIMIT: usize = 1 << 17;

/// The DFA of a pattern, without the rules for the empty subject and the star limit.
pub struct Dfa(dense::DFA<Vec<u32>>);

impl Dfa {
    /// Builds the DFA of `glob`, or returns `None` if it is too large.
    pub fn new(glob: &Glob) -> Option<Dfa> {
        let config = dense::Config::new()
            .start_kind(StartKind::Anchored)
            .match_kind(MatchKind::All)
            .determinize_size_limit(Some(DETERMINIZE_SIZE_LIMIT));
        let result = dense::Builder::new()
            .configure(config)
            .syntax(regex::syntax_config())
            .thompson(thompson::Config::new().utf8(false))
            .build(&regex::translate_anchored(glob.as_bytes(), glob.options()));
        match result {
            Err(error) if error.is_size_limit_exceeded() => None,
            result => Some(Dfa(result.expect("the translation is a valid expression"))),
        }
    }

    /// Returns whether `other` accepts some non-empty subject for which `self` returns `accepts`.
    pub fn search_product(&self, accepts: bool, other: &Dfa) -> bool {
        let dfas = [&self.0, &other.0];
        // Each byte class is an interval, so these bytes represent every pair of classes.
        let alphabet = BTreeSet::from_iter(dfas.iter().flat_map(|dfa| {
            dfa.byte_classes().representatives(..).filter_map(|unit| unit.as_u8())
        }));
        let config = start::Config::new().anchored(Anchored::Yes);
        let mut worklist = vec![dfas.map(|dfa| dfa.start_state(&config).unwrap())];
        let mut visited = HashSet::new();
        while let Some(states) = worklist.pop() {
            for &byte in &alphabet {
                let next = [0, 1].map(|i| dfas[i].next_state(states[i], byte));
                if other.0.is_dead_state(next[1]) || !visited.insert(next) {
                    continue;
                }
                let is_match = |i: usize| dfas[i].is_match_state(dfas[i].next_eoi_state(next[i]));
                if is_match(0) == accepts && is_match(1) {
                    return true;
                }
                worklist.push(next);
            }
        }
        false
    }
}

/// Returns whether `left` covers `right` and whether they overlap, or `None` if a DFA is too large.
/// Both patterns must be within the star limit.
pub fn compute_relations(left: &Glob, right: &Glob) -> Option<(bool, bool)> {
    let (left_dfa, right_dfa) = (Dfa::new(left)?, Dfa::new(right)?);
    // Only the empty pattern matches the empty subject.
    let [left_is_empty, right_is_empty] = [left, right].map(|glob| glob.as_bytes().is_empty());
    let covers = (left_is_empty || !right_is_empty) && !left_dfa.search_product(false, &right_dfa);
    let overlaps = left_is_empty && right_is_empty || left_dfa.search_product(true, &right_dfa);
    Some((covers, overlaps))
}

/// Builds a regex with a lazy capture group for each star group of `glob`.
pub fn build_capture_regex(glob: &Glob) -> meta::Regex {
    let regex = regex::translate_anchored(glob.as_bytes(), glob.options()).replace(".*", "(.*?)");
    meta::Builder::new()
        .configure(meta::Config::new().utf8_empty(false))
        .syntax(regex::syntax_config())
        .build(&regex)
        .expect("the translation is a valid expression")
}

/// Checks `covers`, `overlaps` and `find_covering` against `expected`, as from [`compute_relations`].
pub fn check_relations(left: &Glob, right: &Glob, expected: (bool, bool)) {
    let (covers, overlaps) = expected;
    assert_eq!(left.covers(right), Ok(covers), "{left:?} covers {right:?}");
    assert_eq!(left.overlaps(right), Ok(overlaps), "{left:?} overlaps {right:?}");
    assert_eq!(right.overlaps(left), Ok(overlaps), "{right:?} overlaps {left:?}");
    let map = check::build_map_with_options([(left.as_bytes(), ())], left.options());
    let is_found = map.find_covering(right).map(|entry| entry.is_some());
    assert_eq!(is_found, Ok(covers), "find_covering of {right:?} in a map of {left:?}");
}

/// Generates two similar globs and checks them against the DFA oracle. Returns the oracle's result.
pub fn check_generated_pair(generator: &mut Generator<'_>) -> Option<(bool, bool)> {
    const TOKENS: &[&[u8]] = &[
        b"*",
        b"*",
        b"*",
        b"?",
        b"?",
        b"a",
        b"a",
        b"b",
        b"A",
        b"[ab]",
        b"[ab]",
        b"[^a]",
        b"[ac]",
        b"[\\A]",
        b"[a-\xFF]",
        b"\0",
    ];
    let mut patterns = if generator.choose_index(4) == 0 {
        let style = generator.choose_style();
        let mut pattern = generator.generate_pattern(style);
        // This bounds the oracle's time, and keeps the pattern within the star limit.
        pattern.truncate(40);
        let mut mutated = pattern.clone();
        generator.mutate(&mut mutated);
        [pattern, mutated]
    } else {
        let len = generator.choose_index(10);
        let tokens = Vec::from_iter((0..len).map(|_| generator.choose(TOKENS)));
        let mut edited = tokens.clone();
        for _ in 0..=generator.choose_index(3) {
            let index = generator.choose_index(edited.len() + 1);
            match generator.choose_index(4) {
                _ if index == edited.len() => edited.push(generator.choose(TOKENS)),
                0 => edited.insert(index, generator.choose(TOKENS)),
                1 => edited[index] = generator.choose(TOKENS),
                2 => _ = edited.remove(index),
                _ => edited.swap(index, index.saturating_sub(1)),
            }
        }
        [tokens.concat(), edited.concat()]
    };
    patterns.rotate_left(generator.choose_index(2));
    let [left, right] = patterns.map(|pattern| {
        let options = generator.choose(&ALL_OPTIONS);
        Glob::with_options(pattern, generator.choose(&[options, Options::new()]))
    });
    let expected = compute_relations(&left, &right)?;
    check_relations(&left, &right, expected);
    Some(expected)
}

/// Generates a glob and a subject, and checks `captures` against a regex. Returns whether they match.
pub fn check_generated_captures(generator: &mut Generator<'_>) -> bool {
    let (style, options) = (generator.choose_style(), generator.choose(&ALL_OPTIONS));
    let pattern = generator.generate_pattern(style);
    let subject = generator.generate_subject(&pattern);
    let glob = Glob::with_options(&pattern, options);
    let expected = reference::matches_with_options(&pattern, &subject, options).then(|| {
        let regex = build_capture_regex(&glob);
        let mut groups = regex.create_captures();
        regex.captures(&subject, &mut groups);
        Vec::from_iter(groups.iter().skip(1).map(|span| span.map(|span| span.range())))
    });
    let actual = (glob.captures(&subject))
        .map(|captures| Vec::from_iter((0..captures.len()).map(|index| captures.range(index))));
    assert_eq!(actual, expected, "{glob:?} on `{}`", subject.escape_ascii());
    expected.is_some()
}

/// Returns a pattern and a glob that it covers, for which the search has 2^`class_count` states.
pub fn build_exponential_pair(class_count: usize) -> (String, Glob) {
    let gap = "?".repeat(2 * class_count);
    let inner = format!("{}ac{gap}x?*", "a[ac]".repeat(class_count));
    (format!("*ac{gap}x*?"), Glob::new(inner))
}
