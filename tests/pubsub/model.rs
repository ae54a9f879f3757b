//! The oracle of the registry: a flat list of subscriptions.

use std::collections::{BTreeMap, BTreeSet};

use globcast::pubsub::{Kind, LimitError, Limits, Registry, Subscribed, Unsubscribed};
use globcast::{Glob, Options};
use testkit::check::sorted;
use testkit::reference;

use crate::KINDS;

/// A name, a subscriber and its value.
pub type Delivery = (Vec<u8>, usize, usize);

#[derive(Default)]
pub struct Model {
    /// Keyed by client, kind and name.
    pub subscriptions: BTreeMap<(usize, Kind, Vec<u8>), Subscription>,
    pub limits: Limits,
    pub client_limits: BTreeMap<usize, Limits>,
    pub options: Options,
}

pub struct Subscription {
    value: usize,
    cost: usize,
    memory: usize,
}

impl Model {
    pub fn iter_kind(&self, kind: Kind) -> impl Iterator<Item = Delivery> {
        let entries = self.subscriptions.iter().filter(move |(key, _)| key.1 == kind);
        entries.map(|((client, _, name), entry)| (name.clone(), *client, entry.value))
    }

    pub fn list_names(&self, kind: Kind) -> Vec<Vec<u8>> {
        Vec::from_iter(BTreeSet::from_iter(self.iter_kind(kind).map(|(name, ..)| name)))
    }

    pub fn list_subscriptions(&self, client: usize, kind: Kind) -> Vec<Vec<u8>> {
        self.iter_kind(kind).filter(|entry| entry.1 == client).map(|(name, ..)| name).collect()
    }

    pub fn list_subscribers(&self, kind: Kind, name: &[u8]) -> Vec<(usize, usize)> {
        let entries = self.iter_kind(kind).filter(|entry| entry.0 == name);
        entries.map(|(_, client, value)| (client, value)).collect()
    }

    pub fn get_reply_count(&self, client: usize, kind: Kind) -> usize {
        let [channels, patterns, shards] =
            KINDS.map(|kind| self.list_subscriptions(client, kind).len());
        if kind == Kind::Shard { shards } else { channels + patterns }
    }

    /// Returns the client's subscription count, bytes, cost and memory.
    pub fn get_usage(&self, client: usize) -> [usize; 4] {
        let entries = self.subscriptions.iter().filter(|(key, _)| key.0 == client);
        entries.fold([0; 4], |[count, bytes, cost, memory], (key, entry)| {
            [count + 1, bytes + key.2.len(), cost + entry.cost, memory + entry.memory]
        })
    }

    pub fn subscribe(
        &mut self,
        client: usize,
        kind: Kind,
        name: &[u8],
        value: usize,
    ) -> Result<Subscribed, LimitError> {
        let key = (client, kind, name.to_vec());
        let cost = match kind {
            Kind::Pattern => Glob::with_options(name, self.options).cost(),
            Kind::Channel | Kind::Shard => 0,
        };
        let is_new = !self.subscriptions.contains_key(&key);
        if is_new {
            self.check_limits(client, name, cost)?;
        }
        let is_first = self.list_subscribers(kind, name).is_empty();
        let memory = self.measure_memory(kind, name);
        self.subscriptions.insert(key, Subscription { value, cost, memory });
        Ok(Subscribed { count: self.get_reply_count(client, kind), is_new, is_first })
    }

    fn check_limits(&self, client: usize, name: &[u8], cost: usize) -> Result<(), LimitError> {
        let [count, bytes, used_cost, _] = self.get_usage(client);
        let limits = self.client_limits.get(&client).unwrap_or(&self.limits);
        if name.len() > limits.name_len {
            Err(LimitError::NameLen { limit: limits.name_len })
        } else if count >= limits.subscriptions_per_client {
            Err(LimitError::Subscriptions { limit: limits.subscriptions_per_client })
        } else if !name.is_empty() && bytes + name.len() > limits.bytes_per_client {
            Err(LimitError::Bytes { limit: limits.bytes_per_client })
        } else if cost > 0 && used_cost + cost > limits.cost_per_client {
            Err(LimitError::Cost { limit: limits.cost_per_client })
        } else {
            Ok(())
        }
    }

    /// Returns `Usage::memory` of a client whose only subscription is `name`.
    fn measure_memory(&self, kind: Kind, name: &[u8]) -> usize {
        let mut registry = Registry::with_options(self.options);
        registry.subscribe_with(&0_usize, kind, name, 0_usize).unwrap();
        registry.usage(&0).memory
    }

    pub fn unsubscribe(&mut self, client: usize, kind: Kind, name: &[u8]) -> Unsubscribed {
        let was_held = self.subscriptions.remove(&(client, kind, name.to_vec())).is_some();
        let was_last = was_held && self.list_subscribers(kind, name).is_empty();
        Unsubscribed { count: self.get_reply_count(client, kind), was_held, was_last }
    }

    pub fn publish(&self, kind: Kind, channel: &[u8]) -> Result<Vec<Delivery>, LimitError> {
        if channel.len() > self.limits.channel_len {
            return Err(LimitError::ChannelLen { limit: self.limits.channel_len });
        }
        Ok(sorted(self.iter_kind(kind).filter(|(name, ..)| match kind {
            Kind::Pattern => reference::matches_with_options(name, channel, self.options),
            Kind::Channel | Kind::Shard => name == channel,
        })))
    }

    pub fn filter_names(
        &self,
        kind: Kind,
        filter: Option<&Glob>,
    ) -> Result<Vec<Vec<u8>>, LimitError> {
        let mut names = self.list_names(kind);
        if let Some(filter) = filter {
            if filter.as_bytes().len() > self.limits.name_len {
                return Err(LimitError::NameLen { limit: self.limits.name_len });
            } else if filter.cost() > self.limits.filter_cost {
                return Err(LimitError::FilterCost { limit: self.limits.filter_cost });
            }
            names.retain(|name| reference::matches(filter.as_bytes(), name));
        }
        Ok(names)
    }
}
