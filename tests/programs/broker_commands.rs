//! The example broker's commands and its handling of invalid input.

use std::sync::Arc;

use globcast::pubsub::{Kind, Registry};

use crate::harness::{Server, wait_until};
use crate::workloads::connect_prefix_subscriber;

/// Sends `input` and QUIT on a new connection. Returns the replies to `input`, with each CRLF
/// replaced by `|`.
fn run_commands(broker: &Server, input: &str) -> String {
    let mut client = broker.connect();
    client.send_raw(format!("{input}QUIT\n"));
    let frames = Vec::from_iter(std::iter::from_fn(|| client.read_frame()).map(|(_, bytes)| bytes));
    let text = String::from_utf8(frames.concat()).unwrap().replace("\r\n", "|");
    text.strip_suffix("+OK|").expect("QUIT is answered").into()
}

#[test]
fn command_replies_match_redis() {
    let broker = Server::start_broker(&[]);
    let bad_version = "-ERR Protocol version is not an integer or out of range|";
    for (rule, input, expected) in [
        ("inline commands are accepted", "PING\r\nping\n", "+PONG|+PONG|"),
        ("inline arguments may be quoted", "ECHO \"a b\\x21\"\nECHO 'c\\'d'\n", "$4|a b!|$3|c'd|"),
        ("empty requests get no reply", "\r\n \n*0\r\n*-1\r\nPING\n", "+PONG|"),
        ("there are 16 databases", "SELECT 15\nSELECT 16\n", "+OK|-ERR DB index is out of range|"),
        ("a number has no leading zero", "HELLO 03\n", bad_version),
        ("a number has no plus sign", "HELLO +3\n", bad_version),
        ("SKIP suppresses one reply", "CLIENT REPLY SKIP\nECHO a\nECHO b\n", "$1|b|"),
        ("OFF lasts until ON", "CLIENT REPLY OFF\nPING\nUNKNOWN\nCLIENT REPLY ON\n", "+OK|"),
        (
            "OFF does not suppress confirmations",
            "CLIENT REPLY OFF\nSUBSCRIBE a\nRESET\n",
            "*3|$9|subscribe|$1|a|:1|+RESET|",
        ),
        ("EXEC gives all replies", "MULTI\nPING\nEXEC\n", "+OK|+QUEUED|*1|+PONG|"),
        ("the default user needs no password", "AUTH default x\n", "+OK|"),
        (
            "other users do not exist",
            "AUTH ada x\n",
            "-WRONGPASS invalid username-password pair or user is disabled.|",
        ),
        ("EXEC needs MULTI", "MULTI\nDISCARD\nEXEC\n", "+OK|+OK|-ERR EXEC without MULTI|"),
    ] {
        assert_eq!(run_commands(&broker, input), expected, "{rule}");
    }
}

#[test]
fn unknown_subcommand_error_names_a_valid_help_command() {
    let broker = Server::start_broker(&[]);
    for (container, listed) in [("CLIENT", "|+CLIENT LIST|"), ("PUBSUB", "|+PUBSUB NUMPAT|")] {
        let error = run_commands(&broker, &format!("{container} UNKNOWN\n"));
        let hint = error.split_once("Try ").unwrap().1.replace(".|", "\n");
        assert!(run_commands(&broker, &hint).contains(listed), "{hint}");
    }
}

#[test]
fn client_list_shows_names_subscriptions_and_memory() {
    let broker = Server::start_broker(&[]);
    let mut client = broker.connect();
    client.call(&["CLIENT", "SETNAME", "ada"]);
    client.call(&["CLIENT", "SETINFO", "lib-name", "x"]);
    for command in [["SUBSCRIBE", "a"], ["PSUBSCRIBE", "a*"], ["PSUBSCRIBE", "b*"]] {
        client.call(&command);
    }
    let mut registry = Registry::new();
    for (kind, name) in [(Kind::Channel, "a"), (Kind::Pattern, "a*"), (Kind::Pattern, "b*")] {
        // The broker's values are pointers too.
        registry.subscribe_with(&1_usize, kind, name, Arc::new(())).unwrap();
    }
    let memory = registry.usage(&1).memory;
    let first = format!("id=1 name=ada sub=1 psub=2 ssub=0 sub-mem={memory} lib-name=x lib-ver=\n");
    let second = "id=2 name= sub=0 psub=0 ssub=0 sub-mem=0 lib-name= lib-ver=\n";
    for (filter, lines) in
        [("", &(first.clone() + second)), ("TYPE pubsub", &first), ("ID 1 99", &first)]
    {
        let reply = run_commands(&broker, &format!("CLIENT LIST {filter}\n"));
        assert_eq!(reply, format!("${}|{lines}|", lines.len()), "{filter}");
    }
}

#[test]
fn info_memory_tracks_subscriptions_and_buffers() {
    let broker = Server::start_broker(&[]);
    let read_field = |field: &str| -> usize {
        let info = run_commands(&broker, "INFO memory\n");
        let mut values = info.split('|').filter_map(|line| line.strip_prefix(field));
        values.next().unwrap().parse().unwrap()
    };
    let mut client = connect_prefix_subscriber(&broker, 10_000);
    let subscribed_size = read_field("mem_pubsub:");
    assert!((500_000..5_000_000).contains(&subscribed_size), "{subscribed_size}");

    client.send(&["ECHO", &"x".repeat(20_000_000)]);
    client.send_raw(format!("*1\r\n$9999\r\n{}", "x".repeat(5000)));
    wait_until(|| read_field("mem_clients_output:") >= 20_000_000);
    wait_until(|| read_field("mem_clients_input:") == "*1\r\n$9999\r\n".len() + 5000);

    drop(client);
    wait_until(|| read_field("mem_pubsub:") < subscribed_size / 10);
    wait_until(|| read_field("mem_clients_input:") + read_field("mem_clients_output:") == 0);
}

