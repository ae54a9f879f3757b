//! Assertions that compare the crate's interfaces with an expected result or an oracle.

use std::ops::{ControlFlow, RangeBounds};

use globcast::{Glob, GlobMap, Options};

use crate::generate::Generator;
use crate::{reference, regex};

/// Every combination of options. The default is first.
pub const ALL_OPTIONS: [Options; 4] = [
    Options::new(),
    Options::new().nocase(true),
    Options::new().unsigned_char(true),
    Options::new().nocase(true).unsigned_char(true),
];

/// Checks that every interface returns `expected` for `pattern` and `subject`.
pub fn interfaces(pattern: &[u8], subject: &[u8], options: Options, expected: bool) {
    let oneshot = globcast::matches_with_options(pattern, subject, options);
    let glob = Glob::with_options(pattern, options);
    // Three similar patterns burst the root's bucket, so that `pattern` is stored deeper.
    let similar = ["", "?", "*", "*?"].map(|suffix| [pattern, suffix.as_bytes()].concat());
    let shared_map =
        build_map_with_options(similar.into_iter().zip([true, false, false, false]), options);
    let results = [
        ("the one-shot function", oneshot),
        ("Glob::is_match", glob.is_match(subject)),
        ("GlobMap::is_match", build_map_with_options([(pattern, ())], options).is_match(subject)),
        ("GlobMap::matches", shared_map.matches(subject).any(|(_, &is_target)| is_target)),
    ];
    for (interface, actual) in results {
        let (pattern, subject) = (pattern.escape_ascii(), subject.escape_ascii());
        assert_eq!(actual, expected, "{interface}: `{pattern}` on `{subject}`, {options:?}");
    }
}

/// Builds a map of `entries`, case-insensitive if `nocase` is set.
pub fn build_map<K: AsRef<[u8]>, V>(
    entries: impl IntoIterator<Item = (K, V)>,
    nocase: bool,
) -> GlobMap<K, V> {
    build_map_with_options(entries, Options::new().nocase(nocase))
}

/// Builds a map of `entries` with the given `options`.
pub fn build_map_with_options<K: AsRef<[u8]>, V>(
    entries: impl IntoIterator<Item = (K, V)>,
    options: Options,
) -> GlobMap<K, V> {
    let mut map = GlobMap::with_options(options);
    map.extend(entries);
    map
}

/// Checks that each matching method of `map` yields exactly the keys in `expected`, once each.
pub fn map_matches<K: AsRef<[u8]>, V>(map: &GlobMap<K, V>, subject: &[u8], expected: Vec<&[u8]>) {
    let iterated = sorted(map.matches(subject).map(|(key, _)| key.as_ref()));
    let mut visited = Vec::new();
    map.for_each_match(subject, |key, _| visited.push(key.as_ref()));
    assert_eq!(map.is_match(subject), !expected.is_empty());

    let mut call_count = 0;
    let flow = map.try_for_each_match(subject, |_, _| {
        call_count += 1;
        if call_count == 2 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert_eq!((call_count, flow.is_break()), (expected.len().min(2), expected.len() >= 2));

    let (visited, expected) = (sorted(visited), sorted(expected));
    assert!(iterated == visited, "`matches` and `for_each_match` differ");
    let escape =
        |keys: &[&[u8]]| Vec::from_iter(keys.iter().map(|key| key.escape_ascii().to_string()));
    if iterated != expected {
        assert_eq!(escape(&iterated), escape(&expected), "on `{}`", subject.escape_ascii());
    }
}

/// Checks `map` against the reference matcher, and returns the number of matching patterns.
pub fn map_against_reference<K: AsRef<[u8]>, V>(map: &GlobMap<K, V>, subject: &[u8]) -> usize {
    let keys = map.keys().map(AsRef::as_ref);
    let expected: Vec<_> =
        keys.filter(|key| reference::matches_with_options(key, subject, map.options())).collect();
    let count = expected.len();
    map_matches(map, subject, expected);
    count
}

/// Generates a pattern and a subject, and checks them with [`ALL_OPTIONS`] against both oracles.
/// Returns the result for the default options.
pub fn one_pattern(generator: &mut Generator<'_>) -> bool {
    let style = generator.choose_style();
    let pattern = generator.generate_pattern(style);
    let subject = generator.generate_subject(&pattern);
    let [is_match, ..] = ALL_OPTIONS.map(|options| {
        let expected = reference::matches_with_options(&pattern, &subject, options);
        let regex_result = regex::matches(&pattern, &subject, options);
        assert_eq!(expected, regex_result, "the oracles differ on `{}`", pattern.escape_ascii());
        interfaces(&pattern, &subject, options, expected);
        let glob = Glob::with_options(&pattern, options);
        key_helpers(&glob, &subject, expected);
        expected
    });
    is_match
}

/// Checks that the literal prefix, key range and hash tag of `glob` never exclude a matching `key`.
pub fn key_helpers(glob: &Glob, key: &[u8], is_match: bool) {
    let is_match = is_match || glob.as_bytes() == b"*";
    let describe = || format!("{glob:?} on `{}`", key.escape_ascii());
    assert_eq!(glob.is_key_match(key), is_match, "{}", describe());
    if let Some(literal) = glob.as_literal() {
        assert_eq!(literal == key, is_match, "{}", describe());
    }
    let in_range = glob.key_range().contains(key);
    let has_prefix = key.starts_with(glob.literal_prefix());
    assert_eq!(in_range, glob.as_literal().map_or(has_prefix, |_| is_match), "{}", describe());
    if is_match {
        assert!(has_prefix, "{}", describe());
        assert!(
            glob.hash_tag().is_none_or(|tag| Some(tag) == find_hash_tag(key)),
            "{}",
            describe()
        );
    }
}

/// Returns the Redis Cluster hash tag of `key`, or `None` if the whole key is hashed.
pub fn find_hash_tag(key: &[u8]) -> Option<&[u8]> {
    let after_open = &key[key.iter().position(|&byte| byte == b'{')? + 1..];
    let tag = &after_open[..after_open.iter().position(|&byte| byte == b'}')?];
    (!tag.is_empty()).then_some(tag)
}

/// Collects and sorts `items`, to compare results that come in arbitrary order.
pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}

/// Returns whether aho-corasick has its SIMD searcher on this processor.
pub fn has_teddy() -> bool {
    aho_corasick::packed::Searcher::new(["ab"]).is_some()
}
