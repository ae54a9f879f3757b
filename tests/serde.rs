//! The stored format of the `serde` feature. Users keep such data, so the fixtures must never change.

use globcast::{Glob, GlobMap, Options, StrKey};
use serde_json::{Value, from_str, json};
use testkit::check;

type Fixture = ([Glob; 3], GlobMap<String, u8>, GlobMap<Vec<u8>, u8>);

fn build_fixture() -> Fixture {
    let unsigned = Options::new().unsigned_char(true);
    (
        [Glob::new("news.*"), Glob::new_nocase("café.*"), Glob::with_options(b"\xFF*", unsigned)],
        check::build_map_with_options([("news.*".into(), 1)], unsigned.nocase(true)),
        GlobMap::from([(b"\xFF*".to_vec(), 2)]),
    )
}

#[test]
fn json_equals_the_fixture_of_0_3() {
    let text = include_str!("fixtures/serde-0.3.json");
    let loaded: Fixture = from_str(text).unwrap();
    assert_eq!(loaded, build_fixture());
    assert!(loaded.1.is_match("NEWS.tech"));
    assert_eq!(json!(loaded), from_str::<Value>(text).unwrap());
}

#[test]
fn postcard_equals_the_fixture_of_0_3() {
    let bytes = include_bytes!("fixtures/serde-0.3.postcard");
    assert_eq!(postcard::from_bytes_exact::<Fixture>(bytes).unwrap(), build_fixture());
    assert_eq!(postcard::to_vec(&build_fixture()).unwrap(), bytes);
}

#[test]
fn map_round_trips_with_any_options_and_str_keys() {
    for options in check::ALL_OPTIONS {
        let entries = (0..100).map(|id| (StrKey(format!("*:{id}:*").into_boxed_str()), id));
        let map = check::build_map_with_options(entries, options);
        assert_eq!(map, serde_json::from_value(json!(map)).unwrap());
    }
}

#[test]
fn omitted_options_take_their_defaults() {
    assert_eq!(from_str::<Glob>(r#"{"pattern": "a*"}"#).unwrap(), Glob::new("a*"));
    let text = r#"{"pattern": "a*", "options": {"nocase": true}}"#;
    assert_eq!(from_str::<Glob>(text).unwrap(), Glob::new_nocase("a*"));
    let text = r#"{"entries": [["a*", 1]]}"#;
    assert_eq!(from_str::<GlobMap<&str, u8>>(text).unwrap(), GlobMap::from([("a*", 1)]));
}

#[test]
fn deserialize_rejects_malformed_input() {
    let get_glob_error = |text| from_str::<Glob>(text).unwrap_err().to_string();
    let get_map_error = |text| from_str::<GlobMap<String, u8>>(text).unwrap_err().to_string();
    for (message, expected) in [
        (get_glob_error("7"), "expected a pattern string"),
        (get_glob_error("{}"), "missing field `pattern`"),
        (get_glob_error(r#"{"pattern": [256]}"#), "expected u8"),
        (get_glob_error(r#"{"pattern": "a", "nocase": true}"#), "unknown field `nocase`"),
        (get_glob_error(r#"{"pattern": "a", "options": {"case": 1}}"#), "unknown field `case`"),
        (get_map_error(r#"{"a*": 1}"#), "unknown field `a*`"),
        (get_map_error(r#"{"entries": [["a*", 1], ["a*", 2]]}"#), r#"duplicate pattern "a*""#),
    ] {
        assert!(message.contains(expected), "{message:?} lacks {expected:?}");
    }
}
