//! Iterators over all entries. They traverse the entry slab, not a hash table, so their order does
//! not reveal the hash seed.

use core::fmt;
use core::iter::FusedIterator;

use super::GlobMap;
use crate::store::{SlabId, slab};

impl<K, V> GlobMap<K, V> {
    /// Returns all entries, in arbitrary order.
    ///
    /// Takes O(1) time per entry, plus one step per 8 entries of the map's peak length.
    ///
    /// ```
    /// let subs = globcast::GlobMap::from([("a*", 1), ("b*", 2)]);
    /// assert_eq!(subs.iter().map(|(_, value)| value).sum::<i32>(), 3);
    /// ```
    pub fn iter(&self) -> Iter<'_, K, V> {
        Iter { entries: self.entries.iter() }
    }

    /// Like [`iter`](Self::iter), but yields mutable references to the values.
    pub fn iter_mut(&mut self) -> IterMut<'_, K, V> {
        IterMut { entries: self.entries.iter_mut() }
    }

    /// Returns all patterns, in the order of [`iter`](Self::iter).
    pub fn keys(&self) -> Keys<'_, K, V> {
        Keys { entries: self.entries.iter() }
    }

    /// Returns all values, in the order of [`iter`](Self::iter).
    pub fn values(&self) -> Values<'_, K, V> {
        Values { entries: self.entries.iter() }
    }

    /// Like [`values`](Self::values), but yields mutable references.
    pub fn values_mut(&mut self) -> ValuesMut<'_, K, V> {
        ValuesMut { entries: self.entries.iter_mut() }
    }

    /// Consumes the map and yields its patterns.
    pub fn into_keys(self) -> IntoKeys<K, V> {
        IntoKeys { entries: self.entries.into_iter() }
    }

    /// Consumes the map and yields its values.
    pub fn into_values(self) -> IntoValues<K, V> {
        IntoValues { entries: self.entries.into_iter() }
    }

    /// Returns an iterator that removes and yields each entry for which `predicate` returns `true`.
    ///
    /// As in std, dropping the iterator retains the unvisited entries. Has the cost of
    /// [`iter`](Self::iter) plus the removals.
    ///
    /// ```
    /// let mut subs = globcast::GlobMap::from([("a*", 1), ("b*", 2)]);
    /// assert!(subs.extract_if(|_, client| *client == 2).eq([("b*", 2)]));
    /// assert!(subs.keys().eq(&["a*"]));
    /// ```
    pub fn extract_if<F>(&mut self, predicate: F) -> ExtractIf<'_, K, V, F>
    where
        F: FnMut(&K, &mut V) -> bool,
    {
        ExtractIf { map: self, next_index: 0, predicate }
    }

    /// Empties the map immediately, and returns an iterator over the removed entries.
    pub fn drain(&mut self) -> IntoIter<K, V> {
        core::mem::replace(self, GlobMap::with_options(self.options())).into_iter()
    }
}

impl<K, V> IntoIterator for GlobMap<K, V> {
    type Item = (K, V);
    type IntoIter = IntoIter<K, V>;

    fn into_iter(self) -> IntoIter<K, V> {
        IntoIter { entries: self.entries.into_iter() }
    }
}

impl<'m, K, V> IntoIterator for &'m GlobMap<K, V> {
    type Item = (&'m K, &'m V);
    type IntoIter = Iter<'m, K, V>;

    fn into_iter(self) -> Iter<'m, K, V> {
        self.iter()
    }
}

impl<'m, K, V> IntoIterator for &'m mut GlobMap<K, V> {
    type Item = (&'m K, &'m mut V);
    type IntoIter = IterMut<'m, K, V>;

    fn into_iter(self) -> IterMut<'m, K, V> {
        self.iter_mut()
    }
}

/// The entries that are removed from a map. See [`GlobMap::extract_if`].
#[must_use = "iterators are lazy and do nothing unless consumed"]
pub struct ExtractIf<'m, K, V, F> {
    map: &'m mut GlobMap<K, V>,
    next_index: u32,
    predicate: F,
}

