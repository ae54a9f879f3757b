//! A differential test: one seeded command stream, sent to the example broker and to Redis.

use bytes::Bytes;
use resp_rs::resp3::{self, Frame};
use testkit::check::sorted;
use testkit::generate::{self, Generator};

use crate::harness::{Client, Server, encode_request, get_elements};

const CLIENT_COUNT: usize = 5;

/// Command templates: `$` is a name, `#` is a number and `...` is up to three names. A repeated
/// command is generated more often.
const COMMANDS: &[&str] = &[
    "SUBSCRIBE ...",
    "PSUBSCRIBE ...",
    "SSUBSCRIBE ...",
    "subscribe $ ...",
    "psubscribe $ ...",
    "UNSUBSCRIBE ...",
    "PUNSUBSCRIBE ...",
    "SUNSUBSCRIBE ...",
    "PUBLISH $ $",
    "publish $ $",
    "SPUBLISH $ $",
    "PUBLISH ...",
    "pubsub CHANNELS ...",
    "PUBSUB shardCHANNELS ...",
    "PUBSUB NUMSUB ...",
    "PUBSUB SHARDNUMSUB ...",
    "PUBSUB NUMPAT",
    "PING ...",
    "HELLO 3",
];

const RARE_COMMANDS: &[&str] = &[
    "HELLO",
    "HELLO 2",
    "HELLO 4",
    "HELLO $",
    "HELLO 3 ...",
    "HELLO 3 SETNAME $",
    "HELLO 2 AUTH $ $",
    "HELLO 3 AUTH default $",
    "HELLO 3 SETNAME $ ...",
    "HELLO 3 SETNAME $ AUTH $ $",
    "AUTH ...",
    "AUTH default $",
    "CLIENT SETINFO ...",
    "CLIENT SETINFO lib-name $",
    "CLIENT SETINFO LIB-VER $",
    "RESET",
    "RESET ...",
    "QUIT ...",
    "CLIENT KILL TYPE pubsub",
    "CLIENT ...",
    "CLIENT SETNAME ...",
    "CLIENT GETNAME",
    "PUBSUB ...",
    "PUBSUB NUMPAT ...",
    "HELLO 03",
    "HELLO +3",
    "ECHO ...",
    "SELECT #",
    "SELECT ...",
    "EXEC ...",
    "DISCARD ...",
    "MULTI $",
    "CLIENT REPLY $",
    "CLIENT REPLY ON",
    "CLIENT LIST",
    "CLIENT LIST TYPE pubsub",
    "CLIENT LIST TYPE normal",
    "CLIENT LIST TYPE replica",
    "CLIENT LIST TYPE ...",
    "CLIENT LIST ID $",
    "INFO cluster",
    "INFO $",
    "$ ...",
];

const NUMBERS: &[&str] = &["0", "1", "15", "16", "-1", "-0", "01", "+1", "4294967296", "1e1"];

/// Pairs of a command that enters a mode and an input that leaves it.
const MODE_COMMAND_PAIRS: &[[&str; 2]] = &[
    ["MULTI", "EXEC"],
    ["MULTI", "EXEC"],
    ["MULTI", "DISCARD"],
    ["MULTI", "RESET"],
    ["CLIENT REPLY OFF", "RESET"],
    ["CLIENT REPLY SKIP", ""],
    ["CLIENT REPLY SKIP", "*-1"],
];

