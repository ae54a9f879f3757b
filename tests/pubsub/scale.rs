//! Work and heap in large registries, measured by counters, not by time.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use allocation_counter::measure;
use globcast::pubsub::{Kind, Registry};

use crate::{BATCH_CASES, KINDS, generate_names};

const MILLION: u32 = 1_000_000;

thread_local! {
    /// The number of `hash` and `eq` calls on any [`Client`].
    static CALL_COUNT: Cell<u32> = const { Cell::new(0) };
}

#[derive(Clone, Eq)]
struct Client(u32);

impl Hash for Client {
    fn hash<H: Hasher>(&self, state: &mut H) {
        CALL_COUNT.set(CALL_COUNT.get() + 1);
        self.0.hash(state);
    }
}

impl PartialEq for Client {
    fn eq(&self, other: &Client) -> bool {
        CALL_COUNT.set(CALL_COUNT.get() + 1);
        self.0 == other.0
    }
}

/// Asserts that `edit` hashes and compares few clients, and reallocates no large table.
fn assert_bounded_work(edit: impl FnOnce()) {
    CALL_COUNT.set(0);
    let heap = measure(edit);
    assert!(CALL_COUNT.get() < 50, "{} calls of hash and eq", CALL_COUNT.get());
    assert!(heap.bytes_total < 1 << 20, "{heap:?}");
}

/// Adds and then removes a million channel subscriptions.
fn grow_and_shrink(build_subscription: fn(u32) -> (Client, [u8; 4])) {
    let mut registry = Registry::new();
    for (client, name) in (0..MILLION).map(build_subscription) {
        assert_bounded_work(|| {
            assert!(registry.subscribe(&client, Kind::Channel, name).unwrap().is_new)
        });
    }
    for (client, name) in (0..MILLION).map(build_subscription) {
        assert_bounded_work(|| {
            assert!(registry.unsubscribe(&client, Kind::Channel, name).was_held)
        });
    }
    assert_eq!((registry.clients().len(), registry.names(Kind::Channel).len()), (0, 0));
}

#[test]
fn edits_are_bounded_with_a_million_channels_of_one_client() {
    grow_and_shrink(|i| (Client(0), i.to_be_bytes()));
}

#[test]
fn edits_are_bounded_with_a_million_clients_of_one_channel() {
    grow_and_shrink(|i| (Client(i), *b"news"));
}

#[test]
fn heap_overhead_overhead_is_bounded() {
    for (kind, max_overhead) in [(Kind::Channel, 150), (Kind::Pattern, 400)] {
        let mut registry = Registry::new();
        let heap = measure(|| {
            (0..MILLION).for_each(|i| _ = registry.subscribe(&0, kind, format!("user:{i}:*")));
        });
        let usage = registry.usage(&0);
        assert_eq!(usage.subscriptions, MILLION as usize);
        let overhead = (heap.bytes_max as usize - usage.bytes) / usage.subscriptions;
        assert!(overhead < max_overhead, "{kind:?}: {overhead} bytes per name");
    }
}

#[test]
fn step_bounds_names_and_bytes_without_being_iterated() {
    for (name_len, name_count, step_len) in BATCH_CASES {
        let mut registry = Registry::new();
        for (i, name) in generate_names(name_len, name_count).enumerate() {
            registry.subscribe(&0, KINDS[i % 3], name).unwrap();
        }
        let patterns = registry.unsubscribe_all(&0, Kind::Pattern).step();
        assert!(patterns.map(|(kind, ..)| kind).eq(vec![Kind::Pattern; step_len]));

        let mut remaining = name_count - step_len;
        while remaining > 0 {
            assert_eq!(registry.usage(&0).subscriptions, remaining);
            assert_eq!(registry.remove_client(&0).step().len(), remaining.min(step_len));
            remaining -= remaining.min(step_len);
        }
        assert_eq!(registry.remove_client(&0).step().len(), 0);
        assert_eq!(registry.clients().len(), 0);
    }
}

#[test]
fn publish_does_not_allocate_and_remove_client_frees_memory() {
    let mut registry = Registry::new();
    let allocated = measure(|| {
        for client in 0..10_000 {
            registry.subscribe(&client, KINDS[client % 3], format!("user:{client}:*")).unwrap();
            registry.subscribe(&client, Kind::Pattern, ["news.*", "*.tech"][client % 2]).unwrap();
            registry.subscribe(&client, Kind::Channel, "news.tech").unwrap();
        }
    });
    let publishing = measure(|| {
        assert_eq!(registry.publish("news.tech", |_, _| {}), Ok(20_000));
        for kind in [Kind::Channel, Kind::Pattern] {
            let count = registry.publish_by_name_mut(kind, "news.tech", |_, mut subscribers| {
                subscribers.retain(|_, ()| true);
            });
            assert_eq!(count, Ok(10_000));
        }
    });
    assert_eq!(publishing.count_total, 0);
    let freed = measure(|| (1..10_000).for_each(|client| _ = registry.remove_client(&client)));
    assert!(allocated.bytes_current + freed.bytes_current < allocated.bytes_current / 100);
}
