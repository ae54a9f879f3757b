//! The time and heap of edits, beside 0.2.0 and a `HashMap` with foldhash, which globcast uses too.

use anyhow::Result;
use testkit::check;
use testkit::timing::{median_by_column, time_per_operation};
use testkit::workloads::{FAMILIES, Workload};

use crate::input::{Dataset, Input};
use crate::options::Options;
use crate::report::{Cell, Table};

const PATTERN_COUNT: usize = 10_000;
const ROUNDS_PER_RUN: usize = 5;
/// A prime, so that its multiples visit every index in scattered order.
const STRIDE: usize = 7919;
/// One family for each part of the index. Not every family has a million distinct patterns.
const STALL_FAMILIES: [&str; 5] = ["exact", "prefix", "class-prefix", "keyspace", "three-infixes"];

type Current<K> = globcast::GlobMap<K, u64>;
type Baseline<K> = baseline::GlobMap<K, u64>;
type HashMap<K> = foldhash::HashMap<K, u64>;

/// The operations of a broker. `insert_new` and `remove_present` assert that the map changes.
trait Map<K>: Default {
    fn insert_new(&mut self, pattern: K);
    fn remove_present(&mut self, pattern: &[u8]);
    fn count_matches(&self, subject: &[u8]) -> usize;
}

macro_rules! impl_map {
    ($map:ident, $count_matches:expr) => {
        impl<K: AsRef<[u8]> + std::borrow::Borrow<[u8]> + std::hash::Hash + Eq> Map<K> for $map<K> {
            fn insert_new(&mut self, pattern: K) {
                assert!(self.insert(pattern, 0).is_none());
            }
            fn remove_present(&mut self, pattern: &[u8]) {
                assert!(self.remove(pattern).is_some());
            }
            fn count_matches(&self, subject: &[u8]) -> usize {
                $count_matches(self, subject)
            }
        }
    };
}
impl_map!(Current, |map: &Self, subject| map.matches(subject).count());
impl_map!(Baseline, |map: &Self, subject| map.matches(subject).count());
impl_map!(HashMap, |map: &Self, subject: &[u8]| map.contains_key(subject).into());

fn build_map<'p, M: Map<&'p [u8]>>(patterns: &'p [Vec<u8>]) -> M {
    let mut map = M::default();
    patterns.iter().for_each(|pattern| map.insert_new(pattern));
    map
}

/// Returns the heap bytes per pattern, beyond the key and the value.
fn measure_heap<'p, M: Map<&'p [u8]>>(patterns: &'p [Vec<u8>]) -> f64 {
    let mut map = None;
    let heap = allocation_counter::measure(|| map = Some(build_map::<M>(patterns)));
    heap.bytes_current as f64 / patterns.len() as f64 - size_of::<(&[u8], u64)>() as f64
}

/// Returns the heap bytes per pattern of the current code and of 0.2.0.
fn measure_heap_cells(patterns: &[Vec<u8>]) -> [Cell; 2] {
    [measure_heap::<Current<_>>(patterns), measure_heap::<Baseline<_>>(patterns)]
        .map(Cell::Averaged)
}

pub fn measure_builds(options: &Options, inputs: &[Input]) -> Result<Table> {
    let mut table = Table::new(["Set", "Patterns", "Build, ms", "Bytes per pattern", "In 0.2.0"]);
    for input in inputs {
        let patterns = input.load(options.seed)?.patterns;
        let time_build = |_| {
            let mut map = Current::default();
            [time_per_operation(1, || map = build_map(&patterns)) / 1e6]
        };
        let [milliseconds] = median_by_column(&Vec::from_iter((0..options.runs).map(time_build)));
        let numbers = [patterns.len() as f64, milliseconds].map(Cell::Number);
        table.push_row(input, numbers.into_iter().chain(measure_heap_cells(&patterns)));
    }
    Ok(table.with_means())
}