fn generate_command(generator: &mut Generator<'_>) -> Vec<Vec<u8>> {
    let generate_name = |generator: &mut Generator<'_>| match generator.choose_index(16) {
        0 => generator.generate_bytes(b"x\r\n\0\xFF '", 6),
        1 => vec![b'x'; generator.choose_index(200)],
        _ => generator.generate_bytes(b"aab*?", 2),
    };
    let templates = generator.choose(&[COMMANDS, COMMANDS, COMMANDS, RARE_COMMANDS]);
    let mut argv = Vec::new();
    for arg in generator.choose(templates).split(' ') {
        match arg {
            "$" => argv.push(generate_name(generator)),
            "#" => argv.push(generator.choose(NUMBERS).into()),
            "..." => argv.extend((0..generator.choose_index(4)).map(|_| generate_name(generator))),
            _ => argv.push(arg.into()),
        }
    }
    // Redis validates client attributes only up to the first NUL. The broker rejects NUL.
    if argv.iter().any(|arg| arg.starts_with(b"SET")) {
        argv.iter_mut().for_each(|arg| arg.retain(|&byte| byte != 0));
    }
    argv
}

/// Returns whether the replies to `command` are comparable without command-specific normalization.
fn has_deterministic_reply(command: &[Vec<u8>]) -> bool {
    match command {
        [command_name] if command_name.ends_with(b"UNSUBSCRIBE") => false,
        [_, subcommand, ..] if subcommand.ends_with(b"CHANNELS") || subcommand == b"LIST" => false,
        // Redis omits the WRONGPASS error of AUTH if another reply is pending.
        _ => !matches!(&command[0][..], b"HELLO" | b"QUIT" | b"AUTH"),
    }
}

/// Returns a client's next input, and its arguments if the input is a single RESP command.
fn generate_input(generator: &mut Generator<'_>) -> (Vec<u8>, Vec<Vec<u8>>) {
    match generator.choose_index(8) {
        0 => {
            let [open, close] = generator.choose(MODE_COMMAND_PAIRS);
            let commands = (0..generator.choose_index(5)).map(|_| generate_command(generator));
            let body = Vec::from_iter(
                commands
                    .filter(|argv| has_deterministic_reply(argv))
                    .map(|argv| encode_request(&argv)),
            );
            let (open, close) = (format!("{open}\r\n"), format!("{close}\r\n"));
            ([open.as_bytes(), &body.concat(), close.as_bytes()].concat(), Vec::new())
        }
        1 if generator.choose_index(2) == 0 => {
            let text = generator.generate_bytes(b"ab4nx \t\\\\\"\"'", 8);
            let quote = generator.choose(&[&b""[..], b"\"", b"'"]);
            ([b"PING ", quote, &text, quote, b"\n"].concat(), Vec::new())
        }
        _ => {
            let command = generate_command(generator);
            (encode_request(&command).into(), command)
        }
    }
}

/// Returns all frames that are pending for `client`, and whether its connection is open.
fn read_pending_frames(client: &mut Client) -> (Vec<(Frame, Bytes)>, bool) {
    client.send(&["PING", "end marker"]);
    let mut frames = Vec::new();
    while let Some(frame) = client.read_frame() {
        if frame.1.ends_with(b"end marker\r\n") {
            return (frames, true);
        }
        frames.push(frame);
    }
    (frames, false)
}

/// Splits an array with nested arrays or pushes, which is a reply to EXEC, into its header and its
/// elements. Returns any other frame unchanged.
fn flatten_exec_reply((frame, raw): (Frame, Bytes)) -> Vec<(Frame, Bytes)> {
    let Some(elements) = frame
        .as_array()
        .filter(|elements| elements.iter().any(|i| !self::get_elements(i).is_empty()))
    else {
        return vec![(frame, raw)];
    };
    let header = (Frame::Null, format!("*{}", elements.len()).into());
    let elements = elements.iter().map(|element| (element.clone(), resp3::frame_to_bytes(element)));
    [header].into_iter().chain(elements).collect()
}

