//! The context in which a command runs.

use std::sync::Arc;

use crate::broker::{Client, ClientId};
use crate::output_buffer::{OutputBuffer, OutputKind};
use crate::reply::{Protocol, Reply};
use crate::time_slice::TimeSlice;
use crate::transaction::Transaction;

/// A client's state together with the locked broker.
pub struct Session<'a> {
    pub id: ClientId,
    pub output: &'a Arc<OutputBuffer>,
    pub state: &'a mut ClientState,
    pub broker: TimeSlice<'a>,
}

/// The per-connection state that persists between commands.
#[derive(Default)]
pub struct ClientState {
    /// The open transaction, between MULTI and EXEC.
    pub transaction: Option<Transaction>,
    /// CLIENT REPLY OFF is in effect.
    pub is_reply_off: bool,
    /// The previous request was CLIENT REPLY SKIP.
    pub skip_current_reply: bool,
    /// The current request is CLIENT REPLY SKIP.
    pub skip_next_reply: bool,
}

impl Session<'_> {
    /// Queues `parts`, unless CLIENT REPLY suppresses the reply.
    pub fn reply<'r>(&self, parts: impl IntoIterator<Item = Reply<'r>>) {
        if !self.state.is_reply_off && !self.state.skip_current_reply {
            self.reply_unconditionally(parts);
        }
    }

    pub fn reply_ok(&self) {
        self.reply([Reply::Status("OK")]);
    }

    /// Queues `parts` regardless of CLIENT REPLY.
    pub fn reply_unconditionally<'r>(&self, parts: impl IntoIterator<Item = Reply<'r>>) {
        self.output.push(OutputKind::Reply, |protocol, queue| protocol.encode(parts, queue));
        self.broker.enforce_total_output_limit();
    }

    pub fn client_mut(&mut self) -> &mut Client {
        self.broker.client_mut(self.id)
    }

    /// Returns whether the client is a RESP2 subscriber. Most commands are then rejected, because
    /// their replies would be indistinguishable from messages.
    pub fn is_in_subscriber_mode(&self) -> bool {
        self.broker.registry.is_subscribed(&self.id) && self.output.protocol() == Protocol::Resp2
    }
}
