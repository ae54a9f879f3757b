//! `covers`, `overlaps`, `find_covering` and `captures`.

mod common;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use allocation_counter::measure;
use common::for_all;
use globcast::{Glob, GlobMap, Options};
use testkit::generate::{Style, enumerate_strings};
use testkit::relations::{
    build_exponential_pair, check_generated_captures, check_generated_pair, check_relations,
};
use testkit::{check, reference};

#[test]
fn relations_follow_the_rules_of_the_specification() {
    let [at_star_limit, above_star_limit] = [1000, 1001].map(|count| "*x".repeat(count));
    for (left, right, covers, overlaps) in [
        ("job:[0-9]*", "job:[0-4]*", true, true),
        ("job:[0-4]*", "job:[0-9]*", false, true),
        ("job:[0-4]*", "job:[5-9]*", false, false),
        ("job:?", "job:*", false, true),
        ("*?", "?*", true, true),
        ("?*", "*?", true, true),
        // No star matches the empty subject.
        ("?*", "*", true, true),
        ("??*", "*", false, true),
        ("*", "", false, false),
        ("", "", true, true),
        // An empty class matches nothing.
        ("x", "*[]*", true, false),
        ("[]", "x*", false, false),
        ("[]", "a[]", true, false),
        // The match of `ab` depends on the byte in the middle.
        ("*ab*", "a[ab]b", true, true),
        ("*ab*", "a[abc]b", false, true),
        ("*a[^a]*", "a*b", true, true),
        ("y", &above_star_limit, true, false),
        (&above_star_limit, "x*", false, false),
        ("y", &at_star_limit, false, false),
        (&at_star_limit, &"x*".repeat(1001), false, true),
        (&at_star_limit, &"?x".repeat(1000), true, true),
    ] {
        check_relations(&Glob::new(left), &Glob::new(right), (covers, overlaps));
    }
}

#[test]
fn relations_use_the_options_of_each_glob() {
    let (sensitive, nocase) = (Glob::new("a*"), Glob::new_nocase("a*"));
    check_relations(&nocase, &sensitive, (true, true));
    check_relations(&sensitive, &nocase, (false, true));
    check_relations(&Glob::new("[aA]*"), &nocase, (true, true));
    let range = b"[\x00-\xFF]";
    let unsigned = Glob::with_options(range, Options::new().unsigned_char(true));
    check_relations(&unsigned, &Glob::new("?"), (true, true));
    check_relations(&Glob::new(range), &unsigned, (false, true));
}

#[test]
fn relations_agree_with_the_dfa_product() {
    let counts = RefCell::new(BTreeMap::new());
    for_all(10_000, 200, |generator| {
        *counts.borrow_mut().entry(check_generated_pair(generator)).or_insert(0) += 1;
    });
    let counts = counts.into_inner();
    for outcome in [(false, false), (false, true), (true, true)] {
        assert!(counts[&Some(outcome)] > 1000, "{counts:?}");
    }
}

#[test]
fn relations_of_short_patterns_agree_with_brute_force() {
    // Four tokens, with up to three bytes for their stars, and a byte that no pattern lists.
    let subjects = enumerate_strings(b"abc", 8);
    let globs = Vec::from_iter(enumerate_strings(b"ab?*#!", 4).into_iter().map(|tokens| {
        let pattern = String::from_utf8(tokens).unwrap().replace('#', "[ab]").replace('!', "[^a]");
        let bitmap = Vec::from_iter(subjects.chunks(64).map(|chunk| {
            let results =
                chunk.iter().map(|subject| reference::matches(pattern.as_bytes(), subject));
            results.fold(0, |bits, is_match| bits << 1 | u64::from(is_match))
        }));
        (Glob::new(pattern), bitmap)
    }));
    assert_eq!(globs.len(), 1555);
    for (left, left_bitmap) in &globs {
        for (right, right_bitmap) in &globs {
            let words = || left_bitmap.iter().zip(right_bitmap);
            let covers = words().all(|(left, right)| right & !left == 0);
            let overlaps = words().any(|(left, right)| right & left != 0);
            let actual = (left.covers(right), left.overlaps(right));
            assert_eq!(actual, (Ok(covers), Ok(overlaps)), "{left:?} and {right:?}");
        }
    }
}

