//! The index's answers at sizes, offsets and shapes that the model test seldom reaches.

use std::collections::BTreeSet;

use globcast::GlobMap;
use globcast::internals::{Event, Part};
use testkit::check::{self, build_map, map_against_reference};
use testkit::generate::{self, Generator};
use testkit::reference;
use testkit::workloads::{FAMILIES, Workload};

fn build_set<K: AsRef<[u8]>>(
    patterns: impl IntoIterator<Item = K>,
    nocase: bool,
) -> GlobMap<K, ()> {
    build_map(patterns.into_iter().map(|pattern| (pattern, ())), nocase)
}

fn count_event<K, V>(map: &GlobMap<K, V>, subject: impl AsRef<[u8]>, event: Event) -> usize {
    map.count_work(subject.as_ref()).get(&event).copied().unwrap_or(0)
}

/// 16,000 patterns split tables into shards, fill several blocks of a matcher, and spread a
/// filter's rebuild over many edits.
#[test]
fn every_family_matches_correctly_while_it_grows_churns_and_shrinks() {
    const LEN: usize = 16_000;
    let mut parts = BTreeSet::new();
    for (family, nocase) in FAMILIES.into_iter().zip([false, true, false].into_iter().cycle()) {
        let Workload { patterns, channels } = Workload::new(family, 2 * LEN, 3000, 1);
        let (mut map, mut channels, mut match_count) = (build_map([], nocase), channels.iter(), 0);
        for step in 0..3 * LEN {
            map.extend(patterns.get(step).map(|pattern| (pattern, ())));
            if let Some(oldest) = step.checked_sub(LEN) {
                assert_eq!(map.remove(&patterns[oldest]), Some(()));
            }
            if step % 256 == 0 {
                // The reference is slow, so for most channels it checks only the reported matches.
                match_count += map_against_reference(&map, channels.next().unwrap().as_bytes());
                for channel in channels.by_ref().take(8).map(String::as_bytes) {
                    let is_match = |key: &String| {
                        reference::matches_with_options(key.as_bytes(), channel, map.options())
                    };
                    assert!(map.matches(channel).all(|(key, _)| is_match(key)), "{family}");
                }
            }
            // A filter is being rebuilt just after the atom count has exceeded a power of two.
            if [4100, 8200, LEN + LEN / 2].contains(&step) {
                parts.extend(map.check_invariants().parts.into_keys());
            }
        }
        assert!(match_count > 10, "{family}");
        assert_eq!(map.check_invariants(), Default::default(), "{family}");
    }
    for part in [Part::ShardedTable, Part::MultiBlockMatcher, Part::FilterRebuild] {
        assert!(parts.contains(&part), "{part:?} was not reached");
    }
}

#[test]
fn bloom_filter_finds_every_atom_as_it_comes_and_goes() {
    let get_infix = |index: usize| format!("{}{:07}", ["Id-", "x", ""][index % 7 % 3], index * 131);
    for nocase in [false, true] {
        let mut map = build_map([], nocase);
        let has_bloom = |map: &GlobMap<String, usize>| {
            for (pattern, _) in map.iter().step_by(97) {
                let padding = "_".repeat(pattern.bytes().map(usize::from).sum::<usize>() % 70);
                let subject = pattern.replace('*', &padding);
                let subject = if nocase { subject.to_uppercase() } else { subject };
                assert!(map.matches(&subject).any(|(key, _)| key == pattern), "{subject}");
            }
            let has_bloom = map.check_invariants().get(Part::BloomFilter) > 0;
            assert_eq!(count_event(map, "_".repeat(20), Event::BloomByte) > 0, has_bloom);
            has_bloom
        };
        map.extend((0..60_000).map(|index| (format!("*{}*", get_infix(index)), index)));
        assert!(has_bloom(&map));
        map.retain(|_, index| *index % 5 == 0);
        assert!(!has_bloom(&map));
    }
}

#[test]
fn few_atoms_are_found_in_long_subjects_before_and_after_teddy_is_built() {
    let infixes = ["abc", "abcd", "bcd", "cdab", "abcdabcdabcdabcd", "d_", "[bc]d_"];
    let mut map = build_set(infixes.map(|infix| format!("*{infix}*")), false);
    for extra in ["*bc*ab*", "*da*"] {
        for round in 0..400 {
            let [before, after] = [round, 400 - round].map(|len| "_".repeat(len));
            let subject =
                format!("{before}{}{after}", "abcd".repeat(round % 6 + round / 390 * 100));
            map_against_reference(&map, subject.as_bytes());
        }
        assert_eq!(count_event(&map, [b'_'; 400], Event::TeddyByte) > 0, check::has_teddy());
        map.insert(extra.to_owned(), ());
    }
    assert!(map.matches(&("abcda".to_owned() + &"_".repeat(400))).any(|(key, _)| key == "*da*"));
}

