//! The index from a name to its subscribers.

use core::hash::Hash;
use core::mem::DropGuard;

use smallvec::SmallVec;

use super::name::{Kind, Name, name_memory_usage};
use crate::GlobMap;
use crate::store::OrderedMap;

/// The number of matching patterns that [`NameIndex::update_matches`] collects without allocating.
const MAX_INLINE_MATCHES: usize = 32;

/// The subscribers of one name, with their values.
pub(super) type SubscriberMap<C, V> = OrderedMap<C, V>;

/// Invariant: no [`SubscriberMap`] is empty.
#[derive(Debug)]
pub(super) struct NameIndex<C, V> {
    channels: OrderedMap<Name, SubscriberMap<C, V>>,
    patterns: GlobMap<Name, SubscriberMap<C, V>>,
    shards: OrderedMap<Name, SubscriberMap<C, V>>,
    /// The heap bytes of all names and subscriber maps.
    nested_memory: usize,
}

/// The position of a name in a [`NameIndex`].
///
/// A pattern keeps its slot until it is removed. A channel moves to a lower `index` when it has the
/// highest `index` and another channel is removed.
#[derive(Clone, Copy)]
pub(super) struct NameSlot {
    pub kind: Kind,
    pub index: u32,
}

impl<C, V> NameIndex<C, V> {
    pub fn new(patterns: GlobMap<Name, SubscriberMap<C, V>>) -> Self {
        let (channels, shards) = (OrderedMap::new(), OrderedMap::new());
        NameIndex { channels, patterns, shards, nested_memory: 0 }
    }

    pub fn patterns(&self) -> &GlobMap<Name, SubscriberMap<C, V>> {
        &self.patterns
    }

    /// Returns the map of `kind`, or `None` for [`Kind::Pattern`].
    #[inline]
    pub fn exact_names(&self, kind: Kind) -> Option<&OrderedMap<Name, SubscriberMap<C, V>>> {
        match kind {
            Kind::Channel => Some(&self.channels),
            Kind::Pattern => None,
            Kind::Shard => Some(&self.shards),
        }
    }

    #[inline]
    fn exact_names_mut(
        &mut self,
        kind: Kind,
    ) -> Option<&mut OrderedMap<Name, SubscriberMap<C, V>>> {
        match kind {
            Kind::Channel => Some(&mut self.channels),
            Kind::Pattern => None,
            Kind::Shard => Some(&mut self.shards),
        }
    }

    pub fn memory_usage(&self) -> usize {
        self.channels.memory_usage()
            + self.patterns.memory_usage()
            + self.shards.memory_usage()
            + self.nested_memory
    }

    #[inline(always)]
    pub fn find(&self, kind: Kind, name: &[u8]) -> Option<NameSlot> {
        let index = match self.exact_names(kind) {
            Some(names) => names.get_index_of(name),
            None => self.patterns.get_slot_of(name),
        };
        index.map(|index| NameSlot { kind, index })
    }

    /// Returns an exclusive upper bound on [`NameSlot::index`] for `kind`.
    pub fn slot_limit(&self, kind: Kind) -> usize {
        self.exact_names(kind).map_or(self.patterns.slot_limit(), OrderedMap::len)
    }

    /// Returns the entry at `slot`, or `None` if `slot` is vacant. `slot.index` must be less than
    /// [`Self::slot_limit`].
    #[inline]
    pub fn get(&self, slot: NameSlot) -> Option<&(Name, SubscriberMap<C, V>)> {
        match self.exact_names(slot.kind) {
            Some(names) => Some(&names[slot.index]),
            None => self.patterns.get_slot(slot.index),
        }
    }

    #[inline(always)]
    fn get_mut(&mut self, slot: NameSlot) -> &mut (Name, SubscriberMap<C, V>) {
        match slot.kind {
            Kind::Channel => &mut self.channels[slot.index],
            Kind::Pattern => self.patterns.get_slot_mut(slot.index),
            Kind::Shard => &mut self.shards[slot.index],
        }
    }