#[test]
fn find_covering_agrees_with_a_scan_of_the_map() {
    let found_count = Cell::new(0);
    for_all(2000, 600, |generator| {
        let style = generator.choose(&[Style::Classes, Style::Words, Style::Metacharacters]);
        let options = generator.choose(&check::ALL_OPTIONS);
        let entries =
            Vec::from_iter((0..20).map(|_| generator.generate_pattern(style)).map(|pattern| {
                let rule = Glob::with_options(&pattern, options);
                (pattern, rule)
            }));
        let map = check::build_map_with_options(entries, options);
        let glob_options = generator.choose(&check::ALL_OPTIONS);
        let glob = Glob::with_options(generator.generate_pattern(style), glob_options);
        match map.find_covering(&glob).unwrap() {
            Some((_, rule)) => {
                assert_eq!(rule.covers(&glob), Ok(true), "{rule:?} covers {glob:?}");
                found_count.update(|count| count + 1);
            }
            None => assert!(map.values().all(|rule| rule.covers(&glob) == Ok(false)), "{glob:?}"),
        }
    });
    assert!((200..1800).contains(&found_count.get()), "{found_count:?} of 2,000 are covered");
    assert_eq!(GlobMap::<&str, ()>::new().find_covering(&Glob::new("[]")), Ok(None));
}

#[test]
fn covers_returns_an_error_at_the_work_limit_with_bounded_memory() {
    let (outer, inner) = build_exponential_pair(6);
    assert_eq!(Glob::new(outer).covers(&inner), Ok(true));
    let (outer, inner) = build_exponential_pair(40);
    let allocations = measure(|| {
        let message = Glob::new(&outer).covers(&inner).unwrap_err().to_string();
        assert_eq!(message, "pattern comparison exceeds the work limit (1000000 steps)");
    });
    assert!(allocations.bytes_max < 8 << 20, "{allocations:?}");
}

#[test]
fn overlaps_returns_an_error_at_the_work_limit() {
    let overlaps = |len: usize| {
        Glob::new(format!("*{}b*", "a".repeat(len))).overlaps(&Glob::new("[ac]".repeat(2 * len)))
    };
    assert_eq!(overlaps(500), Ok(false));
    assert!(overlaps(2000).is_err());
}

#[test]
fn find_covering_prefers_a_simple_rule_to_an_undecidable_one() {
    let (outer, inner) = build_exponential_pair(40);
    assert!(GlobMap::from([(&outer, ())]).find_covering(&inner).is_err());
    for simple in ["a*", "*x*", "*"] {
        for rules in [[simple, &outer], [&outer, simple]] {
            let map = GlobMap::from(rules.map(|rule| (rule, ())));
            assert_eq!(map.find_covering(&inner), Ok(Some((&simple, &()))));
        }
    }
}

#[test]
fn captures_gives_earlier_stars_the_shortest_match() {
    for (pattern, subject, expected) in [
        ("user:*:cart:*", "user:7:cart:a:cart:b", Some(&["7", "a:cart:b"][..])),
        ("*:*x", "a:b:xx", Some(&["a", "b:x"])),
        ("a**b", "ab", Some(&[""])),
        ("*?*", "abc", Some(&["", "bc"])),
        (r"\*[*]?", "**x", Some(&[])),
        ("", "", Some(&[])),
        ("*", "", None),
        ("*a*b*", "ba", None),
    ] {
        let captures = Glob::new(pattern).captures(subject);
        let groups = captures.map(|captures| {
            assert_eq!(
                (captures.get(captures.len()), captures.range(captures.len())),
                (None, None)
            );
            assert!((0..captures.len()).map(|index| &captures[index]).eq(captures.iter()));
            Vec::from_iter(captures.iter().map(|bytes| str::from_utf8(bytes).unwrap()))
        });
        assert_eq!(groups.as_deref(), expected, "{pattern:?} on {subject:?}");
    }
    let captures = Glob::new("*:*").captures(b"a:\xFF").unwrap();
    assert_eq!(format!("{captures:?}"), r#"{0..1: "a", 2..3: "\xff"}"#);
}

#[test]
fn captures_agrees_with_lazy_regex_groups() {
    let match_count = Cell::new(0);
    for_all(3000, 300, |generator| {
        match_count.set(match_count.get() + u32::from(check_generated_captures(generator)));
    });
    assert!((900..2400).contains(&match_count.get()), "{match_count:?} of 3,000 match");
}

#[test]
fn captures_allocates_only_for_more_than_8_groups() {
    for group_count in [1, 8, 9] {
        let (glob, subject) = (Glob::new("*:".repeat(group_count)), "id:".repeat(group_count));
        let allocations =
            measure(|| assert_eq!(glob.captures(&subject).unwrap().len(), group_count));
        assert_eq!(allocations.count_total > 0, group_count > 8, "{group_count} groups");
    }
}

#[test]
fn display_is_the_inverse_of_from_str() {
    let glob: Glob = r"café.\*[a-c]".parse().unwrap();
    assert_eq!(glob.to_string(), r"café.\*[a-c]");
    assert_eq!(format!("{:>4}", Glob::new(b"\xFF*")), "  \u{FFFD}*");
}