/// Every map has a seed of its own.
#[test]
fn match_order_is_independent_of_the_hash_seed() {
    // Returns the number of orders with more than two matches.
    let check_repeatable = |patterns: &[Vec<u8>], subjects: &[Vec<u8>]| {
        let collect_orders = || {
            let mut map: GlobMap<_, _> = patterns.iter().zip(0..).collect();
            map.retain(|_, index| *index % 5 != 0);
            let maps = [map.clone(), map];
            let pairs =
                subjects.iter().flat_map(|subject| maps.iter().map(move |map| (map, subject)));
            Vec::from_iter(pairs.map(|(map, subject)| {
                Vec::from_iter(map.matches(subject).map(|(_, &index)| index))
            }))
        };
        let orders = collect_orders();
        assert!((0..20).all(|_| collect_orders() == orders));
        orders.iter().filter(|order| order.len() > 2).count()
    };
    let mut long_order_count = 0;
    for seed in 0..40 {
        let bytes = generate::random_bytes(seed, 100_000);
        let mut generator = Generator::new(&bytes);
        let (style, count) = (generator.choose_style(), generator.choose(&[10, 100, 400]));
        let patterns = Vec::from_iter((0..count).map(|_| generator.generate_pattern(style)));
        let subjects = patterns.chunks(5).take(10).map(|chunk| {
            chunk.iter().flat_map(|pattern| generator.generate_subject(pattern)).collect()
        });
        long_order_count += check_repeatable(&patterns, &Vec::from_iter(subjects));
    }
    assert!(long_order_count > 200, "{long_order_count}");

    // A node that merges back into a bucket must not keep the order of its tables.
    let get_merged_order = || {
        let mut map = build_set(["a*", "?b*", "??c*", "d*"], false);
        map.retain(|&pattern, _| pattern.starts_with('?'));
        Vec::from_iter(map.matches("abc").map(|(&pattern, _)| pattern))
    };
    assert!((0..50).all(|_| get_merged_order() == get_merged_order()));

    // Most offsets of this subject pass the filter, and only the seeded table rejects them.
    let mut rng = fastrand::Rng::with_seed(1);
    let mut generate_letters = |len| Vec::from_iter((0..len).map(|_| rng.u8(b'a'..=b'f')));
    let patterns =
        (0..15_000).map(|index| [&b"*"[..], &generate_letters(7 + index % 12), b"*"].concat());
    assert_eq!(check_repeatable(&Vec::from_iter(patterns), &[generate_letters(20_000)]), 2);
}

#[test]
fn infix_matches_only_when_contiguous_at_every_length() {
    for len in 1..=40 {
        let infix = String::from_iter(('A'..).take(len)).replace(['[', '\\'], "_");
        let others = (0..20).map(|index| format!("*{infix}*<{index}>*"));
        let map = build_set(others.chain([format!("*{infix}*")]), false);
        assert!(map.is_match(format!("-{infix}-")) && map.is_match(&infix));
        for (start, end) in (1..len).map(|offset| infix.split_at(offset)) {
            assert!(!map.is_match(format!("-{start}-{end}-")), "{start} and {end}");
        }
    }
}

#[test]
fn atoms_of_low_bytes_match_only_themselves() {
    // A short atom's length is encoded in the byte where these long atoms start.
    let infixes =
        [&b"ab"[..], b"\x02\0\0\0\0\0ab", b"\0\0\0\0\0ab", b"\0\0", b"\0", &[0; 8], &[8; 8]];
    let padding = (0..20).map(|index| format!("*<{index}>*").into_bytes());
    let map =
        build_set(infixes.iter().map(|infix| [b"*", *infix, b"*"].concat()).chain(padding), false);
    for (first, second) in infixes.iter().flat_map(|first| infixes.map(|second| (first, second))) {
        assert!(map_against_reference(&map, first) > 0);
        map_against_reference(&map, &[&first[1..], second].concat());
    }
}

#[test]
fn infixes_of_one_template_are_verified_in_every_byte() {
    for (template, subject_template) in [
        ("*/orders/#/items/by-date/*", "/orders/#/items/by-date/"),
        ("*[ac]?-[0-5]#[^xz]?!*", "c_-3#y_!"),
        ("*#/and-a-long-suffix*", "#/and-a-long-suffix"),
    ] {
        for nocase in [false, true] {
            let fill = |text: &str, index: usize| {
                text.replace('#', &(1_000_000 + 7919 * index).to_string())
            };
            let map = build_set((0..200).map(|index| fill(template, index)), nocase);
            for subject in (190..200).map(|index| Vec::from(fill(subject_template, index))) {
                assert!(count_event(&map, &subject, Event::OffsetTest) > 0, "{template}");
                assert_eq!(map_against_reference(&map, &subject), 1);
                for (offset, bit) in
                    (0..subject.len()).flat_map(|offset| [(offset, 1), (offset, 0x20)])
                {
                    let mut near_miss = subject.clone();
                    near_miss[offset] ^= bit;
                    map_against_reference(&map, &near_miss);
                    assert_eq!(
                        map_against_reference(&map, &[near_miss, subject.clone()].concat()).min(1),
                        1
                    );
                }
            }
        }
    }
}

