//! `matches_key`, `KeyRange` and `StrKey`.

mod common;

use std::borrow::{Borrow, Cow};
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::ops::RangeBounds;
use std::sync::Arc;

use allocation_counter::measure;
use bytes::Bytes;
use common::for_all;
use globcast::{Glob, GlobMap, StrKey, matches_key};
use testkit::reference;

#[test]
fn matches_key_accepts_the_empty_key_only_for_a_single_star_or_the_empty_pattern() {
    for (pattern, expected) in [("*", true), ("", true), ("**", false), (r"\*", false)] {
        assert_eq!(matches_key(pattern, ""), expected, "{pattern:?}");
    }
}

#[test]
fn matches_key_equals_matches_for_other_patterns() {
    for_all(2000, 100, |generator| {
        let style = generator.choose_style();
        let pattern = generator.generate_pattern(style);
        let key = generator.generate_subject(&pattern);
        assert_eq!(
            matches_key(&pattern, &key),
            pattern == b"*" || reference::matches(&pattern, &key)
        );
    });
}

#[test]
fn key_range_ends_at_the_successor_of_the_prefix() {
    let range = Glob::new(b"a\xFF*").key_range();
    assert_eq!(range.start_bound(), Included(&b"a\xFF"[..]));
    assert_eq!(range.end_bound(), Excluded(&b"b"[..]));
    assert_eq!(format!("{range:?}"), r#""a\xff".."b""#);
    assert_eq!(Glob::new(b"\xFF*").key_range().end_bound(), Unbounded);
}

#[test]
fn key_range_accepts_every_byte_key_type() {
    fn check_key_type<K: From<Vec<u8>> + Borrow<[u8]> + Ord>() {
        let store = BTreeSet::from(["a", "b", "b1", "c"].map(|key| K::from(key.into())));
        let found = store.range(Glob::new("b*").key_range()).map(|key| key.borrow());
        assert_eq!(Vec::<&[u8]>::from_iter(found), [&b"b"[..], b"b1"]);
    }
    check_key_type::<Vec<u8>>();
    check_key_type::<Box<[u8]>>();
    check_key_type::<Arc<[u8]>>();
    check_key_type::<Bytes>();
}

#[test]
fn starting_at_and_after_resume_a_scan_from_any_cursor() {
    const BYTES: &[u8] = b"\0ab\xFF";
    for_all(2000, 200, |generator| {
        let (glob, cursor) = (
            Glob::new(generator.generate_bytes(b"\0ab\xFF*?", 3)),
            generator.generate_bytes(BYTES, 3),
        );
        let store = BTreeSet::from_iter((0..30).map(|_| generator.generate_bytes(BYTES, 3)));
        let full_scan = store.range(glob.key_range());
        let is_selected = |key: &&Vec<u8>| glob.is_key_match(key);
        assert!(full_scan.clone().filter(is_selected).eq(store.iter().filter(is_selected)));

        let from_cursor = store.range(glob.key_range().starting_at(&cursor));
        assert!(from_cursor.eq(full_scan.clone().filter(|key| **key >= cursor)));
        let after_cursor = store.range(glob.key_range().after(&cursor));
        assert!(after_cursor.eq(full_scan.filter(|key| **key > cursor)));
    });
}

#[test]
fn str_key_matches_without_allocating_and_is_removed_by_str() {
    fn check_key_type<K: AsRef<[u8]>>(key: K) {
        let address = key.as_ref().as_ptr();
        let mut map = GlobMap::from([(key, 7)]);
        let allocations = measure(|| {
            let found = map.matches("news.tech").map(|(key, _)| key.as_ref().as_ptr());
            assert!(found.eq([address]));
        });
        assert_eq!(allocations.count_total, 0);
        assert_eq!(map.remove("news.*"), Some(7));
    }
    check_key_type(StrKey(Arc::<str>::from("news.*")));
    check_key_type(StrKey(Box::<str>::from("news.*")));
    check_key_type(StrKey(Cow::from("news.*")));
    check_key_type(StrKey(Arc::new(String::from("news.*"))));
}
