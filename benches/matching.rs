//! `GlobMap` against a linear scan, on every workload family.
//!
//! `cargo bench --bench matching -- prefix` runs one family.

use std::cell::LazyCell;
use std::time::Duration;

use criterion::{Bencher, BenchmarkId, Criterion};
use globcast::GlobMap;
use testkit::check;
use testkit::workloads::{FAMILIES, Workload};

/// Large enough that neither the CPU cache nor the branch predictor retains a channel until it recurs.
const CHANNEL_COUNT: usize = 200_000;

fn count_by_scan(patterns: &[String], channel: &str) -> usize {
    patterns.iter().filter(|pattern| globcast::matches(pattern, channel)).count()
}

/// Builds a workload and its map, and checks the map and the scan against the reference matcher.
fn build_checked(family: &str, pattern_count: usize) -> (Workload, GlobMap<String, ()>) {
    let workload = Workload::new(family, pattern_count, CHANNEL_COUNT, 1);
    let map = workload.patterns.iter().map(|pattern| (pattern.clone(), ())).collect();
    for channel in &workload.channels[..20] {
        let count = check::map_against_reference(&map, channel.as_bytes());
        assert_eq!(count_by_scan(&workload.patterns, channel), count);
    }
    (workload, map)
}

fn bench_families(criterion: &mut Criterion) {
    for family in FAMILIES {
        let mut group = criterion.benchmark_group(family);
        for pattern_count in [100, 10_000, 100_000] {
            // Lazy, so that a filtered run builds only what it times.
            let input = LazyCell::new(|| build_checked(family, pattern_count));
            // `index` persists across samples, so that no sample repeats the previous one's channels.
            let mut index = 0;
            let mut time_matches =
                |bencher: &mut Bencher<'_>, count_matches: &dyn Fn(&str) -> usize| {
                    let channels = &input.0.channels;
                    bencher.iter(|| {
                        index = (index + 1) % CHANNEL_COUNT;
                        count_matches(&channels[index])
                    });
                };
            group.bench_function(BenchmarkId::new("globcast", pattern_count), |bencher| {
                let map = &input.1;
                time_matches(bencher, &|channel| map.matches(channel).count());
            });
            group.bench_function(BenchmarkId::new("scan", pattern_count), |bencher| {
                time_matches(bencher, &|channel| count_by_scan(&input.0.patterns, channel));
            });
        }
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    bench_families(&mut criterion);
    criterion.final_summary();
}
