//! Bounds on the counted work of a match: the rules of `SPEC.md`, and inputs that invite a cliff.

use globcast::GlobMap;
use globcast::internals::{Counters, Event};
use testkit::adversarial::{self, Case, regressions};
use testkit::check::{self, build_map};
use testkit::generate::{self, Generator};
use testkit::workloads::{FAMILIES, Workload};

/// The large cases run at this fraction of their size.
const DIVISOR: usize = 20;
/// The steps for each byte of the subject that one scan may take: a pass of each filter, and a
/// lookup for each atom length.
const MAX_SCAN_STEPS_PER_BYTE: usize = 12;

/// Weighs the events in units of about one hash lookup, or one byte of the scan.
fn to_steps(counters: &Counters) -> usize {
    let weigh = |(&event, &count): (&Event, &usize)| match event {
        Event::SearchedByte => count / 16,
        Event::IndexedByte => count * 64,
        Event::SuffixLookup => count * 32,
        Event::AnchoredBlock | Event::UnanchoredBlock => count * 4,
        _ => count,
    };
    counters.iter().map(weigh).sum()
}

fn count_steps<K, V>(map: &GlobMap<K, V>, subject: impl AsRef<[u8]>) -> usize {
    to_steps(&map.count_work(subject.as_ref()))
}

/// The steps of each of the subjects of `case`, after checking its answer.
fn count_case_steps(case: &Case, map: &GlobMap<&[u8], ()>) -> Vec<usize> {
    let count_checked = |(subject, expected_count): &(Vec<u8>, usize)| {
        assert_eq!(map.matches(subject).count(), *expected_count, "{}", case.name);
        count_steps(map, subject)
    };
    case.subjects.iter().map(count_checked).collect()
}

/// Asserts the first rule. A map of one pattern verifies it as `Glob::is_match` does.
fn assert_within_three_loops<K: AsRef<[u8]>>(name: &str, map: &GlobMap<K, ()>, subjects: &[&[u8]]) {
    let mut loop_steps = vec![0; subjects.len()];
    for pattern in map.keys() {
        let single = check::build_map_with_options([(pattern, ())], map.options());
        for (steps, subject) in loop_steps.iter_mut().zip(subjects) {
            *steps += 1 + count_steps(&single, subject);
        }
    }
    for (loop_steps, subject) in loop_steps.into_iter().zip(subjects) {
        let counters = map.count_work(subject);
        let bound = 3 * loop_steps + MAX_SCAN_STEPS_PER_BYTE * subject.len();
        assert!(to_steps(&counters) <= bound, "{name}: a loop takes {loop_steps}: {counters:?}");
    }
}

/// Asserts the second rule, and that `clone` and `shrink_to_fit` erase the history.
fn assert_within_three_fresh_builds<K: AsRef<[u8]> + Clone>(
    name: &str,
    mut map: GlobMap<K, ()>,
    subjects: &[&[u8]],
) {
    /// A few steps more or less are no slowdown to speak of.
    const SLACK: usize = 16;
    let count_mean = |map: &GlobMap<K, ()>| {
        subjects.iter().map(|subject| count_steps(map, subject)).sum::<usize>() / subjects.len()
    };
    let entries = map.keys().map(|key| (key.clone(), ()));
    let fresh = count_mean(&check::build_map_with_options(entries, map.options()));
    let (edited, cloned) = (count_mean(&map), count_mean(&map.clone()));
    map.shrink_to_fit();
    assert!(edited <= 3 * fresh + SLACK, "{name}: {edited} steps, and {fresh} when fresh");
    assert_eq!(count_mean(&map), cloned, "{name}");
    assert!(cloned <= fresh + fresh / 4 + SLACK, "{name}: {cloned} steps, and {fresh} when fresh");
}

#[test]
fn adversarial_cases_obey_both_rules_and_reach_every_event() {
    let mut events = Counters::new();
    for case in adversarial::cases(DIVISOR) {
        let map = case.build_map();
        let subjects = Vec::from_iter(case.subjects.iter().map(|(subject, _)| &subject[..]));
        for subject in &subjects {
            let counters = map.count_work(subject);
            // The searches that pay for a suffix index take 128 steps a byte, and it takes 64.
            let linear_bound = 160 * map.len() + 256 * subject.len();
            let product = if case.is_quadratic { map.len() * subject.len() / 12 } else { 0 };
            assert!(to_steps(&counters) <= linear_bound + product, "{}: {counters:?}", case.name);
            events.extend(counters.into_iter().chain(map.count_is_match_work(subject)));
        }
        assert_within_three_loops(case.name, &map, &subjects);
        if !case.history.is_empty() {
            assert_within_three_fresh_builds(case.name, map, &subjects);
        }
    }
    let is_reachable = |event: &&Event| **event != Event::TeddyByte || check::has_teddy();
    let missing =
        Event::ALL.iter().filter(is_reachable).filter(|event| !events.contains_key(event));
    let missing = Vec::from_iter(missing);
    assert!(missing.is_empty(), "no case reaches {missing:?}");
}

