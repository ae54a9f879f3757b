//! Locking in `SharedRegistry`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use globcast::Glob;
use globcast::pubsub::{Kind, LimitError, SharedRegistry};

const NAME_COUNT: usize = 10_000;
/// Bounds the wait of a test that would otherwise hang on failure.
const TIMEOUT: Duration = Duration::from_secs(30);

fn build_registry(kind: Kind) -> SharedRegistry<u32> {
    let registry = SharedRegistry::new();
    for i in 0..NAME_COUNT {
        registry.write().subscribe(&0, kind, format!("{i:04}")).unwrap();
    }
    registry
}

#[test]
fn panic_in_a_callback_does_not_poison_the_lock() {
    let registry = build_registry(Kind::Pattern);
    let callers: [&dyn Fn(); 3] = [
        &|| _ = registry.read().publish("0001", |_, _| panic!("injected")),
        &|| {
            _ = registry
                .write()
                .publish_by_name_mut(Kind::Pattern, "0001", |_, _| panic!("injected"))
        },
        &|| registry.remove_client(&0, |_, _, _| panic!("injected")),
    ];
    for caller in callers {
        assert!(catch_unwind(AssertUnwindSafe(caller)).is_err());
        assert!(registry.write().subscribe(&1, Kind::Channel, "news").is_ok());
        assert_eq!(registry.read().publish("news", |_, _| {}), Ok(1));
    }
}

#[test]
fn collect_names_returns_the_sorted_matches_of_all_batches() {
    let registry = build_registry(Kind::Channel);
    let names = registry.collect_names(Kind::Channel, Some(&Glob::new("*7"))).unwrap();
    let expected = (7..NAME_COUNT).step_by(10).map(|i| format!("{i:04}").into_bytes());
    assert!(names.iter().map(|name| name.to_vec()).eq(expected));

    let result = registry.collect_names(Kind::Channel, Some(&Glob::new("?".repeat(200))));
    assert_eq!(result, Err(LimitError::FilterCost { limit: 1024 }));
}

#[test]
fn unsubscribe_all_reports_each_name_of_one_kind() {
    let registry = build_registry(Kind::Pattern);
    registry.write().subscribe(&0, Kind::Shard, "a").unwrap();
    let mut counts = Vec::new();
    registry.unsubscribe_all(&0, Kind::Pattern, |_, _, result| counts.push(result.count));
    assert!(counts.into_iter().eq((0..NAME_COUNT).rev()));
    assert_eq!(registry.read().usage(&0).subscriptions, 1);
}

#[test]
fn remove_client_admits_a_blocked_reader_between_steps() {
    let (registry, is_done) = (build_registry(Kind::Channel), AtomicBool::new(false));
    let has_seen_partial_removal = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(SeqCst) {
                let count = registry.read().subscription_count(Kind::Channel);
                has_seen_partial_removal.fetch_or((1..NAME_COUNT).contains(&count), SeqCst);
            }
        });
        registry.remove_client(&0, |_, _, _| {
            // Gives the reader time to block on the lock.
            if !has_seen_partial_removal.load(SeqCst) {
                thread::sleep(Duration::from_micros(100));
            }
        });
        is_done.store(true, SeqCst);
    });
    assert!(has_seen_partial_removal.into_inner());
    assert!(!registry.read().is_subscribed(&0));
}

#[test]
fn overlapping_readers_do_not_starve_a_writer() {
    // More readers than shards, so that some shard always has a reader unless writers have priority.
    const READER_COUNT: usize = 24;
    let (registry, deadline) = (SharedRegistry::new(), Instant::now() + TIMEOUT);
    let started_count = AtomicUsize::new(0);
    thread::scope(|scope| {
        let read_until_subscribed = || {
            started_count.fetch_add(1, SeqCst);
            loop {
                let guard = registry.read();
                if guard.is_subscribed(&0) {
                    break;
                }
                assert!(Instant::now() < deadline, "the writer waited for {TIMEOUT:?}");
                thread::sleep(Duration::from_millis(5));
            }
        };
        (0..READER_COUNT).for_each(|_| _ = scope.spawn(read_until_subscribed));
        while started_count.load(SeqCst) < READER_COUNT {
            thread::yield_now();
        }
        registry.write().subscribe(&0, Kind::Channel, "news").unwrap();
    });
}