/// Returns the nanoseconds of an insert, a churn step and a removal, with owned keys. A churn step
/// inserts a pattern, removes the oldest pattern and matches a subject.
fn time_edits<M: Map<Vec<u8>>>(Dataset { patterns, subjects }: &Dataset) -> [f64; 3] {
    let mut map = M::default();
    let (old, new) = patterns.split_at(PATTERN_COUNT);
    let mut time_steps = |step: &dyn Fn(&mut M, usize)| {
        time_per_operation(PATTERN_COUNT, || (0..PATTERN_COUNT).for_each(|i| step(&mut map, i)))
    };
    let insert = time_steps(&|map, i| map.insert_new(old[i].clone()));
    let churn = time_steps(&|map, i| {
        map.insert_new(new[i].clone());
        map.remove_present(&old[i]);
        std::hint::black_box(map.count_matches(&subjects[i]));
    });
    let remove = time_steps(&|map, i| map.remove_present(&new[i * STRIDE % PATTERN_COUNT]));
    [insert, churn, remove]
}

pub fn measure_churn(options: &Options) -> Table {
    let mut table = Table::new([
        "Family",
        "Insert",
        "Remove",
        "Churn",
        "Churn / `HashMap`",
        "In 0.2.0",
        "Bytes per pattern",
        "In 0.2.0",
    ]);
    for family in options.select_families(&FAMILIES) {
        let count = PATTERN_COUNT;
        let dataset: Dataset =
            Workload::with_spare(family, count, count, count, options.seed).into();
        let patterns = &dataset.patterns[..PATTERN_COUNT];
        let map: Current<_> = build_map(patterns);
        for subject in &dataset.subjects[..5] {
            check::map_against_reference(&map, subject);
        }
        let time_round = |_| {
            let [insert, churn, remove] = time_edits::<Current<_>>(&dataset);
            let [_, baseline_churn, _] = time_edits::<Baseline<_>>(&dataset);
            let [_, hash_churn, _] = time_edits::<HashMap<_>>(&dataset);
            [insert, remove, churn, churn / hash_churn, baseline_churn / hash_churn]
        };
        let round_count = ROUNDS_PER_RUN * usize::from(options.runs);
        let [times @ .., ratio, baseline_ratio] =
            median_by_column(&Vec::from_iter((0..round_count).map(time_round)));
        let cells = (times.map(Cell::Averaged).into_iter())
            .chain([ratio, baseline_ratio].map(Cell::Ratio))
            .chain(measure_heap_cells(patterns));
        table.push_row(family, cells);
    }
    table.with_means()
}

/// Returns the milliseconds of the slowest insert and of the slowest removal. The keys are borrowed,
/// and the removals are in scattered order.
fn time_slowest_edits<'p, M: Map<&'p [u8]>>(patterns: &'p [Vec<u8>]) -> [f64; 2] {
    let time_slowest = |map: &mut M, edit: &dyn Fn(&mut M, usize)| {
        let times = (0..patterns.len()).map(|i| time_per_operation(1, || edit(map, i)));
        times.fold(0.0, f64::max) / 1e6
    };
    let time_cycle = || {
        let mut map = M::default();
        let remove =
            |map: &mut M, i: usize| map.remove_present(&patterns[i * STRIDE % patterns.len()]);
        let insert_time = time_slowest(&mut map, &|map, i| map.insert_new(&patterns[i]));
        [insert_time, time_slowest(&mut map, &remove)]
    };
    // Preemption is random and the map's stalls are not, so each figure is the minimum of two.
    let (first, second) = (time_cycle(), time_cycle());
    [0, 1].map(|edit| first[edit].min(second[edit]))
}

pub fn measure_stalls(options: &Options) -> Table {
    let mut table = Table::new(["Family", "Insert, ms", "Remove, ms", "`HashMap` insert, ms"]);
    for family in options.select_families(&STALL_FAMILIES) {
        let patterns = Dataset::from(Workload::new(family, 1_000_000, 0, options.seed)).patterns;
        let [insert, remove] = time_slowest_edits::<Current<_>>(&patterns);
        let [hash_insert, _] = time_slowest_edits::<HashMap<_>>(&patterns);
        table.push_row(family, [insert, remove, hash_insert].map(Cell::Number));
    }
    table
}