#[test]
fn generated_sets_and_histories_obey_both_rules() {
    for seed in 0..300 {
        let bytes = generate::random_bytes(seed, 200_000);
        let mut generator = Generator::new(&bytes);
        let styles = [(); 2].map(|()| generator.choose_style());
        let (len, transient_share) =
            (generator.choose(&[20, 200, 1000]), generator.choose(&[2, 4, 20]));
        let (mut map, mut transient) = (build_map([], seed % 3 == 0), Vec::new());
        for index in 0..len {
            let is_transient = index % transient_share != 0;
            let pattern = generator.generate_pattern(styles[usize::from(is_transient)]);
            if map.insert(pattern.clone(), ()).is_none() && is_transient {
                transient.push(pattern);
            }
        }
        transient.iter().for_each(|pattern| assert_eq!(map.remove(pattern), Some(())));

        let patterns = map.keys().take(20).cloned().chain(transient.into_iter().take(20));
        let mut subjects =
            Vec::from_iter(patterns.map(|pattern| generator.generate_subject(&pattern)));
        subjects.push(subjects.concat());
        let subjects = Vec::from_iter(subjects.iter().map(Vec::as_slice));
        assert_within_three_loops(&format!("seed {seed}"), &map, &subjects);
        assert_within_three_fresh_builds(&format!("seed {seed}"), map, &subjects);
    }
}

#[test]
fn replacing_one_family_with_another_leaves_no_slowdown() {
    let workloads = FAMILIES.map(|family| Workload::new(family, 1000, 100, 1));
    for (old_index, new_index) in
        (0..FAMILIES.len()).flat_map(|old| (0..FAMILIES.len()).map(move |new| (old, new)))
    {
        let (old, new) = (&workloads[old_index], &workloads[new_index]);
        let mut map = build_map(old.patterns.iter().map(|pattern| (pattern, ())), false);
        // A tenth as many patterns replace the old ones, so most edits are removals.
        for (removed, inserted) in old.patterns.chunks(10).zip(&new.patterns) {
            removed.iter().for_each(|pattern| _ = map.remove(pattern));
            map.insert(inserted, ());
        }
        let subjects = Vec::from_iter(new.channels.iter().map(String::as_bytes));
        let name = format!("{} to {}", FAMILIES[old_index], FAMILIES[new_index]);
        assert_within_three_fresh_builds(&name, map, &subjects);
    }
}

#[test]
fn work_is_independent_of_the_pattern_count_where_a_literal_is_selective() {
    for build_case in [
        regressions::common_words_then_id,
        regressions::common_words_after_churn,
        regressions::common_words_beside_older_patterns,
        regressions::class_prefix_then_id,
        regressions::class_infix_then_id,
        regressions::sessions,
    ] {
        let [small, large] = [1000, 100_000].map(|pattern_count| {
            let case = build_case(pattern_count);
            (case.name, count_case_steps(&case, &case.build_map()))
        });
        for (small_steps, large_steps) in small.1.iter().zip(&large.1) {
            assert!(*large_steps <= 2 * small_steps + 16, "{small:?}, then {large:?}");
        }
    }
}

/// The atoms have nearly all of the 65,536 grams of hex digits, which saturates Shift-Or.
#[test]
fn work_is_independent_of_the_pattern_count_where_atoms_share_their_grams() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut generate_hex = |len| String::from_iter((0..len).map(|_| rng.digit(16)));
    let subject = generate_hex(1000);
    let [small, large] = [1000, 500_000].map(|pattern_count| {
        let patterns = (0..pattern_count).map(|_| (format!("*{}*", generate_hex(16)), ()));
        count_steps(&build_map(patterns, false), &subject)
    });
    assert!(large <= 2 * small, "{small} steps, then {large}");
}

/// Each of the 16 infixes is in three quarters of the patterns, so every atom is common.
#[test]
fn work_is_sublinear_where_only_common_atoms_differ() {
    let to_infixes = |bits: u32| {
        (0..16).filter(move |bit| bits >> bit & 1 == 1).map(|bit| format!("<w{bit:02}>"))
    };
    let subsets = (0..1 << 16).filter(|bits: &u32| bits.count_ones() == 12);
    let patterns = subsets.map(|bits| format!("*{}*", Vec::from_iter(to_infixes(bits)).join("*")));
    let map = build_map(patterns.map(|pattern| (pattern, ())), false);
    let subject = String::from_iter(to_infixes(0x5555));
    assert_eq!((map.len(), check::map_against_reference(&map, subject.as_bytes())), (1820, 0));
    let steps = count_steps(&map, &subject);
    assert!(steps < map.len() / 2, "{steps} steps");
}

#[test]
fn work_of_a_union_is_about_the_sum_of_its_parts() {
    let cases = [
        regressions::sessions(100_000),
        regressions::zero_runs(),
        regressions::sessions_and_zero_runs(100_000),
    ];
    let [sessions, zero_runs, union] =
        cases.map(|case| count_case_steps(&case, &case.build_map())[0]);
    assert!(union <= (sessions + zero_runs) * 5 / 4, "{union} exceeds {sessions} + {zero_runs}");
}

#[test]
fn work_on_all_word_pairs_is_one_scan_and_a_few_steps_for_each_match() {
    let case = regressions::all_word_pairs(22_500);
    let steps = count_case_steps(&case, &case.build_map());
    for (steps, (subject, match_count)) in steps.into_iter().zip(&case.subjects) {
        assert!(steps <= 3 * subject.len() + 40 * match_count, "{steps} steps");
    }
}

#[test]
fn is_match_stops_at_a_match_near_the_start() {
    for extra_count in [0, 1000] {
        let [short, long] = [10_000, 1_000_000].map(|subject_len| {
            let case = regressions::early_match(subject_len);
            let absent = (0..extra_count).map(|index| format!("*absent{index}=*").into_bytes());
            let map = build_map(absent.chain(case.patterns).map(|pattern| (pattern, ())), false);
            assert!(map.is_match(&case.subjects[0].0));
            to_steps(&map.count_is_match_work(&case.subjects[0].0))
        });
        assert!(long == short && long < 1100, "{short} steps, then {long}");
    }
}
