//! Resource limits and timeouts, set on the command line.

use std::io;

/// File descriptors reserved for stdio, the listener, the runtime and rejecting connections.
const RESERVED_FILES: u64 = 32;

/// Limits on the resources that clients can use. Sizes are in bytes.
#[derive(Clone, Copy, clap::Args)]
pub struct Limits {
    /// Reject new connections while this many clients are connected. 0 is no limit.
    #[arg(long, default_value_t = 10_000)]
    pub max_clients: usize,
    /// The maximum size of a request or a transaction, in bytes.
    #[arg(long, default_value_t = 64 << 20)]
    pub max_request: usize,
    /// Disconnect a client when its output buffer reaches this many bytes. 0 is no limit.
    #[arg(long, default_value_t = 32 << 20)]
    pub hard_limit: usize,
    /// Disconnect a client when its output buffer holds at least this many bytes for
    /// --soft-seconds. 0 is no limit.
    #[arg(long, default_value_t = 8 << 20)]
    pub soft_limit: usize,
    /// How long an output buffer may stay at or above --soft-limit.
    #[arg(long, default_value_t = 60)]
    pub soft_seconds: u32,
    /// Disconnect the clients with the largest output buffers when all output buffers total this
    /// many bytes. 0 is no limit.
    #[arg(long, default_value_t = 512 << 20)]
    pub total_limit: usize,
    /// Close the clients with the most buffered input when incomplete requests and queued
    /// transactions total this many bytes. 0 is no limit.
    #[arg(long, default_value_t = 512 << 20)]
    pub total_input_limit: usize,
    /// Disconnect a closing client when no write has made progress for this many seconds.
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    pub close_seconds: u32,
    /// Send TCP keepalive probes after this many idle seconds. 0 disables keepalive.
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u16).range(..1 << 15))]
    pub tcp_keepalive: u16,
}

impl Limits {
    /// Raises the process's open file limit to cover `max_clients`. If the hard limit is too low,
    /// lowers `max_clients` instead, so that excess clients get an error and do not hang.
    pub fn adjust_open_file_limit(&mut self) -> io::Result<()> {
        let requested = if self.max_clients == 0 { u64::MAX } else { self.max_clients as u64 };
        let file_limit = rlimit::increase_nofile_limit(requested.saturating_add(RESERVED_FILES))?;
        let Some(supported @ 1..) = file_limit.checked_sub(RESERVED_FILES) else {
            let message = format!("the limit is {file_limit}, and must exceed {RESERVED_FILES}");
            return Err(io::Error::other(message));
        };
        if supported < requested {
            eprintln!("broker: open file limit {file_limit} lowers --max-clients to {supported}");
            self.max_clients = supported.try_into().unwrap_or(usize::MAX);
        }
        Ok(())
    }
}

/// Returns whether `amount >= limit`. As in Redis, a `limit` of 0 disables the limit.
pub fn reaches_limit(amount: usize, limit: usize) -> bool {
    limit != 0 && amount >= limit
}
