//! The example broker with redis-cli, ioredis and redis-py.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use crate::harness::Server;

/// Returns a command that runs `program` with a timeout of 30 seconds.
fn command_with_timeout(program: &str) -> Command {
    let mut command = Command::new("timeout");
    command.args(["30", program]);
    command
}

fn spawn_redis_cli(port: u16, args: &[&str]) -> Child {
    let mut cli = command_with_timeout("target/redis/bin/redis-cli");
    cli.args(["-h", "127.0.0.1", "-p", &port.to_string()]).args(args);
    cli.stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect(".ci/clients installs redis-cli")
}

/// Starts a broker, runs `script` with its port, and asserts that the script succeeds.
fn run_script(interpreter: &str, script: &str) {
    let broker = Server::start_broker(&[]);
    assert!(
        command_with_timeout(interpreter)
            .args([script, &broker.port.to_string()])
            .status()
            .unwrap()
            .success()
    );
}

#[test]
#[ignore = "needs .ci/clients"]
fn redis_cli_subscribes_publishes_and_receives() {
    for protocol in ["-2", "-3"] {
        let broker = Server::start_broker(&[]);
        let cli = |command: &[&str]| spawn_redis_cli(broker.port, &[&[protocol], command].concat());
        let mut subscriber = cli(&["PSUBSCRIBE", "news.*"]);
        let mut lines =
            BufReader::new(subscriber.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert_eq!(Vec::from_iter(lines.by_ref().take(3)), ["psubscribe", "news.*", "1"]);
        assert_eq!(cli(&["PUBLISH", "news.tech", "hi"]).wait_with_output().unwrap().stdout, b"1\n");
        assert_eq!(Vec::from_iter(lines.take(4)), ["pmessage", "news.*", "news.tech", "hi"]);
        drop(broker);
        subscriber.wait().unwrap();
    }
}

#[test]
#[ignore = "needs .ci/clients"]
fn redis_cli_pipes_commands() {
    let broker = Server::start_broker(&[]);
    let mut cli = spawn_redis_cli(broker.port, &["--pipe"]);
    cli.stdin.take().unwrap().write_all(&b"PUBLISH a x\r\n".repeat(1000)).unwrap();
    let report = String::from_utf8(cli.wait_with_output().unwrap().stdout).unwrap();
    assert!(report.ends_with("errors: 0, replies: 1000\n"), "{report}");
}

#[test]
#[ignore = "needs .ci/clients"]
fn ioredis_subscribes_publishes_and_receives() {
    run_script("node", "tests/programs/ioredis/pubsub.mjs");
}

#[test]
#[ignore = "needs .ci/clients"]
fn redis_py_selects_a_database_and_publishes_in_a_pipeline() {
    run_script("target/venv/bin/python", "tests/programs/redis-py/pubsub.py");
}
