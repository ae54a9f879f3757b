//! Random edits and queries, compared with the [`Model`].

use std::cell::RefCell;
use std::collections::HashSet;
use std::mem::discriminant;

use globcast::pubsub::{Kind, LimitError, Limits, Name, Registry};
use globcast::{Glob, Options};
use testkit::check::sorted;
use testkit::generate::Generator;

use crate::common::for_all;
use crate::model::Model;
use crate::{KINDS, scan_all};

/// Large enough for the subscribers of one name to need a hash table.
const CLIENT_COUNT: usize = 7;

type TestRegistry = Registry<usize, usize>;

fn generate_name(generator: &mut Generator<'_>) -> Vec<u8> {
    match generator.choose_index(4) {
        0 => generator.choose(&[b"*a*", b"*b*", b"*?*"]).to_vec(),
        _ => generator.generate_bytes(b"aaAb*?", 4),
    }
}

fn generate_limits(generator: &mut Generator<'_>) -> Limits {
    Limits {
        name_len: generator.choose(&[3, 4]),
        subscriptions_per_client: generator.choose(&[11, 20, 2]),
        bytes_per_client: generator.choose(&[20, 40, 4]),
        cost_per_client: generator.choose(&[342, 1000, 0]),
        channel_len: generator.choose(&[3, 4]),
        filter_cost: generator.choose(&[20, 1000]),
    }
}

/// Applies one edit to `registry` and `model`, and returns its error, if any.
fn apply_edit(
    registry: &mut TestRegistry,
    model: &mut Model,
    generator: &mut Generator<'_>,
) -> Option<LimitError> {
    let (client, kind) = (generator.choose_index(CLIENT_COUNT), generator.choose(&KINDS));
    let name = generate_name(generator);
    match generator.choose_index(52) {
        0..36 => {
            let value = generator.choose_index(4);
            let result = registry.subscribe_with(&client, kind, &name, value);
            assert_eq!(result, model.subscribe(client, kind, &name, value));
            return result.err();
        }
        36..42 => assert_eq!(
            registry.unsubscribe(&client, kind, &name),
            model.unsubscribe(client, kind, &name)
        ),
        42..46 => return publish_with_credits(registry, model, kind, &name).err(),
        46 => remove_names(registry, model, client, Some(kind), generator.choose_index(10)),
        47 => remove_names(registry, model, client, None, generator.choose_index(10)),
        48 => {
            model.limits = generate_limits(generator);
            registry.set_limits(model.limits);
        }
        49 => {
            let limits = generate_limits(generator);
            model.client_limits.insert(client, limits);
            registry.set_client_limits(&client, Some(limits));
        }
        50 => {
            model.client_limits.remove(&client);
            registry.set_client_limits(&client, None);
        }
        _ => *registry = registry.clone(),
    }
    None
}

/// Iterates only `item_count` items of the removal, and relies on its `Drop` for the rest.
fn remove_names(
    registry: &mut TestRegistry,
    model: &mut Model,
    client: usize,
    kind: Option<Kind>,
    item_count: usize,
) {
    let is_removed =
        |key: &(usize, Kind, _)| key.0 == client && kind.is_none_or(|kind| kind == key.1);
    let removal = match kind {
        Some(kind) => registry.unsubscribe_all(&client, kind),
        None => {
            model.client_limits.remove(&client);
            registry.remove_client(&client)
        }
    };
    assert_eq!(removal.len(), model.subscriptions.keys().filter(|key| is_removed(key)).count());
    for (kind, name, result) in removal.take(item_count) {
        assert!(result.was_held);
        assert_eq!(result, model.unsubscribe(client, kind, &name));
    }
    model.subscriptions.retain(|key, _| !is_removed(key));
}

/// Treats each value as a credit. A delivery decrements the credit, or unsubscribes at 0.
fn publish_with_credits(
    registry: &mut TestRegistry,
    model: &mut Model,
    kind: Kind,
    channel: &[u8],
) -> Result<(), LimitError> {
    let (expected, mut deliveries) = (model.publish(kind, channel), Vec::new());
    let result = registry.publish_by_name_mut(kind, channel, |name, mut subscribers| {
        subscribers.retain(|&client, credit| {
            deliveries.push((name.to_vec(), client, *credit));
            credit.checked_sub(1).map(|remaining| *credit = remaining).is_some()
        });
        for (name, client, credit) in deliveries.iter().filter(|delivery| delivery.0 == name[..]) {
            match credit.checked_sub(1) {
                Some(remaining) => _ = model.subscribe(*client, kind, name, remaining),
                None => _ = model.unsubscribe(*client, kind, name),
            }
        }
        let len = model.list_subscribers(kind, name).len();
        assert_eq!((subscribers.len(), subscribers.is_empty()), (len, len == 0));
    });
    let retained_count = deliveries.iter().filter(|(.., credit)| *credit > 0).count();
    assert_eq!(sorted(deliveries), expected.clone().unwrap_or_default());
    assert_eq!(result, expected.map(|_| retained_count));
    result.map(drop)
}

