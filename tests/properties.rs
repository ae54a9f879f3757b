//! Seeded property tests against the two oracles.

mod common;

use std::cell::{Cell, RefCell};

use common::for_all;
use globcast::internals::{Event, Part};
use globcast::{Glob, GlobMap, Options};
use testkit::generate::enumerate_strings;
use testkit::model::{self, Coverage};
use testkit::{check, reference};

fn increment_if(counter: &Cell<u32>, condition: bool) {
    counter.set(counter.get() + u32::from(condition));
}

#[test]
fn every_interface_agrees_with_both_oracles() {
    let match_count = Cell::new(0);
    for_all(20_000, 500, |generator| increment_if(&match_count, check::one_pattern(generator)));
    assert!((6_000..14_000).contains(&match_count.get()), "{match_count:?} of 20,000 match");
}

#[test]
fn a_map_behaves_as_its_model() {
    let reached = RefCell::new(Coverage::default());
    for_all(500, 8_000, |generator| model::run(generator, &mut reached.borrow_mut()));
    let reached = reached.into_inner();
    assert!(reached.subjects_with_match.min(reached.subjects_without_match) > 1000, "{reached:?}");
    // These need larger maps, which `index.rs` builds.
    let large = [Part::BloomFilter, Part::MultiBlockMatcher, Part::ShardedTable];
    for part in Part::ALL.iter().filter(|part| !large.contains(part)) {
        let changes = reached.parts.get(part).copied().unwrap_or_default();
        assert!(
            changes.iter().all(|&count| count >= 5),
            "{part:?} came and went {changes:?} times"
        );
    }
    let platform_or_size_dependent =
        [Some(Event::BloomByte), (!testkit::check::has_teddy()).then_some(Event::TeddyByte)];
    for event in
        Event::ALL.iter().filter(|&&event| !platform_or_size_dependent.contains(&Some(event)))
    {
        assert!(reached.events.get(event) >= Some(&5), "{event:?} is rare: {reached:?}");
    }
    assert!(reached.max_trie_depth > 6 && reached.max_tree_depth > 2, "{reached:?}");
}

#[test]
fn escape_returns_a_pattern_that_matches_only_its_input() {
    for_all(5_000, 200, |generator| {
        let style = generator.choose_style();
        let name = generator.generate_pattern(style);
        let pattern = globcast::escape(&name);
        assert!(reference::matches(&pattern, &name));
        assert_eq!(Glob::new(&pattern).as_literal(), Some(&name[..]));
        let other = generator.generate_subject(&name);
        assert_eq!(reference::matches(&pattern, &other), other == name);
    });
}

#[test]
fn key_helpers_never_exclude_a_matching_key() {
    let (tag_count, carry_count) = (Cell::new(0), Cell::new(0));
    for_all(20_000, 60, |generator| {
        let pattern = generator.generate_bytes(b"{{{}}}aa\xFF\xFF\xFE*?[]\\", 8);
        let (glob, key) = (Glob::new(&pattern), generator.generate_subject(&pattern));
        let is_match = reference::matches(&pattern, &key);
        check::key_helpers(&glob, &key, is_match);
        if let Some(literal) = glob.as_literal() {
            assert_eq!(glob.hash_tag(), check::find_hash_tag(literal));
        }
        increment_if(&tag_count, is_match && glob.hash_tag().is_some());
        increment_if(&carry_count, is_match && glob.literal_prefix().ends_with(b"\xFF"));
    });
    assert!(
        tag_count.get().min(carry_count.get()) > 200,
        "{tag_count:?} tags, {carry_count:?} end in 0xFF"
    );
}

#[test]
fn every_short_pattern_agrees_with_the_reference_on_every_short_subject() {
    const ALPHABET: &[u8] = br"ab*?[]^-\";
    let patterns = enumerate_strings(ALPHABET, 5);
    assert_eq!(patterns.len(), 66_430);
    let globs = Vec::from_iter(patterns.iter().map(|p| (Glob::new(p), Glob::new_nocase(p))));
    let map: GlobMap<_, _> = patterns.iter().map(|pattern| (pattern, ())).collect();
    let nocase_map = check::build_map(patterns.iter().map(|pattern| (pattern, ())), true);
    map.check_invariants();
    nocase_map.check_invariants();

    for subject in
        [enumerate_strings(ALPHABET, 3), enumerate_strings(b"ab", 5), enumerate_strings(b"aB_", 3)]
            .concat()
    {
        let (mut expected, mut expected_nocase) = (Vec::new(), Vec::new());
        for (pattern, (glob, nocase)) in patterns.iter().zip(&globs) {
            let [exact, folded] = [false, true].map(|nocase| {
                reference::matches_with_options(pattern, &subject, Options::new().nocase(nocase))
            });
            let actual = [
                [globcast::matches(pattern, &subject), globcast::matches_nocase(pattern, &subject)],
                [glob.is_match(&subject), nocase.is_match(&subject)],
            ];
            assert_eq!(actual, [[exact, folded]; 2], "{glob:?} on `{}`", subject.escape_ascii());
            expected.extend(exact.then_some(&pattern[..]));
            expected_nocase.extend(folded.then_some(&pattern[..]));
        }
        check::map_matches(&map, &subject, expected);
        check::map_matches(&nocase_map, &subject, expected_nocase);
    }
}

#[test]
fn every_class_range_agrees_with_the_reference() {
    for [from, to] in (0..=u16::MAX).map(u16::to_le_bytes) {
        let pattern = [b'[', from, b'-', to, b']'];
        for options in check::ALL_OPTIONS {
            let glob = Glob::with_options(pattern, options);
            for byte in 0..=u8::MAX {
                let expected = reference::matches_with_options(&pattern, &[byte], options);
                assert_eq!(glob.is_match([byte]), expected, "{glob:?} on {byte:#04x}");
            }
        }
    }
}

#[test]
fn options_survive_clone_and_clear_and_affect_equality() {
    for options in check::ALL_OPTIONS {
        let mut map = check::build_map_with_options([("a*", 1)], options);
        let is_default = options == Options::default();
        assert_eq!(map == GlobMap::from([("a*", 1)]), is_default);
        assert_eq!(Glob::with_options("a*", options) == Glob::new("a*"), is_default);
        assert_eq!(map.clone().options(), options);
        map.clear();
        assert_eq!(map.options(), options);
    }
}

#[test]
fn default_map_iterators_are_empty() {
    use globcast::map::*;
    fn get_default_len<I: Default + ExactSizeIterator>() -> usize {
        I::default().len() + I::default().count()
    }
    // `File` is not `Default`, so this also checks that the impls have no such bound.
    type T = std::fs::File;
    let lens = [
        get_default_len::<Iter<T, T>>(),
        get_default_len::<IterMut<T, T>>(),
        get_default_len::<IntoIter<T, T>>(),
        get_default_len::<Keys<T, T>>(),
        get_default_len::<IntoKeys<T, T>>(),
        get_default_len::<Values<T, T>>(),
        get_default_len::<ValuesMut<T, T>>(),
        get_default_len::<IntoValues<T, T>>(),
    ];
    assert_eq!(lens, [0; 8]);
}
