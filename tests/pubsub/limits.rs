//! Pattern costs, the default limits and changes of limits.

use globcast::pubsub::{Kind, LimitError, Limits, Registry};
use globcast::{Glob, Options};
use testkit::workloads::{FAMILIES, Workload};

/// Subscribes one client to all `patterns` under the default limits.
fn subscribe_all(patterns: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<(), LimitError> {
    let mut registry = Registry::new();
    patterns.into_iter().try_for_each(|name| registry.subscribe(&0, Kind::Pattern, name).map(drop))
}

#[test]
fn defaults_admit_a_million_literals_prefixes_or_suffixes() {
    let budget = Limits::default().cost_per_client;
    for pattern in ["user:999999", "user:999999:*", "*:device-999999"] {
        assert!(Glob::new(pattern).cost() <= budget / 1_000_000, "{pattern}");
    }
}

#[test]
fn defaults_admit_many_infixes_with_many_prefixes() {
    let prefixes = (0..400_000).map(|i| format!("user:{i}:*"));
    let infixes = (0..100_000).map(|i| format!("__keyspace@0__:*:user:{i}:*"));
    assert_eq!(subscribe_all(prefixes.chain(infixes)), Ok(()));
}

#[test]
fn defaults_admit_ten_thousand_patterns_of_any_family() {
    for family in FAMILIES {
        assert_eq!(subscribe_all(Workload::new(family, 10_000, 0, 1).patterns), Ok(()), "{family}");
    }
}

#[test]
fn glob_cost_follows_the_documented_rule_and_equals_the_charge() {
    for (pattern, expected) in [
        (String::new(), 1),
        ("a*z".into(), 1),
        ("[a]".into(), 1),
        ("?[ab]*".into(), 17),
        ("*a*b*".into(), 33),
        (format!("*{}*", "a".repeat(256)), 17),
        (format!("*{}*", "a".repeat(257)), 317),
        ("*a?*b?*".into(), 349),
        (format!("*{}?*", "a".repeat(63)), 325),
        (format!("*{}?*", "a".repeat(64)), 925),
        ("*a?*[]".into(), 1),
        ("*a".repeat(1001), 1),
    ] {
        assert_eq!(Glob::new(&pattern).cost(), expected, "{pattern}");
        let mut registry = Registry::new();
        registry.subscribe(&0, Kind::Pattern, &pattern).unwrap();
        registry.subscribe(&0, Kind::Channel, &pattern).unwrap();
        assert_eq!(registry.usage(&0).cost, expected, "{pattern}");
    }
}

#[test]
fn subscribe_refuses_patterns_that_exceed_cost_per_client() {
    for filler in ["*?".repeat(23) + "*", format!("*{}", "?".repeat(64))] {
        let build_pattern = |i: u32| {
            let id = [0, 7, 14].map(|shift| 0x80 | (i >> shift) as u8);
            [b"*[^\x01][^\x01]", filler.as_bytes(), b"[\x01", &id, b"]*"].concat()
        };
        let mut registry = Registry::new();
        let limit = registry.limits().cost_per_client;
        let first_error = (0..20_000).find_map(|i| {
            registry.subscribe(&0, Kind::Pattern, build_pattern(i)).err().map(|error| (i, error))
        });
        let (refused_index, error) = first_error.expect("the total cost exceeds cost_per_client");
        assert_eq!(error, LimitError::Cost { limit });

        assert!(
            registry.subscribe(&1, Kind::Pattern, build_pattern(refused_index)).is_ok(),
            "another client"
        );
        registry.unsubscribe_all(&0, Kind::Pattern);
        assert!(
            registry.subscribe(&0, Kind::Pattern, build_pattern(refused_index)).is_ok(),
            "a refund"
        );
    }
}

#[test]
fn defaults_refuse_long_names_and_costly_filters() {
    let too_long = "a".repeat((64 << 10) + 1);
    let costly = Glob::new(format!("*a{}b*", "?".repeat(32_000)));
    let collect_errors = |limits| {
        let mut registry = Registry::with_limits(limits);
        registry.subscribe(&0, Kind::Pattern, "*").unwrap();
        assert_eq!(registry.publish(&too_long[1..], |_, _| {}), Ok(1));
        assert!(registry.channels(Some(&Glob::new("*user:?:*[0-9]*"))).is_ok());
        [
            registry.subscribe(&0, Kind::Channel, &too_long).err(),
            registry.publish(&too_long, |_, _| {}).err(),
            registry.channels(Some(&costly)).err(),
            registry.shard_channels(Some(&costly)).err(),
        ]
    };
    let filter_error = LimitError::FilterCost { limit: Limits::default().filter_cost };
    let expected = [
        LimitError::NameLen { limit: 64 << 10 },
        LimitError::ChannelLen { limit: 64 << 10 },
        filter_error,
        filter_error,
    ];
    assert_eq!(collect_errors(Limits::default()), expected.map(Some));
    assert_eq!(collect_errors(Limits::NONE), [None; 4]);
}

#[test]
fn limit_error_names_the_field_and_its_value() {
    let limit = 7;
    for (error, expected) in [
        (LimitError::NameLen { limit }, "name length exceeds name_len (7)"),
        (
            LimitError::Subscriptions { limit },
            "subscription count exceeds subscriptions_per_client (7)",
        ),
        (LimitError::Bytes { limit }, "total name length exceeds bytes_per_client (7)"),
        (LimitError::Cost { limit }, "total pattern cost exceeds cost_per_client (7)"),
        (LimitError::ChannelLen { limit }, "channel length exceeds channel_len (7)"),
        (LimitError::FilterCost { limit }, "filter cost exceeds filter_cost (7)"),
    ] {
        assert_eq!(error.to_string(), expected);
    }
}

#[test]
fn lowered_limit_keeps_subscriptions_and_refuses_only_growth() {
    let mut registry = Registry::new();
    registry.subscribe(&0, Kind::Pattern, "*a*").unwrap();
    registry.set_limits(Limits { cost_per_client: 1, ..Limits::default() });
    assert_eq!(registry.publish("a", |_, _| {}), Ok(1));
    assert_eq!(registry.subscribe(&0, Kind::Pattern, "b*"), Err(LimitError::Cost { limit: 1 }));
    assert!(registry.subscribe(&0, Kind::Pattern, "*a*").is_ok(), "already subscribed");
    assert!(registry.subscribe(&0, Kind::Channel, "b").is_ok(), "a channel costs 0");
}

#[test]
fn registry_options_select_unsigned_char_ranges() {
    for (is_unsigned, expected) in [(false, 0), (true, 1)] {
        let mut registry = Registry::with_options(Options::new().unsigned_char(is_unsigned));
        registry.subscribe(&0, Kind::Pattern, b"[\x00-\xFF]").unwrap();
        assert_eq!(registry.publish("x", |_, _| {}), Ok(expected));
    }
}
