//! Worst-case workloads for a broker with default options.
//!
//! Each workload asserts that it gets the correct replies or a limit error. The tests run them
//! scaled down. `benches/broker_pauses.rs` runs them at full scale and measures another client's
//! latency.

mod patterns;
mod traffic;

use crate::harness::{Client, Server};

pub use traffic::publish_large_message;

pub type Workload = fn(&Server, Scale);

pub fn all() -> impl Iterator<Item = &'static (&'static str, Workload)> {
    patterns::WORKLOADS.iter().chain(traffic::WORKLOADS)
}

/// The divisor of a workload's sizes.
#[derive(Clone, Copy)]
pub enum Scale {
    Full = 1,
    Small = 50,
}

impl Scale {
    fn apply(self, full: usize) -> usize {
        full / self as usize
    }
}

/// The number of names per command, small enough that the confirmations stay below the output
/// limits.
const BATCH_SIZE: usize = 100;

/// Sends `command_name` with `names`, and returns the number of confirmations before the first
/// limit error.
fn count_confirmations(client: &mut Client, command_name: &str, names: &[Vec<u8>]) -> usize {
    let argv = [command_name.as_bytes()].into_iter().chain(names.iter().map(Vec::as_slice));
    client.send(&Vec::from_iter(argv));
    let is_confirmed = |_: &usize| match &client.read_reply()[..] {
        [b'*' | b'>', b'3', ..] => true,
        error => {
            assert_is_limit_error(error);
            false
        }
    };
    (0..names.len()).take_while(is_confirmed).count()
}

fn assert_is_limit_error(reply: &[u8]) {
    let reply = String::from_utf8_lossy(reply);
    assert!(reply.starts_with("-ERR ") && reply.contains(" exceeds "), "{reply}");
}

/// Subscribes to `names` until one is rejected, and returns the accepted names.
pub fn subscribe_until_rejected(
    client: &mut Client,
    command_name: &str,
    names: impl IntoIterator<Item = Vec<u8>>,
) -> Vec<Vec<u8>> {
    let (mut names, mut subscribed) = (names.into_iter(), Vec::new());
    loop {
        let batch = Vec::from_iter(names.by_ref().take(BATCH_SIZE));
        let count =
            if batch.is_empty() { 0 } else { count_confirmations(client, command_name, &batch) };
        subscribed.extend(batch.into_iter().take(count));
        if count < BATCH_SIZE {
            return subscribed;
        }
    }
}

fn generate_prefix_patterns(count: usize) -> impl Iterator<Item = Vec<u8>> {
    (0..count).map(|i| format!("{i}:*").into())
}

/// Connects a RESP3 client and subscribes it to `count` prefix patterns.
pub fn connect_prefix_subscriber(broker: &Server, count: usize) -> Client {
    let mut client = broker.connect();
    client.call(&["HELLO", "3"]);
    assert_eq!(
        subscribe_until_rejected(&mut client, "PSUBSCRIBE", generate_prefix_patterns(count)).len(),
        count
    );
    client
}
