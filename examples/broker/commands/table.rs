//! The command table.

use std::ops::RangeInclusive;

use bytes::Bytes;
use globcast::pubsub::Kind::{self, Channel, Pattern, Shard};

use super::args::{format_arity_error, is_keyword};
use super::{client, handshake, pubsub};
use crate::reply::{CommandResult, Error, Reply, quote_argument};
use crate::session::Session;
use Action::{
    Atomic, Channels, Discard, Exec, Kill, Multi, NumSub, Quit, Reset, Subscribe, Unsubscribe,
};

pub struct Command {
    /// The lowercase name. A subcommand has Redis's form, such as `client|id`.
    pub name: &'static str,
    /// The allowed number of arguments after the name.
    pub arity: RangeInclusive<usize>,
    pub action: Action,
}

/// How a command is executed. `Atomic` handlers never yield the lock. The dispatcher handles the
/// other variants, because they are async or control a transaction.
#[derive(Clone, Copy)]
pub enum Action {
    Atomic(fn(&mut Session<'_>, &[Bytes]) -> CommandResult),
    Subscribe(Kind),
    Unsubscribe(Kind),
    Channels(Kind),
    NumSub(Kind),
    Multi,
    Exec,
    Discard,
    Kill,
    Quit,
    Reset,
}

const UNLIMITED: usize = usize::MAX;
/// The maximum number of bytes that Redis quotes of an unknown command, and of its arguments.
const MAX_UNKNOWN_QUOTED_LEN: usize = 128;

const COMMANDS: &[Command] = &[
    command("publish", 2..=2, Atomic(pubsub::publish)),
    command("spublish", 2..=2, Atomic(pubsub::publish_shard)),
    command("subscribe", 1..=UNLIMITED, Subscribe(Channel)),
    command("psubscribe", 1..=UNLIMITED, Subscribe(Pattern)),
    command("ssubscribe", 1..=UNLIMITED, Subscribe(Shard)),
    command("unsubscribe", 0..=UNLIMITED, Unsubscribe(Channel)),
    command("punsubscribe", 0..=UNLIMITED, Unsubscribe(Pattern)),
    command("sunsubscribe", 0..=UNLIMITED, Unsubscribe(Shard)),
    command("ping", 0..=UNLIMITED, Atomic(handshake::ping)),
    command("echo", 1..=1, Atomic(handshake::echo)),
    command("auth", 1..=UNLIMITED, Atomic(handshake::auth)),
    command("hello", 0..=UNLIMITED, Atomic(handshake::hello)),
    command("select", 1..=1, Atomic(handshake::select)),
    command("info", 0..=UNLIMITED, Atomic(handshake::info)),
    command("multi", 0..=0, Multi),
    command("exec", 0..=0, Exec),
    command("discard", 0..=0, Discard),
    command("quit", 0..=UNLIMITED, Quit),
    command("reset", 0..=0, Reset),
    command("pubsub|channels", 0..=UNLIMITED, Channels(Channel)),
    command("pubsub|shardchannels", 0..=UNLIMITED, Channels(Shard)),
    command("pubsub|numsub", 0..=UNLIMITED, NumSub(Channel)),
    command("pubsub|shardnumsub", 0..=UNLIMITED, NumSub(Shard)),
    command("pubsub|numpat", 0..=0, Atomic(pubsub::count_patterns)),
    command("pubsub|help", 0..=0, Atomic(|session, _| send_help(session, "pubsub"))),
    command("client|id", 0..=0, Atomic(client::get_id)),
    command("client|getname", 0..=0, Atomic(client::get_name)),
    command("client|setname", 1..=1, Atomic(client::set_name)),
    command("client|setinfo", 2..=2, Atomic(client::set_info)),
    command("client|reply", 1..=1, Atomic(client::set_reply_mode)),
    command("client|list", 0..=UNLIMITED, Atomic(client::list)),
    command("client|kill", 1..=UNLIMITED, Kill),
    command("client|help", 0..=0, Atomic(|session, _| send_help(session, "client"))),
];

const fn command(name: &'static str, arity: RangeInclusive<usize>, action: Action) -> Command {
    Command { name, arity, action }
}

impl Command {
    /// Returns the elements of `argv` after the command name and any subcommand name.
    pub fn args<'a>(&self, argv: &'a [Bytes]) -> &'a [Bytes] {
        &argv[if self.name.contains('|') { 2 } else { 1 }..]
    }

    /// Returns whether a RESP2 subscriber may run this command.
    pub fn is_allowed_in_subscriber_mode(&self) -> bool {
        matches!(self.action, Subscribe(_) | Unsubscribe(_) | Quit | Reset) || self.name == "ping"
    }

    /// Returns whether this command runs immediately after MULTI instead of being queued.
    pub fn bypasses_transaction(&self) -> bool {
        matches!(self.action, Multi | Exec | Discard | Quit | Reset)
    }
}

/// Returns the command that `argv` names. `argv` must not be empty.
pub fn lookup_command(argv: &[Bytes]) -> Result<&'static Command, Error> {
    let mut container = None;
    for command in COMMANDS {
        match command.name.split_once('|') {
            None if is_keyword(&argv[0], command.name) => return Ok(command),
            Some((parent, subcommand)) if is_keyword(&argv[0], parent) => match argv.get(1) {
                None => return Err(Error::new(format_arity_error(parent))),
                Some(arg) if is_keyword(arg, subcommand) => return Ok(command),
                Some(_) => container = Some(parent),
            },
            _ => {}
        }
    }
    let Some(container) = container else { return Err(format_unknown_command_error(argv)) };
    let hint = format!(". Try {} HELP.", container.to_uppercase());
    let truncated = &argv[1][..argv[1].len().min(MAX_UNKNOWN_QUOTED_LEN)];
    Err(Error::with_argument("unknown subcommand ", truncated, &hint))
}

fn format_unknown_command_error(argv: &[Bytes]) -> Error {
    let mut args = Vec::new();
    for arg in &argv[1..] {
        let Some(remaining_len @ 1..) = MAX_UNKNOWN_QUOTED_LEN.checked_sub(args.len()) else {
            break;
        };
        args.extend(quote_argument(arg, remaining_len));
        args.push(b' ');
    }
    let name = quote_argument(&argv[0], MAX_UNKNOWN_QUOTED_LEN);
    let separator = if args.is_empty() { "" } else { ", with args beginning with: " };
    Error::new([b"unknown command ", &name[..], separator.as_bytes(), &args].concat())
}

/// Replies with the subcommands of `container`, such as `client`.
fn send_help(session: &Session<'_>, container: &str) -> CommandResult {
    let subcommands = COMMANDS.iter().filter(|command| command.name.starts_with(container));
    let lines = Vec::from_iter(
        subcommands.map(|subcommand| subcommand.name.replace('|', " ").to_uppercase()),
    );
    session.reply([Reply::Array(lines.len())]);
    session.reply(lines.iter().map(|line| Reply::Status(line)));
    Ok(())
}
