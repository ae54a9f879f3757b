//! The [`Registry`] type, its configuration and its single-subscription edits.

use core::hash::Hash;
use core::mem::{self, DropGuard};

use super::client_index::{ClientIndex, ClientSlot};
use super::limits::{LimitError, Limits};
use super::name::Kind;
use super::name_index::{NameIndex, SubscriberMap};
use super::usage::{Charge, Usage};
use crate::pattern::Complexity;
use crate::store::OrderedMap;
use crate::{GlobMap, Options};

/// All subscriptions of a broker, keyed by the caller's client id `C`, each with a value `V`.
///
/// The id is cloned for each subscription, so it should be cheap to clone and hash, such as an
/// integer. Stated times are amortized and independent of the number of other clients. Tables
/// resize incrementally, so no edit stalls. Iteration order is arbitrary, but does not depend on a
/// hash seed. See the [module](super) for an example.
///
/// # Panic safety
///
/// If a callback, or the `Hash`, `Eq`, `Clone` or `Drop` of `C` or `V`, panics, the registry stays
/// consistent and usable. Each subscription is either fully present or fully absent, in every
/// listing and count, and no subscription is lost that the call was not asked to remove.
#[derive(Clone, Debug)]
pub struct Registry<C, V = ()> {
    /// Invariant: `name_index` and `client_index` hold the same subscriptions. An edit runs `Hash`,
    /// `Eq` and `Clone` before it modifies the second index, and `Drop` after.
    pub(super) name_index: NameIndex<C, V>,
    pub(super) client_index: ClientIndex<C>,
    pub(super) limits: Limits,
    pub(super) client_limits: OrderedMap<C, Limits>,
}

/// The result of [`Registry::subscribe`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Subscribed {
    /// The [count](Registry::count) for the reply.
    pub count: usize,
    /// Whether the client was not already subscribed to the name.
    pub is_new: bool,
    /// Whether the name had no subscriber before.
    pub is_first: bool,
}

/// The result of [`Registry::unsubscribe`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Unsubscribed {
    /// The [count](Registry::count) for the reply.
    pub count: usize,
    /// Whether the client was subscribed to the name.
    pub was_held: bool,
    /// Whether the client was the name's last subscriber.
    pub was_last: bool,
}

impl<C, V> Default for Registry<C, V> {
    fn default() -> Self {
        Registry::new()
    }
}

impl<C, V> Registry<C, V> {
    /// Creates an empty registry with the default [`Limits`].
    pub fn new() -> Self {
        Registry::with_options(Options::new())
    }

    /// Creates an empty registry with `limits`.
    pub fn with_limits(limits: Limits) -> Self {
        Registry { limits, ..Registry::new() }
    }

    /// Creates an empty registry whose patterns match with `options`, with the default [`Limits`].
    ///
    /// The options apply only to matching a [`Kind::Pattern`] subscription against a channel. Names
    /// are always compared as bytes, like the keys of a [`GlobMap`], so channels and shard channels
    /// stay case-sensitive under [`Options::nocase`]. A filter matches with its own options.
    ///
    /// ```
    /// use globcast::Options;
    /// use globcast::pubsub::{Kind, Registry};
    ///
    /// let mut registry = Registry::with_options(Options::new().nocase(true));
    /// registry.subscribe(&1, Kind::Channel, "news")?;
    /// registry.subscribe(&2, Kind::Pattern, "news")?;
    /// assert_eq!(registry.publish("NEWS", |&client, _| assert_eq!(client, 2)), Ok(1));
    /// # Ok::<(), globcast::pubsub::LimitError>(())
    /// ```
    pub fn with_options(options: Options) -> Self {
        Registry {
            name_index: NameIndex::new(GlobMap::with_options(options)),
            client_index: ClientIndex::new(),
            limits: Limits::default(),
            client_limits: OrderedMap::new(),
        }
    }

    /// Returns the options that the registry was created with.
    pub fn options(&self) -> Options {
        self.name_index.patterns().options()
    }

