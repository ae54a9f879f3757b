//! How the example broker admits, monitors and closes connections.

use std::process::Command;
use std::time::Duration;

use crate::harness::{Client, Server, build_example, encode_request, wait_until};

const MESSAGE_COUNT: usize = 150;
const PAYLOAD_LEN: usize = 100_000;

/// Returns a subscriber with more pending output than the kernel's socket buffers hold.
fn create_lagging_subscriber(broker: &Server, channel: &str) -> Client {
    let (subscriber, mut publisher) =
        (broker.connect_subscriber("SUBSCRIBE", channel), broker.connect());
    let payload = "x".repeat(PAYLOAD_LEN);
    for _ in 0..MESSAGE_COUNT {
        assert_eq!(publisher.call_integer(&["PUBLISH", channel, &payload]), 1);
    }
    subscriber
}

fn is_admitted(client: &mut Client) -> bool {
    client.send(&["PING"]);
    client.read_frame().is_some_and(|(_, reply)| reply == "+PONG\r\n")
}

#[test]
fn closing_client_that_reads_slowly_gets_all_output() {
    let broker = Server::start_broker(&["--close-seconds=2"]);
    let mut cases = [("QUIT\n", "+OK"), ("*x\r\n", "-ERR Protocol error")]
        .map(|(input, last_reply)| (create_lagging_subscriber(&broker, input), input, last_reply));
    for (client, input, _) in &mut cases {
        client.send_raw(input);
    }
    // For over twice the timeout, the rate is too low for the socket to become writable in time.
    for index in 0..MESSAGE_COUNT {
        cases.iter_mut().for_each(|(client, ..)| assert!(client.read_reply().len() > PAYLOAD_LEN));
        if index < 20 {
            std::thread::sleep(Duration::from_millis(250));
        }
    }
    for (client, _, last_reply) in &mut cases {
        assert!(client.read_reply().starts_with(last_reply.as_bytes()));
        assert_eq!(client.read_frame(), None);
    }
}

#[test]
fn closing_client_that_stops_reading_or_stays_open_is_disconnected() {
    let broker = Server::start_broker(&["--close-seconds=1", "--max-clients=3"]);
    let mut clients = [create_lagging_subscriber(&broker, "a"), broker.connect()];
    clients.iter_mut().for_each(|client| client.send(&["QUIT"]));
    wait_until(|| [(); 3].map(|()| broker.connect()).iter_mut().all(is_admitted));
}

#[test]
#[cfg_attr(not(unix), ignore = "needs ulimit")]
fn low_open_file_limit_is_raised_or_lowers_max_clients() {
    for (ulimit_options, expected_count) in [("-Sn", 100), ("-n", 32)] {
        let script = format!(r#"ulimit {ulimit_options} 64 && exec "$0" "$@""#);
        let mut shell = Command::new("sh");
        let broker = Server::spawn_broker(
            shell.args(["-c", &script]).arg(build_example("broker").get_program()),
        );
        let mut clients = Vec::from_iter((0..100).map(|_| broker.connect()));
        let replies = Vec::from_iter(clients.iter_mut().map(|client| client.call(&["PING"])));
        let count = |expected: &str| replies.iter().filter(|&reply| reply == expected).count();
        assert_eq!(count("+PONG\r\n"), expected_count);
        assert_eq!(count("-ERR max number of clients reached\r\n"), 100 - expected_count);
    }
}

/// Returns the seconds left on the keepalive timer of the broker's only connection, if it is armed.
fn read_keepalive_timer(broker: &Server) -> Option<u64> {
    const ESTABLISHED: &str = "01";
    const KEEPALIVE_TIMER: &str = "02:";
    const TICKS_PER_SECOND: u64 = 100;
    let local_address = format!("0100007F:{:04X}", broker.port);
    std::fs::read_to_string("/proc/net/tcp").unwrap().lines().find_map(|line| {
        let fields = Vec::from_iter(line.split_whitespace());
        let is_connection = fields[1] == local_address && fields[3] == ESTABLISHED;
        let ticks = fields[5].strip_prefix(KEEPALIVE_TIMER).filter(|_| is_connection)?;
        Some(u64::from_str_radix(ticks, 16).unwrap() / TICKS_PER_SECOND)
    })
}

#[test]
#[ignore = "needs Linux"]
fn idle_subscriber_has_tcp_keepalive() {
    for (options, expected) in [(&[][..], 260..=300), (&["--tcp-keepalive=100"], 60..=100)] {
        let broker = Server::start_broker(options);
        let _subscriber = broker.connect_subscriber("SUBSCRIBE", "a");
        wait_until(|| read_keepalive_timer(&broker).is_some_and(|left| expected.contains(&left)));
    }
}

#[test]
fn total_input_limit_evicts_the_client_with_the_most_input() {
    let echo = |len| encode_request(&["ECHO", &"x".repeat(len)]);
    // Each input occupies 2.4 to 3 MB.
    for (kind, input) in [
        ("bulk string", echo(3_000_000)[..2_999_000].to_vec()),
        ("short arguments", format!("*99999\r\n{}", "$0\r\n\r\n".repeat(70_000)).into()),
        ("transaction", [&b"MULTI\n"[..], &echo(100_000).repeat(29)].concat()),
    ] {
        let broker = Server::start_broker(&["--total-input-limit=4000000"]);
        let [mut largest, mut other] = [(); 2].map(|()| broker.connect());
        let other_input = echo(1_900_000);
        let (start, end) = other_input.split_at(1_899_000);
        largest.send_raw(input);
        other.send_raw(start);

        let error = std::iter::repeat_with(|| largest.read_reply()).find(|reply| reply[0] == b'-');
        let expected =
            "-ERR buffered input of all clients reached --total-input-limit (4000000)\r\n";
        assert_eq!(error.unwrap(), expected, "{kind}");
        assert_eq!(largest.read_frame(), None, "{kind}");
        other.send_raw(end);
        assert!(other.read_reply().starts_with(b"$1900000"), "{kind}");
    }
}

#[test]
fn completed_and_abandoned_requests_leave_the_input_total() {
    let broker = Server::start_broker(&["--total-input-limit=1500000"]);
    let (mut client, input) = (broker.connect(), encode_request(&["ECHO", &"x".repeat(1_000_000)]));
    for _ in 0..3 {
        let mut abandoning = broker.connect_subscriber("SUBSCRIBE", "a");
        abandoning.send_raw(&input[..600_000]);
        drop(abandoning);
        wait_until(|| client.call(&["PUBSUB", "NUMSUB", "a"]).ends_with(b":0\r\n"));
        client.send_raw(&input);
        assert!(client.read_reply().starts_with(b"$1000000"));
    }
}

#[test]
#[ignore = "needs Linux"]
fn incomplete_requests_stay_within_the_default_input_limit() {
    let broker = Server::start_broker(&[]);
    let input = encode_request(&["ECHO", &"x".repeat(60_000_000)]);
    let mut clients = [(); 40].map(|()| broker.connect());
    clients.iter_mut().for_each(|client| client.send_raw(&input[..59_000_000]));
    assert!(broker.read_peak_rss_megabytes() < 700, "{} MB", broker.read_peak_rss_megabytes());
}
