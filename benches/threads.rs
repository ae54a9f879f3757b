//! Publishing from one and two threads, and the waits that publishers and writers cause each other.
//! Needs two idle cores.

use std::hint::black_box;
use std::sync::RwLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use globcast::GlobMap;
use globcast::pubsub::{Kind, Registry, SharedRegistry};
use testkit::timing::{median, time_interleaved, time_per_operation};

const ROUND_COUNT: usize = 15;
/// The number of publishes per thread and round. Spawning a thread takes under 1% of their time.
const ROUND_LEN: usize = 200_000;
const LARGE_CLIENT_LEN: usize = 1_000_000;

type PublishFn<'a> = &'a (dyn Fn(&str) -> usize + Sync);

fn build_registry(size: usize) -> Registry<usize> {
    let mut registry = Registry::new();
    for client in 0..size {
        registry.subscribe(&client, Kind::Pattern, format!("user:{client}:*")).unwrap();
    }
    registry
}

fn publish(registry: &Registry<usize>, channel: &str) -> usize {
    registry.publish(channel, |client, _| _ = black_box(client)).unwrap()
}

/// Calls `publish` `ROUND_LEN` times on each of `thread_count` threads. Each call must return 1.
fn run_round(thread_count: usize, channels: &[String], publish: impl Fn(&str) -> usize + Sync) {
    thread::scope(|scope| {
        for thread_index in 0..thread_count {
            // Different offsets keep one thread from prefetching for the other.
            let offset = thread_index * channels.len() / thread_count;
            let (channels, publish) = (channels.iter().cycle().skip(offset), &publish);
            scope.spawn(move || {
                let count: usize = channels.take(ROUND_LEN).map(|channel| publish(channel)).sum();
                assert_eq!(count, ROUND_LEN);
            });
        }
    });
}

fn report_throughput(size: usize) {
    let channels = Vec::from_iter((0..size).map(|i| format!("user:{}:mail", i * 7919 % size)));
    let (unlocked, locked) = (build_registry(size), RwLock::new(build_registry(size)));
    let shared = SharedRegistry::from(build_registry(size));
    let routes = GlobMap::from_iter((0..size).map(|i| (format!("user:{i}:*"), 1_u64)));
    let routes = crossbeam_utils::sync::ShardedLock::new(routes);
    // The guide's recipe: the route lookup under its lock, then the publish on the target thread.
    let route_and_publish = |channel: &str| {
        let mut thread_mask = 0;
        routes.read().unwrap().for_each_match(channel, |_, mask| thread_mask |= mask);
        if thread_mask == 1 { publish(&unlocked, channel) } else { 0 }
    };
    let publishers: [(&str, PublishFn<'_>); 4] = [
        ("no lock", &|channel| publish(&unlocked, channel)),
        ("RwLock", &|channel| publish(&locked.read().unwrap(), channel)),
        ("SharedRegistry", &|channel| publish(&shared.read(), channel)),
        ("route map and local publish", &route_and_publish),
    ];
    for (label, publisher) in publishers {
        let times = time_interleaved(
            ROUND_COUNT,
            [
                &mut |_| run_round(1, &channels, publishers[0].1),
                &mut |_| run_round(1, &channels, publisher),
                &mut |_| run_round(2, &channels, publisher),
            ],
        );
        let [baseline, one, two] = times.map(|time| time / ROUND_LEN as f64);
        let (one_ratio, two_ratio, speedup) = (one / baseline, two / baseline, 2.0 * one / two);
        println!(
            "| {size} | {label} | {one:.0} | {two:.0} | {one_ratio:.2} | {two_ratio:.2} | {speedup:.2} |"
        );
    }
}

/// Runs `background` in a loop on each of `thread_count` threads while `foreground` runs.
fn run_with_background<T>(
    thread_count: usize,
    background: impl Fn() + Sync,
    foreground: impl FnOnce() -> T,
) -> T {
    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        for _ in 0..thread_count {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    background();
                }
            });
        }
        let _stop = std::mem::DropGuard::new((), |()| is_done.store(true, Relaxed));
        foreground()
    })
}

/// Times `operation` at intervals until it returns `false`, and prints the median and the maximum.
fn report_latency(label: &str, mut operation: impl FnMut(usize) -> bool) {
    const INTERVAL: Duration = Duration::from_micros(200);
    let (mut times, mut is_running) = (Vec::new(), true);
    while is_running {
        thread::sleep(INTERVAL);
        times.push(time_per_operation(1, || is_running = operation(times.len())) / 1e3);
    }
    let max = times.iter().copied().fold(0.0, f64::max);
    println!("| {label} | {} | {:.1} | {max:.0} |", times.len(), median(times.iter().copied()));
}

fn report_latencies() {
    const SAMPLE_COUNT: usize = 2000;
    let registry = SharedRegistry::from(build_registry(1000));
    let subscribe = |i| {
        assert!(registry.write().subscribe(&1, Kind::Shard, usize::to_be_bytes(i)).is_ok());
        registry.write().unsubscribe(&1, Kind::Shard, i.to_be_bytes());
        i + 1 < SAMPLE_COUNT
    };
    let publish_once = || assert_eq!(publish(&registry.read(), "user:7:mail"), 1);
    run_with_background(2, publish_once, || {
        report_latency("subscribe and unsubscribe, during two publishers", subscribe);
    });

    for i in 0..LARGE_CLIENT_LEN {
        registry.write().subscribe(&usize::MAX, Kind::Channel, format!("room:{i}")).unwrap();
    }
    let list = || {
        assert_eq!(registry.collect_names(Kind::Channel, None).unwrap().len(), LARGE_CLIENT_LEN);
    };
    run_with_background(1, list, || {
        report_latency(
            "subscribe and unsubscribe, during listing of a million channels",
            subscribe,
        );
    });

    thread::scope(|scope| {
        let remover = scope.spawn(|| registry.remove_client(&usize::MAX, |_, _, _| {}));
        report_latency("publish, during removal of a million channels", |_| {
            publish_once();
            !remover.is_finished()
        });
    });
}

fn main() {
    println!("Times are per publish. Ratios are to one thread with no lock.");
    println!(
        "Targets for SharedRegistry: a ratio of at most 1.3, and a speedup of at least 1.7.\n"
    );
    println!("| Patterns | Lock | 1 thread, ns | 2 threads, ns | Ratio, 1 | Ratio, 2 | Speedup |");
    println!("|--:|---|--:|--:|--:|--:|--:|");
    [1_000, 100_000].into_iter().for_each(report_throughput);

    println!(
        "\n| SharedRegistry operation | Samples | Median, µs | Maximum, µs |\n|---|--:|--:|--:|"
    );
    report_latencies();
}
