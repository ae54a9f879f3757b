//! The index from a client to its subscribed names.

use core::hash::Hash;

use super::name::{Kind, Name};
use super::usage::{Charge, Usage};
use crate::store::OrderedMap;

/// Invariant: between registry operations, every client in `clients` has a subscription.
#[derive(Debug)]
pub(super) struct ClientIndex<C> {
    clients: OrderedMap<C, ClientSubscriptions>,
    /// The number of subscriptions of each [`Kind`], over all clients.
    subscription_counts: [usize; 3],
    /// The sum of `memory_usage()` over the maps in every [`ClientSubscriptions`].
    nested_memory: usize,
}

/// One client's subscriptions. Invariant: `usage` is the sum over `names`.
#[derive(Clone, Debug)]
pub(super) struct ClientSubscriptions {
    /// Indexed by [`Kind`].
    names: [OrderedMap<Name, Charge>; 3],
    usage: Usage,
}

/// The result of a lookup for an absent client.
static NO_SUBSCRIPTIONS: ClientSubscriptions = ClientSubscriptions::new();

/// The position of a client in a [`ClientIndex`], valid until a client is removed.
#[derive(Clone, Copy)]
pub(super) struct ClientSlot(u32);

impl<C> ClientIndex<C> {
    pub fn new() -> Self {
        ClientIndex { clients: OrderedMap::new(), subscription_counts: [0; 3], nested_memory: 0 }
    }

    pub fn clients(&self) -> &OrderedMap<C, ClientSubscriptions> {
        &self.clients
    }

    pub fn subscription_count(&self, kind: Kind) -> usize {
        self.subscription_counts[kind as usize]
    }

    /// Returns the heap bytes, excluding the names, which `NameIndex` counts.
    pub fn memory_usage(&self) -> usize {
        self.clients.memory_usage() + self.nested_memory
    }

    /// Returns the subscriptions at `slot`, or an empty set for `None`.
    #[inline]
    pub fn get(&self, slot: Option<ClientSlot>) -> &ClientSubscriptions {
        slot.map_or(&NO_SUBSCRIPTIONS, |slot| &self.clients[slot.0].1)
    }

    /// Adds `name`, which must be absent, to the client at `slot`. Returns the new reply count.
    #[inline]
    pub fn add_name(&mut self, slot: ClientSlot, kind: Kind, name: Name, charge: Charge) -> usize {
        let subscriptions = &mut self.clients[slot.0].1;
        subscriptions.usage.add(&name, charge);
        let names = &mut subscriptions.names[kind as usize];
        self.nested_memory -= names.memory_usage();
        names.push(name, charge);
        self.nested_memory += names.memory_usage();
        self.subscription_counts[kind as usize] += 1;
        subscriptions.reply_count(kind)
    }

    /// Removes the name at `name_position` from the client at `slot`. Returns the new reply count.
    ///
    /// The caller must then call [`Self::remove_if_empty`].
    #[inline]
    pub fn remove_name(&mut self, slot: ClientSlot, kind: Kind, name_position: u32) -> usize {
        let subscriptions = &mut self.clients[slot.0].1;
        let names = &mut subscriptions.names[kind as usize];
        self.nested_memory -= names.memory_usage();
        let (name, charge) = names.swap_remove(name_position);
        self.nested_memory += names.memory_usage();
        self.subscription_counts[kind as usize] -= 1;
        subscriptions.usage.subtract(&name, charge);
        subscriptions.reply_count(kind)
    }

    /// Removes the client at `slot` if it has no subscription. `C::drop` runs after the removal.
    #[inline]
    pub fn remove_if_empty(&mut self, slot: ClientSlot) {
        if self.clients[slot.0].1.usage.subscriptions == 0 {
            self.clients.swap_remove(slot.0);
        }
    }
}

impl<C: Hash + Eq> ClientIndex<C> {
    #[inline]
    pub fn find(&self, client: &C) -> Option<ClientSlot> {
        self.clients.get_index_of(client).map(ClientSlot)
    }

    #[inline]
    pub fn get_by_client(&self, client: &C) -> &ClientSubscriptions {
        self.get(self.find(client))
    }

    /// Adds `client`, which must be absent, with no subscription.
    pub fn add_client(&mut self, client: C) -> ClientSlot {
        ClientSlot(self.clients.push(client, ClientSubscriptions::new()))
    }
}

impl<C: Clone> Clone for ClientIndex<C> {
    /// Recomputes `nested_memory`, because a cloned `Vec` has no spare capacity.
    fn clone(&self) -> Self {
        let clients = self.clients.clone();
        let maps = clients.iter().flat_map(|(_, subscriptions)| &subscriptions.names);
        let nested_memory = maps.map(OrderedMap::memory_usage).sum();
        ClientIndex { clients, nested_memory, ..*self }
    }
}

impl ClientSubscriptions {
    const fn new() -> Self {
        ClientSubscriptions { names: [const { OrderedMap::new() }; 3], usage: Usage::ZERO }
    }

    #[inline]
    pub fn names(&self, kind: Kind) -> &OrderedMap<Name, Charge> {
        &self.names[kind as usize]
    }

    #[inline]
    pub fn usage(&self) -> Usage {
        self.usage
    }

    /// Returns the count in Redis's reply. Channels and patterns are counted together.
    #[inline]
    pub fn reply_count(&self, kind: Kind) -> usize {
        let shard_count = self.names(Kind::Shard).len();
        if kind == Kind::Shard { shard_count } else { self.usage.subscriptions - shard_count }
    }
}
