//! The traits of the registry's iterators.

use std::fmt::Debug;

use globcast::Glob;
use globcast::pubsub::{Channels, Clients, Kind, Names, Registry, Subscribers, Subscriptions};

/// Implements neither `Clone`, `Debug` nor `Default`.
struct Opaque;

fn count_default_items<I: Iterator + Clone + Default + Send + Sync>() -> usize {
    I::default().count()
}

#[test]
fn default_iterators_are_empty_for_any_client_type() {
    assert_eq!(count_default_items::<Names<'_, Opaque, Opaque>>(), 0);
    assert_eq!(count_default_items::<Channels<'_, '_, Opaque, Opaque>>(), 0);
    assert_eq!(count_default_items::<Clients<'_, Opaque>>(), 0);
    assert_eq!(count_default_items::<Subscribers<'_, Opaque, Opaque>>(), 0);
    assert_eq!(count_default_items::<Subscriptions<'_>>(), 0);
}

#[test]
fn debug_lists_the_remaining_items() {
    fn format_after_first(mut items: impl Iterator + Debug) -> String {
        items.next();
        format!("{items:?}")
    }
    let mut registry = Registry::new();
    for (client, name) in [(1, "a"), (1, "ab"), (2, "a"), (2, "b\n")] {
        registry.subscribe(&client, Kind::Channel, name).unwrap();
        registry.subscribe(&client, Kind::Pattern, name).unwrap();
    }
    assert_eq!(format_after_first(registry.names(Kind::Pattern)), r#"["ab", "b\n"]"#);
    assert_eq!(format_after_first(registry.channels(Some(&Glob::new("a*"))).unwrap()), r#"["ab"]"#);
    assert_eq!(format_after_first(registry.subscriptions(&1, Kind::Channel)), r#"["ab"]"#);
    assert_eq!(format_after_first(registry.clients()), "[2]");
    assert_eq!(format_after_first(registry.subscribers(Kind::Channel, "a")), "{2: ()}");
}
