//! A client's output buffer and its limits.

use std::io::{self, ErrorKind};
use std::time::Duration;

use parking_lot::Mutex;
use socket2::SockRef;
use tokio::io::AsyncWriteExt;
use tokio::net::tcp::WriteHalf;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, timeout};

use crate::byte_queue::ByteQueue;
use crate::limits::{Limits, reaches_limit};
use crate::reply::Protocol;

/// A client's pending replies and messages, in order. Appending never blocks on the socket.
pub struct OutputBuffer {
    limits: Limits,
    state: Mutex<State>,
    output_available: Notify,
    /// When to disconnect the client, even if output is pending.
    deadline: watch::Sender<Option<Instant>>,
}

#[derive(Default)]
struct State {
    protocol: Protocol,
    ready: ByteQueue,
    /// Messages that must wait for the end of the current reply. `None` if messages are not
    /// deferred.
    deferred: Option<ByteQueue>,
    is_closed: bool,
}

impl State {
    fn len(&self) -> usize {
        self.ready.len() + self.deferred.as_ref().map_or(0, ByteQueue::len)
    }
}

/// Whether output answers the client's own command or delivers a published message.
#[derive(Clone, Copy)]
pub enum OutputKind {
    Reply,
    Message,
}

impl OutputBuffer {
    pub fn new(limits: Limits) -> OutputBuffer {
        let (state, output_available, deadline) = Default::default();
        OutputBuffer { limits, state, output_available, deadline }
    }

    pub fn protocol(&self) -> Protocol {
        self.state.lock().protocol
    }

    pub fn set_protocol(&self, protocol: Protocol) {
        self.state.lock().protocol = protocol;
    }

    pub fn is_closed(&self) -> bool {
        self.state.lock().is_closed
    }

    /// Returns the number of bytes not yet written to the socket.
    pub fn pending_len(&self) -> usize {
        self.state.lock().len()
    }

    /// Appends what `write` encodes in the client's protocol. Returns `false` if the buffer is
    /// closed, or if it reaches `--hard-limit`, which disconnects the client.
    pub fn push(&self, kind: OutputKind, write: impl FnOnce(Protocol, &mut ByteQueue)) -> bool {
        let mut state = self.state.lock();
        if state.is_closed {
            return false;
        }
        if state.ready.len() == 0 {
            self.output_available.notify_one();
        }
        let (old_len, protocol) = (state.len(), state.protocol);
        let queue = match (kind, &mut *state) {
            (OutputKind::Message, State { deferred: Some(deferred), .. }) => deferred,
            (_, State { ready, .. }) => ready,
        };
        write(protocol, queue);

        let Limits { hard_limit, soft_limit, soft_seconds, .. } = self.limits;
        if reaches_limit(state.len(), hard_limit) {
            drop(state);
            self.disconnect();
            return false;
        }
        if reaches_limit(state.len(), soft_limit) && !reaches_limit(old_len, soft_limit) {
            self.set_deadline(Duration::from_secs(soft_seconds.into()));
        }
        true
    }

    /// Defers messages until the returned guard is dropped, so that none lands inside or before the
    /// current reply. Returns `None` if an outer guard already defers them.
    #[must_use]
    pub fn defer_messages(&self) -> Option<MessageDeferral<'_>> {
        let mut state = self.state.lock();
        state.deferred.is_none().then(|| {
            state.deferred = Some(ByteQueue::default());
            MessageDeferral(self)
        })
    }

    /// Rejects further output, and closes the connection once the pending output is written.
    pub fn close_after_reply(&self) {
        let mut state = self.state.lock();
        if !std::mem::replace(&mut state.is_closed, true) {
            // The close timeout of `drain_into` replaces the deadline of the soft limit.
            self.deadline.send_replace(None);
            self.output_available.notify_one();
        }
    }

    /// Rejects further output, frees the pending output and closes the connection.
    pub fn disconnect(&self) {
        *self.state.lock() = State { is_closed: true, ..State::default() };
        self.set_deadline(Duration::ZERO);
    }

    /// Sets the deadline to `delay` from now, unless an earlier deadline is set.
    fn set_deadline(&self, delay: Duration) {
        let requested = Instant::now() + delay;
        self.deadline.send_modify(|deadline| {
            *deadline = Some(deadline.map_or(requested, |current| current.min(requested)));
        });
    }

    /// Writes the queued output to `socket` until the buffer is closed and empty.
    ///
    /// Fails with `TimedOut` if the buffer is closed and no write makes progress for
    /// `--close-seconds`.
    pub async fn drain_into(&self, mut socket: WriteHalf<'_>) -> io::Result<()> {
        let close_timeout = Duration::from_secs(self.limits.close_seconds.into());
        loop {
            self.output_available.notified().await;
            let is_final_flush = self.is_closed();
            self.write_front(|bytes| socket.try_write(bytes))?;
            while self.state.lock().ready.len() > 0 {
                // Filling the sockets of many subscribers is slow, so each write yields.
                tokio::task::yield_now().await;
                let was_closed = self.is_closed();
                if let Ok(readiness) = timeout(close_timeout, socket.writable()).await {
                    readiness?;
                    self.write_front(|bytes| socket.try_write(bytes))?;
                } else if was_closed {
                    // Linux reports a socket as writable only when a third of its send buffer is
                    // free, so only a direct write detects the progress of a slow reader.
                    let socket = SockRef::from(socket.as_ref());
                    if self.write_front(|bytes| socket.send(bytes))? == 0 {
                        return Err(ErrorKind::TimedOut.into());
                    }
                }
            }
            if is_final_flush {
                // Bounds the wait for the peer to close its side.
                self.set_deadline(close_timeout);
                return socket.shutdown().await;
            }
        }
    }

    /// Passes the first queued block to the non-blocking `write`, and returns the number of bytes
    /// written. No block is held across an await, so a disconnect frees all output immediately.
    fn write_front(&self, write: impl FnOnce(&[u8]) -> io::Result<usize>) -> io::Result<usize> {
        let Some(front) = self.state.lock().ready.front() else { return Ok(0) };
        let written_len = match write(&front) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => 0,
            result => result?,
        };
        let mut state = self.state.lock();
        state.ready.advance(written_len);
        if !reaches_limit(state.len(), self.limits.soft_limit) && !state.is_closed {
            self.deadline.send_if_modified(|deadline| deadline.take().is_some());
        }
        Ok(written_len)
    }

    /// Waits until the deadline expires, then disconnects the client.
    pub async fn wait_for_deadline(&self) {
        let mut changes = self.deadline.subscribe();
        loop {
            let Some(deadline) = *changes.borrow_and_update() else {
                _ = changes.changed().await;
                continue;
            };
            if tokio::time::timeout_at(deadline, changes.changed()).await.is_err() {
                return self.disconnect();
            }
        }
    }
}

/// The guard of [`OutputBuffer::defer_messages`]. Queues the deferred messages on drop.
pub struct MessageDeferral<'a>(&'a OutputBuffer);

impl Drop for MessageDeferral<'_> {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        if let Some(deferred) = state.deferred.take() {
            state.ready.append(&deferred);
            self.0.output_available.notify_one();
        }
    }
}
