//! The state that all connections share.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use globcast::pubsub::Registry;
use tokio::sync::Notify;

use crate::byte_queue;
use crate::limits::{Limits, reaches_limit};
use crate::output_buffer::OutputBuffer;

pub type ClientId = usize;

/// The part of a client's state that other connections can access.
pub struct Client {
    pub output: Arc<OutputBuffer>,
    /// Set by CLIENT SETNAME. Empty if unset.
    pub name: String,
    /// Set by CLIENT SETINFO. Empty if unset.
    pub library_name: String,
    pub library_version: String,
    /// The memory of the client's incomplete request and queued transaction, in bytes.
    input_size: usize,
    /// Notified when the client is evicted to enforce `--total-input-limit`.
    input_eviction: Arc<Notify>,
}

pub struct Broker {
    /// Each subscription stores its client's output buffer, which saves a lookup per delivery.
    pub registry: Registry<ClientId, Arc<OutputBuffer>>,
    pub clients: BTreeMap<ClientId, Client>,
    pub limits: Limits,
    /// The sum of `input_size` over `clients`.
    pub total_input_size: usize,
    last_id: ClientId,
}

impl Broker {
    pub fn new(limits: Limits) -> Broker {
        Broker {
            registry: Registry::default(),
            clients: BTreeMap::new(),
            limits,
            total_input_size: 0,
            last_id: 0,
        }
    }

    /// Registers a client and returns its id, or returns `None` if `--max-clients` is reached.
    pub fn add_client(
        &mut self,
        output: &Arc<OutputBuffer>,
        input_eviction: &Arc<Notify>,
    ) -> Option<ClientId> {
        if reaches_limit(self.clients.len(), self.limits.max_clients) {
            return None;
        }
        self.last_id += 1;
        let client = Client {
            output: output.clone(),
            name: String::new(),
            library_name: String::new(),
            library_version: String::new(),
            input_size: 0,
            input_eviction: input_eviction.clone(),
        };
        self.clients.insert(self.last_id, client);
        Some(self.last_id)
    }

    /// Iterates over the clients that are not closing.
    pub fn open_clients(&self) -> impl Iterator<Item = (&ClientId, &Client)> {
        self.clients.iter().filter(|(_, client)| !client.output.is_closed())
    }

    /// Records the size of client `id`'s buffered input, then evicts the clients with the most
    /// input until the total is below `--total-input-limit`.
    pub fn set_input_size(&mut self, id: ClientId, size: usize) {
        let old_size = mem::replace(&mut self.client_mut(id).input_size, size);
        self.total_input_size = self.total_input_size - old_size + size;
        while reaches_limit(self.total_input_size, self.limits.total_input_limit)
            && let Some(largest) = self.clients.values_mut().max_by_key(|client| client.input_size)
        {
            self.total_input_size -= mem::take(&mut largest.input_size);
            largest.input_eviction.notify_one();
        }
    }

    pub fn client_mut(&mut self, id: ClientId) -> &mut Client {
        self.clients.get_mut(&id).unwrap_or_else(|| panic!("client {id} is not registered"))
    }

    /// Disconnects the clients with the largest output buffers until the total is below
    /// `--total-limit`.
    pub fn enforce_total_output_limit(&self) {
        let is_over_limit = || reaches_limit(byte_queue::total_size(), self.limits.total_limit);
        if is_over_limit() {
            let outputs = self.clients.values().map(|client| &client.output);
            let mut lagging = Vec::from_iter(outputs.filter(|output| output.pending_len() > 0));
            lagging.sort_by_cached_key(|output| Reverse(output.pending_len()));
            lagging.iter().take_while(|_| is_over_limit()).for_each(|output| output.disconnect());
        }
    }
}
