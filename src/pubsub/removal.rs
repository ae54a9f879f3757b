//! Removing many subscriptions of one client, at once or in steps.

use core::hash::Hash;
use core::iter::FusedIterator;
use core::{fmt, mem};

use super::batch::new_batch_predicate;
use super::name::{Kind, Name};
use super::registry::{Registry, Unsubscribed};

impl<C: Hash + Eq + Clone, V> Registry<C, V> {
    /// Removes all of `client`'s subscriptions of `kind`, in time linear in the length of the names.
    ///
    /// The subscriptions are removed even if the [`Removal`] is not iterated. If there is no
    /// subscription, Redis replies with a null name and the [`count`](Self::count).
    ///
    /// ```
    /// use globcast::pubsub::{Kind, Registry};
    ///
    /// let mut registry = Registry::new();
    /// registry.subscribe(&1, Kind::Channel, "a")?;
    /// registry.subscribe(&1, Kind::Pattern, "b*")?;
    /// registry.subscribe(&1, Kind::Pattern, "c*")?;
    /// let counts = registry.unsubscribe_all(&1, Kind::Pattern).map(|(_, _, result)| result.count);
    /// assert!(counts.eq([2, 1]));
    /// # Ok::<(), globcast::pubsub::LimitError>(())
    /// ```
    pub fn unsubscribe_all(&mut self, client: &C, kind: Kind) -> Removal<'_, C, V> {
        let len = self.subscriptions(client, kind).len();
        Removal { registry: self, client: client.clone(), kind: Some(kind), len }
    }

    /// Removes all of `client`'s subscriptions and its [own limits](Self::set_client_limits), as on
    /// disconnect or RESET, in time linear in the length of the names.
    ///
    /// The subscriptions are removed even if the [`Removal`] is not iterated. To release a lock
    /// during a large removal, use [`Removal::step`].
    pub fn remove_client(&mut self, client: &C) -> Removal<'_, C, V> {
        self.set_client_limits(client, None);
        let len = self.usage(client).subscriptions;
        Removal { registry: self, client: client.clone(), kind: None, len }
    }
}

/// An iterator that unsubscribes a client from one name per item. See [`Registry::remove_client`]
/// and [`Registry::unsubscribe_all`].
///
/// As with `Vec::drain`, dropping the iterator removes the remaining items. If `Hash`, `Eq` or `Drop`
/// of `C` or `V` panics, the iterator ends and the client keeps its remaining subscriptions.
pub struct Removal<'r, C: Hash + Eq, V = ()> {
    registry: &'r mut Registry<C, V>,
    client: C,
    /// The kind to remove, or `None` for all kinds.
    kind: Option<Kind>,
    /// The number of names that remain to be removed.
    len: usize,
}

impl<C: Hash + Eq, V> Removal<'_, C, V> {
    /// Truncates the removal to at most 256 names and about 64 KiB.
    ///
    /// The client keeps its other subscriptions and still receives their messages. A step is empty
    /// only if no subscription remains, so repeat until a step is empty.
    ///
    /// ```
    /// use std::sync::Mutex;
    /// use globcast::pubsub::{Kind, Registry};
    ///
    /// let registry = Mutex::new(Registry::new());
    /// for i in 0..1000 {
    ///     registry.lock().unwrap().subscribe(&1, Kind::Pattern, format!("user:{i}:*"))?;
    /// }
    /// while registry.lock().unwrap().remove_client(&1).step().count() > 0 {
    ///     std::thread::yield_now(); // The lock is released here.
    /// }
    /// assert!(!registry.lock().unwrap().is_subscribed(&1));
    /// # Ok::<(), globcast::pubsub::LimitError>(())
    /// ```
    pub fn step(mut self) -> Self {
        // `len` is 0 while `C::hash` runs, so that `drop` does nothing after a panic.
        let (len, mut is_in_batch) = (mem::take(&mut self.len), new_batch_predicate());
        self.len = self.iter_remaining(len).take_while(|(_, name)| is_in_batch(name.len())).count();
        self
    }

    /// Returns the next `len` names, in the order of [`Iterator::next`].
    fn iter_remaining(&self, len: usize) -> impl Iterator<Item = (Kind, &Name)> {
        let subscriptions = self.registry.client_index.get_by_client(&self.client);
        let iter_names =
            |kind| subscriptions.names(kind).iter().rev().map(move |(name, _)| (kind, name));
        self.iter_kinds().flat_map(iter_names).take(len)
    }

    fn iter_kinds(&self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(|&kind| self.kind.is_none_or(|selected| selected == kind))
    }
}

impl<C: Hash + Eq, V> Iterator for Removal<'_, C, V> {
    type Item = (Kind, Name, Unsubscribed);

    fn next(&mut self) -> Option<Self::Item> {
        // `len` is 0 while user code runs. Otherwise `drop` would repeat a call that panicked, and a
        // panic during unwinding aborts.
        let remaining_count = mem::take(&mut self.len).checked_sub(1)?;
        let slot = self.registry.client_index.find(&self.client)?;
        let subscriptions = self.registry.client_index.get(Some(slot));
        let kind = self.iter_kinds().find(|&kind| !subscriptions.names(kind).is_empty())?;

        // Removing the last name moves no other name.
        let position = subscriptions.names(kind).len() as u32 - 1;
        let name = subscriptions.names(kind)[position].0.clone();
        let result = self.registry.remove_subscription(&self.client, slot, kind, &name, position);
        self.len = remaining_count;
        Some((kind, name, result))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl<C: Hash + Eq, V> ExactSizeIterator for Removal<'_, C, V> {}

impl<C: Hash + Eq, V> FusedIterator for Removal<'_, C, V> {}

impl<C: Hash + Eq, V> Drop for Removal<'_, C, V> {
    fn drop(&mut self) {
        self.for_each(drop);
    }
}

impl<C: Hash + Eq, V> fmt::Debug for Removal<'_, C, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter_remaining(self.len)).finish()
    }
}
