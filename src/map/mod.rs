//! [`GlobMap`], with its entry API and iterators.

mod capacity;
mod covering;
mod entry;
#[cfg(feature = "internals")]
mod inspection;
mod iter;
mod matching;
mod slots;

use core::fmt;

pub use capacity::CapacityError;
pub use entry::{Entry, OccupiedEntry, VacantEntry};
pub use iter::{ExtractIf, IntoIter, IntoKeys, IntoValues, Iter, IterMut, Keys, Values, ValuesMut};
pub use matching::Matches;

use crate::index::{Index, PatternId, SourceHash};
use crate::pattern::Options;
use crate::store::Slab;

/// A map from glob patterns to values that finds all the patterns that match a subject at once.
///
/// It has the API of a `HashMap`, plus [`matches`](Self::matches),
/// [`for_each_match`](Self::for_each_match), [`is_match`](Self::is_match) and
/// [`retain_matches`](Self::retain_matches). It omits `with_capacity`, `capacity`, `reserve`,
/// `try_reserve` and `shrink_to`, because it grows incrementally and the memory for a pattern
/// depends on its tokens. It also omits `get_disjoint_mut` and the methods that select a hasher.
///
/// ```
/// let mut subs = globcast::GlobMap::new();
/// subs.insert("news.*", "ada");
/// subs.insert("*.tech", "bob");
/// subs.insert("log.[ew]*", "cy");
///
/// let mut readers: Vec<_> = subs.matches("news.tech").map(|(_, name)| *name).collect();
/// readers.sort();
/// assert_eq!(readers, ["ada", "bob"]);
/// ```
///
/// # Keys
///
/// A key is any `AsRef<[u8]>`, such as `String`, `Vec<u8>`, `Arc<[u8]>` or `Bytes`. Keys are
/// compared as bytes, not by what they match: `a*` and `a**` are two keys. Matching is
/// case-sensitive, as it is for Redis's channels and keys, unless the map came from
/// [`new_nocase`](Self::new_nocase) or [`with_options`](Self::with_options).
///
/// If a key's bytes change while it is in the map, the entry still matches as the inserted pattern.
/// [`retain`](Self::retain) can remove the entry, but a lookup by key may miss it.
///
/// # Cost
///
/// An insertion or a removal takes O(pattern length) amortized time, independent of the number of
/// patterns. Where patterns differ in their literals, matching visits only those whose literals
/// occur in the subject, but a large map adds cache misses, so a match is several times slower at a
/// million patterns than at a hundred. The [specification](crate::spec#cost) has the bounds.
/// Matching needs only `&self` and takes no lock.
///
/// # Limits
///
/// Inserting panics, and leaves the map unchanged, if the pattern is 4 GiB or longer or the map
/// already holds a billion patterns, or if its index has two billion [atoms](crate::spec#cost) and nodes.
#[derive(Clone)]
pub struct GlobMap<K, V> {
    /// Invariant: `entries` and `index` receive the same edits, so they assign the same ids.
    entries: Slab<(K, V), PatternId>,
    index: Index,
}

impl<K, V> GlobMap<K, V> {
    /// Creates an empty map, without allocating.
    ///
    /// ```
    /// assert!(globcast::GlobMap::<String, u32>::new().is_empty());
    /// ```
    pub fn new() -> Self {
        GlobMap::with_options(Options::new())
    }

    /// Like [`GlobMap::new`], in Redis's case-insensitive mode, which folds only `A` to `Z`.
    ///
    /// The mode applies only to matching. Keys are still compared as bytes.
    ///
    /// ```
    /// let mut rules = globcast::GlobMap::new_nocase();
    /// rules.extend([("news.*", 1), ("NEWS.*", 2)]);
    /// assert_eq!(rules.matches("News.Tech").count(), 2);
    /// assert_eq!(rules.get("News.*"), None);
    /// ```
    pub fn new_nocase() -> Self {
        GlobMap::with_options(Options::new().nocase(true))
    }

    /// Like [`GlobMap::new`], with the given `options` for every pattern.
    pub fn with_options(options: Options) -> Self {
        GlobMap { entries: Slab::new(), index: Index::new(options) }
    }

    /// Returns the options that the map was created with.
    pub fn options(&self) -> Options {
        self.index.options()
    }

    /// Returns whether matching is case-insensitive.
    pub fn is_nocase(&self) -> bool {
        self.options().is_nocase()
    }

    /// Returns the number of patterns, in O(1) time.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Returns whether there are no patterns, in O(1) time.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes all entries and frees their memory, at the cost of [`iter`](Self::iter). The options
    /// are unchanged.
    pub fn clear(&mut self) {
        drop(self.drain());
    }

    /// Retains only the entries for which `predicate` returns `true`, at the cost of
    /// [`iter`](Self::iter) plus the removals.
    ///
    /// ```
    /// let mut subs = globcast::GlobMap::from([("a*", vec![1]), ("b*", vec![1, 2])]);
    /// subs.retain(|_, clients| {
    ///     clients.retain(|&client| client != 1);
    ///     !clients.is_empty()
    /// });
    /// assert!(subs.keys().eq(&["b*"]));
    /// ```
    pub fn retain(&mut self, mut predicate: impl FnMut(&K, &mut V) -> bool) {
        self.extract_if(|key, value| !predicate(key, value)).for_each(drop);
    }

    /// Releases unused capacity, and clears the index's stale filter data for removed patterns.
    /// Takes about as long as inserting every pattern. An empty map then has no allocation.
    pub fn shrink_to_fit(&mut self) {
        self.entries.shrink_to_fit();
        self.index.shrink_to_fit();
    }

