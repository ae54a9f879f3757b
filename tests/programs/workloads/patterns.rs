//! Workloads of adversarial subscriptions.

use testkit::adversarial::{append_unique_class, encode_id, prepend_class_infix};
use testkit::reference;

use super::{
    BATCH_SIZE, Scale, Workload, assert_is_limit_error, count_confirmations,
    subscribe_until_rejected,
};
use crate::harness::{Server, get_elements};

pub const WORKLOADS: &[(&str, Workload)] = &[
    ("1,000,000 patterns of 25 infixes", match_many_infixes),
    ("828,504 patterns with 64 `?`, and a 64 KB channel", match_long_infixes),
    ("A pattern with 65,500 `?`, and a 63 MB channel", publish_oversized_channel),
    ("A filter with 32,000 `?` over 1,000 channels of 64 KB", list_with_expensive_filter),
    ("1,000,000 patterns in small groups with no literal suffix", match_small_prefix_groups),
    ("Groups of 4 patterns with a long common prefix, reduced to 2", shrink_prefix_groups),
    ("512 patterns of 64 KB, and then `*`", add_star_after_long_patterns),
    ("A pattern of 6.5 MB, then churn of `*a*` with one of 65 KB", churn_with_long_pattern),
    ("1,000,000 channels, and PUBSUB CHANNELS", subscribe_many_channels),
];

/// Returns a channel of `len` bytes whose last byte alone matches the class of some patterns.
fn make_matching_channel(len: usize) -> Vec<u8> {
    [vec![b'a'; len - 1], vec![0xFF]].concat()
}

fn publish(broker: &Server, channel: &[u8]) -> usize {
    broker.connect().call_integer(&[b"PUBLISH", channel, b"x"])
}

/// Asserts that the delivery count for `channel` agrees with the reference matcher.
fn check_publish(broker: &Server, subscribed: &[Vec<u8>], channel: &[u8]) {
    let expected = subscribed.iter().filter(|pattern| reference::matches(pattern, channel)).count();
    assert_eq!(publish(broker, channel), expected);
}

fn match_many_infixes(broker: &Server, scale: Scale) {
    match_near_misses(broker, &("*?".repeat(23) + "*"), scale.apply(1_000_000), 30, 30);
}

fn match_long_infixes(broker: &Server, scale: Scale) {
    match_near_misses(broker, &format!("*{}", "?".repeat(64)), scale.apply(828_504), 64_000, 70);
}

/// Subscribes to `count` patterns that contain `infixes`. Then publishes to a channel of `miss_len`
/// bytes that no pattern matches, and to a channel of `hit_len` bytes that some patterns match.
fn match_near_misses(
    broker: &Server,
    infixes: &str,
    count: usize,
    miss_len: usize,
    hit_len: usize,
) {
    let (mut client, prefix) = (broker.connect(), prepend_class_infix(infixes));
    let subscribed = subscribe_until_rejected(
        &mut client,
        "PSUBSCRIBE",
        (0..count).map(|i| append_unique_class(&prefix, i)),
    );
    assert_eq!(publish(broker, &vec![b'a'; miss_len]), 0);
    check_publish(broker, &subscribed, &make_matching_channel(hit_len));
}

fn publish_oversized_channel(broker: &Server, _: Scale) {
    let (mut client, prefix) =
        (broker.connect(), prepend_class_infix(&format!("*{}", "?".repeat(65_500))));
    subscribe_until_rejected(&mut client, "PSUBSCRIBE", [append_unique_class(&prefix, 0)]);
    let reply = broker.connect().call(&["PUBLISH", &"a".repeat(63_000_000), "x"]);
    assert_eq!(reply, "-ERR channel length exceeds channel_len (65536)\r\n");
}

fn list_with_expensive_filter(broker: &Server, scale: Scale) {
    let (mut client, mut admin, count) = (broker.connect(), broker.connect(), scale.apply(1000));
    let channels = (0..count).map(|i| [&[b'a'; 64_000][..], &encode_id(i)].concat());
    assert_eq!(subscribe_until_rejected(&mut client, "SUBSCRIBE", channels).len(), count);
    let reply = admin.call(&["PUBSUB", "CHANNELS", &format!("*a{}b*", "?".repeat(32_000))]);
    if reply != "*0\r\n" {
        assert_is_limit_error(&reply);
    }
    admin.send(&[&b"PUBSUB"[..], b"CHANNELS", &[&b"*a?"[..], &encode_id(7), b"*"].concat()]);
    assert_eq!(get_elements(&admin.read_frame().unwrap().0).len(), 1);
}

