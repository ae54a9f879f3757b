//! The registry's operations at two sizes. Only delivering and listing do work that grows with the
//! number of clients, and both are reported per item.

use std::hint::black_box;

use globcast::pubsub::{Cursor, Kind, Limits, Registry, SharedRegistry};
use globcast::{Glob, GlobMap};
use testkit::timing::time_interleaved;

const SIZES: [usize; 2] = [1_000, 100_000];
const ROUND_COUNT: usize = 15;
/// The number of operations in one timed round. It is a multiple of each of `SIZES`.
const ROUND_LEN: usize = 100_000;

/// Prints the time per operation at both `SIZES`, and the ratio of the times.
///
/// `set_up` takes the size, and returns a function that takes a sequence number, performs some
/// operations and returns their count.
fn report<F: FnMut(usize) -> usize>(label: &str, set_up: impl Fn(usize) -> F) {
    let [mut small, mut large] = SIZES.map(|size| {
        let (mut run, mut sequence_number) = (set_up(size), 0);
        move |_| {
            let mut operation_count = 0;
            while operation_count < ROUND_LEN {
                let count = run(sequence_number);
                assert!(count > 0, "{label}: wrong result at size {size}");
                operation_count += count;
                sequence_number += 1;
            }
            assert_eq!(operation_count, ROUND_LEN, "{label}: wrong count at size {size}");
        }
    });
    let times = time_interleaved(ROUND_COUNT, [&mut small, &mut large]);
    let [small, large] = times.map(|time| time / ROUND_LEN as f64);
    println!("| {label} | {small:.1} | {large:.1} | {:.2} |", large / small);
}

fn build_registry(size: usize, kind: Kind, get_name: fn(usize) -> String) -> Registry<usize> {
    let mut registry = Registry::new();
    for client in 0..size {
        assert!(registry.subscribe(&client, kind, get_name(client)).unwrap().is_new);
    }
    registry
}

fn get_shared_pattern(_client: usize) -> String {
    "news.*".into()
}

fn get_own_pattern(client: usize) -> String {
    format!("user:{client}:*")
}

fn get_own_channel(client: usize) -> String {
    format!("user:{client}:mail")
}

/// Returns a permutation of `0..size` with poor locality, as `index` goes through `0..size`.
fn scatter(index: usize, size: usize) -> usize {
    index % size * 7919 % size
}

fn publish(registry: &Registry<usize>, channel: &str) -> usize {
    registry.publish(channel, |client, _| _ = black_box(client)).unwrap()
}

fn report_publishing() {
    report("publish, one shared pattern, per delivery", |size| {
        let registry = build_registry(size, Kind::Pattern, get_shared_pattern);
        move |_| publish(&registry, "news.tech")
    });
    for (label, kind, get_name) in [
        ("publish, one pattern per client", Kind::Pattern, get_own_pattern as fn(_) -> _),
        ("publish, one channel per client", Kind::Channel, get_own_channel),
    ] {
        report(label, |size| {
            let registry = build_registry(size, kind, get_name);
            let channels = Vec::from_iter((0..size).map(|i| get_own_channel(scatter(i, size))));
            move |i| publish(&registry, &channels[i % size])
        });
    }
}

fn report_edits() {
    for (label, get_name) in [
        ("reconnect, one shared pattern", get_shared_pattern as fn(_) -> _),
        ("reconnect, one pattern per client", get_own_pattern),
    ] {
        report(label, |size| {
            let mut registry = build_registry(size, Kind::Pattern, get_name);
            move |oldest| {
                let client = oldest + size;
                registry.subscribe(&client, Kind::Pattern, get_name(client)).unwrap();
                registry.remove_client(&oldest).count()
            }
        });
    }
    report("GlobMap::checked_insert and remove", |size| {
        let mut map = GlobMap::from_iter((0..size).map(|i| (get_own_pattern(i), ())));
        move |oldest| {
            assert_eq!(map.checked_insert(get_own_pattern(oldest + size), ()), Ok(None));
            map.remove(get_own_pattern(oldest)).iter().count()
        }
    });
    report("set_client_limits, set and remove", |size| {
        let mut registry = Registry::<usize>::new();
        (0..size).for_each(|client| registry.set_client_limits(&client, Some(Limits::NONE)));
        move |oldest| {
            registry.set_client_limits(&oldest, None);
            registry.set_client_limits(&(oldest + size), Some(Limits::NONE));
            registry.client_limits(&(oldest + size)).iter().count()
        }
    });
}

/// Reports `query`, which takes the registry and a client, and returns whether its result is right.
fn report_query(label: &str, query: impl Fn(&mut Registry<usize>, usize) -> bool) {
    report(label, |size| {
        let (mut registry, query) = (build_registry(size, Kind::Pattern, get_own_pattern), &query);
        move |i| query(black_box(&mut registry), scatter(i, size)).into()
    });
}

fn report_queries() {
    report_query("Registry::memory_usage", |registry, _| registry.memory_usage() > 0);
    report_query("usage", |registry, client| registry.usage(&client).memory > 0);
    report_query("subscription_count", |registry, _| {
        registry.subscription_count(Kind::Pattern) == registry.pattern_count()
    });
    report_query("set_limits", |registry, _| {
        registry.set_limits(black_box(Limits::NONE));
        registry.limits() == Limits::NONE
    });
    report("Glob::cost and memory_usage, per 100 pattern bytes", |size| {
        let glob = Glob::new(format!("*{}", "a?".repeat(49) + "b").repeat(size / 100));
        move |_| {
            let glob = black_box(&glob);
            assert!(glob.cost() > size && glob.memory_usage() > size);
            size / 100
        }
    });
}

fn report_listing() {
    report("channels, per name", |size| {
        let registry = build_registry(size, Kind::Channel, get_own_channel);
        move |_| registry.channels(None).unwrap().map(black_box).count()
    });
    report("scan, per name", |size| {
        let registry = build_registry(size, Kind::Channel, get_own_channel);
        move |_| {
            let (mut name_count, mut next) = (0, Some(Cursor::START));
            while let Some(cursor) = next {
                let visit = |name| name_count += black_box(Some(name)).iter().count();
                next = registry.scan(Kind::Channel, cursor, None, visit).unwrap();
            }
            name_count
        }
    });
    report("SharedRegistry::collect_names, per name", |size| {
        let registry = SharedRegistry::from(build_registry(size, Kind::Channel, get_own_channel));
        move |_| registry.collect_names(Kind::Channel, None).unwrap().len()
    });
}

fn main() {
    let [small, large] = SIZES;
    println!("| Operation | Size {small}, ns | Size {large}, ns | Ratio |\n|---|--:|--:|--:|");
    report_publishing();
    report_edits();
    report_queries();
    report_listing();
}
