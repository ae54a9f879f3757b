//! Times relations and captures against regex-automata.
//!
//! `cargo bench --bench relations -- FILE...` instead checks that the patterns in each file, one per
//! line, are decided within the work limit.

#[path = "../examples/publish/files.rs"]
mod files;

use std::hint::black_box;
use std::path::Path;

use globcast::{Glob, GlobMap, WorkLimitError};
use testkit::relations::{Dfa, build_capture_regex};
use testkit::timing::time_interleaved;

const ROUND_COUNT: usize = 15;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths = Vec::from_iter(std::env::args().skip(1).filter(|argument| argument != "--bench"));
    if paths.is_empty() {
        time_pairs();
        time_work_limit();
        time_find_covering();
        time_captures();
    }
    for path in paths {
        let patterns = files::read_lines(Path::new(&path))?;
        let summary = check_pattern_set(patterns.iter().map(Vec::as_slice).collect());
        println!("{path}: {}", summary.map_err(|error| format!("{path}: {error}"))?);
    }
    Ok(())
}

/// Returns a round of `time_interleaved` that calls `operation` `count` times.
fn repeat<T>(count: usize, mut operation: impl FnMut() -> T) -> impl FnMut(usize) {
    move |_| (0..count).for_each(|_| _ = black_box(&operation()))
}

fn time_pairs() {
    const COUNT: usize = 50;
    println!(
        "| Relation | ns | Speedup over a DFA product | With the DFAs prebuilt |\n|---|--:|--:|--:|"
    );
    for (left, right) in [
        ("job:[0-9]*", "job:[0-4]*"),
        ("*?", "?*"),
        ("?*", "*?"),
        ("job:?", "job:*"),
        ("news.*", "news.tech.*"),
        ("user:*:cart:*", "user:4?:cart:*:item"),
        ("*:cart:*", "user:*:wishlist:*"),
    ] {
        let (left, right) = (Glob::new(left), Glob::new(right));
        let build_dfas = || [&left, &right].map(|glob| Dfa::new(glob).unwrap());
        let prebuilt = build_dfas();
        for (name, is_overlap) in [("covers", false), ("overlaps", true)] {
            let relation = if is_overlap { Glob::overlaps } else { Glob::covers };
            let search =
                |[left, right]: &[Dfa; 2]| left.search_product(is_overlap, right) == is_overlap;
            assert_eq!(relation(&left, &right), Ok(search(&prebuilt)));
            let [time, with_build, search_only] = time_interleaved(
                ROUND_COUNT,
                [
                    &mut repeat(100 * COUNT, || relation(black_box(&left), black_box(&right))),
                    &mut repeat(COUNT, || search(&build_dfas())),
                    &mut repeat(COUNT, || search(black_box(&prebuilt))),
                ],
            );
            let time = time / 100.0;
            println!(
                "| `{left}` {name} `{right}` | {:.0} | {:.0}x | {:.1}x |",
                time / COUNT as f64,
                with_build / time,
                search_only / time
            );
        }
    }
}

fn time_work_limit() {
    let (outer, inner) = testkit::relations::build_exponential_pair(40);
    let outer = Glob::new(outer);
    let [time] = time_interleaved(ROUND_COUNT, [&mut |_| assert!(outer.covers(&inner).is_err())]);
    println!("\nAn exponential `covers` reaches the work limit in {:.1} ms.", time / 1e6);
}

fn time_find_covering() {
    const COUNT: usize = 100;
    println!("\n| Rules | `find_covering`, ns | Speedup over a loop of `covers` |\n|--:|--:|--:|");
    for rule_count in [100, 10_000, 100_000] {
        let map = GlobMap::from_iter((0..rule_count).map(|id| {
            let pattern = format!("tenant:{id}:*");
            (pattern.clone(), Glob::new(pattern))
        }));
        // Half of the queries are covered.
        let ids = (0..COUNT).map(|index| index * 2 * rule_count / COUNT);
        let queries = Vec::from_iter(ids.map(|id| Glob::new(format!("tenant:{id}:orders:*"))));
        let is_found = |glob: &&Glob| map.find_covering(glob).unwrap().is_some();
        let is_scanned = |glob: &&Glob| map.values().any(|rule| rule.covers(glob).unwrap());
        let [time, scan_time] = time_interleaved(
            3,
            [&mut |_| assert_eq!(queries.iter().filter(is_found).count(), COUNT / 2), &mut |_| {
                assert_eq!(queries.iter().filter(is_scanned).count(), COUNT / 2)
            }],
        );
        println!("| {rule_count} | {:.0} | {:.0}x |", time / COUNT as f64, scan_time / time);
    }
}