fn match_small_prefix_groups(broker: &Server, scale: Scale) {
    let mut suffixes = Vec::from_iter((1..=8).map(|len| "?".repeat(len)));
    suffixes.push("[ -_][ -?][ -'][ -#]".into());
    let patterns = (0..).flat_map(|i| {
        suffixes.iter().map(move |suffix| [&encode_id(i), suffix.as_bytes()].concat())
    });
    let mut client = broker.connect();
    let subscribed =
        subscribe_until_rejected(&mut client, "PSUBSCRIBE", patterns.take(scale.apply(1_000_000)));
    check_publish(broker, &subscribed, &[&encode_id(7)[..], b"!!!!"].concat());
}

fn shrink_prefix_groups(broker: &Server, scale: Scale) {
    let (mut client, mut subscribed) = (broker.connect(), Vec::new());
    let name =
        |i, infix: &str, last| [&encode_id(i), infix.repeat(30).as_bytes(), &[last]].concat();
    let groups_per_batch = BATCH_SIZE / 2;
    // The last batch is omitted, because its temporary patterns would exceed the subscription
    // limit.
    for first in (0..scale.apply(500_000) - groups_per_batch).step_by(groups_per_batch) {
        let pairs = |last_bytes: [u8; 2]| {
            (first..first + groups_per_batch)
                .flat_map(move |i| last_bytes.map(|last| name(i, "?a", last)))
        };
        subscribed.extend(subscribe_until_rejected(&mut client, "PSUBSCRIBE", pairs(*b"wx")));
        let temporary = subscribe_until_rejected(&mut client, "PSUBSCRIBE", pairs(*b"yz"));
        if temporary.is_empty() {
            break;
        }
        assert_eq!(count_confirmations(&mut client, "PUNSUBSCRIBE", &temporary), temporary.len());
    }
    for last in *b"xy" {
        check_publish(broker, &subscribed, &name(7, "-a", last));
    }
}

fn add_star_after_long_patterns(broker: &Server, scale: Scale) {
    let (mut client, prefix) = (broker.connect(), format!("*{}", "[ac]????".repeat(8100)));
    subscribe_until_rejected(
        &mut client,
        "PSUBSCRIBE",
        (0..scale.apply(512)).map(|i| append_unique_class(&prefix, i)),
    );
    let _other = broker.connect_subscriber("PSUBSCRIBE", "*");
    assert_eq!(publish(broker, b"a"), 1);
}

fn churn_with_long_pattern(broker: &Server, scale: Scale) {
    let [mut client, mut other] = [(); 2].map(|()| broker.connect());
    let make_long_pattern = |wildcard_count| format!("*a*{}*", "?".repeat(wildcard_count));
    assert_is_limit_error(&client.call(&["PSUBSCRIBE", &make_long_pattern(6_500_000)]));
    subscribe_until_rejected(&mut client, "PSUBSCRIBE", [make_long_pattern(65_000).into()]);
    let mut publisher = broker.connect();
    for _ in 0..scale.apply(1000) {
        for (command_name, deliveries) in [("PSUBSCRIBE", 1), ("PUNSUBSCRIBE", 0)] {
            assert_eq!(count_confirmations(&mut other, command_name, &["*a*".into()]), 1);
            assert_eq!(publisher.call_integer(&["PUBLISH", "bab", "x"]), deliveries);
            (0..deliveries)
                .for_each(|_| assert!(other.read_reply().ends_with(b"bab\r\n$1\r\nx\r\n")));
        }
    }
}

fn subscribe_many_channels(broker: &Server, scale: Scale) {
    let (mut client, count) = (broker.connect(), scale.apply(1_000_000));
    let channels = (0..count).map(|i| i.to_string().into());
    assert_eq!(subscribe_until_rejected(&mut client, "SUBSCRIBE", channels).len(), count);
    assert_eq!(publish(broker, (count - 1).to_string().as_bytes()), 1);
    let mut admin = broker.connect();
    admin.send(&["PUBSUB", "CHANNELS"]);
    assert_eq!(get_elements(&admin.read_frame().unwrap().0).len(), count);
}
