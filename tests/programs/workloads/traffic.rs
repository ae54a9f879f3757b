//! Workloads of large requests, slow requests and bulk removals.

use std::time::Duration;

use super::{
    Scale, Workload, assert_is_limit_error, connect_prefix_subscriber, count_confirmations,
    generate_prefix_patterns,
};
use crate::harness::{Client, Server, encode_request, get_elements, wait_until};

pub const WORKLOADS: &[(&str, Workload)] = &[
    ("1,000,000 patterns, and a disconnection", disconnect_subscriber),
    ("1,000,000 patterns, and RESET", reset_subscriber),
    ("1,000,000 patterns, and PUNSUBSCRIBE", unsubscribe_all),
    ("1,000,000 patterns, and CLIENT KILL", kill_subscriber),
    ("1,000,000 names in PSUBSCRIBE, NUMSUB and PUNSUBSCRIBE", send_many_names),
    ("EXEC of 20,000 publishes to 100 subscribers, and of one more", execute_long_transactions),
    ("8 requests of 1 MB whose ends arrive slowly", send_requests_slowly),
    ("A request of 9 million arguments", send_too_many_arguments),
    ("63 MB of nested arrays", send_nested_arrays),
    ("A 30 MB message to 250 subscribers that do not read", publish_large_message),
];

const MAX_PATTERNS: usize = 1_000_000;

fn get_pattern_count(broker: &Server) -> usize {
    broker.connect().call_integer(&["PUBSUB", "NUMPAT"])
}

fn disconnect_subscriber(broker: &Server, scale: Scale) {
    drop(connect_prefix_subscriber(broker, scale.apply(MAX_PATTERNS)));
    wait_until(|| get_pattern_count(broker) == 0);
}

fn reset_subscriber(broker: &Server, scale: Scale) {
    let mut client = connect_prefix_subscriber(broker, scale.apply(MAX_PATTERNS));
    assert_eq!(client.call(&["RESET"]), "+RESET\r\n");
    assert_eq!(get_pattern_count(broker), 0);
}

fn unsubscribe_all(broker: &Server, scale: Scale) {
    let mut client = connect_prefix_subscriber(broker, scale.apply(MAX_PATTERNS));
    client.send(&["PUNSUBSCRIBE"]);
    for remaining in (0..scale.apply(MAX_PATTERNS)).rev() {
        assert!(client.read_reply().ends_with(format!("\n:{remaining}\r\n").as_bytes()));
    }
    assert_eq!(get_pattern_count(broker), 0);
}

fn kill_subscriber(broker: &Server, scale: Scale) {
    let mut client = connect_prefix_subscriber(broker, scale.apply(MAX_PATTERNS));
    assert_eq!(broker.connect().call_integer(&["CLIENT", "KILL", "TYPE", "pubsub"]), 1);
    assert_eq!(get_pattern_count(broker), 0);
    assert_eq!(client.read_frame(), None);
}

fn send_many_names(broker: &Server, scale: Scale) {
    let (mut client, names) =
        (broker.connect(), Vec::from_iter(generate_prefix_patterns(scale.apply(MAX_PATTERNS))));
    client.send(&[&["PUBSUB".into(), "NUMSUB".into()], &names[..]].concat());
    assert_eq!(get_elements(&client.read_frame().unwrap().0).len(), 2 * names.len());
    for (command_name, remaining) in [("PSUBSCRIBE", names.len()), ("PUNSUBSCRIBE", 0)] {
        assert_eq!(count_confirmations(&mut client, command_name, &names), names.len());
        assert_eq!(get_pattern_count(broker), remaining);
    }
}

fn execute_long_transactions(broker: &Server, scale: Scale) {
    const MAX_PUBLISHES: usize = 20_000;
    let subscribers =
        Vec::from_iter((0..scale.apply(100)).map(|_| broker.connect_subscriber("SUBSCRIBE", "a")));
    let mut client = broker.connect();
    let fill_transaction = |client: &mut Client| {
        assert_eq!(client.call(&["MULTI"]), "+OK\r\n");
        client.send_raw(encode_request(&["PUBLISH", "a", "x"]).repeat(MAX_PUBLISHES));
        (0..MAX_PUBLISHES).for_each(|_| assert_eq!(client.read_reply(), "+QUEUED\r\n"));
    };
    fill_transaction(&mut client);
    let counts = format!(":{}\r\n", subscribers.len()).repeat(MAX_PUBLISHES);
    assert!(client.call(&["EXEC"]) == format!("*{MAX_PUBLISHES}\r\n{counts}"));

    fill_transaction(&mut client);
    assert_is_limit_error(&client.call(&["PUBLISH", "a", "x"]));
    assert!(client.call(&["EXEC"]).starts_with(b"-EXECABORT"));
}

fn send_requests_slowly(broker: &Server, scale: Scale) {
    const ARG_COUNT: usize = 150_000;
    const ARG: &str = "$1\r\na\r\n";
    let (mut clients, delayed_count) = ([(); 8].map(|()| broker.connect()), scale.apply(200));
    let header = format!("*{}\r\n$6\r\nPUBSUB\r\n$6\r\nNUMSUB\r\n", 2 + ARG_COUNT);
    for client in &mut clients {
        client.send_raw(header.clone() + &ARG.repeat(ARG_COUNT - delayed_count));
    }
    for _ in 0..delayed_count {
        clients.iter_mut().for_each(|client| client.send_raw(ARG));
        // 4 KB per second over all clients.
        std::thread::sleep(Duration::from_millis(14));
    }
    for client in &mut clients {
        assert_eq!(get_elements(&client.read_frame().unwrap().0).len(), 2 * ARG_COUNT);
    }
}

fn read_protocol_error(broker: &Server, input: String) -> String {
    let mut client = broker.connect();
    client.send_raw(input);
    let reply = String::from_utf8(client.read_reply().into()).unwrap();
    reply
        .strip_prefix("-ERR Protocol error: ")
        .expect("the reply is a protocol error")
        .trim_end()
        .into()
}

fn send_too_many_arguments(broker: &Server, scale: Scale) {
    let input = format!("*9000000\r\n{}", "$1\r\na\r\n".repeat(scale.apply(9_000_000)));
    assert_eq!(read_protocol_error(broker, input), "argument count exceeds 1048576");
}

fn send_nested_arrays(broker: &Server, scale: Scale) {
    let input = format!("*1000000\r\n{}", "*1\r\n".repeat(scale.apply(63_000_000 / 4)));
    assert_eq!(read_protocol_error(broker, input), "expected '$', got '*'");
}

/// Each subscriber has a distinct pattern, so the messages share only their channel and payload.
pub fn publish_large_message(broker: &Server, scale: Scale) {
    let subscribe_until_rejected = |i| broker.connect_subscriber("PSUBSCRIBE", &format!("[a{i}]"));
    let mut subscribers = Vec::from_iter((0..scale.apply(250)).map(subscribe_until_rejected));
    let payload = "x".repeat(30_000_000);
    assert_eq!(broker.connect().call_integer(&["PUBLISH", "a", &payload]), subscribers.len());
    let (message, _) = subscribers[0].read_frame().expect("the subscriber is still connected");
    assert!(get_elements(&message)[3].as_str() == Some(&payload));
    assert_eq!(get_pattern_count(broker), subscribers.len());
}