    /// Calls `visit` with each name of `kind` that matches `channel`.
    #[inline]
    pub fn for_each_match<'i>(
        &'i self,
        kind: Kind,
        channel: &[u8],
        mut visit: impl FnMut(&'i Name, &'i SubscriberMap<C, V>),
    ) {
        let Some(names) = self.exact_names(kind) else {
            // Many brokers have no pattern, and a search has a setup cost.
            if !self.patterns.is_empty() {
                self.patterns.for_each_match(channel, visit);
            }
            return;
        };
        if let Some(index) = names.get_index_of(channel) {
            let (name, subscribers) = &names[index];
            visit(name, subscribers);
        }
    }

    /// Calls [`Self::update`] with `edit` for each name of `kind` that matches `channel`.
    pub fn update_matches(
        &mut self,
        kind: Kind,
        channel: &[u8],
        mut edit: impl FnMut(&Name, &mut SubscriberMap<C, V>),
    ) {
        let mut indices = SmallVec::<u32, MAX_INLINE_MATCHES>::new();
        match self.exact_names(kind) {
            Some(names) => indices.extend(names.get_index_of(channel)),
            None => self.patterns.for_each_matching_slot(channel, |index| indices.push(index)),
        }
        for &index in &indices {
            self.update(NameSlot { kind, index }, &mut edit);
        }
    }

    /// Calls `edit` with the entry at `slot`, and removes the entry if it has no subscriber left.
    /// The removal and the memory accounting also happen if `edit` panics.
    #[inline]
    pub fn update<R>(
        &mut self,
        slot: NameSlot,
        edit: impl FnOnce(&Name, &mut SubscriberMap<C, V>) -> R,
    ) -> R {
        let mut guard = DropGuard::new((self, 0), |(this, old_memory)| {
            let (name, subscribers) = &*this.get_mut(slot);
            if subscribers.is_empty() {
                this.nested_memory -= old_memory + name_memory_usage(name);
                this.remove(slot);
            } else {
                let new_memory = subscribers.memory_usage();
                this.nested_memory = this.nested_memory - old_memory + new_memory;
            }
        });
        let (this, old_memory) = &mut *guard;
        let (name, subscribers) = this.get_mut(slot);
        *old_memory = subscribers.memory_usage();
        edit(name, subscribers)
    }

    fn remove(&mut self, slot: NameSlot) {
        match self.exact_names_mut(slot.kind) {
            Some(names) => names.swap_remove(slot.index),
            None => self.patterns.remove_slot(slot.index),
        };
    }
}

impl<C: Hash, V> NameIndex<C, V> {
    /// Adds `client`, which must be absent, to the subscribers of `name`. Returns the stored name
    /// and whether `client` is its first subscriber. A panic leaves the index unchanged.
    #[inline]
    pub fn insert(&mut self, kind: Kind, name: &[u8], client: C, value: V) -> (Name, bool) {
        if let Some(slot) = self.find(kind, name) {
            return self.update(slot, |name, subscribers| {
                subscribers.push(client, value);
                (name.clone(), false)
            });
        }
        let (name, subscribers) = (Name::from(name), OrderedMap::Single((client, value)));
        match self.exact_names_mut(kind) {
            Some(names) => _ = names.push(name.clone(), subscribers),
            None => _ = self.patterns.insert(name.clone(), subscribers),
        }
        self.nested_memory += name_memory_usage(&name);
        (name, true)
    }
}

impl<C: Clone, V: Clone> Clone for NameIndex<C, V> {
    /// Recomputes `nested_memory`, because a cloned `Vec` has no spare capacity.
    fn clone(&self) -> Self {
        let (channels, patterns, shards) =
            (self.channels.clone(), self.patterns.clone(), self.shards.clone());
        let exact_entries = channels.iter().chain(shards.iter()).map(|(name, map)| (name, map));
        let nested_memory = exact_entries
            .chain(&patterns)
            .map(|(name, subscribers)| name_memory_usage(name) + subscribers.memory_usage())
            .sum();
        NameIndex { channels, patterns, shards, nested_memory }
    }
}
