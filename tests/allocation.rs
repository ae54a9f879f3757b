//! Which operations allocate, and which free memory.

use allocation_counter::measure;
use globcast::{Glob, GlobMap};
use testkit::workloads::{FAMILIES, Workload};

#[test]
fn empty_map_does_not_allocate() {
    let heap = measure(|| {
        let mut map = GlobMap::<String, u32>::new().clone();
        assert_eq!((map.matches("a").count(), map.remove("a")), (0, None));
    });
    assert_eq!(heap.count_total, 0);
}

#[test]
fn matching_does_not_allocate() {
    for (family, pattern_count) in FAMILIES
        .iter()
        .flat_map(|family| [100, 10_000, 100_000].map(|pattern_count| (family, pattern_count)))
    {
        let Workload { patterns, channels } = Workload::new(family, pattern_count, 2000, 1);
        let map: GlobMap<_, _> = patterns.iter().map(|pattern| (pattern, ())).collect();
        let glob = Glob::new(&patterns[0]);
        let mut match_count = 0;
        let heap = measure(|| {
            for channel in &channels {
                let mut count = 0;
                map.for_each_match(channel, |_, _| count += 1);
                assert_eq!(
                    (map.matches(channel).count(), map.is_match(channel)),
                    (count, count > 0)
                );
                assert_eq!(glob.is_match(channel), globcast::matches(&patterns[0], channel));
                assert!(globcast::matches_nocase(&patterns[0], channel) || !glob.is_match(channel));
                match_count += count;
            }
        });
        assert!(match_count > 900, "{family}");
        assert_eq!(heap.count_total, 0, "{family} with {pattern_count} patterns");
    }
}

#[test]
fn matching_allocates_only_past_the_inline_capacities_in_the_specification() {
    let map = GlobMap::from_iter((100..300).map(|id| (format!("*<{id}>*"), ())));
    let count_allocations = |match_count| {
        let subject = String::from_iter((100..).take(match_count).map(|id| format!("<{id}>")));
        let mut visited_count = 0;
        let visiting = measure(|| map.for_each_match(&subject, |_, _| visited_count += 1));
        let collecting = measure(|| assert_eq!(map.matches(&subject).count(), match_count));
        assert_eq!(visited_count, match_count);
        [visiting, collecting].map(|heap| heap.count_total > 0)
    };
    assert_eq!([64, 65].map(count_allocations), [[false, false], [false, true]]);
    assert_eq!([192, 193].map(count_allocations), [[false, true], [true, true]]);

    let repetitive = "<100>".repeat(10_000);
    assert_eq!(measure(|| assert_eq!(map.matches(&repetitive).count(), 1)).count_total, 0);
}

#[test]
fn retain_frees_most_memory_and_shrink_to_fit_frees_the_rest() {
    for family in FAMILIES {
        let patterns = Workload::new(family, 20_000, 0, 1).patterns;
        let mut map = GlobMap::new();
        let peak = measure(|| map.extend(patterns.iter().zip(0..))).bytes_current;
        let remaining = peak + measure(|| map.retain(|_, i| *i % 100 == 0)).bytes_current;
        // Each remaining entry keeps a page of 8, so at least 8% stays. Where patterns share their
        // infixes, the remaining patterns keep many of those too.
        assert!(remaining < peak / 6, "{family}: {remaining} of {peak} bytes are left");
        let emptying = measure(|| {
            map.retain(|_, _| false);
            map.shrink_to_fit();
        });
        assert_eq!(remaining + emptying.bytes_current, 0, "{family}");
    }
}

#[test]
fn memory_does_not_leak_over_ten_million_edits() {
    const LEN: usize = 2000;
    let patterns = ["mixed", "class-prefix", "tickers"].map(|family| {
        Workload::new(family, if family == "mixed" { 200_000 } else { 5_000 }, 0, 1).patterns
    });
    let mut patterns = patterns.concat();
    fastrand::Rng::with_seed(1).shuffle(&mut patterns);

    let mut map = GlobMap::new();
    let mut churn = |steps: std::ops::Range<usize>| {
        let heap = measure(|| {
            for step in steps {
                map.insert(&patterns[(step + LEN) % patterns.len()], ());
                map.remove(&patterns[step % patterns.len()]);
            }
        });
        heap.bytes_current
    };
    let (initial_bytes, growth) = (churn(0..250_000), churn(250_000..5_000_000));
    assert!(growth < initial_bytes / 4, "{initial_bytes} bytes grew by {growth}");
}