impl<K, V, F: FnMut(&K, &mut V) -> bool> Iterator for ExtractIf<'_, K, V, F> {
    type Item = (K, V);

    fn next(&mut self) -> Option<(K, V)> {
        loop {
            let id = self.map.entries.find_next_id(self.next_index)?;
            self.next_index = id.to_index() + 1;
            if let Some(entry) = self.map.remove_id_if(id, &mut self.predicate) {
                return Some(entry);
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.map.len()))
    }
}

impl<K, V, F: FnMut(&K, &mut V) -> bool> FusedIterator for ExtractIf<'_, K, V, F> {}

impl<K, V, F> fmt::Debug for ExtractIf<'_, K, V, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ExtractIf").finish_non_exhaustive()
    }
}

/// Defines an iterator that maps each slab entry to an item.
macro_rules! entry_iterator {
    ($doc:literal, $name:ident $(<$m:lifetime>)?, $entries:ident, |$entry:ident| -> $item:ty $body:block) => {
        #[doc = $doc]
        #[must_use = "iterators are lazy and do nothing unless consumed"]
        pub struct $name<$($m,)? K, V> {
            entries: slab::$entries<$($m,)? (K, V)>,
        }

        impl<$($m,)? K, V> Iterator for $name<$($m,)? K, V> {
            type Item = $item;

            #[inline]
            fn next(&mut self) -> Option<$item> {
                let $entry = self.entries.next()?;
                Some($body)
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                self.entries.size_hint()
            }
        }

        impl<$($m,)? K, V> Default for $name<$($m,)? K, V> {
            /// Creates an empty iterator.
            fn default() -> Self {
                $name { entries: Default::default() }
            }
        }

        impl<$($m,)? K, V> ExactSizeIterator for $name<$($m,)? K, V> {}

        impl<$($m,)? K, V> FusedIterator for $name<$($m,)? K, V> {}

        impl<$($m,)? K, V> fmt::Debug for $name<$($m,)? K, V> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).field("len", &self.len()).finish_non_exhaustive()
            }
        }
    };
}

entry_iterator!(
    "A map's entries. See [`GlobMap::iter`].",
    Iter<'m>,
    Iter,
    |entry| -> (&'m K, &'m V) { (&entry.0, &entry.1) }
);
entry_iterator!(
    "A map's entries, with mutable values. See [`GlobMap::iter_mut`].",
    IterMut<'m>,
    IterMut,
    |entry| -> (&'m K, &'m mut V) { (&entry.0, &mut entry.1) }
);
entry_iterator!(
    "A map's entries, by value. See [`GlobMap::into_iter`].",
    IntoIter,
    IntoIter,
    |entry| -> (K, V) { entry }
);
entry_iterator!("A map's patterns. See [`GlobMap::keys`].", Keys<'m>, Iter, |entry| -> &'m K {
    &entry.0
});
entry_iterator!(
    "A map's patterns, by value. See [`GlobMap::into_keys`].",
    IntoKeys,
    IntoIter,
    |entry| -> K { entry.0 }
);
entry_iterator!("A map's values. See [`GlobMap::values`].", Values<'m>, Iter, |entry| -> &'m V {
    &entry.1
});
entry_iterator!(
    "A map's values, mutable. See [`GlobMap::values_mut`].",
    ValuesMut<'m>,
    IterMut,
    |entry| -> &'m mut V { &mut entry.1 }
);
entry_iterator!(
    "A map's values, by value. See [`GlobMap::into_values`].",
    IntoValues,
    IntoIter,
    |entry| -> V { entry.1 }
);

/// Implements `Clone` without the `K: Clone` and `V: Clone` bounds that a derive would add.
macro_rules! clone_iterator {
    ($($name:ident),*) => {$(
        impl<K, V> Clone for $name<'_, K, V> {
            fn clone(&self) -> Self {
                $name { entries: self.entries.clone() }
            }
        }
    )*};
}

clone_iterator!(Iter, Keys, Values);