    /// Returns the limits of every client that has no [limits of its own](Self::set_client_limits).
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Replaces the registry's [`limits`](Self::limits), in O(1) time.
    ///
    /// Existing subscriptions stay. A client whose usage exceeds a lowered limit is refused any
    /// subscription that would increase that usage.
    ///
    /// ```
    /// use globcast::pubsub::{Kind, Limits, Registry};
    ///
    /// let mut registry = Registry::new();
    /// registry.subscribe(&1, Kind::Channel, "a")?;
    /// registry.set_limits(Limits { subscriptions_per_client: 0, ..registry.limits() });
    /// assert!(registry.subscribe(&1, Kind::Channel, "b").is_err());
    /// assert_eq!(registry.publish("a", |_, _| {}), Ok(1));
    /// # Ok::<(), globcast::pubsub::LimitError>(())
    /// ```
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// Returns the heap bytes that the registry has allocated, in O(1) time.
    ///
    /// The result includes the names. It excludes the heap that client ids and values own, and the
    /// allocator's overhead. [`Usage::memory`] estimates one client's share.
    pub fn memory_usage(&self) -> usize {
        self.name_index.memory_usage()
            + self.client_index.memory_usage()
            + self.client_limits.memory_usage()
    }
}

impl<C: Hash + Eq, V> Registry<C, V> {
    /// Returns the limits that [`set_client_limits`](Self::set_client_limits) gave `client`, in O(1)
    /// time.
    pub fn client_limits(&self, client: &C) -> Option<Limits> {
        self.client_limits.get(client).copied()
    }

    /// Overrides the registry's limits for `client`'s subscriptions, or removes the override if
    /// `limits` is `None`. Takes O(1) time. Existing subscriptions stay, as with
    /// [`set_limits`](Self::set_limits).
    ///
    /// The override lasts until it is replaced or [`remove_client`](Self::remove_client) is called,
    /// even while `client` has no subscription. Publishing and listing take no client id, so they
    /// always use the registry's limits.
    ///
    /// ```
    /// use globcast::pubsub::{Kind, Limits, Registry};
    ///
    /// let mut registry = Registry::with_limits(Limits { name_len: 4, ..Limits::default() });
    /// registry.set_client_limits(&"gateway", Some(Limits::NONE));
    /// assert!(registry.subscribe(&"gateway", Kind::Channel, "orders").is_ok());
    /// assert!(registry.subscribe(&"browser", Kind::Channel, "orders").is_err());
    /// ```
    pub fn set_client_limits(&mut self, client: &C, limits: Option<Limits>)
    where
        C: Clone,
    {
        match (self.client_limits.get_index_of(client), limits) {
            (Some(index), Some(limits)) => self.client_limits[index].1 = limits,
            (Some(index), None) => _ = self.client_limits.swap_remove(index),
            (None, Some(limits)) => _ = self.client_limits.push(client.clone(), limits),
            (None, None) => {}
        }
    }

    /// Returns the charge for a new subscription of `client`, whose current usage is `usage`.
    #[inline]
    fn check_subscription(
        &self,
        client: &C,
        usage: Usage,
        kind: Kind,
        name: &[u8],
    ) -> Result<Charge, LimitError> {
        let limits = self.client_limits.get(client).unwrap_or(&self.limits);
        limits.check_name(usage, name)?;
        let complexity = (kind == Kind::Pattern).then(|| Complexity::measure(name, self.options()));
        let charge = Charge::new::<C, V>(name, complexity);
        limits.check_cost(usage, charge.cost)?;
        Ok(charge)
    }
}

impl<C: Hash + Eq + Clone> Registry<C> {
    /// Subscribes `client` to `name`, in O(name length) time.
    ///
    /// Does nothing if `client` is already subscribed to `name`.
    ///
    /// ```
    /// use globcast::pubsub::{Kind, Registry};
    ///
    /// let mut registry = Registry::new();
    /// assert!(registry.subscribe(&1, Kind::Pattern, "news.*")?.is_first);
    /// assert!(!registry.subscribe(&2, Kind::Pattern, "news.*")?.is_first);
    /// assert!(!registry.subscribe(&2, Kind::Pattern, "news.*")?.is_new);
    /// # Ok::<(), globcast::pubsub::LimitError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Returns a [`LimitError`] if a new subscription would exceed one of the client's [`Limits`].
    ///
    /// # Panics
    ///
    /// Panics if the patterns of all clients exceed the [limits of a map](crate::GlobMap#limits).
    pub fn subscribe(
        &mut self,
        client: &C,
        kind: Kind,
        name: impl AsRef<[u8]>,
    ) -> Result<Subscribed, LimitError> {
        self.subscribe_with(client, kind, name, ())
    }
}