#[test]
fn groups_with_different_ranges_share_one_scan() {
    let (long, short) = (["wxyz", "other", "more", "again"], ["cd", "xy", "no", "not"]);
    let groups = [("abcdefgh-", long), ("abcdefgh", short), ("ab", short)];
    let patterns = groups
        .iter()
        .flat_map(|(prefix, infixes)| infixes.map(|infix| format!("{prefix}*{infix}*")));
    assert_eq!(map_against_reference(&build_set(patterns, false), b"abcdefgh-wxyz!"), 4);
}

#[test]
fn scan_starts_at_the_first_offset_that_an_atom_can_have() {
    let directories = "directory/".repeat(12);
    let mut map = build_set((100..600).map(|index| format!("*{directories}{index}/*")), false);
    let subject = format!("{directories}177/");
    let count_scanned = |map: &GlobMap<String, ()>| {
        assert!(map_against_reference(map, subject.as_bytes()) > 0);
        count_event(map, &subject, Event::ShiftOrByte)
    };
    assert!((8..20).contains(&count_scanned(&map)));
    map.insert("*dire*".to_owned(), ());
    assert_eq!(count_scanned(&map), subject.len());
    map.remove("*dire*");
    assert!((8..20).contains(&count_scanned(&map)));
}

#[test]
fn filter_rebuild_ends_soon_whatever_the_map_once_held() {
    let mut map = build_set((0..60_000).map(|index| format!("*<{index:05}>*")), false);
    map.retain(|pattern, _| pattern.ends_with("0000>*"));
    let mut rebuild_count = 0;
    for index in 0..600 {
        map.insert(format!("*key-{index:03}*"), ());
        rebuild_count += map.check_invariants().get(Part::FilterRebuild);
    }
    assert!(rebuild_count <= 30, "{rebuild_count}");
    assert_eq!(map_against_reference(&map, b"key-123 <50000>"), 2);
}

#[test]
fn near_infix_is_taken_at_its_leftmost_offset_within_its_range() {
    for infix in ["a", "ab", "a-b", "aXYb", "an-infix-of-15b", "an-infix-that-is-longer-than-28-b"]
    {
        let near_miss = format!("a{}b", "_".repeat(infix.len().max(2) - 2));
        let suffix = "_".repeat(20);
        // The second needs the leftmost occurrence. The third must not take one within its suffix.
        let patterns =
            [format!("*{infix}*"), format!("?*{infix}*!*"), format!("*{infix}*b{suffix}")];
        for map in [false, true].map(|nocase| build_set(&patterns, nocase)) {
            for gap in (0..70).chain(980..1030).map(|len| "_".repeat(len)) {
                for subject in [
                    format!("{gap}{}!{infix}{suffix}", infix.to_uppercase()),
                    format!("{gap}{infix}{suffix}"),
                    format!("{gap}{infix}!{infix}{suffix}"),
                    format!("{near_miss}{gap}{infix}!{suffix}"),
                    format!("{gap}{near_miss}{suffix}"),
                ] {
                    map_against_reference(&map, subject.as_bytes());
                }
            }
        }
    }
}

#[test]
fn atoms_are_found_at_every_offset() {
    for (starts, ends) in
        [(&["u"][..], "///"), (&["", "u", "a-long-way-to-the-"], ":::"), (&["", "user:"], ":/X")]
    {
        let get_infix = |index: usize| {
            format!("{}{index:03}{}", starts[index % starts.len()], &ends[index / 3 % 3..][..1])
        };
        let infixes = (0..300).map(get_infix).chain(["X", "/", "u1", "[uv]2"].map(String::from));
        let patterns = Vec::from_iter(infixes.map(|infix| format!("*{infix}*")));
        for map in [false, true].map(|nocase| build_set(&patterns, nocase)) {
            for offset in 0..100 {
                let (gap, infix) = ("_".repeat(offset), get_infix(100 + offset % 200));
                for subject in [
                    format!("{gap}{infix}"),
                    format!("{gap}{infix}{ends}{infix}"),
                    format!("{infix}{gap}{ends}{}{infix}_", infix.to_lowercase()),
                ] {
                    assert!(map_against_reference(&map, subject.as_bytes()) > 0);
                }
            }
        }
    }
}

