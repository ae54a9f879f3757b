//! Times each adversarial case in a map and under a registry's default limits, and prints a
//! Markdown table.
//!
//! `cargo bench --bench adversarial [NAME...]` runs the cases whose names contain a `NAME`. Each
//! figure is the maximum over the case's subjects.

use std::hint::black_box;

use allocation_counter::measure;
use globcast::pubsub::{Kind, Registry};
use globcast::{Glob, GlobMap};
use testkit::adversarial::{self, Case, Operation, regressions};
use testkit::timing::{time_interleaved, time_per_operation};

type Map<'p> = GlobMap<&'p [u8], ()>;

const MILLISECOND: f64 = 1e6;
/// The time in nanoseconds after which an operation is not repeated, and a `Glob` loop is sampled.
const TIME_BUDGET: f64 = 20.0 * MILLISECOND;
/// The minimum time of a round in nanoseconds, so that reading the clock is negligible.
const MIN_ROUND_TIME: f64 = 20_000.0;
const MAX_ROUND_COUNT: usize = 9;

/// Returns the median time of each of `operations` in nanoseconds.
fn time_repeatedly<const N: usize>(operations: [&dyn Fn(); N]) -> [f64; N] {
    let first_times = operations.map(|operation| time_per_operation(1, operation));
    let total: f64 = first_times.iter().sum();
    let round_count = MAX_ROUND_COUNT.min((TIME_BUDGET / total) as usize);
    if round_count == 0 {
        return first_times;
    }
    let repeat_count = (MIN_ROUND_TIME / total).ceil() as usize;
    let mut loops =
        operations.map(|operation| move |_| (0..repeat_count).for_each(|_| operation()));
    time_interleaved(round_count, loops.each_mut().map(|run| run as _))
        .map(|time| time / repeat_count as f64)
}

/// Returns the time of a loop over compiled `Glob`s in nanoseconds. If the loop would exceed
/// `TIME_BUDGET`, the time is extrapolated from a prefix of `globs`, which are in random order.
fn time_glob_loop(globs: &[Glob], pattern_count: usize, subject: &[u8]) -> f64 {
    let mut sample_len = 1;
    loop {
        let sample = &globs[..sample_len];
        let run = || _ = black_box(sample.iter().filter(|glob| glob.is_match(subject)).count());
        if sample_len == globs.len() || time_per_operation(1, run) > TIME_BUDGET / 4.0 {
            return time_repeatedly([&run])[0] / sample_len as f64 * pattern_count as f64;
        }
        sample_len = globs.len().min(4 * sample_len);
    }
}

/// Compiles a random sample of `patterns`.
fn compile_sample(patterns: &[Vec<u8>]) -> Vec<Glob> {
    const MAX_SAMPLE_LEN: usize = 16_384;
    let mut rng = fastrand::Rng::with_seed(1);
    let mut sample = rng.choose_multiple(patterns, MAX_SAMPLE_LEN);
    rng.shuffle(&mut sample);
    sample.into_iter().map(Glob::new).collect()
}

/// Builds the case's map, and returns it with the time of the slowest edit in nanoseconds.
fn build_timed(case: &Case) -> (Map<'_>, f64) {
    // A short pattern must be cheap to edit whatever the map holds. These three occur in no case.
    let probes = [&b"**"[..], b"**a*", b"?**"]
        .into_iter()
        .flat_map(|pattern| [(Operation::Insert, pattern), (Operation::Remove, pattern)]);
    let mut map = Map::new();
    let times = (case.edits().chain(probes))
        .map(|(operation, pattern)| time_per_operation(1, || operation.apply(&mut map, pattern)));
    let slowest = times.fold(0.0, f64::max);
    (map, slowest)
}

/// Returns the cells from "Match" to "Slowest edit".
fn measure_map(case: &Case) -> String {
    let (map, slowest_edit) = build_timed(case);
    let fresh_map = (!case.history.is_empty()).then(|| case.build_fresh_map());
    let globs = compile_sample(&case.patterns);
    let mut maxima = [0.0_f64; 4];
    for (subject, expected) in &case.subjects {
        let run = |map: &Map<'_>| {
            assert_eq!(map.matches(black_box(subject)).count(), *expected, "{}", case.name);
        };
        let [time, fresh_time] = match &fresh_map {
            Some(fresh_map) => time_repeatedly([&|| run(&map), &|| run(fresh_map)]),
            None => [time_repeatedly([&|| run(&map)])[0]; 2],
        };
        let loop_time = time_glob_loop(&globs, case.patterns.len(), subject);
        let figures = [time / 1e3, loop_time / 1e3, time / loop_time, time / fresh_time];
        maxima = std::array::from_fn(|column| maxima[column].max(figures[column]));
    }
    let [time, loop_time, loop_ratio, fresh_ratio] = maxima;
    let fresh_ratio = fresh_map.map_or(String::new(), |_| format!("{fresh_ratio:.2}"));
    let slowest_edit = slowest_edit / MILLISECOND;
    format!("{time:.2} | {loop_time:.2} | {loop_ratio:.4} | {fresh_ratio} | {slowest_edit:.2}")
}

/// Returns the cells from "Admitted" to "Publish", for one client within the default limits.
fn measure_registry(case: &Case) -> String {
    let mut registry = Registry::new();
    let heap = measure(|| {
        for (operation, pattern) in case.edits() {
            match operation {
                Operation::Insert => _ = registry.subscribe(&0, Kind::Pattern, pattern),
                Operation::Remove => _ = registry.unsubscribe(&0, Kind::Pattern, pattern),
            }
        }
    });
    // A client can publish any prefix of a subject that is too long.
    let max_len = registry.limits().channel_len;
    let times = case.subjects.iter().map(|(subject, _)| {
        let channel = &subject[..subject.len().min(max_len)];
        let publish = || registry.publish(black_box(channel), |_, _| {});
        time_repeatedly([&|| _ = publish().expect("the channel is within `channel_len`")])[0]
    });
    let publish_time = times.fold(0.0, f64::max) / MILLISECOND;
    let admitted_count = registry.usage(&0).subscriptions;
    format!("{admitted_count} | {} | {publish_time:.3}", heap.bytes_max.div_ceil(1 << 20))
}

/// Prints the time of `is_match` on subjects of two lengths that match at their start.
fn print_early_stop_table() {
    println!("\n| early-match: subject bytes | `is_match`, ns |\n|--:|--:|");
    for subject_len in [1_000, 100_000] {
        let case = regressions::early_match(subject_len);
        let (map, subject) = (case.build_map(), &case.subjects[0].0);
        let [time] = time_repeatedly([&|| assert!(map.is_match(black_box(subject)))]);
        println!("| {subject_len} | {time:.0} |");
    }
}

fn main() {
    let filters =
        Vec::from_iter(std::env::args().skip(1).filter(|filter| !filter.starts_with('-')));
    let is_selected =
        |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
    println!(
        "| Case | Patterns | Match, µs | `Glob` loop, µs | Match / loop | Match / fresh build \
         | Slowest edit, ms | Admitted | Peak heap, MiB | Publish, ms |\n|---|{}",
        "--:|".repeat(9)
    );
    for case in adversarial::cases(1).filter(|case| is_selected(case.name)) {
        let (map_cells, registry_cells) = (measure_map(&case), measure_registry(&case));
        println!("| {} | {} | {map_cells} | {registry_cells} |", case.name, case.patterns.len());
    }
    if is_selected("early-match") {
        print_early_stop_table();
    }
}
