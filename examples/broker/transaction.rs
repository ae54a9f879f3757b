//! The commands that a client has queued between MULTI and EXEC.

use bytes::Bytes;

use crate::byte_queue::MIN_SHARED_LEN;
use crate::request::Request;

/// The maximum argument count, low enough that EXEC of typical commands does not yield.
const MAX_ARGS: usize = 60_000;

#[derive(Default)]
pub struct Transaction {
    requests: Vec<Request>,
    arg_count: usize,
    /// The total length of the arguments, in bytes.
    total_len: usize,
    /// A command was rejected, so EXEC will fail.
    is_dirty: bool,
}

impl Transaction {
    /// Queues `argv`, or drops it if the transaction is dirty. Returns an error message if the
    /// transaction exceeds [`MAX_ARGS`] arguments or `max_len` bytes.
    pub fn push(&mut self, argv: &[Bytes], max_len: usize) -> Result<(), String> {
        if self.is_dirty {
            return Ok(());
        }
        self.arg_count += argv.len();
        self.total_len += argv.iter().map(Bytes::len).sum::<usize>();
        if self.arg_count > MAX_ARGS || self.total_len > max_len {
            return Err(format!("transaction exceeds {MAX_ARGS} arguments or {max_len} bytes"));
        }
        // A short argument is copied, since a reference would retain its whole read buffer.
        let detach = |arg: &Bytes| match arg.len() {
            ..MIN_SHARED_LEN => Bytes::copy_from_slice(arg),
            _ => arg.clone(),
        };
        self.requests.push(argv.iter().map(detach).collect());
        Ok(())
    }

    /// Frees the queued requests and makes EXEC fail.
    pub fn mark_dirty(&mut self) {
        *self = Transaction { is_dirty: true, ..Transaction::default() };
    }

    /// Returns the queued requests, or `None` if the transaction is dirty.
    pub fn into_requests(self) -> Option<Vec<Request>> {
        (!self.is_dirty).then_some(self.requests)
    }

    /// Returns the memory that the queued requests occupy, in bytes.
    pub fn size(&self) -> usize {
        self.total_len + self.arg_count * size_of::<Bytes>() + size_of_val(&self.requests[..])
    }
}
