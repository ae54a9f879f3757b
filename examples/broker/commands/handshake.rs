//! The commands that clients use for connection setup and health checks.

use bytes::Bytes;

use super::args::{format_arity_error, is_keyword, make_syntax_error};
use super::client::parse_client_name;
use crate::broker::Broker;
use crate::byte_queue;
use crate::reply::Reply::{Array, Bulk, Integer, Map, SharedBulk, Status, Verbatim};
use crate::reply::{CommandResult, Error, Protocol};
use crate::request::parse_integer;
use crate::session::Session;

/// The Redis version whose replies the broker reproduces. Clients use it for feature detection.
const REDIS_VERSION: &str = "8.8.0";
/// Redis's default number of databases.
const DATABASE_COUNT: i32 = 16;

pub fn ping(session: &mut Session<'_>, args: &[Bytes]) -> CommandResult {
    match args {
        [_, _, ..] => return Err(Error::new(format_arity_error("ping"))),
        _ if session.is_in_subscriber_mode() => {
            session.reply([Array(2), Bulk(b"pong"), args.first().map_or(Bulk(b""), SharedBulk)]);
        }
        [] => session.reply([Status("PONG")]),
        [text] => session.reply([SharedBulk(text)]),
    }
    Ok(())
}

pub fn echo(session: &mut Session<'_>, args: &[Bytes]) -> CommandResult {
    session.reply([SharedBulk(&args[0])]);
    Ok(())
}

/// Only validates the index, since channels are shared by all databases.
pub fn select(session: &mut Session<'_>, args: &[Bytes]) -> CommandResult {
    let message = match parse_integer(&args[0]).map(i32::try_from) {
        None => "value is not an integer or out of range",
        Some(Err(_)) => "value is out of range, value must between -2147483648 and 2147483647",
        Some(Ok(..0 | DATABASE_COUNT..)) => "DB index is out of range",
        Some(Ok(_)) => {
            session.reply_ok();
            return Ok(());
        }
    };
    Err(Error::new(message))
}

pub fn auth(session: &mut Session<'_>, args: &[Bytes]) -> CommandResult {
    match args {
        [_password] => Err(Error::new(
            "AUTH <password> called without any password configured for the default user. \
             Are you sure your configuration is correct?",
        )),
        [user, _password] => authenticate(user).map(|()| session.reply_ok()),
        _ => Err(make_syntax_error()),
    }
}

/// Accepts the default user with any password, as a Redis without `requirepass` does.
fn authenticate(user: &[u8]) -> CommandResult {
    if user != b"default" {
        return Err(Error::with_code(
            "WRONGPASS invalid username-password pair or user is disabled.",
        ));
    }
    Ok(())
}

pub fn hello(session: &mut Session<'_>, args: &[Bytes]) -> CommandResult {
    if let [version, options @ ..] = args {
        let protocol = match parse_integer(version) {
            Some(2) => Protocol::Resp2,
            Some(3) => Protocol::Resp3,
            Some(_) => return Err(Error::with_code("NOPROTO unsupported protocol version")),
            None => return Err(Error::new("Protocol version is not an integer or out of range")),
        };
        apply_hello_options(session, options)?;
        session.output.set_protocol(protocol);
    }
    let fields = [
        ("server", Bulk(b"redis")),
        ("version", Bulk(REDIS_VERSION.as_bytes())),
        ("proto", Integer(session.output.protocol() as usize)),
        ("id", Integer(session.id)),
        ("mode", Bulk(b"standalone")),
        ("role", Bulk(b"master")),
        ("modules", Array(0)),
    ];
    session.reply([Map(fields.len())]);
    session.reply(fields.into_iter().flat_map(|(field, value)| [Bulk(field.as_bytes()), value]));
    Ok(())
}

/// Applies the AUTH and SETNAME options of HELLO, or neither if any option is invalid.
fn apply_hello_options(session: &mut Session<'_>, mut options: &[Bytes]) -> CommandResult {
    let (mut user, mut name) = (None, None);
    loop {
        options = match options {
            [] => break,
            [option, value, _password, rest @ ..] if is_keyword(option, "auth") => {
                user = Some(value);
                rest
            }
            [option, value, rest @ ..] if is_keyword(option, "setname") => {
                name = Some(parse_client_name(value)?);
                rest
            }
            [option, ..] => {
                return Err(Error::with_argument("Syntax error in HELLO option ", option, ""));
            }
        };
    }
    if let Some(user) = user {
        authenticate(user)?;
    }
    if let Some(name) = name {
        session.client_mut().name = name;
    }
    Ok(())
}

pub fn info(session: &mut Session<'_>, sections: &[Bytes]) -> CommandResult {
    let all_sections = [
        ("Server", format!("redis_version:{REDIS_VERSION}\r\nredis_mode:standalone")),
        ("Memory", format_memory_section(&session.broker)),
        ("Persistence", "loading:0".into()),
        ("Replication", "role:master".into()),
        ("Cluster", "cluster_enabled:0".into()),
    ];
    let is_requested = |title| {
        let names = [title, "default", "all", "everything"];
        sections.is_empty()
            || sections.iter().any(|arg| names.iter().any(|name| is_keyword(arg, name)))
    };
    let requested = all_sections.iter().filter(|(title, _)| is_requested(title));
    let texts = Vec::from_iter(requested.map(|(title, lines)| format!("# {title}\r\n{lines}\r\n")));
    session.reply([Verbatim(&texts.join("\r\n"))]);
    Ok(())
}

fn format_memory_section(broker: &Broker) -> String {
    let (pubsub, input) = (broker.registry.memory_usage(), broker.total_input_size);
    let output = byte_queue::total_size();
    format!("mem_pubsub:{pubsub}\r\nmem_clients_input:{input}\r\nmem_clients_output:{output}")
}
