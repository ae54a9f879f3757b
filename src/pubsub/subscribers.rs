//! Mutable access to the subscribers of one name.

use core::fmt;
use core::hash::Hash;

use super::client_index::ClientIndex;
use super::name::Kind;
use super::name_index::SubscriberMap;

/// The subscribers of one name, which a callback can modify or unsubscribe. See
/// [`Registry::publish_by_name_mut`](super::Registry::publish_by_name_mut).
pub struct SubscribersMut<'r, C, V = ()> {
    pub(super) kind: Kind,
    pub(super) name: &'r [u8],
    pub(super) subscribers: &'r mut SubscriberMap<C, V>,
    pub(super) client_index: &'r mut ClientIndex<C>,
}

impl<C: Hash + Eq, V> SubscribersMut<'_, C, V> {
    /// Calls `keep` with each subscriber, and unsubscribes the subscriber from this name if `keep`
    /// returns `false`. Takes O(1) time per subscriber, and O(name length) per removal.
    pub fn retain(&mut self, mut keep: impl FnMut(&C, &mut V) -> bool) {
        // In descending order, `swap_remove` moves only entries that were already visited.
        for index in (0..self.subscribers.len() as u32).rev() {
            let (client, value) = &mut self.subscribers[index];
            if !keep(client, value) {
                self.remove(index);
            }
        }
    }

    fn remove(&mut self, index: u32) {
        const INVARIANT: &str = "the client index has every subscription of the name index";
        let slot = self.client_index.find(&self.subscribers[index].0).expect(INVARIANT);
        let names = self.client_index.get(Some(slot)).names(self.kind);
        let name_position = names.get_index_of(self.name).expect(INVARIANT);

        // The id and the value are dropped last, when both indexes are consistent.
        let _subscriber = self.subscribers.swap_remove(index);
        self.client_index.remove_name(slot, self.kind, name_position);
        self.client_index.remove_if_empty(slot);
    }

    /// Returns the number of remaining subscribers, in O(1) time.
    pub fn len(&self) -> usize {
        self.subscribers.len()
    }

    /// Returns whether the name has lost its last subscriber, in O(1) time.
    pub fn is_empty(&self) -> bool {
        self.subscribers.is_empty()
    }
}

impl<C: fmt::Debug, V: fmt::Debug> fmt::Debug for SubscribersMut<'_, C, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.subscribers.fmt(f)
    }
}
