//! The example broker with slow readers, large clients and many clients.

use std::sync::atomic::{AtomicBool, Ordering};

use testkit::check::sorted;

use crate::harness::{Server, get_elements, wait_until};
use crate::workloads::{self, Scale, connect_prefix_subscriber, subscribe_until_rejected};

/// Enough patterns that their removal spans many time slices.
const PATTERN_COUNT: usize = 100_000;

#[test]
fn every_workload_gets_correct_replies_or_a_limit_error() {
    for (name, workload) in workloads::all() {
        println!("{name}");
        let broker = Server::start_broker(&[]);
        workload(&broker, Scale::Small);
        assert_eq!(broker.connect().call(&["PING"]), "+PONG\r\n");
    }
}

#[test]
fn removing_many_subscriptions_yields_to_other_clients() {
    let broker = Server::start_broker(&[]);
    let mut observer = broker.connect();
    for method in ["disconnect", "QUIT", "RESET", "PUNSUBSCRIBE", "CLIENT KILL TYPE pubsub"] {
        // On a busy machine the observer may not be scheduled during a removal, so this retries.
        wait_until(|| {
            let (mut subscriber, mut admin) =
                (connect_prefix_subscriber(&broker, PATTERN_COUNT), broker.connect());
            match method {
                "disconnect" => drop(subscriber),
                "CLIENT KILL TYPE pubsub" => admin.send_raw(format!("{method}\n")),
                _ => subscriber.send(&[method]),
            }
            let mut saw_partial_removal = false;
            wait_until(|| {
                let remaining = observer.call_integer(&["PUBSUB", "NUMPAT"]);
                saw_partial_removal |= (1..PATTERN_COUNT).contains(&remaining);
                remaining == 0
            });
            saw_partial_removal
        });
    }
}

#[test]
fn pubsub_channels_yields_and_lists_each_channel_once() {
    const CHANNEL_COUNT: usize = 100_000;
    let broker = Server::start_broker(&[]);
    let [mut churning, mut stable, mut admin] = [(); 3].map(|()| broker.connect());
    let [temporary, permanent] =
        [(&mut churning, "temporary"), (&mut stable, "permanent")].map(|(client, prefix)| {
            let channels = (0..CHANNEL_COUNT).map(|i| format!("{prefix}:{i}").into());
            subscribe_until_rejected(client, "SUBSCRIBE", channels)
        });
    let (expected, mut temporary) = (sorted(permanent), temporary.into_iter());

    // The scan visits the newest channels first. Removing an old channel moves the newest one to an
    // unvisited slot, so the scan repeats it. On a busy machine no removal may overlap, so retry.
    wait_until(|| {
        admin.send(&["PUBSUB", "CHANNELS", "permanent:*"]);
        let mut removal_count = 0;
        while !admin.has_input()
            && let Some(name) = temporary.next()
        {
            churning.call(&[b"UNSUBSCRIBE", &name[..]]);
            removal_count += 1;
        }
        let (reply, _) = admin.read_frame().unwrap();
        let names = get_elements(&reply).iter().map(|name| name.as_bytes().unwrap().to_vec());
        assert!(sorted(names) == expected, "channels are missing or repeated");
        removal_count >= 5
    });
}

#[test]
fn message_is_deferred_while_exec_yields() {
    let broker = Server::start_broker(&[]);
    let (mut client, mut publisher) =
        (connect_prefix_subscriber(&broker, 3 * PATTERN_COUNT), broker.connect());
    client.send_raw("SUBSCRIBE a\nMULTI\nPING\nPUNSUBSCRIBE\nECHO last\nEXEC\n");
    let mut read_reply = || client.read_reply();
    while !read_reply().starts_with(b"*3\r\n+PONG") {}
    assert_eq!(publisher.call_integer(&["PUBLISH", "a", "concurrent"]), 1);
    let after_confirmations = std::iter::repeat_with(&mut read_reply)
        .find(|frame| !frame.starts_with(b">3\r\n$12\r\npunsubscribe"));
    assert_eq!(after_confirmations.unwrap(), "$4\r\nlast\r\n");
    assert!(read_reply().ends_with(b"concurrent\r\n"));
}

#[test]
fn max_clients_rejects_connections_until_a_client_disconnects() {
    let broker = Server::start_broker(&["--max-clients=2"]);
    let [first, _second] =
        ["a", "b"].map(|channel| broker.connect_subscriber("SUBSCRIBE", channel));
    let mut third = broker.connect();
    assert_eq!(third.read_reply(), "-ERR max number of clients reached\r\n");
    assert_eq!(third.read_frame(), None);
    drop(first);
    wait_until(|| {
        let mut client = broker.connect();
        client.send(&["PING"]);
        client.read_frame().is_some_and(|(_, reply)| reply == "+PONG\r\n")
    });
}

