//! Queries of names, clients and counts.

use core::hash::Hash;

use super::iter::{Channels, Clients, NameSource, Names, Subscribers, Subscriptions};
use super::limits::LimitError;
use super::name::Kind;
use super::registry::Registry;
use super::usage::Usage;
use crate::Glob;

impl<C, V> Registry<C, V> {
    /// Returns the names of `kind` that have a subscriber. `len` and each item take O(1) time.
    pub fn names(&self, kind: Kind) -> Names<'_, C, V> {
        Names(match self.name_index.exact_names(kind) {
            Some(names) => NameSource::Exact(names.iter()),
            None => NameSource::Patterns(self.name_index.patterns().keys()),
        })
    }

    /// Returns the subscribers of exactly `name`, with their values. Takes one lookup, and O(1) time
    /// per item.
    pub fn subscribers(&self, kind: Kind, name: impl AsRef<[u8]>) -> Subscribers<'_, C, V> {
        let slot = self.name_index.find(kind, name.as_ref());
        let entry = slot.and_then(|slot| self.name_index.get(slot));
        entry.map(|(_, subscribers)| Subscribers(subscribers.iter())).unwrap_or_default()
    }

    /// PUBSUB CHANNELS: returns the channels that have a subscriber and match `filter`, if there is a
    /// filter. Tests every channel. To release a lock between batches, use [`scan`](Self::scan).
    ///
    /// ```
    /// use globcast::Glob;
    /// use globcast::pubsub::{Kind, Registry};
    ///
    /// let mut registry = Registry::new();
    /// for name in ["", "a", "b"] {
    ///     registry.subscribe(&1, Kind::Channel, name)?;
    /// }
    /// assert_eq!(registry.channels(None)?.count(), 3);
    /// assert_eq!(registry.channels(Some(&Glob::new("*")))?.count(), 2);
    /// # Ok::<(), globcast::pubsub::LimitError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Returns [`LimitError::NameLen`] if the length of `filter` exceeds
    /// [`name_len`](super::Limits::name_len), or [`LimitError::FilterCost`] if its cost exceeds
    /// [`filter_cost`](super::Limits::filter_cost).
    pub fn channels<'f>(
        &self,
        filter: Option<&'f Glob>,
    ) -> Result<Channels<'_, 'f, C, V>, LimitError> {
        self.limits.check_filter(filter)?;
        Ok(Channels { names: self.names(Kind::Channel), filter })
    }

    /// PUBSUB SHARDCHANNELS: like [`channels`](Self::channels), for shard channels.
    ///
    /// # Errors
    ///
    /// Returns the same errors as [`channels`](Self::channels).
    pub fn shard_channels<'f>(
        &self,
        filter: Option<&'f Glob>,
    ) -> Result<Channels<'_, 'f, C, V>, LimitError> {
        self.limits.check_filter(filter)?;
        Ok(Channels { names: self.names(Kind::Shard), filter })
    }

    /// PUBSUB NUMSUB and SHARDNUMSUB: returns the number of subscribers of exactly `name`. Takes one
    /// lookup.
    pub fn subscriber_count(&self, kind: Kind, name: impl AsRef<[u8]>) -> usize {
        self.subscribers(kind, name).len()
    }

    /// PUBSUB NUMPAT: returns the number of distinct patterns, in O(1) time.
    pub fn pattern_count(&self) -> usize {
        self.name_index.patterns().len()
    }

    /// Returns the number of subscriptions of `kind` over all clients, in O(1) time. A name counts
    /// once per subscriber.
    pub fn subscription_count(&self, kind: Kind) -> usize {
        self.client_index.subscription_count(kind)
    }

    /// Returns the clients that have a subscription, as for CLIENT KILL TYPE pubsub. `len` and each
    /// item take O(1) time.
    pub fn clients(&self) -> Clients<'_, C> {
        Clients(self.client_index.clients().iter())
    }
}

impl<C: Hash + Eq, V> Registry<C, V> {
    /// Returns `client`'s names of `kind`. Each item takes O(1) time, and so does `len`, which is
    /// CLIENT LIST's `sub=`, `psub=` or `ssub=`.
    ///
    /// ```
    /// use globcast::pubsub::{Kind, Registry};
    ///
    /// let mut registry = Registry::new();
    /// registry.subscribe(&1, Kind::Channel, "a")?;
    /// registry.subscribe(&1, Kind::Pattern, "b*")?;
    /// assert_eq!(registry.subscriptions(&1, Kind::Pattern).len(), 1);
    /// assert_eq!(registry.count(&1, Kind::Pattern), 2);
    /// # Ok::<(), globcast::pubsub::LimitError>(())
    /// ```
    pub fn subscriptions(&self, client: &C, kind: Kind) -> Subscriptions<'_> {
        Subscriptions(self.client_index.get_by_client(client).names(kind).iter())
    }

    /// Returns the count in Redis's replies to `client`, in O(1) time: the number of shard channels
    /// for [`Kind::Shard`], and otherwise the number of channels plus patterns.
    pub fn count(&self, client: &C, kind: Kind) -> usize {
        self.client_index.get_by_client(client).reply_count(kind)
    }

    /// Returns whether `client` has a subscription, which restricts its commands in RESP2. Takes O(1)
    /// time.
    pub fn is_subscribed(&self, client: &C) -> bool {
        self.client_index.find(client).is_some()
    }

    /// Returns `client`'s resource usage, in O(1) time.
    pub fn usage(&self, client: &C) -> Usage {
        self.client_index.get_by_client(client).usage()
    }
}
