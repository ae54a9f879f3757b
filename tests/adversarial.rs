//! Adversarial input: the answers on a small stack, and bounds on heap. `work.rs` bounds the work,
//! and `benches/adversarial.rs` times the same cases at full size.

use allocation_counter::measure;
use globcast::internals::{Event, Statistics};
use globcast::pubsub::{Kind, Limits, Registry};
use globcast::{Glob, GlobMap};
use testkit::adversarial::{self, Case, Operation, regressions};
use testkit::{check, reference};

/// The large cases run at this fraction of their size.
const DIVISOR: usize = 20;

fn run_on_small_stack(name: &str, f: impl FnOnce() + Send) {
    let thread = std::thread::Builder::new().name(name.to_owned()).stack_size(64 * 1024);
    std::thread::scope(|scope| _ = thread.spawn_scoped(scope, f).unwrap());
}

fn check_answers(case: &Case) {
    let mut map = case.build_map();
    assert_eq!(map.len(), case.patterns.len());
    let clone = map.clone();
    let nocase_map = check::build_map(map.keys().map(|&key| (key, ())), true);
    // The other interfaces see one pattern at a time, so a sample suffices.
    let sample = case.patterns.iter().step_by(case.patterns.len().div_ceil(8));

    for (subject, expected_count) in &case.subjects {
        let matches = check::sorted(map.matches(subject).map(|(&key, _)| key));
        let counts =
            [matches.len(), clone.matches(subject).count(), nocase_map.matches(subject).count()];
        assert_eq!(counts, [*expected_count; 3]);
        assert_eq!(map.is_match(subject), *expected_count > 0);
        for pattern in sample.clone() {
            let expected = matches.binary_search(&&pattern[..]).is_ok();
            assert_eq!(globcast::matches(pattern, subject), expected);
            assert_eq!(globcast::matches_nocase(pattern, subject), expected);
            assert_eq!(Glob::new(pattern).is_match(subject), expected);
            assert_eq!(Glob::new_nocase(pattern).is_match(subject), expected);
            if pattern.len() * subject.len() < 10_000_000 {
                assert_eq!(reference::matches(pattern, subject), expected);
            }
        }
    }
    map.check_invariants();
    case.patterns.iter().for_each(|pattern| assert_eq!(map.remove(pattern), Some(())));
    assert_eq!(map.check_invariants(), Statistics::default());
}

#[test]
fn every_interface_answers_correctly_on_a_64_kib_stack() {
    for case in adversarial::cases(DIVISOR) {
        run_on_small_stack(case.name, || check_answers(&case));
    }
}

/// Stack frames depend on inlining, so `.ci/run` also runs this in the dev and release profiles.
/// It takes a part of each case, to be quick without optimization.
#[test]
fn edits_and_matches_fit_a_64_kib_stack_in_any_profile() {
    for mut case in adversarial::cases(500) {
        case.patterns.truncate(50);
        case.history.clear();
        run_on_small_stack(case.name, || {
            let mut map = case.build_map();
            for (subject, _) in &case.subjects {
                let subject = &subject[..subject.len().min(3000)];
                let expected = map.keys().filter(|pattern| globcast::matches(pattern, subject));
                assert_eq!(map.matches(subject).count(), expected.count());
            }
            case.patterns.iter().for_each(|pattern| assert_eq!(map.remove(pattern), Some(())));
        });
    }
}

#[test]
fn scratch_memory_grows_with_the_subject_only_for_a_suffix_index() {
    const BYTES_PER_PATTERN: usize = 200;
    const BYTES_PER_INDEXED_BYTE: usize = 24;
    for case in adversarial::cases(DIVISOR) {
        let map = case.build_map();
        // Shift-And takes 32 bytes for each token of the one infix that it searches for.
        let longest_len = case.patterns.iter().map(Vec::len).max().unwrap_or(0);
        for (subject, _) in &case.subjects {
            let indexed_len = map.count_work(subject).remove(&Event::IndexedByte).unwrap_or(0);
            let bound = 16_384
                + BYTES_PER_PATTERN * map.len()
                + 33 * longest_len
                + BYTES_PER_INDEXED_BYTE * indexed_len;
            let scratch = measure(|| map.for_each_match(subject, |_, _| {})).bytes_max as usize;
            assert!(scratch <= bound, "{}: {scratch} bytes exceed {bound}", case.name);
        }
    }
}

