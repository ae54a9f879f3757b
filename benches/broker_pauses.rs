//! Runs each workload on a new example broker, and prints a Markdown table of another client's
//! maximum PING latency and the broker's peak memory.
//!
//! `cargo bench --bench broker_pauses [NAME]`. Needs Linux.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/programs/harness.rs"]
mod harness;
#[expect(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../tests/programs/workloads/mod.rs"]
mod workloads;

use std::time::Duration;

use testkit::timing::time_per_operation;

use harness::Server;
use workloads::{Scale, Workload};

const PING_INTERVAL: Duration = Duration::from_millis(1);

/// Returns whether all patterns are removed, and also channel `0`, which is removed last.
fn has_no_subscriptions(broker: &Server) -> bool {
    let mut client = broker.connect();
    client.call_integer(&["PUBSUB", "NUMPAT"]) == 0
        && client.call(&["PUBSUB", "NUMSUB", "0"]).ends_with(b":0\r\n")
}

/// Returns the maximum round-trip time of PING during `workload`, in nanoseconds.
fn measure_max_ping_latency(workload: Workload, broker: &Server) -> f64 {
    let (mut other_client, mut max_latency) = (broker.connect(), 0.0);
    std::thread::scope(|scope| {
        let workload_thread = scope.spawn(|| {
            workload(broker, Scale::Full);
            // The measurement includes the cleanup after the workload's clients disconnect.
            harness::wait_until(|| has_no_subscriptions(broker));
        });
        while !workload_thread.is_finished() {
            let ping = || assert_eq!(other_client.call(&["PING"]), "+PONG\r\n");
            max_latency = time_per_operation(1, ping).max(max_latency);
            std::thread::sleep(PING_INTERVAL);
        }
    });
    max_latency
}

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    println!("| Workload | Maximum PING latency, ms | Peak memory, MB |");
    println!("|---|--:|--:|");
    for &(name, workload) in workloads::all() {
        if filter.as_ref().is_none_or(|filter| name.contains(filter)) {
            let broker = Server::start_broker(&[]);
            let millis = measure_max_ping_latency(workload, &broker) / 1e6;
            println!("| {name} | {millis:.1} | {} |", broker.read_peak_rss_megabytes());
        }
    }
}