impl<C: Hash + Eq + Clone, V> Registry<C, V> {
    /// Like [`subscribe`](Registry::subscribe), and stores `value` with the subscription.
    ///
    /// If `client` is already subscribed to `name`, `value` replaces the stored value.
    ///
    /// ```
    /// use globcast::pubsub::{Kind, Registry};
    ///
    /// let mut registry = Registry::new();
    /// registry.subscribe_with(&1, Kind::Channel, "news", "stale")?;
    /// registry.subscribe_with(&1, Kind::Channel, "news", "fresh")?;
    /// assert!(registry.subscribers(Kind::Channel, "news").eq([(&1, &"fresh")]));
    /// # Ok::<(), globcast::pubsub::LimitError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Returns a [`LimitError`] if a new subscription would exceed one of the client's [`Limits`].
    pub fn subscribe_with(
        &mut self,
        client: &C,
        kind: Kind,
        name: impl AsRef<[u8]>,
        value: V,
    ) -> Result<Subscribed, LimitError> {
        let (name, client_slot) = (name.as_ref(), self.client_index.find(client));
        let subscriptions = self.client_index.get(client_slot);
        if subscriptions.names(kind).get_index_of(name).is_some() {
            let count = subscriptions.reply_count(kind);
            self.update_subscriber(client, kind, name, |subscribers, index| {
                mem::replace(&mut subscribers[index].1, value)
            });
            return Ok(Subscribed { count, is_new: false, is_first: false });
        }
        let charge = self.check_subscription(client, subscriptions.usage(), kind, name)?;

        let slot = client_slot.unwrap_or_else(|| self.client_index.add_client(client.clone()));
        // Removes a new client again if the insertion panics.
        let guard = DropGuard::new(&mut self.client_index, |index| index.remove_if_empty(slot));
        let (name, is_first) = self.name_index.insert(kind, name, client.clone(), value);
        let count = DropGuard::dismiss(guard).add_name(slot, kind, name, charge);
        Ok(Subscribed { count, is_new: true, is_first })
    }
}

impl<C: Hash + Eq, V> Registry<C, V> {
    /// Unsubscribes `client` from exactly `name`, in O(name length) time.
    ///
    /// Does nothing if `client` is not subscribed to `name`.
    pub fn unsubscribe(&mut self, client: &C, kind: Kind, name: impl AsRef<[u8]>) -> Unsubscribed {
        let (name, client_slot) = (name.as_ref(), self.client_index.find(client));
        let subscriptions = self.client_index.get(client_slot);
        match client_slot.zip(subscriptions.names(kind).get_index_of(name)) {
            Some((slot, position)) => self.remove_subscription(client, slot, kind, name, position),
            None => Unsubscribed {
                count: subscriptions.reply_count(kind),
                was_held: false,
                was_last: false,
            },
        }
    }

    /// Removes `name`, which is at `name_position` among the names of the `client` at `slot`.
    #[inline]
    pub(super) fn remove_subscription(
        &mut self,
        client: &C,
        slot: ClientSlot,
        kind: Kind,
        name: &[u8],
        name_position: u32,
    ) -> Unsubscribed {
        // The id and the value are dropped last, when both indexes are consistent.
        let (_subscriber, was_last) =
            self.update_subscriber(client, kind, name, |subscribers, index| {
                (subscribers.swap_remove(index), subscribers.is_empty())
            });
        let count = self.client_index.remove_name(slot, kind, name_position);
        self.client_index.remove_if_empty(slot);
        Unsubscribed { count, was_held: true, was_last }
    }

    /// Calls `edit` with the subscribers of `name` and the index of `client`, which must be present.
    #[inline]
    fn update_subscriber<R>(
        &mut self,
        client: &C,
        kind: Kind,
        name: &[u8],
        edit: impl FnOnce(&mut SubscriberMap<C, V>, u32) -> R,
    ) -> R {
        const INVARIANT: &str = "the name index has every subscription of the client index";
        let slot = self.name_index.find(kind, name).expect(INVARIANT);
        self.name_index.update(slot, |_, subscribers| {
            let index = subscribers.get_index_of(client).expect(INVARIANT);
            edit(subscribers, index)
        })
    }
}