fn time_captures() {
    const COUNT: usize = 10_000;
    println!(
        "\n| Pattern | `captures`, ns | Time over `is_match` | Speedup over a regex |\n|---|--:|--:|--:|"
    );
    for (pattern, subject) in [
        ("user:*", "user:12345"),
        ("user:*:cart:*", "user:7:cart:a:cart:b"),
        ("__keyspace@*__:order:*:status", "__keyspace@0__:order:8841207:status"),
        ("sensor.[0-9]*.temp?.*", "sensor.42.eu-west.temp1.max"),
        ("*/*/*/*/*/*/*/*", "org/site/building/floor/room/rack/device/metric"),
    ] {
        let glob = Glob::new(pattern);
        let regex = build_capture_regex(&glob);
        let (mut cache, mut groups) = (regex.create_cache(), regex.create_captures());
        regex.captures(subject, &mut groups);
        let expected = groups.iter().skip(1).map(|span| subject[span.unwrap()].as_bytes());
        assert!(glob.captures(subject).unwrap().iter().eq(expected));
        let [time, match_time, regex_time] = time_interleaved(
            ROUND_COUNT,
            [
                &mut repeat(COUNT, || black_box(&glob).captures(black_box(subject))),
                &mut repeat(COUNT, || black_box(&glob).is_match(black_box(subject))),
                &mut repeat(COUNT, || {
                    regex.search_captures_with(&mut cache, &black_box(subject).into(), &mut groups);
                }),
            ],
        );
        println!(
            "| `{pattern}` | {:.1} | {:.2}x | {:.1}x |",
            time / COUNT as f64,
            time / match_time,
            regex_time / time
        );
    }
}

/// Finds every pattern that covers each pattern, and compares each with `PARTNER_COUNT` others:
/// half the next in sorted order, which are the most similar, and half random.
fn check_pattern_set(mut patterns: Vec<&[u8]>) -> Result<String, String> {
    const PARTNER_COUNT: usize = 8;
    patterns.sort();
    patterns.dedup();
    let globs = Vec::from_iter(patterns.iter().map(Glob::new));
    let mut map = GlobMap::from_iter(patterns.iter().map(|&pattern| (pattern, ())));
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut covered_count, mut pair_count) = (0, 0);
    for (index, glob) in globs.iter().enumerate() {
        // Removing each covering pattern in turn makes the last query test every other candidate.
        let mut removed = Vec::new();
        while let Some((&pattern, _)) =
            map.find_covering(glob).map_err(|error| format!("{glob:?}: {error}"))?
        {
            map.remove(pattern);
            removed.push((pattern, ()));
        }
        assert!(removed.contains(&(glob.as_bytes(), ())), "{glob:?} must cover itself");
        covered_count += usize::from(removed.len() > 1);
        map.extend(removed);

        let random = (0..PARTNER_COUNT / 2).map(|_| &globs[rng.usize(..globs.len())]);
        for other in globs[index + 1..].iter().take(PARTNER_COUNT / 2).chain(random) {
            let describe = |error: WorkLimitError| format!("{glob:?} and {other:?}: {error}");
            glob.covers(other)
                .and(other.covers(glob))
                .and(glob.overlaps(other))
                .map_err(describe)?;
            pair_count += 1;
        }
    }
    Ok(format!(
        "{} patterns and {pair_count} pairs are decided; {covered_count} patterns are covered by \
         another",
        globs.len()
    ))
}
