//! Fault injection: a panic in each call of user code leaves the registry consistent.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::thread;

use globcast::Glob;
use globcast::pubsub::{Kind, Limits, Name, Registry};

use crate::KINDS;

thread_local! {
    /// The number of calls of user code that succeed before all further calls panic.
    static REMAINING_CALLS: Cell<usize> = const { Cell::new(usize::MAX) };
}

fn inject_fault() {
    match REMAINING_CALLS.get().checked_sub(1) {
        Some(remaining) => REMAINING_CALLS.set(remaining),
        // Unlike `panic!`, this prints nothing.
        None => resume_unwind(Box::new(InjectedFault)),
    }
}

struct InjectedFault;

/// A client id or a value whose every trait method can panic.
#[derive(Eq)]
struct Faulty(u32);

impl Hash for Faulty {
    fn hash<H: Hasher>(&self, state: &mut H) {
        inject_fault();
        self.0.hash(state);
    }
}

impl PartialEq for Faulty {
    fn eq(&self, other: &Faulty) -> bool {
        inject_fault();
        self.0 == other.0
    }
}

impl Clone for Faulty {
    fn clone(&self) -> Faulty {
        inject_fault();
        Faulty(self.0)
    }
}

impl Drop for Faulty {
    fn drop(&mut self) {
        // A `Drop` that panics during unwinding aborts any Rust program.
        if !thread::panicking() {
            inject_fault();
        }
    }
}

type TestRegistry = Registry<Faulty, Faulty>;
type Snapshot = BTreeSet<(u32, Kind, Name)>;

/// Every client subscribes to `a*`, and client 0 also to `a`, with each of `kinds`.
fn build_registry(client_count: u32, kinds: &[Kind]) -> TestRegistry {
    let mut registry = Registry::new();
    for client in (0..client_count).map(Faulty) {
        registry.set_client_limits(&client, Some(Limits::NONE));
        for &kind in kinds {
            for name in ["a*", "a"].into_iter().take(if client.0 == 0 { 2 } else { 1 }) {
                registry.subscribe_with(&client, kind, name, Faulty(0)).unwrap();
            }
        }
    }
    registry
}

/// Asserts that all listings and counts agree, and returns the subscriptions.
fn check_consistency(registry: &TestRegistry) -> Snapshot {
    let (mut by_name, mut by_client) = (Snapshot::new(), Snapshot::new());
    for kind in KINDS {
        let old_len = by_name.len();
        for name in registry.names(kind) {
            let subscribers = registry.subscribers(kind, name);
            assert!(subscribers.len() > 0, "{kind:?} {name:?} has no subscriber");
            by_name.extend(subscribers.map(|(client, _)| (client.0, kind, name.clone())));
        }
        assert_eq!(registry.subscription_count(kind), by_name.len() - old_len);
    }
    for client in registry.clients() {
        let (old_len, mut bytes, mut cost) = (by_client.len(), 0, 0);
        for kind in KINDS {
            for name in registry.subscriptions(client, kind) {
                by_client.insert((client.0, kind, name.clone()));
                bytes += name.len();
                cost += if kind == Kind::Pattern { Glob::new(name).cost() } else { 0 };
            }
        }
        let usage = registry.usage(client);
        assert!(usage.subscriptions > 0, "client {} has no subscription", client.0);
        assert_eq!((usage.subscriptions, usage.bytes), (by_client.len() - old_len, bytes));
        assert_eq!(usage.cost, cost);
    }
    assert_eq!(by_name, by_client);
    by_name
}

/// Runs `operation` with a fault at each call of user code in turn, on registries on both sides of
/// every change of representation.
fn check_every_fault(operation: impl Fn(&mut TestRegistry, &Faulty, Kind)) {
    for client_count in 0..7 {
        for client in (0..=client_count).map(Faulty) {
            for kind in KINDS {
                for kinds in [&[kind][..], &KINDS] {
                    check_faults(
                        || build_registry(client_count, kinds),
                        |registry| operation(registry, &client, kind),
                    );
                }
            }
        }
    }
}

fn check_faults(build: impl Fn() -> TestRegistry, operation: impl Fn(&mut TestRegistry)) {
    let mut registry = build();
    let before = check_consistency(&registry);
    operation(&mut registry);
    let after = check_consistency(&registry);

    for call_count in 0.. {
        let mut registry = build();
        REMAINING_CALLS.set(call_count);
        let result = catch_unwind(AssertUnwindSafe(|| operation(&mut registry)));
        REMAINING_CALLS.set(usize::MAX);
        let Err(payload) = result else { break };
        assert!(payload.is::<InjectedFault>(), "the registry itself panicked");

        let actual = check_consistency(&registry);
        assert!(actual.is_superset(&(&before & &after)) && actual.is_subset(&(&before | &after)));
        operation(&mut registry);
        assert_eq!(check_consistency(&registry), after, "retry after call {call_count}");
        (0..8).for_each(|client| _ = registry.remove_client(&Faulty(client)));
        assert_eq!(registry.memory_usage(), 0);
    }
}

#[test]
fn subscribe_is_panic_safe() {
    for name in ["a*", "new"] {
        check_every_fault(|registry, client, kind| {
            registry.subscribe_with(client, kind, name, Faulty(1)).unwrap();
        });
    }
}

#[test]
fn unsubscribe_is_panic_safe() {
    check_every_fault(|registry, client, kind| _ = registry.unsubscribe(client, kind, "a*"));
}

#[test]
fn removal_is_panic_safe() {
    check_every_fault(|registry, client, _| _ = registry.remove_client(client));
    check_every_fault(|registry, client, _| _ = registry.remove_client(client).step().count());
    check_every_fault(|registry, client, kind| {
        registry.unsubscribe_all(client, kind).for_each(drop)
    });
}

#[test]
fn set_client_limits_is_panic_safe() {
    check_every_fault(|registry, client, _| registry.set_client_limits(client, Some(Limits::NONE)));
}

#[test]
fn publish_by_name_mut_is_panic_safe() {
    for channel in ["a", "a*"] {
        check_every_fault(|registry, first_retained, kind| {
            let result = registry.publish_by_name_mut(kind, channel, |_, mut subscribers| {
                subscribers.retain(|client, _| {
                    inject_fault();
                    client.0 >= first_retained.0
                });
                inject_fault();
            });
            result.unwrap();
        });
    }
}