#[test]
fn select_does_not_isolate_channels() {
    let broker = Server::start_broker(&[]);
    let _subscriber = broker.connect_subscriber("SUBSCRIBE", "a");
    assert_eq!(run_commands(&broker, "SELECT 1\nPUBLISH a x\n"), "+OK|:1|");
}

#[test]
fn transaction_delivers_nothing_unless_exec_succeeds() {
    let broker = Server::start_broker(&["--max-request=1000"]);
    let mut subscriber = broker.connect_subscriber("SUBSCRIBE", "a");
    let too_long = format!("ECHO {}\n", "x".repeat(600)).repeat(2) + "EXEC\n";
    let aborted = "-EXECABORT Transaction discarded because of previous errors.|";
    for (last_commands, last_reply) in [
        ("", "+QUEUED|"),
        ("DISCARD\n", "+OK|"),
        ("RESET\n", "+RESET|"),
        ("UNKNOWN\nEXEC\n", aborted),
        (&too_long, aborted),
    ] {
        let replies = run_commands(&broker, &format!("MULTI\nPUBLISH a aborted\n{last_commands}"));
        assert!(replies.ends_with(last_reply), "{replies}");
    }
    assert_eq!(run_commands(&broker, "MULTI\nPUBLISH a committed\nEXEC\n"), "+OK|+QUEUED|*1|:1|");
    assert!(subscriber.read_reply().ends_with(b"committed\r\n"));
}

#[test]
fn own_messages_follow_the_reply_to_publish_or_exec() {
    let broker = Server::start_broker(&[]);
    let message = ">3|$7|message|$6|room.1|$1|x|";
    let pmessage = ">4|$8|pmessage|$6|room.*|$6|room.1|$1|x|";
    for (commands, reply) in [
        ("PUBLISH room.1 x", ":2|"),
        ("MULTI\nECHO a\nPUBLISH room.1 x\nECHO b\nEXEC", "*3|$1|a|:2|$1|b|"),
    ] {
        let input = format!("HELLO 3\nPSUBSCRIBE room.*\nSUBSCRIBE room.1\n{commands}\n");
        let output = run_commands(&broker, &input);
        assert!(output.ends_with(&format!("{reply}{message}{pmessage}")), "{output}");
    }
}

#[test]
fn protocol_error_closes_only_its_connection() {
    let broker = Server::start_broker(&["--max-request", "2000000"]);
    let _other_client = broker.connect_subscriber("SUBSCRIBE", "a");
    for (frame, message) in [
        ("ECHO \"open\r\n", "unbalanced quotes in request"),
        ("*01\r\n", "invalid multibulk length"),
        ("*1\r\n$-1\r\n", "invalid bulk length"),
        ("*1\r\n:1\r\n", "expected '$', got ':'"),
        ("*1\r\n*1\r\n", "expected '$', got '*'"),
        ("*1\r\n$2\r\nabcd\r\n", "expected CRLF after bulk string"),
        ("*9000000\r\n", "argument count exceeds 1048576"),
        ("*1\r\n$999999999999\r\n", "request length exceeds 2000000 bytes"),
        (&"x".repeat(4_000_000), "line length exceeds 65536 bytes"),
    ] {
        let mut client = broker.connect_subscriber("SUBSCRIBE", "a");
        client.send_raw(frame);
        assert_eq!(client.read_reply(), format!("-ERR Protocol error: {message}\r\n"));
        assert_eq!(client.read_frame(), None);
        assert_eq!(broker.connect().call_integer(&["PUBLISH", "a", "x"]), 1);
    }
}

#[test]
fn http_request_body_is_not_executed() {
    let broker = Server::start_broker(&[]);
    let mut subscriber = broker.connect_subscriber("SUBSCRIBE", "a");
    for headers in ["POST / HTTP/1.1", "PUT / HTTP/1.1\r\nHost: localhost"] {
        let mut browser = broker.connect();
        browser.send_raw(format!("{headers}\r\n\r\nPUBLISH a x\r\nQUIT\r\n"));
        while browser.read_frame().is_some() {}
    }
    assert!(subscriber.call(&["PING"]).starts_with(b"*2\r\n$4\r\npong"));
}

#[test]
fn rejected_command_leaves_the_connection_usable() {
    let broker = Server::start_broker(&[]);
    let mut client = broker.connect();
    let reply = client.call(&["GET\r\n+OK", "k\r\n"]);
    assert_eq!(reply, "-ERR unknown command 'GET  +OK', with args beginning with: 'k  ' \r\n");
    let reply = client.call(&["PSUBSCRIBE", &"*".repeat(100_000)]);
    assert_eq!(reply, "-ERR name length exceeds name_len (65536)\r\n");
    let reply = client.call(&["PUBSUB", "CHANNELS", &"*".repeat(100_000)]);
    assert_eq!(reply, "-ERR name length exceeds name_len (65536)\r\n");
    let reply = client.call(&["CLIENT", "SETNAME", &"x".repeat(1025)]);
    assert_eq!(reply, "-ERR Client names cannot exceed 1024 bytes\r\n");
    assert_eq!(client.call(&["INFO"; 1002]), "-ERR argument count of 'info' exceeds 1000\r\n");
    assert_eq!(client.call(&["PING"]), "+PONG\r\n");
}
