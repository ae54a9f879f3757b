//! The entry API, as in std.

use core::fmt;

use super::GlobMap;
use crate::index::{PatternId, SourceHash};

impl<K: AsRef<[u8]>, V> GlobMap<K, V> {
    /// Returns the entry for `pattern`, to read, insert or remove it with one lookup.
    ///
    /// Takes O(pattern length) time. Inserting has the cost and panics of [`insert`](Self::insert).
    ///
    /// ```
    /// let mut subs = globcast::GlobMap::<_, Vec<u32>>::new();
    /// subs.entry("news.*").or_default().push(1);
    /// subs.entry("news.*").or_default().push(2);
    /// assert_eq!(subs["news.*"], [1, 2]);
    /// ```
    #[inline]
    pub fn entry(&mut self, pattern: K) -> Entry<'_, K, V> {
        match self.find_id_or_hash(pattern.as_ref()) {
            Ok(id) => Entry::Occupied(OccupiedEntry { map: self, id }),
            Err(hash) => Entry::Vacant(VacantEntry { map: self, key: pattern, hash }),
        }
    }
}

/// A view of one entry of a map, occupied or vacant. See [`GlobMap::entry`].
#[derive(Debug)]
pub enum Entry<'m, K, V> {
    /// The pattern is stored.
    Occupied(OccupiedEntry<'m, K, V>),
    /// The pattern is absent.
    Vacant(VacantEntry<'m, K, V>),
}

impl<'m, K: AsRef<[u8]>, V> Entry<'m, K, V> {
    /// Returns the value, after inserting `default` if the entry is vacant.
    pub fn or_insert(self, default: V) -> &'m mut V {
        self.or_insert_with(|| default)
    }

    /// Returns the value, after inserting `default()` if the entry is vacant.
    pub fn or_insert_with(self, default: impl FnOnce() -> V) -> &'m mut V {
        self.or_insert_with_key(|_| default())
    }

    /// Returns the value, after inserting `default(&key)` if the entry is vacant.
    pub fn or_insert_with_key(self, default: impl FnOnce(&K) -> V) -> &'m mut V {
        match self {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let value = default(entry.key());
                entry.insert(value)
            }
        }
    }

    /// Sets the value and returns the entry.
    pub fn insert_entry(self, value: V) -> OccupiedEntry<'m, K, V> {
        match self {
            Entry::Occupied(mut entry) => {
                entry.insert(value);
                entry
            }
            Entry::Vacant(entry) => entry.insert_entry(value),
        }
    }

    /// Returns the value, after inserting `V::default()` if the entry is vacant.
    pub fn or_default(self) -> &'m mut V
    where
        V: Default,
    {
        self.or_insert_with(V::default)
    }
}

impl<K, V> Entry<'_, K, V> {
    /// Returns the stored key, or the lookup key if the entry is vacant.
    pub fn key(&self) -> &K {
        match self {
            Entry::Occupied(entry) => entry.key(),
            Entry::Vacant(entry) => entry.key(),
        }
    }

    /// Calls `f` with the value if the entry is occupied.
    pub fn and_modify(mut self, f: impl FnOnce(&mut V)) -> Self {
        if let Entry::Occupied(entry) = &mut self {
            f(entry.get_mut());
        }
        self
    }
}

/// A view of the entry of a stored pattern.
pub struct OccupiedEntry<'m, K, V> {
    map: &'m mut GlobMap<K, V>,
    id: PatternId,
}

impl<'m, K, V> OccupiedEntry<'m, K, V> {
    /// Returns the stored key.
    pub fn key(&self) -> &K {
        &self.map.entries[self.id].0
    }

    /// Returns the value.
    pub fn get(&self) -> &V {
        &self.map.entries[self.id].1
    }

    /// Returns a mutable reference to the value, with the lifetime of the entry's borrow.
    pub fn get_mut(&mut self) -> &mut V {
        &mut self.map.entries[self.id].1
    }

    /// Returns a mutable reference to the value, with the lifetime of the map's borrow.
    pub fn into_mut(self) -> &'m mut V {
        &mut self.map.entries[self.id].1
    }

    /// Sets the value and returns the previous value.
    pub fn insert(&mut self, value: V) -> V {
        core::mem::replace(self.get_mut(), value)
    }

    /// Removes the entry and returns its value.
    pub fn remove(self) -> V {
        self.remove_entry().1
    }

    /// Removes the entry and returns its key and value.
    pub fn remove_entry(self) -> (K, V) {
        self.map.remove_id(self.id)
    }
}

impl<K: fmt::Debug, V: fmt::Debug> fmt::Debug for OccupiedEntry<'_, K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("OccupiedEntry").field(self.key()).field(self.get()).finish()
    }
}

/// A view of the entry of an absent pattern.
pub struct VacantEntry<'m, K, V> {
    map: &'m mut GlobMap<K, V>,
    key: K,
    hash: SourceHash,
}

impl<'m, K, V> VacantEntry<'m, K, V> {
    /// Returns the key that was looked up.
    pub fn key(&self) -> &K {
        &self.key
    }

    /// Returns ownership of the key.
    pub fn into_key(self) -> K {
        self.key
    }

    /// Stores the pattern with `value`.
    ///
    /// # Panics
    ///
    /// Panics if the insertion would exceed the map's [limits](GlobMap#limits).
    #[inline]
    pub fn insert(self, value: V) -> &'m mut V
    where
        K: AsRef<[u8]>,
    {
        self.insert_entry(value).into_mut()
    }

    /// Like [`insert`](Self::insert), but returns the entry.
    #[inline]
    pub fn insert_entry(self, value: V) -> OccupiedEntry<'m, K, V>
    where
        K: AsRef<[u8]>,
    {
        let VacantEntry { map, key, hash } = self;
        let id = map.index.insert(key.as_ref(), hash);
        let entry_id = map.entries.insert((key, value));
        debug_assert_eq!(id, entry_id);
        OccupiedEntry { map, id }
    }
}

impl<K: fmt::Debug, V> fmt::Debug for VacantEntry<'_, K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("VacantEntry").field(self.key()).finish()
    }
}