#[test]
fn heap_is_linear_in_the_patterns_and_an_edit_copies_no_other_pattern() {
    for case in adversarial::cases(DIVISOR) {
        let mut map = GlobMap::new();
        let heap = measure(|| map = case.build_map()).bytes_current as usize;
        let get_bound = |pattern: &Vec<u8>| {
            let star_count = pattern.iter().filter(|&&byte| byte == b'*').count();
            500 + 10 * pattern.len() + 100 * star_count.saturating_sub(1)
        };
        // A slab keeps some bytes for each item that it once held.
        let bound =
            32_768 + case.patterns.iter().map(get_bound).sum::<usize>() + 4 * case.history.len();
        assert!(heap <= bound, "{}: {heap} bytes exceed {bound}", case.name);
        if case.name.ends_with("sets") {
            assert!(heap < 600 * map.len(), "{}: {} bytes a pattern", case.name, heap / map.len());
        }

        // Any copy of a long pattern, or of a path through it, would exceed this bound.
        for pattern in [&b"**"[..], b"**a*", b"?**"] {
            let edit =
                measure(|| assert_eq!(map.insert(pattern, ()).xor(map.remove(pattern)), Some(())));
            assert!(edit.bytes_total < 200_000, "{}: {edit:?}", case.name);
        }
    }
}

/// With a twentieth of each limit, a client must stay within a twentieth of the documented heap.
#[test]
fn default_limits_bound_the_heap_of_one_client() {
    let mut limits = Limits::default();
    limits.subscriptions_per_client /= DIVISOR;
    limits.bytes_per_client /= DIVISOR;
    limits.cost_per_client /= DIVISOR;
    let mut max_heap = 0;
    for case in adversarial::cases(DIVISOR) {
        let (mut registry, mut refusal_count) = (Registry::with_limits(limits), 0);
        let heap = measure(|| {
            for (operation, pattern) in case.edits() {
                match operation {
                    Operation::Insert => {
                        refusal_count +=
                            usize::from(registry.subscribe(&0, Kind::Pattern, pattern).is_err());
                    }
                    Operation::Remove => _ = registry.unsubscribe(&0, Kind::Pattern, pattern),
                }
            }
        });
        assert!(heap.bytes_max < (1 << 30) / DIVISOR as u64, "{}: {heap:?}", case.name);
        assert!(
            refusal_count > 0 || registry.pattern_count() == case.patterns.len(),
            "{}",
            case.name
        );
        let is_admissible = |pattern: &Vec<u8>| {
            pattern.len() <= limits.name_len && Glob::new(pattern).cost() <= limits.cost_per_client
        };
        if case.history.is_empty() && case.patterns.iter().any(is_admissible) {
            assert!(registry.pattern_count() > 0, "{}: every subscription was refused", case.name);
        }
        max_heap = max_heap.max(heap.bytes_max);
    }
    assert!(max_heap > (1 << 28) / DIVISOR as u64, "no case comes near the bound: {max_heap}");
}

#[test]
fn default_limits_admit_100_000_long_literal_infixes() {
    let (case, mut registry) = (regressions::tenants(100_000), Registry::new());
    for pattern in &case.patterns {
        registry.subscribe(&0, Kind::Pattern, pattern).unwrap();
    }
    for (subject, expected_count) in &case.subjects {
        assert_eq!(registry.publish(subject, |_, _| {}), Ok(*expected_count));
    }
}