#[test]
fn zero_disables_a_limit() {
    let limits = [
        "--hard-limit",
        "--soft-limit",
        "--soft-seconds",
        "--total-limit",
        "--total-input-limit",
        "--max-clients",
    ];
    let broker = Server::start_broker(&limits.map(|limit| [limit, "0"]).concat());
    let mut subscriber = broker.connect_subscriber("SUBSCRIBE", "a");
    let payload = "x".repeat(40_000_000);
    assert_eq!(broker.connect().call_integer(&["PUBLISH", "a", &payload]), 1);
    assert!(subscriber.read_reply().len() > payload.len());
}

#[test]
fn total_limit_disconnects_the_largest_output_buffers() {
    let broker =
        Server::start_broker(&["--total-limit=4000000", "--hard-limit=0", "--soft-limit=0"]);
    let [_stalled, _also_stalled, mut active] =
        [(); 3].map(|()| broker.connect_subscriber("SUBSCRIBE", "a"));
    let mut publisher = broker.connect();
    // Short messages are copied for each subscriber, and long ones are shared.
    for payload in [10_000, 100_000].map(|len| "x".repeat(len)).iter().cycle().take(600) {
        publisher.call(&["PUBLISH", "a", payload]);
        assert!(active.read_reply().len() > payload.len());
    }
    assert_eq!(publisher.call_integer(&["PUBLISH", "a", "x"]), 1);
}

#[test]
#[ignore = "needs Linux"]
fn large_payload_is_stored_once() {
    let broker = Server::start_broker(&[]);
    workloads::publish_large_message(&broker, Scale::Full);
    assert!(broker.read_peak_rss_megabytes() < 100, "{} MB", broker.read_peak_rss_megabytes());
}

#[test]
fn hard_and_soft_limits_disconnect_a_stalled_subscriber() {
    let payload = "x".repeat(100_000);
    for limits in [
        ["--hard-limit=2000000", "--soft-seconds=600"],
        ["--soft-limit=2000000", "--soft-seconds=1"],
    ] {
        let broker = Server::start_broker(&limits);
        let (_stalled, mut active) = (
            broker.connect_subscriber("SUBSCRIBE", "a"),
            broker.connect_subscriber("SUBSCRIBE", "a"),
        );
        let mut publisher = broker.connect();
        for _ in 0..250 {
            publisher.call(&["PUBLISH", "a", &payload]);
            assert!(active.read_reply().len() > payload.len());
        }
        wait_until(|| publisher.call(&["PUBSUB", "NUMSUB", "a"]).ends_with(b":1\r\n"));
        assert!(active.call(&["PING"]).starts_with(b"*2\r\n$4\r\npong"));
    }
}

#[test]
fn soft_limit_deadline_is_cancelled_when_output_drains() {
    let broker = Server::start_broker(&["--soft-limit=100000", "--soft-seconds=2"]);
    let mut client = broker.connect_subscriber("SUBSCRIBE", "a");
    broker.connect().call(&["PUBLISH", "a", &"x".repeat(200_000)]);
    assert!(client.read_frame().is_some());
    std::thread::sleep(std::time::Duration::from_millis(2300));
    assert!(client.call(&["PING"]).starts_with(b"*2\r\n$4\r\npong"));
}

#[test]
#[ignore = "needs Linux and over 1,024 open files"]
fn thousand_subscribers_get_every_message_once_and_in_order() {
    let broker = Server::start_broker(&[]);
    let subscribe = |i: usize| match i % 3 {
        0 => broker.connect_subscriber("SUBSCRIBE", "feed:1"),
        _ => broker.connect_subscriber("PSUBSCRIBE", &format!("fe{}d:[1{i}]", ["?", "*"][i % 2])),
    };
    let mut active = Vec::from_iter((0..1000).map(subscribe));
    let mut stalled = broker.connect_subscriber("PSUBSCRIBE", "*");
    let (mut publisher, is_done) = (broker.connect(), AtomicBool::new(false));

    std::thread::scope(|scope| {
        scope.spawn(|| {
            let indices = (0..20_000).take_while(|_| !is_done.load(Ordering::Relaxed));
            indices.for_each(|i| drop(subscribe(i)));
        });
        for batch in 0..20 {
            let numbers = || (50 * batch..50 * (batch + 1)).map(|number: u32| number.to_string());
            for number in numbers() {
                publisher.call(&["PUBLISH", "feed:1", &number]);
                publisher.call(&["PUBLISH", "bulk", &"x".repeat(400_000)]);
            }
            for client in &mut active {
                for number in numbers() {
                    let (message, _) =
                        client.read_frame().expect("an active subscriber stays connected");
                    assert_eq!(get_elements(&message).last().unwrap().as_str(), Some(&number[..]));
                }
            }
        }
        is_done.store(true, Ordering::Relaxed);
    });
    assert!(
        active.iter_mut().all(|client| client.call(&["PING"]).starts_with(b"*2\r\n$4\r\npong"))
    );
    assert!(
        std::iter::from_fn(|| stalled.read_frame()).count() < 2000,
        "the stalled subscriber was not disconnected"
    );

    // 400 MB were published to the stalled subscriber.
    assert!(broker.read_peak_rss_megabytes() < 150, "{} MB", broker.read_peak_rss_megabytes());
}
