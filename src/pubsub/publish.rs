//! Finding the recipients of a message.

use core::hash::Hash;

use super::iter::Subscribers;
use super::limits::LimitError;
use super::name::{Kind, Name};
use super::registry::Registry;
use super::subscribers::SubscribersMut;

impl<C, V> Registry<C, V> {
    /// PUBLISH: calls `deliver` for each delivery, and returns the number of deliveries.
    ///
    /// The subscribers of `channel` come first, with `None` as the pattern. The subscribers of each
    /// matching pattern follow, grouped by pattern. Takes one lookup, one
    /// [`GlobMap::for_each_match`](crate::GlobMap::for_each_match) and O(1) time per delivery, and
    /// allocates only if the match does. To get the values too, use
    /// [`publish_by_name`](Self::publish_by_name).
    ///
    /// # Errors
    ///
    /// Returns [`LimitError::ChannelLen`] if `channel.len()` exceeds
    /// [`channel_len`](super::Limits::channel_len).
    pub fn publish<'r>(
        &'r self,
        channel: impl AsRef<[u8]>,
        mut deliver: impl FnMut(&'r C, Option<&'r Name>),
    ) -> Result<usize, LimitError> {
        let channel = channel.as_ref();
        let channel_count = self.publish_by_name(Kind::Channel, channel, |_, subscribers| {
            subscribers.for_each(|(client, _)| deliver(client, None));
        })?;
        let pattern_count =
            self.publish_by_name(Kind::Pattern, channel, |pattern, subscribers| {
                subscribers.for_each(|(client, _)| deliver(client, Some(pattern)));
            })?;
        Ok(channel_count + pattern_count)
    }

    /// SPUBLISH: calls `deliver` for each shard subscriber, and returns the number of deliveries.
    /// Takes one lookup and O(1) time per delivery.
    ///
    /// # Errors
    ///
    /// Returns [`LimitError::ChannelLen`] if `channel.len()` exceeds
    /// [`channel_len`](super::Limits::channel_len).
    pub fn publish_shard<'r>(
        &'r self,
        channel: impl AsRef<[u8]>,
        mut deliver: impl FnMut(&'r C),
    ) -> Result<usize, LimitError> {
        self.publish_by_name(Kind::Shard, channel, |_, subscribers| {
            subscribers.for_each(|(client, _)| deliver(client));
        })
    }

    /// Calls `deliver` once for each name of `kind` that matches `channel`, with the name's
    /// subscribers, so that a message is encoded once per name. Returns the number of subscribers.
    ///
    /// PUBLISH is one call for [`Kind::Channel`] followed by one for [`Kind::Pattern`]. The two calls
    /// take the same time as [`publish`](Self::publish).
    ///
    /// ```
    /// use globcast::pubsub::{Kind, Registry};
    ///
    /// let mut registry = Registry::new();
    /// registry.subscribe(&1, Kind::Pattern, "news.*")?;
    /// registry.subscribe(&2, Kind::Pattern, "news.*")?;
    ///
    /// let mut groups = Vec::new();
    /// registry.publish_by_name(Kind::Pattern, "news.tech", |pattern, subscribers| {
    ///     groups.push((&pattern[..], subscribers.len()));
    /// })?;
    /// assert_eq!(groups, [(&b"news.*"[..], 2)]);
    /// # Ok::<(), globcast::pubsub::LimitError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Returns [`LimitError::ChannelLen`] if `channel.len()` exceeds
    /// [`channel_len`](super::Limits::channel_len). The limit is the same for every `kind`.
    #[inline]
    pub fn publish_by_name<'r>(
        &'r self,
        kind: Kind,
        channel: impl AsRef<[u8]>,
        mut deliver: impl FnMut(&'r Name, Subscribers<'r, C, V>),
    ) -> Result<usize, LimitError> {
        let (channel, mut count) = (channel.as_ref(), 0);
        self.limits.check_channel(channel)?;
        self.name_index.for_each_match(kind, channel, |name, subscribers| {
            count += subscribers.len();
            deliver(name, Subscribers(subscribers.iter()));
        });
        Ok(count)
    }
}

impl<C: Hash + Eq, V> Registry<C, V> {
    /// Like [`publish_by_name`](Self::publish_by_name), but `deliver` can modify values and remove
    /// subscribers. Returns the number of retained subscribers.
    ///
    /// Takes one [`GlobMap::retain_matches`](crate::GlobMap::retain_matches) for [`Kind::Pattern`],
    /// and one lookup for the other kinds.
    ///
    /// ```
    /// use globcast::pubsub::{Kind, Registry};
    ///
    /// let mut registry = Registry::new();
    /// registry.subscribe_with(&"ada", Kind::Pattern, "news.*", 1)?;
    /// registry.subscribe_with(&"bob", Kind::Pattern, "news.*", 5)?;
    ///
    /// let count = registry.publish_by_name_mut(Kind::Pattern, "news.tech", |_, mut subscribers| {
    ///     subscribers.retain(|_, credit| {
    ///         *credit -= 1;
    ///         *credit > 0
    ///     });
    /// })?;
    /// assert_eq!(count, 1);
    /// assert!(!registry.is_subscribed(&"ada"));
    /// # Ok::<(), globcast::pubsub::LimitError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Returns [`LimitError::ChannelLen`] if `channel.len()` exceeds
    /// [`channel_len`](super::Limits::channel_len).
    pub fn publish_by_name_mut(
        &mut self,
        kind: Kind,
        channel: impl AsRef<[u8]>,
        mut deliver: impl FnMut(&Name, SubscribersMut<'_, C, V>),
    ) -> Result<usize, LimitError> {
        let (channel, mut retained_count) = (channel.as_ref(), 0);
        self.limits.check_channel(channel)?;
        self.name_index.update_matches(kind, channel, |name, subscribers| {
            deliver(
                name,
                SubscribersMut { kind, name, subscribers, client_index: &mut self.client_index },
            );
            retained_count += subscribers.len();
        });
        Ok(retained_count)
    }
}