#[test]
fn class_infixes_are_found_at_every_offset_among_rejected_bytes() {
    let patterns = Vec::from_iter(
        (0..60).map(|index| format!("*{}[{}#]*", "[a-f]".repeat(2 + index), index % 10)),
    );
    // The shortest entry determines how many accepted bytes in a row an offset needs.
    for (shortest, nocase) in [(0, false), (0, true), (13, false), (14, false), (18, true)] {
        let map = build_set(&patterns[shortest..], nocase);
        let name =
            format!("{}{}", if nocase { "B" } else { "b" }.repeat(2 + shortest), shortest % 10);
        assert!(count_event(&map, &name, Event::UnanchoredBlock) > 0);
        for gap in (0..200).map(|len| ".".repeat(len)) {
            assert_eq!(map_against_reference(&map, format!("{gap}{name}").as_bytes()), 1);
            let subject = format!("{gap}{}.{name}.", &name[1..]);
            assert_eq!(map_against_reference(&map, subject.as_bytes()), 1);
        }
    }
}

#[test]
fn bit_vector_matcher_leaves_only_the_matching_entries_to_verify() {
    for (before, after, subject) in [("", "*", "472x"), ("*", "", "x472"), ("*", "*", "xt472x")] {
        let get_pattern = |index: usize| {
            let classes = [100, 10, 1]
                .map(|unit| format!("[{}{}]", index / unit % 10, ["#", "%"][index / 1000]));
            format!("{before}{}{after}", classes.concat())
        };
        let map = build_set((0..2000).map(get_pattern), false);
        assert_eq!(map_against_reference(&map, subject.as_bytes()), 2);
        let verified_count = count_event(&map, subject, Event::AffixTest)
            + count_event(&map, subject, Event::InfixSearch);
        // A class of two bytes admits two more, which share their low or their high bits.
        assert!((2..=16).contains(&verified_count), "{before}…{after}: {verified_count}");
    }
}

#[test]
fn remove_keeps_the_patterns_that_share_a_prefix() {
    let patterns = ["user*", "user:*", "user:1*", "user:1:*", "user:12:*", "user:1:*:x", "user:1"];
    for removed in patterns {
        let mut map = build_set(patterns, false);
        map.remove(removed);
        for (channel, min_count) in
            [("user:1", 3), ("user:1:a:x", 4), ("user:12:a", 3), ("user:2", 1)]
        {
            assert!(map_against_reference(&map, channel.as_bytes()) >= min_count);
        }
    }
}

/// The lengths span each size of an infix's header, and the inline capacity of a pattern.
#[test]
fn infixes_of_every_encoding_match_in_any_position() {
    for (len, wildcard) in (1..=36)
        .chain(125..=130)
        .flat_map(|len| ["", "?", "[a-c]", "[ac]"].map(|wildcard| (len, wildcard)))
    {
        let literal = String::from_iter(('d'..='z').cycle().take(len));
        for offset in [0, len / 2, len] {
            let infix = format!("{}{wildcard}{}", &literal[..offset], &literal[offset..]);
            let patterns = [format!("*{infix}*"), format!("<*{infix}*!*>"), format!("*!*{infix}*")];
            let map = build_set(&patterns, len % 2 == 0);
            let text = infix.replace(wildcard, if wildcard.is_empty() { "" } else { "c" });
            assert_eq!(map_against_reference(&map, format!("<!{text}!>").as_bytes()), 3, "{infix}");
            assert_eq!(
                map_against_reference(
                    &map,
                    format!("<!{}!>", text.replacen('d', "_", 1)).as_bytes()
                ),
                0,
                "{infix}"
            );
        }
    }
}

/// Case-insensitive subjects are scanned in copies of 1,024 bytes.
#[test]
fn atoms_are_found_across_the_ends_of_windows() {
    let infixes = ["x", "yz", "abc", "defg", "hijklmno", "pqrstuvw-0123456789"];
    let padding = (0..40).map(|index| format!("*<{index}>*"));
    let patterns = Vec::from_iter(infixes.iter().map(|infix| format!("*{infix}*")).chain(padding));
    for map in [false, true].map(|nocase| build_set(&patterns, nocase)) {
        for (infix, offset) in infixes
            .iter()
            .flat_map(|infix| (1000..1030).chain(2010..2045).map(move |offset| (infix, offset)))
        {
            for trailing_len in [0, 3, 20] {
                let subject = format!("{}{infix}{}", "_".repeat(offset), "_".repeat(trailing_len));
                assert_eq!(
                    map_against_reference(&map, subject.as_bytes()),
                    1,
                    "{infix} at {offset}"
                );
            }
        }
    }
}
