//! A hash map whose entries are stored in a vector.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::hash::Hash;
use core::iter::Chain;
use core::ops::{Index, IndexMut};
use core::{array, fmt, mem, slice};

use super::{Counted, IdTable, Pages, Seed, pages, vec_memory_usage};

/// The maximum length of an [`OrderedMap::Linear`].
const MAX_LINEAR_LEN: usize = 4;
/// The length at which `Hashed` reverts to `Linear`. The gap to [`MAX_LINEAR_LEN`] keeps alternating
/// insertions and removals from rebuilding the hash table each time.
const REVERT_LEN: usize = 2;

pub(crate) type Iter<'a, K, V> = Counted<Chain<slice::Iter<'a, (K, V)>, pages::Iter<'a, (K, V)>>>;

/// A map with dense indices in insertion order, like `IndexMap` with `swap_remove`.
///
/// Iteration takes O(1) time per entry, and its order does not depend on the hash seed.
///
/// Panic safety: `K::hash` and `K::eq` run only before a mutation begins, and no method drops a
/// stored key or value.
#[derive(Clone)]
pub(crate) enum OrderedMap<K, V> {
    /// Needs no allocation. Most names have one subscriber, and most clients one name of each kind.
    Single((K, V)),
    Linear(Vec<(K, V)>),
    Hashed(Box<HashedEntries<K, V>>),
}

/// Invariant: `hashes[i]` is the hash of the key of `entries[i]`, and `indices` maps it to `i`.
#[derive(Clone)]
pub(crate) struct HashedEntries<K, V> {
    entries: Pages<(K, V)>,
    /// Separate from `entries`, so that iteration does not load the hashes.
    hashes: Pages<u32>,
    indices: IdTable,
    seed: Seed,
}

impl<K, V> OrderedMap<K, V> {
    pub const fn new() -> Self {
        Self::Linear(Vec::new())
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Single(_) => 1,
            Self::Linear(entries) => entries.len(),
            Self::Hashed(hashed) => hashed.indices.len(),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Linear(entries) if entries.is_empty())
    }

    /// Returns the map's heap bytes, excluding what its keys and values own, in O(1) time.
    #[inline]
    pub fn memory_usage(&self) -> usize {
        match self {
            Self::Single(_) => 0,
            Self::Linear(entries) => vec_memory_usage(entries),
            Self::Hashed(hashed) => hashed.memory_usage(),
        }
    }

    #[inline]
    pub fn iter(&self) -> Iter<'_, K, V> {
        let (unpaged, paged) = match self {
            Self::Single(entry) => (slice::from_ref(entry), pages::Iter::default()),
            Self::Linear(entries) => (&entries[..], pages::Iter::default()),
            Self::Hashed(hashed) => (&[][..], hashed.entries.iter()),
        };
        Counted::new(unpaged.iter().chain(paged), self.len())
    }

    #[inline]
    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        Some(&self[self.get_index_of(key)?].1)
    }

    #[inline(always)]
    pub fn get_index_of<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<u32>
    where
        K: Borrow<Q>,
    {
        let eq = |entry: &(K, V)| entry.0.borrow() == key;
        match self {
            Self::Single(entry) => eq(entry).then_some(0),
            Self::Linear(entries) => entries.iter().position(eq).map(|index| index as u32),
            Self::Hashed(hashed) => {
                hashed.indices.find(hash_key(&hashed.seed, key), |index| eq(&hashed.entries[index]))
            }
        }
    }

    /// Appends an entry and returns its index. `key` must be absent.
    pub fn push(&mut self, key: K, value: V) -> u32
    where
        K: Hash,
    {
        let index = u32::try_from(self.len()).expect("an OrderedMap holds at most 2^32 entries");
        let entry = (key, value);
        match self {
            Self::Single(_) => *self = Self::Linear(alloc::vec![self.swap_remove(0), entry]),
            Self::Linear(entries) if entries.is_empty() => *self = Self::Single(entry),
            Self::Linear(entries) if entries.len() < MAX_LINEAR_LEN => entries.push(entry),
            Self::Linear(entries) => {
                *self = Self::Hashed(HashedEntries::drain_from(entries, entry))
            }
            Self::Hashed(hashed) => hashed.push(hash_key(&hashed.seed, &entry.0), entry),
        }
        index
    }

    /// Removes the entry at `index` and moves the last entry to `index`.
    #[inline]
    pub fn swap_remove(&mut self, index: u32) -> (K, V) {
        if let Self::Hashed(hashed) = self
            && hashed.indices.len() > REVERT_LEN + 1
        {
            return hashed.swap_remove(index);
        }
        let mut entries = match mem::take(self) {
            Self::Single(entry) => return entry,
            Self::Linear(entries) => entries,
            Self::Hashed(hashed) => hashed.entries.into_vec(),
        };
        let removed = entries.swap_remove(index as usize);
        *self =
            <[_; 1]>::try_from(entries).map_or_else(Self::Linear, |[entry]| Self::Single(entry));
        removed
    }
}

