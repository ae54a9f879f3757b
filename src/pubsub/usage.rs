//! Per-client resource accounting.

use super::name::{Name, name_memory_usage};
use crate::pattern::Complexity;
use crate::store::OrderedMap;

/// One client's resource usage. See [`Registry::usage`](super::Registry::usage).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Usage {
    /// The number of subscriptions of all kinds, which
    /// [`subscriptions_per_client`](super::Limits::subscriptions_per_client) limits.
    pub subscriptions: usize,
    /// The total length of the subscribed names, which
    /// [`bytes_per_client`](super::Limits::bytes_per_client) limits.
    pub bytes: usize,
    /// The total [cost](crate::Glob::cost) of the subscribed patterns, which
    /// [`cost_per_client`](super::Limits::cost_per_client) limits.
    pub cost: usize,
    /// An estimate of the heap bytes that the subscriptions would take in a registry with no other
    /// client, excluding what client ids and values own.
    ///
    /// Every subscriber of a shared name is charged in full, so the sum over all clients can exceed
    /// [`Registry::memory_usage`](super::Registry::memory_usage). The estimate is a sum over
    /// subscriptions, so it omits the registry's fixed overhead.
    pub memory: usize,
}

/// What one subscription adds to [`Usage::cost`] and [`Usage::memory`]. The charge is stored, so
/// that unsubscribing does not compile the pattern again.
#[derive(Clone, Copy, Debug)]
pub(super) struct Charge {
    pub cost: usize,
    pub memory: usize,
}

impl Charge {
    /// `complexity` is `None` for a channel or a shard channel.
    #[inline]
    pub fn new<C, V>(name: &[u8], complexity: Option<Complexity>) -> Charge {
        /// An entry's stored hash and its hash table slot, at the average load factor.
        const LOOKUP_BYTES: usize = 20;

        let entry_bytes = size_of::<(Name, OrderedMap<C, V>)>() + size_of::<(Name, Charge)>();
        let memory = name_memory_usage(name) + entry_bytes + 2 * LOOKUP_BYTES;
        match complexity {
            None => Charge { cost: 0, memory },
            Some(complexity) => Charge {
                cost: complexity.cost(),
                memory: memory + estimate_index_memory(complexity),
            },
        }
    }
}

/// Estimates the heap bytes that one pattern adds to the index of a `GlobMap`.
fn estimate_index_memory(complexity: Complexity) -> usize {
    const BYTES_PER_PATTERN: usize = 100;
    /// An atom's entries in the atom table and the prefilter.
    const BYTES_PER_ATOM: usize = 40;

    BYTES_PER_PATTERN + BYTES_PER_ATOM * complexity.infix_count.min(1) + complexity.segment_memory
}

impl Usage {
    pub(super) const ZERO: Usage = Usage { subscriptions: 0, bytes: 0, cost: 0, memory: 0 };

    #[inline]
    pub(super) fn add(&mut self, name: &[u8], charge: Charge) {
        self.subscriptions += 1;
        self.bytes += name.len();
        self.cost += charge.cost;
        self.memory += charge.memory;
    }

    #[inline]
    pub(super) fn subtract(&mut self, name: &[u8], charge: Charge) {
        self.subscriptions -= 1;
        self.bytes -= name.len();
        self.cost -= charge.cost;
        self.memory -= charge.memory;
    }
}
