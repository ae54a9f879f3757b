//! Hashing.

use core::hash::{BuildHasher, Hash, Hasher};
use foldhash::fast::SeedableRandomState;

/// A hash function that differs from map to map.
#[derive(Clone)]
pub(crate) struct Seed(SeedableRandomState);

impl Seed {
    /// A placeholder for an empty table. The process's first random seed allocates, and an empty
    /// map must not.
    pub fn unset() -> Seed {
        Seed(SeedableRandomState::fixed())
    }

    pub fn random() -> Seed {
        Seed(SeedableRandomState::random())
    }

    #[inline(always)]
    pub fn hash(&self, value: impl Hash) -> u64 {
        self.0.hash_one(value)
    }

    #[inline]
    pub fn hasher(&self) -> impl Hasher {
        self.0.build_hasher()
    }

    /// Returns a hash of `bytes` for an [`IdTable`](super::IdTable).
    #[inline]
    pub fn hash_bytes(&self, bytes: &[u8]) -> u32 {
        let mut hasher = self.hasher();
        hasher.write(bytes);
        hasher.finish() as u32
    }
}

/// Expands `value` to the 64 bits of hash that a table uses.
///
/// It has no seed, so `value` must be a seeded hash already, or a slab id. Slab ids are dense, which
/// leaves a client few collisions to choose from.
#[inline(always)]
pub(crate) fn mix_hash(value: u32) -> u64 {
    let product = u64::from(value).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    product ^ product >> 29
}
