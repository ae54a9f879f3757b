//! The memory figures of the API, compared with a counting allocator.

use std::sync::Once;

use allocation_counter::measure;
use globcast::pubsub::{Kind, Limits, Registry};
use globcast::{Glob, GlobMap};
use testkit::adversarial::{self, Case, Operation};
use testkit::workloads::{FAMILIES, Workload};

/// The maximum relative error of `memory_usage`.
const TOLERANCE: f64 = 0.15;
/// The maximum ratio between `Usage::memory` and the allocated bytes, in either direction.
const MAX_USAGE_RATIO: f64 = 2.0;
/// The fixed overhead of a registry, which `Usage::memory` omits.
const MAX_FIXED_OVERHEAD: usize = 16 << 10;

/// Returns every family at two sizes, and every adversarial case.
fn iter_cases() -> impl Iterator<Item = Case> {
    let families = FAMILIES.into_iter().flat_map(|name| {
        [100, 20_000].map(|len| Case {
            name,
            patterns: Workload::new(name, len, 0, 1).patterns.into_iter().map(Vec::from).collect(),
            history: Vec::new(),
            subjects: Vec::new(),
            is_quadratic: false,
        })
    });
    families.chain(adversarial::cases(16))
}

/// The first random hash seed of a process allocates, so it must precede any measurement.
fn initialize_hash_seed() {
    static SEED: Once = Once::new();
    SEED.call_once(|| drop(GlobMap::from([("*", ())])));
}

/// Returns the result of `build` and the heap bytes that it leaves allocated.
fn measure_heap<T>(build: impl FnOnce() -> T) -> (T, usize) {
    initialize_hash_seed();
    let mut result = None;
    let allocated = measure(|| result = Some(build())).bytes_current;
    (result.unwrap(), allocated as usize)
}

/// Asserts `is_accurate` for the reported and the allocated bytes that `measure_case` returns, and
/// lists all cases that fail.
fn check_cases(
    is_accurate: impl Fn(usize, usize) -> bool,
    measure_case: impl Fn(&Case) -> (usize, usize),
) {
    let failures = Vec::from_iter(iter_cases().filter_map(|case| {
        let ((reported, allocated), len) = (measure_case(&case), case.patterns.len());
        (!is_accurate(reported, allocated))
            .then(|| format!("{} ({len}): reported {reported}, allocated {allocated}", case.name))
    }));
    assert!(failures.is_empty(), "{failures:#?}");
}

fn is_within_tolerance(reported: usize, allocated: usize) -> bool {
    reported.abs_diff(allocated) as f64 <= TOLERANCE * allocated as f64
}

/// Returns whether `bytes` is at most `MAX_USAGE_RATIO` times `baseline`, apart from fixed overhead.
fn is_within_usage_ratio(bytes: usize, baseline: usize) -> bool {
    bytes as f64 <= MAX_USAGE_RATIO * (baseline + MAX_FIXED_OVERHEAD) as f64
}

fn measure_registry(kind: Kind, case: &Case) -> (usize, usize) {
    let (registry, allocated) = measure_heap(|| {
        let mut registry = Registry::with_limits(Limits::NONE);
        case.edits().for_each(|(operation, name)| match operation {
            Operation::Insert => assert!(registry.subscribe(&0_u64, kind, name).unwrap().is_new),
            Operation::Remove => assert!(registry.unsubscribe(&0, kind, name).was_held),
        });
        registry
    });
    (registry.memory_usage(), allocated)
}

fn measure_usage(kind: Kind, case: &Case) -> (usize, usize) {
    let (registry, allocated) = measure_heap(|| {
        let mut registry = Registry::with_limits(Limits::NONE);
        case.patterns.iter().for_each(|name| _ = registry.subscribe(&0_u64, kind, name).unwrap());
        registry
    });
    (registry.usage(&0).memory, allocated)
}

#[test]
fn glob_memory_usage_equals_the_allocated_bytes() {
    for case in iter_cases() {
        for pattern in &case.patterns {
            let (glob, allocated) = measure_heap(|| Glob::new(pattern));
            assert_eq!(glob.memory_usage(), allocated, "{glob:?}");
        }
    }
}

#[test]
fn map_memory_usage_is_within_tolerance() {
    check_cases(is_within_tolerance, |case| {
        let (map, allocated) = measure_heap(|| case.build_map());
        (map.memory_usage(), allocated)
    });
}

#[test]
fn registry_memory_usage_of_patterns_is_within_tolerance() {
    check_cases(is_within_tolerance, |case| measure_registry(Kind::Pattern, case));
}

#[test]
fn registry_memory_usage_of_channels_equals_the_allocated_bytes() {
    let is_exact = |reported, allocated| reported == allocated;
    check_cases(is_exact, |case| measure_registry(Kind::Channel, case));
}

#[test]
fn registry_memory_usage_equals_the_allocated_bytes_after_every_edit() {
    initialize_hash_seed();
    let mut rng = fastrand::Rng::with_seed(1);
    for (client_count, name_count) in [(3, 3), (8, 8), (3000, 4), (4, 3000)] {
        let (mut registry, mut allocated) = (Registry::new(), 0);
        for step in 0..30_000 {
            let (client, name) = (rng.u32(..client_count), rng.u32(..name_count).to_string());
            let kind = [Kind::Channel, Kind::Shard][rng.usize(..2)];
            let edit = || match rng.u32(..2000) {
                0 => registry = registry.clone(),
                1 => _ = registry.remove_client(&client),
                2..6 => {
                    _ = registry.publish_by_name_mut(kind, &name, |_, mut subscribers| {
                        subscribers.retain(|client, ()| client % 3 == 0);
                    });
                }
                6..100 => registry.set_client_limits(&client, rng.bool().then_some(Limits::NONE)),
                100..800 => _ = registry.unsubscribe(&client, kind, &name),
                _ => _ = registry.subscribe(&client, kind, &name),
            };
            allocated += measure(edit).bytes_current;
            assert_eq!(registry.memory_usage() as i64, allocated, "step {step}");
        }
    }
}

#[test]
fn usage_memory_of_channels_is_within_a_factor_of_two() {
    let is_accurate = |reported, allocated| {
        is_within_usage_ratio(reported, allocated) && is_within_usage_ratio(allocated, reported)
    };
    check_cases(is_accurate, |case| measure_usage(Kind::Channel, case));
}

#[test]
fn usage_memory_of_patterns_is_at_least_half_the_allocated_bytes() {
    let is_accurate = |reported, allocated| is_within_usage_ratio(allocated, reported);
    check_cases(is_accurate, |case| measure_usage(Kind::Pattern, case));
}

#[test]
fn usage_memory_of_patterns_is_at_most_twice_the_allocated_bytes() {
    check_cases(is_within_usage_ratio, |case| measure_usage(Kind::Pattern, case));
}

#[test]
#[cfg(target_pointer_width = "64")]
fn checked_insert_refuses_a_pattern_of_4_gib() {
    let mut map = GlobMap::from([(b"a*".to_vec(), 1)]);
    // The pages of a zeroed allocation are not mapped until they are accessed.
    assert_eq!(
        map.checked_insert(vec![0; 1 << 32], 2),
        Err(globcast::CapacityError::PatternTooLong)
    );
    assert!(map.values().eq(&[1]));
}
