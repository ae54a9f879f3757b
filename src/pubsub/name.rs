//! Subscription names and kinds.

/// A channel or a pattern. All subscribers of a name share one allocation, so cloning is cheap.
pub type Name = alloc::sync::Arc<[u8]>;

/// Returns the size of `name`'s allocation: two reference counts, the bytes and padding.
#[inline]
pub(super) fn name_memory_usage(name: &[u8]) -> usize {
    size_of::<[usize; 2]>() + name.len().next_multiple_of(align_of::<usize>())
}

/// The kind of a subscription. A client can subscribe to the same name once per kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// SUBSCRIBE: receives messages that are published to exactly this name.
    Channel,
    /// PSUBSCRIBE: receives messages that are published to any channel that this pattern matches.
    Pattern,
    /// SSUBSCRIBE: receives messages that SPUBLISH sends to exactly this name.
    Shard,
}

impl Kind {
    pub(super) const ALL: [Kind; 3] = [Kind::Channel, Kind::Pattern, Kind::Shard];
}
