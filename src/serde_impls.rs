//! `Serialize` and `Deserialize` for the public types. The crate-level documentation specifies the format.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::map::CapacityError;
use crate::{Glob, GlobMap, Options};

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Options", expecting = "glob options", default, deny_unknown_fields)]
struct OptionsFields {
    nocase: bool,
    unsigned_char: bool,
}

impl Serialize for Options {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        OptionsFields { nocase: self.is_nocase(), unsigned_char: self.is_unsigned_char() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Options {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Options, D::Error> {
        let OptionsFields { nocase, unsigned_char } = Deserialize::deserialize(deserializer)?;
        Ok(Options::new().nocase(nocase).unsigned_char(unsigned_char))
    }
}

/// A pattern's bytes. Human-readable formats get a string, or integers if it is not UTF-8.
struct Pattern<'p>(Cow<'p, [u8]>);

impl Serialize for Pattern<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match str::from_utf8(&self.0) {
            _ if !serializer.is_human_readable() => serializer.serialize_bytes(&self.0),
            Ok(text) => serializer.serialize_str(text),
            // Some text formats reject `serialize_bytes`, or encode it as a base64 string.
            Err(_) => serializer.collect_seq(self.0.iter()),
        }
    }
}

impl<'de> Deserialize<'de> for Pattern<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = if deserializer.is_human_readable() {
            deserializer.deserialize_any(PatternVisitor)
        } else {
            deserializer.deserialize_byte_buf(PatternVisitor)
        };
        Ok(Pattern(bytes?.into()))
    }
}

struct PatternVisitor;

impl<'de> Visitor<'de> for PatternVisitor {
    type Value = Vec<u8>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a pattern as a string or an array of bytes")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Vec<u8>, E> {
        Ok(text.into())
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
        Ok(bytes.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, bytes: A) -> Result<Vec<u8>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(bytes))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Glob", expecting = "a glob", deny_unknown_fields)]
struct GlobFields<'p> {
    pattern: Pattern<'p>,
    #[serde(default)]
    options: Options,
}

impl Serialize for Glob {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (pattern, options) = (self.as_bytes(), self.options());
        match str::from_utf8(pattern) {
            Ok(text) if serializer.is_human_readable() && options == Options::new() => {
                serializer.serialize_str(text)
            }
            _ => GlobFields { pattern: Pattern(pattern.into()), options }.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Glob {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Glob, D::Error> {
        let GlobFields { pattern: Pattern(pattern), options } = if deserializer.is_human_readable()
        {
            deserializer.deserialize_any(GlobVisitor)?
        } else {
            GlobFields::deserialize(deserializer)?
        };
        if u32::try_from(pattern.len()).is_err() {
            return Err(Error::custom(CapacityError::PatternTooLong));
        }
        Ok(Glob::with_options(pattern, options))
    }
}

struct GlobVisitor;

impl<'de> Visitor<'de> for GlobVisitor {
    type Value = GlobFields<'static>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a pattern string, or a map with `pattern` and `options`")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(GlobFields { pattern: Pattern(Vec::from(text).into()), options: Options::new() })
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        GlobFields::deserialize(MapAccessDeserializer::new(fields))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "GlobMap", expecting = "a glob map", deny_unknown_fields)]
struct MapFields<K, V> {
    #[serde(default)]
    options: Options,
    entries: Vec<(K, V)>,
}

impl<K: Serialize, V: Serialize> Serialize for GlobMap<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        MapFields { options: self.options(), entries: self.iter().collect() }.serialize(serializer)
    }
}

impl<'de, K, V> Deserialize<'de> for GlobMap<K, V>
where
    K: Deserialize<'de> + AsRef<[u8]>,
    V: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let MapFields::<K, V> { options, entries } = Deserialize::deserialize(deserializer)?;
        let mut map = GlobMap::with_options(options);
        for (key, value) in entries {
            if map.contains_key(&key) {
                let pattern = key.as_ref().escape_ascii();
                return Err(Error::custom(format_args!("duplicate pattern \"{pattern}\"")));
            }
            map.checked_insert(key, value).map_err(Error::custom)?;
        }
        Ok(map)
    }
}