#[inline]
fn hash_key(seed: &Seed, key: impl Hash) -> u32 {
    seed.hash(key) as u32
}

impl<K, V> HashedEntries<K, V> {
    /// Moves the `MAX_LINEAR_LEN` items of `entries`, then `last`, into a new table. Leaves `entries`
    /// unchanged if `K::hash` panics.
    fn drain_from(entries: &mut Vec<(K, V)>, last: (K, V)) -> Box<Self>
    where
        K: Hash,
    {
        let seed = Seed::random();
        let hashes: [u32; MAX_LINEAR_LEN + 1] =
            array::from_fn(|index| hash_key(&seed, &entries.get(index).unwrap_or(&last).0));
        let (pages, indices) = (Pages::new(), IdTable::new());
        let mut hashed = HashedEntries { entries: pages, hashes: Pages::new(), indices, seed };
        for (hash, entry) in hashes.into_iter().zip(entries.drain(..).chain([last])) {
            hashed.push(hash, entry);
        }
        Box::new(hashed)
    }

    #[inline]
    fn memory_usage(&self) -> usize {
        size_of::<Self>()
            + self.entries.memory_usage()
            + self.hashes.memory_usage()
            + self.indices.memory_usage()
    }

    #[inline]
    fn push(&mut self, hash: u32, entry: (K, V)) {
        self.indices.insert(hash, self.indices.len() as u32);
        self.hashes.push(hash);
        self.entries.push(entry);
    }

    fn swap_remove(&mut self, index: u32) -> (K, V) {
        self.indices.remove(self.hashes.swap_remove(index), index);
        let last_index = self.indices.len() as u32;
        if index != last_index {
            self.indices.renumber(self.hashes[index], last_index, index);
        }
        self.entries.swap_remove(index)
    }
}

impl<K, V> Index<u32> for OrderedMap<K, V> {
    type Output = (K, V);

    #[inline]
    fn index(&self, index: u32) -> &(K, V) {
        match self {
            Self::Single(entry) => entry,
            Self::Linear(entries) => &entries[index as usize],
            Self::Hashed(hashed) => &hashed.entries[index],
        }
    }
}

/// The caller must not modify the key.
impl<K, V> IndexMut<u32> for OrderedMap<K, V> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut (K, V) {
        match self {
            Self::Single(entry) => entry,
            Self::Linear(entries) => &mut entries[index as usize],
            Self::Hashed(hashed) => &mut hashed.entries[index],
        }
    }
}

impl<K, V> Default for OrderedMap<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: fmt::Debug, V: fmt::Debug> fmt::Debug for OrderedMap<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter().map(|(key, value)| (key, value))).finish()
    }
}

#[cfg(test)]
mod tests {
    use allocation_counter::measure;

    use super::*;

    /// A `Vec` has no seed, so this also shows that the order does not depend on the seed.
    #[test]
    fn push_and_swap_remove_match_vec() {
        let mut rng = fastrand::Rng::with_seed(1);
        for key_count in [2, 6, 10, 3000] {
            let (mut map, mut model) = (OrderedMap::new(), Vec::<(u32, u32)>::new());
            for value in 0..10_000 {
                let key = rng.u32(..key_count);
                let index = model.iter().position(|entry| entry.0 == key);
                assert_eq!(map.get_index_of(&key), index.map(|index| index as u32));
                if let Some(index) = index {
                    assert_eq!(map.swap_remove(index as u32), model.swap_remove(index));
                } else {
                    assert_eq!(map.push(key, value) as usize, model.len());
                    model.push((key, value));
                }
                assert_eq!((map.iter().len(), map.is_empty()), (model.len(), model.is_empty()));
                assert!(map.iter().eq(&model));
            }
            assert!(map.iter().rev().eq(model.iter().rev()));
        }
    }

    #[test]
    fn memory_usage_equals_the_allocated_bytes() {
        // The first random seed of a process allocates.
        Seed::random();
        let (mut map, mut allocated) = (OrderedMap::new(), 0);
        for target_len in [700, 200, 3000, 2, 20_000, 1] {
            while map.len() != target_len {
                let edit = || match map.len() {
                    len if len < target_len => _ = map.push(len, ()),
                    len => _ = map.swap_remove(len as u32 - 1),
                };
                allocated += measure(edit).bytes_current;
                assert_eq!(map.memory_usage() as i64, allocated, "len {}", map.len());
            }
        }
        assert_eq!(allocated, 0, "a single entry is stored inline");
    }
}