    #[inline]
    fn remove_id(&mut self, id: PatternId) -> (K, V) {
        self.index.remove(id);
        self.entries.remove(id)
    }

    /// Removes and returns entry `id` if `predicate` returns `true` for it.
    fn remove_id_if(
        &mut self,
        id: PatternId,
        predicate: impl FnOnce(&K, &mut V) -> bool,
    ) -> Option<(K, V)> {
        let (key, value) = &mut self.entries[id];
        predicate(key, value).then(|| self.remove_id(id))
    }
}

impl<K: AsRef<[u8]>, V> GlobMap<K, V> {
    /// Sets the value of `pattern` and returns the previous value. As in std, an existing key is
    /// not replaced.
    ///
    /// Takes O(pattern length) amortized time, however many patterns are stored.
    ///
    /// ```
    /// let mut subs = globcast::GlobMap::new();
    /// assert_eq!(subs.insert("orders.*", 1), None);
    /// assert_eq!(subs.insert("orders.*", 2), Some(1));
    /// ```
    ///
    /// # Panics
    ///
    /// Panics if the insertion would exceed the map's [limits](Self#limits).
    pub fn insert(&mut self, pattern: K, value: V) -> Option<V> {
        match self.entry(pattern) {
            Entry::Occupied(mut entry) => Some(entry.insert(value)),
            Entry::Vacant(entry) => {
                entry.insert(value);
                None
            }
        }
    }

    /// Removes `pattern` and returns its value, or `None` if it was absent.
    ///
    /// Takes O(pattern length) amortized time, however many patterns are stored.
    ///
    /// ```
    /// let mut subs = globcast::GlobMap::from([("orders.*", 7)]);
    /// assert_eq!(subs.remove("orders.1"), None); // Removal never globs.
    /// assert_eq!(subs.remove("orders.*"), Some(7));
    /// ```
    pub fn remove(&mut self, pattern: impl AsRef<[u8]>) -> Option<V> {
        self.remove_entry(pattern).map(|(_, value)| value)
    }

    /// Like [`remove`](Self::remove), but also returns the stored key.
    pub fn remove_entry(&mut self, pattern: impl AsRef<[u8]>) -> Option<(K, V)> {
        self.find_id(pattern.as_ref()).map(|id| self.remove_id(id))
    }

    /// Returns the value of exactly this pattern, in O(pattern length) time.
    ///
    /// ```
    /// let subs = globcast::GlobMap::from([("a*", 1)]);
    /// assert_eq!(subs.get("a*"), Some(&1));
    /// assert_eq!(subs.get("ab"), None); // To glob, use `matches`.
    /// ```
    pub fn get(&self, pattern: impl AsRef<[u8]>) -> Option<&V> {
        self.get_key_value(pattern).map(|(_, value)| value)
    }

    /// Like [`get`](Self::get), but also returns the stored key.
    pub fn get_key_value(&self, pattern: impl AsRef<[u8]>) -> Option<(&K, &V)> {
        let (key, value) = &self.entries[self.find_id(pattern.as_ref())?];
        Some((key, value))
    }

    /// Like [`get`](Self::get), but returns a mutable reference.
    pub fn get_mut(&mut self, pattern: impl AsRef<[u8]>) -> Option<&mut V> {
        self.find_id(pattern.as_ref()).map(|id| &mut self.entries[id].1)
    }

    /// Returns whether exactly this pattern is stored, in O(pattern length) time.
    pub fn contains_key(&self, pattern: impl AsRef<[u8]>) -> bool {
        self.find_id(pattern.as_ref()).is_some()
    }

    #[inline]
    fn find_id(&self, pattern: &[u8]) -> Option<PatternId> {
        self.find_id_or_hash(pattern).ok()
    }

    #[inline]
    fn find_id_or_hash(&self, pattern: &[u8]) -> Result<PatternId, SourceHash> {
        self.index.find(pattern, |id| self.entries[id].0.as_ref() == pattern)
    }
}

impl<K, V> Default for GlobMap<K, V> {
    fn default() -> Self {
        GlobMap::new()
    }
}

impl<K: fmt::Debug, V: fmt::Debug> fmt::Debug for GlobMap<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

impl<K: AsRef<[u8]>, V: PartialEq> PartialEq for GlobMap<K, V> {
    fn eq(&self, other: &Self) -> bool {
        (self.len(), self.options()) == (other.len(), other.options())
            && self.iter().all(|(key, value)| other.get(key) == Some(value))
    }
}

impl<K: AsRef<[u8]>, V: Eq> Eq for GlobMap<K, V> {}

impl<K: AsRef<[u8]>, V, Q: AsRef<[u8]> + ?Sized> core::ops::Index<&Q> for GlobMap<K, V> {
    type Output = V;

    /// Like [`GlobMap::get`], but panics if the pattern is absent.
    fn index(&self, pattern: &Q) -> &V {
        let pattern = pattern.as_ref();
        self.get(pattern)
            .unwrap_or_else(|| panic!("no entry found for pattern \"{}\"", pattern.escape_ascii()))
    }
}

impl<K: AsRef<[u8]>, V> Extend<(K, V)> for GlobMap<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        for (pattern, value) in entries {
            self.insert(pattern, value);
        }
    }
}

impl<K: AsRef<[u8]>, V> FromIterator<(K, V)> for GlobMap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = GlobMap::new();
        map.extend(entries);
        map
    }
}

impl<K: AsRef<[u8]>, V, const N: usize> From<[(K, V); N]> for GlobMap<K, V> {
    fn from(entries: [(K, V); N]) -> Self {
        entries.into_iter().collect()
    }
}
