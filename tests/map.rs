//! `GlobMap`'s API.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use globcast::{Entry, Glob, GlobMap, Matches};
use testkit::check::{self, sorted};
use testkit::workloads::Workload;

#[test]
fn matches_counts_the_deliveries_that_redis_makes() {
    let map = GlobMap::from(["news.*", "h?llo", "log.[ew]*", "raw.[^x]"].map(|p| (p, ())));
    for (channel, deliveries) in [
        ("news.sports", 1),
        ("news.", 1),
        ("news.a.b", 1),
        ("newsflash", 0),
        ("hello", 1),
        ("hallo", 1),
        ("heello", 0),
        ("log.error", 1),
        ("log.info", 0),
        ("raw.a", 1),
        ("raw.x", 0),
    ] {
        assert_eq!(map.matches(channel).count(), deliveries, "{channel}");
    }
}

#[test]
fn public_types_are_send_and_sync() {
    fn assert_traits<T: Send + Sync + Unpin + std::panic::RefUnwindSafe>() {}
    assert_traits::<Glob>();
    assert_traits::<GlobMap<Arc<[u8]>, Vec<u32>>>();
    assert_traits::<Matches<'_, '_, String, u32>>();
}

#[test]
fn matches_iterator_takes_at_most_1_kb() {
    assert!(size_of::<Matches<'_, '_, String, u32>>() <= 1000);
}

#[test]
fn iterators_yield_every_entry_with_an_exact_len() {
    let entries = Vec::from_iter((0..2500).map(|i| (format!("{i:04}*"), i)));
    let mut map: GlobMap<_, _> = entries.iter().cloned().collect();
    let (keys, values): (Vec<_>, Vec<_>) = entries.iter().cloned().unzip();

    assert_eq!(sorted(map.iter().map(|(key, &value)| (key.clone(), value))), entries);
    assert_eq!(sorted(map.keys().cloned()), keys);
    assert_eq!(sorted(map.clone().into_keys()), keys);
    assert_eq!(sorted(map.clone().into_values()), values);
    let mut remaining = map.values();
    remaining.nth(1500);
    assert_eq!((remaining.len(), remaining.clone().count()), (999, 999));

    map.values_mut().for_each(|value| *value += 2);
    (&mut map).into_iter().for_each(|(_, value)| *value -= 1);
    *map.get_mut("0007*").unwrap() = 0;
    assert_eq!((map["0007*"], map["0008*"]), (0, 9));
    assert_eq!(map.drain().len(), 2500);
    assert!(map.is_empty() && !map.is_match("0007"));
}

#[test]
fn entry_and_insert_treat_keys_as_std_does() {
    let mut map = GlobMap::new();
    let first = Arc::<[u8]>::from(&b"a*"[..]);
    assert_eq!(
        *map.entry(first.clone()).and_modify(|n| *n += 1).or_insert_with_key(|key| key.len()),
        2
    );
    assert_eq!(*map.entry(first.clone()).and_modify(|n| *n += 1).or_insert(0), 3);
    assert_eq!(map.insert(Arc::from(&b"a*"[..]), 4), Some(3));
    assert!(Arc::ptr_eq(map.get_key_value("a*").unwrap().0, &first), "the first key stays");
    assert!(map.contains_key("a*") && !map.contains_key("a**"));

    let Entry::Vacant(vacant) = map.entry(Arc::from(&b"b"[..])) else { panic!("`b` is absent") };
    assert_eq!(*vacant.into_key(), *b"b");
    assert_ne!(map, GlobMap::from([(first.clone(), 5)]));
    assert_ne!(GlobMap::new(), map);
    assert_eq!(map.remove_entry("a*"), Some((first, 4)));
}

#[test]
fn debug_shows_patterns_and_values() {
    let mut map = GlobMap::from([("a*", 1)]);
    assert_eq!(format!("{map:?} {:?}", map.matches("ab")), r#"{"a*": 1} [("a*", 1)]"#);
    assert_eq!(format!("{:?}", map.entry("b")), r#"Vacant(VacantEntry("b"))"#);
    assert_eq!(format!("{:?}", Glob::new(b"a\xFF\n*")), r#"Glob("a\xff\n*")"#);
    assert_eq!(format!("{:?}", Glob::new_nocase("a")), r#"Glob("a", nocase)"#);
}

#[test]
fn glob_eq_compares_source_and_case_mode() {
    let same = [Glob::from("a*"), b"a*".into(), String::from("a*").into(), "a*".parse().unwrap()];
    let others = [Glob::new("a**"), Glob::new_nocase("a*")];
    assert!(others.iter().all(|other| *other != same[0]));
    assert_eq!(std::collections::HashSet::<_>::from_iter(same.iter().chain(&others)).len(), 3);
    assert_eq!(same[0].as_bytes(), b"a*");
}

#[test]
fn panicking_closure_leaves_the_map_consistent() {
    fn keep_even_until_20<K>(_: &K, value: &mut u32) -> bool {
        assert_ne!(*value, 20);
        value.is_multiple_of(2)
    }
    let operations: [fn(&mut GlobMap<String, u32>); 3] = [
        |map| map.retain(keep_even_until_20),
        |map| map.retain_matches("a".repeat(50), keep_even_until_20),
        |map| _ = map.entry("b*".into()).or_insert_with(|| panic!()),
    ];
    for operation in operations {
        let mut map = (0..40).map(|i| (format!("*{}*", "a".repeat(i as usize + 1)), i)).collect();
        assert!(catch_unwind(AssertUnwindSafe(|| operation(&mut map))).is_err());
        map.check_invariants();
        map.insert("b*".into(), 0);
        assert_eq!(check::map_against_reference(&map, &[b'b'; 9]), 1);
        assert_eq!(check::map_against_reference(&map, &[b'a'; 50]), map.len() - 1);
    }
}

#[test]
fn mutated_key_leaves_the_map_consistent() {
    struct MutableKey<'a>(Cell<&'a str>);
    impl AsRef<[u8]> for MutableKey<'_> {
        fn as_ref(&self) -> &[u8] {
            self.0.get().as_bytes()
        }
    }
    let patterns = Workload::new("mixed", 200, 0, 1).patterns;
    let entries = || patterns.iter().map(|pattern| (MutableKey(Cell::new(pattern)), pattern));
    let mut map: GlobMap<_, _> = entries().collect();
    map.keys().for_each(|key| key.0.set("*"));

    assert!(!map.is_match("unrelated"), "patterns go on matching as they did");
    map.extend(entries());
    map.shrink_to_fit();
    map.check_invariants();
    map.retain(|key, _| key.0.get() != "*");
    map.check_invariants();
    assert!(patterns.iter().all(|pattern| map.remove(pattern) == Some(pattern)));
    assert!(map.is_empty());
}

#[test]
fn clone_drain_and_clear_keep_the_case_mode() {
    let mut map = check::build_map([("news", 1), ("NEWS", 2), ("*.Tech*", 3)], true);
    assert_eq!((map.get("News"), map.matches("nEWS").count()), (None, 2));
    assert_eq!((map.remove("news"), map.clone().matches("nEWS").count()), (Some(1), 1));
    assert_ne!(map, map.clone().into_iter().collect());
    assert_eq!(map.drain().len(), 2);
    assert_eq!(*map.entry("a*").insert_entry(4).get(), 4);
    assert_eq!(map.entry("a*").insert_entry(5).remove_entry(), ("a*", 5));
    map.clear();
    assert!(map.is_nocase());
}
