//! A map's capacity limits and memory usage.

use core::fmt;

use super::{Entry, GlobMap};

impl<K, V> GlobMap<K, V> {
    /// Returns the heap bytes that the map has allocated, in O(1) time.
    ///
    /// The result includes `size_of` each key and value. It excludes the heap that keys and values
    /// own, and the allocator's overhead.
    ///
    /// ```
    /// let mut subs = globcast::GlobMap::new();
    /// assert_eq!(subs.memory_usage(), 0);
    /// subs.insert("news.*", 1);
    /// assert!(subs.memory_usage() > 0);
    /// ```
    pub fn memory_usage(&self) -> usize {
        self.entries.memory_usage() + self.index.memory_usage()
    }
}

impl<K: AsRef<[u8]>, V> GlobMap<K, V> {
    /// Like [`insert`](Self::insert), but returns an error instead of panicking.
    ///
    /// ```
    /// let mut subs = globcast::GlobMap::new();
    /// assert_eq!(subs.checked_insert("orders.*", 1), Ok(None));
    /// assert_eq!(subs.checked_insert("orders.*", 2), Ok(Some(1)));
    /// ```
    ///
    /// # Errors
    ///
    /// Returns a [`CapacityError`], drops `pattern` and `value`, and leaves the map unchanged if a
    /// new entry would exceed the map's [limits](Self#limits).
    pub fn checked_insert(&mut self, pattern: K, value: V) -> Result<Option<V>, CapacityError> {
        if u32::try_from(pattern.as_ref().len()).is_err() {
            return Err(CapacityError::PatternTooLong);
        }
        let is_full = self.index.is_full();
        match self.entry(pattern) {
            Entry::Occupied(mut entry) => Ok(Some(entry.insert(value))),
            Entry::Vacant(_) if is_full => Err(CapacityError::MapFull),
            Entry::Vacant(entry) => {
                entry.insert(value);
                Ok(None)
            }
        }
    }
}

/// The error of [`GlobMap::checked_insert`]: an entry exceeds the map's [limits](GlobMap#limits).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CapacityError {
    /// The pattern is 4 GiB or longer.
    PatternTooLong,
    /// The map has reached its maximum number of patterns, or of atoms and nodes.
    MapFull,
}

impl fmt::Display for CapacityError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PatternTooLong => write!(f, "pattern length exceeds {} bytes", u32::MAX),
            Self::MapFull => f.write_str("map has its maximum number of patterns or atoms"),
        }
    }
}

impl core::error::Error for CapacityError {}