/// Returns the bytes of `frames`, sorted where Redis's order is arbitrary, and without client ids
/// and the module list.
fn normalize_frames(command: &[Vec<u8>], frames: Vec<(Frame, Bytes)>) -> Vec<Bytes> {
    let (frames, mut raw): (Vec<_>, Vec<_>) = match command {
        [] => frames.into_iter().flat_map(flatten_exec_reply).unzip(),
        _ => frames.into_iter().unzip(),
    };
    let encode = |frames: &[Frame]| sorted(frames.iter().map(resp3::frame_to_bytes));
    let is_pmessage = |raw: &Bytes| raw[1..].starts_with(b"4\r\n$8\r\npmessage");
    raw.chunk_by_mut(|a, b| is_pmessage(a) && is_pmessage(b)).for_each(<[Bytes]>::sort);
    match (command, &frames[..]) {
        ([command_name], [_, _, ..]) if command_name.ends_with(b"UNSUBSCRIBE") => {
            let names = Vec::from_iter(frames.iter().map(|frame| get_elements(frame)[1].clone()));
            let format_without_name = |(frame, raw): (&Frame, &Bytes)| {
                let parts = get_elements(frame);
                format!("{} {:?} {:?}", raw[0], parts[0], parts[2]).into()
            };
            frames.iter().zip(&raw).map(format_without_name).chain(encode(&names)).collect()
        }
        ([_, subcommand, ..], [Frame::Array(Some(names))]) if subcommand.ends_with(b"CHANNELS") => {
            encode(names)
        }
        ([_, subcommand, ..], [_]) if subcommand == b"LIST" && raw[0][0] != b'-' => {
            let text = str::from_utf8(&raw[0]).unwrap();
            let is_compared = |field: &&str| {
                ["name=", "sub=", "psub=", "ssub=", "lib-"].iter().any(|key| field.starts_with(key))
            };
            let lines =
                text.lines().map(|line| String::from_iter(line.split(' ').filter(is_compared)));
            [raw[0].slice(..1)].into_iter().chain(sorted(lines.map(Bytes::from))).collect()
        }
        ([command_name, ..], [_]) if command_name == b"HELLO" => {
            let mut lines = Vec::from_iter(raw[0].split(|&byte| byte == b'\n'));
            if let Some(id) = lines.iter().position(|line| line == b"id\r") {
                lines.remove(id + 1);
            }
            if let Some(modules) = lines.iter().position(|line| line == b"modules\r") {
                lines.truncate(modules + 1);
            }
            vec![lines.concat().into()]
        }
        _ => raw,
    }
}

#[test]
#[ignore = "needs .ci/clients"]
fn broker_replies_match_redis() {
    let servers = [Server::start_broker(&[]), Server::start_redis()];
    let mut clients =
        servers.each_ref().map(|server| [(); CLIENT_COUNT].map(|()| server.connect()));
    let random_bytes = generate::random_bytes(1, 250_000);
    let (mut generator, mut message_count, mut disconnection_count) =
        (Generator::new(&random_bytes), 0, 0);
    while !generator.is_exhausted() {
        let (sender, (input, command)) =
            (generator.choose_index(CLIENT_COUNT), generate_input(&mut generator));
        clients.iter_mut().for_each(|clients| clients[sender].send_raw(&input));
        for receiver in (sender..CLIENT_COUNT).chain(0..sender) {
            let [actual, expected] = [0, 1].map(|i| {
                let (mut frames, is_open) = read_pending_frames(&mut clients[i][receiver]);
                if !is_open && receiver != sender {
                    // A killed client loses a nondeterministic amount of pending output.
                    frames.clear();
                }
                if !is_open {
                    clients[i][receiver] = servers[i].connect();
                    // A round trip ensures that the server has registered the client for CLIENT
                    // LIST.
                    read_pending_frames(&mut clients[i][receiver]);
                }
                (normalize_frames(&command, frames), is_open)
            });
            assert_eq!(actual, expected, "after `{}`", input.escape_ascii());
            message_count += if receiver == sender { 0 } else { actual.0.len() };
            disconnection_count += usize::from(!actual.1);
        }
    }
    assert!(
        message_count > 1000 && disconnection_count > 100,
        "too few cases: {message_count} messages, {disconnection_count} disconnections"
    );
}
