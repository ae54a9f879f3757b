//! Per-client limits and their errors.

use core::fmt;

use super::usage::Usage;
use crate::Glob;

/// Limits on the memory and the work that one client can demand of a [`Registry`](super::Registry).
///
/// ```
/// use globcast::pubsub::{Kind, LimitError, Limits, Registry};
///
/// let mut registry = Registry::with_limits(Limits { name_len: 4, ..Limits::default() });
/// let result = registry.subscribe(&1, Kind::Channel, "orders");
/// assert_eq!(result, Err(LimitError::NameLen { limit: 4 }));
/// ```
///
/// # Cost
///
/// A pattern or a filter is charged its [`Glob::cost`]. Channels cost 0. The
/// [specification](crate::spec#what-the-default-limits-bound) gives the worst cases under the defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limits {
    /// The maximum length of a subscribed name or a filter, in bytes. The default is 64 KiB.
    pub name_len: usize,
    /// The maximum number of a client's subscriptions, of all kinds. The default is 1,000,000.
    pub subscriptions_per_client: usize,
    /// The maximum total length of a client's names, in bytes. The default is 64 MiB.
    pub bytes_per_client: usize,
    /// The maximum total [cost](Glob::cost) of a client's patterns. The default is 4,000,000.
    pub cost_per_client: usize,
    /// The maximum length of a published channel, in bytes. The default is 64 KiB.
    pub channel_len: usize,
    /// The maximum [cost](Glob::cost) of a filter of PUBSUB CHANNELS. The default is 1,024.
    pub filter_cost: usize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            name_len: 64 << 10,
            subscriptions_per_client: 1_000_000,
            bytes_per_client: 64 << 20,
            cost_per_client: 4_000_000,
            channel_len: 64 << 10,
            filter_cost: 1024,
        }
    }
}

impl Limits {
    /// No limits, as in Redis. Use this only for trusted clients.
    pub const NONE: Limits = Limits {
        name_len: usize::MAX,
        subscriptions_per_client: usize::MAX,
        bytes_per_client: usize::MAX,
        cost_per_client: usize::MAX,
        channel_len: usize::MAX,
        filter_cost: usize::MAX,
    };

    /// Checks the subscription limits that do not require compiling `name`.
    #[inline]
    pub(super) fn check_name(&self, usage: Usage, name: &[u8]) -> Result<(), LimitError> {
        use LimitError::{Bytes, NameLen, Subscriptions};
        check_limit(0, name.len(), self.name_len, |limit| NameLen { limit })?;
        let limit = self.subscriptions_per_client;
        check_limit(usage.subscriptions, 1, limit, |limit| Subscriptions { limit })?;
        check_limit(usage.bytes, name.len(), self.bytes_per_client, |limit| Bytes { limit })
    }

    #[inline]
    pub(super) fn check_cost(&self, usage: Usage, cost: usize) -> Result<(), LimitError> {
        check_limit(usage.cost, cost, self.cost_per_client, |limit| LimitError::Cost { limit })
    }

    #[inline]
    pub(super) fn check_channel(&self, channel: &[u8]) -> Result<(), LimitError> {
        check_limit(0, channel.len(), self.channel_len, |limit| LimitError::ChannelLen { limit })
    }

    pub(super) fn check_filter(&self, filter: Option<&Glob>) -> Result<(), LimitError> {
        use LimitError::{FilterCost, NameLen};
        let Some(filter) = filter else { return Ok(()) };
        check_limit(0, filter.as_bytes().len(), self.name_len, |limit| NameLen { limit })?;
        check_limit(0, filter.cost(), self.filter_cost, |limit| FilterCost { limit })
    }
}

/// Returns `to_error(limit)` if `requested` exceeds what remains of `limit`. `used` itself can exceed
/// a `limit` that was lowered.
#[inline]
fn check_limit(
    used: usize,
    requested: usize,
    limit: usize,
    to_error: impl FnOnce(usize) -> LimitError,
) -> Result<(), LimitError> {
    if requested <= limit.saturating_sub(used) { Ok(()) } else { Err(to_error(limit)) }
}

/// A request exceeds one of the [`Limits`]. The registry is unchanged, and nothing was delivered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LimitError {
    /// The name or the filter is too long.
    NameLen {
        /// The value of [`Limits::name_len`].
        limit: usize,
    },
    /// The client would have too many subscriptions.
    Subscriptions {
        /// The value of [`Limits::subscriptions_per_client`].
        limit: usize,
    },
    /// The total length of the client's names would be too large.
    Bytes {
        /// The value of [`Limits::bytes_per_client`].
        limit: usize,
    },
    /// The total cost of the client's patterns would be too high.
    Cost {
        /// The value of [`Limits::cost_per_client`].
        limit: usize,
    },
    /// The published channel is too long.
    ChannelLen {
        /// The value of [`Limits::channel_len`].
        limit: usize,
    },
    /// The cost of the filter is too high.
    FilterCost {
        /// The value of [`Limits::filter_cost`].
        limit: usize,
    },
}

impl fmt::Display for LimitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (quantity, field, limit) = match self {
            Self::NameLen { limit } => ("name length", "name_len", limit),
            Self::Subscriptions { limit } => {
                ("subscription count", "subscriptions_per_client", limit)
            }
            Self::Bytes { limit } => ("total name length", "bytes_per_client", limit),
            Self::Cost { limit } => ("total pattern cost", "cost_per_client", limit),
            Self::ChannelLen { limit } => ("channel length", "channel_len", limit),
            Self::FilterCost { limit } => ("filter cost", "filter_cost", limit),
        };
        write!(f, "{quantity} exceeds {field} ({limit})")
    }
}

impl core::error::Error for LimitError {}