fn compare_publishing(registry: &TestRegistry, model: &Model, channel: &[u8]) {
    let [by_channel, by_pattern, by_shard] = KINDS.map(|kind| {
        let (mut deliveries, mut names) = (Vec::new(), HashSet::new());
        let count = registry.publish_by_name(kind, channel, |name, subscribers| {
            assert!(names.insert(name), "{name:?} is visited twice");
            assert!(subscribers.len() > 0, "{name:?} has no subscriber");
            deliveries.extend(subscribers.map(|(&client, &value)| (name.to_vec(), client, value)));
        });
        let expected = model.publish(kind, channel);
        assert_eq!(count, expected.clone().map(|deliveries| deliveries.len()));
        assert_eq!(sorted(deliveries), expected.clone().unwrap_or_default());
        expected.unwrap_or_default().into_iter()
    });
    let to_result = |count| model.publish(Kind::Channel, channel).map(|_| count);

    let mut deliveries = Vec::new();
    let count = registry.publish(channel, |&client, pattern| {
        deliveries.push((pattern.map(|pattern| pattern.to_vec()), client));
    });
    assert_eq!(count, to_result(deliveries.len()));
    assert!(deliveries.is_sorted_by_key(|(pattern, _)| pattern.is_some()), "channels come first");
    let by_channel = by_channel.map(|(_, client, _)| (None, client));
    let by_pattern = by_pattern.map(|(pattern, client, _)| (Some(pattern), client));
    assert_eq!(sorted(deliveries), sorted(by_channel.chain(by_pattern)));

    let mut clients = Vec::new();
    let count = registry.publish_shard(channel, |&client| clients.push(client));
    assert_eq!(count, to_result(clients.len()));
    assert_eq!(sorted(clients), sorted(by_shard.map(|(_, client, _)| client)));
}

fn sort_names<'r>(names: impl IntoIterator<Item = &'r Name>) -> Vec<Vec<u8>> {
    sorted(names.into_iter().map(|name| name.to_vec()))
}

fn compare_names(registry: &TestRegistry, model: &Model, name: &[u8]) {
    for kind in KINDS {
        let (names, expected) = (model.list_names(kind), model.list_subscribers(kind, name));
        assert_eq!(registry.names(kind).len(), names.len());
        assert_eq!(sort_names(registry.names(kind)), names);
        assert_eq!(registry.subscription_count(kind), model.iter_kind(kind).count());
        assert_eq!(registry.subscriber_count(kind, name), expected.len());
        let subscribers = registry.subscribers(kind, name);
        assert_eq!(sorted(subscribers.map(|(&client, &value)| (client, value))), expected);
    }
    assert_eq!(registry.pattern_count(), model.list_names(Kind::Pattern).len());

    for filter in [None, Some(&Glob::new(name))] {
        let expected = KINDS.map(|kind| model.filter_names(kind, filter));
        let scan_sorted = |kind| scan_all(registry, kind, filter).map(|names| sort_names(&names));
        assert_eq!(KINDS.map(scan_sorted), expected);
        let [channels, _, shards] = expected;
        assert_eq!(registry.channels(filter).map(sort_names), channels);
        assert_eq!(registry.shard_channels(filter).map(sort_names), shards);
    }
}

fn compare_clients(registry: &TestRegistry, model: &Model) {
    for client in 0..CLIENT_COUNT {
        let usage = registry.usage(&client);
        let actual = [usage.subscriptions, usage.bytes, usage.cost, usage.memory];
        assert_eq!(actual, model.get_usage(client));
        assert_eq!(registry.client_limits(&client), model.client_limits.get(&client).copied());
        for kind in KINDS {
            let names = sort_names(registry.subscriptions(&client, kind));
            assert_eq!(names, model.list_subscriptions(client, kind));
            assert_eq!(registry.count(&client, kind), model.get_reply_count(client, kind));
        }
    }
    let expected =
        Vec::from_iter((0..CLIENT_COUNT).filter(|&client| model.get_usage(client)[0] > 0));
    assert_eq!(sorted(registry.clients().copied()), expected);
    assert!((0..CLIENT_COUNT).filter(|client| registry.is_subscribed(client)).eq(expected));
    assert_eq!((registry.limits(), registry.options()), (model.limits, model.options));
}

#[test]
fn registry_matches_model() {
    let errors = RefCell::new(HashSet::new());
    for_all(100, 4000, |generator| {
        let options = Options::new().nocase(generator.choose(&[false, true]));
        let mut model = Model { limits: generate_limits(generator), options, ..Model::default() };
        let mut registry = Registry::with_options(options);
        registry.set_limits(model.limits);
        while !generator.is_exhausted() {
            let error = apply_edit(&mut registry, &mut model, generator);
            errors.borrow_mut().extend(error.as_ref().map(discriminant));
            let name = generate_name(generator);
            compare_publishing(&registry, &model, &name);
            compare_names(&registry, &model, &name);
            compare_clients(&registry, &model);
        }
        (0..CLIENT_COUNT).for_each(|client| _ = registry.remove_client(&client));
        assert_eq!(registry.memory_usage(), 0, "every charged byte is refunded");
    });
    assert_eq!(errors.into_inner().len(), 5, "every limit on edits and publishing is reached");
}
